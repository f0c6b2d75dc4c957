/* call.h - one call of an operator: its definition, with the tensors and attributes it is given. */
#ifndef ASCSIM_FRONTENDS_OPERATOR_CALL_H
#define ASCSIM_FRONTENDS_OPERATOR_CALL_H

#include "frontends/operator/types.h"

#include <jansson.h>

/* An input or an output. */
typedef struct {
    const char *name;
    bool is_output, is_optional, is_list;
    bool reads_values;      /* the host's functions do */
    bool shape_is_computed; /* by the kernel, which then has a parameter to write it to */
    const json_t *definition;

    /* The user gives what is to be given, and call_choose_types settles the rest. */
    Vec(Tensor) tensors;
    bool is_absent;
    int type, format, origin_format; /* or UNSTATED */
    Shape origin;                    /* if it is not the shape in memory */
    const char *initial;             /* the number that an output starts as, or NULL */
} Port;

typedef struct {
    const char *name, *type; /* such as int, string or list_float */
    bool is_required;
    const json_t *value; /* NULL for the default */
} Attribute;

typedef struct {
    Pool *pool;
    const char *type;
    Vec(Port) ports; /* the inputs first */
    Vec(Attribute) attributes;
} Call;

/* With nothing given yet. `definition` is the host program's answer. */
Call *call_new(Pool *pool, const char *type, const json_t *definition);

/* NULL if there is none. An input hides the output that updates it in place. */
Port *call_port(const Call *call, const char *name);
Attribute *call_attribute(const Call *call, const char *name);

/* The input whose type, format or shape the port is declared to follow; or NULL. */
const Port *port_leader(const Call *call, const Port *port, const char *aspect);

/* `origin` says where the value is from, should it be of the wrong type. */
void attribute_set(Attribute *attribute, const json_t *value, const char *origin);

bool tensor_may_hold(DType given, int type);

/* Gives each port the type and format of the first combination in the definition that agrees with
 * what is known. Returns false, and changes nothing, if there is none. */
bool call_choose_types(Call *call);

/* The combinations, a line for each. */
const char *call_combinations(const Call *call);

/* A member's shape in elements of the port's type, which may be narrower or wider than those of the
 * tensor that holds them; and the shape that it stands for, if its format rearranges it. */
Shape port_shape(const Port *port, const Tensor *tensor);
Shape port_origin_shape(const Port *port, const Tensor *tensor);

/* Memory that was never written, for elements of that type and shape. */
Tensor tensor_for(int type, Shape shape);

#endif

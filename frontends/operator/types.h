/* types.h - the element types and formats of operators, by the graph engine's numbers. */
#ifndef ASCSIM_FRONTENDS_OPERATOR_TYPES_H
#define ASCSIM_FRONTENDS_OPERATOR_TYPES_H

#include "frontends/ascendc/include/graph/c_types.h"
#include "isa/kernel.h"

enum { UNSTATED = -1 }; /* a type or a format */

typedef struct {
    const char *name; /* after DT_; NULL for a number that is not in use */
    unsigned bits;
    const char *in_kernel, *ours; /* "" if there is no such type */
} GraphType;

extern const GraphType graph_types[C_DT_MAX];
extern const char *const graph_formats[C_FORMAT_END];

/* By the graph engine's name, NumPy's or ours, in any letter case; or UNSTATED. */
int graph_type_named(const char *name);
int graph_format_named(const char *name);

/* What a tensor of the type is kept as: bytes, if ascsim has no such type. */
DType graph_type_storage(int type);

/* The name that --arg takes. */
const char *graph_type_spelling(Pool *pool, int type);

/* Adds DT_FLOAT=0 and the rest, which are macros in an operator's kernel. */
void graph_define_constants(Pool *pool, Strings *defines);

#endif

#include "frontends/operator/call.h"

#include "base/json.h"

#include <limits.h>
#include <string.h>

enum { OPTION_OPTIONAL = 1, OPTION_DYNAMIC = 3 }; /* of ops::Option */

static void add_ports(Call *call, const json_t *definitions, bool are_outputs)
{
    for (size_t i = 0; i < json_array_size(definitions); i++) {
        const json_t *d = json_array_get(definitions, i);
        Port port = {
            .name = json_member_text(call->pool, d, "name"),
            .is_output = are_outputs,
            .is_optional = json_member_number(d, "option") == OPTION_OPTIONAL,
            .is_list = json_member_number(d, "option") == OPTION_DYNAMIC,
            .reads_values = json_member_number(d, "reads_values"),
            .shape_is_computed = json_member_number(d, "shape_is_computed"),
            .definition = d,
        };
        port.type = port.format = port.origin_format = UNSTATED;
        vec_push(call->pool, &call->ports, port);
    }
}

Call *call_new(Pool *pool, const char *type, const json_t *definition)
{
    Call *call = NEW(pool, Call);
    *call = (Call){.pool = pool, .type = type};
    add_ports(call, json_object_get(definition, "inputs"), false);
    add_ports(call, json_object_get(definition, "outputs"), true);
    const json_t *attributes = json_object_get(definition, "attributes");
    for (size_t i = 0; i < json_array_size(attributes); i++) {
        const json_t *a = json_array_get(attributes, i);
        vec_push(pool, &call->attributes,
                 (Attribute){json_member_text(pool, a, "name"), json_member_text(pool, a, "type"),
                             json_member_number(a, "required"), NULL});
    }
    return call;
}

Port *call_port(const Call *call, const char *name)
{
    vec_each (port, &call->ports)
        if (strcmp(port->name, name) == 0)
            return port;
    return NULL;
}

Attribute *call_attribute(const Call *call, const char *name)
{
    vec_each (attribute, &call->attributes)
        if (strcmp(attribute->name, name) == 0)
            return attribute;
    return NULL;
}

const Port *port_leader(const Call *call, const Port *port, const char *aspect)
{
    const char *key = format(call->pool, "%s_follows", aspect);
    const Port *leader = NULL;
    for (size_t steps = 0; steps < call->ports.len; steps++) {
        port = call_port(call, json_member_text(call->pool, port->definition, key));
        if (!port)
            break;
        leader = port;
    }
    return leader;
}

/* Attributes */

static bool is_of_type(const json_t *value, const char *type)
{
    if (starts_with(type, "list_")) {
        bool fits = json_is_array(value);
        for (size_t i = 0; i < json_array_size(value); i++)
            fits &= is_of_type(json_array_get(value, i), type + strlen("list_"));
        return fits;
    }
    if (strcmp(type, "bool") == 0)
        return json_is_boolean(value) ||
               (json_is_integer(value) && (uint64_t)json_integer_value(value) <= 1);
    if (strcmp(type, "string") == 0)
        return json_is_string(value);
    return strcmp(type, "int") == 0 ? json_is_integer(value) : json_is_number(value);
}

void attribute_set(Attribute *attribute, const json_t *value, const char *origin)
{
    if (!is_of_type(value, attribute->type))
        fail(ASC_BAD_INPUT, "%s: the attribute %s is of type %s", origin, attribute->name,
             attribute->type);
    attribute->value = value;
}

/* Types and formats. A definition lists each port's, and entries at the same place go together. */

typedef struct {
    const char *name, *list, *any;
    int limit, usual;
} Aspect;

static const Aspect types = {"type", "types", "any_type", C_DT_MAX, C_DT_FLOAT},
                    formats = {"format", "formats", "any_format", C_FORMAT_END, C_FORMAT_ND};

static size_t count_columns(const Call *call)
{
    size_t count = 1;
    vec_each (port, &call->ports)
        for (const Aspect *a = &types; a; a = a == &types ? &formats : NULL)
            if (!json_member_number(port->definition, a->any))
                count = MAX(count, json_array_size(json_object_get(port->definition, a->list)));
    return count;
}

/* Whether the definition allows the type or format in that column. */
static bool allows(const Call *call, const Port *port, const Aspect *aspect, size_t column,
                   int code)
{
    const Port *leader = port_leader(call, port, aspect->name);
    const json_t *definition = (leader ? leader : port)->definition;
    const json_t *list = json_object_get(definition, aspect->list);
    size_t count = json_array_size(list);
    for (size_t i = 0; i < count; i++)
        if ((json_member_number(definition, aspect->any) || i == MIN(column, count - 1)) &&
            json_integer_value(json_array_get(list, i)) == code)
            return true;
    return count == 0;
}

/* NumPy has no bf16 and no 8-bit floats, so their bits come as integers. */
bool tensor_may_hold(DType given, int type)
{
    DType wanted = graph_type_storage(type);
    bool is_exotic = wanted == DT_BF16 || (dtype_is_float(wanted) && dtype_size(wanted) == 1);
    return given == wanted || !*graph_types[type].ours ||
           (is_exotic && !dtype_is_float(given) && dtype_size(given) == dtype_size(wanted));
}

static bool agrees(const Call *call, const Port *port, const Aspect *aspect, int code)
{
    int stated = aspect == &types ? port->type : port->format;
    if (aspect == &types && !graph_types[code].name)
        return false;
    if (stated != UNSTATED)
        return code == stated;
    if (aspect == &formats)
        return true;
    const Port *leader = port_leader(call, port, aspect->name);
    if (port->tensors.len == 0 && leader && leader != port && leader->tensors.len > 0)
        return agrees(call, leader, aspect, code);
    return port->tensors.len == 0 ||
           (*graph_types[code].ours && tensor_may_hold(port->tensors.at[0].type, code));
}

static int choose(const Call *call, const Port *port, const Aspect *aspect, size_t column)
{
    for (int i = -1; i < aspect->limit; i++) {
        int code = i < 0 ? aspect->usual : i;
        if (allows(call, port, aspect, column, code) && agrees(call, port, aspect, code))
            return code;
    }
    return UNSTATED;
}

/* Formats other than ND, and types other than the tensors' own, cost; UINT_MAX if it cannot be. */
static unsigned cost_of(const Call *call, size_t column)
{
    unsigned cost = 0;
    vec_each (port, &call->ports) {
        int type = choose(call, port, &types, column),
            format = choose(call, port, &formats, column);
        if (type == UNSTATED || format == UNSTATED)
            return UINT_MAX;
        bool is_disguised =
            port->tensors.len > 0 &&
            (type == C_DT_BOOL || graph_type_storage(type) != port->tensors.at[0].type);
        cost += (format != C_FORMAT_ND) + 2 * is_disguised;
    }
    return cost;
}

bool call_choose_types(Call *call)
{
    size_t best = 0;
    for (size_t column = 1; column < count_columns(call); column++)
        best = cost_of(call, column) < cost_of(call, best) ? column : best;
    if (cost_of(call, best) == UINT_MAX)
        return false;
    vec_each (port, &call->ports) {
        port->type = choose(call, port, &types, best);
        port->format = choose(call, port, &formats, best);
        vec_each (tensor, &port->tensors)
            if (*graph_types[port->type].ours)
                tensor->type = graph_type_storage(port->type);
        const json_t *initial = json_object_get(port->definition, "initial");
        port->initial =
            json_string_value(json_array_get(initial, MIN(best, json_array_size(initial) - 1)));
    }
    return true;
}

static void print_choices(Text *out, const Call *call, const Port *port, size_t column)
{
    const char *separator = "=";
    text_printf(out, " %s", port->name);
    for (int type = 0; type < C_DT_MAX; type++)
        if (graph_types[type].name && allows(call, port, &types, column, type)) {
            text_printf(out, "%s%s", separator, graph_type_spelling(call->pool, type));
            separator = "|";
        }
    for (int f = 0; f < C_FORMAT_END && !allows(call, port, &formats, column, C_FORMAT_ND); f++)
        if (allows(call, port, &formats, column, f))
            text_printf(out, ":%s", graph_formats[f]);
}

const char *call_combinations(const Call *call)
{
    Text text = {.pool = call->pool};
    for (size_t column = 0; column < count_columns(call); column++) {
        text_puts(&text, "\n ");
        vec_each (port, &call->ports)
            print_choices(&text, call, port, column);
    }
    return text_string(&text);
}

/* Shapes */

Shape port_shape(const Port *port, const Tensor *tensor)
{
    Shape shape = tensor->shape;
    unsigned bits = graph_types[port->type].bits;
    if (shape.rank > 0 && bits > 0)
        shape.dims[shape.rank - 1] = shape.dims[shape.rank - 1] * dtypes[tensor->type].bits / bits;
    return shape;
}

/* FRACTAL_NZ keeps [m1 * m0, n1 * n0] as [n1, m1, m0, n0]. */
Shape port_origin_shape(const Port *port, const Tensor *tensor)
{
    Shape shape = port->origin.rank ? port->origin : port_shape(port, tensor);
    if (port->origin.rank || port->format != C_FORMAT_FRACTAL_NZ || shape.rank < 4)
        return shape;
    uint64_t *last = &shape.dims[shape.rank - 4], rows = last[1] * last[2];
    last[1] = last[0] * last[3];
    last[0] = rows;
    shape.rank -= 2;
    return shape;
}

Tensor tensor_for(int type, Shape shape)
{
    Tensor tensor = {.type = graph_type_storage(type), .shape = shape, .fill = FILL_UNDEF};
    if (*graph_types[type].ours)
        return tensor;
    if (shape.rank == 0)
        tensor.shape = (Shape){1, {1}};
    uint64_t *last = &tensor.shape.dims[tensor.shape.rank - 1];
    *last = ceil_div(MIN(*last, MAX_REGION_SIZE * 8) * graph_types[type].bits, 8);
    return tensor;
}

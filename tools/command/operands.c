#include "tools/command/operands.h"

#include "isa/number.h"
#include "tools/command/arguments.h"
#include "traces/json.h"

#include <stdlib.h>
#include <string.h>

static void release_json(void *value)
{
    json_decref(value);
}

/* A list needs no brackets around it. */
static const json_t *parse_value(Pool *pool, const char *type, const char *text)
{
    json_t *value;
    if (strcmp(type, "string") == 0)
        value = json_string(text);
    else if (starts_with(type, "list_") && text[0] != '[')
        value = json_loads(format(pool, "[%s]", text), 0, NULL);
    else
        value = json_loads(text, JSON_DECODE_ANY, NULL);
    pool_defer(pool, release_json, value);
    return value;
}

static Shape parse_sizes(Pool *pool, const Binding *binding)
{
    const char *sizes = binding->value;
    Binding spec = {.value = format(pool, sizes[0] == '[' ? "u8%s" : "u8[%s]", sizes),
                    .origin = binding->origin};
    return parse_tensor(pool, &spec).shape;
}

static void give_member(Pool *pool, Port *port, size_t index, const Binding *binding)
{
    if (index > port->tensors.len || (index > 0 && !port->is_list))
        fail(ASC_BAD_INPUT,
             port->is_list ? "%s: give the members of %s in order, from 0" : "%s: %s is not a list",
             binding->origin, port->name);
    Tensor tensor = parse_tensor(pool, binding);
    if (index == port->tensors.len)
        vec_push(pool, &port->tensors, tensor);
    port->tensors.at[index] = tensor;
    port->is_absent = false;
}

static int known(int code, const Binding *binding)
{
    if (code == UNSTATED)
        fail(ASC_BAD_INPUT, "%s: there is no such type or format", binding->origin);
    return code;
}

/* `rest` is what follows the port's name. */
static void give_port(Pool *pool, Port *port, const char *rest, const Binding *binding)
{
    char *end = NULL;
    size_t index = rest[0] == '[' ? strtoul(rest + 1, &end, 10) : 0;
    if (!*rest && strcmp(binding->value, "0") == 0) {
        port->tensors.len = 0;
        port->is_absent = true;
    } else if (!*rest || (end && end > rest + 1 && strcmp(end, "]") == 0)) {
        give_member(pool, port, index, binding);
    } else if (strcmp(rest, ".type") == 0) {
        port->type = known(graph_type_named(binding->value), binding);
    } else if (strcmp(rest, ".format") == 0) {
        port->format = known(graph_format_named(binding->value), binding);
    } else if (strcmp(rest, ".shape") == 0) {
        port->origin = parse_sizes(pool, binding);
    } else {
        fail(ASC_BAD_INPUT, "%s: %s may be followed by [INDEX], .type, .format or .shape",
             binding->origin, port->name);
    }
}

static Port *port_named(const Call *call, const char *name)
{
    for (size_t i = 0; i < call->ports.len; i++)
        if (strcmp(name, format(call->pool, "%zu", i)) == 0)
            return &call->ports.at[i];
    return call_port(call, name);
}

static const char *usage(const Call *call)
{
    Text text = {.pool = call->pool};
    vec_each (port, &call->ports)
        text_printf(&text, " %s", port->name);
    vec_each (attribute, &call->attributes)
        text_printf(&text, " %s", attribute->name);
    return text_string(&text);
}

/* Returns false if the argument is for the kernel. */
static bool give(Call *call, const char *text)
{
    Pool *pool = call->pool;
    Binding binding = binding_value(pool, "--arg", text);
    const char *whole = binding_name(pool, text);
    const char *name = pool_copy(pool, whole, strcspn(whole, ".["));
    Port *port = port_named(call, name);
    Attribute *attribute = call_attribute(call, whole);
    if (port)
        give_port(pool, port, whole + strlen(name), &binding);
    else if (attribute)
        attribute_set(attribute, parse_value(pool, attribute->type, binding.value), binding.origin);
    else if (strcmp(name, "tiling") != 0 && strcmp(name, "workspace") != 0)
        fail(ASC_BAD_INPUT, "%s: %s has no input, output or attribute %s; it has%s", binding.origin,
             call->type, whole, usage(call));
    return port || attribute;
}

static void check_port(const Call *call, const Port *port)
{
    bool may_lack = port->is_optional || (port->is_absent ? port->is_list : port->is_output);
    if (port->tensors.len == 0 && !may_lack)
        fail(ASC_BAD_INPUT, "%s needs %s: give --arg '%s=TYPE[SHAPE]' or FILE.npy; it takes%s",
             call->type, port->name, port->name, call_combinations(call));
    vec_each (tensor, &port->tensors)
        if (tensor->type != port->tensors.at[0].type ||
            (port->type != UNSTATED && !tensor_may_hold(tensor->type, port->type)))
            fail(ASC_BAD_INPUT, "%s is given more than one type", port->name);
}

Strings operands_apply(Call *call, const Options *options)
{
    Strings rest = {0};
    vec_each (text, &options->args)
        if (!give(call, *text))
            vec_push(call->pool, &rest, *text);
    vec_each (port, &call->ports) {
        check_port(call, port);
        for (size_t i = 0; port->reads_values && i < port->tensors.len; i++) {
            Tensor *tensor = &port->tensors.at[i];
            tensor->bytes = tensor_content(
                call->pool, tensor, options->seed + mix64(i) + (size_t)(port - call->ports.at));
            tensor->fill = FILL_BYTES;
        }
    }
    vec_each (a, &call->attributes)
        if (a->is_required && !a->value)
            fail(ASC_BAD_INPUT, "%s needs its attribute %s, of type %s: give --arg %s=VALUE",
                 call->type, a->name, a->type, a->name);
    return rest;
}

/* Outputs */

static void take_after_expected(Call *call, Port *port, const Options *options)
{
    vec_each (text, &options->expects) {
        Binding binding = binding_value(call->pool, "--expect", *text);
        if (port_named(call, binding_name(call->pool, *text)) == port &&
            is_tensor_spec(binding.value) && port->tensors.len == 0)
            vec_push(call->pool, &port->tensors,
                     tensor_for(port->type, parse_tensor(call->pool, &binding).shape));
    }
}

static void fill_with(Pool *pool, Tensor *tensor, double value)
{
    tensor->fill = value == 0 ? FILL_ZEROS : FILL_BYTES;
    if (value == 0)
        return;
    size_t size = dtype_size(tensor->type), total = shape_bytes(&tensor->shape, tensor->type);
    uint64_t bits = number_from_double(tensor->type, value, ROUND_RINT);
    uint8_t *bytes = NEW_ARRAY(pool, uint8_t, total);
    for (size_t at = 0; at < total; at += size)
        memcpy(bytes + at, &bits, size);
    tensor->bytes = (Bytes){bytes, total};
}

void operands_complete_outputs(Call *call, const Options *options)
{
    vec_each (port, &call->ports) {
        if (!port->is_output || port->is_absent)
            continue;
        take_after_expected(call, port, options);
        if (port->tensors.len == 0 && !port->is_optional)
            fail(ASC_BAD_INPUT, "%s infers no shape for %s: give --arg '%s=%s[SHAPE]:undef'",
                 call->type, port->name, port->name, dtypes[graph_type_storage(port->type)].name);
        vec_each (tensor, &port->tensors)
            if (port->initial)
                fill_with(call->pool, tensor, strtod(port->initial, NULL));
    }
}

#include "tools/command/cases.h"

#include "base/file.h"
#include "isa/number.h"
#include "tools/command/arguments.h"
#include "traces/json.h"

#include <math.h>
#include <string.h>

static size_t count_variants(const json_t *json)
{
    static const char *const lists[] = {"input_desc", "output_desc"};
    size_t count = 1;
    for (size_t side = 0; side < COUNT_OF(lists); side++) {
        const json_t *list = json_object_get(json, lists[side]);
        for (size_t i = 0; i < json_array_size(list); i++) {
            count = MAX(count, json_array_size(json_object_get(json_array_get(list, i), "type")));
            count = MAX(count, json_array_size(json_object_get(json_array_get(list, i), "format")));
        }
    }
    return count;
}

StCases cases_read(Pool *pool, const char *path, const char *wanted)
{
    const json_t *list = json_parse(pool, as_utf8(pool, file_read(pool, path)), path);
    if (json_array_size(list) == 0)
        fail(ASC_BAD_INPUT, "%s: expected a list of cases", path);
    StCases cases = {0};
    Text names = {.pool = pool};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *json = json_array_get(list, i);
        const char *name = json_member_text(pool, json, "case_name");
        const char *type = json_member_text(pool, json, "op");
        name = *name ? name : format(pool, "%zu", i + 1);
        if (!*type)
            fail(ASC_BAD_INPUT, "%s: case %s has no \"op\"", path, name);
        for (size_t variant = 0, count = count_variants(json); variant < count; variant++) {
            const char *full = count > 1 ? format(pool, "%s/%zu", name, variant + 1) : name;
            text_printf(&names, " %s", full);
            if (!wanted || strcmp(wanted, name) == 0 || strcmp(wanted, full) == 0)
                vec_push(pool, &cases, (StCase){path, full, type, json, variant});
        }
    }
    if (cases.len == 0)
        fail(ASC_BAD_INPUT, "%s: there is no case %s; it has%s", path, wanted, names.at);
    return cases;
}

/* Tensors */

/* One entry of input_desc or output_desc. */
typedef struct {
    Pool *pool;
    const StCase *c;
    const json_t *json;
    const char *origin;
} Description;

/* The variant's own entry of a list, or the one for all; or NULL. */
static const char *word_of(const Description *d, const char *key)
{
    const json_t *value = json_object_get(d->json, key);
    size_t count = json_array_size(value);
    if (count > 1 && d->c->variant >= count)
        fail(ASC_BAD_INPUT, "%s: \"%s\" is shorter than the case's other lists", d->origin, key);
    return json_string_value(count ? json_array_get(value, count > 1 ? d->c->variant : 0) : value);
}

static int code_of(const Description *d, const char *key, int (*named)(const char *))
{
    const char *word = word_of(d, key);
    if (word && named(word) == UNSTATED)
        fail(ASC_BAD_INPUT, "%s: unknown %s %s", d->origin, key, word);
    return word ? named(word) : UNSTATED;
}

static Shape shape_of(const Description *d, const json_t *dims)
{
    Shape shape = {.rank = (unsigned)MIN(json_array_size(dims), MAX_RANK)};
    bool is_good = json_is_array(dims) && json_array_size(dims) <= MAX_RANK;
    for (unsigned i = 0; i < shape.rank; i++) {
        const json_t *dim = json_array_get(dims, i);
        is_good &= json_is_integer(dim) && json_integer_value(dim) >= 0;
        shape.dims[i] = (uint64_t)json_integer_value(dim);
    }
    if (!is_good || !shape_fits(&shape, DT_U64))
        fail(ASC_BAD_INPUT,
             "%s: a shape is a list of at most %d sizes, and one with -1 needs a typical_shape",
             d->origin, MAX_RANK);
    return shape;
}

static Bytes uniform_values(const Description *d, const Tensor *tensor, uint64_t seed)
{
    const json_t *range = json_object_get(d->json, "value_range");
    range = json_is_array(json_array_get(range, 0)) ? json_array_get(range, 0) : range;
    const json_t *from = json_array_get(range, 0), *to = json_array_get(range, 1);
    double least = json_number_value(from), greatest = json_number_value(to);
    if (!json_is_number(from) || !json_is_number(to) || least > greatest)
        fail(ASC_BAD_INPUT, "%s: a value_range is [[LEAST, GREATEST]]", d->origin);
    bool is_float = dtype_is_float(tensor->type);
    size_t size = dtype_size(tensor->type), total = shape_bytes(&tensor->shape, tensor->type);
    uint8_t *bytes = NEW_ARRAY(d->pool, uint8_t, total);
    for (size_t at = 0; at < total; at += size) {
        double value =
            least + ldexp((double)(mix64(seed + at) >> 11), -53) * (greatest - least + !is_float);
        uint64_t bits =
            number_from_double(tensor->type, is_float ? value : floor(value), ROUND_RINT);
        memcpy(bytes + at, &bits, size);
    }
    return (Bytes){bytes, total};
}

static void put_values(Text *out, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        text_puts(out, i ? "," : "");
        put_values(out, json_array_get(value, i));
    }
    if (json_is_real(value))
        text_printf(out, "%.17g", json_real_value(value));
    else if (json_is_integer(value) || json_is_boolean(value))
        text_printf(out, "%lld", json_integer_value(value) + json_is_true(value));
}

/* A value is numbers or a file, as after the colon of an --arg. */
static Bytes stated_values(const Description *d, const Tensor *tensor, const json_t *value)
{
    Text text = {.pool = d->pool};
    shape_print(&text, tensor->type, tensor->shape.rank ? &tensor->shape : &(Shape){1, {1}});
    text_puts(&text, ":");
    if (json_is_string(value))
        text_puts(&text,
                  path_join(d->pool, path_dirname(d->pool, d->c->path), json_string_value(value)));
    put_values(&text, value);
    Tensor stated = parse_tensor(d->pool, &(Binding){.value = text.at, .origin = d->origin});
    return tensor_content(d->pool, &stated, 0);
}

static void describe_port(const Description *d, Port *port, uint64_t seed)
{
    int type = code_of(d, "type", graph_type_named),
        format = code_of(d, "format", graph_format_named);
    if (type == C_DT_UNDEFINED || format == C_FORMAT_RESERVED) {
        port->is_absent = true;
        return;
    }
    if (type == UNSTATED)
        fail(ASC_BAD_INPUT, "%s: there is no \"type\"", d->origin);
    port->type = type;
    port->format = format;
    port->origin_format = code_of(d, "ori_format", graph_format_named);
    if (json_object_get(d->json, "ori_shape"))
        port->origin = shape_of(d, json_object_get(d->json, "ori_shape"));
    const json_t *dims = json_object_get(d->json, "typical_shape");
    Tensor tensor = tensor_for(type, shape_of(d, dims ? dims : json_object_get(d->json, "shape")));
    const json_t *value = json_object_get(d->json, "value");
    if (!port->is_output)
        tensor.fill = value || json_object_get(d->json, "value_range") ? FILL_BYTES : FILL_RANDOM;
    if (tensor.fill == FILL_BYTES)
        tensor.bytes = value ? stated_values(d, &tensor, value) : uniform_values(d, &tensor, seed);
    vec_push(d->pool, &port->tensors, tensor);
}

/* The members of a list are NAME0, NAME1... An entry with no name is the port at its place. */
static Port *port_for(const Call *call, const char *name, bool is_output, size_t place)
{
    vec_each (port, &call->ports) {
        if (port->is_output != is_output)
            continue;
        const char *rest = starts_with(name, port->name) ? name + strlen(port->name) : "?";
        if (*name ? !rest[port->is_list ? strspn(rest, "0123456789") : 0] : place-- == 0)
            return port;
    }
    return NULL;
}

static void apply_tensors(const StCase *c, Call *call, bool are_outputs, uint64_t seed)
{
    const char *key = are_outputs ? "output_desc" : "input_desc";
    const json_t *list = json_object_get(c->json, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        Description d = {call->pool, c, json_array_get(list, i),
                         format(call->pool, "%s: case %s: %s[%zu]", c->path, c->name, key, i)};
        const char *name = json_member_text(call->pool, d.json, "name");
        Port *port = port_for(call, name, are_outputs, i);
        if (!port)
            fail(ASC_BAD_INPUT, "%s: %s has no such %s %s", d.origin, call->type,
                 are_outputs ? "output" : "input", name);
        if (port->tensors.len > 0 && !port->is_list)
            fail(ASC_BAD_INPUT, "%s: %s is described twice", d.origin, port->name);
        describe_port(&d, port, mix64(mix64(seed) + i));
    }
}

void case_apply(const StCase *c, Call *call, uint64_t seed)
{
    const char *origin = format(call->pool, "%s: case %s", c->path, c->name);
    if (*json_member_text(call->pool, c->json, "fuzz_impl"))
        fail(ASC_UNSUPPORTED, "%s: ascsim does not run a fuzz_impl", origin);
    apply_tensors(c, call, false, seed);
    apply_tensors(c, call, true, seed);
    const json_t *list = json_object_get(c->json, "attr");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_member_text(call->pool, json_array_get(list, i), "name");
        Attribute *attribute = call_attribute(call, name);
        if (!attribute)
            fail(ASC_BAD_INPUT, "%s: %s has no attribute %s", origin, call->type, name);
        attribute_set(attribute, json_object_get(json_array_get(list, i), "value"), origin);
    }
}

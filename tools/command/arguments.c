#include "tools/command/arguments.h"

#include "base/file.h"
#include "isa/number.h"
#include "sim/device.h"
#include "tools/command/npy.h"
#include "tools/command/operator.h"
#include "tools/save.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

const char *binding_name(Pool *pool, const char *text)
{
    return pool_copy(pool, text, strcspn(text, "="));
}

Binding binding_value(Pool *pool, const char *option, const char *text)
{
    size_t length = strcspn(text, "=");
    Binding binding = {0, text + length + 1, format(pool, "%s %s", option, text)};
    if (length == 0 || !text[length] || !*binding.value)
        fail(ASC_BAD_INPUT, "%s: expected NAME=VALUE", binding.origin);
    return binding;
}

size_t param_named(Pool *pool, const Kernel *kernel, const char *name)
{
    size_t i = 0;
    while (i < kernel->params.len && strcmp(name, kernel->params.at[i].name) != 0 &&
           strcmp(name, format(pool, "%zu", i)) != 0)
        i++;
    return i;
}

Binding parse_binding(Pool *pool, const Kernel *kernel, const char *option, const char *text)
{
    Binding binding = binding_value(pool, option, text);
    const char *name = binding_name(pool, text);
    binding.param = param_named(pool, kernel, name);
    if (binding.param < kernel->params.len)
        return binding;
    Text names = {.pool = pool};
    vec_each (param, &kernel->params)
        text_printf(&names, " %s", param->name);
    fail(ASC_BAD_INPUT, "%s: %s has no parameter %s; it has%s", binding.origin, kernel->name, name,
         names.len ? names.at : " none");
}

static bool parse_integer(const char *text, DType type, uint64_t *bits)
{
    bool negative = *text == '-', is_signed = dtypes[type].class == CLASS_SIGNED;
    const char *digits = text + (negative || *text == '+');
    char *end;
    errno = 0;
    bool hex = strncasecmp(digits, "0x", 2) == 0;
    uint64_t magnitude = strtoull(digits, &end, hex ? 16 : 10);
    uint64_t greatest = low_bits(dtypes[type].bits - (is_signed && (negative || !hex))) + negative;
    *bits = (negative ? -magnitude : magnitude) & low_bits(dtypes[type].bits);
    return strspn(digits, DIGITS) > 0 && !*end && errno == 0 && magnitude <= greatest &&
           (is_signed || !negative);
}

static uint64_t parse_number(const char *text, DType type, const char *origin)
{
    uint64_t bits;
    if (!dtype_is_float(type)) {
        text = strcmp(text, "true") == 0 ? "1" : strcmp(text, "false") == 0 ? "0" : text;
        if (!parse_integer(text, type, &bits))
            fail(ASC_BAD_INPUT, "%s: '%s' is not a whole number that fits in %s", origin, text,
                 dtypes[type].name);
        return bits;
    }
    char *end;
    double value = strtod(text, &end);
    bits = number_from_double(type, value, ROUND_RINT);
    if (end == text || *end || (isfinite(value) && !isfinite(number_to_double(type, bits))))
        fail(ASC_BAD_INPUT, "%s: '%s' is not a number that fits in %s", origin, text,
             dtypes[type].name);
    return bits;
}

/* The length of the word before the bracket of TYPE[SHAPE]; 0 for other text. */
static size_t type_length(const char *text)
{
    size_t length = strcspn(text, "[./");
    return text[length] == '[' && !file_exists(text) ? length : 0;
}

bool is_tensor_spec(const char *text)
{
    return type_length(text) > 0 || ends_with(text, ".npy");
}

static DType parse_type(const char *text, const char *origin)
{
    size_t length = type_length(text);
    DType type = dtype_named(text, length);
    if (dtypes[type].bits < 8)
        fail(ASC_BAD_INPUT,
             "%s: a tensor cannot be of type %.*s; give f16, bf16, f32, f64, s8 to s64, u8 to u64, "
             "or a NumPy name such as int32",
             origin, (int)length, text);
    return type;
}

/* Returns what follows the closing bracket. */
static const char *parse_shape(const char *text, Tensor *tensor, const char *origin)
{
    Shape *shape = &tensor->shape;
    do {
        text += 1 + strspn(text + 1, " ");
        if (strspn(text, DIGITS) == 0 || shape->rank == MAX_RANK)
            fail(ASC_BAD_INPUT, "%s: a shape is 1 to %d sizes, as in f16[64,32]", origin, MAX_RANK);
        char *end;
        shape->dims[shape->rank++] = strtoull(text, &end, 10);
        text = end + strspn(end, " ");
    } while (*text == ',');
    if (*text != ']' || (text[1] && text[1] != ':'))
        fail(ASC_BAD_INPUT, "%s: a shape ends in ], and a colon comes before its content", origin);
    if (!shape_fits(shape, tensor->type))
        fail(ASC_BAD_INPUT, "%s: a tensor may hold at most 256 GiB", origin);
    return text + 1;
}

static bool is_number_list(const char *text)
{
    char *end;
    (void)strtod(text, &end);
    char next = end[strspn(end, " ")];
    return end > text && (next == ',' || !next) && !file_exists(text);
}

/* One value fills the whole tensor. */
static Bytes parse_values(Pool *pool, const char *text, const Tensor *tensor, const char *origin)
{
    size_t size = dtype_size(tensor->type);
    uint64_t wanted = shape_bytes(&tensor->shape, tensor->type), bits;
    Text bytes = {.pool = pool};
    do {
        size_t length = strcspn(text, ",");
        bits = parse_number(trimmed(pool, text, length), tensor->type, origin);
        text_append(&bytes, &bits, size);
        text += length;
    } while (*text++);
    if (bytes.len != size && bytes.len != wanted)
        fail(ASC_BAD_INPUT, "%s: %zu values for %" PRIu64 " elements", origin, bytes.len / size,
             wanted / size);
    vec_reserve(pool, &bytes, wanted + 1);
    while (bytes.len < wanted)
        text_append(&bytes, &bits, size);
    return (Bytes){(const uint8_t *)bytes.at, wanted};
}

/* Bytes pass for anything, and an integer for a float of its size, since NumPy has no bf16. */
static bool types_agree(DType declared, DType given)
{
    return !declared || declared == given || declared == DT_U8 || given == DT_U8 ||
           (dtype_size(declared) == dtype_size(given) && !dtype_is_float(given) &&
            (declared == DT_BF16 || !dtype_is_float(declared)));
}

static Bytes read_npy_as(Pool *pool, const char *path, DType type, const char *origin)
{
    Tensor file = npy_read(pool, path);
    if (!types_agree(type, file.type))
        fail(ASC_BAD_INPUT, "%s: the file holds %s, not %s", origin, dtypes[file.type].name,
             dtypes[type].name);
    return file.bytes;
}

static Bytes read_content(Pool *pool, const char *path, const Tensor *tensor, const char *origin)
{
    if (!file_exists(path))
        fail(ASC_BAD_INPUT,
             "%s: there is no file '%s'; the colon may also be followed by zeros, iota, undef or "
             "numbers",
             origin, path);
    Bytes bytes = ends_with(path, ".npy") ? read_npy_as(pool, path, tensor->type, origin)
                                          : file_read(pool, path);
    uint64_t wanted = shape_bytes(&tensor->shape, tensor->type);
    if (bytes.len != wanted)
        fail(ASC_BAD_INPUT, "%s: the file has %zu bytes of data, and the shape needs %" PRIu64,
             origin, bytes.len, wanted);
    return bytes;
}

Tensor parse_tensor(Pool *pool, const Binding *binding)
{
    const char *text = binding->value, *origin = binding->origin;
    if (!is_tensor_spec(text))
        fail(ASC_BAD_INPUT, "%s: expected FILE.npy, or a type and a shape such as f16[64,32]",
             origin);
    if (type_length(text) == 0)
        return npy_read(pool, text);
    Tensor tensor = {.type = parse_type(text, origin)};
    const char *rest = parse_shape(strchr(text, '['), &tensor, origin);
    int fill = *rest++ ? word_index("random zeros iota undef", rest, strlen(rest)) : FILL_RANDOM;
    tensor.fill = fill < 0 ? FILL_BYTES : (FillKind)fill;
    if (fill < 0)
        tensor.bytes =
            (is_number_list(rest) ? parse_values : read_content)(pool, rest, &tensor, origin);
    return tensor;
}

Bytes tensor_content(Pool *pool, const Tensor *tensor, uint64_t seed)
{
    if (tensor->fill == FILL_BYTES)
        return tensor->bytes;
    const Region *region = gm_tensor(&(Gm){.pool = pool, .limit = MAX_REGION_SIZE}, tensor, seed);
    return (Bytes){region->bytes, region->size};
}

static Tensor *find_tensor(const Preset *preset, uint32_t region)
{
    vec_each (tensor, &preset->tensors)
        if (tensor->region == region)
            return tensor;
    return NULL;
}

/* A tensor's random values follow from its region, so each parameter has a region that it prefers,
 * whichever others are given and in whatever order. */
static uint32_t region_for(const Kernel *kernel, size_t param)
{
    uint32_t own = flat_region(preset_address(kernel, param)),
             preferred = REGION_FIRST_GM + (uint32_t)param;
    for (size_t i = 0; i < kernel->params.len; i++)
        if (i != param && flat_region(preset_address(kernel, i)) == own)
            own = 0;
    if (find_tensor(&kernel->preset, own))
        return own;
    return find_tensor(&kernel->preset, preferred) ? preset_free_region(&kernel->preset)
                                                   : preferred;
}

static int by_region(const void *a, const void *b)
{
    return (int)((const Tensor *)a)->region - (int)((const Tensor *)b)->region;
}

static Bytes word_bytes(Pool *pool, uint64_t word, size_t size)
{
    return (Bytes){pool_copy(pool, &word, size), size};
}

void preset_bind_tensor(Pool *pool, Kernel *kernel, size_t param, Tensor tensor)
{
    Preset *preset = &kernel->preset;
    tensor.region = region_for(kernel, param);
    Tensor *old = find_tensor(preset, tensor.region);
    if (old)
        *old = tensor;
    else
        vec_push(kernel->pool, &preset->tensors, tensor);
    qsort(preset->tensors.at, preset->tensors.len, sizeof(Tensor), by_region);
    preset->args[param] = word_bytes(pool, flat_address(tensor.region, 0), sizeof(uint64_t));
}

static Bytes struct_bytes(Pool *pool, const Binding *binding, const Param *param, uint64_t seed)
{
    Bytes bytes;
    if (is_tensor_spec(binding->value)) {
        Tensor tensor = parse_tensor(pool, binding);
        bytes = tensor_content(pool, &tensor, seed);
    } else if (is_number_list(binding->value)) {
        fail(ASC_BAD_INPUT, "%s: a struct's fields need a type, as in u32[%" PRIu32 "]:%s",
             binding->origin, param->size / 4, binding->value);
    } else {
        bytes = file_read(pool, binding->value);
    }
    if (bytes.len != param->size)
        fail(ASC_BAD_INPUT, "%s: that is %zu bytes, and the struct has %" PRIu32, binding->origin,
             bytes.len, param->size);
    return bytes;
}

static void bind(Pool *pool, Kernel *kernel, const Binding *binding)
{
    const Param *param = &kernel->params.at[binding->param];
    Bytes *arg = &kernel->preset.args[binding->param];
    if (param->kind == PARAM_STRUCT) {
        *arg = struct_bytes(pool, binding, param, kernel->preset.seed);
    } else if (param->kind == PARAM_SCALAR) {
        *arg = word_bytes(pool, parse_number(binding->value, param->type, binding->origin),
                          param_size(param));
    } else if (strcmp(binding->value, "0") == 0) {
        *arg = word_bytes(pool, 0, param_size(param));
    } else {
        Tensor tensor = parse_tensor(pool, binding);
        if (!types_agree(param->type, tensor.type))
            fail(ASC_BAD_INPUT, "%s: that is %s, and %s points to %s", binding->origin,
                 dtypes[tensor.type].name, param->name, dtypes[param->type].name);
        preset_bind_tensor(pool, kernel, binding->param, tensor);
    }
}

/* Fields */

/* A field, or one element of an array. */
static StructField find_field(Pool *pool, const Param *param, const char *path, const char *origin)
{
    Text names = {.pool = pool};
    vec_each (field, &param->fields) {
        if (strcmp(path, field->name) == 0)
            return *field;
        for (uint32_t i = 0; i < field->count && starts_with(path, field->name); i++)
            if (strcmp(path, format(pool, "%s[%" PRIu32 "]", field->name, i)) == 0)
                return (StructField){path, field->type, field->offset + i * dtype_size(field->type),
                                     1};
        text_printf(&names, field->count > 1 ? " %s[%" PRIu32 "]" : " %s", field->name,
                    field->count);
    }
    if (names.len == 0)
        fail(ASC_BAD_INPUT, "%s: %s is no struct, or the source does not show which", origin,
             param->name);
    fail(ASC_BAD_INPUT, "%s: %s has no field %s; it has%s", origin, param->name, path, names.at);
}

/* A copy of what the struct holds so far, which is zeros at first, now in its place. */
static uint8_t *struct_to_change(Pool *pool, Kernel *kernel, const Binding *binding)
{
    const Param *param = &kernel->params.at[binding->param];
    const Tensor *old =
        find_tensor(&kernel->preset, flat_region(preset_address(kernel, binding->param)));
    Bytes before = param->kind == PARAM_STRUCT ? kernel->preset.args[binding->param]
                   : old                       ? tensor_content(pool, old, kernel->preset.seed)
                                               : (Bytes){0};
    size_t size = MAX(before.len, param->size);
    uint8_t *bytes = NEW_ARRAY(pool, uint8_t, size);
    if (before.len > 0)
        memcpy(bytes, before.at, before.len);
    if (param->kind == PARAM_STRUCT)
        kernel->preset.args[binding->param] = (Bytes){bytes, size};
    else
        preset_bind_tensor(pool, kernel, binding->param,
                           (Tensor){0, DT_U8, {1, {size}}, FILL_BYTES, {bytes, size}});
    return bytes;
}

/* A list may be shorter than its array, and then sets the first elements. */
static void bind_field(Pool *pool, Kernel *kernel, const Binding *binding, const char *path)
{
    StructField field = find_field(pool, &kernel->params.at[binding->param], path, binding->origin);
    Tensor values = {.type = field.type, .shape = {1, {1}}};
    for (const char *c = binding->value; *c; c++)
        values.shape.dims[0] += *c == ',';
    if (values.shape.dims[0] > field.count)
        fail(ASC_BAD_INPUT, "%s: that is %" PRIu64 " values, and there is room for %" PRIu32,
             binding->origin, values.shape.dims[0], field.count);
    Bytes bytes = parse_values(pool, binding->value, &values, binding->origin);
    memcpy(struct_to_change(pool, kernel, binding) + field.offset, bytes.at, bytes.len);
}

void preset_bind_all(Pool *pool, Kernel *kernel, const Strings *args)
{
    vec_each (text, args) {
        Binding binding = binding_value(pool, "--arg", *text);
        const char *name = binding_name(pool, *text), *dot = strchr(name, '.');
        binding.param = param_named(pool, kernel, pool_copy(pool, name, strcspn(name, ".")));
        if (dot && binding.param < kernel->params.len) {
            bind_field(pool, kernel, &binding, dot + 1);
        } else {
            binding = parse_binding(pool, kernel, "--arg", *text);
            bind(pool, kernel, &binding);
        }
    }
}

/* Launches */

void preset_apply_options(Pool *pool, Kernel *kernel, const Options *options)
{
    store_options(kernel, options);
    if (options->blocks)
        kernel->preset.blocks = (uint32_t)options->blocks;
    if (options->has_seed)
        kernel->preset.seed = options->seed;
    if (!is_operator_project(options))
        preset_bind_all(pool, kernel, &options->args);
}

#include "tools/command/outputs.h"

#include "base/file.h"
#include "isa/number.h"
#include "sim/device.h"
#include "tools/command/arguments.h"
#include "tools/command/npy.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    Binding binding;
    Tensor tensor; /* with no type, if it is raw bytes */
} Expectation;

struct Outputs {
    Pool *pool;
    const Kernel *kernel;
    const Options *options;
    Vec(Binding) outs;
    Vec(Expectation) expectations;
};

static Binding pointer_binding(Pool *pool, const Kernel *kernel, const char *option,
                               const char *text)
{
    Binding binding = parse_binding(pool, kernel, option, text);
    if (kernel->params.at[binding.param].kind != PARAM_POINTER)
        fail(ASC_BAD_INPUT, "%s: that parameter is not a pointer", binding.origin);
    return binding;
}

static Tensor read_expected(Pool *pool, const Binding *binding)
{
    if (!is_tensor_spec(binding->value))
        return (Tensor){.bytes = file_read(pool, binding->value)};
    Tensor tensor = parse_tensor(pool, binding);
    if (tensor.fill == FILL_RANDOM || tensor.fill == FILL_UNDEF)
        fail(ASC_BAD_INPUT, "%s: give the expected values, such as :zeros, :FILE or :1,2,3",
             binding->origin);
    tensor.bytes = tensor_content(pool, &tensor, 0);
    return tensor;
}

static void size_like(Pool *pool, Kernel *kernel, size_t index, const Tensor *expected)
{
    const Param *param = &kernel->params.at[index];
    DType type = dtypes[param->type].bits >= 8 ? param->type
                 : expected->type              ? expected->type
                                               : DT_U8;
    Shape flat = {1, {expected->bytes.len / dtype_size(type)}};
    if (kernel->preset.args[index].len == 0 && param->shape.rank == 0)
        preset_bind_tensor(
            pool, kernel, index,
            (Tensor){0, type, expected->type ? expected->shape : flat, FILL_RANDOM, {0}});
}

Outputs *outputs_prepare(Pool *pool, Kernel *kernel, const Options *options)
{
    Outputs *outputs = NEW(pool, Outputs);
    *outputs = (Outputs){.pool = pool, .kernel = kernel, .options = options};
    vec_each (text, &options->outs) {
        Binding out = pointer_binding(pool, kernel, "--out", *text);
        if (strcmp(out.value, "-") == 0)
            fail(ASC_BAD_INPUT, "%s: give a file, which may be /dev/stdout", out.origin);
        vec_push(pool, &outputs->outs, out);
    }
    vec_each (text, &options->expects) {
        Expectation e = {.binding = pointer_binding(pool, kernel, "--expect", *text)};
        e.tensor = read_expected(pool, &e.binding);
        size_like(pool, kernel, e.binding.param, &e.tensor);
        vec_push(pool, &outputs->expectations, e);
    }
    return outputs;
}

/* From where the parameter points to the end of its allocation. */
static Tensor actual_tensor(const Session *session, const Binding *binding, const void *const *args)
{
    uint64_t address;
    memcpy(&address, args[binding->param], sizeof address);
    const Region *region = gm_region(&session_device(session)->gm, address);
    uint64_t offset = (uint64_t)flat_offset(address), end = !region             ? 0
                                                            : region->unbounded ? region->filled
                                                                                : region->size;
    if (!region || offset > end)
        fail(ASC_BAD_INPUT, "%s: that parameter points to no tensor", binding->origin);
    Tensor tensor = {
        0, region->type, region->shape, FILL_BYTES, {region->bytes + offset, end - offset}};
    if (!tensor.type || tensor.bytes.len % dtype_size(tensor.type) != 0)
        tensor.type = DT_U8;
    if (offset > 0 || tensor.shape.rank == 0)
        tensor.shape = (Shape){1, {tensor.bytes.len / dtype_size(tensor.type)}};
    return tensor;
}

static uint64_t element_bits(const Tensor *tensor, uint64_t i)
{
    uint64_t bits = 0;
    memcpy(&bits, tensor->bytes.at + i * dtype_size(tensor->type), dtype_size(tensor->type));
    return bits;
}

static double element(const Tensor *tensor, uint64_t i)
{
    return number_to_double(tensor->type, element_bits(tensor, i));
}

static double tolerance(double given, DType type)
{
    static const double by_type[DT_COUNT] = {
        [DT_F16] = 1e-3, [DT_BF16] = 1e-2, [DT_F32] = 1e-5, [DT_F64] = 1e-12};
    return given >= 0 ? given : by_type[type];
}

static uint64_t integer_element(const Tensor *tensor, uint64_t i)
{
    const TypeInfo *type = &dtypes[tensor->type];
    uint64_t bits = element_bits(tensor, i);
    return type->class == CLASS_SIGNED ? (uint64_t)sign_extend(bits, type->bits) : bits;
}

static const char *element_text(Pool *pool, const Tensor *tensor, uint64_t i)
{
    if (dtype_is_float(tensor->type))
        return format(pool, "%.*g", tensor->type == DT_F64 ? 17 : 9, element(tensor, i));
    return element(tensor, i) < 0 ? format(pool, "%" PRId64, (int64_t)integer_element(tensor, i))
                                  : format(pool, "%" PRIu64, integer_element(tensor, i));
}

static bool matches(const Tensor *actual, const Tensor *expected, uint64_t i, double rtol,
                    double atol)
{
    if (actual->type == expected->type && element_bits(actual, i) == element_bits(expected, i))
        return true;
    double a = element(actual, i), e = element(expected, i);
    /* A double cannot tell large integers apart. */
    if (!dtype_is_float(actual->type) && !dtype_is_float(expected->type) && rtol + atol == 0)
        return a == e && integer_element(actual, i) == integer_element(expected, i);
    return a == e || (isnan(a) && isnan(e)) ||
           (isfinite(e) && fabs(a - e) <= atol + rtol * fabs(e));
}

static const char *index_name(Pool *pool, const Shape *shape, uint64_t i)
{
    const char *name = "";
    for (unsigned d = shape->rank; d-- > 0; i /= shape->dims[d])
        name = format(pool, "%s%" PRIu64 "%s", d ? "," : "", i % shape->dims[d], name);
    return name;
}

/* Whichever side is mere bytes takes the type of the other. */
static void reconcile(Tensor *actual, Tensor *expected)
{
    bool same_size = actual->bytes.len == expected->bytes.len;
    bool holds_bf16 =
        actual->type == DT_BF16 && (expected->type == DT_U16 || expected->type == DT_S16);
    if (!expected->type || holds_bf16 || (same_size && expected->type == DT_U8))
        expected->type = actual->type;
    else if (same_size && actual->type == DT_U8)
        *actual = (Tensor){0, expected->type, expected->shape, FILL_BYTES, actual->bytes};
}

/* NULL if they agree. */
static const char *difference(const Outputs *outputs, const char *name, Tensor actual,
                              Tensor expected)
{
    Pool *pool = outputs->pool;
    reconcile(&actual, &expected);
    uint64_t count = actual.bytes.len / dtype_size(actual.type), wrong = 0, first = 0;
    if (expected.bytes.len != count * dtype_size(expected.type))
        return format(pool, "%s has %" PRIu64 " elements of %s, and %.15g were expected", name,
                      count, dtypes[actual.type].name,
                      (double)expected.bytes.len / dtype_size(expected.type));
    double rtol = tolerance(outputs->options->rtol, actual.type),
           atol = tolerance(outputs->options->atol, actual.type);
    for (uint64_t i = 0; i < count; i++)
        if (!matches(&actual, &expected, i, rtol, atol) && wrong++ == 0)
            first = i;
    if (wrong == 0)
        return NULL;
    return format(pool,
                  "%" PRIu64 " of the %" PRIu64 " elements of %s differ (rtol %g, atol %g); "
                  "%s[%s] is %s, not %s",
                  wrong, count, name, rtol, atol, name, index_name(pool, &actual.shape, first),
                  element_text(pool, &actual, first), element_text(pool, &expected, first));
}

void outputs_finish(const Outputs *outputs, Session *session, const void *const *args)
{
    vec_each (e, &outputs->expectations) {
        const char *name = outputs->kernel->params.at[e->binding.param].name;
        const char *message =
            difference(outputs, name, actual_tensor(session, &e->binding, args), e->tensor);
        if (message)
            session_add_finding(
                session, &(AscFinding){rule_name(RULE_OUTPUT_MISMATCH), ASC_ERROR, message, "", "",
                                       memory_name(MEM_GM), name,
                                       format(outputs->pool, "compared with %s", e->binding.value),
                                       .count = 1});
    }
    vec_each (out, &outputs->outs) {
        Tensor tensor = actual_tensor(session, out, args);
        if (ends_with(out->value, ".npy"))
            npy_write(outputs->pool, out->value, &tensor);
        else
            file_write(out->value, tensor.bytes);
    }
}

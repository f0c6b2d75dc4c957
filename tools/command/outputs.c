#include "tools/command/outputs.h"

#include "base/file.h"
#include "sim/device.h"
#include "tools/command/arguments.h"
#include "tools/command/npy.h"
#include "tools/compare.h"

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

void outputs_finish(const Outputs *outputs, Session *session, const void *const *args)
{
    vec_each (e, &outputs->expectations) {
        const Param *param = &outputs->kernel->params.at[e->binding.param];
        Tensor actual = actual_tensor(session, &e->binding, args);
        actual.type = type_meant(actual.type, param->type);
        const char *message =
            tensor_difference(outputs->pool, outputs->options, param->name, actual, e->tensor);
        if (message)
            session_add_finding(
                session, &(AscFinding){rule_name(RULE_OUTPUT_MISMATCH), ASC_ERROR, message, "", "",
                                       memory_name(MEM_GM), param->name,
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

/* verify.c - the invariants of a Kernel, checked once for whatever made it. */
#include "isa/kernel.h"
#include "isa/vf_verify.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const Kernel *kernel;
    const char *origin;
    const Insn *insn; /* the one being checked, if any */
} Verifier;

static void require(const Verifier *v, bool holds, const char *format, ...) PRINTF_LIKE(3);

static void require(const Verifier *v, bool holds, const char *format, ...)
{
    if (holds)
        return;
    char cause[1000];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    const Loc *loc = v->insn ? kernel_user_loc(v->kernel, v->insn->loc) : NULL;
    if (loc)
        fail(ASC_BAD_INPUT, "%s:%" PRIu32 ": %s", loc->file, loc->line, cause);
    fail(ASC_BAD_INPUT, "%s: %s", v->origin, cause);
}

static bool operand_fits(const Kernel *kernel, const Code *code, const ArgInfo *info, Operand arg)
{
    switch (info->kind) {
    case ARG_LABEL:
        return arg.kind == OPERAND_LABEL && arg.value < code->insns.len;
    case ARG_STRING:
        return arg.kind == OPERAND_STRING && arg.value < kernel->strings.len;
    default:
        if (arg.kind == OPERAND_REGISTER)
            return arg.value < code->registers;
        if (arg_file(info->kind) != FILE_SCALAR)
            return arg.kind == OPERAND_CONSTANT && arg.value == 0 && info->preset != REQUIRED;
        return arg.kind == OPERAND_CONSTANT && info->kind != ARG_RESULT;
    }
}

static void verify_insn(Verifier *v, CoreKind core, const Insn *insn)
{
    const OpInfo *op = &ops[insn->op];
    require(v, insn->loc <= v->kernel->locs.len, "%s has no such location", op->name);
    v->insn = insn;
    require(v, op->cores >> core & 1, "%s does not exist on a %s core", op->name,
            core == CORE_AIC ? "cube" : "vector");
    require(v, op->families >> v->kernel->family->id & 1, "%s does not exist on the %s", op->name,
            v->kernel->family->name);
    if (!op_takes_types(insn->op, insn->type, insn->from)) {
        require(v, op->types[0] != '\0', "%s takes no type suffix", op->name);
        require(v, op->types[0] != '*', "%s takes two number types, as in .f32.s32", op->name);
        require(v, false, "%s needs one of the type suffixes %s", op->name, op->types);
    }
    DType newest = MAX(insn->type, insn->from);
    require(v, newest < DT_E4M3 || newest > DT_E1M2 || v->kernel->family->id == FAMILY_950,
            "the type %s does not exist on the %s", dtypes[newest].name, v->kernel->family->name);
    for (unsigned i = 0; i < op->form->count; i++) {
        const ArgInfo *info = &op->form->args[i];
        require(v, operand_fits(v->kernel, &v->kernel->code[core], info, insn->args[i]),
                "operand %s of %s is not valid", info->name, op->name);
    }
    v->insn = NULL;
}

static void verify_functions(Verifier *v, const Code *code)
{
    Text why = {.pool = pool_new(v->kernel->pool)};
    v->insn = vf_find_fault(v->kernel, code, &why);
    require(v, !v->insn, "%s", text_string(&why));
    pool_free(why.pool);
}

static void verify_code(Verifier *v, CoreKind core)
{
    const Code *code = &v->kernel->code[core];
    const char *name = core_kind_name(core);
    if (kernel_cores(v->kernel->kind, core) == 0) {
        require(v, code->insns.len == 0,
                "this kind of kernel starts no %s core, but has code for one", name);
        return;
    }
    require(v, code->insns.len > 0, "the kernel has no code for its %s cores", name);
    require(v, vec_last(&code->insns)->op == OP_ret, "the %s code does not end with ret", name);
    require(v, code->registers >= v->kernel->params.len && code->registers <= MAX_REGISTERS,
            "the %s code has a bad number of registers", name);
    require(v, code->private_size <= MAX_PRIVATE_SIZE && code->data.len <= code->private_size,
            "the %s code has a bad size of private memory", name);
    vec_each (insn, &code->insns)
        verify_insn(v, core, insn);
    verify_functions(v, code);
}

static void verify_params(const Verifier *v)
{
    const Kernel *kernel = v->kernel;
    require(v, kernel->params.len <= MAX_PARAMS, "a kernel may have at most %d parameters",
            MAX_PARAMS);
    for (size_t i = 0; i < kernel->params.len; i++) {
        const Param *param = &kernel->params.at[i];
        size_t size = param_size(param), given = kernel->preset.args[i].len;
        require(v, size > 0 && size <= MAX_STRUCT_SIZE, "parameter %s has a bad size", param->name);
        require(v, given == 0 || given == size, "the stored argument for %s has %zu bytes, not %zu",
                param->name, given, size);
        require(v, param->kind == PARAM_POINTER || param->shape.rank == 0,
                "parameter %s is no pointer, but has a shape", param->name);
        require(v,
                param->kind != PARAM_SCALAR ||
                    (dtypes[param->type].bits >= 8 && param->fields.len == 0),
                "the scalar %s must be one number of whole bytes", param->name);
        shape_bytes(&param->shape, param->type);
        vec_each (field, &param->fields) {
            uint64_t bytes = (uint64_t)field->count * dtype_size(field->type);
            require(v, bytes > 0 && field->offset + bytes <= MIN(param->size, MAX_STRUCT_SIZE),
                    "field %s does not lie in %s", field->name, param->name);
        }
    }
}

static void verify_preset(const Verifier *v)
{
    const Preset *preset = &v->kernel->preset;
    require(v, preset->blocks <= MAX_BLOCKS, "a launch may have at most %d blocks", MAX_BLOCKS);
    /* A kernel from elsewhere must not choose which of the host's files is read. */
    require(v, !ends_with(preset->chip, ".json"),
            "a kernel cannot name a chip file; build it with --chip, which stores the contents");
    uint32_t previous = REGION_FIRST_GM - 1;
    vec_each (tensor, &preset->tensors) {
        require(v, tensor->region > previous && tensor->region < REGION_LIMIT,
                "the stored tensors must have rising addresses in GM");
        require(v, dtypes[tensor->type].bits >= 8, "a stored tensor has a bad type");
        uint64_t size = shape_bytes(&tensor->shape, tensor->type);
        require(v, tensor->bytes.len == (tensor->fill == FILL_BYTES ? size : 0),
                "a stored tensor of %" PRIu64 " bytes has %zu bytes of data", size,
                tensor->bytes.len);
        previous = tensor->region;
    }
}

static void verify_buffer(const Verifier *v, const Buffer *buffer)
{
    const Family *family = v->kernel->family;
    uint64_t size =
        MAX(family->memory[CORE_AIC][buffer->memory], family->memory[CORE_AIV][buffer->memory]);
    require(v, size > 0 && buffer->memory != MEM_SPR, "buffer %s cannot lie in %s", buffer->name,
            memory_name(buffer->memory));
    require(v, buffer->offset <= INT32_MAX && buffer->size <= INT32_MAX, "buffer %s is too large",
            buffer->name);
}

void kernel_verify(const Kernel *kernel, const char *origin)
{
    Verifier v = {.kernel = kernel, .origin = origin};
    for (size_t i = 0; i < kernel->locs.len; i++)
        require(&v, kernel->locs.at[i].caller <= i, "location %zu is its own caller", i + 1);
    require(&v, kernel->buffers.len < BUFFER_LIMIT / 2, "the kernel has too many buffers");
    vec_each (buffer, &kernel->buffers)
        verify_buffer(&v, buffer);
    verify_params(&v);
    verify_preset(&v);
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        verify_code(&v, core);
}

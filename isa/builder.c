#include "isa/builder.h"

#include "base/limits.h"
#include "base/map.h"

#include <assert.h>
#include <string.h>

enum { UNPLACED = -1 };

typedef struct {
    const Code *code;
    int64_t at; /* the instruction that it stands at */
} Label;

struct Builder {
    Pool *pool;
    Kernel *kernel;
    Code *code;
    Vec(Label) labels;
    Map strings, names, locs;
    uint32_t loc;
    unsigned flags;
};

/* One copy of each name, so that locations can be compared by pointer. */
static const char *intern(Builder *b, const char *text)
{
    text = text ? text : "";
    uint64_t *slot = map_slot(&b->names, text, strlen(text));
    if (!*slot)
        *slot = (uintptr_t)pool_string(b->pool, text);
    return (const char *)(uintptr_t)*slot;
}

Builder *builder_new(Pool *pool, const char *name, const Family *family)
{
    Builder *b = NEW(pool, Builder);
    b->pool = b->strings.pool = b->names.pool = b->locs.pool = pool;
    b->kernel = kernel_new(pool);
    b->kernel->name = intern(b, name);
    b->kernel->family = family;
    return b;
}

Kernel *builder_kernel(Builder *b)
{
    return b->kernel;
}

Operand builder_param(Builder *b, Param param)
{
    assert(!b->code);
    if (b->kernel->params.len == MAX_PARAMS)
        fail(ASC_BAD_INPUT, "%s: a kernel may have at most %d parameters", b->kernel->name,
             MAX_PARAMS);
    param.name = intern(b, param.name);
    Param given = param;
    memset(&param.fields, 0, sizeof param.fields);
    vec_each (field, &given.fields) {
        vec_push(b->pool, &param.fields, *field);
        vec_last(&param.fields)->name = intern(b, field->name);
    }
    vec_push(b->pool, &b->kernel->params, param);
    return (Operand){OPERAND_REGISTER, b->kernel->params.len - 1};
}

Operand builder_buffer(Builder *b, Buffer buffer)
{
    buffer.name = intern(b, buffer.name);
    vec_push(b->pool, &b->kernel->buffers, buffer);
    return constant(buffer_address((uint32_t)b->kernel->buffers.len, buffer.offset));
}

uint32_t builder_loc(Builder *b, Loc loc)
{
    loc.file = intern(b, loc.file);
    loc.function = intern(b, loc.function);
    loc.text = intern(b, loc.text);
    uint64_t key[] = {(uintptr_t)loc.file, (uintptr_t)loc.function,
                      (uintptr_t)loc.text, loc.line,
                      loc.column,          loc.caller,
                      loc.library};
    uint64_t *slot = map_slot(&b->locs, key, sizeof key);
    if (!*slot) {
        vec_push(b->pool, &b->kernel->locs, loc);
        *slot = b->kernel->locs.len;
    }
    return (uint32_t)*slot;
}

void builder_begin(Builder *b, CoreKind core)
{
    b->code = &b->kernel->code[core];
    b->code->registers = MAX(b->code->registers, (uint32_t)b->kernel->params.len);
}

Operand builder_register(Builder *b)
{
    if (b->code->registers == MAX_REGISTERS)
        fail(ASC_LIMIT, "%s: the kernel needs more than %d registers", b->kernel->name,
             MAX_REGISTERS);
    return (Operand){OPERAND_REGISTER, b->code->registers++};
}

Operand builder_string(Builder *b, const char *text)
{
    uint64_t *slot = map_slot(&b->strings, text, strlen(text));
    if (!*slot) {
        vec_push(b->pool, &b->kernel->strings, intern(b, text));
        *slot = b->kernel->strings.len;
    }
    return (Operand){OPERAND_STRING, *slot - 1};
}

Operand builder_label(Builder *b)
{
    vec_push(b->pool, &b->labels, (Label){NULL, UNPLACED});
    return (Operand){OPERAND_LABEL, b->labels.len - 1};
}

void builder_place(Builder *b, Operand label)
{
    assert(label.kind == OPERAND_LABEL);
    b->labels.at[label.value] = (Label){b->code, (int64_t)b->code->insns.len};
}

uint64_t builder_private(Builder *b, uint64_t size, uint64_t alignment)
{
    uint64_t offset = round_up(b->code->private_size, MAX(alignment, 1));
    if (offset > MAX_PRIVATE_SIZE || size > MAX_PRIVATE_SIZE - offset)
        fail(ASC_LIMIT, "%s: the kernel needs more than %d MiB of stack and constants",
             b->kernel->name, MAX_PRIVATE_SIZE >> 20);
    b->code->private_size = (uint32_t)(offset + size);
    return flat_address(REGION_PRIVATE, offset);
}

void builder_store(Builder *b, uint64_t address, const void *bytes, size_t size)
{
    size_t offset = (size_t)flat_offset(address);
    assert(offset + size <= b->code->private_size);
    limit_require(LIMIT_STACK, offset + size, b->kernel->name);
    while (b->code->data.len < offset + size)
        vec_push(b->pool, &b->code->data, 0);
    if (size)
        memcpy(b->code->data.at + offset, bytes, size);
}

void builder_at(Builder *b, uint32_t loc, unsigned flags)
{
    b->loc = loc;
    b->flags = flags;
}

void builder_emit(Builder *b, Opcode op, DType type, DType from, const Operand *args, size_t count)
{
    const Form *form = ops[op].form;
    if (count > form->count)
        fail(ASC_BAD_INPUT, "%s: %s takes %u operands, not %zu", b->kernel->name, ops[op].name,
             form->count, count);
    type = type ? type : op_default_type(op);
    Insn insn = {op,       type,   from ? from : type,
                 b->flags, b->loc, NEW_ARRAY(b->pool, Operand, form->count)};
    for (unsigned i = 0; i < form->count; i++) {
        const ArgInfo *info = &form->args[i];
        if (i >= count && info->preset == REQUIRED)
            fail(ASC_BAD_INPUT, "%s: %s lacks its operand %s", b->kernel->name, ops[op].name,
                 info->name);
        insn.args[i] = i < count ? args[i] : constant((uint64_t)info->preset);
    }
    vec_push(b->pool, &b->code->insns, insn);
}

size_t builder_position(const Builder *b)
{
    return b->code->insns.len;
}

void builder_move_last(Builder *b, size_t position)
{
    Insn *at = b->code->insns.at + position, last = *vec_last(&b->code->insns);
    memmove(at + 1, at, (b->code->insns.len - 1 - position) * sizeof *at);
    *at = last;
    vec_each (label, &b->labels)
        label->at += label->code == b->code && label->at > (int64_t)position;
}

static bool can_run_off_the_end(const Builder *b)
{
    vec_each (label, &b->labels)
        if (label->code == b->code && label->at == (int64_t)b->code->insns.len)
            return true;
    return b->code->insns.len == 0 || vec_last(&b->code->insns)->op != OP_ret;
}

/* Numbering by first use makes equal programs equal files, and keeps register files dense. */
static uint64_t renumber(uint32_t *numbers, uint64_t old, uint32_t *count)
{
    if (!numbers[old])
        numbers[old] = ++*count;
    return numbers[old] - 1;
}

static void finish_code(Builder *b, CoreKind core, Kernel *renamed, uint32_t *string_numbers)
{
    builder_begin(b, core);
    Code *code = b->code;
    if (can_run_off_the_end(b))
        builder_emit(b, OP_ret, DT_NONE, DT_NONE, NULL, 0);

    uint32_t *numbers = NEW_ARRAY(b->pool, uint32_t, code->registers), registers = 0;
    for (size_t i = 0; i < b->kernel->params.len; i++)
        renumber(numbers, i, &registers);
    vec_each (insn, &code->insns) {
        for (Operand *arg = insn->args; arg < insn->args + ops[insn->op].form->count; arg++) {
            if (arg->kind == OPERAND_REGISTER) {
                arg->value = renumber(numbers, arg->value, &registers);
            } else if (arg->kind == OPERAND_LABEL) {
                arg->value = (uint64_t)b->labels.at[arg->value].at;
            } else if (arg->kind == OPERAND_STRING) {
                if (!string_numbers[arg->value]) {
                    vec_push(b->pool, &renamed->strings, b->kernel->strings.at[arg->value]);
                    string_numbers[arg->value] = (uint32_t)renamed->strings.len;
                }
                arg->value = string_numbers[arg->value] - 1;
            }
        }
    }
    code->registers = registers;
    pool_release(numbers);
}

Kernel *builder_finish(Builder *b, const char *origin)
{
    Kernel *kernel = b->kernel, renamed = {0};
    uint32_t *string_numbers = NEW_ARRAY(b->pool, uint32_t, kernel->strings.len);
    builder_at(b, 0, 0);
    for (CoreKind core = 0; core < CORE_KINDS; core++)
        if (kernel_cores(kernel->kind, core) > 0)
            finish_code(b, core, &renamed, string_numbers);
    kernel->strings = renamed.strings;
    kernel_verify(kernel, origin);
    return kernel;
}

#include "isa/vf_verify.h"

#include "isa/vf_modes.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Code *code;
    Text *why;
    uint32_t *function_of; /* for each instruction of a body, one more than its vf_begin */
    uint8_t *files;        /* for each register, one more than its RegisterFile */
} Checker;

static bool refuse(const Checker *c, const char *format, ...) PRINTF_LIKE(2);

static bool refuse(const Checker *c, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_vprintf(c->why, format, args);
    va_end(args);
    return false;
}

bool vf_may_hold(Opcode op)
{
    return ops[op].group == GROUP_REGISTER || ops[op].group == GROUP_ARITHMETIC ||
           ops[op].form->id == FORM_ID_Branch || op == OP_jmp || op == OP_ld_ub || op == OP_st_ub ||
           op == OP_ld || op == OP_st || op == OP_print || op == OP_unsupported || op == OP_vf_end;
}

static bool mark_body(const Checker *c, uint32_t begin)
{
    const Insn *insns = c->code->insns.at;
    uint64_t after = insns[begin].args[0].value;
    if (after <= begin + 1 || insns[after - 1].op != OP_vf_end)
        return refuse(c, "the label of vf_begin must stand right after its vf_end");
    for (uint32_t pc = begin + 1; pc < after; pc++)
        c->function_of[pc] = begin + 1;
    return true;
}

static bool check_place(const Checker *c, uint32_t pc)
{
    const Insn *insn = &c->code->insns.at[pc];
    const OpInfo *op = &ops[insn->op];
    bool inside = c->function_of[pc];
    if (inside && !vf_may_hold(insn->op))
        return refuse(c, "%s cannot stand in a vector function", op->name);
    if (!inside && (op->group == GROUP_REGISTER || insn->op == OP_vf_end))
        return refuse(c, "%s can only stand in a vector function", op->name);
    if (insn->op == OP_vf_end && c->function_of[pc + 1] == c->function_of[pc])
        return refuse(c, "this vector function has a second vf_end");
    for (unsigned i = 0; i < op->form->count; i++)
        if (op->form->args[i].kind == ARG_LABEL &&
            c->function_of[insn->args[i].value] != c->function_of[pc])
            return refuse(c, "%s leads %s a vector function", op->name, inside ? "out of" : "into");
    return true;
}

static bool check_registers(const Checker *c, const Insn *insn)
{
    static const char *const names[] = {"a scalar", "a data", "a mask", "an unaligned"};
    const OpInfo *op = &ops[insn->op];
    for (unsigned i = 0; i < op->form->count; i++) {
        if (insn->args[i].kind != OPERAND_REGISTER)
            continue;
        RegisterFile wanted = arg_file(op->form->args[i].kind);
        uint8_t *file = &c->files[insn->args[i].value];
        if (*file && *file != wanted + 1)
            return refuse(c, "operand %s of %s must be %s register, but is %s register elsewhere",
                          op->form->args[i].name, op->name, names[wanted], names[*file - 1]);
        *file = (uint8_t)(wanted + 1);
    }
    return true;
}

static bool takes_dist(const Insn *insn, uint64_t dist)
{
    /* the element sizes that each distribution has, as a set of bits */
    static const uint8_t loads[] = {15, 15, 1 | 2, 1 | 2, 1 | 2 | 4, 1, 15, 2 | 4};
    static const uint8_t stores[] = {15, 15, 2 | 4 | 8, 4};
    if (insn->op != OP_vf_vlds && insn->op != OP_vf_vsts)
        return true;
    return (insn->op == OP_vf_vlds ? loads : stores)[dist] & dtype_size(insn->type);
}

static uint64_t parts_of(const Insn *insn)
{
    unsigned to = dtypes[insn->type].bits, from = dtypes[insn->from].bits;
    return insn->op == OP_vf_movvp ? to : MAX(to, from) / MIN(to, from);
}

/* What post=update changes. */
static bool can_update(const Insn *insn)
{
    const Form *form = ops[insn->op].form;
    unsigned i = 0;
    while (form->args[i].kind != ARG_ADDRESS && form->args[i].kind != ARG_VALUE)
        i++;
    return insn->op == OP_vf_vstur || insn->args[i].kind == OPERAND_REGISTER;
}

/* The hardware has these in the instruction's encoding. */
static bool check_option(const Checker *c, const Insn *insn, const ArgInfo *info, Operand arg)
{
    const char *name = ops[insn->op].name;
    bool is_part = strcmp(info->name, "part") == 0;
    if (info->kind != ARG_CHOICE && !is_part)
        return true;
    if (arg.kind != OPERAND_CONSTANT)
        return refuse(c, "operand %s of %s must be a constant", info->name, name);
    int length = 0;
    const char *word = is_part ? NULL : word_at(info->unit, arg.value, &length);
    if (is_part ? arg.value >= parts_of(insn) : !word)
        return refuse(c, "operand %s of %s cannot be %" PRIu64, info->name, name, arg.value);
    if (strcmp(info->name, "dist") == 0 && !takes_dist(insn, arg.value))
        return refuse(c, "%s.%s has no distribution %.*s", name, dtypes[insn->type].name, length,
                      word);
    if (strcmp(info->name, "post") == 0 && arg.value == VF_POST_UPDATE && !can_update(insn))
        return refuse(c, "%s can update only a register, not a constant", name);
    return true;
}

static bool check(const Checker *c, uint32_t pc)
{
    const Insn *insn = &c->code->insns.at[pc];
    const OpInfo *op = &ops[insn->op];
    for (unsigned i = 0; op->group == GROUP_REGISTER && i < op->form->count; i++)
        if (!check_option(c, insn, &op->form->args[i], insn->args[i]))
            return false;
    return check_place(c, pc) && check_registers(c, insn);
}

const Insn *vf_find_fault(const Kernel *kernel, const Code *code, Text *why)
{
    Checker c = {code, why, NEW_ARRAY(why->pool, uint32_t, code->insns.len),
                 NEW_ARRAY(why->pool, uint8_t, code->registers)};
    for (size_t i = 0; i < kernel->params.len; i++)
        c.files[i] = FILE_SCALAR + 1;
    for (uint32_t pc = 0; pc < code->insns.len; pc++)
        if (code->insns.at[pc].op == OP_vf_begin && !c.function_of[pc] && !mark_body(&c, pc))
            return &code->insns.at[pc];
    for (uint32_t pc = 0; pc < code->insns.len; pc++)
        if (!check(&c, pc))
            return &code->insns.at[pc];
    return NULL;
}

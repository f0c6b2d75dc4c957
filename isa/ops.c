#include "isa/ops.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define AS_ARG(name, ...) {#name, __VA_ARGS__},
#define AS_ONE(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
#define AS_FORM(name) {FORM_ID_##name, #name, 0 FORM_##name(AS_ONE), {FORM_##name(AS_ARG){0}}},
const Form forms[FORM_COUNT] = {ALL_FORMS(AS_FORM)};

enum { AIC = 1 << CORE_AIC, AIV = 1 << CORE_AIV, A2 = 1 << FAMILY_A2, A950 = 1 << FAMILY_950 };

// clang-format off
#define ON_ANY      AIC | AIV, A2 | A950
#define ON_AIC      AIC,       A2 | A950
#define ON_AIV      AIV,       A2 | A950
#define ON_ANY_A2   AIC | AIV, A2
#define ON_AIC_A2   AIC,       A2
#define ON_ANY_950  AIC | AIV, A950
#define ON_AIC_950  AIC,       A950
#define ON_AIV_950  AIV,       A950

#define MEMORIES(...) FIVE_MEMORIES(__VA_ARGS__, GM, GM, GM, GM, GM)
#define FIVE_MEMORIES(a, b, c, d, e, ...) {MEM_##a, MEM_##b, MEM_##c, MEM_##d, MEM_##e}

const OpInfo ops[OP_COUNT] = {
#define SCALAR_OP(name, group, cores, form, types, description) \
    {#name, GROUP_##group, PIPE_S, ON_##cores, &forms[FORM_ID_##form], {MEM_GM}, types, \
     description},
#include "isa/scalar_ops.def"
#define PIPE_OP(name, pipe, cores, form, memories, types, effect, description) \
    {#name, GROUP_PIPE, PIPE_##pipe, ON_##cores, &forms[FORM_ID_##form], MEMORIES memories, types, \
     description},
#include "isa/pipe_ops.def"
    {"vf_begin", GROUP_FUNCTION, PIPE_V, ON_AIV_950, &forms[FORM_ID_Jump], {MEM_UB}, "",
     "dispatch what follows to V as a vector function, and go on at the target, right after vf_end"},
    {"vf_end", GROUP_FUNCTION, PIPE_V, ON_AIV_950, &forms[FORM_ID_None], {MEM_UB}, "",
     "end the vector function, once all its work has finished"},
#define VF_OP(name, unit, form, types, effect, description) \
    {"vf_" #name, GROUP_REGISTER, PIPE_V, ON_AIV_950, &forms[FORM_ID_##form], {MEM_UB}, types, \
     description},
#include "isa/vf_ops.def"
};
// clang-format on

Opcode op_named(const char *name, size_t length)
{
    Opcode op = 0;
    while (op < OP_COUNT &&
           (strlen(ops[op].name) != length || memcmp(ops[op].name, name, length) != 0))
        op++;
    return op;
}

static bool is_scalar_number(DType type)
{
    return type > DT_NONE && type <= DT_F64;
}

static bool lists(Opcode op, const char *suffix)
{
    return word_index(ops[op].types, suffix, strlen(suffix)) >= 0;
}

bool op_takes_types(Opcode op, DType type, DType from)
{
    if (ops[op].types[0] == '\0')
        return type == DT_NONE && from == DT_NONE;
    if (ops[op].types[0] == '*')
        return is_scalar_number(type) && is_scalar_number(from);
    if (type == from && lists(op, dtypes[type].name))
        return true;
    char pair[16];
    snprintf(pair, sizeof pair, "%s.%s", dtypes[type].name, dtypes[from].name);
    return lists(op, pair);
}

DType op_default_type(Opcode op)
{
    return ops[op].group < GROUP_PIPE && lists(op, "s64") ? DT_S64 : DT_NONE;
}

Memory op_memory(Opcode op, unsigned operand)
{
    unsigned nth = 0;
    for (unsigned i = 0; i < operand; i++)
        nth += ops[op].form->args[i].kind == ARG_ADDRESS;
    return ops[op].memories[nth];
}

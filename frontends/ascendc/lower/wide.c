/* wide.c - i128 as a low and a high word, as far as full products and wide copies need it. */
#include "frontends/ascendc/lower/translate.h"

static Operand sign_word(Translator *t, Operand a)
{
    return COMPUTE(t, OP_shr, DT_S64, a, constant(63));
}

static Value add_or_subtract(Translator *t, Opcode op, const Operand *a, const Operand *b)
{
    Operand low = word_op(t, op, a[0], b[0]);
    Operand carry = COMPUTE(t, OP_slt, DT_U64, op == OP_add ? low : a[0], b[0]);
    return pair(t, low, word_op(t, op, word_op(t, op, a[1], b[1]), carry));
}

static Value multiply(Translator *t, const Operand *a, const Operand *b)
{
    Operand high = COMPUTE(t, OP_mulhi, DT_U64, a[0], b[0]);
    high = word_op(t, OP_add, high, word_op(t, OP_mul, a[0], b[1]));
    high = word_op(t, OP_add, high, word_op(t, OP_mul, a[1], b[0]));
    return pair(t, word_op(t, OP_mul, a[0], b[0]), high);
}

static Value bitwise(Translator *t, Opcode op, const Operand *a, const Operand *b)
{
    Operand low = word_op(t, op, a[0], b[0]);
    return pair(t, low, word_op(t, op, a[1], b[1]));
}

static Operand pick(Translator *t, Operand condition, Operand a, Operand b)
{
    if (condition.kind == OPERAND_CONSTANT)
        return condition.value ? a : b;
    return COMPUTE(t, OP_sel, DT_S64, condition, a, b);
}

/* Bits leave the `near` word for the `far` one. The machine takes shift counts modulo 64. */
static Value shift(Translator *t, LLVMOpcode opcode, const Operand *a, Operand count)
{
    bool left = opcode == LLVMShl, is_signed = opcode == LLVMAShr;
    Opcode op = left ? OP_shl : OP_shr, back = left ? OP_shr : OP_shl;
    Operand near = a[!left], far = a[left];
    Operand fill = is_signed ? sign_word(t, near) : constant(0);
    Operand crossing = word_op(t, back, near, constant(1));
    crossing = word_op(t, back, crossing, word_op(t, OP_xor, count, constant(63)));
    far = word_op(t, OP_or, word_op(t, op, far, count), crossing);
    near = is_signed ? COMPUTE(t, op, DT_S64, near, count) : word_op(t, op, near, cut(t, count, 6));

    Operand whole_word = word_op(t, OP_and, count, constant(64));
    far = pick(t, whole_word, near, far);
    near = pick(t, whole_word, fill, near);
    return left ? pair(t, near, far) : pair(t, far, near);
}

/* The high words decide, unless they are equal. */
static Value compare(Translator *t, LLVMIntPredicate predicate, const Operand *a, const Operand *b)
{
    LLVMIntPredicate as_unsigned =
        predicate >= LLVMIntSGT ? predicate - LLVMIntSGT + LLVMIntUGT : predicate;
    Operand low = compare_integers(t, as_unsigned, 64, a[0], b[0]).parts[0];
    Operand high = compare_integers(t, predicate, 64, a[1], b[1]).parts[0];
    return scalar(t, pick(t, word_op(t, OP_xor, a[1], b[1]), high, low));
}

Value translate_wide(Translator *t, LLVMValueRef ir)
{
    LLVMOpcode opcode = ir_opcode(ir);
    const Operand *a = operand_value(t, ir, 0).parts;
    const Operand *b = LLVMGetNumOperands(ir) > 1 ? operand_value(t, ir, 1).parts : a;
    if (opcode == LLVMSExt) {
        Operand low = extend_sign(t, a[0], scalar_bits(LLVMTypeOf(LLVMGetOperand(ir, 0))));
        return pair(t, low, sign_word(t, low));
    }
    switch (opcode) { // clang-format off
    case LLVMZExt:  return pair(t, a[0], constant(0));
    case LLVMTrunc: return scalar(t, cut(t, a[0], scalar_bits(LLVMTypeOf(ir))));
    case LLVMAdd:   return add_or_subtract(t, OP_add, a, b);
    case LLVMSub:   return add_or_subtract(t, OP_sub, a, b);
    case LLVMMul:   return multiply(t, a, b);
    case LLVMAnd:   return bitwise(t, OP_and, a, b);
    case LLVMOr:    return bitwise(t, OP_or, a, b);
    case LLVMXor:   return bitwise(t, OP_xor, a, b);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:  return shift(t, opcode, a, b[0]);
    case LLVMICmp:  return compare(t, LLVMGetICmpPredicate(ir), a, b);
    default:        return refuse(t, ir);
    } // clang-format on
}

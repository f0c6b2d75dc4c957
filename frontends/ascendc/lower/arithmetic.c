/* arithmetic.c - operators, comparisons, casts and aggregates. An integer of a width that the
 * machine lacks is worked on in 64 bits and then cut. */
#include "frontends/ascendc/lower/translate.h"

#include <string.h>

static const struct {
    LLVMOpcode ir;
    Opcode op;
    bool is_signed;
} binary_ops[] = {
    {LLVMAdd, OP_add, false},  {LLVMSub, OP_sub, false},  {LLVMMul, OP_mul, false},
    {LLVMUDiv, OP_div, false}, {LLVMSDiv, OP_div, true},  {LLVMURem, OP_rem, false},
    {LLVMSRem, OP_rem, true},  {LLVMShl, OP_shl, false},  {LLVMLShr, OP_shr, false},
    {LLVMAShr, OP_shr, true},  {LLVMAnd, OP_and, false},  {LLVMOr, OP_or, false},
    {LLVMXor, OP_xor, false},  {LLVMFAdd, OP_add, false}, {LLVMFSub, OP_sub, false},
    {LLVMFMul, OP_mul, false}, {LLVMFDiv, OP_div, false}, {LLVMFRem, OP_rem, false},
};

static LLVMTypeRef operand_type(LLVMValueRef ir, unsigned index)
{
    return LLVMTypeOf(LLVMGetOperand(ir, index));
}

Operand integer_op(Translator *t, Opcode op, unsigned bits, bool is_signed, Operand a, Operand b)
{
    DType type = integer_type(bits, is_signed);
    bool both_constant = a.kind == OPERAND_CONSTANT && b.kind == OPERAND_CONSTANT;
    if (type && (is_signed || (bits < 64 && !both_constant)))
        return COMPUTE(t, op, type, a, b);
    if (is_signed) {
        a = extend_sign(t, a, bits);
        b = op == OP_shr ? b : extend_sign(t, b, bits);
        return cut(t, COMPUTE(t, op, DT_S64, a, b), bits);
    }
    Operand result = word_op(t, op, a, b);
    bool may_grow = op == OP_add || op == OP_sub || op == OP_mul || op == OP_shl;
    return may_grow ? cut(t, result, bits) : result;
}

static Value binary(Translator *t, LLVMValueRef ir, Opcode op, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(ir);
    Operand a = operand(t, ir, 0), b = operand(t, ir, 1);
    if (float_type(type))
        return scalar(t, COMPUTE(t, op, float_type(type), a, b));
    Value value = scalar(t, integer_op(t, op, scalar_bits(type), is_signed, a, b));
    if (op == OP_add && scalar_bits(type) == 64 && b.kind == OPERAND_CONSTANT)
        value.sum = (Address){a, b.value};
    return value;
}

Value compare_integers(Translator *t, LLVMIntPredicate predicate, unsigned bits, Operand a,
                       Operand b)
{
    static const struct {
        Opcode set, branch;
        bool is_signed, swapped;
    } rules[] = {
        [LLVMIntEQ] = {OP_seq, OP_beq, false, false},  [LLVMIntNE] = {OP_sne, OP_bne, false, false},
        [LLVMIntULT] = {OP_slt, OP_blt, false, false}, [LLVMIntUGT] = {OP_slt, OP_blt, false, true},
        [LLVMIntULE] = {OP_sle, OP_ble, false, false}, [LLVMIntUGE] = {OP_sle, OP_ble, false, true},
        [LLVMIntSLT] = {OP_slt, OP_blt, true, false},  [LLVMIntSGT] = {OP_slt, OP_blt, true, true},
        [LLVMIntSLE] = {OP_sle, OP_ble, true, false},  [LLVMIntSGE] = {OP_sle, OP_ble, true, true},
    };
    bool is_signed = rules[predicate].is_signed, swapped = rules[predicate].swapped;
    if (is_signed && !integer_type(bits, true)) {
        a = extend_sign(t, a, bits);
        b = extend_sign(t, b, bits);
    }
    DType type = integer_type(integer_type(bits, true) ? bits : 64, is_signed);
    Test test = {rules[predicate].branch, type, swapped ? b : a, swapped ? a : b};
    Value value = scalar(t, COMPUTE(t, rules[predicate].set, type, test.a, test.b));
    value.test = test;
    return value;
}

static Operand either(Translator *t, Opcode op, DType type, Operand a, Operand b)
{
    Operand forwards = COMPUTE(t, op, type, a, b);
    return word_op(t, OP_or, forwards, COMPUTE(t, op, type, b, a));
}

static Value compare_floats(Translator *t, LLVMRealPredicate predicate, DType type, Operand a,
                            Operand b)
{
    switch (predicate) { // clang-format off
    case LLVMRealPredicateFalse: return scalar(t, constant(0));
    case LLVMRealOEQ: return scalar(t, COMPUTE(t, OP_seq, type, a, b));
    case LLVMRealUNE: return scalar(t, COMPUTE(t, OP_sne, type, a, b));
    case LLVMRealOLT: return scalar(t, COMPUTE(t, OP_slt, type, a, b));
    case LLVMRealOGT: return scalar(t, COMPUTE(t, OP_slt, type, b, a));
    case LLVMRealOLE: return scalar(t, COMPUTE(t, OP_sle, type, a, b));
    case LLVMRealOGE: return scalar(t, COMPUTE(t, OP_sle, type, b, a));
    case LLVMRealONE: return scalar(t, either(t, OP_slt, type, a, b));
    case LLVMRealORD: return scalar(t, either(t, OP_sle, type, a, b));
    default: break;
    } // clang-format on
    /* A predicate is a set of the four outcomes, and the rest are complements of those above. */
    Value opposite = compare_floats(t, LLVMRealPredicateTrue - predicate, type, a, b);
    return compare_integers(t, LLVMIntEQ, 64, opposite.parts[0], constant(0));
}

static Operand integer_to_float(Translator *t, DType to, unsigned bits, bool is_signed, Operand a)
{
    DType from = integer_type(bits, is_signed);
    if (!from)
        return convert(t, to, DT_S64, is_signed ? extend_sign(t, a, bits) : a, ROUND_NONE);
    return convert(t, to, from, a, ROUND_NONE);
}

static Operand float_to_integer(Translator *t, unsigned bits, bool is_signed, DType from, Operand a)
{
    DType to = integer_type(bits, is_signed);
    return cut(t, convert(t, to ? to : DT_S64, from, a, ROUND_TRUNC), bits);
}

static Value cast(Translator *t, LLVMValueRef ir, LLVMOpcode opcode)
{
    LLVMTypeRef to = LLVMTypeOf(ir), from = operand_type(ir, 0);
    unsigned bits = scalar_bits(to), from_bits = scalar_bits(from);
    Value source = operand_value(t, ir, 0);
    Operand a = source.parts[0];
    switch (opcode) {
    case LLVMSExt:
        return scalar(t, cut(t, extend_sign(t, a, from_bits), bits));
    case LLVMFPExt:
    case LLVMFPTrunc:
        return scalar(t, convert(t, float_type(to), float_type(from), a, ROUND_NONE));
    case LLVMSIToFP:
    case LLVMUIToFP:
        return scalar(t, integer_to_float(t, float_type(to), from_bits, opcode == LLVMSIToFP, a));
    case LLVMFPToSI:
    case LLVMFPToUI:
        return scalar(t, float_to_integer(t, bits, opcode == LLVMFPToSI, float_type(from), a));
    default:
        return bits < from_bits ? scalar(t, cut(t, a, bits)) : source;
    }
}

static Value choose(Translator *t, LLVMValueRef ir)
{
    Operand condition = operand(t, ir, 0);
    Value a = operand_value(t, ir, 1), b = operand_value(t, ir, 2);
    Value result = zeros(t, LLVMTypeOf(ir));
    for (size_t i = 0; i < result.count; i++)
        result.parts[i] = COMPUTE(t, OP_sel, DT_S64, condition, a.parts[i], b.parts[i]);
    result.sum.base = result.parts[0];
    return result;
}

/* Where the member that extractvalue or insertvalue names starts among the parts. */
static size_t first_part(LLVMValueRef ir)
{
    LLVMTypeRef type = operand_type(ir, 0);
    size_t first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(ir); level++) {
        unsigned index = LLVMGetIndices(ir)[level];
        if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
            type = LLVMGetElementType(type);
            first += index * type_part_count(type);
            continue;
        }
        for (unsigned i = 0; i < index; i++)
            first += type_part_count(LLVMStructGetTypeAtIndex(type, i));
        type = LLVMStructGetTypeAtIndex(type, index);
    }
    return first;
}

static Value extract(Translator *t, LLVMValueRef ir)
{
    Value result = zeros(t, LLVMTypeOf(ir));
    memcpy(result.parts, operand_value(t, ir, 0).parts + first_part(ir),
           result.count * sizeof(Operand));
    result.sum.base = result.parts[0];
    return result;
}

static Value insert(Translator *t, LLVMValueRef ir)
{
    Value whole = operand_value(t, ir, 0), member = operand_value(t, ir, 1);
    Value result = zeros(t, LLVMTypeOf(ir));
    memcpy(result.parts, whole.parts, whole.count * sizeof(Operand));
    memcpy(result.parts + first_part(ir), member.parts, member.count * sizeof(Operand));
    return result;
}

static Value scalar_expression(Translator *t, LLVMValueRef ir, LLVMOpcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(binary_ops); i++)
        if (binary_ops[i].ir == opcode)
            return binary(t, ir, binary_ops[i].op, binary_ops[i].is_signed);
    LLVMTypeRef type = operand_type(ir, 0);
    if (opcode == LLVMICmp || opcode == LLVMFCmp) {
        Operand a = operand(t, ir, 0), b = operand(t, ir, 1);
        return opcode == LLVMICmp
                   ? compare_integers(t, LLVMGetICmpPredicate(ir), scalar_bits(type), a, b)
                   : compare_floats(t, LLVMGetFCmpPredicate(ir), float_type(type), a, b);
    }
    if (opcode == LLVMFNeg)
        return scalar(t, COMPUTE(t, OP_neg, float_type(type), operand(t, ir, 0)));
    return opcode >= LLVMTrunc && opcode <= LLVMBitCast ? cast(t, ir, opcode) : refuse(t, ir);
}

Value translate_expression(Translator *t, LLVMValueRef ir)
{
    LLVMOpcode opcode = ir_opcode(ir);
    switch (opcode) { // clang-format off
    case LLVMGetElementPtr: return translate_offset(t, ir);
    case LLVMAddrSpaceCast: return translate_space_cast(t, ir);
    case LLVMSelect:        return choose(t, ir);
    case LLVMExtractValue:  return extract(t, ir);
    case LLVMInsertValue:   return insert(t, ir);
    case LLVMFreeze:        return operand_value(t, ir, 0);
    default: break;
    } // clang-format on
    if (LLVMGetNumOperands(ir) == 0)
        return refuse(t, ir);
    if (scalar_bits(LLVMTypeOf(ir)) > 64 || scalar_bits(operand_type(ir, 0)) > 64)
        return translate_wide(t, ir);
    return scalar_expression(t, ir, opcode);
}

/* values.c - LLVM's types, values and constants as operands. */
#include "frontends/ascendc/lower/arrays.h"

#include <string.h>

enum { MAX_PARTS = 4096 };

DType float_type(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) { // clang-format off
    case LLVMHalfTypeKind:   return DT_F16;
    case LLVMBFloatTypeKind: return DT_BF16;
    case LLVMFloatTypeKind:  return DT_F32;
    case LLVMDoubleTypeKind: return DT_F64;
    default:                 return DT_NONE;
    } // clang-format on
}

unsigned scalar_bits(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        return LLVMGetIntTypeWidth(type);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? 64 : dtypes[float_type(type)].bits;
}

/* More than MAX_PARTS if registers cannot hold the type. */
static uint64_t count_parts(LLVMTypeRef type)
{
    uint64_t count = 0;
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind:
        return 0;
    case LLVMArrayTypeKind:
        count = MIN(LLVMGetArrayLength2(type), MAX_PARTS + 1);
        count *= count_parts(LLVMGetElementType(type));
        break;
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            count += count_parts(LLVMStructGetTypeAtIndex(type, i));
        break;
    default:
        if (scalar_bits(type) == 128)
            return 2;
        return scalar_bits(type) && scalar_bits(type) <= 64 ? 1 : MAX_PARTS + 1;
    }
    return MIN(count, MAX_PARTS + 1);
}

bool type_is_supported(LLVMTypeRef type)
{
    return count_parts(type) <= MAX_PARTS;
}

size_t type_part_count(LLVMTypeRef type)
{
    uint64_t count = count_parts(type);
    return count <= MAX_PARTS ? count : 0;
}

/* The members of a struct or array; a scalar has none. */
static uint64_t member_count(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMCountStructElementTypes(type);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : 0;
}

static Part member(const Translator *t, Part whole, uint64_t index)
{
    LLVMTargetDataRef layout = t->module->layout;
    if (LLVMGetTypeKind(whole.type) == LLVMStructTypeKind)
        return (Part){LLVMStructGetTypeAtIndex(whole.type, (unsigned)index),
                      whole.offset + LLVMOffsetOfElement(layout, whole.type, (unsigned)index)};
    LLVMTypeRef element = LLVMGetElementType(whole.type);
    return (Part){element, whole.offset + index * LLVMABISizeOfType(layout, element)};
}

static void add_parts(Translator *t, Parts *parts, Part whole)
{
    if (scalar_bits(whole.type) == 128) {
        LLVMTypeRef word = LLVMInt64TypeInContext(t->module->context);
        vec_push(t->pool, parts, (Part){word, whole.offset});
        vec_push(t->pool, parts, (Part){word, whole.offset + 8});
    } else if (scalar_bits(whole.type)) {
        vec_push(t->pool, parts, whole);
    }
    for (uint64_t i = 0; i < member_count(whole.type); i++)
        add_parts(t, parts, member(t, whole, i));
}

Parts type_parts(Translator *t, LLVMTypeRef type)
{
    Parts parts = {0};
    if (type_part_count(type))
        add_parts(t, &parts, (Part){type, 0});
    return parts;
}

/* Zeroed operands are the constant 0. */
static Value with_parts(Translator *t, size_t count)
{
    return (Value){.parts = NEW_ARRAY(t->pool, Operand, MAX(count, 1)), .count = count};
}

Value zeros(Translator *t, LLVMTypeRef type)
{
    return with_parts(t, type_part_count(type));
}

Value scalar(Translator *t, Operand operand)
{
    Value value = with_parts(t, 1);
    value.parts[0] = value.sum.base = operand;
    return value;
}

Value pair(Translator *t, Operand first, Operand second)
{
    Value value = with_parts(t, 2);
    value.parts[0] = first;
    value.parts[1] = second;
    return value;
}

Value new_registers(Translator *t, LLVMTypeRef type)
{
    Value value = zeros(t, type);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = builder_register(t->b);
    value.sum.base = value.parts[0];
    return value;
}

Value refuse(Translator *t, LLVMValueRef ir)
{
    char *printed = LLVMPrintValueToString(ir);
    char *text = pool_string(t->pool, printed);
    LLVMDisposeMessage(printed);
    char *result = strstr(text, " = "), *metadata = strstr(text, ", !");
    if (metadata)
        *metadata = '\0';
    text = result && (!metadata || result < metadata) ? result + 3 : text + strspn(text, " ");
    emit_unsupported(t, format(t->pool, "the scalar operation '%.100s'", text));
    return zeros(t, LLVMTypeOf(ir));
}

/* Globals */

static void initialise(Translator *t, LLVMValueRef content, Part place)
{
    if (LLVMIsNull(content) || LLVMIsUndef(content))
        return;
    for (uint64_t i = 0; i < member_count(place.type); i++)
        initialise(t, LLVMGetAggregateElement(content, (unsigned)i), member(t, place, i));
    if (member_count(place.type))
        return;
    Value value = value_of(t, content);
    if (value.count == 0 || value.parts[0].kind != OPERAND_CONSTANT)
        fail(ASC_UNSUPPORTED, "%s: the initial value of a device variable is not supported",
             t->module->source);
    uint64_t words[] = {value.parts[0].value, value.parts[value.count - 1].value};
    builder_store(t->b, place.offset, words, ceil_div(scalar_bits(place.type), 8));
}

/* A function's address is only ever compared. It is even, as pointers to members require. */
static uint64_t global_address(Translator *t, LLVMValueRef global)
{
    uint64_t *slot = map_slot(&t->addresses, &global, sizeof global);
    if (*slot)
        return *slot;
    if (LLVMIsAFunction(global))
        return *slot = 16 * t->addresses.len;
    if (is_array_on_chip(global))
        return *slot = array_address(t, global);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    if (LLVMIsDeclaration(global) && ir_builtin_variable(global) == OP_COUNT)
        reject(t, "the variable %s is not defined in this file", ir_name(global));
    uint64_t address = *slot = builder_private(t->b, LLVMABISizeOfType(t->module->layout, type),
                                               MAX(LLVMGetAlignment(global), 8));
    if (!LLVMIsDeclaration(global))
        initialise(t, LLVMGetInitializer(global), (Part){type, address});
    return address;
}

static Value global_value(Translator *t, LLVMValueRef global)
{
    Operand address = constant(global_address(t, global));
    Opcode reader = ir_builtin_variable(global);
    if (reader != OP_COUNT)
        STEP(t, OP_st, DT_S64, emit_result(t, reader, DT_NONE, DT_NONE, NULL, 0), address);
    return scalar(t, address);
}

/* Constants */

static Value number_value(Translator *t, LLVMValueRef number)
{
    LLVMContextRef context = t->module->context;
    LLVMTypeRef integer = LLVMIntTypeInContext(context, scalar_bits(LLVMTypeOf(number)));
    number = LLVMConstBitCast(number, integer);
    if (scalar_bits(integer) <= 64)
        return scalar(t, constant(LLVMConstIntGetZExtValue(number)));
    /* Only a builder will shift a constant, and only 64 bits of one can be read. */
    LLVMBuilderRef folder = LLVMCreateBuilderInContext(context);
    LLVMValueRef high = LLVMBuildLShr(folder, number, LLVMConstInt(integer, 64, false), "");
    LLVMDisposeBuilder(folder);
    LLVMTypeRef word = LLVMInt64TypeInContext(context);
    return pair(t, constant(LLVMConstIntGetZExtValue(LLVMConstTrunc(number, word))),
                constant(LLVMConstIntGetZExtValue(LLVMConstTrunc(high, word))));
}

static Value aggregate_value(Translator *t, LLVMValueRef aggregate)
{
    Value whole = zeros(t, LLVMTypeOf(aggregate));
    size_t count = 0;
    for (unsigned i = 0; i < member_count(LLVMTypeOf(aggregate)); i++) {
        Value part = value_of(t, LLVMGetAggregateElement(aggregate, i));
        memcpy(whole.parts + count, part.parts, part.count * sizeof(Operand));
        count += part.count;
    }
    return whole;
}

static Value constant_value(Translator *t, LLVMValueRef ir)
{
    LLVMTypeRef type = LLVMTypeOf(ir);
    if (LLVMIsNull(ir) || LLVMIsUndef(ir) || !type_part_count(type))
        return zeros(t, type);
    if (LLVMIsAConstantInt(ir) || LLVMIsAConstantFP(ir))
        return number_value(t, ir);
    if (LLVMIsAGlobalVariable(ir) || LLVMIsAFunction(ir))
        return global_value(t, ir);
    if (LLVMIsAGlobalAlias(ir))
        return value_of(t, LLVMAliasGetAliasee(ir));
    if (LLVMIsAConstantExpr(ir))
        return translate_expression(t, ir);
    return member_count(type) ? aggregate_value(t, ir) : refuse(t, ir);
}

void define(Translator *t, LLVMValueRef ir, Value value)
{
    *map_slot(&t->values, &ir, sizeof ir) = (uintptr_t)pool_copy(t->pool, &value, sizeof value);
}

Value value_of(Translator *t, LLVMValueRef ir)
{
    if (LLVMIsAConstant(ir))
        return constant_value(t, ir);
    /* Blocks are translated after their dominators, so only a phi is wanted before it is met. */
    if (!map_find(&t->values, &ir, sizeof ir))
        define(t, ir, new_registers(t, LLVMTypeOf(ir)));
    return *(const Value *)(uintptr_t)*map_find(&t->values, &ir, sizeof ir);
}

Value operand_value(Translator *t, LLVMValueRef user, unsigned index)
{
    return value_of(t, LLVMGetOperand(user, index));
}

Operand operand(Translator *t, LLVMValueRef user, unsigned index)
{
    return operand_value(t, user, index).parts[0];
}

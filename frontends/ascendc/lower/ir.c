#include "frontends/ascendc/lower/ir.h"

#include "base/text.h"

#include <string.h>

enum { FIRST_MEMORY_SPACE = 10 }; /* as in prelude.h */

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

LLVMOpcode ir_opcode(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

LLVMValueRef ir_callee(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

unsigned ir_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMValueRef ir_root(LLVMValueRef pointer)
{
    /* Unreachable code may derive a pointer from itself. */
    for (unsigned depth = 0; depth < 64; depth++) {
        LLVMOpcode opcode = ir_opcode(pointer);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast)
            break;
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}

LLVMTypeRef ir_byval_type(LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef byval =
        LLVMGetEnumAttributeAtIndex(function, index + 1, ir_attribute_kind("byval"));
    return byval ? LLVMGetTypeAttributeValue(byval) : NULL;
}

bool ir_is_private(LLVMValueRef pointer)
{
    LLVMValueRef root = ir_root(pointer);
    if (!LLVMIsAArgument(root))
        return LLVMIsAAllocaInst(root) ||
               (LLVMIsAGlobalVariable(root) && ir_memory(LLVMTypeOf(root)) == MEM_GM);
    LLVMValueRef function = LLVMGetParamParent(root);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != root)
        index++;
    return ir_byval_type(function, index) != NULL;
}

Memory ir_memory(LLVMTypeRef pointer)
{
    unsigned memory = LLVMGetPointerAddressSpace(pointer) - FIRST_MEMORY_SPACE;
    return memory < MEM_SPR ? (Memory)memory : MEM_GM;
}

const char *ir_string(LLVMValueRef value)
{
    while (ir_opcode(value) == LLVMPtrToInt || ir_opcode(value) == LLVMAddrSpaceCast)
        value = LLVMGetOperand(value, 0);
    if (!LLVMIsAGlobalVariable(value) || !LLVMIsGlobalConstant(value) || LLVMIsDeclaration(value))
        return NULL;
    LLVMValueRef content = LLVMGetInitializer(value);
    if (LLVMIsNull(content))
        return "";
    if (!LLVMIsAConstantDataArray(content) || !LLVMIsConstantString(content))
        return NULL;
    size_t length;
    const char *text = LLVMGetAsString(content, &length);
    return memchr(text, '\0', length) ? text : NULL;
}

bool ir_is_routine(LLVMValueRef function)
{
    return function && starts_with(ir_name(function), "_ZN6ascsim12emit_routineI");
}

bool ir_is_emit(LLVMValueRef function)
{
    return function && starts_with(ir_name(function), "_ZN6ascsim4emitI");
}

Opcode ir_builtin_variable(LLVMValueRef value)
{
    static const char prefix[] = "ascsim.";
    if (!LLVMIsAGlobalVariable(value) || !starts_with(ir_name(value), prefix))
        return OP_COUNT;
    const char *mnemonic = ir_name(value) + strlen(prefix);
    Opcode op = op_named(mnemonic, strlen(mnemonic));
    return op_is_invariant(op) ? op : OP_COUNT;
}

Opcode ir_machine_op(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction)) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, 0);
        if (ir_opcode(pointer) == LLVMAddrSpaceCast)
            pointer = LLVMGetOperand(pointer, 0);
        bool is_integer = LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind;
        bool is_whole = is_integer && LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) == 64;
        return is_whole ? ir_builtin_variable(pointer) : OP_COUNT;
    }
    LLVMValueRef callee = ir_callee(instruction);
    if (callee && strcmp(ir_name(callee), VF_BEGIN_MARKER) == 0)
        return OP_vf_begin;
    if (callee && strcmp(ir_name(callee), VF_END_MARKER) == 0)
        return OP_vf_end;
    if (ir_is_routine(callee))
        return ROUTINE_STAND_IN;
    if (!ir_is_emit(callee))
        return OP_COUNT;
    const char *mnemonic = ir_string(LLVMGetOperand(instruction, EMIT_MNEMONIC));
    return mnemonic ? op_named(mnemonic, strlen(mnemonic)) : OP_COUNT;
}

bool op_is_invariant(Opcode op)
{
    return op == OP_get_block_idx || op == OP_get_block_num || op == OP_get_subblockid ||
           op == OP_get_subblockdim || op == OP_get_coreid;
}

unsigned node_count(LLVMContextRef context, LLVMMetadataRef node)
{
    return node ? LLVMGetMDNodeNumOperands(LLVMMetadataAsValue(context, node)) : 0;
}

LLVMMetadataRef node_operand(LLVMContextRef context, LLVMMetadataRef node, unsigned index)
{
    if (index >= node_count(context, node))
        return NULL;
    LLVMValueRef operand = LLVMGetOperand(LLVMMetadataAsValue(context, node), index);
    return operand ? LLVMValueAsMetadata(operand) : NULL;
}

const char *node_string(Pool *pool, LLVMContextRef context, LLVMMetadataRef node, unsigned index)
{
    LLVMMetadataRef string = node_operand(context, node, index);
    if (!string)
        return NULL;
    unsigned length;
    const char *text = LLVMGetMDString(LLVMMetadataAsValue(context, string), &length);
    return text ? pool_copy(pool, text, length) : NULL;
}

const char *scope_function_name(Pool *pool, LLVMContextRef context, LLVMMetadataRef scope)
{
    enum { SCOPE_PARENT = 1, SCOPE_NAME = 2 };
    while (scope && LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = node_operand(context, scope, SCOPE_PARENT);
    const char *name = node_string(pool, context, scope, SCOPE_NAME);
    if (!name)
        return "";
    return starts_with(name, "operator") ? name : pool_copy(pool, name, strcspn(name, "<"));
}

LLVMValueRef ir_first_statement(LLVMValueRef function)
{
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    return first;
}

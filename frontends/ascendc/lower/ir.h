/* ir.h - small conveniences over LLVM's C API. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_IR_H
#define ASCSIM_FRONTENDS_ASCENDC_IR_H

#include "base/pool.h"
#include "isa/ops.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#define each_function(f, module) \
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; (f) = LLVMGetNextFunction(f))
#define each_block(b, function) \
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; (b) = LLVMGetNextBasicBlock(b))
#define each_instruction(i, block) \
    for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; (i) = LLVMGetNextInstruction(i))

const char *ir_name(LLVMValueRef value);

/* Of an instruction or a constant expression; 0 for any other value. */
LLVMOpcode ir_opcode(LLVMValueRef value);

/* The function that a direct call calls; NULL for any other instruction. */
LLVMValueRef ir_callee(LLVMValueRef instruction);

unsigned ir_attribute_kind(const char *name);

/* What a pointer was derived from, past offsets and casts. */
LLVMValueRef ir_root(LLVMValueRef pointer);

/* The type that a parameter passes by value behind its pointer, or NULL. */
LLVMTypeRef ir_byval_type(LLVMValueRef function, unsigned index);

/* Whether the pointer is known to lead into the core's private memory. */
bool ir_is_private(LLVMValueRef pointer);

/* The memory of a pointer type; MEM_GM stands for any flat address. */
Memory ir_memory(LLVMTypeRef pointer);

/* The text of a string literal, or NULL if the value is not one. */
const char *ir_string(LLVMValueRef value);

/* The operands of ascsim::emit in prelude.h. */
enum { EMIT_MNEMONIC, EMIT_TYPE, EMIT_FROM, EMIT_OPERANDS };
bool ir_is_emit(LLVMValueRef function);

/* ascsim::emit_routine, whose operands are alike. Until its instructions are written, which is the
 * last thing that happens, it passes for one vector instruction. */
bool ir_is_routine(LLVMValueRef function);
#define ROUTINE_STAND_IN OP_vcopy

/* What a call of ascsim::emit or of a marker emits, or a load of a built-in variable; or OP_COUNT.
 */
Opcode ir_machine_op(LLVMValueRef instruction);

/* The instruction that reads a built-in variable such as block_idx; OP_COUNT for other values. */
Opcode ir_builtin_variable(LLVMValueRef value);

LLVMValueRef ir_first_statement(LLVMValueRef function); /* past its variables */

/* The function that stands for KERNEL_TASK_TYPE_DEFAULT, and the annotation of __vector__. */
#define KIND_MARKER "ascsim.kind"

/* The annotation of __kfc_workspace__, and the variable that holds the system workspace. */
#define WORKSPACE_ANNOTATION "ascsim.workspace"

/* The annotation of __simd_vf__, and the functions whose calls enclose a vector function. */
#define VF_ANNOTATION "ascsim.vf"
#define VF_BEGIN_MARKER "ascsim.vf_begin"
#define VF_END_MARKER "ascsim.vf_end"

/* How the names begin of the types that stand for the registers of a vector function. */
#define REGISTER_TYPE "class.ascsim::Register"

/* The function that gives the number of vector cores in a block, which a cube core cannot read. */
#define VECTOR_CORES_QUERY "ascsim.vector_cores"

/* Whether the instruction gives a small number that is the same all through a block. */
bool op_is_invariant(Opcode op);
enum { INVARIANT_BITS = 16 };

/* Debug information has few accessors, so these read its nodes by position. NULL gives NULL. */
unsigned node_count(LLVMContextRef context, LLVMMetadataRef node);
LLVMMetadataRef node_operand(LLVMContextRef context, LLVMMetadataRef node, unsigned index);
const char *node_string(Pool *pool, LLVMContextRef context, LLVMMetadataRef node, unsigned index);

/* The name of the function around a scope, without template arguments. */
const char *scope_function_name(Pool *pool, LLVMContextRef context, LLVMMetadataRef scope);

#endif

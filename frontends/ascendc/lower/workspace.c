/* workspace.c - what the entry that the vendor generates does with a kernel's workspace: the
 * libraries get its start, and the kernel what follows their part. */
#include "frontends/ascendc/lower/module.h"

#include <string.h>

enum { RESERVED_MIB = 16 };
enum { ANNOTATED, ANNOTATION }; /* operands of llvm.var.annotation */

static LLVMValueRef argument_stored_in(LLVMValueRef slot)
{
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (store && LLVMIsAArgument(LLVMGetOperand(store, 0)))
            return LLVMGetOperand(store, 0);
    }
    return NULL;
}

/* The one with __kfc_workspace__, or NULL. */
static LLVMValueRef marked_parameter(LLVMValueRef function)
{
    each_instruction (note, LLVMGetEntryBasicBlock(function)) {
        LLVMValueRef callee = ir_callee(note);
        if (!callee || !starts_with(ir_name(callee), "llvm.var.annotation"))
            continue;
        const char *text = ir_string(LLVMGetOperand(note, ANNOTATION));
        if (text && strcmp(text, WORKSPACE_ANNOTATION) == 0)
            return argument_stored_in(LLVMGetOperand(note, ANNOTATED));
    }
    return NULL;
}

static LLVMValueRef parameter_from_end(const Module *module, const Entry *entry, size_t position)
{
    size_t index = entry->params.len - position;
    if (position > entry->params.len || entry->params.at[index].kind != PARAM_POINTER)
        fail(ASC_BAD_INPUT,
             "%s: error: with HAVE_WORKSPACE, the %s parameter of %s must be a GM_ADDR",
             module->source, position == 1 ? "last" : "last but one", entry->name);
    return LLVMGetParam(entry->function, (unsigned)index);
}

void workspace_divide(const Module *module, const Entry *entry, unsigned from_end)
{
    LLVMValueRef whole =
        from_end ? parameter_from_end(module, entry, from_end) : marked_parameter(entry->function);
    if (!whole || LLVMGetTypeKind(LLVMTypeOf(whole)) != LLVMPointerTypeKind)
        return;
    LLVMContextRef context = module->context;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(builder, ir_first_statement(entry->function));

    /* The parameter's own uses must be replaced before it gets the new ones. */
    LLVMValueRef rest = LLVMBuildFreeze(builder, LLVMGetUndef(LLVMTypeOf(whole)), "");
    LLVMReplaceAllUsesWith(whole, rest);
    LLVMValueRef reserved = LLVMConstInt(LLVMInt64TypeInContext(context), MIB(RESERVED_MIB), false);
    LLVMValueRef moved =
        LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), whole, &reserved, 1, "");
    LLVMReplaceAllUsesWith(
        rest, LLVMBuildSelect(builder, LLVMBuildIsNull(builder, whole, ""), whole, moved, ""));
    LLVMInstructionEraseFromParent(rest);

    LLVMValueRef variable = LLVMGetNamedGlobal(module->ir, WORKSPACE_ANNOTATION);
    if (variable)
        LLVMBuildStore(builder, whole, variable);
    LLVMDisposeBuilder(builder);
}

#include "frontends/ascendc/lower/arrays.h"

#include <inttypes.h>
#include <string.h>

/* What instructions ask of an address; 32 bytes where there is none here. */
static const uint16_t alignments[MEM_COUNT] = {
    [MEM_L0A] = 512, [MEM_L0B] = 512, [MEM_L0C] = 1024, [MEM_BT] = 64, [MEM_FB] = 128,
};

/* Clang declares the variable among the others, and casts its address wherever it is used. */
static LLVMValueRef cast_to_chip(LLVMValueRef global)
{
    if (!LLVMIsDeclaration(global) && !LLVMIsUndef(LLVMGetInitializer(global)))
        return NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(global); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef cast = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(cast) && ir_opcode(cast) == LLVMAddrSpaceCast &&
            ir_memory(LLVMTypeOf(cast)) != MEM_GM)
            return cast;
    }
    return NULL;
}

static const char *source_name(const Module *module, LLVMValueRef global)
{
    enum { VARIABLE_NAME = 1 };
    size_t count;
    LLVMValueMetadataEntry *notes = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef note = count ? LLVMValueMetadataEntriesGetMetadata(notes, 0) : NULL;
    LLVMDisposeValueMetadataEntries(notes);
    if (!note || LLVMGetMetadataKind(note) != LLVMDIGlobalVariableExpressionMetadataKind)
        return ir_name(global);
    LLVMMetadataRef variable = LLVMDIGlobalVariableExpressionGetVariable(note);
    return node_string(module->pool, module->context, variable, VARIABLE_NAME);
}

void expose_arrays(const Module *module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module->ir); global;
         global = LLVMGetNextGlobal(global)) {
        LLVMValueRef cast = cast_to_chip(global);
        if (!cast)
            continue;
        LLVMValueRef array = LLVMAddGlobalInAddressSpace(
            module->ir, LLVMGlobalGetValueType(global),
            format(module->pool, "%s.array", source_name(module, global)),
            LLVMGetPointerAddressSpace(LLVMTypeOf(cast)));
        LLVMSetAlignment(array, MAX(LLVMGetAlignment(global), 32));
        LLVMReplaceAllUsesWith(global, LLVMConstAddrSpaceCast(array, LLVMTypeOf(global)));
    }
}

bool is_array_on_chip(LLVMValueRef global)
{
    return LLVMIsAGlobalVariable(global) && ir_memory(LLVMTypeOf(global)) != MEM_GM;
}

/* Whether the function uses the value, or calls one that does. */
static bool reaches(LLVMValueRef function, LLVMValueRef value, Map *seen)
{
    if (value == function)
        return true;
    if ((*map_slot(seen, &value, sizeof value))++)
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        if (reaches(function, user, seen))
            return true;
    }
    return false;
}

static uint64_t size_of(const Translator *t, LLVMValueRef array)
{
    return LLVMABISizeOfType(t->module->layout, LLVMGlobalGetValueType(array));
}

static uint64_t aligned(uint64_t offset, LLVMValueRef array)
{
    uint64_t alignment = MAX(alignments[ir_memory(LLVMTypeOf(array))], LLVMGetAlignment(array));
    return ceil_div(offset, alignment) * alignment;
}

static uint64_t offset_of(const Translator *t, LLVMValueRef array)
{
    uint64_t end = 0;
    for (LLVMValueRef other = LLVMGetFirstGlobal(t->module->ir);
         other && (other != array || !size_of(t, array)); other = LLVMGetNextGlobal(other))
        if (LLVMTypeOf(other) == LLVMTypeOf(array) &&
            reaches(t->kernel, other, &(Map){.pool = t->pool}))
            end = aligned(end, other) + MIN(size_of(t, other), UINT32_MAX);
    return aligned(end, array);
}

uint64_t array_address(Translator *t, LLVMValueRef global)
{
    Memory memory = ir_memory(LLVMTypeOf(global));
    const char *name = pool_copy(t->pool, ir_name(global), strcspn(ir_name(global), "."));
    uint64_t capacity = builder_kernel(t->b)->family->memory[t->core][memory];
    uint64_t offset = offset_of(t, global), size = size_of(t, global);
    if (capacity == 0) /* it is for the other kind of core */
        return offset;
    if (offset > capacity || size > capacity - offset)
        reject(t,
               "%s does not fit in %s: it needs %" PRIu64 " bytes from offset %" PRIu64
               " of %" PRIu64,
               name, memory_name(memory), size, offset, capacity);
    Buffer buffer = {name, memory, (uint32_t)offset, (uint32_t)(size ? size : capacity - offset)};
    return builder_buffer(t->b, buffer).value;
}

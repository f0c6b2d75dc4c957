/* divisions.c - moves a division to where its result is used, if that is under an `if`.
 *
 * Kernels work out `i % next_count` up front and use it only if there is a next tile. Dividing by
 * zero is a finding, but there no harm comes of it. */
#include "frontends/ascendc/lower/module.h"

#include "base/map.h"

static bool may_divide_by_zero(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) &&
           !LLVMIsAConstant(LLVMGetOperand(instruction, 1));
}

/* The one terminator that leads to the block, or NULL. */
static LLVMValueRef only_entrance(LLVMBasicBlockRef block)
{
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return use && !LLVMGetNextUse(use) ? LLVMIsATerminatorInst(LLVMGetUser(use)) : NULL;
}

static bool heads_loop(const Module *module, LLVMBasicBlockRef block)
{
    unsigned loop = LLVMGetMDKindIDInContext(module->context, "llvm.loop", strlen("llvm.loop"));
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
         use = LLVMGetNextUse(use))
        if (LLVMIsATerminatorInst(LLVMGetUser(use)) && LLVMGetMetadata(LLVMGetUser(use), loop))
            return true;
    return false;
}

/* The body of a loop does not count, as the division would then be made on every turn. */
static bool is_under_if(const Module *module, LLVMBasicBlockRef block)
{
    LLVMValueRef entrance = only_entrance(block);
    return entrance && LLVMGetNumSuccessors(entrance) > 1 &&
           !heads_loop(module, LLVMGetInstructionParent(entrance));
}

static uint64_t position(const Map *positions, LLVMValueRef instruction)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    return *map_find(positions, &block, sizeof block);
}

/* Blocks are still in the order of the source. */
static bool should_move(const Module *module, const Map *positions, LLVMValueRef division)
{
    LLVMValueRef first = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(division); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user) || position(positions, user) == position(positions, division))
            return false;
        if (!first || position(positions, user) < position(positions, first))
            first = user;
    }
    return first && is_under_if(module, LLVMGetInstructionParent(first));
}

/* Later passes merge the copies that they can, and delete the original. */
static void copy_to_users(const Module *module, LLVMValueRef division)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(module->context);
    for (LLVMUseRef use; (use = LLVMGetFirstUse(division));) {
        LLVMValueRef user = LLVMGetUser(use), copy = LLVMInstructionClone(division);
        LLVMPositionBuilderBefore(builder, user);
        LLVMInsertIntoBuilder(builder, copy);
        LLVMInstructionSetDebugLoc(copy, LLVMInstructionGetDebugLoc(division));
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, (unsigned)i) == division)
                LLVMSetOperand(user, (unsigned)i, copy);
    }
    LLVMDisposeBuilder(builder);
}

void divisions_sink(const Module *module, LLVMValueRef function)
{
    Map positions = {.pool = pool_new(module->pool)};
    uint64_t count = 0;
    each_block (block, function)
        *map_slot(&positions, &block, sizeof block) = count++;
    each_block (block, function)
        each_instruction (instruction, block)
            if (may_divide_by_zero(instruction) && should_move(module, &positions, instruction))
                copy_to_users(module, instruction);
    pool_free(positions.pool);
}

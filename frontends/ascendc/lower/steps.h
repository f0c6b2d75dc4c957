/* steps.h - code on its way to the builder, while it may still be rearranged. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_STEPS_H
#define ASCSIM_FRONTENDS_ASCENDC_STEPS_H

#include "frontends/lib/routines.h"

typedef struct {
    enum { STEP_INSTRUCTION, STEP_LABEL, STEP_DELETED } kind;
    Opcode op;
    DType type, from;
    uint32_t loc;
    unsigned flags;
    unsigned count;
    Operand *args;          /* of a label: itself */
    const Routine *routine; /* what to write in place of the instruction, if anything */
} Step;

typedef Vec(Step) Steps;

static inline bool is_op(const Step *step, Opcode op)
{
    return step->kind == STEP_INSTRUCTION && step->op == op;
}

static inline bool is_branch(const Step *step)
{
    return step->kind == STEP_INSTRUCTION && ops[step->op].form->id == FORM_ID_Branch;
}

static inline bool is_jump(const Step *step)
{
    return is_op(step, OP_jmp) || is_branch(step);
}

static inline bool writes_scalar(const Step *step)
{
    return step->kind == STEP_INSTRUCTION && step->count > 0 &&
           ops[step->op].form->args[0].kind == ARG_RESULT;
}

/* Drops unused results, needless moves and needless jumps, and emits the rest. */
void steps_finish(Pool *pool, Steps *steps, Builder *b);

#endif

/* step.h - an instruction of a vector function, prepared for the interpreter.
 *
 * Each register and constant of a function has a slot. Operands are found by their role, so that
 * one effect serves all forms that have it. */
#ifndef ASCSIM_PIPES_VF_STEP_H
#define ASCSIM_PIPES_VF_STEP_H

#include "isa/kernel.h"
#include "isa/vf_modes.h"

enum {
    SLOT_ZERO, /* as a scalar, data or a mask; also any operand that an instruction lacks */
    SLOT_ALL,  /* the full mask */
    SLOT_TEMP, /* three, for effects that take several moves */
    FIRST_SLOT = SLOT_TEMP + 3,
};

enum { VF_MAX_OPERANDS = 9 };

typedef struct VfUnit VfUnit;
typedef struct VfStep VfStep;
typedef void VfEffect(VfUnit *unit, const VfStep *s);

struct VfStep {
    VfEffect *effect; /* NULL for scalar arithmetic and control */
    const Insn *insn;
    uint32_t pc;
    unsigned size;                /* of an element of the first suffix; 1 with none */
    uint32_t at[VF_MAX_OPERANDS]; /* slots by position; for a label, the index of its step */

    /* Slots by role. An index is `b`; a count, a size or a stored value is `scalar`. */
    uint32_t dst, dst1, carry, a, b, carry_in, mask, ureg;
    uint32_t address, offset, block_stride, repeat_stride, scalar;

    /* Constants. `choice` is the instruction's one other list of words. */
    uint32_t merging, post, saturate, part, choice;
};

#endif

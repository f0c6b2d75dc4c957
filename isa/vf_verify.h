/* vf_verify.h - the invariants of vector functions: where their instructions may stand, where
 * branches may lead, and that each register holds one kind of thing. */
#ifndef ASCSIM_ISA_VF_VERIFY_H
#define ASCSIM_ISA_VF_VERIFY_H

#include "isa/kernel.h"

/* Whether the instruction may stand between vf_begin and the label after its vf_end. */
bool vf_may_hold(Opcode op);

/* The first instruction that breaks one, with the reason added to `why`; or NULL. Every operand
 * must already be known to be in range. Scratch memory comes from the pool of `why`. */
const Insn *vf_find_fault(const Kernel *kernel, const Code *code, Text *why);

#endif

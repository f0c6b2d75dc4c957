/* flow.h - what can be told from a program's text: which loops poll, and where a load is used. */
#ifndef ASCSIM_SIM_FLOW_H
#define ASCSIM_SIM_FLOW_H

#include "sim/program.h"

/* Fills in the program's poll loops, and marks their steps. */
void flow_find_polls(Program *program, Pool *pool);

/* Whether on every way from the load to `later` a branch or an operand takes the loaded value.
 * The scalar unit cannot pass such a use before the load has finished. */
bool flow_load_is_consumed(const Program *program, Pool *pool, uint32_t load, uint32_t later);

/* Where control can go from an instruction, stepping over vector functions. A call leads first past
 * itself and second to its target. Returns how many places. */
unsigned flow_successors(const Program *program, uint32_t pc, uint32_t next[2]);

static inline bool insn_has_result(const Insn *insn)
{
    return ops[insn->op].form->count > 0 && ops[insn->op].form->args[0].kind == ARG_RESULT;
}

#endif

/* unit_flags.h - the full and empty marks on L0C that let a mad and a fixpipe do without flags.
 * A mad waits for its blocks to be empty and a fixpipe for them to be full; with 3, each flips
 * them. */
#ifndef ASCSIM_SIM_UNIT_FLAGS_H
#define ASCSIM_SIM_UNIT_FLAGS_H

#include "sim/machine.h"

/* The documents give a unit flag to each 512 bytes. But libraries drain a ragged tile by its true
 * row count, which works only if the two halves of a fractal go together. */
enum { UNIT_FLAG_BYTES = 1024, UNIT_FLAG_KEEP = 2, UNIT_FLAG_FLIP = 3 };

/* 0 if the task has no such operand. */
static inline uint64_t unit_flag_of(const Task *task)
{
    FormId form = ops[task->op].form->id;
    return form == FORM_ID_Mad       ? task->args.Mad.unit_flag
           : form == FORM_ID_Fixpipe ? task->args.Fixpipe.unit_flag
                                     : 0;
}

void unit_flags_reset(Core *core);

/* For the task whose footprint the launch holds. False if it has to wait. */
bool unit_flags_try_wait(Core *core, const Order *order);
void unit_flags_flip(Core *core, const Order *order);

/* Reports blocks that are left full. */
void unit_flags_check_end(Core *core);

#endif

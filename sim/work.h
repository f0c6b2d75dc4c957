/* work.h - the life of a pipe instruction: captured at dispatch, then checked and carried out. */
#ifndef ASCSIM_SIM_WORK_H
#define ASCSIM_SIM_WORK_H

#include "sim/machine.h"

/* The documents give a unit flag to each 512 bytes. But libraries drain a ragged tile by its true
 * row count, which works only if the two halves of a fractal go together. */
enum { UNIT_FLAG_BYTES = 1024, UNIT_FLAG_KEEP = 2, UNIT_FLAG_FLIP = 3 };

uint64_t unit_flag_of(const Task *task); /* 0 if it has no such operand */

/* Reads the operands of the instruction that the scalar unit is at. False, after a finding, if
 * they make no sense. */
bool work_prepare(Core *core, Work *work);

/* Timing hears of work in program order, so of work that must queue before it runs. */
void work_queued(Core *core, const Order *order, const Work *work);

/* False if it has to wait for unit flags. */
bool work_try(Core *core, const Order *order, const Work *work);
void work_force(Core *core, const Order *order, const Work *work);

/* Reports blocks of L0C that are left full. */
void work_check_end(Core *core);

#endif

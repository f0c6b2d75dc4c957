/* work.h - the life of a pipe instruction: captured at dispatch, then checked and carried out. */
#ifndef ASCSIM_SIM_WORK_H
#define ASCSIM_SIM_WORK_H

#include "sim/machine.h"

/* Reads the operands of the instruction that the scalar unit is at. False, after a finding, if
 * they make no sense. */
bool work_prepare(Core *core, Work *work);

/* Likewise for the choices of an instruction that the scalar unit carries out itself, which it does
 * whatever they are. */
void work_check_choices(Core *core);

/* Timing hears of work in program order, so of work that must queue before it runs. */
void work_queued(Core *core, const Order *order, const Work *work);

/* False if it has to wait for unit flags. */
bool work_try(Core *core, const Order *order, const Work *work);
void work_force(Core *core, const Order *order, const Work *work);

#endif

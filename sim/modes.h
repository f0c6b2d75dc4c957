/* modes.h - the instructions that set mode registers, and modes that leak between launches. */
#ifndef ASCSIM_SIM_MODES_H
#define ASCSIM_SIM_MODES_H

#include "sim/machine.h"

/* A block starts with what the last one on its physical core left. */
void modes_enter(Core *core);
void modes_leave(Core *core);

/* Handles the instruction that the scalar unit is at. */
void modes_set(Core *core);

/* Reports a task that depends on a mode which it inherited. */
void modes_check_use(Core *core, const Task *task);

/* The core's place among the physical cores of its kind. */
uint32_t physical_core(const Core *core);

#endif

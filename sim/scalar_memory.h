/* scalar_memory.h - the scalar unit's loads, stores and atomics. */
#ifndef ASCSIM_SIM_SCALAR_MEMORY_H
#define ASCSIM_SIM_SCALAR_MEMORY_H

#include "sim/machine.h"

/* Each handles the instruction that the scalar unit is at. */
void scalar_load(Core *core);
void scalar_store(Core *core);
void scalar_update(Core *core); /* the atomic instructions */
void scalar_read_register(Core *core, unsigned spr);

#endif

/* scalar_memory.h - the scalar unit's loads and stores, and its data cache. */
#ifndef ASCSIM_SIM_SCALAR_MEMORY_H
#define ASCSIM_SIM_SCALAR_MEMORY_H

#include "sim/machine.h"

/* Each handles the instruction that the scalar unit is at. */
void scalar_load(Core *core);
void scalar_store(Core *core);
void scalar_update(Core *core); /* the atomic instructions */
void scalar_read_register(Core *core, unsigned spr);
void scalar_dcci(Core *core);
void scalar_preload(Core *core);

/* The compiler's closing flush, or a finding for the stores that are lost without it. */
void scalar_cache_end(Core *core);
void scalar_cache_reset(Core *core);

#endif

/* sync.h - the sync instructions: checks their operands, and makes orders of them. */
#ifndef ASCSIM_SIM_SYNC_H
#define ASCSIM_SIM_SYNC_H

#include "sim/machine.h"

/* Handles the instruction that the scalar unit is at. */
void sync_dispatch(Core *core);

/* The scalar unit waits until every pipe has finished. */
void sync_drain(Core *core);

#endif

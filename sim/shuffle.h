/* shuffle.h - applies effects in a random order that the sync allows.
 *
 * Checking goes on as usual, but most effects are held back until something that is ordered after
 * them needs them. A clean kernel computes the same values; a racy one may not. */
#ifndef ASCSIM_SIM_SHUFFLE_H
#define ASCSIM_SIM_SHUFFLE_H

#include "sim/machine.h"

typedef struct Shuffle Shuffle;

Shuffle *shuffle_new(Launch *launch);

void shuffle_task(Core *core, const Order *order, const Task *task, const Memories *memories);
void shuffle_store(Core *core, const Record *store, uint8_t *target, uint64_t value, unsigned size);

/* Applies all that the pipe knows to have finished; or that, and all of its own work. */
void shuffle_settle(Core *core, Pipe pipe);
void shuffle_settle_with_own(Core *core, Pipe pipe);

/* Applies an access that hardware orders with no sync. Does nothing if the launch is not shuffled.
 */
void shuffle_require(Launch *launch, const Record *record);

/* Applies all that is left, for one core or for NULL all of them. */
void shuffle_drain(Launch *launch, Core *core);

#endif

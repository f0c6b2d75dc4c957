/* shuffle.h - applies effects in a random order that the sync allows.
 *
 * Checking goes on as usual, but most effects are held back until something that is ordered after
 * them needs them. A clean kernel computes the same values; a racy one may not.
 * An inquiry uses the same means to make just a few effects late. */
#ifndef ASCSIM_SIM_SHUFFLE_H
#define ASCSIM_SIM_SHUFFLE_H

#include "sim/inquiry.h"
#include "sim/machine.h"

typedef struct Shuffle Shuffle;

Shuffle *shuffle_new(Launch *launch);

/* Whether the effect of an access is to be held back. The launch must have a Shuffle. */
bool shuffle_delays(const Core *core, const Record *access);

void shuffle_task(Core *core, const Order *order, const Task *task, const Memories *memories);
void shuffle_store(Core *core, const Record *store, uint8_t *target, uint64_t value, unsigned size);

/* Applies all that the pipe knows to have finished; or that, and all of its own work. */
void shuffle_settle(Core *core, Pipe pipe);
void shuffle_settle_with_own(Core *core, Pipe pipe);

/* Applies an access that hardware orders with no sync. Does nothing if the launch is not shuffled.
 */
void shuffle_require(Launch *launch, const Record *record);

/* Whether the access is still held back; and applies it, with those before it on its pipe. */
bool shuffle_is_holding(const Launch *launch, const Deed *access);
void shuffle_release(Launch *launch, const Deed *access);

/* Applies all that is left, for one core or for NULL all of them. */
void shuffle_drain(Launch *launch, Core *core);

#endif

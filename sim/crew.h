/* crew.h - host threads that compute the values while the launch's own thread checks and times.
 *
 * The effects of a block form a strand, which is applied in order by one thread at a time. An
 * effect whose bytes another block has touched also waits for all that was posted before it. So
 * every byte is read and written in the order of a run on one thread, even in a racy kernel.
 * No thread starts until there is enough work for it. */
#ifndef ASCSIM_SIM_CREW_H
#define ASCSIM_SIM_CREW_H

#include "sim/machine.h"

typedef struct Crew Crew;

/* NULL if the launch has to, or was asked to, keep to one thread. All calls but crew_post are
 * good for a launch that has no crew. */
Crew *crew_new(Launch *launch);

/* Applies what is left and ends the threads. It cannot fail, and must follow any other call. */
void crew_dismiss(Launch *launch);

/* The effect whose footprint is the launch's; applied now or later. */
void crew_post(Core *core, const Task *task, const Memories *memories);

/* Before this thread touches bytes itself: of the access just checked, or on the core's chip. */
void crew_catch_up(Core *core);

/* Before it touches any. */
void crew_finish(Launch *launch);

/* Whether a spare core is best left alone, as its last block's effects are still to be applied. */
bool crew_still_needs(const Core *core);

#endif

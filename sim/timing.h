/* timing.h - when things happen.
 *
 * Each core tells the model what it dispatches, in program order, as far ahead of simulated time as
 * it happens to run. Only the model needs all cores in one order of time, for what they share.
 * Nothing that it computes decides what runs next, so a verdict cannot depend on it. */
#ifndef ASCSIM_SIM_TIMING_H
#define ASCSIM_SIM_TIMING_H

#include "sim/inquiry.h"
#include "sim/machine.h"

typedef struct Timing Timing;

/* Every call here is valid, and cheap, under --no-timing too. */
Timing *timing_new(Launch *launch);

/* Blocks start in order, with all their cores together. Sets core->timer. */
void timing_start_core(Core *core);

/* The core will tell nothing more, whether or not it ran to its end. */
void timing_end_core(Core *core);

/* Scalar instructions so far are counted by core->executed. These are what some of them add. */
typedef enum {
    SCALAR_UB_ACCESS,
    SCALAR_SSB_SIGNAL, /* a store that a poll may see */
    SCALAR_CACHE_MISS,
    SCALAR_UNCACHED_ACCESS,
    SCALAR_DCCI,
    SCALAR_MASK_WRITE, /* the next vector instruction cannot overlap the last */
} ScalarCost;
void timing_scalar(Core *core, ScalarCost cost);

/* An order of any kind before ORDER_DUMP; a dsb is a barrier on pipe S. `work` is NULL
 * unless it is ORDER_WORK, and `footprint` is NULL too if the task cannot be carried out. */
void timing_order(Core *core, const Order *order, const Work *work, const Footprint *footprint);

/* The compiler's automatic sync, just ahead of the next order or scalar access: a pair, or a
 * barrier if the two pipes are the same. */
void timing_implied_sync(Core *core, Pipe from, Pipe to);

/* A poll has seen this write by another core, so the scalar unit goes on no sooner than it ended.
 */
void timing_observed(Core *core, const Record *write);

/* For holds: the pipe's next order waits for that access to end; and the scalar unit is at one
 * that another waits for. */
void timing_await(Core *core, Pipe pipe, const Deed *access);
void timing_mark_access(Core *core);

/* The scalar unit's cycle, for the system counter. It must move on between two calls. */
double timing_now(Core *core);

/* Fills in the cycles and times, also of a launch that hung; result->cores must be set. */
void timing_finish(Launch *launch, Pool *result_pool, AscResult *result);

#endif

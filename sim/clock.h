/* clock.h - what a pipe knows to have finished.
 *
 * A core numbers its instructions as it dispatches them. A clock holds, for each lane of each core,
 * the number up to which all of that lane's work is known to be over. A pipe's entry for itself
 * does not advance as it runs, because a pipe may start one instruction before the last has ended.
 *
 * There is a lane for each pipe. Scalar accesses have two, as they can be finished separately:
 * PIPE_S for those on chip, and one for GM. */
#ifndef ASCSIM_SIM_CLOCK_H
#define ASCSIM_SIM_CLOCK_H

#include "base/pool.h"
#include "base/util.h"
#include "isa/types.h"

enum { LANE_SCALAR_GM = PIPE_COUNT, LANES };

static inline Pipe lane_pipe(unsigned lane)
{
    return lane == LANE_SCALAR_GM ? PIPE_S : (Pipe)lane;
}

typedef struct {
    uint32_t at[LANES];
} Lanes;

/* Knowledge of any number of cores. Shared, counted and never changed; NULL knows nothing. */
typedef struct Remote Remote;

Remote *remote_retain(Remote *remote);
void remote_release(Remote *remote);

/* Adds what `other` knows to `*remote`. */
void remote_join(Pool *pool, Remote **remote, Remote *other);

/* All zeros if the core is unknown. */
const Lanes *remote_lanes(const Remote *remote, uint32_t core);

/* Most kernels never learn of other cores, and pay nothing for them. */
typedef struct {
    Lanes own;
    Remote *remote;
} Clock;

static inline Clock clock_copy(const Clock *clock)
{
    return (Clock){clock->own, clock->remote ? remote_retain(clock->remote) : NULL};
}

static inline void clock_drop(Clock *clock)
{
    if (clock->remote)
        remote_release(clock->remote);
    clock->remote = NULL;
}

static inline void lanes_join(Lanes *restrict lanes, const Lanes *restrict other)
{
    for (int i = 0; i < LANES; i++)
        lanes->at[i] = MAX(lanes->at[i], other->at[i]);
}

/* Joins two different clocks of one core. */
static inline void clock_join(Pool *pool, Clock *clock, const Clock *other)
{
    lanes_join(&clock->own, &other->own);
    if (other->remote != clock->remote)
        remote_join(pool, &clock->remote, other->remote);
}

/* What a clock of core `self` knows of `core`. */
static inline const Lanes *clock_lanes(const Clock *clock, uint32_t self, uint32_t core)
{
    return core == self ? &clock->own : remote_lanes(clock->remote, core);
}

/* Anything known of a core shows that its dispatch had come at least that far. */
uint32_t lanes_dispatched(const Lanes *lanes);

/* A clock of core `self` as other cores see it, and the way back. */
Remote *clock_export(Pool *pool, const Clock *clock, uint32_t self);
void clock_import(Pool *pool, Clock *clock, uint32_t self, Remote *remote);

#endif

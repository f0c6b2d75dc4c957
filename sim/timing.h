/* timing.h - when things happen. It is told of each order once the order can run, and nothing that
 * it computes decides what runs next. Times are cycles from the start of the launch. */
#ifndef ASCSIM_SIM_TIMING_H
#define ASCSIM_SIM_TIMING_H

#include "pipes/cost.h"
#include "sim/ascsim.h"

/* One core. The scalar unit's time is ready[PIPE_S]. */
typedef struct {
    double ready[PIPE_COUNT]; /* when the pipe can start its next task */
    double done[PIPE_COUNT];  /* when all that it has started will have finished */
    double busy[PIPE_COUNT];
} Timer;

typedef struct {
    const Chip *chip;
    uint64_t jitter; /* the state of the random generator, or 0 */
    double end;
    double busy[CORE_KINDS][PIPE_COUNT];
    double cold_bytes; /* that had to cross the GM interface at least once */
} Timing;

void timer_start(Timer *timer, double time);

static inline void timer_scalar(Timer *timer, double cycles)
{
    timer->ready[PIPE_S] += cycles;
    timer->busy[PIPE_S] += cycles;
}

void timer_work(Timing *timing, Timer *timer, Pipe pipe, double dispatched, Cost cost);

/* When all that the pipe was given up to then has finished. */
double timer_drained(const Timer *timer, Pipe pipe, double dispatched);

/* The pipe starts nothing more before this time. */
void timer_hold(Timer *timer, Pipe pipe, double until);

/* Adds a core that has ended to the totals, and returns when it ended. */
double timing_retire(Timing *timing, CoreKind kind, const Timer *timer);

/* Fills in the cycles and times; result->cores must be set. */
void timing_report(const Timing *timing, AscResult *result);

#endif

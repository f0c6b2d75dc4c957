/* cost.h - the cycles that a task takes, as far as they depend on nothing but the task. */
#ifndef ASCSIM_PIPES_COST_H
#define ASCSIM_PIPES_COST_H

#include "isa/chip.h"
#include "isa/task.h"

/* A copy to or from GM also has to move its bytes, which the cache and the other cores have a say
 * in (sim/timing/traffic.c). Its gap is the least, and its latency counts from the last request. */
typedef struct {
    double gap;       /* from its start until the pipe can start the next */
    double latency;   /* from its start until it has finished */
    double gm_rate;   /* the bytes a cycle that its path to or from GM carries, or 0 */
    double computing; /* of the gap, the arithmetic at the peak rate */
    double conflicts; /* of the gap, what bank conflicts add */
} Cost;

/* The task's footprint must be legal. */
Cost cost_of(const Rates *rates, const Task *task);

#endif

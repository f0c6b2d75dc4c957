/* cost.h - the cycles that a task takes on a core that has the chip to itself. */
#ifndef ASCSIM_PIPES_COST_H
#define ASCSIM_PIPES_COST_H

#include "isa/chip.h"
#include "isa/task.h"

typedef struct {
    double gap;      /* from its start until the pipe can start the next */
    double latency;  /* from its start until it has finished; never below the gap */
    double gm_bytes; /* moved to or from GM, whose bandwidth the cores share */
} Cost;

/* The task's footprint must be legal. */
Cost cost_of(const Family *family, const Task *task);

#endif

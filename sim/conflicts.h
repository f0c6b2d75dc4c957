/* conflicts.h - between races.c, which finds conflicts, and conflicts.c, which settles them. */
#ifndef ASCSIM_SIM_CONFLICTS_H
#define ASCSIM_SIM_CONFLICTS_H

#include "sim/races.h"

struct Races {
    Vec(Conflict) suspects; /* of the instruction in hand */
    Vec(Conflict) deferred;
    Map deferred_keys, consumed;
};

static inline Clock *clock_of(const Accessor *by)
{
    return &by->core->pipes[lane_pipe(by->record.lane)].clock;
}

static inline bool same_agent(const Record *a, const Record *b)
{
    return a->core == b->core && a->lane == b->lane;
}

/* As far as the accessor knows now, which automatic sync can still change. */
bool access_finished(const Accessor *by, const Record *record);
ConflictKind conflict_between(const Accessor *by, const Record *earlier, const Record *later);

/* Keeps a conflict that can be judged only when the launch is over. */
void conflict_defer(Launch *launch, const Conflict *c);

#endif

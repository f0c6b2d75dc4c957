/* remedies.h - the edits that might mend a finding, with the most promising first.
 * They are proposals: only a trial tells whether one works. */
#ifndef ASCSIM_TOOLS_FIX_REMEDIES_H
#define ASCSIM_TOOLS_FIX_REMEDIES_H

#include "tools/fix/replay.h"

typedef struct {
    Edits edits;
    bool is_fallback; /* not worth a trial if an earlier one has worked */
} Remedy;

typedef Vec(Remedy) Remedies;

/* placement.c: for a race within a core, in a vector function too, and for a stale cache line. */
Remedies remedies_for_race(Replay *replay, size_t finding);
Remedies remedies_for_cache(Replay *replay, size_t finding);

/* How far apart the closest two accesses of a race are. Sync for a close race often covers a wider
 * one, and never the other way round. */
uint32_t race_distance(const Grounds *grounds);

Precedence in_program_order(Precedence pair);

/* protocol.c: for flags and mutexes that do not pair up. The missing half is added, or else they
 * are removed, and the races that this leaves are mended afresh. */
Remedies remedies_for_protocol(Replay *replay, size_t finding);

/* An id that is free for a new flag, or -1. `taken` has a bit for each further id to avoid. */
int free_flag_id(const Replay *replay, CoreKind core, Pipe from, Pipe to, unsigned taken);

#endif

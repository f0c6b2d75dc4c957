/* groups.h - the sync statements of some launches, in groups that can only be removed together,
 * and which of them have to stay whatever a run says. */
#ifndef ASCSIM_TOOLS_FIX_GROUPS_H
#define ASCSIM_TOOLS_FIX_GROUPS_H

#include "tools/fix/replay.h"

/* A sync instruction of one launch. */
typedef struct {
    size_t launch;
    CoreKind core;
    uint32_t pc;
} Use;

/* A statement that is sync. Those whose sets and waits meet can only go together, and are a group,
 * which its leader stands for. */
typedef struct Unit {
    const Statement *statement;
    struct Unit *leader;
    Vec(Use) uses;
    bool has_run, must_stay, drains;
    bool is_gone;
    Vec(Sync) replacement;
} Unit;

typedef struct {
    uint64_t cycles, automatic_syncs, findings;
} Measure;

typedef struct {
    Replay *replay;
    Unit **units[CORE_KINDS]; /* by instruction */
    Measure original, now;
} Subject;

typedef struct {
    Pool *pool;
    Vec(Subject) launches;
    Vec(Unit *) units;
    Map by_statement;
} Pruner;

/* Replays every launch of the trials, which are clean ones of one draft. */
Pruner pruner_of(Pool *pool, const Trials *trials);

Unit *leader_of(Unit *unit);
const Insn *insn_of(const Pruner *p, const Use *use);
Measure measure_of(const AscResult *result, const Inquiry *inquiry);

#endif

/* replay.h - one launch of a trial, run again here to see what each core did, and in which of the
 * draft's statements. */
#ifndef ASCSIM_TOOLS_FIX_REPLAY_H
#define ASCSIM_TOOLS_FIX_REPLAY_H

#include "sim/inquiry.h"
#include "tools/fix/trial.h"

enum { FREE_IDS = 6 }; /* flags 6 and 7 are the vendor's */

typedef struct {
    Pool *pool;
    const Trial *trial;
    const Kernel *kernel;
    const AscResult *result;
    Inquiry inquiry;
    Map nests;
} Replay;

Replay *replay_new(Pool *pool, const Trial *trial, size_t launch);

/* Runs the launch that a kernel stores, with no more values than it needs. */
const AscResult *launch_stored(Pool *pool, const Kernel *kernel, Inquiry *inquiry);

/* A hash of all GM after that launch. */
uint64_t hash_of_outputs(Pool *pool, const Kernel *kernel);

/* Empty if the core did nothing, or ran too late in a long launch to be logged. */
const Deeds *deeds_of_core(const Replay *replay, uint32_t core);

/* The statements around an instruction, from the innermost out and on through its callers. */
typedef Vec(const Statement *) Nest;

const Nest *nest_at(Replay *replay, CoreKind core, uint32_t pc);
bool nest_has(const Nest *nest, const Statement *statement);

static inline const Nest *nest_of(Replay *replay, const Deed *deed)
{
    return nest_at(replay, deed->core_kind, deed->pc);
}

/* A flag, a barrier or a mutex. */
bool is_sync_in_core(Opcode op);

/* The statement that is this sync instruction and nothing but sync; NULL if it is part of more. */
const Statement *sync_statement(Replay *replay, CoreKind core, uint32_t pc);

/* A bit for each id that the kernel is seen to use. `computed` is whether it may use others. */
unsigned flag_ids_in_use(const Replay *replay, CoreKind core, Pipe from, Pipe to, bool *computed);

/* Adds an edit, and returns false if the language cannot say it. */
bool edits_add(const Replay *replay, Edits *edits, Point at, Sync sync);

#endif

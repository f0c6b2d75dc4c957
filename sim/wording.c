#include "sim/wording.h"

#include "isa/spelling.h"
#include "sim/errands.h"

#include <inttypes.h>

const Loc *place_loc(const Launch *launch, Place place)
{
    const Insn *source = errand_source(launch, place);
    return kernel_user_loc(launch->kernel, (source ? source : place_insn(launch, place))->loc);
}

static const char *loc_name(const Launch *launch, const Loc *loc, Place place, Place from)
{
    const Loc *base = place_loc(launch, from);
    if (!loc || !loc->line)
        return format(launch->pool, "instruction %" PRIu32, place.pc);
    if (base && base->file == loc->file)
        return format(launch->pool, "line %" PRIu32, loc->line);
    return format(launch->pool, "%s:%" PRIu32, loc->file, loc->line);
}

const char *place_name(const Launch *launch, Place place, Place from)
{
    return loc_name(launch, place_loc(launch, place), place, from);
}

const char *place_name_apart(const Launch *launch, Place place, Place other, Place from)
{
    const Loc *a = place_loc(launch, place), *b = place_loc(launch, other);
    while (a && b && a->caller && b->caller && a->file == b->file && a->line == b->line) {
        a = kernel_user_loc(launch->kernel, a->caller);
        b = kernel_user_loc(launch->kernel, b->caller);
    }
    return loc_name(launch, a, place, from);
}

void fail_at(const Launch *launch, Place place, AscStatus status, const char *why, ...)
{
    Text text = {.pool = launch->pool};
    va_list args;
    va_start(args, why);
    text_vprintf(&text, why, args);
    va_end(args);
    const Loc *loc = place_loc(launch, place);
    fail(status, "%s:%" PRIu32 ": %s", loc ? loc->file : launch->kernel->name,
         loc ? loc->line : place.pc, text_string(&text));
}

const char *core_name(const Launch *launch, uint32_t core)
{
    CoreKind kind = id_kind(core);
    uint32_t index = core / BLOCK_CORES * kernel_cores(launch->kernel->kind, kind);
    return format(launch->pool, "%s%" PRIu32, core_kind_name(kind), index + id_subblock(core));
}

const char *storage_name(const Launch *launch, const RegionUse *gm, uint32_t handle)
{
    if (gm)
        return gm->name;
    return handle ? launch->buffers.at[handle - 1].buffer.name : "";
}

static const char *offset_name(const Launch *launch, int64_t offset)
{
    return format(launch->pool, "%s0x%04" PRIx64, offset < 0 ? "-" : "",
                  (uint64_t)(offset < 0 ? -offset : offset));
}

const char *bytes_name(const Launch *launch, Memory memory, const RegionUse *gm, int64_t start,
                       int64_t end)
{
    if (memory == MEM_SPR)
        return start < SPR_ACC_VAL ? "CMPMASK" : "a result register";
    return format(launch->pool, "%s %s%s%s..%s", memory_name(memory), gm ? gm->name : "",
                  gm && *gm->name && start >= 0 ? "+" : "", offset_name(launch, start),
                  offset_name(launch, end - 1));
}

const char *place_maker(const Launch *launch, Place place)
{
    const Loc *loc = kernel_loc(launch->kernel, place_insn(launch, place)->loc);
    return loc && loc->library && !*loc->file ? loc->function : "";
}

/* Patterns for pipes_spelled, whose number is a mode.
 * The last two are for a chip whose waits hold one pipe and that has mutexes; a language that does
 * not run on one lacks them. */
static const struct {
    const char *pair, *barrier, *drain, *dsb, *dcci, *cross_set, *cross_wait, *sync_all,
        *sync_mixed;
    const char *pipe_wait, *mutex;
} spellings[LANGUAGES] = {
    [LANGUAGE_ASSEMBLY] = {"flag_pair $P, $Q", "pipe_barrier $P", "pipe_barrier ALL", "dsb ddr",
                           "dcci", "ffts_cross_core_sync $P, $m", "wait_flag_dev", "SyncAll",
                           "SyncAll<false>", "wait_flag_dev on $P",
                           "get_buf and rls_buf of one mutex id around each"},
    [LANGUAGE_ASCENDC] =
        {"SetFlag and WaitFlag <HardEvent::$P_$Q>", "PipeBarrier<PIPE_$P>()",
         "PipeBarrier<PIPE_ALL>()", "DataSyncBarrier<MemDsbT::DDR>()", "DataCacheCleanAndInvalid",
         "CrossCoreSetFlag<$m, PIPE_$P>", "CrossCoreWaitFlag", "SyncAll", "SyncAll<false>",
         "CrossCoreWaitFlag<$m, PIPE_$P>",
         "Mutex::Lock and Unlock of one id around each, on PIPE_$P and on PIPE_$Q"},
    [LANGUAGE_TILELANG] = {"T.set_flag and T.wait_flag (\"$p\", \"$q\", id)",
                           "T.pipe_barrier(\"$p\")", "T.barrier_all()", "T.barrier_all()",
                           "the cache needs a flush, which TileLang lacks: use T.copy instead",
                           "T.set_cross_flag(\"$P\", id, $m)", "T.wait_cross_flag(id)",
                           "T.sync_all() in both T.Scope(\"C\") and T.Scope(\"V\")",
                           "T.sync_all() in both T.Scope(\"C\") and T.Scope(\"V\")",
                           "T.wait_cross_flag(id, \"$P\")", NULL},
    [LANGUAGE_TILELANG_950] = {"T.ascend_set_flag and T.ascend_wait_flag (\"$P_$Q\", id)",
                               "T.ascend_pipe_barrier(\"PIPE_$P\")",
                               "T.ascend_pipe_barrier(\"PIPE_ALL\")",
                               "T.ascend_pipe_barrier(\"PIPE_ALL\")",
                               "the cache needs a flush, which TileLang lacks: use T.copy instead",
                               "T.ascend_cross_core_set_flag($m, \"PIPE_$P\", id)",
                               "T.ascend_cross_core_wait_flag", "cross-core flags of mode 0",
                               "cross-core flags of modes 2 and 0",
                               "T.ascend_cross_core_wait_flag($m, \"PIPE_$P\", id)", NULL},
    [LANGUAGE_PYPTO] = {"pl.system.sync_src and sync_dst from pl.PipeType.$P to $Q",
                        "pl.system.bar_$p()", "pl.system.bar_all()", "pl.system.bar_all()",
                        "pl.system.dcci", "pl.system.set_cross_core on pl.PipeType.$P",
                        "pl.system.wait_cross_core",
                        "pl.system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)",
                        "pl.system.sync_all() in both a cube and a vector section",
                        "pl.system.wait_cross_core on pl.PipeType.$P",
                        "have both lock one mutex id: by auto_mutex, on tiles of groups with "
                        "mutex_ids, or by pl.system.mutex_lock and mutex_unlock"},
    [LANGUAGE_TBE] = {"let the compiler order $P and $Q: leave the disable_sync scope",
                      "let the compiler order $P: leave the disable_sync scope",
                      "leave the disable_sync scope", "leave the disable_sync scope",
                      "the cache needs a flush: use data_move instead", "block_barrier",
                      "block_barrier", "block_barrier", "block_barrier", NULL, NULL},
};

#define SPELLING(launch) (spellings[(launch)->kernel->language])

const char *spell_pair(const Launch *launch, Pipe from, Pipe to)
{
    return pipes_spelled(launch->pool, SPELLING(launch).pair, from, to, 0);
}

const char *spell_barrier(const Launch *launch, Pipe pipe)
{
    return pipe == PIPE_ALL ? SPELLING(launch).drain
                            : pipes_spelled(launch->pool, SPELLING(launch).barrier, pipe, pipe, 0);
}

const char *spell_dsb(const Launch *launch)
{
    return SPELLING(launch).dsb;
}

const char *spell_uncached_store(const Launch *launch)
{
    static const char *const stores[LANGUAGES] = {
        [LANGUAGE_ASSEMBLY] = "st_dev", [LANGUAGE_ASCENDC] = "WriteGmByPassDCache"};
    const char *store = stores[launch->kernel->language];
    return store ? store : "by a copy from UB";
}

const char *spell_dcci(const Launch *launch)
{
    return SPELLING(launch).dcci;
}

const char *spell_cross_set(const Launch *launch, unsigned mode, Pipe pipe)
{
    return pipes_spelled(launch->pool, SPELLING(launch).cross_set, pipe, pipe, mode);
}

const char *spell_cross_wait(const Launch *launch, unsigned mode, Pipe pipe)
{
    const char *pipe_wait = SPELLING(launch).pipe_wait;
    return launch->family->waits_hold_one_pipe && pipe_wait
               ? pipes_spelled(launch->pool, pipe_wait, pipe, pipe, mode)
               : SPELLING(launch).cross_wait;
}

const char *spell_sync_all(const Launch *launch, bool mixed)
{
    return mixed ? SPELLING(launch).sync_mixed : SPELLING(launch).sync_all;
}

const char *spell_mutex(const Launch *launch, Pipe first, Pipe second)
{
    const char *mutex = SPELLING(launch).mutex;
    return launch->family->has_mutexes && mutex
               ? pipes_spelled(launch->pool, mutex, first, second, 0)
               : NULL;
}

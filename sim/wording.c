#include "sim/wording.h"

#include <inttypes.h>

const Loc *place_loc(const Launch *launch, Place place)
{
    return kernel_user_loc(launch->kernel, place_insn(launch, place)->loc);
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

const char *core_name(const Launch *launch, uint32_t core)
{
    CoreKind kind = id_kind(core);
    uint32_t index = core / BLOCK_CORES * kernel_cores(launch->kernel->kind, kind);
    return format(launch->pool, "%s%" PRIu32, core_kind_name(kind),
                  index + (core % BLOCK_CORES == 2));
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

static bool in_assembly(const Launch *launch, Place place)
{
    const Loc *loc = place_loc(launch, place);
    return !loc || ends_with(loc->file, ".s") || ends_with(loc->file, ".S");
}

const char *spell_pair(const Launch *launch, Place place, Pipe from, Pipe to)
{
    if (in_assembly(launch, place))
        return format(launch->pool, "flag_pair %s, %s", pipe_name(from), pipe_name(to));
    return format(launch->pool, "SetFlag and WaitFlag <HardEvent::%s_%s>", pipe_name(from),
                  pipe_name(to));
}

const char *spell_barrier(const Launch *launch, Place place, Pipe pipe)
{
    if (in_assembly(launch, place))
        return format(launch->pool, "pipe_barrier %s", pipe_name(pipe));
    return format(launch->pool, "PipeBarrier<PIPE_%s>()", pipe_name(pipe));
}

const char *spell_dsb(const Launch *launch, Place place)
{
    return in_assembly(launch, place) ? "dsb ddr" : "DataSyncBarrier<MemDsbT::DDR>()";
}

const char *spell_dcci(const Launch *launch, Place place)
{
    return in_assembly(launch, place) ? "dcci" : "DataCacheCleanAndInvalid";
}

const char *spell_cross_set(const Launch *launch, Place place, unsigned mode, Pipe pipe)
{
    if (in_assembly(launch, place))
        return format(launch->pool, "ffts_cross_core_sync %s, %u", pipe_name(pipe), mode);
    return format(launch->pool, "CrossCoreSetFlag<%u, PIPE_%s>", mode, pipe_name(pipe));
}

const char *spell_cross_wait(const Launch *launch, Place place)
{
    return in_assembly(launch, place) ? "wait_flag_dev" : "CrossCoreWaitFlag";
}

#include "sim/nddma_cache.h"

#include "sim/findings.h"
#include "sim/races.h"
#include "sim/wording.h"

typedef struct NddmaCache {
    Dcache lines;
    Vec(Clock) fills; /* what MTE2 knew at each copy that filled a line */
    uint64_t drops;   /* as in Modes */
} NddmaCache;

typedef struct {
    Core *core;
    Place place;
    const RegionUse *gm;
    uint32_t fill; /* the number that its own fills get */
} Copy;

void nddma_cache_reset(Core *core)
{
    NddmaCache *cache = core->nddma_cache;
    if (!cache)
        return;
    dcache_clear(&cache->lines);
    vec_each (fill, &cache->fills)
        clock_drop(fill);
    cache->fills.len = 0;
}

static bool has_seen(const Core *core, const Clock *clock, const Record *write)
{
    const Lanes *known = clock_lanes(clock, core->id, write->core);
    return known->at[write->lane] >= MAX(write->seq, write->flushed);
}

RARE static void report_stale(const Copy *copy, const Line *line, const Record *write, Range bytes)
{
    Launch *launch = copy->core->launch;
    Finding *f =
        finding_open(launch, RULE_STALE_CACHE, ASC_ERROR, copy->place, record_place(write), 0);
    if (!f)
        return;
    const char *where =
        bytes_name(launch, MEM_GM, copy->gm, (int64_t)bytes.start, (int64_t)bytes.end);
    f->hazard = hazard_name(HAZARD_RAW);
    f->memory = memory_name(MEM_GM);
    f->buffer = copy->gm->name;
    finding_say(f, "%s may read an old value of %s from the cache of its multidimensional copies",
                core_name(launch, copy->core->id), name_or_memory(f->buffer, MEM_GM));
    finding_site(f, record_place(write), lane_pipe(write->lane), "write", "writes %s", where);
    finding_between(f, (Place){copy->core->id, line->fill_pc, 0}, PIPE_MTE2, "read",
                    "may have cached the line before that write");
    finding_site(f, copy->place, PIPE_MTE2, "read", "reads %s", where);
    finding_advise(f, "before %s, empty that cache (NdDmaDci)",
                   place_name(launch, copy->place, copy->place));
}

/* A write that the copy is not even ordered after is left to be reported as a race. */
static void check_hit(const Copy *copy, const Line *line, Range bytes)
{
    const Core *core = copy->core;
    const Clock *now = &core->pipes[PIPE_MTE2].clock,
                *then = &core->nddma_cache->fills.at[line->fill];
    for (uint64_t at = bytes.start, end; at < bytes.end; at = end) {
        Records past = history_at(copy->gm->history, at, &end);
        for (const Record *old = past.at; old < past.at + past.len; old++)
            if (record_writes(old) && has_seen(core, now, old) && !has_seen(core, then, old))
                report_stale(copy, line, old, (Range){at, MIN(end, bytes.end)});
    }
}

static void read_run(const Copy *copy, Range run)
{
    Core *core = copy->core;
    NddmaCache *cache = core->nddma_cache;
    for (uint64_t at = run.start - run.start % LINE_SIZE; at < run.end; at += LINE_SIZE) {
        uint64_t address = flat_address(copy->gm->region->id, at);
        Line *line = dcache_find(&cache->lines, address);
        if (line && line->fill != copy->fill) {
            check_hit(copy, line, (Range){MAX(at, run.start), MIN(at + LINE_SIZE, run.end)});
        } else if (!line) {
            if (cache->fills.len == copy->fill)
                vec_push(core->pool, &cache->fills, clock_copy(&core->pipes[PIPE_MTE2].clock));
            line = dcache_add(&cache->lines, address);
            line->fill = copy->fill;
            line->fill_pc = copy->place.pc;
        }
    }
}

void nddma_cache_read(Core *core, const Order *order, const Work *work)
{
    if (!core->nddma_cache) {
        core->nddma_cache = NEW(core->pool, NddmaCache);
        core->nddma_cache->lines.pool = core->pool;
    }
    NddmaCache *cache = core->nddma_cache;
    if (cache->drops != work->task.modes.lattice_drops)
        nddma_cache_reset(core);
    cache->drops = work->task.modes.lattice_drops;
    Copy copy = {core, order_place(core, order), work->gm, (uint32_t)cache->fills.len};
    vec_each (span, &core->launch->footprint.spans)
        if (span->memory == MEM_GM)
            span_each_run (at, span)
                read_run(&copy, (Range){at, at + span->length});
}

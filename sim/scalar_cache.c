#include "sim/scalar_cache.h"

#include "sim/findings.h"
#include "sim/polls.h"
#include "sim/races.h"
#include "sim/storage.h"
#include "sim/timing.h"
#include "sim/wording.h"

static uint64_t line_address(uint64_t address)
{
    return flat_address(flat_region(address),
                        (uint64_t)flat_offset(address) / LINE_SIZE * LINE_SIZE);
}

static Line *line_at(const Core *core, uint64_t address)
{
    return dcache_find(&core->dcache, line_address(address));
}

static uint32_t note_fill(Core *core)
{
    const Clock *now = &core->pipes[PIPE_S].clock;
    const Clock *last = core->fills.len ? vec_last(&core->fills) : NULL;
    if (core->fills.len == 0 || last->remote != now->remote ||
        memcmp(&last->own, &now->own, sizeof now->own) != 0)
        vec_push(core->pool, &core->fills, clock_copy(now));
    return (uint32_t)core->fills.len - 1;
}

static Line *fill_line(Core *core, uint64_t address)
{
    Line *line = dcache_add(&core->dcache, address);
    line->fill = note_fill(core);
    line->fill_pc = core->pc;
    line->fill_trip = core->launch->polls ? polls_trip(core) : 0;
    return line;
}

/* Writing the line back will also write its other bytes, as they were when it was filled. */
static void claim_rest_of_line(Accessor by, uint64_t line, Range stored)
{
    Range pieces[] = {{line, stored.start},
                      {stored.end, MIN(line + LINE_SIZE, by.gm->region->size)}};
    by.record.kind = RECORD_LINE;
    by.record.origin = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        Span span = span_of(MEM_GM, ACCESS_WRITE, pieces[i].start, pieces[i].end - pieces[i].start);
        if (pieces[i].start < pieces[i].end)
            races_access(&by, &span);
    }
}

static void access_line(Core *core, RegionUse *gm, const Record *record, uint64_t offset,
                        Range bytes)
{
    uint64_t address = flat_address(gm->region->id, offset);
    Span span = span_of(MEM_GM, record->kind == RECORD_WRITE ? ACCESS_WRITE : ACCESS_READ,
                        bytes.start, bytes.end - bytes.start);
    Line *line = dcache_find(&core->dcache, address);
    Accessor by = {core, *record, gm, line};
    bool dirties = record->kind == RECORD_WRITE && !(line && line->dirty);
    races_access(&by, &span);
    if (dirties)
        claim_rest_of_line(by, offset, bytes);
    races_settle(&by);
    if (!line) {
        timing_scalar(core, SCALAR_CACHE_MISS);
        line = fill_line(core, address);
    }
    if (dirties) {
        line->dirty = true;
        line->store_pc = core->pc;
    }
}

void scalar_cache_access(Core *core, RegionUse *gm, const Span *span, const Record *record)
{
    Range all = {(uint64_t)span->start, (uint64_t)span->start + span->length};
    for (uint64_t line = all.start - all.start % LINE_SIZE; line < all.end; line += LINE_SIZE)
        access_line(core, gm, record, line,
                    (Range){MAX(all.start, line), MIN(all.end, line + LINE_SIZE)});
}

const Line *scalar_cache_line(const Core *core, const RegionUse *gm, const Span *span)
{
    return line_at(core, flat_address(gm->region->id, (uint64_t)span->start));
}

static void write_back(Core *core, const Line *line, uint32_t seq)
{
    if (!line->dirty)
        return;
    RegionUse *gm = storage_region(core->launch, line->address);
    uint64_t offset = (uint64_t)flat_offset(line->address);
    Span span =
        span_of(MEM_GM, ACCESS_WRITE, offset, MIN(LINE_SIZE, gm->region->capacity - offset));
    races_write_back(core, gm, &span, seq);
    if (core->launch->polls)
        polls_write_back(core, line->address);
}

void scalar_cache_reset(Core *core)
{
    dcache_clear(&core->dcache);
    vec_each (fill, &core->fills)
        clock_drop(fill);
    core->fills.len = 0;
}

static void flush_all(Core *core, uint32_t seq)
{
    for (size_t i = 0; i < core->dcache.cap; i++)
        if (core->dcache.slots[i].address)
            write_back(core, &core->dcache.slots[i], seq);
    scalar_cache_reset(core);
}

/* Whether a dcci needs a dsb after it is not established, so it is taken to finish by itself. */
void scalar_dcci(Core *core)
{
    enum { KIND_UB = 1 };
    uint64_t address = operand(core, 0);
    if (operand(core, 2) == KIND_UB)
        return;
    uint32_t seq = core->pipes[PIPE_S].clock.own.at[LANE_SCALAR_GM] = ++core->seq;
    core->dispatched++;
    timing_scalar(core, SCALAR_DCCI);
    Line *line = line_at(core, address);
    if (operand(core, 1) || (line && core->dcache.len == 1)) {
        flush_all(core, seq);
    } else if (line) {
        write_back(core, line, seq);
        dcache_remove(&core->dcache, line);
    }
}

/* It races with nothing, but the line can go stale like any other. */
void scalar_preload(Core *core)
{
    uint64_t address = operand(core, 0);
    const RegionUse *gm = storage_region(core->launch, address);
    if (gm && (uint64_t)flat_offset(address) < gm->region->size && !line_at(core, address))
        fill_line(core, line_address(address));
}

static void report_lost(Core *core, const Line *line)
{
    Launch *launch = core->launch;
    Place store = {core->id, line->store_pc, 0};
    Finding *f = finding_open(launch, RULE_STALE_CACHE, ASC_ERROR, store, store, 0);
    if (!f)
        return;
    const RegionUse *gm = storage_region(launch, line->address);
    f->memory = memory_name(MEM_GM);
    f->buffer = gm->name;
    finding_say(f,
                "a scalar store to %s is still in the data cache when the kernel ends, and is lost",
                name_or_memory(gm->name, MEM_GM));
    finding_site(f, store, PIPE_S, "write", "dirties %s",
                 bytes_name(launch, MEM_GM, gm, flat_offset(line->address),
                            flat_offset(line->address) + LINE_SIZE));
    finding_advise(f, "after the last store, %s; this kernel is built without the closing flush",
                   spell_dcci(launch));
}

void scalar_cache_end(Core *core)
{
    if (core->launch->dcache_flush) {
        flush_all(core, ++core->seq);
        return;
    }
    for (size_t i = 0; i < core->dcache.cap; i++)
        if (core->dcache.slots[i].address && core->dcache.slots[i].dirty)
            report_lost(core, &core->dcache.slots[i]);
}

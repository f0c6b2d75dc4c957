/* reads.c - what a poll reads, and what it learns from that. */
#include "sim/findings.h"
#include "sim/polls/state.h"
#include "sim/races.h"
#include "sim/timing.h"

static View *view_of(Core *core, RegionUse *gm, uint64_t block, uint32_t bytes)
{
    Launch *launch = core->launch;
    uint64_t key[] = {flat_address(gm->region->id, block), (uint64_t)core->id << 32 | bytes};
    uint64_t *slot = map_slot(&launch->polls->views, key, sizeof key);
    if (!*slot) {
        View *view = NEW(launch->pool, View);
        *view =
            (View){.watch = watch_of(launch, gm, block), .gm = gm, .offset = block, .bytes = bytes};
        *slot = (uintptr_t)view;
        bool first = gm->polled.end == 0;
        gm->polled = (Range){first ? block : MIN(gm->polled.start, block),
                             MAX(gm->polled.end, block + BLOCK)};
    }
    return (View *)(uintptr_t)*slot;
}

static bool has_seen(const Core *core, const Clock *clock, const Record *write)
{
    return write->core == core->id ||
           remote_lanes(clock->remote, write->core)->at[write->lane] >= write->seq;
}

/* Where the view lags, puts its older bytes of the range in `out`. */
static void look(Core *core, View *view, const Clock *clock, uint32_t pc, Range range, uint8_t *out)
{
    const Watch *watch = view->watch;
    size_t seen = watch->len;
    if (!view->frozen)
        view->seen = MAX(view->seen, view->offered);
    while (seen > view->seen && !(watch->at[seen - 1].bytes & view->bytes &&
                                  has_seen(core, clock, &watch->at[seen - 1].write)))
        seen--;
    view->seen = seen;
    if (seen < watch->len)
        memcpy(out, watch->at[seen].before + (range.start - view->offset), range.end - range.start);

    Poller *poller = core->poller;
    view->revisited = view->episode == poller->episode && view->pc == pc;
    if (view->episode != poller->episode)
        view->advances = 0;
    view->episode = poller->episode;
    view->pc = pc;
    if (core->program->steps[pc].poll_loop)
        vec_push(core->pool, &poller->trip, view);
}

static uint64_t *polled_bytes(const Launch *launch, const RegionUse *gm, uint64_t block,
                              uint32_t core)
{
    uint64_t key[] = {flat_address(gm->region->id, block), core};
    return map_slot(&launch->polls->polled, key, sizeof key);
}

static void mark_polled(Core *core, const View *view)
{
    uint32_t loop = core->program->steps[view->pc].poll_loop;
    if (loop && core->program->poll_loops.at[loop - 1].moves && !view->revisited)
        return;
    *polled_bytes(core->launch, view->gm, view->offset, core->id) |= view->bytes;
    *polled_bytes(core->launch, view->gm, view->offset, ANY_CORE) |= view->bytes;
}

bool polls_cover(const Launch *launch, const RegionUse *gm, Range bytes, uint32_t core)
{
    for (uint64_t block = bytes.start / BLOCK * BLOCK; block < bytes.end; block += BLOCK)
        if (!(*polled_bytes(launch, gm, block, core) & block_bytes(block, bytes.start, bytes.end)))
            return false;
    return true;
}

/* A write is seen block by block. A cache line is written back whole, with all stores before. */
static uint64_t *observation(const Launch *launch, const RegionUse *gm, uint64_t offset,
                             uint32_t reader, const Record *write)
{
    bool cached = write->flags & IS_CACHED;
    uint64_t key[] = {flat_address(gm->region->id, offset / (cached ? LINE_SIZE : BLOCK)),
                      (uint64_t)reader << 32 | write->core,
                      cached ? 0 : (uint64_t)write->lane << 32 | write->seq};
    return map_slot(&launch->polls->observed, key, sizeof key);
}

bool polls_observed(const Launch *launch, const RegionUse *gm, Range bytes, uint32_t reader,
                    const Record *write)
{
    for (uint64_t block = bytes.start / BLOCK * BLOCK; block < bytes.end; block += BLOCK)
        if (*observation(launch, gm, block, reader, write) < write->seq)
            return false;
    return true;
}

static uint64_t *last_signal(const Launch *launch, uint32_t reader, uint32_t writer)
{
    uint32_t key[] = {reader, writer};
    return map_slot(&launch->polls->signals, key, sizeof key);
}

Place polls_last_signal(const Launch *launch, uint32_t reader, uint32_t writer)
{
    uint64_t packed = launch->polls ? *last_signal(launch, reader, writer) : 0;
    return (Place){writer, (uint32_t)packed, (uint32_t)(packed >> 32)};
}

static void observe(Core *core, const View *view, const Record *write)
{
    uint64_t *seen = observation(core->launch, view->gm, view->offset, core->id, write);
    *seen = MAX(*seen, write->seq);
    *last_signal(core->launch, core->id, write->core) = (uint64_t)write->seq << 32 | write->pc;
}

/* The value is the work of the last plain write and the atomic ones since. */
static void acquire(Core *core, View *view, size_t seen)
{
    Pool *pool = core->launch->pool;
    uint32_t missing = view->bytes;
    for (size_t i = seen; i-- > view->acquired && missing;) {
        const Version *version = &view->watch->at[i];
        if (!(version->bytes & missing))
            continue;
        if (version->write.core != core->id) {
            clock_import(pool, &core->pipes[PIPE_S].clock, core->id, version->released);
            remote_join(pool, &core->hinted, version->hinted);
            observe(core, view, &version->write);
            timing_observed(core, &version->write);
        }
        if (version->write.kind != RECORD_ATOMIC)
            missing &= ~version->bytes;
    }
    view->acquired = MAX(view->acquired, seen);

    Poller *poller = core->poller;
    size_t first = poller->ending.view == view ? poller->ending.first : seen;
    poller->ending = (Ending){view, first, seen, {core->id, core->pc, core->seq + 1}, false};
    poller->words += core->program->steps[core->pc].poll_loop != 0;
}

/* Every store to the SSBuffer is a version, so what no version up to this one wrote is undefined.
 */
static void check_written(Core *core, const View *view)
{
    uint32_t missing = view->bytes;
    for (size_t i = view->seen; i-- > 0 && missing;)
        missing &= ~view->watch->at[i].bytes;
    if (!missing)
        return;
    Finding *f = report_error(core->launch, RULE_UNINITIALIZED_READ, here(core), PIPE_S,
                              "a poll can read bytes of the SSBuffer that were never written");
    if (f) {
        f->memory = memory_name(MEM_SSB);
        finding_advise(f, "clear the word first, and signal that before it is polled or set");
    }
}

void polls_loaded(Core *core, RegionUse *gm, const Span *span, const Line *line, uint8_t *value)
{
    uint64_t start = (uint64_t)span->start, end = start + span->length;
    const Clock *clock = line ? &core->fills.at[line->fill] : &core->pipes[PIPE_S].clock;
    for (uint64_t block = start / BLOCK * BLOCK; block < end; block += BLOCK) {
        Range range = {MAX(start, block), MIN(end, block + BLOCK)};
        View *view = view_of(core, gm, block, block_bytes(block, start, end));
        view->frozen = line && line->fill_trip != core->poller->trips;
        look(core, view, clock, core->pc, range, value + (range.start - start));
        if (gm->memory == MEM_SSB)
            check_written(core, view);
        mark_polled(core, view);
        acquire(core, view, view->seen);
    }
}

/* Where burst i of a copy from GM to UB lies on each side. */
static Piece burst_of(const Task *task, const Bursts *bursts, uint32_t i)
{
    uint64_t padding = task->op == OP_copy_gm_to_ubuf ? 0 : padding_of(task).left;
    return (Piece){.ub = (uint64_t)burst_start(&bursts->dst, i) + padding,
                   .gm = (uint64_t)burst_start(&bursts->src, i),
                   .length = bursts->src.length};
}

void polls_copied(Core *core, const Order *order, const Work *work)
{
    Mirror *mirror = &core->poller->mirrors[core->poller->copies++ % MIRRORS];
    mirror->seq = order->seq;
    mirror->pieces.len = 0;
    Bursts bursts = bursts_of(&work->task);
    for (uint32_t i = 0; i < bursts.count; i++) {
        Piece burst = burst_of(&work->task, &bursts, i);
        uint64_t end = burst.gm + burst.length;
        for (uint64_t block = burst.gm / BLOCK * BLOCK; block < end; block += BLOCK) {
            Range range = {MAX(burst.gm, block), MIN(end, block + BLOCK)};
            Piece piece = {burst.ub + (range.start - burst.gm), range.start,
                           range.end - range.start,
                           view_of(core, work->gm, block, block_bytes(block, burst.gm, end)), 0};
            look(core, piece.view, &core->pipes[order->pipe].clock, order->pc, range,
                 core->memories.base[MEM_UB] + piece.ub);
            piece.seen = piece.view->seen;
            vec_push(core->pool, &mirror->pieces, piece);
        }
    }
}

/* The copy that last wrote this byte of UB, if it was a poll's. */
static const Mirror *mirror_at(const Core *core, uint64_t offset)
{
    const Poller *poller = core->poller;
    uint64_t end;
    Records past = history_at(core->history[MEM_UB], offset, &end);
    for (const Record *record = past.at; record < past.at + past.len; record++)
        for (uint64_t i = 0; i < MIN(poller->copies, MIRRORS); i++)
            if (record->kind == RECORD_WRITE && record->lane == PIPE_MTE2 &&
                record->seq == poller->mirrors[i].seq)
                return &poller->mirrors[i];
    return NULL;
}

void polls_loaded_copy(Core *core, const Span *span)
{
    const Poller *poller = core->poller;
    uint64_t start = (uint64_t)span->start, end = start + span->length;
    const Mirror *mirror = mirror_at(core, start);
    uint32_t loop = core->program->steps[core->pc].poll_loop;
    if (!mirror && poller->copies > 0 &&
        (!loop || core->program->poll_loops.at[loop - 1].computes)) {
        /* Vector code may have used any of the last copy. */
        mirror = &poller->mirrors[(poller->copies - 1) % MIRRORS];
        start = 0;
        end = UINT64_MAX;
    }
    for (size_t i = 0; mirror && i < mirror->pieces.len; i++) {
        const Piece *piece = &mirror->pieces.at[i];
        uint64_t first = MAX(start, piece->ub), last = MIN(end, piece->ub + piece->length);
        if (first < last) {
            const View *whole = piece->view;
            uint32_t bytes = block_bytes(whole->offset, piece->gm + (first - piece->ub),
                                         piece->gm + (last - piece->ub));
            acquire(core, view_of(core, whole->gm, whole->offset, bytes), piece->seen);
        }
        mark_polled(core, piece->view);
    }
}

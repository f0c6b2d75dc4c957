#include "sim/polls.h"

#include "sim/findings.h"
#include "sim/races.h"
#include "sim/timing.h"
#include "sim/wording.h"

enum {
    BLOCK = 32,
    LARGEST_SIGNAL = 512, /* a larger write counts only where a poll has already read */
    LARGEST_POLL = 32768,
    MOST_SEPARATE_WORDS = 8, /* a loop that reads more is taken to wait for all of them */
    MAX_WATCHES = 1 << 21,
    MIRRORS = 8,
    LONGEST_PERIOD = 4, /* trips after which a loop with rotating buffers repeats itself */
};

typedef struct {
    uint8_t before[BLOCK];
    uint32_t bytes; /* a bit for each that it wrote */
    Record write;
    bool hidden;
    Remote *released, *hinted;
} Version;

/* One block of GM. */
typedef Vec(Version) Watch;

/* Some bytes of a block as one core sees them. */
typedef struct {
    Watch *watch;
    RegionUse *gm;
    uint64_t offset; /* of the block */
    uint32_t bytes;
    size_t seen, offered, acquired; /* versions */
    uint64_t episode, advances;     /* within one stay in a loop */
    uint32_t pc;
    bool revisited;
    bool frozen; /* last read from a cache line that an earlier trip had filled */
} View;

/* A stretch of UB that holds a copy of polled bytes. */
typedef struct {
    uint64_t ub, gm, length;
    View *view;
    size_t seen;
} Piece;

typedef struct {
    uint32_t seq;
    Vec(Piece) pieces;
} Mirror;

typedef struct Poller {
    Vec(View *) trip; /* what this trip of the loop has read */
    Mirror mirrors[MIRRORS];
    uint64_t copies, episode;
    uint32_t trips;
    const PollLoop *loop;
    uint64_t idle_trips, fingerprint;
    bool endless;
} Poller;

struct Polls {
    Map watches, views;
    Map observed; /* by reader and write; see observation() */
    Map signals;  /* by reader and writer, the last write acquired from */
    Map polled;   /* by block and core, a bit for each byte */
};

Polls *polls_new(Launch *launch)
{
    if (launch->programs[CORE_AIC].poll_loops.len + launch->programs[CORE_AIV].poll_loops.len == 0)
        return NULL;
    Polls *polls = NEW(launch->pool, Polls);
    polls->watches.pool = polls->views.pool = polls->polled.pool = polls->observed.pool =
        polls->signals.pool = launch->pool;
    return polls;
}

void polls_reset(Core *core)
{
    if (!core->poller)
        core->poller = NEW(core->pool, Poller);
    core->poller->trip.len = core->poller->copies = core->poller->idle_trips = 0;
    core->poller->endless = false;
    core->poller->episode++;
}

static uint32_t block_bytes(uint64_t block, uint64_t start, uint64_t end)
{
    unsigned first = (unsigned)(MAX(start, block) - block);
    return (uint32_t)(low_bits((unsigned)MIN(end - block, BLOCK)) & ~low_bits(first));
}

static Watch *watch_of(Launch *launch, const RegionUse *gm, uint64_t block)
{
    uint64_t address = flat_address(gm->region->id, block);
    uint64_t *slot = map_slot(&launch->polls->watches, &address, sizeof address);
    if (!*slot)
        *slot = (uintptr_t)NEW(launch->pool, Watch);
    return (Watch *)(uintptr_t)*slot;
}

static bool is_small(const Launch *launch, const Span *span)
{
    return span->length * span_runs(span) <= LARGEST_SIGNAL &&
           launch->polls->watches.len < MAX_WATCHES;
}

uint32_t polls_classify(Core *core, const Order *order, const Work *work)
{
    vec_each (span, &core->launch->footprint.spans) {
        if (span->memory != MEM_GM)
            continue;
        if (span->access == ACCESS_READ)
            return core->program->steps[order->pc].polls &&
                           span->length * span_runs(span) <= LARGEST_POLL
                       ? IS_POLL
                       : 0;
        Range polled = work->gm->polled;
        bool is_polled =
            (uint64_t)span->start < polled.end && (uint64_t)span_end(span) > polled.start;
        return is_polled || is_small(core->launch, span) ? IS_SIGNAL : 0;
    }
    return 0;
}

void polls_signal(Core *core, RegionUse *gm, const Span *span, const Record *write)
{
    Launch *launch = core->launch;
    Pipe pipe = lane_pipe(write->lane);
    Clock clock = core->pipes[pipe].clock;
    Version version = {.write = *write, .hidden = write->flags & IS_DIRTY};
    /* Seeing a write of one block shows that it is over, which a clock can say if all before it is.
     */
    uint32_t previous =
        pipe == PIPE_S ? core->last_gm_store : last_access(core, pipe, write->seq - 1);
    if (!version.hidden && span->start / BLOCK == (span_end(span) - 1) / BLOCK &&
        clock.own.at[write->lane] >= previous)
        clock.own.at[write->lane] = write->seq;
    if (pipe == PIPE_S)
        core->last_gm_store = ++core->seq; /* later scalar accesses get a number of their own */
    version.released = clock_export(launch->pool, &clock, core->id);
    if (pipe == PIPE_S)
        version.hinted = clock_export(launch->pool, &(Clock){core->barriered, NULL}, core->id);
    launch->signalled[core->id / BLOCK_CORES] = true;

    Range kept = is_small(launch, span) ? (Range){0, UINT64_MAX} : gm->polled;
    span_each_run (at, span) {
        uint64_t end = MIN(at + span->length, kept.end);
        for (uint64_t block = MAX(at, kept.start) / BLOCK * BLOCK; block < end; block += BLOCK) {
            version.bytes = block_bytes(block, at, end);
            memcpy(version.before, gm->region->bytes + block,
                   MIN(BLOCK, gm->region->capacity - block));
            Watch *watch = watch_of(launch, gm, block);
            vec_push(launch->pool, watch, version);
        }
    }
}

void polls_write_back(Core *core, uint64_t line)
{
    for (uint64_t address = line; address < line + LINE_SIZE; address += BLOCK) {
        const uint64_t *slot = map_find(&core->launch->polls->watches, &address, sizeof address);
        Watch *watch = slot ? (Watch *)(uintptr_t)*slot : NULL;
        for (size_t i = watch ? watch->len : 0; i-- > 0;) {
            if (watch->at[i].write.core == core->id && !watch->at[i].hidden)
                break;
            watch->at[i].hidden &= watch->at[i].write.core != core->id;
        }
    }
}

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

static bool is_known(const Core *core, const Clock *clock, const Record *write)
{
    return write->core == core->id ||
           remote_lanes(clock->remote, write->core)->at[write->lane] >= write->seq;
}

/* Reads the bytes from `start` to `end`, all within the view, into `out`. */
static void look(Core *core, View *view, const Clock *clock, uint32_t pc, Range range, uint8_t *out)
{
    const Watch *watch = view->watch;
    size_t seen = watch->len;
    if (!view->frozen)
        view->seen = MAX(view->seen, view->offered);
    while (seen > view->seen && !(watch->at[seen - 1].bytes & view->bytes &&
                                  is_known(core, clock, &watch->at[seen - 1].write)))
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
        mark_polled(core, view);
        acquire(core, view, view->seen);
    }
}

/* Where burst i of a copy from GM to UB lies on each side. */
static Piece burst_of(const Task *task, uint64_t i)
{
    if (task->op == OP_copy_gm_to_ubuf) {
        const CopyArgs *a = &task->args.Copy;
        return (Piece){.ub = a->dst + i * (a->len_burst + a->dst_gap) * BLOCK,
                       .gm = a->src + i * (a->len_burst + a->src_gap) * BLOCK,
                       .length = a->len_burst * BLOCK};
    }
    const CopyInPaddedArgs *a = &task->args.CopyInPadded;
    uint64_t size = dtype_size(task->type),
             padded = round_up(a->len_burst + (a->left_pad + a->right_pad) * size, BLOCK);
    return (Piece){.ub = a->dst + i * (padded + a->dst_gap * BLOCK) + a->left_pad * size,
                   .gm = a->src + i * (a->len_burst + a->src_gap),
                   .length = a->len_burst};
}

void polls_copied(Core *core, const Order *order, const Work *work)
{
    Mirror *mirror = &core->poller->mirrors[core->poller->copies++ % MIRRORS];
    mirror->seq = order->seq;
    mirror->pieces.len = 0;
    for (uint64_t i = 0; i < work->task.args.Copy.n_burst; i++) {
        Piece burst = burst_of(&work->task, i);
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
        mirror = &poller->mirrors[(poller->copies - 1) %
                                  MIRRORS]; /* vector code may have used any of it */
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

/* A write that leaves the bytes as they were cannot end a loop that they did not end. */
static bool changes(const View *view, size_t i)
{
    const Version *version = &view->watch->at[i];
    const uint8_t *after =
        i + 1 < view->watch->len ? version[1].before : view->gm->region->bytes + view->offset;
    for (uint32_t bytes = version->bytes & view->bytes; bytes; bytes &= bytes - 1)
        if (after[__builtin_ctz(bytes)] != version->before[__builtin_ctz(bytes)])
            return true;
    return false;
}

bool polls_rewrote_same(Launch *launch, RegionUse *gm, Range bytes, const Record *write)
{
    for (uint64_t block = bytes.start / BLOCK * BLOCK; block < bytes.end; block += BLOCK) {
        View view = {.watch = watch_of(launch, gm, block),
                     .gm = gm,
                     .offset = block,
                     .bytes = block_bytes(block, bytes.start, bytes.end)};
        size_t i = 0;
        while (i < view.watch->len && (view.watch->at[i].write.core != write->core ||
                                       view.watch->at[i].write.seq != write->seq))
            i++;
        if (i == view.watch->len || changes(&view, i))
            return false;
    }
    return true;
}

uint32_t polls_trip(const Core *core)
{
    return core->poller->trips;
}

/* How many versions the view would have seen after one step forward; 0 if it cannot take one. */
static size_t next_version(const View *view)
{
    for (size_t i = view->seen; i < view->watch->len && !view->frozen; i++)
        if (changes(view, i))
            return view->watch->at[i].hidden ? 0 : i + 1;
    return 0;
}

/* Words take turns, so that one busy writer is not followed further than the loop needs. */
static View *next_to_advance(const Poller *poller)
{
    View *best = NULL;
    vec_each (view, &poller->trip)
        if ((!best || (*view)->advances < best->advances) && next_version(*view))
            best = *view;
    return best;
}

static void resume(Core *core)
{
    core->poller->trip.len = 0;
    core->state = CORE_RUNNING;
}

static void advance(Core *core, View *view)
{
    Place place = {core->id, view->pc, 0};
    Finding *f = core->poller->loop->counts && !core->poller->loop->moves
                     ? finding_open(core->launch, RULE_ONE_OUTCOME, ASC_NOTE, place, place, 0)
                     : NULL;
    if (f) {
        finding_say(
            f, "this poll can also give up; only the outcome in which it succeeds was checked");
        finding_site(f, place, PIPE_S, "read", "polls");
    }
    const Poller *poller = core->poller;
    vec_each (other, &poller->trip) {
        bool together = poller->trip.len > MOST_SEPARATE_WORDS && (*other)->advances == 0;
        size_t next = *other != view && together ? next_version(*other) : 0;
        (*other)->offered = MAX((*other)->offered, next);
        (*other)->advances += next > 0;
    }
    view->offered = next_version(view);
    view->advances++;
    core->poller->idle_trips = 0;
    core->poller->endless = false;
    resume(core);
}

void polls_stepped(Core *core, uint32_t loop)
{
    Poller *poller = core->poller;
    poller->loop = &core->program->poll_loops.at[loop - 1];
    if (core->state != CORE_RUNNING)
        return;
    if (core->program->steps[core->pc].poll_loop != loop) {
        poller->episode++;
        poller->trips++;
        poller->trip.len = poller->idle_trips = 0;
    } else if (core->pc == poller->loop->header && poller->trip.len > 0) {
        poller->trips++;
        core->state = CORE_PARKED;
    }
}

bool polls_wake(Launch *launch)
{
    Core *chosen = NULL;
    View *best = NULL;
    launch_each_core (core, launch) {
        View *view = core->state == CORE_PARKED ? next_to_advance(core->poller) : NULL;
        if (view && (!best || view->advances < best->advances)) {
            chosen = core;
            best = view;
        }
    }
    if (chosen)
        advance(chosen, best);
    return chosen;
}

static uint64_t hash_on(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, MIN(8, size - at));
        hash = mix64(hash ^ word);
    }
    return hash;
}

static uint64_t fingerprint(const Core *core)
{
    uint64_t hash = hash_on(0, core->slots, core->program->registers * sizeof(uint64_t));
    hash = hash_on(hash, core->private, core->private_size);
    return hash_on(hash, core->memories.base[MEM_UB], core->dirty_end[MEM_UB]);
}

/* By the loop's text, or because the core has come back to an earlier state. A few trips are
 * allowed first, as a loop may test what the trip before it read. */
static bool is_endless(Core *core)
{
    Poller *poller = core->poller;
    uint64_t trips = ++poller->idle_trips, power = (uint64_t)1 << (63 - __builtin_clzll(trips));
    if (trips < 2 * LONGEST_PERIOD || trips - power > LONGEST_PERIOD)
        return false;
    if (trips == power)
        poller->fingerprint = fingerprint(core);
    bool may_refresh =
        poller->loop->invalidates && poller->trip.at[0]->frozen; /* on some later trip */
    return (poller->loop->endless && !may_refresh) ||
           (trips > power && poller->fingerprint == fingerprint(core));
}

bool polls_spin(Launch *launch)
{
    bool any = false;
    launch_each_core (core, launch) {
        if (core->state == CORE_PARKED && !core->poller->endless &&
            !(core->poller->endless = is_endless(core))) {
            resume(core);
            any = true;
        }
    }
    return any;
}

void polls_report_endless(Core *core)
{
    Launch *launch = core->launch;
    const View *view = core->poller->trip.at[0];
    Place place = {core->id, view->pc, 0};
    Finding *f = finding_open(launch, RULE_DEADLOCK, ASC_ERROR, place, place, 0);
    if (!f)
        return;
    f->memory = memory_name(MEM_GM);
    f->buffer = view->gm->name;
    finding_say(f, "%s polls %s for ever", core_name(launch, core->id),
                name_or_memory(f->buffer, MEM_GM));
    int64_t offset = (int64_t)view->offset;
    finding_site(f, place, ops[place_insn(launch, place)->op].pipe, "read",
                 "reads %s on every trip",
                 bytes_name(launch, MEM_GM, view->gm, offset + __builtin_ctz(view->bytes),
                            offset + 32 - __builtin_clz(view->bytes)));
    const Version *last = view->watch->len ? vec_last(view->watch) : NULL;
    if (last)
        finding_site(f, record_place(&last->write), lane_pipe(last->write.lane), "write",
                     "the last write there, by %s%s", core_name(launch, last->write.core),
                     last->hidden ? ", is still in its data cache" : "");
    if (view->frozen)
        finding_advise(f,
                       "the loop reads its own data cache; put %s of this very line in it, or read "
                       "past the cache",
                       spell_dcci(launch, place));
    else if (last && last->hidden)
        finding_advise(f, "after the store, %s", spell_dcci(launch, place));
    else if (launch->started < launch->blocks)
        finding_advise(
            f, "launch at most %u blocks: the later ones cannot start until these have ended",
            launch->capacity);
    else
        finding_advise(f, "no core that is still running writes a value that ends the loop");
}

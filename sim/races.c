#include "sim/races.h"

#include "sim/dispatch.h"
#include "sim/flow.h"
#include "sim/polls.h"
#include "sim/shuffle.h"
#include "sim/timing.h"
#include "sim/values.h"

enum { CLOBBER_AGE = 2, LONG_CHAIN_BYTES = 16 * 256, MAX_DEFERRED = 1 << 18 };

struct Races {
    Vec(Conflict) suspects; /* of the instruction in hand */
    Vec(Conflict) deferred;
    Map deferred_keys, consumed;
};

/* One span meeting one past. */
typedef struct {
    const Accessor *by;
    Memory memory;
    Records past;
    Range bytes;
    Record next;
    bool past_was_read, in_place, kept_sealed;
} Meeting;

Races *races_new(Launch *launch)
{
    Races *races = NEW(launch->pool, Races);
    races->deferred_keys.pool = races->consumed.pool = launch->pool;
    return races;
}

static Clock *clock_of(const Accessor *by)
{
    return &by->core->pipes[lane_pipe(by->record.lane)].clock;
}

static bool knows(const Core *core, const Clock *clock, const Record *record, uint32_t seq)
{
    return clock_lanes(clock, core->id, record->core)->at[record->lane] >= seq;
}

static bool same_agent(const Record *a, const Record *b)
{
    return a->core == b->core && a->lane == b->lane;
}

static bool finished(const Accessor *by, const Record *record)
{
    if (record_is_scalar(record) && same_agent(record, &by->record))
        return true;
    return knows(by->core, clock_of(by), record, record->seq);
}

/* Whether the write had reached memory, as far as the clock knows. */
static bool reached_memory(const Accessor *by, const Clock *clock, const Record *write)
{
    if (record_is_scalar(write) && same_agent(write, &by->record))
        return !(write->flags & IS_DIRTY) || by->record.flags & IS_CACHED;
    return !(write->flags & IS_DIRTY) &&
           knows(by->core, clock, write, MAX(write->seq, write->flushed));
}

static const Clock *clock_at_fill(const Accessor *by)
{
    return by->line ? &by->core->fills.at[by->line->fill] : clock_of(by);
}

static bool writes(const Record *record)
{
    return record->kind == RECORD_WRITE || record->kind == RECORD_ATOMIC;
}

static ConflictKind judge(const Accessor *by, const Record *earlier, const Record *later)
{
    if (earlier->kind == RECORD_LINE || later->kind == RECORD_LINE) {
        const Clock *clock = later->kind == RECORD_LINE ? clock_at_fill(by) : clock_of(by);
        return reached_memory(by, clock, earlier) ? CONFLICT_NONE : CONFLICT_SHARED_LINE;
    }
    if (!finished(by, earlier))
        return CONFLICT_RACE;
    if (!writes(earlier) || !((earlier->flags | later->flags) & IS_CACHED))
        return CONFLICT_NONE;
    if (!reached_memory(by, clock_of(by), earlier))
        return CONFLICT_UNFLUSHED;
    if (later->kind == RECORD_READ && !reached_memory(by, clock_at_fill(by), earlier))
        return CONFLICT_STALE_LINE;
    return CONFLICT_NONE;
}

static Conflict conflict_with(const Meeting *m, ConflictKind kind, const Record *earlier)
{
    return (Conflict){
        .kind = kind,
        .earlier = *earlier,
        .later = m->next,
        .memory = m->memory,
        .gm = m->memory == MEM_GM ? m->by->gm : NULL,
        .bytes = m->bytes,
        .fill_pc = m->by->line ? m->by->line->fill_pc : m->next.pc,
        .heard = *clock_lanes(clock_of(m->by), m->next.core, earlier->core),
        .severity = ASC_ERROR,
    };
}

/* Order that hardware gives with no sync. */
static bool hardware_orders(const Meeting *m, const Record *earlier)
{
    if (earlier->core != m->next.core || record_is_scalar(earlier))
        return false;
    if (earlier->lane != m->next.lane)
        return m->memory == MEM_L0C && earlier->flags & m->next.flags & HAS_UNIT_FLAG;
    /* The vendor's Fixpipe loads the next table into FB straight after the copy that read the last.
     */
    return m->memory == MEM_SPR || (m->memory == MEM_L0C && earlier->flags & IS_LARGE_MAD) ||
           (m->memory == MEM_FB && earlier->kind == RECORD_READ);
}

static void compare(Meeting *m, const Record *earlier)
{
    Launch *launch = m->by->core->launch;
    ConflictKind kind = judge(m->by, earlier, &m->next);
    if (kind == CONFLICT_RACE && hardware_orders(m, earlier))
        shuffle_require(launch, earlier);
    else if (kind != CONFLICT_NONE)
        vec_push(launch->pool, &launch->races->suspects, conflict_with(m, kind, earlier));
    bool follows =
        m->next.kind == RECORD_READ ? kind == CONFLICT_NONE : earlier->core == m->next.core;
    if (m->memory == MEM_GM && earlier->kind == RECORD_WRITE && follows)
        m->next.flags |= FOLLOWS_WRITE;
}

static void defer(Launch *launch, const Conflict *c)
{
    Races *races = launch->races;
    bool by_word = c->kind == CONFLICT_RACE; /* each word and reader may turn out to be polled */
    uint32_t reader = c->earlier.kind == RECORD_READ ? c->earlier.core : c->later.core;
    uint64_t key[] = {c->kind * 4 + c->severity,
                      c->earlier.pc,
                      c->later.pc,
                      (uintptr_t)c->gm,
                      by_word ? c->bytes.start : c->third.buffer,
                      by_word ? reader : 0};
    if ((*map_slot(&races->deferred_keys, key, sizeof key))++ > 0)
        return;
    if (races->deferred.len == MAX_DEFERRED)
        fail(ASC_LIMIT, "more than %d unordered accesses await the end of the launch",
             MAX_DEFERRED);
    vec_push(launch->pool, &races->deferred, *c);
}

/* Each meet_ function returns whether the old record is still needed. */

static bool meet_clobbered(Meeting *m, Record *old)
{
    bool same_buffer = old->buffer == m->next.buffer;
    if (same_buffer && (m->next.kind == RECORD_READ || m->next.flags & IS_UPDATE)) {
        Conflict conflict = conflict_with(m, CONFLICT_CLOBBER, old);
        for (size_t i = 0; i < m->past.len; i++)
            if (m->past.at[i].kind == RECORD_WRITE)
                conflict.third = m->past.at[i];
        if (conflict.third.buffer)
            defer(m->by->core->launch, &conflict);
        return false;
    }
    return m->next.kind == RECORD_READ ||
           (!same_buffer && m->next.buffer && ++old->age < CLOBBER_AGE);
}

static bool same_extent(const Launch *launch, uint32_t a, uint32_t b)
{
    const Buffer *x = &launch->buffers.at[a - 1].buffer, *y = &launch->buffers.at[b - 1].buffer;
    return x->offset == y->offset && x->size == y->size;
}

/* Two names for one extent are views of one buffer, unless a write through one is lost. */
static bool becomes_clobbered(const Meeting *m, Record *old)
{
    if (old->kind != RECORD_WRITE || !old->buffer || !m->next.buffer ||
        old->buffer == m->next.buffer || m->in_place)
        return false;
    if (m->past_was_read && same_extent(m->by->core->launch, old->buffer, m->next.buffer))
        return false;
    old->kind = RECORD_CLOBBERED;
    old->flags |= m->past_was_read ? WAS_READ : 0;
    return true;
}

/* One of two accesses that cannot conflict with each other stands for both, if whatever is
 * unordered with the old is also unordered with the new. Of those that nothing can ever be ordered
 * after, one is enough. */
static bool meet_peer(Meeting *m, const Record *old)
{
    if (same_agent(old, &m->next))
        return false;
    if (old->core != m->next.core && m->by->core->launch->sealed[old->core / BLOCK_CORES]) {
        bool first = !m->kept_sealed;
        m->kept_sealed = true;
        return first;
    }
    return old->kind == RECORD_LINE || !finished(m->by, old);
}

static bool meet_line(Meeting *m, Record *old)
{
    if (old->kind == m->next.kind)
        return meet_peer(m, old);
    if (writes(old) || writes(&m->next))
        compare(m, old);
    return m->next.kind != RECORD_WRITE;
}

static bool meet(Meeting *m, Record *old)
{
    const Record *next = &m->next;
    if (old->kind == RECORD_CLOBBERED)
        return meet_clobbered(m, old);
    if (old->kind == RECORD_LINE || next->kind == RECORD_LINE)
        return meet_line(m, old);
    if (same_agent(old, next) && old->seq == next->seq && !record_is_scalar(old))
        return false; /* another operand of the same instruction */
    if (old->kind == RECORD_READ && next->kind == RECORD_READ)
        return meet_peer(m, old);
    if (old->kind == RECORD_ATOMIC && next->kind == RECORD_ATOMIC && old->atomic == next->atomic) {
        if (dtype_is_float(next->atomic / 4) && next->atomic % 4 == ATOMIC_ADD &&
            !finished(m->by, old)) {
            Conflict conflict = conflict_with(m, CONFLICT_NONE, old);
            report_atomic_order(m->by->core->launch, &conflict);
        }
        return meet_peer(m, old);
    }
    compare(m, old);
    if (next->kind == RECORD_WRITE)
        return becomes_clobbered(m, old);
    /* A fixpipe that waited for the unit flag has seen the mad finish, and stands in for it. */
    return !(m->memory == MEM_L0C && old->flags & next->flags & HAS_UNIT_FLAG);
}

static void require_values(const Meeting *m)
{
    Launch *launch = m->by->core->launch;
    const Record *next = &m->next;
    bool reads =
        next->kind == RECORD_READ || next->kind == RECORD_ATOMIC || next->flags & IS_UPDATE;
    bool written = false;
    if (!reads || next->flags & IS_SKIPPED)
        return;
    for (const Record *old = m->past.at; old < m->past.at + m->past.len; old++) {
        if (writes(old) && old->flags & IS_SKIPPED)
            values_require(launch->values, record_place(old));
        written |= old->kind == RECORD_WRITE;
    }
    if (m->memory == MEM_GM && !written)
        values_check_input(launch, m->by->gm, record_place(next));
}

static size_t transition(void *context, Records past, Range bytes, Record *out)
{
    Meeting *m = context;
    m->past = past;
    m->bytes = bytes;
    m->next = m->by->record;
    m->past_was_read = m->kept_sealed = false;
    m->in_place = m->next.flags & IS_UPDATE;
    for (const Record *old = past.at; old < past.at + past.len; old++) {
        m->past_was_read |= old->kind == RECORD_READ;
        m->in_place |=
            old->kind == RECORD_READ && old->seq == m->next.seq && !record_is_scalar(old);
    }
    if (m->by->core->launch->values)
        require_values(m);
    size_t kept = 0;
    for (size_t i = 0; i < past.len; i++) {
        out[kept] = past.at[i];
        kept += meet(m, &out[kept]);
    }
    out[kept] = m->next;
    return kept + 1;
}

void races_access(const Accessor *accessor, const Span *span)
{
    Meeting meeting;
    meeting.by = accessor;
    meeting.memory = span->memory;
    History *history =
        span->memory == MEM_GM ? accessor->gm->history : accessor->core->history[span->memory];
    history_update(history, span, transition, &meeting);
}

typedef struct {
    uint32_t core, seq;
} WriteBack;

static size_t mark_written_back(void *context, Records past, Range bytes, Record *out)
{
    (void)bytes;
    const WriteBack *by = context;
    for (size_t i = 0; i < past.len; i++) {
        out[i] = past.at[i];
        if (out[i].core == by->core && out[i].flags & IS_DIRTY) {
            out[i].flags &= ~(uint32_t)IS_DIRTY;
            out[i].flushed = by->seq;
        }
    }
    return past.len;
}

void races_write_back(Core *core, RegionUse *gm, const Span *span, uint32_t seq)
{
    history_update(gm->history, span, mark_written_back, &(WriteBack){core->id, seq});
}

/* The vendor's compiler orders V against V, and S against any pipe, in tensor code on an AIV. */
static bool compiler_owes(const Core *core, const Conflict *c)
{
    const Record *a = &c->earlier, *b = &c->later;
    if (!core->launch->auto_sync || core->kind != CORE_AIV || a->core != b->core ||
        !(a->flags & b->flags & IS_TENSOR_API) || a->seq > b->seq)
        return false;
    return record_is_scalar(a) || record_is_scalar(b) || (a->lane == PIPE_V && b->lane == PIPE_V);
}

/* The barrier or the pair is really inserted: it orders other things too, and it takes time. */
static void insert_sync(const Accessor *by, Pipe from)
{
    Core *core = by->core;
    Pipe to = lane_pipe(by->record.lane);
    Clock published =
        pipe_publish(core, from, from == PIPE_S ? by->record.seq : core->pipes[from].last);
    clock_join(core->pool, clock_of(by), &published);
    clock_drop(&published);
    if (by->record.seq >= core->seq) /* an order that had to queue has been timed already */
        timing_implied_sync(core, from, to);
}

static bool load_is_consumed(Launch *launch, const Record *load, const Record *write)
{
    const Program *program = &launch->programs[id_kind(load->core)];
    uint32_t later = load->core == write->core ? write->pc : program->length - 1;
    uint32_t key[] = {id_kind(load->core), load->pc, later};
    uint64_t *known = map_slot(&launch->races->consumed, key, sizeof key);
    if (!*known)
        *known = 1 + flow_load_is_consumed(program, launch->pool, load->pc, later);
    return *known == 2;
}

/* A scalar load that was dispatched before the write. */
static bool is_overwritten_load(const Conflict *c)
{
    const Record *load = &c->earlier;
    uint32_t dispatched = load->core == c->later.core ? c->later.seq : lanes_dispatched(&c->heard);
    return load->kind == RECORD_READ && record_is_scalar(load) && load->seq <= dispatched;
}

/* A long vector result that the next instruction takes whole, within one trip of any loop. */
static bool is_long_chain(const Conflict *c)
{
    const Record *a = &c->earlier, *b = &c->later;
    return a->core == b->core && a->lane == PIPE_V && b->lane == PIPE_V &&
           a->kind == RECORD_WRITE && (b->kind == RECORD_READ || b->flags & IS_UPDATE) &&
           a->flags & b->flags & IS_CONTIGUOUS && a->start == b->start && a->length == b->length &&
           a->length >= LONG_CHAIN_BYTES && a->pc < b->pc;
}

/* An instruction that works in place meets an earlier write twice, which is one mistake. */
static bool repeats_a_read(const Races *races, const Conflict *c)
{
    vec_each (other, &races->suspects)
        if (other < c && other->kind == CONFLICT_RACE && other->later.kind == RECORD_READ &&
            c->later.kind == RECORD_WRITE && other->memory == c->memory &&
            same_agent(&other->earlier, &c->earlier) && other->earlier.seq == c->earlier.seq &&
            other->earlier.pc == c->earlier.pc)
            return true;
    return false;
}

/* A race that is one only by our assumptions is not an error. */
static void weigh(const Core *core, Conflict *c)
{
    const Record *earlier = &c->earlier;
    if (is_overwritten_load(c)) {
        c->severity = ASC_WARNING;
        c->caveat = "a scalar load probably ends before later instructions start, but that is not "
                    "documented";
    } else if (is_long_chain(c)) {
        c->severity = ASC_NOTE;
        c->caveat = "one production compiler leaves this barrier out after 16 or more repeats over "
                    "the same bytes; the vendor does not promise that it is safe";
    } else if (earlier->core != core->id &&
               remote_lanes(core->hinted, earlier->core)->at[earlier->lane] >= earlier->seq) {
        c->severity = ASC_WARNING;
        c->caveat = "this is safe only if a barrier on one pipe also holds up the scalar signal "
                    "after it, which is not documented";
    }
}

static void settle_race(Core *core, Conflict *c)
{
    Launch *launch = core->launch;
    uint32_t flags = c->earlier.flags | c->later.flags;
    if (is_overwritten_load(c) && load_is_consumed(launch, &c->earlier, &c->later))
        return;
    if (c->earlier.flags & IS_SIGNAL &&
        polls_observed(launch, c->gm, c->bytes, core->id, &c->earlier))
        return;
    c->signal = polls_last_signal(launch, core->id, c->earlier.core);
    weigh(core, c);
    if (c->severity != ASC_ERROR)
        shuffle_require(launch, &c->earlier);
    if (flags & IS_SIGNAL && (c->earlier.core != c->later.core || flags & IS_POLL))
        defer(launch, c);
    else
        report_race(launch, core, c);
}

uint32_t last_access(const Core *core, unsigned lane, uint32_t seq)
{
    uint32_t count = core->accessed_count[lane];
    for (uint32_t i = count; i-- > count - MIN(count, RECENT_ACCESSES);)
        if (core->accessed[lane][i % RECENT_ACCESSES] <= seq)
            return core->accessed[lane][i % RECENT_ACCESSES];
    return count > RECENT_ACCESSES ? seq : 0;
}

static void note_access(Core *core, const Record *record)
{
    uint32_t *count = &core->accessed_count[record->lane], *recent = core->accessed[record->lane];
    if (*count == 0 || recent[(*count - 1) % RECENT_ACCESSES] != record->seq)
        recent[(*count)++ % RECENT_ACCESSES] = record->seq;
}

void races_settle(const Accessor *accessor)
{
    note_access(accessor->core, &accessor->record);
    Launch *launch = accessor->core->launch;
    Races *races = launch->races;
    vec_each (c, &races->suspects)
        if (c->kind == CONFLICT_RACE && compiler_owes(accessor->core, c) &&
            !finished(accessor, &c->earlier))
            insert_sync(accessor, lane_pipe(c->earlier.lane));
    vec_each (c, &races->suspects) {
        c->kind = judge(accessor, &c->earlier, &c->later);
        if (c->kind == CONFLICT_RACE && !repeats_a_read(races, c))
            settle_race(accessor->core, c);
        else if (c->kind > CONFLICT_RACE &&
                 !(c->later.flags & IS_POLL && c->earlier.flags & IS_SIGNAL))
            report_cache(launch, c);
    }
    races->suspects.len = 0;
}

/* A polling protocol races on its words by design. But another core's plain read of one still
 * races, and so does a write that can wipe out a signal. */
static bool is_part_of_protocol(Launch *launch, const Conflict *c)
{
    if (writes(&c->earlier) && writes(&c->later))
        return polls_cover(launch, c->gm, c->bytes, ANY_CORE) && c->earlier.kind == c->later.kind &&
               polls_rewrote_same(launch, c->gm, c->bytes, &c->later);
    return polls_cover(launch, c->gm, c->bytes,
                       writes(&c->earlier) ? c->later.core : c->earlier.core);
}

void races_finish(Launch *launch)
{
    vec_each (c, &launch->races->deferred) {
        launch->tick++;
        if (c->kind == CONFLICT_CLOBBER && launch->buffers.at[c->third.buffer - 1].was_read)
            report_clobber(launch, c);
        else if (c->kind == CONFLICT_RACE && !is_part_of_protocol(launch, c))
            report_race(launch, NULL, c);
    }
}

/* races.c - an access meets the past of its bytes: what conflicts, and what is still worth keeping.
 */
#include "sim/conflicts.h"
#include "sim/shuffle.h"
#include "sim/values.h"

enum { CLOBBER_AGE = 2 };

/* One span meeting one past. */
typedef struct {
    const Accessor *by;
    Memory memory;
    Records past;
    Range bytes;
    Record next;
    bool past_was_read, in_place, kept_sealed;
} Meeting;

static bool knows(const Core *core, const Clock *clock, const Record *record, uint32_t seq)
{
    return clock_lanes(clock, core->id, record->core)->at[record->lane] >= seq;
}

inline bool access_finished(const Accessor *by, const Record *record)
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

inline ConflictKind conflict_between(const Accessor *by, const Record *earlier, const Record *later)
{
    if (earlier->kind == RECORD_LINE || later->kind == RECORD_LINE) {
        const Clock *clock = later->kind == RECORD_LINE ? clock_at_fill(by) : clock_of(by);
        return reached_memory(by, clock, earlier) ? CONFLICT_NONE : CONFLICT_SHARED_LINE;
    }
    if (!access_finished(by, earlier))
        return CONFLICT_RACE;
    if (!record_writes(earlier) || !((earlier->flags | later->flags) & IS_CACHED))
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
        .gm = m->memory == MEM_GM || m->memory == MEM_SSB ? m->by->gm : NULL,
        .bytes = m->bytes,
        .fill_pc = m->by->line ? m->by->line->fill_pc : m->next.pc,
        .heard = *clock_lanes(clock_of(m->by), m->next.core, earlier->core),
        .severity = ASC_ERROR,
    };
}

/* Order that hardware gives with no sync. */
static bool hardware_orders(const Meeting *m, const Record *earlier)
{
    if (m->memory == MEM_SPR && spr_is_interlocked(m->bytes.start))
        return true;
    if (earlier->core != m->next.core || record_is_scalar(earlier))
        return false;
    if (earlier->lane != m->next.lane)
        return m->memory == MEM_L0C && earlier->flags & m->next.flags & HAS_UNIT_FLAG;
    /* The vendor's Fixpipe loads the next table into FB straight after the copy that read the last.
     */
    return m->memory == MEM_SPR || (m->memory == MEM_L0C && earlier->flags & IS_LARGE_MAD) ||
           (m->memory == MEM_FB && earlier->kind == RECORD_READ);
}

static bool is_shared(const Launch *launch, Memory memory)
{
    return memory == MEM_GM || launch->family->shared >> memory & 1;
}

static inline void compare(Meeting *m, const Record *earlier)
{
    Launch *launch = m->by->core->launch;
    ConflictKind kind = conflict_between(m->by, earlier, &m->next);
    if (kind == CONFLICT_RACE && hardware_orders(m, earlier))
        shuffle_require(launch, earlier);
    else if (kind != CONFLICT_NONE)
        vec_push(launch->pool, &launch->races->suspects, conflict_with(m, kind, earlier));
    bool follows =
        m->next.kind == RECORD_READ ? kind == CONFLICT_NONE : earlier->core == m->next.core;
    if (is_shared(launch, m->memory) && earlier->kind == RECORD_WRITE && follows)
        m->next.flags |= FOLLOWS_WRITE;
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
            conflict_defer(m->by->core->launch, &conflict);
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
    return old->kind == RECORD_LINE || !access_finished(m->by, old);
}

static bool meet_line(Meeting *m, Record *old)
{
    if (old->kind == m->next.kind)
        return meet_peer(m, old);
    if (record_writes(old) || record_writes(&m->next))
        compare(m, old);
    return m->next.kind != RECORD_WRITE;
}

static inline bool meet(Meeting *m, Record *old)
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
            !access_finished(m->by, old)) {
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

void races_require_values(Launch *launch, Records past, const RegionUse *gm, Place reader)
{
    bool written = false;
    for (const Record *old = past.at; old < past.at + past.len; old++) {
        if (record_writes(old) && old->flags & IS_SKIPPED)
            values_require(launch->values, record_place(old));
        written |= old->kind == RECORD_WRITE;
    }
    if (gm && !written)
        values_check_input(launch, gm, reader);
}

static void require_values(const Meeting *m)
{
    const Record *next = &m->next;
    bool reads =
        next->kind == RECORD_READ || next->kind == RECORD_ATOMIC || next->flags & IS_UPDATE;
    if (reads && !(next->flags & IS_SKIPPED))
        races_require_values(m->by->core->launch, m->past, m->memory == MEM_GM ? m->by->gm : NULL,
                             record_place(next));
}

/* For crew.h. A read follows another block's only if it is to stand for that one from now on. */
static bool must_follow(const Meeting *m, const Record *other, bool is_kept)
{
    return other->kind != RECORD_READ || m->next.kind != RECORD_READ ||
           (!is_kept && !m->by->core->launch->sealed[other->core / BLOCK_CORES]);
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
        m->in_place |= old->kind == RECORD_READ && old->seq == m->next.seq &&
                       old->core == m->next.core && !record_is_scalar(old);
    }
    if (m->by->core->launch->values)
        require_values(m);
    size_t kept = 0;
    for (size_t i = 0; i < past.len; i++) {
        out[kept] = past.at[i];
        bool is_kept = meet(m, &out[kept]);
        if (past.at[i].core / BLOCK_CORES != m->next.core / BLOCK_CORES)
            m->by->core->launch->met_other_block |= must_follow(m, &past.at[i], is_kept);
        kept += is_kept;
    }
    out[kept] = m->next;
    return kept + 1;
}

void races_access(const Accessor *accessor, const Span *span)
{
    Meeting meeting;
    meeting.by = accessor;
    meeting.memory = memory_at_home(span->memory);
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

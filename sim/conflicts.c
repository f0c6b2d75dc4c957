/* conflicts.c - what becomes of a conflict: automatic sync, a lesser severity, or a finding. */
#include "sim/conflicts.h"

#include "sim/dispatch.h"
#include "sim/flow.h"
#include "sim/holds.h"
#include "sim/logbook.h"
#include "sim/polls.h"
#include "sim/shuffle.h"
#include "sim/timing.h"

enum { LONG_CHAIN_BYTES = 16 * 256, MAX_DEFERRED = 1 << 18 };

Races *races_new(Launch *launch)
{
    Races *races = NEW(launch->pool, Races);
    races->deferred_keys.pool = races->consumed.pool = launch->pool;
    return races;
}

void conflict_defer(Launch *launch, const Conflict *c)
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
    /* The scalar unit may have learned more since it dispatched this order. */
    Clock published =
        from == PIPE_S
            ? (Clock){.own.at = {[PIPE_S] = by->record.seq, [LANE_SCALAR_GM] = by->record.seq}}
            : pipe_publish(core, from, core->pipes[from].last);
    clock_join(core->pool, clock_of(by), &published);
    clock_drop(&published);
    if (core->launch->inquiry)
        core->launch->inquiry->automatic_syncs++;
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
    if (c->severity != ASC_ERROR && !launch->holds)
        shuffle_require(launch, &c->earlier);
    if (flags & IS_SIGNAL && (c->earlier.core != c->later.core || flags & IS_POLL))
        conflict_defer(launch, c);
    else
        report_race(launch, core, c);
}

static void tell_inquiry(const Accessor *by)
{
    Deed access = deed_of_record(&by->record);
    if (access.pipe == PIPE_S)
        logbook_deed(by->core->launch->inquiry, access);
    if (by->core->launch->holds)
        holds_pass(by->core, access);
}

void races_settle(const Accessor *accessor)
{
    trail_add(&accessor->core->accesses[accessor->record.lane], accessor->record.seq);
    Launch *launch = accessor->core->launch;
    Races *races = launch->races;
    if (launch->inquiry)
        tell_inquiry(accessor);
    vec_each (c, &races->suspects)
        if (c->kind == CONFLICT_RACE && compiler_owes(accessor->core, c) &&
            !access_finished(accessor, &c->earlier))
            insert_sync(accessor, lane_pipe(c->earlier.lane));
    vec_each (c, &races->suspects) {
        c->kind = conflict_between(accessor, &c->earlier, &c->later);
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
    if (record_writes(&c->earlier) && record_writes(&c->later))
        return polls_cover(launch, c->gm, c->bytes, ANY_CORE) && c->earlier.kind == c->later.kind &&
               polls_rewrote_same(launch, c->gm, c->bytes, &c->later);
    return polls_cover(launch, c->gm, c->bytes,
                       record_writes(&c->earlier) ? c->later.core : c->earlier.core);
}

void races_finish(Launch *launch)
{
    vec_each (c, &launch->races->deferred) {
        launch->tick++;
        if (c->kind == CONFLICT_CLOBBER && launch->buffers.at[c->third.buffer - 1].was_read)
            report_clobber(launch, c);
        else if (c->kind == CONFLICT_RACE && !is_part_of_protocol(launch, c))
            report_race(launch, NULL, c);
        else if (c->kind == CONFLICT_RACE && record_writes(&c->earlier) && record_writes(&c->later))
            report_either_signal(launch, c);
    }
}

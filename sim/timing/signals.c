/* signals.c - what processors wait for from each other: cross-core flags, and writes that a poll
 * has seen. */
#include "sim/cross.h"
#include "sim/timing/model.h"

/* Only a kernel that sets flags and never waits gathers more. */
enum { KEPT_MOMENTS = 1024 };

void moments_push(Pool *pool, Moments *moments, Moment moment)
{
    if (fifo_count(moments) < KEPT_MOMENTS)
        fifo_push(pool, moments, moment);
}

static void arrive(Processor *p, unsigned counter, Moment moment)
{
    moments_push(p->timing->pool, &p->cross[counter].arrived, moment);
    schedule_wake(p);
}

void signal_send(Processor *p, const Event *event, Moment sent)
{
    Timing *timing = p->timing;
    unsigned mode = event->peer;
    if (mode == MODE_INTRA_BLOCK) {
        CounterId other = cross_other_end((CounterId){p->core, event->id});
        arrive(&p->slot->processors[other.core % BLOCK_CORES], other.counter, sent);
        return;
    }
    Processor *first = mode == 0 ? timing->processors : p->slot->processors;
    Processor *end = first + (mode == 0 ? timing->processor_count : timing->block_cores);
    moments_push(timing->pool, &p->cross[event->id].sent[mode], sent);
    for (const Processor *other = first; other < end; other++)
        if (other->kind == p->kind && fifo_count(&other->cross[event->id].sent[mode]) == 0)
            return;

    Moment round = {0};
    for (Processor *other = first; other < end; other++) {
        Moments *sets = &other->cross[event->id].sent[mode];
        if (other->kind == p->kind) {
            round = later(round, *fifo_front(sets));
            fifo_pop(sets);
        }
    }
    for (Processor *other = first; other < end; other++)
        if (cross_reaches(p->core, other->core, mode))
            arrive(other, event->id, round);
}

static RecentWrite *recent_write(const Timing *timing, WriteId id)
{
    return &timing->writes[mix64(((uint64_t)id.core << 32 | id.seq) * PIPE_COUNT + id.pipe) %
                           RECENT_WRITES];
}

void signal_wake_polls(Timing *timing)
{
    if (!timing->writes)
        return;
    timing_each_processor (p, timing)
        if (timing->launch->holds ||
            (p->queued >> PIPE_S & 1 &&
             fifo_front(&p->tracks[PIPE_S].queue)->event.kind == EVENT_POLL))
            schedule_wake(p);
}

void signal_written(Processor *p, const Event *event, Moment end)
{
    WriteId id = {p->core, event->seq, event->pipe};
    if (!p->timing->writes)
        return;
    *recent_write(p->timing, id) = (RecentWrite){id, end};
    signal_wake_polls(p->timing);
}

static bool is_still_to_come(const Timing *timing, WriteId id)
{
    if (id.core / BLOCK_CORES >= timing->placed)
        return true;
    timing_each_processor (p, timing) {
        if (!p->timer || p->core != id.core)
            continue;
        const Track *track = &p->tracks[id.pipe];
        return p->seq < id.seq || (p->flying >> id.pipe & 1 && track->flight.event.seq <= id.seq) ||
               (p->queued >> id.pipe & 1 && fifo_front(&track->queue)->event.seq <= id.seq);
    }
    return false;
}

/* A write that has been timed and forgotten is long past. */
static bool take_write(const Timing *timing, WriteId id, Moment *arrival)
{
    const RecentWrite *write = recent_write(timing, id);
    bool known = write->id.core == id.core && write->id.seq == id.seq && write->id.pipe == id.pipe;
    *arrival = known ? write->end : (Moment){0};
    return known || !is_still_to_come(timing, id);
}

bool signal_take(Processor *p, const Event *event, Moment *arrival)
{
    if (event->kind == EVENT_POLL || event->kind == EVENT_HOLD)
        return take_write(p->timing, event->detail->awaited, arrival);
    Moments *arrived = &p->cross[event->id].arrived;
    if (fifo_count(arrived) == 0)
        return false;
    *arrival = *fifo_front(arrived);
    fifo_pop(arrived);
    return true;
}

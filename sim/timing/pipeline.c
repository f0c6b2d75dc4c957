/* pipeline.c - takes one processor's events through its scalar unit and its pipes.
 *
 * The scalar unit is the track of pipe S. It dispatches each event to the queue of a track, its own
 * included, and goes on while its own is empty. A track takes the front of its queue as soon as all
 * the moments that this depends on are known, however far in the future they lie. */
#include "sim/timing/model.h"

enum { EVENTS_IN_A_TURN = 256 };

/* Slices that are of no order have ids above all those of slice_id(). */
#define UNNUMBERED ((uint64_t)1 << 52)

static inline uint32_t step_of(Processor *p, const Event *event, Stage stage, Moment cause)
{
    Timing *timing = p->timing;
    bool scalar = stage == STAGE_SCALAR;
    uint64_t slice = event->automatic || stage > STAGE_SCALAR
                         ? UNNUMBERED + timing->unnumbered++
                         : slice_id(p->core, event->seq, scalar);
    return path_step(&timing->path, cause, site_index(p->kind, event->pc, scalar), slice);
}

/* Enters a slice on the path and on the timeline, and returns its end. */
static inline Moment record(Processor *p, const Event *event, Stage stage, Moment cause,
                            double start, double end)
{
    uint32_t step = step_of(p, event, stage, cause);
    if (p->timing->launch->options.observer)
        slice_tell(p, event, stage, step, start, end);
    return (Moment){end, step};
}

static void discard(Processor *p, const Event *event)
{
    if (event->detail)
        detail_release(p->timing, event->detail);
}

/* Events on their tracks */

/* A wait from `reached` for what came about at `cause`. Returns when it is over. */
static inline Moment hold(Processor *p, const Event *event, Stage stage, Moment reached,
                          Moment cause)
{
    Track *track = &p->tracks[event->pipe];
    Moment over = record(p, event, stage, cause, reached.at, MAX(reached.at, cause.at));
    if (cause.at <= reached.at)
        return reached;
    Ledger *ledger = ledger_of(p, event);
    ledger->cycles[LOSS_WAIT] += MAX(0, cause.at - MAX(reached.at, track->done.at));
    ledger->pipe = event->pipe;
    ledger->waits_for_core = event->kind >= EVENT_CROSS_WAIT && event->pipe == PIPE_S;
    return over;
}

static void finish_work(Processor *p, const Event *event, Moment start, double ready, double end)
{
    Track *track = &p->tracks[event->pipe];
    end = MAX(end, track->done.at); /* a pipe finishes in order */
    track->busy += end - MAX(start.at, track->done.at);
    track->done = record(p, event, STAGE_ITSELF, start, start.at, end);
    track->ready = (Moment){ready, track->done.step};
    if (event->flips)
        units_flip(p->unit_flags, event, start.at,
                   event->pipe == PIPE_M ? track->done : track->ready);
    if (p->timing->launch->holds)
        signal_written(p, event, track->done);
    discard(p, event);
}

/* MTE2 may not have been timed up to `at` yet; then a copy that has started is taken to last. */
static bool l1_is_being_written(const Processor *p, double at)
{
    const Track *mte2 = &p->tracks[PIPE_MTE2];
    return p->flying >> PIPE_MTE2 & 1 ? mte2->flight.start.at <= at
                                      : mte2->flight.start.at <= at && at < mte2->done.at;
}

static Moment start_work(Processor *p, const Event *event, Moment start)
{
    Track *track = &p->tracks[event->pipe];
    if (event->alone)
        start = later(start, track->done);
    Moment allowed = event->has_unit_flag ? units_allow(p->unit_flags, event, start) : start;
    if (allowed.at > start.at) {
        /* The profiler counts a fixpipe as busy while it waits for its blocks. */
        if (event->pipe == PIPE_FIX)
            track->busy += MAX(0, allowed.at - MAX(start.at, track->done.at));
        start = hold(p, event, STAGE_UNIT_FLAG, start, allowed);
    }
    if (event->detail && event->detail->transfer.stamps) {
        track->flight = (Flight){*event, start, .next = start.at};
        p->flying |= 1U << event->pipe;
        return start;
    }
    double gap = event->gap;
    if (event->pipe == PIPE_MTE1 && l1_is_being_written(p, start.at))
        gap *= p->timing->rates->l1_shared_cost;
    finish_work(p, event, start, start.at + gap, start.at + gap + (event->latency - event->gap));
    return start;
}

/* A set does not hold its pipe, but fires only when the work before it has finished. */
static inline Moment fire(Processor *p, const Event *event, Moment reached, double latency)
{
    Moment cause = later(reached, p->tracks[event->pipe].done);
    Moment fired = record(p, event, STAGE_ITSELF, cause, cause.at, cause.at);
    return (Moment){fired.at + latency, fired.step};
}

static void raise_flag(Processor *p, const Event *event, Moment reached)
{
    Moments *flag = &p->flags[event->pipe][event->peer][event->id];
    p->asleep &= ~(1U << event->peer);
    if (!flag->at)
        vec_push(p->timing->pool, &p->flags_used, flag);
    moments_push(p->timing->pool, flag, fire(p, event, reached, p->timing->rates->flag_latency));
}

static void release_mutex(Processor *p, const Event *event, Moment reached)
{
    TimedMutex *mutex = &p->mutexes[event->id];
    if (event->pipe != mutex->releaser)
        mutex->handed_over = mutex->released;
    mutex->releaser = event->pipe;
    mutex->released =
        later(mutex->released, fire(p, event, reached, p->timing->rates->flag_latency));
    mutex->served++;
}

/* A release that comes early stays in its queue, which holds up the model but takes no time. */
static bool has_turn(const Processor *p, const Event *event)
{
    return event->turn <= p->mutexes[event->id].served;
}

static bool take_mutex(Processor *p, const Event *event, Moment *cause)
{
    TimedMutex *mutex = &p->mutexes[event->id];
    if (!has_turn(p, event))
        return false;
    *cause = event->pipe == mutex->releaser ? mutex->handed_over : mutex->released;
    return true;
}

static Moment all_done(const Processor *p)
{
    Moment done = {0};
    for (const Track *track = p->tracks; track < p->tracks + PIPE_COUNT; track++)
        done = later(done, later(track->done, track->ready));
    return done;
}

/* What a wait of any kind is waiting for; false if that is not known yet. */
static bool take_awaited(Processor *p, const Event *event, Moment *cause)
{
    Moments *flag;
    switch (event->kind) {
    case EVENT_WAIT:
        flag = &p->flags[event->peer][event->pipe][event->id];
        if (fifo_count(flag) == 0) {
            p->asleep |= 1U << event->pipe;
            return false;
        }
        *cause = *fifo_front(flag);
        fifo_pop(flag);
        return true;
    case EVENT_BARRIER:
        *cause = p->tracks[event->pipe].done;
        return true;
    case EVENT_DRAIN:
        *cause = all_done(p);
        return !p->flying && !(p->queued & ~(1U << PIPE_S));
    case EVENT_LOCK:
        return take_mutex(p, event, cause);
    default:
        p->listening |= 1U << event->pipe;
        return signal_take(p, event, cause);
    }
}

/* False if the event has to stay in the queue, which it never does if `forced`. */
static bool try_event(Processor *p, const Event *event, Moment dispatched, bool forced)
{
    Track *track = &p->tracks[event->pipe];
    Moment reached = track->ready = later(track->ready, dispatched), cause;
    switch (event->kind) {
    case EVENT_WORK:
        if (event->has_unit_flag && !forced && !units_are_known(p->unit_flags, event))
            return false;
        reached = start_work(p, event, reached);
        break;
    case EVENT_SET:
        raise_flag(p, event, reached);
        break;
    case EVENT_UNLOCK:
        if (!forced && !has_turn(p, event))
            return false;
        release_mutex(p, event, reached);
        break;
    case EVENT_CROSS_SET:
        signal_send(p, event, fire(p, event, reached, p->timing->rates->cross_core_latency));
        break;
    case EVENT_STORE:
        signal_written(p, event, reached);
        break;
    default:
        if (forced)
            cause = later(all_done(p), p->timing->end);
        else if (!take_awaited(p, event, &cause))
            return false;
        p->listening &= ~(1U << event->pipe);
        if (event->kind == EVENT_LOCK)
            p->mutexes[event->id].served++;
        reached = track->ready = hold(p, event, STAGE_ITSELF, reached, cause);
        discard(p, event);
    }
    track->left[track->taken++ % MAX_QUEUE_DEPTH] = reached;
    return true;
}

static inline bool try_front(Processor *p, Pipe pipe, bool forced)
{
    Track *track = &p->tracks[pipe];
    const Pending *front = fifo_front(&track->queue);
    if (!try_event(p, &front->event, front->dispatched, forced))
        return false;
    fifo_pop(&track->queue);
    if (fifo_count(&track->queue) == 0)
        p->queued &= ~(1U << pipe);
    return true;
}

static unsigned free_pipes(const Processor *p)
{
    return p->queued & ~(p->flying | p->asleep);
}

/* The last pipe goes first, so that MTE2 is timed as far as it can be when MTE1 asks about it. */
static inline void pump(Processor *p)
{
    for (unsigned failed = 0; free_pipes(p) & ~failed;) {
        Pipe pipe = (Pipe)(31 - __builtin_clz(free_pipes(p) & ~failed));
        failed = try_front(p, pipe, false) ? 0 : failed | 1U << pipe;
    }
}

/* The scalar unit */

/* Returns when it has reached the event. */
static inline Moment run_scalar(Processor *p, const Event *event)
{
    Track *scalar = &p->tracks[PIPE_S];
    if (!event->automatic)
        p->seq = event->seq;
    if (event->scalar == 0)
        return scalar->ready;
    Moment start = scalar->ready;
    scalar->busy += event->scalar;
    return scalar->ready =
               record(p, event, STAGE_SCALAR, start, start.at, start.at + event->scalar);
}

/* Whether a pipe can yet go on without the scalar unit. */
static bool awaits_others(const Processor *p)
{
    return p->flying | p->listening;
}

/* If only the scalar unit could make room in a full queue, the queue is taken to be deeper: the
 * true depths are not published, and the verdict on such a kernel is the checker's. */
static bool dispatch(Processor *p, const Event *event)
{
    Track *track = &p->tracks[event->pipe], *scalar = &p->tracks[PIPE_S];
    size_t depth = (size_t)p->timing->rates->queue_depth, waiting = fifo_count(&track->queue);
    if (waiting >= depth && awaits_others(p)) {
        if (!p->overfills)
            return false;
        p->overfills = false;
    }
    Moment now = run_scalar(p, event);
    Moment room = track->left[(track->taken + waiting - depth) % MAX_QUEUE_DEPTH];
    if (waiting < depth && room.at > now.at)
        now = scalar->ready = record(p, event, STAGE_FULL_QUEUE, room, now.at, room.at);

    if ((p->queued | p->flying) >> event->pipe & 1 || !try_event(p, event, now, false)) {
        fifo_push(p->timing->pool, &track->queue, (Pending){*event, now});
        p->queued |= 1U << event->pipe;
    } else {
        pump(p);
    }
    return true;
}

/* What is still queued has hung. The waits at the front are shown, and the rest never ran. */
static void abandon_queues(Processor *p)
{
    Moment end = all_done(p);
    for (Track *track = p->tracks; p->queued && track < p->tracks + PIPE_COUNT; track++) {
        fifo_each (pending, &track->queue) {
            const Event *event = &pending->event;
            if (pending == fifo_front(&track->queue))
                record(p, event, event->kind == EVENT_WORK ? STAGE_UNIT_FLAG : STAGE_ITSELF,
                       (Moment){0}, track->ready.at, end.at);
            discard(p, event);
        }
        track->queue.head = track->queue.len = 0;
    }
    p->queued = p->asleep = p->listening = 0;
}

static void end_block(Processor *p, const Event *event)
{
    if (!p->queued)
        run_scalar(p, event);
    abandon_queues(p);
    timer_pop(p->timing, p->timer);
    schedule_leave(p, all_done(p));
}

/* The checker has reported a deadlock and gone on. So does the oldest wait. */
static void break_deadlock(Processor *p)
{
    Pipe oldest = PIPE_S;
    for (Pipe pipe = PIPE_S + 1; pipe < PIPE_COUNT && !(p->listening >> PIPE_S & 1); pipe++)
        if (p->queued >> pipe & 1 && fifo_front(&p->tracks[pipe].queue)->event.seq <=
                                         fifo_front(&p->tracks[oldest].queue)->event.seq)
            oldest = pipe;
    p->asleep &= ~(1U << oldest);
    try_front(p, oldest, true);
    pump(p);
}

bool pipeline_lacks_room(const Processor *p)
{
    return !(p->queued >> PIPE_S & 1) && timer_front(p->timer)->kind != EVENT_END;
}

void pipeline_give_up(Processor *p)
{
    const Event *next = timer_front(p->timer);
    p->stalled = false;
    if (next->kind == EVENT_END)
        end_block(p, next);
    else if (pipeline_lacks_room(p))
        p->overfills = true;
    else
        break_deadlock(p);
}

/* False if the scalar unit is stalled. */
static bool take_event(Processor *p, const Event *event)
{
    if (p->queued >> PIPE_S & 1 || event->kind == EVENT_END) {
        if (awaits_others(p))
            return false;
        pipeline_give_up(p);
        return true;
    }
    if (!dispatch(p, event))
        return false;
    timer_pop(p->timing, p->timer);
    return true;
}

void pipeline_run(Processor *p)
{
    p->stalled = p->woken = false;
    pump(p);
    for (int i = 0; i < EVENTS_IN_A_TURN && p->timer && p->timer->count > 0 && !p->stalled; i++)
        p->stalled = !take_event(p, timer_front(p->timer));
    if (p->queued >> PIPE_S & 1 && awaits_others(p))
        p->stalled = true;
}

void pipeline_land(Processor *p, Pipe pipe)
{
    const Flight *flight = &p->tracks[pipe].flight;
    const Event *event = &flight->event;
    bool writes = event->detail->transfer.writes;
    double ready = MAX(flight->next, flight->start.at + event->gap);
    double end = MAX(ready, flight->next + event->latency + flight->miss_cost);
    p->flying &= ~(1U << pipe);
    finish_work(p, event, flight->start, ready, end);
    if (writes)
        signal_written(p, event, p->tracks[pipe].done);
    pipeline_run(p);
}

static void clear(Moments *moments)
{
    moments->head = moments->len = 0;
}

void pipeline_start(Processor *p, Timer *timer, Moment start)
{
    p->timer = timer;
    p->core = timer->core;
    p->seq = 0;
    timer->processor = p;
    for (Track *track = p->tracks; track < p->tracks + PIPE_COUNT; track++)
        track->ready = track->done = start;
    vec_each (flag, &p->flags_used)
        clear(*flag);
    const Family *family = p->timing->launch->family;
    if (family->has_mutexes)
        memset(p->mutexes, 0, sizeof p->mutexes);
    for (CrossFlag *flag = p->cross; flag < p->cross + family_counters(family); flag++) {
        clear(&flag->arrived);
        for (int mode = 0; mode < CROSS_MODES; mode++)
            clear(&flag->sent[mode]);
    }
    if (p->unit_flags)
        memset(p->unit_flags->full, 0, sizeof p->unit_flags->full);
}

static void keep_all(Path *path, const Moments *moments)
{
    fifo_each (moment, moments)
        path_keep(path, *moment);
}

void pipeline_keep_moments(const Processor *p)
{
    Path *path = &p->timing->path;
    for (const Track *track = p->tracks; track < p->tracks + PIPE_COUNT; track++) {
        path_keep(path, track->ready);
        path_keep(path, track->done);
        path_keep(path, track->flight.start);
        fifo_each (pending, &track->queue)
            path_keep(path, pending->dispatched);
        for (size_t i = 0; i < MIN(track->taken, MAX_QUEUE_DEPTH); i++)
            path_keep(path, track->left[i]);
    }
    vec_each (flag, &p->flags_used)
        keep_all(path, *flag);
    const Family *family = p->timing->launch->family;
    for (int id = 0; family->has_mutexes && id < MUTEX_IDS; id++) {
        path_keep(path, p->mutexes[id].released);
        path_keep(path, p->mutexes[id].handed_over);
    }
    for (const CrossFlag *flag = p->cross; flag < p->cross + family_counters(family); flag++) {
        keep_all(path, &flag->arrived);
        for (int mode = 0; mode < CROSS_MODES; mode++)
            keep_all(path, &flag->sent[mode]);
    }
    for (int block = 0; p->unit_flags && block < UNIT_BLOCKS; block++)
        path_keep(path, p->unit_flags->flipped[block]);
}

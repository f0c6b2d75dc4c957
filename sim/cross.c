#include "sim/cross.h"

#include "sim/dispatch.h"
#include "sim/findings.h"
#include "sim/wording.h"

#include <inttypes.h>

static bool same_block(uint32_t a, uint32_t b)
{
    return a / BLOCK_CORES == b / BLOCK_CORES;
}

bool cross_reaches(uint32_t sender, uint32_t receiver, unsigned mode)
{
    return (id_kind(sender) == id_kind(receiver)) == (mode != 2) &&
           (mode == 0 || same_block(sender, receiver));
}

CounterId cross_other_end(CounterId end)
{
    uint32_t place = end.core % BLOCK_CORES, cube = end.core - place;
    if (end.core != cube)
        return (CounterId){cube, end.counter + (place - 1) * CROSS_IDS};
    return (CounterId){cube + end.counter / CROSS_IDS, CROSS_IDS + end.counter % CROSS_IDS};
}

const char *counter_name(const Launch *launch, unsigned counter)
{
    return format(launch->pool, "%s flag %u",
                  counter_is_intra_block(counter) ? "intra-block" : "cross-core",
                  counter_id(counter));
}

static bool takes_part(const Core *core, const Core *sender, unsigned mode)
{
    return core->kind == sender->kind && (mode == 0 || same_block(core->id, sender->id));
}

static bool round_is_complete(const Core *sender, const Order *order)
{
    const Launch *launch = sender->launch;
    uint32_t missing =
        kernel_cores(launch->kernel->kind, sender->kind) * (order->mode == 0 ? launch->blocks : 1);
    launch_each_core (core, launch)
        missing -= takes_part(core, sender, order->mode) &&
                   fifo_count(&core->counters[order->id].sent[order->mode]) > 0;
    return missing == 0;
}

/* Wait number `number`, which must be one of the latest. */
static Wait *wait_numbered(Counter *counter, uint64_t number)
{
    return &counter->latest_waits[number % COUNT_OF(counter->latest_waits)];
}

/* Whether what is known of a core shows that this wait of its is over. */
static bool is_past(const Lanes *known, const Wait *wait)
{
    return (wait->pipe == PIPE_S ? lanes_dispatched(known) : known->at[wait->pipe]) >= wait->seq;
}

/* Whether the round cannot arrive before the receiver's wait number `wait`, one of its latest. */
static bool follows_wait(const Core *receiver, Counter *counter, const Signal *round, uint64_t wait)
{
    return counter->waits >= wait &&
           is_past(remote_lanes(round->known, receiver->id), wait_numbered(counter, wait));
}

/* However fast the receiver was in this run, only order can keep the counter below its limit. */
static void check_overflow(Core *receiver, Counter *counter, const Signal *round, unsigned id)
{
    if (counter->raises <= COUNTER_LIMIT || round->stray)
        return;
    uint64_t needed = counter->raises - COUNTER_LIMIT;
    if (follows_wait(receiver, counter, round, needed))
        return;
    Launch *launch = receiver->launch;
    Finding *f = finding_open(launch, RULE_FLAG_OVERFLOW, ASC_ERROR, round->place, round->place, 0);
    if (!f)
        return;
    finding_say(f, "%s can be raised more than %d times before %s takes it",
                counter_name(launch, id), COUNTER_LIMIT, core_name(launch, receiver->id));
    finding_site(f, round->place, round->pipe, "set",
                 "nothing orders set %" PRIu64 " after wait %" PRIu64, counter->raises, needed);
    finding_advise(f, "have the receiver signal back at least every %d sets, and wait for that",
                   COUNTER_LIMIT);
}

/* Otherwise it is open which of the two signals a wait takes. */
static void check_mode_change(Core *receiver, Counter *counter, const Signal *round,
                              const Order *order)
{
    bool settled = counter->raises == 1 || counter->mode == order->mode ||
                   follows_wait(receiver, counter, round, counter->raises - 1);
    Finding *f = settled
                     ? NULL
                     : report_error(receiver->launch, RULE_ILLEGAL_SYNC, round->place, round->pipe,
                                    "cross-core flag %u is set in mode %u while %s may not have "
                                    "taken its signal of mode %u",
                                    order->id, order->mode,
                                    core_name(receiver->launch, receiver->id), counter->mode);
    if (f)
        finding_advise(f, "give each mode an id of its own");
    counter->mode = order->mode;
}

/* A set on an idle pipe can overtake one on a busy pipe, and release the wait meant for that. */
static void check_overtaking(Core *core, Counter *counter, const Firing *firing)
{
    const Order *order = &firing->order;
    unsigned behind = LANES;
    for (unsigned lane = 0; lane < LANES && counter->sets > 0; lane++)
        if (firing->covered.at[lane] < counter->last_awaited.at[lane])
            behind = lane;
    counter->last_awaited = firing->awaited;
    Place place = order_place(core, order), last = counter->last_set;
    counter->last_set = place;
    Finding *f = behind < LANES
                     ? finding_open(core->launch, RULE_ILLEGAL_SYNC, ASC_ERROR, place, last, 0)
                     : NULL;
    if (!f)
        return;
    finding_say(f, "%s is set from two pipes, and the second set can arrive first",
                counter_name(core->launch, order->id));
    finding_site(f, last, lane_pipe(behind), "set", "waits for what %s does first",
                 pipe_name(lane_pipe(behind)));
    finding_site(f, place, order->pipe, "set", "does not");
    finding_advise(f, "give each pipe an id of its own");
}

/* A wait on an idle pipe can likewise take the signal that was meant for one on a busy pipe. */
static void check_stealing(Core *core, Counter *counter, const Order *order)
{
    const Wait *last = wait_numbered(counter, counter->waits);
    if (counter->waits == 0 || last->pipe == order->pipe || last->pipe == PIPE_S ||
        is_past(&core->pipes[order->pipe].clock.own, last))
        return;
    Launch *launch = core->launch;
    Place place = order_place(core, order), first = {core->id, last->pc, last->seq};
    launch->tick++;
    Finding *f = finding_open(launch, RULE_ILLEGAL_SYNC, ASC_ERROR, place, first, 0);
    if (!f)
        return;
    finding_say(f, "two pipes wait for %s, and the second can take the first one's signal",
                counter_name(launch, order->id));
    finding_site(f, first, last->pipe, "wait", "%s waits for it", pipe_name(last->pipe));
    finding_site(f, place, order->pipe, "wait", "%s may come to this wait sooner",
                 pipe_name(order->pipe));
    finding_advise(f, "give each pipe an id of its own");
}

static void deliver(Core *receiver, unsigned id, const Signal *signal)
{
    Counter *counter = &receiver->counters[id];
    counter->raises++;
    check_overflow(receiver, counter, signal, id);
    fifo_push(receiver->pool, &counter->arrived, *signal);
    receiver->launch->progress++;
}

static void complete_round(Core *sender, const Order *order)
{
    Launch *launch = sender->launch;
    Signal round = {NULL, order_place(sender, order), order->pipe, false};
    launch_each_core (core, launch) {
        if (!takes_part(core, sender, order->mode))
            continue;
        Signals *sent = &core->counters[order->id].sent[order->mode];
        remote_join(launch->pool, &round.known, fifo_front(sent)->known);
        remote_release(fifo_front(sent)->known);
        fifo_pop(sent);
    }
    launch_each_core (core, launch) {
        if (!cross_reaches(sender->id, core->id, order->mode))
            continue;
        remote_retain(round.known);
        round.stray = order->meant_for && order->meant_for != core->id % BLOCK_CORES;
        deliver(core, order->id, &round);
        check_mode_change(core, &core->counters[order->id], &round, order);
    }
    remote_release(round.known);
}

static void send(Core *core, const Firing *firing)
{
    Launch *launch = core->launch;
    const Order *order = &firing->order;
    Counter *counter = &core->counters[order->id];
    Signal signal = {firing->known, order_place(core, order), order->pipe, false};
    launch->tick++;
    launch->signalled[core->id / BLOCK_CORES] |= order->mode == 0;
    check_overtaking(core, counter, firing);
    counter->sets++;
    if (order->mode == MODE_INTRA_BLOCK) {
        CounterId end = cross_other_end((CounterId){core->id, order->id});
        deliver(launch_core(launch, end.core), end.counter, &signal);
        return;
    }
    fifo_push(core->pool, &counter->sent[order->mode], signal);
    if (round_is_complete(core, order))
        complete_round(core, order);
}

/* A core that serves two others does so in an order that neither can rely on. So its answer to one
 * must not pass on what it has heard from the other. */
static Remote *told_by(Core *core, const Order *order, const Clock *clock)
{
    if (!order->meant_for)
        return clock_export(core->pool, clock, core->id);
    uint32_t receiver = core->id - core->id % BLOCK_CORES + order->meant_for;
    Clock echo = {.own = *clock_lanes(clock, core->id, receiver)};
    Clock told = {clock->own, clock_export(core->pool, &echo, receiver)};
    Remote *known = clock_export(core->pool, &told, core->id);
    clock_drop(&told);
    return known;
}

static Firing fire(Core *core, const Order *order)
{
    Clock clock = pipe_publish(core, order->pipe, order->seq);
    Firing firing = {*order, told_by(core, order, &clock), .covered = clock.own};
    for (unsigned lane = 0; lane < LANES; lane++)
        firing.awaited.at[lane] = MAX(trail_last(&core->accesses[lane], clock.own.at[lane]),
                                      trail_last(&core->cross_waits[lane], clock.own.at[lane]));
    clock_drop(&clock);
    return firing;
}

/* Sets are sent in program order, so that no verdict depends on which pipe was free first. */
void cross_send(Core *core, const Order *order)
{
    Counter *counter = &core->counters[order->id];
    uint32_t ahead = order->turn - (uint32_t)counter->sets;
    while (fifo_count(&counter->early) <= ahead)
        fifo_push(core->pool, &counter->early, (Firing){0});
    fifo_front(&counter->early)[ahead] = fire(core, order);
    while (fifo_count(&counter->early) > 0 && fifo_front(&counter->early)->order.seq) {
        send(core, fifo_front(&counter->early));
        fifo_pop(&counter->early);
    }
}

bool cross_try_wait(Core *core, const Order *order)
{
    Counter *counter = &core->counters[order->id];
    if (fifo_count(&counter->arrived) == 0 || order->turn != (uint32_t)counter->waits)
        return false;
    check_stealing(core, counter, order);
    const Signal *signal = fifo_front(&counter->arrived);
    clock_import(core->launch->pool, &core->pipes[order->pipe].clock, core->id, signal->known);
    remote_release(signal->known);
    fifo_pop(&counter->arrived);
    if (order->pipe != PIPE_S)
        trail_add(&core->cross_waits[order->pipe], order->seq);
    *wait_numbered(counter, ++counter->waits) = (Wait){order->pc, order->seq, order->pipe};
    return true;
}

/* Whether hardware clears the counters between kernels is not documented, hence only a warning. */
static void report_left(Core *core, unsigned id, const Signals *signals, const char *fate)
{
    if (fifo_count(signals) == 0 || vec_last(signals)->stray)
        return;
    const Signal *last = vec_last(signals);
    Finding *f =
        finding_open(core->launch, RULE_FLAG_LEFT_SET, ASC_WARNING, last->place, last->place, 0);
    if (!f)
        return;
    finding_say(f, "%s is still set when the kernel ends", counter_name(core->launch, id));
    finding_site(f, last->place, last->pipe, "set", "%zu set%s %s", fifo_count(signals),
                 plural(fifo_count(signals)), fate);
    finding_advise(f, "match each set with a wait");
}

void cross_check_end(Core *core)
{
    for (unsigned id = 0; id < family_counters(core->launch->family); id++) {
        report_left(core, id, &core->counters[id].arrived, "that no wait took");
        for (unsigned mode = 0; mode < CROSS_MODES; mode++)
            report_left(core, id, &core->counters[id].sent[mode],
                        "that the other cores did not match");
    }
}

static void clear(Signals *signals)
{
    fifo_each (signal, signals)
        remote_release(signal->known);
    signals->head = signals->len = 0;
}

void cross_reset(Core *core)
{
    const Counter *end = core->counters + family_counters(core->launch->family);
    for (Counter *counter = core->counters; counter < end; counter++) {
        fifo_each (firing, &counter->early)
            remote_release(firing->known);
        counter->early.head = counter->early.len = 0;
        clear(&counter->arrived);
        for (unsigned mode = 0; mode < CROSS_MODES; mode++)
            clear(&counter->sent[mode]);
        counter->sets = counter->raises = counter->waits = 0;
        counter->set_turns = counter->wait_turns = 0;
    }
}

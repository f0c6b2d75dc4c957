#include "sim/deadlock.h"

#include "sim/cross.h"
#include "sim/dispatch.h"
#include "sim/findings.h"
#include "sim/flags.h"
#include "sim/mutexes.h"
#include "sim/polls.h"
#include "sim/waiters.h"
#include "sim/wording.h"

#include <inttypes.h>

enum { MAX_LISTED = 6 };

static bool within_one_core(const Chain *chain)
{
    for (size_t i = 0; i < chain->len; i++)
        if (!blocked_on(chain->at[i]) || blocked_on(chain->at[i])->kind == ORDER_CROSS_WAIT)
            return false;
    return true;
}

static const char *object_of(Waiter w)
{
    const Order *order = blocked_on(w);
    Pool *pool = w.core->launch->pool;
    switch (order->kind) {
    case ORDER_WAIT:
        return format(pool, "flag %s", flag_name(w.core, order_flag(w.core, order)));
    case ORDER_CROSS_WAIT:
        return counter_name(w.core->launch, order->id);
    case ORDER_LOCK:
        return format(pool, "mutex %u", order->id);
    case ORDER_WORK:
        return w.pipe == PIPE_FIX ? "the unit flags of L0C to be set"
                                  : "the unit flags of L0C to be cleared";
    case ORDER_RETRY:
        return format(pool, "%s to finish", pipe_name(order->to));
    case ORDER_ROOM:
        return format(pool, "room in the queue of %s", pipe_name(order->to));
    default:
        return "every pipe to finish";
    }
}

static void add_waiter(Finding *f, const Chain *chain, size_t i)
{
    Waiter w = chain->at[i], next = chain->at[(i + 1) % chain->len];
    const Order *order = blocked_on(w);
    const char *core = within_one_core(chain)
                           ? ""
                           : format(f->launch->pool, "%s ", core_name(f->launch, w.core->id));
    const Order *set = order->kind == ORDER_WAIT && next.pipe == order->from
                           ? find_queued(w.core, order->from, ORDER_SET, order)
                           : NULL;
    Place place = order_place(w.core, order);
    const char *why = "";
    if (set)
        why = format(f->launch->pool, ", whose set (%s) is queued behind the next wait",
                     place_name(f->launch, order_place(w.core, set), place));
    else if (order->kind == ORDER_LOCK)
        why =
            format(f->launch->pool, ", which %s has first (%s)", pipe_name(next.pipe),
                   place_name(f->launch, order_place(w.core, mutex_awaited(w.core, order)), place));
    else if (is_barrier(order))
        why = ", and dispatches nothing more";
    finding_site(f, place, w.pipe, is_barrier(order) ? "barrier" : "wait", "%s%s waits for %s%s",
                 core, pipe_name(w.pipe), object_of(w), why);
}

static void detail_flags(Finding *f, Core *core, const Chain *chain)
{
    vec_each (used, &core->flags_used) {
        const Flag *flag = *used;
        bool involved = flag->sets != flag->waits;
        for (size_t i = 0; i < chain->len; i++)
            involved |= blocked_on(chain->at[i])->kind == ORDER_WAIT &&
                        order_flag(core, blocked_on(chain->at[i])) == flag;
        if (involved)
            finding_detail(f, "%s: %" PRIu64 " set%s, %" PRIu64 " wait%s dispatched\n",
                           flag_name(core, flag), flag->sets, plural(flag->sets), flag->waits,
                           plural(flag->waits));
    }
}

/* A set that nobody waits for, and that differs from the awaited one in one respect. */
static const Flag *near_miss(const Core *core, const Order *wait)
{
    for (Pipe from = 0; from < PIPE_COUNT; from++) {
        for (Pipe to = 0; to < PIPE_COUNT; to++) {
            for (unsigned id = 0; id < FLAG_IDS; id++) {
                const Flag *flag = &core->flags[from][to][id];
                bool reversed = from == wait->to && to == wait->from;
                int differences =
                    (from != wait->from) + (to != wait->to) + (id != wait->id) - reversed;
                if (differences == 1 && flag->sets > 0 && flag->waits == 0)
                    return flag;
            }
        }
    }
    return NULL;
}

static void advise_flag(Finding *f, Core *core, const Order *wait)
{
    Place place = order_place(core, wait);
    const Flag *miss = near_miss(core, wait);
    if (miss) {
        finding_site(f, (Place){core->id, miss->set_pc, miss->set_seq}, wait->from, "set",
                     "sets %s, which nobody waits for", flag_name(core, miss));
        finding_advise(f, "make the set and the wait name the same pipes and the same id");
        return;
    }
    for (Place set = {core->id, 0, 0}; set.pc < core->program->length; set.pc++) {
        const Insn *insn = place_insn(f->launch, set);
        if (insn->op == OP_set_flag && may_be(insn->args[0], wait->from) &&
            may_be(insn->args[1], wait->to) && may_be(insn->args[2], wait->id) &&
            f->between.len < MAX_LISTED / 2)
            finding_between(f, set, wait->from, "set", "could set it, but not before this wait");
    }
    finding_advise(
        f,
        "%s should set the flag before %s; a wait at the top of a loop needs a set before the loop",
        pipe_name(wait->from), place_name(f->launch, place, place));
}

static void advise_unit_flag(Finding *f, Waiter w)
{
    if (w.pipe == PIPE_FIX) {
        finding_advise(f, "give the last mad into these blocks unit flag 3, and write out no more "
                          "than it filled");
        return;
    }
    finding_site(f, (Place){w.core->id, w.core->unit_flag_pc, 0}, PIPE_M, "write",
                 "the last mad to mark blocks full");
    finding_advise(f, "drain those blocks with a fixpipe of unit flag 3, or give every mad but the "
                      "last unit flag 2");
}

/* Lists the cores that have not signalled, those of retired blocks included. */
static void detail_absent(Finding *f, const Core *waiter, Signaller by, unsigned id)
{
    const Launch *launch = f->launch;
    uint32_t absent = 0;
    for (uint32_t core = 0; core < launch->blocks * BLOCK_CORES; core++) {
        if (id_kind(core) != by.kind || !id_is_used(launch->kernel->kind, core) ||
            !cross_reaches(core, waiter->id, by.mode))
            continue;
        Core *live = launch_core(launch, core);
        if ((live && !owes_signal(live, waiter, by, id)) || absent++ >= MAX_LISTED)
            continue;
        const char *state = core / BLOCK_CORES >= launch->started ? "has not started"
                            : !live || !dispatcher(live).core     ? "has finished"
                                                                  : "is waiting too";
        finding_detail(f, "%s has not signalled and %s", core_name(launch, core), state);
        if (live)
            finding_detail(f, ", after %" PRIu64 " set%s", live->counters[id].sets,
                           plural(live->counters[id].sets));
        finding_detail(f, "\n");
    }
    if (absent > MAX_LISTED)
        finding_detail(f, "and %" PRIu32 " more cores\n", absent - MAX_LISTED);
}

static void detail_counter(Finding *f, const Core *core, unsigned id)
{
    const Counter *counter = &core->counters[id];
    finding_detail(f, "%s on %s: %" PRIu64 " set%s received, %" PRIu64 " wait%s\n",
                   counter_name(f->launch, id), core_name(f->launch, core->id), counter->raises,
                   plural(counter->raises), counter->waits + 1, plural(counter->waits + 1));
}

/* A signal that the core never waits for, on the same id of the other vector core or mode. */
static const Signal *stray_signal(const Core *core, unsigned awaited, unsigned *id)
{
    for (*id = awaited % CROSS_IDS; *id < COUNTERS; *id += CROSS_IDS)
        if (fifo_count(&core->counters[*id].arrived) > 0 && core->counters[*id].wait_turns == 0)
            return fifo_front(&core->counters[*id].arrived);
    return NULL;
}

static void advise_intra_block(Finding *f, const Core *core, const Order *wait)
{
    const Launch *launch = f->launch;
    CounterId end = cross_other_end((CounterId){core->id, wait->id});
    const char *setter = core_name(launch, end.core);
    finding_detail(
        f, "it is set by %s as id %u, and %s %s\n", setter, counter_id(end.counter), setter,
        launch_core(launch, end.core)->state == CORE_DONE ? "has finished" : "is waiting too");
    finding_advise(f, "%s must set id %u once for each wait", setter, counter_id(end.counter));
    if (core->kind == CORE_AIC || counter_id(end.counter) >= CROSS_IDS)
        finding_advise(f, "; a cube core adds %d to the ids of its second vector core", CROSS_IDS);
}

/* Whether the same line has just signalled the other kind of core, as a barrier over both does. */
static bool is_mixed_barrier(const Core *core, const Order *wait)
{
    const Loc *loc = place_loc(core->launch, order_place(core, wait));
    for (uint64_t i = 0; loc && i < MIN(core->recent_count, RECENT_SYNCS); i++) {
        const Order *set = &core->recent[i];
        const Loc *at = place_loc(core->launch, order_place(core, set));
        if (set->kind == ORDER_CROSS_SET && set->mode >= 2 && at && at->line == loc->line &&
            at->file == loc->file)
            return true;
    }
    return false;
}

static void advise_cross(Finding *f, const Core *core, const Order *wait)
{
    const Launch *launch = f->launch;
    unsigned stray_id;
    const Signal *stray = stray_signal(core, wait->id, &stray_id);
    detail_counter(f, core, wait->id);
    if (is_mixed_barrier(core, wait))
        finding_detail(f,
                       "a barrier over all cores must be reached as often by the cube cores as by "
                       "the vector cores: %s\n",
                       spell_sync_all(launch, true));
    if (stray)
        finding_between(f, stray->place, stray->pipe, "set",
                        format(launch->pool, "arrives as %s, which nobody waits for",
                               counter_name(launch, stray_id)));
    if (counter_is_intra_block(wait->id)) {
        advise_intra_block(f, core, wait);
        return;
    }
    Signaller by = signaller_for(core, wait->id);
    if (!by.found) {
        finding_advise(f, "no core sets this id in a mode that reaches %s",
                       core_name(launch, core->id));
        return;
    }
    detail_absent(f, core, by, wait->id);
    Place set = {core->id / BLOCK_CORES * BLOCK_CORES + (by.kind == CORE_AIV), by.pc, 0};
    finding_between(f, set, (Pipe)MIN(place_insn(launch, set)->args[0].value, PIPE_ALL), "set",
                    "the set that it waits for");
    if (by.mode == 0 && launch->blocks > launch->capacity)
        finding_advise(f,
                       "launch at most %" PRIu32
                       " blocks: a barrier over all cores needs them on the chip together",
                       launch->capacity);
    else
        finding_advise(f, "every core that takes part must set the flag once for each wait");
}

static void report(Launch *launch, const Chain *chain)
{
    Waiter w = chain->at[0];
    const Order *order = blocked_on(w);
    Place place = order_place(w.core, order);
    Finding *f = finding_open(launch, RULE_DEADLOCK, ASC_ERROR, place, place, 0);
    if (!f)
        return;
    finding_say(f, "%s waits for ever for %s",
                order->kind == ORDER_CROSS_WAIT ? core_name(launch, w.core->id) : pipe_name(w.pipe),
                object_of(w));
    for (size_t i = 0; i < MIN(chain->len, MAX_LISTED); i++)
        add_waiter(f, chain, i);
    if (order->kind == ORDER_CROSS_WAIT) {
        advise_cross(f, w.core, order);
    } else if (order->kind == ORDER_WAIT) {
        detail_flags(f, w.core, chain);
        advise_flag(f, w.core, order);
    } else {
        advise_unit_flag(f, w);
    }
}

/* A deadlock within a core may be all that holds up the others, and one between cores all that
 * holds up a poll. So each kind is reported only if there is none of the kinds before it. */
bool deadlock_report(Launch *launch)
{
    enum { IN_CORE, CROSS_CORE, POLL, KINDS };
    launch->ending = ASC_HUNG;
    bool found = false;
    for (int kind = IN_CORE; kind < KINDS && !found; kind++) {
        launch->tick++;
        launch_each_core (core, launch) {
            if (core->state == CORE_DONE)
                continue;
            Chain chain = cause_of((Waiter){core, PIPE_S});
            bool polls = !blocked_on(chain.at[0]);
            if ((polls ? POLL : within_one_core(&chain) ? IN_CORE : CROSS_CORE) != kind)
                continue;
            found = true;
            if (polls) {
                polls_report_endless(chain.at[0].core);
                continue;
            }
            report(launch, &chain);
            if (kind == IN_CORE) {
                pipe_force(chain.at[0].core, chain.at[0].pipe);
                return true;
            }
        }
    }
    return false;
}

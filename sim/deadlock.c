#include "sim/deadlock.h"

#include "sim/cross.h"
#include "sim/dispatch.h"
#include "sim/findings.h"
#include "sim/flags.h"
#include "sim/polls.h"
#include "sim/wording.h"

#include <inttypes.h>

enum { MAX_LISTED = 6, MAX_CHAIN = 512 };

/* A pipe that waits. A NULL core is nobody. */
typedef struct {
    Core *core;
    Pipe pipe;
} Waiter;

/* Each waits for the next. The last waits for the first if `cycle`, and otherwise for nobody. */
typedef struct {
    Waiter at[MAX_CHAIN];
    size_t len;
    bool cycle;
} Chain;

/* NULL for a core that is polling. */
static const Order *blocked_on(Waiter w)
{
    return w.core->queued >> w.pipe & 1 ? &fifo_front(&w.core->pipes[w.pipe].queue)->order : NULL;
}

static const Order *find_queued(const Core *core, Pipe pipe, OrderKind kind, const Order *wait)
{
    fifo_each (queued, &core->pipes[pipe].queue)
        if (queued->order.kind == kind && queued->order.id == wait->id &&
            (kind != ORDER_SET || queued->order.to == wait->to))
            return &queued->order;
    return NULL;
}

/* What has not been dispatched can still come, if dispatch has merely stopped. */
static Waiter dispatcher(Core *core)
{
    return (Waiter){core->state == CORE_RUNNING || core->state == CORE_PARKED ? core : NULL,
                    PIPE_S};
}

static Waiter oldest_blocked_pipe(Core *core)
{
    Waiter oldest = {0};
    for (Waiter w = {core, PIPE_S + 1}; w.pipe < PIPE_COUNT; w.pipe++)
        if (blocked_on(w) && (!oldest.core || blocked_on(w)->seq < blocked_on(oldest)->seq))
            oldest = w;
    return oldest;
}

static bool may_be(Operand operand, uint64_t value)
{
    return operand.kind == OPERAND_REGISTER || operand.value == value;
}

/* A wait does not say who is to signal it. Tell from the sets so far, or else from the code. */
typedef struct {
    bool found;
    CoreKind kind;
    unsigned mode;
    uint32_t pc;
} Signaller;

static Signaller signaller_for(const Core *waiter, unsigned id)
{
    const Launch *launch = waiter->launch;
    launch_each_core (core, launch)
        for (unsigned mode = 0; mode < CROSS_MODES; mode++)
            if (fifo_count(&core->counters[id].sent[mode]) > 0 &&
                cross_reaches(core->id, waiter->id, mode))
                return (Signaller){true, core->kind, mode,
                                   fifo_front(&core->counters[id].sent[mode])->place.pc};
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++) {
        for (uint32_t pc = 0; pc < launch->programs[kind].length; pc++) {
            const Insn *insn = &launch->programs[kind].insns[pc];
            if (insn->op != OP_ffts_cross_core_sync || !may_be(insn->args[2], id) ||
                insn->args[1].kind != OPERAND_CONSTANT)
                continue;
            if ((insn->args[1].value == 2) == (kind != waiter->kind) &&
                insn->args[1].value < CROSS_MODES)
                return (Signaller){true, kind, (unsigned)insn->args[1].value, pc};
        }
    }
    return (Signaller){0};
}

static bool owes_signal(const Core *core, const Core *waiter, Signaller by, unsigned id)
{
    return by.found && core->kind == by.kind && cross_reaches(core->id, waiter->id, by.mode) &&
           fifo_count(&core->counters[id].sent[by.mode]) == 0;
}

static Waiter awaited_core(Core *waiter, const Order *wait)
{
    const Launch *launch = waiter->launch;
    Signaller by = signaller_for(waiter, wait->id);
    Waiter found = {0};
    launch_each_core (core, launch) {
        if (!owes_signal(core, waiter, by, wait->id))
            continue;
        Waiter next = dispatcher(core);
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            if (find_queued(core, pipe, ORDER_CROSS_SET, wait))
                next = (Waiter){core, pipe};
        if (!next.core)
            return next; /* this one will never signal, whatever the others do */
        found = found.core ? found : next;
    }
    return found;
}

static Waiter awaited(Waiter w)
{
    const Order *order = blocked_on(w);
    if (!order)
        return (Waiter){0};
    Waiter other = {w.core, w.pipe == PIPE_M ? PIPE_FIX : PIPE_M};
    switch (order->kind) {
    case ORDER_WAIT:
        if (find_queued(w.core, order->from, ORDER_SET, order))
            return (Waiter){w.core, order->from};
        return w.pipe == PIPE_S ? (Waiter){0} : dispatcher(w.core);
    case ORDER_WORK:
        return blocked_on(other) ? other : dispatcher(w.core);
    case ORDER_CROSS_WAIT:
        return awaited_core(w.core, order);
    case ORDER_ROOM:
        return (Waiter){w.core, order->to};
    default:
        return oldest_blocked_pipe(w.core);
    }
}

/* Follows the waits, and keeps the cause: the cycle that they run into, or the last of them. */
static Chain cause_of(Waiter w)
{
    Chain chain = {0};
    for (; w.core && chain.len < MAX_CHAIN; w = awaited(w)) {
        for (size_t i = 0; i < chain.len; i++) {
            if (chain.at[i].core == w.core && chain.at[i].pipe == w.pipe) {
                memmove(chain.at, chain.at + i, (chain.len -= i) * sizeof(Waiter));
                chain.cycle = true;
                return chain;
            }
        }
        chain.at[chain.len++] = w;
    }
    return (Chain){{chain.at[chain.len - 1]}, 1, false};
}

static bool is_barrier(const Order *order)
{
    return order->kind == ORDER_DRAIN || order->kind == ORDER_ROOM;
}

/* Turns a cycle so that it starts at the wait to blame: the first in program order. */
static void start_at_culprit(Chain *chain)
{
    size_t best = 0;
    for (size_t i = 1; i < chain->len; i++) {
        Waiter a = chain->at[i], b = chain->at[best];
        bool earlier =
            a.core == b.core ? blocked_on(a)->seq < blocked_on(b)->seq : a.core->id < b.core->id;
        if (is_barrier(blocked_on(a)) == is_barrier(blocked_on(b)) ? earlier
                                                                   : is_barrier(blocked_on(b)))
            best = i;
    }
    Chain old = *chain;
    for (size_t i = 0; i < old.len; i++)
        chain->at[i] = old.at[(best + i) % old.len];
}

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
        return format(pool, "cross-core flag %u", order->id);
    case ORDER_WORK:
        return w.pipe == PIPE_FIX ? "the unit flags of L0C to be set"
                                  : "the unit flags of L0C to be cleared";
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
        if (id_kind(core) != by.kind ||
            kernel_cores(launch->kernel->kind, by.kind) <= (core % BLOCK_CORES == 2) ||
            !cross_reaches(core, waiter->id, by.mode))
            continue;
        const Core *live = NULL;
        launch_each_core (candidate, launch)
            live = candidate->id == core ? candidate : live;
        if ((live && !owes_signal(live, waiter, by, id)) || absent++ >= MAX_LISTED)
            continue;
        const char *state = core / BLOCK_CORES >= launch->started     ? "has not started"
                            : !live || !dispatcher((Core *)live).core ? "has finished"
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

static void advise_cross(Finding *f, const Core *core, const Order *wait)
{
    const Launch *launch = f->launch;
    const Counter *counter = &core->counters[wait->id];
    Signaller by = signaller_for(core, wait->id);
    finding_detail(f, "cross-core flag %u on %s: %" PRIu64 " set%s received, %" PRIu64 " wait%s\n",
                   wait->id, core_name(launch, core->id), counter->raises, plural(counter->raises),
                   counter->waits + 1, plural(counter->waits + 1));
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
            start_at_culprit(&chain);
            report(launch, &chain);
            if (kind == IN_CORE) {
                pipe_force(chain.at[0].core, chain.at[0].pipe);
                return true;
            }
        }
    }
    return false;
}

#include "sim/waiters.h"

#include "sim/cross.h"
#include "sim/mutexes.h"

const Order *blocked_on(Waiter w)
{
    return w.core->queued >> w.pipe & 1 ? &fifo_front(&w.core->pipes[w.pipe].queue)->order : NULL;
}

const Order *find_queued(const Core *core, Pipe pipe, OrderKind kind, const Order *wait)
{
    fifo_each (queued, &core->pipes[pipe].queue)
        if (queued->order.kind == kind && queued->order.id == wait->id &&
            (kind != ORDER_SET || queued->order.to == wait->to))
            return &queued->order;
    return NULL;
}

/* What has not been dispatched can still come, if dispatch has merely stopped. */
Waiter dispatcher(Core *core)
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

Signaller signaller_for(const Core *waiter, unsigned id)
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

bool owes_signal(const Core *core, const Core *waiter, Signaller by, unsigned id)
{
    return by.found && core->kind == by.kind && cross_reaches(core->id, waiter->id, by.mode) &&
           fifo_count(&core->counters[id].sent[by.mode]) == 0;
}

/* The pipe on which a set of this counter is queued, or else the dispatcher. */
static Waiter next_setter(Core *core, unsigned counter)
{
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (find_queued(core, pipe, ORDER_CROSS_SET, &(Order){.id = (uint8_t)counter}))
            return (Waiter){core, pipe};
    return dispatcher(core);
}

/* The pipe of an earlier wait that the counter's next signal is for, or nobody. */
static Waiter earlier_waiter(Core *core, const Order *wait)
{
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++) {
        const Order *other = find_queued(core, pipe, ORDER_CROSS_WAIT, wait);
        if (other && other != wait && other->turn == (uint32_t)core->counters[wait->id].waits)
            return (Waiter){core, pipe};
    }
    return (Waiter){0};
}

static Waiter awaited_core(Core *waiter, const Order *wait)
{
    const Launch *launch = waiter->launch;
    if (earlier_waiter(waiter, wait).core)
        return earlier_waiter(waiter, wait);
    if (counter_is_intra_block(wait->id)) {
        CounterId end = cross_other_end((CounterId){waiter->id, wait->id});
        return next_setter(launch_core(launch, end.core), end.counter);
    }
    Signaller by = signaller_for(waiter, wait->id);
    Waiter found = {0};
    launch_each_core (core, launch) {
        if (!owes_signal(core, waiter, by, wait->id))
            continue;
        Waiter next = next_setter(core, wait->id);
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
    case ORDER_LOCK:
        return (Waiter){w.core, mutex_awaited(w.core, order)->pipe};
    case ORDER_RETRY:
    case ORDER_ROOM:
        return (Waiter){w.core, order->to};
    default:
        return oldest_blocked_pipe(w.core);
    }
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

Chain cause_of(Waiter w)
{
    Chain chain = {0};
    for (; w.core && chain.len < MAX_CHAIN; w = awaited(w)) {
        for (size_t i = 0; i < chain.len; i++) {
            if (chain.at[i].core == w.core && chain.at[i].pipe == w.pipe) {
                memmove(chain.at, chain.at + i, (chain.len -= i) * sizeof(Waiter));
                start_at_culprit(&chain);
                return chain;
            }
        }
        chain.at[chain.len++] = w;
    }
    return (Chain){{chain.at[chain.len - 1]}, 1};
}

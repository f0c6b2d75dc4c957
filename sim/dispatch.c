#include "sim/dispatch.h"

#include "sim/cross.h"
#include "sim/findings.h"
#include "sim/flags.h"
#include "sim/holds.h"
#include "sim/logbook.h"
#include "sim/mutexes.h"
#include "sim/output.h"
#include "sim/timing.h"
#include "sim/work.h"

#include <inttypes.h>

/* Real queues are far shorter, but their depths are not published. Ours grow to this only when
 * nothing else can go on, so that a scalar unit stays near the pipes that wait for other cores. */
enum { QUEUE_LIMIT = 1 << 14 };

Clock pipe_publish(const Core *core, Pipe pipe, uint32_t seq)
{
    Clock clock = clock_copy(&core->pipes[pipe].clock);
    clock.own.at[pipe] = seq;
    if (pipe == PIPE_S)
        clock.own.at[LANE_SCALAR_GM] = seq;
    return clock;
}

static bool try_drain(Core *core, const Order *order)
{
    if (core->queued & ~(1U << PIPE_S))
        return false;
    Clock *clock = &core->pipes[PIPE_S].clock;
    for (Pipe pipe = PIPE_S + 1; pipe < PIPE_COUNT; pipe++) {
        clock_join(core->pool, clock, &core->pipes[pipe].clock);
    }
    for (unsigned lane = 0; lane < LANES; lane++)
        clock->own.at[lane] = order->seq;
    return true;
}

static void run_barrier(Core *core, const Order *order)
{
    core->pipes[order->pipe].clock.own.at[order->pipe] = order->seq;
}

static bool is_serial(const Core *core, uint64_t pipe)
{
    return core->launch->family->serial_pipes >> pipe & 1;
}

static bool has_caught_up(const Core *core, Pipe pipe)
{
    if (pipe == PIPE_ALL)
        return !(core->queued & ~(1U << PIPE_S)) || core->seq < core->ahead;
    return !(core->queued >> pipe & 1);
}

static bool access_is_held(Core *core, uint32_t pc)
{
    return holds_stop(core->launch, (Deed){core->id, core->seq + 1, pc, .pipe = PIPE_S});
}

/* False if the order has to wait. */
static bool try_order(Core *core, const Order *order, const Work *work, const Clock *dispatched)
{
    Clock *clock = &core->pipes[order->pipe].clock;
    if (order->pipe != PIPE_S)
        clock_join(core->pool, clock, dispatched);
    switch (order->kind) {
    case ORDER_WORK:
        if (core->launch->holds && holds_stop(core->launch, deed_of_order(core, order)))
            return false;
        if (is_serial(core, order->pipe))
            clock->own.at[order->pipe] = MAX(clock->own.at[order->pipe], order->seq - 1);
        return work_try(core, order, work);
    case ORDER_SET:
        flag_raise(core, order);
        break;
    case ORDER_WAIT:
        return flag_try_wait(core, order);
    case ORDER_BARRIER:
        run_barrier(core, order);
        break;
    case ORDER_DRAIN:
        return try_drain(core, order);
    case ORDER_CROSS_SET:
        cross_send(core, order);
        break;
    case ORDER_CROSS_WAIT:
        return cross_try_wait(core, order);
    case ORDER_LOCK:
        return mutex_try_lock(core, order);
    case ORDER_UNLOCK:
        mutex_release(core, order);
        break;
    case ORDER_DUMP:
        if (!has_caught_up(core, order->to))
            return false;
        output_dump(core, order->pc);
        break;
    case ORDER_RETRY:
        if (!has_caught_up(core, order->to))
            return false;
        core->pc = order->pc;
        break;
    case ORDER_HELD:
        if (access_is_held(core, order->pc))
            return false;
        core->pc = order->pc;
        break;
    case ORDER_ROOM:
        return fifo_count(&core->pipes[order->to].queue) < core->room;
    }
    return true;
}

static void pop(Core *core, Pipe pipe)
{
    Launch *launch = core->launch;
    PipeState *state = &core->pipes[pipe];
    Queued *front = fifo_front(&state->queue);
    clock_drop(&front->dispatched);
    if (front->work)
        vec_push(launch->pool, &launch->spare_work, front->work);
    fifo_pop(&state->queue);
    if (fifo_count(&state->queue) == 0)
        core->queued &= ~(1U << pipe);
    launch->progress++;
}

void pipes_pump(Core *core)
{
    for (bool moved = true; moved && core->queued;) {
        moved = false;
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++) {
            for (; core->queued >> pipe & 1; moved = true) {
                const Queued *front = fifo_front(&core->pipes[pipe].queue);
                if (!try_order(core, &front->order, front->work, &front->dispatched))
                    break;
                pop(core, pipe);
            }
        }
    }
}

void pipe_force(Core *core, Pipe pipe)
{
    Queued *front = fifo_front(&core->pipes[pipe].queue);
    Lanes *known = &core->pipes[pipe].clock.own;
    for (Pipe other = PIPE_S + 1; other < PIPE_COUNT; other++)
        known->at[other] = MAX(known->at[other], MIN(core->pipes[other].last, front->order.seq));
    /* The scalar unit has run on ahead, which is the deadlock's doing. */
    known->at[PIPE_S] = known->at[LANE_SCALAR_GM] = core->seq;
    if (front->work)
        work_force(core, &front->order, front->work);
    pop(core, pipe);
    pipes_pump(core);
}

static void enqueue(Core *core, const Order *order, const Work *work)
{
    Launch *launch = core->launch;
    Queued queued = {*order, clock_copy(&core->pipes[PIPE_S].clock), NULL};
    if (work) {
        queued.work = launch->spare_work.len ? launch->spare_work.at[--launch->spare_work.len]
                                             : NEW(launch->pool, Work);
        *queued.work = *work;
        work_queued(core, order, work);
    }
    fifo_push(core->pool, &core->pipes[order->pipe].queue, queued);
    core->queued |= 1U << order->pipe;
    if (fifo_count(&core->pipes[order->pipe].queue) == core->room)
        enqueue(core,
                &(Order){ORDER_ROOM, PIPE_S, .to = order->pipe, .pc = order->pc, .seq = order->seq},
                NULL);
}

static inline void submit(Core *core, const Order *order, const Work *work)
{
    if (core->queued >> order->pipe & 1 ||
        !try_order(core, order, work, &core->pipes[PIPE_S].clock))
        enqueue(core, order, work);
    else if (core->queued)
        pipes_pump(core);
}

static Order order_here(Core *core, OrderKind kind, Pipe pipe)
{
    core->dispatched++;
    return (Order){kind, pipe, .pc = core->pc, .seq = ++core->seq};
}

static inline void log_order(const Core *core, const Order *order)
{
    if (core->launch->inquiry)
        logbook_deed(core->launch->inquiry, deed_of_order(core, order));
}

static void remember_sync(Core *core, const Order *order)
{
    core->recent[core->recent_count++ % RECENT_SYNCS] = *order;
    log_order(core, order);
}

static inline void note_sync(Core *core, const Order *order)
{
    remember_sync(core, order);
    timing_order(core, order, NULL, NULL);
}

static void submit_sync(Core *core, const Order *order)
{
    note_sync(core, order);
    submit(core, order, NULL);
}

void dispatch_work(Core *core)
{
    Work work;
    Order order = order_here(core, ORDER_WORK, ops[core->program->insns[core->pc].op].pipe);
    log_order(core, &order);
    if (work_prepare(core, &work))
        submit(core, &order, &work);
}

void dispatch_drain(Core *core)
{
    Order order = order_here(core, ORDER_DRAIN, PIPE_S);
    flags_check_drain(core, &order);
    submit_sync(core, &order);
}

bool dispatch_await(Core *core, Pipe pipe)
{
    if (has_caught_up(core, pipe))
        return true;
    enqueue(core, &(Order){ORDER_RETRY, PIPE_S, .to = pipe, .pc = core->pc, .seq = core->seq},
            NULL);
    return false;
}

bool dispatch_hold(Core *core)
{
    if (!access_is_held(core, core->pc))
        return false;
    enqueue(core, &(Order){ORDER_HELD, PIPE_S, .pc = core->pc, .seq = core->seq}, NULL);
    return true;
}

void dispatch_dump(Core *core)
{
    submit(core, &(Order){ORDER_DUMP, PIPE_S, .to = PIPE_ALL, .pc = core->pc, .seq = core->seq},
           NULL);
}

static const Order *scalar_wait(const Core *core)
{
    return core->queued >> PIPE_S & 1 ? &fifo_front(&core->pipes[PIPE_S].queue)->order : NULL;
}

/* More room changes nothing that a kernel can see, so it is tried first. */
bool dispatch_run_ahead(Launch *launch)
{
    bool grew = false;
    launch_each_core (core, launch) {
        if (scalar_wait(core) && scalar_wait(core)->kind == ORDER_ROOM &&
            core->room < QUEUE_LIMIT) {
            core->room *= 2;
            grew = true;
        }
    }
    if (!grew && launch->holds && holds_give_up(launch))
        return true;
    launch_each_core (core, launch) {
        const Order *wait = scalar_wait(core);
        if (!grew && wait && (wait->kind == ORDER_DUMP || wait->kind == ORDER_RETRY) &&
            wait->to == PIPE_ALL) {
            core->ahead = core->seq + 1;
            return true;
        }
    }
    return grew;
}

#define illegal_sync(core, ...) \
    report_error((core)->launch, RULE_ILLEGAL_SYNC, here(core), PIPE_S, __VA_ARGS__)

RARE static void report_no_pipe(Core *core, uint64_t pipe)
{
    const char *name = ops[core->program->insns[core->pc].op].name;
    if (pipe >= PIPE_COUNT)
        illegal_sync(core, "%s must name one pipe", name);
    else
        illegal_sync(core,
                     "%s names pipe %s, which a %s core does not have; this can hang the core",
                     name, pipe_name((Pipe)pipe), core->kind == CORE_AIC ? "cube" : "vector");
}

static inline bool require_pipe(Core *core, uint64_t pipe)
{
    if (pipe < PIPE_COUNT && family_has_pipe(core->launch->family, core->kind, (Pipe)pipe))
        return true;
    report_no_pipe(core, pipe);
    return false;
}

/* Hardware keeps the low bits of an id. */
static inline uint8_t checked_id(Core *core, uint64_t id, unsigned ids)
{
    if (id >= ids)
        illegal_sync(core, "flag id %" PRId64 " is outside 0..%u, and acts as id %u", (int64_t)id,
                     ids - 1, (unsigned)(id % ids));
    return (uint8_t)(id % ids);
}

static void dispatch_flag(Core *core, OrderKind kind)
{
    uint64_t from = operand(core, 0), to = operand(core, 1);
    if (!require_pipe(core, from) || !require_pipe(core, to))
        return;
    if (from == to) {
        illegal_sync(core, "there is no flag from %s to itself; use a barrier",
                     pipe_name((Pipe)from));
        return;
    }
    Order order = order_here(core, kind, (Pipe)(kind == ORDER_SET ? from : to));
    order.from = (uint8_t)from;
    order.to = (uint8_t)to;
    order.id = checked_id(core, operand(core, 2), FLAG_IDS);
    flag_dispatched(core, &order);
    submit_sync(core, &order);
}

static void dispatch_barrier(Core *core)
{
    uint64_t pipe = operand(core, 0);
    if (pipe == PIPE_ALL) {
        dispatch_drain(core);
    } else if (pipe == PIPE_S) {
        illegal_sync(core, "there is no barrier on pipe S; scalar accesses are already in order");
    } else if (pipe < PIPE_COUNT && is_serial(core, pipe)) {
        illegal_sync(core,
                     "the %s has no barrier on pipe %s, whose instructions are already in order; "
                     "the vendor's compiler rejects it",
                     core->launch->family->name, pipe_name((Pipe)pipe));
    } else if (require_pipe(core, pipe)) {
        Order order = order_here(core, ORDER_BARRIER, (Pipe)pipe);
        core->barriered.at[pipe] = order.seq;
        submit_sync(core, &order);
    }
}

static void dispatch_dsb(Core *core)
{
    enum { ALL, DDR, UB };
    uint64_t memory = operand(core, 0);
    Order order = order_here(core, ORDER_BARRIER, PIPE_S);
    Lanes *known = &core->pipes[PIPE_S].clock.own;
    if (memory == ALL || memory == DDR)
        known->at[LANE_SCALAR_GM] = order.seq;
    if (memory == ALL || memory == UB)
        known->at[PIPE_S] = order.seq;
    note_sync(core, &order);
}

static void require_mixed(Core *core)
{
    Finding *f = kernel_is_mixed(core->launch->kernel->kind)
                     ? NULL
                     : illegal_sync(core, "cross-core flags are switched off in a %s-only kernel",
                                    core->kind == CORE_AIC ? "cube" : "vector");
    if (f)
        finding_advise(f, "declare the kernel __mix__(%s)",
                       core->kind == CORE_AIC ? "1, 0" : "0, 1");
}

static void submit_cross_set(Core *core, Pipe pipe, uint8_t mode, uint8_t counter,
                             uint8_t meant_for)
{
    Order order = order_here(core, ORDER_CROSS_SET, pipe);
    order.meant_for = meant_for;
    order.mode = mode;
    order.id = counter;
    order.turn = core->counters[counter].set_turns++;
    submit_sync(core, &order);
}

static void dispatch_cross_set(Core *core)
{
    uint64_t pipe = operand(core, 0), mode = operand(core, 1);
    KernelKind kind = core->launch->kernel->kind;
    require_mixed(core);
    if (!require_pipe(core, pipe))
        return;
    if (pipe == PIPE_S)
        illegal_sync(core, "a cross-core flag cannot be set on pipe S");
    if (mode >= CROSS_MODES || (mode == 1 && core->kind == CORE_AIC) ||
        (mode == 2 && kind != KERNEL_MIX_1_1 && kind != KERNEL_MIX_1_2)) {
        illegal_sync(core, "this core has nobody to signal in cross-core mode %" PRIu64, mode);
        return;
    }
    submit_cross_set(core, (Pipe)pipe, (uint8_t)mode, checked_id(core, operand(core, 2), CROSS_IDS),
                     mode == 2 && core->kind == CORE_AIC ? (uint8_t)MIN(operand(core, 3), 2) : 0);
}

/* The scalar unit could go on past a wait on another pipe, and does once nothing else can. Until
 * then it stays, which keeps effects and findings in program order. */
static void submit_cross_wait(Core *core, Pipe pipe, uint8_t counter)
{
    Order order = order_here(core, ORDER_CROSS_WAIT, pipe);
    order.id = counter;
    order.turn = core->counters[counter].wait_turns++;
    submit_sync(core, &order);
    if (pipe != PIPE_S && core->queued >> pipe & 1)
        enqueue(core,
                &(Order){ORDER_RETRY, PIPE_S, .to = PIPE_ALL, .pc = core->pc + 1, .seq = core->seq},
                NULL);
}

static void dispatch_cross_wait(Core *core)
{
    uint64_t pipe = core->launch->family->waits_hold_one_pipe ? operand(core, 1) : PIPE_S;
    require_mixed(core);
    if (require_pipe(core, pipe))
        submit_cross_wait(core, (Pipe)pipe, checked_id(core, operand(core, 0), CROSS_IDS));
}

static void dispatch_intra_block(Core *core, OrderKind kind)
{
    uint64_t pipe = operand(core, 0);
    if (core->launch->kernel->kind != KERNEL_MIX_1_2) {
        illegal_sync(core, "intra-block flags need a kernel with a cube core and two vector cores");
        return;
    }
    if (!require_pipe(core, pipe))
        return;
    unsigned ids = core->kind == CORE_AIC ? 2 * CROSS_IDS : CROSS_IDS;
    uint8_t counter = CROSS_IDS + checked_id(core, operand(core, 1), ids);
    if (kind == ORDER_CROSS_WAIT) {
        submit_cross_wait(core, (Pipe)pipe, counter);
        return;
    }
    uint32_t receiver = cross_other_end((CounterId){core->id, counter}).core;
    submit_cross_set(core, (Pipe)pipe, MODE_INTRA_BLOCK, counter,
                     operand(core, 2) ? receiver % BLOCK_CORES : 0);
}

static void dispatch_mutex(Core *core, OrderKind kind)
{
    uint64_t pipe = operand(core, 0), id = operand(core, 1);
    if (!require_pipe(core, pipe))
        return;
    if (id >= MUTEX_IDS) {
        report_error(core->launch, RULE_MUTEX_MISUSE, here(core), PIPE_S,
                     "mutex id %" PRId64 " is outside 0..%d", (int64_t)id, MUTEX_IDS - 1);
        return;
    }
    Order order = order_here(core, kind, (Pipe)pipe);
    order.id = (uint8_t)id;
    order.mode = operand(core, 2) ? MUTEX_PASSING : MUTEX_BLOCKING;
    mutex_dispatched(core, &order);
    if (mutex_takes_turn(&order))
        submit_sync(core, &order);
    else
        remember_sync(core, &order);
}

void dispatch_sync(Core *core)
{
    switch (core->program->insns[core->pc].op) {
    case OP_set_flag:
        dispatch_flag(core, ORDER_SET);
        break;
    case OP_wait_flag:
        dispatch_flag(core, ORDER_WAIT);
        break;
    case OP_pipe_barrier:
        dispatch_barrier(core);
        break;
    case OP_dsb:
        dispatch_dsb(core);
        break;
    case OP_ffts_cross_core_sync:
        dispatch_cross_set(core);
        break;
    case OP_wait_flag_dev:
        dispatch_cross_wait(core);
        break;
    case OP_set_intra_block:
        dispatch_intra_block(core, ORDER_CROSS_SET);
        break;
    case OP_wait_intra_block:
        dispatch_intra_block(core, ORDER_CROSS_WAIT);
        break;
    case OP_get_buf:
        dispatch_mutex(core, ORDER_LOCK);
        break;
    case OP_rls_buf:
        dispatch_mutex(core, ORDER_UNLOCK);
        break;
    default:
        fail(ASC_UNSUPPORTED, "%s is not supported", ops[core->program->insns[core->pc].op].name);
    }
}

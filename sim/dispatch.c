#include "sim/dispatch.h"

#include "sim/cross.h"
#include "sim/flags.h"
#include "sim/holds.h"
#include "sim/logbook.h"
#include "sim/mutexes.h"
#include "sim/output.h"
#include "sim/work.h"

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
    for (Pipe pipe = PIPE_S + 1; pipe < PIPE_COUNT; pipe++)
        clock_join(core->pool, clock, &core->pipes[pipe].clock);
    for (unsigned lane = 0; lane < LANES; lane++)
        clock->own.at[lane] = order->seq;
    return true;
}

static void run_barrier(Core *core, const Order *order)
{
    core->pipes[order->pipe].clock.own.at[order->pipe] = order->seq;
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
        if (pipe_is_serial(core, order->pipe))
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

void dispatch_order(Core *core, const Order *order)
{
    submit(core, order, NULL);
}

void dispatch_work(Core *core)
{
    Work work;
    Order order = order_here(core, ORDER_WORK, ops[core->program->insns[core->pc].op].pipe);
    if (core->launch->inquiry)
        logbook_deed(core->launch->inquiry, deed_of_order(core, &order));
    if (work_prepare(core, &work))
        submit(core, &order, &work);
}

void dispatch_pause(Core *core, Pipe pipe, uint32_t pc)
{
    enqueue(core, &(Order){ORDER_RETRY, PIPE_S, .to = pipe, .pc = pc, .seq = core->seq}, NULL);
}

bool dispatch_await(Core *core, Pipe pipe)
{
    if (has_caught_up(core, pipe))
        return true;
    dispatch_pause(core, pipe, core->pc);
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

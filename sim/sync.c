#include "sim/sync.h"

#include "sim/cross.h"
#include "sim/dispatch.h"
#include "sim/findings.h"
#include "sim/flags.h"
#include "sim/logbook.h"
#include "sim/mutexes.h"
#include "sim/timing.h"

#include <inttypes.h>

static void remember_sync(Core *core, const Order *order)
{
    core->recent[core->recent_count++ % RECENT_SYNCS] = *order;
    if (core->launch->inquiry)
        logbook_deed(core->launch->inquiry, deed_of_order(core, order));
}

static inline void note_sync(Core *core, const Order *order)
{
    remember_sync(core, order);
    timing_order(core, order, NULL, NULL);
}

static inline void submit_sync(Core *core, const Order *order)
{
    note_sync(core, order);
    dispatch_order(core, order);
}

void sync_drain(Core *core)
{
    Order order = order_here(core, ORDER_DRAIN, PIPE_S);
    flags_check_drain(core, &order);
    submit_sync(core, &order);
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
        sync_drain(core);
    } else if (pipe == PIPE_S) {
        illegal_sync(core, "there is no barrier on pipe S; scalar accesses are already in order");
    } else if (pipe < PIPE_COUNT && pipe_is_serial(core, (Pipe)pipe)) {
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
        dispatch_pause(core, PIPE_ALL, core->pc + 1);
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

void sync_dispatch(Core *core)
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

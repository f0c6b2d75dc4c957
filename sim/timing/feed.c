/* feed.c - turns what the cores tell into events, and keeps those until the model takes them. */
#include "pipes/cost.h"
#include "sim/holds.h"
#include "sim/logbook.h"
#include "sim/timing/model.h"
#include "sim/unit_flags.h"
#include "sim/vf/vf.h"

Timing *timing_new(Launch *launch)
{
    Pool *pool = launch->pool;
    Timing *timing = NEW(pool, Timing);
    timing->launch = launch;
    timing->pool = timing->text.pool = pool;
    timing->rates = launch->device->chip->rates;
    timing->jitter = launch->options.jitter_seed ? mix64(launch->options.jitter_seed) | 1 : 0;
    if (launch->options.no_timing)
        return timing;
    timing->ledgers = NEW_ARRAY(pool, Ledger, instruction_count(launch));
    timing->writes =
        launch->polls || launch->holds ? NEW_ARRAY(pool, RecentWrite, RECENT_WRITES) : NULL;
    traffic_init(timing);
    schedule_init(timing);
    return timing;
}

static Page *page_new(Timing *timing)
{
    Page *page = timing->spare_pages ? timing->spare_pages : NEW(timing->pool, Page);
    timing->spare_pages = page->next;
    timing->buffered += sizeof *page;
    return page;
}

static void page_release(Timing *timing, Page *page)
{
    page->next = timing->spare_pages;
    timing->spare_pages = page;
    timing->buffered -= sizeof *page;
}

static Detail *detail_of(Timing *timing, Event *event)
{
    if (event->detail)
        return event->detail;
    Detail *detail = timing->spare_details ? timing->spare_details : NEW(timing->pool, Detail);
    timing->spare_details = detail->next_spare;
    timing->buffered += sizeof *detail;
    detail->transfer.stamps = NULL;
    detail->operands = NULL;
    return event->detail = detail;
}

void detail_release(Timing *timing, Detail *detail)
{
    if (detail->operands)
        pool_release(detail->operands);
    detail->next_spare = timing->spare_details;
    timing->spare_details = detail;
    timing->buffered -= sizeof *detail;
}

void timer_pop(Timing *timing, Timer *timer)
{
    timer->count--;
    if (++timer->head < PAGE_EVENTS)
        return;
    Page *spent = timer->first;
    timer->first = spent->next;
    timer->head = 0;
    page_release(timing, spent);
}

void timer_release(Timing *timing, Timer *timer)
{
    page_release(timing, timer->first);
    vec_push(timing->pool, &timing->spare_timers, timer);
}

void timing_start_core(Core *core)
{
    Timing *timing = core->launch->timing;
    if (core->launch->options.no_timing)
        return;
    Timer *timer = timing->spare_timers.len ? timing->spare_timers.at[--timing->spare_timers.len]
                                            : NEW(timing->pool, Timer);
    Page *page = page_new(timing);
    *timer = (Timer){.core = core->id, .first = page, .last = page};
    fifo_push(timing->pool, &timing->waiting, timer);
    core->timer = timer;
}

/* The cycles that no event accounts for yet, with the instruction that the core is at. */
static double scalar_cycles(const Core *core)
{
    const Timer *timer = core->timer;
    return (double)(core->executed - timer->counted) * core->launch->timing->rates->scalar_op +
           timer->stalls;
}

/* The event counts only once it is committed. */
static inline Event *draft(Core *core, EventKind kind, Pipe pipe)
{
    Timer *timer = core->timer;
    Event *event = &timer->last->events[timer->tail];
    *event = (Event){.kind = kind,
                     .pipe = pipe,
                     .automatic = true,
                     .pc = MIN(core->pc, core->program->length - 1),
                     .seq = core->seq,
                     .scalar = (float)scalar_cycles(core)};
    timer->counted = core->executed;
    timer->stalls = 0;
    return event;
}

static inline void commit(Core *core)
{
    Timing *timing = core->launch->timing;
    Timer *timer = core->timer;
    if (timer->tail < PAGE_EVENTS - 1) {
        timer->tail++;
        timer->count++;
        return;
    }
    timer->last->next = page_new(timing);
    timer->last = timer->last->next;
    timer->tail = 0;
    timer->count++;
    schedule_advance(timing);
}

void timing_end_core(Core *core)
{
    if (!core->timer)
        return;
    draft(core, EVENT_END, PIPE_S);
    commit(core);
    core->timer = NULL;
    schedule_advance(core->launch->timing);
}

/* From 1/16 to 16. */
static double jitter(Timing *timing)
{
    return timing->jitter ? exp2((double)(mix64(timing->jitter += 2) % 1024) / 128 - 4) : 1;
}

void timing_scalar(Core *core, ScalarCost cost)
{
    Timing *timing = core->launch->timing;
    const Rates *rates = timing->rates;
    if (!core->timer)
        return;
    if (cost == SCALAR_MASK_WRITE) {
        core->timer->mask_written = true;
        return;
    }
    bool on_chip = cost == SCALAR_UB_ACCESS || cost == SCALAR_SSB_SIGNAL;
    core->timer->stalls += jitter(timing) * (on_chip               ? rates->scalar_ub_access
                                             : cost == SCALAR_DCCI ? rates->scalar_dcci
                                                                   : rates->scalar_gm_access);
    if (timing->writes &&
        (cost == SCALAR_DCCI || cost == SCALAR_UNCACHED_ACCESS || cost == SCALAR_SSB_SIGNAL)) {
        /* A dcci has a number, and an access shares that of the order after it. */
        draft(core, EVENT_STORE, PIPE_S)->seq += cost != SCALAR_DCCI;
        commit(core);
    }
}

static Transfer transfer_of(Timing *timing, const Work *work, const Span *span, double rate)
{
    return (Transfer){.stamps = l2_stamps(&timing->traffic.cache, work->gm->region),
                      .start = (uint64_t)span->start,
                      .length = span->length,
                      .stride = {span->stride[0], span->stride[1], span->stride[2]},
                      .region = work->gm->region->id,
                      .count = {span->count[0], span->count[1], span->count[2]},
                      .rate = (float)rate,
                      .writes = span->access != ACCESS_READ,
                      .bypasses_l2 = work->bypasses_l2};
}

static void note_unit_flag(Timing *timing, Event *event, const Task *task,
                           const Footprint *footprint)
{
    uint64_t flag = unit_flag_of(task);
    if (flag < UNIT_FLAG_KEEP)
        return;
    event->has_unit_flag = true;
    event->flips = flag == UNIT_FLAG_FLIP;
    uint64_t *blocks = detail_of(timing, event)->unit_blocks;
    memset(blocks, 0, UNIT_WORDS * sizeof *blocks);
    vec_each (span, &footprint->spans) {
        if (span->memory != MEM_L0C)
            continue;
        span_each_run (at, span) {
            uint64_t end = MIN(ceil_div(at + span->length, UNIT_FLAG_BYTES), UNIT_BLOCKS);
            for (uint64_t block = at / UNIT_FLAG_BYTES; block < end; block = (block | 63) + 1)
                blocks[block / 64] |= low_bits((unsigned)(end - block)) << block % 64;
        }
    }
}

static void describe_work(Core *core, Event *event, const Work *work, const Footprint *footprint)
{
    Timing *timing = core->launch->timing;
    Cost cost = work->task.op == OP_vf_begin ? vf_cost(core, work_call(work))
                                             : cost_of(timing->rates, &work->task);
    double factor = jitter(timing);
    event->gap = (float)(cost.gap * factor);
    event->latency = (float)(cost.latency * factor);
    timing->computing[core->kind] += cost.computing;
    timing->ledgers[instruction_index(core->kind, event->pc)].cycles[LOSS_CONFLICTS] +=
        cost.conflicts;
    if (event->pipe == PIPE_V) {
        /* Where each instruction is a vector function, it has a mask register of its own. */
        event->alone = core->timer->mask_written && !pipe_is_serial(core, PIPE_V);
        core->timer->mask_written = false;
        return;
    }
    vec_each (span, &footprint->spans)
        if (span->memory == MEM_GM)
            detail_of(timing, event)->transfer =
                transfer_of(timing, work, span, cost.gm_rate / factor);
    if (core->kind == CORE_AIC)
        note_unit_flag(timing, event, &work->task, footprint);
}

void timing_order(Core *core, const Order *order, const Work *work, const Footprint *footprint)
{
    static const EventKind kinds[] = {[ORDER_WORK] = EVENT_WORK,
                                      [ORDER_SET] = EVENT_SET,
                                      [ORDER_WAIT] = EVENT_WAIT,
                                      [ORDER_BARRIER] = EVENT_BARRIER,
                                      [ORDER_DRAIN] = EVENT_DRAIN,
                                      [ORDER_LOCK] = EVENT_LOCK,
                                      [ORDER_UNLOCK] = EVENT_UNLOCK,
                                      [ORDER_CROSS_SET] = EVENT_CROSS_SET,
                                      [ORDER_CROSS_WAIT] = EVENT_CROSS_WAIT};
    Timing *timing = core->launch->timing;
    if (!core->timer)
        return;
    if (work && core->launch->holds)
        holds_time(core, deed_of_order(core, order));
    Event *event = draft(core, kinds[order->kind], order->pipe);
    event->automatic = false;
    event->pc = order->pc;
    event->seq = order->seq;
    event->id = order->id;
    if (order->kind == ORDER_LOCK || order->kind == ORDER_UNLOCK)
        event->turn = order->turn;
    event->peer = order->kind == ORDER_SET    ? order->to
                  : order->kind == ORDER_WAIT ? order->from
                                              : order->mode;
    if (work && footprint) {
        describe_work(core, event, work, footprint);
        if (core->launch->options.observer)
            detail_of(timing, event)->operands = slice_operands(timing, work, footprint);
    }
    commit(core);
}

static void imply(Core *core, EventKind kind, Pipe pipe, Pipe peer)
{
    Event *event = draft(core, kind, pipe);
    event->id = AUTOMATIC_FLAG;
    event->peer = peer;
    core->timer->stalls = core->launch->timing->rates->scalar_op; /* it is an instruction more */
    commit(core);
}

void timing_implied_sync(Core *core, Pipe from, Pipe to)
{
    if (!core->timer)
        return;
    imply(core, from == to ? EVENT_BARRIER : EVENT_SET, from, to);
    if (from != to)
        imply(core, EVENT_WAIT, to, from);
}

static void await(Core *core, EventKind kind, Pipe pipe, WriteId id)
{
    if (!core->timer)
        return;
    detail_of(core->launch->timing, draft(core, kind, pipe))->awaited = id;
    commit(core);
}

void timing_observed(Core *core, const Record *write)
{
    await(core, EVENT_POLL, PIPE_S,
          (WriteId){write->core, write->flushed ? write->flushed : write->seq,
                    lane_pipe(write->lane)});
}

void timing_await(Core *core, Pipe pipe, const Deed *access)
{
    await(core, EVENT_HOLD, pipe, (WriteId){access->core, access->seq, access->pipe});
}

void timing_mark_access(Core *core)
{
    if (!core->timer)
        return;
    draft(core, EVENT_STORE, PIPE_S)->seq++;
    commit(core);
}

double timing_now(Core *core)
{
    Timer *timer = core->timer;
    if (!timer)
        return (double)core->executed;
    schedule_catch_up(core->launch->timing, timer);
    double reached = timer->processor ? timer->processor->tracks[PIPE_S].ready.at : 0;
    return timer->last_reading = MAX(timer->last_reading + 1, reached + scalar_cycles(core));
}

void timing_finish(Launch *launch, Pool *result_pool, AscResult *result)
{
    result->mhz = launch->device->chip->mhz;
    if (launch->options.no_timing)
        return;
    schedule_finish(launch->timing);
    explain_launch(launch->timing, result_pool, result);
}

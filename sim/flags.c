#include "sim/flags.h"

#include "sim/dispatch.h"
#include "sim/findings.h"
#include "sim/wording.h"

#include <inttypes.h>

/* A flag is one bit. Further sets are queued only so that checking can go on after the mistake. */
enum { KEPT_SETS = 64 };

static Pipe flag_source(const Core *core, const Flag *flag)
{
    return (Pipe)((size_t)((const char *)flag - (const char *)core->flags) / sizeof core->flags[0]);
}

const char *flag_name(const Core *core, const Flag *flag)
{
    size_t index = (size_t)((const char *)flag - (const char *)core->flags) / sizeof *flag;
    return format(core->launch->pool, "%s_%s id %zu", pipe_name(flag_source(core, flag)),
                  pipe_name((Pipe)(index / FLAG_IDS % PIPE_COUNT)), index % FLAG_IDS);
}

static void report_set_twice(Core *core, const Flag *flag, const Order *order)
{
    Place first = {core->id, flag->set_pc, flag->set_seq}, second = order_place(core, order);
    Finding *f = finding_open(core->launch, RULE_FLAG_SET_TWICE, ASC_ERROR, second, first,
                              order->from * PIPE_COUNT + order->to);
    if (!f)
        return;
    finding_say(f, "flag %s is set again before a wait has taken it", flag_name(core, flag));
    finding_site(f, first, order->pipe, "set", "sets it");
    finding_site(f, second, order->pipe, "set",
                 "sets it again; a flag is one bit, and this can hang");
    finding_advise(f, "wait for the flag between the two sets");
    int id = flag_free_id(core, order->from, order->to);
    if (id >= 0 && first.pc != second.pc)
        finding_advise(f, ", or give one pair another id (%d is free)", id);
}

void flag_dispatched(Core *core, const Order *order)
{
    Flag *flag = order_flag(core, order);
    if (flag->sets + flag->waits == 0)
        vec_push(core->pool, &core->flags_used, flag);
    if (order->kind == ORDER_WAIT) {
        flag->waits++;
        return;
    }
    if (flag->sets > flag->waits)
        report_set_twice(core, flag, order);
    flag->sets++;
    flag->set_pc = order->pc;
    flag->set_seq = order->seq;
}

void flag_raise(Core *core, const Order *order)
{
    Flag *flag = order_flag(core, order);
    if (fifo_count(&flag->raised) == KEPT_SETS) {
        flag->surplus++;
        return;
    }
    fifo_push(core->pool, &flag->raised, pipe_publish(core, order->pipe, order->seq));
}

bool flag_try_wait(Core *core, const Order *order)
{
    Flag *flag = order_flag(core, order);
    if (fifo_count(&flag->raised) == 0)
        return false;
    Clock *set = fifo_front(&flag->raised);
    clock_join(core->pool, &core->pipes[order->pipe].clock, set);
    if (flag->surplus > 0 && fifo_count(&flag->raised) == 1) {
        flag->surplus--;
    } else {
        clock_drop(set);
        fifo_pop(&flag->raised);
    }
    return true;
}

int flag_free_id(const Core *core, Pipe from, Pipe to)
{
    /* One that the block has never used is the safest. 6 and 7 are the vendor's. */
    const Flag *flags = core->flags[from][to];
    for (int id = 0; id < FLAG_IDS - 2; id++)
        if (flags[id].sets + flags[id].waits == 0)
            return id;
    for (int id = 0; id < FLAG_IDS - 2; id++)
        if (flags[id].sets == flags[id].waits)
            return id;
    return -1;
}

/* The second set holds its pipe until a wait clears the bit, and no wait passes the barrier. */
void flags_check_drain(Core *core, const Order *drain)
{
    if (core->state != CORE_RUNNING)
        return;
    vec_each (used, &core->flags_used) {
        const Flag *flag = *used;
        if (flag->sets < flag->waits + 2)
            continue;
        Place set = {core->id, flag->set_pc, flag->set_seq}, barrier = order_place(core, drain);
        Finding *f = finding_open(core->launch, RULE_DEADLOCK, ASC_ERROR, barrier, set, 0);
        core->launch->ending = ASC_HUNG;
        if (!f)
            continue;
        finding_say(f, "the barrier waits for ever behind a second set of flag %s",
                    flag_name(core, flag));
        finding_site(f, set, flag_source(core, flag), "set",
                     "cannot finish while the flag is still raised");
        finding_site(f, barrier, PIPE_S, "barrier",
                     "waits for that set, and holds back the wait that would free it");
        finding_advise(f, "wait for the flag between the two sets");
    }
}

void flags_check_end(Core *core)
{
    vec_each (used, &core->flags_used) {
        const Flag *flag = *used;
        if (flag->sets <= flag->waits)
            continue;
        Place set = {core->id, flag->set_pc, flag->set_seq};
        Finding *f = finding_open(core->launch, RULE_FLAG_LEFT_SET, ASC_ERROR, set, set, 0);
        if (!f)
            continue;
        finding_say(f, "flag %s is still set when the kernel ends", flag_name(core, flag));
        finding_site(f, set, flag_source(core, flag), "set",
                     "its last set; the next kernel on this core would take it for its own");
        finding_detail(f, "%s: %" PRIu64 " set%s, %" PRIu64 " wait%s", flag_name(core, flag),
                       flag->sets, plural(flag->sets), flag->waits, plural(flag->waits));
        finding_advise(f, "wait for it before the kernel ends, or leave the last set out");
    }
}

void flags_reset(Core *core)
{
    vec_each (used, &core->flags_used) {
        Flag *flag = *used;
        fifo_each (set, &flag->raised)
            clock_drop(set);
        *flag = (Flag){.raised = {.at = flag->raised.at, .cap = flag->raised.cap}};
    }
    core->flags_used.len = 0;
}

/* flags.h - event flags between two pipes of one core.
 *
 * The k-th set of a flag pairs with its k-th wait, and orders all that the setting pipe was given
 * before it ahead of all that the waiting pipe is given after. Misuse is judged in program order,
 * because an id may be reused as soon as its wait has been dispatched. */
#ifndef ASCSIM_SIM_FLAGS_H
#define ASCSIM_SIM_FLAGS_H

#include "sim/machine.h"

static inline Flag *order_flag(Core *core, const Order *order)
{
    return &core->flags[order->from][order->to][order->id];
}

/* "MTE2_V id 0" */
const char *flag_name(const Core *core, const Flag *flag);

/* Counts a set or a wait as the scalar unit passes it. */
void flag_dispatched(Core *core, const Order *order);

void flag_raise(Core *core, const Order *order);
bool flag_try_wait(Core *core, const Order *order);

/* The lowest id of the pair that is not in use, or -1. */
int flag_free_id(const Core *core, Pipe from, Pipe to);

void flags_check_drain(Core *core, const Order *drain);
void flags_check_end(Core *core);
void flags_reset(Core *core);

#endif

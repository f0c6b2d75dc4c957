/* dispatch.h - from the scalar unit to the pipes, and the pipes' queues. */
#ifndef ASCSIM_SIM_DISPATCH_H
#define ASCSIM_SIM_DISPATCH_H

#include "sim/machine.h"

/* The next order of the instruction that the scalar unit is at. */
static inline Order order_here(Core *core, OrderKind kind, Pipe pipe)
{
    core->dispatched++;
    return (Order){kind, pipe, .pc = core->pc, .seq = ++core->seq};
}

/* Carries out an order that is no work, or queues it. */
void dispatch_order(Core *core, const Order *order);

/* Each handles the instruction that the scalar unit is at. */
void dispatch_work(Core *core);
void dispatch_dump(Core *core);

/* True if the scalar access that the core is at is held (holds.h), and will be run again. */
bool dispatch_hold(Core *core);

/* Some waits of the scalar unit only suit the simulator, and must cause no deadlock: for room in a
 * queue, and for all pipes to catch up. Ends such a wait, and returns whether there was one. */
bool dispatch_run_ahead(Launch *launch);

/* The scalar unit goes on at `pc` once the pipe, or ALL, has run all that it was given. */
void dispatch_pause(Core *core, Pipe pipe, uint32_t pc);

/* Whether the pipe, or ALL, has run all that it was given. If not, the instruction that the scalar
 * unit is at runs again once it has. That adds no order. */
bool dispatch_await(Core *core, Pipe pipe);

/* Runs all queued orders that can run. */
void pipes_pump(Core *core);

/* Lets a pipe that can never go on do so, as if it had waited for all earlier work, so that the
 * rest of the kernel can be checked. */
void pipe_force(Core *core, Pipe pipe);

/* The clock of a set on the pipe: all that it knows, and all that it was given before `seq`. */
Clock pipe_publish(const Core *core, Pipe pipe, uint32_t seq);

#endif

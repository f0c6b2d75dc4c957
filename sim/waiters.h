/* waiters.h - who waits for whom, once no core can go on. */
#ifndef ASCSIM_SIM_WAITERS_H
#define ASCSIM_SIM_WAITERS_H

#include "sim/machine.h"

enum { MAX_CHAIN = 512 };

/* A pipe that waits. A NULL core is nobody. */
typedef struct {
    Core *core;
    Pipe pipe;
} Waiter;

/* Each waits for the next and the last for the first. One alone may also wait for nobody. */
typedef struct {
    Waiter at[MAX_CHAIN];
    size_t len;
} Chain;

/* NULL for a core that is polling. */
const Order *blocked_on(Waiter w);

/* The first order of this kind on the pipe that has the wait's id, or NULL. */
const Order *find_queued(const Core *core, Pipe pipe, OrderKind kind, const Order *wait);

/* The core's scalar unit, or nobody if that has dispatched its last. */
Waiter dispatcher(Core *core);

/* Follows the waits, and keeps the cause: the cycle that they run into, or the last of them. A
 * cycle starts at the wait to blame. */
Chain cause_of(Waiter w);

static inline bool is_barrier(const Order *order)
{
    return order->kind == ORDER_DRAIN || order->kind == ORDER_RETRY || order->kind == ORDER_ROOM;
}

static inline bool may_be(Operand operand, uint64_t value)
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

Signaller signaller_for(const Core *waiter, unsigned id);
bool owes_signal(const Core *core, const Core *waiter, Signaller by, unsigned id);

#endif

/* fifo.h - queues in a pool. A zeroed Fifo is empty. */
#ifndef ASCSIM_BASE_FIFO_H
#define ASCSIM_BASE_FIFO_H

#include "base/vec.h"

#include <string.h>

/* The items are at[head] up to at[len - 1]. */
#define Fifo(Type)             \
    struct {                   \
        Type *at;              \
        size_t head, len, cap; \
    }

#define fifo_count(q) ((q)->len - (q)->head)
#define fifo_front(q) (&(q)->at[(q)->head])

#define fifo_push(pool, q, ...) vec_push(pool, q, __VA_ARGS__)

/* Moves what is left to the front once half is gone, so pointers into the queue go stale. */
#define fifo_pop(q) fifo_advance((q)->at, &(q)->head, &(q)->len, sizeof(*(q)->at))

#define fifo_each(item, q)                                              \
    for (__typeof__((q)->at + 0) item = (q)->at ? fifo_front(q) : NULL; \
         item && item < (q)->at + (q)->len; item++)

static inline void fifo_advance(void *items, size_t *head, size_t *len, size_t size)
{
    if (2 * ++*head < *len)
        return;
    if ((*len -= *head) > 0)
        memmove(items, (char *)items + *head * size, *len * size);
    *head = 0;
}

#endif

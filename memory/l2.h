/* l2.h - which lines of GM the shared cache holds. It holds no data: it only tells hits from
 * misses.
 *
 * The real replacement policy is not published. Here the line that came in first leaves first, so
 * a line is present if fewer lines than the capacity have come in after it. */
#ifndef ASCSIM_MEMORY_L2_H
#define ASCSIM_MEMORY_L2_H

#include "base/map.h"
#include "memory/gm.h"

enum { L2_LINE = 512 };

/* For each line of a region, its number among the lines that have come in, or 0. */
typedef uint64_t L2Stamp;

typedef struct {
    Pool *pool;
    uint64_t capacity, arrivals; /* in lines */
    bool *dirty;                 /* by arrival, round and round */
    uint64_t next;               /* the place there of the next arrival */
    uint64_t written_back;       /* lines so far */
    Map stamps;                  /* by region */
    Vec(L2Stamp *) tables;
} L2;

void l2_init(L2 *l2, Pool *pool, uint64_t bytes);

L2Stamp *l2_stamps(L2 *l2, const Region *region);

static inline bool l2_holds(const L2 *l2, L2Stamp line)
{
    return line && l2->arrivals - line < l2->capacity;
}

/* Brings the line in if need be. Returns whether it was there. */
static inline bool l2_touch(L2 *l2, L2Stamp *line, bool writes)
{
    if (l2_holds(l2, *line)) {
        uint64_t age = l2->arrivals - *line;
        if (writes)
            l2->dirty[l2->next + (age < l2->next ? 0 : l2->capacity) - age - 1] = true;
        return true;
    }
    l2->written_back += l2->dirty[l2->next];
    l2->dirty[l2->next] = writes;
    l2->next = l2->next + 1 == l2->capacity ? 0 : l2->next + 1;
    *line = ++l2->arrivals;
    return false;
}

#endif

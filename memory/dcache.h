/* dcache.h - the lines that one core's scalar data cache may hold.
 *
 * No line is ever evicted here, since a program cannot rely on that. Values are not kept either:
 * stores go straight to GM, and the checker reports where the real cache could differ. */
#ifndef ASCSIM_MEMORY_DCACHE_H
#define ASCSIM_MEMORY_DCACHE_H

#include "base/pool.h"

#include <stdbool.h>
#include <stdint.h>

enum { LINE_SIZE = 64 };

typedef struct {
    uint64_t address; /* flat; 0 in a free slot */
    uint32_t fill;    /* the caller's note of when it was filled */
    uint32_t fill_pc, fill_trip;
    uint32_t store_pc; /* of the first store, if dirty */
    bool dirty;
} Line;

typedef struct {
    Pool *pool; /* the only field to initialise */
    Line *slots;
    size_t len, cap;
} Dcache;

/* Addresses are multiples of LINE_SIZE. A pointer is good until the next change. */
Line *dcache_find(const Dcache *cache, uint64_t address);
Line *dcache_add(Dcache *cache, uint64_t address);
void dcache_remove(Dcache *cache, Line *line);
void dcache_clear(Dcache *cache);

#endif

/* gm.h - global memory: a region for each allocation (isa/address.h). */
#ifndef ASCSIM_MEMORY_GM_H
#define ASCSIM_MEMORY_GM_H

#include "isa/kernel.h"
#include "memory/defined.h"

typedef struct {
    Pool *pool;
    uint32_t id;
    uint8_t *bytes;
    uint64_t size;
    uint64_t capacity; /* a small overrun is reported but still carried out, as on the device */
    Defined defined;
    DType type; /* with the shape, if it was made as a tensor */
    Shape shape;
    bool lacks_values; /* a launch skipped what it would have written here */
    /* Memory of no stated size is made up as it is reached, and so may a random tensor be. */
    bool unbounded, is_made_up;
    uint64_t filled, seed;
    struct RegionUse *use; /* for the launch in progress */
} Region;

typedef struct {
    Pool *pool;
    uint64_t limit, used; /* bytes */
    Vec(Region *) regions;
    uint32_t next;
    bool is_lazy;     /* random tensors are left to region_reach */
    unsigned threads; /* that may fill them otherwise */
} Gm;

/* `id` is the region to make, or 0 for any. The bytes start as zero, and undefined. */
Region *gm_allocate(Gm *gm, uint32_t id, uint64_t size);
Region *gm_attach(Gm *gm, void *host, uint64_t size);
Region *gm_tensor(Gm *gm, const Tensor *tensor, uint64_t seed);
Region *gm_unbounded(Gm *gm, uint32_t id, DType type, uint64_t seed);
void gm_free(Gm *gm, Region *region);

/* The region that the address lies in or near; NULL if there is none. */
static inline Region *gm_region(const Gm *gm, uint64_t address)
{
    uint32_t id = flat_region(address);
    return id < gm->regions.len ? gm->regions.at[id] : NULL;
}

/* Call before touching the bytes below `end`. */
void region_reach(Region *region, uint64_t end);

#endif

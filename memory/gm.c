#include "memory/gm.h"

#include "memory/fill.h"

#include <inttypes.h>
#include <string.h>

#define UNBOUNDED_SIZE GIB(4)
#define CHARGE_UNIT KIB(256)

static uint32_t free_id(Gm *gm)
{
    /* Ids are used in turn, so that a stale pointer finds nothing for as long as possible. */
    for (uint32_t tried = 0; tried < REGION_LIMIT; tried++) {
        uint32_t id = REGION_FIRST_GM + gm->next++ % (REGION_LIMIT - REGION_FIRST_GM);
        if (!gm_region(gm, flat_address(id, 0)))
            return id;
    }
    fail(ASC_LIMIT, "GM cannot hold more than %d allocations", REGION_LIMIT - REGION_FIRST_GM);
}

/* An unbounded region takes none of the chip's GM, as its size is only room to reach into. */
static Region *region_new(Gm *gm, uint32_t id, uint64_t size, void *host, bool unbounded)
{
    if (!unbounded && size > gm->limit - gm->used)
        fail(ASC_LIMIT, "%" PRIu64 " more bytes do not fit in this chip's %" PRIu64 " GiB of GM",
             size, gm->limit / GIB(1));
    id = id ? id : free_id(gm);
    if (gm_region(gm, flat_address(id, 0)))
        fail(ASC_BAD_INPUT, "GM address 0x%" PRIx64 " is already in use", flat_address(id, 0));
    Pool *pool = pool_new(gm->pool);
    Region *region = NEW(pool, Region);
    *region = (Region){.pool = pool, .id = id, .bytes = host, .size = size, .capacity = size};
    if (!host) {
        region->capacity = round_up(size + 32, 512);
        region->bytes = (unbounded ? pool_sparse : pool_pages)(pool, region->capacity);
    }
    defined_init(&region->defined, pool, region->capacity);
    while (gm->regions.len <= id)
        vec_push(gm->pool, &gm->regions, NULL);
    gm->used += unbounded ? 0 : size;
    return gm->regions.at[id] = region;
}

Region *gm_allocate(Gm *gm, uint32_t id, uint64_t size)
{
    return region_new(gm, id, size, NULL, false);
}

Region *gm_attach(Gm *gm, void *host, uint64_t size)
{
    Region *region = region_new(gm, 0, size, host, false);
    region->defined.all = true;
    return region;
}

Region *gm_tensor(Gm *gm, const Tensor *tensor, uint64_t seed)
{
    Region *region = gm_allocate(gm, tensor->region, shape_bytes(&tensor->shape, tensor->type));
    region->type = tensor->type;
    region->shape = tensor->shape;
    region->defined.all = tensor->fill != FILL_UNDEF;
    region->is_made_up = gm->is_lazy && tensor->fill == FILL_RANDOM;
    region->seed = mix64(seed) ^ region->id;
    if (tensor->fill == FILL_RANDOM && !gm->is_lazy)
        fill_random_shared(region->bytes, region->size, tensor->type, region->seed, gm->threads);
    else if (tensor->fill == FILL_IOTA)
        fill_iota(region->bytes, region->size, tensor->type);
    else if (tensor->fill == FILL_BYTES && region->size > 0)
        memcpy(region->bytes, tensor->bytes.at, region->size);
    return region;
}

Region *gm_unbounded(Gm *gm, uint32_t id, DType type, uint64_t seed)
{
    Region *region = region_new(gm, id, UNBOUNDED_SIZE, NULL, true);
    region->capacity = region->size;
    region->unbounded = region->is_made_up = region->defined.all = true;
    region->seed = mix64(seed) ^ region->id;
    /* These bits are small finite numbers as f16, bf16 and f32 alike. */
    region->type = dtypes[type].bits >= 8 ? type : DT_F16;
    return region;
}

void gm_free(Gm *gm, Region *region)
{
    gm->used -= region->unbounded ? 0 : region->size;
    gm->regions.at[region->id] = NULL;
    pool_free(region->pool);
}

void region_reach(Region *region, uint64_t end)
{
    if (!region->is_made_up || end <= region->filled)
        return;
    uint64_t growth = round_up(end, CHARGE_UNIT) - round_up(region->filled, CHARGE_UNIT);
    if (region->unbounded && growth > 0)
        pool_charge(region->pool, growth);
    Range fresh = {round_up(region->filled, 8), MIN(round_up(end, 8), region->size)};
    fill_random(region->bytes, fresh, region->type, region->seed);
    region->filled = end;
}

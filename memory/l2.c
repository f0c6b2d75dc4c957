#include "memory/l2.h"

void l2_init(L2 *l2, Pool *pool, uint64_t bytes)
{
    *l2 = (L2){pool, bytes / L2_LINE, .stamps.pool = pool};
    l2->dirty = pool_sparse(pool, l2->capacity * sizeof(bool));
}

L2Stamp *l2_stamps(L2 *l2, const Region *region)
{
    uint64_t *number = map_slot(&l2->stamps, &region->id, sizeof region->id);
    if (!*number) {
        size_t size = (region->capacity / L2_LINE + 1) * sizeof(L2Stamp);
        vec_push(l2->pool, &l2->tables, pool_sparse(l2->pool, size));
        *number = l2->tables.len;
    }
    return l2->tables.at[*number - 1];
}

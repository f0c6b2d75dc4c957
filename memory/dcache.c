#include "memory/dcache.h"

#include "base/util.h"

static size_t home(const Dcache *cache, uint64_t address)
{
    return mix64(address) & (cache->cap - 1);
}

static Line *probe(const Dcache *cache, uint64_t address)
{
    size_t i = home(cache, address);
    while (cache->slots[i].address && cache->slots[i].address != address)
        i = (i + 1) & (cache->cap - 1);
    return &cache->slots[i];
}

Line *dcache_find(const Dcache *cache, uint64_t address)
{
    Line *line = cache->cap ? probe(cache, address) : NULL;
    return line && line->address ? line : NULL;
}

Line *dcache_add(Dcache *cache, uint64_t address)
{
    if (4 * cache->len >= 3 * cache->cap) {
        Dcache old = *cache;
        cache->slots = NEW_ARRAY(cache->pool, Line, MAX(2 * old.cap, 8));
        cache->cap = MAX(2 * old.cap, 8);
        for (size_t i = 0; i < old.cap; i++)
            if (old.slots[i].address)
                *probe(cache, old.slots[i].address) = old.slots[i];
        pool_release(old.slots);
    }
    Line *line = probe(cache, address);
    *line = (Line){.address = address};
    cache->len++;
    return line;
}

void dcache_remove(Dcache *cache, Line *line)
{
    line->address = 0;
    cache->len--;
    /* Whatever probed past the hole is placed again. */
    size_t i = (size_t)(line - cache->slots);
    while (cache->slots[i = (i + 1) & (cache->cap - 1)].address) {
        Line moved = cache->slots[i];
        cache->slots[i].address = 0;
        *probe(cache, moved.address) = moved;
    }
}

void dcache_clear(Dcache *cache)
{
    pool_release(cache->slots);
    *cache = (Dcache){.pool = cache->pool};
}

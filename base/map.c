#include "base/map.h"

#include "base/util.h"

#include <string.h>

typedef struct MapEntry {
    const void *key; /* NULL in a free entry */
    size_t size;
    uint64_t hash, value;
} Entry;

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, MIN(8, size - at));
        hash = mix64(hash ^ word);
    }
    return hash;
}

/* The entry that holds the key, or the free one where it belongs. */
static Entry *probe(const Map *map, const void *key, size_t size, uint64_t hash)
{
    for (size_t i = hash;; i++) {
        Entry *e = &map->entries[i & (map->cap - 1)];
        if (!e->key || (e->hash == hash && e->size == size && memcmp(e->key, key, size) == 0))
            return e;
    }
}

static void grow(Map *map)
{
    Map old = *map;
    map->entries = NEW_ARRAY(map->pool, Entry, old.cap ? 2 * old.cap : 16);
    map->cap = old.cap ? 2 * old.cap : 16;
    for (size_t i = 0; i < old.cap; i++) {
        const Entry *e = &old.entries[i];
        if (e->key)
            *probe(map, e->key, e->size, e->hash) = *e;
    }
    pool_release(old.entries);
}

uint64_t *map_find(const Map *map, const void *key, size_t size)
{
    Entry *e = map->cap ? probe(map, key, size, hash_bytes(size, key, size)) : NULL;
    return e && e->key ? &e->value : NULL;
}

uint64_t *map_slot(Map *map, const void *key, size_t size)
{
    if (2 * map->len >= map->cap)
        grow(map);
    uint64_t hash = hash_bytes(size, key, size);
    Entry *e = probe(map, key, size, hash);
    if (!e->key) {
        *e = (Entry){pool_copy(map->pool, key, size), size, hash, 0};
        map->len++;
    }
    return &e->value;
}

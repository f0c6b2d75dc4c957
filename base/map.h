/* map.h - a hash map from byte strings to numbers. Keys are copied into the pool. */
#ifndef ASCSIM_BASE_MAP_H
#define ASCSIM_BASE_MAP_H

#include "base/pool.h"

#include <stdint.h>

typedef struct {
    Pool *pool; /* the only field to initialise */
    struct MapEntry *entries;
    size_t len, cap;
} Map;

/* Both return a pointer that is good until the next insertion. A struct used as a key must have
 * no padding. */
uint64_t *map_find(const Map *map, const void *key, size_t size); /* NULL if absent */
uint64_t *map_slot(Map *map, const void *key, size_t size);       /* inserts 0 if absent */

/* Folds the bytes into `hash`. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif

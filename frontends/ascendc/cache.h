/* cache.h - what clang, ascsim-lower and the linker have made before, so that they need not run.
 *
 * An entry is found by a digest of its command and of the user's sources. It is good while every
 * file that the tool read still has the same content. Entries are replaced whole and have a
 * checksum, so any number of processes can share the directory. Trouble with it is only a miss. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_CACHE_H
#define ASCSIM_FRONTENDS_ASCENDC_CACHE_H

#include "base/text.h"

typedef struct {
    uint64_t lanes[2];
} Digest;

void digest_bytes(Digest *digest, Bytes bytes);
void digest_string(Digest *digest, const char *string); /* which may be NULL */
void digest_strings(Digest *digest, const Strings *strings);
void digest_program(Digest *digest, const char *path); /* by its size and date */

typedef struct {
    const char *path; /* of the one file that the tool makes */
    const char *log;
    Strings inputs; /* the files that it read */
} Product;

typedef struct Cache Cache;

/* Where ASCSIM_CACHE or its default says; NULL if that is "off" or there is no home. */
const char *cache_directory(Pool *pool);

/* NULL, which the others take for a cache that keeps nothing, if the directory is not usable. Open
 * it before any input is read. */
Cache *cache_open(Pool *pool);

/* If there is a good entry, writes the product's file and fills in the rest. */
bool cache_fetch(Cache *cache, Digest key, Product *product);

/* Makes room by removing the entries that have been unused longest. */
void cache_store(Cache *cache, Digest key, const Product *product);

#endif

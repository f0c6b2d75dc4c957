/* pool.h - owners of memory and other resources.
 *
 * Freeing a pool frees its blocks and child pools and runs its clean-ups, newest first.
 * Allocation never returns NULL: it fails (error.h) with ASC_LIMIT, also when a size overflows or
 * all pools together would pass the limit on memory (limits.h). */
#ifndef ASCSIM_BASE_POOL_H
#define ASCSIM_BASE_POOL_H

#include <stddef.h>

typedef struct Pool Pool;

Pool *pool_new(Pool *parent); /* parent may be NULL */
void pool_free(Pool *pool);   /* accepts NULL */

/* Zeroed memory, aligned for any type. */
void *pool_alloc(Pool *pool, size_t count, size_t size) __attribute__((returns_nonnull));
#define NEW(pool, Type) ((Type *)pool_alloc(pool, 1, sizeof(Type)))
#define NEW_ARRAY(pool, Type, count) ((Type *)pool_alloc(pool, count, sizeof(Type)))

/* As realloc: `block` may be NULL, and added bytes are not zeroed. */
void *pool_resize(Pool *pool, void *block, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Frees one block ahead of its pool. Accepts NULL. */
void pool_release(void *block);

/* A copy of `size` bytes, followed by a NUL so that it also serves as a string. */
void *pool_copy(Pool *pool, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *pool_string(Pool *pool, const char *text) __attribute__((returns_nonnull));

/* Zeroed memory that costs nothing until it is touched. pool_pages is for what will mostly be used,
 * pool_sparse for what mostly will not. */
void *pool_sparse(Pool *pool, size_t size) __attribute__((returns_nonnull));
void *pool_pages(Pool *pool, size_t size) __attribute__((returns_nonnull));

/* Counts bytes against the limit until the pool is freed. Sparse memory is not counted unasked. */
void pool_charge(Pool *pool, size_t bytes);

/* Calls cleanup(resource) when the pool is freed. It must not fail, nor release part of the pool.
 */
void pool_defer(Pool *pool, void (*cleanup)(void *), void *resource);

#endif

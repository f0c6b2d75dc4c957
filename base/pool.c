#include "base/pool.h"

#include "base/error.h"
#include "base/limits.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SMALLEST_MAPPING = 32 << 10, SMALLEST_HUGE = 4 << 20 };

/* Precedes every block. The blocks of a pool form a ring through the pool's own header. */
typedef struct Block {
    alignas(max_align_t) struct Block *older;
    struct Block *newer;
    void (*cleanup)(void *);
    void *resource;
} Block;

struct Pool {
    Block ring;
};

static atomic_size_t in_use; /* by all pools, in bytes */

static void require(size_t bytes)
{
    size_t used = atomic_load_explicit(&in_use, memory_order_relaxed);
    limit_require(LIMIT_MEMORY, bytes > SIZE_MAX - used ? SIZE_MAX : used + bytes, "this run");
}

/* Wraps round for a decrease. */
static void count_use(size_t change)
{
    atomic_fetch_add_explicit(&in_use, change, memory_order_relaxed);
}

static _Noreturn void out_of_memory(size_t count, size_t size)
{
    fail(ASC_LIMIT, "out of memory: cannot allocate %.0f bytes", (double)count * (double)size);
}

static size_t block_size(size_t count, size_t size)
{
    if (size && count > (PTRDIFF_MAX - sizeof(Block)) / size)
        out_of_memory(count, size);
    return sizeof(Block) + count * size;
}

static Block *header(void *block)
{
    return (Block *)block - 1;
}

static void link_block(Block *block)
{
    block->older->newer = block;
    block->newer->older = block;
}

void *pool_alloc(Pool *pool, size_t count, size_t size)
{
    size_t bytes = block_size(count, size);
    require(bytes);
    Block *block = calloc(1, bytes);
    if (!block)
        out_of_memory(count, size);
    count_use(malloc_usable_size(block));
    block->older = pool ? pool->ring.older : block;
    block->newer = pool ? &pool->ring : block;
    link_block(block);
    return block + 1;
}

void *pool_resize(Pool *pool, void *block, size_t count, size_t size)
{
    if (!block)
        return pool_alloc(pool, count, size);
    size_t old = malloc_usable_size(header(block)), wanted = block_size(count, size);
    require(wanted > old ? wanted - old : 0);
    Block *moved = realloc(header(block), wanted);
    if (!moved)
        out_of_memory(count, size);
    count_use(malloc_usable_size(moved) - old);
    link_block(moved);
    return moved + 1;
}

void pool_release(void *block)
{
    if (!block)
        return;
    Block *self = header(block);
    if (self->cleanup)
        self->cleanup(self->resource);
    self->older->newer = self->newer;
    self->newer->older = self->older;
    count_use(-malloc_usable_size(self));
    free(self);
}

static void *with_cleanup(void *block, void (*cleanup)(void *), void *resource)
{
    header(block)->cleanup = cleanup;
    header(block)->resource = resource;
    return block;
}

static void release_all(void *resource)
{
    Block *ring = &((Pool *)resource)->ring;
    for (Block *block = ring->older, *next; block != ring; block = next) {
        next = block->older;
        pool_release(block + 1);
    }
}

Pool *pool_new(Pool *parent)
{
    Pool *pool = NEW(parent, Pool);
    pool->ring.older = pool->ring.newer = &pool->ring;
    return with_cleanup(pool, release_all, pool);
}

void pool_free(Pool *pool)
{
    pool_release(pool);
}

void pool_defer(Pool *pool, void (*cleanup)(void *), void *resource)
{
    with_cleanup(pool_alloc(pool, 0, 0), cleanup, resource);
}

void *pool_copy(Pool *pool, const void *bytes, size_t size)
{
    void *copy = pool_alloc(pool, 1, block_size(size, 1) - sizeof(Block) + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *pool_string(Pool *pool, const char *text)
{
    return pool_copy(pool, text, strlen(text));
}

static void refund(void *charge)
{
    count_use(-*(size_t *)charge);
}

void pool_charge(Pool *pool, size_t bytes)
{
    require(bytes);
    size_t *charge = NEW(pool, size_t);
    count_use(*charge = bytes);
    with_cleanup(charge, refund, charge);
}

typedef struct {
    void *start;
    size_t size, counted;
} Mapping;

static void unmap(void *resource)
{
    const Mapping *mapping = resource;
    count_use(-mapping->counted);
    munmap(mapping->start, mapping->size);
}

static void *map(Pool *pool, size_t size, size_t counted)
{
    if (size < SMALLEST_MAPPING)
        return pool_alloc(pool, size, 1);
    require(counted);
    Mapping *mapping = NEW(pool, Mapping);
    mapping->size = size;
    mapping->start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping->start == MAP_FAILED)
        out_of_memory(size, 1);
    count_use(mapping->counted = counted);
    with_cleanup(mapping, unmap, mapping);
    return mapping->start;
}

void *pool_sparse(Pool *pool, size_t size)
{
    return map(pool, size, 0);
}

void *pool_pages(Pool *pool, size_t size)
{
    void *start = map(pool, size, size);
#ifdef MADV_HUGEPAGE
    /* Page faults otherwise dominate the first pass over a large tensor. */
    if (size >= SMALLEST_HUGE)
        madvise(start, size, MADV_HUGEPAGE);
#endif
    return start;
}

#include "base/pool.h"

#include "base/error.h"

#include <stdalign.h>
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
    Block *block = calloc(1, block_size(count, size));
    if (!block)
        out_of_memory(count, size);
    block->older = pool ? pool->ring.older : block;
    block->newer = pool ? &pool->ring : block;
    link_block(block);
    return block + 1;
}

void *pool_resize(Pool *pool, void *block, size_t count, size_t size)
{
    if (!block)
        return pool_alloc(pool, count, size);
    Block *moved = realloc(header(block), block_size(count, size));
    if (!moved)
        out_of_memory(count, size);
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

typedef struct {
    void *start;
    size_t size;
} Mapping;

static void unmap(void *resource)
{
    const Mapping *mapping = resource;
    munmap(mapping->start, mapping->size);
}

void *pool_sparse(Pool *pool, size_t size)
{
    if (size < SMALLEST_MAPPING)
        return pool_alloc(pool, size, 1);
    Mapping *mapping = NEW(pool, Mapping);
    mapping->size = size;
    mapping->start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping->start == MAP_FAILED)
        out_of_memory(size, 1);
    with_cleanup(mapping, unmap, mapping);
    return mapping->start;
}

void *pool_pages(Pool *pool, size_t size)
{
    void *start = pool_sparse(pool, size);
#ifdef MADV_HUGEPAGE
    /* Page faults otherwise dominate the first pass over a large tensor. */
    if (size >= SMALLEST_HUGE)
        madvise(start, size, MADV_HUGEPAGE);
#endif
    return start;
}

/* sandbox.c - stand-ins for the library's files and memory, put in place by the linker's --wrap. */
#include "base/file.h"
#include "base/limits.h"
#include "base/map.h"
#include "tools/fuzz/fuzz.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define INSTEAD_OF(name) __asm__("__wrap_" #name)
#define ORIGINAL(name) __asm__("__real_" #name)

Bytes sandbox_read(Pool *pool, const char *path) INSTEAD_OF(file_read);
void sandbox_write(const char *path, Bytes content) INSTEAD_OF(file_write);
bool sandbox_has(const char *path) INSTEAD_OF(file_exists);
void ignore_limit(Limit limit, uint64_t bytes) INSTEAD_OF(limit_set);
void set_limit(Limit limit, uint64_t bytes) ORIGINAL(limit_set);
void *fenced_sparse(Pool *pool, size_t size) INSTEAD_OF(pool_sparse);
void *fenced_pages(Pool *pool, size_t size) INSTEAD_OF(pool_pages);

static Map files; /* of Bytes */

void sandbox_open(Pool *pool)
{
    files = (Map){.pool = pool};
    sandbox_limit_memory(GIB(1));
}

/* Files */

bool sandbox_has(const char *path)
{
    return map_find(&files, path, strlen(path));
}

Bytes sandbox_read(Pool *pool, const char *path)
{
    const uint64_t *slot = map_find(&files, path, strlen(path));
    if (!slot)
        fail(ASC_BAD_INPUT, "%s: cannot read: there is no such file", path);
    const Bytes *content = (const Bytes *)(uintptr_t)*slot;
    return (Bytes){pool_copy(pool, content->at, content->len), content->len};
}

void sandbox_write(const char *path, Bytes content)
{
    content.at = pool_copy(files.pool, content.at, content.len);
    *map_slot(&files, path, strlen(path)) =
        (uintptr_t)pool_copy(files.pool, &content, sizeof content);
}

static Pool *until_exit;

static void remove_directory(void)
{
    pool_free(until_exit);
}

const char *sandbox_real_file(Bytes content)
{
    static const char *path;
    if (!path) {
        until_exit = pool_new(NULL);
        path = path_join(until_exit, directory_temporary(until_exit), "input");
        atexit(remove_directory);
    }
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(content.at, 1, content.len, file) == content.len;
    require(file && fclose(file) == 0 && written, "the temporary file can be written");
    return path;
}

/* Memory */

void sandbox_limit_memory(uint64_t bytes)
{
    set_limit(LIMIT_MEMORY, bytes);
}

/* An option such as --max-memory would outlast its input. */
void ignore_limit(Limit limit, uint64_t bytes)
{
    (void)limit, (void)bytes;
}

/* ASan does not watch mappings, which is what the simulated memories are. So each gets a fence on
 * both sides that no 32-bit offset jumps, and the rest of its last page is poisoned. */
#define FENCE GIB(4)

typedef struct {
    uint8_t *start;
    size_t size, mapped;
} Fenced;

static void unmap(void *resource)
{
    const Fenced *f = resource;
    ASAN_UNPOISON_MEMORY_REGION(f->start + f->size, f->mapped - f->size);
    munmap(f->start - FENCE, f->mapped + 2 * FENCE);
}

void *fenced_sparse(Pool *pool, size_t size)
{
    Fenced *f = NEW(pool, Fenced);
    f->size = size;
    f->mapped = round_up(size, (uint64_t)getpagesize());
    uint8_t *all = mmap(NULL, f->mapped + 2 * FENCE, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (all == MAP_FAILED)
        fail(ASC_LIMIT, "out of address space");
    f->start = all + FENCE;
    pool_defer(pool, unmap, f);
    if (mprotect(f->start, f->mapped, PROT_READ | PROT_WRITE) != 0)
        fail(ASC_LIMIT, "out of memory");
    ASAN_POISON_MEMORY_REGION(f->start + size, f->mapped - size);
    return f->start;
}

void *fenced_pages(Pool *pool, size_t size)
{
    pool_charge(pool, size);
    return fenced_sparse(pool, size);
}

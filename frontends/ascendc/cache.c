#include "frontends/ascendc/cache.h"

#include "base/file.h"
#include "base/map.h"
#include "base/util.h"
#include "frontends/ascendc/bundle.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_MIB = 1024 };
enum { FILE_MEMBER, LOG_MEMBER, INPUT_MEMBERS }; /* each input is its path and its digest */

#define ENDING ".ascsim"

struct Cache {
    Pool *pool;
    const char *directory;
    uint64_t limit;
    int64_t opened;
    Map digests; /* of files */
};

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/* Digests */

void digest_bytes(Digest *digest, Bytes bytes)
{
    for (size_t i = 0; i < COUNT_OF(digest->lanes); i++)
        digest->lanes[i] = hash_bytes(mix64(digest->lanes[i] + i) ^ bytes.len, bytes.at, bytes.len);
}

void digest_string(Digest *digest, const char *string)
{
    digest_bytes(digest, (Bytes){(const uint8_t *)string, string ? strlen(string) + 1 : 0});
}

void digest_strings(Digest *digest, const Strings *strings)
{
    vec_each (string, strings)
        digest_string(digest, *string);
    digest_string(digest, NULL);
}

void digest_program(Digest *digest, const char *path)
{
    struct stat info = {0};
    stat(path, &info);
    int64_t identity[] = {info.st_size, nanoseconds(info.st_mtim)};
    digest_bytes(digest, (Bytes){(const uint8_t *)identity, sizeof identity});
}

/* That of a missing file is zero. */
static Bytes digest_of_file(Cache *cache, const char *path)
{
    uint64_t *slot = map_slot(&cache->digests, path, strlen(path));
    if (!*slot) {
        Digest *digest = NEW(cache->pool, Digest);
        if (file_exists(path)) {
            Bytes content = file_read(cache->pool, path);
            digest_bytes(digest, content);
            pool_release((void *)content.at);
        }
        *slot = (uintptr_t)digest;
    }
    return (Bytes){(const uint8_t *)(uintptr_t)*slot, sizeof(Digest)};
}

/* The directory */

const char *cache_directory(Pool *pool)
{
    const char *chosen = getenv("ASCSIM_CACHE");
    if (chosen && chosen[0])
        return strcmp(chosen, "off") == 0 ? NULL : chosen;
    const char *root = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (root && root[0] == '/')
        return path_join(pool, root, "ascsim");
    return home && home[0] == '/' ? path_join(pool, home, ".cache/ascsim") : NULL;
}

static uint64_t size_limit(void)
{
    const char *text = getenv("ASCSIM_CACHE_MIB");
    if (!text || !text[0])
        return MIB(DEFAULT_MIB);
    if (text[strspn(text, "0123456789")] || strlen(text) > 9)
        fail(ASC_BAD_INPUT, "ASCSIM_CACHE_MIB is '%s', which is not a number of MiB", text);
    return MIB(strtoull(text, NULL, 10));
}

static void make_directory(void *context)
{
    const Cache *cache = context;
    directory_make(path_dirname(cache->pool, cache->directory));
    mkdir(cache->directory, 0700);
}

Cache *cache_open(Pool *pool)
{
    const char *directory = cache_directory(pool);
    if (!directory)
        return NULL;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    Cache *cache = NEW(pool, Cache);
    *cache = (Cache){pool, directory, size_limit(), nanoseconds(now), {.pool = pool}};
    AscError error;
    guard(&error, make_directory, cache);
    return access(format(pool, "%s/.", directory), W_OK) == 0 ? cache : NULL;
}

typedef struct {
    const char *path;
    int64_t used;
    uint64_t size;
} Resident;

static int newest_first(const void *a, const void *b)
{
    const Resident *first = a, *second = b;
    return (first->used < second->used) - (first->used > second->used);
}

static void close_directory(void *directory)
{
    closedir(directory);
}

/* Only entries go, and the drafts that killed processes left: the directory may hold much else. */
static void trim(const Cache *cache, Pool *pool)
{
    DIR *directory = opendir(cache->directory);
    if (!directory)
        return;
    pool_defer(pool, close_directory, directory);
    Vec(Resident) residents = {0};
    for (const struct dirent *entry; (entry = readdir(directory));) {
        const char *path = path_join(pool, cache->directory, entry->d_name);
        struct stat info;
        bool is_ours = ends_with(entry->d_name, ENDING) || starts_with(entry->d_name, ".ascsim-");
        if (is_ours && lstat(path, &info) == 0)
            vec_push(pool, &residents,
                     (Resident){pool_string(pool, path), nanoseconds(info.st_mtim),
                                (uint64_t)info.st_size});
    }
    if (residents.len)
        qsort(residents.at, residents.len, sizeof *residents.at, newest_first);
    uint64_t total = 0;
    vec_each (resident, &residents)
        if ((total += resident->size) > cache->limit)
            unlink(resident->path);
}

/* Entries */

typedef struct {
    Cache *cache;
    Pool *scope;
    const char *path;
    Product product;
} Visit;

static void fetch(void *context)
{
    Visit *v = context;
    Pool *pool = v->cache->pool;
    Bundle entry = bundle_decode(v->scope, file_read(v->scope, v->path));
    if (entry.len < INPUT_MEMBERS)
        return;
    for (const Member *input = entry.at + INPUT_MEMBERS; input < entry.at + entry.len; input++) {
        Bytes now = digest_of_file(v->cache, input->name);
        if (input->content.len != now.len || memcmp(input->content.at, now.at, now.len) != 0)
            return;
        vec_push(pool, &v->product.inputs, pool_string(pool, input->name));
    }
    file_write(v->product.path, entry.at[FILE_MEMBER].content);
    Bytes log = entry.at[LOG_MEMBER].content;
    v->product.log = pool_copy(pool, log.at, log.len);
    utimensat(AT_FDCWD, v->path, NULL, 0);
}

/* If an input has changed during this run, there is no knowing which version the tool saw. */
static void store(void *context)
{
    const Visit *v = context;
    const Product *product = &v->product;
    Bundle entry = {0};
    vec_push(v->scope, &entry, (Member){"file", file_read(v->scope, product->path)});
    vec_push(v->scope, &entry,
             (Member){"log", {(const uint8_t *)product->log, strlen(product->log)}});
    vec_each (input, &product->inputs) {
        vec_push(v->scope, &entry, (Member){*input, digest_of_file(v->cache, *input)});
        struct stat info;
        if (stat(*input, &info) == 0 && nanoseconds(info.st_ctim) >= v->cache->opened)
            return;
    }
    file_write(v->path, bundle_encode(v->scope, &entry));
    trim(v->cache, v->scope);
}

static Product visit(Cache *cache, Digest key, Product product, void (*action)(void *))
{
    if (!cache)
        return product;
    Visit v = {cache, pool_new(cache->pool), .product = product};
    v.path = format(v.scope, "%s/%016" PRIx64 "%016" PRIx64 ENDING, cache->directory, key.lanes[0],
                    key.lanes[1]);
    AscError error;
    guard(&error, action, &v);
    pool_free(v.scope);
    return v.product;
}

bool cache_fetch(Cache *cache, Digest key, Product *product)
{
    Product found = visit(cache, key, (Product){.path = product->path}, fetch);
    if (found.log)
        *product = found;
    return found.log != NULL;
}

void cache_store(Cache *cache, Digest key, const Product *product)
{
    visit(cache, key, *product, store);
}

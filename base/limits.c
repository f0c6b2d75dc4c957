#include "base/limits.h"

#include "base/error.h"
#include "base/util.h"

#include <stdatomic.h>
#include <unistd.h>

static const struct {
    const char *option, *need;
} wording[LIMITS] = {
    [LIMIT_FILE] = {"--max-file-size", "is larger than"},
    [LIMIT_UNPACKED] = {"--max-unpacked", "unpacks to more than"},
    [LIMIT_MEMORY] = {"--max-memory", "needs more memory than"},
    [LIMIT_STACK] = {"--max-stack", "has more stack and constants than"},
};

/* Memory is 0 until it is first asked for. */
static _Atomic uint64_t limits[LIMITS] = {
    [LIMIT_FILE] = GIB(4), [LIMIT_UNPACKED] = GIB(16), [LIMIT_STACK] = MIB(16)};

uint64_t limit_of(Limit limit)
{
    if (limits[limit] == 0) {
        long pages = sysconf(_SC_PHYS_PAGES);
        limits[limit] = pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UINT64_MAX;
    }
    return limits[limit];
}

void limit_set(Limit limit, uint64_t bytes)
{
    limits[limit] = bytes;
}

void limit_require(Limit limit, uint64_t bytes, const char *who)
{
    uint64_t most = limit_of(limit);
    if (bytes <= most)
        return;
    unsigned power = (most >= KIB(1)) + (most >= MIB(1)) + (most >= GIB(1));
    fail(ASC_LIMIT, "%s %s the limit of %.4g %s; raise %s", who, wording[limit].need,
         (double)most / (double)((uint64_t)1 << 10 * power),
         (const char *[]){"bytes", "KiB", "MiB", "GiB"}[power], wording[limit].option);
}

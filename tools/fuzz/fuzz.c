#include "tools/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Probe *probe;
    Pool *pool;
    Bytes input;
} Attempt;

static bool may_fail;

void require(bool holds, const char *property)
{
    if (holds)
        return;
    fprintf(stderr, "fuzz: found: %s\n", property);
    abort();
}

bool same_bytes(Bytes a, Bytes b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.at, b.at, a.len) == 0);
}

void expect_no_failure(void)
{
    may_fail = false;
}

static void run_probe(void *context)
{
    const Attempt *a = context;
    a->probe(a->pool, a->input);
}

void attempt(Probe *probe, Pool *pool, Bytes input)
{
    bool outer = may_fail;
    may_fail = true;
    AscError error;
    if (guard(&error, run_probe, &(Attempt){probe, pool, input}) != ASC_OK) {
        require(error.message[0], "a failure has a message");
        require(may_fail || error.status == ASC_LIMIT, error.message);
    }
    may_fail = outer;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Pool *pool = pool_new(NULL);
    sandbox_open(pool);
    attempt(fuzz, pool, (Bytes){pool_copy(pool, data, size), size});
    pool_free(pool);
    return 0;
}

/* UBSAN_OPTIONS=halt_on_error=0 lists every place in one run. */
const char *ubsan_defaults(void) __asm__("__ubsan_default_options");

const char *ubsan_defaults(void)
{
    return "halt_on_error=1:print_stacktrace=1";
}

/* bench.c - make bench: whole runs of ascsim, each as a ratio to a baseline from the same run. */
#include "base/file.h"
#include "base/process.h"
#include "base/util.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIES = 5, MATMUL = 2048, ADD = 4096, TILE = 8192, SCALAR_TRIPS = 50000000 };

typedef struct {
    Pool *pool;
    const char *self, *ascsim, *scratch;
    bool missed;
} Bench;

static double best_of(void (*work)(void *), void *context)
{
    double best = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double start = wall_seconds();
        work(context);
        best = fmin(best, wall_seconds() - start);
    }
    return best;
}

typedef struct {
    Pool *pool;
    Command command;
} Invocation;

static void invoke(void *context)
{
    const Invocation *in = context;
    Outcome outcome = process_wait(process_start(in->pool, &in->command));
    if (outcome.status || outcome.signal)
        fail(ASC_BAD_INPUT, "%s failed:\n%s", in->command.argv.at[0],
             file_read(in->pool, in->command.stderr_path).at);
}

static Invocation invocation(const Bench *b, const char *const *argv)
{
    Invocation in = {b->pool,
                     {.stderr_path = path_join(b->pool, b->scratch, "err"),
                      .stdout_path = path_join(b->pool, b->scratch, "out")}};
    strings_extend(b->pool, &in.command.argv, argv);
    return in;
}

#define INVOCATION(b, ...) invocation(b, (const char *const[]){__VA_ARGS__, NULL})

/* Builds the source with these options, and times `ascsim run` of the result, which must be clean.
 */
#define TIME_KERNEL(b, ...) time_kernel(b, INVOCATION(b, (b)->ascsim, "build", __VA_ARGS__))

static double time_kernel(const Bench *b, Invocation build)
{
    const char *binary = path_join(b->pool, b->scratch, "kernel.bin");
    strings_add(b->pool, &build.command.argv, "-o", binary);
    invoke(&build);
    Invocation run = INVOCATION(b, b->ascsim, "run", binary);
    return best_of(invoke, &run);
}

static const char *define(const Bench *b, const char *name, int value)
{
    return format(b->pool, "-D%s=%d", name, value);
}

static void show(Bench *b, const char *work, double seconds, const char *baseline, double base,
                 double target)
{
    bool met = seconds / base <= target;
    printf("%-32s %9.2f ms   %-28s %9.2f ms   %5.2fx   at most %2.0fx%s\n", work, seconds * 1e3,
           baseline, base * 1e3, seconds / base, target, met ? "" : "   MISSED");
    fflush(stdout);
    b->missed |= !met;
}

static float *filled(Pool *pool, size_t count)
{
    float *values = pool_pages(pool, count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(mix64(i) % 256) / 128 - 1;
    return values;
}

static void sgemm(void *context)
{
    float *a = context, *b = a + MATMUL * MATMUL, *c = b + MATMUL * MATMUL;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, MATMUL, MATMUL, MATMUL, 1, a, MATMUL, b,
                MATMUL, 0, c, MATMUL);
}

/* OpenBLAS picks its kernel as it loads, and an old one may not know this processor. */
static double best_sgemm(const Bench *b, const char **kernel)
{
    Strings types = {0};
    strings_add(b->pool, &types, "OPENBLAS_VERBOSE=0");
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        strings_add(b->pool, &types, "OPENBLAS_CORETYPE=Haswell");
    if (__builtin_cpu_supports("avx512vl"))
        strings_add(b->pool, &types, "OPENBLAS_CORETYPE=SkylakeX");
#endif
    double best = INFINITY;
    vec_each (type, &types) {
        Invocation in = INVOCATION(b, b->self, "--sgemm");
        strings_add(b->pool, &in.command.environment, *type, "OPENBLAS_NUM_THREADS=1");
        invoke(&in);
        char *name;
        double seconds = strtod((const char *)file_read(b->pool, in.command.stdout_path).at, &name);
        if (seconds < best) {
            best = seconds;
            *kernel = name;
        }
    }
    return best;
}

static void bench_matmul(Bench *b)
{
    const char *kernel = "";
    double base = best_sgemm(b, &kernel);
    double seconds = TIME_KERNEL(b, "examples/matmul.s", "--blocks", "24", define(b, "M", MATMUL),
                                 define(b, "K", MATMUL), define(b, "N", MATMUL));
    show(b, "f16 matmul 2048^3", seconds, format(b->pool, "OpenBLAS sgemm,%s", kernel), base, 3);
}

static void add_in_tiles(float *x)
{
    static float in[2][TILE], out[TILE];
    size_t count = (size_t)ADD * ADD;
    float *y = x + count, *z = y + count;
    for (size_t at = 0; at < count; at += TILE) {
        memcpy(in[0], x + at, sizeof out);
        memcpy(in[1], y + at, sizeof out);
        for (int i = 0; i < TILE; i++)
            out[i] = in[0][i] + in[1][i];
        memcpy(z + at, out, sizeof out);
    }
}

/* With fresh memory and made-up inputs, as a run of ascsim has. */
static void add_from_scratch(void *parent)
{
    Pool *pool = pool_new(parent);
    add_in_tiles(filled(pool, 3 * (size_t)ADD * ADD));
    pool_free(pool);
}

static void bench_add(Bench *b)
{
    double seconds = TIME_KERNEL(b, "examples/add.s", define(b, "TILE", TILE),
                                 define(b, "TILES", ADD * ADD / TILE / 8));
    show(b, "f32 add 4096x4096 with its data", seconds, "the same in C",
         best_of(add_from_scratch, b->pool), 3);
}

static void bench_small_loop(Bench *b)
{
    enum { TRIPS = 50000, PER_TRIP = 11 };
    double few = TIME_KERNEL(b, "tools/bench/small_loop.s", define(b, "TRIPS", TRIPS));
    double many = TIME_KERNEL(b, "tools/bench/small_loop.s", define(b, "TRIPS", 10 * TRIPS));
    show(
        b,
        format(b->pool, "small instructions, %.1f million/s", 10.0 * TRIPS * PER_TRIP / many / 1e6),
        many, "a tenth as many", few, 12);
}

static void scalar_loop(void *result)
{
    uint64_t x = 1, sum = 0;
    for (int i = 0; i < SCALAR_TRIPS; i++) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
        sum += x;
    }
    *(volatile uint64_t *)result = sum;
}

static void bench_scalar_loop(Bench *b)
{
    uint64_t sum;
    double seconds = TIME_KERNEL(b, "tools/bench/scalar_loop.s", define(b, "TRIPS", SCALAR_TRIPS));
    show(b, "scalar loop", seconds, "the same in C", best_of(scalar_loop, &sum), 30);
}

static void bench_start_up(Bench *b)
{
    Invocation nothing = INVOCATION(b, "true");
    show(b, "a tiny kernel.bin", TIME_KERNEL(b, "tools/bench/small_loop.s"), "true",
         best_of(invoke, &nothing), 10);
}

static void run_all(void *context)
{
    Bench *b = context;
    b->pool = pool_new(NULL);
    if (strcmp(b->ascsim, "--sgemm") == 0) {
        printf("%f %s", best_of(sgemm, filled(b->pool, 3 * MATMUL * MATMUL)),
               openblas_get_corename());
        return;
    }
    b->scratch = directory_temporary(b->pool);
    printf("Whole runs of ascsim on one thread, with all checks and timing on; the best of %d.\n",
           TRIES);
    bench_matmul(b);
    bench_add(b);
    bench_small_loop(b);
    bench_scalar_loop(b);
    bench_start_up(b);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: bench PATH-OF-ASCSIM, from the root of the source tree\n", stderr);
        return 2;
    }
    Bench bench = {.self = argv[0], .ascsim = argv[1]};
    AscError error;
    if (guard(&error, run_all, &bench) != ASC_OK)
        fprintf(stderr, "bench: %s\n", error.message);
    pool_free(bench.pool);
    return error.status != ASC_OK ? 2 : bench.missed;
}

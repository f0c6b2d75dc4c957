/* bench.c - make bench: whole runs of ascsim, each as a ratio to a baseline from the same run. */
#include "base/file.h"
#include "base/process.h"
#include "base/util.h"

#include <cblas.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { TRIES = 5, MATMUL = 2048, ADD = 4096, TILE = 8192, SCALAR_TRIPS = 50000000 };

typedef struct {
    Pool *pool;
    const char *self, *ascsim, *scratch;
    const char *threads;
    Strings run_options; /* for the next kernel, */
    int status;          /* and how that is to end */
    double peak;         /* MiB, in the last run */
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
    int status; /* that is expected */
    double peak;
} Invocation;

static void invoke(void *context)
{
    Invocation *in = context;
    int status;
    struct rusage usage;
    pid_t ended = wait4(process_start(in->pool, &in->command), &status, 0, &usage);
    in->peak = (double)usage.ru_maxrss / 1024;
    if (ended < 0 || !WIFEXITED(status) || WEXITSTATUS(status) != in->status)
        fail(ASC_BAD_INPUT, "%s failed:\n%s", in->command.argv.at[0],
             file_read(in->pool, in->command.stderr_path).at);
}

static Invocation invocation(const Bench *b, const char *const *argv)
{
    Invocation in = {b->pool, .command = {.stderr_path = path_join(b->pool, b->scratch, "err"),
                                          .stdout_path = path_join(b->pool, b->scratch, "out")}};
    strings_extend(b->pool, &in.command.argv, argv);
    return in;
}

#define INVOCATION(b, ...) invocation(b, (const char *const[]){__VA_ARGS__, NULL})

/* Builds the source with these options, and times `ascsim run` of the result. */
#define TIME_KERNEL(b, ...) time_kernel(b, INVOCATION(b, (b)->ascsim, "build", __VA_ARGS__))

static double time_kernel(Bench *b, Invocation build)
{
    const char *binary = path_join(b->pool, b->scratch, "kernel.bin");
    strings_add(b->pool, &build.command.argv, "-o", binary);
    invoke(&build);
    Invocation run = INVOCATION(b, b->ascsim, "run", binary, "--threads", b->threads);
    strings_append(b->pool, &run.command.argv, &b->run_options);
    run.status = b->status;
    b->run_options.len = b->status = 0;
    double seconds = best_of(invoke, &run);
    b->peak = run.peak;
    return seconds;
}

static const char *define(const Bench *b, const char *name, int value)
{
    return format(b->pool, "-D%s=%d", name, value);
}

/* A negative target is a least ratio. */
static void show(Bench *b, const char *work, double value, const char *baseline, double base,
                 const char *unit, double target)
{
    double ratio = target < 0 ? base / value : value / base,
           scale = strcmp(unit, "ms") == 0 ? 1e3 : 1;
    bool met = target < 0 ? ratio >= -target : ratio <= target;
    printf("%-38s %8.1f %-3s   %-32s %8.1f %-3s  %5.2fx   at %s %gx%s\n", work, value * scale, unit,
           baseline, base * scale, unit, ratio, target < 0 ? "least" : "most", fabs(target),
           met ? "" : "   MISSED");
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

typedef struct {
    int n;
    float *a;
} Gemm;

static void sgemm(void *context)
{
    const Gemm *g = context;
    size_t size = (size_t)g->n * (size_t)g->n;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, g->n, g->n, g->n, 1, g->a, g->n,
                g->a + size, g->n, 0, g->a + 2 * size, g->n);
}

/* OpenBLAS picks its kernel as it loads, and an old one may not know this processor. */
static double best_sgemm(const Bench *b, int n, const char **kernel)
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
        Invocation in = INVOCATION(b, b->self, format(b->pool, "--sgemm=%d", n));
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

static double time_matmul(Bench *b, int n)
{
    return TIME_KERNEL(b, "examples/matmul.s", "--blocks", "24", define(b, "M", n),
                       define(b, "K", n), define(b, "N", n));
}

static void bench_matmul(Bench *b)
{
    const char *kernel = "";
    double base = best_sgemm(b, MATMUL, &kernel), alone = time_matmul(b, MATMUL);
    show(b, "f16 matmul 2048^3", alone, format(b->pool, "OpenBLAS sgemm,%s", kernel), base, "ms",
         3);
    if (processor_count() >= 2) {
        b->threads = "2";
        show(b, "the same on two threads", time_matmul(b, MATMUL), "on one", alone, "ms", -1.6);
        b->threads = "1";
    }
    base = best_sgemm(b, 2 * MATMUL, &kernel);
    strings_add(b->pool, &b->run_options, "--no-values");
    show(b, "f16 matmul 8192^3, --no-values", time_matmul(b, 4 * MATMUL), "OpenBLAS sgemm 4096^3",
         base, "ms", 3);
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
         best_of(add_from_scratch, b->pool), "ms", 3);
}

static void bench_small_loop(Bench *b)
{
    enum { TRIPS = 50000, PER_TRIP = 11 };
    double few = TIME_KERNEL(b, "tools/bench/small_loop.s", define(b, "TRIPS", TRIPS));
    double least = b->peak;
    double many = TIME_KERNEL(b, "tools/bench/small_loop.s", define(b, "TRIPS", 10 * TRIPS)),
           peak = b->peak;
    show(
        b,
        format(b->pool, "small instructions, %.1f million/s", 10.0 * TRIPS * PER_TRIP / many / 1e6),
        many, "a tenth as many", few, "ms", 12);
    show(b, "their peak memory", peak, "of a tenth as many", least, "MiB", 1.1);
}

/* Its result is compared with the kernel's, so no compiler can leave the loop out. */
__attribute__((noinline)) static void scalar_loop(void *result)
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
    double base = best_of(scalar_loop, &sum);
    strings_add(b->pool, &b->run_options, "--expect", format(b->pool, "out=u64[1]:%" PRIu64, sum));
    show(b, "scalar loop",
         TIME_KERNEL(b, "tools/bench/scalar_loop.s", define(b, "TRIPS", SCALAR_TRIPS)),
         "the same in C", base, "ms", 30);
}

/* The allowance is 1.5 times the tensors, and 200 MiB. */
static void show_memory(Bench *b, const char *work, double tensor_bytes)
{
    show(b, work, b->peak, "the allowance", 1.5 * tensor_bytes / (double)MIB(1) + 200, "MiB", 1);
}

static void bench_memory(Bench *b)
{
    enum { BLOCKS = 65535, BYTES = 256 };
    time_matmul(b, MATMUL);
    show_memory(b, "peak memory of the matmul", 3.0 * 2 * MATMUL * MATMUL);
    TIME_KERNEL(b, "tools/bench/many_blocks.s", define(b, "BLOCKS", BLOCKS));
    show_memory(b, "of 65,535 blocks", 2.0 * BLOCKS * BYTES);
    b->status = 1;
    TIME_KERNEL(b, "tools/bench/many_blocks.s", define(b, "RACES", 1000000));
    show_memory(b, "of a million repeats of a finding", 2.0 * BYTES);
}

static void bench_start_up(Bench *b)
{
    Invocation nothing = INVOCATION(b, "true");
    show(b, "a tiny kernel.bin", TIME_KERNEL(b, "tools/bench/small_loop.s"), "true",
         best_of(invoke, &nothing), "ms", 10);
}

static void run_all(void *context)
{
    Bench *b = context;
    b->pool = pool_new(NULL);
    if (starts_with(b->ascsim, "--sgemm=")) {
        size_t n = strtoul(strchr(b->ascsim, '=') + 1, NULL, 10);
        printf("%f %s", best_of(sgemm, &(Gemm){(int)n, filled(b->pool, 3 * n * n)}),
               openblas_get_corename());
        return;
    }
    b->scratch = directory_temporary(b->pool);
    printf("Whole runs of ascsim on one thread, with all checks and timing on; the best of %d.\n",
           TRIES);
    bench_matmul(b);
    bench_small_loop(b);
    bench_scalar_loop(b);
    bench_start_up(b);
    bench_memory(b);
    bench_add(b); /* last, as a child starts with the peak memory of its parent */
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: bench PATH-OF-ASCSIM, from the root of the source tree\n", stderr);
        return 2;
    }
    Bench bench = {.self = argv[0], .ascsim = argv[1], .threads = "1"};
    AscError error;
    if (guard(&error, run_all, &bench) != ASC_OK)
        fprintf(stderr, "bench: %s\n", error.message);
    pool_free(bench.pool);
    return error.status != ASC_OK ? 2 : bench.missed;
}

/* main.c - ascsim-lower, which the Ascend C driver runs. lower.h describes its command line. */
#include "base/file.h"
#include "frontends/ascendc/lower/lower.h"
#include "isa/container.h"

#include <stdio.h>

enum { FAMILY = 1, INCLUDE_DIRECTORY, AIC_BITCODE, AIV_BITCODE, OUTPUT_PREFIX, ARGUMENT_COUNT };

typedef struct {
    Pool *pool;
    char **argv;
    bool complete;
} Invocation;

static void write_kernels(Pool *pool, const AscendcUnit *unit, const char *prefix)
{
    Text symbols = {.pool = pool};
    for (size_t i = 0; i < unit->kernels.len; i++) {
        const CompiledKernel *compiled = &unit->kernels.at[i];
        file_write(format(pool, "%s.%zu.bin", prefix, i), kernel_encode(pool, compiled->kernel));
        text_printf(&symbols, "%s\n", compiled->symbol);
    }
    file_write(format(pool, "%s.symbols", prefix), text_bytes(&symbols));
}

static void lower(void *context)
{
    Invocation *run = context;
    char **argv = run->argv;
    run->pool = pool_new(NULL);
    LowerJob job = {
        .family = family_named(argv[FAMILY]),
        .include_directory = argv[INCLUDE_DIRECTORY],
        .bitcode = {[CORE_AIC] = argv[AIC_BITCODE], [CORE_AIV] = argv[AIV_BITCODE]},
    };
    if (!job.family)
        fail(ASC_BAD_INPUT, "unknown chip family '%s'", argv[FAMILY]);
    AscendcUnit unit = {0};
    run->complete = lower_kernels(run->pool, &job, &unit);
    if (run->complete)
        write_kernels(run->pool, &unit, argv[OUTPUT_PREFIX]);
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENT_COUNT) {
        fputs("ascsim-lower is part of ascsim; give your source file to `ascsim run`\n", stderr);
        return ASC_BAD_INPUT;
    }
    Invocation run = {.argv = argv};
    AscError error;
    AscStatus status = guard(&error, lower, &run);
    pool_free(run.pool);
    if (status != ASC_OK) {
        fprintf(stderr, "%s\n", error.message);
        return (int)status;
    }
    return run.complete ? 0 : LOWER_NEEDS_BOTH_PASSES;
}

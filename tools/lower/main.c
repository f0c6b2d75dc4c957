/* main.c - ascsim-lower, which the Ascend C driver runs. lower.h describes its command line. */
#include "base/file.h"
#include "frontends/ascendc/lower/lower.h"

#include <stdio.h>

enum { INCLUDE_DIRECTORY = 1, OUTPUT, CODE };

typedef struct {
    Pool *pool;
    char **argv;
} Invocation;

static void lower(void *context)
{
    Invocation *run = context;
    Pool *pool = run->pool = pool_new(NULL);
    LowerJob job = {.include_directory = run->argv[INCLUDE_DIRECTORY]};
    for (char **path = run->argv + CODE; *path; path++)
        vec_push(pool, &job.codes, bundle_decode(pool, file_read(pool, *path)));
    if (!settings_read(job.codes.at, &job.settings))
        fail(ASC_BAD_INPUT, "%s is not of this version of ascsim", run->argv[CODE]);
    Bundle kernels = lower_kernels(pool, &job);
    file_write(run->argv[OUTPUT], bundle_encode(pool, &kernels));
}

int main(int argc, char **argv)
{
    if (argc <= CODE) {
        fputs("ascsim-lower is part of ascsim; give your source file to `ascsim run`\n", stderr);
        return ASC_BAD_INPUT;
    }
    Invocation run = {.argv = argv};
    AscError error;
    AscStatus status = guard(&error, lower, &run);
    pool_free(run.pool);
    if (status != ASC_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)status;
}

#include "frontends/ascendc/toolchain.h"

#include "base/file.h"

#include <fts.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* build.mk gives those of the LLVM that ascsim-lower links, whose clang alone is sure to match. */
#ifndef LLVM_MAJOR
#define LLVM_MAJOR 19
#define LLVM_BINDIR "/usr/lib/llvm-19/bin"
#endif

struct Tool {
    Pool *pool;
    const char *name, *log_path;
    pid_t child; /* 0 once it has been waited for */
};

const char *toolchain_clang(Pool *pool)
{
    const char *chosen = getenv("ASCSIM_CLANG");
    if (chosen && chosen[0]) {
        const char *path = process_find(pool, chosen);
        if (!path)
            fail(ASC_BAD_INPUT,
                 "ASCSIM_CLANG is '%s', which is no program; Ascend C needs the "
                 "Debian package clang-%d",
                 chosen, LLVM_MAJOR);
        return path;
    }
    const char *path = process_find(pool, LLVM_BINDIR "/clang");
    path = path ? path : process_find(pool, format(pool, "clang-%d", LLVM_MAJOR));
    if (!path)
        fail(ASC_BAD_INPUT,
             "Ascend C needs clang %d: install the Debian package clang-%d, or name "
             "the compiler in ASCSIM_CLANG",
             LLVM_MAJOR, LLVM_MAJOR);
    return path;
}

const char *toolchain_part(Pool *pool, const AscendcJob *job, const char *path_in_home)
{
    const char *path = path_join(pool, job->home, path_in_home);
    if (!file_exists(path))
        fail(ASC_BAD_INPUT,
             "ascsim was built without Ascend C (%s is missing): install the Debian "
             "packages clang-%d and llvm-%d-dev, and run make again",
             path, LLVM_MAJOR, LLVM_MAJOR);
    return path;
}

const char *toolchain_host_library(Pool *pool, const AscendcJob *job)
{
    return path_resolved(pool, toolchain_part(pool, job, "lib/libascsim_host.so"));
}

bool toolchain_stands_in_for(Pool *pool, const AscendcJob *job, const char *library)
{
    return file_exists(format(pool, "%s/cann/lib64/lib%s.so", job->home, library));
}

Strings toolchain_aliases(Pool *pool, const AscendcJob *job)
{
    Strings directories = {0};
    strings_add(pool, &directories, path_join(pool, job->home, "aliases"),
                path_join(pool, job->home, "aliases/adv_api"));
    return directories;
}

static void close_walk(void *walk)
{
    fts_close(walk);
}

bool toolchain_find_header(Pool *pool, const AscendcJob *job,
                           bool (*accepts)(void *context, const char *path), void *context)
{
    Pool *scope = pool_new(pool);
    char *roots[] = {format(scope, "%s/include", job->home), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, NULL);
    if (walk)
        pool_defer(scope, close_walk, walk);
    bool found = false;
    for (const FTSENT *entry; walk && !found && (entry = fts_read(walk));)
        found = entry->fts_info == FTS_F && accepts(context, entry->fts_path);
    pool_free(scope);
    return found;
}

static void end_tool(void *context)
{
    const Tool *tool = context;
    if (tool->child && kill(tool->child, SIGKILL) == 0)
        waitpid(tool->child, NULL, 0);
}

Tool *tool_start(Pool *pool, Strings argv, const char *log_path)
{
    Tool *tool = NEW(pool, Tool);
    *tool = (Tool){.pool = pool, .name = argv.at[0], .log_path = log_path};
    pool_defer(pool, end_tool, tool);
    Command command = {.argv = argv, .stderr_path = log_path, .stdout_to_stderr = true};
    tool->child = process_start(pool, &command);
    return tool;
}

int tool_finish(Tool *tool, const char **log)
{
    Outcome outcome = process_wait(tool->child);
    tool->child = 0;
    *log = (const char *)file_read(tool->pool, tool->log_path).at;
    if (outcome.signal)
        fail(ASC_LIMIT, "%s ended early: %s\n%s", tool->name, strsignal(outcome.signal), *log);
    return outcome.status;
}

/* verdict.c - for a program that is run directly, what `ascsim run` would have done around it. */
#include "base/file.h"
#include "tools/host/runtime.h"
#include "tools/reports.h"
#include "tools/timelines.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void refuse_what_is_settled(const Options *o)
{
    if (describes_launch(o) || o->case_name || o->has_seed || o->module || o->python ||
        o->defines.len || o->include_dirs.len || o->libraries.len || o->program_args.len)
        fail(ASC_BAD_INPUT, "ASCSIM_OPTIONS: this program is built, and makes its own launches, so "
                            "it takes no options for compiling or for a kernel's arguments");
    if (o->redundant_sync)
        fail(ASC_BAD_INPUT, "ASCSIM_OPTIONS: --redundant-sync needs `ascsim run`; give that the "
                            "program's sources, or a launch that --save keeps");
}

/* The program may change its directory before it ends. */
static void anchor_reports(Pool *pool, Options *o)
{
    const char **paths[] = {&o->json, &o->sarif, &o->junit, &o->trace, &o->csv};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (*paths[i] && strcmp(*paths[i], "-") == 0)
            fail(ASC_BAD_INPUT, "ASCSIM_OPTIONS: standard output is the program's; name a file");
        if (*paths[i])
            *paths[i] = path_join(pool, path_resolved(pool, "."), *paths[i]);
    }
}

void verdict_open_session(Runtime *runtime)
{
    Pool *pool = runtime->pool;
    Options *options = options_from_environment(pool, FOR_SESSION | FOR_RUN);
    refuse_what_is_settled(options);
    anchor_reports(pool, options);
    vec_push(pool, &options->files, program_invocation_short_name);
    if (!options->chip && !options->on_card)
        options->chip = runtime_chip(runtime);
    runtime->recordings = pool_new(pool);
    if (!options->journal)
        options->record = timelines_prepare(runtime->recordings, options);
    runtime->session = session_new(pool, options);
    runtime->options = options;
    runtime->process = getpid();
}

static void conclude(void *context)
{
    const Runtime *runtime = context;
    conclude_run(runtime->options, session_report(runtime->session),
                 session_recordings(runtime->session));
}

/* This runs after the program's own destructors. One that launched nothing may only have been
 * asking about the chip, so it keeps its exit status, as does one in which nothing was found. */
__attribute__((destructor)) static void give_verdict(void)
{
    HOLD_RUNTIME(runtime);
    if (!runtime->session || runtime->options->journal || runtime->process != getpid())
        return;
    fflush(NULL);
    const Report *report = session_report(runtime->session);
    ExitStatus status = report->launches.len || report->reasons.len ? report_status(report) : 0;
    AscError error;
    if (guard(&error, conclude, runtime) != ASC_OK) {
        fprintf(stderr, "ascsim: %s\n", error.message);
        status = STATUS_BAD_INPUT;
    }
    pool_free(runtime->recordings);
    if (status != STATUS_CLEAN)
        _exit((int)status);
}

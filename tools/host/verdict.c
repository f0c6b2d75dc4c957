/* verdict.c - for a program that is run directly, what `ascsim run` would have done around it. */
#include "base/file.h"
#include "tools/host/runtime.h"
#include "tools/reports.h"
#include "tools/timelines.h"
#include "traces/print.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void refuse_what_is_settled(const Options *o)
{
    if (o->files.len > 0)
        fail(ASC_BAD_INPUT, "ASCSIM_OPTIONS: %s is not an option", o->files.at[0]);
    if (o->kernel || o->blocks || o->args.len || o->outs.len || o->expects.len || o->module ||
        o->defines.len || o->include_dirs.len || o->libraries.len || o->program_args.len)
        fail(ASC_BAD_INPUT, "ASCSIM_OPTIONS: this program is built, and makes its own launches, so "
                            "it takes no options for compiling or for a kernel's arguments");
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
    const char *text = getenv("ASCSIM_OPTIONS");
    Strings words = words_split(pool, text ? text : "");
    Options *options = options_parse(pool, &words, FOR_SESSION | FOR_RUN, "ASCSIM_OPTIONS");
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
    const Options *options = runtime->options;
    const Report *report = session_report(runtime->session);
    timelines_write(options, report, session_recordings(runtime->session));
    Text verdict = {.pool = runtime->pool};
    print_verdict(&verdict, report, use_colour());
    say(&verdict);
    TestCases cases =
        options->junit ? report_test_cases(report, options->files.at[0]) : (TestCases){0};
    write_reports(options, report, options->json ? report_to_json(report) : NULL, &cases);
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

/* run.c - ascsim run. */
#include "base/file.h"
#include "tools/command/arguments.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"
#include "tools/command/outputs.h"
#include "tools/command/timelines.h"
#include "traces/print.h"

typedef struct {
    Pool *pool;
    const Options *options;
    Report *report;
    const char *record; /* the directory of the recordings, or NULL */
    const Strings *recordings;
} Run;

static void run_kernel(Run *run, Kernel *kernel)
{
    Pool *pool = run->pool;
    if (run->options->program_args.len > 0)
        fail(ASC_BAD_INPUT, "%s has no main to take the arguments after --",
             run->options->files.at[0]);
    preset_apply_options(pool, kernel, run->options);
    Options *options = pool_copy(pool, run->options, sizeof *options);
    options->chip = *kernel->preset.chip ? kernel->preset.chip : NULL;
    options->record = run->record;

    const Outputs *outputs = outputs_prepare(pool, kernel, options);
    Session *session = session_new(pool, options);
    run->report = session_report(session);
    run->recordings = session_recordings(session);
    const void *const *args = preset_load(pool, kernel, session_device(session));
    if (session_launch(session, kernel, MAX(kernel->preset.blocks, 1), args) == ASC_FINISHED)
        outputs_finish(outputs, session, args);
}

static void run_program(Run *run, const char *program)
{
    Pool *pool = run->pool;
    const Options *o = run->options;
    if (o->blocks || o->args.len || o->outs.len || o->expects.len || o->kernel)
        fail(ASC_BAD_INPUT,
             "%s has a main, which makes its own launches. To use --kernel, --blocks, --arg, --out "
             "or --expect, "
             "run what `ascsim build` or --save makes of it",
             o->files.at[0]);
    const char *journal = path_join(pool, directory_temporary(pool), "journal");
    file_write(journal, (Bytes){0});
    Strings forwarded = {0};
    strings_append(pool, &forwarded, &o->forwarded);
    strings_add(pool, &forwarded, "--journal", journal);
    if (run->record)
        strings_add(pool, &forwarded, "--record", run->record);

    Command command = {.stdout_to_stderr = reports_to_stdout(o)};
    strings_add(pool, &command.argv, program);
    strings_append(pool, &command.argv, &o->program_args);
    strings_add(pool, &command.environment,
                format(pool, "ASCSIM_OPTIONS=%s", words_join(pool, &forwarded)));
    run->report->program = process_wait(process_start(pool, &command));
    Strings *recordings = NEW(pool, Strings);
    run->recordings = recordings;
    report_limit_cycles(run->report, o->max_cycles);
    journal_read(run->report, journal, run->record, recordings);
}

static void run_input(void *context)
{
    Run *run = context;
    Input input = input_load(run->pool, run->options, true);
    if (input.program)
        run_program(run, input.program);
    else
        run_kernel(run, input.kernel);
}

ExitStatus command_run(Pool *pool, const Options *options)
{
    reports_to_stdout(options);
    Run run = {pool, options, report_new(pool, &options->policy), timelines_prepare(pool, options),
               NEW(pool, Strings)};
    AscError error;
    if (guard(&error, run_input, &run) == ASC_BAD_INPUT)
        fail_with(&error);
    if (error.status != ASC_OK)
        report_add_reason(run.report, error.message);

    timelines_write(options, run.report, run.recordings);
    Text verdict = {.pool = pool};
    print_verdict(&verdict, run.report, use_colour());
    say(&verdict);
    TestCases cases =
        options->junit ? report_test_cases(run.report, options->files.at[0]) : (TestCases){0};
    write_reports(options, run.report, options->json ? report_to_json(run.report) : NULL, &cases);
    return report_status(run.report);
}

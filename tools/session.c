#include "tools/session.h"

#include "base/process.h"
#include "frontends/tile/tile.h"
#include "sim/device.h"
#include "tools/card.h"
#include "tools/journal.h"
#include "tools/rehearsal.h"
#include "tools/save.h"
#include "tools/terminal.h"
#include "tools/watch.h"
#include "tools/witness.h"
#include "traces/print.h"
#include "traces/recording.h"

#include <signal.h>
#include <stdio.h>

/* A program that launches in a loop would bury its findings in summaries. */
enum { MAX_SUMMARIES = 10 };

struct Session {
    Pool *pool;
    const Options *options;
    AscDevice *device, *devices[FAMILY_COUNT];
    Transcript *transcript; /* or NULL */
    Card *card;             /* or NULL */
    Report *report;
    size_t shown; /* entries of the report */
    size_t saved; /* no lower number is free for --save */
    Excerpt excerpt;
    Strings recordings;
    Map dumped; /* for --dump-passes */
};

/* With a card, that is the chip to simulate unless --chip names another of its family. */
static const Chip *chip_to_simulate(Pool *pool, const Options *options, const Card *card)
{
    const Chip *chip = chip_load(pool, options->chip);
    if (card && options->chip && chip->family != card_chip(card)->family)
        fail(ASC_BAD_INPUT, "this is for a %s, and the card is a %s", chip->name,
             card_chip(card)->name);
    return card && !options->chip ? card_chip(card) : chip;
}

Session *session_new(Pool *pool, const Options *options)
{
    Session *session = NEW(pool, Session);
    Card *card = options->on_card ? card_open(pool) : NULL;
    *session = (Session){.pool = pool,
                         .options = options,
                         .card = card,
                         .dumped.pool = pool,
                         .device = device_new(pool, chip_to_simulate(pool, options, card)),
                         .report = report_new(pool, &options->policy),
                         .excerpt = excerpt_parse(pool, options->trace_cores, options->trace_time)};
    report_limit_cycles(session->report, options->max_cycles);
    return session;
}

Session *session_from_environment(Pool *pool)
{
    return session_new(pool, options_from_environment(pool, FOR_SESSION));
}

AscDevice *session_device(const Session *session)
{
    return session->device;
}

const Chip *session_chip(const Session *session)
{
    return session->device->chip;
}

Report *session_report(const Session *session)
{
    return session->report;
}

void session_select_family(Session *session, const Family *family, const char *who)
{
    const Chip *chip = session_chip(session);
    if (chip->family == family)
        return;
    if (session->options->chip || session->card)
        fail(ASC_BAD_INPUT, "%s needs a chip of the %s family, and %s is not one", who,
             family->name, chip->name);
    session->devices[chip->family->id] = session->device;
    if (!session->devices[family->id])
        session->devices[family->id] = device_new(session->pool, chip_named(family->name));
    session->device = session->devices[family->id];
}

void session_transcribe(Session *session, Transcript *transcript)
{
    session->transcript = transcript;
}

static void tell(const Session *session, const Text *text)
{
    if (session->transcript)
        text_puts(&session->transcript->messages, text_string(text));
    else
        say(text);
}

typedef struct {
    Pool *pool;
    Bytes text;
    const char *origin;
    TileOptions options;
    Text remarks;
    Kernel *kernel;
} TileJob;

static void compile_tiles(void *context)
{
    TileJob *job = context;
    job->kernel = tile_compile(job->pool, job->text, job->origin, &job->options, &job->remarks);
}

/* NULL if the kernel cannot be compiled without the scheduler. */
static const Kernel *compile_as_written(TileJob job)
{
    job.options = (TileOptions){.chip = job.options.chip};
    job.remarks = (Text){.pool = job.pool};
    AscError error;
    return guard(&error, compile_tiles, &job) == ASC_OK ? job.kernel : NULL;
}

Kernel *session_compile(Session *session, Pool *pool, Bytes text, const char *origin)
{
    const Options *options = session->options;
    TileJob job = {pool, text, origin, .remarks.pool = pool};
    job.options = (TileOptions){.chip = options->chip ? session_chip(session) : NULL,
                                .auto_schedule = options->auto_schedule,
                                .quiet = options->quiet,
                                .dump_passes = options->dump_passes,
                                .dumped = &session->dumped};
    AscError error;
    guard(&error, compile_tiles, &job);
    tell(session, &job.remarks);
    if (error.status != ASC_OK)
        fail_with(&error);
    if (options->auto_schedule)
        job.kernel->as_written = compile_as_written(job);
    session_select_family(session, job.kernel->family, job.kernel->name);
    return job.kernel;
}

const Strings *session_recordings(const Session *session)
{
    return &session->recordings;
}

static bool holds_findings(const Session *session)
{
    return session->transcript && session->transcript->holds_findings && session->options->journal;
}

/* Prints the findings that are new, and the launch's summary if there is one to print. */
static void show(Session *session, const AscResult *result)
{
    const Report *report = session->report;
    Text text = {.pool = session->pool};
    if (!holds_findings(session))
        print_entries(&text, report, session->shown);
    session->shown = report->entries.len;
    if (result && !session->options->quiet && report->launches.len <= MAX_SUMMARIES)
        print_summary(&text, result);
    tell(session, &text);
    pool_release(text.at);
}

static void show_output(const Session *session, const char *output)
{
    if (session->transcript) {
        text_puts(&session->transcript->output, output);
        return;
    }
    FILE *stream = reports_to_stdout(session->options) ? stderr : stdout;
    fputs(output, stream);
    fflush(stream);
}

static const AscResult *launch(Session *session, Pool *pool, const Kernel *kernel, uint32_t blocks,
                               const void *const *args, AscOptions options)
{
    __typeof__(device_launch) *run =
        session->options->witness ? launch_with_witnesses : device_launch;
    if (!session->options->record)
        return run(pool, session->device, kernel, blocks, args, &options);
    Pool *scope = pool_new(pool);
    Recorder *recorder = recorder_new(scope, session->options->record, &session->excerpt,
                                      session_chip(session)->mhz);
    options.observer = recorder_observe;
    options.observer_context = recorder;
    const AscResult *result = run(pool, session->device, kernel, blocks, args, &options);
    vec_push(session->pool, &session->recordings,
             pool_string(session->pool, recorder_finish(recorder)));
    pool_free(scope);
    return result;
}

static void transcribe_errors(const Report *report, Text *out)
{
    vec_each (entry, &report->entries) {
        size_t last = entry->again.len ? *vec_last(&entry->again) : entry->launch;
        if (last == report->launches.len - 1 && !entry->suppressed &&
            entry->finding.severity == ASC_ERROR)
            print_finding(out, &entry->finding, false);
    }
}

/* The processes of one run number their saved launches together. */
static size_t number_to_save(Session *session)
{
    if (session->options->journal)
        session->saved =
            journal_claim_number(session->pool, session->options->journal, session->saved);
    return session->saved++;
}

AscEnding session_launch(Session *session, const Kernel *kernel, uint32_t blocks,
                         const void *const *args)
{
    const Options *options = session->options;
    Report *report = session->report;
    if (options->journal)
        journal_begin_launch(session->pool, options->journal);
    if (options->save)
        save_launch(session->pool, options, session->device, kernel, blocks, args,
                    number_to_save(session));
    Pool *pool = pool_new(session->pool);
    bool compares = kernel->as_written && !options->quiet && report->launches.len < MAX_SUMMARIES;
    const AscResult *before = compares ? rehearse(pool, session->device, kernel->as_written, blocks,
                                                  args, &options->launch)
                                       : NULL;
    CardLaunch *real =
        session->card ? card_prepare(pool, session->card, session->device, kernel, blocks, args)
                      : NULL;
    Pool *watch = pool_new(pool);
    AscOptions watched = options->launch;
    watched.threads = options_threads(options);
    watch_launch(watch, kernel->name, !options->quiet, &watched);
    const AscResult *result = launch(session, pool, kernel, blocks, args, watched);
    Text sequel = {.pool = pool};
    if (before)
        print_gain(&sequel, before, result);
    if (real)
        result = card_launch(real, options, result, &sequel);
    report_add_launch(report, result);
    if (options->journal)
        journal_end_launch(pool, options->journal, result,
                           options->record ? *vec_last(&session->recordings) : NULL,
                           holds_findings(session));
    pool_free(watch);
    if (result->output)
        show_output(session, result->output);
    bool has_news = report->entries.len > session->shown;
    show(session, result);
    tell(session, &sequel);
    if (session->transcript)
        transcribe_errors(report, &session->transcript->errors);
    if (session->transcript && !has_news && result->ending == ASC_FINISHED) {
        *vec_last(&report->launches) = (AscResult){.time_us = result->time_us};
        pool_free(pool);
    }
    return vec_last(&report->launches)->ending;
}

void session_pass_on_interrupt(const Session *session)
{
    if (!watch_was_interrupted())
        return;
    Text verdict = {.pool = session->pool};
    if (!session->options->journal)
        print_verdict(&verdict, session->report, use_colour());
    tell(session, &verdict);
    raise(SIGINT);
}

void session_add_finding(Session *session, const AscFinding *finding)
{
    report_add_finding(session->report, finding, session->report->launches.len - 1);
    show(session, NULL);
}

void session_give_up(Session *session, const char *reason)
{
    report_add_reason(session->report, reason);
    if (session->options->journal)
        journal_give_up(session->pool, session->options->journal, reason);
    else
        fprintf(stderr, "ascsim: %s\n", reason);
}

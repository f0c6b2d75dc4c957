#include "tools/session.h"

#include "base/file.h"
#include "frontends/tile/tile.h"
#include "sim/device.h"
#include "tools/card.h"
#include "tools/rehearsal.h"
#include "tools/save.h"
#include "tools/watch.h"
#include "tools/witness.h"
#include "traces/json.h"
#include "traces/print.h"
#include "traces/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

bool use_colour(void)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

void say(const Text *text)
{
    fputs(text_string(text), stderr);
}

void say_and_clear(Text *text)
{
    say(text);
    *text = (Text){.pool = text->pool};
}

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
    const char *text = getenv("ASCSIM_OPTIONS");
    Strings words = words_split(pool, text ? text : "");
    const Options *options = options_parse(pool, &words, FOR_SESSION, "ASCSIM_OPTIONS");
    if (options->files.len > 0)
        fail(ASC_BAD_INPUT, "ASCSIM_OPTIONS: %s is not an option", options->files.at[0]);
    return session_new(pool, options);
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

/* One line and one write for each record, so that several processes can share a journal. */
static void journal_write(const Session *session, json_t *record)
{
    const char *path = session->options->journal;
    Text line = {.pool = session->pool};
    json_print(&line, record, false);
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    bool written = fd >= 0 && write(fd, line.at, line.len) == (ssize_t)line.len;
    int cause = errno;
    if (fd >= 0)
        close(fd);
    pool_release(line.at);
    if (!written)
        fail(ASC_LIMIT, "%s: cannot record a launch: %s", path, strerror(cause));
}

static void print_entries(Text *out, const Report *report, size_t first)
{
    for (size_t i = first; i < report->entries.len; i++) {
        if (!report->entries.at[i].suppressed) {
            print_finding(out, &report->entries.at[i].finding, use_colour());
            text_puts(out, "\n");
        }
    }
}

void journal_read(Report *report, const char *path, const char *directory, Strings *recordings)
{
    Strings lines = split_lines(report->pool, file_read(report->pool, path), path);
    size_t begun = 0;
    vec_each (line, &lines) {
        Pool *scope = pool_new(report->pool);
        const json_t *record =
            json_parse(scope, (Bytes){(const uint8_t *)*line, strlen(*line)}, path);
        if (json_object_get(record, "begin")) {
            begun++;
        } else if (json_object_get(record, "give_up")) {
            report_add_reason(report, json_member_text(scope, record, "give_up"));
        } else {
            AscResult result = result_from_json(report->pool, record);
            size_t known = report->entries.len;
            report_add_launch(report, &result);
            Text held = {.pool = scope};
            if (json_is_true(json_object_get(record, "held")))
                print_entries(&held, report, known);
            say(&held);
            if (directory)
                vec_push(report->pool, recordings,
                         path_join(report->pool, directory,
                                   json_member_text(scope, record, "recording")));
        }
        pool_free(scope);
    }
    if (begun > report->launches.len && report->reasons.len == 0)
        report_add_reason(report, "the program ended in the middle of a launch");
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

/* A recording is whole before the journal names it, so a crash loses only the launch in hand. */
static void journal_write_launch(const Session *session, Pool *pool, const AscResult *result)
{
    json_t *record = result_to_json(pool, result);
    if (session->options->record)
        json_object_set_new(record, "recording",
                            json_string(path_basename(*vec_last(&session->recordings))));
    json_object_set_new(record, "held", json_boolean(holds_findings(session)));
    journal_write(session, record);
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

/* The processes of one run number their saved launches together, by making a file for each. */
static size_t claim_number(Session *session)
{
    const char *journal = session->options->journal;
    for (; journal; session->saved++) {
        char *path = format(session->pool, "%s.%zu", journal, session->saved);
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        bool taken = fd < 0 && errno == EEXIST;
        pool_release(path);
        if (fd >= 0)
            close(fd);
        if (!taken)
            break;
    }
    return session->saved++;
}

AscEnding session_launch(Session *session, const Kernel *kernel, uint32_t blocks,
                         const void *const *args)
{
    const Options *options = session->options;
    Report *report = session->report;
    if (options->journal)
        journal_write(session, json_pack("{sb}", "begin", true));
    if (options->save)
        save_launch(session->pool, options, session->device, kernel, blocks, args,
                    claim_number(session));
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
    watched.threads =
        (unsigned)MIN(options->threads ? options->threads : processor_count(), UINT_MAX);
    watch_launch(watch, kernel->name, !options->quiet, &watched);
    const AscResult *result = launch(session, pool, kernel, blocks, args, watched);
    Text sequel = {.pool = pool};
    if (before)
        print_gain(&sequel, before, result);
    if (real)
        result = card_launch(real, options, result, &sequel);
    report_add_launch(report, result);
    if (options->journal)
        journal_write_launch(session, pool, result);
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
        journal_write(session, json_pack("{so}", "give_up", json_text(session->pool, reason)));
    else
        fprintf(stderr, "ascsim: %s\n", reason);
}

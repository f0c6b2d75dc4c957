#include "tools/session.h"

#include "base/file.h"
#include "sim/device.h"
#include "tools/save.h"
#include "traces/json.h"
#include "traces/print.h"
#include "traces/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A program that launches in a loop would bury its findings in summaries. */
enum { MAX_SUMMARIES = 10 };

struct Session {
    Pool *pool;
    const Options *options;
    AscDevice *device;
    Report *report;
    size_t shown; /* entries of the report */
    Excerpt excerpt;
    Strings recordings;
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

Session *session_new(Pool *pool, const Options *options)
{
    Session *session = NEW(pool, Session);
    *session = (Session){.pool = pool,
                         .options = options,
                         .device = device_new(pool, chip_load(pool, options->chip)),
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
            report_add_launch(report, &result);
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

/* Prints the findings that are new, and the launch's summary if there is one to print. */
static void show(Session *session, const AscResult *result)
{
    const Report *report = session->report;
    Text text = {.pool = session->pool};
    for (; session->shown < report->entries.len; session->shown++) {
        if (!report->entries.at[session->shown].suppressed) {
            print_finding(&text, &report->entries.at[session->shown].finding, use_colour());
            text_puts(&text, "\n");
        }
    }
    if (result && !session->options->quiet && report->launches.len <= MAX_SUMMARIES)
        print_summary(&text, result);
    say(&text);
    pool_release(text.at);
}

static const AscResult *launch(Session *session, const Kernel *kernel, uint32_t blocks,
                               const void *const *args)
{
    Pool *pool = session->pool;
    AscOptions options = session->options->launch;
    if (!session->options->record)
        return device_launch(pool, session->device, kernel, blocks, args, &options);
    Pool *scope = pool_new(pool);
    Recorder *recorder = recorder_new(scope, session->options->record, &session->excerpt,
                                      session_chip(session)->mhz);
    options.observer = recorder_observe;
    options.observer_context = recorder;
    const AscResult *result = device_launch(pool, session->device, kernel, blocks, args, &options);
    vec_push(pool, &session->recordings, pool_string(pool, recorder_finish(recorder)));
    pool_free(scope);
    return result;
}

/* A recording is whole before the journal names it, so a crash loses only the launch in hand. */
static void journal_write_launch(const Session *session, const AscResult *result)
{
    json_t *record = result_to_json(session->pool, result);
    if (session->options->record)
        json_object_set_new(record, "recording",
                            json_string(path_basename(*vec_last(&session->recordings))));
    journal_write(session, record);
}

AscEnding session_launch(Session *session, const Kernel *kernel, uint32_t blocks,
                         const void *const *args)
{
    const Options *options = session->options;
    if (options->journal)
        journal_write(session, json_pack("{sb}", "begin", true));
    if (options->save)
        save_launch(session->pool, options, session->device, kernel, blocks, args,
                    session->report->launches.len);
    const AscResult *result = launch(session, kernel, blocks, args);
    report_add_launch(session->report, result);
    if (options->journal)
        journal_write_launch(session, result);
    show(session, result);
    return result->ending;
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

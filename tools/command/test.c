/* test.c - ascsim test: runs each case of a suite as an `ascsim run` of its own, so that a time
 * limit or a crash costs only that case. */
#include "base/file.h"
#include "base/util.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"
#include "tools/command/suite.h"
#include "tools/reports.h"
#include "tools/terminal.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT = 300, MAX_JOBS = 256, MAX_OUTPUT = 1 << 16, POLL_NS = 500000 };

typedef struct {
    const Case *c;
    pid_t pid; /* 0 unless it is running */
    double started;
    const char *json_path, *log_path;
    bool timed_out;
    ExitStatus blame; /* what it adds to the suite's exit status */
    TestCase result;
    Report *report;
} Job;

typedef struct {
    Pool *pool;
    const Options *options;
    const char *directory, *scratch, *self;
    Vec(Job) jobs;
    size_t started, finished;
} Runner;

/* The cases run in process groups of their own, which a Ctrl-C at the terminal does not reach. */
static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal_number)
{
    interrupted = signal_number;
}

static void start(Runner *r, Job *job)
{
    Pool *pool = r->pool;
    job->json_path = format(pool, "%s/%zu.json", r->scratch, r->started);
    job->log_path = format(pool, "%s/%zu.log", r->scratch, r->started++);
    Command command = {.stderr_path = job->log_path,
                       .stdout_to_stderr = true,
                       .directory = r->directory,
                       .own_group = true};
    strings_add(pool, &command.argv, r->self, "run", "--json", job->json_path, "--quiet");
    strings_add(pool, &command.argv, "--threads", "1"); /* the cases share the processors */
    add_case_options(pool, &command.argv, r->options);
    strings_append(pool, &command.argv, &job->c->words);
    strings_add(pool, &command.environment, format(pool, "TMPDIR=%s", r->scratch));
    job->started = wall_seconds();
    job->pid = process_start(pool, &command);
}

static double time_limit(const Runner *r, const Case *c)
{
    return c->timeout > 0            ? c->timeout
           : r->options->timeout > 0 ? r->options->timeout
                                     : DEFAULT_TIMEOUT;
}

/* A case names its files as seen from the suite's directory. */
static void rebase(const Runner *r, const AscSite *sites, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (AscFrame *frame = (AscFrame *)sites[i].frames;
             frame < sites[i].frames + sites[i].frame_count; frame++)
            if (*frame->file)
                frame->file = path_join(r->pool, r->directory, frame->file);
}

static Report *read_report(const Runner *r, const Job *job)
{
    if (!file_exists(job->json_path))
        return report_new(r->pool, NULL);
    Pool *scope = pool_new(r->pool);
    Report *report = report_from_json(
        r->pool, json_parse(scope, file_read(scope, job->json_path), job->json_path));
    pool_free(scope);
    vec_each (entry, &report->entries) {
        rebase(r, entry->finding.sites, entry->finding.site_count);
        rebase(r, entry->finding.between, entry->finding.between_count);
    }
    return report;
}

static const char *read_log(const Runner *r, const Job *job)
{
    Bytes log = file_read(r->pool, job->log_path);
    size_t skipped = log.len - MIN(log.len, MAX_OUTPUT);
    const char *tail = pool_copy(r->pool, log.at + skipped, log.len - skipped);
    pool_release((void *)log.at);
    return tail;
}

static void judge(const Runner *r, Job *job, Outcome outcome)
{
    const Case *c = job->c;
    job->report = read_report(r, job);
    job->result = (TestCase){
        c->group, c->name, wall_seconds() - job->started, CASE_PASSED, "verdict", NULL, ""};
    bool reported = outcome.status == STATUS_BAD_INPUT || outcome.status == STATUS_NO_VERDICT ||
                    file_exists(job->json_path);
    bool died = outcome.signal || outcome.status > STATUS_PROGRAM_FAILED || !reported;
    ExitStatus status = died ? STATUS_NO_VERDICT : (ExitStatus)outcome.status;
    if (job->timed_out)
        job->result.message = format(r->pool, "no verdict within %g s", time_limit(r, c));
    else if (outcome.signal)
        job->result.message = format(r->pool, "ascsim was ended by signal %d", outcome.signal);
    else if (died)
        job->result.message =
            format(r->pool, "ascsim ended with status %d, and left no verdict", outcome.status);
    else
        job->result.message = case_mismatch(c, status, job->report);
    if (!job->result.message)
        return;
    job->blame = status == STATUS_CLEAN ? STATUS_ERRORS : status;
    job->result.outcome =
        status == STATUS_NO_VERDICT || status == STATUS_BAD_INPUT ? CASE_NO_VERDICT : CASE_FAILED;
    job->result.output = format(r->pool, "in %s: ascsim run %s\n%s", r->directory,
                                words_join(r->pool, &c->words), read_log(r, job));
}

static void show_progress(const Runner *r, const Job *job)
{
    const TestCase *result = &job->result;
    Text text = {.pool = r->pool};
    if (result->outcome == CASE_PASSED && r->options->quiet)
        return;
    text_printf(&text, "[%zu/%zu] %-5s ", r->finished, r->jobs.len,
                (const char *[]){"ok", "FAIL", "ERROR"}[result->outcome]);
    text_put_clean(&text, result->name);
    text_printf(&text, " (%.2f s)\n", result->seconds);
    if (result->outcome != CASE_PASSED) {
        text_put_clean_lines(&text, format(r->pool, "%s\n%s\n", result->message, result->output));
        text_puts(&text, "\n");
    }
    say(&text);
    pool_release(text.at);
}

/* Returns whether the job has just ended. */
static bool poll_job(Runner *r, Job *job)
{
    Outcome outcome;
    if (!job->pid)
        return false;
    if (interrupted || wall_seconds() - job->started > time_limit(r, job->c)) {
        kill(-job->pid, SIGKILL);
        outcome = process_wait(job->pid);
        job->timed_out = outcome.signal == SIGKILL;
    } else if (!process_poll(job->pid, &outcome)) {
        return false;
    }
    job->pid = 0;
    r->finished++;
    if (!interrupted) {
        judge(r, job, outcome);
        show_progress(r, job);
    }
    return true;
}

static void kill_jobs(void *runner)
{
    vec_each (job, &((Runner *)runner)->jobs)
        if (job->pid)
            kill(-job->pid, SIGKILL);
}

static void run_jobs(Runner *r)
{
    uint64_t limit = MIN(r->options->jobs ? r->options->jobs : processor_count(), MAX_JOBS);
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_interrupt);
    if (signal(SIGHUP, on_interrupt) == SIG_IGN) /* as under nohup */
        signal(SIGHUP, SIG_IGN);
    pool_defer(r->pool, kill_jobs, r);
    for (size_t oldest = 0; r->finished < (interrupted ? r->started : r->jobs.len);) {
        while (!interrupted && r->started < r->jobs.len && r->started - r->finished < limit)
            start(r, &r->jobs.at[r->started]);
        while (oldest < r->started && !r->jobs.at[oldest].pid)
            oldest++;
        bool any = false;
        for (size_t i = oldest; i < r->started; i++)
            any |= poll_job(r, &r->jobs.at[i]);
        if (!any)
            nanosleep(&(struct timespec){0, POLL_NS}, NULL);
    }
    if (interrupted)
        fail(ASC_LIMIT, "interrupted");
}

/* What a case was expected to find is no news, and stays out. */
static Report *merged_report(const Runner *r)
{
    Report *all = report_new(r->pool, NULL);
    vec_each (job, &r->jobs) {
        bool expected = job->result.outcome == CASE_PASSED &&
                        (job->c->lists_findings || job->c->status != STATUS_CLEAN);
        size_t first = all->launches.len;
        vec_each (launch, &job->report->launches)
            vec_push(r->pool, &all->launches, *launch);
        vec_each (entry, &job->report->entries) {
            Entry moved = *entry;
            moved.launch += first;
            if (entry->suppressed)
                vec_push(r->pool, &all->entries, moved);
            else if (!expected)
                report_add_finding(all, &entry->finding, moved.launch);
        }
        if (job->result.outcome == CASE_NO_VERDICT)
            report_add_reason(all, format(r->pool, "%s: %s", job->c->name, job->result.message));
    }
    return all;
}

static json_t *suite_to_json(const Runner *r, const Report *merged, ExitStatus status)
{
    json_t *document = report_to_json(merged), *cases = json_array();
    vec_each (job, &r->jobs)
        json_array_append_new(
            cases,
            json_pack("{so sb so sf so}", "name", json_text(r->pool, job->c->name), "passed",
                      job->result.outcome == CASE_PASSED, "message",
                      json_text(r->pool, job->result.message ? job->result.message : ""), "seconds",
                      job->result.seconds, "report", report_to_json(job->report)));
    json_object_set_new(document, "cases", cases);
    json_object_set_new(document, "status", json_integer(status));
    json_object_set_new(document, "verdict",
                        json_string(status == STATUS_CLEAN    ? "clean"
                                    : status == STATUS_ERRORS ? "errors"
                                                              : "incomplete"));
    return document;
}

static ExitStatus conclude(const Runner *r)
{
    TestCases cases = {0};
    size_t passed = 0;
    ExitStatus status = r->jobs.len ? STATUS_CLEAN : STATUS_NO_VERDICT;
    vec_each (job, &r->jobs) {
        vec_push(r->pool, &cases, job->result);
        passed += job->result.outcome == CASE_PASSED;
        if (job->blame && (!status || job->blame < status))
            status = job->blame;
    }
    const Report *merged = merged_report(r);
    size_t suppressed = report_tally(merged).suppressed;
    Text text = {.pool = r->pool};
    if (suppressed > 0)
        text_printf(&text, "ascsim: %zu finding%s suppressed\n", suppressed, plural(suppressed));
    text_printf(&text, "ascsim: %zu passed, %zu failed%s\n", passed, cases.len - passed,
                cases.len ? "" : "; no case, so no verdict");
    say(&text);
    write_reports(r->options, merged, r->options->json ? suite_to_json(r, merged, status) : NULL,
                  &cases);
    return status;
}

ExitStatus command_test(Pool *pool, const Options *options)
{
    if (options->files.len != 1)
        fail(ASC_BAD_INPUT, "ascsim test takes one suite file");
    reports_to_stdout(options);
    refuse_overwriting(options);
    Cases cases = suite_read(pool, options->files.at[0]);
    Runner *r = NEW(pool, Runner);
    *r = (Runner){.pool = pool,
                  .options = options,
                  .directory = path_dirname(pool, options->files.at[0]),
                  .scratch = directory_temporary(pool),
                  .self = own_path(pool)};
    for (size_t i = 0; i < cases.len; i++)
        if (!options->shards || i % options->shards == options->shard - 1)
            vec_push(pool, &r->jobs, (Job){.c = &cases.at[i]});
    r->pool = pool_new(pool); /* freed first, so that the cases end before their directory goes */
    run_jobs(r);
    return conclude(r);
}

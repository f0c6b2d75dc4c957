/* fix.c - ascsim fix: repairs and prunes, with a proof over every way to run the program. */
#include "base/file.h"
#include "isa/container.h"
#include "tools/command/commands.h"
#include "tools/command/input.h"
#include "tools/command/operator.h"
#include "tools/command/suite.h"
#include "tools/fix/diff.h"
#include "tools/fix/handover.h"
#include "tools/fix/prune.h"
#include "tools/fix/refusal.h"
#include "tools/fix/repair.h"
#include "tools/fix/replay.h"
#include "tools/reports.h"
#include "tools/terminal.h"
#include "traces/print.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Pool *pool;
    const Options *options;
    Court court;
    Draft *original, *draft; /* the draft is the last that was proved */
    Trials before, after;    /* for each setup; those after are the draft's */
    Report *report;          /* what was wrong, and what could be saved */
} Fixer;

/* The ways to run it */

static bool is_case_of(const Fixer *f, const Case *c, const char *directory)
{
    bool has_file = false;
    vec_each (word, &c->words)
        has_file |= file_is_same(path_join(f->pool, directory, *word), f->original->path);
    return has_file && c->status == STATUS_CLEAN;
}

/* Only a run tells whether a finding that the case lists is an error. */
static bool is_meant_to_fail(Fixer *f, const Case *c, const Setup *setup)
{
    if (c->findings.len == 0)
        return false;
    const Trial *trial = trial_run(&f->court, f->original, setup, true);
    bool is_meant = case_expects_error(c, trial->report);
    pool_free(trial->pool);
    return is_meant;
}

static void add_suite(Fixer *f)
{
    const Options *o = f->options;
    const char *directory = path_dirname(f->pool, o->suite);
    Cases cases = suite_read(f->pool, o->suite);
    size_t before = f->court.setups.len;
    vec_each (c, &cases) {
        if (!is_case_of(f, c, directory))
            continue;
        Setup setup = {.name = c->name, .directory = directory};
        add_case_options(f->pool, &setup.words, o);
        strings_append(f->pool, &setup.words, &c->words);
        if (!is_meant_to_fail(f, c, &setup))
            vec_push(f->pool, &f->court.setups, setup);
    }
    if (f->court.setups.len == before)
        fail(ASC_BAD_INPUT, "%s has no case of %s that is to be clean", o->suite, input_name(o));
}

static void add_setups(Fixer *f)
{
    const Options *o = f->options;
    if (!o->suite || describes_launch(o) || o->case_name || o->defines.len || o->program_args.len) {
        Setup setup = {.directory = "."};
        strings_append(f->pool, &setup.words, &o->files);
        strings_append(f->pool, &setup.words, &o->for_run);
        if (o->program_args.len > 0)
            strings_add(f->pool, &setup.words, "--");
        strings_append(f->pool, &setup.words, &o->program_args);
        vec_push(f->pool, &f->court.setups, setup);
    }
    if (o->suite)
        add_suite(f);
}

/* Repairing */

static bool has_errors(const Trial *trial)
{
    return trial->status == STATUS_ERRORS;
}

/* A program that failed its own check before is not blamed on the draft. */
static bool passes(const Trial *trial, const Trial *before)
{
    return trial->status == STATUS_CLEAN ||
           (trial->status == STATUS_PROGRAM_FAILED && before->status == STATUS_PROGRAM_FAILED);
}

/* Runs the draft in every way. Returns the first trial that fails; or else NULL, and the draft is
 * the one to offer. `done` is a trial that need not be made again. */
static Trial *prove(Fixer *f, Draft *draft, Trial *done)
{
    Trials trials = {0};
    vec_each (before, &f->before) {
        Trial *trial = done && done->setup == (*before)->setup ? done
                       : draft == f->original
                           ? *before
                           : trial_run(&f->court, draft, (*before)->setup, false);
        if (!passes(trial, *before))
            return trial;
        vec_push(f->pool, &trials, trial);
    }
    f->draft = draft;
    f->after = trials;
    return NULL;
}

/* What mends one case may upset another, which is then mended in its turn, but not for ever. */
static Trial *repair_all(Fixer *f)
{
    Trial *failed = prove(f, f->original, NULL);
    for (size_t round = 0; failed && has_errors(failed) && round < 2 * f->before.len; round++) {
        Trial *mended = repair(&f->court, failed);
        failed = has_errors(mended) ? mended : prove(f, mended->draft, mended);
        if (failed == mended)
            break;
    }
    return failed;
}

/* Pruning */

/* A later repair can make an earlier one needless. */
static bool was_added(void *context, const Statement *statement)
{
    const Fixer *f = context;
    const Document *document = statement->document;
    if (!document) {
        const Insn *insn = &f->draft->kernel->code[statement->block].insns.at[statement->start];
        vec_each (old, &f->original->kernel->code[statement->block].insns)
            if (old->args == insn->args)
                return false;
        return true;
    }
    Diff diff = diff_of(f->pool, draft_document(f->original, document->path)->text, document->text);
    vec_each (line, &diff)
        if (line->mark == '+' && line->text.at + strspn((const char *)line->text.at, " \t") ==
                                     document->text.at + statement->start)
            return true;
    return false;
}

static uint64_t hash_of_trials(Pool *pool, const Trials *trials)
{
    uint64_t hash = 0;
    vec_each (trial, trials)
        vec_each (path, &(*trial)->launches) {
            Pool *scope = pool_new(pool);
            hash = mix64(hash) ^
                   hash_of_outputs(scope, kernel_decode(scope, file_read(scope, *path), *path));
            pool_free(scope);
        }
    return hash;
}

/* A file that is named by its absolute path is not read from the mirror, so the trials of an edit
 * to it prove nothing. */
static bool edits_were_compiled(const Fixer *f, Draft *unpruned)
{
    vec_each (document, &f->draft->documents) {
        bool is_edited = *document != draft_document(unpruned, (*document)->path);
        vec_each (trial, &f->after)
            if (is_edited && trial_read_from_disk(*trial, (*document)->path))
                return false;
    }
    return true;
}

/* Savings were tried on compiled code. A statement of the source may do more than its sync, so the
 * values have to stay the same too, if their hash is given. */
static bool adopt(Fixer *f, Draft *unpruned, const Savings *savings, const uint64_t *hash)
{
    Fixer proved = *f;
    Edits edits = {0};
    vec_each (saving, savings)
        vec_each (edit, &saving->edits)
            vec_push(f->pool, &edits, *edit);
    bool holds = !prove(f, draft_edited(unpruned, &edits), NULL) &&
                 edits_were_compiled(f, unpruned) &&
                 (!hash || hash_of_trials(f->pool, &f->after) == *hash);
    if (!holds) {
        f->draft = proved.draft;
        f->after = proved.after;
    }
    return holds;
}

/* Takes them all together or, failing that, each that holds with those taken before it. */
static Savings adopt_most(Fixer *f, const Savings *savings, const uint64_t *hash)
{
    Draft *unpruned = f->draft;
    if (savings->len == 0 || adopt(f, unpruned, savings, hash))
        return *savings;
    Savings taken = {0};
    for (size_t i = 0; i < savings->len && savings->len > 1; i++) {
        vec_push(f->pool, &taken, savings->at[i]);
        taken.len -= !adopt(f, unpruned, &taken, hash);
    }
    return taken;
}

static void prune_repairs(Fixer *f)
{
    Savings savings = find_savings(f->pool, &f->after, was_added, f);
    adopt_most(f, &savings, NULL);
}

/* Returns whether anything went. */
static bool prune(Fixer *f)
{
    Savings savings = find_savings(f->pool, &f->after, NULL, NULL);
    uint64_t hash = savings.len ? hash_of_trials(f->pool, &f->after) : 0;
    Savings taken = adopt_most(f, &savings, &hash);
    Text text = {.pool = f->pool};
    vec_each (saving, &taken) {
        report_add_finding(f->report, &saving->finding, 0);
        saving->finding.advice = saving->finding.detail = "";
        print_finding(&text, &saving->finding, use_colour());
    }
    size_t left = savings.len - taken.len;
    if (left > 0)
        text_printf(&text,
                    "ascsim: %zu change%s that `run --redundant-sync` advises could not be proved "
                    "in the source\n",
                    left, plural(left));
    say(&text);
    return taken.len > 0;
}

/* The command */

static uint64_t cycles_of(const Trials *trials)
{
    uint64_t cycles = 0;
    vec_each (trial, trials)
        cycles += trial_cycles(*trial);
    return cycles;
}

static void sum_up(const Fixer *f, bool has_removed)
{
    Text text = {.pool = f->pool};
    size_t errors = report_tally(f->report).of[ASC_ERROR];
    if (has_removed && !f->options->suite)
        text_puts(&text,
                  "ascsim: other shapes may need sync that was removed; sweep them with --suite\n");
    text_puts(&text, "ascsim: ");
    if (f->draft == f->original)
        text_printf(&text, "nothing to repair%s; clean in ", f->options->prune ? " or remove" : "");
    else if (errors > 0)
        text_printf(&text, "%zu error%s repaired; clean in ", errors, plural(errors));
    else
        text_printf(&text, "pruned from %" PRIu64 " cycles; clean in ", cycles_of(&f->before));
    text_put_clean(&text, name_launches(f->pool, &f->after));
    text_printf(&text, ", at %" PRIu64 " cycles\n", cycles_of(&f->after));
    say(&text);
}

static void check_usage(const Options *o)
{
    if (o->files.len == 0)
        fail(ASC_BAD_INPUT, "no file was given; see `ascsim fix --help`");
    if (o->output && file_is_same(o->output, o->files.at[0]))
        fail(ASC_BAD_INPUT, "%s is the input; to change that, say --in-place", o->output);
    if (o->output && is_operator_project(o))
        fail(ASC_BAD_INPUT,
             "-o writes one file, and %s is a directory; use --in-place, or apply the diff",
             o->files.at[0]);
    refuse_overwriting(o);
    if (o->output && ends_with(o->output, ".bin") && !ends_with(o->files.at[0], ".bin"))
        fail(ASC_BAD_INPUT, "-o %s: the repair of a source is a source; build it afterwards",
             o->output);
    if (reports_to_stdout(o) && !o->in_place && (!o->output || strcmp(o->output, "-") == 0))
        fail(ASC_BAD_INPUT, "the repair and a report cannot both go to standard output");
}

/* Returns a run that gives nothing to go on, or else NULL. */
static const Trial *examine(Fixer *f)
{
    vec_each (setup, &f->court.setups) {
        Trial *trial = trial_run(&f->court, f->original, setup, true);
        if (trial->status == STATUS_BAD_INPUT || trial->status == STATUS_NO_VERDICT ||
            trial->report->launches.len == 0)
            return trial;
        vec_push(f->pool, &f->before, trial);
        size_t first = f->report->launches.len;
        vec_each (launch, &trial->report->launches)
            vec_push(f->pool, &f->report->launches, *launch);
        vec_each (entry, &trial->report->entries)
            if (!entry->suppressed)
                report_add_finding(f->report, &entry->finding, first + entry->launch);
    }
    return NULL;
}

static ExitStatus fix(Fixer *f)
{
    const Trial *failed = repair_all(f);
    if (failed) {
        explain_refusal(f->pool, f->report, failed);
        return STATUS_ERRORS;
    }
    bool has_removed = f->draft->has_lost_sync;
    if (f->draft != f->original)
        prune_repairs(f);
    if (f->options->prune)
        has_removed |= prune(f);
    hand_over(f->pool, f->options, f->original, f->draft);
    sum_up(f, has_removed);
    return STATUS_CLEAN;
}

ExitStatus command_fix(Pool *pool, const Options *options)
{
    check_usage(options);
    Fixer f = {pool,
               options,
               {pool, own_path(pool), .mirror = mirror_new(pool)},
               draft_new(pool, options->files.at[0]),
               .report = report_new(pool, NULL)};
    add_setups(&f);
    const Trial *useless = examine(&f);
    if (useless) {
        Text log = {.pool = pool};
        text_puts(&log, useless->log);
        say(&log);
    }
    ExitStatus status = useless ? useless->status : fix(&f);
    const Report *report = useless ? useless->report : f.report;
    if (status != STATUS_BAD_INPUT)
        write_reports(options, report, options->json ? report_to_json(report) : NULL, NULL);
    return status;
}

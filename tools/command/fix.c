/* fix.c - ascsim fix: repairs over every way to run the program, prunes, and hands over the result.
 */
#include "base/file.h"
#include "isa/assembly.h"
#include "isa/container.h"
#include "tools/command/commands.h"
#include "tools/command/guest.h"
#include "tools/command/input.h"
#include "tools/command/suite.h"
#include "tools/fix/diff.h"
#include "tools/fix/prune.h"
#include "tools/fix/repair.h"
#include "tools/fix/replay.h"
#include "tools/session.h"
#include "traces/print.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Pool *pool;
    const Options *options;
    Court court;
    Draft *original;
    Trials before, after; /* for each setup; those after are clean, and of one draft */
    Report *report;       /* what was wrong, and what could be saved */
} Fixer;

/* The ways to run it */

static bool is_case_of(const Fixer *f, const Case *c, const char *directory)
{
    bool has_file = false;
    vec_each (word, &c->words)
        has_file |= file_is_same(path_join(f->pool, directory, *word), f->original->path);
    return has_file && c->status == STATUS_CLEAN;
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
        vec_push(f->pool, &f->court.setups, setup);
    }
    if (f->court.setups.len == before)
        fail(ASC_BAD_INPUT, "%s has no case of %s that is to be clean", o->suite, input_name(o));
}

static void add_setups(Fixer *f)
{
    const Options *o = f->options;
    if (!o->suite || describes_launch(o) || o->defines.len || o->program_args.len) {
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

static const char *why_not(const char *rule)
{
    if (strcmp(rule, rule_name(RULE_RACE_CROSS_CORE)) == 0 ||
        strcmp(rule, rule_name(RULE_FLAG_OVERFLOW)) == 0)
        return "the protocol between cores has to change, which is for its author to decide";
    return is_repairable(rule) ? "no edit of the sync within a core passed its check"
                               : "sync cannot mend that";
}

static bool has_error_of(const Report *report, const char *rule, size_t among)
{
    for (const Entry *e = report->entries.at; among > 0; e++, among--)
        if (!e->suppressed && e->finding.severity == ASC_ERROR &&
            strcmp(e->finding.rule, rule) == 0)
            return true;
    return false;
}

/* The errors are shown as they are in the user's own files. */
static void explain_failure(const Fixer *f, const Trial *failed)
{
    Text text = {.pool = f->pool};
    const Report *left = failed->report;
    vec_each (entry, &f->report->entries)
        if (has_error_of(left, entry->finding.rule, left->entries.len) && !entry->suppressed) {
            print_finding(&text, &entry->finding, use_colour());
            text_puts(&text, "\n");
        }
    for (size_t i = 0; i < left->entries.len; i++) {
        const char *rule = left->entries.at[i].finding.rule;
        if (has_error_of(left, rule, i + 1) && !has_error_of(left, rule, i))
            text_printf(&text, "ascsim: cannot repair %s: %s\n", rule, why_not(rule));
    }
    if (!has_errors(failed))
        text_printf(&text, "ascsim: with its sync repaired, the run ends with status %d\n",
                    failed->status);
    text_puts(&text, "ascsim: nothing was changed");
    if (failed->setup->name)
        text_put_clean(&text, format(f->pool, "; the case is %s", failed->setup->name));
    text_puts(&text, "\n");
    say(&text);
}

/* Pruning */

static Draft *draft_of(const Fixer *f)
{
    return f->after.at[0]->draft;
}

static Bytes original_text(const Fixer *f, const Document *document)
{
    return draft_document(f->original, document->path)->text;
}

/* A later repair can make an earlier one needless. */
static bool was_added(void *context, const Statement *statement)
{
    const Fixer *f = context;
    const Document *document = statement->document;
    if (!document) {
        const Insn *insn = &draft_of(f)->kernel->code[statement->block].insns.at[statement->start];
        vec_each (old, &f->original->kernel->code[statement->block].insns)
            if (old->args == insn->args)
                return false;
        return true;
    }
    Diff diff = diff_of(f->pool, original_text(f, document), document->text);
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

/* Savings were tried on compiled code. A statement of the source may do more than its sync, so the
 * values have to stay the same too. They are taken together or, failing that, without the last. */
static void prune(Fixer *f, bool only_added)
{
    Trials unpruned = f->after;
    Savings savings = find_savings(f->pool, &unpruned, only_added ? was_added : NULL, f);
    uint64_t hash = savings.len && !only_added ? hash_of_trials(f->pool, &unpruned) : 0;
    for (; savings.len > 0; savings.len--) {
        Edits edits = {0};
        vec_each (saving, &savings)
            vec_each (edit, &saving->edits)
                vec_push(f->pool, &edits, *edit);
        if (!prove(f, draft_edited(draft_of(f), &edits), NULL) &&
            (only_added || hash_of_trials(f->pool, &f->after) == hash))
            break;
        f->after = unpruned;
    }
    Text text = {.pool = f->pool};
    for (size_t i = 0; i < savings.len && !only_added; i++) {
        report_add_finding(f->report, &savings.at[i].finding, 0);
        savings.at[i].finding.advice = savings.at[i].finding.detail = "";
        print_finding(&text, &savings.at[i].finding, use_colour());
    }
    say(&text);
}

/* Handing over */

typedef struct {
    const char *path, *name;
    Bytes content;
    Diff diff;
} Change;

typedef Vec(Change) Changes;

static const char *name_for(const Fixer *f, const char *path)
{
    const char *here = format(f->pool, "%s/", path_resolved(f->pool, "."));
    return starts_with(path, here) ? path + strlen(here) : path;
}

static Bytes listing_of(Pool *pool, const Kernel *kernel)
{
    Text text = {.pool = pool};
    disassemble(&text, kernel);
    return text_bytes(&text);
}

/* The input is first, whether it has changed or not. */
static Changes changes_of(const Fixer *f)
{
    Pool *pool = f->pool;
    Draft *draft = draft_of(f);
    Changes changes = {0};
    Change input = {draft->path, name_for(f, draft->path), .content = {0}};
    if (f->options->output)
        input.content = file_read(pool, draft->path);
    if (draft->kernel && draft != f->original) {
        input.content = kernel_encode(pool, draft->kernel);
        input.diff =
            diff_of(pool, listing_of(pool, f->original->kernel), listing_of(pool, draft->kernel));
    }
    vec_push(pool, &changes, input);
    for (size_t i = 0; i < draft->documents.len; i++) {
        const Document *document = draft->documents.at[i];
        Bytes old = original_text(f, document);
        if (old.len == document->text.len && memcmp(old.at, document->text.at, old.len) == 0)
            continue;
        Change change = {document->path, name_for(f, document->path), document->text,
                         diff_of(pool, old, document->text)};
        if (strcmp(document->path, draft->path) == 0)
            changes.at[0] = change;
        else
            vec_push(pool, &changes, change);
    }
    return changes;
}

static void hand_over(const Fixer *f, const Changes *changes)
{
    const Options *o = f->options;
    if (o->output && changes->len > 1)
        fail(ASC_BAD_INPUT,
             "the repair changes %s, and -o takes the first input only; use --in-place, or apply "
             "the diff",
             changes->at[1].name);
    Text diff = {.pool = f->pool};
    vec_each (change, changes) {
        if (o->output)
            write_output(o->output, change->content);
        else if (o->in_place && change->diff.len > 0)
            file_write(change->path, change->content);
        else
            diff_print(&diff, change->name, &change->diff);
    }
    if (diff.len > 0)
        write_output("-", text_bytes(&diff));
}

static uint64_t cycles_of(const Trials *trials)
{
    uint64_t cycles = 0;
    vec_each (trial, trials)
        cycles += trial_cycles(*trial);
    return cycles;
}

static void sum_up(const Fixer *f)
{
    Text text = {.pool = f->pool};
    size_t errors = report_tally(f->report).of[ASC_ERROR];
    text_puts(&text, "ascsim: ");
    if (draft_of(f) == f->original)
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
    refuse_overwriting(o);
    if (o->output && ends_with(o->output, ".bin") && !ends_with(o->files.at[0], ".bin"))
        fail(ASC_BAD_INPUT, "-o %s: the repair of a source is a source; build it afterwards",
             o->output);
    if (reports_to_stdout(o) && !o->in_place && (!o->output || strcmp(o->output, "-") == 0))
        fail(ASC_BAD_INPUT, "the repair and a report cannot both go to standard output");
}

/* Returns the status of a run that gives nothing to go on, after showing why; or else 0. */
static ExitStatus examine(Fixer *f)
{
    vec_each (setup, &f->court.setups) {
        Trial *trial = trial_run(&f->court, f->original, setup, true);
        if (trial->status == STATUS_BAD_INPUT || trial->status == STATUS_NO_VERDICT ||
            trial->report->launches.len == 0) {
            Text log = {.pool = f->pool};
            text_puts(&log, trial->log);
            say(&log);
            return trial->status;
        }
        vec_push(f->pool, &f->before, trial);
        size_t first = f->report->launches.len;
        vec_each (launch, &trial->report->launches)
            vec_push(f->pool, &f->report->launches, *launch);
        vec_each (entry, &trial->report->entries)
            if (!entry->suppressed)
                report_add_finding(f->report, &entry->finding, first + entry->launch);
    }
    return STATUS_CLEAN;
}

static ExitStatus fix(Fixer *f)
{
    const Trial *failed = repair_all(f);
    if (failed) {
        explain_failure(f, failed);
        return STATUS_ERRORS;
    }
    if (draft_of(f) != f->original)
        prune(f, true);
    if (f->options->prune)
        prune(f, false);
    Changes changes = changes_of(f);
    hand_over(f, &changes);
    sum_up(f);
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
    ExitStatus status = examine(&f);
    if (status != STATUS_CLEAN)
        return status;
    status = fix(&f);
    write_reports(options, f.report, options->json ? report_to_json(f.report) : NULL, NULL);
    return status;
}

#include "tools/fix/refusal.h"

#include "tools/fix/repair.h"
#include "tools/fix/replay.h"
#include "tools/terminal.h"
#include "traces/print.h"

#include <string.h>

#define FOR_THE_AUTHOR " has to change, which is for its author to decide"

static const char *const between_cores = "the protocol between cores" FOR_THE_AUTHOR;

static bool is_in_pipelined_loop(const Nest *nest)
{
    vec_each (s, nest)
        if ((*s)->kind == STATEMENT_LOOP && statement_has(*s, ".Pipelined("))
            return true;
    return false;
}

/* What stands in the way of any edit for that finding, or NULL. */
static const char *obstacle_to(Replay *replay, Rule rule, const Grounds *grounds)
{
    const Deed *place = &grounds->places[0];
    const Nest *nest = nest_of(replay, place);
    Opcode op = replay->kernel->code[place->core_kind].insns.at[place->pc].op;
    if (rule == RULE_DEADLOCK && !is_sync_in_core(op))
        return between_cores;
    if (nest->len == 0)
        return "it is not in a source that ascsim can edit";
    if (is_sync_in_core(op) && !sync_statement(replay, place->core_kind, place->pc))
        return "that sync belongs to a library call or a compiler pass";
    Sync sync = {.kind = rule == RULE_STALE_CACHE ? SYNC_FLUSH : SYNC_DRAIN};
    if (!edits_add(replay, &(Edits){0}, (Point){nest->at[0], BEFORE}, sync))
        return "the language has no statement for what it lacks";
    if (replay->kernel->language == LANGUAGE_TILELANG && is_in_pipelined_loop(nest))
        return "T.Pipelined moves its copies past any sync that is written; turn on "
               "TL_ASCEND_AUTO_SYNC, or use T.serial";
    return NULL;
}

static const char *why_not(Pool *pool, const Trial *failed, const Entry *entry)
{
    const char *name = entry->finding.rule, *obstacle = NULL;
    Rule rule = rule_named(name, strlen(name));
    if (rule == RULE_RACE_CROSS_CORE || rule == RULE_FLAG_OVERFLOW)
        return between_cores;
    if (rule == RULE_QUEUE_MISUSE)
        return "the use of the queue" FOR_THE_AUTHOR;
    if (!is_repairable(name))
        return "sync cannot mend that";
    Pool *scope = pool_new(pool);
    Replay *replay =
        entry->launch < failed->launches.len ? replay_new(scope, failed, entry->launch) : NULL;
    for (size_t i = 0; replay && i < replay->inquiry.grounds.len && !obstacle; i++)
        if (strcmp(replay->result->findings[i].rule, name) == 0)
            obstacle = obstacle_to(replay, rule, &replay->inquiry.grounds.at[i]);
    pool_free(scope);
    return obstacle ? obstacle : "no edit of the sync within a core passed its check";
}

static const Entry *first_error_of(const Report *report, const char *rule)
{
    vec_each (entry, &report->entries)
        if (!entry->suppressed && entry->finding.severity == ASC_ERROR &&
            strcmp(entry->finding.rule, rule) == 0)
            return entry;
    return NULL;
}

void explain_refusal(Pool *pool, const Report *original, const Trial *failed)
{
    Text text = {.pool = pool};
    vec_each (entry, &original->entries)
        if (!entry->suppressed && first_error_of(failed->report, entry->finding.rule)) {
            print_finding(&text, &entry->finding, use_colour());
            text_puts(&text, "\n");
        }
    vec_each (entry, &failed->report->entries) {
        const AscFinding *finding = &entry->finding;
        if (entry != first_error_of(failed->report, finding->rule))
            continue;
        if (!first_error_of(original, finding->rule)) {
            text_puts(&text, "ascsim: with other sync repaired, ");
            text_put_clean(&text, finding->message);
            text_puts(&text, "\n");
        }
        text_printf(&text, "ascsim: cannot repair %s: %s\n", finding->rule,
                    why_not(pool, failed, entry));
    }
    if (failed->status != STATUS_ERRORS)
        text_printf(&text, "ascsim: with its sync repaired, the run ends with status %d\n",
                    failed->status);
    text_puts(&text, "ascsim: nothing was changed");
    if (failed->setup->name)
        text_put_clean(&text, format(pool, "; the case is %s", failed->setup->name));
    text_puts(&text, "\n");
    say(&text);
}

#include "tools/fix/repair.h"

#include "tools/fix/remedies.h"

#include <stdlib.h>
#include <string.h>

/* In the order in which they are mended. */
typedef enum { FAULT_PROTOCOL, FAULT_RACE, FAULT_CACHE, FAULT_OTHER, FAULTS } Fault;

/* A remedy with more lines has to be this much faster than the one before it. */
#define WORTHWHILE 0.998

static Fault fault_of(const char *name)
{
    switch (rule_named(name, strlen(name))) {
    case RULE_DEADLOCK:
    case RULE_FLAG_SET_TWICE:
    case RULE_FLAG_LEFT_SET:
    case RULE_ILLEGAL_SYNC:
    case RULE_MUTEX_MISUSE:
        return FAULT_PROTOCOL;
    case RULE_RACE:
    case RULE_RACE_IN_PIPE:
        return FAULT_RACE;
    case RULE_STALE_CACHE:
        return FAULT_CACHE;
    default:
        return FAULT_OTHER;
    }
}

bool is_repairable(const char *rule)
{
    return fault_of(rule) != FAULT_OTHER;
}

/* Progress */

typedef struct {
    uint64_t sightings[FAULTS];
} Score;

static Score score_of(const Trial *trial)
{
    Score score = {0};
    vec_each (entry, &trial->report->entries)
        if (!entry->suppressed && entry->finding.severity == ASC_ERROR)
            score.sightings[fault_of(entry->finding.rule)] += entry->finding.count;
    return score;
}

/* Negative if `a` is nearer to clean. A program that gets further may well show more errors. */
static int compare(const Trial *a, const Trial *b)
{
    if (a->status == STATUS_BAD_INPUT || a->status == STATUS_NO_VERDICT)
        return 1;
    if (a->report->launches.len != b->report->launches.len)
        return a->report->launches.len > b->report->launches.len ? -1 : 1;
    Score x = score_of(a), y = score_of(b);
    for (Fault fault = 0; fault < FAULT_OTHER; fault++)
        if (x.sightings[fault] != y.sightings[fault])
            return x.sightings[fault] < y.sightings[fault] ? -1 : 1;
    return 0;
}

/* Between remedies for a race it is the cycles that count, since the one that orders the most is
 * the slowest. A missing half is right only where it leaves the fewest races. */
static bool is_preferable(const Trial *a, const Trial *b, Fault fault)
{
    int order = fault == FAULT_PROTOCOL ? compare(a, b) : 0;
    return order ? order < 0 : (double)trial_cycles(a) < WORTHWHILE * (double)trial_cycles(b);
}

/* NULL if none of them helps. */
static Trial *best_of(Court *court, const Trial *current, const Remedies *remedies, Fault fault)
{
    Trial *best = NULL;
    vec_each (remedy, remedies) {
        if (best && remedy->is_fallback && score_of(best).sightings[FAULT_PROTOCOL] == 0)
            break;
        Trial *trial =
            trial_run(court, draft_edited(current->draft, &remedy->edits), current->setup, false);
        bool wins = compare(trial, current) < 0 && (!best || is_preferable(trial, best, fault));
        Trial *loser = wins ? best : trial;
        best = wins ? trial : best;
        pool_free(loser ? loser->pool : NULL);
    }
    return best;
}

/* Choosing what to mend */

typedef struct {
    size_t finding;
    Fault fault;
    uint32_t distance;
} Item;

typedef Vec(Item) Agenda;

static int by_urgency(const void *left, const void *right)
{
    const Item *a = left, *b = right;
    if (a->fault != b->fault)
        return a->fault < b->fault ? -1 : 1;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->finding < b->finding ? -1 : 1;
}

/* The trial knows the user's suppressions and severities, so it says what is an error. */
static bool is_error_in(const Report *report, const AscFinding *finding)
{
    const AscFrame *frame = finding_frame(finding);
    vec_each (entry, &report->entries) {
        const AscFrame *other = finding_frame(&entry->finding);
        if (!entry->suppressed && entry->finding.severity == ASC_ERROR &&
            strcmp(entry->finding.rule, finding->rule) == 0 &&
            (frame ? other && other->line == frame->line : !other))
            return true;
    }
    return false;
}

static Agenda agenda_of(const Replay *replay)
{
    Agenda agenda = {0};
    for (size_t i = 0; i < replay->inquiry.grounds.len; i++) {
        const AscFinding *finding = &replay->result->findings[i];
        if (is_repairable(finding->rule) && is_error_in(replay->trial->report, finding))
            vec_push(
                replay->pool, &agenda,
                (Item){i, fault_of(finding->rule), race_distance(&replay->inquiry.grounds.at[i])});
    }
    if (agenda.len > 1)
        qsort(agenda.at, agenda.len, sizeof *agenda.at, by_urgency);
    return agenda;
}

static Remedies remedies_for(Replay *replay, const Item *item)
{
    return item->fault == FAULT_PROTOCOL ? remedies_for_protocol(replay, item->finding)
           : item->fault == FAULT_RACE   ? remedies_for_race(replay, item->finding)
                                         : remedies_for_cache(replay, item->finding);
}

/* Races are not worth mending while flags do not pair up. */
static Trial *mend_launch(Court *court, Replay *replay)
{
    Agenda agenda = agenda_of(replay);
    vec_each (item, &agenda) {
        if (agenda.at->fault == FAULT_PROTOCOL && item->fault != FAULT_PROTOCOL)
            break;
        Remedies remedies = remedies_for(replay, item);
        Trial *better = best_of(court, replay->trial, &remedies, item->fault);
        if (better)
            return better;
    }
    return NULL;
}

/* The first launch with an error that sync might mend; or their number. */
static size_t first_faulty_launch(const Trial *trial)
{
    size_t first = trial->launches.len;
    vec_each (entry, &trial->report->entries)
        if (!entry->suppressed && entry->finding.severity == ASC_ERROR &&
            is_repairable(entry->finding.rule) && entry->launch < first)
            first = entry->launch;
    return first;
}

Trial *repair(Court *court, Trial *trial)
{
    for (Trial *current = trial;;) {
        size_t launch = first_faulty_launch(current);
        if (launch == current->launches.len)
            return current;
        Pool *scope = pool_new(court->pool);
        Trial *better = mend_launch(court, replay_new(scope, current, launch));
        pool_free(scope);
        if (!better)
            return current;
        pool_free(current == trial ? NULL : current->pool);
        current = better;
    }
}

#include "tools/fix/prune.h"

#include "base/util.h"
#include "tools/fix/groups.h"
#include "tools/fix/remedies.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_REPLACEMENTS = 4 };

/* Trying */

static Edits edits_for_launch(Pool *scope, const Pruner *p, size_t launch)
{
    Edits edits = {0};
    vec_each (unit, &p->units)
        vec_each (use, &(*unit)->uses) {
            if (use->launch != launch || !leader_of(*unit)->is_gone)
                continue;
            Statement instruction = {.start = use->pc, .end = use->pc + 1, .block = use->core};
            Point at = {pool_copy(scope, &instruction, sizeof instruction), INSTEAD};
            vec_push(scope, &edits, (Edit){.at = at});
            vec_each (sync, &(*unit)->replacement)
                vec_push(scope, &edits, (Edit){.at = at, .sync = *sync});
        }
    return edits;
}

static bool group_is_in(const Pruner *p, const Unit *leader, size_t launch)
{
    vec_each (unit, &p->units)
        vec_each (use, &(*unit)->uses)
            if (use->launch == launch && leader_of(*unit) == leader)
                return true;
    return false;
}

/* The closest two accesses of one core that race; false if there are none. */
static bool find_missing_order(const Inquiry *inquiry, Precedence *missing)
{
    uint32_t least = UINT32_MAX;
    vec_each (grounds, &inquiry->grounds) {
        const Precedence *pair = grounds->pairs.at;
        if (!pair || pair->first.core != pair->second.core || race_distance(grounds) >= least)
            continue;
        least = race_distance(grounds);
        *missing = in_program_order(*pair);
    }
    return least < UINT32_MAX;
}

typedef struct {
    bool holds, has_race;
    Precedence race;
    Measure *measures; /* for each launch */
    uint64_t cycles;
} Verdict;

/* Reruns the launches that a group has a part in. Sync that the vendor's compiler would only put
 * back is needed. */
static Verdict judge(const Pruner *p, const Unit *leader)
{
    Verdict v = {true, .measures = NEW_ARRAY(p->pool, Measure, p->launches.len)};
    for (size_t i = 0; i < p->launches.len && v.holds; i++) {
        const Subject *launch = &p->launches.at[i];
        Measure *m = &v.measures[i];
        *m = launch->now;
        if (group_is_in(p, leader, i)) {
            Pool *scope = pool_new(p->pool);
            Edits edits = edits_for_launch(scope, p, i);
            Inquiry inquiry = {.pool = scope};
            *m = measure_of(launch_stored(scope,
                                          kernel_edited(scope, launch->replay->kernel, &edits),
                                          &inquiry),
                            &inquiry);
            v.holds = m->findings <= launch->original.findings &&
                      m->automatic_syncs <= launch->original.automatic_syncs;
            v.has_race = !v.holds && find_missing_order(&inquiry, &v.race);
            pool_free(scope);
        }
        v.cycles += m->cycles;
    }
    return v;
}

static uint64_t cycles_now(const Pruner *p)
{
    uint64_t cycles = 0;
    vec_each (launch, &p->launches)
        cycles += launch->now.cycles;
    return cycles;
}

static void adopt(Pruner *p, const Verdict *verdict)
{
    for (size_t i = 0; i < p->launches.len; i++)
        p->launches.at[i].now = verdict->measures[i];
}

/* A set with its wait right after it leaves the flag clear, so all of them can share an id. */
static bool add_replacement(const Pruner *p, Unit *unit, const Precedence *race)
{
    Pipe from = race->first.pipe, to = race->second.pipe;
    unsigned taken = 0;
    vec_each (launch, &p->launches)
        taken |= flag_ids_in_use(launch->replay, race->first.core_kind, from, to, &(bool){false});
    int id = free_flag_id(p->launches.at[unit->uses.at->launch].replay, race->first.core_kind, from,
                          to, taken);
    vec_each (sync, &unit->replacement)
        if (sync->from == from && sync->to == to)
            return false;
    if (from == to) {
        vec_push(p->pool, &unit->replacement, (Sync){SYNC_BARRIER, from, to, 0});
    } else if (id >= 0) {
        vec_push(p->pool, &unit->replacement, (Sync){SYNC_SET, from, to, (unsigned)id});
        vec_push(p->pool, &unit->replacement, (Sync){SYNC_WAIT, from, to, (unsigned)id});
    }
    return from == to || id >= 0;
}

static void try_without(Pruner *p, Unit *leader, bool may_replace)
{
    leader->is_gone = true;
    Verdict verdict = judge(p, leader);
    for (int i = 0; may_replace && i < MAX_REPLACEMENTS && verdict.has_race &&
                    add_replacement(p, leader, &verdict.race);
         i++)
        verdict = judge(p, leader);
    leader->is_gone = verdict.holds;
    if (verdict.holds)
        adopt(p, &verdict);
    else
        leader->replacement.len = 0;
}

/* What the group saves now that the others are gone, which may be less than nothing. Flags in place
 * of a barrier have to earn their lines. */
static int64_t weigh(Pruner *p, Unit *leader)
{
    leader->is_gone = false;
    Verdict with = judge(p, leader);
    int64_t saved = with.holds ? (int64_t)(with.cycles - cycles_now(p)) : 0;
    leader->is_gone = !with.holds || saved >= (leader->replacement.len > 0);
    if (!leader->is_gone)
        adopt(p, &with);
    return saved;
}

/* Telling */

const char *name_launches(Pool *pool, const Trials *trials)
{
    size_t count = 0;
    vec_each (trial, trials)
        count += (*trial)->report->launches.len;
    const AscResult *first = trials->at[0]->report->launches.at;
    const char *name = format(pool, "%s on %" PRIu32 " block%s of a %s", first->kernel,
                              first->blocks, plural(first->blocks), first->chip);
    if (trials->len > 1)
        return format(pool, "the %zu launches of %zu cases", count, trials->len);
    return count > 1 ? format(pool, "the %zu launches of this run, the first of %s", count, name)
                     : format(pool, "the launch of %s", name);
}

static AscSite site_of(const Pruner *p, const Unit *unit)
{
    const Replay *replay = p->launches.at[unit->uses.at->launch].replay;
    const Insn *insn = insn_of(p, unit->uses.at);
    const Document *document = unit->statement->document;
    const Loc *loc = kernel_user_loc(replay->kernel, insn->loc);
    while (document && loc->caller && loc->line != document_line(document, unit->statement->start))
        loc = kernel_loc(replay->kernel, loc->caller);
    AscFrame *frame = NEW(p->pool, AscFrame);
    if (loc)
        *frame = (AscFrame){replay->trial->mirror && document ? document->path : loc->file,
                            loc->function, loc->text, loc->line, loc->column};
    const char *access = insn->op == OP_set_flag    ? "set"
                         : insn->op == OP_wait_flag ? "wait"
                                                    : "barrier";
    return (AscSite){frame, loc != NULL, "", "", access, "", 0};
}

static const char *replacement_name(Pool *pool, const Unit *unit)
{
    Text text = {.pool = pool};
    vec_each (sync, &unit->replacement) {
        text_puts(&text, text.len && sync->kind != SYNC_WAIT ? " and " : "");
        if (sync->kind == SYNC_SET)
            text_printf(&text, "a flag from %s to %s", pipe_name(sync->from), pipe_name(sync->to));
        else if (sync->kind == SYNC_BARRIER)
            text_printf(&text, "a barrier on %s", pipe_name(sync->to));
    }
    return text_string(&text);
}

/* False if the language cannot say it. */
static bool describe(const Pruner *p, const Unit *leader, int64_t cycles, const char *launches,
                     Saving *saving)
{
    Pool *pool = p->pool;
    const Replay *replay = p->launches.at[leader->uses.at->launch].replay;
    Vec(AscSite) sites = {0};
    bool can_be_said = true;
    vec_each (unit, &p->units) {
        if (leader_of(*unit) != leader)
            continue;
        Point at = {(*unit)->statement, INSTEAD};
        vec_push(pool, &sites, site_of(p, *unit));
        edits_add(replay, &saving->edits, at, (Sync){0});
        vec_each (sync, &(*unit)->replacement)
            can_be_said &= edits_add(replay, &saving->edits, at, *sync);
    }
    bool is_flag = insn_of(p, leader->uses.at)->op != OP_pipe_barrier,
         is_replaced = leader->replacement.len > 0;
    const char *what =
        is_replaced
            ? format(pool, "%s would do in place of this barrier on all pipes",
                     replacement_name(pool, leader))
            : format(pool, "this %s orders nothing that needs it", is_flag ? "flag" : "barrier");
    saving->finding = (AscFinding){
        rule_name(RULE_REDUNDANT_SYNC),
        ASC_NOTE,
        format(pool, "%s, saving %" PRId64 " cycle%s", what, cycles, plural((uint64_t)cycles)),
        is_replaced ? "replace it; `ascsim fix --prune` does"
                    : "remove it; `ascsim fix --prune` does",
        "",
        "",
        "",
        format(pool,
               "this holds, with the other such advice, for %s; other shapes may need the sync",
               launches),
        .count = 1,
        .sites = sites.at,
        .site_count = sites.len};
    return can_be_said;
}

static bool is_candidate(const Unit *unit)
{
    return unit->leader == unit && !unit->must_stay && !unit->is_gone;
}

Savings find_savings(Pool *pool, const Trials *trials,
                     bool (*only)(void *context, const Statement *statement), void *context)
{
    Pruner p = pruner_of(pool, trials);
    vec_each (unit, &p.units)
        leader_of(*unit)->must_stay |=
            (*unit)->must_stay || !(*unit)->has_run || (only && !only(context, (*unit)->statement));
    /* Barriers on all pipes go first, or they would make the flags beside them look needless. */
    vec_each (unit, &p.units)
        if (is_candidate(*unit) && (*unit)->drains)
            try_without(&p, *unit, true);
    vec_each (unit, &p.units)
        if (is_candidate(*unit) && !(*unit)->drains)
            try_without(&p, *unit, false);

    Savings savings = {0};
    const char *launches = name_launches(pool, trials);
    vec_each (unit, &p.units) {
        int64_t cycles = (*unit)->is_gone ? weigh(&p, *unit) : 0;
        Saving saving = {0};
        if ((*unit)->is_gone && describe(&p, *unit, cycles, launches, &saving))
            vec_push(pool, &savings, saving);
    }
    return savings;
}

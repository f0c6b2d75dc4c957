#include "tools/fix/prune.h"

#include "base/util.h"
#include "tools/fix/remedies.h"

#include <inttypes.h>
#include <string.h>

enum { IDS = 8, MAX_REPLACEMENTS = 4 };

/* A sync instruction of one launch. */
typedef struct {
    size_t launch;
    CoreKind core;
    uint32_t pc;
} Use;

/* A statement that is sync. Those whose sets and waits meet can only go together, and are a group,
 * which its leader stands for. */
typedef struct Unit {
    const Statement *statement;
    struct Unit *leader;
    Vec(Use) uses;
    bool has_run, must_stay, drains;
    bool is_gone;
    Vec(Sync) replacement;
} Unit;

typedef struct {
    uint64_t cycles, automatic_syncs, findings;
} Measure;

typedef struct {
    Replay *replay;
    Unit **units[CORE_KINDS]; /* by instruction */
    Measure original, now;
} Subject;

typedef struct {
    Pool *pool;
    Vec(Subject) launches;
    Vec(Unit *) units;
    Map by_statement;
} Pruner;

/* Groups */

static Unit *leader_of(Unit *unit)
{
    while (unit->leader != unit)
        unit = unit->leader;
    return unit;
}

/* NULL stands for sync that cannot be removed. */
static void join(Unit *a, Unit *b)
{
    if (a && b)
        leader_of(b)->leader = leader_of(a);
    else if (a || b)
        (a ? a : b)->must_stay = true;
}

static Unit *unit_for(Pruner *p, const Statement *statement)
{
    uint64_t *known = map_slot(&p->by_statement, &statement, sizeof(const Statement *));
    if (!*known) {
        Unit *unit = NEW(p->pool, Unit);
        *unit = (Unit){.statement = statement, .leader = unit};
        *known = (uintptr_t)unit;
        vec_push(p->pool, &p->units, unit);
    }
    return (Unit *)(uintptr_t)*known;
}

static void list_units(Pruner *p, size_t index, CoreKind core)
{
    Subject *launch = &p->launches.at[index];
    const Code *code = &launch->replay->kernel->code[core];
    launch->units[core] = NEW_ARRAY(p->pool, Unit *, code->insns.len);
    for (uint32_t pc = 0; pc < code->insns.len; pc++) {
        Opcode op = code->insns.at[pc].op;
        const Statement *statement =
            is_sync_in_core(op) ? sync_statement(launch->replay, core, pc) : NULL;
        if (!statement)
            continue;
        Unit *unit = launch->units[core][pc] = unit_for(p, statement);
        unit->must_stay |= ops[op].form->id == FORM_ID_Mutex;
        vec_push(p->pool, &unit->uses, (Use){index, core, pc});
    }
}

/* In a clean launch, a flag's sets and waits alternate, whichever comes first. */
static void pair_up(const Subject *launch, const Deeds *deeds)
{
    const Deed *unpaired[PIPE_COUNT][PIPE_COUNT][IDS] = {0};
    vec_each (deed, deeds) {
        Unit **units = launch->units[deed->core_kind], *unit = units[deed->pc];
        if (unit) {
            unit->has_run = true;
            unit->drains |= deed->kind == DEED_DRAIN;
        }
        if (deed->kind != DEED_SET && deed->kind != DEED_WAIT)
            continue;
        const Deed **other = &unpaired[deed->from][deed->to][deed->id];
        if (*other)
            join(units[(*other)->pc], unit);
        *other = *other ? NULL : deed;
    }
}

/* That the end of a kernel drains its pipes is only our assumption, so a last barrier stays, unless
 * it also stands between accesses. */
static void keep_last_barrier(const Subject *launch, const Deeds *deeds)
{
    size_t end = deeds->len;
    while (end > 0 && deeds->at[end - 1].kind != DEED_ACCESS)
        end--;
    for (size_t i = end; i < deeds->len; i++) {
        Unit *unit = launch->units[deeds->at[i].core_kind][deeds->at[i].pc];
        bool ran_before = false;
        for (size_t j = 0; unit && j < end && !ran_before; j++)
            ran_before = deeds->at[j].pc == deeds->at[i].pc;
        if (unit && unit->drains && !ran_before) {
            unit->must_stay = true;
            return;
        }
    }
}

static const Insn *insn_of(const Pruner *p, const Use *use)
{
    return &p->launches.at[use->launch].replay->kernel->code[use->core].insns.at[use->pc];
}

static bool may_share_a_flag(const Insn *a, const Insn *b)
{
    bool may = ops[a->op].form->id == FORM_ID_Flag && ops[b->op].form->id == FORM_ID_Flag;
    for (unsigned i = 0; may && i < ops[a->op].form->count; i++)
        may = a->args[i].kind != OPERAND_CONSTANT || b->args[i].kind != OPERAND_CONSTANT ||
              a->args[i].value == b->args[i].value;
    return may;
}

/* A flag that never ran may be the partner of one that did, in some other launch. */
static void keep_partners_of(const Pruner *p, const Unit *idle)
{
    vec_each (unit, &p->units)
        (*unit)->must_stay |=
            may_share_a_flag(insn_of(p, idle->uses.at), insn_of(p, (*unit)->uses.at));
}

/* Trying */

static Measure measure_of(const AscResult *result, const Inquiry *inquiry)
{
    Measure measure = {result->cycles, inquiry->automatic_syncs, result->ending != ASC_FINISHED};
    for (size_t i = 0; i < result->finding_count; i++)
        measure.findings += result->findings[i].count;
    return measure;
}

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
        *missing = deed_precedes(&pair->first, &pair->second)
                       ? *pair
                       : (Precedence){pair->second, pair->first};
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

static Pruner pruner_of(Pool *pool, const Trials *trials)
{
    Pruner p = {pool, .by_statement.pool = pool};
    vec_each (trial, trials)
        for (size_t i = 0; i < (*trial)->launches.len; i++) {
            Replay *replay = replay_new(pool, *trial, i);
            Measure measure = measure_of(replay->result, &replay->inquiry);
            vec_push(pool, &p.launches, (Subject){replay, {0}, measure, measure});
            for (CoreKind core = 0; core < CORE_KINDS; core++)
                list_units(&p, p.launches.len - 1, core);
            vec_each (deeds, &replay->inquiry.deeds) {
                pair_up(vec_last(&p.launches), deeds);
                keep_last_barrier(vec_last(&p.launches), deeds);
            }
        }
    vec_each (unit, &p.units)
        if (!(*unit)->has_run)
            keep_partners_of(&p, *unit);
    return p;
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

/* protocol.c - remedies for flags and mutexes that do not pair up. */
#include "base/util.h"
#include "tools/fix/remedies.h"

#include <stdlib.h>

enum { IDS = 32, MAX_HALF_TRIALS = 4 };

/* A flag of one kind of core; or a mutex, which has pipe S at both ends. */
typedef struct {
    int64_t surplus; /* of sets over waits, on the last core that has any */
    bool is_broken;
} Channel;

typedef struct {
    Replay *replay;
    CoreKind core;
    const Deeds *deeds; /* of the core where it was seen */
    Channel channels[PIPE_COUNT][PIPE_COUNT][IDS];
    bool *is_doomed, *has_run; /* by instruction */
} Audit;

static Channel *channel_of(Audit *a, const Deed *deed)
{
    bool is_flag = deed->kind == DEED_SET || deed->kind == DEED_WAIT;
    if (deed->core_kind != a->core ||
        !(is_flag || deed->kind == DEED_LOCK || deed->kind == DEED_UNLOCK))
        return NULL;
    return &a->channels[deed->from][deed->to][deed->id];
}

static const Code *code_of(const Audit *a)
{
    return &a->replay->kernel->code[a->core];
}

static bool doom(Audit *a, uint32_t pc)
{
    bool is_news = !a->is_doomed[pc];
    const Statement *statement = sync_statement(a->replay, a->core, pc);
    a->is_doomed[pc] = true;
    for (uint32_t other = 0;
         is_news && statement && statement->document && other < code_of(a)->insns.len; other++)
        a->is_doomed[other] |= is_sync_in_core(code_of(a)->insns.at[other].op) &&
                               nest_has(nest_at(a->replay, a->core, other), statement);
    return is_news;
}

/* An instruction goes with any of its channels, and they all go with it. */
static void spread(Audit *a)
{
    for (bool changed = true; changed;) {
        changed = false;
        vec_each (deeds, &a->replay->inquiry.deeds)
            vec_each (deed, deeds) {
                Channel *channel = channel_of(a, deed);
                if (!channel || channel->is_broken == a->is_doomed[deed->pc])
                    continue;
                changed = channel->is_broken = true;
                doom(a, deed->pc);
            }
    }
}

static bool may_be(Operand operand, uint64_t value)
{
    return operand.kind != OPERAND_CONSTANT || operand.value == value;
}

/* Sync that this launch never reached would be left with no partner. */
static bool may_use_broken_channel(const Audit *a, const Insn *insn)
{
    bool is_flag = ops[insn->op].form->id == FORM_ID_Flag;
    if (!is_flag && ops[insn->op].form->id != FORM_ID_Mutex)
        return false;
    for (Pipe from = 0; from < PIPE_COUNT; from++)
        for (Pipe to = 0; to < PIPE_COUNT; to++)
            for (unsigned id = 0; id < IDS; id++)
                if (a->channels[from][to][id].is_broken && is_flag == (from != to) &&
                    may_be(insn->args[is_flag ? 2 : 1], id) &&
                    (!is_flag || (may_be(insn->args[0], from) && may_be(insn->args[1], to))))
                    return true;
    return false;
}

/* With no edits, if some of it is inside a library. */
static Remedy removal(Audit *a)
{
    spread(a);
    Remedy remedy = {.is_fallback = true};
    for (uint32_t pc = 0; pc < code_of(a)->insns.len; pc++) {
        if (!a->is_doomed[pc] &&
            (a->has_run[pc] || !may_use_broken_channel(a, &code_of(a)->insns.at[pc])))
            continue;
        const Statement *statement = sync_statement(a->replay, a->core, pc);
        if (statement)
            edits_add(a->replay, &remedy.edits, (Point){statement, INSTEAD}, (Sync){0});
        else if (a->is_doomed[pc])
            return (Remedy){0};
    }
    return remedy;
}

/* The missing half */

static int64_t surplus_between(const Audit *a, Pipe from, Pipe to)
{
    int64_t surplus = 0;
    for (unsigned id = 0; id < IDS; id++)
        surplus += a->channels[from][to][id].surplus;
    return surplus;
}

static int64_t count_runs(const Audit *a, const Statement *statement)
{
    int64_t runs = 0;
    vec_each (deed, a->deeds)
        runs += deed->kind != DEED_ACCESS && nest_has(nest_of(a->replay, deed), statement);
    return runs;
}

/* The statement of that block which the deed is in, or NULL. */
static const Statement *sibling_with(const Audit *a, const Statement *statement, const Deed *deed)
{
    vec_each (s, nest_of(a->replay, deed))
        if ((*s)->document == statement->document && (*s)->block == statement->block)
            return *s;
    return NULL;
}

static void add_half(const Audit *a, Remedies *remedies, const Statement *orphan, Point at)
{
    Remedy remedy = {0};
    Edit edit = {.at = at, .text = sync_counterpart(a->replay->pool, orphan)};
    vec_push(a->replay->pool, &remedy.edits, edit);
    if (edit.text)
        vec_push(a->replay->pool, remedies, remedy);
}

static void offer_half(const Audit *a, Remedies *remedies, const Statement *orphan, Point at)
{
    vec_each (known, remedies)
        if (known->edits.at->at.statement == at.statement && known->edits.at->at.side == at.side)
            return;
    if (remedies->len < MAX_HALF_TRIALS && points_are_joined((Point){orphan, AFTER}, at))
        add_half(a, remedies, orphan, at);
}

/* The statement beside the orphan in which the deed is work that its half would order, or NULL. */
static const Statement *work_for_half(const Audit *a, const Deed *orphan,
                                      const Statement *statement, const Deed *deed)
{
    Pipe pipe = orphan->kind == DEED_SET ? orphan->to : orphan->from;
    return deed->kind == DEED_ACCESS && deed->pipe == pipe ? sibling_with(a, statement, deed)
                                                           : NULL;
}

/* A wait belongs before work of its pipe, and a set after; but the halves outside a loop that prime
 * and drain a flag belong on its other sides. A launch that never uses a buffer twice is clean with
 * any of them, so the one that orders the most comes first. */
static void offer_beside_work(const Audit *a, Remedies *remedies, const Deed *orphan,
                              const Statement *statement)
{
    bool is_set = orphan->kind == DEED_SET;
    const Statement *safest = NULL;
    vec_each (deed, a->deeds) {
        const Statement *s = work_for_half(a, orphan, statement, deed);
        if (s && (!safest || (s->start < safest->start) == is_set))
            safest = s;
    }
    if (safest)
        offer_half(a, remedies, statement, (Point){safest, is_set ? BEFORE : AFTER});
    vec_each (deed, a->deeds) {
        const Statement *s = work_for_half(a, orphan, statement, deed);
        if (s)
            offer_half(a, remedies, statement, (Point){s, is_set ? BEFORE : AFTER});
        if (s && s->kind == STATEMENT_LOOP)
            offer_half(a, remedies, statement, (Point){s, is_set ? AFTER : BEFORE});
    }
}

static bool is_loop_of_sync(const Statement *loop)
{
    bool is_so = loop && loop->kind == STATEMENT_LOOP;
    for (size_t i = 0; is_so && i < loop->document->statements.len; i++) {
        const Statement *s = loop->document->statements.at[i];
        is_so = s->parent != loop || is_written_as_sync(s);
    }
    return is_so;
}

/* One loop primes the flags of each slot and another drains them, so the half that one of them has
 * belongs in the other. */
static void offer_in_twin_loop(const Audit *a, Remedies *remedies, const Deed *orphan,
                               const Statement *statement)
{
    const Statement *loop = statement->parent;
    if (!is_loop_of_sync(loop))
        return;
    vec_each (deed, a->deeds) {
        const Nest *nest = nest_of(a->replay, deed);
        const Statement *peer = nest->len ? nest->at[0] : NULL;
        if (deed->kind == (orphan->kind == DEED_SET ? DEED_WAIT : DEED_SET) && peer &&
            peer->parent != loop && is_loop_of_sync(peer->parent) &&
            points_are_joined((Point){loop, AFTER}, (Point){peer->parent, AFTER})) {
            add_half(a, remedies, statement, (Point){peer, BEFORE});
            return;
        }
    }
}

static void offer_halves(const Audit *a, Remedies *remedies, const Deed *orphan)
{
    const Statement *statement = sync_statement(a->replay, a->core, orphan->pc);
    int64_t surplus = surplus_between(a, orphan->from, orphan->to);
    if (!statement || !statement->document ||
        count_runs(a, statement) != (orphan->kind == DEED_SET ? surplus : -surplus))
        return;
    offer_beside_work(a, remedies, orphan, statement);
    offer_in_twin_loop(a, remedies, orphan, statement);
}

static size_t loops_around(const Audit *a, const Deed *deed)
{
    size_t count = 0;
    vec_each (s, nest_of(a->replay, deed))
        count += (*s)->kind == STATEMENT_LOOP;
    return count;
}

/* With one trip, a half outside a loop would pass for the one that its body lacks, and fail with
 * any other count. So the innermost go first, and the others only if those will not do. */
static void offer_missing_halves(Audit *a, Remedies *remedies)
{
    Deeds orphans = {0};
    size_t deepest = 0;
    bool *is_listed = NEW_ARRAY(a->replay->pool, bool, code_of(a)->insns.len);
    vec_each (deed, a->deeds) {
        if (!channel_of(a, deed) || channel_of(a, deed)->surplus == 0 || is_listed[deed->pc])
            continue;
        is_listed[deed->pc] = true;
        deepest = MAX(deepest, loops_around(a, deed));
        vec_push(a->replay->pool, &orphans, *deed);
    }
    for (size_t depth = deepest + 1; depth-- > 0;) {
        size_t first = remedies->len;
        vec_each (orphan, &orphans)
            if (loops_around(a, orphan) == depth)
                offer_halves(a, remedies, orphan);
        if (first > 0 && first < remedies->len)
            remedies->at[first].is_fallback = true;
    }
}

static Audit *audit_new(Replay *replay, const Deed *place)
{
    Audit *a = NEW(replay->pool, Audit);
    a->replay = replay;
    a->core = place->core_kind;
    a->deeds = deeds_of_core(replay, place->core);
    a->is_doomed = NEW_ARRAY(replay->pool, bool, code_of(a)->insns.len);
    a->has_run = NEW_ARRAY(replay->pool, bool, code_of(a)->insns.len);
    vec_each (deeds, &replay->inquiry.deeds)
        vec_each (deed, deeds)
            if (deed->core_kind == a->core)
                a->has_run[deed->pc] = true;
    vec_each (deed, a->deeds)
        if (deed->kind == DEED_SET || deed->kind == DEED_WAIT)
            channel_of(a, deed)->surplus += deed->kind == DEED_SET ? 1 : -1;
    return a;
}

Remedies remedies_for_protocol(Replay *replay, size_t finding)
{
    const Deed *place = &replay->inquiry.grounds.at[finding].places[0];
    Remedies remedies = {0};
    Audit *a = audit_new(replay, place);
    if (!is_sync_in_core(code_of(a)->insns.at[place->pc].op))
        return remedies;
    offer_missing_halves(a, &remedies);
    doom(a, place->pc);
    Remedy remedy = removal(a);
    if (remedy.edits.len > 0)
        vec_push(replay->pool, &remedies, remedy);
    return remedies;
}

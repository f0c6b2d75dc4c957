/* placement.c - where to put the sync that a race lacks.
 *
 * A flag may be set at one point of a block and waited for at another. If the wait comes first, the
 * flag is carried round a loop: it is set once before the loop and waited for once after. Either
 * way sets and waits alternate on every path, so that it holds for any trip count.
 *
 * What one core did says which such pairs of points order all of the race's accesses, and how much
 * work each leaves free to overlap. Two buffers need no second id: a carried flag that is set just
 * before one trip's work stands for that of the trip before. */
#include "base/util.h"
#include "isa/vf_modes.h"
#include "tools/fix/remedies.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SETTERS = 48, MAX_SPLIT_TRIALS = 2, MAX_FLUSH_TRIALS = 4 };

/* Positions among a core's deeds. Gap g lies just before deed g. */
typedef Vec(size_t) Gaps;

typedef struct {
    size_t first, second;
} Pair;

typedef struct {
    Point point;
    Gaps gaps; /* at which the core passes it */
} Stop;

typedef Vec(Stop) Stops;

typedef struct {
    const Stop *set, *wait;
    const Statement *loop; /* that it is carried round, or NULL */
    double cost;
    size_t rank; /* among equals */
} Placement;

typedef Vec(Placement) Placements;

typedef struct {
    Pool *pool;
    Replay *replay;
    const Deeds *deeds;
    Deed first, second; /* of the closest pair, in program order */
    Vec(Pair) pairs;
    size_t *work_before;     /* for each gap, the accesses before it */
    size_t *source, *target; /* the gaps of what a set would follow, and a wait hold back */
} Race;

/* The race among the deeds */

Precedence in_program_order(Precedence pair)
{
    return deed_precedes(&pair.first, &pair.second) ? pair : (Precedence){pair.second, pair.first};
}

static uint32_t distance_of(const Precedence *pair)
{
    return MAX(pair->first.seq, pair->second.seq) - MIN(pair->first.seq, pair->second.seq);
}

static const Precedence *closest_pair(const Grounds *grounds)
{
    const Precedence *closest = NULL;
    vec_each (pair, &grounds->pairs)
        closest = !closest || distance_of(pair) < distance_of(closest) ? pair : closest;
    return closest;
}

uint32_t race_distance(const Grounds *grounds)
{
    return grounds->pairs.len ? distance_of(closest_pair(grounds)) : 0;
}

/* The length of the list, if it is not there. */
static size_t position_of(const Deeds *deeds, const Deed *access)
{
    size_t low = 0, high = deeds->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (deeds->at[middle].seq < access->seq)
            low = middle + 1;
        else
            high = middle;
    }
    while (low < deeds->len && !deeds_are_one(&deeds->at[low], access))
        low++;
    return low;
}

/* A new set comes after its pipe's waits as well as its work, and a new wait holds back its sets.
 */
static bool takes_part(const Deed *deed, Pipe pipe, DeedKind sync)
{
    return deed->pipe == pipe && (deed->kind == DEED_ACCESS || deed->kind == sync);
}

static void index_gaps(Race *r)
{
    size_t count = r->deeds->len;
    r->work_before = NEW_ARRAY(r->pool, size_t, count + 1);
    r->source = NEW_ARRAY(r->pool, size_t, count + 1);
    r->target = NEW_ARRAY(r->pool, size_t, count + 1);
    r->target[count] = count;
    for (size_t i = 0, j = count; j-- > 0; i++) {
        r->work_before[i + 1] = r->work_before[i] + (r->deeds->at[i].kind == DEED_ACCESS);
        r->source[i + 1] =
            takes_part(&r->deeds->at[i], r->first.pipe, DEED_WAIT) ? i + 1 : r->source[i];
        r->target[j] =
            takes_part(&r->deeds->at[j], r->second.pipe, DEED_SET) ? j : r->target[j + 1];
    }
}

/* An access within a vector function is known by the deed that is the whole function. */
static Deed as_logged(const Deeds *deeds, Deed access)
{
    size_t at = position_of(deeds, &access);
    return at < deeds->len ? deeds->at[at] : access;
}

static Race race_of(Replay *replay, const Grounds *grounds)
{
    Precedence closest = in_program_order(*closest_pair(grounds));
    uint32_t core = closest.first.core;
    const Deeds *deeds = deeds_of_core(replay, core);
    Race r = {replay->pool, replay, deeds, as_logged(deeds, closest.first),
              .second = as_logged(deeds, closest.second)};
    vec_each (ran, &grounds->pairs) {
        Precedence pair = in_program_order(*ran);
        if (pair.first.core != core || pair.first.pipe != r.first.pipe ||
            pair.second.pipe != r.second.pipe)
            continue;
        Pair span = {position_of(deeds, &pair.first), position_of(deeds, &pair.second)};
        if (span.second < deeds->len)
            vec_push(r.pool, &r.pairs, span);
    }
    index_gaps(&r);
    return r;
}

/* Points */

/* A run of deeds in the statement is one pass, unless a simple one is seen to start again. */
static void add_stop(const Race *r, Stops *stops, const Statement *statement, Side side)
{
    if (is_in_vector_function(statement))
        return;
    vec_each (known, stops)
        if (known->point.statement == statement && known->point.side == side)
            return;
    Stop stop = {.point = {statement, side}};
    const Deed *opener = NULL;
    for (size_t i = 0; i <= r->deeds->len; i++) {
        const Deed *deed = i < r->deeds->len ? &r->deeds->at[i] : NULL;
        bool is_inside = deed && nest_has(nest_of(r->replay, deed), statement);
        bool ends = opener &&
                    (!is_inside || (statement->kind == STATEMENT_SIMPLE && deed->pc == opener->pc));
        bool begins = is_inside && (!opener || ends);
        if (side == BEFORE ? begins : ends)
            vec_push(r->pool, &stop.gaps, i);
        opener = begins ? deed : ends ? NULL : opener;
    }
    vec_push(r->pool, stops, stop);
}

static Stops stops_around(const Race *r, const Deed *deed, Side side)
{
    Stops stops = {0};
    vec_each (statement, nest_of(r->replay, deed))
        add_stop(r, &stops, *statement, side);
    return stops;
}

static bool parts_a_pair(const Deed *deed)
{
    const Deed *last = deed - 1;
    return deed->kind == DEED_WAIT && last->kind == DEED_SET && last->from == deed->from &&
           last->to == deed->to && last->id == deed->id;
}

/* After the first access, or before what its pipe does next. */
static Stops places_to_set(const Race *r)
{
    Stops stops = stops_around(r, &r->first, AFTER);
    size_t end = position_of(r->deeds, &r->second);
    for (size_t i = position_of(r->deeds, &r->first) + 1; i < end && stops.len < MAX_SETTERS; i++) {
        const Deed *deed = &r->deeds->at[i];
        if (takes_part(deed, r->first.pipe, DEED_WAIT))
            vec_each (statement, nest_of(r->replay, deed - parts_a_pair(deed)))
                add_stop(r, &stops, *statement, BEFORE);
    }
    return stops;
}

static bool is_only_reached_through(const Race *r, const Statement *inner, const Statement *outer)
{
    for (uint32_t pc = 0; pc < r->replay->kernel->code[r->second.core_kind].insns.len; pc++) {
        const Nest *nest = nest_at(r->replay, r->second.core_kind, pc);
        if (nest_has(nest, inner) && !nest_has(nest, outer))
            return false;
    }
    return true;
}

/* The outermost loop in the nearest function or scope that has one; NULL if that will not do. */
static const Statement *loop_around(const Race *r, const Statement *statement)
{
    const Statement *loop = NULL;
    bool is_outside = false;
    vec_each (s, nest_of(r->replay, &r->second)) {
        if (loop && ((*s)->kind == STATEMENT_SIMPLE || (*s)->kind == STATEMENT_SCOPE))
            break;
        loop = is_outside && (*s)->kind == STATEMENT_LOOP ? *s : loop;
        is_outside |= *s == statement;
    }
    return loop && !loop->leaves && is_only_reached_through(r, statement, loop) ? loop : NULL;
}

/* Fills in the loop. False if the two points do not always alternate. */
static bool can_pair(const Race *r, Placement *p)
{
    Point set = p->set->point, wait = p->wait->point;
    if (set.statement == wait.statement && set.side == wait.side)
        return false;
    if (set.statement->document) {
        bool is_carried = point_offset(set) > point_offset(wait);
        p->loop = is_carried ? loop_around(r, wait.statement) : NULL;
        return points_are_joined(set, wait) && (p->loop || !is_carried);
    }
    if (!set.statement->parent || !wait.statement->parent)
        return false;
    if (flag_alternates(r->pool, r->replay->kernel, set, wait, false))
        return true;
    p->loop = wait.statement->parent;
    return flag_alternates(r->pool, r->replay->kernel, set, wait, true);
}

/* Judging a placement */

/* The k-th wait takes the k-th set, or the one before if the flag is carried. */
static bool covers(const Race *r, const Placement *p)
{
    const Gaps *sets = &p->set->gaps, *waits = &p->wait->gaps;
    size_t lag = p->loop != NULL;
    vec_each (pair, &r->pairs) {
        size_t passed = 0;
        while (passed < waits->len && waits->at[passed] <= pair->second)
            passed++;
        if (passed <= lag || passed - lag > sets->len || sets->at[passed - lag - 1] <= pair->first)
            return false;
    }
    return r->pairs.len > 0;
}

/* Each wait costs less, the more work lies between what it waits for and what it holds back. */
static double cost_of(const Race *r, const Placement *p)
{
    const Gaps *sets = &p->set->gaps, *waits = &p->wait->gaps;
    size_t lag = p->loop != NULL;
    double cost = 0;
    for (size_t k = 0; k < sets->len && k + lag < waits->len; k++) {
        size_t from = r->work_before[r->source[sets->at[k]]],
               to = r->work_before[r->target[waits->at[k + lag]]];
        cost += 1.0 / (double)(1 + to - MIN(from, to));
    }
    return cost;
}

static void consider(const Race *r, Placements *all, Placement p)
{
    if (!covers(r, &p))
        return;
    p.cost = cost_of(r, &p);
    p.rank = all->len;
    vec_push(r->pool, all, p);
}

static int by_cost(const void *left, const void *right)
{
    const Placement *a = left, *b = right;
    return a->cost != b->cost ? (a->cost < b->cost ? -1 : 1) : a->rank < b->rank ? -1 : 1;
}

static void sort(Placements *placements)
{
    if (placements->len > 1)
        qsort(placements->at, placements->len, sizeof *placements->at, by_cost);
}

/* Ids */

/* Where ids are handed out at run time, they start from 0. One that is written in a branch which
 * this launch does not compile is taken only if there is no other. */
int free_flag_id(const Replay *replay, CoreKind core, Pipe from, Pipe to, unsigned taken)
{
    bool computed;
    unsigned free = ~(taken | flag_ids_in_use(replay, core, from, to, &computed)) &
                    (unsigned)low_bits(FREE_IDS);
    unsigned unwritten = free;
    vec_each (document, &replay->trial->draft->documents)
        unwritten &= ~flag_ids_written(replay->pool, *document, from, to, FREE_IDS);
    free = unwritten ? unwritten : free;
    return !free ? -1 : computed ? 31 - __builtin_clz(free) : __builtin_ctz(free);
}

/* A set that is waited for at once can use any flag that is clear at the time. */
static int idle_flag_id(const Race *r, const Gaps *gaps)
{
    unsigned raised = 0, busy = 0;
    size_t passed = 0;
    vec_each (deed, r->deeds) {
        if ((deed->kind == DEED_SET || deed->kind == DEED_WAIT) && deed->from == r->first.pipe &&
            deed->to == r->second.pipe)
            raised ^= 1U << deed->id;
        for (; passed < gaps->len && gaps->at[passed] <= (size_t)(deed - r->deeds->at) + 1;
             passed++)
            busy |= raised;
    }
    return ~busy & low_bits(FREE_IDS) ? __builtin_ctz(~busy) : -1;
}

/* Remedies */

static void offer(Replay *replay, Remedies *remedies, Point at, Sync sync, bool is_fallback)
{
    Remedy remedy = {.is_fallback = is_fallback};
    if (edits_add(replay, &remedy.edits, at, sync))
        vec_push(replay->pool, remedies, remedy);
}

static void offer_placement(const Race *r, Remedies *remedies, const Placement *p, bool is_fallback)
{
    Pipe from = r->first.pipe, to = r->second.pipe;
    if (from == to) {
        offer(r->replay, remedies, p->wait->point, (Sync){SYNC_BARRIER, from, to, 0}, is_fallback);
        return;
    }
    int id = free_flag_id(r->replay, r->first.core_kind, from, to, 0);
    id = id < 0 && p->set == p->wait ? idle_flag_id(r, &p->wait->gaps) : id;
    Sync set = {SYNC_SET, from, to, (unsigned)id}, wait = {SYNC_WAIT, from, to, (unsigned)id};
    Remedy remedy = {.is_fallback = is_fallback};
    if (id < 0 || !edits_add(r->replay, &remedy.edits, p->set->point, set))
        return;
    edits_add(r->replay, &remedy.edits, p->wait->point, wait);
    if (p->loop) {
        edits_add(r->replay, &remedy.edits, (Point){p->loop, BEFORE}, set);
        edits_add(r->replay, &remedy.edits, (Point){p->loop, AFTER}, wait);
    }
    vec_push(r->pool, remedies, remedy);
}

static Remedies remedies_within_function(Replay *replay, size_t finding)
{
    const char *hazard = replay->result->findings[finding].hazard;
    VfBarrier barrier = strcmp(hazard, "RAW") == 0   ? VF_VST_VLD
                        : strcmp(hazard, "WAR") == 0 ? VF_VLD_VST
                                                     : VF_VST_VST;
    const Nest *nest = nest_of(replay, &replay->inquiry.grounds.at[finding].places[0]);
    Remedies remedies = {0};
    for (size_t i = MIN(nest->len, 2); i-- > 0;) /* ahead of its loop, if that is enough */
        if (i == 0 || (nest->at[i]->document && nest->at[i]->kind == STATEMENT_LOOP))
            offer(replay, &remedies, (Point){nest->at[i], BEFORE},
                  (Sync){.kind = SYNC_MEM_BAR, .id = barrier}, false);
    return remedies;
}

Remedies remedies_for_race(Replay *replay, size_t finding)
{
    const Grounds *grounds = &replay->inquiry.grounds.at[finding];
    if (grounds->pairs.len == 0)
        return remedies_within_function(replay, finding);
    Race r = race_of(replay, grounds);
    Stops waits = stops_around(&r, &r.second, BEFORE), sets = places_to_set(&r);
    Remedies remedies = {0};
    if (!waits.at)
        return remedies;

    Placements adjacent = {0}, split = {0};
    vec_each (wait, &waits)
        consider(&r, &adjacent, (Placement){.set = wait, .wait = wait});
    vec_each (set, &sets) {
        consider(&r, &adjacent, (Placement){.set = set, .wait = set});
        vec_each (wait, &waits) {
            Placement p = {.set = set, .wait = wait};
            if (r.first.pipe != r.second.pipe && can_pair(&r, &p))
                consider(&r, &split, p);
        }
    }
    sort(&adjacent);
    sort(&split);

    Placement plain = {waits.at, waits.at, .cost = INFINITY};
    const Placement *best = adjacent.len ? adjacent.at : &plain;
    offer_placement(&r, &remedies, best, false);
    for (size_t i = 0; i < MIN(split.len, MAX_SPLIT_TRIALS) && split.at[i].cost < best->cost; i++)
        offer_placement(&r, &remedies, &split.at[i], false);
    /* An inner point may take no flag, as in a function that a vector function calls. */
    vec_each (wait, &waits) {
        Placement p = {.set = wait, .wait = wait};
        if (wait != best->wait && (wait == plain.wait || covers(&r, &p)))
            offer_placement(&r, &remedies, &p, true);
    }
    offer(replay, &remedies, plain.wait->point, (Sync){.kind = SYNC_DRAIN}, true);
    return remedies;
}

/* A store is flushed after it, and a line dropped before its load. The further out, the less often.
 */
Remedies remedies_for_cache(Replay *replay, size_t finding)
{
    const AscFinding *f = &replay->result->findings[finding];
    const Deed *places = replay->inquiry.grounds.at[finding].places;
    bool line_is_old = f->between_count > 0;
    const Nest *nest = nest_of(replay, &places[!line_is_old]);
    Remedies remedies = {0};
    for (size_t i = MIN(nest->len, MAX_FLUSH_TRIALS); i-- > 0;)
        if (i == 0 || (nest->at[i]->document && nest->at[i]->kind == STATEMENT_LOOP))
            offer(replay, &remedies, (Point){nest->at[i], line_is_old ? BEFORE : AFTER},
                  (Sync){.kind = SYNC_FLUSH}, true);
    return remedies;
}

/* auto_sync.c - TL_ASCEND_AUTO_SYNC. It remembers only the latest access to each whole buffer, and
 * puts a barrier, or a set and its wait, before a call that conflicts with that. Flags and barriers
 * that were written by hand are not seen. */
#include "frontends/tile/tilelang/passes.h"

enum { EVENT_IDS = 8, MAX_VISITS = 1 << 22 };

/* For each pipe, a bit for each pipe that it has signalled, in whatever order. */
typedef struct {
    uint8_t to[PIPE_COUNT];
} Events;

#define BIT(pipe) (1U << PIPE_##pipe)

/* Between other pipes a conflict gets nothing. */
static const Events known_events = {{
    [PIPE_S] = BIT(V) | BIT(MTE2) | BIT(MTE3),
    [PIPE_V] = BIT(S) | BIT(M) | BIT(MTE1) | BIT(MTE2) | BIT(MTE3),
    [PIPE_M] = BIT(S) | BIT(V) | BIT(MTE1) | BIT(MTE2) | BIT(FIX),
    [PIPE_MTE1] = BIT(V) | BIT(M) | BIT(MTE2) | BIT(MTE3),
    [PIPE_MTE2] = BIT(S) | BIT(V) | BIT(M) | BIT(MTE1) | BIT(MTE3) | BIT(FIX),
    [PIPE_MTE3] = BIT(S) | BIT(V) | BIT(MTE1) | BIT(MTE2),
    [PIPE_FIX] = BIT(S) | BIT(M) | BIT(MTE2) | BIT(MTE3),
}};

typedef struct {
    const Array *buffer;
    Pipe pipe;
    bool writes;
    bool is_barred; /* a barrier on its pipe has followed */
    Events since;
} Latest;

typedef Vec(Latest) History;

/* What stands before a statement. A barrier is a bit of `barriers`, which has one for PIPE_ALL. */
typedef struct {
    Events events;
    unsigned barriers;
    Block stmts;
} Syncs;

/* A loop's body is walked twice, to find what one iteration owes the next. Of the second walk only
 * the sync before the body's own statements is kept, and not that within them. */
typedef enum { KEEP_ALL, KEEP_TOP, KEEP_NONE } Keeping;

typedef struct {
    TileKernel *k;
    History history;
    Map before; /* a statement's Syncs, by its address */
    int64_t last_id;
    unsigned visits;
} Syncer;

static bool has(const Events *events, Pipe from, Pipe to)
{
    return events->to[from] >> to & 1;
}

static bool leads(const Events *events, Pipe from, Pipe to)
{
    unsigned reached = 1U << from;
    for (int round = 0; round < PIPE_COUNT; round++)
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            reached |= reached >> pipe & 1 ? events->to[pipe] : 0;
    return reached >> to & 1;
}

static Events joined(Events a, const Events *b)
{
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        a.to[pipe] |= b->to[pipe];
    return a;
}

static bool share_memory(const TileKernel *k, const Array *a, const Array *b)
{
    int64_t x, y;
    return a == b || (a->space == b->space && array_is_on_chip(a) && a->address && b->address &&
                      expr_is_number(a->address, &x) && expr_is_number(b->address, &y) &&
                      x < y + tl_room(k, b) && y < x + tl_room(k, a));
}

static Latest *latest_of(const History *history, const Array *buffer)
{
    vec_each (latest, history)
        if (latest->buffer == buffer)
            return latest;
    return NULL;
}

/* What the access needs after those in the history. */
static Syncs owed_by(const Syncer *s, const Latest *now)
{
    Syncs owed = {0};
    vec_each (then, &s->history) {
        if (!(then->writes || now->writes) || !share_memory(s->k, then->buffer, now->buffer))
            continue;
        if (then->pipe == now->pipe)
            owed.barriers |= then->is_barred || now->pipe == PIPE_S ? 0 : 1U << now->pipe;
        else if (has(&known_events, then->pipe, now->pipe))
            owed.events.to[then->pipe] |= 1U << now->pipe;
    }
    return owed;
}

/* An event is left out if others lead the same way: those since the latest access to the buffer
 * itself, even where the conflict is with another buffer at its address. */
static Syncs needed_by(const Syncer *s, const History *accesses)
{
    Syncs needed = {0};
    Events all = {0};
    vec_each (now, accesses) {
        Syncs owed = owed_by(s, now);
        all = joined(all, &owed.events);
        needed.barriers |= owed.barriers;
    }
    vec_each (now, accesses) {
        Events owed = owed_by(s, now).events;
        const Latest *own = latest_of(&s->history, now->buffer);
        for (Pipe from = 0; from < PIPE_COUNT; from++) {
            Events others = all;
            others.to[from] = 0;
            others = own ? joined(others, &own->since) : others;
            if (owed.to[from] && !leads(&others, from, now->pipe))
                needed.events.to[from] |= owed.to[from];
        }
    }
    return needed;
}

static Syncs *syncs_before(Syncer *s, const Stmt *stmt)
{
    uintptr_t key = (uintptr_t)stmt;
    uint64_t *slot = map_slot(&s->before, &key, sizeof key);
    if (!*slot)
        *slot = (uintptr_t)NEW(s->k->pool, Syncs);
    return (Syncs *)(uintptr_t)*slot;
}

static uint32_t added_at(TileKernel *k, const Stmt *stmt)
{
    return tile_made_loc(k, stmt->loc, "added by TL_ASCEND_AUTO_SYNC");
}

/* Ids go round whether or not the flags are kept. */
static void insert(Syncer *s, const Stmt *stmt, const Syncs *needed, bool is_kept)
{
    static const Pipe by_name[] = {PIPE_FIX, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3,
                                   PIPE_M,   PIPE_S,    PIPE_V};
    TileKernel *k = s->k;
    Syncs *kept = syncs_before(s, stmt);
    for (size_t i = 0; i < COUNT_OF(by_name) * PIPE_COUNT; i++) {
        Pipe from = by_name[i / PIPE_COUNT], to = by_name[i % PIPE_COUNT];
        if (!has(&needed->events, from, to))
            continue;
        s->last_id = (s->last_id + 1) % EVENT_IDS;
        if (!is_kept || has(&kept->events, from, to))
            continue;
        const Expr *id = expr_int(k, s->last_id);
        kept->events.to[from] |= 1U << to;
        block_add(k, &kept->stmts, stmt_flag(k, added_at(k, stmt), OP_set_flag, from, to, id));
        block_add(k, &kept->stmts, stmt_flag(k, added_at(k, stmt), OP_wait_flag, from, to, id));
    }
    kept->barriers |= is_kept ? needed->barriers : 0;
}

/* One entry a buffer. Of a store, only the loads in its value are checked. */
static History accesses_of(TileKernel *k, const Stmt *stmt, bool *is_indirect)
{
    History list = {0};
    Accesses accesses = tl_accesses(k, stmt);
    Pipe pipe = stmt->kind == STMT_CALL ? call_pipe(stmt) : PIPE_S;
    vec_each (access, &accesses) {
        bool is_seen = stmt->kind == STMT_CALL
                           ? access->is_operand && (access->reads || access->writes)
                           : access->reads;
        if (!is_seen)
            continue;
        vec_each (start, &access->at->args)
            *is_indirect |=
                access->is_operand && access->at->kind == EXPR_REGION && tl_loads(k, *start);
        Latest *known = latest_of(&list, access->buffer);
        if (known)
            known->writes |= access->writes;
        else
            vec_push(k->pool, &list, (Latest){access->buffer, pipe, .writes = access->writes});
    }
    pool_release(accesses.at);
    return list;
}

static void remember(Syncer *s, Latest access)
{
    Latest *known = latest_of(&s->history, access.buffer);
    if (known)
        *known = access;
    else
        vec_push(s->k->pool, &s->history, access);
}

static void visit_access(Syncer *s, const Stmt *stmt, bool is_kept)
{
    bool is_indirect = false;
    History accesses = accesses_of(s->k, stmt, &is_indirect);
    Syncs needed = needed_by(s, &accesses);
    needed.barriers |= is_indirect ? BIT(ALL) : 0;
    insert(s, stmt, &needed, is_kept);
    vec_each (latest, &s->history) {
        latest->since = joined(latest->since, &needed.events);
        latest->is_barred |= needed.barriers >> latest->pipe & 1;
    }
    vec_each (access, &accesses)
        remember(s, *access);
    if (stmt->kind == STMT_STORE)
        remember(s, (Latest){tl_root(s->k, stmt->args.at[0]->array), PIPE_S, .writes = true});
    pool_release(accesses.at);
}

static void visit_block(Syncer *s, const Block *block, Keeping keeping, bool in_loop);

static void visit_nest(Syncer *s, const Stmt *stmt, Keeping keeping)
{
    History outside = s->history;
    if (stmt->kind == STMT_IF || stmt->kind == STMT_SCOPE)
        s->history = (History){0};
    visit_block(s, &stmt->body, keeping, stmt->kind == STMT_FOR);
    if (stmt->kind == STMT_FOR)
        visit_block(s, &stmt->body, keeping == KEEP_ALL ? KEEP_TOP : KEEP_NONE, true);
    if (stmt->kind == STMT_SCOPE)
        s->history = outside;
    if (stmt->kind == STMT_IF) {
        s->history.len = 0;
        visit_block(s, &stmt->other, keeping, false);
        s->history.len = 0;
    }
}

/* What follows a binding counts as being within it. */
static void visit_block(Syncer *s, const Block *block, Keeping keeping, bool in_loop)
{
    vec_each (at, block) {
        const Stmt *stmt = *at;
        bool stores = stmt->kind == STMT_STORE || stmt->kind == STMT_SET;
        if (s->visits++ > MAX_VISITS)
            tile_error(s->k, stmt->loc, "loops are nested too deeply for TL_ASCEND_AUTO_SYNC");
        if (stores || (tl_op(stmt) && stmt->op->pipe != PIPE_S))
            visit_access(s, stmt, keeping != KEEP_NONE);
        if (stmt->kind == STMT_IF || (stores && in_loop) ||
            (tl_is_binding(stmt) && tl_loads(s->k, stmt->args.at[0])))
            syncs_before(s, stmt)->barriers |= BIT(ALL);
        if (stmt->body.len || stmt->other.len)
            visit_nest(s, stmt, keeping == KEEP_ALL ? KEEP_ALL : KEEP_NONE);
        if (tl_is_binding(stmt)) {
            keeping = keeping == KEEP_ALL ? KEEP_ALL : KEEP_NONE;
            in_loop = false;
        }
    }
}

static void write_syncs(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    const Syncs *syncs = syncs_before(context, stmt);
    block_append(k, out, &syncs->stmts);
    for (Pipe pipe = 0; pipe <= PIPE_ALL; pipe++)
        if (syncs->barriers >> pipe & 1)
            block_add(k, out, stmt_barrier(k, added_at(k, stmt), pipe));
    block_add(k, out, stmt);
    if (stmt->kind == STMT_IF)
        block_add(k, out, stmt_barrier(k, added_at(k, stmt), PIPE_ALL));
}

void tl_sync_pipes(TileKernel *k)
{
    Syncer s = {k, .before.pool = k->pool};
    visit_block(&s, &k->body, KEEP_ALL, false);
    block_rewrite(k, &k->body, write_syncs, &s);
}

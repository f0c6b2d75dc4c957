#include "frontends/tile/schedule/cover.h"

#include "frontends/tile/schedule/guards.h"

/* Bytes that have been written, provided that the guards held. */
typedef struct {
    Extent extent;
    Exprs guards;
} Written;

typedef struct {
    const Stmt *loop;
    size_t guards; /* how many are around it */
} Level;

typedef struct {
    TileKernel *k;
    const Array *buffer;
    Vec(Written) written;
    Exprs guards;
    Vec(Level) loops;
    bool covered;
} Cover;

static bool concerns(const Cover *c, Array *array)
{
    if (array->space != c->buffer->space)
        return false;
    Arrays roots = array_roots(c->k, array);
    vec_each (root, &roots)
        if (*root == c->buffer)
            return true;
    return roots.len == 0;
}

static bool offset_from(const Cover *c, const Extent *outer, const Extent *inner, int64_t *offset)
{
    const Expr *difference = OP(c->k, sub, linear_expr(c->k, &inner->bytes.start),
                                linear_expr(c->k, &outer->bytes.start));
    return outer->root && outer->root == inner->root && linear_is_number(c->k, difference, offset);
}

static bool contains(const Cover *c, const Extent *outer, const Extent *inner)
{
    int64_t offset;
    if (outer->is_dense && outer->root && !outer->bytes.start.terms.len &&
        outer->bytes.start.constant == 0 && outer->bytes.length >= array_bytes(c->k, outer->root))
        return outer->root == c->buffer;
    if (!offset_from(c, outer, inner, &offset))
        return false;
    if (outer->is_dense)
        return offset >= 0 && offset <= outer->bytes.length - inner->bytes.length;
    /* In a fractal layout the bytes are those of whole matrices, wherever the regions start. */
    const Array *a = outer->region->array, *b = inner->region->array;
    return offset == 0 && a->type == b->type && a->layout == b->layout &&
           (!array_is_fractal(a) || exprs_equal(&outer->region->args, &inner->region->args)) &&
           exprs_equal(&a->shape, &b->shape) && exprs_equal(&a->strides, &b->strides) &&
           exprs_equal(&outer->region->extents, &inner->region->extents);
}

static bool is_written(const Cover *c, const Extent *read, const Exprs *guards)
{
    vec_each (written, &c->written)
        if (guards_hold(guards, &written->guards) && contains(c, &written->extent, read))
            return true;
    return false;
}

/* Under the outermost so many of the guards in hand. */
static void add_written(Cover *c, Extent extent, size_t guards)
{
    Written written = {extent, exprs_of(c->k, c->guards.at, guards)};
    if (!is_written(c, &extent, &written.guards))
        vec_push(c->k->pool, &c->written, written);
}

/* An earlier write loses its last guard as far as this one stands in where that guard fails. So do
 * the two arms of a condition, and `if rows != 16 { fill(tile) }` with a copy of `rows` rows. */
static void complete(Cover *c, Written earlier, const Touch *touch)
{
    if (earlier.guards.len == 0)
        return;
    const Expr *guard = earlier.guards.at[--earlier.guards.len];
    Exprs known = c->guards;
    bool is_other_arm = known.len > 0 && are_opposite(c->k, guard, *vec_last(&known));
    known.len -= is_other_arm;
    if (!expr_is_pure(guard) || !guards_hold(&known, &earlier.guards))
        return;
    Extent extent = extent_of(c->k, region_unless(c->k, touch->region, guard), touch->by_scalar);
    if (contains(c, &extent, &earlier.extent))
        add_written(c, earlier.extent, known.len);
    else if (contains(c, &earlier.extent, &extent) && is_other_arm)
        add_written(c, extent, known.len);
}

/* A copy from the cube core reaches the UB of one vector core, unless it is split between them. */
static const Expr *receiver_of(const TileKernel *k, const Stmt *stmt)
{
    if (k->kind != KERNEL_MIX_1_2 || !is_call(stmt, "copy") ||
        stmt->args.at[0]->array->space != MEM_UB || stmt_cores(k, stmt) != 1 << CORE_AIC ||
        call_choice(k, stmt, "dual", "none split_m split_n", 0) != 0)
        return NULL;
    const Expr *own = expr_op(k, OP_get_subblockid, (Exprs){0}),
               *named = call_arg(stmt, "subblock");
    named = named ? expr_expanded(k, named) : expr_int(k, 0);
    return expr_is(named, 1) ? expr_not(k, expr_not(k, own)) : OP(k, seq, own, named);
}

static void note_write(Cover *c, const Stmt *stmt, const Touch *touch)
{
    const Expr *receiver = receiver_of(c->k, stmt);
    if (receiver)
        vec_push(c->k->pool, &c->guards, receiver);
    Extent extent = extent_of(c->k, touch->region, touch->by_scalar);
    if (!is_written(c, &extent, &c->guards)) {
        for (size_t i = c->written.len; i-- > 0;)
            complete(c, c->written.at[i], touch);
        add_written(c, extent, c->guards.len);
    }
    c->guards.len -= receiver != NULL;
}

static bool extent_depends_on(const TileKernel *k, const Extent *extent, const Var *var)
{
    return expr_depends_on(k, extent->region, var) ||
           expr_depends_on(k, linear_expr(k, &extent->bytes.start), var);
}

/* Whether it may be elsewhere in each iteration, for another reason than the loop's counter. */
static bool wanders_in(TileKernel *k, const Stmt *loop, const Extent *extent)
{
    Block all = block_all(k, &loop->body);
    vec_each (stmt, &all) {
        const Var *var = (*stmt)->kind == STMT_LET && !(*stmt)->var->is_mutable &&
                                 !expr_is_pure((*stmt)->args.at[0])
                             ? (*stmt)->var
                             : assigned_by(*stmt);
        if (var && extent_depends_on(k, extent, var))
            return true;
    }
    return false;
}

/* 0 if that is not known. */
static int64_t sure_trips(const TileKernel *k, const Stmt *loop)
{
    int64_t trips;
    return !attr_find(&loop->attrs, "until") && loop_trips(k, loop, &trips) ? trips : 0;
}

/* Whether some iterations of the loop at that depth may not reach the place in hand. */
static bool may_skip(const Cover *c, size_t depth)
{
    const Level *level = &c->loops.at[depth];
    bool skips = c->guards.len > level->guards;
    for (size_t inner = depth + 1; inner < c->loops.len; inner++)
        skips |= sure_trips(c->k, c->loops.at[inner].loop) == 0;
    return skips;
}

/* Whether an mma starts afresh the first time that the loops around it reach it, and adds to the
 * same bytes after that. */
static bool starts_afresh(const Cover *c, const Stmt *call)
{
    TileKernel *k = c->k;
    if (!is_call(call, "mma") || !concerns(c, call->args.at[0]->array))
        return false;
    const Expr *init = expr_expanded(k, call_arg(call, "init"));
    Extent sum = extent_of(k, call->args.at[0], false);
    for (size_t depth = c->loops.len; !expr_is_number(init, NULL) && depth-- > 0;) {
        const Stmt *loop = c->loops.at[depth].loop;
        if (!sum.root || extent_depends_on(k, &sum, loop->var) || wanders_in(k, loop, &sum) ||
            may_skip(c, depth))
            return false;
        init = expr_expanded(k, expr_substitute(k, init, loop->var, loop->args.at[0]));
    }
    return expr_is_number(init, NULL) && !expr_is(init, 0);
}

static void visit_touches(Cover *c, const Stmt *stmt)
{
    Touches touches = stmt_touches(c->k, stmt);
    if (starts_afresh(c, stmt))
        vec_each (touch, &touches)
            if (touch->region == stmt->args.at[0])
                *touch = (Touch){touch->region, .writes = true, .is_whole = true};
    for (int writing = 0; writing < 2; writing++) {
        vec_each (touch, &touches) {
            if (!(writing ? touch->is_whole : touch->reads) || !concerns(c, touch->region->array))
                continue;
            if (writing) {
                note_write(c, stmt, touch);
            } else {
                Extent read = extent_of(c->k, touch->region, touch->by_scalar);
                c->covered &= is_written(c, &read, &c->guards);
            }
        }
    }
}

/* What all the iterations of a loop write, given what one does. */
static bool widen(const Cover *c, const Stmt *loop, int64_t trips, Written *written)
{
    TileKernel *k = c->k;
    Extent *extent = &written->extent;
    vec_each (guard, &written->guards)
        if (expr_depends_on(k, *guard, loop->var))
            return false;
    const Expr *start = linear_expr(k, &extent->bytes.start);
    int64_t factor;
    if (!linear_in(k, start, loop->var, &factor) || wanders_in(k, loop, extent) ||
        (!extent->is_dense && expr_depends_on(k, extent->region, loop->var)))
        return false;
    if (factor == 0)
        return true;
    if (!extent->is_dense || !expr_is(loop->args.at[2], 1) || factor != extent->bytes.length ||
        trips > UNBOUNDED / factor)
        return false;
    extent->bytes = (Stretch){linear_of(k, expr_substitute(k, start, loop->var, loop->args.at[0])),
                              factor * trips};
    return true;
}

/* A write that is described in terms of a variable is no longer described once that changes. */
static void forget(Cover *c, const Stmt *stmt)
{
    const Var *var = assigned_by(stmt);
    vec_each (written, &c->written)
        if (var && expr_uses(written->extent.region, var))
            written->extent.root = NULL;
}

static void visit(Cover *c, const Block *block);

static void visit_loop(Cover *c, const Stmt *loop)
{
    Block all = block_all(c->k, &loop->body);
    vec_each (stmt, &all)
        forget(c, *stmt);
    size_t kept = c->written.len;
    int64_t trips = loop->kind == STMT_FOR ? sure_trips(c->k, loop) : 0;
    if (loop->kind == STMT_FOR)
        vec_push(c->k->pool, &c->loops, (Level){loop, c->guards.len});
    visit(c, &loop->body);
    c->loops.len -= loop->kind == STMT_FOR;
    for (size_t i = kept; i < c->written.len; i++)
        if (trips > 0 && widen(c, loop, trips, &c->written.at[i]))
            c->written.at[kept++] = c->written.at[i];
    c->written.len = kept;
}

static void visit_branch(Cover *c, const Expr *guard, const Block *block)
{
    vec_push(c->k->pool, &c->guards, guard);
    visit(c, block);
    c->guards.len--;
}

static void visit(Cover *c, const Block *block)
{
    for (size_t i = 0; i < block->len && c->covered; i++) {
        const Stmt *stmt = block->at[i];
        visit_touches(c, stmt);
        forget(c, stmt);
        if (stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE) {
            visit_loop(c, stmt);
        } else if (stmt->kind == STMT_IF) {
            const Expr *test = expr_expanded(c->k, stmt->args.at[0]);
            visit_branch(c, test, &stmt->body);
            visit_branch(c, expr_not(c->k, test), &stmt->other);
        } else {
            visit(c, &stmt->body);
        }
    }
}

bool writes_before_reading(TileKernel *k, const Block *block, const Array *buffer)
{
    Cover c = {k, buffer, .covered = true};
    visit(&c, block);
    return c.covered;
}

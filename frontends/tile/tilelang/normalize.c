/* normalize.c - what TileLang's Python functions do before any pass runs. */
#include "frontends/tile/tilelang/bounds.h"
#include "frontends/tile/tilelang/expand.h"
#include "frontends/tile/tilelang/passes.h"

#include <inttypes.h>

typedef struct {
    Bounds bounds;
    Block buffers;
} Normalizer;

/* A start takes its extents from the other operand. */
static const Expr *spanned(const TileKernel *k, const Expr *operand, const Expr *other)
{
    return operand->kind == EXPR_REGION ? operand : tl_resized(k, operand, other->extents);
}

static Stmt *as_move(TileKernel *k, const Stmt *call)
{
    const Expr *dst = call_arg(call, "dst"), *src = call_arg(call, "src");
    const Expr *atomic =
        is_call(call, "tl.atomic_add") ? expr_word(k, "add") : call_arg(call, "atomic");
    if ((dst->kind != EXPR_REGION && src->kind != EXPR_REGION) || !dst->args.len || !src->args.len)
        tile_error(k, call->loc, "a copy needs a buffer or a slice, to say how much");
    return CALL(k, call->loc, "tl.move", spanned(k, dst, src), spanned(k, src, dst),
                call_arg(call, "relu"), call_arg(call, "transpose"), call_arg(call, "pad"), atomic);
}

static void annotate(TileKernel *k, const Stmt *call)
{
    static const TileLayout layouts[] = {LAYOUT_NZ, LAYOUT_ZN, LAYOUT_DN};
    Array *buffer = tl_root(k, call->args.at[0]->array);
    if (!array_is_on_chip(buffer))
        tile_error(k, call->loc, "%s is not an on-chip buffer", user_name(k, buffer->name));
    if (is_call(call, "tl.annotate_layout")) {
        buffer->layout = layouts[call_choice(k, call, "layout", "zN nZ col_major", 0)];
        return;
    }
    int64_t address = tl_number(k, call, call->args.at[1], "an address");
    if (address < 0)
        tile_error(k, call->loc, "an address cannot be negative");
    buffer->address = expr_int(k, address);
    attr_set(k, &buffer->attrs, "annotated", buffer->address);
}

/* The Python package has declared the variable with no value, and it turns out to be a `let`. */
static void bind(TileKernel *k, const Stmt *call, const Expr *name, const Expr *value, Block *out)
{
    if (!name->var || !name->var->is_mutable)
        tile_error(k, call->loc, "%s needs a variable to set", call->op->name);
    Stmt *let = block_add(k, out, stmt_new(k, STMT_LET, call->loc));
    let->var = (Var *)name->var;
    let->var->is_mutable = false;
    let->var->value = expr_cast(k, name->type, value);
    let->args = EXPRS(k, let->var->value);
}

/* The last axis is walked in groups. A single wave is not checked against the number of tiles. */
static void visit_tile(TileKernel *k, const Stmt *call, const Stmt *loop, Block *out)
{
    Exprs axes = {call->args.at + 2, call->args.len - 2, 0};
    if (axes.len == 0 || axes.len % 2 || !loop || loop->kind != STMT_FOR)
        tile_error(k, call->loc, "tl.persistent starts a loop, and takes a name and size by axis");
    const Expr *tile = call->args.at[0], *total = expr_int(k, 1);
    for (size_t i = 1; i < axes.len; i += 2)
        total = OP(k, mul, total, axes.at[i]);
    int64_t waves;
    if (expr_is_number(tl_trips(k, loop), &waves) && waves >= 2) {
        Stmt *past = block_add(k, out, stmt_if(k, call->loc, OP(k, sle, total, tile)));
        block_add(k, &past->body, stmt_new(k, STMT_BREAK, call->loc));
    }
    const Expr *group = OP(k, min, call->args.at[1], *vec_last(&axes));
    const Expr *rest = OP(k, div, tile, group);
    for (size_t i = axes.len - 2; i > 0; i -= 2) {
        bind(k, call, axes.at[i - 2], OP(k, rem, rest, axes.at[i - 1]), out);
        rest = OP(k, div, rest, axes.at[i - 1]);
    }
    bind(k, call, axes.at[axes.len - 2],
         OP(k, add, OP(k, mul, rest, group), OP(k, rem, tile, group)), out);
}

/* Tiles are visited in bands of `offset` rows (or columns), along each band and back along the
 * next. */
static void swizzle(TileKernel *k, const Stmt *call, Block *out)
{
    const Expr *rows = expr_ceil_div(k, call_arg(call, "m"), call_arg(call, "block_m"));
    const Expr *columns = expr_ceil_div(k, call_arg(call, "n"), call_arg(call, "block_n"));
    const Expr *width = expr_int(k, call_number(k, call, "offset", 1));
    bool by_columns = call_number(k, call, "direction", 0) != 0;
    const Expr *across = by_columns ? columns : rows, *along = by_columns ? rows : columns;
    const Expr *tile = OP(k, rem, call_arg(call, "tile"), OP(k, mul, rows, columns));
    const Expr *band =
        block_let(k, out, call->loc, "band", OP(k, div, tile, OP(k, mul, width, along)));
    const Expr *inside =
        block_let(k, out, call->loc, "inside", OP(k, rem, tile, OP(k, mul, width, along)));
    const Expr *first = OP(k, mul, band, width);
    const Expr *wide =
        block_let(k, out, call->loc, "wide", OP(k, min, width, OP(k, sub, across, first)));
    const Expr *lane = OP(k, add, first, OP(k, rem, inside, wide));
    const Expr *step = OP(k, div, inside, wide);
    step = OP(k, sel, OP_INT(k, rem, band, 2), OP(k, sub, OP_INT(k, sub, along, 1), step), step);
    const Expr *row = by_columns ? step : lane, *column = by_columns ? lane : step;
    bind(k, call, call->args.at[0], OP(k, add, OP(k, mul, row, columns), column), out);
}

static void check_size(Normalizer *n, const Stmt *call, const char *name)
{
    TileKernel *k = n->bounds.k;
    const Expr *source = call_arg(call, name);
    int64_t own, wanted;
    if (source && source->kind == EXPR_REGION &&
        expr_is_number(bounds_fold(&n->bounds, region_count(k, source)), &own) &&
        expr_is_number(bounds_fold(&n->bounds, region_count(k, call->args.at[0])), &wanted) &&
        own != wanted)
        tile_error(k, call->loc, "size must be same: %s has %" PRId64 " elements, and %s %" PRId64,
                   user_name(k, call->args.at[0]->array->name), wanted,
                   user_name(k, source->array->name), own);
}

/* An element that stands for a value is read at its first index, whatever the others are. */
static const Expr *by_first_index(TileKernel *k, const Stmt *call, const Expr *element)
{
    Exprs zeros = region_whole(k, element->array)->args;
    const Expr *read =
        element_of(k, element->array, tl_with(k, zeros, zeros.len - 1, element->args.at[0]));
    int64_t gap;
    if (!linear_is_number(k, OP(k, sub, region_offset(k, element), region_offset(k, read)), &gap) ||
        gap != 0)
        tl_note(k, call->loc,
                format(k->pool, "%s takes only the first index of %s, as if it had one dimension",
                       tl_name(k, call), user_name(k, element->array->name)));
    return read;
}

/* Says what is reduced, so that nothing later need look at the regions. */
static void state_shape(TileKernel *k, Stmt *call)
{
    const Exprs *extents = &call_arg(call, "src")->extents;
    const char *names[] = {"columns", "rows"};
    for (size_t back = 0; back < COUNT_OF(names); back++) {
        const Expr *stated = call_arg(call, names[back]);
        if (!stated || expr_is(stated, 0) || extents->len != 2)
            call_set_arg(call, names[back], tl_last(k, extents, back));
    }
}

static void normalize_vector_call(Normalizer *n, Stmt *call)
{
    TileKernel *k = n->bounds.k;
    const TlOp *op = tl_op(call);
    for (size_t i = 0; i < call->args.len; i++)
        if (call_access(call, i) && call->args.at[i]->kind == EXPR_ELEMENT)
            tile_error(k, call->loc, "%s takes a buffer or a slice of %s, not a single element",
                       tl_name(k, call), user_name(k, call->args.at[i]->array->name));
    const Expr *b = call_arg(call, "b");
    if (op->traits & TL_SAME_SIZE) {
        check_size(n, call, "src");
        if (b && b->kind == EXPR_REGION && !expr_equal(b, region_whole(k, b->array)))
            check_size(n, call, "b");
    }
    if ((op->expand == tl_arithmetic || op->expand == tl_compare) && b && b->kind == EXPR_ELEMENT &&
        b->args.len > 1)
        call_set_arg(call, "b", by_first_index(k, call, b));
    if (op->expand == tl_reduce)
        state_shape(k, call);
}

static bool is_fixed(const TileKernel *k, const Stmt *declaration)
{
    Exprs nodes = stmt_nodes(k, declaration);
    vec_each (node, &nodes)
        if ((*node)->var)
            return false;
    return true;
}

static void normalize(Normalizer *n, Block *block, const Stmt *parent)
{
    TileKernel *k = n->bounds.k;
    Block out = {0};
    vec_each (at, block) {
        Stmt *stmt = *at;
        normalize(n, &stmt->body, stmt);
        normalize(n, &stmt->other, stmt);
        if (tl_op(stmt) && stmt->op->pipe == PIPE_V)
            normalize_vector_call(n, stmt);
        if (stmt->kind == STMT_BUFFER && is_fixed(k, stmt))
            block_add(k, &n->buffers, stmt);
        else if (is_call(stmt, "tl.copy") || is_call(stmt, "tl.atomic_add") ||
                 is_call(stmt, "tl.move"))
            block_add(k, &out, as_move(k, stmt));
        else if (is_call(stmt, "tl.annotate_address") || is_call(stmt, "tl.annotate_layout"))
            annotate(k, stmt);
        else if (is_call(stmt, "tl.persistent"))
            visit_tile(k, stmt, parent, &out);
        else if (is_call(stmt, "tl.use_swizzle"))
            swizzle(k, stmt, &out);
        else
            block_add(k, &out, stmt);
    }
    *block = out;
}

static void drop_if_bound(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    (void)context;
    if (stmt->kind != STMT_LET || stmt->var->is_mutable || stmt->args.len > 0)
        block_add(k, out, stmt);
}

void tl_normalize(TileKernel *k)
{
    Normalizer n = {.bounds = bounds_of(k)};
    normalize(&n, &k->body, NULL);
    block_rewrite(k, &k->body, drop_if_bound, NULL);
    block_append(k, &n.buffers, &k->body);
    k->body = n.buffers;
    Arrays storage = kernel_storage(k);
    vec_each (array, &storage)
        if ((*array)->shape.len == 0 || array_bytes(k, *array) == 0)
            tile_error(k, (*array)->loc, "%s has no elements", user_name(k, (*array)->name));
}

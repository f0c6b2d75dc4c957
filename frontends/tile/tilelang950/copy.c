/* copy.c - T.copy and T.dual_copy: the extents of both sides, the halves, and the tails. */
#include "frontends/tile/tilelang950/passes.h"

enum { DST, SRC, SIDES };

typedef struct {
    TileKernel *k;
    Bounds *bounds;
    const Stmt *call;
    const Expr *side[SIDES];
    bool transposed;
    Block *out;
    bool keeps_within; /* tensors, when it is clipped */
} Copy;

static Space space_of(const Copy *c, size_t side)
{
    return c->side[side]->array->space;
}

static void set_extent(Copy *c, size_t side, size_t d, const Expr *extent)
{
    const Expr *region = c->side[side];
    c->side[side] =
        region_of(c->k, region->array, region->args, tl_with(c->k, region->extents, d, extent));
}

/* An element is the start of as much as the other side has. Of a dual copy, UB has half of that. */
static void give_extents(Copy *c)
{
    TileKernel *k = c->k;
    for (size_t side = 0; side < SIDES; side++) {
        const Expr *other = c->side[!side];
        Exprs extents = other->extents;
        if (c->side[side]->kind == EXPR_REGION)
            continue;
        if (call_number(k, c->call, "dual", 0))
            tile_unsupported(k, c->call->loc, "T.dual_copy with an element for a side");
        if (c->transposed)
            extents = EXPRS(k, tl_last(k, &extents, 0), tl_last(k, &extents, 1));
        c->side[side] = tl_resized(k, c->side[side], extents);
    }
}

static bool is_twice(const TileKernel *k, const Expr *whole, const Expr *half)
{
    int64_t gap;
    return linear_is_number(k, OP(k, sub, whole, OP_INT(k, mul, half, 2)), &gap) && gap == 0;
}

/* Counting from the last: the dimension in which UB has half, by the regions or else by the
 * buffers.
 */
static size_t halved_dimension(const Copy *c, const Expr *whole, const Expr *half)
{
    const TileKernel *k = c->k;
    const Exprs *pairs[][2] = {{&whole->extents, &half->extents},
                               {&whole->array->shape, &half->array->shape}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        bool columns = is_twice(k, tl_last(k, pairs[i][0], 0), tl_last(k, pairs[i][1], 0));
        bool rows = is_twice(k, tl_last(k, pairs[i][0], 1), tl_last(k, pairs[i][1], 1));
        if (rows != columns)
            return rows;
    }
    tile_error(k, c->call->loc, "T.dual_copy needs %s to be half of %s, in just one dimension",
               user_name(k, half->array->name), user_name(k, whole->array->name));
}

/* Returns the word for fixpipe if that serves both vector cores. Otherwise each takes its half. */
static const char *split(Copy *c)
{
    TileKernel *k = c->k;
    if ((space_of(c, DST) == MEM_UB) == (space_of(c, SRC) == MEM_UB))
        tile_error(k, c->call->loc, "T.dual_copy needs UB on just one side");
    size_t side = space_of(c, DST) == MEM_UB ? SRC : DST;
    const Expr *whole = c->side[side], *half = c->side[!side];
    size_t back = halved_dimension(c, whole, half), d = whole->args.len - 1 - back;
    if (space_of(c, SRC) == MEM_L0C)
        return back ? "split_m" : "split_n";
    const Expr *extent = tl_last(k, &half->extents, back);
    const Expr *shift = OP(k, mul, expr_op(k, OP_get_subblockid, (Exprs){0}), extent);
    c->side[side] =
        region_of(k, whole->array, tl_with(k, whole->args, d, OP(k, add, whole->args.at[d], shift)),
                  tl_with(k, whole->extents, d, extent));
    return NULL;
}

typedef Vec(size_t) Dimensions;

static Dimensions dimensions_of(const Copy *c, size_t side, size_t last_ones)
{
    Dimensions found = {0};
    const Exprs *extents = &c->side[side]->extents;
    for (size_t d = 0; d < extents->len; d++)
        if (last_ones ? d + last_ones >= extents->len : !expr_is(extents->at[d], 1))
            vec_push(c->k->pool, &found, d);
    if (side == SRC && c->transposed && found.len == 2) {
        size_t first = found.at[0];
        found.at[0] = found.at[1];
        found.at[1] = first;
    }
    return found;
}

static const Expr *lesser(const Copy *c, const Expr *a, const Expr *b)
{
    TileKernel *k = c->k;
    if (expr_equal(a, b) || expr_is(bounds_fold(c->bounds, OP(k, sle, a, b)), 1))
        return a;
    return expr_is(bounds_fold(c->bounds, OP(k, sle, b, a)), 1) ? b : OP(k, min, a, b);
}

/* How much of a dimension lies within the tensor. */
static const Expr *within(const Copy *c, size_t side, size_t d)
{
    TileKernel *k = c->k;
    const Expr *region = c->side[side], *extent = expr_cast(k, DT_S64, region->extents.at[d]);
    if (region->array->space != MEM_GM || !c->keeps_within)
        return extent;
    const Expr *size = expr_cast(k, DT_S64, region->array->shape.at[d]);
    return lesser(c, extent, OP(k, sub, size, region->args.at[d]));
}

static bool is_reshaped(const Copy *c, const Dimensions *dimensions)
{
    const Expr *count = region_count(c->k, c->side[DST]);
    bool differ = dimensions[DST].len != dimensions[SRC].len;
    for (size_t i = 0; !differ && i < dimensions->len; i++)
        differ = !expr_equal(region_extent(c->k, c->side[DST], dimensions[DST].at[i]),
                             region_extent(c->k, c->side[SRC], dimensions[SRC].at[i]));
    return differ && expr_is_number(count, NULL) &&
           expr_equal(count, region_count(c->k, c->side[SRC]));
}

/* Both sides shrink to what each has. Returns whether anything is left, as a condition. */
static const Expr *clip(Copy *c)
{
    TileKernel *k = c->k;
    const Expr *any = expr_int(k, 1);
    Dimensions dimensions[] = {dimensions_of(c, DST, 0), dimensions_of(c, SRC, 0)};
    if (is_reshaped(c, dimensions))
        return any;
    size_t rank = MIN(c->side[DST]->args.len, c->side[SRC]->args.len);
    if (dimensions[DST].len != dimensions[SRC].len)
        for (size_t side = 0; side < SIDES; side++)
            dimensions[side] = dimensions_of(c, side, rank);
    for (size_t side = 0; side < SIDES; side++)
        for (size_t d = 0; d < c->side[side]->args.len; d++)
            if (expr_is(c->side[side]->extents.at[d], 1))
                any = expr_and(k, OP(k, slt, expr_int(k, 0), within(c, side, d)), any);
    for (size_t i = 0; i < dimensions->len; i++) {
        size_t to = dimensions[DST].at[i], from = dimensions[SRC].at[i];
        const Expr *extent = lesser(c, within(c, DST, to), within(c, SRC, from));
        set_extent(c, DST, to, extent);
        set_extent(c, SRC, from, extent);
    }
    return any;
}

static const Expr *is_cut(const Copy *c, const Expr *tile, const Expr *any)
{
    TileKernel *k = c->k;
    const Expr *cut = expr_not(k, any);
    for (size_t d = 0; d < tile->args.len; d++) {
        const Expr *left = region_extent(k, c->side[DST], d), *all = region_extent(k, tile, d);
        cut = expr_equal(left, all) ? cut : expr_or(k, OP(k, slt, left, all), cut);
    }
    return cut;
}

/* What the end of a tensor leaves out is zero in L1, for the cube to multiply, and undefined in UB.
 * Returns the condition that anything is left. */
static const Expr *clip_to_tensors(Copy *c)
{
    TileKernel *k = c->k;
    const Expr *named = c->side[DST];
    clip(c);
    const Expr *tile = c->side[DST];
    c->keeps_within = true;
    const Expr *any = clip(c), *is_tail = is_cut(c, tile, any);
    if (space_of(c, SRC) != MEM_GM || expr_is(is_cut(c, named, any), 0))
        return any;
    uint32_t loc = tile_made_loc(k, c->call->loc, "inside T.copy");
    Block *task = &block_add(k, c->out, stmt_scope(k, c->call->loc, "task"))->body;
    if (!attr_find(&tl_root(k, named->array)->attrs, "filled"))
        block_add(k, task, CALL(k, loc, "tl950.renew", named));
    if (space_of(c, DST) != MEM_L1 || expr_is(is_tail, 0)) {
        c->out = task;
        return any;
    }
    Block *tail = &block_add(k, task, stmt_if(k, loc, is_tail))->body;
    block_add(k, tail, CALL(k, loc, "fill", tile, expr_int(k, 0)));
    if (!tile_is_scheduled(k))
        block_add(k, tail, stmt_barrier(k, loc, PIPE_MTE2));
    return any;
}

/* MTE3 cannot change a layout, so unless the rows were written as fractals, V does that first.
 * Returns the pitch of the fractals. */
static const Expr *make_fractals(Copy *c)
{
    TileKernel *k = c->k;
    const Expr *src = c->side[SRC], *shape = region_whole(k, src->array);
    uint32_t loc = tile_made_loc(k, c->call->loc, "inside the copy to L1");
    Exprs sizes = EXPRS(k, tl_last(k, &shape->extents, 1), tl_last(k, &shape->extents, 0));
    Array *fractals =
        block_buffer(k, c->out, loc, format(k->pool, "%s_nz", user_name(k, src->array->name)),
                     MEM_UB, src->type, sizes);
    fractals->layout = LAYOUT_NZ;
    c->side[SRC] = tl_resized(k, region_whole(k, fractals), src->extents);
    if (attr_find(&src->array->attrs, "compact_nz")) {
        if (!expr_is(region_offset(k, src), 0))
            tile_unsupported(k, c->call->loc, "a copy from the middle of a compact NZ buffer");
        fractals->address = region_address(k, shape);
        return sizes.at[0];
    }
    if (!tile_is_scheduled(k))
        tile_unsupported(k, c->call->loc, "without the scheduler, a copy of rows from UB to L1");
    block_add(k, c->out, CALL(k, loc, "copy", c->side[SRC], src));
    return NULL;
}

void tl950_copy(Bounds *bounds, const Stmt *call, Block *out)
{
    TileKernel *k = bounds->k;
    Copy c = {k,
              bounds,
              call,
              {call->args.at[DST], call->args.at[SRC]},
              call_number(k, call, "transpose", 0) != 0,
              .out = out};
    give_extents(&c);
    const char *dual = call_number(k, call, "dual", 0) ? split(&c) : NULL;
    const Expr *any = dual ? expr_int(k, 1) : clip_to_tensors(&c), *pitch = NULL;
    if (space_of(&c, SRC) == MEM_UB && c.side[DST]->array->layout == LAYOUT_NZ)
        pitch = make_fractals(&c);
    if (!expr_is(any, 1))
        c.out = &block_add(k, c.out, stmt_if(k, call->loc, any))->body;

    Stmt *copy = block_add(k, c.out, CALL(k, call->loc, "copy", c.side[DST], c.side[SRC]));
    static const char *const options[] = {"transpose", "pad", "unit_flag", "subblock"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        call_set_arg(copy, options[i], call_arg(call, options[i]));
    call_set_arg(copy, "dual", dual ? expr_word(k, dual) : NULL);
    call_set_arg(copy, "src_pitch", pitch);
}

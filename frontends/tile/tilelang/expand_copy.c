/* expand_copy.c - T.copy to, from and within UB. */
#include "frontends/tile/tilelang/expand.h"
#include "frontends/tile/tilelang/passes.h"

#include <inttypes.h>

static const Expr *valid_extent(Expander *x, const Expr *gm, size_t d, const char *name)
{
    TileKernel *k = x->k;
    const Expr *size = expr_cast(k, DT_S64, gm->array->shape.at[d]);
    const Expr *left = OP(k, sub, size, gm->args.at[d]), *extent = region_extent(k, gm, d);
    if (expr_is(bounds_fold(&x->bounds, OP(k, sle, extent, left)), 1))
        return extent;
    return tl_let(x, name, OP(k, min, extent, OP_INT(k, max, left, 0)));
}

Clipped tl_clip(Expander *x, const Expr *gm)
{
    size_t last = gm->args.len - 1, row = last - 1;
    for (size_t d = 0; d < last; d++)
        if (!expr_is(gm->extents.at[d], 1))
            row = d;
    const Expr *rows = last > 0 ? valid_extent(x, gm, row, "rows") : expr_int(x->k, 1);
    return (Clipped){rows, valid_extent(x, gm, last, "columns"), row};
}

static const Expr *clipped_region(const TileKernel *k, const Expr *gm, const Clipped *clipped)
{
    Exprs extents = tl_resized(k, gm, EXPRS(k, clipped->columns))->extents;
    return region_of(k, gm->array, gm->args,
                     tl_with(k, extents, clipped->row_dimension, clipped->rows));
}

const Expr *tl_is_tail(const TileKernel *k, const Clipped *clipped, const Expr *rows,
                       const Expr *columns)
{
    return expr_or(k, OP(k, sne, clipped->rows, rows), OP(k, sne, clipped->columns, columns));
}

const Expr *tl_tile_rows(const TileKernel *k, const Expr *region)
{
    const Expr *rows = OP(k, min, tl_dimension(k, region, 1), tl_last(k, &region->extents, 1));
    return rows->kind == EXPR_CONSTANT ? rows : tl_dimension(k, region, 1);
}

static const Expr *tile_columns(const TileKernel *k, const Stmt *move, const Expr *ub)
{
    return expr_int(k,
                    tl_number(k, move, tl_last(k, &ub->extents, 0), "the width of a copy in UB"));
}

/* Rows are as far apart as the region is wide, in whole blocks, however wide the buffer is. Only
 * the PTO target knows better. */
static const Expr *ub_side(Expander *x, const Stmt *move, const Expr *ub, const Clipped *clipped)
{
    TileKernel *k = x->k;
    const Expr *width = tile_columns(k, move, ub), *pitch = tl_padded(k, ub->type, width);
    if (expr_is(clipped->rows, 1))
        return tl_flat(x, ub, clipped->columns);
    if (tl_is_pto(k) && ub->args.len > 1)
        return tl_rows(x, ub, clipped->rows, clipped->columns,
                       tl_padded(k, ub->type, tl_dimension(k, ub, 0)));
    if (!expr_equal(pitch, width)) {
        const Expr *block = tl_padded(k, ub->type, expr_int(k, 1));
        const Expr *gap = OP(k, div, OP(k, sub, width, clipped->columns), block);
        pitch = OP(k, add, tl_padded(k, ub->type, clipped->columns), OP(k, mul, gap, block));
    }
    if (ub->args.len > 1 && !expr_is(tl_tile_rows(k, ub), 1) &&
        !expr_equal(tl_dimension(k, ub, 0), tl_padded(k, ub->type, width)))
        tl_note(k, move->loc,
                format(k->pool,
                       "%s spaces the rows in %s by their width in whole blocks of 32 "
                       "bytes, which is not the width of that buffer",
                       tl_name(k, move), user_name(k, ub->array->name)));
    return tl_rows(x, ub, clipped->rows, clipped->columns, pitch);
}

/* A tail first fills the whole tile, between flags that have the id 0 whoever else is using it. */
static void load(Expander *x, const Stmt *move, const Expr *dst, const Expr *src)
{
    TileKernel *k = x->k;
    Clipped clipped = tl_clip(x, src);
    const Expr *rows = tl_tile_rows(k, dst), *columns = tile_columns(k, move, dst);
    const Expr *to = ub_side(x, move, dst, &clipped), *from = clipped_region(k, src, &clipped);
    const Expr *pad = call_arg(move, "pad"), *is_tail = tl_is_tail(k, &clipped, rows, columns);
    pad = expr_cast(k, dst->type, pad ? pad : expr_int(k, 0));
    Stmt *test = expr_is_number(is_tail, NULL) ? NULL : tl_emit(x, stmt_if(k, x->loc, is_tail));
    if (!expr_is(is_tail, 1)) {
        x->out = test ? &test->other : x->out;
        EMIT_CALL(x, "copy", to, from);
    }
    if (expr_is(is_tail, 0))
        return;
    x->out = test ? &test->body : x->out;
    if (dtypes[dst->type].bits == 16 || dtypes[dst->type].bits == 32) {
        tl_hand_over(x, move, PIPE_MTE2, PIPE_V, 0);
        tl_hand_over(x, move, PIPE_MTE3, PIPE_V, 0);
        const Expr *tile = tl_is_pto(k) ? ub_side(x, move, dst, &(Clipped){rows, columns, 0})
                                        : tl_flat(x, dst, OP(k, mul, rows, columns));
        tl_emit(x, CALL(k, tl_inside(x, move), "fill", tile, pad));
        tl_hand_over(x, move, PIPE_V, PIPE_MTE2, 0);
    }
    call_set_arg(EMIT_CALL(x, "copy", to, from), "pad", pad);
}

static void store(Expander *x, const Stmt *move, const Expr *dst, const Expr *src)
{
    Clipped clipped = tl_clip(x, dst);
    const Expr *from = ub_side(x, move, src, &clipped);
    Stmt *copy = EMIT_CALL(x, "copy", clipped_region(x->k, dst, &clipped), from);
    call_set_arg(copy, "atomic", call_arg(move, "atomic"));
}

/* Without a conversion, only whole blocks are copied. */
static const Expr *copied_of(Expander *x, const Stmt *move, const Expr *count)
{
    TileKernel *k = x->k;
    const Expr *dst = move->args.at[0], *block = tl_padded(k, dst->type, expr_int(k, 1));
    if (dst->type != move->args.at[1]->type)
        return count;
    int64_t lost;
    if (expr_is_number(OP(k, rem, count, block), &lost) && lost != 0)
        tl_note(k, move->loc,
                format(k->pool,
                       "within UB, T.copy moves whole blocks of 32 bytes, and leaves out "
                       "the last %" PRId64 " element%s here",
                       lost, plural((uint64_t)lost)));
    return OP(k, mul, OP(k, div, count, block), block);
}

static void within_ub(Expander *x, const Stmt *move, const Expr *dst, const Expr *src)
{
    TileKernel *k = x->k;
    const Expr *count =
        expr_int(k, tl_number(k, move, region_count(k, dst), "the size of a copy in UB"));
    const Expr *columns = tl_last(k, &src->extents, 0), *rows = tl_last(k, &src->extents, 1);
    const Expr *src_pitch = tl_dimension(k, src, 0);
    const Expr *dst_pitch = tl_dimension(k, dst, 0);
    bool is_dense =
        expr_equal(columns, src_pitch) && expr_equal(tl_last(k, &dst->extents, 0), dst_pitch);
    columns = copied_of(x, move, is_dense ? count : columns);
    bool is_flat = is_dense || expr_is(rows, 1);
    const Expr *to = is_flat ? tl_flat(x, dst, columns) : tl_rows(x, dst, rows, columns, dst_pitch);
    const Expr *from =
        is_flat ? tl_flat(x, src, columns) : tl_rows(x, src, rows, columns, src_pitch);
    EMIT_CALL(x, "copy", to, from);
}

void tl_move(Expander *x, const Stmt *move)
{
    const TileKernel *k = x->k;
    const Expr *dst = move->args.at[0], *src = move->args.at[1];
    Space to = dst->array->space, from = src->array->space;

    if (dst->type != src->type && from != MEM_L0C && (to != MEM_UB || from != MEM_UB))
        tile_error(k, move->loc, "%s cannot convert %s to %s on this path", tl_name(k, move),
                   dtypes[src->type].name, dtypes[dst->type].name);
    if (to == MEM_UB && from == MEM_GM)
        load(x, move, dst, src);
    else if (to == MEM_GM && from == MEM_UB)
        store(x, move, dst, src);
    else if (to == MEM_UB && from == MEM_UB)
        within_ub(x, move, dst, src);
    else
        tl_cube_move(x, move);
}

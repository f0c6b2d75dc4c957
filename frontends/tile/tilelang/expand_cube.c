/* expand_cube.c - T.gemm_v0, T.mma and the copies of the cube core. A matrix in L1 is always taken
 * to be NZ: a layout that the user gives only moves where a slice starts. */
#include "frontends/tile/passes.h"
#include "frontends/tile/tilelang/expand.h"

enum { CHUNK = 128, MAX_SIDE = 1 << 16 };

/* Declares a matrix that lies `skip` elements after the start of the region. */
static Array *matrix(Expander *x, const Expr *start, int64_t skip, TileLayout layout,
                     const Expr *rows, const Expr *columns)
{
    TileKernel *k = x->k;
    Array *view = array_view(k, start, start->type, EXPRS(k, rows, columns), x->loc);
    view->address = OP(k, add, view->address, tl_bytes(k, start->type, expr_int(k, skip)));
    view->layout = layout;
    tl_emit(x, stmt_buffer(k, view));
    return view;
}

static const Expr *corner(const TileKernel *k, Array *array, const Expr *rows, const Expr *columns)
{
    return tl_resized(k, region_whole(k, array), EXPRS(k, rows, columns));
}

static const Expr *in_l0(Expander *x, const Expr *start, const Expr *rows, const Expr *columns)
{
    return region_whole(
        x->k, matrix(x, start, 0, space_layout(x->k, start->array->space), rows, columns));
}

/* An NZ matrix is its own transpose in ZN. The shape is the one that it is stored in. */
static Array *in_l1(Expander *x, const Expr *start, int64_t skip, bool transposes, const Expr *rows,
                    const Expr *columns)
{
    return transposes ? matrix(x, start, skip, LAYOUT_ZN, columns, rows)
                      : matrix(x, start, skip, LAYOUT_NZ, rows, columns);
}

/* A tile that lies wholly outside its tensor is copied in full. */
static Clipped clip_or_full(Expander *x, const Expr *gm, const Expr *rows, const Expr *columns)
{
    TileKernel *k = x->k;
    Clipped clipped = tl_clip(x, gm);
    clipped.rows = tl_let(x, "rows", OP(k, sel, clipped.rows, clipped.rows, rows));
    clipped.columns = tl_let(x, "columns", OP(k, sel, clipped.columns, clipped.columns, columns));
    return clipped;
}

static const Expr *in_gm(Expander *x, const Expr *gm, const Clipped *clipped)
{
    const Expr *pitch = gm->args.len > 1 ? array_stride(x->k, gm->array, clipped->row_dimension)
                                         : tl_dimension(x->k, gm, 0);
    return tl_rows(x, gm, clipped->rows, clipped->columns, pitch);
}

/* Only a tile at the very start of its buffer is cleared for a tail. */
static void load(Expander *x, const Stmt *move, const Expr *dst, const Expr *src)
{
    TileKernel *k = x->k;
    const Expr *rows = tl_dimension(k, dst, 1), *columns = tl_dimension(k, dst, 0);
    Clipped clipped = clip_or_full(x, src, rows, columns);
    Array *tile = matrix(x, dst, 0, LAYOUT_NZ, rows, columns);
    const Expr *is_tail = tl_is_tail(k, &clipped, rows, columns);
    int64_t offset;
    if (!expr_is(is_tail, 0) && linear_is_number(k, tl_offset(k, dst), &offset) && offset == 0) {
        Block *out = x->out;
        x->out = &tl_emit(x, stmt_if(k, x->loc, is_tail))->body;
        tl_emit(x, CALL(k, tl_inside(x, move), "fill", region_whole(k, tile), expr_int(k, 0)));
        tl_hide(x, stmt_barrier(k, tl_inside(x, move), PIPE_MTE2));
        x->out = out;
    }
    const Expr *from = in_gm(x, src, &clipped);
    EMIT_CALL(x, "copy", corner(k, tile, clipped.rows, clipped.columns), from);
}

/* The destination buffer says how much, whatever the regions are. */
static void feed(Expander *x, const Stmt *move, const Expr *dst, const Expr *src)
{
    TileKernel *k = x->k;
    const Expr *rows = tl_dimension(k, dst, 1), *columns = tl_dimension(k, dst, 0);
    Array *from = in_l1(x, src, 0, call_number(k, move, "transpose", 0), tl_dimension(k, src, 1),
                        tl_dimension(k, src, 0));
    const Expr *to = in_l0(x, dst, rows, columns);
    EMIT_CALL(x, "copy", to, corner(k, from, rows, columns));
}

static void drain(Expander *x, const Stmt *move, const Expr *dst, const Expr *src)
{
    TileKernel *k = x->k;
    const Expr *atomic = call_arg(move, "atomic");
    const Expr *rows = atomic ? tl_tile_rows(k, src) : tl_dimension(k, src, 1);
    const Expr *columns = atomic ? tl_last(k, &src->extents, 0) : tl_dimension(k, src, 0);
    Clipped clipped = clip_or_full(x, dst, rows, columns);
    Array *tile = matrix(x, src, 0, LAYOUT_NZ, rows, columns);
    const Expr *to = in_gm(x, dst, &clipped);
    Stmt *copy = EMIT_CALL(x, "copy", to, corner(k, tile, clipped.rows, clipped.columns));
    call_set_arg(copy, "relu", call_arg(move, "relu"));
    call_set_arg(copy, "atomic", atomic);
}

void tl_cube_move(Expander *x, const Stmt *move)
{
    const Expr *dst = move->args.at[0], *src = move->args.at[1];
    Space to = dst->array->space, from = src->array->space;
    if (from == MEM_GM && to == MEM_L1)
        load(x, move, dst, src);
    else if (from == MEM_L1 && (to == MEM_L0A || to == MEM_L0B))
        feed(x, move, dst, src);
    else if (from == MEM_L0C && to == MEM_GM)
        drain(x, move, dst, src);
    else
        tile_error(x->k, move->loc, "%s has no path from %s to %s", tl_name(x->k, move),
                   space_name(x->k, from), space_name(x->k, to));
}

typedef struct {
    const Expr *a, *b, *c, *init;
    bool transposes_a, transposes_b;
    int64_t m, k, n;
} Product;

static int64_t extent_of(const TileKernel *k, const Stmt *call, const Expr *region, size_t back)
{
    int64_t extent =
        tl_number(k, call, tl_last(k, &region->extents, back), "the shape of a matrix");
    if (extent < 1 || extent > MAX_SIDE)
        tile_error(k, call->loc, "a side of a matrix is 1 to %d long", MAX_SIDE);
    return extent;
}

static Product product_of(const TileKernel *k, const Stmt *call, const Space spaces[3])
{
    for (size_t i = 0; i < 3; i++) {
        const Expr *operand = call->args.at[i];
        bool is_matrix = operand->extents.len >= 2;
        for (size_t back = 2; back < operand->extents.len; back++)
            is_matrix = is_matrix && expr_is(tl_last(k, &operand->extents, back), 1);
        if (!is_matrix || operand->array->space != spaces[i])
            tile_error(k, call->loc, "%s needs %s to be one matrix in %s", tl_name(k, call),
                       user_name(k, operand->array->name), space_name(k, spaces[i]));
    }
    const Expr *init = call_arg(call, "init");
    Product p = {call->args.at[0],
                 call->args.at[1],
                 call->args.at[2],
                 init ? init : expr_int(k, 0),
                 call_number(k, call, "transpose_a", 0),
                 .transposes_b = call_number(k, call, "transpose_b", 0)};
    p.m = extent_of(k, call, p.c, 1);
    p.n = extent_of(k, call, p.c, 0);
    p.k = extent_of(k, call, p.a, p.transposes_a);
    if (p.k != extent_of(k, call, p.b, !p.transposes_b) || p.a->type != p.b->type)
        tile_error(k, call->loc, "the operands of %s differ in K or in type", tl_name(k, call));
    return p;
}

void tl_mma(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    Product p = product_of(k, call, (const Space[]){MEM_L0A, MEM_L0B, MEM_L0C});
    const Expr *m = expr_int(k, p.m), *n = expr_int(k, p.n), *depth = expr_int(k, p.k);
    const Expr *a = in_l0(x, p.a, m, depth), *b = in_l0(x, p.b, depth, n);
    const Expr *c = in_l0(x, p.c, m, n);
    EMIT_CALL(x, "mma", c, a, b, p.init);
}

/* One of two slots from the start of L0A or L0B, whatever else lies there and whether or not it
 * fits. The scheduler gets a buffer to place instead. */
static const Expr *slot(Expander *x, Space space, DType type, int64_t skip, const Expr *rows,
                        const Expr *columns)
{
    TileKernel *k = x->k;
    Array **whole = &x->stage[space == MEM_L0B];
    Array *array = *whole;
    if (!array)
        array = array_new(k, space == MEM_L0A ? "gemm_v0_a" : "gemm_v0_b", space, DT_U8, x->loc);
    if (tile_is_scheduled(k)) {
        array->type = type;
        array->shape = EXPRS(k, rows, columns);
        array->layout = space_layout(k, space);
        return region_whole(k, tl_emit(x, stmt_buffer(k, array))->array);
    }
    array->shape = EXPRS(k, expr_int(k, space_capacity(k, space)));
    array->address = expr_int(k, 0);
    *whole = array;
    const Expr *typed = tl_retyped(x, region_whole(k, array), type, expr_int(k, 1));
    return region_whole(k, matrix(x, typed, skip, space_layout(k, space), rows, columns));
}

static void slot_flag(Expander *x, Opcode op, int64_t id)
{
    tl_hide(x, stmt_flag(x->k, x->loc, op, PIPE_M, PIPE_MTE1, expr_int(x->k, id)));
}

/* Where K runs down the rows, a chunk is taken to start 16 elements a row further on, which is
 * right for 16-bit types only. */
static void multiply_chunk(Expander *x, const Stmt *call, const Product *p, int64_t chunk)
{
    TileKernel *k = x->k;
    int64_t done = chunk * CHUNK, turn = chunk % 2;
    const Expr *m = expr_int(k, p->m), *n = expr_int(k, p->n), *all = expr_int(k, p->k);
    const Expr *depth = expr_int(k, MIN(CHUNK, p->k - done));
    Array *a = p->transposes_a ? in_l1(x, p->a, done * FRACTAL_ROWS, true, all, m)
                               : in_l1(x, p->a, done * p->m, false, m, all);
    Array *b = p->transposes_b ? in_l1(x, p->b, done * p->n, true, n, all)
                               : in_l1(x, p->b, done * FRACTAL_ROWS, false, all, n);
    const Expr *left = slot(x, MEM_L0A, p->a->type, turn * p->m * CHUNK, m, depth);
    const Expr *right = slot(x, MEM_L0B, p->b->type, turn * p->n * CHUNK, depth, n);
    slot_flag(x, OP_wait_flag, turn);
    EMIT_CALL(x, "copy", left, corner(k, a, m, depth));
    EMIT_CALL(x, "copy", right, corner(k, b, depth, n));
    tl_hand_over(x, call, PIPE_MTE1, PIPE_M, turn);
    tl_hide(x, stmt_barrier(k, x->loc, PIPE_M));
    EMIT_CALL(x, "mma", p->c, left, right, chunk == 0 ? p->init : expr_int(k, 0));
    slot_flag(x, OP_set_flag, turn);
}

void tl_gemm(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    Product p = product_of(k, call, (const Space[]){MEM_L1, MEM_L1, MEM_L0C});
    if (p.k > CHUNK && dtypes[p.a->type].bits != 16 && (p.transposes_a || !p.transposes_b))
        tl_note(k, call->loc,
                "T.gemm_v0 reads the wrong rows past K = 128 unless its type has 16 bits");
    x->loc = tl_inside(x, call);
    p.c = in_l0(x, p.c, expr_int(k, p.m), expr_int(k, p.n));
    tl_hand_over(x, call, PIPE_MTE2, PIPE_MTE1, 0);
    tl_hand_over(x, call, PIPE_FIX, PIPE_M, 0);
    slot_flag(x, OP_set_flag, 0);
    slot_flag(x, OP_set_flag, 1);
    for (int64_t chunk = 0; chunk * CHUNK < p.k; chunk++)
        multiply_chunk(x, call, &p, chunk);
    slot_flag(x, OP_wait_flag, 0);
    slot_flag(x, OP_wait_flag, 1);
    tl_hand_over(x, call, PIPE_MTE1, PIPE_MTE2, 0);
    tl_hand_over(x, call, PIPE_M, PIPE_FIX, 0);
}

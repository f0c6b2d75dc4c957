/* gemm.c - the layouts of the cube's buffers, and T.gemm. */
#include "frontends/tile/tilelang950/passes.h"

#include "frontends/tile/passes.h"

#include <inttypes.h>

enum { C, A, B, TRANSPOSES = 2, SLOTS = 2, KEEP_FLAG = 2 };

static bool is_transposed(const TileKernel *k, const Stmt *gemm, size_t factor)
{
    return tl_number(k, gemm, gemm->args.at[factor + TRANSPOSES], "whether to transpose") != 0;
}

static Exprs swapped(const TileKernel *k, Exprs list)
{
    if (list.len < 2)
        return list;
    size_t last = list.len - 1;
    return tl_with(k, tl_with(k, list, last, list.at[last - 1]), last - 1, list.at[last]);
}

static bool is_flipped(const Array *array)
{
    return array && attr_find(&array->attrs, "flipped");
}

static const Expr *flip(void *k, const Expr *node)
{
    if (!is_flipped(node->array))
        return node;
    return expr_access(k, node->kind, node->array, swapped(k, node->args),
                       swapped(k, node->extents));
}

/* A factor in L0 is declared as it is stored, so a transposed one has its axes exchanged here. */
static void flip_factors(TileKernel *k, const Block *all)
{
    for (int checks = 0; checks < 2; checks++)
        vec_each (at, all)
            for (size_t i = A; i <= B && is_call(*at, "tl950.gemm"); i++) {
                Array *array = (*at)->args.at[i]->array;
                if (array->space == MEM_L1 || is_transposed(k, *at, i) == is_flipped(array))
                    continue;
                if (!checks && !is_flipped(array)) {
                    attr_set(k, &array->attrs, "flipped", expr_int(k, 1));
                    array->shape = swapped(k, array->shape);
                } else if (checks) {
                    tile_unsupported(k, (*at)->loc, "using %s both transposed and not",
                                     user_name(k, array->name));
                }
            }
    block_map(k, &k->body, flip, k);
    vec_each (at, all)
        if (is_call(*at, "tl950.copy") && is_flipped((*at)->args.at[0]->array))
            call_set_arg(*at, "transpose", expr_int(k, !call_number(k, *at, "transpose", 0)));
}

void tl950_lay_out(TileKernel *k)
{
    Block all = block_all(k, &k->body);
    flip_factors(k, &all);
    vec_each (at, &all) {
        Array *array = (*at)->kind == STMT_BUFFER ? (*at)->array : NULL;
        if (array && array_is_on_chip(array) && array->space != MEM_UB && array->shape.len > 1)
            array->layout = space_layout(k, array->space);
    }
}

/* The extent of a factor along K or across it; or, if that varies, the most that it can be. */
static int64_t side(const TileKernel *k, const Stmt *gemm, size_t factor, bool along_k)
{
    const Expr *region = gemm->args.at[factor];
    bool as_written = region->array->space == MEM_L1 && is_transposed(k, gemm, factor);
    size_t back = ((factor == B) == along_k) != as_written;
    const Expr *extent = tl_last(k, &region->extents, back);
    return tl_number(k, gemm,
                     extent->kind == EXPR_CONSTANT ? extent : tl_dimension(k, region, back),
                     "the shape of a matrix");
}

static void check_operands(const TileKernel *k, const Stmt *gemm)
{
    const Expr *const *x = gemm->args.at;
    Space a = x[A]->array->space, b = x[B]->array->space;
    if (x[C]->array->space != MEM_L0C ||
        !((a == MEM_L1 && b == MEM_L1) || (a == MEM_L0A && b == MEM_L0B)))
        tile_error(k, gemm->loc, "T.gemm takes A and B from L1, or from L0A and L0B, and C in L0C");
    int64_t m = side(k, gemm, A, false), n = side(k, gemm, B, false), rows = m, columns = n;
    int64_t depth = side(k, gemm, A, true), other = side(k, gemm, B, true);
    expr_is_number(tl_last(k, &x[C]->extents, 1), &rows);
    expr_is_number(tl_last(k, &x[C]->extents, 0), &columns);
    if (depth != other || rows != m || columns != n || m <= 0 || n <= 0 || depth <= 0)
        tile_error(k, gemm->loc,
                   "T.gemm cannot multiply %" PRId64 " x %" PRId64 " by %" PRId64 " x %" PRId64
                   " into %" PRId64 " x %" PRId64,
                   m, depth, other, n, rows, columns);
}

/* As much of K as fits in one slot of L0A and of L0B. */
static int64_t chunk_of(const TileKernel *k, const Stmt *gemm)
{
    const Array *a = gemm->args.at[A]->array;
    int64_t unit = MAX(FRACTAL_ROWS, array_c0(a)), depth = side(k, gemm, A, true);
    int64_t across = MAX(side(k, gemm, A, false), side(k, gemm, B, false));
    int64_t unit_bytes = (across + unit - 1) / unit * unit * unit * dtypes[a->type].bits / 8;
    int64_t most = space_capacity(k, MEM_L0A) / SLOTS / unit_bytes * unit;
    if (most == 0)
        tile_error(k, gemm->loc, "the matrices of this T.gemm are too large for L0");
    for (int64_t chunk = most; chunk > 0; chunk -= unit)
        if (depth % chunk == 0)
            return chunk;
    return MIN(most, (depth + unit - 1) / unit * unit);
}

typedef struct {
    TileKernel *k;
    const Stmt *gemm;
    uint32_t loc;
    int64_t chunk;
    const Expr *start, *depth, *slot; /* of the chunk in hand */
    Block *out;
} Chunks;

/* Without the scheduler, the slots are the halves of L0, whatever else lies there. */
static Array *room_for(const Chunks *c, size_t factor)
{
    TileKernel *k = c->k;
    Space space = factor == A ? MEM_L0A : MEM_L0B;
    const char *name =
        format(k->pool, "%s_l0", user_name(k, c->gemm->args.at[factor]->array->name));
    Exprs shape = EXPRS(k, expr_int(k, side(k, c->gemm, factor, false)), expr_int(k, c->chunk));
    Array *house = NULL;
    if (!tile_is_scheduled(k)) {
        const Expr *half = expr_int(k, space_capacity(k, space) / SLOTS);
        house =
            block_buffer(k, c->out, c->loc, name, space, DT_U8, EXPRS(k, expr_int(k, SLOTS), half));
        house->address = expr_int(k, 0);
    }
    Array *room = block_buffer(k, c->out, c->loc, name, space, c->gemm->args.at[factor]->type,
                               factor == A ? shape : swapped(k, shape));
    room->layout = space_layout(k, space);
    if (house)
        room->address = region_address(k, element_of(k, house, EXPRS(k, c->slot, expr_int(k, 0))));
    else
        attr_set(k, &room->attrs, "max_versions", expr_int(k, SLOTS));
    return room;
}

static const Expr *load(const Chunks *c, size_t factor)
{
    TileKernel *k = c->k;
    const Expr *whole = c->gemm->args.at[factor];
    bool transposed = is_transposed(k, c->gemm, factor);
    size_t axis = whole->args.len - 1 - ((factor == B) != transposed);
    const Expr *part = region_of(
        k, whole->array, tl_with(k, whole->args, axis, OP(k, add, whole->args.at[axis], c->start)),
        tl_with(k, whole->extents, axis, c->depth));
    Exprs extents = transposed ? swapped(k, part->extents) : part->extents;
    const Expr *room = tl_resized(k, region_whole(k, room_for(c, factor)), extents);
    call_set_arg(block_add(k, c->out, CALL(k, c->loc, "copy", room, part)), "transpose",
                 expr_int(k, transposed));
    return room;
}

static void mutex(const Chunks *c, const char *name, Pipe pipe)
{
    TileKernel *k = c->k;
    if (!tile_is_scheduled(k))
        block_add(k, c->out, CALL(k, c->loc, name, expr_word(k, pipe_name(pipe)), c->slot));
}

static void multiply_from_l1(TileKernel *k, const Stmt *gemm, Block *out)
{
    const Expr *a = gemm->args.at[A], *depth = tl_last(k, &a->extents, is_transposed(k, gemm, A));
    Chunks c = {k, gemm, tile_made_loc(k, gemm->loc, "inside T.gemm"), chunk_of(k, gemm),
                .out = out};
    const Expr *size = expr_int(k, c.chunk), *count = expr_ceil_div(k, depth, size);
    const Expr *turn = expr_int(k, 0);
    if (!expr_is(count, 1)) {
        Stmt *loop = block_add(k, out, stmt_for(k, c.loc, "chunk", count));
        turn = expr_var(k, loop->var);
        c.out = &loop->body;
    }
    c.start = OP(k, mul, turn, size);
    c.depth =
        expr_is(OP(k, rem, depth, size), 0) ? size : OP(k, min, size, OP(k, sub, depth, c.start));
    c.slot = OP_INT(k, rem, turn, SLOTS);

    mutex(&c, "isa.get_buf", PIPE_MTE1);
    const Expr *left = load(&c, A), *right = load(&c, B), *flag = call_arg(gemm, "unit_flag");
    mutex(&c, "isa.rls_buf", PIPE_MTE1);
    mutex(&c, "isa.get_buf", PIPE_M);
    if (flag)
        flag = OP(k, sel, OP(k, slt, OP_INT(k, add, turn, 1), count),
                  OP_INT(k, and, flag, KEEP_FLAG), flag);
    const Expr *init = expr_and(k, expr_not(k, turn), call_arg(gemm, "init"));
    block_add(k, c.out, CALL(k, c.loc, "mma", gemm->args.at[C], left, right, init, NULL, flag));
    mutex(&c, "isa.rls_buf", PIPE_M);
}

void tl950_gemm(TileKernel *k, const Stmt *call, Block *out)
{
    const Expr *const *x = call->args.at;
    for (size_t i = C; i <= B; i++)
        if (x[i]->extents.len < 2)
            tile_error(k, call->loc, "T.gemm takes matrices");
    check_operands(k, call);
    if (x[A]->array->space == MEM_L1)
        multiply_from_l1(k, call, out);
    else
        block_add(k, out,
                  CALL(k, call->loc, "mma", x[C], x[A], x[B], call_arg(call, "init"), NULL,
                       call_arg(call, "unit_flag")));
}

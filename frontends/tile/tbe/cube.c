/* cube.c - TBE's matrix products, which hide their loads into L0. */
#include "frontends/tile/tbe/tbe.h"

enum { L0_BYTES = 32 << 10, TILE = 128 }; /* half of L0A or L0B; a side of the DSL's tiles */

static const Expr *matrix(TileKernel *k, Block *out, uint32_t loc, Space space, DType type,
                          int64_t rows, int64_t columns)
{
    const Expr *all = tbe_buffer(k, out, loc, space_name(k, space), space, type, rows, columns);
    all->array->layout = space_layout(k, space);
    return all;
}

/* A matrix of that shape, packed from the start of a region. */
static const Expr *packed(TileKernel *k, Block *out, uint32_t loc, const Expr *start,
                          TileLayout layout, const Expr *rows, const Expr *columns)
{
    Array *view = array_view(k, start, start->type, EXPRS(k, rows, columns), loc);
    view->layout = layout;
    block_add(k, out, stmt_buffer(k, view));
    return region_whole(k, view);
}

/* Loads a bias from L1, in which there must be room for whole units of 64 bytes. */
static const Expr *bias_table(TileKernel *k, Block *out, uint32_t loc, const Expr *bias, DType type,
                              int64_t n)
{
    const Expr *table =
        tbe_buffer(k, out, loc, "bias", MEM_BT, type, 1, (int64_t)round_up((uint64_t)n, 32));
    table = tbe_corner(k, table, expr_int(k, 1), region_count(k, bias));
    block_add(k, out, CALL(k, loc, "copy", table, bias));
    return table;
}

static void load_window(TileKernel *k, Block *out, const Stmt *call, const Expr *dst, Cut terms)
{
    static const char *const passed[] = {"channels", "stride_w",   "stride_h",  "filter_w",
                                         "filter_h", "dilation_w", "dilation_h"};
    Stmt *task = block_add(k, out, stmt_scope(k, call->loc, "task"));
    block_add(k, &task->body, CALL(k, call->loc, "isa.set_fmatrix", call_arg(call, "fmatrix")));
    block_add(k, &task->body, CALL(k, call->loc, "isa.set_padding", call_arg(call, "padding")));
    Stmt *load = CALL(k, call->loc, "isa.img2colv2_cbuf_to_ca", dst, call_arg(call, "a"),
                      terms.extent, call_arg(call, "m"), terms.start);
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        call_set_arg(load, passed[i], call_arg(call, passed[i]));
    call_set_arg(load, "type",
                 expr_word(k, dtype_size(dst->type) == 1   ? "b8"
                              : dtype_size(dst->type) == 2 ? "b16"
                                                           : "b32"));
    block_add(k, &task->body, load);
}

static int64_t size_of(const TileKernel *k, const Stmt *call, const char *name)
{
    int64_t size = call_number(k, call, name, 0);
    if (size < 1 || size > UINT16_MAX)
        tile_error(k, call->loc, "%s must be 1 to 65535", name);
    return size;
}

/* The terms go through L0 in as few parts as fit. */
void tik_expand(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    (void)context;
    if (!is_call(stmt, "tik.matmul") && !is_call(stmt, "tik.conv2d")) {
        block_add(k, out, stmt);
        return;
    }
    uint32_t loc = stmt->loc;
    const Expr *a = call_arg(stmt, "a"), *bias = call_arg(stmt, "bias"), *counter;
    int64_t m = size_of(k, stmt, "m"), terms = size_of(k, stmt, "k"), n = size_of(k, stmt, "n");
    int64_t longest = (int64_t)round_up((uint64_t)MAX(m, n), FRACTAL_ROWS);
    int64_t step = MIN(MAX(L0_BYTES / BLOCK / longest, 1) * array_c0(a->array), terms);
    const Expr *rows = expr_int(k, m), *columns = expr_int(k, n), *zero = expr_int(k, 0);
    out = &block_add(k, out, stmt_scope(k, loc, "product"))->body;
    const Expr *c = packed(k, out, loc, call_arg(stmt, "c"), LAYOUT_NZ, rows, columns);
    const Expr *a1 = packed(k, out, loc, a, LAYOUT_NZ, rows, expr_int(k, terms));
    const Expr *b1 =
        packed(k, out, loc, call_arg(stmt, "b"), LAYOUT_ZN, expr_int(k, terms), columns);
    bias = bias ? bias_table(k, out, loc, bias, c->type, n) : NULL;
    Stmt *loop = stmt_for(k, loc, "part", expr_ceil_div(k, expr_int(k, terms), expr_int(k, step)));
    Block *body = &block_add(k, out, loop)->body;
    if (step < terms && longest * BLOCK <= L0_BYTES)
        attr_set(k, &loop->attrs, "threads", expr_int(k, 2));
    counter = expr_var(k, loop->var);
    Cut cut = tbe_cut(k, body, loc, &counter, terms, step);
    const Expr *a0 = packed(k, body, loc, matrix(k, body, loc, MEM_L0A, a->type, m, step),
                            LAYOUT_ZZ, rows, cut.extent);
    const Expr *b0 = packed(k, body, loc, matrix(k, body, loc, MEM_L0B, a->type, step, n),
                            LAYOUT_ZN, cut.extent, columns);
    if (is_call(stmt, "tik.conv2d"))
        load_window(k, body, stmt, a0, cut);
    else
        block_add(k, body,
                  CALL(k, loc, "copy", a0,
                       region_of(k, a1->array, EXPRS(k, zero, cut.start), a0->extents)));
    block_add(
        k, body,
        CALL(k, loc, "copy", b0, region_of(k, b1->array, EXPRS(k, cut.start, zero), b0->extents)));
    block_add(k, body,
              CALL(k, loc, "mma", c, a0, b0,
                   expr_and(k, call_arg(stmt, "init"), expr_not(k, cut.start)), bias));
}

/* One matrix of a batch, as the last two dimensions of a view. */
static const Expr *part_of(TileKernel *k, Block *out, uint32_t loc, Array *tensor,
                           const Expr *batch, Cut rows, Cut columns)
{
    size_t rank = tensor->shape.len;
    const Expr *all = region_whole(k, tensor);
    const Expr *size = expr_int(k, tbe_size(k, tensor, rank - 2) * tbe_size(k, tensor, rank - 1));
    const Expr *batches = OP(k, div, region_count(k, all), size);
    Array *view =
        array_view(k, all, tensor->type,
                   EXPRS(k, batches, tensor->shape.at[rank - 2], tensor->shape.at[rank - 1]), loc);
    block_add(k, out, stmt_buffer(k, view));
    return region_of(
        k, view, EXPRS(k, expr_is(batches, 1) ? expr_int(k, 0) : batch, rows.start, columns.start),
        EXPRS(k, expr_int(k, 1), rows.extent, columns.extent));
}

/* Rows and columns are multiplied in the whole squares in which they are transposed. What that
 * adds to the result is not stored. */
static const Expr *in_squares(const TileKernel *k, const Expr *extent, DType type)
{
    return expr_round_up(k, extent, dtype_size(type) == 1 ? 2 * FRACTAL_ROWS : FRACTAL_ROWS);
}

/* A tile of a or b, from GM by way of L1. */
static const Expr *fetched(TileKernel *k, Block *out, const Stmt *node, bool is_a,
                           const Expr *batch, Cut rows, Cut columns)
{
    uint32_t loc = node->loc;
    Array *tensor = call_arg(node, is_a ? "a" : "b")->array;
    bool turns = call_number(k, node, is_a ? "turn_a" : "turn_b", 0);
    const Expr *src =
        part_of(k, out, loc, tensor, batch, turns ? columns : rows, turns ? rows : columns);
    const Expr *staged = tbe_corner(k, matrix(k, out, loc, MEM_L1, tensor->type, TILE, TILE),
                                    src->extents.at[1], src->extents.at[2]);
    const Expr *room = matrix(k, out, loc, is_a ? MEM_L0A : MEM_L0B, tensor->type, TILE, TILE);
    const Expr *dst =
        packed(k, out, loc, room, room->array->layout, in_squares(k, rows.extent, room->type),
               in_squares(k, columns.extent, room->type));
    block_add(k, out, CALL(k, loc, "copy", staged, src));
    block_add(k, out,
              CALL(k, loc, "copy", tbe_corner(k, dst, rows.extent, columns.extent), staged, NULL,
                   expr_int(k, turns)));
    return is_a ? tbe_corner(k, dst, dst->extents.at[0], columns.extent)
                : tbe_corner(k, dst, rows.extent, dst->extents.at[1]);
}

static const Expr *fetched_bias(TileKernel *k, Block *out, const Stmt *node, Cut columns,
                                DType type)
{
    Array *tensor = call_arg(node, "bias")->array;
    const Expr *staged = tbe_buffer(k, out, node->loc, "bias", MEM_L1, tensor->type, 1, TILE);
    staged = tbe_corner(k, staged, expr_int(k, 1), columns.extent);
    block_add(k, out,
              CALL(k, node->loc, "copy", staged,
                   region_of(k, tensor, EXPRS(k, columns.start), EXPRS(k, columns.extent))));
    return bias_table(k, out, node->loc, staged, type, TILE);
}

void tbe_matmul(TileKernel *k, const Stmt *node, Block *out)
{
    uint32_t loc = node->loc;
    Array *dst = node->args.at[0]->array, *a = call_arg(node, "a")->array;
    const Expr *task, *bias = call_arg(node, "bias");
    int64_t count;
    if (MIN(MIN(dst->shape.len, a->shape.len), call_arg(node, "b")->args.len) < 2 ||
        (bias && bias->args.len != 1) ||
        !expr_is_number(region_count(k, node->args.at[0]), &count) || count < 1)
        tile_error(k, loc, "a matmul takes matrices of constant shapes, and a vector for a bias");
    int64_t m = tbe_size(k, dst, dst->shape.len - 2), n = tbe_size(k, dst, dst->shape.len - 1);
    int64_t terms = tbe_size(k, a, a->shape.len - 1 - (call_number(k, node, "turn_a", 0) != 0));
    int64_t tiles = (int64_t)(ceil_div((uint64_t)m, TILE) * ceil_div((uint64_t)n, TILE));
    out = tbe_share(k, out, loc, count / (m * n) * tiles, &task);
    Cut columns = tbe_cut(k, out, loc, &task, n, TILE), rows = tbe_cut(k, out, loc, &task, m, TILE);
    DType sum = dtype_is_float(a->type) ? DT_F32 : DT_S32;
    const Expr *c =
        packed(k, out, loc, matrix(k, out, loc, MEM_L0C, sum, TILE, TILE), LAYOUT_NZ,
               in_squares(k, rows.extent, a->type), in_squares(k, columns.extent, a->type));
    bias = bias ? fetched_bias(k, out, node, columns, sum) : NULL;
    Stmt *loop = block_add(
        k, out, stmt_for(k, loc, "part", expr_ceil_div(k, expr_int(k, terms), expr_int(k, TILE))));
    const Expr *counter = expr_var(k, loop->var), *is_first = expr_not(k, counter);
    Cut cut = tbe_cut(k, &loop->body, loc, &counter, terms, TILE);
    const Expr *a0 = fetched(k, &loop->body, node, true, task, rows, cut);
    const Expr *b0 = fetched(k, &loop->body, node, false, task, cut, columns);
    block_add(k, &loop->body, CALL(k, loc, "mma", c, a0, b0, is_first, bias));
    const Expr *result = part_of(k, out, loc, dst, task, rows, columns);
    block_add(k, out, CALL(k, loc, "copy", result, tbe_corner(k, c, rows.extent, columns.extent)));
}

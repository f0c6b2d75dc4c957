/* passes.c - TBE's operations, the order of its passes, and what they all use. */
#include "frontends/tile/languages.h"
#include "frontends/tile/tbe/tbe.h"

// clang-format off
static const TileOp tbe_ops[] = {
    {"tbe.map",       "dst:w op:k a:x b:x? mode:k?",              PIPE_V, NULL, NODE_MAP,       NULL},
    {"tbe.choose",    "dst:w mode:k left:r right:x a:x b:x",      PIPE_V, NULL, NODE_CHOOSE,    NULL},
    {"tbe.broadcast", "dst:w src:r",                              PIPE_V, NULL, NODE_BROADCAST, NULL},
    {"tbe.reshape",   "dst:w src:r",                              PIPE_V, NULL, NODE_RESHAPE,   NULL},
    {"tbe.reduce",    "dst:w src:r op:k axes:v",                  PIPE_V, NULL, NODE_REDUCE,    NULL},
    {"tbe.matmul",    "dst:w a:r b:r bias:r? turn_a:v turn_b:v",  PIPE_M, NULL, NODE_MATMUL,    NULL},

    {"tik.matmul", "c:u a:r b:r bias:r? init:v m:v k:v n:v", PIPE_M, NULL, 0, NULL},
    {"tik.conv2d", "c:u a:r b:r bias:r? init:v m:v k:v n:v fmatrix:v padding:v channels:v stride_w:v "
                   "stride_h:v filter_w:v filter_h:v dilation_w:v dilation_h:v", PIPE_M, NULL, 0, NULL},
    {0},
};
// clang-format on

const TileOp *const tbe_tables[] = {tbe_ops, NULL};

int64_t tbe_size(const TileKernel *k, const Array *array, size_t dimension)
{
    int64_t size;
    if (!expr_is_number(array->shape.at[dimension], &size) || size < 1 || size > INT32_MAX)
        tile_error(k, array->loc, "each size of %s must be a constant from 1 to 2^31 - 1",
                   user_name(k, array->name));
    return size;
}

const Expr *tbe_buffer(TileKernel *k, Block *out, uint32_t loc, const char *name, Space space,
                       DType type, int64_t rows, int64_t columns)
{
    Exprs shape = EXPRS(k, expr_int(k, rows), expr_int(k, columns));
    return region_whole(k, block_buffer(k, out, loc, name, space, type, shape));
}

const Expr *tbe_corner(const TileKernel *k, const Expr *region, const Expr *rows,
                       const Expr *columns)
{
    return region_of(k, region->array, EXPRS(k, expr_int(k, 0), expr_int(k, 0)),
                     EXPRS(k, rows, columns));
}

static const Expr *named(TileKernel *k, Block *out, uint32_t loc, const char *name,
                         const Expr *value)
{
    return expr_is_number(value, NULL) ? value : block_let(k, out, loc, name, value);
}

Block *tbe_share(TileKernel *k, Block *out, uint32_t loc, int64_t tasks, const Expr **task)
{
    const Expr *block = expr_op(k, OP_get_block_idx, (Exprs){0});
    const Expr *blocks = expr_op(k, OP_get_block_num, (Exprs){0});
    const Expr *trips = expr_ceil_div(k, OP(k, sub, expr_int(k, tasks), block), blocks);
    Stmt *loop = block_add(k, out, stmt_for(k, loc, "turn", trips));
    *task = named(k, &loop->body, loc, "task",
                  OP(k, add, OP(k, mul, expr_var(k, loop->var), blocks), block));
    return &loop->body;
}

Cut tbe_cut(TileKernel *k, Block *out, uint32_t loc, const Expr **counter, int64_t size,
            int64_t tile)
{
    int64_t tiles = (int64_t)ceil_div((uint64_t)size, (uint64_t)tile);
    if (tiles == 1)
        return (Cut){expr_int(k, 0), expr_int(k, size)};
    const Expr *start =
        named(k, out, loc, "start", OP_INT(k, mul, OP_INT(k, rem, *counter, tiles), tile));
    const Expr *rest = OP_INT(k, min, OP(k, sub, expr_int(k, size), start), tile);
    *counter = OP_INT(k, div, *counter, tiles);
    return (Cut){start, size % tile ? named(k, out, loc, "extent", rest) : expr_int(k, tile)};
}

static void add_barrier(TileKernel *k, Block *out, uint32_t loc)
{
    const Expr *zero = expr_int(k, 0);
    block_add(k, out, CALL(k, loc, "isa.ffts_cross_core_sync", expr_word(k, "MTE3"), zero, zero));
    block_add(k, out, CALL(k, loc, "isa.wait_flag_dev", zero));
}

/* A tensor between operations remains, as a workspace, only where fusion ended. */
static void drop_temporaries(TileKernel *k)
{
    const bool *is_used = kernel_mentions(k);
    size_t kept = 0;
    vec_each (param, &k->params)
        if (!param->array || is_used[param->array->id] ||
            !attr_find(&param->array->attrs, "temporary"))
            k->params.at[kept++] = *param;
    k->params.len = kept;
}

/* Stages on the vector cores meet at barriers. With a matmul among them there is one block, whose
 * two cores the scheduler orders. */
static void compile_graph(TileKernel *k)
{
    Stages stages = tbe_fuse(k);
    bool has_cube = false, has_vector = false, waits = false;
    vec_each (stage, &stages) {
        has_cube |= (*stage)->product != NULL;
        has_vector |= !(*stage)->product;
        waits |= (*stage)->waits;
    }
    k->kind = has_cube ? (has_vector ? KERNEL_MIX_1_1 : KERNEL_AIC)
              : waits  ? KERNEL_MIX_0_1
                       : KERNEL_AIV;
    k->body = (Block){0};
    vec_each (at, &stages) {
        if ((*at)->waits && !has_cube)
            add_barrier(k, &k->body, (*at)->loc);
        if ((*at)->product)
            tbe_matmul(k, (*at)->product, &k->body);
        else
            tbe_tile(k, *at, &k->body);
    }
    drop_temporaries(k);
    tile_pass_done(k, "FuseAndTile");
}

void tbe_passes(TileKernel *k)
{
    if (attr_number(k, &k->attrs, "graph", 0)) {
        compile_graph(k);
        return;
    }
    block_rewrite(k, &k->body, tik_expand, NULL);
    tile_pass_done(k, "ExpandMatrixCalls");
    tik_place(k);
    tile_pass_done(k, "PlaceByScope");
}

/* arrange.c - the operations that reduce, repeat or rearrange elements. */
#include "frontends/lib/arrange.h"
#include "frontends/lib/reduce.h"
#include "frontends/tile/linear.h"
#include "frontends/tile/ops/nest.h"
#include "frontends/tile/ops/tables.h"

static void need_types(const Lowering *l, const Stmt *call, const char *types)
{
    need_ub(l->k, call);
    need_type(l->k, call, call->args.at[DST]->type, types);
    need_same_type(l->k, call, call->args.at[DST], call->args.at[SRC]);
}

static Nest loose_nest(const TileKernel *k, const Stmt *call)
{
    Nest nest = {
        {call->args.at[DST], call->args.at[SRC]}, .repeats = call->op->variant, .is_loose = true};
    nest_line_up(k, call, &nest);
    return nest;
}

static void move(const Slab *s, const void *context)
{
    (void)context;
    Operand apart = lower_stride(s->l, nest_columns(s->nest)->strides[SRC]);
    vec_move(s->l->c, s->call->args.at[DST]->type, s->grid, s->rows[DST], s->rows[SRC], apart,
             lower_scratch(s->l, s->call));
}

static int64_t move_scratch(const TileKernel *k, const Stmt *call)
{
    (void)k;
    (void)call;
    return MOVE_SCRATCH;
}

static void lower_move(Lowering *l, const Stmt *call)
{
    need_types(l, call, WORD_TYPES);
    Nest nest = loose_nest(l->k, call);
    nest_run(l, call, &nest, move, NULL);
}

static void repeat_row(const Slab *s, const void *context)
{
    (void)context;
    vec_copy(s->l->c, s->call->args.at[DST]->type, s->grid, s->rows[DST], s->rows[SRC]);
}

static void repeat_column(const Slab *s, const void *context)
{
    (void)context;
    vec_spread(s->l->c, s->call->args.at[DST]->type, s->grid, s->rows[DST], s->rows[SRC],
               lower_scratch(s->l, s->call));
}

static NestBody *broadcast_body(const Nest *nest)
{
    const Expr *apart = nest_columns(nest)->strides[SRC];
    if (nest_is_ragged(nest, DST))
        return move;
    if (nest_is_column(nest, SRC))
        return repeat_column;
    bool is_packed = expr_is(apart, dtypes[nest->regions[SRC]->type].bits);
    return is_packed && !nest_is_ragged(nest, SRC) ? repeat_row : move;
}

static int64_t broadcast_scratch(const TileKernel *k, const Stmt *call)
{
    Nest nest = loose_nest(k, call);
    NestBody *body = broadcast_body(&nest);
    return body == move         ? MOVE_SCRATCH
           : body == repeat_row ? 0
                                : spread_scratch(k, nest.regions[DST]);
}

static void lower_broadcast(Lowering *l, const Stmt *call)
{
    need_types(l, call, WORD_TYPES " s8 u8");
    Nest nest = loose_nest(l->k, call);
    NestBody *body = broadcast_body(&nest);
    const Axis *rows = nest_columns(&nest) - 1;
    bool is_scattered =
        body == repeat_column && !expr_is(rows->extent, 1) && !expr_is(rows->strides[SRC], 8);
    if (dtype_size(nest.regions[DST]->type) == 1 && (body == move || is_scattered))
        tile_error(l->k, l->loc,
                   "to broadcast 8-bit elements, rows must start a multiple of 32 bytes apart and "
                   "a column must be contiguous");
    nest_run(l, call, &nest, body, NULL);
}

/* The last two dimensions of a region, whose others must have an extent of 1. */
typedef struct {
    const Expr *extents[2], *strides[2]; /* in elements */
    int64_t limits[2];
} Plane;

static Plane plane_of(const TileKernel *k, const Stmt *call, const Expr *region)
{
    const Expr *one = expr_int(k, 1);
    Plane plane = {{one, one}, {expr_int(k, 0), one}, {1, 1}};
    size_t rank = region->args.len;
    for (size_t d = 0; d < rank; d++) {
        if (array_is_fractal(region->array) || (d + 2 < rank && extent_limit(k, region, d) != 1))
            tile_error(k, call->loc, "%s takes one matrix that is not in fractals, which %s is not",
                       call->op->name, user_name(k, region->array->name));
        if (d + 2 < rank)
            continue;
        plane.extents[d + 2 - rank] = region_extent(k, region, d);
        plane.strides[d + 2 - rank] = array_stride(k, region->array, d);
        plane.limits[d + 2 - rank] = extent_limit(k, region, d);
    }
    return plane;
}

static bool has_packed_rows(const Plane *plane)
{
    return expr_is(plane->strides[1], 1) || plane->limits[1] == 1;
}

/* Packed, and not known to be out of alignment. */
static bool has_plain_rows(const Plane *plane, DType type)
{
    int64_t stride;
    return has_packed_rows(plane) &&
           (plane->limits[0] == 1 || !expr_is_number(plane->strides[0], &stride) ||
            stride * dtype_size(type) % BLOCK == 0);
}

static Grid lower_grid(Lowering *l, const Plane *plane)
{
    return (Grid){lower_extent(l, plane->extents[0]), lower_extent(l, plane->extents[1])};
}

static Operand lower_step(Lowering *l, const Expr *region, const Expr *stride)
{
    return code_bytes(l->c, lower_index(l, stride), region->type);
}

static Rows lower_rows(Lowering *l, const Expr *region, const Expr *stride)
{
    return (Rows){lower_address(l, region), lower_step(l, region, stride), false};
}

static void need_equal(const Lowering *l, const Stmt *call, const Expr *a, const Expr *b)
{
    int64_t x, y;
    if (linear_is_number(l->k, a, &x) && linear_is_number(l->k, b, &y) && x != y)
        refuse_shapes(l->k, call);
}

static bool is_in_tiles(const TileKernel *k, const Stmt *call)
{
    DType type = call->args.at[SRC]->type;
    Plane dst = plane_of(k, call, call->args.at[DST]), src = plane_of(k, call, call->args.at[SRC]);
    int64_t rows, columns;
    return linear_is_number(k, src.extents[0], &rows) &&
           linear_is_number(k, src.extents[1], &columns) &&
           transposes_in_tiles(type, rows, columns) && has_plain_rows(&src, type) &&
           has_plain_rows(&dst, type) && expr_is_number(src.strides[0], NULL) &&
           expr_is_number(dst.strides[0], NULL);
}

static int64_t transpose_scratch(const TileKernel *k, const Stmt *call)
{
    return is_in_tiles(k, call) ? 0 : MOVE_SCRATCH;
}

static void lower_transpose(Lowering *l, const Stmt *call)
{
    const Expr *to = call->args.at[DST], *from = call->args.at[SRC];
    bool in_tiles = is_in_tiles(l->k, call);
    need_types(l, call, in_tiles ? WORD_TYPES " s8 u8" : WORD_TYPES);
    Plane dst = plane_of(l->k, call, to), src = plane_of(l->k, call, from);
    need_equal(l, call, dst.extents[0], src.extents[1]);
    need_equal(l, call, dst.extents[1], src.extents[0]);
    if (!has_packed_rows(&dst))
        tile_error(l->k, l->loc, "the elements of a row of dst of transpose must adjoin");
    Rows rows = lower_rows(l, to, dst.strides[0]);
    if (in_tiles)
        vec_transpose_tiles(l->c, to->type, lower_grid(l, &src), rows,
                            lower_rows(l, from, src.strides[0]));
    else
        vec_move(l->c, to->type, lower_grid(l, &dst), rows, lower_rows(l, from, src.strides[1]),
                 lower_step(l, from, src.strides[0]), lower_scratch(l, call));
}

static Reduction reduction_of(const TileKernel *k, const Stmt *call)
{
    int64_t axis = call_number(k, call, "axis", 0);
    if (axis < -2 || axis > 1)
        tile_error(k, call->loc, "the axis of %s must be 0 or 1", call->op->name);
    bool of_rows = axis % 2 != 0 || call->args.at[SRC]->args.len == 1;
    return (Reduction){(Opcode)call->op->variant, call->args.at[SRC]->type, of_rows};
}

/* A source whose rows are not aligned is first moved to where they are. */
static int64_t staging_bytes(const Plane *src, DType type)
{
    uint64_t row = round_up((uint64_t)src->limits[1] * dtype_size(type), BLOCK);
    return has_plain_rows(src, type) ? 0 : MOVE_SCRATCH + src->limits[0] * (int64_t)row;
}

static int64_t reduction_scratch(const TileKernel *k, const Stmt *call)
{
    Reduction how = reduction_of(k, call);
    Plane src = plane_of(k, call, call->args.at[SRC]);
    if (src.limits[0] >= 0 && src.limits[1] >= 0)
        return staging_bytes(&src, how.type) + reduce_scratch(how, src.limits[0], src.limits[1]);
    if (!call_arg(call, "tmp") || !has_plain_rows(&src, how.type))
        tile_error(k, call->loc,
                   "nothing limits the shape of src of %s, so it needs aligned rows and a tmp as "
                   "large as itself",
                   call->op->name);
    return 0;
}

/* The elements between neighbours of a region that is one line of them; else NULL. */
static const Expr *line_stride(const Lowering *l, const Expr *region)
{
    const Expr *stride = NULL;
    for (size_t d = 0; d < region->args.len; d++) {
        if (extent_limit(l->k, region, d) == 1)
            continue;
        if (stride)
            return NULL;
        stride = array_stride(l->k, region->array, d);
    }
    return stride;
}

static void lower_reduce(Lowering *l, const Stmt *call)
{
    const Expr *to = call->args.at[DST], *from = call->args.at[SRC];
    need_types(l, call, ARITHMETIC_TYPES);
    Reduction how = reduction_of(l->k, call);
    Plane src = plane_of(l->k, call, from);
    if (is_region(to))
        need_equal(l, call, region_count(l->k, to), src.extents[!how.of_rows]);
    const Expr *stride = how.of_rows ? line_stride(l, to) : NULL;
    Rows dst = stride
                   ? lower_rows(l, to, stride)
                   : (Rows){lower_contiguous(l, call, "dst"), number(dtype_size(to->type)), false};
    Grid grid = lower_grid(l, &src);
    Rows rows = lower_rows(l, from, src.strides[0]);
    Scratch scratch = lower_scratch(l, call);
    if (!has_plain_rows(&src, how.type)) {
        Scratch table = {scratch_take(l->c, &scratch, number(staging_bytes(&src, how.type))),
                         number(MOVE_SCRATCH)};
        Rows staged = {code_add(l->c, table.address, number(MOVE_SCRATCH)),
                       code_round_up(l->c, code_bytes(l->c, grid.columns, how.type), BLOCK), false};
        vec_move(l->c, how.type, grid, staged, rows, lower_step(l, from, src.strides[1]), table);
        vec_order(l->c);
        rows = staged;
    }
    vec_reduce(l->c, how, grid, dst, rows, scratch);
}

static void lower_iota(Lowering *l, const Stmt *call)
{
    DType type = call->args.at[DST]->type;
    need_types(l, call, ARITHMETIC_TYPES);
    Operand first = lower_as(l, call_arg(call, "first"), type);
    Operand step = lower_as(l, call_arg(call, "step"), type);
    Operand count = lower_count(l, call->args.at[DST]);
    vec_iota(l->c, type, count, lower_contiguous(l, call, "dst"), first, step);
}

static void lower_gather(Lowering *l, const Stmt *call)
{
    need_types(l, call, WORD_TYPES);
    need_type(l->k, call, call_arg(call, "offsets")->type, "u32 s32");
    Operand src = lower_address(l, call->args.at[SRC]), dst = lower_contiguous(l, call, "dst");
    src = code_add(l->c, src, lower_option(l, call, "base", 0));
    Operand offsets = lower_contiguous(l, call, "offsets");
    vec_gather(l->c, call->args.at[DST]->type, lower_count(l, call->args.at[DST]), dst, src,
               offsets);
}

static void lower_gather_mask(Lowering *l, const Stmt *call)
{
    need_types(l, call, WORD_TYPES);
    int pattern = call_choice(l->k, call, "pattern", "even odd first second third fourth all", -1);
    if ((pattern >= 0) == (call_arg(call, "bits") != NULL))
        tile_error(l->k, l->loc, "gather_mask takes either a pattern or bits");
    Operand dst = lower_contiguous(l, call, "dst"), src = lower_contiguous(l, call, "src");
    Operand bits = pattern < 0 ? lower_contiguous(l, call, "bits") : src;
    vec_pack(l->c, call->args.at[DST]->type, lower_count(l, call->args.at[SRC]), dst, src,
             (unsigned)(pattern + 1), bits);
}

// clang-format off
const TileOp arrange_ops[] = {
    {"reduce_sum",  "dst:w src:r axis:v tmp:t?",      PIPE_V, lower_reduce,      OP_vadd, reduction_scratch},
    {"reduce_prod", "dst:w src:r axis:v tmp:t?",      PIPE_V, lower_reduce,      OP_vmul, reduction_scratch},
    {"reduce_max",  "dst:w src:r axis:v tmp:t?",      PIPE_V, lower_reduce,      OP_vmax, reduction_scratch},
    {"reduce_min",  "dst:w src:r axis:v tmp:t?",      PIPE_V, lower_reduce,      OP_vmin, reduction_scratch},
    {"broadcast",   "dst:w src:r tmp:t?",             PIPE_V, lower_broadcast,   true,    broadcast_scratch},
    {"move",        "dst:w src:r tmp:t?",             PIPE_V, lower_move,        false,   move_scratch},
    {"transpose",   "dst:w src:r tmp:t?",             PIPE_V, lower_transpose,   0,       transpose_scratch},
    {"iota",        "dst:w first:v step:v",           PIPE_V, lower_iota,        0,       NULL},
    {"gather",      "dst:w src:r offsets:r base:v?",  PIPE_V, lower_gather,      0,       NULL},
    {"gather_mask", "dst:u src:r pattern:k? bits:r?", PIPE_V, lower_gather_mask, 0,       NULL},
    {0},
};
// clang-format on

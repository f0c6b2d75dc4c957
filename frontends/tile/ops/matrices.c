/* matrices.c - the copies that make, turn or undo fractals, and mma. */
#include "frontends/lib/cube.h"
#include "frontends/tile/ops/copy.h"

enum { FRACTAL_BYTES = FRACTAL_ROWS * BLOCK };

/* A region's last two dimensions, seen so that its fractals go by rows. */
typedef struct {
    Grid grid;
    Matrix matrix;
    bool is_exchanged; /* for that, its rows and columns */
} Tiled;

static Tiled tiled(Lowering *l, const Expr *region)
{
    Coder *c = l->c;
    const Array *array = region->array;
    bool exchanged = array->layout == LAYOUT_ZN || array->layout == LAYOUT_NN;
    size_t down = array->shape.len - 2 + exchanged, across = array->shape.len - 1 - exchanged;
    Operand fractal = number(FRACTAL_ROWS * array_c0(array) * dtypes[array->type].bits / 8);
    Matrix matrix = {lower_address(l, region), fractal, fractal};
    if (array->layout == LAYOUT_NZ || array->layout == LAYOUT_ZN)
        matrix.across = code_mul(
            c, code_ceil_div(c, lower_index(l, array->shape.at[down]), FRACTAL_ROWS), fractal);
    else
        matrix.down = code_mul(
            c, code_ceil_div(c, lower_index(l, array->shape.at[across]), array_c0(array)), fractal);
    Grid grid = {lower_extent(l, region_extent(l->k, region, down)),
                 lower_extent(l, region_extent(l->k, region, across))};
    return (Tiled){grid, matrix, exchanged};
}

static void need_same_extent(const Lowering *l, const Stmt *call, Operand a, Operand b)
{
    if (is_known(a) && is_known(b) && a.value != b.value)
        refuse_shapes(l->k, call);
}

static Grid turned(Grid grid, bool turns)
{
    return turns ? (Grid){grid.columns, grid.rows} : grid;
}

/* An operand that is only an element has whatever extents the other has. */
static Grid common_grid(const Lowering *l, const Stmt *call, Grid dst, Grid src)
{
    if (!is_region(call->args.at[DST]) || !is_region(call->args.at[SRC]))
        return is_region(call->args.at[DST]) ? dst : src;
    need_same_extent(l, call, dst.rows, src.rows);
    need_same_extent(l, call, dst.columns, src.columns);
    return (Grid){is_known(dst.rows) ? src.rows : dst.rows,
                  is_known(dst.columns) ? src.columns : dst.columns};
}

/* A region that is not tiled, as a matrix like `wanted`: any two of its dimensions may be those. */
typedef struct {
    Grid grid;
    Operand address, down, across; /* bytes between elements */
} Strided;

static Strided strided(Lowering *l, const Stmt *call, const Expr *region, Grid wanted)
{
    const TileKernel *k = l->k;
    size_t rank = region->args.len, kept[2] = {0}, count = 0;
    if (rank == 0)
        refuse_copy(l, call, "take a buffer that has no dimensions");
    for (size_t d = 0; d < rank; d++) {
        if (is_known_as(lower_extent(l, region_extent(k, region, d)), 1))
            continue;
        if (count == 2)
            refuse_shapes(l->k, call);
        kept[count++] = d;
    }
    if (count < 2) { /* so one of the matrix's extents is 1 */
        size_t d = count ? kept[0] : rank - 1;
        bool is_column = count && (is_known_as(wanted.columns, 1) ||
                                   (!is_known_as(wanted.rows, 1) && d + 1 < rank));
        kept[0] = is_column ? d : d - (d > 0 && !count);
        kept[1] = is_column ? rank - 1 : d;
        count = is_column ? 0 : count ? 1 : 2;
    }
    Operand extents[2], strides[2];
    for (size_t i = 0; i < 2; i++) {
        extents[i] = lower_extent(l, region_extent(k, region, kept[i]));
        strides[i] =
            code_bytes(l->c, lower_index(l, array_stride(k, region->array, kept[i])), region->type);
    }
    if (count < 2)
        extents[1 - count] = number(1);
    return (Strided){{extents[0], extents[1]}, lower_address(l, region), strides[0], strides[1]};
}

/* Lines up the two sides of a copy between rows and fractals, and returns the fractals' grid. */
static Grid line_up(Lowering *l, const Stmt *call, size_t plain, const Tiled *fractals, Rows *rows)
{
    const Expr *region = call->args.at[plain];
    bool turns = fractals->is_exchanged != (call_number(l->k, call, "transpose", 0) != 0);
    Strided s = strided(l, call, region, turned(fractals->grid, turns));
    Grid own = turned(s.grid, turns);
    Grid grid = plain == DST ? common_grid(l, call, own, fractals->grid)
                             : common_grid(l, call, fractals->grid, own);
    Operand apart = turns ? s.down : s.across, size = number(dtype_size(region->type));
    if (!is_known_as(grid.columns, 1) && is_known(apart) && apart.value != size.value)
        refuse_copy(l, call, "turn rows into columns");
    CODE_IF (l->c,
             code_and(l->c, code_ne(l->c, apart, size), code_lt(l->c, number(1), grid.columns)))
        code_report(l->c, "illegal_operand",
                    "the elements of a row are {} bytes apart, but must adjoin", apart, number(0));
    *rows = (Rows){s.address, turns ? s.across : s.down, false};
    return grid;
}

static void copy_into_fractals(Lowering *l, const Stmt *call)
{
    allow_options(l, call, "transpose");
    need_no_conversion(l, call);
    Tiled dst = tiled(l, call->args.at[DST]);
    Rows src;
    Grid grid = line_up(l, call, SRC, &dst, &src);
    cube_from_rows(l->c, call->args.at[DST]->type, grid, dst.matrix, src);
}

/* The room that a destination has in whole fractals must hold whole squares. */
static void need_squares(const Lowering *l, const Stmt *call, const Tiled *dst)
{
    const Array *array = call->args.at[DST]->array;
    bool is_narrow = dtype_size(array->type) == 1;
    int64_t unit = is_narrow ? FRACTAL_ROWS : array_c0(array), size;
    const Expr *side = array->shape.at[array->shape.len - 1 - (is_narrow != dst->is_exchanged)];
    Operand extent = is_narrow ? dst->grid.rows : dst->grid.columns;
    if (is_known(extent) && expr_is_number(side, &size) &&
        round_up(extent.value, 2 * (uint64_t)unit) > round_up((uint64_t)size, (uint64_t)unit))
        refuse_copy(l, call,
                    format(l->k->pool,
                           "transpose into %s, which has no room for whole squares of %d",
                           user_name(l->k, array->name), 2 * (int)unit));
}

static void load_transposed(Lowering *l, const Stmt *call, Grid grid, const Tiled *dst, Matrix src)
{
    DType type = call->args.at[DST]->type;
    Memory to = (Memory)space_of(call, DST);
    bool adjoin_down = is_known_as(src.down, FRACTAL_BYTES);
    if (dtypes[type].bits < 8)
        tile_unsupported(l->k, l->loc, "a copy that transposes fractals of %s", dtypes[type].name);
    if (space_of(call, SRC) != MEM_L1 || (dtype_size(type) == 1 && !adjoin_down))
        refuse_copy(l, call, "transpose the fractals of this layout");
    if (dtype_size(type) == 1 || (dtype_size(type) == 4 && (to == MEM_L0A || !adjoin_down)))
        need_squares(l, call, dst);
    cube_load_transposed(l->c, to, type, turned(grid, true), dst->matrix, src);
}

static void copy_to_l0(Lowering *l, const Stmt *call)
{
    const Expr *to = call->args.at[DST], *from = call->args.at[SRC];
    bool to_a = space_of(call, DST) == MEM_L0A, from_gm = space_of(call, SRC) == MEM_GM;
    if (!from_gm && space_of(call, SRC) != MEM_L1)
        refuse_copy(l, call, "be made");
    allow_options(l, call, "transpose");
    need_no_conversion(l, call);
    need_layout(l, to, to->array->space);
    if (!array_is_fractal(from->array) || dtypes[to->type].bits > 32)
        refuse_copy(l, call, "make fractals of this source");
    Tiled dst = tiled(l, to), src = tiled(l, from);
    bool turns =
        (dst.is_exchanged != src.is_exchanged) != (call_number(l->k, call, "transpose", 0) != 0);
    Grid grid = common_grid(l, call, dst.grid, turned(src.grid, turns));
    Opcode op = from_gm ? (to_a ? OP_load_gm_to_ca : OP_load_gm_to_cb)
                        : (to_a ? OP_load_cbuf_to_ca : OP_load_cbuf_to_cb);
    if (turns)
        load_transposed(l, call, grid, &dst, src.matrix);
    else
        cube_load(l->c, op, to->type, grid, dst.matrix, src.matrix);
}

static void drain_as_fractals(Lowering *l, const Stmt *call, const Fixing *how, const Tiled *src)
{
    const Expr *to = call->args.at[DST];
    if (to->array->layout != LAYOUT_NZ || call_number(l->k, call, "transpose", 0))
        refuse_copy(l, call, "give this layout");
    if (how->type == DT_S32 || (how->type == DT_F32 && to->array->space == MEM_L1))
        refuse_copy(l, call, format(l->k->pool, "give fractals of %s", dtypes[how->type].name));
    Tiled dst = tiled(l, to);
    cube_to_fractals(l->c, how, (Memory)to->array->space, common_grid(l, call, dst.grid, src->grid),
                     dst.matrix, src->matrix);
}

static void copy_from_l0c(Lowering *l, const Stmt *call)
{
    const Expr *to = call->args.at[DST], *from = call->args.at[SRC];
    const Expr *given = call_arg(call, "scale"), *scale = given ? given : expr_float(l->k, 1);
    bool has_table = scale->kind == EXPR_REGION;
    bool to_gm = to->array->space == MEM_GM, scales = fixpipe_scales(to->type, from->type);
    if (!to_gm && to->array->space != MEM_L1)
        refuse_copy(l, call, "be made");
    allow_options(l, call,
                  to_gm ? "relu transpose unit_flag scale atomic" : "relu unit_flag scale");
    need_layout(l, from, MEM_L0C);
    if (!fixpipe_converts(to->type, from->type))
        refuse_conversion(l, call);
    if ((given && !scales) || (has_table && scale->array->space != MEM_FB))
        refuse_copy(l, call, scales ? "take scales from outside FB" : "scale these types");
    Operand word = has_table ? lower_address(l, scale)
                   : dtype_is_float(scale->type)
                       ? fixpipe_word(l->c, to->type, lower_as(l, scale, DT_F32))
                       : lower_as(l, scale, DT_U64);
    Fixing how = {to->type,
                  from->type,
                  lower_option(l, call, "relu", 0),
                  lower_option(l, call, "unit_flag", 0),
                  scales && !has_table ? &word : NULL,
                  has_table ? &word : NULL};
    Tiled src = tiled(l, from);
    Rows rows;
    if (array_is_fractal(to->array) || !to_gm) {
        drain_as_fractals(l, call, &how, &src);
    } else {
        Grid grid = line_up(l, call, DST, &src, &rows);
        cube_to_rows(l->c, &how, grid, rows, src.matrix);
    }
}

/* The region with one index fixed in its first dimension of an extent other than 1. */
static const Expr *layer_of(const TileKernel *k, const Expr *region, size_t d, const Var *index)
{
    Exprs starts = exprs_of(k, region->args.at, region->args.len);
    Exprs extents = exprs_of(k, region->extents.at, region->extents.len);
    starts.at[d] = OP(k, add, expr_cast(k, DT_S64, starts.at[d]), expr_var(k, index));
    extents.at[d] = expr_int(k, 1);
    return region_of(k, region->array, starts, extents);
}

/* The first dimension before the last two whose extent is not 1; SIZE_MAX if there is none. */
static size_t batch_dimension(const Expr *region)
{
    for (size_t d = 0; d + 2 < region->extents.len; d++)
        if (!expr_is(region->extents.at[d], 1))
            return d;
    return SIZE_MAX;
}

static void copy_matrices(Lowering *l, const Stmt *call, void (*each)(Lowering *, const Stmt *))
{
    const Expr *dst = call->args.at[DST], *src = call->args.at[SRC];
    size_t to = batch_dimension(dst), from = batch_dimension(src);
    if ((to == SIZE_MAX || !array_is_fractal(dst->array)) &&
        (from == SIZE_MAX || !array_is_fractal(src->array))) {
        each(l, call);
        return;
    }
    if (to == SIZE_MAX || from == SIZE_MAX)
        refuse_shapes(l->k, call);
    Operand count = lower_extent(l, region_extent(l->k, dst, to));
    need_same_extent(l, call, count, lower_extent(l, region_extent(l->k, src, from)));
    CODE_FOR (l->c, layer, number(0), count, number(1)) {
        Var *index = var_new(l->k, "layer", DT_S64);
        lower_bind(l, index->id, layer.index);
        Stmt part = *call;
        part.args = exprs_of(l->k, call->args.at, call->args.len);
        part.args.at[DST] = layer_of(l->k, dst, to, index);
        part.args.at[SRC] = layer_of(l->k, src, from, index);
        copy_matrices(l, &part, each);
    }
}

bool copy_as_matrices(Lowering *l, const Stmt *call)
{
    Space to = space_of(call, DST), from = space_of(call, SRC);
    if (from == MEM_L0C)
        copy_matrices(l, call, copy_from_l0c);
    else if (to == MEM_L0A || to == MEM_L0B)
        copy_matrices(l, call, copy_to_l0);
    else if (to == MEM_L1 && from == MEM_GM && array_is_fractal(call->args.at[DST]->array) &&
             !array_is_fractal(call->args.at[SRC]->array))
        copy_matrices(l, call, copy_into_fractals);
    else
        return false;
    return true;
}

void lower_mma(Lowering *l, const Stmt *call)
{
    static const Space spaces[] = {MEM_L0C, MEM_L0A, MEM_L0B};
    const Expr *bias = call_arg(call, "bias");
    Tiled at[3];
    for (size_t i = 0; i < COUNT_OF(at); i++) {
        need_layout(l, call->args.at[i], spaces[i]);
        if (!is_region(call->args.at[i]) || batch_dimension(call->args.at[i]) != SIZE_MAX)
            tile_error(l->k, l->loc, "each operand of mma must be one matrix");
        at[i] = tiled(l, call->args.at[i]);
    }
    DType type = call->args.at[0]->type, from = call->args.at[1]->type;
    need_same_type(l->k, call, call->args.at[1], call->args.at[2]);
    need_type(l->k, call, from, "f16 bf16 f32 s8 s4");
    need_type(l->k, call, type, dtype_is_float(from) ? "f32" : "s32");
    if (bias && (bias->array->space != MEM_BT || bias->type != type))
        tile_error(l->k, l->loc, "the bias of mma must lie in BT, and have the result's type");
    need_same_extent(l, call, at[0].grid.rows, at[1].grid.rows);
    need_same_extent(l, call, at[0].grid.columns, at[2].grid.rows);
    need_same_extent(l, call, at[1].grid.columns, at[2].grid.columns);
    Operand table = bias ? lower_address(l, bias) : number(0);
    cube_multiply(l->c, &(Product){type, from, at[0].grid.rows, at[1].grid.columns,
                                   at[0].grid.columns, at[0].matrix, at[1].matrix, at[2].matrix,
                                   lower_option(l, call, "init", 0),
                                   lower_option(l, call, "unit_flag", 0), bias ? &table : NULL});
}

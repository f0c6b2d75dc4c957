/* cube.c - matrix products, and the copies into and out of the cube's own memories. */
#include "frontends/tile/a950/lowerings.h"
#include "frontends/tile/a950/matrix.h"
#include "frontends/tile/ops/operands.h"

#include <string.h>

static Operand in_units(Coder *c, Operand count, int64_t unit)
{
    return code_ceil_div(c, code_max(c, count, number(0)), unit);
}

/* Narrows the matrix to the group of columns that starts at `column`. */
static void take_group(Coder *c, Matrix *m, Operand column)
{
    Operand rows = code_mul(c, code_div(c, column, number(m->c0)), m->pitch);
    m->address = code_step(c, m->address, rows, number(m->c0 * dtypes[m->type].bits / 8));
    m->columns = code_min(c, code_sub(c, m->columns, column), number(m->c0));
}

/* Fractals are transposed in squares. */
static void load_window(Lowering *l, const Matrix *dst, const Matrix *src, bool transposed)
{
    Coder *c = l->c;
    int64_t side = MAX(FRACTAL_ROWS, dst->c0);
    Operand down = in_units(c, dst->rows, FRACTAL_ROWS),
            across = in_units(c, dst->columns, dst->c0);
    if (transposed) {
        down = code_mul(c, in_units(c, dst->columns, side), number(side / FRACTAL_ROWS));
        across = code_mul(c, in_units(c, dst->rows, side), number(side / dst->c0));
    }
    unsigned bits = dtypes[dst->type].bits;
    EMIT(l->b, dst->array->space == MEM_L0A ? OP_load_cbuf_to_ca_v2 : OP_load_cbuf_to_cb_v2,
         bits == 4    ? DT_S4
         : bits == 8  ? DT_B8
         : bits == 16 ? DT_B16
                      : DT_B32,
         dst->address, src->address, number(0), number(0), down, across,
         in_units(c, src->pitch, FRACTAL_ROWS), in_units(c, dst->pitch, FRACTAL_ROWS),
         number(transposed));
}

/* A square of narrow elements may reach into the next group of columns. That group then has to be
 * written afterwards. */
static void load_transposed(Lowering *l, const Matrix *dst, const Matrix *src)
{
    Coder *c = l->c;
    Operand spills = dst->c0 <= FRACTAL_ROWS
                         ? number(false)
                         : code_lt(c, dst->pitch, code_round_up(c, dst->rows, dst->c0));
    CODE_UNLESS (c, spills)
        load_window(l, dst, src, true);
    CODE_IF (c, spills)
        CODE_FOR (c, column, number(0), dst->columns, number(dst->c0)) {
            Matrix to = *dst, from = *src;
            take_group(c, &to, column.index);
            from.address = code_step(c, from.address, column.index, number(BLOCK));
            load_window(l, &to, &from, true);
            EMIT(l->b, OP_pipe_barrier, DT_NONE, number(PIPE_MTE1));
        }
}

void a950_to_l0(Lowering *l, const Stmt *call)
{
    Space space = call->args.at[0]->array->space;
    need_layout(l, call->args.at[0], space);
    Matrix dst = matrix_of(l, call->args.at[0], call_arg(call, "dst_pitch"));
    Matrix src = matrix_of(l, call->args.at[1], call_arg(call, "src_pitch"));
    bool transposed =
        (dst.is_flipped != src.is_flipped) != (call_number(l->k, call, "transpose", 0) != 0);
    if (space == MEM_L0A || space == MEM_L0B) {
        if (transposed)
            load_transposed(l, &dst, &src);
        else
            load_window(l, &dst, &src, false);
        return;
    }
    if (transposed || src.type != dst.type)
        tile_error(l->k, l->loc, "scales must have the same layout in L1 as in %s",
                   space_name(l->k, space));
    EMIT(l->b, space == MEM_MXA ? OP_load_cbuf_to_ca_mx : OP_load_cbuf_to_cb_mx, DT_NONE,
         dst.address, src.address, number(0), number(0), in_units(l->c, dst.columns, FRACTAL_ROWS),
         dst.rows, src.pitch, dst.pitch);
}

void a950_to_table(Lowering *l, const Stmt *call)
{
    Coder *c = l->c;
    Mesh dst = mesh_of(l, call->args.at[0]), src = mesh_of(l, call->args.at[1]);
    Operand bytes = mesh_bytes(c, &src, mesh_pieces(c, &dst, 0));
    if (dst.array->space == MEM_FB) {
        EMIT(l->b, OP_copy_cbuf_to_fbuf, DT_NONE, dst.address, src.address, number(1),
             in_units(c, bytes, 2 * (int64_t)BLOCK));
        return;
    }
    int convert = src.type == DT_F16 ? 1 : src.type == DT_BF16 ? 2 : 0;
    if (dtype_size(dst.type) != 4 || dst.type != (convert ? DT_F32 : src.type))
        tile_error(l->k, l->loc, "a bias of %s cannot be made from %s", dtypes[dst.type].name,
                   dtypes[src.type].name);
    EMIT(l->b, OP_copy_cbuf_to_bt, DT_NONE, dst.address, src.address, number(convert), number(1),
         in_units(c, bytes, BLOCK));
}

static void check_scales(Lowering *l, const Expr *scales, Space space, const Matrix *matrix)
{
    enum { ADDRESS_RATIO = 16 };
    if (!scales)
        tile_error(l->k, l->loc, "mma needs scales for both matrices or for neither");
    need_layout(l, scales, space);
    Operand offset = constant(UINT32_MAX);
    Operand given = code_and(l->c, matrix_of(l, scales, NULL).address, offset);
    Operand wanted = code_div(l->c, code_and(l->c, matrix->address, offset), number(ADDRESS_RATIO));
    lower_demand(l, code_eq(l->c, given, wanted),
                 "scales must lie at a sixteenth of their matrix's address, which is {}", wanted);
}

static Operand b_type_of(const Lowering *l, Opcode op, DType c, DType a, DType b)
{
    const Form *form = ops[op].form;
    int choice = a == b ? 0
                        : word_index(form->args[form->count - 1].unit, dtypes[b].name,
                                     strlen(dtypes[b].name));
    if (choice < 0 || dtypes[a].bits != dtypes[b].bits || !op_takes_types(op, c, a))
        tile_error(l->k, l->loc, "the 950 cannot multiply %s by %s into %s%s", dtypes[a].name,
                   dtypes[b].name, dtypes[c].name, op == OP_mad_mx ? " with scales" : "");
    return number(choice);
}

typedef struct {
    Matrix c, a, b; /* b is the transpose, as it lies */
    Operand starts, unit_flag, bias;
} Product;

static void multiply(Lowering *l, const Stmt *call, const Product *p)
{
    Opcode op = call_arg(call, "a_scale") ? OP_mad_mx : OP_mad;
    Operand zero = number(0);
    bool has_bias = call_arg(call, "bias") != NULL;
    Operand args[] = {p->c.address,
                      p->a.address,
                      p->b.address,
                      code_max(l->c, p->a.rows, zero),
                      code_max(l->c, p->a.columns, zero),
                      code_max(l->c, p->b.rows, zero),
                      p->unit_flag,
                      zero,
                      has_bias ? p->starts : zero,
                      has_bias ? zero : p->starts,
                      p->bias,
                      number(true),
                      b_type_of(l, op, p->c.type, p->a.type, p->b.type)};
    builder_emit(l->b, op, p->c.type, p->a.type, args, COUNT_OF(args));
}

/* One fractal of B at a time, for which no pitch matters. */
static void multiply_in_pieces(Lowering *l, const Stmt *call, const Product *whole)
{
    enum { KEEP_FLAG = 2 };
    Coder *c = l->c;
    if (call_arg(call, "a_scale")) {
        code_report(c, "illegal_operand",
                    "with scales, mma needs all {} rows of A and {} columns of B", whole->a.pitch,
                    whole->b.pitch);
        return;
    }
    CODE_FOR (c, k, number(0), whole->a.columns, number(whole->a.c0)) {
        CODE_IF (c, k.index)
            EMIT(l->b, OP_pipe_barrier, DT_NONE, number(PIPE_M));
        CODE_FOR (c, n, number(0), whole->b.rows, number(FRACTAL_ROWS)) {
            Product p = *whole;
            take_group(c, &p.c, n.index);
            take_group(c, &p.a, k.index);
            take_group(c, &p.b, k.index);
            p.b.address = code_step(c, p.b.address, n.index, number(BLOCK));
            p.b.rows = code_min(c, code_sub(c, p.b.rows, n.index), number(FRACTAL_ROWS));
            p.bias = code_step(c, p.bias, n.index, number(sizeof(float)));
            p.starts = code_and(c, p.starts, code_eq(c, k.index, number(0)));
            Operand is_last = code_le(c, whole->a.columns, code_add(c, k.index, number(p.a.c0)));
            p.unit_flag =
                code_select(c, is_last, p.unit_flag, code_and(c, p.unit_flag, number(KEEP_FLAG)));
            multiply(l, call, &p);
        }
    }
}

static Matrix factor(Lowering *l, const Stmt *call, const char *name, Space space)
{
    need_layout(l, call_arg(call, name), space);
    return matrix_of(l, call_arg(call, name), NULL);
}

static Operand fills_pitch(Coder *c, Operand rows, const Matrix *matrix)
{
    return code_eq(c, code_round_up(c, rows, FRACTAL_ROWS), matrix->pitch);
}

void a950_mma(Lowering *l, const Stmt *call)
{
    Coder *c = l->c;
    const Expr *bias = call_arg(call, "bias");
    Product p = {.c = factor(l, call, "c", MEM_L0C)};
    p.a = factor(l, call, "a", MEM_L0A);
    p.b = factor(l, call, "b", MEM_L0B);
    p.starts = code_ne(c, lower_option(l, call, "init", 1), number(0));
    p.unit_flag = lower_option(l, call, "unit_flag", 0);
    p.bias = bias ? lower_address(l, bias) : number(0);
    if (call_arg(call, "a_scale") || call_arg(call, "b_scale")) {
        check_scales(l, call_arg(call, "a_scale"), MEM_MXA, &p.a);
        check_scales(l, call_arg(call, "b_scale"), MEM_MXB, &p.b);
    }
    Operand is_packed = number(call_number(l->k, call, "packed", 0));
    if (!is_packed.value) {
        is_packed = fills_pitch(c, p.a.rows, &p.a);
        is_packed = code_and(c, is_packed, fills_pitch(c, p.a.rows, &p.c));
        is_packed = code_and(c, is_packed, fills_pitch(c, p.b.rows, &p.b));
    }
    CODE_IF (c, is_packed)
        multiply(l, call, &p);
    CODE_UNLESS (c, is_packed)
        multiply_in_pieces(l, call, &p);
}

/* Fixpipe's word for each conversion, with no scale and with one; a v makes that one per column. */
static const struct {
    DType to, from;
    const char *plain, *scaled;
} conversions[] = {
    {DT_F32, DT_F32, "none", "qf322f32"},       {DT_S32, DT_S32, "none", NULL},
    {DT_F16, DT_F32, "f322f16", "qf322f16"},    {DT_F16, DT_S32, NULL, "deqf16"},
    {DT_BF16, DT_F32, "f322bf16", "qf322bf16"}, {DT_BF16, DT_S32, NULL, "qs322bf16"},
    {DT_S8, DT_F32, NULL, "qf322b8"},           {DT_S8, DT_S32, NULL, "req8"},
    {DT_U8, DT_F32, NULL, "qf322b8"},           {DT_U8, DT_S32, NULL, "req8"},
    {DT_E4M3, DT_F32, NULL, "qf322fp8"},        {DT_HIF8, DT_F32, NULL, "qf322hif8"},
};

static Operand quant_mode(const Lowering *l, DType to, DType from, const Expr *scale)
{
    const char *word = NULL;
    for (size_t i = 0; i < COUNT_OF(conversions); i++)
        if (conversions[i].to == to && conversions[i].from == from)
            word = scale ? conversions[i].scaled : conversions[i].plain;
    if (!word)
        tile_error(l->k, l->loc, "a copy from L0C cannot turn %s into %s with%s a scale",
                   dtypes[from].name, dtypes[to].name, scale ? "" : "out");
    word = format(l->k->pool, "%s%s", scale && scale->kind == EXPR_REGION ? "v" : "", word);
    return number(word_index(QUANT_WORDS, word, strlen(word)));
}

static void set_scale(Lowering *l, DType to, const Expr *scale)
{
    enum { TABLE_UNIT = 128, TABLE_BIT = 8, SIGNED_BIT = 46 };
    Coder *c = l->c;
    if (scale->kind == EXPR_REGION) {
        if (scale->array->space != MEM_FB)
            tile_error(l->k, l->loc, "the scales of a copy must lie in FB");
        Operand offset = code_and(c, lower_address(l, scale), constant(UINT32_MAX));
        EMIT(l->b, OP_set_fpc, DT_NONE,
             code_shl(c, code_div(c, offset, number(TABLE_UNIT)), number(TABLE_BIT)));
        return;
    }
    Operand word = dtype_is_float(scale->type) ? lower_as(l, scale, DT_F32) : lower_index(l, scale);
    EMIT(l->b, OP_set_quant_pre, DT_NONE,
         code_or(c, word, constant((uint64_t)(to == DT_S8) << SIGNED_BIT)));
}

/* Where and how fixpipe writes. */
typedef struct {
    Operand address, stride, columns;
    bool splits_channels, by_rows, by_columns;
} Target;

static Target fractal_target(Lowering *l, const Stmt *call, const Matrix *src, bool transposed)
{
    Matrix dst = matrix_of(l, call->args.at[0], call_arg(call, "dst_pitch"));
    if (dst.is_flipped != transposed || dst.type == DT_S32)
        tile_error(l->k, l->loc, "a copy from L0C cannot write the fractals of %s",
                   user_name(l->k, dst.array->name));
    return (Target){dst.address, code_mul(l->c, dst.pitch, number(dst.c0)),
                    code_round_up(l->c, src->columns, dst.c0),
                    .splits_channels = dst.type == DT_F32};
}

static Target strided_target(Lowering *l, const Stmt *call, const Matrix *src, bool transposed)
{
    enum { ONE_MATRIX = 1, ROW_STRIDE_BIT = 48 };
    Mesh dst = call_arg(call, "dual") ? mesh_matrix(l, call->args.at[0])
                                      : matrix_partner(l, src, call->args.at[0], transposed);
    Axis rows = dst.axes[0], columns = dst.axes[1];
    bool is_row = is_known_as(rows.extent, 1), is_column = is_known_as(columns.extent, 1);
    bool by_columns =
        !is_known_as(columns.stride, 1) && (is_known_as(rows.stride, 1) || (is_row && !is_column));
    if (!by_columns && !is_column)
        lower_demand(l, code_eq(l->c, columns.stride, number(1)),
                     "a copy from L0C writes adjacent elements, but these are {} apart",
                     columns.stride);
    EMIT(l->b, OP_set_loop3_para, DT_NONE, number(ONE_MATRIX));
    if (by_columns)
        EMIT(l->b, OP_set_channel_para, DT_NONE, constant((uint64_t)1 << ROW_STRIDE_BIT));
    Axis lines = by_columns ? columns : rows, within = by_columns ? rows : columns;
    Operand stride =
        is_known_as(lines.stride, 0) ? code_round_up(l->c, within.extent, BLOCK) : lines.stride;
    return (Target){dst.address, stride, src->columns, false, !by_columns, by_columns};
}

void a950_from_l0c(Lowering *l, const Stmt *call)
{
    Coder *c = l->c;
    const Expr *dst = call->args.at[0], *scale = call_arg(call, "scale");
    need_layout(l, call->args.at[1], MEM_L0C);
    Matrix src = matrix_of(l, call->args.at[1], call_arg(call, "src_pitch"));
    DType type = dst->array->type;
    Operand quant = quant_mode(l, type, src.type, scale), zero = number(0);
    if (scale)
        set_scale(l, type, scale);
    bool transposed = call_number(l->k, call, "transpose", 0) != 0;
    Target t =
        (array_is_fractal(dst->array) ? fractal_target : strided_target)(l, call, &src, transposed);
    Operand args[] = {t.address,
                      src.address,
                      zero,
                      code_max(c, t.columns, zero),
                      code_max(c, src.rows, zero),
                      t.stride,
                      src.pitch,
                      lower_option(l, call, "unit_flag", 0),
                      quant,
                      lower_option(l, call, "relu", 0),
                      number(t.splits_channels),
                      number(t.by_rows),
                      number(t.by_columns),
                      number(call_choice(l->k, call, "dual", "none split_m split_n", 0)),
                      lower_option(l, call, "subblock", 0)};
    Space to = dst->array->space;
    builder_emit(l->b,
                 to == MEM_GM   ? OP_copy_matrix_cc_to_gm
                 : to == MEM_L1 ? OP_copy_matrix_cc_to_cbuf
                                : OP_copy_matrix_cc_to_ub,
                 type, src.type, args, COUNT_OF(args));
}

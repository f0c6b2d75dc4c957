/* copy.c - copies and fills: the choice of a path, and the paths that move bursts. */
#include "frontends/tile/ops/copy.h"
#include "frontends/tile/a950/lowerings.h"
#include "frontends/tile/a950/matrix.h"

enum { MAX_BLOCK_BURSTS = 4095 };

/* The bursts of one instruction, in bytes. */
typedef struct {
    Operand address[2], stride[2], count, length;
} Burst;

static Operand in_blocks(Lowering *l, Operand bytes)
{
    lower_demand(l, code_eq(l->c, code_and(l->c, bytes, number(BLOCK - 1)), number(0)),
                 "this path moves whole blocks of 32 bytes, but the rows lie {} bytes apart",
                 bytes);
    return code_div(l->c, bytes, number(BLOCK));
}

static Operand gap(Lowering *l, Operand stride, Operand blocks)
{
    return code_max(l->c, code_sub(l->c, in_blocks(l, stride), blocks), number(0));
}

static void move_blocks(Lowering *l, Opcode op, Operand option, const Burst *b)
{
    Coder *c = l->c;
    Operand blocks = code_ceil_div(c, b->length, BLOCK);
    Operand src_gap = gap(l, b->stride[SRC], blocks), dst_gap = gap(l, b->stride[DST], blocks);
    CODE_FOR (c, at, number(0), b->count, number(MAX_BLOCK_BURSTS))
        EMIT(l->b, op, DT_NONE, code_step(c, b->address[DST], at.index, b->stride[DST]),
             code_step(c, b->address[SRC], at.index, b->stride[SRC]), option,
             code_min(c, code_sub(c, b->count, at.index), number(MAX_BLOCK_BURSTS)), blocks,
             src_gap, dst_gap);
}

static void move_bursts(Lowering *l, const Stmt *call, const Mesh *meshes, const Burst *b)
{
    Space to = meshes[DST].array->space, from = meshes[SRC].array->space;
    Operand zero = number(0), pads = number(to == MEM_L1 || call_arg(call, "pad"));
    if (from == MEM_GM)
        EMIT(l->b, to == MEM_UB ? OP_copy_gm_to_ubuf_align_v2 : OP_copy_gm_to_cbuf_align_v2,
             bits_type(meshes->type), b->address[DST], b->address[SRC], zero, b->count, b->length,
             zero, zero, pads, b->stride[SRC], b->stride[DST]);
    else if (to == MEM_GM)
        EMIT(l->b, OP_copy_ubuf_to_gm_align_v2, DT_NONE, b->address[DST], b->address[SRC], zero,
             b->count, b->length, b->stride[DST], b->stride[SRC]);
    else if (to == MEM_L1)
        move_blocks(l, OP_copy_ubuf_to_cbuf, zero, b);
    else
        move_blocks(l, OP_copy_cbuf_to_ubuf, lower_option(l, call, "subblock", 0), b);
}

/* A lone burst gets a stride of whole blocks if it is to be padded, and else is written exactly. */
static Burst burst_of(Coder *c, const Mesh *meshes, size_t count, Operand piece, bool pads)
{
    Burst b = {.count = code_max(c, mesh_axis(meshes, 1).extent, number(0)),
               .length =
                   mesh_bytes(c, meshes, code_max(c, mesh_axis(meshes, 0).extent, number(0)))};
    for (size_t i = 0; i < count; i++) {
        b.address[i] = mesh_piece(c, &meshes[i], 2, piece);
        b.stride[i] = meshes->rank > 1 ? mesh_bytes(c, meshes, mesh_axis(&meshes[i], 1).stride)
                      : pads           ? code_round_up(c, b.length, BLOCK)
                                       : b.length;
    }
    return b;
}

static void move_meshes(Lowering *l, const Stmt *call, Mesh *meshes)
{
    Space to = meshes[DST].array->space, from = meshes[SRC].array->space;
    if (to == MEM_UB && from == MEM_UB) {
        a950_move(l, call, meshes);
        return;
    }
    const Expr *pad = call_arg(call, "pad");
    if (from == MEM_GM && pad)
        EMIT(l->b, OP_set_mov_pad_val, DT_NONE, lower_as(l, pad, meshes->type));
    meshes_arrange(l->c, meshes, 2, 2, 2);
    bool pads = pad || (to != MEM_GM && from != MEM_GM);
    CODE_FOR (l->c, piece, number(0), mesh_pieces(l->c, meshes, 2), number(1)) {
        Burst burst = burst_of(l->c, meshes, 2, piece.index, pads);
        move_bursts(l, call, meshes, &burst);
    }
}

static void load_as_nz(Lowering *l, const Matrix *dst, const Mesh *src)
{
    enum { ONE_MATRIX = 1, ROW_STRIDE = 1 << 16, PITCH_BIT = 32 };
    Coder *c = l->c;
    Axis rows = src->axes[0], columns = src->axes[1];
    bool by_columns = !is_known_as(columns.stride, 1) && !is_known_as(columns.extent, 1) &&
                      (is_known_as(rows.stride, 1) || is_known_as(rows.extent, 1));
    if (!by_columns && !is_known_as(columns.extent, 1))
        lower_demand(
            l, code_eq(c, columns.stride, number(1)),
            "a matrix needs adjacent elements to be loaded into L1, but these are {} apart",
            columns.stride);
    unsigned bits = dtypes[dst->type].bits;
    if (by_columns && (bits < 8 || bits > 32))
        tile_error(l->k, l->loc, "elements of %u bits cannot be transposed on their way to L1",
                   bits);
    Operand width = code_max(c, dst->columns, number(0));
    width = code_div(c, mesh_bytes(c, src, width), number(dtype_size(bits_type(dst->type))));
    EMIT(l->b, OP_set_mte2_nz_para, DT_NONE,
         code_or(c, code_shl(c, dst->pitch, number(PITCH_BIT)), number(ROW_STRIDE | ONE_MATRIX)));
    EMIT(l->b, by_columns ? OP_copy_gm_to_cbuf_multi_dn2nz : OP_copy_gm_to_cbuf_multi_nd2nz_v2,
         bits_type(dst->type), dst->address, src->address, number(0),
         mesh_bytes(c, src, by_columns ? columns.stride : rows.stride),
         code_max(c, dst->rows, number(0)), width);
}

static _Noreturn void refuse_layouts(const Lowering *l, const Stmt *call)
{
    const Array *dst = call->args.at[DST]->array, *src = call->args.at[SRC]->array;
    tile_error(l->k, l->loc, "a copy from %s to %s cannot turn the layout of %s into that of %s",
               space_name(l->k, src->space), space_name(l->k, dst->space),
               user_name(l->k, src->name), user_name(l->k, dst->name));
}

static void copy_fractals(Lowering *l, const Stmt *call, bool transposed)
{
    Matrix dst = matrix_of(l, call->args.at[DST], call_arg(call, "dst_pitch"));
    Matrix src = matrix_of(l, call->args.at[SRC], call_arg(call, "src_pitch"));
    if ((dst.is_flipped != src.is_flipped) != transposed || dst.c0 != src.c0)
        refuse_layouts(l, call);
    Mesh shape = matrix_groups(l->c, &dst);
    move_meshes(l, call, (Mesh[]){shape, mesh_fit(l, matrix_groups(l->c, &src), &shape, false)});
}

/* One side lies in fractals and the other does not. */
static void change_layout(Lowering *l, const Stmt *call, size_t side, bool transposed)
{
    Matrix matrix =
        matrix_of(l, call->args.at[side], call_arg(call, side == DST ? "dst_pitch" : "src_pitch"));
    Mesh meshes[2];
    meshes[side] = matrix_rows(&matrix);
    meshes[!side] = matrix_partner(l, &matrix, call->args.at[!side], transposed);
    Space to = meshes[DST].array->space, from = meshes[SRC].array->space;
    if (side == DST && to == MEM_L1 && from == MEM_GM)
        load_as_nz(l, &matrix, &meshes[SRC]);
    else if (to == MEM_UB && from == MEM_UB && is_known_as(meshes[!side].axes[1].stride, 1))
        a950_move(l, call, meshes);
    else
        refuse_layouts(l, call);
}

static void copy_bursts(Lowering *l, const Stmt *call)
{
    const Expr *dst = call->args.at[DST], *src = call->args.at[SRC];
    bool transposed = call_number(l->k, call, "transpose", 0) != 0;
    if (array_is_fractal(dst->array) && array_is_fractal(src->array)) {
        copy_fractals(l, call, transposed);
    } else if (array_is_fractal(dst->array) || array_is_fractal(src->array)) {
        change_layout(l, call, array_is_fractal(dst->array) ? DST : SRC, transposed);
    } else {
        Mesh meshes[] = {mesh_of(l, dst), mesh_of(l, src)};
        if (transposed)
            mesh_transpose(&meshes[SRC]);
        meshes[SRC] = mesh_fit(l, meshes[SRC], meshes, false);
        move_meshes(l, call, meshes);
    }
}

typedef struct {
    Space from, to;
    Lower *lower;
    const char *options; /* besides those of layout */
} Path;

static const Path paths[] = {
    {MEM_GM, MEM_UB, copy_bursts, "pad"},
    {MEM_GM, MEM_L1, copy_bursts, "pad"},
    {MEM_UB, MEM_GM, copy_bursts, "atomic"},
    {MEM_UB, MEM_UB, copy_bursts, ""},
    {MEM_UB, MEM_L1, copy_bursts, ""},
    {MEM_L1, MEM_UB, copy_bursts, "subblock"},
    {MEM_L1, MEM_L0A, a950_to_l0, ""},
    {MEM_L1, MEM_L0B, a950_to_l0, ""},
    {MEM_L1, MEM_MXA, a950_to_l0, ""},
    {MEM_L1, MEM_MXB, a950_to_l0, ""},
    {MEM_L1, MEM_BT, a950_to_table, ""},
    {MEM_L1, MEM_FB, a950_to_table, ""},
    {MEM_L0C, MEM_GM, a950_from_l0c, "relu unit_flag scale atomic"},
    {MEM_L0C, MEM_L1, a950_from_l0c, "relu unit_flag scale"},
    {MEM_L0C, MEM_UB, a950_from_l0c, "relu unit_flag scale subblock dual"},
};

void a950_copy(Lowering *l, const Stmt *call)
{
    const Array *dst = call->args.at[DST]->array, *src = call->args.at[SRC]->array;
    const Path *path = paths;
    while (path->from != src->space || path->to != dst->space)
        if (++path == paths + COUNT_OF(paths))
            tile_error(l->k, l->loc, "the 950 has no path from %s to %s",
                       space_name(l->k, src->space), space_name(l->k, dst->space));
    allow_options(l, call, format(l->k->pool, "transpose dst_pitch src_pitch %s", path->options));
    bool converts = src->space == MEM_L0C || dst->space == MEM_BT || src->space == dst->space;
    if (dtypes[dst->type].bits != dtypes[src->type].bits && !converts)
        refuse_conversion(l, call);
    copy_atomically(l, call, path->lower);
}

static void fill_l1(Lowering *l, Mesh mesh, const Expr *value)
{
    Coder *c = l->c;
    unsigned bits = dtypes[mesh.array->type].bits;
    Operand word = lower_as(l, value, mesh.array->type);
    if (bits > 32)
        lower_demand(l, code_eq(c, word, number(0)), "L1 cannot be filled with the 64 bits {}",
                     word);
    for (word = code_and(c, word, constant(low_bits(bits))); bits < 32; bits *= 2)
        word = code_or(c, word, code_shl(c, word, number(bits)));
    meshes_arrange(c, &mesh, 1, 1, 2);
    CODE_FOR (c, piece, number(0), mesh_pieces(c, &mesh, 2), number(1)) {
        Burst b = burst_of(c, &mesh, 1, piece.index, true);
        Operand blocks = code_ceil_div(c, b.length, BLOCK);
        EMIT(l->b, OP_create_cbuf_matrix, DT_U32, b.address[DST], word, b.count, blocks,
             gap(l, b.stride[DST], blocks));
    }
}

void a950_fill(Lowering *l, const Stmt *call)
{
    const Expr *dst = call->args.at[DST], *value = call->args.at[1];
    Mesh mesh;
    if (array_is_fractal(dst->array)) {
        Matrix matrix = matrix_of(l, dst, NULL);
        mesh = dst->array->space == MEM_L1 ? matrix_groups(l->c, &matrix) : matrix_rows(&matrix);
    } else {
        mesh = mesh_of(l, dst);
    }
    if (dst->array->space == MEM_L1)
        fill_l1(l, mesh, value);
    else
        a950_move(l, call, (Mesh[]){mesh, mesh_source(l, value, &mesh, mesh.type)});
}

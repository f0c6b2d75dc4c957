#include "frontends/lib/arrange.h"

#include "isa/number.h"
#include "isa/sweep.h"

static Operand typed(Coder *c, DType type, Operand whole_number)
{
    return dtype_is_float(type) ? code_convert(c, type, DT_S64, whole_number)
                                : code_and(c, whole_number, constant(low_bits(dtypes[type].bits)));
}

/* Numbers the first lanes of a repeat, a bit at a time: the scalar unit would need flags. */
static void number_lanes(Coder *c, DType type, Operand count, Operand dst)
{
    static const uint64_t with_bit[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                        0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    Operand spare = code_sub(c, number(64), count);
    Operand enabled = code_compute(c, OP_shr, DT_U64, DT_U64, number(-1), spare, spare);
    Rows rows[] = {row_at(dst), row_at(dst)};
    vec_fill(c, type, one_row(count), rows[0], number(0));
    for (unsigned bit = 0; bit < COUNT_OF(with_bit); bit++) {
        Operand lanes = code_and(c, enabled, constant(with_bit[bit]));
        if (is_known_as(lanes, 0))
            break;
        vec_order(c);
        EMIT(c->b, OP_set_vector_mask, DT_NONE, number(0), lanes);
        vec_repeat(c, (VecOp){OP_vadds, type, .scalar = typed(c, type, number(1 << bit))},
                   number(1), rows);
    }
    vec_mask_all(c);
}

static void iota(Coder *c, DType type, Operand count, Operand dst, Operand first, Operand step)
{
    enum { NUMBERED_BITS = 6 };
    Rows all = row_at(dst);
    number_lanes(c, type, code_min(c, count, number(1 << NUMBERED_BITS)), dst);
    Operand bits = code_bit_width(c, code_sub(c, count, number(1)));
    CODE_FOR (c, bit, number(NUMBERED_BITS), bits, number(1)) {
        Operand done = code_shl(c, number(1), bit.index);
        vec_order(c);
        VEC_APPLY(c, ((VecOp){OP_vadds, type, .scalar = typed(c, type, done)}),
                  one_row(code_share(c, done, count, done)),
                  rows_from(c, all, number(0), code_bytes(c, done, type)), all);
    }
    if (!is_known_as(step, (int64_t)number_from_double(type, 1, ROUND_NONE))) {
        vec_order(c);
        VEC_APPLY(c, ((VecOp){OP_vmuls, type, .scalar = step}), one_row(count), all, all);
    }
    if (!is_known_as(first, 0)) {
        vec_order(c);
        VEC_APPLY(c, ((VecOp){OP_vadds, type, .scalar = first}), one_row(count), all, all);
    }
}

void vec_iota(Coder *c, DType type, Operand count, Operand dst, Operand first, Operand step)
{
    CODE_IF (c, count)
        iota(c, type, count, dst, first, step);
}

/* The repeats start at the block that the row starts in, with the lanes before it masked. */
static void gather_row(Coder *c, DType type, Operand columns, Operand dst, Operand src,
                       Operand apart, Operand offsets)
{
    Operand lanes = number(vec_lanes(type)), size = number(dtype_size(type));
    Operand skipped = code_div(c, code_and(c, dst, number(BLOCK - 1)), size);
    Operand end = code_add(c, skipped, columns);
    CODE_FOR (c, lane, number(0), end, lanes) {
        Operand column = code_sub(c, lane.index, skipped);
        vec_mask_range(c, code_sub(c, skipped, lane.index), code_share(c, lane.index, end, lanes));
        EMIT(c->b, OP_vgather, bits_type(type), code_step(c, dst, column, size), offsets,
             code_step(c, src, column, apart));
    }
}

void vec_move(Coder *c, DType type, Grid grid, Rows dst, Rows src, Operand apart, Scratch scratch)
{
    vec_iota(c, DT_S32, number(vec_lanes(type)), scratch.address, number(0),
             typed(c, DT_S32, apart));
    vec_order(c);
    CODE_FOR (c, row, number(0), grid.rows, number(1))
        gather_row(c, type, grid.columns, rows_from(c, dst, row.index, number(0)).address,
                   rows_from(c, src, row.index, number(0)).address, apart, scratch.address);
    vec_mask_all(c);
}

void vec_blocks_of(Coder *c, DType type, Operand count, Operand dst, Operand src)
{
    EMIT(c->b, OP_vbrcb, bits_type(type), dst, src, number(1), number(SPREAD_GROUP),
         code_ceil_div(c, count, SPREAD_GROUP));
}

/* A block of each element of a column. One that vbrcb cannot read is first packed in `table`. */
static void make_blocks(Coder *c, DType type, Operand rows, Operand blocks, Rows column,
                        Scratch table)
{
    Operand is_packed = code_or(c, code_eq(c, column.stride, number(dtype_size(type))),
                                code_eq(c, rows, number(1)));
    Operand is_ready = code_and(c, is_packed, code_is_multiple(c, column.address, BLOCK));
    CODE_UNLESS (c, is_ready) {
        vec_move(c, type, one_row(rows), row_at(table.address), row_at(column.address),
                 column.stride, (Scratch){blocks, number(MOVE_SCRATCH)});
        vec_order(c);
    }
    vec_blocks_of(c, type, rows, blocks, code_select(c, is_ready, column.address, table.address));
    vec_order(c);
}

/* An 8-bit column is widened into the table, for a conversion to narrow again. */
void vec_apply_spread(Coder *c, VecOp op, Grid grid, const Rows *operands, unsigned column,
                      DType type, Scratch scratch)
{
    Scratch table = {scratch_take(c, &scratch, number(MOVE_SCRATCH)), number(MOVE_SCRATCH)};
    int64_t size = dtype_size(type);
    Operand most =
        code_min(c, code_div(c, scratch.bytes, number(BLOCK)), number(MOVE_SCRATCH / MAX(size, 2)));
    Operand step = code_round_down(c, most, BLOCK / size);
    CODE_FOR (c, row, number(0), grid.rows, step) {
        Grid part = {code_share(c, row.index, grid.rows, step), grid.columns};
        Rows moved[3] = {0};
        for (unsigned i = 0; i < vec_operands(op); i++)
            moved[i] = rows_from(c, operands[i], row.index, number(0));
        CODE_IF (c, row.index)
            vec_order(c);
        if (size == 1) {
            VEC_APPLY(c, ((VecOp){.op = OP_vconv, DT_F16, type}), one_row(part.rows),
                      row_at(table.address), moved[column]);
            vec_order(c);
            moved[column] = (Rows){table.address, number(2), false};
        }
        make_blocks(c, size == 1 ? DT_F16 : type, part.rows, scratch.address, moved[column], table);
        moved[column] = (Rows){scratch.address, number(BLOCK), true};
        vec_apply(c, op, part, moved);
    }
}

void vec_spread(Coder *c, DType type, Grid grid, Rows dst, Rows src, Scratch scratch)
{
    bool is_narrow = dtype_size(type) == 1;
    VecOp op = is_narrow ? (VecOp){.op = OP_vconv, DT_U8, DT_F16}
                         : (VecOp){.op = OP_vcopy, bits_type(type)};
    vec_apply_spread(c, op, grid, (Rows[3]){dst, src}, 1, is_narrow ? DT_U8 : type, scratch);
}

bool transposes_in_tiles(DType type, int64_t rows, int64_t columns)
{
    return rows % FRACTAL_ROWS == 0 && columns * dtype_size(type) % BLOCK == 0;
}

/* Fills a pair of VA registers: entry i is in row i / `each`, and i % `each` blocks along. */
static void list_blocks(Coder *c, int64_t pair, Rows rows, int64_t each)
{
    for (int64_t half = 0; half < 2; half++) {
        Operand args[1 + VA_ENTRIES] = {number(2 * pair + half)};
        for (int64_t i = half * VA_ENTRIES; i < (half + 1) * VA_ENTRIES; i++)
            args[1 + i % VA_ENTRIES] =
                rows_from(c, rows, number(i / each), number(i % each * BLOCK)).address;
        builder_emit(c->b, OP_set_va_reg_sb, DT_NONE, DT_NONE, args, COUNT_OF(args));
    }
}

/* Sixteen rows of the source, a block of each in every repeat. Bytes go half a block at a time. */
static void transpose_band(Coder *c, DType type, Operand repeats, Rows dst, Rows src, Operand high)
{
    int64_t size = dtype_size(type);
    Operand several = code_lt(c, number(1), repeats); /* a lone repeat adds its strides first */
    Operand dst_rep = code_mul(c, several, code_div(c, dst.stride, number(size)));
    list_blocks(c, 1, src, 1);
    for (int64_t half = 0; half < (size == 1 ? 2 : 1); half++) {
        list_blocks(c, 0, rows_from(c, dst, number(half * FRACTAL_ROWS), number(0)),
                    size == 4 ? 2 : 1);
        EMIT(c->b, OP_scatter_vnchwconv, bits_type(type), number(0), number(1), repeats, dst_rep,
             several, high, number(half));
    }
}

void vec_transpose_tiles(Coder *c, DType type, Grid grid, Rows dst, Rows src)
{
    Operand each = number(BLOCK / dtype_size(type)), blocks = code_div(c, grid.columns, each);
    CODE_FOR (c, row, number(0), grid.rows, number(FRACTAL_ROWS))
        CODE_FOR (c, block, number(0), blocks, number(MAX_REPEAT)) {
            Operand along = code_bytes(c, row.index, type);
            Operand within = code_and(c, along, number(BLOCK - 1));
            transpose_band(
                c, type, code_share(c, block.index, blocks, number(MAX_REPEAT)),
                rows_from(c, dst, code_mul(c, block.index, each), code_sub(c, along, within)),
                rows_from(c, src, row.index, code_mul(c, block.index, number(BLOCK))),
                code_ne(c, within, number(0)));
        }
}

void vec_gather(Coder *c, DType type, Operand count, Operand dst, Operand src, Operand offsets)
{
    vec_count_begin(c, count);
    EMIT(c->b, OP_vgather, bits_type(type), dst, offsets, src);
    vec_count_end(c);
}

void vec_pack(Coder *c, DType type, Operand count, Operand dst, Operand src, unsigned pattern,
              Operand bits)
{
    vec_count_begin(c, count);
    EMIT(c->b, OP_vreducev2, bits_type(type), dst, src, bits, number(1), number(1),
         number(pattern));
    vec_count_end(c);
}

void vec_pack_rows(Coder *c, DType type, Grid grid, Operand dst, Rows src, PackPattern pattern)
{
    vec_count_begin(c, grid.columns);
    EMIT(c->b, OP_vreducev2, bits_type(type), dst, src.address, src.address, grid.rows, number(1),
         number(pattern), code_div(c, src.stride, number(BLOCK)));
    vec_count_end(c);
}

/* Adds one weighted repeat to `sum`. vbrcb reads from the start of a block, so all 16 weights of
 * that block are spread. */
static void add_weighted(Coder *c, const Bilinear *how, Operand repeat, Rows sum, Scratch scratch)
{
    Rows term = row_at(scratch_take(c, &scratch, number(REPEAT_SIZE)));
    Operand weight = code_mul(c, repeat, number(how->weighs_blocks ? SPREAD_GROUP : 1));
    Operand within = code_rem(c, weight, number(BLOCK / 2));
    Rows weights = {code_step(c, scratch.address, within, number(BLOCK)), number(0),
                    !how->weighs_blocks};
    EMIT(c->b, OP_vgatherb, DT_B16, term.address, code_step(c, how->offsets, repeat, number(BLOCK)),
         how->src);
    vec_blocks_of(c, DT_F16, number(BLOCK / 2), scratch.address,
                  code_step(c, how->weights, code_sub(c, weight, within), number(2)));
    vec_order(c);
    vec_repeat(c, (VecOp){.op = OP_vmla, DT_F16}, number(1), (Rows[]){sum, term, weights});
    vec_order(c);
}

void vec_bilinear(Coder *c, const Bilinear *how, Scratch scratch)
{
    Rows sum = row_at(scratch_take(c, &scratch, number(REPEAT_SIZE)));
    vec_mask_range(c, number(0), how->lanes);
    CODE_FOR (c, v, number(0), how->v_repeat, number(1)) {
        vec_order(c);
        vec_repeat(c, (VecOp){OP_vector_dup, DT_F16, .scalar = number(0)}, number(1), &sum);
        CODE_FOR (c, h, number(0), how->h_repeat, number(1))
            add_weighted(c, how, code_step(c, h.index, v.index, how->h_repeat), sum, scratch);
        EMIT(c->b, OP_vcopy, DT_B16,
             code_step(c, how->dst, v.index, code_bytes(c, how->v_offset, DT_F16)), sum.address,
             number(1), how->dst_blk);
    }
    vec_mask_all(c);
}

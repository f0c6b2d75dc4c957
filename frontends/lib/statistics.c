#include "frontends/lib/statistics.h"

#include "frontends/lib/reduce.h"
#include "isa/number.h"

Operand float_number(double value)
{
    return constant(number_from_double(DT_F32, value, ROUND_RINT));
}

Operand code_reciprocal(Coder *c, Operand count)
{
    Operand divisor = code_convert(c, DT_F32, DT_S64, count);
    return code_compute(c, OP_div, DT_F32, DT_F32, float_number(1), divisor, divisor);
}

void vec_step(Coder *c, Opcode op, Operand scalar, Grid grid, const Rows *operands)
{
    vec_order(c);
    vec_apply(c, (VecOp){op, DT_F32, .scalar = scalar}, grid, operands);
}

/* One instruction can add up a whole row, if the total is its second source. */
static void accumulate_along(Coder *c, VecOp op, Grid repeats, Rows totals, Operand lanes, Rows src)
{
    Operand bytes = code_bytes(c, lanes, op.type);
    vec_mask_range(c, number(0), lanes);
    CODE_FOR (c, repeat, number(0), repeats.columns, number(MAX_REPEAT)) {
        vec_order(c);
        CODE_FOR (c, row, number(0), repeats.rows, number(1)) {
            Rows total = row_at(rows_from(c, totals, row.index, number(0)).address);
            Rows terms = rows_from(c, src, row.index, code_mul(c, repeat.index, bytes));
            vec_repeat(c, op, code_share(c, repeat.index, repeats.columns, number(MAX_REPEAT)),
                       (Rows[]){total, {terms.address, bytes, false}, total});
        }
    }
    vec_mask_all(c);
}

void vec_accumulate(Coder *c, VecOp op, Grid grid, Rows totals, Operand lanes, Rows src)
{
    Operand whole = code_div(c, grid.columns, lanes);
    Operand is_wide = code_lt(c, grid.rows, whole);
    CODE_IF (c, is_wide)
        accumulate_along(c, op, (Grid){grid.rows, whole}, totals, lanes, src);
    Operand done = code_select(c, is_wide, code_mul(c, whole, lanes), number(0));
    CODE_FOR (c, column, done, grid.columns, lanes) {
        Grid part = {grid.rows, code_share(c, column.index, grid.columns, lanes)};
        vec_order(c);
        VEC_APPLY(c, op, part, totals, totals,
                  rows_from(c, src, number(0), code_bytes(c, column.index, op.type)));
    }
}

void vec_fold_packed(Coder *c, VecOp op, Grid grid, Operand dst, Rows src)
{
    vec_reduce_repeats(c, (Reduction){op.op, op.type, true}, grid,
                       dense_rows(c, op.type, dst, number(1)), src);
}

/* Eight results for each row, which are all the same, as each comes from its first block. */
static void fold_first_block(Coder *c, Opcode op, DType type, Operand rows, Rows dst, Rows src,
                             Operand lanes)
{
    bool is_half = dtype_size(type) == 2;
    Operand mask = code_mul(c, lanes, constant(UINT64_MAX / (is_half ? UINT16_MAX : UINT8_MAX)));
    EMIT(c->b, OP_set_vector_mask, DT_NONE, is_half ? mask : number(0), mask);
    EMIT(c->b, op, type, dst.address, src.address, rows,
         code_div(c, dst.stride, code_bytes(c, number(STATISTIC_LANES), type)), number(0),
         code_div(c, src.stride, number(BLOCK)));
    vec_mask_all(c);
}

void vec_fold_blocks(Coder *c, Opcode op, Grid grid, Operand blocks, Rows src)
{
    Opcode by_block = op == OP_vadd ? OP_vcgadd : op == OP_vmax ? OP_vcgmax : OP_vcgmin;
    vec_mask_range(c, number(0), grid.columns);
    EMIT(c->b, by_block, DT_F32, blocks, src.address, grid.rows, number(1), number(1),
         code_div(c, src.stride, number(BLOCK)));
    vec_order(c);
    Operand results = code_ceil_div(c, grid.columns, STATISTIC_LANES);
    fold_first_block(c, by_block, DT_F32, grid.rows, blocks_at(blocks), blocks_at(blocks),
                     code_sub(c, code_shl(c, number(1), results), number(1)));
}

void vec_spread_lane(Coder *c, Operand rows, Operand blocks, Rows src, Operand lane)
{
    fold_first_block(c, OP_vcgmax, DT_F32, rows, blocks_at(blocks), src,
                     code_shl(c, number(1), lane));
}

/* vbrcb would need aligned elements, and room for whole groups of eight rows. */
void vec_unpack_statistic(Coder *c, DType type, Operand rows, Operand blocks, Operand packed,
                          Operand spare)
{
    int64_t each = BLOCK / dtype_size(type);
    Operand spread = type == DT_F32 ? blocks : spare;
    CODE_FOR (c, row, number(0), code_min(c, rows, number(each)), number(1)) {
        Operand element = code_add(c, packed, code_bytes(c, row.index, type));
        Operand skew = code_and(c, element, number(BLOCK - 1));
        Rows dst = {code_step(c, spread, row.index, number(BLOCK)), number(each * BLOCK), false};
        fold_first_block(c, OP_vcgmax, type, code_ceil_div(c, code_sub(c, rows, row.index), each),
                         dst, blocks_at(code_sub(c, element, skew)),
                         code_shl(c, number(1), code_div(c, skew, number(dtype_size(type)))));
    }
    if (type == DT_F32)
        return;
    vec_order(c);
    vec_convert(c, DT_F32, type, (Grid){rows, number(STATISTIC_LANES)},
                (Rows){blocks, number(BLOCK), false}, (Rows){spare, number(BLOCK), false});
}

void vec_pack_statistic(Coder *c, DType type, Operand rows, Operand packed, Operand blocks,
                        Operand spare)
{
    Grid column = {rows, number(1)};
    Rows src = {blocks, number(BLOCK), false};
    if (type != DT_F32) {
        Rows narrow = {spare, number(BLOCK), false};
        vec_convert(c, type, DT_F32, column, narrow, src);
        vec_order(c);
        src = narrow;
    }
    vec_fold_packed(c, (VecOp){.op = OP_vmax, type}, column, packed, src);
}

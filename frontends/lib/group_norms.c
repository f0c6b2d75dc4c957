/* group_norms.c - normalising by the statistics of each column, or of each group of rows. */
#include "frontends/lib/reduce.h"
#include "frontends/lib/row_routines.h"
#include "frontends/lib/statistics.h"

/* Part of a matrix in f32, and as much again to work in. */
typedef struct {
    Coder *c;
    DType type;
    const BatchNormOperands *a;
    Grid grid;
    Rows values, spare;
} Part;

static Part take_part(const RoutineCall *call, Scratch *scratch, Grid grid)
{
    Coder *c = call->c;
    Operand bytes = code_bytes(c, code_mul(c, grid.rows, grid.columns), DT_F32);
    Rows values = dense_rows(c, DT_F32, scratch_take(c, scratch, bytes), grid.columns);
    Rows spare = dense_rows(c, DT_F32, scratch_take(c, scratch, bytes), grid.columns);
    return (Part){c, call->type, operands_of(call), grid, values, spare};
}

/* Applies gamma or beta, from that row of it on. */
static void apply_weights(const Part *p, Opcode op, Operand weights, Operand first)
{
    Coder *c = p->c;
    Operand blocks = p->spare.address;
    vec_order(c);
    vec_unpack_statistic(c, p->type, p->grid.rows, blocks,
                         code_add(c, weights, code_bytes(c, first, p->type)),
                         code_step(c, blocks, p->grid.rows, number(BLOCK)));
    VEC_STEP(c, op, p->grid, p->values, p->values, blocks_at(blocks));
}

/* The values are centred, and `variance` is `count` long. */
static void store_scaled(const Part *p, Rows dst, Rows variance, Operand count, Operand first)
{
    Coder *c = p->c;
    Rows deviation = row_at(variance.address);
    VEC_STEP_BY(c, OP_vadds, p->a->epsilon, one_row(count), deviation, deviation);
    VEC_STEP(c, OP_vsqrt, one_row(count), deviation, deviation);
    VEC_STEP(c, OP_vdiv, p->grid, p->values, p->values, variance);
    apply_weights(p, OP_vmul, p->a->gamma, first);
    apply_weights(p, OP_vadd, p->a->beta, first);
    vec_order(c);
    vec_convert(c, p->type, DT_F32, p->grid, dst, p->values);
    vec_order(c);
}

/* Of the spare rows, into `means` and also to `output`. */
static void average_columns(const Part *p, Rows means, Operand output)
{
    Coder *c = p->c;
    Grid line = one_row(p->grid.columns);
    vec_order(c);
    vec_reduce(c, (Reduction){OP_vadd, DT_F32, false}, p->grid, means, p->spare,
               (Scratch){p->spare.address, number(0)});
    VEC_STEP_BY(c, OP_vmuls, code_reciprocal(c, p->grid.rows), line, means, means);
    vec_order(c);
    vec_convert(c, p->type, DT_F32, line, row_at(output), means);
}

static void normalise_columns(const RoutineCall *call, Operand first, Operand columns)
{
    Coder *c = call->c;
    const BatchNormOperands *a = operands_of(call);
    Scratch scratch = a->scratch;
    Part p = take_part(call, &scratch, (Grid){a->grid.rows, columns});
    Operand skipped = code_bytes(c, first, p.type);
    Rows means = row_at(scratch.address);
    vec_convert(c, DT_F32, p.type, p.grid, p.values,
                dense_rows(c, p.type, code_add(c, a->src, skipped), a->grid.columns));
    vec_order(c);
    vec_copy(c, DT_F32, p.grid, p.spare, p.values);
    average_columns(&p, means, code_add(c, a->mean, skipped));
    VEC_STEP(c, OP_vsub, p.grid, p.values, p.values, means);
    VEC_STEP(c, OP_vmul, p.grid, p.spare, p.values, p.values);
    average_columns(&p, means, code_add(c, a->variance, skipped));
    store_scaled(&p, dense_rows(c, p.type, code_add(c, a->dst, skipped), a->grid.columns), means,
                 columns, number(0));
}

void write_batch_norm(const RoutineCall *call)
{
    Coder *c = call->c;
    const BatchNormOperands *a = operands_of(call);
    int64_t unit = BLOCK / dtype_size(call->type);
    Operand column_bytes = code_bytes(c, code_step(c, number(1), a->grid.rows, number(2)), DT_F32);
    vec_count_end(c);
    CODE_IF (c, scratch_suffices(c, a->scratch, code_mul(c, column_bytes, number(unit)))) {
        Operand width = code_round_down(c, code_div(c, a->scratch.bytes, column_bytes), unit);
        CODE_FOR (c, column, number(0), a->grid.columns, width)
            normalise_columns(call, column.index,
                              code_share(c, column.index, a->grid.columns, width));
    }
}

/* Of the values or their squares, without the padding, into `block` and also to `output`. */
static void average_group(const Part *p, bool squares, Operand block, Operand output)
{
    Coder *c = p->c;
    Grid used = p->a->grid;
    Operand count = code_mul(c, p->grid.rows, p->grid.columns);
    Operand lanes = code_min(c, count, number(vec_lanes(DT_F32)));
    Rows terms = row_at(p->spare.address);
    CODE_IF (c, code_lt(c, used.columns, p->grid.columns))
        VEC_STEP_BY(c, OP_vector_dup, float_number(0), one_row(count), terms);
    if (squares)
        VEC_STEP(c, OP_vmul, used, p->spare, p->values, p->values);
    else
        VEC_STEP_BY(c, OP_vadds, float_number(0), used, p->spare, p->values);
    vec_accumulate(c, (VecOp){.op = OP_vadd, DT_F32}, one_row(code_sub(c, count, lanes)), terms,
                   lanes, rows_from(c, terms, number(0), code_bytes(c, lanes, DT_F32)));
    vec_order(c);
    vec_fold_blocks(c, OP_vadd, one_row(lanes), block, terms);
    VEC_STEP_BY(c, OP_vmuls, code_reciprocal(c, code_mul(c, used.rows, used.columns)),
                one_row(number(STATISTIC_LANES)), row_at(block), row_at(block));
    vec_order(c);
    vec_pack_statistic(c, p->type, number(1), output, block, terms.address);
}

void write_group_norm(const RoutineCall *call)
{
    Coder *c = call->c;
    const GroupNormOperands *all = operands_of(call);
    const BatchNormOperands *a = &all->of;
    Operand pitch = code_round_up(c, a->grid.columns, BLOCK / dtype_size(call->type));
    Scratch rest = a->scratch;
    Part p = take_part(call, &rest, (Grid){a->grid.rows, pitch});
    Rows statistic = {scratch_take(c, &rest, number(BLOCK)), number(0), true};
    vec_count_end(c);
    CODE_IF (c, scratch_suffices(c, a->scratch, code_sub(c, a->scratch.bytes, rest.bytes)))
        CODE_FOR (c, group, number(0), code_mul(c, all->batches, all->groups), number(1)) {
            Operand row = code_mul(c, group.index, p.grid.rows);
            Operand place = code_bytes(c, group.index, p.type);
            vec_convert(c, DT_F32, p.type, p.grid, p.values,
                        rows_from(c, dense_rows(c, p.type, a->src, pitch), row, number(0)));
            average_group(&p, false, statistic.address, code_add(c, a->mean, place));
            VEC_STEP(c, OP_vsub, p.grid, p.values, p.values, statistic);
            average_group(&p, true, statistic.address, code_add(c, a->variance, place));
            store_scaled(&p, rows_from(c, dense_rows(c, p.type, a->dst, pitch), row, number(0)),
                         statistic, number(STATISTIC_LANES),
                         code_mul(c, code_rem(c, group.index, all->groups), p.grid.rows));
        }
}

/* The sums down the columns of gradient * normalised, and of the gradient. */
void write_weight_gradient(const RoutineCall *call)
{
    Coder *c = call->c;
    const WeightGradientOperands *a = operands_of(call);
    Grid line = one_row(a->grid.columns);
    Operand bytes = code_bytes(c, line.columns, DT_F32), both = code_add(c, bytes, bytes);
    Rows gamma = row_at(a->scratch.address), beta = rows_from(c, gamma, number(0), bytes);
    Rows gradient = dense_rows(c, call->type, a->gradient, line.columns);
    Rows normalised = dense_rows(c, call->type, a->normalised, line.columns);
    Operand one = code_convert(c, call->type, DT_S64, number(1));
    vec_count_end(c);
    CODE_IF (c, scratch_suffices(c, a->scratch, both)) {
        vec_fill(c, DT_U8, one_row(both), gamma, number(0));
        CODE_FOR (c, row, number(0), a->grid.rows, number(1)) {
            Rows terms = rows_from(c, gradient, row.index, number(0));
            vec_order(c);
            VEC_APPLY(c, ((VecOp){.op = OP_vmla, DT_F32, call->type}), line, gamma, terms,
                      rows_from(c, normalised, row.index, number(0)));
            VEC_APPLY(c, ((VecOp){OP_vaxpy, DT_F32, call->type, .scalar = one}), line, beta, terms);
        }
        vec_order(c);
        vec_convert(c, call->type, DT_F32, line, row_at(a->gamma), gamma);
        vec_convert(c, call->type, DT_F32, line, row_at(a->beta), beta);
        vec_order(c);
    }
}

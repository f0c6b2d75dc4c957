/* totals.c - sums, products and extremes of rows or columns. */
#include "frontends/lib/band.h"
#include "frontends/lib/reduce.h"
#include "frontends/lib/row_routines.h"
#include "frontends/lib/vregs.h"

typedef struct {
    Coder *c;
    VecOp op;
    Grid grid;
    Operand dst;
    Rows src;
    Scratch scratch;
    bool of_rows, in_place, is_mean;
} Total;

static Total total_of(const RoutineCall *call, Opcode op)
{
    const ReduceOperands *a = operands_of(call);
    return (Total){call->c,
                   {.op = op, call->type},
                   a->grid,
                   a->dst,
                   dense_rows(call->c, call->type, a->src, a->pitch),
                   a->scratch,
                   has_option(a->options, REDUCE_ROWS),
                   has_option(a->options, REDUCE_IN_PLACE),
                   has_option(a->options, REDUCE_MEAN)};
}

static Operand mean_factor(const Total *t)
{
    Operand terms = t->of_rows ? t->grid.columns : t->grid.rows;
    return code_convert(t->c, t->op.type, DT_F32, code_reciprocal(t->c, terms));
}

static Operand result_at(const Total *t, Operand index)
{
    return code_add(t->c, t->dst, code_bytes(t->c, index, t->op.type));
}

/* In registers, where rows need not be aligned */

static Operand load_terms(const Total *t, Operand row, Operand column)
{
    Operand skipped = code_bytes(t->c, column, t->op.type);
    return vreg_load_bytes(t->c, rows_from(t->c, t->src, row, skipped).address);
}

static void store_results(const Total *t, Operand index, Operand results, Operand count)
{
    Coder *c = t->c;
    if (t->is_mean)
        results = VREG(c, vmuls, t->op.type, results, mean_factor(t));
    vreg_store_bytes(c, result_at(t, index), results, code_bytes(c, count, t->op.type));
}

static void rows_in_registers(const Total *t)
{
    Coder *c = t->c;
    CODE_FOR (c, row, number(0), t->grid.rows, number(1)) {
        Operand total = vreg_neutral(c, t->op.op, t->op.type);
        CODE_FOR (c, column, number(0), t->grid.columns, number(vec_lanes(t->op.type)))
            vreg_accumulate(c, t->op.op, t->op.type, total, load_terms(t, row.index, column.index),
                            code_sub(c, t->grid.columns, column.index));
        store_results(t, row.index, vreg_fold(c, t->op.op, t->op.type, total), number(1));
    }
}

static void columns_in_registers(const Total *t)
{
    Coder *c = t->c;
    Operand lanes = number(vec_lanes(t->op.type));
    CODE_FOR (c, column, number(0), t->grid.columns, lanes) {
        Operand total = load_terms(t, number(0), column.index);
        CODE_FOR (c, row, number(1), t->grid.rows, number(1))
            EMIT(c->b, vreg_opcode(t->op.op), t->op.type, total, total,
                 load_terms(t, row.index, column.index));
        store_results(t, column.index, total, code_share(c, column.index, t->grid.columns, lanes));
    }
}

/* In memory */

/* No instruction multiplies along a row, so each lane in turn is spread over a block. */
static void multiply_lanes(const Total *t, Grid grid, Operand dst, Rows factors, Operand room)
{
    Coder *c = t->c;
    Grid blocks = one_row(code_mul(c, grid.rows, number(STATISTIC_LANES)));
    Rows product = row_at(room), factor = row_at(code_step(c, room, grid.rows, number(BLOCK)));
    vec_spread_lane(c, grid.rows, product.address, factors, number(0));
    CODE_FOR (c, lane, number(1), grid.columns, number(1)) {
        vec_order(c);
        vec_spread_lane(c, grid.rows, factor.address, factors, lane.index);
        VEC_STEP(c, OP_vmul, blocks, product, product, factor);
    }
    vec_order(c);
    vec_pack_statistic(c, DT_F32, grid.rows, dst, product.address, product.address);
}

/* Narrows some rows to `lanes`, in place or at the start of the scratch memory, and reduces that.
 */
static void reduce_band(const Total *t, Operand row, Operand rows, Operand lanes)
{
    Coder *c = t->c;
    Scratch scratch = t->scratch;
    Rows src = rows_from(c, t->src, row, number(0)), totals = src;
    Grid narrow = {rows, code_min(c, lanes, t->grid.columns)};
    if (!t->in_place) {
        totals = dense_rows(c, t->op.type, scratch.address, lanes);
        scratch_take(c, &scratch, code_mul(c, rows, totals.stride));
        vec_copy(c, t->op.type, narrow, totals, src);
    }
    vec_accumulate(c, t->op, (Grid){rows, code_sub(c, t->grid.columns, narrow.columns)}, totals,
                   lanes, rows_from(c, src, number(0), code_bytes(c, lanes, t->op.type)));
    vec_order(c);
    if (t->op.op == OP_vmul)
        multiply_lanes(t, narrow, result_at(t, row), totals, scratch.address);
    else
        vec_fold_packed(c, t->op, narrow, result_at(t, row), totals);
}

static void reduce_in_bands(const Total *t, Operand lanes, int64_t spare_bytes)
{
    Coder *c = t->c;
    Operand row_bytes = t->in_place ? number(0) : code_bytes(c, lanes, t->op.type);
    row_bytes = code_add(c, row_bytes, number(spare_bytes));
    CODE_IF (c, scratch_suffices(c, t->scratch, row_bytes)) {
        Operand band = number(MAX_REPEAT);
        if (!is_known_as(row_bytes, 0))
            band = code_min(c, band, code_div(c, t->scratch.bytes, row_bytes));
        CODE_FOR (c, row, number(0), t->grid.rows, band) {
            CODE_IF (c, row.index)
                vec_order(c);
            reduce_band(t, row.index, code_share(c, row.index, t->grid.rows, band), lanes);
        }
    }
}

static void reduce_rows(const Total *t)
{
    Coder *c = t->c;
    if (t->op.op == OP_vmul) {
        reduce_in_bands(t, number(STATISTIC_LANES), 2 * (int64_t)BLOCK);
        return;
    }
    Operand lanes = number(vec_lanes(t->op.type)), is_wide = code_lt(c, lanes, t->grid.columns);
    CODE_IF (c, is_wide)
        reduce_in_bands(t, lanes, 0);
    CODE_UNLESS (c, is_wide)
        vec_fold_packed(c, t->op, t->grid, t->dst, t->src);
}

/* No instruction reduces bytes, so each row is widened, and the results are narrowed together. */
static void reduce_byte_rows(const Total *t)
{
    Coder *c = t->c;
    Scratch rest = t->scratch;
    Total wide = {c, {.op = t->op.op, DT_F16}, one_row(t->grid.columns), .in_place = true};
    Operand results =
        scratch_take(c, &rest, code_round_up(c, code_bytes(c, t->grid.rows, DT_F16), BLOCK));
    wide.src = row_at(scratch_take(c, &rest, code_bytes(c, t->grid.columns, DT_F16)));
    CODE_IF (c, scratch_suffices(c, t->scratch, code_sub(c, t->scratch.bytes, rest.bytes))) {
        CODE_FOR (c, row, number(0), t->grid.rows, number(1)) {
            wide.dst = code_add(c, results, code_bytes(c, row.index, DT_F16));
            vec_convert(c, DT_F16, DT_U8, wide.grid, wide.src,
                        rows_from(c, t->src, row.index, number(0)));
            reduce_band(&wide, number(0), number(1), number(vec_lanes(DT_F16)));
            vec_order(c);
        }
        vec_convert(c, DT_U8, DT_F16, one_row(t->grid.rows), row_at(t->dst), row_at(results));
    }
}

/* Bytes are 0 or 1, and go in pairs. */
static void reduce_columns(const Total *t)
{
    Coder *c = t->c;
    Reduction how = {t->op.op, t->op.type, false};
    Grid grid = t->grid;
    if (how.type == DT_U8) {
        how = (Reduction){how.op == OP_vmax ? OP_vor : OP_vand, DT_U16, false};
        grid.columns = code_ceil_div(c, grid.columns, 2);
    }
    Operand bytes = code_columns_scratch(c, how.type, grid);
    Scratch scratch = t->in_place ? (Scratch){t->src.address, bytes} : t->scratch;
    CODE_IF (c, t->in_place ? number(1) : scratch_suffices(c, scratch, bytes))
        vec_reduce(c, how, grid, row_at(t->dst), t->src, scratch);
}

static void divide_sums(const Total *t)
{
    if (!t->is_mean)
        return;
    vec_order(t->c);
    VEC_APPLY(t->c, ((VecOp){OP_vmuls, t->op.type, .scalar = mean_factor(t)}),
              one_row(t->of_rows ? t->grid.rows : t->grid.columns), row_at(t->dst), row_at(t->dst));
}

void write_reduce(const RoutineCall *call)
{
    Coder *c = call->c;
    Total t = total_of(call, (Opcode)call->variant);
    CODE_IF (c, code_min(c, t.grid.rows, t.grid.columns)) {
        if (has_vregs(c)) {
            CODE_VECTOR_FUNCTION (c)
                (t.of_rows ? rows_in_registers : columns_in_registers)(&t);
        } else {
            vec_count_end(c);
            (!t.of_rows            ? reduce_columns
             : call->type == DT_U8 ? reduce_byte_rows
                                   : reduce_rows)(&t);
            divide_sums(&t);
        }
    }
}

/* Sums that make do with a block of scratch memory */

/* The sums of the repeats of a row are gathered, after the total so far, and added in their turn.
 */
static void sum_long_row(const Total *t, Operand row)
{
    Coder *c = t->c;
    DType type = t->op.type;
    Operand lanes = number(vec_lanes(type)), sums = t->scratch.address;
    Operand room = code_min(c, lanes, code_div(c, t->scratch.bytes, number(dtype_size(type))));
    Operand step = code_mul(c, code_sub(c, room, number(1)), lanes);
    CODE_FOR (c, column, number(0), t->grid.columns, step) {
        Operand held = code_ne(c, column.index, number(0));
        Operand count = code_share(c, column.index, t->grid.columns, step);
        Operand is_last = code_eq(c, code_add(c, column.index, count), t->grid.columns);
        vec_count_begin(c, count);
        EMIT(c->b, OP_vcadd, type, code_add(c, sums, code_bytes(c, held, type)),
             rows_from(c, t->src, row, code_bytes(c, column.index, type)).address);
        vec_count_end(c);
        vec_order(c);
        vec_fold_packed(c, t->op,
                        one_row(code_add(c, held, code_ceil_div(c, count, vec_lanes(type)))),
                        code_select(c, is_last, result_at(t, row), sums), row_at(sums));
        vec_order(c);
    }
}

static void sum_in_floats(const Total *t, Operand pitch)
{
    Band band = band_over(t->c, t->grid, pitch), *b = &band;
    b->tiles = b->statistics = 1;
    EACH_BAND (b, t->scratch) {
        BAND_FOLD (b, OP_vadd)
            band_take(b, band_load(b, rows_array(t->op.type, t->src.address), b->tile[0]));
        band_result(b, b->statistic[0]);
        if (t->is_mean)
            BAND_BY(b, vmuls, b->statistic[0], b->statistic[0],
                    code_reciprocal(t->c, t->grid.columns));
        band_store(b, packed_array(t->op.type, t->dst), b->statistic[0]);
    }
}

void write_sum(const RoutineCall *call)
{
    Coder *c = call->c;
    const ReduceOperands *a = operands_of(call);
    Total t = total_of(call, OP_vadd);
    if (has_vregs(c) || call->from != call->type) {
        sum_in_floats(&t, a->pitch);
        return;
    }
    Operand is_wide = code_lt(c, number(vec_lanes(call->type)), t.grid.columns);
    vec_count_end(c);
    CODE_UNLESS (c, is_wide)
        vec_fold_packed(c, t.op, t.grid, t.dst, t.src);
    CODE_IF (c, is_wide)
        CODE_IF (c, scratch_suffices(c, t.scratch, number(BLOCK)))
            CODE_FOR (c, row, number(0), t.grid.rows, number(1))
                sum_long_row(&t, row.index);
    divide_sums(&t);
}

/* x ^ y = (x | y) - (x & y). The result lies in the upper half of the f32 that it becomes. */
static void add_xors(Coder *c, Grid line, Rows totals, const Rows *sources, Operand room,
                     Operand piece)
{
    Rows both = row_at(room), either = row_at(code_add(c, room, code_bytes(c, piece, DT_S16)));
    vec_order(c);
    VEC_APPLY(c, ((VecOp){.op = OP_vor, DT_S16}), line, either, sources[0], sources[1]);
    VEC_APPLY(c, ((VecOp){.op = OP_vand, DT_S16}), line, both, sources[0], sources[1]);
    vec_order(c);
    VEC_APPLY(c, ((VecOp){.op = OP_vsub, DT_S16}), line, either, either, both);
    vec_order(c);
    vec_convert(c, DT_F32, DT_S16, line, both, either);
    vec_accumulate(c, (VecOp){.op = OP_vadd, DT_F32}, line, totals, number(vec_lanes(DT_F32)),
                   both);
}

void write_xor_sum(const RoutineCall *call)
{
    Coder *c = call->c;
    const XorSumOperands *a = operands_of(call);
    Scratch rest = a->scratch;
    Rows totals = row_at(scratch_take(c, &rest, number(REPEAT_SIZE)));
    Grid repeat = one_row(number(vec_lanes(DT_F32)));
    vec_count_end(c);
    CODE_IF (c, scratch_suffices(c, a->scratch, number(2 * (int64_t)REPEAT_SIZE))) {
        Operand fit = code_div(c, code_round_down(c, rest.bytes, REPEAT_SIZE), number(4));
        Operand piece = code_min(c, fit, code_round_up(c, a->count, vec_lanes(DT_F32)));
        vec_fill(c, DT_F32, repeat, totals, number(0));
        CODE_FOR (c, at, number(0), a->count, piece) {
            Operand skipped = code_bytes(c, at.index, DT_S16);
            add_xors(c, one_row(code_share(c, at.index, a->count, piece)), totals,
                     (Rows[]){row_at(code_add(c, a->src0, skipped)),
                              row_at(code_add(c, a->src1, skipped))},
                     rest.address, piece);
        }
        vec_order(c);
        vec_fold_packed(c, (VecOp){.op = OP_vadd, DT_F32}, repeat, totals.address, totals);
        vec_order(c);
        vec_convert(c, DT_S16, DT_F32, one_row(number(1)), row_at(a->dst), totals);
    }
}

/* running_sums.c - cumulative sums down the columns or along the rows of a matrix, in f32. */
#include "frontends/lib/arrange.h"
#include "frontends/lib/row_routines.h"
#include "frontends/lib/statistics.h"

static Rows source_of(const RoutineCall *call)
{
    const ReduceOperands *a = operands_of(call);
    return dense_rows(call->c, call->type, a->src, a->pitch);
}

/* Adds each row to the next. */
static void sum_down(Coder *c, Grid grid, Rows sums)
{
    CODE_FOR (c, row, number(1), grid.rows, number(1)) {
        Rows next = rows_from(c, sums, row.index, number(0));
        VEC_STEP(c, OP_vadd, one_row(grid.columns), next, next,
                 rows_from(c, sums, code_sub(c, row.index, number(1)), number(0)));
    }
    vec_order(c);
}

static void run_down(const RoutineCall *call)
{
    Coder *c = call->c;
    const ReduceOperands *a = operands_of(call);
    bool is_wide = call->type == DT_F32;
    Grid all = one_row(code_mul(c, a->grid.rows, a->grid.columns));
    Rows sums = dense_rows(c, DT_F32, is_wide ? a->dst : a->scratch.address, a->grid.columns);
    CODE_IF (c, is_wide ? number(1)
                        : scratch_suffices(c, a->scratch, code_bytes(c, all.columns, DT_F32))) {
        vec_convert(c, DT_F32, call->type, all, sums, source_of(call));
        sum_down(c, a->grid, sums);
        if (!is_wide)
            vec_convert(c, call->type, DT_F32, all, row_at(a->dst), sums);
    }
}

/* Some rows are turned into columns, summed down, and turned back. */
static void run_along_band(const RoutineCall *call, Operand row, Operand rows, Operand band)
{
    Coder *c = call->c;
    const ReduceOperands *a = operands_of(call);
    Scratch rest = a->scratch;
    Scratch table = {scratch_take(c, &rest, number(REPEAT_SIZE)), number(REPEAT_SIZE)};
    Grid grid = {rows, a->grid.columns}, across = {grid.columns, rows};
    Grid all = one_row(code_mul(c, rows, grid.columns));
    Operand size = number(sizeof(float));
    Rows turned = dense_rows(c, DT_F32, rest.address, band);
    Rows wide =
        dense_rows(c, DT_F32, rows_from(c, turned, grid.columns, number(0)).address, grid.columns);
    vec_convert(c, DT_F32, call->type, all, wide, rows_from(c, source_of(call), row, number(0)));
    vec_move(c, DT_F32, across, turned, (Rows){wide.address, size, false}, wide.stride, table);
    sum_down(c, across, turned);
    vec_move(c, DT_F32, grid, wide, (Rows){turned.address, size, false}, turned.stride, table);
    vec_order(c);
    vec_convert(c, call->type, DT_F32, all,
                rows_from(c, dense_rows(c, call->type, a->dst, grid.columns), row, number(0)),
                wide);
    vec_order(c);
}

static void run_along(const RoutineCall *call)
{
    Coder *c = call->c;
    const ReduceOperands *a = operands_of(call);
    Operand row_bytes = code_mul(c, a->grid.columns, number(2 * sizeof(float)));
    Operand least = code_step(c, number(REPEAT_SIZE), row_bytes, number(STATISTIC_LANES));
    CODE_IF (c, scratch_suffices(c, a->scratch, least)) {
        Operand fit = code_div(c, code_sub(c, a->scratch.bytes, number(REPEAT_SIZE)), row_bytes);
        Operand band = code_min(c, code_round_down(c, fit, STATISTIC_LANES),
                                code_round_up(c, a->grid.rows, STATISTIC_LANES));
        CODE_FOR (c, row, number(0), a->grid.rows, band)
            run_along_band(call, row.index, code_share(c, row.index, a->grid.rows, band), band);
    }
}

void write_running_sum(const RoutineCall *call)
{
    Coder *c = call->c;
    const ReduceOperands *a = operands_of(call);
    vec_count_end(c);
    CODE_IF (c, code_min(c, a->grid.rows, a->grid.columns))
        (has_option(a->options, REDUCE_ROWS) ? run_along : run_down)(call);
}

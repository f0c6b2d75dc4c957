/* welford.c - the mean and variance of a row that comes in parts. Each column has a running mean,
 * and a sum of squared distances from it. Like the vendor's, each routine ends with a barrier. */
#include "frontends/lib/band.h"
#include "frontends/lib/row_routines.h"

void write_welford_update(const RoutineCall *call)
{
    const WelfordUpdateOperands *a = operands_of(call);
    Operand pitch = code_round_up(call->c, a->count, STATISTIC_LANES);
    Band band = band_over(call->c, one_row(a->count), pitch), *b = &band;
    const Rows *tile = b->tile;
    b->tiles = 3;
    b->in_pieces = true;
    EACH_BAND (b, a->scratch)
        BAND_PASS (b) {
            Rows values = band_load(b, rows_array(call->type, a->src), tile[0]);
            Rows old = band_load(b, rows_array(DT_F32, a->old_mean), tile[3]); /* never in memory */
            Rows mean = band_home(b, rows_array(DT_F32, a->mean), tile[2]);
            BAND_OP(b, vsub, tile[1], values, old);
            BAND_BY(b, vmuls, tile[2], tile[1], a->weight);
            BAND_OP(b, vadd, mean, old, tile[2]);
            band_store(b, rows_array(DT_F32, a->mean), mean);
            BAND_OP(b, vsub, tile[0], values, mean);
            BAND_OP(b, vmul, tile[0], tile[0], tile[1]);
            BAND_OP(b, vadd, tile[0], tile[0],
                    band_load(b, rows_array(DT_F32, a->old_squares), tile[1]));
            band_store(b, rows_array(DT_F32, a->squares), tile[0]);
        }
    vec_order(b->c);
}

/* Over the first columns, the sum of their means, or of the squares of those less `centre`. */
static void sum_means(Band *b, const WelfordFinalOperands *a, Operand columns, const Rows *centre,
                      Rows sum)
{
    b->counted = columns;
    BAND_FOLD (b, OP_vadd) {
        Rows term = band_load(b, rows_array(DT_F32, a->means), b->tile[0]);
        if (centre) {
            BAND_OP(b, vsub, b->tile[0], term, *centre);
            term = b->tile[0];
            BAND_OP(b, vmul, term, term, term);
        }
        if (a->has_counts.value) {
            BAND_OP(b, vmul, b->tile[0], term,
                    band_load(b, rows_array(DT_S32, a->counts), b->tile[1]));
            term = b->tile[0];
        }
        band_take(b, term);
    }
    band_result(b, sum);
    b->counted = a->count;
}

/* The same over all columns, each as often as it has terms. */
static void weigh_means(Band *b, const WelfordFinalOperands *a, const Rows *centre, Rows sum,
                        Rows spare)
{
    Coder *c = b->c;
    sum_means(b, a, a->count, centre, sum);
    if (a->has_counts.value)
        return;
    Operand extra = code_sub(c, a->head_count, a->tail_count);
    BAND_BY(b, vmuls, sum, sum, code_convert(c, DT_F32, DT_S64, a->tail_count));
    CODE_IF (c, code_mul(c, extra, a->head_length)) {
        sum_means(b, a, a->head_length, centre, spare);
        BAND_BY(b, vmuls, spare, spare, code_convert(c, DT_F32, DT_S64, extra));
        BAND_OP(b, vadd, sum, sum, spare);
    }
}

void write_welford_final(const RoutineCall *call)
{
    const WelfordFinalOperands *a = operands_of(call);
    Band band = band_over(call->c, one_row(a->count), a->count), *b = &band;
    b->tiles = 2;
    b->statistics = 3;
    b->in_pieces = b->folds_apart = true;
    EACH_BAND (b, a->scratch) {
        Rows mean = b->statistic[0], variance = b->statistic[1], spare = b->statistic[2];
        weigh_means(b, a, NULL, mean, spare);
        BAND_BY(b, vmuls, mean, mean, a->mean_factor);
        weigh_means(b, a, &mean, variance, spare);
        BAND_FOLD (b, OP_vadd)
            band_take(b, band_load(b, rows_array(DT_F32, a->squares), b->tile[0]));
        band_result(b, spare);
        BAND_OP(b, vadd, variance, variance, spare);
        BAND_BY(b, vmuls, variance, variance, a->variance_factor);
        band_store(b, packed_array(DT_F32, a->mean), mean);
        band_store(b, packed_array(DT_F32, a->variance), variance);
    }
    vec_order(b->c);
}

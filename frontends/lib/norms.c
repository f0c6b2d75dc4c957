/* norms.c - normalising each row by its own statistics, and the gradient of that.
 * Like the vendor's, each routine ends with a barrier. */
#include "frontends/lib/band.h"
#include "frontends/lib/row_routines.h"

typedef struct {
    Band band;
    const NormOperands *a;
    DType weight_type, statistic_type;
    Array dst, src;
} Norm;

/* The first tile holds the result, unless that is worked out in its own place; the last is spare.
 */
static Norm norm_of(const RoutineCall *call)
{
    const NormOperands *a = operands_of(call);
    Norm n = {band_over(call->c, a->grid, a->pitch),
              a,
              call->from,
              has_option(a->options, NORM_WIDE) ? DT_F32 : call->type,
              rows_array(call->type, a->dst),
              rows_array(call->type, a->src)};
    n.band.counted = a->counted;
    n.band.tiles = array_is_plain(n.dst) ? 1 : 2;
    return n;
}

static Rows spare_of(const Norm *n)
{
    return n->band.tile[!array_is_plain(n->dst) || n->band.in_registers];
}

static Rows load_source(Norm *n)
{
    Band *b = &n->band;
    if (!has_option(n->a->options, NORM_RESIDUAL))
        return band_load(b, n->src, b->tile[0]);
    Rows spare = spare_of(n), work = band_work(&n->band, n->dst);
    BAND_BY(b, vmuls, spare, band_load(b, n->src, spare), n->a->alpha);
    BAND_OP(b, vadd, work, spare, band_load(b, rows_array(n->src.type, n->a->other), work));
    return work;
}

static Rows centre(Norm *n, Rows values, Rows mean)
{
    Rows work = band_work(&n->band, n->dst);
    BAND_OP(&n->band, vsub, work, values, mean);
    return work;
}

static void take_squares(Norm *n, Rows values)
{
    BAND_OP(&n->band, vmul, spare_of(n), values, values);
    band_take(&n->band, spare_of(n));
}

static void take_mean(Band *b, Rows mean)
{
    band_result(b, mean);
    BAND_BY(b, vmuls, mean, mean, code_reciprocal(b->c, b->counted));
}

static void invert_deviation(Band *b, Rows variance, Operand epsilon)
{
    BAND_BY(b, vadds, variance, variance, epsilon);
    BAND_OP(b, vrsqrt, variance, variance);
}

/* values * rstd * gamma + beta */
static void store_scaled(Norm *n, Rows values, Rows rstd)
{
    Band *b = &n->band;
    Rows work = band_work(&n->band, n->dst);
    Array gamma = {n->a->gamma, n->weight_type, ARRAY_COLUMNS};
    Array beta = {n->a->beta, n->weight_type, ARRAY_COLUMNS};
    BAND_OP(b, vmul, work, values, rstd);
    if (has_option(n->a->options, NORM_GAMMA))
        BAND_OP(b, vmul, work, work, band_load(b, gamma, spare_of(n)));
    if (has_option(n->a->options, NORM_BETA))
        BAND_OP(b, vadd, work, work, band_load(b, beta, spare_of(n)));
    band_store(b, n->dst, work);
}

void write_rms_norm(const RoutineCall *call)
{
    Norm n = norm_of(call);
    Band *b = &n.band;
    b->statistics = 1;
    EACH_BAND (b, n.a->scratch) {
        Rows values = {0};
        BAND_FOLD (b, OP_vadd) {
            values = load_source(&n);
            take_squares(&n, values);
        }
        take_mean(b, b->statistic[0]);
        invert_deviation(b, b->statistic[0], n.a->epsilon);
        BAND_PASS (b)
            store_scaled(&n, band_keeps(b) ? values : load_source(&n), b->statistic[0]);
    }
    vec_order(b->c);
}

void write_layer_norm(const RoutineCall *call)
{
    Norm n = norm_of(call);
    Band *b = &n.band;
    bool writes_rstd = has_option(n.a->options, NORM_RSTD);
    b->statistics = 2;
    EACH_BAND (b, n.a->scratch) {
        Rows values = {0}, mean = b->statistic[0], spread = b->statistic[1];
        BAND_FOLD (b, OP_vadd) {
            values = load_source(&n);
            band_take(b, values);
        }
        take_mean(b, mean);
        BAND_FOLD (b, OP_vadd) {
            values = centre(&n, band_keeps(b) ? values : load_source(&n), mean);
            take_squares(&n, values);
        }
        take_mean(b, spread);
        band_store(b, packed_array(n.statistic_type, n.a->mean), mean);
        if (!writes_rstd)
            band_store(b, packed_array(n.statistic_type, n.a->variance), spread);
        invert_deviation(b, spread, n.a->epsilon);
        if (writes_rstd)
            band_store(b, packed_array(n.statistic_type, n.a->variance), spread);
        BAND_PASS (b)
            store_scaled(&n, band_keeps(b) ? values : centre(&n, load_source(&n), mean), spread);
    }
    vec_order(b->c);
}

void write_normalize(const RoutineCall *call)
{
    Norm n = norm_of(call);
    Band *b = &n.band;
    b->tiles -= n.weight_type == DT_F32;
    b->statistics = 2;
    EACH_BAND (b, n.a->scratch) {
        Rows mean = band_load(b, packed_array(DT_F32, n.a->mean), b->statistic[0]);
        Rows rstd = band_load(b, packed_array(DT_F32, n.a->variance), b->statistic[1]);
        invert_deviation(b, rstd, n.a->epsilon);
        band_store(b, packed_array(DT_F32, n.a->other), rstd);
        BAND_PASS (b)
            store_scaled(&n, centre(&n, load_source(&n), mean), rstd);
    }
    vec_order(b->c);
}

/* The gradient of a layer norm */

enum { WEIGHTED, CENTRED, SPARE };         /* tiles: gradient * gamma, and src - mean */
enum { MEAN, RSTD, SLOPE, OFFSET, DRIFT }; /* statistics */

static void load_terms(Band *b, DType type, const NormGradientOperands *a)
{
    const Rows *tile = b->tile;
    Rows gamma = band_load(b, (Array){a->gamma, type, ARRAY_COLUMNS}, tile[SPARE]);
    BAND_OP(b, vmul, tile[WEIGHTED], band_load(b, rows_array(type, a->gradient), tile[WEIGHTED]),
            gamma);
    BAND_OP(b, vsub, tile[CENTRED], band_load(b, rows_array(type, a->src), tile[CENTRED]),
            b->statistic[MEAN]);
}

static void mean_of_term(Band *b, DType type, const NormGradientOperands *a, Rows term, Rows mean)
{
    BAND_FOLD (b, OP_vadd) {
        if (!band_keeps(b))
            load_terms(b, type, a);
        band_take(b, term);
    }
    take_mean(b, mean);
}

/* dst = rstd * (weighted - offset - slope * centred), where slope = rstd^2 * mean(weighted *
 * centred) and offset = mean(weighted) - slope * mean(centred). */
static void find_slope_and_offset(Band *b, DType type, const NormGradientOperands *a)
{
    const Rows *tile = b->tile, *is = b->statistic;
    BAND_FOLD (b, OP_vadd) {
        load_terms(b, type, a);
        BAND_OP(b, vmul, tile[SPARE], tile[WEIGHTED], tile[CENTRED]);
        band_take(b, tile[SPARE]);
    }
    take_mean(b, is[SLOPE]);
    BAND_OP(b, vmul, is[SLOPE], is[SLOPE], is[RSTD]);
    BAND_OP(b, vmul, is[SLOPE], is[SLOPE], is[RSTD]);
    mean_of_term(b, type, a, tile[WEIGHTED], is[OFFSET]);
    mean_of_term(b, type, a, tile[CENTRED], is[DRIFT]);
    BAND_OP(b, vmul, is[DRIFT], is[DRIFT], is[SLOPE]);
    BAND_OP(b, vsub, is[OFFSET], is[OFFSET], is[DRIFT]);
}

void write_norm_gradient(const RoutineCall *call)
{
    const NormGradientOperands *a = operands_of(call);
    Band band = band_over(call->c, a->grid, a->grid.columns), *b = &band;
    const Rows *tile = b->tile, *is = b->statistic;
    b->counted = a->counted;
    b->tiles = SPARE + 1;
    b->statistics = DRIFT + 1;
    EACH_BAND (b, a->scratch) {
        band_load(b, packed_array(call->type, a->mean), is[MEAN]);
        band_load(b, packed_array(call->type, a->variance), is[RSTD]);
        invert_deviation(b, is[RSTD], a->epsilon);
        find_slope_and_offset(b, call->type, a);
        BAND_PASS (b) {
            if (!band_keeps(b))
                load_terms(b, call->type, a);
            BAND_OP(b, vmul, tile[SPARE], tile[CENTRED], is[SLOPE]);
            BAND_OP(b, vsub, tile[WEIGHTED], tile[WEIGHTED], tile[SPARE]);
            BAND_OP(b, vsub, tile[WEIGHTED], tile[WEIGHTED], is[OFFSET]);
            BAND_OP(b, vmul, tile[WEIGHTED], tile[WEIGHTED], is[RSTD]);
            BAND_OP(b, vmul, tile[CENTRED], tile[CENTRED], is[RSTD]);
            band_store(b, rows_array(call->type, a->dst), tile[WEIGHTED]);
            band_store(b, rows_array(call->type, a->normalised), tile[CENTRED]);
        }
    }
    vec_order(b->c);
}

/* softmax.c - the softmax of each row, its forms for rows that come in parts, and its gradient. */
#include "frontends/lib/band.h"
#include "frontends/lib/row_routines.h"

typedef struct {
    Band band;
    Operand options;
    DType statistic_type;
    Array dst, src;
} Softmax;

static Array matrix(const Softmax *m, Operand address)
{
    return (Array){address, m->dst.type, m->dst.layout};
}

static Array statistic(const Softmax *m, DType type, Operand address)
{
    return (Array){address, type,
                   has_option(m->options, SOFTMAX_PACKED) ? ARRAY_PACKED : ARRAY_BLOCKS};
}

static Array running(const Softmax *m, Operand address)
{
    return statistic(m, m->statistic_type, address);
}

/* A plain result is worked out in its own place. As in the vendor's library, the columns that only
 * pad a row are worked on and written, but not counted. */
static Softmax softmax_of(const RoutineCall *call, const SoftmaxOperands *a)
{
    ArrayLayout layout = has_option(a->options, SOFTMAX_NZ) ? ARRAY_NZ : ARRAY_ROWS;
    Softmax m = {band_over(call->c, a->grid, a->grid.columns),
                 a->options,
                 call->from,
                 {a->dst, call->type, layout},
                 {a->src, call->type, layout}};
    m.band.counted = a->counted;
    m.band.nz_rows = a->nz_rows;
    m.band.tiles = !array_is_plain(m.dst);
    m.band.folds_apart = true;
    vec_order(call->c);
    return m;
}

static Rows exponentials(Softmax *m, Rows values, Rows max)
{
    Rows work = band_work(&m->band, m->dst);
    BAND_OP(&m->band, vsub, work, values, max);
    BAND_OP(&m->band, vexp, work, work);
    return work;
}

static Rows load_source(Softmax *m)
{
    return band_load(&m->band, m->src, m->band.tile[0]);
}

static void store_quotients(Softmax *m, Rows work, Rows sum)
{
    const double log10_e = 0.4342944819032518;
    Band *b = &m->band;
    BAND_OP(b, vdiv, work, work, sum);
    if (has_option(m->options, SOFTMAX_LOGARITHM)) {
        BAND_OP(b, vln, work, work);
        BAND_BY(b, vmuls, work, work, float_number(log10_e));
    }
    band_store(b, m->dst, work);
}

enum { PEAK, SUM, RESCALE, SPARE, MEAN, SHIFT, PARTS };

/* Takes in the old maximum, which RESCALE may hold, and leaves there exp(old - new). */
static void update_max(Band *b, Rows old)
{
    const Rows *is = b->statistic;
    BAND_OP(b, vmax, is[PEAK], is[PEAK], old);
    BAND_OP(b, vsub, is[RESCALE], old, is[PEAK]);
    BAND_OP(b, vexp, is[RESCALE], is[RESCALE]);
}

/* Takes in the old sum, and writes the statistics. They may lie where the old ones did. */
static void finish_statistics(Softmax *m, const FlashOperands *a)
{
    Band *b = &m->band;
    const Rows *is = b->statistic;
    if (has_option(m->options, SOFTMAX_UPDATES)) {
        BAND_OP(b, vmul, is[SPARE], is[RESCALE], band_load(b, running(m, a->old_sum), is[SPARE]));
        BAND_OP(b, vadd, is[SUM], is[SUM], is[SPARE]);
        if (has_option(m->options, SOFTMAX_DIVIDES))
            BAND_OP(b, vdiv, is[RESCALE], is[SPARE], is[SUM]);
        band_store(b, statistic(m, m->dst.type, a->rescale), is[RESCALE]);
    }
    if (has_option(m->options, SOFTMAX_STATISTICS)) {
        band_store(b, running(m, a->max), is[PEAK]);
        band_store(b, running(m, a->sum), is[SUM]);
    }
}

/* Returns the values that it went by. */
static Rows find_max(Softmax *m, const FlashOperands *a)
{
    Band *b = &m->band;
    Rows values = {0};
    BAND_FOLD (b, OP_vmax) {
        values = load_source(m);
        band_take(b, values);
    }
    band_result(b, b->statistic[PEAK]);
    if (has_option(m->options, SOFTMAX_OWN_MAX))
        band_store(b, running(m, a->own_max), b->statistic[PEAK]);
    if (has_option(m->options, SOFTMAX_UPDATES))
        update_max(b, band_load(b, running(m, a->old_max), b->statistic[RESCALE]));
    return values;
}

void write_softmax(const RoutineCall *call)
{
    const FlashOperands *a = operands_of(call);
    Softmax m = softmax_of(call, &a->of);
    Band *b = &m.band;
    const Rows *is = b->statistic;
    bool divides = has_option(m.options, SOFTMAX_DIVIDES);
    b->statistics = 1 + (has_option(m.options, SOFTMAX_UPDATES) ? SPARE : SUM);
    EACH_BAND (b, a->of.scratch) {
        Rows work = find_max(&m, a);
        BAND_FOLD (b, OP_vadd) {
            work = exponentials(&m, band_keeps(b) ? work : load_source(&m), is[PEAK]);
            band_take(b, work);
            if (!divides)
                band_store(b, m.dst, work);
        }
        band_result(b, is[SUM]);
        finish_statistics(&m, a);
        if (divides)
            BAND_PASS (b)
                store_quotients(&m,
                                band_keeps(b) ? work : exponentials(&m, load_source(&m), is[PEAK]),
                                is[SUM]);
    }
}

void write_simple_softmax(const RoutineCall *call)
{
    const SimpleSoftmaxOperands *a = operands_of(call);
    Softmax m = softmax_of(call, &a->of);
    Band *b = &m.band;
    b->folds_apart = false;
    b->statistics = array_is_plain(running(&m, a->max)) ? 0 : SUM + 1;
    EACH_BAND (b, a->of.scratch) {
        Rows max = band_load(b, running(&m, a->max), b->statistic[PEAK]);
        Rows sum = band_load(b, running(&m, a->sum), b->statistic[SUM]);
        BAND_PASS (b)
            store_quotients(&m, exponentials(&m, load_source(&m), max), sum);
    }
}

/* (gradient - sum(gradient * src)) * src */
void write_softmax_gradient(const RoutineCall *call)
{
    const SoftmaxGradientOperands *a = operands_of(call);
    Softmax m = softmax_of(call, &a->of);
    Band *b = &m.band;
    const Rows *tile = b->tile;
    Array gradient = matrix(&m, a->gradient);
    b->tiles++;
    b->statistics = 1;
    b->in_pieces = true;
    EACH_BAND (b, a->of.scratch) {
        BAND_FOLD (b, OP_vadd) {
            Rows slopes = band_load(b, gradient, tile[0]);
            BAND_OP(b, vmul, tile[0], slopes, band_load(b, m.src, tile[1]));
            band_take(b, tile[0]);
        }
        band_result(b, b->statistic[0]);
        if (has_option(m.options, SOFTMAX_FRONT))
            band_store(b, running(&m, m.dst.address), b->statistic[0]);
        else
            BAND_PASS (b) {
                BAND_OP(b, vsub, tile[0], band_load(b, gradient, tile[0]), b->statistic[0]);
                Rows values = band_load(b, m.src, tile[1]), work = band_work(b, m.dst);
                BAND_OP(b, vmul, work, tile[0], values);
                band_store(b, m.dst, work);
            }
    }
}

/* The shifted softmax, which first moves each eighth of a row by its distance from the row's mean
 */

enum { EIGHTHS = 8 };

/* The eight means, in PARTS. Past its first 512 columns the vendor deals a row out to the eighths a
 * block at a time, and results depend on that. */
static void find_part_means(Band *b, Rows values)
{
    Coder *c = b->c;
    Operand lanes = number(vec_lanes(DT_F32)), head = code_mul(c, lanes, number(EIGHTHS));
    Rows sums = b->totals, parts = b->statistic[PARTS];
    vec_order(c);
    CODE_FOR (c, row, number(0), b->part.rows, number(1))
        EMIT(c->b, OP_vcgadd, DT_F32, rows_from(c, sums, row.index, number(0)).address,
             rows_from(c, values, row.index, number(0)).address, number(EIGHTHS));
    vec_accumulate(c, (VecOp){.op = OP_vadd, DT_F32},
                   (Grid){b->part.rows, code_sub(c, b->counted, head)}, sums, lanes,
                   rows_from(c, values, number(0), code_bytes(c, head, DT_F32)));
    vec_order(c);
    EMIT(c->b, OP_vcgadd, DT_F32, parts.address, sums.address, b->part.rows, number(1), number(1),
         code_div(c, sums.stride, number(BLOCK)));
    BAND_BY(b, vmuls, parts, parts, code_reciprocal(c, code_div(c, b->counted, number(EIGHTHS))));
}

/* Leaves the row's mean in SHIFT. */
static void shift_parts(Band *b, Rows values, Operand factor)
{
    Coder *c = b->c;
    const Rows *is = b->statistic;
    Grid eighth = {b->part.rows, code_div(c, b->counted, number(EIGHTHS))};
    find_part_means(b, values);
    vec_order(c);
    vec_fold_blocks(c, OP_vadd, (Grid){eighth.rows, number(EIGHTHS)}, is[SHIFT].address, is[PARTS]);
    BAND_BY(b, vmuls, is[SHIFT], is[SHIFT], float_number(1.0 / EIGHTHS));
    BAND_OP(b, vsub, is[PARTS], is[SHIFT], is[PARTS]);
    BAND_BY(b, vmuls, is[PARTS], is[PARTS], factor);
    CODE_FOR (c, part, number(0), number(EIGHTHS), number(1)) {
        Rows columns = rows_from(c, values, number(0),
                                 code_bytes(c, code_mul(c, part.index, eighth.columns), DT_F32));
        vec_order(c);
        vec_spread_lane(c, eighth.rows, is[SPARE].address, is[PARTS], part.index);
        VEC_STEP(c, OP_vsub, eighth, columns, columns, is[SPARE]);
    }
}

/* Both maxima are moved to the new running mean, and SHIFT says by how much this one was. */
static void update_shifted(Softmax *m, const ShiftedOperands *a, Operand factor)
{
    Band *b = &m->band;
    const Rows *is = b->statistic;
    Rows old = band_load(b, running(m, a->old_mean), is[SPARE]);
    Operand earlier = code_convert(b->c, DT_F32, DT_S64, code_sub(b->c, a->rounds, number(1)));
    BAND_BY(b, vmuls, is[MEAN], old, earlier);
    BAND_OP(b, vadd, is[MEAN], is[MEAN], is[SHIFT]);
    BAND_BY(b, vmuls, is[MEAN], is[MEAN], code_reciprocal(b->c, a->rounds));
    BAND_OP(b, vsub, is[SHIFT], is[SHIFT], is[MEAN]);
    BAND_BY(b, vmuls, is[SHIFT], is[SHIFT], factor);
    BAND_OP(b, vadd, is[PEAK], is[PEAK], is[SHIFT]);
    BAND_OP(b, vsub, is[RESCALE], old, is[MEAN]);
    BAND_BY(b, vmuls, is[RESCALE], is[RESCALE], factor);
    BAND_OP(b, vadd, is[RESCALE], is[RESCALE],
            band_load(b, running(m, a->flash.old_max), is[SPARE]));
    update_max(b, is[RESCALE]);
    BAND_OP(b, vsub, is[SHIFT], is[PEAK], is[SHIFT]);
}

void write_shifted_softmax(const RoutineCall *call)
{
    const ShiftedOperands *a = operands_of(call);
    Softmax m = softmax_of(call, &a->flash.of);
    Band *b = &m.band;
    const Rows *is = b->statistic;
    bool updates = has_option(m.options, SOFTMAX_UPDATES);
    Operand rest = code_compute(b->c, OP_sub, DT_F32, DT_F32, float_number(1), a->alpha, a->alpha);
    Operand factor = code_compute(b->c, OP_div, DT_F32, DT_F32, a->alpha, rest, rest);
    b->in_registers = b->folds_apart = false;
    b->tiles = 2;
    b->statistics = PARTS + 1;
    EACH_BAND (b, a->flash.of.scratch) {
        BAND_FOLD (b, OP_vmax) {
            shift_parts(b, load_source(&m), factor);
            band_take(b, b->tile[0]);
        }
        band_result(b, is[PEAK]);
        if (updates)
            update_shifted(&m, a, factor);
        band_store(b, running(&m, a->mean), is[updates ? MEAN : SHIFT]);
        BAND_FOLD (b, OP_vadd) {
            band_store(b, m.dst, exponentials(&m, b->tile[0], is[updates ? SHIFT : PEAK]));
            band_take(b, b->tile[0]);
        }
        band_result(b, is[SUM]);
        finish_statistics(&m, &a->flash);
    }
}

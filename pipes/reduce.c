/* reduce.c - the vector instructions that give one result for a pair, a block or a repeat. */
#include "pipes/repeats.h"
#include "pipes/shadow.h"

#include <math.h>
#include <string.h>

/* A value and its lane. Of two, the one with the higher rank is the more extreme. */
typedef struct {
    float value;
    uint32_t lane;
    int64_t rank;
} Extreme;

typedef struct {
    Sweep sweep;
    Conversion narrow; /* from f32 to the instruction's type */
    size_t group;      /* lanes for each result */
    /* Over all the repeats so far: */
    float total;
    Extreme best;
    bool undefined;
} Reduction;

static size_t groups_of(const Reduction *reduction, const Batch *batch)
{
    return ceil_div(batch->lanes, reduction->group);
}

static void widen(const Job *job, float *values, const void *elements, size_t count)
{
    if (job->task->type == DT_F32)
        memcpy(values, elements, count * sizeof(float));
    else
        job->simd->convert(&(Conversion){.to = DT_F32, .from = DT_F16}, values, elements, count);
}

/* `values` has room for a multiple of SIMD_GRAIN, here and below. */
static void narrow(const Job *job, const Reduction *reduction, uint8_t *elements,
                   const float *values, size_t count)
{
    uint8_t rounded[REPEAT_SIZE];
    job->simd->convert(&reduction->narrow, rounded, values, round_up(count, SIMD_GRAIN));
    memcpy(elements, rounded, count * dtype_size(job->task->type));
}

/* Every partial sum has the instruction's type. */
static void round_sums(const Job *job, const Reduction *reduction, float *values, size_t count)
{
    if (job->task->type == DT_F32)
        return;
    uint8_t rounded[REPEAT_SIZE];
    count = round_up(count, SIMD_GRAIN);
    job->simd->convert(&reduction->narrow, rounded, values, count);
    widen(job, values, rounded, count);
}

/* Adds neighbours until each group is one value. A disabled lane is -0, which changes no sum. */
static void sum_groups(const Job *job, const Reduction *reduction, const Batch *batch,
                       float *values)
{
    size_t count = groups_of(reduction, batch) * reduction->group;
    widen(job, values, batch->src[0], batch->lanes);
    if (batch->mask != first_lanes(count))
        for (size_t lane = 0; lane < count; lane++)
            if (!batch_enables(batch, lane))
                values[lane] = -0.0F;
    for (size_t width = reduction->group; width > 1; width /= 2) {
        count /= 2;
        for (size_t i = 0; i < count; i++)
            values[i] = values[2 * i] + values[2 * i + 1];
        round_sums(job, reduction, values, count);
    }
}

static void sum(const Job *job, const Batch *batch, void *context)
{
    float values[MAX_LANES];
    sum_groups(job, context, batch, values);
    narrow(job, context, batch->dst, values, groups_of(context, batch));
}

/* The repeats' sums are added in sequence. */
static void accumulate(const Job *job, const Batch *batch, void *context)
{
    Reduction *reduction = context;
    float values[MAX_LANES];
    sum_groups(job, reduction, batch, values);
    values[0] += reduction->total;
    round_sums(job, reduction, values, 1);
    reduction->total = values[0];
    memset(batch->dst, 0, reduction->sweep.dst.size);
    narrow(job, reduction, batch->dst, values, 1);
}

/* NaN is the most extreme both ways, and -0 is below +0. */
static int64_t rank_of(float value, bool largest)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    int32_t ordered = bits < 0 ? bits ^ INT32_MAX : bits;
    return isnan(value) ? INT32_MAX : largest ? ordered : ~ordered;
}

/* Of equals, the first. */
static Extreme find_extreme(const Job *job, const Batch *batch, const float *values, size_t first,
                            size_t count)
{
    bool largest = job->task->op == OP_vcmax || job->task->op == OP_vcgmax;
    bool whole = batch->mask == first_lanes(batch->lanes);
    Extreme best = {.rank = INT64_MIN};
    for (size_t lane = first; lane < MIN(first + count, batch->lanes); lane++) {
        int64_t rank = rank_of(values[lane], largest);
        if (rank > best.rank && (whole || batch_enables(batch, lane)))
            best = (Extreme){values[lane], lane, rank};
    }
    return best;
}

static void block_extremes(const Job *job, const Batch *batch, void *context)
{
    const Reduction *reduction = context;
    float values[MAX_LANES], results[SIMD_GRAIN] = {0};
    size_t groups = groups_of(reduction, batch);
    widen(job, values, batch->src[0], batch->lanes);
    for (size_t i = 0; i < groups; i++)
        results[i] = find_extreme(job, batch, values, i * reduction->group, reduction->group).value;
    narrow(job, reduction, batch->dst, results, groups);
}

static uint64_t bits_of(const Job *job, const Reduction *reduction, float value)
{
    uint32_t bits = 0;
    narrow(job, reduction, (uint8_t *)&bits, (float[SIMD_GRAIN]){value}, 1);
    return bits;
}

static void repeat_extreme(const Job *job, const Batch *batch, void *context)
{
    Reduction *reduction = context;
    float values[MAX_LANES];
    widen(job, values, batch->src[0], batch->lanes);
    Extreme found = find_extreme(job, batch, values, 0, batch->lanes);
    uint64_t value = bits_of(job, reduction, found.value), index = found.lane;
    unsigned width = dtypes[job->task->type].bits;
    const uint64_t by_order[] = {value | index << width, index | value << width, value, index};
    memcpy(batch->dst, &by_order[job->task->args.VecExtreme.order], reduction->sweep.dst.size);

    found.lane += batch->repeat * reduction->sweep.lanes;
    if (found.rank > reduction->best.rank)
        reduction->best = found;
}

static void reduce_undefined(const Job *job, const Batch *batch, void *context)
{
    Reduction *reduction = context;
    Shadow src = {batch->src[0], dtypes[job->task->type].bits};
    size_t size = reduction->sweep.dst.size, groups = groups_of(reduction, batch);
    bool undefined[MAX_LANES / 2] = {false};
    if (shadow_any(src.at, batch->lanes * src.bits / 8))
        for (size_t lane = 0; lane < batch->lanes; lane++)
            if (batch_enables(batch, lane) && shadow_get(src, lane))
                reduction->undefined = undefined[lane / reduction->group] = true;
    if (reduction->sweep.dst.memory == MEM_SPR)
        undefined[0] = reduction->undefined;
    for (size_t i = 0; i < groups; i++)
        shadow_set(batch->dst, 8 * size, i, undefined[i]);
}

static Body *body_of(const Task *task)
{
    switch (task->op) {
    case OP_vcmax:
    case OP_vcmin:
        return repeat_extreme;
    case OP_vcgmax:
    case OP_vcgmin:
        return block_extremes;
    default:
        return task->op == OP_vcadd && task->args.VecSum.accumulate ? accumulate : sum;
    }
}

/* The register holds the extreme of all repeats, and above it that lane's number among them. */
static void record_extreme(const Job *job, const Reduction *reduction)
{
    uint64_t word = reduction->undefined ? UINT64_MAX : 0;
    if (!job->shadow)
        word = bits_of(job, reduction, reduction->best.value) | (uint64_t)reduction->best.lane
                                                                    << 32;
    memcpy(job_at(job, MEM_SPR, SPR_MAX_MIN_CNT), &word, sizeof word);
}

void run_reduce(const Job *job)
{
    Reduction reduction = {.narrow = {job->task->type, DT_F32, ROUND_NONE, job_saturates(job)},
                           .total = -0.0F,
                           .best.rank = INT64_MIN};
    sweep_reduce(&reduction.sweep, job->task);
    reduction.group = (size_t)1 << reduction.sweep.dst.fold;
    Body *body = body_of(job->task);
    for_each_batch(job, &reduction.sweep, job->shadow ? reduce_undefined : body, &reduction);
    if (body == repeat_extreme && reduction.sweep.repeats > 0)
        record_extreme(job, &reduction);
}

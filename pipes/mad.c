/* mad.c - matrix multiplication. A is widened to row-major f32 once, and B one group of 16 columns
 * at a time, which is also how L0C holds C. */
#include "isa/number.h"
#include "pipes/job.h"
#include "pipes/shadow.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_TERMS = 1024 }; /* so many products of s8 add up to at most 2^24, which f32 holds */

typedef struct {
    const Job *job;
    const MadArgs *args;
    Fractals shape;
    DType a_type, b_type;
    size_t bits;     /* of an element of A and B */
    size_t terms;    /* k, rounded up to whole blocks */
    size_t row_size; /* the bytes of k terms */
    const uint8_t *a, *b;
    bool scales_late; /* as a scaled term might not fit f32, though its product does */
} Mad;

/* The 16 columns of C that are in hand. */
typedef struct {
    uint8_t *c;
    size_t first, columns;
} Group;

static void round_to_hf32(float *values, size_t count, const Task *task)
{
    const unsigned dropping = 23 - (task->family == FAMILY_950 ? 10 : 11); /* fraction bits */
    const uint32_t dropped = low_bits(dropping);
    bool ties_to_zero = modes_flag(&task->modes, CTRL_HF32_ROUNDING);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        bits = (bits + dropped / 2 + (ties_to_zero ? 0 : bits >> dropping & 1)) & ~dropped;
        memcpy(&values[i], &bits, sizeof bits);
    }
}

static const float *decoded(const Job *job, DType type)
{
    float **values = &job->workspace->decoded[type];
    if (!*values) {
        *values = NEW_ARRAY(job->workspace->pool, float, UINT8_MAX + 1);
        for (unsigned bits = 0; bits <= low_bits(dtypes[type].bits); bits++)
            (*values)[bits] = (float)number_to_double(type, bits);
    }
    return *values;
}

/* The two terms that share a byte end up `apart` elements from each other. */
static inline void widen_nibbles(float *values, const float *table, const uint8_t *packed,
                                 size_t count, size_t apart)
{
    for (size_t i = 0; i < count / 2; i++) {
        float *first = values + i / apart * 2 * apart + i % apart;
        first[0] = table[packed[i] & 0xf];
        first[apart] = table[packed[i] >> 4];
    }
}

static float *widen(const Mad *mad, Scratch which, const uint8_t *packed, size_t count)
{
    const Job *job = mad->job;
    DType type = which == SCRATCH_A ? mad->a_type : mad->b_type;
    float *values = job_scratch(job, which, count * sizeof(float));
    if (mad->bits == 4 && which == SCRATCH_A) {
        widen_nibbles(values, decoded(job, type), packed, count, 1);
    } else if (mad->bits == 4) {
        widen_nibbles(values, decoded(job, type), packed, count, FRACTAL_ROWS);
    } else if (type == DT_HIF8) {
        const float *table = decoded(job, type);
        for (size_t i = 0; i < count; i++)
            values[i] = table[packed[i]];
    } else {
        job->simd->convert(&(Conversion){.to = DT_F32, .from = type}, values, packed, count);
    }
    if (type == DT_F32 && modes_flag(&job->task->modes, CTRL_HF32))
        round_to_hf32(values, count, job->task);
    return values;
}

/* The byte that holds a scale, or its shadow. */
static uint8_t scale_of_a(const Mad *mad, size_t row, size_t index)
{
    size_t offset = mad->shape.gemv ? index : scale_offset(&mad->shape, row, index);
    return job_at(mad->job, MEM_MXA, scales_address(mad->args->a))[offset];
}

static uint8_t scale_of_b(const Mad *mad, size_t column, size_t index)
{
    return job_at(mad->job, MEM_MXB,
                  scales_address(mad->args->b))[scale_offset(&mad->shape, column, index)];
}

static void scale_a(const Mad *mad, float *a)
{
    const float *table = decoded(mad->job, DT_E8M0);
    for (size_t row = 0; row < mad->args->m; row++)
        for (size_t index = 0; index < mad->shape.scales; index++, a += SCALED_TERMS) {
            float scale = table[scale_of_a(mad, row, index)];
            for (size_t i = 0; i < SCALED_TERMS; i++)
                a[i] *= scale;
        }
}

static void scale_b(const Mad *mad, const Group *group, float *b)
{
    const float *table = decoded(mad->job, DT_E8M0);
    for (size_t index = 0; index < mad->shape.scales; index++) {
        float scales[FRACTAL_ROWS];
        for (size_t column = 0; column < FRACTAL_ROWS; column++)
            scales[column] = table[scale_of_b(mad, group->first + column, index)];
        for (size_t i = 0; i < SCALED_TERMS; i++, b += FRACTAL_ROWS)
            for (size_t column = 0; column < FRACTAL_ROWS; column++)
                b[column] *= scales[column];
    }
}

static bool has_extreme_scale(const Mad *mad)
{
    enum { BIAS = 127, SAFE = 110 }; /* the terms themselves span 2^-16 to 2^16 */
    bool found = false;
    for (size_t index = 0; index < mad->shape.scales; index++) {
        for (size_t row = 0; row < mad->args->m; row++)
            found |= abs(scale_of_a(mad, row, index) - BIAS) > SAFE;
        for (size_t column = 0; column < mad->args->n; column++)
            found |= abs(scale_of_b(mad, column, index) - BIAS) > SAFE;
    }
    return found;
}

static void multiply_and_scale(const Mad *mad, const Group *group, const float *a, const float *b)
{
    const float *table = decoded(mad->job, DT_E8M0);
    for (size_t row = 0; row < mad->args->m; row++, a += mad->terms)
        for (size_t column = 0; column < group->columns; column++) {
            uint8_t *c = group->c + row * L0C_ROW + column * sizeof(float);
            float sum;
            memcpy(&sum, c, sizeof sum);
            for (size_t k = 0; k < mad->args->k; k++) {
                double scale = (double)table[scale_of_a(mad, row, k / SCALED_TERMS)] *
                               table[scale_of_b(mad, group->first + column, k / SCALED_TERMS)];
                sum = (float)(sum + scale * a[k] * b[k * FRACTAL_ROWS + column]);
            }
            sum = isnan(sum) ? NAN : sum; /* whose sign would depend on the host */
            memcpy(c, &sum, sizeof sum);
        }
}

/* A, row-major with `terms` elements in a row, and then zeros up to a multiple of SIMD_GRAIN. */
static const uint8_t *pack_a(const Mad *mad, size_t *count)
{
    size_t rows = mad->args->m, pitch = mad->shape.k * BLOCK;
    size_t used = mad->shape.gemv ? mad->row_size : rows * pitch;
    *count = round_up(rows * mad->terms, SIMD_GRAIN);
    uint8_t *packed = job_scratch(mad->job, SCRATCH_PACKED, *count * mad->bits / 8);
    memset(packed + used, 0, *count * mad->bits / 8 - used);
    if (mad->shape.gemv)
        return memcpy(packed, mad->a, used);
    for (size_t row = 0; row < rows; row++)
        for (size_t k = 0; k < mad->shape.k; k++)
            memcpy(packed + row * pitch + k * BLOCK, mad->a + l0a_offset(&mad->shape, row, k),
                   BLOCK);
    return packed;
}

static void transpose_fractal(const Mad *mad, uint8_t *dst, const uint8_t *src)
{
    if (mad->bits == 16) {
        mad->job->simd->transpose(dst, src);
    } else if (mad->bits <= 8) {
        for (size_t half = 0; half < 2; half++)
            mad->job->simd->transpose_bytes(dst + half * FRACTAL / 2, FRACTAL_ROWS,
                                            src + half * BLOCK / 2);
    } else {
        for (size_t k = 0; k < BLOCK; k += sizeof(float))
            for (size_t column = 0; column < FRACTAL_ROWS; column++, dst += sizeof(float))
                memcpy(dst, src + column * BLOCK + k, sizeof(float));
    }
}

/* A group's columns of B, as [terms][16]. A byte of 4-bit elements keeps its two terms. */
static const uint8_t *pack_b(const Mad *mad, const Group *group)
{
    uint8_t *packed = job_scratch(mad->job, SCRATCH_PACKED, mad->shape.b_k * FRACTAL);
    for (size_t k = 0; k < mad->shape.b_k; k++)
        transpose_fractal(mad, packed + k * FRACTAL,
                          mad->b + l0b_offset(&mad->shape, k, group->first));
    return packed;
}

/* The indices of a column's terms in one fractal of a sparse B, or their shadow. */
static const uint8_t *indices_of(const Mad *mad, size_t k, size_t column)
{
    return job_at(mad->job, MEM_MXB, indices_address(mad->args->b)) +
           l0b_offset(&mad->shape, k, column) / SPARSE_SHARE;
}

/* A group's columns of a sparse B with the zeros put back, as [terms][16]. */
static float *expand_b(const Mad *mad, const Group *group)
{
    const int8_t *kept = (const int8_t *)pack_b(mad, group);
    size_t terms = (size_t)mad->shape.b_k * BLOCK, size = 2 * terms * L0C_ROW;
    float *b = memset(job_scratch(mad->job, SCRATCH_B, size), 0, size);
    for (size_t k = 0; k < terms; k++)
        for (size_t column = 0; column < FRACTAL_ROWS; column++) {
            unsigned index =
                indices_of(mad, k / BLOCK, group->first + column)[k % BLOCK / 4] >> k % 4 * 2;
            b[(k / 2 * 4 + (index + k % 2) % 4) * FRACTAL_ROWS + column] += (float)*kept++;
        }
    return b;
}

static Group group_at(const Mad *mad, size_t index)
{
    size_t first = index * FRACTAL_ROWS;
    return (Group){
        job_at(mad->job, MEM_L0C, (int64_t)(mad->args->c + l0c_offset(&mad->shape, index))), first,
        MIN(mad->args->n - first, FRACTAL_ROWS)};
}

/* Sets C to what the products are added to. */
static void start_group(const Mad *mad, const Group *group)
{
    const MadArgs *args = mad->args;
    if (!args->init && !args->use_bias)
        return;
    uint8_t start[L0C_ROW] = {0};
    if (!args->init)
        memcpy(start,
               job_at(mad->job, MEM_BT, (int64_t)(args->bias + group->first * sizeof(float))),
               group->columns * sizeof(float));
    for (size_t row = 0; row < args->m; row++)
        memcpy(group->c + row * L0C_ROW, start, L0C_ROW);
}

/* The hardware writes whole fractals but promises nothing about their padding. Ours is zero. */
static void clear_padding(const Mad *mad, const Group *group)
{
    size_t rows = mad->args->m, used = group->columns * sizeof(float);
    for (size_t row = 0; used < L0C_ROW && row < rows; row++)
        memset(group->c + row * L0C_ROW + used, 0, L0C_ROW - used);
    memset(group->c + rows * L0C_ROW, 0, (mad->shape.m * FRACTAL_ROWS - rows) * L0C_ROW);
}

static void saturate_floats(uint8_t *c, size_t count)
{
    for (; count > 0; count--, c += sizeof(float)) {
        float value;
        memcpy(&value, c, sizeof value);
        value = isnan(value) ? 0 : isinf(value) ? copysignf(FLT_MAX, value) : value;
        memcpy(c, &value, sizeof value);
    }
}

/* The whole sum of products is exact, and only adding it to C saturates. */
static void multiply_integers(const Mad *mad, Product product)
{
    const Simd *simd = mad->job->simd;
    const Arithmetic add = {OP_vadd, DT_S32, DT_S32, .saturate = true};
    size_t count = product.rows * FRACTAL_ROWS, size = product.rows * L0C_ROW;
    uint8_t *c = product.c, *sums = job_scratch(mad->job, SCRATCH_SUMS, 2 * size),
            *part = sums + size;
    memset(sums, 0, size);
    for (size_t left = product.terms; left > 0; left -= product.terms) {
        product.c = memset(part, 0, size);
        product.terms = MIN(left, EXACT_TERMS);
        simd->multiply(&product);
        simd->convert(&(Conversion){DT_S32, DT_F32, ROUND_RINT, false}, part, part, count);
        simd->map(&add, sums, sums, part, count);
        product.a += product.terms;
        product.b += product.terms * FRACTAL_ROWS;
    }
    simd->map(&add, c, c, sums, count);
}

static void multiply_group(const Mad *mad, const Group *group, const float *a)
{
    float *b = mad->job->task->op == OP_mad_sp
                   ? expand_b(mad, group)
                   : widen(mad, SCRATCH_B, pack_b(mad, group), mad->terms * FRACTAL_ROWS);
    if (mad->shape.scales && !mad->scales_late)
        scale_b(mad, group, b);
    Product product = {.c = group->c,
                       .a = a,
                       .b = b,
                       .rows = mad->args->m,
                       .terms = mad->args->k,
                       .a_stride = mad->terms,
                       .exact = mad->a_type == DT_F16 || (mad->bits <= 8 && !mad->shape.scales)};
    if (!dtype_is_float(mad->a_type)) {
        multiply_integers(mad, product);
        return;
    }
    if (mad->scales_late)
        multiply_and_scale(mad, group, a, b);
    else
        mad->job->simd->multiply(&product);
    if (job_saturates(mad->job))
        saturate_floats(group->c, product.rows * FRACTAL_ROWS);
}

static void multiply(const Mad *mad)
{
    size_t count;
    const uint8_t *packed = pack_a(mad, &count);
    float *a = widen(mad, SCRATCH_A, packed, count);
    if (mad->shape.scales && !mad->scales_late)
        scale_a(mad, a);
    for (size_t i = 0; i < mad->shape.n; i++) {
        Group group = group_at(mad, i);
        start_group(mad, &group);
        multiply_group(mad, &group, a);
        clear_padding(mad, &group);
    }
}

/* For each row of A, whether a term or a scale is undefined; NULL if none is. */
static const bool *undefined_rows(const Mad *mad)
{
    size_t count, rows = mad->args->m;
    const uint8_t *packed = pack_a(mad, &count);
    if (!mad->shape.scales && !shadow_any(packed, count * mad->bits / 8))
        return NULL;
    bool *undefined = job_scratch(mad->job, SCRATCH_A, rows);
    for (size_t row = 0; row < rows; row++) {
        undefined[row] = shadow_any(packed + row * mad->shape.k * BLOCK, mad->row_size);
        for (size_t index = 0; index < mad->shape.scales; index++)
            undefined[row] |= scale_of_a(mad, row, index) != 0;
    }
    return undefined;
}

/* A bit for each of the group's columns that has an undefined term, scale or index in B. */
static unsigned undefined_columns(const Mad *mad, const Group *group)
{
    unsigned columns = 0;
    bool sparse = mad->job->task->op == OP_mad_sp;
    size_t size = sparse ? 2 * ceil_div(mad->row_size, 4) : mad->row_size;
    for (size_t k = 0; k < mad->shape.b_k; k++) {
        const uint8_t *fractal = mad->b + l0b_offset(&mad->shape, k, group->first);
        size_t used = MIN(size - k * BLOCK, BLOCK);
        for (size_t column = 0; sparse && column < group->columns; column++)
            columns |= (unsigned)shadow_any(indices_of(mad, k, group->first + column),
                                            ceil_div(used, SPARSE_SHARE))
                       << column;
        if (shadow_any(fractal, FRACTAL))
            for (size_t column = 0; column < group->columns; column++)
                columns |= (unsigned)shadow_any(fractal + column * BLOCK, used) << column;
    }
    for (size_t index = 0; index < mad->shape.scales; index++)
        for (size_t column = 0; column < group->columns; column++)
            columns |= (unsigned)(scale_of_b(mad, group->first + column, index) != 0) << column;
    return columns;
}

static void multiply_undefined(const Mad *mad)
{
    const bool *rows = undefined_rows(mad);
    for (size_t i = 0; i < mad->shape.n; i++) {
        Group group = group_at(mad, i);
        size_t count = mad->args->m * FRACTAL_ROWS;
        unsigned columns = undefined_columns(mad, &group);
        start_group(mad, &group);
        if (rows || columns || shadow_any(group.c, count * sizeof(float)))
            for (size_t at = 0; at < count; at++)
                shadow_set(group.c, 32, at,
                           (rows && rows[at / FRACTAL_ROWS]) || columns >> at % FRACTAL_ROWS & 1 ||
                               shadow_get((Shadow){group.c, 32}, at));
        clear_padding(mad, &group);
    }
}

void run_mad(const Job *job)
{
    const MadArgs *args = &job->task->args.Mad;
    if (args->m == 0 || args->k == 0 || args->n == 0)
        return;
    Mad mad = {.job = job,
               .args = args,
               .shape = fractals_of(job->task),
               .a_type = job->task->from,
               .b_type = mad_b_type(job->task),
               .bits = dtypes[job->task->from].bits,
               .a = job_at(job, MEM_L0A, (int64_t)args->a),
               .b = job_at(job, MEM_L0B, (int64_t)args->b)};
    mad.terms = (size_t)mad.shape.k * 8 * BLOCK / mad.bits;
    mad.row_size = ceil_div(args->k * mad.bits, 8);
    if (job->task->op == OP_mad && mad.a_type == DT_E4M3 && mad.b_type == DT_E4M3 &&
        modes_flag(&job->task->modes, CTRL_HIF8))
        mad.a_type = mad.b_type = DT_HIF8;
    mad.scales_late = !job->shadow && has_extreme_scale(&mad);
    if (job->shadow)
        multiply_undefined(&mad);
    else
        multiply(&mad);
}

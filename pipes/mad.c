/* mad.c - matrix multiplication. A is widened to row-major f32 once, and B one group of 16 columns
 * at a time, which is also how L0C holds C. */
#include "pipes/job.h"
#include "pipes/shadow.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    HF32_DROPPED = 23 - 11, /* fraction bits */
    EXACT_TERMS = 1024,     /* so many products of s8 add up to at most 2^24, which f32 holds */
};

typedef struct {
    const Job *job;
    const MadArgs *args;
    Fractals shape;
    size_t size;  /* of an element of A and B */
    size_t terms; /* k, rounded up to whole blocks */
    const uint8_t *a, *b;
} Mad;

/* The 16 columns of C that are in hand. */
typedef struct {
    uint8_t *c;
    size_t first, columns;
} Group;

static void round_to_hf32(float *values, size_t count, bool ties_to_zero)
{
    const uint32_t dropped = low_bits(HF32_DROPPED);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        bits = (bits + dropped / 2 + (ties_to_zero ? 0 : bits >> HF32_DROPPED & 1)) & ~dropped;
        memcpy(&values[i], &bits, sizeof bits);
    }
}

static const float *widen(const Mad *mad, Scratch which, const uint8_t *packed, size_t count)
{
    const Task *task = mad->job->task;
    float *values = job_scratch(mad->job, which, count * sizeof(float));
    mad->job->simd->convert(&(Conversion){.to = DT_F32, .from = task->from}, values, packed, count);
    if (task->from == DT_F32 && modes_flag(&task->modes, CTRL_HF32))
        round_to_hf32(values, count, modes_flag(&task->modes, CTRL_HF32_ROUNDING));
    return values;
}

/* A, row-major with `terms` elements in a row, and then zeros up to a multiple of SIMD_GRAIN. */
static const uint8_t *pack_a(const Mad *mad, size_t *count)
{
    size_t rows = mad->args->m, row_size = mad->terms * mad->size;
    size_t used = rows == 1 ? mad->args->k * mad->size : rows * row_size;
    *count = round_up(rows * mad->terms, SIMD_GRAIN);
    uint8_t *packed = job_scratch(mad->job, SCRATCH_PACKED, *count * mad->size);
    memset(packed + used, 0, *count * mad->size - used);
    if (rows == 1)
        return memcpy(packed, mad->a, used);
    for (size_t row = 0; row < rows; row++)
        for (size_t k = 0; k < mad->shape.k; k++)
            memcpy(packed + row * row_size + k * BLOCK, mad->a + l0a_offset(&mad->shape, row, k),
                   BLOCK);
    return packed;
}

static inline void transpose_fractal(uint8_t *dst, const uint8_t *src, size_t size)
{
    for (size_t k = 0; k < BLOCK / size; k++)
        for (size_t column = 0; column < FRACTAL_ROWS; column++)
            memcpy(dst + (k * FRACTAL_ROWS + column) * size, src + column * BLOCK + k * size, size);
}

/* A group's columns of B, as [terms][16]. */
static const uint8_t *pack_b(const Mad *mad, const Group *group)
{
    uint8_t *packed = job_scratch(mad->job, SCRATCH_PACKED, mad->shape.k * FRACTAL);
    for (size_t k = 0; k < mad->shape.k; k++) {
        const uint8_t *fractal = mad->b + l0b_offset(&mad->shape, k, group->first);
        if (mad->size == 2)
            mad->job->simd->transpose(packed + k * FRACTAL, fractal);
        else if (mad->size == 1)
            transpose_fractal(packed + k * FRACTAL, fractal, 1);
        else
            transpose_fractal(packed + k * FRACTAL, fractal, 4);
    }
    return packed;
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
    DType from = mad->job->task->from;
    Product product = {.c = group->c,
                       .a = a,
                       .b = widen(mad, SCRATCH_B, pack_b(mad, group), mad->terms * FRACTAL_ROWS),
                       .rows = mad->args->m,
                       .terms = mad->args->k,
                       .a_stride = mad->terms,
                       .exact = from == DT_F16 || from == DT_S8};
    if (from == DT_S8) {
        multiply_integers(mad, product);
        return;
    }
    mad->job->simd->multiply(&product);
    if (job_saturates(mad->job))
        saturate_floats(group->c, product.rows * FRACTAL_ROWS);
}

static void multiply(const Mad *mad)
{
    size_t count;
    const uint8_t *packed = pack_a(mad, &count);
    const float *a = widen(mad, SCRATCH_A, packed, count);
    for (size_t i = 0; i < mad->shape.n; i++) {
        Group group = group_at(mad, i);
        start_group(mad, &group);
        multiply_group(mad, &group, a);
        clear_padding(mad, &group);
    }
}

/* For each row of A, whether a term is undefined; NULL if none is. */
static const bool *undefined_rows(const Mad *mad)
{
    size_t count, rows = mad->args->m;
    const uint8_t *packed = pack_a(mad, &count);
    if (!shadow_any(packed, count * mad->size))
        return NULL;
    bool *undefined = job_scratch(mad->job, SCRATCH_A, rows);
    for (size_t row = 0; row < rows; row++)
        undefined[row] =
            shadow_any(packed + row * mad->terms * mad->size, mad->args->k * mad->size);
    return undefined;
}

/* A bit for each of the group's columns that has an undefined term in B. */
static unsigned undefined_columns(const Mad *mad, const Group *group)
{
    unsigned columns = 0;
    for (size_t k = 0; k < mad->shape.k; k++) {
        const uint8_t *fractal = mad->b + l0b_offset(&mad->shape, k, group->first);
        size_t used = MIN(mad->args->k * mad->size - k * BLOCK, BLOCK);
        if (shadow_any(fractal, FRACTAL))
            for (size_t column = 0; column < group->columns; column++)
                columns |= (unsigned)shadow_any(fractal + column * BLOCK, used) << column;
    }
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
               .size = dtype_size(job->task->from),
               .a = job_at(job, MEM_L0A, (int64_t)args->a),
               .b = job_at(job, MEM_L0B, (int64_t)args->b)};
    mad.terms = mad.shape.k * BLOCK / mad.size;
    if (job->shadow)
        multiply_undefined(&mad);
    else
        multiply(&mad);
}

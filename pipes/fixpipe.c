/* fixpipe.c - writing L0C out. Sixteen rows at a time are converted fractal by fractal and then
 * written row by row, so that both sides go through the host's memory in order. */
#include "isa/number.h"
#include "pipes/convert.h"
#include "pipes/job.h"
#include "pipes/shadow.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Job *job;
    const FixpipeArgs *args;
    Drain drain;
    QuantMode mode;
    Quantisation quantisation;
} Fixpipe;

/* A mode that gives s16 only shifts. The others shift first if the word says so, on A2. */
static void decode_word(Fixpipe *fixpipe, size_t column, uint64_t word)
{
    const Task *task = fixpipe->job->task;
    Quantisation *how = &fixpipe->quantisation;
    quantisation_decode(how, column, word);
    if (task->type == DT_S16 || (task->family == FAMILY_A2 && bit_field(word, 36, 1)))
        how->shift[column] = (int32_t)bit_field(word, 32, 4) + 1;
    if (task->type == DT_S16)
        how->scale[column] = 1;
}

/* The words of the 16 columns from `first`, or their shadow. */
static void read_words(const Fixpipe *fixpipe, size_t first, uint64_t words[FRACTAL_ROWS])
{
    const Drain *drain = &fixpipe->drain;
    memset(words, 0, FRACTAL_ROWS * sizeof *words);
    if (drain->table >= 0)
        memcpy(words, job_at(fixpipe->job, MEM_FB, drain->table + (int64_t)(first * sizeof *words)),
               MIN(drain->columns - first, FRACTAL_ROWS) * sizeof *words);
}

static void convert_undefined(const Fixpipe *fixpipe, uint8_t *dst, const uint8_t *src,
                              size_t first, size_t count)
{
    unsigned bits = 8 * fixpipe->drain.size;
    uint64_t words[FRACTAL_ROWS];
    read_words(fixpipe, first, words);
    shadow_combine(dst, bits, &(Shadow){src, 32}, 1, count);
    for (size_t column = 0; column < FRACTAL_ROWS; column++)
        for (size_t at = column; words[column] != 0 && at < count; at += FRACTAL_ROWS)
            shadow_set(dst, bits, at, true);
}

static uint8_t to_small_float(const Fixpipe *fixpipe, float value)
{
    const Task *task = fixpipe->job->task;
    DType type = task->type;
    Rounding rounding = type == DT_HIF8 ? ROUND_AWAY : ROUND_RINT;
    uint64_t bits =
        fixpipe->mode.hybrid
            ? number_to_hif8_hybrid(DT_F32, number_from_double(DT_F32, value, ROUND_RINT))
            : number_from_double(type, value, rounding);
    bool keeps_nan = type == DT_E4M3 && modes_flag(&task->modes, CTRL_KEEP_NAN) && isnan(value);
    if (job_saturates(fixpipe->job) && !keeps_nan && !isfinite(number_to_double(type, bits)))
        return (uint8_t)number_saturated(type, value, rounding);
    return (uint8_t)bits;
}

static void quantise(Fixpipe *fixpipe, uint8_t *dst, const uint8_t *src, size_t first, size_t count)
{
    if (fixpipe->drain.table >= 0) {
        uint64_t words[FRACTAL_ROWS];
        read_words(fixpipe, first, words);
        for (size_t column = 0; column < FRACTAL_ROWS; column++)
            decode_word(fixpipe, column, words[column]);
    }
    if (fixpipe->quantisation.to == fixpipe->job->task->type) {
        fixpipe->job->simd->quantise(&fixpipe->quantisation, dst, src, count);
        return;
    }
    float scaled[FRACTAL_ROWS * FRACTAL_ROWS];
    fixpipe->job->simd->quantise(&fixpipe->quantisation, (uint8_t *)scaled, src, count);
    if (fixpipe->mode.to == DT_S16)
        fixpipe->job->simd->convert(&(Conversion){.to = DT_S16, .from = DT_F32}, dst, scaled,
                                    count);
    else
        for (size_t i = 0; i < count; i++)
            dst[i] = to_small_float(fixpipe, scaled[i]);
}

static void cast(const Fixpipe *fixpipe, uint8_t *dst, const uint8_t *src, size_t count)
{
    const Job *job = fixpipe->job;
    DType to = job->task->type, from = job->task->from;
    uint8_t positive[L0C_FRACTAL];
    if (fixpipe->args->relu) {
        job->simd->map(&(Arithmetic){OP_vrelu, from, from, .saturate = false}, positive, src, NULL,
                       count);
        src = positive;
    }
    if (to == from)
        memcpy(dst, src, count * fixpipe->drain.size);
    else
        job->simd->convert(&(Conversion){to, from, ROUND_RINT, job_saturates(job)}, dst, src,
                           count);
}

/* Up to 16 rows of the 16 columns from `first`. */
static void convert_fractal(Fixpipe *fixpipe, uint8_t *dst, const uint8_t *src, size_t first,
                            size_t rows)
{
    size_t count = rows * FRACTAL_ROWS;
    if (fixpipe->job->shadow)
        convert_undefined(fixpipe, dst, src, first, count);
    else if (fixpipe->mode.scales)
        quantise(fixpipe, dst, src, first, count);
    else
        cast(fixpipe, dst, src, count);
}

/* Joins one row of converted fractals, which lie L0C_FRACTAL bytes apart. */
static void join_row(uint8_t *row, const uint8_t *fractals, size_t groups, size_t size)
{
    for (size_t group = 0; group < groups; group++, fractals += L0C_FRACTAL)
        for (size_t i = 0; i < size; i++, row += FRACTAL_ROWS)
            memcpy(row, fractals + i * FRACTAL_ROWS, FRACTAL_ROWS);
}

static void write_row(const Fixpipe *fixpipe, int64_t dst, size_t index, const uint8_t *row)
{
    const Drain *drain = &fixpipe->drain;
    for (uint32_t first = 0; first < drain->columns; first += drain->width) {
        uint32_t columns = MIN(drain->columns - first, drain->width);
        job_write(fixpipe->job, dst + (int64_t)(index * drain_row_stride(drain, columns)),
                  row + first * drain->size, columns * drain->size);
        dst += (int64_t)drain->dst_strip;
    }
}

static void write_rows(const Fixpipe *fixpipe, int64_t dst, const uint8_t *fractals, size_t top,
                       size_t rows)
{
    const Drain *drain = &fixpipe->drain;
    size_t groups = ceil_div(drain->columns, FRACTAL_ROWS);
    uint8_t *row = job_scratch(fixpipe->job, SCRATCH_A, groups * L0C_ROW);
    for (size_t i = 0; i < rows; i++) {
        join_row(row, fractals + i * FRACTAL_ROWS * drain->size, groups, drain->size);
        write_row(fixpipe, dst, top + i, row);
    }
}

static void write_columns(const Fixpipe *fixpipe, int64_t dst, const uint8_t *fractals, size_t top,
                          size_t rows)
{
    const Drain *drain = &fixpipe->drain;
    size_t size = drain->size;
    for (size_t column = 0; column < drain->columns; column++) {
        const uint8_t *first =
            fractals + column / FRACTAL_ROWS * L0C_FRACTAL + column % FRACTAL_ROWS * size;
        uint8_t part[L0C_ROW];
        for (size_t i = 0; i < rows; i++)
            copy_element(part + i * size, first + i * FRACTAL_ROWS * size, size);
        job_write(fixpipe->job, dst + (int64_t)(column * drain->dst_line + top * size), part,
                  rows * size);
    }
}

/* Up to 16 rows of one group, brought together if they are not. */
static const uint8_t *source_rows(const Drain *drain, uint8_t spare[L0C_FRACTAL],
                                  const uint8_t *src, size_t rows)
{
    if (drain->src_row == L0C_ROW)
        return src;
    for (size_t i = 0; i < rows; i++)
        memcpy(spare + i * L0C_ROW, src + i * drain->src_row, L0C_ROW);
    return spare;
}

static void drain_matrix(Fixpipe *fixpipe, int64_t dst, const uint8_t *src)
{
    const Drain *drain = &fixpipe->drain;
    size_t groups = ceil_div(drain->columns, FRACTAL_ROWS);
    uint8_t *fractals = job_scratch(fixpipe->job, SCRATCH_PACKED, groups * L0C_FRACTAL);
    uint8_t spare[L0C_FRACTAL];
    for (size_t top = 0; top < drain->rows; top += FRACTAL_ROWS) {
        size_t rows = MIN(drain->rows - top, FRACTAL_ROWS);
        for (size_t group = 0; group < groups; group++) {
            const uint8_t *first = src + group * drain->src_group + top * drain->src_row;
            convert_fractal(fixpipe, fractals + group * L0C_FRACTAL,
                            source_rows(drain, spare, first, rows), group * FRACTAL_ROWS, rows);
        }
        if (drain->format == DRAIN_DN)
            write_columns(fixpipe, dst, fractals, top, rows);
        else
            write_rows(fixpipe, dst, fractals, top, rows);
    }
}

void run_fixpipe(const Job *job)
{
    const Task *task = job->task;
    const FixpipeArgs *args = &task->args.Fixpipe;
    Job aimed = *job;
    bool through_f32 = task->type == DT_E4M3 || task->type == DT_HIF8 || task->type == DT_S16;
    Fixpipe fixpipe = {&aimed,
                       args,
                       drain_of(task),
                       quant_mode(task),
                       {through_f32 ? DT_F32 : task->type, task->from, args->relu,
                        .saturate = job_saturates(job)}};
    for (size_t column = 0; column < FRACTAL_ROWS; column++)
        decode_word(&fixpipe, column, task->modes.quant_pre);
    const Drain *drain = &fixpipe.drain;
    for (size_t half = 0; half < drain->halves; half++, aimed.target = MEM_UB1)
        for (size_t i = 0; i < drain->matrices; i++)
            drain_matrix(&fixpipe, (int64_t)(args->dst + i * drain->dst_matrix),
                         job_src(job, (int64_t)(args->src + half * drain->src_half +
                                                i * drain->src_matrix)));
}

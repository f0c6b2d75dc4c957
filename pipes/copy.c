/* copy.c - the instructions that move bytes: copies, fractal loads and fills. */
#include "pipes/job.h"
#include "pipes/shadow.h"

#include <string.h>

void run_copy(const Job *job)
{
    Bursts bursts = bursts_of(job->task);
    for (uint32_t i = 0; i < bursts.count; i++)
        job_write(job, burst_start(&bursts.dst, i), job_src(job, burst_start(&bursts.src, i)),
                  bursts.src.length);
}

/* What surrounds a burst: with no pad on either side, its own first element. */
static uint64_t filler_of(const Job *job, const uint8_t *burst)
{
    const CopyInPaddedArgs *a = &job->task->args.CopyInPadded;
    unsigned size = dtype_size(job->task->type);
    uint64_t bits = 0;
    if (a->left_pad == 0 && a->right_pad == 0)
        memcpy(&bits, burst, MIN(size, a->len_burst));
    else if (!job->shadow)
        bits = job->task->modes.mov_pad_val;
    return pattern_of(bits, size);
}

void run_copy_padded(const Job *job)
{
    Bursts bursts = bursts_of(job->task);
    size_t left = job->task->args.CopyInPadded.left_pad * dtype_size(job->task->type);
    size_t length = bursts.src.length, last_block = (left + length) / BLOCK * BLOCK;
    for (uint32_t i = 0; i < bursts.count; i++) {
        uint8_t *dst = job_dst(job, burst_start(&bursts.dst, i));
        const uint8_t *src = job_src(job, burst_start(&bursts.src, i));
        if (bursts.dst.length > length) {
            uint64_t filler = filler_of(job, src);
            fill_pattern(dst, left, filler);
            fill_pattern(dst + last_block, bursts.dst.length - last_block, filler);
        }
        memcpy(dst + left, src, length);
    }
}

static void scatter_row(uint8_t *dst, size_t stride, const uint8_t *src, size_t length)
{
    for (; length > BLOCK; length -= BLOCK, src += BLOCK, dst += stride)
        memcpy(dst, src, BLOCK);
    if (length == BLOCK) {
        memcpy(dst, src, BLOCK);
    } else {
        memset(dst, 0, BLOCK);
        memcpy(dst, src, length);
    }
}

void run_nd2nz(const Job *job)
{
    const Nd2NzArgs *a = &job->task->args.Nd2Nz;
    size_t size = dtype_size(job->task->type);
    if (a->d == 0 || a->n == 0)
        return;
    for (size_t matrix = 0; matrix < a->nd_num; matrix++) {
        uint8_t *dst = job_dst(job, (int64_t)(a->dst + matrix * a->dst_nd_stride * size));
        const uint8_t *src = job_src(job, (int64_t)(a->src + matrix * a->src_nd_stride * size));
        for (size_t row = 0; row < a->n; row++)
            scatter_row(dst + row * a->dst_n_stride * BLOCK, a->dst_c0_stride * BLOCK,
                        src + row * a->src_d * size, a->d * size);
    }
}

static inline void transpose_square(uint8_t *dst, size_t pitch, const uint8_t *src, unsigned size)
{
    unsigned side = size == 1 ? BLOCK : FRACTAL_ROWS;
    for (unsigned y = 0; y < side; y++)
        for (unsigned x = 0; x < side; x++)
            memcpy(dst + square_offset(size, y, x, pitch), src + square_offset(size, x, y, FRACTAL),
                   size);
}

/* `pitch` is the distance between the two fractals that a square may give. */
static void transpose_squares(const Job *job, size_t pitch)
{
    Bursts bursts = bursts_of(job->task);
    for (uint32_t i = 0; i < bursts.count; i++) {
        uint8_t *dst = job_dst(job, burst_start(&bursts.dst, i));
        const uint8_t *src = job_src(job, burst_start(&bursts.src, i));
        if (job->task->type == DT_B16)
            job->simd->transpose(dst, src);
        else if (job->task->type == DT_B8)
            transpose_square(dst, pitch, src, 1);
        else
            transpose_square(dst, pitch, src, 4);
    }
}

void run_load2d(const Job *job)
{
    if (job->task->args.Load2d.transpose)
        transpose_squares(job, FRACTAL);
    else
        run_copy(job);
}

void run_load_transpose(const Job *job)
{
    transpose_squares(job, (job->task->args.LoadTranspose.dst_frac_gap + 1) * FRACTAL);
}

void run_fill(const Job *job)
{
    const Task *task = job->task;
    Bursts bursts = bursts_of(task);
    uint64_t pattern = job->shadow ? 0 : pattern_of(task->args.Fill.value, dtype_size(task->type));
    for (uint32_t i = 0; i < bursts.count; i++)
        fill_pattern(job_dst(job, burst_start(&bursts.dst, i)), bursts.dst.length, pattern);
}

void run_bias(const Job *job)
{
    if (!job->task->args.Bias.convert) {
        run_copy(job);
        return;
    }
    Bursts bursts = bursts_of(job->task);
    size_t count = bursts.src.length / dtype_size(DT_F16);
    for (uint32_t i = 0; i < bursts.count; i++) {
        uint8_t *dst = job_dst(job, burst_start(&bursts.dst, i));
        const uint8_t *src = job_src(job, burst_start(&bursts.src, i));
        if (job->shadow)
            shadow_combine(dst, 32, &(Shadow){src, 16}, 1, count);
        else
            job->simd->convert(&(Conversion){.to = DT_F32, .from = DT_F16}, dst, src, count);
    }
}

void run_move_cmpmask(const Job *job)
{
    uint8_t *ub = job_at(job, MEM_UB, (int64_t)job->task->args.at[0]);
    uint8_t *cmpmask = job_at(job, MEM_SPR, SPR_CMPMASK);
    if (job->task->op == OP_set_cmpmask)
        memcpy(cmpmask, ub, CMPMASK_SIZE);
    else
        memcpy(ub, cmpmask, CMPMASK_SIZE);
}

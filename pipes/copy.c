/* copy.c - the instructions that move bytes: copies and fills. */
#include "pipes/job.h"
#include "pipes/shadow.h"

#include <string.h>

/* The bursts of one pass through the loops. */
static Bursts shifted(Bursts bursts, const Loops *loops, uint64_t pass)
{
    bursts.dst.start += loop_offset(loops, loops->dst, pass);
    bursts.src.start += loop_offset(loops, loops->src, pass);
    return bursts;
}

static inline void for_each_pass(const Job *job, void (*copy)(const Job *, const Bursts *))
{
    Bursts bursts = bursts_of(job->task);
    Loops loops = loops_of(job->task);
    for (uint64_t pass = 0; bursts.count > 0 && pass < loop_passes(&loops); pass++) {
        Bursts these = shifted(bursts, &loops, pass);
        copy(job, &these);
    }
}

static void copy_plain(const Job *job, const Bursts *bursts)
{
    for (uint32_t i = 0; i < bursts->count; i++)
        job_write(job, burst_start(&bursts->dst, i), job_src(job, burst_start(&bursts->src, i)),
                  bursts->src.length);
}

void run_copy(const Job *job)
{
    for_each_pass(job, copy_plain);
}

static uint64_t filler_of(const Job *job, const Padding *padding, const Bursts *bursts,
                          uint32_t index)
{
    unsigned size = dtype_size(job->task->type);
    uint64_t bits = 0;
    if (!padding->constant)
        memcpy(&bits, job_src(job, burst_start(&bursts->src, index)),
               MIN(size, bursts->src.length));
    else if (!job->shadow)
        bits = job->task->modes.mov_pad_val;
    return pattern_of(bits, size);
}

static void copy_padded(const Job *job, const Bursts *bursts)
{
    Padding padding = padding_of(job->task);
    size_t length = bursts->src.length, last_block = (padding.left + length) / BLOCK * BLOCK;
    size_t all = bursts->count * length;
    if (padding.packed && all % BLOCK)
        fill_pattern(job_dst(job, bursts->dst.start) + all / BLOCK * BLOCK, BLOCK,
                     filler_of(job, &padding, bursts, bursts->count - 1));
    for (uint32_t i = 0; i < bursts->count; i++) {
        uint8_t *dst = job_dst(job, burst_start(&bursts->dst, i));
        if (bursts->dst.length > length) {
            uint64_t filler = filler_of(job, &padding, bursts, i);
            fill_pattern(dst, padding.left, filler);
            fill_pattern(dst + last_block, bursts->dst.length - last_block, filler);
        }
        memcpy(dst + padding.left, job_src(job, burst_start(&bursts->src, i)), length);
    }
}

void run_copy_padded(const Job *job)
{
    for_each_pass(job, copy_padded);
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

/* A row of a column-major matrix, from its first element. */
static const uint8_t *gather_row(const Job *job, const Tiling *t, const uint8_t *src)
{
    uint8_t *row = job_scratch(job, SCRATCH_PACKED, (size_t)t->columns * t->size);
    for (size_t column = 0; column < t->columns; column++)
        copy_element(row + column * t->size, src + column * t->src_line, t->size);
    return row;
}

void run_nd2nz(const Job *job)
{
    const Nd2NzArgs *a = &job->task->args.Nd2Nz;
    Tiling t = tiling_of(job->task);
    for (size_t matrix = 0; matrix < t.matrices; matrix++) {
        uint8_t *dst = job_dst(job, (int64_t)(a->dst + matrix * t.dst_matrix));
        const uint8_t *src = job_src(job, (int64_t)(a->src + matrix * t.src_matrix));
        for (size_t row = 0; row < t.rows; row++)
            scatter_row(dst + row * t.dst_row, t.dst_group,
                        t.by_columns ? gather_row(job, &t, src + row * t.size)
                                     : src + row * t.src_line,
                        (size_t)t.columns * t.size);
    }
}

/* Where the next loops start: src is NULL within padding that is constant. */
static void copy_axis(const Job *job, const Axis *axes, unsigned level, uint8_t *dst,
                      const uint8_t *src)
{
    const Axis *axis = &axes[level];
    bool constant = job->task->args.Lattice.constant_pad;
    uint64_t filler = job->shadow ? 0 : job->task->modes.lattice_pad_val;
    for (uint32_t i = 0; i < axis->padded; i++, dst += axis->dst) {
        uint32_t nearest = MIN(MAX(i, axis->left) - axis->left, axis->count - 1);
        bool reads = src && (!constant || nearest + axis->left == i);
        const uint8_t *from = reads ? src + nearest * axis->src : NULL;
        if (level > 0)
            copy_axis(job, axes, level - 1, dst, from);
        else
            copy_element(dst, from ? from : (const uint8_t *)&filler, dtype_size(job->task->type));
    }
}

void run_lattice(const Job *job)
{
    const LatticeArgs *a = &job->task->args.Lattice;
    Lattice lattice = lattice_of(job->task);
    if (lattice.elements > 0)
        copy_axis(job, lattice.axes, LATTICE_LOOPS - 1, job_dst(job, (int64_t)a->dst),
                  job_src(job, (int64_t)a->src));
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
    DType from = job->task->args.Bias.convert == 1 ? DT_F16 : DT_BF16;
    size_t count = bursts.src.length / dtype_size(from);
    for (uint32_t i = 0; i < bursts.count; i++) {
        uint8_t *dst = job_dst(job, burst_start(&bursts.dst, i));
        const uint8_t *src = job_src(job, burst_start(&bursts.src, i));
        if (job->shadow)
            shadow_combine(dst, 32, &(Shadow){src, 16}, 1, count);
        else
            job->simd->convert(&(Conversion){.to = DT_F32, .from = from}, dst, src, count);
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

/* job.h - what the files that implement effects share.
 *
 * Each effect is written once and runs twice: on the values, and on their shadow, where a set bit
 * means "undefined". Moving data is the same on both, so only arithmetic asks which it is. */
#ifndef ASCSIM_PIPES_JOB_H
#define ASCSIM_PIPES_JOB_H

#include "base/vec.h"
#include "isa/sweep.h"
#include "pipes/effects.h"
#include "pipes/simd.h"

#include <string.h>

typedef enum { SCRATCH_PACKED, SCRATCH_A, SCRATCH_B, SCRATCH_SUMS, SCRATCH_COUNT } Scratch;

struct Workspace {
    Pool *pool;
    const Simd *simd;
    Vec(uint8_t) scratch[SCRATCH_COUNT];
    uint8_t staged[1 + MAX_SOURCES][REPEAT_SIZE]; /* operands of one repeat, packed */
    float *decoded[DT_COUNT]; /* the value of each byte or nibble, once a mad has needed them */
};

typedef struct {
    Workspace *workspace;
    const Simd *simd;
    const Task *task;
    const Memories *memories; /* what the effect works on: the values or the shadow */
    const Memories *values;
    Memory target; /* of job_dst() and job_write() */
    bool shadow;
} Job;

/* A function for each name in the effect column of pipe_ops.def. */
typedef void Effect(const Job *job);
Effect run_copy, run_copy_padded, run_nd2nz, run_load2d, run_load_transpose, run_load_window,
    run_load3d, run_fill, run_bias, run_mad, run_fixpipe, run_elementwise, run_convert, run_reduce,
    run_compare, run_select, run_move_cmpmask, run_broadcast, run_gather, run_pack, run_sort,
    run_merge, run_transpose, run_transpose_lists, run_lattice, run_load_sparse, run_dequantise,
    run_fused;

static inline uint8_t *job_at(const Job *job, Memory memory, int64_t offset)
{
    return job->memories->base[memory] + offset;
}

/* For the instructions whose first two operands are dst and src. */
static inline uint8_t *job_dst(const Job *job, int64_t offset)
{
    return job_at(job, job->target, offset);
}

static inline const uint8_t *job_src(const Job *job, int64_t offset)
{
    return job_at(job, ops[job->task->op].memories[1], offset);
}

static inline bool job_saturates(const Job *job)
{
    return !modes_flag(&job->task->modes, CTRL_NO_SATURATION);
}

/* At least `size` bytes, on a cache line of their own. They keep no content between calls. */
void *job_scratch(const Job *job, Scratch which, size_t size);

/* Writes to the instruction's destination: to GM, atomically if the modes say so. */
void job_write(const Job *job, int64_t offset, const uint8_t *bytes, size_t size);

/* The usual sizes become single moves. */
static inline void copy_element(uint8_t *dst, const uint8_t *src, size_t size)
{
    if (size == 4)
        memcpy(dst, src, 4);
    else if (size == 2)
        memcpy(dst, src, 2);
    else if (size == 1)
        *dst = *src;
    else
        memcpy(dst, src, size);
}

/* Repeats the bytes of `pattern` over `size` bytes. */
void fill_pattern(uint8_t *dst, size_t size, uint64_t pattern);

/* A pattern of elements of that size, each the low end of `bits`. */
static inline uint64_t pattern_of(uint64_t bits, unsigned size)
{
    uint64_t ones = size == 1 ? 0x0101010101010101 : size == 2 ? 0x0001000100010001 : 0x100000001;
    return (bits & low_bits(8 * size)) * ones;
}

#endif

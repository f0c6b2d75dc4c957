/* layout.h - where the copy and cube instructions find and put their bytes. Footprints, effects
 * and costs all start from these descriptions, so they cannot disagree about an address. */
#ifndef ASCSIM_ISA_LAYOUT_H
#define ASCSIM_ISA_LAYOUT_H

#include "isa/task.h"

enum {
    BLOCK = 32,                     /* bytes */
    FRACTAL_ROWS = 16,              /* also the columns of a fractal of L0C */
    FRACTAL = FRACTAL_ROWS * BLOCK, /* bytes in L1, L0A and L0B */
    L0C_ROW = FRACTAL_ROWS * 4,     /* bytes */
    L0C_FRACTAL = FRACTAL_ROWS * L0C_ROW,
    CMPMASK_SIZE = 16,
};

/* One side of a transfer: burst i is `length` bytes at start + i * stride. */
typedef struct {
    int64_t start, stride;
    uint64_t length;
} Side;

typedef struct {
    uint32_t count; /* 0 if the instruction does nothing */
    Side dst, src;
} Bursts;

/* For the copies other than ND2NZ, the fractal loads and the fills, which have no source. Of a
 * transposed square, `dst` gives the first fractal. */
Bursts bursts_of(const Task *task);

static inline int64_t burst_start(const Side *side, uint32_t index)
{
    return side->start + index * side->stride;
}

/* A transposing load works on squares: 16 x 16 elements in one fractal (b16) or in two side by
 * side (b32), or 32 x 32 in one fractal above another (b8). */
static inline unsigned square_fractals(unsigned size)
{
    return size == 2 ? 1 : 2;
}

static inline size_t square_offset(unsigned size, unsigned row, unsigned column, size_t pitch)
{
    unsigned byte = column * size;
    return (row / FRACTAL_ROWS + byte / BLOCK) * pitch + row % FRACTAL_ROWS * BLOCK + byte % BLOCK;
}

/* A mad has no strides: its layouts follow from how many fractals m, k and n take. */
typedef struct {
    uint32_t m, k, n;
    uint32_t a_pitch; /* fractals from one row of A's fractals to the next */
} Fractals;

static inline Fractals fractals_of(const Task *task)
{
    const MadArgs *mad = &task->args.Mad;
    uint32_t k = ceil_div(mad->k * dtype_size(task->from), BLOCK);
    return (Fractals){.m = ceil_div(mad->m, FRACTAL_ROWS),
                      .k = k,
                      .n = ceil_div(mad->n, FRACTAL_ROWS),
                      .a_pitch = mad->k_align && task->from == DT_F32 ? round_up(k, 2) : k};
}

/* Zz: the block of A that holds a row's terms of fractal column `k`. With m = 1 there are no
 * fractals, and A is k consecutive elements. */
static inline size_t l0a_offset(const Fractals *shape, size_t row, size_t k)
{
    return (row / FRACTAL_ROWS * shape->a_pitch + k) * FRACTAL + row % FRACTAL_ROWS * BLOCK;
}

/* Zn: the block of B that holds a column's terms of fractal row `k`. */
static inline size_t l0b_offset(const Fractals *shape, size_t k, size_t column)
{
    return (k * shape->n * FRACTAL_ROWS + column) * BLOCK;
}

/* Nz: C is groups of 16 columns, each holding all its rows one after another. */
static inline size_t l0c_offset(const Fractals *shape, size_t group)
{
    return group * shape->m * L0C_FRACTAL;
}

// clang-format off
typedef enum {
    QUANT_NONE, QUANT_F322F16, QUANT_F322BF16, QUANT_DEQF16, QUANT_VDEQF16, QUANT_REQ8, QUANT_VREQ8,
    QUANT_QF322B8, QUANT_VQF322B8
} QuantMode; /* in the order of QUANT_WORDS */
// clang-format on

/* What a fixpipe instruction moves. The destination is strips of `width` columns, the last perhaps
 * narrower: one strip for ND, and one for each column of fractals for NZ. Strides are in bytes. */
typedef struct {
    uint32_t matrices, rows, columns, width; /* matrices is 0 if the instruction does nothing */
    unsigned size;                           /* of an element in the destination */
    bool nd;
    uint64_t src_matrix, src_group;
    uint64_t dst_matrix, dst_strip, dst_nd_row;
    int64_t table; /* where FB holds a quantisation word for each column, or -1 */
} Drain;

Drain drain_of(const Task *task);

/* Bytes between the rows of a strip that has so many columns. */
static inline uint64_t drain_row_stride(const Drain *drain, uint32_t columns)
{
    return drain->nd ? drain->dst_nd_row : columns * drain->size;
}

#endif

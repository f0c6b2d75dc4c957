/* layout.h - where the copy and cube instructions find and put their bytes. Footprints, effects
 * and costs all start from these descriptions, so they cannot disagree about an address. */
#ifndef ASCSIM_ISA_LAYOUT_H
#define ASCSIM_ISA_LAYOUT_H

#include "isa/task.h"

enum {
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

/* For the copies other than those to NZ, the fractal loads and the fills, which have no source. Of
 * a transposed square, `dst` gives the first fractal. A burst of a window is a column of fractals.
 */
Bursts bursts_of(const Task *task);

static inline int64_t burst_start(const Side *side, uint32_t index)
{
    return side->start + index * side->stride;
}

/* Where the task writes: its first address, which a cube core may aim at either vector core. */
static inline Memory task_target(const Task *task)
{
    bool second = task->op == OP_copy_cbuf_to_ubuf ? task->args.CopyToUb.subblock
                  : task->op == OP_copy_matrix_cc_to_ub
                      ? task->args.Fixpipe.subblock && !task->args.Fixpipe.dual
                      : false;
    return second ? MEM_UB1 : ops[task->op].memories[0];
}

/* The 950 runs a copy of bursts to or from GM inside two loops. The inner is first. */
typedef struct {
    uint32_t count[2];
    uint64_t dst[2], src[2];
} Loops;

const LoopMode *loop_mode_of(const Task *task); /* NULL if none applies to it */
Loops loops_of(const Task *task);

static inline uint64_t loop_passes(const Loops *loops)
{
    return (uint64_t)loops->count[0] * loops->count[1];
}

static inline int64_t loop_offset(const Loops *loops, const uint64_t strides[2], uint64_t pass)
{
    return pass ? (int64_t)(pass % loops->count[0] * strides[0] +
                            pass / loops->count[0] * strides[1])
                : 0;
}

/* How a copy of bytes fills its blocks. */
typedef struct {
    uint32_t left, right; /* bytes */
    bool constant;        /* with the pad value, and not a burst's first element */
    bool packed;          /* the bursts follow one another, and only the last is padded */
} Padding;

Padding padding_of(const Task *task);

/* A copy of row-major or column-major matrices into NZ. Strides are in bytes. */
typedef struct {
    uint32_t matrices, rows, columns; /* matrices is 0 if the instruction does nothing */
    unsigned size;
    bool by_columns;
    uint64_t src_line, src_matrix; /* a line is a row, or else a column */
    uint64_t dst_row, dst_group, dst_matrix;
} Tiling;

Tiling tiling_of(const Task *task);

/* What nddma copies. Strides are in bytes. */
typedef struct {
    uint32_t count, left, padded; /* elements: that are read, padded before them, and written */
    uint64_t dst, src;
} Axis;

typedef struct {
    Axis axes[LATTICE_LOOPS]; /* innermost first */
    uint64_t elements;        /* written; 0 if it does nothing, and at most UINT32_MAX */
} Lattice;

Lattice lattice_of(const Task *task);

enum { SPARSE_SHARE = 4 }; /* bytes of a sparse B to one byte of its indices */

/* The second half of a sparse load, to MXB. */
Bursts index_bursts(const Task *task);

/* A transposing load works on squares: 16 x 16 elements in one fractal (b16) or in two side by
 * side (b32), or 32 x 32 (b8) or 64 x 64 (s4) in fractals one above another. */
static inline unsigned square_across(DType type)
{
    return dtypes[type].bits > 16 ? 2 : 1;
}

static inline unsigned square_down(DType type)
{
    return MAX(16U / dtypes[type].bits, 1);
}

static inline unsigned square_fractals(DType type)
{
    return square_across(type) * square_down(type);
}

/* The columns of fractals that a window becomes; there is no `src`. */
Bursts transposed_window(const Task *task);

enum { SCALED_TERMS = 32 }; /* share one scale in mad_mx */

/* A mad has no strides: its layouts follow from how many fractals m, k and n take. */
typedef struct {
    uint32_t m, k, n;
    uint32_t b_k;              /* k, but half of it if B is sparse */
    uint32_t a_down, a_across; /* fractals from one of A's to the next: Zz on A2, Nz on the 950 */
    uint32_t scales;           /* for each row of A and column of B; 0 but in mad_mx */
    bool gemv;                 /* A is one row of consecutive elements, and so are its scales */
} Fractals;

Fractals fractals_of(const Task *task);
DType mad_b_type(const Task *task);

/* The block of A that holds a row's terms of fractal column `k`. */
static inline size_t l0a_offset(const Fractals *shape, size_t row, size_t k)
{
    return (row / FRACTAL_ROWS * shape->a_down + k * shape->a_across) * FRACTAL +
           row % FRACTAL_ROWS * BLOCK;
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

/* In MXA or MXB, for the matrix at that address of L0A or L0B. */
static inline int64_t scales_address(uint64_t matrix)
{
    return (int64_t)matrix / 16;
}

static inline int64_t indices_address(uint64_t b)
{
    return (int64_t)b / SPARSE_SHARE;
}

/* A block holds two scales for each of 16 lines, which are rows of A or columns of B. */
static inline size_t scale_offset(const Fractals *shape, size_t line, size_t index)
{
    size_t block = line / FRACTAL_ROWS * ceil_div(shape->scales, 2) + index / 2;
    return block * BLOCK + line % FRACTAL_ROWS * 2 + index % 2;
}

/* What a word of QUANT_WORDS does. With no types it converts nothing; s8 stands for u8 too. */
typedef struct {
    DType to, from;
    bool scales, per_column, needs_950, hybrid;
} QuantMode;

QuantMode quant_mode(const Task *task);

enum { DUAL_NONE, DUAL_SPLIT_M, DUAL_SPLIT_N };

/* What a fixpipe instruction moves, or in a dual mode what each vector core gets. NZ is strips of
 * `width` columns, the last perhaps narrower, and the other formats are one strip. Strides are in
 * bytes. */
typedef struct {
    uint32_t halves, matrices; /* matrices is 0 if the instruction does nothing */
    uint32_t rows, columns, width;
    unsigned size; /* of an element in the destination */
    enum { DRAIN_NZ, DRAIN_ND, DRAIN_DN } format;
    uint64_t src_half, src_matrix, src_group, src_row;
    uint64_t dst_matrix, dst_strip, dst_line; /* a line is a row of ND or a column of DN */
    int64_t table; /* where FB holds a quantisation word for each column, or -1 */
} Drain;

Drain drain_of(const Task *task);

/* Bytes between the rows of a strip that has so many columns. */
static inline uint64_t drain_row_stride(const Drain *drain, uint32_t columns)
{
    return drain->format == DRAIN_ND ? drain->dst_line : columns * drain->size;
}

#endif

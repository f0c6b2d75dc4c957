/* reduce.h - sums, products and extremes of the rows or columns of f16, f32, s16 or s32, taken
 * pairwise. */
#ifndef ASCSIM_FRONTENDS_LIB_REDUCE_H
#define ASCSIM_FRONTENDS_LIB_REDUCE_H

#include "frontends/lib/vector.h"

typedef struct {
    Opcode op; /* vadd, vmul, vmax or vmin */
    DType type;
    bool of_rows; /* a result for each row, not each column */
} Reduction;

/* For a source of at most that size. Sums and extremes of floats need less than it takes. */
int64_t reduce_scratch(Reduction how, int64_t rows, int64_t columns);

/* The same for the reduction of columns, whose scratch memory may also be a source of packed
 * blocks. */
Operand code_columns_scratch(Coder *c, DType type, Grid grid);

/* The results of rows are `dst.stride` apart; those of columns make one row. */
void vec_reduce(Coder *c, Reduction how, Grid grid, Rows dst, Rows src, Scratch scratch);

/* Sums and extremes of rows of floats that fit in a repeat. */
void vec_reduce_repeats(Coder *c, Reduction how, Grid grid, Rows dst, Rows src);

#endif

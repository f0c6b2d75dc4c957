/* statistics.h - a number for each row, such as its sum, with A2's instructions and very little
 * scratch memory. A statistic is worked on as a block of eight equal f32 for each row; in memory it
 * may also be packed, an element for each row. There are at most MAX_REPEAT rows unless noted. */
#ifndef ASCSIM_FRONTENDS_LIB_STATISTICS_H
#define ASCSIM_FRONTENDS_LIB_STATISTICS_H

#include "frontends/lib/vector.h"
#include "isa/sweep.h"

enum { STATISTIC_LANES = 8 };

static inline Rows blocks_at(Operand address)
{
    return (Rows){address, number(BLOCK), true};
}

/* Rows that follow one another, each `pitch` elements long. */
static inline Rows dense_rows(Coder *c, DType type, Operand address, Operand pitch)
{
    return (Rows){address, code_bytes(c, pitch, type), false};
}

Operand float_number(double value);

/* 1 / count, as an f32. */
Operand code_reciprocal(Coder *c, Operand count);

/* A barrier, and then an instruction on f32. */
void vec_step(Coder *c, Opcode op, Operand scalar, Grid grid, const Rows *operands);
#define VEC_STEP(c, op, grid, ...) vec_step(c, op, number(0), grid, (const Rows[3]){__VA_ARGS__})
#define VEC_STEP_BY(c, op, scalar, grid, ...) \
    vec_step(c, op, scalar, grid, (const Rows[3]){__VA_ARGS__})

/* A barrier, and then combines the columns of `src`, `lanes` at a time, with the first lanes of
 * `totals`. `lanes` is whole blocks and at most a repeat. Any number of rows. */
void vec_accumulate(Coder *c, VecOp op, Grid grid, Rows totals, Operand lanes, Rows src);

/* Sums or extremes of rows that are at most a repeat wide: packed, for any number of rows; or, of
 * f32, as blocks. */
void vec_fold_packed(Coder *c, VecOp op, Grid grid, Operand dst, Rows src);
void vec_fold_blocks(Coder *c, Opcode op, Grid grid, Operand blocks, Rows src);

/* A block of one of the first eight f32 of each row. */
void vec_spread_lane(Coder *c, Operand rows, Operand blocks, Rows src, Operand lane);

/* From and to packed f16 or f32, which need not be aligned. For f16, `spare` has a block for each
 * row. Eight times as many rows can be unpacked. */
void vec_unpack_statistic(Coder *c, DType type, Operand rows, Operand blocks, Operand packed,
                          Operand spare);
void vec_pack_statistic(Coder *c, DType type, Operand rows, Operand packed, Operand blocks,
                        Operand spare);

#endif

/* arrange.h - routines that put the elements of UB in other places. */
#ifndef ASCSIM_FRONTENDS_LIB_ARRANGE_H
#define ASCSIM_FRONTENDS_LIB_ARRANGE_H

#include "frontends/lib/vector.h"

enum { MOVE_SCRATCH = 512, SPREAD_SCRATCH = 2 * MOVE_SCRATCH };

/* first + i * step, for f16, f32, s16 and s32. */
void vec_iota(Coder *c, DType type, Operand count, Operand dst, Operand first, Operand step);

/* Copies 16-bit or 32-bit elements by gathering, so no row need be aligned. Those of a row of the
 * source are `apart` bytes apart, which may be 0. */
void vec_move(Coder *c, DType type, Grid grid, Rows dst, Rows src, Operand apart, Scratch scratch);

/* A block of each of some packed and aligned elements. It takes them in whole groups, at most
 * MAX_REPEAT of those. */
enum { SPREAD_GROUP = 8 };
void vec_blocks_of(Coder *c, DType type, Operand count, Operand dst, Operand src);

/* As vec_apply, but operand `column` has one element in each row, which stands for all. It is of
 * that type, and may lie anywhere. More scratch memory than SPREAD_SCRATCH helps, up to a block for
 * each row. */
void vec_apply_spread(Coder *c, VecOp op, Grid grid, const Rows *operands, unsigned column,
                      DType type, Scratch scratch);

/* Fills each row with one element. Elements of 8 bits must be packed and aligned in the source, and
 * take twice the least scratch memory. */
void vec_spread(Coder *c, DType type, Grid grid, Rows dst, Rows src, Scratch scratch);

/* The grid is the source's, and rows are aligned. Other shapes take vec_move. */
bool transposes_in_tiles(DType type, int64_t rows, int64_t columns);
void vec_transpose_tiles(Coder *c, DType type, Grid grid, Rows dst, Rows src);

/* The offsets are u32, in bytes from `src`. */
void vec_gather(Coder *c, DType type, Operand count, Operand dst, Operand src, Operand offsets);

/* `pattern` is as for vreducev2; if it is 0, `bits` chooses. */
void vec_pack(Coder *c, DType type, Operand count, Operand dst, Operand src, unsigned pattern,
              Operand bits);

/* The same by a fixed pattern, from the first columns of aligned rows. */
typedef enum { PACK_EVEN = 1, PACK_ODD, PACK_FIRST_OF_FOUR, PACK_ALL = 7 } PackPattern;
void vec_pack_rows(Coder *c, DType type, Grid grid, Operand dst, Rows src, PackPattern pattern);

/* Each of `v_repeat` results is a sum of `h_repeat` repeats of f16, gathered by blocks and
 * weighted. */
typedef struct {
    Operand dst, src, offsets, weights;
    Operand lanes, h_repeat, v_repeat;
    Operand dst_blk, v_offset; /* blocks within a result, and elements between results */
    bool weighs_blocks;        /* a weight for each block, not each repeat */
} Bilinear;

enum { BILINEAR_SCRATCH = 1024 };
void vec_bilinear(Coder *c, const Bilinear *how, Scratch scratch);

#endif

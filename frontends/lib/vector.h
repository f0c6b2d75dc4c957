/* vector.h - element-wise instructions over rows of any width in UB.
 *
 * Rows start at multiples of 32 bytes, unless they adjoin in every operand. All vector routines
 * expect the normal mask mode with every lane on, and leave it so. */
#ifndef ASCSIM_FRONTENDS_LIB_VECTOR_H
#define ASCSIM_FRONTENDS_LIB_VECTOR_H

#include "frontends/lib/rows.h"

enum { MAX_REPEAT = 255 };

/* An instruction, less what says where its elements are. */
typedef struct {
    Opcode op;
    DType type, from; /* `from` may be DT_NONE, for the same */
    Operand scalar;   /* or the shift */
    unsigned option;  /* the last operand of vconv and vsel */
} VecOp;

/* `operands` has dst and then the sources; vec_operands says how many in all. */
unsigned vec_operands(VecOp op);
void vec_apply(Coder *c, VecOp op, Grid grid, const Rows *operands);
#define VEC_APPLY(c, op, grid, ...) vec_apply(c, op, grid, (const Rows[3]){__VA_ARGS__})

/* What follows sees all that pipe V was given before. */
void vec_order(Coder *c);

/* The lanes of a repeat. */
int64_t vec_lanes(DType type);

/* In the normal mode: lanes `first` up to `end`, and all. */
void vec_mask_range(Coder *c, Operand first, Operand end);
void vec_mask_all(Coder *c);

/* Enters the counter mode, and leaves it. */
void vec_count_begin(Coder *c, Operand count);
void vec_count_end(Coder *c);

/* In the counter mode: along one row. */
void vec_counted(Coder *c, VecOp op, const Rows *operands);

/* A repeat for each row, under the mask as it stands. Strides must fit the instruction. */
void vec_repeat(Coder *c, VecOp op, Operand repeats, const Rows *operands);

/* Any type; a row of 8-bit elements is rounded up to an even width. */
void vec_copy(Coder *c, DType type, Grid grid, Rows dst, Rows src);
void vec_fill(Coder *c, DType type, Grid grid, Rows dst, Operand bits);

/* Fills the block at `address`, and returns it as an operand with that value everywhere. */
Rows vec_constant(Coder *c, DType type, Operand address, Operand bits);

/* The value repeated to fill 16 or 32 bits; of 64 bits, the low half. */
Operand fill_word(Coder *c, DType type, Operand bits);

/* The rounding of a vconv that goes to the nearest. */
Rounding nearest_rounding(DType to, DType from);

/* With that rounding; or a copy, if the types are the same. */
void vec_convert(Coder *c, DType to, DType from, Grid grid, Rows dst, Rows src);

/* Bit masks. A row of the mask has a bit for each column. */
int64_t compare_scratch(DType type); /* unless the columns are known to be whole repeats */
void vec_compare(Coder *c, VecOp op, Grid grid, const Rows *operands, Scratch scratch);

/* Takes a block of scratch memory, except if the mask's first bits serve each repeat in a cycle. */
void vec_select(Coder *c, DType type, Grid grid, const Rows *operands, Rows mask, bool cyclic,
                Scratch scratch);

#endif

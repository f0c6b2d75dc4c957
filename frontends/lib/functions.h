/* functions.h - the formulas that tile kernels use on A2. They work through scratch
 * memory a piece at a time, in 32 bits, so the destination may be a source. */
#ifndef ASCSIM_FRONTENDS_LIB_FUNCTIONS_H
#define ASCSIM_FRONTENDS_LIB_FUNCTIONS_H

#include "frontends/lib/vector.h"

typedef enum {
    FUNCTION_SILU, /* these take f16 and f32 */
    FUNCTION_SIN,
    FUNCTION_COS,
    FUNCTION_ROUND,
    FUNCTION_POW, /* and this s32 too */
    FUNCTION_XOR, /* u16 */
} Function;

/* The least scratch memory, and how much lets so many elements go in one piece. */
int64_t function_scratch(Pool *pool, Function function, DType type, int64_t count);

/* `operands` has dst and two sources, of which the second may go unused.
 * Only FUNCTION_ROUND has a rounding. */
void vec_function(Coder *c, Function function, DType type, Rounding rounding, Grid grid,
                  const Rows *operands, Scratch scratch);

/* numerator / (1 + exp(-src)) in the type itself, with dst to work in: the sigmoid for a numerator
 * of 1, and silu for src. dst may be src, but not the numerator. */
void vec_logistic(Coder *c, DType type, Grid grid, Rows dst, Rows src, Rows numerator);

#endif

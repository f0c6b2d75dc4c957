/* passes.h - upstream TileLang's dialect for the 950: its operations, and the passes that leave a
 * kernel ready for the scheduler. */
#ifndef ASCSIM_FRONTENDS_TILE_TILELANG950_PASSES_H
#define ASCSIM_FRONTENDS_TILE_TILELANG950_PASSES_H

#include "frontends/tile/tilelang/bounds.h"

/* Makes each / and % of signed integers round down. */
void tl950_floor_divisions(TileKernel *k);

/* Gives the cube's buffers their layouts. Those in L0 get the shapes that mma takes. */
void tl950_lay_out(TileKernel *k);

/* Each adds to `out` the core operations for one call. */
void tl950_gemm(TileKernel *k, const Stmt *call, Block *out);
void tl950_copy(Bounds *bounds, const Stmt *call, Block *out);
void tl950_reduce(TileKernel *k, const Stmt *call, Block *out);

/* Turns the loops and stores of a vector block into calls of tl950.map and tl950.reduce. */
void tl950_vectorize(TileKernel *k, Stmt *scope);

/* tl950.map(dst, formula, sources...) is one vector function. The formula is in postfix:
 *
 *     $2         source 2, a region or a value
 *     #1         the index in dimension 1 of dst, as an s32
 *     add:f16    the instruction of an expression, and the type of its result */
void tl950_map(Lowering *l, const Stmt *call);

#endif

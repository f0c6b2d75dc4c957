/* array.h - the geometry of buffers and regions: where an element lies, and how large things are.
 * Where a function takes a region, an element or an address does too, as a region of one. */
#ifndef ASCSIM_FRONTENDS_TILE_ARRAY_H
#define ASCSIM_FRONTENDS_TILE_ARRAY_H

#include "frontends/tile/expr.h"

static inline bool array_is_view(const Array *array)
{
    return array->address && array->address->kind != EXPR_CONSTANT;
}

static inline bool array_is_on_chip(const Array *array)
{
    return array->space != MEM_GM && array->space != SPACE_PRIVATE;
}

static inline bool array_is_fractal(const Array *array)
{
    return array->layout >= LAYOUT_NZ;
}

/* The elements along the short side of a fractal: 32 bytes' worth, but 16 in L0C and 2 of MX
 * scales. */
int64_t array_c0(const Array *array);

/* The elements between neighbours in a dimension; not for the last two of a fractal layout. */
const Expr *array_stride(const TileKernel *k, const Array *array, size_t dimension);

/* The storage that it needs, with the padding of its layout. Fails unless that is constant. */
int64_t array_bytes(const TileKernel *k, const Array *array);

/* What its address must be a multiple of. */
int64_t space_alignment(Space space);

/* The layout in which the cube unit takes a matrix from that memory, or leaves one there. */
TileLayout space_layout(const TileKernel *k, Space space);

/* A dense view of other bytes, for a pass to declare. */
Array *array_view(TileKernel *k, const Expr *start, DType type, Exprs shape, uint32_t loc);

const Expr *region_whole(const TileKernel *k, Array *array);
const Expr *region_of(const TileKernel *k, Array *array, Exprs starts, Exprs extents);
const Expr *element_of(const TileKernel *k, Array *array, Exprs indices);
const Expr *region_address(const TileKernel *k, const Expr *region);

const Expr *region_extent(const TileKernel *k, const Expr *region, size_t dimension);
const Expr *region_count(const TileKernel *k, const Expr *region); /* of elements */

/* Of its first element, from the start of the buffer, in elements. */
const Expr *region_offset(const TileKernel *k, const Expr *region);

#endif

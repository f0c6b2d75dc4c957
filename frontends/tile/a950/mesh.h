/* mesh.h - a region as the lowerings see it: an address, and an extent and a stride for each axis.
 * The operands of one operation are brought to one shape, and then walked together. */
#ifndef ASCSIM_FRONTENDS_TILE_A950_MESH_H
#define ASCSIM_FRONTENDS_TILE_A950_MESH_H

#include "frontends/tile/lower.h"

enum { MAX_AXES = 9 };

typedef struct {
    Operand extent, stride; /* in elements */
} Axis;

typedef struct {
    const Array *array; /* NULL for a value, whose bits are then the address */
    DType type;         /* DT_NONE for the bits of a mask */
    Operand address;
    bool is_aligned; /* the address is known to start a block */
    size_t rank;
    Axis axes[MAX_AXES];
    bool is_fractal; /* the blocks of a row are not adjacent, */
    Operand pitch;   /* but this many blocks apart */
} Mesh;

/* Of any layout but a fractal one. */
Mesh mesh_of(Lowering *l, const Expr *region);

/* With two axes, of which the first may be made up. */
Mesh mesh_matrix(Lowering *l, const Expr *region);

/* The mesh with the axes of `shape`. If it `repeats`, its extents of 1 may be stretched. */
Mesh mesh_fit(Lowering *l, Mesh mesh, const Mesh *shape, bool repeats);

/* The same for an operand that is read: a region, or a value of that type. An element is a value.
 */
Mesh mesh_source(Lowering *l, const Expr *source, const Mesh *shape, DType type);

/* At the same address, with the extents of `shape` and no gaps. */
Mesh mesh_dense(Coder *c, Mesh mesh, const Mesh *shape);

/* Exchanges the last two axes whose extent is not 1, if there are two. */
void mesh_transpose(Mesh *mesh);

/* Rearranges meshes of one shape so that the first `adjacent` of them have a stride of 1 in the
 * last axis, and joins axes down to `rank` where they leave no gap. */
void meshes_arrange(Coder *c, Mesh *meshes, size_t count, size_t adjacent, size_t rank);

static inline Axis mesh_axis(const Mesh *mesh, size_t from_end)
{
    return from_end < mesh->rank ? mesh->axes[mesh->rank - 1 - from_end]
                                 : (Axis){number(1), number(0)};
}

/* The pieces that consist of the last `inner` axes: how many there are, which is 0 or less if any
 * other extent is; and where one starts. */
Operand mesh_pieces(Coder *c, const Mesh *mesh, size_t inner);
Operand mesh_piece(Coder *c, const Mesh *mesh, size_t inner, Operand index);

/* What so many elements take, rounded up. */
Operand mesh_bytes(Coder *c, const Mesh *mesh, Operand count);

/* Whether every row is known to start a block. */
bool mesh_rows_are_aligned(Coder *c, const Mesh *mesh);

/* An error when compiling if that is possible, else when running. The text has one {}. */
void lower_demand(Lowering *l, Operand condition, const char *text, Operand value);

#endif

/* matrix.h - a region of a fractal layout, as the NZ matrix that it is in memory. */
#ifndef ASCSIM_FRONTENDS_TILE_A950_MATRIX_H
#define ASCSIM_FRONTENDS_TILE_A950_MATRIX_H

#include "frontends/tile/a950/mesh.h"

typedef struct {
    const Array *array;
    DType type; /* DT_B16 for scales, which move in pairs */
    Operand address, rows, columns;
    Operand pitch;   /* the rows from one group of columns to the next */
    int64_t c0;      /* the columns of a group */
    bool is_flipped; /* the region is the transpose of this matrix */
} Matrix;

/* `pitch` may be NULL, for the array's own. */
Matrix matrix_of(Lowering *l, const Expr *region, const Expr *pitch);

/* The groups of columns, each as one row. */
Mesh matrix_groups(Coder *c, const Matrix *matrix);

/* The rows and columns; for the vector unit, which can stride by blocks. */
Mesh matrix_rows(const Matrix *matrix);

/* The region at the other end of a copy, with its two axes in the order of the matrix. */
Mesh matrix_partner(Lowering *l, const Matrix *matrix, const Expr *region, bool transposed);

#endif

/* lower.h - from the tile IR to instructions, and what the lowering of an operation has to hand. */
#ifndef ASCSIM_FRONTENDS_TILE_LOWER_H
#define ASCSIM_FRONTENDS_TILE_LOWER_H

#include "frontends/lib/coder.h"
#include "frontends/tile/op.h"

struct Lowering {
    TileKernel *k;
    Builder *b;
    Coder *c;
    CoreKind core;
    uint32_t loc; /* of the statement in hand */

    Map values;             /* by id: a variable's value, or a buffer's address */
    Map buffers;            /* by id: the address that the builder gave, which both cores share */
    Vec(uint32_t) locs;     /* the builder's number for each location, from 0 */
    Vec(CodeBlock *) loops; /* that are open */
};

/* Every buffer must have its address. The kernel lives in `pool`. */
Kernel *tile_lower(TileKernel *k, Pool *pool);

/* The value's bits in its own type, or converted as in C; and as an s64. */
Operand lower_value(Lowering *l, const Expr *value);
Operand lower_as(Lowering *l, const Expr *value, DType type);
Operand lower_index(Lowering *l, const Expr *value);

/* The operand as an s64, or `otherwise` if it is left out. */
Operand lower_option(Lowering *l, const Stmt *call, const char *name, int64_t otherwise);

/* Of the first element of a region. On chip it carries the buffer's handle. */
Operand lower_address(Lowering *l, const Expr *region);

void lower_store(Lowering *l, const Expr *element, const Expr *value);
void lower_instruction(Lowering *l, const Stmt *call);

void lower_bind(Lowering *l, uint32_t id, Operand value);

#endif

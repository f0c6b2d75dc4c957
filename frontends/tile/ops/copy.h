/* copy.h - what the copies of both families check, and those of matrices on A2. */
#ifndef ASCSIM_FRONTENDS_TILE_OPS_COPY_H
#define ASCSIM_FRONTENDS_TILE_OPS_COPY_H

#include "frontends/tile/ops/operands.h"

static inline Space space_of(const Stmt *call, size_t operand)
{
    return call->args.at[operand]->array->space;
}

/* `what` follows "a copy from here to there cannot". */
_Noreturn void refuse_copy(const Lowering *l, const Stmt *call, const char *what);
_Noreturn void refuse_conversion(const Lowering *l, const Stmt *call);
void need_no_conversion(const Lowering *l, const Stmt *call);

/* Fails on any option that is given, is not 0, and is not among the words. */
void allow_options(const Lowering *l, const Stmt *call, const char *words);

/* Has `copy` lower the call, in the atomic mode that the call asks for, if any. */
void copy_atomically(Lowering *l, const Stmt *call, void (*copy)(Lowering *, const Stmt *));

/* Returns false, having done nothing, if the copy is not of that kind. */
bool copy_as_matrices(Lowering *l, const Stmt *call);

void lower_mma(Lowering *l, const Stmt *call);

#endif

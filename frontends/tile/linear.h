/* linear.h - integer expressions as sums of terms, for comparing indices without running them. */
#ifndef ASCSIM_FRONTENDS_TILE_LINEAR_H
#define ASCSIM_FRONTENDS_TILE_LINEAR_H

#include "frontends/tile/expr.h"

typedef struct {
    const Expr *atom; /* a variable, or something that is not linear */
    int64_t factor;
} Term;

/* Pure `let`s and widening casts are looked through, and nothing is taken to wrap. */
typedef struct {
    Vec(Term) terms;
    int64_t constant;
} Linear;

Linear linear_of(const TileKernel *k, const Expr *expr);
const Expr *linear_expr(const TileKernel *k, const Linear *sum); /* an s64 */

/* Divides the sum if every part of it is a multiple, and returns whether it did. */
bool linear_divide(Linear *sum, int64_t divisor);

/* Whether the expression comes to a constant, as (i + 1) * 64 - i * 64 does. */
bool linear_is_number(const TileKernel *k, const Expr *expr, int64_t *value);

/* Whether the expression is factor * var plus something that does not depend on var. */
bool linear_in(const TileKernel *k, const Expr *expr, const Var *var, int64_t *factor);

/* Whether its value may change with the variable, also through `let`s. */
bool expr_depends_on(const TileKernel *k, const Expr *expr, const Var *var);

#endif

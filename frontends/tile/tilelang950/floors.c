/* floors.c - upstream's // and % round down, as in Python, and those of the IR toward zero.
 *
 * They agree once the dividend has the divisor's sign, which adding a multiple of the divisor gives
 * it. That leaves an index such as (k - 1) % 2 in a form that the scheduler can follow. */
#include "frontends/tile/tilelang950/passes.h"

enum { LARGEST_DIVISOR = 256 }; /* in nodes; it is used twice, so nested ones double in size */

static bool is_never_negative(Bounds *bounds, const Expr *value)
{
    return expr_is(bounds_fold(bounds, OP_INT(bounds->k, slt, value, 0)), 0);
}

static const Expr *floored(void *context, const Expr *node)
{
    Bounds *bounds = context;
    TileKernel *k = bounds->k;
    if (node->kind != EXPR_OP || (node->op != OP_div && node->op != OP_rem) ||
        !dtype_is_signed(node->type))
        return node;
    const Expr *a = node->args.at[0], *b = node->args.at[1];
    bool is_positive = is_never_negative(bounds, b);
    if (is_positive && is_never_negative(bounds, a))
        return node;
    if (expr_nodes(k, b).len > LARGEST_DIVISOR)
        tile_error(k, 0, "a divisor of %s is too long an expression", k->name);
    int64_t times = 1;
    if (!is_positive || !is_never_negative(bounds, OP(k, add, a, b))) {
        times = (int64_t)1 << 31;
        a = expr_cast(k, DT_S64, a);
        b = expr_cast(k, DT_S64, b);
    }
    const Expr *raised = OP(k, add, a, OP_INT(k, mul, b, times));
    const Expr *result =
        node->op == OP_rem ? OP(k, rem, raised, b) : OP_INT(k, sub, OP(k, div, raised, b), times);
    return expr_cast(k, node->type, result);
}

void tl950_floor_divisions(TileKernel *k)
{
    Bounds bounds = bounds_of(k);
    block_map(k, &k->body, floored, &bounds);
}

/* floors.c - upstream's // and % round down, as in Python, and those of the IR toward zero.
 *
 * They agree once the dividend has the divisor's sign, which adding a multiple of the divisor gives
 * it. That leaves an index such as (k - 1) % 2 in a form that the scheduler can follow. */
#include "frontends/tile/tilelang950/passes.h"

enum { MOST_NODES = 2048 }; /* operands are used more than once, so nested ones multiply in size */

static bool is_never_negative(Bounds *bounds, const Expr *value)
{
    return expr_is(bounds_fold(bounds, OP_INT(bounds->k, slt, value, 0)), 0);
}

static const Expr *with_multiple_added(TileKernel *k, Opcode op, const Expr *a, const Expr *b,
                                       int64_t times)
{
    const Expr *raised = OP(k, add, a, OP_INT(k, mul, b, times));
    return op == OP_rem ? OP(k, rem, raised, b) : OP_INT(k, sub, OP(k, div, raised, b), times);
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
    if (expr_nodes(k, node).len > MOST_NODES)
        tile_error(k, 0, "a division in %s is too long an expression", k->name);
    if (is_positive && is_never_negative(bounds, OP(k, add, a, b)))
        return with_multiple_added(k, node->op, a, b, 1);
    if (node->type != DT_S64)
        return expr_cast(k, node->type,
                         with_multiple_added(k, node->op, expr_cast(k, DT_S64, a),
                                             expr_cast(k, DT_S64, b), (int64_t)1 << 31));
    /* No wider type has room for a large multiple, but one is enough for a remainder. */
    const Expr *rest = with_multiple_added(k, OP_rem, OP(k, rem, a, b), b, 1);
    return node->op == OP_rem ? rest : OP(k, div, OP(k, sub, a, rest), b);
}

void tl950_floor_divisions(TileKernel *k)
{
    Bounds bounds = bounds_of(k);
    block_map(k, &k->body, floored, &bounds);
}

/* reduce.c - T.reduce_sum and its kin, and what T.Parallel gathers into a reducer. */
#include "frontends/tile/tilelang950/passes.h"

#include <string.h>

void tl950_reduce(TileKernel *k, const Stmt *call, Block *out)
{
    const Expr *dst = call->args.at[0], *src = call->args.at[1];
    const char *kind = call_arg(call, "kind")->word;
    int64_t axis = call_number(k, call, "axis", 0);
    if (src->extents.len > 2)
        tile_unsupported(k, call->loc, "reducing more than two dimensions");
    if (src->extents.len == 1) {
        Array *row =
            array_view(k, src, src->type, EXPRS(k, expr_int(k, 1), src->extents.at[0]), call->loc);
        block_add(k, out, stmt_buffer(k, row));
        src = region_whole(k, row);
        axis = 1;
    }
    const Expr *result = dst;
    if (!call_number(k, call, "clear", 1)) {
        Array *root = tl_root(k, dst->array);
        Exprs size = EXPRS(k, region_count(k, region_whole(k, root)));
        Array *part =
            block_buffer(k, out, call->loc, user_name(k, root->name), MEM_UB, dst->type, size);
        result = tl_resized(k, region_whole(k, part), EXPRS(k, region_count(k, dst)));
    }
    block_add(
        k, out,
        CALL(k, call->loc, format(k->pool, "reduce_%s", kind), result, src, expr_int(k, axis)));
    if (result == dst)
        return;
    /* The reduction of nothing leaves no result to combine. */
    const Expr *has_terms = OP(k, slt, expr_int(k, 0), tl_last(k, &src->extents, axis == 0));
    if (!expr_is(has_terms, 1))
        out = &block_add(k, out, stmt_if(k, call->loc, has_terms))->body;
    block_add(k, out,
              CALL(k, call->loc, strcmp(kind, "sum") == 0 ? "add" : kind, dst, dst, result));
}

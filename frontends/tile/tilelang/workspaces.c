/* workspaces.c - no path leads from L0C to UB or from UB to L1, so such a copy goes to a hidden
 * tensor in GM. The way back is added once, before the first call that reads the destination. */
#include "frontends/tile/tilelang/passes.h"

#define PHRASE "through a hidden workspace"

typedef struct {
    const Expr *dst;
    Array *workspace;
    bool is_fetched;
} Route;

typedef struct {
    Vec(Route) routes;
    int64_t vector_cores;
} Router;

/* The rows of this block's part that start at `row`, or at this vector core's share after it. */
static const Expr *part(const TileKernel *k, Array *workspace, const Expr *row, const Expr *rows,
                        int64_t sharers)
{
    const Expr *share = OP_INT(k, div, workspace->shape.at[1], sharers);
    if (sharers > 1)
        row = OP(k, add, row, OP(k, mul, expr_op(k, OP_get_subblockid, (Exprs){0}), share));
    return region_of(k, workspace,
                     EXPRS(k, expr_op(k, OP_get_block_idx, (Exprs){0}), row, expr_int(k, 0)),
                     EXPRS(k, expr_int(k, 1), rows ? rows : share, workspace->shape.at[2]));
}

/* A later copy to the same buffer takes over its route. */
static void add_route(TileKernel *k, Router *r, Route route)
{
    vec_each (known, &r->routes)
        known->is_fetched |= known->dst->array == route.dst->array;
    vec_push(k->pool, &r->routes, route);
}

static void send(TileKernel *k, Router *r, Stmt *move)
{
    const Expr *dst = move->args.at[0], *src = move->args.at[1];
    bool from_ub = src->array->space == MEM_UB;
    bool by_rows = from_ub && attr_find(&src->array->attrs, "whole");
    if (dst->args.len < 2 || (src->args.len < 2 && !by_rows))
        tile_error(k, move->loc, "a copy between the cube and vector cores needs two dimensions");
    int64_t sharers = from_ub ? r->vector_cores : 1;
    const Expr *rows = tl_dimension(k, src, 1), *zero = expr_int(k, 0);
    Array *workspace = array_new(k, format(k->pool, "workspace_%zu", r->routes.len + 1), MEM_GM,
                                 dst->type, move->loc);
    workspace->is_param = true;
    workspace->shape = EXPRS(k, expr_op(k, OP_get_block_num, (Exprs){0}),
                             by_rows ? tl_dimension(k, dst, 1) : OP_INT(k, mul, rows, sharers),
                             tl_dimension(k, by_rows ? dst : src, 0));
    vec_push(k->pool, &k->params, (TileParam){.array = workspace});
    move->loc = tile_made_loc(k, move->loc, PHRASE);
    move->args.at[0] =
        part(k, workspace, by_rows ? tl_last(k, &dst->args, 1) : zero, rows, sharers);
    move->args.at[1] = tl_resized(k, src, EXPRS(k, rows, tl_dimension(k, src, 0)));
    add_route(k, r, (Route){by_rows ? region_whole(k, dst->array) : dst, workspace, false});
}

static void fetch(TileKernel *k, void *context, Stmt *stmt, Block *out)
{
    Router *r = context;
    Accesses accesses = tl_accesses(k, stmt);
    vec_each (access, &accesses) {
        vec_each (route, &r->routes) {
            if (route->is_fetched || !access->is_operand || !access->reads ||
                access->buffer != tl_root(k, route->dst->array))
                continue;
            route->is_fetched = true;
            const Expr *from = part(k, route->workspace, expr_int(k, 0), NULL,
                                    access->buffer->space == MEM_UB ? r->vector_cores : 1);
            block_add(k, out,
                      CALL(k, tile_made_loc(k, stmt->loc, PHRASE), "tl.move",
                           tl_resized(k, route->dst, from->extents), from));
        }
    }
    block_add(k, out, stmt);
}

void tl_add_workspaces(TileKernel *k)
{
    Router r = {.vector_cores = attr_number(k, &k->attrs, "threads", 0) == 2 ? 2 : 1};
    Block all = block_all(k, &k->body);
    vec_each (stmt, &all) {
        if (!is_call(*stmt, "tl.move"))
            continue;
        Space to = (*stmt)->args.at[0]->array->space, from = (*stmt)->args.at[1]->array->space;
        if ((from == MEM_L0C && to == MEM_UB) || (from == MEM_UB && to == MEM_L1))
            send(k, &r, *stmt);
    }
    block_rewrite(k, &k->body, fetch, &r);
}

/* If a pipeline has put its slots in front, they change places with the blocks: nothing but a view
 * of its start refers to such a tensor. */
void tl_seal_workspaces(TileKernel *k, size_t first)
{
    for (size_t i = first; i < k->params.len; i++) {
        Exprs *shape = &k->params.at[i].array->shape;
        if (expr_is_number(shape->at[0], NULL))
            *shape = tl_with(k, *shape, 1, shape->at[0]);
        *shape = tl_with(k, *shape, 0, expr_int(k, 1));
    }
}

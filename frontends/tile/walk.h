/* walk.h - visits, rewrites and copies the tile IR. */
#ifndef ASCSIM_FRONTENDS_TILE_WALK_H
#define ASCSIM_FRONTENDS_TILE_WALK_H

#include "frontends/tile/op.h"

typedef Vec(Array *) Arrays;

/* Every statement in the block at any depth, in program order, each before its body. */
Block block_all(TileKernel *k, const Block *block);

/* Every node of the expression, or of the statement's own expressions, each after its parts. Those
 * of a declaration are the buffer's address, shape, strides and attributes. */
Exprs expr_nodes(const TileKernel *k, const Expr *expr);
Exprs stmt_nodes(const TileKernel *k, const Stmt *stmt);

bool expr_uses(const Expr *expr, const Var *var); /* directly, not through a `let` */

/* Returns the node, or another for it. It sees each node after the node's parts are replaced. */
typedef const Expr *ExprMap(void *context, const Expr *node);

const Expr *expr_map(const TileKernel *k, const Expr *expr, ExprMap *map, void *context);
const Expr *expr_substitute(const TileKernel *k, const Expr *expr, const Var *var,
                            const Expr *value);

/* With each pure `let` replaced by its value, as long as that keeps it small. */
const Expr *expr_expanded(const TileKernel *k, const Expr *expr);

/* In place: the statement's own expressions, or all of those in the block. */
void stmt_map(TileKernel *k, Stmt *stmt, ExprMap *map, void *context);
void block_map(TileKernel *k, Block *block, ExprMap *map, void *context);
void block_substitute(TileKernel *k, Block *block, const Var *var, const Expr *value);

/* Adds to `out` whatever is to stand for the statement, whose bodies are already rewritten. */
typedef void StmtMap(TileKernel *k, void *context, Stmt *stmt, Block *out);
void block_rewrite(TileKernel *k, Block *block, StmtMap *map, void *context);

/* A deep copy, with its own variables and views where the block declares any. Storage is shared. */
Block block_clone(TileKernel *k, const Block *block);

/* The buffers with storage that an array may lie in: itself, or those that a view's address is made
 * from. None if the address is a mere number, which may be anywhere. */
Arrays array_roots(const TileKernel *k, Array *array);

/* The buffers with storage that the kernel declares, in order, each once. */
Arrays kernel_storage(TileKernel *k);

/* By the id of a buffer, whether any expression of the kernel names it. */
const bool *kernel_mentions(TileKernel *k);

/* A copy of the block as one kind of core runs it: without the other's scopes and work, and without
 * values and control flow that nothing then needs. Work in a scope of the wrong kind fails. */
Block block_for_core(TileKernel *k, const Block *block, CoreKind core);

/* Removes from a whole program what has no effect. */
void block_prune(TileKernel *k, Block *block);

#endif

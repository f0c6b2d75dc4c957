#include "frontends/tile/walk.h"

static void gather(TileKernel *k, const Block *block, Block *all)
{
    vec_each (stmt, block) {
        block_add(k, all, *stmt);
        gather(k, &(*stmt)->body, all);
        gather(k, &(*stmt)->other, all);
    }
}

Block block_all(TileKernel *k, const Block *block)
{
    Block all = {0};
    gather(k, block, &all);
    return all;
}

static void add_nodes(const TileKernel *k, const Exprs *exprs, Exprs *nodes)
{
    vec_each (expr, exprs) {
        if (*expr) {
            add_nodes(k, &(*expr)->args, nodes);
            add_nodes(k, &(*expr)->extents, nodes);
            vec_push(k->pool, nodes, *expr);
        }
    }
}

Exprs expr_nodes(const TileKernel *k, const Expr *expr)
{
    Exprs nodes = {0};
    add_nodes(k, &(Exprs){&expr, 1, 1}, &nodes);
    return nodes;
}

Exprs stmt_nodes(const TileKernel *k, const Stmt *stmt)
{
    Exprs nodes = {0};
    add_nodes(k, &stmt->args, &nodes);
    vec_each (attr, stmt->array ? &stmt->array->attrs : &stmt->attrs)
        add_nodes(k, &attr->values, &nodes);
    if (stmt->array) {
        add_nodes(k, &(Exprs){&stmt->array->address, 1, 1}, &nodes);
        add_nodes(k, &stmt->array->shape, &nodes);
        add_nodes(k, &stmt->array->strides, &nodes);
    }
    return nodes;
}

bool expr_uses(const Expr *expr, const Var *var)
{
    bool uses = expr->var == var;
    vec_each (arg, &expr->args)
        uses = uses || expr_uses(*arg, var);
    vec_each (extent, &expr->extents)
        uses = uses || expr_uses(*extent, var);
    return uses;
}

/* Lists may be shared, so a change makes a new one. Returns whether there was any. */
static bool map_all(const TileKernel *k, Exprs *exprs, ExprMap *map, void *context)
{
    bool changed = false;
    for (size_t i = 0; i < exprs->len; i++) {
        const Expr *mapped = exprs->at[i] ? expr_map(k, exprs->at[i], map, context) : NULL;
        if (mapped == exprs->at[i])
            continue;
        if (!changed)
            *exprs = exprs_of(k, exprs->at, exprs->len);
        exprs->at[i] = mapped;
        changed = true;
    }
    return changed;
}

const Expr *expr_map(const TileKernel *k, const Expr *expr, ExprMap *map, void *context)
{
    Exprs args = expr->args, extents = expr->extents;
    bool changed = map_all(k, &args, map, context);
    if (!map_all(k, &extents, map, context) && !changed)
        return map(context, expr);
    if (expr->kind != EXPR_OP)
        return map(context, expr_access(k, expr->kind, expr->array, args, extents));
    const Expr *rebuilt = expr->op == OP_cvt   ? expr_cast(k, expr->type, args.at[0])
                          : expr->op == OP_mov ? expr_bits(k, expr->type, args.at[0])
                                               : expr_op(k, expr->op, args);
    /* If it folded to one of its parts, that has been seen. */
    vec_each (arg, &args)
        if (*arg == rebuilt)
            return rebuilt;
    return map(context, rebuilt);
}

typedef struct {
    const Var *var;
    const Expr *value;
} Substitution;

static const Expr *substituted(void *context, const Expr *node)
{
    const Substitution *s = context;
    return node->var == s->var ? s->value : node;
}

const Expr *expr_substitute(const TileKernel *k, const Expr *expr, const Var *var,
                            const Expr *value)
{
    return expr_map(k, expr, substituted, &(Substitution){var, expr_cast(k, var->type, value)});
}

typedef struct {
    const TileKernel *k;
    int budget;
} Expansion;

static const Expr *expanded(void *context, const Expr *node)
{
    Expansion *e = context;
    const Expr *value = node->var ? node->var->value : NULL;
    return value && expr_is_pure(value) && e->budget-- > 0 ? expr_map(e->k, value, expanded, e)
                                                           : node;
}

const Expr *expr_expanded(const TileKernel *k, const Expr *expr)
{
    return expr_map(k, expr, expanded, &(Expansion){k, 32});
}

static void map_attrs(TileKernel *k, Attrs *attrs, ExprMap *map, void *context)
{
    Attrs mapped = {0};
    vec_each (attr, attrs) {
        vec_push(k->pool, &mapped, *attr);
        map_all(k, &vec_last(&mapped)->values, map, context);
    }
    *attrs = mapped;
}

void stmt_map(TileKernel *k, Stmt *stmt, ExprMap *map, void *context)
{
    map_all(k, &stmt->args, map, context);
    map_attrs(k, &stmt->attrs, map, context);
    if (stmt->kind == STMT_LET && stmt->var && !stmt->var->is_mutable)
        stmt->var->value = stmt->args.at[0];
    Array *array = stmt->array;
    if (array && array_is_view(array)) {
        array->address = expr_map(k, array->address, map, context);
        map_all(k, &array->shape, map, context);
        map_all(k, &array->strides, map, context);
        map_attrs(k, &array->attrs, map, context);
    }
}

void block_map(TileKernel *k, Block *block, ExprMap *map, void *context)
{
    Block all = block_all(k, block);
    vec_each (stmt, &all)
        stmt_map(k, *stmt, map, context);
}

void block_substitute(TileKernel *k, Block *block, const Var *var, const Expr *value)
{
    block_map(k, block, substituted, &(Substitution){var, expr_cast(k, var->type, value)});
}

void block_rewrite(TileKernel *k, Block *block, StmtMap *map, void *context)
{
    Block out = {0};
    vec_each (stmt, block) {
        block_rewrite(k, &(*stmt)->body, map, context);
        block_rewrite(k, &(*stmt)->other, map, context);
        map(k, context, *stmt, &out);
    }
    *block = out;
}

typedef struct {
    TileKernel *k;
    Map twins; /* by id */
} Cloning;

static void *twin_of(const Cloning *c, uint32_t id, void *otherwise)
{
    const uint64_t *twin = map_find(&c->twins, &id, sizeof id);
    return twin ? (void *)(uintptr_t)*twin : otherwise;
}

static const Expr *with_twins(void *context, const Expr *node)
{
    const Cloning *c = context;
    const Var *var = node->var ? twin_of(c, node->var->id, NULL) : NULL;
    Array *array = node->array ? twin_of(c, node->array->id, NULL) : NULL;
    return var     ? expr_var(c->k, var)
           : array ? expr_access(c->k, node->kind, array, node->args, node->extents)
                   : node;
}

static void declare_twins(Cloning *c, Stmt *stmt)
{
    if (stmt->var && stmt->kind != STMT_SET && !twin_of(c, stmt->var->id, NULL)) {
        Var *twin = var_new(c->k, stmt->var->name, stmt->var->type);
        twin->is_mutable = stmt->var->is_mutable;
        *map_slot(&c->twins, &stmt->var->id, sizeof stmt->var->id) = (uintptr_t)twin;
    }
    const Array *view = stmt->array;
    if (view && array_is_view(view) && !twin_of(c, view->id, NULL)) {
        Array *twin = array_copy(c->k, view);
        *map_slot(&c->twins, &view->id, sizeof view->id) = (uintptr_t)twin;
    }
}

static Block cloned(Cloning *c, const Block *block)
{
    Block copy = {0};
    vec_each (original, block) {
        Stmt *stmt = block_add(c->k, &copy, pool_copy(c->k->pool, *original, sizeof(Stmt)));
        declare_twins(c, stmt);
        stmt->var = stmt->var ? twin_of(c, stmt->var->id, stmt->var) : NULL;
        stmt->array = stmt->array ? twin_of(c, stmt->array->id, stmt->array) : NULL;
        stmt->args = exprs_of(c->k, stmt->args.at, stmt->args.len);
        stmt_map(c->k, stmt, with_twins, c);
        stmt->body = cloned(c, &stmt->body);
        stmt->other = cloned(c, &stmt->other);
    }
    return copy;
}

Block block_clone(TileKernel *k, const Block *block)
{
    return cloned(&(Cloning){k, {.pool = k->pool}}, block);
}

static void add_once(const TileKernel *k, Arrays *arrays, Array *array)
{
    vec_each (known, arrays)
        if (*known == array)
            return;
    vec_push(k->pool, arrays, array);
}

/* Follows `let`s and views with a work list, since their chains may be long. */
Arrays array_roots(const TileKernel *k, Array *array)
{
    Arrays roots = {0};
    Exprs pending = EXPRS(k, region_whole(k, array));
    Map seen = {.pool = k->pool};
    while (pending.len > 0) {
        const Expr *node = pending.at[--pending.len];
        const uint32_t *id = node->var ? &node->var->id : node->array ? &node->array->id : NULL;
        if (node->kind == EXPR_ELEMENT || (id && (*map_slot(&seen, id, sizeof *id))++))
            continue;
        if (node->array && !array_is_view(node->array))
            add_once(k, &roots, node->array);
        else if (node->array || (node->var && node->var->value))
            vec_push(k->pool, &pending, node->array ? node->array->address : node->var->value);
        for (size_t i = node->op == OP_sel; node->kind == EXPR_OP && i < node->args.len; i++)
            vec_push(k->pool, &pending, node->args.at[i]);
    }
    return roots;
}

Arrays kernel_storage(TileKernel *k)
{
    Arrays storage = {0};
    Block all = block_all(k, &k->body);
    vec_each (stmt, &all)
        if ((*stmt)->array && !array_is_view((*stmt)->array))
            add_once(k, &storage, (*stmt)->array);
    return storage;
}

const bool *kernel_mentions(TileKernel *k)
{
    bool *is_used = NEW_ARRAY(k->pool, bool, k->ids);
    Block all = block_all(k, &k->body);
    vec_each (stmt, &all) {
        Exprs nodes = stmt_nodes(k, *stmt);
        vec_each (node, &nodes)
            if ((*node)->array)
                is_used[(*node)->array->id] = true;
    }
    return is_used;
}

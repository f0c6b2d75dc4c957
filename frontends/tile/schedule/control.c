/* control.c - leaves only control flow that sync can be placed around: counted loops whose bodies
 * run to their end, and conditions and operands that read no memory. */
#include "frontends/tile/schedule/model.h"

#include <string.h>

/* A jump becomes flags: one to skip the rest of a body, and one to stop its loop after that. */
typedef struct Exit {
    struct Exit *outer;
    Stmt *skip, *stop; /* their declarations, once they are needed */
} Exit;

typedef struct {
    TileKernel *k;
    Map addresses; /* by id, the value of each `let` that holds one */
} Control;

bool is_one_task(const Stmt *stmt)
{
    return is_scope(stmt, "vf") || is_scope(stmt, "task");
}

static void raise_flag(TileKernel *k, Stmt **flag, const char *name, uint32_t loc, Block *out)
{
    if (!*flag)
        *flag = stmt_var(k, loc, name, expr_int(k, 0));
    block_add(k, out, stmt_set(k, loc, (*flag)->var, expr_int(k, 1)));
}

static void replace_jump(TileKernel *k, const Stmt *jump, Exit *exit, Block *out)
{
    if (jump->kind != STMT_RETURN && !exit->outer)
        tile_error(k, jump->loc, "there is no loop to leave here");
    for (; exit; exit = jump->kind == STMT_RETURN ? exit->outer : NULL) {
        raise_flag(k, &exit->skip, "skip", jump->loc, out);
        if (jump->kind != STMT_CONTINUE && exit->outer)
            raise_flag(k, &exit->stop, "stop", jump->loc, out);
    }
}

static bool sets(TileKernel *k, const Block *block, const Stmt *flag)
{
    Block all = flag ? block_all(k, block) : (Block){0};
    vec_each (stmt, &all)
        if ((*stmt)->kind == STMT_SET && (*stmt)->var == flag->var)
            return true;
    return false;
}

static Stmt *counted(TileKernel *k, Stmt *loop)
{
    if (loop->kind == STMT_FOR)
        return loop;
    Stmt *count = stmt_for(k, loop->loc, "turn", expr_int(k, INT64_MAX / 2));
    count->attrs = loop->attrs;
    attr_set(k, &count->attrs, "while", expr_int(k, 1));
    Stmt *test = block_add(k, &count->body, stmt_if(k, loop->loc, expr_not(k, loop->args.at[0])));
    block_add(k, &test->body, stmt_new(k, STMT_BREAK, loop->loc));
    block_append(k, &count->body, &loop->body);
    return count;
}

static Block without_jumps(TileKernel *k, const Block *block, Exit *exit);

static Block body_without_jumps(TileKernel *k, const Block *block, Exit *exit)
{
    Block rest = without_jumps(k, block, exit), body = {0};
    if (exit->skip)
        block_add(k, &body, exit->skip);
    block_append(k, &body, &rest);
    return body;
}

static void add_without_jumps(TileKernel *k, Stmt *stmt, Exit *exit, Block *out)
{
    if (stmt->kind >= STMT_BREAK) {
        replace_jump(k, stmt, exit, out);
        return;
    }
    if (stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE) {
        Exit inner = {.outer = exit};
        stmt = counted(k, stmt);
        stmt->body = body_without_jumps(k, &stmt->body, &inner);
        if (inner.stop)
            attr_set(k, &stmt->attrs, "until", expr_var(k, block_add(k, out, inner.stop)->var));
    } else if (!is_one_task(stmt)) {
        stmt->body = without_jumps(k, &stmt->body, exit);
        stmt->other = without_jumps(k, &stmt->other, exit);
    }
    block_add(k, out, stmt);
}

static Block without_jumps(TileKernel *k, const Block *block, Exit *exit)
{
    Block out = {0}, *rest = &out;
    vec_each (stmt, block) {
        Block made = {0};
        add_without_jumps(k, *stmt, exit, &made);
        block_append(k, rest, &made);
        if (sets(k, &made, exit->skip) && stmt != vec_last(block)) {
            const Expr *goes_on = expr_not(k, expr_var(k, exit->skip->var));
            rest = &block_add(k, &out, stmt_if(k, (*stmt)->loc, goes_on))->body;
        }
    }
    return out;
}

static bool has_node(const TileKernel *k, const Expr *expr, ExprKind kind)
{
    Exprs nodes = expr_nodes(k, expr);
    vec_each (node, &nodes)
        if ((*node)->kind == kind)
            return true;
    return false;
}

/* One that a pipe could be given, unlike a private one. */
static bool has_shared_address(const TileKernel *k, const Expr *expr)
{
    Exprs nodes = expr_nodes(k, expr);
    vec_each (node, &nodes)
        if ((*node)->kind == EXPR_ADDRESS && (*node)->array->space != SPACE_PRIVATE)
            return true;
    return false;
}

/* Binds the largest parts of the expression that load, or with `all` that may change. A place and
 * an address keep their form, so that the buffer stays in sight. */
static const Expr *bound(TileKernel *k, const Expr *expr, bool is_place, bool all, uint32_t loc,
                         Block *out);

static Exprs all_bound(TileKernel *k, const Exprs *exprs, bool all, uint32_t loc, Block *out)
{
    Exprs result = {0};
    vec_each (expr, exprs) {
        const Expr *value = bound(k, *expr, false, all, loc, out);
        vec_push(k->pool, &result, value);
    }
    return result;
}

static const Expr *bound(TileKernel *k, const Expr *expr, bool is_place, bool all, uint32_t loc,
                         Block *out)
{
    if (all ? expr_is_pure(expr) : !has_node(k, expr, EXPR_ELEMENT))
        return expr;
    if (expr->array && (is_place || expr->kind != EXPR_ELEMENT)) {
        Exprs starts = all_bound(k, &expr->args, all, loc, out);
        return expr_access(k, expr->kind, expr->array, starts,
                           all_bound(k, &expr->extents, all, loc, out));
    }
    if (expr->kind == EXPR_OP && has_node(k, expr, EXPR_ADDRESS) && expr->args.len > 1)
        return expr_op(k, expr->op, all_bound(k, &expr->args, all, loc, out));
    return block_let(k, out, loc, "value", expr);
}

static const Expr *with_addresses(void *context, const Expr *node)
{
    const Control *c = context;
    const uint64_t *address =
        node->var ? map_find(&c->addresses, &node->var->id, sizeof node->var->id) : NULL;
    return address ? (const Expr *)(uintptr_t)*address : node;
}

static void bind_view(TileKernel *k, Array *view, uint32_t loc, Block *out)
{
    view->address = bound(k, view->address, false, true, loc, out);
    view->shape = all_bound(k, &view->shape, true, loc, out);
    view->strides = all_bound(k, &view->strides, true, loc, out);
}

/* A load that goes into a scalar becomes a `let` too, so that it is refused if it is from UB and a
 * cube core turns out to need it. */
static void bind_operands(TileKernel *k, Stmt *stmt, Block *out)
{
    bool stores = stmt->kind == STMT_STORE;
    bool is_kept = stores ? stmt->args.at[0]->array->space == SPACE_PRIVATE
                          : stmt->var && stmt->var->is_mutable;
    if (stmt->array && array_is_view(stmt->array))
        bind_view(k, stmt->array, stmt->loc, out);
    if (stmt->kind == STMT_IF || stmt->kind == STMT_FOR)
        stmt->args = all_bound(k, &stmt->args, true, stmt->loc, out);
    for (size_t i = 0; (stmt->kind == STMT_CALL || is_kept) && i < stmt->args.len; i++) {
        bool is_place = is_kept ? stores && i == 0 : call_access(stmt, i);
        if (stmt->args.at[i])
            stmt->args.at[i] = bound(k, stmt->args.at[i], is_place, false, stmt->loc, out);
    }
}

static Block with_bindings(Control *c, const Block *block);

static void add_with_bindings(Control *c, Stmt *stmt, Block *out)
{
    TileKernel *k = c->k;
    int64_t trips;
    if (is_one_task(stmt))
        block_map(k, &stmt->body, with_addresses, c);
    stmt_map(k, stmt, with_addresses, c);
    bool defines = stmt->var && stmt->kind != STMT_FOR && stmt->args.len > 0;
    if (defines && stmt->var->is_mutable && has_shared_address(k, stmt->args.at[0]))
        tile_unsupported(k, stmt->loc, "scheduling a kernel that keeps an address in a variable");
    if (defines && !stmt->var->is_mutable && has_node(k, stmt->args.at[0], EXPR_ADDRESS)) {
        const Expr *address = bound(k, stmt->args.at[0], false, true, stmt->loc, out);
        *map_slot(&c->addresses, &stmt->var->id, sizeof stmt->var->id) = (uintptr_t)address;
        return;
    }
    bind_operands(k, stmt, out);
    if (!is_one_task(stmt)) {
        stmt->body = with_bindings(c, &stmt->body);
        stmt->other = with_bindings(c, &stmt->other);
    }
    if (stmt->kind == STMT_FOR && loop_trips(k, stmt, &trips) && trips == 1) {
        block_substitute(k, &stmt->body, stmt->var, stmt->args.at[0]);
        block_append(k, out, &stmt->body);
    } else {
        block_add(k, out, stmt);
    }
}

static Block with_bindings(Control *c, const Block *block)
{
    Block out = {0};
    vec_each (stmt, block)
        add_with_bindings(c, *stmt, &out);
    return out;
}

void normalize_control_flow(Scheduler *s)
{
    TileKernel *k = s->k;
    k->body = body_without_jumps(k, &k->body, &(Exit){0});
    k->body = with_bindings(&(Control){k, {.pool = k->pool}}, &k->body);
}

void restore_while_loops(Scheduler *s)
{
    Block all = block_all(s->k, &s->k->body);
    vec_each (at, &all) {
        Stmt *loop = *at;
        if (loop->kind == STMT_FOR && attr_find(&loop->attrs, "while"))
            *loop = (Stmt){STMT_WHILE, loop->loc, .args = EXPRS(s->k, expr_int(s->k, 1)),
                           .body = loop->body};
    }
}

/* parallel.c - the element-wise code in T.SimtVF and T.SimdVF. The iterations of T.Parallel are
 * independent, so each store can be made for all of them before the next. */
#include "frontends/tile/tilelang950/passes.h"

enum { MAX_LOOPS = 6 };

/* The parallel loops around a statement. */
typedef struct {
    TileKernel *k;
    size_t rank;
    const Var *indices[MAX_LOOPS];
    const Expr *extents[MAX_LOOPS];
    const Expr *sizes[MAX_LOOPS]; /* the extents before any condition cut them short */
    const Expr *condition;        /* under which stores are made, or NULL */
} Nest;

static _Noreturn void refuse(const Nest *n, uint32_t loc, const char *what)
{
    tile_unsupported(n->k, loc, "SIMT code that is not element-wise (%s)", what);
}

static bool varies(const Nest *n, const Expr *expr)
{
    for (size_t d = 0; d < n->rank; d++)
        if (expr_uses(expr, n->indices[d]))
            return true;
    return false;
}

static bool is_for_scalar_unit(const Nest *n, const Expr *expr)
{
    Exprs nodes = expr_nodes(n->k, expr);
    vec_each (at, &nodes)
        if (((*at)->kind == EXPR_ELEMENT && (*at)->array->space == MEM_UB) ||
            ((*at)->kind == EXPR_OP && ops[(*at)->op].pipe == PIPE_V))
            return false;
    return !varies(n, expr);
}

static const Expr *at_start(const Nest *n, const Expr *expr)
{
    for (size_t d = 0; d < n->rank; d++)
        expr = expr_substitute(n->k, expr, n->indices[d], expr_int(n->k, 0));
    return expr;
}

/* The elements that an access goes over, with an extent of 1 for each loop that it ignores. */
static const Expr *swept(const Nest *n, const Expr *element, uint32_t loc, Block *out)
{
    TileKernel *k = n->k;
    const char *name = user_name(k, element->array->name);
    if (element->array->space != MEM_UB)
        refuse(n, loc, format(k->pool, "it reaches %s, which is not in UB", name));
    if (attr_find(&element->array->attrs, "compact_nz"))
        refuse(n, loc, format(k->pool, "%s has a layout", name));
    const Expr *offset = region_offset(k, element);
    Exprs shape = {0}, strides = {0};
    bool is_dense = true;
    for (size_t d = 0; d < MAX(n->rank, 1); d++) {
        int64_t step = 0;
        if ((d < n->rank && !linear_in(k, offset, n->indices[d], &step)) || step < 0 ||
            !is_for_scalar_unit(n, at_start(n, offset)))
            refuse(n, loc, format(k->pool, "the places in %s are not evenly spaced", name));
        vec_push(k->pool, &shape, step ? n->extents[d] : expr_int(k, 1));
        vec_push(k->pool, &strides, expr_int(k, step));
    }
    Array *view = array_view(k, at_start(n, element), element->type, shape, loc);
    for (size_t d = 0; d < shape.len; d++)
        is_dense &= expr_is(shape.at[d], 1) || expr_equal(array_stride(k, view, d), strides.at[d]);
    view->strides = is_dense ? (Exprs){0} : strides;
    block_add(k, out, stmt_buffer(k, view));
    return region_whole(k, view);
}

typedef struct {
    const Nest *nest;
    uint32_t loc;
    Text words;
    Exprs leaves;
} Formula;

static void add_leaf(Formula *f, const Expr *leaf)
{
    size_t i = 0;
    while (i < f->leaves.len && !expr_equal(f->leaves.at[i], leaf))
        i++;
    if (i == f->leaves.len)
        vec_push(f->nest->k->pool, &f->leaves, leaf);
    text_printf(&f->words, " $%zu", i);
}

static void add_value(Formula *f, const Expr *value)
{
    const Nest *n = f->nest;
    if (value->kind == EXPR_ELEMENT || is_for_scalar_unit(n, value)) {
        add_leaf(f, value);
    } else if (value->kind == EXPR_OP) {
        vec_each (arg, &value->args)
            add_value(f, *arg);
        text_printf(&f->words, " %s:%s", ops[value->op].name, dtypes[value->type].name);
    } else if (value->kind == EXPR_VAR) {
        size_t d = 0;
        while (n->indices[d] != value->var)
            d++;
        text_printf(&f->words, " #%zu cvt:%s", d, dtypes[value->type].name);
    } else {
        refuse(n, f->loc, "it takes an address");
    }
}

static void map(const Nest *n, const Expr *element, const Expr *value, uint32_t loc, Block *out)
{
    TileKernel *k = n->k;
    Formula f = {n, loc, .words.pool = k->pool};
    add_value(&f, expr_cast(k, element->type, value));
    Exprs args = EXPRS(k, swept(n, element, loc, out), expr_word(k, f.words.at + 1));
    vec_each (leaf, &f.leaves)
        vec_push(k->pool, &args, is_for_scalar_unit(n, *leaf) ? *leaf : swept(n, *leaf, loc, out));
    block_add(k, out, stmt_call(k, loc, "tl950.map", args));
}

/* An element of a new buffer that has one for each iteration. */
static const Expr *spill(const Nest *n, const char *name, DType type, uint32_t loc, Block *out)
{
    TileKernel *k = n->k;
    Exprs shape = EXPRS(k, expr_int(k, 1)), indices = EXPRS(k, expr_int(k, 0));
    for (size_t d = 0; d < n->rank; d++) {
        vec_push(k->pool, &shape, n->sizes[d]);
        vec_push(k->pool, &indices, expr_var(k, n->indices[d]));
        if (!expr_is_number(n->sizes[d], NULL))
            refuse(n, loc, "it keeps a value in a loop whose extent varies");
    }
    return element_of(k, block_buffer(k, out, loc, user_name(k, name), MEM_UB, type, shape),
                      indices);
}

/* `total[i] = total[i] + x[i, j]`, where j runs and i may. */
static void accumulate(const Nest *n, const Stmt *store, const Expr *value, size_t axis, Block *out)
{
    TileKernel *k = n->k;
    const Expr *total = store->args.at[0];
    bool is_binary = value->kind == EXPR_OP && value->args.len == 2;
    if (!attr_find(&total->array->attrs, "reducer") || n->rank > 2 || n->condition || !is_binary ||
        (value->op != OP_add && value->op != OP_max && value->op != OP_min) ||
        !(expr_equal(value->args.at[0], total) || expr_equal(value->args.at[1], total)))
        refuse(n, store->loc,
               format(k->pool, "several iterations store to one element of %s",
                      user_name(k, total->array->name)));
    const Expr *terms = spill(n, total->array->name, total->type, store->loc, out);
    map(n, terms, value->args.at[expr_equal(value->args.at[0], total)], store->loc, out);
    const Expr *dst = swept(n, total, store->loc, out), *src = swept(n, terms, store->loc, out);
    block_add(k, out,
              CALL(k, store->loc, "tl950.reduce", dst, src,
                   expr_word(k, value->op == OP_add ? "sum" : ops[value->op].name),
                   expr_int(k, (int64_t)axis), expr_int(k, 0)));
}

static void store(const Nest *n, const Stmt *stmt, const Expr *value, Block *out)
{
    const Expr *element = stmt->args.at[0];
    size_t ignored = 0, axis = 0;
    for (size_t d = 0; d < n->rank; d++)
        if (!expr_uses(element, n->indices[d]) && !expr_is(n->extents[d], 1)) {
            ignored++;
            axis = d;
        }
    if (ignored > 1)
        refuse(n, stmt->loc, "it reduces in two dimensions at once");
    if (ignored > 0)
        accumulate(n, stmt, value, axis, out);
    else
        map(n, element, n->condition ? OP(n->k, sel, n->condition, value, element) : value,
            stmt->loc, out);
}

static bool loads_from(const TileKernel *k, const Expr *value, const Array *buffer)
{
    Exprs nodes = expr_nodes(k, value);
    vec_each (node, &nodes)
        if ((*node)->array && tl_root(k, (*node)->array) == buffer)
            return true;
    return false;
}

static bool stmt_uses(const TileKernel *k, const Stmt *stmt, const Var *var)
{
    Exprs nodes = stmt_nodes(k, stmt);
    vec_each (node, &nodes)
        if ((*node)->var == var)
            return true;
    return false;
}

/* Whether something that the value reads may be stored to before its last use. */
static bool goes_stale(TileKernel *k, const Stmt *let, const Block *rest)
{
    Block all = block_all(k, rest);
    bool changed = false, loops = false;
    vec_each (at, &all) {
        if (changed && (loops || stmt_uses(k, *at, let->var)))
            return true;
        Accesses accesses = tl_accesses(k, *at);
        vec_each (access, &accesses)
            changed |= access->writes && loads_from(k, let->args.at[0], access->buffer);
        changed |= (*at)->kind == STMT_SET && expr_uses(let->args.at[0], (*at)->var);
        loops |= (*at)->kind == STMT_FOR && !attr_find(&(*at)->attrs, "parallel");
    }
    return changed && loops;
}

/* The value takes the name's place if it can. Otherwise it is kept in UB. */
static void bind(const Nest *n, const Stmt *let, Block *rest, Block *out)
{
    TileKernel *k = n->k;
    const Expr *value = let->args.len ? let->args.at[0] : NULL;
    if (!value || let->var->is_mutable || goes_stale(k, let, rest)) {
        const Expr *kept = spill(n, let->var->name, let->var->type, let->loc, out);
        if (value)
            map(n, kept, value, let->loc, out);
        value = kept;
    }
    Block all = block_all(k, rest);
    vec_each (at, &all)
        if ((*at)->kind == STMT_SET && (*at)->var == let->var)
            **at = (Stmt){STMT_STORE, (*at)->loc, .args = EXPRS(k, value, (*at)->args.at[0])};
    block_substitute(k, rest, let->var, expr_cast(k, let->var->type, value));
}

static void vectorize(const Nest *n, Block block, Block *out);

/* Where a test on the index of one loop changes its answer, which it does only once. */
typedef struct {
    size_t loop;
    const Expr *at; /* the first index after the change */
    bool holds_before;
} Border;

/* Finds that of `index + c < limit`, `limit < index + c` or `index == 0`, and their kin. */
static bool find_border(const Nest *n, const Expr *test, Border *border)
{
    TileKernel *k = n->k;
    if (test->kind != EXPR_OP || ops[test->op].form->id != FORM_ID_Compare ||
        dtype_is_float(test->args.at[0]->type))
        return false;
    const Expr *room = OP(k, sub, expr_cast(k, DT_S64, test->args.at[1]), test->args.at[0]);
    for (size_t d = 0; d < n->rank; d++) {
        const Expr *first = expr_substitute(k, room, n->indices[d], expr_int(k, 0));
        int64_t factor, gap;
        if (!linear_in(k, room, n->indices[d], &factor) || (factor != 1 && factor != -1) ||
            !is_for_scalar_unit(n, first))
            continue;
        if (test->op == OP_seq || test->op == OP_sne) {
            *border = (Border){d, expr_int(k, 1), test->op == OP_seq};
            return linear_is_number(k, first, &gap) && gap == 0;
        }
        first = OP_INT(k, add, first, test->op == OP_sle);
        const Expr *at = factor < 0 ? first : OP(k, sub, expr_int(k, 1), first);
        *border = (Border){d, OP_INT(k, max, at, 0), factor < 0};
        return true;
    }
    return false;
}

static Nest nest_before(Nest n, const Border *border)
{
    n.extents[border->loop] = OP(n.k, min, n.extents[border->loop], border->at);
    return n;
}

/* The loop still counts from 0, so the block is moved along to meet it. */
static Nest nest_after(Nest n, const Border *border, Block *block)
{
    TileKernel *k = n.k;
    const Var *index = n.indices[border->loop];
    const Expr *moved = OP(k, add, expr_var(k, index), border->at);
    block_substitute(k, block, index, moved);
    n.condition = n.condition ? expr_substitute(k, n.condition, index, moved) : NULL;
    n.extents[border->loop] = OP_INT(k, max, OP(k, sub, n.extents[border->loop], border->at), 0);
    return n;
}

/* Whether the statement has an element such as a[i - 1], which the first iterations may lack. */
static bool reaches_back(TileKernel *k, Stmt *stmt, const Var *index)
{
    Accesses accesses = tl_block_accesses(k, &(Block){&stmt, 1, 1});
    vec_each (access, &accesses)
        vec_each (place, &access->at->args)
            if (expr_uses(*place, index) && linear_of(k, *place).constant < 0)
                return true;
    return false;
}

typedef struct {
    const Expr *test, *answer;
} Answer;

static const Expr *answered(void *context, const Expr *node)
{
    const Answer *a = context;
    return expr_equal(node, a->test) ? a->answer : node;
}

/* A choice in registers loads what both its arms name. So if a test is there to keep a[i - 1]
 * within its buffer, the iterations on either side of it are done apart. Returns whether they were.
 */
static bool do_apart(const Nest *n, Stmt *stmt, Block *out)
{
    TileKernel *k = n->k;
    Exprs nodes = stmt_nodes(k, stmt);
    vec_each (node, &nodes) {
        Border border;
        if (!find_border(n, *node, &border) || !reaches_back(k, stmt, n->indices[border.loop]))
            continue;
        for (int is_after = 0; is_after < 2; is_after++) {
            Block part = block_clone(k, &(Block){&stmt, 1, 1});
            const Expr *answer = expr_constant(k, DT_S32, border.holds_before != is_after);
            stmt_map(k, part.at[0], answered, &(Answer){*node, answer});
            Nest inner = is_after ? nest_after(*n, &border, &part) : nest_before(*n, &border);
            vectorize(&inner, part, out);
        }
        return true;
    }
    return false;
}

static bool is_one_store(const Block *block)
{
    return block->len == 1 && block->at[0]->kind == STMT_STORE;
}

static void branch(const Nest *n, const Stmt *stmt, Block *out)
{
    TileKernel *k = n->k;
    const Expr *test = stmt->args.at[0];
    Nest inner = *n;
    Border border;
    if (stmt->other.len == 0 && find_border(n, test, &border) && border.holds_before) {
        inner = nest_before(*n, &border);
        vectorize(&inner, stmt->body, out);
        return;
    }
    if (is_one_store(&stmt->body) && is_one_store(&stmt->other)) {
        const Exprs *a = &stmt->body.at[0]->args, *b = &stmt->other.at[0]->args;
        if (expr_equal(a->at[0], b->at[0])) {
            DType type = a->at[0]->type;
            store(n, stmt->body.at[0],
                  OP(k, sel, test, expr_cast(k, type, a->at[1]), expr_cast(k, type, b->at[1])),
                  out);
            return;
        }
    }
    const Expr *kept = spill(n, "condition", DT_S32, stmt->loc, out);
    map(n, kept, OP_INT(k, sne, test, 0), stmt->loc, out);
    for (int is_other = 0; is_other < 2; is_other++) {
        inner.condition = is_other ? expr_not(k, kept) : kept;
        if (n->condition)
            inner.condition = expr_and(k, n->condition, inner.condition);
        vectorize(&inner, is_other ? stmt->other : stmt->body, out);
    }
}

static void enter(const Nest *n, const Stmt *loop, Block *out)
{
    Nest inner = *n;
    if (n->rank == MAX_LOOPS || !expr_is(loop->args.at[0], 0) || !expr_is(loop->args.at[2], 1))
        refuse(n, loop->loc, "its parallel loops are too many, or do not count from 0");
    inner.indices[inner.rank] = loop->var;
    inner.extents[inner.rank] = inner.sizes[inner.rank] = tl_trips(n->k, loop);
    inner.rank++;
    vectorize(&inner, loop->body, out);
}

static bool is_uniform(const Nest *n, const Stmt *stmt)
{
    bool uniform = true;
    vec_each (arg, &stmt->args)
        uniform &= !*arg || is_for_scalar_unit(n, *arg);
    return uniform;
}

static void keep(const Nest *n, Stmt *stmt, Block *out)
{
    Block body = stmt->body, other = stmt->other;
    stmt->body = stmt->other = (Block){0};
    vectorize(n, body, &stmt->body);
    vectorize(n, other, &stmt->other);
    block_add(n->k, out, stmt);
}

static bool leaves_ub(const Stmt *call)
{
    for (size_t i = 0; i < call->args.len; i++)
        if (call_access(call, i) && call->args.at[i]->array->space != MEM_UB)
            return true;
    return false;
}

static void vectorize(const Nest *n, Block block, Block *out)
{
    for (size_t i = 0; i < block.len; i++) {
        Stmt *stmt = block.at[i];
        Block rest = {.at = block.at + i + 1, .len = block.len - i - 1};
        bool is_control = stmt->kind == STMT_FOR || stmt->kind == STMT_IF;
        bool is_whole = stmt->kind == STMT_CALL && n->rank == 0 && !n->condition;
        if ((stmt->kind == STMT_STORE || stmt->kind == STMT_IF) && do_apart(n, stmt, out))
            continue;
        if (stmt->kind == STMT_IF && expr_is_number(stmt->args.at[0], NULL))
            vectorize(n, expr_is(stmt->args.at[0], 0) ? stmt->other : stmt->body, out);
        else if (stmt->kind == STMT_LET)
            bind(n, stmt, &rest, out);
        else if (stmt->kind == STMT_STORE)
            store(n, stmt, stmt->args.at[1], out);
        else if (attr_find(&stmt->attrs, "parallel") && is_uniform(n, stmt))
            enter(n, stmt, out);
        else if ((is_control && is_uniform(n, stmt)) || (is_whole && !leaves_ub(stmt)) ||
                 (stmt->kind == STMT_BUFFER && n->rank == 0))
            keep(n, stmt, out);
        else if (stmt->kind == STMT_IF)
            branch(n, stmt, out);
        else
            refuse(n, stmt->loc, "this statement has no form for a whole vector");
    }
}

void tl950_vectorize(TileKernel *k, Stmt *scope)
{
    Block body = scope->body;
    scope->body = (Block){0};
    vectorize(&(Nest){.k = k}, body, &scope->body);
}

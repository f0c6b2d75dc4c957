#include "frontends/tile/tilelang/dialect.h"

#include "frontends/tile/languages.h"
#include "frontends/tile/tilelang/expand.h"

#include <string.h>

enum {
#define TL_OP(name, ...) ROW_##name,
#include "frontends/tile/tilelang/ops.def"
};

static const TileOp rows[] = {
#define TL_OP(name, pipe, operands, ...) \
    {"tl." #name, operands, PIPE_##pipe, NULL, ROW_##name, NULL},
#include "frontends/tile/tilelang/ops.def"
    {0},
};

static const TlOp details[] = {
#define TL_OP(name, pipe, operands, ...) {__VA_ARGS__},
#include "frontends/tile/tilelang/ops.def"
};

const TileOp *const tilelang_tables[] = {rows, NULL};

const TlOp *tl_op(const Stmt *stmt)
{
    bool is_ours = stmt->kind == STMT_CALL && starts_with(stmt->op->name, "tl.");
    return is_ours ? &details[stmt->op->variant] : NULL;
}

const char *tl_name(const TileKernel *k, const Stmt *call)
{
    const char *name = strchr(call->op->name, '.') + 1;
    if (is_call(call, "tl.move"))
        return call_arg(call, "atomic") ? "T.tile.atomic_add" : "T.copy";
    bool in_tile = call->op->pipe == PIPE_V && tl_op(call)->expand != tl_reduce;
    return format(k->pool, "T.%s%s", in_tile ? "tile." : "", name);
}

const char *tl_counted(const Stmt *call)
{
    return tl_op(call)->traits & TL_BY_SRC ? "src" : "dst";
}

void tl_note(const TileKernel *k, uint32_t loc, const char *text)
{
    Text *remarks = k->remarks;
    size_t before = remarks->len;
    tile_remark(k, loc, "%s", text);
    if (strstr(remarks->at, remarks->at + before) != remarks->at + before) {
        remarks->len = before;
        remarks->at[before] = '\0';
    }
}

Array *tl_root(const TileKernel *k, Array *array)
{
    if (!array_is_view(array))
        return array;
    Arrays roots = array_roots(k, array);
    return roots.len ? roots.at[0] : array;
}

static void add_loads(const TileKernel *k, const Expr *expr, bool with_itself, Accesses *accesses)
{
    Exprs nodes = expr_nodes(k, expr);
    nodes.len -= !with_itself;
    vec_each (node, &nodes)
        if ((*node)->kind == EXPR_ELEMENT)
            vec_push(k->pool, accesses, (Access){tl_root(k, (*node)->array), *node, .reads = true});
    pool_release((void *)nodes.at);
}

static char role_of(const Stmt *stmt, size_t i)
{
    if (stmt->kind != STMT_CALL)
        return stmt->kind == STMT_STORE && i == 0 ? 'w' : 0;
    TileOperand operand;
    if (stmt->args.at[i]->kind == EXPR_ELEMENT && tile_operand(stmt->op, i, &operand) &&
        operand.role == 'x')
        return 'r';
    return call_access(stmt, i);
}

static void add_accesses(const TileKernel *k, const Stmt *stmt, Accesses *accesses)
{
    for (size_t i = 0; i < stmt->args.len; i++) {
        const Expr *arg = stmt->args.at[i];
        if (!arg)
            continue;
        char role = role_of(stmt, i);
        add_loads(k, arg, !role, accesses);
        if (role)
            vec_push(k->pool, accesses,
                     (Access){tl_root(k, arg->array), arg, role == 'r' || role == 'u',
                              role == 'w' || role == 'u', stmt->kind == STMT_CALL});
    }
}

Accesses tl_accesses(const TileKernel *k, const Stmt *stmt)
{
    Accesses accesses = {0};
    add_accesses(k, stmt, &accesses);
    return accesses;
}

Accesses tl_block_accesses(TileKernel *k, const Block *block)
{
    Accesses accesses = {0};
    Block all = block_all(k, block);
    vec_each (stmt, &all)
        add_accesses(k, *stmt, &accesses);
    return accesses;
}

static size_t uses_in(TileKernel *k, const Block *block, const Array *buffer)
{
    Accesses accesses = tl_block_accesses(k, block);
    size_t count = 0;
    vec_each (access, &accesses)
        count += access->buffer == buffer;
    pool_release(accesses.at);
    return count;
}

bool tl_is_local(TileKernel *k, const Stmt *loop, const Array *buffer)
{
    return !buffer->is_param && uses_in(k, &loop->body, buffer) == uses_in(k, &k->body, buffer);
}

CoreKind tl_side(const Stmt *call)
{
    for (size_t i = 0; i < call->args.len; i++)
        if (call_access(call, i) && array_is_on_chip(call->args.at[i]->array))
            return call->args.at[i]->array->space == MEM_UB ? CORE_AIV : CORE_AIC;
    return CORE_KINDS;
}

Array *tl_workspace(const TileKernel *k, const Stmt *stmt)
{
    for (size_t i = 0; is_call(stmt, "tl.move") && i < 2; i++) {
        Array *root = tl_root(k, stmt->args.at[i]->array);
        if (root->space == MEM_GM && strstr(root->name, "workspace"))
            return root;
    }
    return NULL;
}

bool tl_loads(const TileKernel *k, const Expr *expr)
{
    Exprs nodes = expr_nodes(k, expr);
    vec_each (node, &nodes)
        if ((*node)->kind == EXPR_ELEMENT || ((*node)->var && (*node)->var->is_mutable))
            return true;
    return false;
}

bool tl_is_binding(const Stmt *stmt)
{
    if (stmt->kind != STMT_LET || stmt->var->is_mutable)
        return false;
    const Expr *value = stmt->args.at[0];
    bool is_plain = value->kind == EXPR_CONSTANT || value->kind == EXPR_VAR;
    return !expr_is_pure(value) || (dtype_is_float(value->type) && !is_plain);
}

const Expr *tl_bytes(const TileKernel *k, DType type, const Expr *count)
{
    unsigned bits = dtypes[type].bits;
    count = expr_cast(k, DT_S64, count);
    return bits < 8 ? OP_INT(k, div, count, 8 / bits) : OP_INT(k, mul, count, bits / 8);
}

static const Expr *as_offset(void *context, const Expr *node)
{
    return node->kind == EXPR_ADDRESS ? tl_offset(context, node) : node;
}

const Expr *tl_offset(const TileKernel *k, const Expr *region)
{
    const Array *array = region->array;
    const Expr *offset = tl_bytes(k, array->type, region_offset(k, region));
    if (!array_is_view(array))
        return offset;
    return OP(k, add, offset, expr_map(k, array->address, as_offset, (void *)k));
}

const Expr *tl_last(const TileKernel *k, const Exprs *sizes, size_t back)
{
    return back < sizes->len ? expr_cast(k, DT_S64, sizes->at[sizes->len - 1 - back])
                             : expr_int(k, 1);
}

const Expr *tl_dimension(const TileKernel *k, const Expr *region, size_t back)
{
    return tl_last(k, &region->array->shape, back);
}

const Expr *tl_resized(const TileKernel *k, const Expr *start, Exprs extents)
{
    Exprs all = {0};
    for (size_t back = start->args.len; back-- > 0;)
        vec_push(k->pool, &all, tl_last(k, &extents, back));
    return region_of(k, start->array, start->args, all);
}

Exprs tl_with(const TileKernel *k, Exprs list, size_t index, const Expr *item)
{
    Exprs copy = exprs_of(k, list.at, list.len);
    if (index < copy.len)
        copy.at[index] = item;
    return copy;
}

int64_t tl_number(const TileKernel *k, const Stmt *stmt, const Expr *value, const char *what)
{
    int64_t number;
    if (!linear_is_number(k, value, &number))
        tile_error(k, stmt->loc, "%s must be known when compiling", what);
    if (number < INT32_MIN || number > INT32_MAX)
        tile_error(k, stmt->loc, "%s is far too large", what);
    return number;
}

const Expr *tl_trips(const TileKernel *k, const Stmt *loop)
{
    const Expr *span = OP(k, sub, loop->args.at[1], loop->args.at[0]);
    int64_t number;
    return expr_ceil_div(k, linear_is_number(k, span, &number) ? expr_int(k, number) : span,
                         loop->args.at[2]);
}

void tl_declare(TileKernel *k, Array *array)
{
    Block body = {0};
    block_add(k, &body, stmt_buffer(k, array));
    block_append(k, &body, &k->body);
    k->body = body;
}

Array *tl_temporary(TileKernel *k, const char *name, DType type, Exprs shape, uint32_t loc)
{
    Array *array = array_new(k, name, MEM_UB, type, loc);
    array->shape = shape;
    attr_set(k, &array->attrs, "added", expr_int(k, 1));
    return array;
}

Array *tl_rehouse(TileKernel *k, Array *array, Exprs shape)
{
    Array *house = array_new(k, array->name, array->space, array->type, array->loc);
    house->shape = shape;
    house->layout = shape.len > 1 ? array->layout : LAYOUT_ND;
    house->address = array->address;
    if (attr_find(&array->attrs, "added"))
        attr_set(k, &house->attrs, "added", expr_int(k, 1));
    house->is_param = array->is_param;
    array->address = region_address(k, region_whole(k, house));
    array->is_param = false;
    vec_each (param, &k->params)
        if (param->array == array)
            param->array = house;
    tl_declare(k, house->is_param ? array : house);
    return house;
}

void tl_add_versions(TileKernel *k, Array *buffer, int64_t versions)
{
    Exprs shape = EXPRS(k, expr_int(k, versions));
    vec_each (size, &buffer->shape)
        vec_push(k->pool, &shape, *size);
    tl_rehouse(k, buffer, shape);
}

typedef struct {
    TileKernel *k;
    const Array *buffer;
    const Expr *shift; /* in bytes */
    Map views;         /* by the id of the array that each stands for */
    Block declarations;
} Versioning;

static const Expr *in_version(void *context, const Expr *node)
{
    Versioning *v = context;
    TileKernel *k = v->k;
    Array *array = node->array;
    if (!array || tl_root(k, array) != v->buffer)
        return node;
    uint64_t *known = map_slot(&v->views, &array->id, sizeof array->id);
    if (!*known) {
        Array *view = array_view(k, region_whole(k, array), array->type, array->shape, array->loc);
        view->layout = array->layout;
        view->address = OP(k, add, view->address, v->shift);
        block_add(k, &v->declarations, stmt_buffer(k, view));
        *known = (uintptr_t)view;
    }
    return expr_access(k, node->kind, (Array *)(uintptr_t)*known, node->args, node->extents);
}

void tl_use_version(TileKernel *k, Block *block, Array *buffer, const Expr *version,
                    const char *scalars)
{
    const Expr *size = array_is_on_chip(buffer)
                           ? expr_int(k, array_bytes(k, buffer))
                           : tl_bytes(k, buffer->type, region_count(k, region_whole(k, buffer)));
    Versioning v = {k, buffer, OP(k, mul, size, version), .views.pool = k->pool};
    Block all = block_all(k, block);
    vec_each (at, &all) {
        Stmt *stmt = *at;
        const Expr *b =
            tl_op(stmt) && tl_op(stmt)->expand == tl_arithmetic ? stmt->args.at[2] : NULL;
        stmt_map(k, stmt, in_version, &v);
        if (!b || b->kind != EXPR_ELEMENT || tl_root(k, b->array) != buffer ||
            word_index(scalars, stmt->op->name, strlen(stmt->op->name)) >= 0)
            continue;
        stmt->args.at[2] = b;
        tl_note(k, stmt->loc,
                format(k->pool, "T.Pipelined keeps several copies of %s, but %s reads the first",
                       user_name(k, buffer->name), tl_name(k, stmt)));
    }
    block_append(k, &v.declarations, block);
    *block = v.declarations;
}

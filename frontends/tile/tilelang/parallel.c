/* parallel.c - T.Parallel. A body of stores becomes vector operations if each value has one of a
 * few forms, and else stays a scalar loop. An operand is the address of its first element and a
 * count: nothing checks that the loop really walks it in order. */
#include "frontends/tile/tilelang/passes.h"

#include "isa/number.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    TileKernel *k;
    const Var *inner, *outer; /* outer is NULL for one dimension */
    int64_t width, height;    /* height counts a serial loop around one dimension too */
    bool is_whole;            /* one call does all rows */
    uint32_t loc;
    int64_t count; /* of each call for the store in hand */
    Block calls;
    Arrays temporaries;
    Strings notes;
} Vectorizer;

static bool is_load(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT;
}

static bool is_scalar(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT || expr->kind == EXPR_VAR;
}

static bool is_temporary(const Expr *element)
{
    return attr_find(&element->array->attrs, "temporary") != NULL;
}

static bool is_zero(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && expr->bits == 0;
}

static const Expr *first_of(const Vectorizer *v, const Expr *element)
{
    const Expr *zero = expr_int(v->k, 0);
    element = expr_substitute(v->k, element, v->inner, zero);
    return v->is_whole ? expr_substitute(v->k, element, v->outer, zero) : element;
}

/* Whether `count` elements from its first are those that the loop names. */
static bool is_in_order(const Vectorizer *v, const Expr *element)
{
    const Expr *offset = region_offset(v->k, element);
    int64_t step = 1, pitch = v->width;
    return linear_in(v->k, offset, v->inner, &step) && (step == 1 || v->width == 1) &&
           (!v->is_whole || v->height == 1 ||
            (linear_in(v->k, offset, v->outer, &pitch) && pitch == v->width)) &&
           v->count == v->width * (v->is_whole ? v->height : 1);
}

static const Expr *operand(Vectorizer *v, const Expr *element)
{
    TileKernel *k = v->k;
    if (!is_temporary(element) && !is_in_order(v, element))
        vec_push(k->pool, &v->notes,
                 format(k->pool,
                        "T.Parallel takes %" PRId64 " adjacent elements of %s, not those indexed",
                        v->count, user_name(k, element->array->name)));
    return tl_resized(k, first_of(v, element), EXPRS(k, expr_int(k, v->count)));
}

/* Returns its first element. */
static const Expr *temporary(Vectorizer *v, const Expr *like, const char *suffix, DType type,
                             Exprs shape)
{
    TileKernel *k = v->k;
    const char *name = format(k->pool, "%s_%s", user_name(k, like->array->name), suffix);
    Array *array = tl_temporary(k, name, type, shape, v->loc);
    attr_set(k, &array->attrs, "temporary", expr_int(k, 1));
    vec_push(k->pool, &v->temporaries, array);
    return element_of(k, array, region_whole(k, array)->args);
}

static const Expr *temporary_like(Vectorizer *v, const Expr *like, int64_t count)
{
    TileKernel *k = v->k;
    Exprs shape = like->args.len == 1
                      ? EXPRS(k, expr_int(k, count))
                      : EXPRS(k, expr_int(k, count / v->width), expr_int(k, v->width));
    return temporary(v, like, "tmp", like->type, shape);
}

static void emit(Vectorizer *v, const char *name, Exprs args)
{
    block_add(v->k, &v->calls, stmt_call(v->k, v->loc, name, args));
}

/* A plain copy takes its shape from the destination, and one that converts or goes to GM from the
 * source. Either way that buffer is taken from its start. */
static bool copy(Vectorizer *v, const Expr *dst, const Expr *src, bool by_source)
{
    TileKernel *k = v->k;
    const Expr *model = by_source ? src : dst, *other = by_source ? dst : src;
    if (dst->args.len > 2 || src->args.len > 2 || other->args.len > model->args.len)
        tile_error(k, v->loc, "T.Parallel cannot copy from %s to %s, given their dimensions",
                   user_name(k, src->array->name), user_name(k, dst->array->name));
    if (!by_source && src->args.len == 2 && src->array->space == MEM_UB &&
        dst->array->space == MEM_UB &&
        !expr_equal(src->array->shape.at[1], dst->array->shape.at[1]))
        return false;
    Exprs count = EXPRS(k, expr_int(k, v->count));
    const Expr *whole = region_whole(k, model->array);
    whole = model->args.len == 1 ? tl_resized(k, whole, count) : whole;
    const Expr *part =
        tl_resized(k, first_of(v, other), other->args.len == 1 ? count : whole->extents);
    if (!expr_is(region_offset(k, first_of(v, model)), 0) ||
        !expr_is(region_count(k, whole), v->count))
        vec_push(k->pool, &v->notes,
                 format(k->pool, "T.Parallel copies %s from its start, not the part indexed",
                        user_name(k, model->array->name)));
    emit(v, "tl.move", by_source ? EXPRS(k, part, whole) : EXPRS(k, whole, part));
    return true;
}

/* The operation and operand of a function of a load. */
static const char *unary(const Expr *value, const Expr **load)
{
    static const struct {
        Opcode op;
        const char *name;
    } functions[] = {
        {OP_vexp, "tl.exp"},   {OP_vln, "tl.ln"},           {OP_sqrt, "tl.sqrt"},
        {OP_vsqrt, "tl.sqrt"}, {OP_abs, "tl.abs"},          {OP_vrsqrt, "tl.rsqrt"},
        {OP_vabs, "tl.abs"},   {OP_vnot, "tl.bitwise_not"},
    };
    if (value->kind != EXPR_OP || value->args.len == 0)
        return NULL;
    const Expr *a = value->args.at[0], *b = *vec_last(&value->args);
    *load = is_load(a) ? a : b;
    if (!is_load(*load))
        return NULL;
    if (value->op == OP_max && (is_zero(a) || is_zero(b)))
        return "tl.relu";
    if (value->op == OP_xor && b->kind == EXPR_CONSTANT &&
        b->bits == low_bits(dtypes[b->type].bits))
        return "tl.bitwise_not";
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (functions[i].op == value->op)
            return functions[i].name;
    return NULL;
}

static const char *binary(const Expr *value)
{
    // clang-format off
    switch (value->kind == EXPR_OP ? value->op : OP_COUNT) {
    case OP_add: return "tl.add";
    case OP_sub: return "tl.sub";
    case OP_neg:
    case OP_mul: return "tl.mul";
    case OP_div: return dtype_is_float(value->type) ? "tl.div" : NULL;
    case OP_min: return "tl.min";
    case OP_max: return "tl.max";
    case OP_and: return "tl.bitwise_and";
    case OP_or:  return "tl.bitwise_or";
    case OP_shl: return "tl.bitwise_lshift";
    case OP_shr: return "tl.bitwise_rshift";
    default:     return NULL;
    }
    // clang-format on
}

static bool decompose(Vectorizer *v, const Expr *dst, const Expr *value);

/* An element that holds the value: itself, or that of a new temporary. NULL if there is no way. */
static const Expr *in_memory(Vectorizer *v, const Expr *dst, const Expr *value)
{
    const Expr *load;
    if (is_load(value))
        return value;
    if (!binary(value) && !unary(value, &load))
        return NULL;
    const Expr *result = temporary_like(v, dst, v->count);
    return decompose(v, result, value) ? result : NULL;
}

static bool decompose_binary(Vectorizer *v, const Expr *dst, const Expr *value)
{
    TileKernel *k = v->k;
    const char *name = binary(value);
    const Expr *a = name ? in_memory(v, dst, value->args.at[0]) : NULL;
    if (!a)
        return false;
    const Expr *b = value->op == OP_neg ? expr_int(k, -1) : value->args.at[1];
    bool shifts = value->op == OP_shl || value->op == OP_shr;
    bool is_one = is_scalar(b) || (is_load(b) && !expr_uses(b, v->inner) && !is_temporary(b));
    if (!is_one && !(b = in_memory(v, dst, b)))
        return false;
    bool takes_one = shifts || word_index("tl.add tl.sub tl.mul tl.div", name, strlen(name)) >= 0;
    if (is_one ? !takes_one || expr_uses(b, v->inner) : shifts)
        tile_error(k, v->loc, "T.Parallel cannot do %s with %s on its right", name + strlen("tl."),
                   is_one ? "this single value" : "a buffer");
    emit(v, name, EXPRS(k, operand(v, dst), operand(v, a), is_one ? b : operand(v, b)));
    return true;
}

static bool decompose(Vectorizer *v, const Expr *dst, const Expr *value)
{
    if (is_load(value))
        return copy(v, dst, value, false);
    if (value->kind == EXPR_OP && value->op == OP_cvt && is_load(value->args.at[0]))
        return copy(v, dst, value->args.at[0], true);
    const Expr *load;
    const char *name = unary(value, &load);
    if (!name)
        return decompose_binary(v, dst, value);
    emit(v, name, EXPRS(v->k, operand(v, dst), operand(v, load)));
    return true;
}

static bool can_broadcast(const Vectorizer *v, const Expr *load)
{
    const Var *index = load->args.len == 1 ? load->args.at[0]->var : NULL;
    return index && (index == v->inner || index == v->outer);
}

static bool loads_matrix(const TileKernel *k, const Expr *value)
{
    Exprs nodes = expr_nodes(k, value);
    vec_each (node, &nodes)
        if (is_load(*node) && (*node)->args.len == 2)
            return true;
    return false;
}

/* Vectors are spread over the rows only where no matrix takes part. */
static bool suits_whole(const Vectorizer *v, const Expr *value)
{
    Exprs nodes = expr_nodes(v->k, value);
    vec_each (node, &nodes)
        if (is_load(*node) && !(expr_uses(*node, v->inner) && expr_uses(*node, v->outer)) &&
            (loads_matrix(v->k, value) || !can_broadcast(v, *node)))
            return false;
    return true;
}

static const Expr *spread(void *context, const Expr *node)
{
    Vectorizer *v = context;
    TileKernel *k = v->k;
    if (!is_load(node) || !can_broadcast(v, node))
        return node;
    bool is_column = node->args.at[0]->var == v->outer;
    Exprs shape = EXPRS(k, expr_int(k, v->height), expr_int(k, v->width));
    const Expr *matrix = temporary(v, node, "broadcast", node->type, shape), *tmp = NULL;
    if (!tile_is_scheduled(k))
        tmp = region_whole(
            k,
            temporary(v, node, "broadcast_tmp", DT_U8, EXPRS(k, expr_int(k, 2 * v->count)))->array);
    emit(v, "tl.broadcast",
         EXPRS(k, region_whole(k, matrix->array),
               tl_resized(k, region_whole(k, node->array), EXPRS(k, shape.at[!is_column])),
               expr_int(k, is_column), tmp));
    return matrix;
}

static bool vectorize_store(Vectorizer *v, const Stmt *store)
{
    TileKernel *k = v->k;
    const Expr *dst = store->args.at[0], *value = expr_cast(k, dst->type, store->args.at[1]);
    v->loc = tile_made_loc(k, store->loc, "inside T.Parallel");
    v->count = v->width * (v->is_whole || dst->args.len == 1 ? v->height : 1);
    if (v->is_whole && !loads_matrix(k, value))
        value = expr_map(k, value, spread, v);
    bool from_l0c = value->kind == EXPR_OP && value->op == OP_cvt && is_load(value->args.at[0]) &&
                    value->args.at[0]->array->space == MEM_L0C;
    if (dst->array->space != MEM_GM || from_l0c)
        return decompose(v, dst, value);
    const Expr *staged = temporary_like(v, dst, v->width * v->height);
    return decompose(v, staged, value) && copy(v, dst, staged, true);
}

/* Whether a store's place is fit, and as flat as that of the first store. */
static bool suits(const Vectorizer *v, const Stmt *stmt, const Stmt *first)
{
    if (stmt->kind != STMT_STORE)
        return false;
    const Expr *dst = stmt->args.at[0];
    size_t rank = dst->args.len;
    return rank >= 1 && rank <= 3 &&
           (expr_uses(*vec_last(&dst->args), v->inner) || dst->array->space == MEM_L1) &&
           (v->height == 1 || (rank == 1) == (first->args.at[0]->args.len == 1));
}

static bool vectorize_body(Vectorizer *v, const Block *body)
{
    if (body->len == 0 || v->width <= 0 || v->height <= 0 || v->width > INT32_MAX / v->height)
        return false;
    vec_each (stmt, body)
        if (!suits(v, *stmt, body->at[0]))
            return false;
    const Exprs *indices = &body->at[0]->args.at[0]->args;
    v->is_whole =
        v->outer && indices->len > 1 && expr_uses(indices->at[indices->len - 2], v->outer);
    vec_each (stmt, body)
        v->is_whole = v->is_whole && suits_whole(v, (*stmt)->args.at[1]);
    vec_each (stmt, body)
        if (!vectorize_store(v, *stmt))
            return false;
    if (v->outer && indices->len == 1)
        tile_error(v->k, v->loc, "T.Parallel in two dimensions cannot store to a flat buffer");
    vec_each (note, &v->notes)
        tl_note(v->k, v->loc, *note);
    return true;
}

static bool is_parallel(const Stmt *stmt)
{
    return stmt->kind == STMT_FOR && attr_find(&stmt->attrs, "parallel");
}

static Stmt *parallel_within(const Stmt *loop)
{
    bool holds_one = loop->kind == STMT_FOR && loop->body.len == 1 && is_parallel(loop->body.at[0]);
    return holds_one ? loop->body.at[0] : NULL;
}

/* `around` is the loop whose whole body is `loop`, or NULL. Returns whether the calls now stand in
 * `out` for the two of them. */
static bool vectorize_loop(TileKernel *k, Stmt *around, Stmt *loop, Arrays *temporaries, Block *out)
{
    Vectorizer v = {k, loop->var, around && is_parallel(around) ? around->var : NULL, .height = 1};
    if (!expr_is_number(tl_trips(k, loop), &v.width) ||
        (around && !expr_is_number(tl_trips(k, around), &v.height)) ||
        !vectorize_body(&v, &loop->body))
        return false;
    vec_each (array, &v.temporaries)
        vec_push(k->pool, temporaries, *array);
    if (around && !v.is_whole) {
        around->body = v.calls;
        block_add(k, out, around);
    } else {
        block_append(k, out, &v.calls);
    }
    return true;
}

static void vectorize(TileKernel *k, Block *block, Arrays *temporaries)
{
    Block out = {0};
    vec_each (at, block) {
        Stmt *stmt = *at, *inner = parallel_within(stmt);
        if (inner && is_parallel(stmt) && parallel_within(inner))
            tile_error(k, stmt->loc, "T.Parallel has at most two dimensions");
        bool done = inner ? vectorize_loop(k, stmt, inner, temporaries, &out)
                          : is_parallel(stmt) && vectorize_loop(k, NULL, stmt, temporaries, &out);
        if (inner && is_parallel(stmt))
            attr_remove(k, &inner->attrs, "parallel");
        attr_remove(k, &stmt->attrs, "parallel");
        if (done)
            continue;
        vectorize(k, &stmt->body, temporaries);
        vectorize(k, &stmt->other, temporaries);
        block_add(k, &out, stmt);
    }
    *block = out;
}

static void refuse_vector_functions(TileKernel *k)
{
    Block all = block_all(k, &k->body);
    vec_each (stmt, &all) {
        Exprs nodes = stmt_nodes(k, *stmt);
        vec_each (node, &nodes)
            if ((*node)->kind == EXPR_OP && ops[(*node)->op].pipe == PIPE_V)
                tile_error(k, (*stmt)->loc,
                           "the scalar unit has no %s, and T.Parallel vectorises it only for a "
                           "plain element in a loop that it can vectorise in full",
                           ops[(*node)->op].name + 1);
    }
}

void tl_vectorize(TileKernel *k)
{
    Arrays temporaries = {0};
    vectorize(k, &k->body, &temporaries);
    vec_each (array, &temporaries)
        tl_declare(k, *array);
    refuse_vector_functions(k);
}

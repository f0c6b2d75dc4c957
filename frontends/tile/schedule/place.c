#include "frontends/tile/schedule/place.h"

enum { MAX_DEPTH = 12 };

static int64_t capped(int64_t value)
{
    return MAX(MIN(value, UNBOUNDED), -UNBOUNDED);
}

static int64_t capped_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UNBOUNDED : capped(product);
}

static int64_t bound_within(const TileKernel *k, const Expr *expr, int depth);

/* A tail is often written as min(start + size, end) - start. */
static int64_t bound_of_difference(const TileKernel *k, const Expr *a, const Expr *b, int depth)
{
    while (a->var && a->var->value && expr_is_pure(a->var->value))
        a = a->var->value;
    if (a->kind != EXPR_OP || a->op != OP_min)
        return UNBOUNDED;
    int64_t first = bound_within(k, OP(k, sub, a->args.at[0], b), depth);
    int64_t second = bound_within(k, OP(k, sub, a->args.at[1], b), depth);
    return MIN(first, second);
}

static int64_t bound_within(const TileKernel *k, const Expr *expr, int depth)
{
    int64_t value;
    if (linear_is_number(k, expr, &value))
        return capped(value);
    if (depth++ == MAX_DEPTH || dtype_is_float(expr->type))
        return UNBOUNDED;
    if (expr->var && expr->var->value)
        return bound_within(k, expr->var->value, depth);
    if (expr->kind != EXPR_OP || expr->args.len == 0)
        return UNBOUNDED;
    const Expr *const *args = expr->args.at + (expr->op == OP_sel), *last = *vec_last(&expr->args);
    if (expr->op == OP_sub && !expr_is_number(last, NULL))
        return bound_of_difference(k, args[0], last, depth);
    int64_t a = bound_within(k, args[0], depth), b = bound_within(k, last, depth);
    bool by_number = a < UNBOUNDED && expr_is_number(last, NULL) && b > 0;
    // clang-format off
    switch (expr->op) {
    case OP_cvt: return dtypes[expr->type].class == CLASS_SIGNED ? a : UNBOUNDED;
    case OP_min: return MIN(a, b);
    case OP_max:
    case OP_sel: return MAX(a, b);
    case OP_add: return MAX(a, b) < UNBOUNDED ? capped(a + b) : UNBOUNDED;
    case OP_sub: return a < UNBOUNDED ? capped(a - b) : UNBOUNDED;
    case OP_mul: return by_number ? capped_product(a, b) : UNBOUNDED;
    case OP_div: return by_number ? a / b : UNBOUNDED;
    case OP_rem: return expr_is_number(last, NULL) && b > 0 ? b - 1 : UNBOUNDED;
    default:     return UNBOUNDED;
    }
    // clang-format on
}

int64_t upper_bound(const TileKernel *k, const Expr *expr)
{
    return bound_within(k, expr, 0);
}

Stretch stretch_of(const TileKernel *k, const Expr *region, size_t dimension)
{
    int64_t length = upper_bound(k, region_extent(k, region, dimension));
    if (array_is_on_chip(region->array) && length == UNBOUNDED)
        length = upper_bound(k, region->array->shape.at[dimension]);
    return (Stretch){linear_of(k, region->args.at[dimension]), MAX(length, 0)};
}

static const Expr *in_bytes(const TileKernel *k, const Array *array, const Expr *elements)
{
    return OP_INT(k, div, OP_INT(k, mul, elements, dtypes[array->type].bits), 8);
}

/* Follows views to their storage, adding up the offsets. NULL if one is not a plain address. */
static Array *root_and_offset(const TileKernel *k, Array *array, const Expr **offset)
{
    while (array_is_view(array)) {
        Linear address = linear_of(k, array->address), rest = {.constant = address.constant};
        const Expr *base = NULL;
        vec_each (term, &address.terms) {
            if (term->atom->kind == EXPR_ADDRESS && term->factor == 1 && !base)
                base = term->atom;
            else
                vec_push(k->pool, &rest.terms, *term);
        }
        if (!base)
            return NULL;
        array = base->array;
        *offset = OP(k, add, OP(k, add, *offset, linear_expr(k, &rest)),
                     in_bytes(k, array, region_offset(k, base)));
    }
    return array;
}

/* In a fractal layout, the matrices that a region touches count whole. */
static const Expr *whole_matrices(const TileKernel *k, const Expr *region, bool *is_exact)
{
    const Array *array = region->array;
    Exprs starts = {0}, extents = {0};
    for (size_t d = 0; d < array->shape.len; d++) {
        bool whole = array_is_fractal(array) && d + 2 >= array->shape.len;
        int64_t rest;
        if (whole && !(linear_is_number(
                           k, OP(k, sub, array->shape.at[d], region_extent(k, region, d)), &rest) &&
                       rest == 0))
            *is_exact = false;
        vec_push(k->pool, &starts, whole ? expr_int(k, 0) : region->args.at[d]);
        vec_push(k->pool, &extents, whole ? array->shape.at[d] : region_extent(k, region, d));
    }
    return region_of(k, region->array, starts, extents);
}

/* The elements from the first to the last. */
static int64_t span_of(const TileKernel *k, const Expr *region, bool *is_dense)
{
    Array matrix = *region->array;
    size_t rank = matrix.shape.len, strided = rank - (array_is_fractal(&matrix) ? 2 : 0);
    int64_t span = 1, count = 1, stride, exact;
    if (strided < rank) {
        matrix.shape = exprs_of(k, matrix.shape.at + strided, 2);
        if (!expr_is_number(matrix.shape.at[0], NULL) || !expr_is_number(matrix.shape.at[1], NULL))
            return UNBOUNDED;
        span = count = array_bytes(k, &matrix) * 8 / dtypes[matrix.type].bits;
    }
    for (size_t d = 0; d < strided; d++) {
        int64_t length = stretch_of(k, region, d).length;
        *is_dense &= linear_is_number(k, region_extent(k, region, d), &exact) && exact > 0;
        if (length <= 1)
            continue;
        if (length == UNBOUNDED ||
            !linear_is_number(k, array_stride(k, region->array, d), &stride) || stride < 0)
            return UNBOUNDED;
        span = capped(span + capped_product(length - 1, stride));
        count = capped_product(count, length);
    }
    *is_dense &= span == count;
    return span;
}

Extent extent_of(const TileKernel *k, const Expr *region, bool is_single)
{
    const Array *array = region->array;
    Extent extent = {region, .is_dense = true};
    const Expr *hull = whole_matrices(k, region, &extent.is_dense);
    const Expr *offset = in_bytes(k, array, region_offset(k, hull));
    extent.root = root_and_offset(k, region->array, &offset);
    int64_t span =
        is_single || region->kind == EXPR_REGION ? span_of(k, hull, &extent.is_dense) : UNBOUNDED;
    extent.is_dense &= span < UNBOUNDED;
    extent.bytes.start = linear_of(k, offset);
    extent.bytes.length = capped((int64_t)ceil_div((uint64_t)span * dtypes[array->type].bits, 8));
    if (span == UNBOUNDED)
        extent.bytes.length = UNBOUNDED;
    return extent;
}

bool loop_trips(const TileKernel *k, const Stmt *loop, int64_t *trips)
{
    int64_t distance, step;
    if (!linear_is_number(k, OP(k, sub, loop->args.at[1], loop->args.at[0]), &distance) ||
        !linear_is_number(k, loop->args.at[2], &step) || step == 0 || capped(step) != step)
        return false;
    distance = step < 0 ? -capped(distance) : capped(distance);
    *trips = (int64_t)ceil_div((uint64_t)MAX(distance, 0), (uint64_t)(step < 0 ? -step : step));
    return true;
}

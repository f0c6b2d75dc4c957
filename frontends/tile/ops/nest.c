#include "frontends/tile/ops/nest.h"

#include "frontends/lib/vector.h"
#include "frontends/tile/linear.h"

static const Expr *simplified(const TileKernel *k, const Expr *expr)
{
    int64_t value;
    return linear_is_number(k, expr, &value) ? expr_int(k, value) : expr;
}

static bool is_equal(const TileKernel *k, const Expr *a, const Expr *b)
{
    return expr_equal(a, b) || expr_is(simplified(k, OP(k, sub, a, b)), 0);
}

static bool may_be_equal(const Expr *a, const Expr *b)
{
    return !expr_is_number(a, NULL) || !expr_is_number(b, NULL) || a->bits == b->bits;
}

/* Fractals become lines that are contiguous: a column of them in NZ, and a row in ZZ. */
static void reshape_fractals(const TileKernel *k, const Array *array, Axis *last_two)
{
    bool exchanged = array->layout == LAYOUT_ZN || array->layout == LAYOUT_NN;
    size_t rank = array->shape.len;
    const Expr *rows = last_two[exchanged].extent, *columns = last_two[!exchanged].extent;
    int64_t c0 = array_c0(array), bits = dtypes[array->type].bits;
    if (array->layout == LAYOUT_NZ || array->layout == LAYOUT_ZN) {
        const Expr *height = expr_cast(k, DT_S64, array->shape.at[rank - 2 + exchanged]);
        last_two[0] = (Axis){expr_ceil_div(k, columns, expr_int(k, c0)),
                             {OP_INT(k, mul, expr_round_up(k, height, FRACTAL_ROWS), c0 * bits)}};
        last_two[1].extent = OP_INT(k, mul, rows, c0);
    } else {
        const Expr *width = expr_cast(k, DT_S64, array->shape.at[rank - 1 - exchanged]);
        last_two[0] = (Axis){expr_ceil_div(k, rows, expr_int(k, FRACTAL_ROWS)),
                             {OP_INT(k, mul, expr_round_up(k, width, c0), FRACTAL_ROWS * bits)}};
        last_two[1].extent = OP_INT(k, mul, expr_round_up(k, columns, c0), FRACTAL_ROWS);
    }
    last_two[1].strides[0] = expr_int(k, bits);
}

/* A region's own dimensions, each with its first stride. */
static Axes axes_of(const TileKernel *k, const Expr *region, bool by_columns)
{
    Axes axes = {0};
    const Array *array = region->array;
    for (size_t d = 0; d < region->args.len; d++) {
        const Expr *stride = OP_INT(k, mul, array_stride(k, array, d), dtypes[array->type].bits);
        vec_push(k->pool, &axes, (Axis){simplified(k, region_extent(k, region, d)), {stride}});
    }
    if (array_is_fractal(array) && axes.len >= 2) {
        reshape_fractals(k, array, &axes.at[axes.len - 2]);
    } else if (by_columns && axes.len >= 2) {
        Axis last = *vec_last(&axes);
        *vec_last(&axes) = axes.at[axes.len - 2];
        axes.at[axes.len - 2] = last;
    }
    return axes;
}

static Axes squeezed(const TileKernel *k, Axes axes)
{
    Axes rest = {0};
    vec_each (axis, &axes)
        if (!expr_is(axis->extent, 1))
            vec_push(k->pool, &rest, *axis);
    return rest;
}

/* The count of its elements if they are known to adjoin; else NULL. */
static const Expr *contiguous_count(const TileKernel *k, Axes axes, int64_t bits)
{
    const Expr *count = expr_int(k, 1);
    axes = squeezed(k, axes);
    for (size_t d = axes.len; d-- > 0;) {
        if (!is_equal(k, axes.at[d].strides[0], OP_INT(k, mul, count, bits)))
            return NULL;
        count = OP(k, mul, count, axes.at[d].extent);
    }
    return count;
}

static const Expr *product(const TileKernel *k, Axes axes)
{
    const Expr *count = expr_int(k, 1);
    vec_each (axis, &axes)
        count = OP(k, mul, count, axis->extent);
    return count;
}

/* Each of these tries one way to give operand i a stride along each of the nest's axes. */
static bool match_squeezed(const TileKernel *k, Nest *nest, size_t i, Axes own)
{
    own = squeezed(k, own);
    bool matches = own.len == nest->axes.len;
    for (size_t d = 0; d < own.len && matches; d++) {
        matches = may_be_equal(own.at[d].extent, nest->axes.at[d].extent);
        nest->axes.at[d].strides[i] = own.at[d].strides[0];
    }
    return matches;
}

static bool match_by_rank(const TileKernel *k, Nest *nest, size_t i, Axes own, Axes lead)
{
    bool matches = own.len == lead.len;
    for (size_t d = 0, at = 0; d < own.len && matches; d++) {
        const Expr *extent = own.at[d].extent;
        bool is_single = expr_is(extent, 1);
        matches = may_be_equal(extent, lead.at[d].extent) || (is_single && nest->repeats && i > 0);
        if (!expr_is(lead.at[d].extent, 1))
            nest->axes.at[at++].strides[i] = is_single ? expr_int(k, 0) : own.at[d].strides[0];
    }
    return matches;
}

static void match_packed(const TileKernel *k, Nest *nest, size_t i, int64_t bits)
{
    const Expr *stride = expr_int(k, bits);
    for (size_t d = nest->axes.len; d-- > 0;) {
        nest->axes.at[d].strides[i] = stride;
        stride = OP(k, mul, stride, nest->axes.at[d].extent);
    }
}

/* Only its last dimension counts in bits, and may be longer than it need be. */
static void match_mask(const TileKernel *k, const Stmt *call, Nest *nest, size_t i, Axes own)
{
    Axes rows = {own.at, own.len ? own.len - 1 : 0, own.len};
    rows = squeezed(k, rows);
    bool has_rows = rows.len > 0 && rows.len + 1 == nest->axes.len;
    for (size_t d = 0; d < rows.len && has_rows; d++)
        has_rows = may_be_equal(rows.at[d].extent, nest->axes.at[d].extent);
    match_packed(k, nest, i, 1);
    for (size_t d = 0; d < rows.len && has_rows; d++)
        nest->axes.at[d].strides[i] = rows.at[d].strides[0];
    if (!has_rows && !contiguous_count(k, own, dtypes[nest->mask->type].bits))
        tile_error(k, call->loc, "the bit mask of %s must be contiguous, or have the data's rows",
                   call->op->name);
}

static void match(const TileKernel *k, const Stmt *call, Nest *nest, size_t i, Axes own, Axes lead)
{
    const Expr *region = nest->regions[i];
    int64_t bits = dtypes[region->type].bits;
    if (region == nest->mask) {
        match_mask(k, call, nest, i, own);
        return;
    }
    if (is_region(region) &&
        ((nest->repeats && match_by_rank(k, nest, i, own, lead)) ||
         match_squeezed(k, nest, i, own) || match_by_rank(k, nest, i, own, lead)))
        return;
    const Expr *count = contiguous_count(k, own, bits);
    if (is_region(region) && !(count && may_be_equal(count, product(k, lead))))
        tile_error(k, call->loc, "the shape of %s does not match the other operands of %s",
                   region_name(k, region), call->op->name);
    match_packed(k, nest, i, bits);
}

static int64_t element_bits(const Nest *nest, size_t i)
{
    return nest->regions[i] == nest->mask ? 1 : dtypes[nest->regions[i]->type].bits;
}

/* An axis of extent 1. For columns the operands count as packed, except for a loose source. */
static Axis single_axis(const TileKernel *k, const Nest *nest, bool is_packed)
{
    Axis axis = {.extent = expr_int(k, 1)};
    for (size_t i = 0; i < NEST_OPERANDS; i++)
        if (nest->regions[i])
            axis.strides[i] =
                expr_int(k, is_packed && !(nest->is_loose && i > 0) ? element_bits(nest, i) : 0);
    return axis;
}

static bool continues(const TileKernel *k, const Nest *nest, const Axis *outer, const Axis *inner)
{
    for (size_t i = 0; i < NEST_OPERANDS; i++)
        if (nest->regions[i] &&
            !is_equal(k, outer->strides[i], OP(k, mul, inner->strides[i], inner->extent)))
            return false;
    return true;
}

static bool suits_columns(const Nest *nest, const Axis *axis)
{
    for (size_t i = 0; i < NEST_OPERANDS; i++) {
        bool is_free = i > 0 && nest->regions[i] &&
                       (nest->is_loose || (nest->repeats && expr_is(axis->strides[i], 0)));
        if (nest->regions[i] && !is_free && !expr_is(axis->strides[i], element_bits(nest, i)))
            return false;
    }
    return true;
}

static void merge_axes(const TileKernel *k, Nest *nest)
{
    Axes merged = {0};
    vec_push(k->pool, &merged, single_axis(k, nest, false));
    vec_each (axis, &nest->axes) {
        Axis next = *axis;
        for (size_t i = 0; i < NEST_OPERANDS; i++)
            next.strides[i] = nest->regions[i] ? simplified(k, next.strides[i]) : NULL;
        if (merged.len > 1 && continues(k, nest, vec_last(&merged), &next)) {
            next.extent = OP(k, mul, OP_INT(k, max, vec_last(&merged)->extent, 0), next.extent);
            merged.len--;
        }
        vec_push(k->pool, &merged, next);
    }
    if (merged.len == 1 || !suits_columns(nest, vec_last(&merged)))
        vec_push(k->pool, &merged, single_axis(k, nest, true));
    nest->axes = merged;
}

static void need_one_layout(const TileKernel *k, const Stmt *call, const Expr *a, const Expr *b)
{
    TileLayout first = a->array->layout, second = b->array->layout;
    if (MAX(first, second) >= LAYOUT_NZ &&
        (first != second || array_c0(a->array) != array_c0(b->array)))
        tile_error(k, call->loc, "%s cannot change the layout between %s and %s", call->op->name,
                   region_name(k, a), region_name(k, b));
}

/* The operand with the most dimensions leads, and the others are matched to it. */
void nest_line_up(const TileKernel *k, const Stmt *call, Nest *nest)
{
    Axes own[NEST_OPERANDS] = {0}, lead = {0};
    const Expr *first = NULL;
    for (size_t i = 0; i < NEST_OPERANDS; i++) {
        const Expr *region = nest->regions[i];
        if (!region)
            continue;
        first = first || region == nest->mask ? first : region;
        own[i] = axes_of(k, region, first && first->array->layout == LAYOUT_DN);
        if (region == nest->mask)
            continue;
        need_one_layout(k, call, first, region);
        if (!lead.len || squeezed(k, own[i]).len > squeezed(k, lead).len)
            lead = own[i];
    }
    nest->axes = squeezed(k, lead);
    for (size_t i = 0; i < NEST_OPERANDS; i++)
        if (nest->regions[i])
            match(k, call, nest, i, own[i], lead);
    merge_axes(k, nest);
}

bool nest_is_column(const Nest *nest, size_t operand)
{
    return nest->regions[operand] && expr_is(nest_columns(nest)->strides[operand], 0);
}

bool nest_is_ragged(const Nest *nest, size_t operand)
{
    for (size_t d = 0; nest->regions[operand] && d + 1 < nest->axes.len; d++) {
        int64_t extent, stride;
        if (expr_is_number(nest->axes.at[d].extent, &extent) && extent <= 1)
            continue;
        if (expr_is_number(nest->axes.at[d].strides[operand], &stride) && stride % (BLOCK * 8))
            return true;
    }
    return false;
}

/* A count of rows that is not known may be 1, so those are left to the simulator. */
void nest_need_aligned(const TileKernel *k, const Stmt *call, const Nest *nest)
{
    for (size_t d = 0; d + 1 < nest->axes.len; d++)
        if (!expr_is_number(nest->axes.at[d].extent, NULL))
            return;
    for (size_t i = 0; i < NEST_OPERANDS; i++)
        if (nest_is_ragged(nest, i) && array_is_on_chip(nest->regions[i]->array) &&
            !nest_is_column(nest, i))
            tile_error(k, call->loc,
                       "for %s, the rows of %s must start a multiple of 32 bytes apart",
                       call->op->name, region_name(k, nest->regions[i]));
}

/* Strides are products with the element's width, so dividing that first leaves them as they were.
 */
Operand lower_stride(Lowering *l, const Expr *bits)
{
    Linear sum = linear_of(l->k, bits);
    if (!linear_divide(&sum, 8))
        return code_div(l->c, lower_index(l, bits), number(8));
    return lower_index(l, linear_expr(l->k, &sum));
}

static void run_from(Slab slab, size_t d, NestBody *body, const void *context)
{
    Lowering *l = slab.l;
    const Axis *axis = &slab.nest->axes.at[d];
    slab.grid.rows = lower_extent(l, axis->extent);
    for (size_t i = 0; i < NEST_OPERANDS; i++)
        if (slab.nest->regions[i])
            slab.rows[i].stride = lower_stride(l, axis->strides[i]);
    if (d + 2 == slab.nest->axes.len) {
        body(&slab, context);
        return;
    }
    CODE_FOR (l->c, trip, number(0), slab.grid.rows, number(1)) {
        Slab inner = slab;
        for (size_t i = 0; i < NEST_OPERANDS; i++)
            if (slab.nest->regions[i])
                inner.rows[i] = rows_from(l->c, slab.rows[i], trip.index, number(0));
        if (call_arg(slab.call, "tmp")) {
            CODE_IF (l->c, trip.index)
                vec_order(l->c);
        }
        run_from(inner, d + 1, body, context);
    }
}

void nest_run(Lowering *l, const Stmt *call, const Nest *nest, NestBody *body, const void *context)
{
    Slab slab = {l, call, nest, .grid.columns = lower_extent(l, nest_columns(nest)->extent)};
    for (size_t i = 0; i < NEST_OPERANDS; i++)
        slab.rows[i] = row_at(nest->regions[i] ? lower_address(l, nest->regions[i]) : number(0));
    run_from(slab, 0, body, context);
}

Operand lower_contiguous(Lowering *l, const Stmt *call, const char *name)
{
    const TileKernel *k = l->k;
    const Expr *region = call_arg(call, name), *packed = expr_int(k, dtypes[region->type].bits);
    Axes axes = axes_of(k, region, false);
    Operand has_gaps = number(0);
    for (size_t d = axes.len; d-- > 0;) {
        const Axis *axis = &axes.at[d];
        if (!expr_is(axis->extent, 1) && !is_equal(k, axis->strides[0], packed)) {
            Operand skips = code_ne(l->c, lower_index(l, axis->strides[0]), lower_index(l, packed));
            Operand goes_on = code_lt(l->c, number(1), lower_index(l, axis->extent));
            has_gaps = code_or(l->c, has_gaps, code_and(l->c, skips, goes_on));
        }
        packed = OP(k, mul, packed, axis->extent);
    }
    const char *complaint = format(k->pool, "%s of %s must be contiguous", name, call->op->name);
    if (is_known_as(has_gaps, 1))
        tile_error(k, l->loc, "%s", complaint);
    CODE_IF (l->c, has_gaps)
        CODE_IF (l->c, lower_count(l, region))
            code_report(l->c, "illegal_operand", complaint, number(0), number(0));
    return lower_address(l, region);
}

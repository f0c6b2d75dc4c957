#include "frontends/tile/array.h"

static const Expr *wide(const TileKernel *k, const Expr *value)
{
    return expr_cast(k, DT_S64, value);
}

int64_t array_c0(const Array *array)
{
    if (array->type == DT_E8M0 && (array->layout == LAYOUT_ZZ || array->layout == LAYOUT_NN))
        return 2;
    return array->space == MEM_L0C ? FRACTAL_ROWS : BLOCK * 8 / dtypes[array->type].bits;
}

/* A dimension's size with the padding of its layout. */
static const Expr *padded(const TileKernel *k, const Array *array, size_t dimension)
{
    const Expr *size = wide(k, array->shape.at[dimension]);
    size_t from_end = array->shape.len - 1 - dimension;
    if (!array_is_fractal(array) || from_end > 1)
        return size;
    bool rows_are_short = array->layout == LAYOUT_ZN || array->layout == LAYOUT_NN;
    return expr_round_up(k, size,
                         rows_are_short == (from_end == 1) ? array_c0(array) : FRACTAL_ROWS);
}

const Expr *array_stride(const TileKernel *k, const Array *array, size_t dimension)
{
    size_t rank = array->shape.len;
    if (array->strides.len)
        return wide(k, array->strides.at[dimension]);
    if (array->layout == LAYOUT_DN && dimension + 2 >= rank)
        return dimension + 2 == rank ? expr_int(k, 1) : padded(k, array, rank - 2);
    const Expr *stride = expr_int(k, 1);
    for (size_t d = rank - 1; d > dimension; d--)
        stride = OP(k, mul, stride, padded(k, array, d));
    return stride;
}

int64_t array_bytes(const TileKernel *k, const Array *array)
{
    int64_t count = 1, last = 0;
    bool fits = true;
    for (size_t d = 0; d < array->shape.len && fits; d++) {
        int64_t size, stride = 0, span;
        if (!expr_is_number(padded(k, array, d), &size) ||
            (array->strides.len && !expr_is_number(array->strides.at[d], &stride)))
            tile_error(k, array->loc, "the shape of %s must be known when compiling",
                       user_name(k, array->name));
        fits = size >= 0 && stride >= 0 && !__builtin_mul_overflow(count, size, &count) &&
               !__builtin_mul_overflow(size - 1, stride, &span) &&
               !__builtin_add_overflow(last, span, &last);
    }
    if (array->strides.len && count > 0)
        count = last + 1;
    if (!fits || count > INT32_MAX / 8)
        tile_error(k, array->loc, "the size of %s is negative or far too large",
                   user_name(k, array->name));
    return (int64_t)ceil_div((uint64_t)count * dtypes[array->type].bits, 8);
}

int64_t space_alignment(Space space)
{
    return space == MEM_L0A || space == MEM_L0B || space == MEM_L0C ? 512
           : space == MEM_FB                                        ? 128
           : space == MEM_BT                                        ? 64
                                                                    : BLOCK;
}

TileLayout space_layout(const TileKernel *k, Space space)
{
    if (space == MEM_MXA || (space == MEM_L0A && k->family->id == FAMILY_A2))
        return LAYOUT_ZZ;
    return space == MEM_L0B ? LAYOUT_ZN : space == MEM_MXB ? LAYOUT_NN : LAYOUT_NZ;
}

Array *array_view(TileKernel *k, const Expr *start, DType type, Exprs shape, uint32_t loc)
{
    Array *view = array_new(k, start->array->name, start->array->space, type, loc);
    view->shape = shape;
    view->address = region_address(k, start);
    return view;
}

const Expr *region_whole(const TileKernel *k, Array *array)
{
    Exprs starts = {0};
    for (size_t d = 0; d < array->shape.len; d++)
        vec_push(k->pool, &starts, expr_int(k, 0));
    return region_of(k, array, starts, array->shape);
}

const Expr *region_of(const TileKernel *k, Array *array, Exprs starts, Exprs extents)
{
    return expr_access(k, EXPR_REGION, array, starts, extents);
}

const Expr *element_of(const TileKernel *k, Array *array, Exprs indices)
{
    return expr_access(k, EXPR_ELEMENT, array, indices, (Exprs){0});
}

const Expr *region_address(const TileKernel *k, const Expr *region)
{
    return expr_access(k, EXPR_ADDRESS, region->array, region->args, (Exprs){0});
}

const Expr *region_extent(const TileKernel *k, const Expr *region, size_t dimension)
{
    return region->kind == EXPR_REGION ? wide(k, region->extents.at[dimension]) : expr_int(k, 1);
}

const Expr *region_count(const TileKernel *k, const Expr *region)
{
    const Expr *count = expr_int(k, 1);
    for (size_t d = 0; d < region->args.len; d++)
        count = OP(k, mul, count, region_extent(k, region, d));
    return count;
}

static const Expr *plus_times(const TileKernel *k, const Expr *sum, const Expr *a, const Expr *b)
{
    return OP(k, add, sum, OP(k, mul, wide(k, a), b));
}

/* ZN and NN are NZ and ZZ with rows and columns exchanged. */
static const Expr *fractal_offset(const TileKernel *k, const Expr *region)
{
    const Array *array = region->array;
    bool exchanged = array->layout == LAYOUT_ZN || array->layout == LAYOUT_NN;
    size_t down = array->shape.len - (exchanged ? 1 : 2), across = array->shape.len - 1 - exchanged;
    const Expr *row = wide(k, region->args.at[down]), *column = wide(k, region->args.at[across]);
    const Expr *c0 = expr_int(k, array_c0(array)), *rows = padded(k, array, down);
    const Expr *offset = OP(k, rem, column, c0);
    if (array->layout == LAYOUT_ZZ || array->layout == LAYOUT_NN) {
        rows = expr_int(k, FRACTAL_ROWS);
        offset = plus_times(k, offset, OP(k, div, row, rows),
                            OP(k, mul, rows, padded(k, array, across)));
        row = OP(k, rem, row, rows);
    }
    offset = plus_times(k, offset, OP(k, div, column, c0), OP(k, mul, rows, c0));
    return plus_times(k, offset, row, c0);
}

const Expr *region_offset(const TileKernel *k, const Expr *region)
{
    const Array *array = region->array;
    const Expr *offset = expr_int(k, 0);
    for (size_t d = 0; d + (array_is_fractal(array) ? 2 : 0) < array->shape.len; d++)
        offset = plus_times(k, offset, region->args.at[d], array_stride(k, array, d));
    return array_is_fractal(array) ? OP(k, add, offset, fractal_offset(k, region)) : offset;
}

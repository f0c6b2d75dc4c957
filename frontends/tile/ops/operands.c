#include "frontends/tile/ops/operands.h"

#include "frontends/lib/arrange.h"
#include "frontends/tile/linear.h"
#include "frontends/tile/ops/nest.h"

#include <inttypes.h>
#include <string.h>

Operand lower_extent(Lowering *l, const Expr *extent)
{
    int64_t value;
    if (linear_is_number(l->k, extent, &value))
        return number(MAX(value, 0));
    return code_max(l->c, lower_index(l, extent), number(0));
}

Operand lower_count(Lowering *l, const Expr *region)
{
    Operand count = number(1);
    for (size_t d = 0; d < region->args.len; d++)
        count = code_mul(l->c, count, lower_extent(l, region_extent(l->k, region, d)));
    return count;
}

int64_t spread_scratch(const TileKernel *k, const Expr *dst)
{
    enum { USUAL_ROWS = 128 };
    int64_t count = count_limit(k, dst);
    int64_t columns = dst->args.len ? extent_limit(k, dst, dst->args.len - 1) : 1;
    int64_t rows = count < 0 || columns <= 0 ? USUAL_ROWS : MIN(count / columns, USUAL_ROWS);
    int64_t ample = MOVE_SCRATCH + (int64_t)round_up((uint64_t)rows, FRACTAL_ROWS) * BLOCK;
    int64_t vendors = count < 0 ? ample : count * dtype_size(dst->type) / 4;
    return MAX(SPREAD_SCRATCH << (dtype_size(dst->type) == 1), MIN(ample, vendors));
}

int64_t extent_limit(const TileKernel *k, const Expr *region, size_t dimension)
{
    int64_t limit;
    if (linear_is_number(k, region_extent(k, region, dimension), &limit) ||
        expr_is_number(region->array->shape.at[dimension], &limit))
        return MIN(MAX(limit, 0), 1 << 20); /* more than any memory on chip holds */
    return -1;
}

int64_t count_limit(const TileKernel *k, const Expr *region)
{
    int64_t count = 1;
    for (size_t d = 0; d < region->args.len && count >= 0; d++) {
        int64_t limit = extent_limit(k, region, d);
        count = limit < 0 ? -1 : MIN(count * limit, 1 << 20);
    }
    return count;
}

Scratch lower_scratch(Lowering *l, const Stmt *call)
{
    const Expr *tmp = call_arg(call, "tmp");
    int64_t need = call->op->scratch ? call->op->scratch(l->k, call) : 0, count = 0;
    if (tmp && !linear_is_number(l->k, region_count(l->k, tmp), &count))
        tile_error(l->k, l->loc, "the size of tmp of %s must be known when compiling",
                   call->op->name);
    int64_t bytes = tmp ? MIN(count, INT32_MAX) * dtypes[tmp->type].bits / 8 : 0;
    if (bytes < need)
        tile_error(l->k, l->loc, "%s needs %" PRId64 " bytes of scratch memory here, not %" PRId64,
                   call->op->name, need, bytes);
    return (Scratch){tmp ? lower_contiguous(l, call, "tmp") : number(0), number(bytes)};
}

void need_type(const TileKernel *k, const Stmt *call, DType type, const char *types)
{
    if (word_index(types, dtypes[type].name, strlen(dtypes[type].name)) < 0)
        tile_error(k, call->loc, "%s does not take %s here, only: %s", call->op->name,
                   dtypes[type].name, types);
}

/* An element may be the start of a region, or a value, which is converted. */
static bool is_accessed(const Stmt *call, const Expr *arg)
{
    for (size_t i = 0; i < call->args.len; i++)
        if (call->args.at[i] == arg && call_access(call, i))
            return true;
    return false;
}

void need_same_type(const TileKernel *k, const Stmt *call, const Expr *a, const Expr *b)
{
    if (b && a->type != b->type && is_accessed(call, b))
        tile_error(k, call->loc, "%s needs one type, but %s is %s and %s is %s", call->op->name,
                   region_name(k, a), dtypes[a->type].name, region_name(k, b),
                   dtypes[b->type].name);
}

void need_ub(const TileKernel *k, const Stmt *call)
{
    for (size_t i = 0; i < call->args.len; i++)
        if (call_access(call, i) && call->args.at[i]->array->space != MEM_UB)
            tile_error(k, call->loc, "%s works in UB, but %s is in %s", call->op->name,
                       region_name(k, call->args.at[i]),
                       space_name(k, call->args.at[i]->array->space));
}

void need_layout(const Lowering *l, const Expr *region, Space space)
{
    const Array *array = region->array;
    TileLayout layout = space_layout(l->k, space);
    int length;
    const char *word = word_at(LAYOUT_WORDS, layout, &length);
    if (array->space != space || array->layout != layout)
        tile_error(l->k, l->loc, "%s must lie in %s with the layout %.*s",
                   region_name(l->k, region), space_name(l->k, space), length, word);
}

void refuse_shapes(const TileKernel *k, const Stmt *call)
{
    tile_error(k, call->loc, "the shapes of the operands of %s do not match", call->op->name);
}

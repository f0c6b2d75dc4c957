/* expand_vector.c - T.tile.* and the reductions. An operand is a start and a count, so the rows of
 * a slice are taken to adjoin whether or not they do. */
#include "frontends/tile/tilelang/expand.h"
#include "frontends/tile/tilelang/passes.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_REPEATS = 255 };

const Expr *tl_rest(const TileKernel *k, const Expr *region)
{
    return OP(k, sub, region_count(k, region_whole(k, region->array)), region_offset(k, region));
}

const Expr *tl_count(const TileKernel *k, const Stmt *call)
{
    if (call_arg(call, "count"))
        return expr_cast(k, DT_S64, call_arg(call, "count"));
    return tl_op(call)->traits & TL_TO_END ? tl_rest(k, call_arg(call, "src"))
                                           : region_count(k, call_arg(call, tl_counted(call)));
}

static void note_if_apart(const TileKernel *k, const Stmt *call, const Expr *region)
{
    bool has_rows = false;
    for (size_t d = 0; d < region->extents.len; d++) {
        if (has_rows && !expr_equal(region_extent(k, region, d),
                                    expr_cast(k, DT_S64, region->array->shape.at[d])))
            tl_note(k, call->loc,
                    format(k->pool,
                           "%s takes the rows of this slice of %s to adjoin, which they do not",
                           tl_name(k, call), user_name(k, region->array->name)));
        has_rows |= !expr_is(region->extents.at[d], 1);
    }
}

/* An operand as the core operation takes it; a value has the type of the last region before it. */
static const Expr *flat_operand(Expander *x, const Stmt *call, const Expr *operand, DType type)
{
    if (operand->kind != EXPR_REGION)
        return expr_cast(x->k, type, operand);
    note_if_apart(x->k, call, operand);
    return tl_flat(x, operand, tl_count(x->k, call));
}

Stmt *tl_emit_core(Expander *x, const Stmt *call, const char *name, Exprs args)
{
    Stmt *core = tl_emit(x, stmt_call(x->k, x->loc, name, args));
    tl_lend_tmp(x, core, call);
    return core;
}

void tl_elementwise(Expander *x, const Stmt *call)
{
    Exprs args = {0};
    TileOperand operand;
    for (size_t i = 0; i < call->args.len && tile_operand(call->op, i, &operand); i++) {
        if (starts_with(operand.name, "count:") || starts_with(operand.name, "tmp:"))
            continue;
        const Expr *arg =
            flat_operand(x, call, call->args.at[i], args.len ? (*vec_last(&args))->type : DT_NONE);
        vec_push(x->k->pool, &args, arg);
    }
    tl_emit_core(x, call, tl_op(call)->core, args);
}

/* An element is read after a barrier on all pipes. */
static const Expr *second_operand(Expander *x, const Stmt *call)
{
    const Expr *b = call_arg(call, "b");
    if (b->kind != EXPR_ELEMENT)
        return b;
    tl_hide(x, stmt_barrier(x->k, tl_inside(x, call), PIPE_ALL));
    return tl_let(x, "scalar", b);
}

/* To subtract a value is to add its negative, and to divide by one is to multiply by its inverse.
 */
void tl_arithmetic(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    const char *name = tl_op(call)->core;
    DType type = call_arg(call, "src")->type, wide = dtype_is_float(type) ? DT_F32 : DT_S64;
    const Expr *b = second_operand(x, call);
    if (b->kind != EXPR_REGION && strcmp(name, "sub") == 0) {
        name = "add";
        b = OP(k, neg, expr_cast(k, wide, b));
    } else if (b->kind != EXPR_REGION && strcmp(name, "div") == 0 && wide == DT_F32) {
        name = "mul";
        b = OP(k, div, expr_float(k, 1), expr_cast(k, wide, b));
    }
    const Expr *dst = flat_operand(x, call, call_arg(call, "dst"), type);
    const Expr *src = flat_operand(x, call, call_arg(call, "src"), type);
    b = flat_operand(x, call, b, type);
    tl_emit_core(x, call, name, EXPRS(k, dst, src, b));
}

void tl_indices(Expander *x, const Stmt *call)
{
    const Expr *dst = flat_operand(x, call, call_arg(call, "dst"), DT_NONE);
    tl_emit_core(x, call, "iota", EXPRS(x->k, dst, call_arg(call, "first"), expr_int(x->k, 1)));
}

const Expr *tl_word(const TileKernel *k, const char *words, int index)
{
    int length;
    const char *word = word_at(words, (uint64_t)index, &length);
    return expr_word(k, pool_copy(k->pool, word, (size_t)length));
}

void tl_cast(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    int mode =
        call_choice(k, call, "mode",
                    "CAST_NONE CAST_RINT CAST_FLOOR CAST_CEIL CAST_ROUND CAST_TRUNC CAST_ODD", 0);
    const Expr *dst = flat_operand(x, call, call_arg(call, "dst"), DT_NONE);
    const Expr *src = flat_operand(x, call, call_arg(call, "src"), DT_NONE);
    EMIT_CALL(x, "cast", dst, src, tl_word(k, ROUNDING_WORDS, mode));
}

static const Expr *bits_of(Expander *x, const Expr *mask, const Expr *count)
{
    return tl_retyped(x, mask, DT_U8, expr_ceil_div(x->k, count, expr_int(x->k, 8)));
}

void tl_compare(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    DType type = call_arg(call, "src")->type;
    const Expr *count = tl_count(k, call);
    int64_t bytes = tl_number(k, call, tl_bytes(k, type, count), "the size of a comparison");
    if (bytes % REPEAT_BYTES)
        tile_error(k, call->loc, "T.tile.compare takes a multiple of %d bytes, not %" PRId64,
                   REPEAT_BYTES, bytes);
    const Expr *mode =
        tl_word(k, "eq ne gt ge lt le", call_choice(k, call, "mode", "EQ NE GT GE LT LE", 0));
    const Expr *b = flat_operand(x, call, second_operand(x, call), type);
    const Expr *a = flat_operand(x, call, call_arg(call, "src"), type);
    const Expr *dst = bits_of(x, call_arg(call, "dst"), count);
    tl_emit_core(x, call, "compare", EXPRS(k, dst, a, b, mode));
}

void tl_select(Expander *x, const Stmt *call)
{
    enum { FIRST_BITS, WITH_VALUE, WITH_BUFFER };
    TileKernel *k = x->k;
    const Expr *b = call_arg(call, "b"), *count = tl_count(k, call);
    int mode = call_choice(k, call, "mode",
                           "VSEL_CMPMASK_SPR VSEL_TENSOR_SCALAR_MODE VSEL_TENSOR_TENSOR_MODE", 0);
    if (b->kind == EXPR_ELEMENT || (mode == WITH_VALUE) == (b->kind == EXPR_REGION))
        tile_error(k, call->loc,
                   "T.tile.select takes a value in VSEL_TENSOR_SCALAR_MODE and a "
                   "buffer in the other modes, and never an element");
    const Expr *dst = flat_operand(x, call, call_arg(call, "dst"), DT_NONE);
    const Expr *a = flat_operand(x, call, call_arg(call, "src"), DT_NONE);
    b = flat_operand(x, call, b, a->type);
    if (mode == FIRST_BITS)
        count = OP_INT(k, min, count, REPEAT_BYTES / dtype_size(a->type));
    const Expr *mask = bits_of(x, call_arg(call, "mask"), count);
    tl_emit_core(x, call, "select",
                 EXPRS(k, dst, mask, a, b, NULL, mode == FIRST_BITS ? expr_int(k, 1) : NULL));
}

/* Each row is taken to fill whole blocks. */
static void reduce(Expander *x, const Stmt *call, const Expr *rows, const Expr *columns, int axis)
{
    TileKernel *k = x->k;
    const Expr *src = call_arg(call, "src");
    src = tl_rows(x, src, rows, columns, tl_padded(k, src->type, columns));
    const Expr *dst = tl_flat(x, call_arg(call, "dst"), axis ? rows : columns);
    tl_emit_core(x, call, tl_op(call)->core, EXPRS(k, dst, src, expr_int(k, axis)));
}

/* A sum of f16 is one instruction with a repeat for each result, whichever axis was meant. */
static void sum_halves(Expander *x, const Stmt *call, int64_t results, int64_t terms)
{
    TileKernel *k = x->k;
    if (terms * 2 <= REPEAT_BYTES && results <= MAX_REPEATS) {
        reduce(x, call, expr_int(k, results), expr_int(k, terms), 1);
        return;
    }
    x->out = &tl_emit(x, stmt_scope(k, x->loc, "aiv"))->body;
    EMIT_CALL(x, "isa.report", expr_word(k, "illegal_operand"),
              expr_word(k, "T.reduce_sum of float16 is one WholeReduceSum, which gives at most 255 "
                           "sums of 128 elements"));
}

/* With clear=False the scalar unit saves the old results, and merges them in afterwards. */
static void reduce_into(Expander *x, const Stmt *call, const Expr *rows, const Expr *columns,
                        int axis)
{
    TileKernel *k = x->k;
    const Expr *count = axis ? rows : columns, *dst = tl_flat(x, call_arg(call, "dst"), count);
    DType wide = dtype_is_float(dst->type) ? DT_F32 : dst->type;
    Opcode merge = is_call(call, "tl.reduce_sum")   ? OP_add
                   : is_call(call, "tl.reduce_max") ? OP_max
                                                    : OP_min;
    x->out = &tl_emit(x, stmt_scope(k, x->loc, "aiv"))->body;
    Array *saved = array_new(k, "saved", SPACE_PRIVATE, wide, x->loc);
    saved->shape = EXPRS(k, count);
    tl_emit(x, stmt_buffer(k, saved));
    for (int merging = 0; merging < 2; merging++) {
        if (merging)
            reduce(x, call, rows, columns, axis);
        Stmt *loop = tl_emit(x, stmt_for(k, tl_inside(x, call), "i", count));
        const Expr *i = expr_var(k, loop->var), *old = element_of(k, saved, EXPRS(k, i));
        const Expr *result = element_of(k, dst->array, EXPRS(k, OP(k, add, dst->args.at[0], i)));
        const Expr *value = expr_cast(k, wide, result);
        block_add(k, &loop->body, stmt_new(k, STMT_STORE, loop->loc))->args =
            merging ? EXPRS(k, result, expr_op(k, merge, EXPRS(k, value, old)))
                    : EXPRS(k, old, value);
    }
}

void tl_reduce(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    int64_t rows = tl_number(k, call, call_arg(call, "rows"), "the shape of a reduction");
    int64_t columns = tl_number(k, call, call_arg(call, "columns"), "the shape of a reduction");
    int axis = call_number(k, call, "dim", -1) != 0;
    bool clears = call_number(k, call, "clear", 1);
    bool sums_halves = clears && is_call(call, "tl.reduce_sum") && call->args.at[0]->type == DT_F16;
    if (sums_halves && !axis)
        tl_note(k, call->loc, "T.reduce_sum of float16 adds adjacent elements, even with dim=0");
    if (sums_halves)
        sum_halves(x, call, axis ? rows : columns, axis ? columns : rows);
    else
        (clears ? reduce : reduce_into)(x, call, expr_int(k, rows), expr_int(k, columns), axis);
}

void tl_total(Expander *x, const Stmt *call)
{
    reduce(x, call, expr_int(x->k, 1), tl_count(x->k, call), 1);
}

void tl_row_sums(Expander *x, const Stmt *call)
{
    const Expr *rows = call_arg(call, "rows");
    const Expr *src =
        tl_rows(x, call_arg(call, "src"), rows, call_arg(call, "columns"), call_arg(call, "pitch"));
    const Expr *dst = tl_flat(x, call_arg(call, "dst"), rows);
    tl_emit_core(x, call, "reduce_sum", EXPRS(x->k, dst, src, expr_int(x->k, 1)));
}

static const Expr *dense(Expander *x, const Expr *start, const Expr *rows, const Expr *columns)
{
    return tl_rows(x, start, rows, columns, columns);
}

void tl_broadcast(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    const Expr *dst = call_arg(call, "dst"), *src = call_arg(call, "src"), *one = expr_int(k, 1);
    const Expr *to[] = {tl_last(k, &dst->extents, 1), tl_last(k, &dst->extents, 0)};
    const Expr *from[] = {tl_last(k, &src->extents, 1), tl_last(k, &src->extents, 0)};
    int64_t axis = call_number(k, call, "axis", !expr_equal(from[1], to[1]));
    if (src->extents.len == 1 && dst->extents.len > 1 && axis == 1) {
        from[0] = from[1];
        from[1] = one;
    }
    bool fits = (axis == 0 || axis == 1) && (src->extents.len == 1 || dst->extents.len > 1);
    for (int64_t d = 0; d < 2 && fits; d++)
        fits = expr_equal(from[d], to[d]) ||
               (expr_is(from[d], 1) && (d == axis || dst->extents.len == 1));
    if (!fits)
        tile_error(k, call->loc, "T.tile.broadcast cannot stretch %s to %s along one axis",
                   user_name(k, src->array->name), user_name(k, dst->array->name));
    dst = dense(x, dst, to[0], to[1]);
    src = dense(x, src, from[0], from[1]);
    tl_emit_core(x, call, "broadcast", EXPRS(k, dst, src));
}

/* Only whole squares of 16 are moved, and by the scalar unit unless there is one of 16-bit
 * elements. */
void tl_transpose(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    const Expr *src = call_arg(call, "src");
    const Expr *rows = tl_dimension(k, src, 1), *columns = tl_dimension(k, src, 0);
    const Expr *dst = dense(x, call_arg(call, "dst"), columns, rows);
    src = dense(x, src, rows, columns);
    if (expr_is(rows, FRACTAL_ROWS) && expr_is(columns, FRACTAL_ROWS) &&
        dtype_size(src->type) == 2) {
        tl_emit_core(x, call, "transpose", EXPRS(k, dst, src));
        return;
    }
    const Expr *sides[] = {rows, columns}, *at[2];
    x->loc = tl_inside(x, call);
    for (size_t d = 0; d < COUNT_OF(sides); d++) {
        const Expr *trips = OP_INT(k, mul, OP_INT(k, div, sides[d], FRACTAL_ROWS), FRACTAL_ROWS);
        Stmt *loop = tl_emit(x, stmt_for(k, x->loc, "i", trips));
        at[d] = expr_var(k, loop->var);
        x->out = &loop->body;
    }
    tl_emit(x, stmt_new(k, STMT_STORE, x->loc))->args =
        EXPRS(k, element_of(k, dst->array, EXPRS(k, at[1], at[0])),
              element_of(k, src->array, EXPRS(k, at[0], at[1])));
}

void tl_by_row(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    if (!tl_is_pto(k))
        tile_error(k, call->loc, "%s needs target=\"pto\"", tl_name(k, call));
    const Expr *dst = call_arg(call, "dst"), *src = call_arg(call, "src");
    const Expr *columns = tl_last(k, &dst->extents, 0),
               *rows = OP(k, div, region_count(k, dst), columns);
    dst = tl_rows(x, dst, rows, columns, tl_dimension(k, dst, 0));
    src = tl_rows(x, src, rows, columns, tl_dimension(k, src, 0));
    const Expr *column = dense(x, call_arg(call, "b"), rows, expr_int(k, 1));
    tl_emit_core(x, call, tl_op(call)->core, EXPRS(k, dst, src, column));
}

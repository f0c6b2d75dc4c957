/* expand_lanes.c - the T.tile calls that gather and sort, and those in the terms of an instruction.
 */
#include "frontends/tile/tilelang/expand.h"

#include <math.h>
#include <string.h>

enum { SORTED_TOGETHER = 32 };

static void set_type(const TileKernel *k, Stmt *instruction, const char *type)
{
    call_set_arg(instruction, "type", expr_word(k, type));
}

static void spread_to_blocks(Expander *x, Exprs operands)
{
    Stmt *call = tl_emit(x, stmt_call(x->k, x->loc, "isa.vbrcb", operands));
    set_type(x->k, call, dtype_size(call->args.at[0]->type) == 2 ? "b16" : "b32");
}

void tl_brcb(Expander *x, const Stmt *call)
{
    spread_to_blocks(x, EXPRS(x->k, call_arg(call, "dst"), call_arg(call, "src"),
                              call_arg(call, "dst_blk"), call_arg(call, "dst_rep"),
                              call_arg(call, "repeat")));
}

/* A row is one repeat, and meets one block of b, or of `spread` once that is filled from b. */
void tl_by_block(Expander *x, const Stmt *call)
{
    enum { BLOCKS = REPEAT_BYTES / BLOCK };
    TileKernel *k = x->k;
    const Expr *dst = call_arg(call, "dst"), *b = call_arg(call, "b"),
               *spread = call_arg(call, "spread");
    const Expr *zero = expr_int(k, 0), *one = expr_int(k, 1);
    int64_t bytes =
        tl_number(k, call, tl_bytes(k, dst->type, region_count(k, dst)), "the size of dst");
    if (bytes % ((int64_t)BLOCKS * REPEAT_BYTES))
        tile_error(k, call->loc, "%s takes a multiple of 8 rows of 256 bytes", tl_name(k, call));
    if (spread) {
        spread_to_blocks(x, EXPRS(k, spread, b, one, expr_int(k, BLOCKS),
                                  expr_int(k, bytes / REPEAT_BYTES / BLOCKS)));
        tl_hide(x, stmt_barrier(k, tl_inside(x, call), PIPE_V));
    }
    const Expr *pitch = OP_INT(k, div, tl_bytes(k, dst->type, tl_dimension(k, dst, 0)), BLOCK);
    set_type(k,
             EMIT_CALL(x, format(k->pool, "isa.v%s", tl_op(call)->core), dst, call_arg(call, "src"),
                       spread ? spread : b, expr_int(k, bytes / REPEAT_BYTES), one, one, zero,
                       pitch, pitch, one),
             dtypes[dst->type].name);
}

static Stmt *fill_lanes(Expander *x, const Expr *mask, Exprs operands)
{
    TileKernel *k = x->k;
    EMIT_CALL(x, "isa.set_vector_mask", expr_int(k, 0), mask);
    Stmt *fill = tl_emit(x, stmt_call(k, x->loc, "isa.vector_dup", operands));
    set_type(k, fill, dtypes[operands.at[0]->type].name);
    EMIT_CALL(x, "isa.set_vector_mask", expr_int(k, -1), expr_int(k, -1));
    return fill;
}

void tl_fill_lanes(Expander *x, const Stmt *call)
{
    Stmt *fill = fill_lanes(
        x, call_arg(call, "mask"),
        EXPRS(x->k, call_arg(call, "dst"), call_arg(call, "b"), call_arg(call, "repeat")));
    call_set_arg(fill, "dst_blk", call_arg(call, "dst_blk"));
    call_set_arg(fill, "dst_rep", call_arg(call, "dst_rep"));
}

static void gather(Expander *x, const Stmt *call, const Expr *offsets, const Expr *count,
                   const Expr *base)
{
    const Expr *src = call_arg(call, "src"), *dst = tl_flat(x, call_arg(call, "dst"), count);
    src = tl_flat(x, src, tl_rest(x->k, src));
    offsets = tl_retyped(x, offsets, DT_U32, count);
    tl_emit_core(x, call, "gather", EXPRS(x->k, dst, src, offsets, base));
}

void tl_gather(Expander *x, const Stmt *call)
{
    const Expr *offsets = call_arg(call, "offsets");
    gather(x, call, offsets, OP(x->k, min, tl_count(x->k, call), region_count(x->k, offsets)),
           call_arg(call, "base"));
}

/* A buffer as the pattern holds indices, which are turned into byte offsets where they lie. */
void tl_gather_mask(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    const Expr *pattern = call_arg(call, "pattern"), *src = call_arg(call, "src");
    if (pattern->kind == EXPR_REGION) {
        const Expr *count = region_count(k, pattern),
                   *indices = tl_retyped(x, pattern, DT_S32, count);
        tl_emit(x, CALL(k, tl_inside(x, call), "mul", indices, indices,
                        expr_int(k, dtype_size(src->type))));
        gather(x, call, pattern, count, NULL);
        return;
    }
    int choice = call_choice(k, call, "pattern", "P1111 P0101 P1010 P0001 P0010 P0100 P1000", 0);
    const Expr *count =
        expr_round_up(k, region_count(k, src), REPEAT_BYTES / dtype_size(src->type));
    const Expr *dst = tl_flat(x, call_arg(call, "dst"),
                              OP_INT(k, div, count,
                                     choice == 0   ? 1
                                     : choice <= 2 ? 2
                                                   : 4));
    src = tl_flat(x, src, count);
    tl_emit_core(x, call, "gather_mask",
                 EXPRS(k, dst, src, tl_word(k, "all even odd first second third fourth", choice)));
}

/* A source of f32 is padded with -inf where it lies. */
static void pad_for_sorting(Expander *x, const Stmt *call, const Expr *count, const Expr *all)
{
    enum { LANES = BLOCK / sizeof(float) };
    TileKernel *k = x->k;
    Array *src = tl_retyped(x, call_arg(call, "src"), DT_F32, all)->array;
    const Expr *lowest = expr_float(k, -(double)INFINITY), *used = OP_INT(k, rem, count, LANES);
    const Expr *next = expr_round_up(k, count, LANES), *one = expr_int(k, 1);
    x->loc = tl_inside(x, call);
    EMIT_CALL(x, "fill", region_of(k, src, EXPRS(k, next), EXPRS(k, OP(k, sub, all, next))),
              lowest);
    Block *out = x->out;
    x->out = &tl_emit(x, stmt_if(k, x->loc, used))->body;
    fill_lanes(
        x, OP(k, sub, expr_int(k, 1 << LANES), OP(k, shl, one, used)),
        EXPRS(k, region_of(k, src, EXPRS(k, OP(k, sub, count, used)), EXPRS(k, expr_int(k, LANES))),
              lowest));
    x->out = out;
    x->loc = call->loc;
}

/* The top pairs come in whole blocks. */
void tl_sort(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    const Expr *src = call_arg(call, "src"), *top = call_arg(call, "top"),
               *count = tl_count(k, call);
    const Expr *all = expr_round_up(k, top ? region_count(k, src) : count, SORTED_TOGETHER);
    const Expr *dst =
        tl_flat(x, call_arg(call, "dst"),
                top ? tl_padded(k, src->type, OP_INT(k, mul, top, 2)) : OP_INT(k, mul, all, 2));
    if (src->type == DT_F32 && !expr_equal(count, all))
        pad_for_sorting(x, call, count, all);
    src = tl_flat(x, src, count);
    tl_emit_core(x, call, tl_op(call)->core, EXPRS(k, dst, src));
}

void tl_init_sort(Expander *x, const Stmt *call)
{
    enum { LANES = REPEAT_BYTES / sizeof(float) };
    TileKernel *k = x->k;
    const Expr *count = OP_INT(k, mul, OP_INT(k, div, call_arg(call, "reserved"), LANES), LANES);
    const Expr *dst = tl_retyped(x, call_arg(call, "dst"), DT_F32, count);
    EMIT_CALL(x, "init_sort_buf", dst);
}

/* The core operation has operands of the same names. */
void tl_same(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    Stmt *core = stmt_call(k, x->loc, tl_op(call)->core, (Exprs){0});
    TileOperand operand;
    for (size_t i = 0; i < call->args.len && tile_operand(call->op, i, &operand); i++) {
        const Expr *arg = call->args.at[i];
        const char *name = pool_copy(k->pool, operand.name, (size_t)operand.length);
        if (!arg || strcmp(name, "tmp") == 0)
            continue;
        if (arg->kind == EXPR_WORD)
            arg = tl_word(k, "value_index index_value value index",
                          call_choice(k, call, name,
                                      "ORDER_VALUE_INDEX ORDER_INDEX_VALUE "
                                      "ORDER_ONLY_VALUE ORDER_ONLY_INDEX",
                                      0));
        call_set_arg(core, name,
                     arg->kind == EXPR_REGION ? tl_flat(x, arg, region_count(k, arg)) : arg);
    }
    tl_lend_tmp(x, tl_emit(x, core), call);
}

#include "frontends/tile/tilelang/expand.h"

#include "frontends/tile/tilelang/passes.h"

#include <string.h>

Stmt *tl_emit(Expander *x, Stmt *stmt)
{
    return block_add(x->k, x->out, stmt);
}

const Expr *tl_let(Expander *x, const char *name, const Expr *value)
{
    if (value->kind == EXPR_CONSTANT)
        return value;
    return expr_var(x->k, tl_emit(x, stmt_let(x->k, x->loc, name, value))->var);
}

uint32_t tl_inside(Expander *x, const Stmt *call)
{
    return tile_made_loc(x->k, call->loc, format(x->k->pool, "inside %s", tl_name(x->k, call)));
}

void tl_hide(Expander *x, Stmt *sync)
{
    if (!tile_is_scheduled(x->k))
        tl_emit(x, sync);
}

void tl_hand_over(Expander *x, const Stmt *call, Pipe from, Pipe to, int64_t id)
{
    TileKernel *k = x->k;
    tl_hide(x, stmt_flag(k, tl_inside(x, call), OP_set_flag, from, to, expr_int(k, id)));
    tl_hide(x, stmt_flag(k, tl_inside(x, call), OP_wait_flag, from, to, expr_int(k, id)));
}

const Expr *tl_retyped(Expander *x, const Expr *start, DType type, const Expr *count)
{
    Array *view = array_view(x->k, start, type, EXPRS(x->k, count), x->loc);
    tl_emit(x, stmt_buffer(x->k, view));
    return region_whole(x->k, view);
}

const Expr *tl_flat(Expander *x, const Expr *start, const Expr *count)
{
    return start->args.len == 1 ? tl_resized(x->k, start, EXPRS(x->k, count))
                                : tl_retyped(x, start, start->type, count);
}

const Expr *tl_rows(Expander *x, const Expr *start, const Expr *rows, const Expr *columns,
                    const Expr *pitch)
{
    TileKernel *k = x->k;
    Array *view = array_view(k, start, start->type, EXPRS(k, rows, columns), x->loc);
    if (!expr_equal(pitch, columns))
        view->strides = EXPRS(k, pitch, expr_int(k, 1));
    tl_emit(x, stmt_buffer(k, view));
    return region_whole(k, view);
}

const Expr *tl_padded(const TileKernel *k, DType type, const Expr *count)
{
    return expr_round_up(k, count, BLOCK * 8 / dtypes[type].bits);
}

void tl_lend_tmp(Expander *x, Stmt *core, const Stmt *call)
{
    TileKernel *k = x->k;
    int64_t needed = core->op->scratch ? core->op->scratch(k, core) : 0;
    if (needed == 0 || tile_is_scheduled(k))
        return;
    const Expr *tmp = call_arg(call, "tmp");
    if (tmp && array_bytes(k, tmp->array) >= needed) {
        call_set_arg(core, "tmp", region_whole(k, tmp->array));
        return;
    }
    if (!x->scratch)
        x->scratch = tl_temporary(k, "scratch", DT_U8, EXPRS(k, expr_int(k, needed)), x->loc);
    if (array_bytes(k, x->scratch) < needed)
        x->scratch->shape = EXPRS(k, expr_int(k, needed));
    call_set_arg(core, "tmp", region_whole(k, x->scratch));
}

static void signal_cores(Expander *x, const char *pipe, int64_t mode, int64_t id)
{
    TileKernel *k = x->k;
    EMIT_CALL(x, "isa.ffts_cross_core_sync", expr_word(k, pipe), expr_int(k, mode),
              expr_int(k, id));
}

static void await_cores(Expander *x, int64_t id)
{
    EMIT_CALL(x, "isa.wait_flag_dev", expr_int(x->k, id));
}

/* The vector cores report to their cube core, the cube cores meet, and each releases its own. */
void tl_sync_all(Expander *x, const Stmt *call)
{
    enum { CUBES_MET = 11, VECTORS_READY = 12, RELEASED = 13 };
    TileKernel *k = x->k;

    x->loc = tl_inside(x, call);
    tl_emit(x, stmt_barrier(k, x->loc, PIPE_ALL));
    Stmt *cube = tl_emit(x, stmt_scope(k, x->loc, "aic"));
    Stmt *vector = tl_emit(x, stmt_scope(k, x->loc, "aiv"));
    x->out = &cube->body;
    await_cores(x, VECTORS_READY);
    signal_cores(x, "FIX", 0, CUBES_MET);
    await_cores(x, CUBES_MET);
    signal_cores(x, "MTE3", 2, RELEASED);
    x->out = &vector->body;
    signal_cores(x, "MTE3", 2, VECTORS_READY);
    await_cores(x, RELEASED);
}

void tl_cross_set(Expander *x, const Stmt *call)
{
    EMIT_CALL(x, "isa.ffts_cross_core_sync", call_arg(call, "pipe"),
              expr_int(x->k, call_number(x->k, call, "mode", 2)), call_arg(call, "id"));
}

void tl_cross_wait(Expander *x, const Stmt *call)
{
    EMIT_CALL(x, "isa.wait_flag_dev", call_arg(call, "id"));
}

void tl_deq_scale(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    EMIT_CALL(x, "isa.set_deqscale",
              expr_bits(k, DT_U16, expr_cast(k, DT_F16, call_arg(call, "scale"))));
}

/* Copies the format up to the end of its next conversion, which is returned; or all, and NULL. */
static const char *next_conversion(const char **format, Text *out)
{
    const char *at = strchr(*format, '%');
    while (at && at[1] == '%')
        at = strchr(at + 2, '%');
    size_t length = at ? (size_t)(at - *format) : strlen(*format);
    text_append(out, *format, length);
    *format += length;
    if (at)
        *format += 1 + strspn(at + 1, "-+ #0123456789.hlz");
    *format += **format != '\0';
    return at;
}

/* A string becomes part of the format, and a buffer is its address. */
void tl_print(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    const char *rest = call->args.at[0]->word;
    Text text = {.pool = k->pool};
    Exprs args = EXPRS(k, call->args.at[0]);
    for (size_t i = 1; i < call->args.len; i++) {
        const Expr *arg = call->args.at[i];
        const char *conversion = next_conversion(&rest, &text);
        if (!conversion)
            break;
        if (arg->kind == EXPR_WORD) {
            for (const char *c = arg->word; *c; c++)
                text_append(&text, *c == '%' ? "%%" : c, *c == '%' ? 2 : 1);
            continue;
        }
        text_append(&text, conversion, (size_t)(rest - conversion));
        vec_push(k->pool, &args,
                 arg->kind == EXPR_REGION    ? expr_cast(k, DT_U32, region_address(k, arg))
                 : dtype_is_float(arg->type) ? expr_cast(k, DT_F64, arg)
                                             : arg);
    }
    text_puts(&text, rest);
    args.at[0] = expr_word(k, text_string(&text));
    if (args.len > ops[OP_print].form->count)
        tile_unsupported(k, call->loc, "T.printf of more than %u numbers",
                         ops[OP_print].form->count - 1);
    tl_emit(x, stmt_call(k, x->loc, "isa.print", args));
}

void tl_dump(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    const Expr *src = call_arg(call, "src");
    const char *space = space_name(k, src->array->space);
    if (x->core == CORE_KINDS && tl_side(call) != CORE_KINDS)
        x->out = &tl_emit(x, stmt_scope(k, x->loc, core_kind_name(tl_side(call))))->body;
    EMIT_CALL(x, "isa.print",
              expr_word(k, format(k->pool, "DumpTensor: desc=%%u, %s in %s\n",
                                  user_name(k, src->array->name), space)),
              call_arg(call, "label"));
    Stmt *dump = EMIT_CALL(x, "isa.dump", expr_word(k, space), src, call_arg(call, "count"));
    call_set_arg(dump, "type", expr_word(k, dtypes[src->type].name));
}

void tl_clean_cache(Expander *x, const Stmt *call)
{
    TileKernel *k = x->k;
    int lines = call_choice(k, call, "lines", "SINGLE_CACHE_LINE ENTIRE_DATA_CACHE", 0);
    int kind = call_choice(k, call, "kind",
                           "CACHELINE_ALL CACHELINE_UB CACHELINE_OUT CACHELINE_ATOMIC", 0);
    EMIT_CALL(x, "isa.dcci", call_arg(call, "dst"), expr_int(k, lines), expr_int(k, kind));
}

typedef struct {
    TileKernel *k;
    const Array *old;
    Array *new;
} Renaming;

static const Expr *renamed(void *context, const Expr *node)
{
    const Renaming *r = context;
    return node->array == r->old ? expr_access(r->k, node->kind, r->new, node->args, node->extents)
                                 : node;
}

/* To the end of the block, the name stands for the other buffer. The passes knew nothing of it. */
static void reinterpret(Expander *x, const Stmt *call, Block rest)
{
    const Array *dst = call_arg(call, "dst")->array;
    Array *view = array_view(x->k, call_arg(call, "src"), dst->type, dst->shape, call->loc);
    view->layout = dst->layout;
    tl_emit(x, stmt_buffer(x->k, view));
    block_map(x->k, &rest, renamed, &(Renaming){x->k, dst, view});
}

static bool is_cube_memory(Space space)
{
    return space == MEM_L1 || space == MEM_L0A || space == MEM_L0B || space == MEM_L0C;
}

/* Ascend C's functions return at once on the wrong kind of core. */
static bool is_idle(const Expander *x, const Stmt *stmt)
{
    if (stmt->kind == STMT_STORE)
        return x->core == CORE_AIC && stmt->args.at[0]->array->space == MEM_UB;
    if (!tl_op(stmt) || tl_side(stmt) == CORE_KINDS || is_call(stmt, "tl.printf"))
        return false;
    CoreKind core = stmt->op->pipe == PIPE_V ? CORE_AIV : tl_side(stmt);
    return x->core != CORE_KINDS && core != x->core;
}

static void expand_call(Expander *x, const Stmt *call)
{
    for (size_t i = 0; call->op->pipe == PIPE_V && i < call->args.len; i++) {
        const Array *array = call_access(call, i) ? call->args.at[i]->array : NULL;
        if (array && array->space != MEM_UB && tl_op(call)->expand != tl_clean_cache)
            tile_error(x->k, call->loc, "%s works on UB, but %s is in %s", tl_name(x->k, call),
                       user_name(x->k, array->name), space_name(x->k, array->space));
    }
    tl_op(call)->expand(x, call);
}

static void expand_block(Expander *x, Block *block, CoreKind core)
{
    TileKernel *k = x->k;
    Block old = *block;
    *block = (Block){0};
    for (size_t i = 0; i < old.len; i++) {
        Stmt *stmt = old.at[i];
        CoreKind own = is_scope(stmt, "aic") ? CORE_AIC : is_scope(stmt, "aiv") ? CORE_AIV : core;
        bool is_dead = core != CORE_KINDS && own != core;
        expand_block(x, &stmt->body, own);
        expand_block(x, &stmt->other, own);
        x->out = block;
        x->loc = stmt->loc;
        x->core = core;
        if (stmt->kind == STMT_STORE && is_cube_memory(stmt->args.at[0]->array->space))
            tl_note(k, stmt->loc,
                    "this is taken to do nothing, as the scalar unit reaches only UB and GM");
        else if (is_dead || is_idle(x, stmt))
            tl_note(k, stmt->loc,
                    format(k->pool, "this does nothing, as it is left to a %s core",
                           core == CORE_AIV ? "vector" : "cube"));
        else if (is_call(stmt, "tl.reinterpretcast"))
            reinterpret(x, stmt, (Block){old.at + i + 1, old.len - i - 1, 0});
        else if (tl_op(stmt))
            expand_call(x, stmt);
        else
            tl_emit(x, stmt);
    }
}

/* Copies fill whole blocks and fractals, and it is no overflow while they stay in a buffer's room.
 */
static void widen_to_room(TileKernel *k, Array *buffer)
{
    Array padded = *buffer;
    if (is_cube_memory(buffer->space) && buffer->layout == LAYOUT_ND && buffer->shape.len > 1)
        padded.layout = buffer->space == MEM_L0B ? LAYOUT_ZN : LAYOUT_NZ;
    int64_t room = tl_room(k, &padded);
    if (room > (int64_t)round_up((uint64_t)array_bytes(k, buffer), BLOCK))
        tl_rehouse(k, buffer, EXPRS(k, expr_int(k, room * 8 / dtypes[buffer->type].bits)));
}

void tl_expand(TileKernel *k)
{
    Arrays storage = kernel_storage(k);
    Expander x = {k, .bounds = bounds_of(k)};
    expand_block(&x, &k->body, CORE_KINDS);
    vec_each (buffer, &storage)
        if (array_is_on_chip(*buffer))
            widen_to_room(k, *buffer);
    Array *added[] = {x.scratch, x.stage[0], x.stage[1]};
    for (size_t i = 0; i < COUNT_OF(added); i++)
        if (added[i])
            tl_declare(k, added[i]);
}

#include "frontends/tile/ops/copy.h"

#include "frontends/lib/transfer.h"
#include "frontends/lib/vector.h"
#include "frontends/tile/ops/nest.h"
#include "frontends/tile/ops/tables.h"

void refuse_copy(const Lowering *l, const Stmt *call, const char *what)
{
    tile_error(l->k, l->loc, "a copy from %s to %s on the %s cannot %s",
               space_name(l->k, space_of(call, SRC)), space_name(l->k, space_of(call, DST)),
               l->k->family->name, what);
}

void refuse_conversion(const Lowering *l, const Stmt *call)
{
    refuse_copy(l, call,
                format(l->k->pool, "turn %s into %s", dtypes[call->args.at[SRC]->type].name,
                       dtypes[call->args.at[DST]->type].name));
}

void allow_options(const Lowering *l, const Stmt *call, const char *words)
{
    TileOperand operand;
    for (size_t i = SRC + 1; tile_operand(call->op, i, &operand); i++) {
        const Expr *arg = call->args.at[i];
        if (arg && !expr_is(arg, 0) && word_index(words, operand.name, (size_t)operand.length) < 0)
            refuse_copy(l, call, format(l->k->pool, "take %.*s", operand.length, operand.name));
    }
}

void need_no_conversion(const Lowering *l, const Stmt *call)
{
    if (call->args.at[DST]->type != call->args.at[SRC]->type)
        refuse_conversion(l, call);
}

void copy_atomically(Lowering *l, const Stmt *call, void (*copy)(Lowering *, const Stmt *))
{
    int atomic = call_choice(l->k, call, "atomic", "add max min", -1);
    if (atomic < 0) {
        copy(l, call);
        return;
    }
    DType type = call->args.at[DST]->type;
    if (!op_takes_types(OP_set_atomic, type, type))
        refuse_copy(l, call, format(l->k->pool, "be atomic for %s", dtypes[type].name));
    Operand begun = atomics_begin(l->c, (AtomicOp)atomic, type);
    copy(l, call);
    atomics_end(l->c, begun);
}

static void copy_to_ub(const Slab *s, const void *context)
{
    (void)context;
    DType type = s->call->args.at[DST]->type;
    const Expr *pad = call_arg(s->call, "pad");
    Operand bits = pad ? lower_as(s->l, pad, type) : number(0);
    if (dtypes[type].bits == 64 && !(is_known(bits) && bits.value >> 32 == (uint32_t)bits.value))
        refuse_copy(s->l, s->call, "pad with 64 bits, unless both halves are the same");
    transfer_to_ub(s->l->c, type, s->grid, s->rows[DST], s->rows[SRC], pad ? &bits : NULL);
}

static void copy_from_ub(const Slab *s, const void *context)
{
    (void)context;
    transfer_from_ub(s->l->c, s->call->args.at[DST]->type, s->grid, s->rows[DST], s->rows[SRC]);
}

static Operand has_whole_blocks(const Slab *s)
{
    Operand bytes = code_bytes(s->l->c, s->grid.columns, s->call->args.at[DST]->type);
    return code_is_multiple(s->l->c, bytes, BLOCK);
}

static void copy_within_ub(const Slab *s, const void *context)
{
    (void)context;
    enum { F16_ONE = 0x3c00 };
    Coder *c = s->l->c;
    DType to = s->call->args.at[DST]->type, from = s->call->args.at[SRC]->type;
    if (to != from && !op_takes_types(OP_vconv, to, from))
        refuse_conversion(s->l, s->call);
    if (to == DT_F16 && from == DT_S32)
        EMIT(c->b, OP_set_deqscale, DT_NONE, number(F16_ONE));
    if (to == from && is_known_as(has_whole_blocks(s), 1))
        transfer_blocks(c, OP_copy_ubuf_to_ubuf, to, s->grid, s->rows[DST], s->rows[SRC]);
    else
        vec_convert(c, to, from, s->grid, s->rows[DST], s->rows[SRC]);
}

static void copy_to_l1(const Slab *s, const void *context)
{
    (void)context;
    Coder *c = s->l->c;
    DType type = s->call->args.at[DST]->type;
    Operand in_blocks =
        code_and(c, has_whole_blocks(s), code_is_multiple(c, s->rows[SRC].stride, BLOCK));
    CODE_IF (c, in_blocks)
        transfer_blocks(c, OP_copy_gm_to_cbuf, type, s->grid, s->rows[DST], s->rows[SRC]);
    CODE_UNLESS (c, in_blocks)
        transfer_to_l1(c, type, s->grid, s->rows[DST], number(BLOCK), s->rows[SRC]);
}

static void copy_from_l1(const Slab *s, const void *context)
{
    (void)context;
    Coder *c = s->l->c;
    Operand is_whole = has_whole_blocks(s);
    if (is_known_as(is_whole, 0))
        refuse_copy(s->l, s->call, "move rows that are not multiples of 32 bytes");
    CODE_UNLESS (c, is_whole)
        code_report(c, "illegal_operand", "rows of {} elements from L1 are not whole blocks",
                    s->grid.columns, number(0));
    transfer_blocks(c, OP_copy_cbuf_to_gm, s->call->args.at[DST]->type, s->grid, s->rows[DST],
                    s->rows[SRC]);
}

static void copy_to_table(const Slab *s, const void *context)
{
    (void)context;
    Coder *c = s->l->c;
    DType to = s->call->args.at[DST]->type, from = s->call->args.at[SRC]->type;
    bool is_bias = space_of(s->call, DST) == MEM_BT;
    bool converts = is_bias && to == DT_F32 && from == DT_F16;
    if (!converts)
        need_no_conversion(s->l, s->call);
    Operand units = code_ceil_div(c, code_bytes(c, s->grid.columns, from),
                                  space_alignment(space_of(s->call, DST)));
    CODE_FOR (c, row, number(0), s->grid.rows, number(1)) {
        Operand dst = rows_from(c, s->rows[DST], row.index, number(0)).address;
        Operand src = rows_from(c, s->rows[SRC], row.index, number(0)).address;
        if (is_bias)
            EMIT(c->b, OP_copy_cbuf_to_bt, DT_NONE, dst, src, number(converts), number(1), units);
        else
            EMIT(c->b, OP_copy_cbuf_to_fbuf, DT_NONE, dst, src, number(1), units);
    }
}

static void copy_as_rows(Lowering *l, const Stmt *call)
{
    static const struct {
        Space to, from;
        NestBody *body;
        const char *options;
        bool converts;
    } paths[] = {
        {MEM_UB, MEM_GM, copy_to_ub, "pad", false}, {MEM_GM, MEM_UB, copy_from_ub, "atomic", false},
        {MEM_UB, MEM_UB, copy_within_ub, "", true}, {MEM_L1, MEM_GM, copy_to_l1, "", false},
        {MEM_GM, MEM_L1, copy_from_l1, "", false},  {MEM_BT, MEM_L1, copy_to_table, "", true},
        {MEM_FB, MEM_L1, copy_to_table, "", true},
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i].to != space_of(call, DST) || paths[i].from != space_of(call, SRC))
            continue;
        allow_options(l, call, paths[i].options);
        if (!paths[i].converts)
            need_no_conversion(l, call);
        Nest nest = {.regions = {call->args.at[DST], call->args.at[SRC]}};
        nest_line_up(l->k, call, &nest);
        nest_need_aligned(l->k, call, &nest);
        nest_run(l, call, &nest, paths[i].body, NULL);
        return;
    }
    refuse_copy(l, call, "be made");
}

static void copy_on_its_path(Lowering *l, const Stmt *call)
{
    if (!copy_as_matrices(l, call))
        copy_as_rows(l, call);
}

static void lower_copy(Lowering *l, const Stmt *call)
{
    copy_atomically(l, call, copy_on_its_path);
}

const TileOp copy_ops[] = {
    {"copy", "dst:w src:r relu:v? transpose:v? pad:v? atomic:k? unit_flag:v? scale:x?",
     PIPE_BY_PATH, lower_copy, 0, NULL},
    {"mma", "c:u a:r b:r init:v bias:r? unit_flag:v?", PIPE_M, lower_mma, 0, NULL},
    {0},
};

#include "frontends/tile/ops/elementwise.h"

#include "frontends/lib/arrange.h"
#include "frontends/lib/functions.h"
#include "frontends/lib/transfer.h"
#include "frontends/tile/ops/tables.h"

Nest nest_of_sources(const TileKernel *k, const Stmt *call, size_t sources, bool repeats)
{
    Nest nest = {.repeats = repeats};
    for (size_t i = 0; i <= sources; i++)
        nest.regions[i] = is_value(call, i) ? NULL : call->args.at[i];
    nest_line_up(k, call, &nest);
    return nest;
}

void run_in_ub(Lowering *l, const Stmt *call, const Nest *nest, NestBody *body, const void *context)
{
    need_ub(l->k, call);
    nest_need_aligned(l->k, call, nest);
    nest_run(l, call, nest, body, context);
}

void run_plain(Lowering *l, const Stmt *call, size_t sources, NestBody *body, const void *context)
{
    Nest nest = nest_of_sources(l->k, call, sources, false);
    run_in_ub(l, call, &nest, body, context);
}

void need_source_types(const Lowering *l, const Stmt *call, size_t sources, const char *types)
{
    need_type(l->k, call, type_of(call), types);
    for (size_t i = 1; i <= sources; i++)
        need_same_type(l->k, call, call->args.at[DST], call->args.at[i]);
}

Operand typed_number(Lowering *l, DType type, double value)
{
    return lower_as(l, expr_float(l->k, value), type);
}

Grid as_lanes(const Slab *s, DType lane)
{
    Coder *c = s->l->c;
    if (dtypes[lane].bits == dtypes[type_of(s->call)].bits)
        return s->grid;
    Operand bytes = code_bytes(c, s->grid.columns, type_of(s->call));
    return (Grid){s->grid.rows, code_ceil_div(c, bytes, dtype_size(lane))};
}

static void apply(const Slab *s, const void *op)
{
    vec_apply(s->l->c, *(const VecOp *)op, s->grid, s->rows);
}

static void apply_to_bits(const Slab *s, const void *op)
{
    vec_apply(s->l->c, *(const VecOp *)op, as_lanes(s, DT_U16), s->rows);
}

Rows source_rows(const Slab *s, size_t i, const Expr *arg, Scratch *scratch)
{
    if (s->nest->regions[i])
        return s->rows[i];
    Coder *c = s->l->c;
    DType type = type_of(s->call);
    return vec_constant(c, type, scratch_take(c, scratch, number(BLOCK)),
                        lower_as(s->l, arg, type));
}

/* The instruction that has the call's value as its scalar; OP_COUNT if there is none. */
static Opcode scalar_form(const Stmt *call)
{
    if (is_value(call, A) == is_value(call, B))
        return OP_COUNT;
    switch (call->op->variant) {
    case OP_vadd:
        return OP_vadds;
    case OP_vsub:
        return is_value(call, B) ? OP_vadds : OP_COUNT;
    case OP_vmul:
        return OP_vmuls;
    case OP_vmax:
        return OP_vmaxs;
    case OP_vmin:
        return OP_vmins;
    default:
        return OP_COUNT;
    }
}

int64_t value_scratch(const Stmt *call)
{
    return (int64_t)BLOCK * (is_value(call, A) + is_value(call, B));
}

static int64_t binary_scratch(const TileKernel *k, const Stmt *call)
{
    Nest nest = nest_of_sources(k, call, 2, true);
    int64_t spread = nest_is_column(&nest, A) || nest_is_column(&nest, B)
                         ? spread_scratch(k, call->args.at[DST])
                         : 0;
    return spread + (scalar_form(call) == OP_COUNT ? value_scratch(call) : 0);
}

static Operand negated(Lowering *l, DType type, Operand bits)
{
    uint64_t sign = (uint64_t)1 << (dtypes[type].bits - 1);
    if (dtype_is_float(type))
        return code_binary(l->c, OP_xor, bits, constant(sign));
    return code_and(l->c, code_sub(l->c, number(0), bits), constant(2 * sign - 1));
}

static void binary(const Slab *s, const void *context)
{
    (void)context;
    Lowering *l = s->l;
    const Stmt *call = s->call;
    Scratch scratch = lower_scratch(l, call);
    VecOp op = {.op = (Opcode)call->op->variant, type_of(call)};
    Rows rows[3] = {s->rows[DST]};
    unsigned column = nest_is_column(s->nest, A) ? A : nest_is_column(s->nest, B) ? B : 0;
    if (scalar_form(call) == OP_COUNT) {
        rows[A] = source_rows(s, A, call->args.at[A], &scratch);
        rows[B] = source_rows(s, B, call->args.at[B], &scratch);
    } else {
        size_t value = is_value(call, A) ? A : B;
        op.scalar = lower_as(l, call->args.at[value], op.type);
        op.scalar = op.op == OP_vsub ? negated(l, op.type, op.scalar) : op.scalar;
        op.op = scalar_form(call);
        rows[A] = s->rows[A + B - value];
        column = column ? A : 0;
    }
    op.type = op.op == OP_vand || op.op == OP_vor ? DT_U16 : op.type;
    if (column)
        vec_apply_spread(l->c, op, as_lanes(s, op.type), rows, column, type_of(call), scratch);
    else
        vec_apply(l->c, op, as_lanes(s, op.type), rows);
}

static void lower_binary(Lowering *l, const Stmt *call)
{
    Opcode op = (Opcode)call->op->variant;
    Nest nest = nest_of_sources(l->k, call, 2, true);
    bool spreads = nest_is_column(&nest, A) || nest_is_column(&nest, B);
    const char *integers = spreads ? "s16 u16 s32 u32" : INTEGER_TYPES;
    need_source_types(l, call, 2, op == OP_vand || op == OP_vor ? integers : ops[op].types);
    if (nest_is_column(&nest, A) && nest_is_column(&nest, B))
        tile_error(l->k, l->loc, "only one operand of %s can be a repeated column", call->op->name);
    run_in_ub(l, call, &nest, binary, NULL);
}

static void lower_shift(Lowering *l, const Stmt *call)
{
    VecOp op = {.op = (Opcode)call->op->variant, type_of(call)};
    need_source_types(l, call, 1, ops[op.op].types);
    if (is_value(call, A) || !is_value(call, B))
        tile_error(l->k, l->loc, "%s shifts a region by one value", call->op->name);
    op.scalar = lower_index(l, call->args.at[B]);
    run_plain(l, call, 1, apply, &op);
}

static void lower_unary(Lowering *l, const Stmt *call)
{
    VecOp op = {.op = (Opcode)call->op->variant, type_of(call)};
    need_source_types(l, call, 1, ops[op.op].types);
    run_plain(l, call, 1, apply, &op);
}

static void lower_not(Lowering *l, const Stmt *call)
{
    need_source_types(l, call, 1, INTEGER_TYPES);
    run_plain(l, call, 1, apply_to_bits, &(VecOp){.op = OP_vnot, DT_U16});
}

static void lower_neg(Lowering *l, const Stmt *call)
{
    need_source_types(l, call, 1, ARITHMETIC_TYPES);
    run_plain(l, call, 1, apply,
              &(VecOp){OP_vmuls, type_of(call), .scalar = typed_number(l, type_of(call), -1)});
}

static void lower_relu(Lowering *l, const Stmt *call)
{
    need_source_types(l, call, 1, ARITHMETIC_TYPES);
    Opcode op = type_of(call) == DT_S16 ? OP_vmaxs : OP_vrelu;
    run_plain(l, call, 1, apply, &(VecOp){op, type_of(call), .scalar = number(0)});
}

static void need_pair(const Lowering *l, const Stmt *call, VecOp op)
{
    if (!op_takes_types(op.op, op.type, op.from))
        tile_error(l->k, l->loc, "the %s has no %s from %s to %s", l->k->family->name,
                   call->op->name, dtypes[op.from].name, dtypes[op.type].name);
}

/* leaky_relu, axpy and mul_add_dst. */
static void lower_mixed(Lowering *l, const Stmt *call)
{
    VecOp op = {.op = (Opcode)call->op->variant, type_of(call), call->args.at[A]->type};
    need_pair(l, call, op);
    need_same_type(l->k, call, call->args.at[A], call->args.at[B]);
    if (is_value(call, B))
        op.scalar = lower_as(l, call->args.at[B], op.from);
    run_plain(l, call, 2, apply, &op);
}

static void copy(const Slab *s, const void *context)
{
    (void)context;
    vec_copy(s->l->c, type_of(s->call), s->grid, s->rows[DST], s->rows[A]);
}

static void lower_cast(Lowering *l, const Stmt *call)
{
    VecOp op = {.op = OP_vconv, type_of(call), call->args.at[A]->type};
    op.option = (unsigned)call_choice(l->k, call, "mode", ROUNDING_WORDS, ROUND_NONE);
    if (op.type == op.from && op.option == ROUND_NONE) {
        run_plain(l, call, 1, copy, NULL);
        return;
    }
    need_pair(l, call, op);
    op.option = call_arg(call, "mode") ? op.option : nearest_rounding(op.type, op.from);
    if (call_arg(call, "scale"))
        EMIT(l->b, OP_set_deqscale, DT_NONE, lower_as(l, call_arg(call, "scale"), DT_F16));
    run_plain(l, call, 1, apply, &op);
}

static void clamp(const Slab *s, const void *context)
{
    (void)context;
    const Expr *low = call_arg(s->call, "low"), *high = call_arg(s->call, "high");
    Coder *c = s->l->c;
    DType type = type_of(s->call);
    if (low)
        vec_apply(c, (VecOp){OP_vmaxs, type, .scalar = lower_as(s->l, low, type)}, s->grid,
                  s->rows);
    if (low && high)
        vec_order(c);
    if (high)
        VEC_APPLY(c, ((VecOp){OP_vmins, type, .scalar = lower_as(s->l, high, type)}), s->grid,
                  s->rows[DST], s->rows[low ? DST : A]);
}

static void lower_clamp(Lowering *l, const Stmt *call)
{
    need_source_types(l, call, 1, ARITHMETIC_TYPES);
    run_plain(l, call, 1, call_arg(call, "low") || call_arg(call, "high") ? clamp : copy, NULL);
}

static void fill(const Slab *s, const void *context)
{
    (void)context;
    DType type = type_of(s->call);
    Operand bits = lower_as(s->l, s->call->args.at[A], type);
    Space space = s->call->args.at[DST]->array->space;
    if (space == MEM_UB)
        vec_fill(s->l->c, type, s->grid, s->rows[DST], bits);
    else
        transfer_fill(s->l->c, (Memory)space, type, s->grid, s->rows[DST], bits);
}

static void lower_fill(Lowering *l, const Stmt *call)
{
    Space space = call->args.at[DST]->array->space;
    if (space != MEM_UB && space != MEM_L1 && space != MEM_L0A && space != MEM_L0B)
        tile_error(l->k, l->loc, "no instruction fills %s", space_name(l->k, space));
    if (space != MEM_UB)
        need_type(l->k, call, type_of(call), WORD_TYPES " s4 s8 u8 e4m3 e5m2 hif8 e8m0 e2m1 e1m2");
    Nest nest = nest_of_sources(l->k, call, 0, false);
    nest_need_aligned(l->k, call, &nest);
    nest_run(l, call, &nest, fill, NULL);
}

static Nest compare_nest(const TileKernel *k, const Stmt *call)
{
    const Expr *const *args = call->args.at;
    Nest nest = {{args[DST], args[A], region_or_null(args[B])}, .mask = args[DST]};
    nest_line_up(k, call, &nest);
    return nest;
}

static int64_t comparing_scratch(const TileKernel *k, const Stmt *call)
{
    Nest nest = compare_nest(k, call);
    DType type = call->args.at[A]->type;
    int64_t columns;
    bool is_whole =
        expr_is_number(nest_columns(&nest)->extent, &columns) && columns % vec_lanes(type) == 0;
    return is_whole ? 0 : compare_scratch(type);
}

static void compare(const Slab *s, const void *op)
{
    vec_compare(s->l->c, *(const VecOp *)op, s->grid, s->rows, lower_scratch(s->l, s->call));
}

static void lower_compare(Lowering *l, const Stmt *call)
{
    static const Opcode tests[][2] = {{OP_vcmpv_lt, OP_vcmpvs_lt}, {OP_vcmpv_gt, OP_vcmpvs_gt},
                                      {OP_vcmpv_eq, OP_vcmpvs_eq}, {OP_vcmpv_le, OP_vcmpvs_le},
                                      {OP_vcmpv_ge, OP_vcmpvs_ge}, {OP_vcmpv_ne, OP_vcmpvs_ne}};
    int mode = call_choice(l->k, call, "mode", "lt gt eq le ge ne", 0);
    VecOp op = {.op = tests[mode][is_value(call, B)], call->args.at[A]->type};
    need_type(l->k, call, op.type, ops[op.op].types);
    need_same_type(l->k, call, call->args.at[A], call->args.at[B]);
    if (is_value(call, B))
        op.scalar = lower_as(l, call->args.at[B], op.type);
    Nest nest = compare_nest(l->k, call);
    run_in_ub(l, call, &nest, compare, &op);
}

static int64_t select_scratch(const TileKernel *k, const Stmt *call)
{
    int64_t blocks = !call_number(k, call, "cyclic", 0) + !is_region(call_arg(call, "a")) +
                     !is_region(call_arg(call, "b"));
    return blocks * BLOCK;
}

static void selection(const Slab *s, const void *context)
{
    (void)context;
    Scratch scratch = lower_scratch(s->l, s->call);
    Rows rows[3] = {s->rows[DST]};
    rows[A] = source_rows(s, A, call_arg(s->call, "a"), &scratch);
    rows[B] = source_rows(s, B, call_arg(s->call, "b"), &scratch);
    vec_select(s->l->c, type_of(s->call), s->grid, rows, s->rows[MASK],
               call_number(s->l->k, s->call, "cyclic", 0), scratch);
}

static void lower_select(Lowering *l, const Stmt *call)
{
    const Expr *dst = call->args.at[DST], *mask = call_arg(call, "mask");
    Nest nest = {
        {dst, region_or_null(call_arg(call, "a")), region_or_null(call_arg(call, "b")), mask},
        .mask = mask};
    need_type(l->k, call, dst->type, WORD_TYPES);
    need_same_type(l->k, call, dst, nest.regions[A]);
    need_same_type(l->k, call, dst, nest.regions[B]);
    nest_line_up(l->k, call, &nest);
    run_in_ub(l, call, &nest, selection, NULL);
}

// clang-format off
#define BINARY(name, lower, variant, scratch) {name, "dst:w a:x b:x tmp:t?", PIPE_V, lower, variant, scratch}
#define UNARY(name, lower, variant, scratch)  {name, "dst:w src:r tmp:t?", PIPE_V, lower, variant, scratch}

const TileOp elementwise_ops[] = {
    BINARY("add", lower_binary,  OP_vadd,      binary_scratch),
    BINARY("sub", lower_binary,  OP_vsub,      binary_scratch),
    BINARY("mul", lower_binary,  OP_vmul,      binary_scratch),
    BINARY("div", lower_binary,  OP_vdiv,      binary_scratch),
    BINARY("max", lower_binary,  OP_vmax,      binary_scratch),
    BINARY("min", lower_binary,  OP_vmin,      binary_scratch),
    BINARY("and", lower_binary,  OP_vand,      binary_scratch),
    BINARY("or",  lower_binary,  OP_vor,       binary_scratch),
    BINARY("xor", lower_formula, FUNCTION_XOR, formula_scratch),
    BINARY("pow", lower_formula, FUNCTION_POW, formula_scratch),
    BINARY("shl", lower_shift,   OP_vshl,      NULL),
    BINARY("shr", lower_shift,   OP_vshr,      NULL),

    UNARY("exp",        lower_unary,   OP_vexp,       NULL),
    UNARY("ln",         lower_unary,   OP_vln,        NULL),
    UNARY("abs",        lower_unary,   OP_vabs,       NULL),
    UNARY("sqrt",       lower_unary,   OP_vsqrt,      NULL),
    UNARY("rsqrt",      lower_unary,   OP_vrsqrt,     NULL),
    UNARY("reciprocal", lower_unary,   OP_vrec,       NULL),
    UNARY("neg",        lower_neg,     0,             NULL),
    UNARY("relu",       lower_relu,    0,             NULL),
    UNARY("not",        lower_not,     0,             NULL),
    UNARY("sigmoid",    lower_sigmoid, 0,             sigmoid_scratch),
    UNARY("silu",       lower_formula, FUNCTION_SILU, formula_scratch),
    UNARY("sin",        lower_formula, FUNCTION_SIN,  formula_scratch),
    UNARY("cos",        lower_formula, FUNCTION_COS,  formula_scratch),

    {"round",       "dst:w src:r tmp:t? mode:k?",            PIPE_V, lower_formula, FUNCTION_ROUND, formula_scratch},
    {"leaky_relu",  "dst:w src:r value:v",                   PIPE_V, lower_mixed,   OP_vlrelu, NULL},
    {"axpy",        "dst:u src:r value:v",                   PIPE_V, lower_mixed,   OP_vaxpy,  NULL},
    {"mul_add_dst", "dst:u a:r b:r",                         PIPE_V, lower_mixed,   OP_vmla,   NULL},
    {"clamp",       "dst:w src:r low:v? high:v? tmp:t?",     PIPE_V, lower_clamp,   0, NULL},
    {"cast",        "dst:w src:r mode:k? scale:v?",          PIPE_V, lower_cast,    0, NULL},
    {"compare",     "dst:w a:r b:x mode:k tmp:t?",           PIPE_V, lower_compare, 0, comparing_scratch},
    {"select",      "dst:w mask:r a:x b:x tmp:t? cyclic:v?", PIPE_V, lower_select,  0, select_scratch},
    {"fill",        "dst:w value:v",                         PIPE_BY_PATH, lower_fill,    0, NULL},
    {0},
};
// clang-format on

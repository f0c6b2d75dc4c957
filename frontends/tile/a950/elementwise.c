/* elementwise.c - the operations in which each element of the result comes from the same place in
 * the sources. */
#include "frontends/tile/a950/lowerings.h"
#include "frontends/tile/a950/regs.h"

#include <string.h>

enum { MAX_MESHES = 4 };

/* The sources are converted to `type`, combined by the formula, and converted to the destination.
 */
typedef struct {
    int formula;
    DType type;
    Rounding rounding;
    bool saturate;
    size_t count;
    Mesh meshes[MAX_MESHES]; /* the destination first */
} Mapping;

static bool is_bitwise(int op)
{
    return op == OP_vf_vand || op == OP_vf_vor || op == OP_vf_vxor || op == OP_vf_vnot;
}

static Operand inverse(Regs *r, DType type, Operand x)
{
    return VF(r, vdiv, type, regs_constant(r, type, 1), x, r->mask);
}

static Operand one_plus_exp_minus(Regs *r, DType type, Operand x)
{
    Operand power = VF(r, vexp, type, VF(r, vneg, type, x, r->mask), r->mask);
    return VF(r, vadd, type, power, regs_constant(r, type, 1), r->mask);
}

static Operand instruction(Regs *r, Opcode op, DType type, const Operand *x, size_t count)
{
    if (op == OP_vf_vrelu && type == DT_S16)
        return VF(r, vmaxs, type, x[0], number(0), r->mask);
    if (op == OP_vf_vneg && !op_takes_types(op, type, type))
        return VF(r, vmuls, type, x[0], lower_as(r->l, expr_int(r->l->k, -1), type), r->mask);
    type = is_bitwise(op) ? vf_width(type) : type;
    return count == 1 ? VF_FROM(r, op, type, type, x[0], r->mask)
                      : VF_FROM(r, op, type, type, x[0], x[1], r->mask);
}

static Operand multiply_add(Regs *r, DType type, const Operand *x)
{
    if (!op_takes_types(OP_vf_vmula, type, type))
        return VF(r, vadd, type, VF(r, vmul, type, x[0], x[1], r->mask), x[2], r->mask);
    EMIT(r->c->b, OP_vf_vmula, type, x[2], x[0], x[1], r->mask);
    return x[2];
}

static Operand evaluate(Regs *r, const Mapping *m, Operand *x)
{
    DType type = m->type;
    bool has_offset = m->count == MAX_MESHES;
    switch (m->formula) {
    case OP_vf_vmov:
        return x[0];
    case OP_vf_vmula:
        return multiply_add(r, type, x);
    case OP_vf_vtrc:
        return VF(r, vtrc, type, x[0], r->mask, number(VF_ZEROING), number(m->rounding));
    case FORMULA_RSQRT:
        return inverse(r, type, VF(r, vsqrt, type, x[0], r->mask));
    case FORMULA_RECIPROCAL:
        return inverse(r, type, x[0]);
    case FORMULA_SIGMOID:
        return inverse(r, type, one_plus_exp_minus(r, type, x[0]));
    case FORMULA_SILU:
        return VF(r, vdiv, type, x[0], one_plus_exp_minus(r, type, x[0]), r->mask);
    case FORMULA_CLAMP:
        return VF(r, vmin, type, VF(r, vmax, type, x[0], x[1], r->mask), x[2], r->mask);
    case FORMULA_QUANTIZE:
        x[0] = VF(r, vmul, type, x[0], x[1], r->mask);
        return has_offset ? VF(r, vadd, type, x[0], x[2], r->mask) : x[0];
    case FORMULA_DEQUANTIZE:
        x[0] = has_offset ? VF(r, vsub, type, x[0], x[2], r->mask) : x[0];
        return VF(r, vmul, type, x[0], x[1], r->mask);
    default:
        return instruction(r, (Opcode)m->formula, type, x, m->count - 1);
    }
}

static void load_sources(Regs *r, const Mapping *m, Frequency frequency, Operand *held)
{
    r->mask = frequency == FOR_REGISTER ? r->mask : number(VF_ALL_LANES);
    for (size_t i = 1; i < m->count; i++) {
        const Mesh *mesh = &m->meshes[i];
        if (load_frequency(mesh) == frequency)
            held[i - 1] = regs_convert(r, regs_load(r, mesh), m->type, mesh->type, 0, true);
    }
}

static void run(Lowering *l, const Stmt *call, Mapping *m)
{
    const Mesh *dst = m->meshes;
    if (!dst->is_fractal && !m->meshes[1].is_fractal)
        meshes_arrange(l->c, m->meshes, m->count, 1, 1);
    Regs regs = regs_new(l, call, m->type, m->meshes, m->count), *r = &regs;
    Operand held[MAX_MESHES], x[MAX_MESHES];
    CODE_VECTOR_FUNCTION (l->c) {
        load_sources(r, m, FOR_ALL, held);
        CODE_BLOCK (l->c, rows, regs_rows(r, dst)) {
            load_sources(r, m, FOR_ROW, held);
            CODE_BLOCK (l->c, columns, regs_columns(r, mesh_axis(dst, 0).extent)) {
                load_sources(r, m, FOR_REGISTER, held);
                memcpy(x, held, (m->count - 1) * sizeof *x);
                Operand result = evaluate(r, m, x);
                regs_store(r, dst,
                           regs_convert(r, result, dst->type, m->type, m->rounding, m->saturate));
            }
        }
    }
}

void a950_move(Lowering *l, const Stmt *call, Mesh *meshes)
{
    Mapping m = {OP_vf_vmov, meshes[1].type,        ROUND_NONE, !dtype_is_float(meshes->type),
                 2,          {meshes[0], meshes[1]}};
    /* The elements of a fractal are neither spread nor packed, so they must fill their lanes. */
    unsigned width = conversion_width(meshes->type, m.type);
    bool fill_lanes = true;
    for (size_t i = 0; i < m.count; i++)
        fill_lanes &= !meshes[i].is_fractal || dtype_size(meshes[i].type) == width;
    if (dtypes[m.type].bits < 8 || !fill_lanes)
        tile_unsupported(l->k, l->loc, "this %s from %s to %s within UB", call->op->name,
                         dtypes[meshes[1].type].name, dtypes[meshes->type].name);
    run(l, call, &m);
}

static void add_source(Lowering *l, const Stmt *call, Mapping *m, const Expr *source)
{
    Mesh *mesh = &m->meshes[m->count++];
    *mesh = mesh_source(l, source, m->meshes, m->type);
    bool converts = m->formula == OP_vf_vmula || m->formula >= FORMULA_QUANTIZE;
    bool as_bits =
        is_bitwise(m->formula) || (!dtype_is_float(m->type) && !dtype_is_float(mesh->type));
    if (as_bits && dtypes[mesh->type].bits == dtypes[m->type].bits)
        mesh->type = m->type;
    if (mesh->type != m->type && !converts)
        tile_error(l->k, l->loc, "the operands of %s must have one type, not %s and %s",
                   call->op->name, dtypes[m->type].name, dtypes[mesh->type].name);
}

void a950_map(Lowering *l, const Stmt *call)
{
    Mesh dst = mesh_of(l, call->args.at[0]);
    int formula = call->op->variant;
    if (formula == FORMULA_CLAMP && !(call_arg(call, "low") && call_arg(call, "high")))
        formula = call_arg(call, "low")    ? OP_vf_vmax
                  : call_arg(call, "high") ? OP_vf_vmin
                                           : OP_vf_vmov;
    Mapping m = {formula,
                 formula >= FORMULA_QUANTIZE ? DT_F32 : dst.type,
                 (Rounding)call_choice(l->k, call, "mode", ROUNDING_WORDS, ROUND_RINT),
                 !dtype_is_float(dst.type),
                 1,
                 {dst}};
    TileOperand operand;
    for (size_t i = 1; tile_operand(call->op, i, &operand) && operand.role != 't'; i++)
        if (call->args.at[i])
            add_source(l, call, &m, call->args.at[i]);
    if (formula == OP_vf_vmula)
        m.meshes[m.count++] = dst;
    run(l, call, &m);
}

void a950_cast(Lowering *l, const Stmt *call)
{
    Mesh dst = mesh_of(l, call->args.at[0]);
    Mesh src = mesh_source(l, call->args.at[1], &dst, dst.type);
    Rounding rounding = (Rounding)call_choice(l->k, call, "mode", ROUNDING_WORDS, ROUND_NONE);
    bool only_rounds = dst.type == src.type && dtype_is_float(dst.type) && rounding != ROUND_NONE;
    Mapping m = {only_rounds ? OP_vf_vtrc : OP_vf_vmov,
                 src.type,
                 rounding,
                 call_number(l->k, call, "saturate", !dtype_is_float(dst.type)) != 0,
                 2,
                 {dst, src}};
    if (call_arg(call, "scale")) {
        m.formula = FORMULA_QUANTIZE;
        m.type = DT_F32;
        add_source(l, call, &m, call_arg(call, "scale"));
    }
    run(l, call, &m);
}

void a950_iota(Lowering *l, const Stmt *call)
{
    Mesh dst = mesh_of(l, call->args.at[0]);
    DType type = dtype_is_float(dst.type) ? DT_F32 : dtype_size(dst.type) == 8 ? DT_S64 : DT_S32;
    const Expr *step = call_arg(call, "step");
    Operand first = code_snapshot(l->c, lower_as(l, call_arg(call, "first"), type));
    Operand factor = code_snapshot(l->c, lower_as(l, step ? step : expr_int(l->k, 1), type));
    meshes_arrange(l->c, &dst, 1, 1, 1);
    Regs regs = regs_new(l, call, type, &dst, 1), *r = &regs;
    Operand columns = mesh_axis(&dst, 0).extent;
    CODE_VECTOR_FUNCTION (l->c)
        CODE_BLOCK (l->c, rows, regs_rows(r, &dst))
            CODE_BLOCK (l->c, registers, regs_columns(r, columns)) {
                Operand x = VF(r, vmuls, type, regs_positions(r, type, number(0), columns), factor);
                x = VF(r, vadds, type, x, first);
                bool is_narrowed = !dtype_is_float(type); /* by the store */
                regs_store(r, &dst, is_narrowed ? x : regs_convert(r, x, dst.type, type, 0, false));
            }
}

/* Puts what a smaller source has of the register in hand in the place of `result`, or where that is
 * `covered` already, the two combined by `op`. Returns the lanes that it has. */
static Operand overlay(Regs *r, const Mesh *source, Operand result, Opcode op, Operand covered)
{
    Coder *c = r->c;
    Operand count = code_select(c, code_lt(c, r->row, source->axes[0].extent),
                                code_sub(c, source->axes[1].extent, r->column), number(0));
    Operand lanes = regs_first(r, count);
    CODE_IF (c, code_lt(c, number(0), count)) {
        Operand x = regs_load(r, source);
        if (op != OP_vf_vmov)
            x = VF(r, vsel, regs_type(r),
                   VF_FROM(r, op, source->type, source->type, result, x, covered), x, covered);
        EMIT(c->b, OP_vf_vsel, regs_type(r), result, x, result, lanes);
    }
    return lanes;
}

/* The first source over a value, and any second combined with it. */
static void overlay_all(Lowering *l, const Stmt *call, size_t count, const Expr *value)
{
    Mesh meshes[3] = {0};
    for (size_t i = 0; i < count; i++) {
        meshes[i] = mesh_matrix(l, call->args.at[i]);
        if (dtypes[meshes[i].type].bits != dtypes[meshes->type].bits ||
            !is_known_as(meshes[i].axes[1].stride, 1))
            tile_error(l->k, l->loc, "the operands of %s must be rows of one type", call->op->name);
        meshes[i].type = meshes->type;
    }
    Operand bits = code_snapshot(l->c, lower_as(l, value, meshes->type));
    Regs regs = regs_new(l, call, meshes->type, meshes, count), *r = &regs;
    CODE_VECTOR_FUNCTION (l->c)
        CODE_BLOCK (l->c, rows, regs_rows(r, meshes))
            CODE_BLOCK (l->c, columns, regs_columns(r, meshes->axes[1].extent)) {
                Operand result = VF(r, vdups, regs_type(r), bits);
                Operand covered = overlay(r, &meshes[1], result, OP_vf_vmov, r->mask);
                if (count > 2)
                    overlay(r, &meshes[2], result, (Opcode)call->op->variant, covered);
                regs_store(r, meshes, result);
            }
}

void a950_part(Lowering *l, const Stmt *call)
{
    overlay_all(l, call, 3, expr_int(l->k, 0));
}

void a950_fill_pad(Lowering *l, const Stmt *call)
{
    overlay_all(l, call, 2, call_arg(call, "value"));
}

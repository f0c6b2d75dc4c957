/* map.c - lowers tl950.map, which keeps every intermediate result of a formula in a register. */
#include "frontends/tile/tilelang950/passes.h"

#include "frontends/tile/a950/regs.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SOURCE = 2 };

typedef struct {
    char kind;    /* '$', '#', or 0 for an instruction */
    size_t index; /* of the mesh or the dimension */
    Opcode op;
    DType type;
} Step;

typedef struct {
    Operand reg;
    DType type; /* DT_NONE for a mask */
} Held;

typedef struct {
    Regs regs;
    Vec(Step) steps;
    Vec(Mesh) meshes; /* dst first */
    Vec(Held) stack;
    Operand *loaded; /* for each mesh */
} Formula;

// clang-format off
static const struct {
    Opcode op, in_registers;
    int arity;
} instructions[] = {
    {OP_add, OP_vf_vadd, 2}, {OP_sub, OP_vf_vsub, 2}, {OP_mul, OP_vf_vmul, 2},
    {OP_div, OP_vf_vdiv, 2}, {OP_rem, OP_vf_vmod, 2}, {OP_min, OP_vf_vmin, 2},
    {OP_max, OP_vf_vmax, 2}, {OP_and, OP_vf_vand, 2}, {OP_or,  OP_vf_vor,  2},
    {OP_xor, OP_vf_vxor, 2}, {OP_shl, OP_vf_vshl, 2}, {OP_shr, OP_vf_vshr, 2},
    {OP_neg, OP_vf_vneg, 1}, {OP_abs, OP_vf_vabs, 1}, {OP_sqrt, OP_vf_vsqrt, 1},
    {OP_vexp, OP_vf_vexp, 1}, {OP_vln, OP_vf_vln, 1},
    {OP_seq, OP_vf_vcmp, 2}, {OP_sne, OP_vf_vcmp, 2}, {OP_slt, OP_vf_vcmp, 2},
    {OP_sle, OP_vf_vcmp, 2},
    {OP_sel, OP_vf_vsel, 3}, {OP_cvt, OP_vf_vcvt, 1}, {OP_mov, OP_vf_vmov, 1},
};
// clang-format on

static size_t row_of(const Lowering *l, Opcode op)
{
    for (size_t i = 0; i < COUNT_OF(instructions); i++)
        if (instructions[i].op == op)
            return i;
    tile_unsupported(l->k, l->loc, "%s in T.Parallel", op < OP_COUNT ? ops[op].name : "this");
}

static Step step_of(const char *word, size_t length)
{
    if (*word == '$' || *word == '#')
        return (Step){*word, strtoul(word + 1, NULL, 10) + (*word == '$'), OP_COUNT, DT_S32};
    size_t name = strcspn(word, ": "), rest = length - MIN(name + 1, length);
    return (Step){.op = op_named(word, name), .type = dtype_named(word + length - rest, rest)};
}

static void read_formula(Lowering *l, const Stmt *call, Formula *f)
{
    const char *word;
    int length, depth = 0;
    bool is_sound = true;
    for (int i = 0; is_sound && (word = word_at(call->args.at[1]->word, i, &length)); i++) {
        Step step = step_of(word, (size_t)length);
        depth += 1 - (step.kind ? 0 : instructions[row_of(l, step.op)].arity);
        is_sound = depth > 0 && step.type != DT_NONE &&
                   step.index < (step.kind == '#' ? f->meshes.at->rank : f->meshes.len);
        vec_push(l->k->pool, &f->steps, step);
    }
    if (!is_sound || depth != 1)
        tile_error(l->k, l->loc, "this formula is malformed");
}

/* Wide enough for every value on the way. */
static unsigned lane_width(const Formula *f)
{
    unsigned width = 1;
    DType last = f->meshes.at->type;
    vec_each (step, &f->steps) {
        DType type = step->kind == '$' ? f->meshes.at[step->index].type : step->type;
        width = MAX(width, step->op == OP_cvt ? conversion_width(type, last) : dtype_size(type));
        last = type;
    }
    return width;
}

static Held pop_data(Formula *f)
{
    Regs *r = &f->regs;
    Held top = f->stack.at[--f->stack.len];
    if (top.type != DT_NONE)
        return top;
    Operand one = regs_constant(r, DT_S32, 1), zero = regs_constant(r, DT_S32, 0);
    return (Held){VF(r, vsel, regs_type(r), one, zero, top.reg), DT_S32};
}

static Operand pop_mask(Formula *f)
{
    Regs *r = &f->regs;
    Held top = f->stack.at[--f->stack.len];
    if (top.type == DT_NONE)
        return top.reg;
    return VF(r, vcmps, top.type, top.reg, number(0), number(VF_NE), r->mask);
}

static Held index_in(Formula *f, size_t dimension)
{
    Regs *r = &f->regs;
    const Mesh *dst = f->meshes.at;
    DType lane = integer_of_size(r->width, true);
    if (dimension + 1 == dst->rank)
        return (Held){regs_positions(r, lane, number(0), number(0)), DT_S32};
    Operand index = r->row;
    for (size_t d = dst->rank - 2; d > dimension; d--)
        index = code_div(r->c, index, dst->axes[d].extent);
    index = dimension > 0 ? code_rem(r->c, index, dst->axes[dimension].extent) : index;
    return (Held){VF(r, vdups, DT_S32, index), DT_S32};
}

/* As in C, a float is truncated to an integer. */
static Operand convert(Regs *r, Held x, DType to)
{
    bool truncates = dtype_is_float(x.type) && !dtype_is_float(to);
    return regs_convert(r, x.reg, to, x.type, truncates ? ROUND_TRUNC : ROUND_NONE, truncates);
}

/* A float that the instruction lacks is worked on as an f32. */
static Operand calculate(Regs *r, Opcode op, DType type, Held a, Held b, bool is_unary)
{
    DType as = op_takes_types(op, vf_width(type), vf_width(type))        ? vf_width(type)
               : dtype_is_float(type) && !op_takes_types(op, type, type) ? DT_F32
                                                                         : type;
    bool widens = as == DT_F32 && type != DT_F32;
    Operand x = widens ? convert(r, a, as) : a.reg;
    Operand result = is_unary
                         ? VF_FROM(r, op, as, as, x, r->mask)
                         : VF_FROM(r, op, as, as, x, widens ? convert(r, b, as) : b.reg, r->mask);
    return widens ? convert(r, (Held){result, as}, type) : result;
}

static Held apply(Formula *f, const Step *step)
{
    Regs *r = &f->regs;
    size_t row = row_of(r->l, step->op);
    bool is_unary = instructions[row].arity == 1;
    Held b = pop_data(f), a = is_unary ? b : pop_data(f);
    Opcode op = instructions[row].in_registers;
    VfRelation relation = step->op == OP_seq   ? VF_EQ
                          : step->op == OP_sne ? VF_NE
                          : step->op == OP_slt ? VF_LT
                                               : VF_LE;
    switch (op) {
    case OP_vf_vmov:
        return (Held){a.reg, step->type};
    case OP_vf_vcvt:
        return (Held){convert(r, a, step->type), step->type};
    case OP_vf_vcmp:
        return (Held){VF(r, vcmp, a.type, a.reg, b.reg, number(relation), r->mask), DT_NONE};
    case OP_vf_vsel:
        return (Held){VF(r, vsel, regs_type(r), a.reg, b.reg, pop_mask(f)), step->type};
    default:
        return (Held){calculate(r, op, step->type, a, b, is_unary), step->type};
    }
}

static Operand evaluate(Formula *f)
{
    vec_each (step, &f->steps) {
        Held result = step->kind == '$'
                          ? (Held){f->loaded[step->index], f->meshes.at[step->index].type}
                      : step->kind == '#' ? index_in(f, step->index)
                                          : apply(f, step);
        vec_push(f->regs.l->k->pool, &f->stack, result);
    }
    return pop_data(f).reg;
}

static void load_sources(Formula *f, Frequency frequency)
{
    for (size_t i = 1; i < f->meshes.len; i++)
        if (load_frequency(&f->meshes.at[i]) == frequency)
            f->loaded[i] = regs_load(&f->regs, &f->meshes.at[i]);
}

static bool needs_f32(const Lowering *l, const Step *step)
{
    if (step->kind || !dtype_is_float(step->type) || step->op == OP_cvt || step->op == OP_sel)
        return false;
    return !op_takes_types(instructions[row_of(l, step->op)].in_registers, step->type, step->type);
}

void tl950_map(Lowering *l, const Stmt *call)
{
    Pool *pool = l->k->pool;
    Formula f = {0};
    Mesh shape = mesh_of(l, call->args.at[0]);
    vec_push(pool, &f.meshes, shape);
    for (size_t i = FIRST_SOURCE; i < call->args.len && call->args.at[i]; i++)
        vec_push(pool, &f.meshes, mesh_source(l, call->args.at[i], &shape, call->args.at[i]->type));
    read_formula(l, call, &f);
    const Mesh *dst = f.meshes.at;
    if (!strchr(call->args.at[1]->word, '#'))
        meshes_arrange(l->c, f.meshes.at, f.meshes.len, 1, 1);
    else if (!is_known_as(mesh_axis(dst, 0).stride, 1) && !is_known_as(mesh_axis(dst, 0).extent, 1))
        tile_unsupported(l->k, l->loc,
                         "an index as a value, where T.Parallel stores with a stride");

    Regs *r = &f.regs;
    *r = regs_new(l, call, dst->type, dst, 1);
    for (size_t i = 1; i < f.meshes.len; i++)
        r->width = MAX(r->width, regs_new(l, call, dst[i].type, &dst[i], 1).width);
    r->width = MAX(r->width, lane_width(&f));
    vec_each (step, &f.steps)
        r->width = MAX(r->width, needs_f32(l, step) ? dtype_size(DT_F32) : 0);
    f.loaded = NEW_ARRAY(pool, Operand, f.meshes.len);
    CODE_VECTOR_FUNCTION (l->c) {
        load_sources(&f, FOR_ALL);
        CODE_BLOCK (l->c, rows, regs_rows(r, dst)) {
            load_sources(&f, FOR_ROW);
            CODE_BLOCK (l->c, columns, regs_columns(r, mesh_axis(dst, 0).extent)) {
                load_sources(&f, FOR_REGISTER);
                regs_store(r, dst, evaluate(&f));
            }
        }
    }
}

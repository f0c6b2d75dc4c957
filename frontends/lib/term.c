#include "frontends/lib/term.h"

#include "frontends/lib/vector.h"
#include "isa/number.h"

#include <assert.h>

static Term step(const Formula *f, Node node)
{
    node.from = node.from ? node.from : node.type;
    for (size_t i = 0; i < COUNT_OF(node.args) && node.args[i]; i++)
        node.height = MAX(node.height, node.args[i]->height + 1);
    return (Term){f, node.type, .node = pool_copy(f->c->pool, &node, sizeof node)};
}

Term term_source(const Formula *f, DType type, Rows rows)
{
    return step(f, (Node){OP_vf_vlds, type, .rows = rows});
}

Term term_row(const Formula *f, DType type, Operand address)
{
    return step(f, (Node){OP_vf_vlds, type, .rows = row_at(address), .is_uniform = true});
}

Term term_scalar(const Formula *f, DType type, Operand bits)
{
    return (Term){f, type, NULL, bits};
}

Term term_number(double value)
{
    return term_scalar(NULL, DT_F64, constant(number_from_double(DT_F64, value, ROUND_NONE)));
}

Term bits_like(Term model, uint64_t bits)
{
    return term_scalar(model.f, model.type, constant(bits));
}

Term like(Term model, double value)
{
    return bits_like(model, number_from_double(model.type, value, ROUND_NONE));
}

/* A C number takes the type of its partner. */
static Term typed(Term x, Term partner)
{
    assert(x.f || partner.f);
    return x.f ? x : like(partner, number_to_double(DT_F64, x.scalar.value));
}

/* A scalar is spread anew for each use, and so takes no room in between. */
static Node *node_of(Term x)
{
    return x.node ? x.node : step(x.f, (Node){OP_vf_vdups, x.type, .scalar = x.scalar}).node;
}

static void list(Pool *pool, Nodes *steps, Node *node)
{
    if (!node || node->is_listed || node->op == OP_vf_vlds)
        return;
    node->is_listed = true;
    Node *const *args = node->args;
    for (size_t i = 0; i < COUNT_OF(node->args) && args[i]; i++)
        if (args[i]->height + 1 == node->height)
            list(pool, steps, args[i]);
    for (size_t i = 0; i < COUNT_OF(node->args); i++)
        list(pool, steps, args[i]);
    for (size_t i = 0; i < COUNT_OF(node->args) && args[i]; i++)
        args[i]->last_use = steps->len;
    vec_push(pool, steps, node);
}

Nodes term_steps(Term result)
{
    Nodes steps = {0};
    if (node_of(result)->op == OP_vf_vlds)
        result = unary(OP_vf_vmov, result);
    list(result.f->c->pool, &steps, node_of(result));
    return steps;
}

/* Types */

Term reread(Term x, DType type)
{
    x.type = type;
    return x;
}

/* Where no instruction leads straight there, the way is through a type that loses nothing. */
static DType next_type(const Formula *f, DType to, DType from)
{
    if (op_takes_types(f->in_registers ? OP_vf_vcvt : OP_vconv, to, from))
        return to;
    if (from == DT_E8M0 || from == DT_E2M1 || from == DT_E1M2)
        return DT_BF16;
    if (!dtype_is_float(from) && dtypes[from].bits < 32)
        return DT_F16;
    if (from != DT_F32 && (from != DT_F16 || dtypes[to].bits != 4))
        return DT_F32;
    return to == DT_S8 ? DT_S16 : DT_BF16;
}

Term converted_by(Term x, DType type, unsigned rounding)
{
    if (!x.node)
        return term_scalar(x.f, type, code_convert(x.f->c, type, x.type, x.scalar));
    if (!dtype_is_float(type) && !dtype_is_float(x.type) &&
        dtypes[type].bits <= dtypes[x.type].bits)
        return reread(x, type);
    while (x.type != type) {
        DType next = next_type(x.f, type, x.type);
        bool rounds = next == type || !dtype_is_float(next);
        unsigned nearest = next == DT_HIF8 ? ROUND_AWAY : nearest_rounding(next, x.type);
        x = step(x.f, (Node){OP_vf_vcvt, next, x.type, .args = {x.node},
                             .option = rounds && rounding ? rounding : nearest,
                             .is_uniform = x.node->is_uniform});
    }
    return x;
}

Term converted(Term x, DType type)
{
    return converted_by(x, type, ROUND_NONE);
}

/* Arithmetic */

Term unary(Opcode op, Term x)
{
    return step(x.f, (Node){op, x.type, .args = {node_of(x)}});
}

Term whole(Term x, Rounding rounding)
{
    return step(x.f, (Node){OP_vf_vtrc, x.type, .args = {node_of(x)}, .option = rounding});
}

static Term with_scalar(Opcode op, Term x, Operand scalar)
{
    return step(x.f, (Node){op, x.type, .args = {node_of(x)}, .scalar = scalar});
}

Term shifted(Term x, int bits)
{
    return with_scalar(bits > 0 ? OP_vf_vshls : OP_vf_vshrs, x, number(MAX(bits, -bits)));
}

Term binary(Opcode op, Term a, Term b)
{
    static const Opcode scalar_forms[OP_COUNT] = {[OP_vf_vadd] = OP_vf_vadds,
                                                  [OP_vf_vmul] = OP_vf_vmuls,
                                                  [OP_vf_vmax] = OP_vf_vmaxs,
                                                  [OP_vf_vmin] = OP_vf_vmins};
    a = typed(a, b);
    b = typed(b, a);
    if (op == OP_vf_vsub && !b.node)
        return with_scalar(
            OP_vf_vadds, a,
            code_compute(a.f->c, OP_sub, b.type, b.type, number(0), b.scalar, b.scalar));
    if (op == OP_vf_vsub && !a.node && !a.f->in_registers)
        return plus(times(b, -1), a);
    if (scalar_forms[op] && !b.node)
        return with_scalar(scalar_forms[op], a, b.scalar);
    if (scalar_forms[op] && !a.node)
        return with_scalar(scalar_forms[op], b, a.scalar);
    return step(a.f, (Node){op, a.type, .args = {node_of(a), node_of(b)}});
}

Term bit_xor(Term a, Term b)
{
    if (a.f->in_registers)
        return binary(OP_vf_vxor, a, b);
    return bit_and(bit_or(a, b), bit_not(bit_and(a, b)));
}

Term fused(Term a, Term b, Term c)
{
    return step(a.f, (Node){OP_vf_vmula, a.type, .args = {node_of(a), node_of(b), node_of(c)}});
}

/* Conditions */

/* A2 compares only whole repeats, which the least scratch memory does not hold. So there a
 * condition is a sign bit, spread over its lane. */
Term compared(VfRelation relation, Term a, Term b)
{
    a = typed(a, b);
    b = typed(b, a);
    if (a.f->in_registers)
        return step(a.f, (Node){b.node ? OP_vf_vcmp : OP_vf_vcmps, a.type,
                                .args = {node_of(a), b.node}, b.scalar, relation});
    Term difference = minus(a, b);
    if (relation == VF_EQ)
        difference = plus(reread(magnitude(difference), DT_S32), -1);
    return shifted(reread(difference, DT_S32), -31);
}

Term chosen(Term condition, Term a, Term b)
{
    a = typed(a, b);
    b = typed(b, a);
    if (a.f->in_registers)
        return step(a.f,
                    (Node){OP_vf_vsel, a.type, .args = {node_of(a), node_of(b), condition.node}});
    if (!b.node && is_known_as(b.scalar, 0))
        return bit_and(a, condition);
    return bit_or(bit_and(a, condition), bit_and(b, bit_not(condition)));
}

/* Phrases */

Term square(Term x)
{
    return times(x, x);
}

Term limited(Term x, double bound)
{
    return smaller(larger(x, -bound), bound);
}

Term with_sign_of(Term unsigned_, Term x)
{
    return bit_or(unsigned_, bit_and(x, like(x, -0.0)));
}

Term polynomial(Term x, const double *coefficients, size_t count)
{
    Term sum = like(x, coefficients[count - 1]);
    for (size_t i = count - 1; i > 0; i--)
        sum = plus(times(x, sum), coefficients[i - 1]);
    return sum;
}

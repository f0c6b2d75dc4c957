/* term.h - element-wise formulas, written as expressions.
 *
 * Building a term emits no vector instruction: evaluate.h does that, through scratch memory or in
 * the 950's registers. Wherever a macro takes two terms, one of them may be a C number. */
#ifndef ASCSIM_FRONTENDS_LIB_TERM_H
#define ASCSIM_FRONTENDS_LIB_TERM_H

#include "frontends/lib/rows.h"
#include "isa/vf_modes.h"

typedef struct {
    Coder *c;
    bool in_registers;
} Formula;

/* A step, named by the register instruction that does it. vf_vlds is a source. */
typedef struct Node Node;
struct Node {
    Opcode op;
    DType type, from;
    Node *args[3];
    Operand scalar;
    unsigned option; /* a rounding or a relation */
    Rows rows;       /* of a source; for any other step, evaluation decides */
    bool is_uniform; /* the same in every row, so that one row of it will do */

    unsigned height;
    bool is_listed;
    size_t last_use; /* a position in the list of steps */
};

typedef struct {
    const Formula *f;
    DType type;
    Node *node; /* NULL for a scalar */
    Operand scalar;
} Term;

typedef Vec(Node *) Nodes;

/* In registers, a source that `is_block` has one element in each row. */
Term term_source(const Formula *f, DType type, Rows rows);
Term term_row(const Formula *f, DType type, Operand address); /* which serves every row */
Term term_scalar(const Formula *f, DType type, Operand bits);

/* The steps in an order that keeps few values alive, without the sources; the last one gives the
 * result. A term can be listed once. */
Nodes term_steps(Term result);

Term term_number(double value);

static inline Term term_itself(Term term)
{
    return term;
}

#define TERM(x) _Generic(x, Term: term_itself, default: term_number)(x)

/* Scalars of the type of `model`. */
Term like(Term model, double value);
Term bits_like(Term model, uint64_t bits);

/* The same bits; of a narrower type, which needs registers, the low ones. */
Term reread(Term x, DType type);

/* Results of 8 bits or fewer saturate, except that an integer is cut from a wider one. */
Term converted(Term x, DType type);
Term converted_by(Term x, DType type, unsigned rounding);

Term unary(Opcode op, Term x);
#define magnitude(x) unary(OP_vf_vabs, x)
#define exponential(x) unary(OP_vf_vexp, x)
#define logarithm(x) unary(OP_vf_vln, x)
#define root(x) unary(OP_vf_vsqrt, x)
#define bit_not(x) unary(OP_vf_vnot, x)
Term whole(Term x, Rounding rounding);
Term shifted(Term x, int bits); /* to the left, if positive */

Term binary(Opcode op, Term a, Term b);
#define plus(a, b) binary(OP_vf_vadd, TERM(a), TERM(b))
#define minus(a, b) binary(OP_vf_vsub, TERM(a), TERM(b))
#define times(a, b) binary(OP_vf_vmul, TERM(a), TERM(b))
#define over(a, b) binary(OP_vf_vdiv, TERM(a), TERM(b))
#define larger(a, b) binary(OP_vf_vmax, TERM(a), TERM(b)) /* a NaN wins */
#define smaller(a, b) binary(OP_vf_vmin, TERM(a), TERM(b))
#define bit_and(a, b) binary(OP_vf_vand, a, b)
#define bit_or(a, b) binary(OP_vf_vor, a, b)
Term bit_xor(Term a, Term b);

/* a * b + c, rounded once. Only in registers. */
Term fused(Term a, Term b, Term c);

/* Conditions, which serve only `choose`. Outside registers, they take 32-bit types and the
 * relations VF_LT and VF_EQ, and judge by the difference: infinity does not equal itself. */
Term compared(VfRelation relation, Term a, Term b);
#define less(a, b) compared(VF_LT, TERM(a), TERM(b))
#define equal(a, b) compared(VF_EQ, TERM(a), TERM(b))

Term chosen(Term condition, Term a, Term b);
#define choose(condition, a, b) chosen(condition, TERM(a), TERM(b))

Term square(Term x);
Term limited(Term x, double bound);        /* to plus or minus that */
Term with_sign_of(Term unsigned_, Term x); /* of f32 */

/* The constant coefficient comes first. */
Term polynomial(Term x, const double *coefficients, size_t count);
#define POLYNOMIAL(x, ...) \
    polynomial(x, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

#endif

/* math_routines.c - the element-wise calls of the high-level API: see adv_api/formula.h. */
#include "frontends/lib/math_routines.h"

#include "frontends/lib/elementary.h"
#include "frontends/lib/vector.h"
#include "frontends/lib/vregs.h"

#include <math.h>

enum { MOST_SOURCES = 3 };

/* Formulas. Each is given three terms, in the type that the call works in. */

static Term truth(Term condition)
{
    Term one = term_scalar(condition.f, DT_U8, number(1));
    return choose(condition, one, 0);
}

static Term nonzero(Term x)
{
    return truth(compared(VF_NE, x, like(x, 0)));
}

static Term sign(Term x)
{
    if (!dtype_is_float(x.type))
        return limited(x, 1);
    return bit_or(choose(less(0, x), like(x, 1), 0), choose(less(x, 0), like(x, -1), 0));
}

/* By the tanh approximation, in a form that needs one value besides x. */
static Term gelu(Term x)
{
    const double scale = -2 * M_SQRT1_2 * M_2_SQRTPI;
    return logistic(x, x, POLYNOMIAL(square(x), scale, scale * 0.044715));
}

static Term parabolic_gelu(Term x)
{
    Term gap = plus(smaller(times(magnitude(x), 0.7071), 1.769), -1.769);
    Term odd = plus(times(square(gap), -0.1444), 0.5);
    return plus(times(odd, magnitude(x)), times(x, 0.5));
}

static Term hypotenuse(Term x, Term y)
{
    Term a = magnitude(x), b = magnitude(y), most = larger(a, b);
    Term length = times(most, root(plus(square(over(smaller(a, b), most)), 1)));
    length = choose(equal(most, 0), most, length);
    return choose(equal(a, INFINITY), a, choose(equal(b, INFINITY), b, length));
}

/* Each round takes 24 bits of the quotient away, with no rounding error. */
static Term exact_remainder(Term x, Term divisor, uint64_t rounds)
{
    Term rest = rounds > 1 ? exact_remainder(x, times(divisor, 0x1p24), rounds - 1) : x;
    Term next = fused(times(whole(over(rest, divisor), ROUND_TRUNC), -1), divisor, rest);
    next = choose(less(next, 0), plus(next, divisor), next);
    return choose(less(rest, divisor), rest, next);
}

static Term ExactFmod_of(const Term *args)
{
    Term rest = exact_remainder(magnitude(args[0]), magnitude(args[1]), args[2].scalar.value);
    return with_sign_of(rest, args[0]);
}

static Term Exp_of(const Term *args)
{
    return exponential_by_series(args[0], (uint8_t)args[1].scalar.value);
}

static Term Axpy_of(const Term *args)
{
    return plus(times(args[0], args[1]), args[2]);
}

static Term Fma_of(const Term *args)
{
    return fused(args[0], args[1], args[2]);
}

static Term Clamp_of(const Term *args)
{
    return smaller(larger(args[0], args[1]), args[2]);
}

static Term Where_of(const Term *args)
{
    return choose(equal(args[2], 0), args[1], args[0]);
}

static Term SwiGLU_of(const Term *args)
{
    return times(logistic(args[1], args[1], args[2]), args[0]);
}

// clang-format off
#define UNARY_CALLS(X)                                                             \
    X(Sin,          0,          sine(x))                                          \
    X(Cos,          0,          cosine(x))                                        \
    X(FarSin,       0,          sine(within_reach(x)))                            \
    X(FarCos,       0,          cosine(within_reach(x)))                          \
    X(Tan,          0,          tangent(x))                                       \
    X(Asin,         0,          arcsine(x))                                       \
    X(Acos,         0,          arccosine(x))                                     \
    X(Atan,         0,          arctangent(x))                                    \
    X(Sinh,         0,          hyperbolic_sine(x))                               \
    X(Cosh,         0,          hyperbolic_cosine(x))                             \
    X(Tanh,         0,          hyperbolic_tangent(x))                            \
    X(CarefulTanh,  0,          careful_hyperbolic_tangent(x))                    \
    X(Asinh,        0,          area_sine(x))                                     \
    X(Acosh,        0,          area_cosine(x))                                   \
    X(Atanh,        0,          area_tangent(x))                                  \
    X(Erf,          0,          error_function(x))                                \
    X(Erfc,         0,          complementary_error(x))                           \
    X(Lgamma,       0,          log_gamma(x))                                     \
    X(Digamma,      0,          digamma(x))                                       \
    X(PlainExp,     0,          exponential(x))                                   \
    X(Log,          ENDS_OPEN,  logarithm(x))                                     \
    X(Log2,  USES_DST | ENDS_OPEN, times(logarithm(x), M_LOG2E))                     \
    X(Log10, USES_DST | ENDS_OPEN, times(logarithm(x), M_LOG10E))                    \
    X(Floor,        0,          whole(x, ROUND_FLOOR))                            \
    X(Ceil,         0,          whole(x, ROUND_CEIL))                             \
    X(Round,        ENDS_OPEN,  whole(x, ROUND_RINT))                             \
    X(Trunc,        0,          whole(x, ROUND_TRUNC))                            \
    X(Frac,         USES_DST,   minus(x, whole(x, ROUND_TRUNC)))                  \
    X(Sign,         0,          sign(x))                                          \
    X(Sigmoid,      WAITS,      logistic(like(x, 1), x, like(x, -1)))             \
    X(Gelu,         0,          gelu(x))                                          \
    X(FasterGelu,   0,          logistic(x, x, like(x, -1.702)))                  \
    X(FasterGeluV2, 0,          parabolic_gelu(x))                                \
    X(BitwiseNot,   0,          bit_not(x))                                       \
    X(LogicalNot,   0,          truth(equal(x, 0)))                               \
    X(IsNan,        0,          truth(compared(VF_NE, x, x)))                     \
    X(IsInf,        0,          truth(equal(magnitude(x), INFINITY)))             \
    X(IsFinite,     0,          truth(less(magnitude(x), INFINITY)))

#define BINARY_CALLS(X)                                                            \
    X(Power,        0,          power(x, y))                                      \
    X(Fmod,  USES_DST | WAITS,  minus(x, times(whole(over(x, y), ROUND_TRUNC), y))) \
    X(Hypot,        0,          hypotenuse(x, y))                                 \
    X(ClampMin,     ENDS_OPEN,  larger(x, y))                                     \
    X(ClampMax,     ENDS_OPEN,  smaller(x, y))                                    \
    X(Swish,        USES_DST,   logistic(x, x, y))                                \
    X(GeGLU,        USES_DST,   times(gelu(y), x))                                \
    X(ReGlu,        USES_DST,   times(larger(y, 0), x))                           \
    X(BitwiseAnd,   0,          bit_and(x, y))                                    \
    X(BitwiseOr,    0,          bit_or(x, y))                                     \
    X(BitwiseXor,   0,          bit_xor(x, y))                                    \
    X(LogicalAnd,   0,          bit_and(nonzero(x), nonzero(y)))                  \
    X(LogicalOr,    0,          bit_or(nonzero(x), nonzero(y)))                   \
    X(LogicalXor,   0,          bit_xor(nonzero(x), nonzero(y)))

#define WRITTEN_OUT(X) \
    X(Exp, 0, ) X(ExactFmod, 0, ) X(Axpy, 0, ) X(Fma, 0, ) X(Clamp, 0, ) X(Where, 0, ) X(SwiGLU, USES_DST, )
// clang-format on

/* How the vendor's call behaves on A2. Unless it says otherwise, it ends with a barrier. */
enum {
    WAITS = 1,     /* it starts with one too */
    ENDS_OPEN = 2, /* it has none at the end, if it works in the type of its operands */
    USES_DST = 4,  /* in that case it has no scratch memory, and works in dst */
};

#define AS_ONE(name, habits, expression)    \
    static Term name##_of(const Term *args) \
    {                                       \
        Term x = args[0];                   \
        return expression;                  \
    }
#define AS_TWO(name, habits, expression)    \
    static Term name##_of(const Term *args) \
    {                                       \
        Term x = args[0], y = args[1];      \
        return expression;                  \
    }
UNARY_CALLS(AS_ONE)
BINARY_CALLS(AS_TWO)

#define CALLS(X) UNARY_CALLS(X) BINARY_CALLS(X) WRITTEN_OUT(X)
#define AS_ID(name, ...) ID_##name,
enum { CALLS(AS_ID) };

#define AS_RECIPE(name, habits, ...) {name##_of, habits},
static const struct {
    Term (*formula)(const Term *args);
    unsigned habits;
} recipes[] = {CALLS(AS_RECIPE)};

/* Calls */

Formula *formula_for(Coder *c)
{
    return pool_copy(c->pool, &(Formula){c, has_vregs(c)}, sizeof(Formula));
}

Argument argument_at(const Operand *args)
{
    return (Argument){(DType)(args[0].value & UINT8_MAX), (Passing)(args[0].value >> 8), args[1]};
}

static Term term_of(const RoutineCall *call, const Formula *f, Argument a)
{
    if (a.passing == ABSENT)
        return term_number(0);
    Term x = a.passing == BY_VALUE
                 ? term_scalar(f, a.type, a.value)
                 : term_source(f, a.type, (Rows){a.value, number(0), a.passing == BY_ELEMENT});
    return dtype_is_float(a.type) || a.type == call->type ? converted(x, call->from) : x;
}

/* A source that is read after the first step has written dst. */
static void check_apart(Coder *c, const Node *source, Operand dst, Operand count)
{
    if (!source || source->op != OP_vf_vlds || source->last_use == 0)
        return;
    Operand offsets = constant(UINT32_MAX), bytes = code_bytes(c, count, source->type);
    Operand a = code_and(c, dst, offsets), b = code_and(c, source->rows.address, offsets);
    CODE_IF (c, code_lt(c, code_sub(c, code_max(c, a, b), code_min(c, a, b)), bytes))
        code_report(c, "illegal_operand",
                    "this call works in its destination, which overlaps a source at {}", b, b);
}

static void write_call(const RoutineCall *call)
{
    enum { SCRATCH, BYTES, COUNT, DST, SOURCES };
    Coder *c = call->c;
    const Operand *args = call->args;
    const Formula *f = formula_for(c);
    Term sources[MOST_SOURCES];
    for (size_t i = 0; i < MOST_SOURCES; i++)
        sources[i] = term_of(call, f, argument_at(args + SOURCES + 2 * i));
    Term result = converted(recipes[call->variant].formula(sources), call->type);
    if (f->in_registers) {
        evaluate_in_registers(result, one_row(args[COUNT]), row_at(args[DST]));
        return;
    }
    unsigned habits = recipes[call->variant].habits & (call->type == call->from ? ~0U : WAITS);
    Plan plan = plan_term(result, habits & USES_DST);
    Scratch scratch = {args[SCRATCH], args[BYTES]};
    for (size_t i = 0; habits & USES_DST && i < MOST_SOURCES; i++)
        check_apart(c, sources[i].node, args[DST], args[COUNT]);
    if (habits & WAITS)
        vec_order(c);
    CODE_IF (c, plan_fits(c, &plan, scratch))
        evaluate_in_slots(c, &plan, one_row(args[COUNT]), row_at(args[DST]), scratch);
    if (!(habits & ENDS_OPEN))
        vec_order(c);
}

#define AS_ROUTINE(name, ...) {#name, 4 + 2 * MOST_SOURCES, write_call, ID_##name},
const Routine math_routines[] = {
    {"Quantize", RESCALING_OPERANDS, write_rescaling, true},
    {"Dequantize", RESCALING_OPERANDS, write_rescaling, false},
    {"PhiloxRandom", PHILOX_OPERANDS, write_philox, 0},
    CALLS(AS_ROUTINE){0},
};

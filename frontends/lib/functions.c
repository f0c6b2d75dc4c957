#include "frontends/lib/functions.h"

#include "isa/layout.h"
#include "isa/number.h"

#include <math.h>

enum { X, Y, MAX_SLOTS = 8 };

/* A formula works on slots, each with the `count` elements of one piece. The sources arrive in the
 * first ones, X and Y, and the result is left in X. */
typedef struct {
    Coder *c;
    DType type;
    Rounding rounding;
    Operand count;
    Rows slots[MAX_SLOTS];
    Scratch rest;
} Formula;

static Operand value_of(DType type, double value)
{
    return constant(number_from_double(type, value, ROUND_NONE));
}

static void step(const Formula *f, VecOp op, int dst, int a, int b)
{
    VEC_APPLY(f->c, op, one_row(f->count), f->slots[dst], f->slots[a], f->slots[b]);
    vec_order(f->c);
}

static void binary(const Formula *f, Opcode op, int dst, int a, int b)
{
    step(f, (VecOp){.op = op, f->type}, dst, a, b);
}

static void unary(const Formula *f, Opcode op, int dst, int src)
{
    binary(f, op, dst, src, src);
}

static void with(const Formula *f, Opcode op, int dst, int src, double value)
{
    step(f, (VecOp){op, f->type, .scalar = value_of(f->type, value)}, dst, src, src);
}

static void shift(const Formula *f, Opcode op, int dst, int src, int64_t bits)
{
    step(f, (VecOp){op, DT_U32, .scalar = number(bits)}, dst, src, src);
}

static void whole(const Formula *f, int dst, int src, Rounding rounding)
{
    step(f, (VecOp){OP_vconv, DT_F32, .option = rounding}, dst, src, src);
}

static void limit(const Formula *f, int dst, int src, double magnitude)
{
    with(f, OP_vmaxs, dst, src, -magnitude);
    with(f, OP_vmins, dst, dst, magnitude);
}

/* (-1)^n of a whole number, as 1 - 2 (n - 2 floor(n / 2)). */
static void sign_by_parity(const Formula *f, int dst, int n)
{
    with(f, OP_vmuls, dst, n, 0.5);
    whole(f, dst, dst, ROUND_FLOOR);
    with(f, OP_vmuls, dst, dst, 4);
    with(f, OP_vaxpy, dst, n, -2);
    with(f, OP_vadds, dst, dst, 1);
}

void vec_logistic(Coder *c, DType type, Grid grid, Rows dst, Rows src, Rows numerator)
{
    VEC_APPLY(c, ((VecOp){OP_vmuls, type, .scalar = value_of(type, -1)}), grid, dst, src);
    vec_order(c);
    VEC_APPLY(c, ((VecOp){.op = OP_vexp, type}), grid, dst, dst);
    vec_order(c);
    VEC_APPLY(c, ((VecOp){OP_vadds, type, .scalar = value_of(type, 1)}), grid, dst, dst);
    vec_order(c);
    VEC_APPLY(c, ((VecOp){.op = OP_vdiv, type}), grid, dst, numerator, dst);
}

static void silu(const Formula *f)
{
    vec_logistic(f->c, f->type, one_row(f->count), f->slots[1], f->slots[0], f->slots[0]);
    vec_order(f->c);
    with(f, OP_vmuls, 0, 1, 1);
}

/* sin(x + phase pi) = (-1)^n sin(x - (n - phase) pi). The parts of pi have 8 bits, so that their
 * products with n are exact for |x| up to 65504. */
static void sine_at(const Formula *f, double phase)
{
    enum { SQUARE = 1, TURNS = 1, TERM };
    static const double pi[] = {0x3.24p0, 0x3fp-16, 0x6ap-24, 0x88p-32, 0x85p-40, 0xa308d3p-64};
    static const double taylor[] = {-1.0 / 39916800, 1.0 / 362880, -1.0 / 5040,
                                    1.0 / 120,       -1.0 / 6,     1};
    with(f, OP_vmuls, TURNS, X, M_1_PI);
    if (phase != 0)
        with(f, OP_vadds, TURNS, TURNS, phase);
    whole(f, TURNS, TURNS, ROUND_RINT);
    sign_by_parity(f, TERM, TURNS);
    if (phase != 0)
        with(f, OP_vadds, TURNS, TURNS, -phase);
    for (size_t i = 0; i < COUNT_OF(pi); i++)
        with(f, OP_vaxpy, X, TURNS, -pi[i]);
    binary(f, OP_vmul, X, X, TERM);
    binary(f, OP_vmul, SQUARE, X, X);
    with(f, OP_vmuls, TERM, SQUARE, 1.0 / 6227020800);
    for (size_t i = 0; i < COUNT_OF(taylor); i++) {
        with(f, OP_vadds, TERM, TERM, taylor[i]);
        binary(f, OP_vmul, TERM, TERM, i + 1 < COUNT_OF(taylor) ? SQUARE : X);
    }
    limit(f, X, TERM, 1);
}

static void sine(const Formula *f)
{
    sine_at(f, 0);
}

static void cosine(const Formula *f)
{
    sine_at(f, 0.5);
}

static void rounded(const Formula *f)
{
    whole(f, 0, 0, f->rounding);
}

/* The further slots of pow. */
enum { R = 2, LOG, E, N, T, BITS };

/* 2^n of a whole number from -126 to 127, made from its bits. */
static void power_of_two(const Formula *f, int n)
{
    with(f, OP_vadds, n, n, 127);
    step(f, (VecOp){OP_vconv, DT_S32, DT_F32, .option = ROUND_RINT}, n, n, n);
    shift(f, OP_vshl, n, n, 23);
}

/* |x| = 2^E exp(LOG) with a small LOG, since exp would magnify the error of a large one. */
static void split_base(const Formula *f)
{
    unary(f, OP_vabs, LOG, X);
    unary(f, OP_vln, E, LOG);
    with(f, OP_vmuls, E, E, M_LOG2E);
    whole(f, E, E, ROUND_RINT);
    limit(f, E, E, 126);
    with(f, OP_vmuls, T, E, -1);
    power_of_two(f, T);
    binary(f, OP_vmul, LOG, LOG, T);
    unary(f, OP_vln, LOG, LOG);
}

/* |x|^y = 2^N exp((y E - N) ln 2 + y LOG). y is cut in two, whose products with E are exact. */
static void magnitude_of_power(const Formula *f)
{
    split_base(f);
    limit(f, R, Y, 1e30);
    binary(f, OP_vmul, LOG, LOG, R);
    shift(f, OP_vshr, T, R, 12);
    shift(f, OP_vshl, T, T, 12);
    binary(f, OP_vsub, R, R, T);
    binary(f, OP_vmul, R, R, E);
    binary(f, OP_vmul, T, T, E);
    binary(f, OP_vadd, N, T, R);
    with(f, OP_vaxpy, N, LOG, M_LOG2E);
    with(f, OP_vmuls, N, N, 0.5); /* N is even and applied in halves, to reach the subnormals */
    whole(f, N, N, ROUND_RINT);
    limit(f, N, N, 126);
    with(f, OP_vaxpy, T, N, -2);
    binary(f, OP_vadd, T, T, R);
    with(f, OP_vaxpy, LOG, T, M_LN2);
    unary(f, OP_vexp, R, LOG);
    power_of_two(f, N);
    binary(f, OP_vmul, R, R, N);
    binary(f, OP_vmul, R, R, N);
}

/* dst = a where `test` compares so with the value, else b. */
static void choose(const Formula *f, int dst, Opcode how, int test, double value, int a, int b)
{
    Grid repeats = one_row(code_round_up(f->c, f->count, vec_lanes(DT_F32)));
    const Rows *s = f->slots;
    vec_compare(f->c, (VecOp){how, DT_F32, .scalar = value_of(DT_F32, value)}, repeats,
                (Rows[]){s[BITS], s[test]}, f->rest);
    vec_select(f->c, DT_F32, one_row(f->count), (Rows[]){s[dst], s[a], s[b]}, s[BITS], false,
               f->rest);
    vec_order(f->c);
}

static void power(const Formula *f)
{
    enum { ONE = LOG, SIGN = E };
    magnitude_of_power(f);
    with(f, OP_vector_dup, ONE, ONE, 1);
    limit(f, T, Y, 1e30);
    whole(f, N, T, ROUND_RINT);
    sign_by_parity(f, SIGN, N);
    binary(f, OP_vsub, T, T, N);
    choose(f, SIGN, OP_vcmpvs_eq, T, 0, SIGN, ONE);
    with(f, OP_vector_dup, N, N, NAN); /* for a finite negative base and a fraction */
    choose(f, N, OP_vcmpvs_eq, T, 0, SIGN, N);
    choose(f, N, OP_vcmpvs_eq, X, -INFINITY, SIGN, N);
    choose(f, N, OP_vcmpvs_lt, X, 0, N, SIGN);
    binary(f, OP_vdiv, T, ONE, X); /* so that -0 counts as negative */
    binary(f, OP_vadd, T, T, X);
    choose(f, N, OP_vcmpvs_lt, T, 0, N, ONE);
    binary(f, OP_vmul, R, R, N);
    choose(f, R, OP_vcmpvs_eq, Y, 0, ONE, R);
    choose(f, X, OP_vcmpvs_eq, X, 1, ONE, R);
}

/* By squaring. A negative exponent truncates to 0, unless the base is 1 or -1. */
static void integer_power(const Formula *f)
{
    enum { BIT = R + 1, FACTOR };
    limit(f, R, X, 2);
    binary(f, OP_vmul, FACTOR, R, R);
    with(f, OP_vadds, FACTOR, FACTOR, -4);
    binary(f, OP_vmul, FACTOR, FACTOR, R);
    limit(f, FACTOR, FACTOR, 1); /* -x for 1 and -1, else 0 */
    binary(f, OP_vadd, FACTOR, FACTOR, X);
    shift(f, OP_vshr, BIT, Y, 31);
    binary(f, OP_vmul, FACTOR, FACTOR, BIT);
    binary(f, OP_vsub, R, X, FACTOR);
    with(f, OP_vector_dup, X, X, 1);
    CODE_FOR (f->c, bit, number(0), number(32), number(1)) {
        shift(f, OP_vshl, BIT, Y, 31);
        shift(f, OP_vshr, BIT, BIT, 31);
        shift(f, OP_vshr, Y, Y, 1);
        with(f, OP_vadds, FACTOR, R, -1);
        binary(f, OP_vmul, FACTOR, FACTOR, BIT);
        with(f, OP_vadds, FACTOR, FACTOR, 1);
        binary(f, OP_vmul, X, X, FACTOR);
        binary(f, OP_vmul, R, R, R);
    }
}

static void exclusive_or(const Formula *f)
{
    binary(f, OP_vand, 2, 0, 1);
    unary(f, OP_vnot, 2, 2);
    binary(f, OP_vor, 0, 0, 1);
    binary(f, OP_vand, 0, 0, 2);
}

typedef struct {
    void (*formula)(const Formula *f);
    DType type; /* of the slots */
    int64_t sources, slots;
    int64_t grain; /* of a slot, in elements: a block of f16, or a repeat if it is compared */
    int64_t rest;  /* bytes beyond the slots */
} Recipe;

static const Recipe recipes[] = {
    [FUNCTION_SILU] = {silu, DT_F32, 1, 2, 16, 0},
    [FUNCTION_SIN] = {sine, DT_F32, 1, 3, 16, 0},
    [FUNCTION_COS] = {cosine, DT_F32, 1, 3, 16, 0},
    [FUNCTION_ROUND] = {rounded, DT_F32, 1, 1, 16, 0},
    [FUNCTION_POW] = {power, DT_F32, 2, 8, 64, BLOCK},
    [FUNCTION_INTEGER_POW] = {integer_power, DT_S32, 2, 5, 8, 0},
    [FUNCTION_XOR] = {exclusive_or, DT_U16, 2, 3, 16, 0},
};

int64_t function_scratch(Function function, int64_t count)
{
    const Recipe *r = &recipes[function];
    int64_t slot = (int64_t)round_up((uint64_t)MAX(count, 1), (uint64_t)r->grain);
    return r->slots * slot * dtype_size(r->type) + r->rest;
}

static void apply_to_piece(Formula *f, const Recipe *r, DType type, Grid piece,
                           const Rows *operands)
{
    Coder *c = f->c;
    Operand pitch = code_div(c, f->slots[0].stride, number(dtype_size(r->type)));
    f->count = code_step(c, piece.columns, code_sub(c, piece.rows, number(1)), pitch);
    for (int64_t i = 0; i < r->sources; i++)
        vec_convert(c, r->type, type, piece, f->slots[i], operands[1 + i]);
    vec_order(c);
    r->formula(f);
    vec_convert(c, type, r->type, piece, operands[0], f->slots[0]);
}

void vec_function(Coder *c, Function function, DType type, Rounding rounding, Grid grid,
                  const Rows *operands, Scratch scratch)
{
    const Recipe *r = &recipes[function];
    int64_t size = dtype_size(r->type);
    Operand spare = code_sub(c, scratch.bytes, number(r->rest));
    Operand room = code_round_down(c, code_div(c, spare, number(r->slots * size)), r->grain);
    Operand widest = code_max(c, code_min(c, grid.columns, room), number(1));
    Operand pitch = code_round_up(c, widest, BLOCK / size);
    Operand height = is_known_as(grid.rows, 1) ? grid.rows : code_div(c, room, pitch);
    Formula f = {.c = c, r->type, rounding};
    for (int64_t i = 0; i < r->slots; i++)
        f.slots[i] = (Rows){scratch_take(c, &scratch, code_bytes(c, room, r->type)),
                            code_bytes(c, pitch, r->type), false};
    f.rest = scratch;
    CODE_FOR (c, row, number(0), grid.rows, height)
        CODE_FOR (c, column, number(0), grid.columns, room) {
            Rows moved[3] = {0};
            for (int64_t i = 0; i <= r->sources; i++)
                moved[i] = rows_from(c, operands[i], row.index, code_bytes(c, column.index, type));
            CODE_IF (c, code_or(c, row.index, column.index))
                vec_order(c);
            apply_to_piece(&f, r, type,
                           (Grid){code_share(c, row.index, grid.rows, height),
                                  code_share(c, column.index, grid.columns, room)},
                           moved);
        }
}

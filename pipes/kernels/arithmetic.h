/* arithmetic.h - the elementwise operations, reductions, comparisons and selection.
 *
 * 16-bit floats are computed as f32 and rounded again. f32 has more than twice their precision,
 * so for +, -, *, / and sqrt that gives the correctly rounded result. */
#ifndef ASCSIM_PIPES_KERNELS_ARITHMETIC_H
#define ASCSIM_PIPES_KERNELS_ARITHMETIC_H

#include "pipes/kernels/functions.h"

/* NaN wins, and -0 is below +0. */
INLINE Floats larger(Floats a, Floats b)
{
    return choose(a == b, (Floats)((Ints)a & (Ints)b), choose((a > b) | is_nan(a), a, b));
}

INLINE Floats smaller(Floats a, Floats b)
{
    return choose(a == b, (Floats)((Ints)a | (Ints)b), choose((a < b) | is_nan(a), a, b));
}

INLINE Floats relu(Floats values)
{
    return zero_where(values <= 0, values);
}

/* The multiply-add instructions are not fused: they round the product first. */
// clang-format off
#define FLOAT_OPERATIONS(X) \
    X(vadd,      a + b) \
    X(vsub,      a - b) \
    X(vmul,      a * b) \
    X(vdiv,      a / b) \
    X(vmax,      larger(a, b)) \
    X(vmin,      smaller(a, b)) \
    X(vaddrelu,  relu(a + b)) \
    X(vsubrelu,  relu(a - b)) \
    X(vmla,      rounded_to(type, a * b, saturate) + load_floats(type, dst)) \
    X(vmadd,     rounded_to(type, a * load_floats(type, dst), saturate) + b) \
    X(vmaddrelu, relu(rounded_to(type, a * load_floats(type, dst), saturate) + b)) \
    X(vlrelu,    choose((Ints)a < 0, a * b, a)) \
    X(vexp,      exponential(a)) \
    X(vln,       logarithm(a)) \
    X(vsqrt,     square_root(a)) \
    X(vrsqrt,    1 / square_root(a)) \
    X(vrec,      1 / a) \
    X(vabs,      magnitude(a)) \
    X(vrelu,     relu(a))

#define INTEGER_OPERATIONS(X) \
    X(vadd,     sum(how, a, b)) \
    X(vsub,     difference(how, a, b)) \
    X(vmul,     integer_product(how, a, b)) \
    X(vmax,     choose_ints(a > b, a, b)) \
    X(vmin,     choose_ints(a < b, a, b)) \
    X(vaddrelu, integer_relu(sum(how, a, b))) \
    X(vsubrelu, integer_relu(difference(how, a, b))) \
    X(vrelu,    integer_relu(a)) \
    X(vand,     a & b) \
    X(vor,      a | b) \
    X(vnot,     ~a) \
    X(vshl,     shift_left(how, a)) \
    X(vshr,     shift_right(how, a))
// clang-format on

/* Brings a result of s16 arithmetic, which is exact in 32 bits, back into range. */
INLINE Ints fit_short(const Arithmetic *how, Ints exact)
{
    if (how->saturate)
        return clamp_ints(exact, all_ints(INT16_MIN), all_ints(INT16_MAX));
    return (Ints)((Words)exact << 16) >> 16;
}

/* The sign bits of `overflows` mark the lanes where `wrapped` is wrong. */
INLINE Ints fit(const Arithmetic *how, Ints wrapped, Ints overflows)
{
    if (how->type == DT_S16)
        return fit_short(how, wrapped);
    return how->saturate ? choose_ints(overflows >> 31, wrapped >> 31 ^ INT32_MIN, wrapped)
                         : wrapped;
}

INLINE Ints sum(const Arithmetic *how, Ints a, Ints b)
{
    Ints wrapped = (Ints)((Words)a + (Words)b);
    return fit(how, wrapped, (a ^ wrapped) & (b ^ wrapped));
}

INLINE Ints difference(const Arithmetic *how, Ints a, Ints b)
{
    Ints wrapped = (Ints)((Words)a - (Words)b);
    return fit(how, wrapped, (a ^ b) & (a ^ wrapped));
}

INLINE Ints integer_product(const Arithmetic *how, Ints a, Ints b)
{
    if (how->type == DT_S16 || !how->saturate)
        return fit(how, (Ints)((Words)a * (Words)b), all_ints(0));
    for (int i = 0; i < LANES; i++) {
        int64_t exact = (int64_t)a[i] * b[i];
        a[i] = (int32_t)MAX(MIN(exact, INT32_MAX), INT32_MIN);
    }
    return a;
}

INLINE Ints integer_relu(Ints values)
{
    return values & (values > 0);
}

INLINE Ints shift_left(const Arithmetic *how, Ints values)
{
    return how->scalar < 32 ? (Ints)((Words)values << how->scalar) : all_ints(0);
}

/* Stops one place short, because that bit rounds and because C cannot shift by 32. */
INLINE Ints shift_right(const Arithmetic *how, Ints values)
{
    if (how->scalar == 0)
        return values;
    if (how->type == DT_U16 || how->type == DT_U32)
        return (Ints)((Words)values >> (how->scalar - 1) >> 1);
    values >>= (int32_t)how->scalar - 1;
    return (values >> 1) + (values & (int32_t)how->round);
}

#define AS_RESULT(name, expression) \
    case OP_##name:                 \
        return (expression);

INLINE Floats float_result(Opcode op, DType type, bool saturate, const uint8_t *dst, Floats a,
                           Floats b)
{
    switch (op) {
        FLOAT_OPERATIONS(AS_RESULT)
    default:
        __builtin_unreachable();
    }
}

INLINE Ints integer_result(Opcode op, const Arithmetic *how, Ints a, Ints b)
{
    switch (op) {
        INTEGER_OPERATIONS(AS_RESULT)
    default:
        __builtin_unreachable();
    }
}

typedef struct {
    uint8_t *dst;
    const uint8_t *a, *b;
    size_t count;
} Arrays;

INLINE void float_loop(Opcode op, DType type, DType from, bool saturate, uint32_t scalar, Arrays at)
{
    Floats constant = scalar_floats(from, scalar);
    for (size_t i = 0; i < at.count; i += LANES) {
        uint8_t *dst = at.dst + i * size_of(type);
        Floats a = load_floats(from, at.a + i * size_of(from));
        Floats b = at.b ? load_floats(from, at.b + i * size_of(from)) : constant;
        store_floats(type, dst, float_result(op, type, saturate, dst, a, b), saturate);
    }
}

INLINE void integer_loop(Opcode op, DType type, Arithmetic how, Arrays at)
{
    how.type = type;
    Ints constant = all_ints(type == DT_S16 ? (int16_t)how.scalar : (int32_t)how.scalar);
    for (size_t i = 0; i < at.count * size_of(type); i += LANES * size_of(type)) {
        Ints a = load_ints(type, at.a + i), b = at.b ? load_ints(type, at.b + i) : constant;
        store_ints(type, at.dst + i, integer_result(op, &how, a, b));
    }
}

/* Each common operation and type gets a loop of its own, free of decisions. */
#define AS_FLOAT_LOOPS(name, expression)                                           \
    case OP_##name:                                                                \
        if (how->type == DT_F32)                                                   \
            float_loop(OP_##name, DT_F32, DT_F32, false, how->scalar, at);         \
        else                                                                       \
            float_loop(OP_##name, DT_F16, DT_F16, how->saturate, how->scalar, at); \
        return;

#define AS_INTEGER_LOOPS(name, expression)                \
    case OP_##name:                                       \
        if (how->type == DT_S32)                          \
            integer_loop(OP_##name, DT_S32, *how, at);    \
        else if (how->type == DT_S16)                     \
            integer_loop(OP_##name, DT_S16, *how, at);    \
        else                                              \
            integer_loop(OP_##name, how->type, *how, at); \
        return;

INLINE void map_floats(const Arithmetic *how, Arrays at)
{
    switch (how->op) {
        FLOAT_OPERATIONS(AS_FLOAT_LOOPS)
    default:
        __builtin_unreachable();
    }
}

INLINE void map_integers(const Arithmetic *how, Arrays at)
{
    switch (how->op) {
        INTEGER_OPERATIONS(AS_INTEGER_LOOPS)
    default:
        __builtin_unreachable();
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): dst is written through `at`
KERNEL void map(const Arithmetic *how, uint8_t *dst, const uint8_t *a, const uint8_t *b,
                size_t count)
{
    Arrays at = {dst, a, b, count};
    if (how->type != how->from)
        float_loop(OP_vmla, DT_F32, DT_F16, false, how->scalar, at);
    else if (how->type == DT_F32 || how->type == DT_F16)
        map_floats(how, at);
    else if (how->type == DT_BF16)
        float_loop(how->op, DT_BF16, DT_BF16, how->saturate, how->scalar, at);
    else
        map_integers(how, at);
}

KERNEL void fold(const Arithmetic *how, float *values, size_t count, unsigned levels)
{
    for (; levels > 0; levels--, count /= 2)
        for (size_t i = 0; i < count; i += 2 * LANES) {
            Floats low = LOAD(Floats, values + i), high = LOAD(Floats, values + i + LANES);
            Floats a = __builtin_shufflevector(low, high, EVERY_SECOND(0));
            Floats b = __builtin_shufflevector(low, high, EVERY_SECOND(1));
            Floats results = how->op == OP_vadd   ? rounded_to(how->type, a + b, how->saturate)
                             : how->op == OP_vmax ? larger(a, b)
                                                  : smaller(a, b);
            STORE(Floats, values + i / 2, results);
        }
}

/* Unlike IEEE 754, the hardware finds "not equal" false for NaN too. */
INLINE Ints holds(Relation relation, Floats a, Floats b)
{
    switch (relation) {
    case RELATION_LT:
        return a < b;
    case RELATION_GT:
        return a > b;
    case RELATION_EQ:
        return a == b;
    case RELATION_LE:
        return a <= b;
    case RELATION_GE:
        return a >= b;
    default:
        return (a < b) | (a > b);
    }
}

KERNEL void compare(Relation relation, DType type, uint8_t *bits, const uint8_t *a,
                    const uint8_t *b, uint32_t scalar, size_t count)
{
    DType as = type == DT_F16 ? DT_F16 : DT_F32;
    Floats constant = scalar_floats(as, scalar);
    for (size_t i = 0; i < count; i += SIMD_GRAIN) {
        uint16_t word = 0;
        for (size_t lane = 0; lane < SIMD_GRAIN; lane += LANES) {
            size_t at = (i + lane) * size_of(as);
            Floats x = load_floats(as, a + at), y = b ? load_floats(as, b + at) : constant;
            word |= lane_bits(type == DT_S32 ? (Ints)x == (Ints)y : holds(relation, x, y)) << lane;
        }
        memcpy(bits + i / 8, &word, sizeof word);
    }
}

KERNEL void select_lanes(DType type, uint8_t *dst, const uint8_t *bits, const uint8_t *a,
                         const uint8_t *b, uint32_t scalar, size_t count)
{
    DType as = type == DT_F16 ? DT_U16 : DT_U32;
    Ints own_bit = {0}, constant = all_ints((int32_t)scalar);
    for (int lane = 0; lane < LANES; lane++)
        own_bit[lane] = 1 << lane;
    for (size_t i = 0; i < count; i += SIMD_GRAIN) {
        uint16_t word = LOAD(uint16_t, bits + i / 8);
        for (size_t lane = 0; lane < SIMD_GRAIN; lane += LANES) {
            size_t at = (i + lane) * size_of(as);
            Ints x = load_ints(as, a + at), y = b ? load_ints(as, b + at) : constant;
            store_ints(as, dst + at, choose_ints((own_bit & word >> lane) != 0, x, y));
        }
    }
}

#endif

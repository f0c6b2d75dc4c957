/* vectors.h - vectors of LANES elements, for the instruction set that TARGET names.
 *
 * A path defines those two macros, includes this file, supplies the functions declared at its
 * end (portable.h has them for any width) and includes kernels.h. */
#ifndef ASCSIM_PIPES_KERNELS_VECTORS_H
#define ASCSIM_PIPES_KERNELS_VECTORS_H

#include "base/util.h"
#include "pipes/simd.h"

#include <math.h>
#include <string.h>

/* Forced, so that a constant argument specialises the whole loop around it. */
#ifndef INLINE
#define INLINE static inline __attribute__((always_inline)) TARGET
#endif
#define KERNEL static TARGET

#define VECTOR_OF(Type) __attribute__((vector_size(LANES * sizeof(Type)))) Type
typedef VECTOR_OF(float) Floats;
typedef VECTOR_OF(int32_t) Ints; /* a comparison gives these: all ones where it holds */
typedef VECTOR_OF(uint32_t) Words;

typedef VECTOR_OF(uint16_t) Halves;

typedef VECTOR_OF(uint8_t) Octets;

#define CONVERT(vector, Type) __builtin_convertvector(vector, Type)
#define LOAD(Type, from) (*(Type *)memcpy(&(Type){0}, from, sizeof(Type)))
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type
#define STORE(Type, to, vector) memcpy(to, (Type[]){vector}, sizeof(Type))

/* Lane numbers, for shuffles of two vectors. */
#if LANES == 4
#define EVERY_SECOND(n) (n), (n) + 2, (n) + 4, (n) + 6
#elif LANES == 8
#define EVERY_SECOND(n) (n), (n) + 2, (n) + 4, (n) + 6, (n) + 8, (n) + 10, (n) + 12, (n) + 14
#else
#define EVERY_SECOND(n)                                                                        \
    (n), (n) + 2, (n) + 4, (n) + 6, (n) + 8, (n) + 10, (n) + 12, (n) + 14, (n) + 16, (n) + 18, \
        (n) + 20, (n) + 22, (n) + 24, (n) + 26, (n) + 28, (n) + 30
#endif

/* Subtracting zero keeps the sign of -0, which adding it would not. */
INLINE Floats all_floats(float value)
{
    return value - (Floats){0};
}

INLINE Ints all_ints(int32_t value)
{
    return value + (Ints){0};
}

INLINE Ints choose_ints(Ints where, Ints then, Ints otherwise)
{
    return (where & then) | (~where & otherwise);
}

INLINE Floats choose(Ints where, Floats then, Floats otherwise)
{
    return (Floats)choose_ints(where, (Ints)then, (Ints)otherwise);
}

INLINE Floats zero_where(Ints where, Floats values)
{
    return (Floats)(~where & (Ints)values);
}

INLINE Ints is_nan(Floats values)
{
    return values != values; // NOLINT(misc-redundant-expression)
}

INLINE Floats magnitude(Floats values)
{
    return (Floats)((Ints)values & INT32_MAX);
}

INLINE Floats with_sign_of(Floats magnitudes, Floats signs)
{
    return (Floats)((Ints)magnitudes | ((Ints)signs & INT32_MIN));
}

/* NaN passes through. */
INLINE Floats clamp(Floats values, float least, float greatest)
{
    values = choose(values < least, all_floats(least), values);
    return choose(values > greatest, all_floats(greatest), values);
}

INLINE Ints clamp_ints(Ints values, Ints least, Ints greatest)
{
    values = choose_ints(values < least, least, values);
    return choose_ints(values > greatest, greatest, values);
}

INLINE Words widen_octets(Octets octets);
INLINE Words widen_halves(Halves halves);
INLINE Octets low_octets(Words words);
INLINE Halves low_halves(Words words);
INLINE Floats from_half(Halves halves);
INLINE Halves to_half(Floats values); /* to nearest even; the only NaN given is the canonical one */
INLINE Floats multiply_add(Floats a, Floats b, Floats c, bool exact); /* rounds once */
INLINE Floats square_root(Floats values);
INLINE unsigned lane_bits(Ints truths);

#endif

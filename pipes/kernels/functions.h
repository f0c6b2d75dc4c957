/* functions.h - exp and ln, within one unit in the last place of an f32. They use only operations
 * that IEEE 754 defines exactly, so they do not depend on the host or its C library. */
#ifndef ASCSIM_PIPES_KERNELS_FUNCTIONS_H
#define ASCSIM_PIPES_KERNELS_FUNCTIONS_H

#include "pipes/kernels/elements.h"

/* ln 2 in two parts. The first is short enough for its product with any exponent to be exact. */
#define LN2_HIGH 0x1.62e4p-1F
#define LN2_LOW 0x1.7f7d1cp-20F

INLINE Floats power_of_two(Ints exponents)
{
    return (Floats)((Words)(exponents + 127) << 23);
}

/* x = n ln 2 + r with |r| <= ln 2 / 2, and a Taylor series for exp(r). */
INLINE Floats exponential(Floats values)
{
    Floats x = clamp(zero_where(is_nan(values), values), -105, 89);
    Floats n = round_to_whole(x * (float)M_LOG2E, ROUND_RINT);
    Floats high = x - n * LN2_HIGH, low = n * LN2_LOW, r = high - low;
    Floats series = 1 / 720.0F + r * (1 / 5040.0F + r * (1 / 40320.0F));
    series = 1 / 2.0F + r * (1 / 6.0F + r * (1 / 24.0F + r * (1 / 120.0F + r * series)));
    Floats result = 1 + (high + (r * r * series - low));
    /* In two steps, because 2^n itself may lie outside the range of f32. */
    Ints exponent = CONVERT(n, Ints), half = exponent >> 1;
    return choose(is_nan(values), values,
                  result * power_of_two(half) * power_of_two(exponent - half));
}

/* x = 2^n (1 + f) with 1 + f within a factor sqrt 2 of 1. With s = f / (2 + f), ln(1 + f) is
 * 2 atanh s, arranged so that the exact term f is added last. */
INLINE Floats logarithm(Floats values)
{
    Ints subnormal = values < 0x1p-126F;
    Words bits = (Words)choose(subnormal, values * 0x1p23F, values);
    Ints exponent = (Ints)(bits - (Words)all_floats((float)M_SQRT1_2)) >> 23;
    Floats f = (Floats)(bits - ((Words)exponent << 23)) - 1;
    Floats n = CONVERT(exponent - (subnormal & 23), Floats);
    Floats s = f / (2 + f), z = s * s, half_square = 0.5F * f * f;
    Floats series =
        z * (2 / 3.0F + z * (2 / 5.0F + z * (2 / 7.0F + z * (2 / 9.0F + z * (2 / 11.0F)))));
    Floats result = n * LN2_HIGH + (f - (half_square - (s * (half_square + series) + n * LN2_LOW)));
    result = choose(values < INFINITY, result, values);
    result = choose(values == 0, all_floats(-INFINITY), result);
    return choose(values < 0, all_floats(NAN), result);
}

#endif

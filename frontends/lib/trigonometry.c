/* trigonometry.c - the circular functions and their inverses. */
#include "frontends/lib/elementary.h"

#include <math.h>

/* As 1 - 2 (n - 2 floor(n / 2)). */
Term sign_by_parity(Term n)
{
    Term halved = times(n, 0.5);
    return plus(times(minus(whole(halved, ROUND_FLOOR), halved), 4), 1);
}

Term sine_near_zero(Term x)
{
    return times(x, POLYNOMIAL(square(x), 1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                               -1.0 / 39916800, 1.0 / 6227020800));
}

/* sin(x + phase pi) = (-1)^n sin(x - (n - phase) pi). The parts of pi have 8 bits, so that their
 * products with n are exact for |x| up to 65504. */
static Term sine_at(Term x, double phase)
{
    static const double pi[] = {0x3.24p0, 0x3fp-16, 0x6ap-24, 0x88p-32, 0x85p-40, 0xa308d3p-64};
    Term turns = times(x, M_1_PI);
    Term n = whole(phase != 0 ? plus(turns, phase) : turns, ROUND_RINT);
    turns = phase != 0 ? minus(n, phase) : n;
    for (size_t i = 0; i < COUNT_OF(pi); i++)
        x = minus(x, times(turns, pi[i]));
    return limited(sine_near_zero(times(x, sign_by_parity(n))), 1);
}

Term sine(Term x)
{
    return sine_at(x, 0);
}

Term cosine(Term x)
{
    return sine_at(x, 0.5);
}

Term tangent(Term x)
{
    return over(sine(x), cosine(x));
}

/* The 64 bits of 1 / 2 pi that start so far into it, counting a word before the point. */
static Term bits_of_turn(Term start)
{
    static const uint64_t words[] = {0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410};
    Term first = less(start, 64), second = less(start, 128), pair[2];
    for (size_t i = 0; i < 2; i++)
        pair[i] =
            chosen(first, bits_like(start, words[i]),
                   chosen(second, bits_like(start, words[i + 1]), bits_like(start, words[i + 2])));
    Term shift = bit_and(start, like(start, 63));
    return bit_or(binary(OP_vf_vshl, pair[0], shift),
                  binary(OP_vf_vshr, pair[1], minus(64, shift)));
}

/* Payne and Hanek's reduction: whole turns drop out of an integer product that wraps. */
Term within_reach(Term x)
{
    enum { FRACTION = 23, BIAS = 127 };
    Term bits = converted(reread(magnitude(x), DT_S32), DT_S64);
    Term one = like(bits, 1 << FRACTION);
    Term significand = bit_or(bit_and(bits, like(bits, (1 << FRACTION) - 1)), one);
    Term start = plus(shifted(bits, -FRACTION), 64 - BIAS - FRACTION);
    Term turn = times(significand, reread(bits_of_turn(reread(start, DT_U64)), DT_S64));
    Term angle = times(converted(turn, DT_F32), 2 * M_PI * 0x1p-64);
    angle = times(angle, over(x, magnitude(x))); /* which is NaN for infinity */
    return choose(less(65504, magnitude(x)), angle, x);
}

/* Of a number that is not negative. */
static Term angle_of_slope(Term a)
{
    Term t = smaller(a, over(1, a));
    Term angle =
        times(t, POLYNOMIAL(square(t), 1, -0.33333074, 0.199926282, -0.142036993, 0.106411156,
                            -0.0750463528, 0.0426951635, -0.0160706981, 0.00285037359));
    return magnitude(minus(angle, choose(less(1, a), like(a, M_PI_2), 0)));
}

Term arctangent(Term x)
{
    return with_sign_of(angle_of_slope(magnitude(x)), x);
}

Term arcsine(Term x)
{
    Term adjacent = root(times(minus(1, x), plus(x, 1)));
    return with_sign_of(angle_of_slope(over(magnitude(x), adjacent)), x);
}

Term arccosine(Term x)
{
    return times(angle_of_slope(root(over(minus(1, x), plus(x, 1)))), 2);
}

/* exponentials.c - the logistic and hyperbolic functions, and powers. */
#include "frontends/lib/elementary.h"

#include <math.h>

Term logistic(Term numerator, Term x, Term slope)
{
    return over(numerator, plus(exponential(times(x, slope)), 1));
}

Term exponential_by_series(Term x, uint8_t degree)
{
    double coefficients[UINT8_MAX + 1] = {1};
    for (size_t n = 1; n <= degree; n++)
        coefficients[n] = coefficients[n - 1] / (double)n;
    x = limited(x, 128);
    Term n = whole(x, ROUND_FLOOR);
    return times(polynomial(minus(x, n), coefficients, degree + 1), exponential(n));
}

/* Hyperbolic functions */

/* (exp(a) + sign exp(-a)) / 2, from a root that does not overflow before the result does. */
static Term half_sum(Term a, double sign)
{
    Term e = exponential(times(a, 0.5));
    Term half = times(times(e, 0.5), e);
    return plus(half, over(sign / 4, half));
}

Term hyperbolic_sine(Term x)
{
    Term a = magnitude(x);
    Term series = POLYNOMIAL(square(a), 1, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880);
    return with_sign_of(choose(less(a, 1), times(series, a), half_sum(a, -1)), x);
}

Term hyperbolic_cosine(Term x)
{
    return half_sum(magnitude(x), 1);
}

Term hyperbolic_tangent(Term x)
{
    Term e = exponential(times(limited(x, 10), 2));
    return over(plus(e, -1), plus(e, 1));
}

Term careful_hyperbolic_tangent(Term x)
{
    Term series = POLYNOMIAL(square(x), 1, -1.0 / 3, 2.0 / 15, -17.0 / 315, 62.0 / 2835);
    return choose(less(magnitude(x), 0.25), times(series, x), hyperbolic_tangent(x));
}

/* ln(1 + y) for y >= 0, less what the sum gained by rounding. */
static Term log_of_one_plus(Term y)
{
    Term small = smaller(y, 0x1p20), sum = plus(y, 1);
    Term gain = minus(plus(plus(small, 1), -1), small);
    return minus(logarithm(sum), over(gain, sum));
}

Term area_sine(Term x)
{
    Term a = magnitude(x), b = smaller(a, 1e18);
    Term factor = plus(over(b, plus(root(plus(square(b), 1)), 1)), 1);
    return with_sign_of(log_of_one_plus(times(factor, a)), x);
}

Term area_cosine(Term x)
{
    Term t = plus(x, -1);
    return log_of_one_plus(plus(times(root(t), root(plus(x, 1))), t));
}

Term area_tangent(Term x)
{
    Term a = magnitude(x);
    return with_sign_of(times(log_of_one_plus(over(times(a, 2), minus(1, a))), 0.5), x);
}

/* Powers */

/* 2^n of a whole number from -126 to 127, made from its bits. */
static Term power_of_two(Term n)
{
    return reread(shifted(reread(converted(plus(n, 127), DT_S32), DT_U32), 23), DT_F32);
}

/* a = 2^e exp(rest) with a small rest, since exp would magnify the error of a large one. Then
 * a^y = 2^2n exp((y e - 2n) ln 2 + y rest). y is cut in two, whose products with e are exact, and
 * the power of two is applied in halves, to reach the subnormals. */
static Term power_of_magnitude(Term a, Term y)
{
    Term e = limited(whole(times(logarithm(a), M_LOG2E), ROUND_RINT), 126);
    Term rest = times(logarithm(times(a, power_of_two(times(e, -1)))), y);
    Term head = bit_and(y, bits_like(y, 0xfffff000));
    Term high = times(head, e), low = times(minus(y, head), e);
    Term exponent = plus(plus(high, low), times(rest, M_LOG2E));
    Term n = limited(whole(times(exponent, 0.5), ROUND_RINT), 126);
    Term fraction = plus(minus(high, times(n, 2)), low);
    Term scale = power_of_two(n);
    return times(times(exponential(plus(times(fraction, M_LN2), rest)), scale), scale);
}

static Term real_power(Term x, Term y)
{
    y = limited(y, 1e30);
    Term n = whole(y, ROUND_RINT), one = like(x, 1);
    Term to_fraction = choose(less(x, 0), choose(less(-INFINITY, x), NAN, one), one);
    Term sign = choose(equal(y, n), sign_by_parity(n), to_fraction);
    sign = choose(less(reread(x, DT_S32), 0), sign, one);
    Term result = times(power_of_magnitude(magnitude(x), y), sign);
    return choose(equal(x, 1), one, choose(equal(y, 0), one, result));
}

/* By squaring. A negative exponent truncates to 0, unless the base is 1 or -1. */
static Term integer_power(Term x, Term y)
{
    Term bits = reread(y, DT_U32), result = like(x, 1);
    if (x.type == DT_S32) {
        Term near = limited(x, 2);
        Term negated_unit = limited(times(plus(square(near), -4), near), 1); /* or else 0 */
        x = minus(x, times(plus(negated_unit, x), shifted(bits, -31)));
    }
    for (int i = 0; i < 32; i++, x = square(x)) {
        Term bit = shifted(i < 31 ? shifted(bits, 31 - i) : bits, -31);
        result = times(result, plus(times(minus(x, 1), bit), 1));
    }
    return result;
}

Term power(Term x, Term y)
{
    return dtype_is_float(x.type) ? real_power(x, y) : integer_power(x, y);
}

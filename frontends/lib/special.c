/* special.c - the error and gamma functions. Coefficients given in decimal are fitted for the least
 * relative error over the range in which they serve, which is about 2e-8. */
#include "frontends/lib/elementary.h"

#include <math.h>

Term error_function(Term x)
{
    x = limited(x, 4);
    Term s = square(x);
    Term above = POLYNOMIAL(s, 1.12837914, 0.193542761, 0.0531014398, 0.00388324426, 0.00028456347,
                            1.98679797e-06);
    Term below =
        POLYNOMIAL(s, 1, 0.504855363, 0.115349047, 0.0152070525, 0.00118554655, 3.74202088e-05);
    return limited(over(times(above, x), below), 1);
}

/* exp(-a^2) is taken in two factors, the larger of which has an exact argument. */
Term complementary_error(Term x)
{
    Term a = smaller(magnitude(x), 10.1), t = over(2, plus(a, 2));
    Term scaled = times(t, POLYNOMIAL(plus(t, -0.5), 0.510791357, 0.687160925, 0.558943038,
                                      0.145743607, -0.172022471, -0.102963421, 0.0973727631,
                                      0.0464874819, -0.0677288711, 0.0119780137));
    Term head = bit_and(a, bits_like(a, 0xfffff000));
    Term tail = times(scaled, exponential(times(minus(head, a), plus(head, a))));
    tail = times(tail, exponential(times(square(head), -1)));
    return magnitude(minus(tail, choose(less(x, 0), like(x, 2), 0)));
}

/* Nearer to 0 than this, the pole dwarfs all else, and the reflections would underflow. */
static Term needs_reflection(Term x)
{
    return less(x, -0x1p-60);
}

static Term past_whole(Term x)
{
    return minus(x, whole(x, ROUND_RINT));
}

/* Below 3 its zeros at 1 and 2 are factors, so that the relative error stays small. */
static Term log_gamma_of_positive(Term z)
{
    Term is_small = less(z, 1), ln = logarithm(z);
    Term from_two = choose(is_small, plus(z, -1), plus(z, -2));
    Term zeros = times(from_two, choose(is_small, z, plus(z, -1)));
    Term near =
        times(zeros, POLYNOMIAL(from_two, 0.422784326, -0.100317273, 0.0329656275, -0.0123849758,
                                0.00499154655, -0.00210205579, 0.000944337261, -0.000425588058,
                                0.000130585559, -5.23999439e-05, 7.8194536e-05, -3.87421518e-05));
    near = minus(near, choose(is_small, ln, 0));
    Term r = over(1, z);
    Term series = times(r, POLYNOMIAL(square(r), 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680));
    Term stirling = plus(times(plus(z, -0.5), plus(ln, -1)), plus(series, 0.41893853320467274));
    return choose(less(z, 3), near, stirling);
}

Term log_gamma(Term x)
{
    x = larger(x, -0x1p24); /* every number beyond is whole */
    Term direct = log_gamma_of_positive(magnitude(x));
    Term wave = times(sine_near_zero(times(past_whole(x), M_PI)), times(x, M_1_PI));
    Term reflected = times(plus(direct, logarithm(magnitude(wave))), -1);
    return choose(needs_reflection(x), reflected, direct);
}

static Term digamma_of_positive(Term z)
{
    enum { STEPS = 5 };
    Term far = plus(z, STEPS), r = over(1, far);
    Term sum = times(r, POLYNOMIAL(r, 0.5, 1.0 / 12, 0, -1.0 / 120, 0, 1.0 / 252, 0, -1.0 / 240));
    sum = minus(logarithm(far), sum);
    for (int k = STEPS - 1; k >= 0; k--)
        sum = minus(sum, over(1, k ? plus(z, k) : z));
    return sum;
}

Term digamma(Term x)
{
    Term is_reflected = needs_reflection(x), past = past_whole(x), a = magnitude(past);
    Term cotangent =
        over(sine_near_zero(times(minus(0.5, a), M_PI)), sine_near_zero(times(a, M_PI)));
    cotangent = times(cotangent, over(past, a)); /* which is NaN at a pole */
    Term direct = digamma_of_positive(choose(is_reflected, minus(1, x), x));
    return minus(direct, choose(is_reflected, times(cotangent, M_PI), 0));
}

/* elementary.h - mathematical functions as terms of f32, unless they say otherwise.
 * docs/high-level-api.md gives their accuracy. */
#ifndef ASCSIM_FRONTENDS_LIB_ELEMENTARY_H
#define ASCSIM_FRONTENDS_LIB_ELEMENTARY_H

#include "frontends/lib/term.h"

/* trigonometry.c. The first three take angles of up to 65504, such as `within_reach` gives for any
 * other; that needs registers. */
Term sine(Term x);
Term cosine(Term x);
Term tangent(Term x);
Term within_reach(Term x);
Term arcsine(Term x);
Term arccosine(Term x);
Term arctangent(Term x);

Term sine_near_zero(Term x); /* up to a quarter turn */
Term sign_by_parity(Term n); /* (-1)^n of a whole number */

/* exponentials.c */
Term hyperbolic_sine(Term x);
Term hyperbolic_cosine(Term x);
Term hyperbolic_tangent(Term x); /* near 0, only its absolute error is small */
Term careful_hyperbolic_tangent(Term x);
Term area_sine(Term x);
Term area_cosine(Term x);
Term area_tangent(Term x);
Term exponential_by_series(Term x, uint8_t degree);
Term power(Term x, Term y); /* also of s32 and u32 */

/* numerator / (1 + exp(slope x)), of f16 too. */
Term logistic(Term numerator, Term x, Term slope);

/* special.c */
Term error_function(Term x);
Term complementary_error(Term x);
Term log_gamma(Term x);
Term digamma(Term x);

#endif

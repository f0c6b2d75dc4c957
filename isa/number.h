/* number.h - one value of any element type, held as its bits in the low end of a word.
 * These are the exact, portable conversions; pipes/ has the fast ones for whole vectors. */
#ifndef ASCSIM_ISA_NUMBER_H
#define ASCSIM_ISA_NUMBER_H

#include "isa/types.h"

/* Exact, except for 64-bit integers beyond 2^53. */
double number_to_double(DType type, uint64_t bits);

/* Rounds once. A float that overflows becomes infinite or the largest finite value, as IEEE 754
 * says for that rounding; an integer saturates, and NaN gives 0. */
uint64_t number_from_double(DType type, double value, Rounding rounding);

/* As above, but exact for every integer too. Between integers the value saturates. */
uint64_t number_convert(DType to, DType from, uint64_t bits, Rounding rounding);

/* The whole number that `value` rounds to. */
double number_round(double value, Rounding rounding);

#endif

/* convert.h - the conversions too rare or too wide for vector lanes. */
#ifndef ASCSIM_PIPES_CONVERT_H
#define ASCSIM_PIPES_CONVERT_H

#include "pipes/simd.h"

/* Any conversion but f32 to f32. Of two 4-bit elements, the first is in the low half of their byte.
 */
void convert_one_by_one(const Conversion *how, uint8_t *dst, const uint8_t *src, size_t count);

/* To an integer, keeping the low bits of what is too large for it. Infinities still saturate. */
uint64_t wrapped_integer(const Conversion *how, uint64_t bits);
void convert_wrapping(const Conversion *how, uint8_t *dst, const uint8_t *src, size_t count);

/* Sets a column's scale, offset and sign from a quantisation word, and no shift. */
void quantisation_decode(Quantisation *how, size_t column, uint64_t word);

#endif

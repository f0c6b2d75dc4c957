/* fill.h - made-up tensor data. Stored launches rely on it, so the values must never change. */
#ifndef ASCSIM_MEMORY_FILL_H
#define ASCSIM_MEMORY_FILL_H

#include "memory/runs.h"

/* Floats are multiples of 2^-7 in [-1, 1), exact in floats of 16 bits or more; integers lie in
 * [0, 128) or, if signed, [-64, 64). A value depends only on the seed and its position. The range
 * starts at a multiple of 8. */
void fill_random(uint8_t *bytes, Range range, DType type, uint64_t seed);

/* The same for all `size` bytes, on up to so many threads if there are enough bytes to share. */
void fill_random_shared(uint8_t *bytes, uint64_t size, DType type, uint64_t seed, unsigned threads);

/* 0, 1, 2 and so on; integers wrap. */
void fill_iota(uint8_t *bytes, uint64_t size, DType type);

#endif

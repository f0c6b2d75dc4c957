#include "memory/fill.h"

#include "isa/number.h"

#include <string.h>

/* Each byte of a hash picks one element from `choices`. Inlined for each size. */
static inline void pick(uint8_t *bytes, Range range, const uint64_t *choices, unsigned size,
                        uint64_t seed)
{
    uint64_t i = range.start / size, end = range.end / size;
    while (i < end) {
        uint64_t hash = mix64(seed + i / 8) >> i % 8 * 8;
        for (uint64_t stop = MIN(end, (i | 7) + 1); i < stop; i++, hash >>= 8)
            memcpy(bytes + i * size, &choices[hash & 0xff], size);
    }
}

void fill_random(uint8_t *bytes, Range range, DType type, uint64_t seed)
{
    uint64_t choices[256];
    for (int i = 0; i < 256; i++) {
        int whole = i / 2 - (dtypes[type].class == CLASS_SIGNED ? 64 : 0);
        choices[i] =
            number_from_double(type, dtype_is_float(type) ? (i - 128) / 128.0 : whole, ROUND_RINT);
    }
    seed = mix64(seed);
    if (dtype_size(type) == 2)
        pick(bytes, range, choices, 2, seed);
    else if (dtype_size(type) == 4)
        pick(bytes, range, choices, 4, seed);
    else
        pick(bytes, range, choices, dtype_size(type), seed);
}

void fill_iota(uint8_t *bytes, uint64_t size, DType type)
{
    unsigned step = dtype_size(type);
    for (uint64_t i = 0; i < size / step; i++) {
        uint64_t bits = dtype_is_float(type) ? number_convert(type, DT_U64, i, ROUND_RINT) : i;
        memcpy(bytes + i * step, &bits, step);
    }
}

#include "memory/fill.h"

#include "isa/number.h"

#include <pthread.h>
#include <string.h>

enum { MAX_SHARES = 16, SHARE_UNIT = 2 << 20 }; /* a huge page, which its thread also faults in */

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

typedef struct {
    uint8_t *bytes;
    Range range;
    DType type;
    uint64_t seed;
    pthread_t thread;
    bool is_started;
} Share;

static void *fill_share(void *context)
{
    const Share *share = context;
    fill_random(share->bytes, share->range, share->type, share->seed);
    return NULL;
}

void fill_random_shared(uint8_t *bytes, uint64_t size, DType type, uint64_t seed, unsigned threads)
{
    Share shares[MAX_SHARES];
    uint64_t each = round_up(ceil_div(size, MIN(MAX(threads, 1), MAX_SHARES)), SHARE_UNIT);
    size_t count = 0;
    for (uint64_t at = 0; at < size; at += each) {
        Share *share = &shares[count++];
        *share = (Share){.range = {at, MIN(at + each, size)}, .type = type, .seed = seed};
        share->bytes = bytes;
        share->is_started = at > 0 && pthread_create(&share->thread, NULL, fill_share, share) == 0;
    }
    for (Share *share = shares; share < shares + count; share++) {
        if (share->is_started)
            pthread_join(share->thread, NULL);
        else
            fill_share(share);
    }
}

void fill_iota(uint8_t *bytes, uint64_t size, DType type)
{
    unsigned step = dtype_size(type);
    for (uint64_t i = 0; i < size / step; i++) {
        uint64_t bits = dtype_is_float(type) ? number_convert(type, DT_U64, i, ROUND_RINT) : i;
        memcpy(bytes + i * step, &bits, step);
    }
}

#include "pipes/shadow.h"

#include "base/util.h"

#include <string.h>

typedef uint64_t Pair __attribute__((vector_size(16)));

static Pair pair_at(const uint8_t *bytes, size_t index)
{
    Pair pair;
    memcpy(&pair, bytes + index * sizeof pair, sizeof pair);
    return pair;
}

/* The answer is nearly always no, so it does not stop early. */
bool shadow_any(const uint8_t *shadow, size_t size)
{
    Pair any = {0};
    for (; size >= 4 * sizeof any; size -= 4 * sizeof any, shadow += 4 * sizeof any)
        any |=
            (pair_at(shadow, 0) | pair_at(shadow, 1)) | (pair_at(shadow, 2) | pair_at(shadow, 3));
    uint64_t rest = any[0] | any[1], word;
    for (; size >= sizeof word; size -= sizeof word, shadow += sizeof word) {
        memcpy(&word, shadow, sizeof word);
        rest |= word;
    }
    while (size > 0)
        rest |= shadow[--size];
    return rest != 0;
}

bool shadow_get(Shadow shadow, size_t index)
{
    size_t first = index * shadow.bits;
    const uint8_t *at = shadow.at + first / 8;
    if (shadow.bits < 8)
        return bit_field(*at, first % 8, shadow.bits) != 0;
    uint8_t any = 0;
    for (unsigned i = 0; i < shadow.bits / 8; i++)
        any |= at[i];
    return any != 0;
}

void shadow_set(uint8_t *shadow, unsigned bits, size_t index, bool undefined)
{
    size_t first = index * bits;
    uint8_t *at = shadow + first / 8, own = (uint8_t)(low_bits(bits) << first % 8);
    for (unsigned i = 0; i < ceil_div(bits, 8); i++)
        at[i] = undefined ? at[i] | own : at[i] & ~own;
}

static bool all_defined(const Shadow *inputs, unsigned input_count, size_t count)
{
    for (unsigned i = 0; i < input_count; i++)
        if (shadow_any(inputs[i].at, count * inputs[i].bits / 8))
            return false;
    return true;
}

void shadow_combine(uint8_t *dst, unsigned bits, const Shadow *inputs, unsigned input_count,
                    size_t count)
{
    if (all_defined(inputs, input_count, count)) {
        memset(dst, 0, count * bits / 8);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        bool undefined = false;
        for (unsigned i = 0; i < input_count; i++)
            undefined |= shadow_get(inputs[i], index);
        shadow_set(dst, bits, index, undefined);
    }
}

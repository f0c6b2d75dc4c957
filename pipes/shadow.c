#include "pipes/shadow.h"

#include "base/util.h"

#include <string.h>

bool shadow_any(const uint8_t *shadow, size_t size)
{
    /* The C library compares faster than a loop here would: all are zero if each equals the next.
     */
    return size > 0 && (shadow[0] != 0 || memcmp(shadow, shadow + 1, size - 1) != 0);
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

#include "pipes/convert.h"

#include "base/util.h"
#include "isa/number.h"

#include <math.h>
#include <string.h>

static uint64_t element_at(DType type, const uint8_t *elements, size_t index)
{
    if (dtypes[type].bits == 4)
        return elements[index / 2] >> (index % 2 * 4) & 0xf;
    uint64_t bits = 0;
    memcpy(&bits, elements + index * dtype_size(type), dtype_size(type));
    return bits;
}

static uint64_t converted(const Conversion *how, uint64_t bits)
{
    if (how->saturate && dtype_is_float(how->to) && dtypes[how->to].bits < 32)
        return number_saturated(how->to, number_to_double(how->from, bits), how->rounding);
    return number_convert(how->to, how->from, bits, how->rounding);
}

uint64_t wrapped_integer(const Conversion *how, uint64_t bits)
{
    if (!dtype_is_float(how->from))
        return bits;
    double value = number_to_double(how->from, bits);
    if (!isfinite(value))
        return number_from_double(how->to, value, how->rounding);
    uint64_t size = (uint64_t)fmod(fabs(number_round(value, how->rounding)), 0x1p64);
    return value < 0 ? -size : size;
}

/* In pairs, which always fill whole bytes. */
static inline void convert_each(uint64_t (*convert)(const Conversion *, uint64_t),
                                const Conversion *how, uint8_t *dst, const uint8_t *src,
                                size_t count)
{
    size_t size = dtype_size(how->to);
    for (size_t i = 0; i < count; i += 2) {
        uint64_t first = convert(how, element_at(how->from, src, i));
        uint64_t second = convert(how, element_at(how->from, src, i + 1));
        if (dtypes[how->to].bits == 4) {
            dst[i / 2] = (uint8_t)((first & 0xf) | second << 4);
        } else {
            memcpy(dst + i * size, &first, size);
            memcpy(dst + (i + 1) * size, &second, size);
        }
    }
}

void convert_one_by_one(const Conversion *how, uint8_t *dst, const uint8_t *src, size_t count)
{
    convert_each(converted, how, dst, src, count);
}

void convert_wrapping(const Conversion *how, uint8_t *dst, const uint8_t *src, size_t count)
{
    convert_each(wrapped_integer, how, dst, src, count);
}

/* Only the top 10 bits of the scale's fraction count. */
void quantisation_decode(Quantisation *how, size_t column, uint64_t word)
{
    uint32_t scale = (uint32_t)word & ~(uint32_t)low_bits(13);
    memcpy(&how->scale[column], &scale, sizeof scale);
    how->shift[column] = 0;
    how->offset[column] = (int32_t)sign_extend(word >> 37, 9);
    how->least[column] = bit_field(word, 46, 1) ? INT8_MIN : 0;
}

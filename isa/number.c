#include "isa/number.h"

#include "base/util.h"

#include <math.h>
#include <string.h>

static unsigned fraction_bits(DType type)
{
    static const uint8_t bits[DT_COUNT] = {
        [DT_F16] = 10, [DT_BF16] = 7, [DT_F32] = 23, [DT_F64] = 52};
    return bits[type];
}

static unsigned exponent_bits(DType type)
{
    return dtypes[type].bits - 1U - fraction_bits(type);
}

static int exponent_bias(DType type)
{
    return (int)low_bits(exponent_bits(type) - 1);
}

static double from_f32(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double from_f16(uint64_t bits)
{
    uint32_t sign = (uint32_t)(bits & 0x8000) << 16, rest = (uint32_t)(bits & 0x7fff) << 13;
    if ((bits & 0x7c00) == 0x7c00)
        return from_f32(sign | 0x7f800000 | rest);
    return from_f32(sign | rest) * 0x1p112; /* the difference between the two biases */
}

double number_to_double(DType type, uint64_t bits)
{
    double value;
    switch (type) {
    case DT_F16:
        return from_f16(bits);
    case DT_BF16:
        return from_f32((uint32_t)bits << 16);
    case DT_F32:
        return from_f32((uint32_t)bits);
    case DT_F64:
        memcpy(&value, &bits, sizeof value);
        return value;
    default:
        if (dtypes[type].class == CLASS_SIGNED)
            return (double)sign_extend(bits, dtypes[type].bits);
        return (double)(bits & low_bits(dtypes[type].bits));
    }
}

/* magnitude / 2^shift, rounded. */
static uint64_t shift_rounded(uint64_t magnitude, unsigned shift, bool negative, Rounding rounding)
{
    if (shift == 0)
        return magnitude;
    uint64_t kept = shift < 64 ? magnitude >> shift : 0;
    bool half = shift <= 64 && bit_field(magnitude, shift - 1, 1);
    bool below_half = (magnitude & low_bits(shift - 1)) != 0;
    bool inexact = half || below_half;
    switch (rounding) {
    case ROUND_NONE:
    case ROUND_RINT:
        return kept + (half && (below_half || kept & 1));
    case ROUND_FLOOR:
        return kept + (inexact && negative);
    case ROUND_CEIL:
        return kept + (inexact && !negative);
    case ROUND_AWAY:
        return kept + half;
    case ROUND_ODD:
        return kept | inexact;
    case ROUND_TRUNC:
        break;
    }
    return kept;
}

static uint64_t infinity_of(DType type)
{
    return low_bits(exponent_bits(type)) << fraction_bits(type);
}

/* The float nearest, in the sense of `rounding`, to magnitude * 2^scale. */
static uint64_t pack_float(DType type, bool negative, uint64_t magnitude, int scale,
                           Rounding rounding)
{
    uint64_t sign = (uint64_t)negative << (dtypes[type].bits - 1);
    if (magnitude == 0)
        return sign;
    int fraction = (int)fraction_bits(type), bias = exponent_bias(type);
    int exponent = MAX(63 - __builtin_clzll(magnitude) + scale, 1 - bias);
    int shift = exponent - fraction - scale;
    uint64_t digits = shift < 0 ? magnitude << -shift
                                : shift_rounded(magnitude, (unsigned)shift, negative, rounding);
    /* The leading digit carries into the exponent field, which covers subnormals too. */
    uint64_t packed = ((uint64_t)(exponent + bias - 1) << fraction) + digits;
    if (packed < infinity_of(type))
        return sign | packed;
    bool toward_zero = rounding == ROUND_TRUNC || rounding == ROUND_ODD ||
                       rounding == (negative ? ROUND_CEIL : ROUND_FLOOR);
    return sign | (infinity_of(type) - toward_zero);
}

static uint64_t pack_integer(DType type, bool negative, uint64_t magnitude)
{
    unsigned bits = dtypes[type].bits;
    if (dtypes[type].class != CLASS_SIGNED)
        return negative ? 0 : MIN(magnitude, low_bits(bits));
    magnitude = MIN(magnitude, low_bits(bits - 1) + negative);
    return (negative ? -magnitude : magnitude) & low_bits(bits);
}

double number_round(double value, Rounding rounding)
{
    switch (rounding) {
    case ROUND_FLOOR:
        return floor(value);
    case ROUND_CEIL:
        return ceil(value);
    case ROUND_AWAY:
        return round(value);
    case ROUND_TRUNC:
        return trunc(value);
    default:
        return nearbyint(value);
    }
}

uint64_t number_from_double(DType type, double value, Rounding rounding)
{
    if (!dtype_is_float(type)) {
        double whole = isnan(value) ? 0 : fabs(number_round(value, rounding));
        return pack_integer(type, value < 0, whole < 0x1p64 ? (uint64_t)whole : UINT64_MAX);
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (isnan(value)) /* one NaN, so that results do not depend on the host */
        return infinity_of(type) | (uint64_t)1 << (fraction_bits(type) - 1);
    if (isinf(value))
        return bits >> 63 << (dtypes[type].bits - 1) | infinity_of(type);
    int exponent = (int)bit_field(bits, 52, 11);
    uint64_t magnitude = bit_field(bits, 0, 52) | (uint64_t)(exponent != 0) << 52;
    return pack_float(type, bits >> 63, magnitude, MAX(exponent, 1) - 1075, rounding);
}

uint64_t number_convert(DType to, DType from, uint64_t bits, Rounding rounding)
{
    if (dtype_is_float(from))
        return number_from_double(to, number_to_double(from, bits), rounding);
    int64_t as_signed = sign_extend(bits, dtypes[from].bits);
    bool negative = dtypes[from].class == CLASS_SIGNED && as_signed < 0;
    uint64_t magnitude = negative ? -(uint64_t)as_signed : bits & low_bits(dtypes[from].bits);
    return dtype_is_float(to) ? pack_float(to, negative, magnitude, 0, rounding)
                              : pack_integer(to, negative, magnitude);
}

/* short_float.h - what the host's two 16-bit floats share: rounding, and arithmetic by way of
 * float. Like the vendor's headers, it brings in the standard ones that programs count on. */
#ifndef ASCSIM_OPDEV_SHORT_FLOAT_H
#define ASCSIM_OPDEV_SHORT_FLOAT_H

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace ascsim {

template <typename Self, int ExponentBits> struct ShortFloat {
    enum : int {
        FRACTION_BITS = 15 - ExponentBits,
        MIN_EXPONENT = 2 - (1 << (ExponentBits - 1)),
        ONE = 1 << FRACTION_BITS,
        SIGN = 0x8000,
        INFINITE = SIGN - ONE,
    };

    /* To the nearest, ties to even. A carry out of the fraction raises the exponent. */
    static uint16_t encode(double number)
    {
        int sign = std::signbit(number) ? SIGN : 0;
        if (!std::isfinite(number))
            return sign | INFINITE | (std::isnan(number) ? ONE / 2 : 0);
        int exponent = std::max<int>(std::ilogb(number), MIN_EXPONENT);
        int units = (int)std::nearbyint(std::ldexp(std::fabs(number), FRACTION_BITS - exponent));
        return sign | std::min<int>((exponent - MIN_EXPONENT) * ONE + units, INFINITE);
    }

    /* Reference loops spend their time here. In a float's fields, only the bias is wrong. */
    static float decode(uint16_t bits)
    {
        uint32_t word = (uint32_t)(bits & SIGN) << 16 | (bits & ~SIGN) << (23 - FRACTION_BITS) |
                        ((bits & INFINITE) == INFINITE ? 0x7f800000 : 0);
        float number;
        std::memcpy(&number, &word, sizeof number);
        return number * (ExponentBits == 8 ? 1.0f : 5.192296858534828e33f); /* 2^112 */
    }

    /* Between two of a kind the result is rounded to that kind; with another type it is a float. */
    template <typename T>
    using IfSelf = typename std::enable_if<std::is_same<T, Self>::value, T>::type;

#define ASCSIM_ARITHMETIC(op)                                           \
    template <typename T> friend IfSelf<T> operator op(T left, T right) \
    {                                                                   \
        return (float)left op(float) right;                             \
    }                                                                   \
    friend Self &operator op##=(Self & left, Self right) { return left = left op right; }
    ASCSIM_ARITHMETIC(+)
    ASCSIM_ARITHMETIC(-)
    ASCSIM_ARITHMETIC(*)
    ASCSIM_ARITHMETIC(/)
#undef ASCSIM_ARITHMETIC
};

} // namespace ascsim

#endif

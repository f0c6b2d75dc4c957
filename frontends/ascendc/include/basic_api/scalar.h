/* scalar.h - bit counts and conversions of single values. */
#ifndef ASCSIM_BASIC_API_SCALAR_H
#define ASCSIM_BASIC_API_SCALAR_H

#include "types.h"

namespace AscendC {

template <int Bit> __aicore__ inline int64_t GetBitCount(uint64_t word)
{
    static_assert(Bit == 0 || Bit == 1, "a bit is 0 or 1");
    return Bit ? bcnt1(word) : bcnt0(word);
}

template <int Bit> __aicore__ inline int64_t GetSFFValue(uint64_t word)
{
    static_assert(Bit == 0 || Bit == 1, "a bit is 0 or 1");
    return Bit ? sff1(word) : sff0(word);
}

__aicore__ inline int64_t CountLeadingZero(uint64_t word)
{
    return clz(word);
}

__aicore__ inline int64_t CountBitsCntSameAsSignBit(int64_t value)
{
    return sflbits(value);
}

template <typename From, typename To, RoundMode Mode> __aicore__ inline To Cast(From value)
{
    ASCSIM_TAKES(the result of a scalar Cast, To, half, int32_t);
    constexpr bool legal = __is_same(To, half)
                               ? Mode == RoundMode::CAST_ODD
                               : Mode >= RoundMode::CAST_RINT && Mode <= RoundMode::CAST_ROUND;
    if constexpr (!legal)
        ascsim::op("report", ascsim::Rule::illegal_operand,
                   "a scalar Cast rounds to half only with CAST_ODD, and to int32_t only with "
                   "CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
    return ascsim::from_bits<To>(ascsim::op<To, float>("cvt", float(value), Mode));
}

__aicore__ inline bfloat16_t Cast(const float &value)
{
    return bfloat16_t(value);
}

__aicore__ inline float Cast(const bfloat16_t &value)
{
    return float(value);
}

#if ASCSIM_950
} // namespace AscendC

namespace ascsim {

/* The value of a finite float in the low bits of a byte. */
template <int ExponentBits, int FractionBits, int Bias> constexpr float small_float(uint8_t bits)
{
    int exponent = bits >> FractionBits & ((1 << ExponentBits) - 1);
    int significand = (bits & ((1 << FractionBits) - 1)) | (exponent != 0) << FractionBits;
    uint32_t scale = 127 + Std::max(exponent, 1) - Bias - FractionBits;
    float magnitude = significand * __builtin_bit_cast(float, scale << 23);
    return bits >> (ExponentBits + FractionBits) & 1 ? -magnitude : magnitude;
}

} // namespace ascsim

namespace AscendC {

/* Of a pair of 4-bit floats, the first. */
template <typename T, typename To = float,
          typename = std::enable_if_t<
              ascsim::is_any<T, fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t, fp4x2_e2m1_t, fp4x2_e1m2_t>>>
__aicore__ inline To Cast(T value)
{
    if constexpr (__is_same(T, fp8_e5m2_t))
        return ascsim::from_bits<half>(value.bits << 8);
    else if constexpr (__is_same(T, fp8_e4m3fn_t))
        return (value.bits & 0x7f) == 0x7f ? __builtin_nanf("")
                                           : ascsim::small_float<4, 3, 7>(value.bits);
    else if constexpr (__is_same(T, fp4x2_e2m1_t))
        return ascsim::small_float<2, 1, 1>(value.bits);
    else if constexpr (__is_same(T, fp4x2_e1m2_t))
        return ascsim::small_float<1, 2, 1>(value.bits);
    else
        return ascsim::op("unsupported", "a scalar Cast of hifloat8_t");
}

template <typename T, typename = std::enable_if_t<std::is_class_v<T>>>
__aicore__ inline float ToFloat(T value)
{
    return Cast(value);
}
#endif

template <typename T> __aicore__ inline uint64_t GetScalarBitcodeValue(T value)
{
    return ascsim::to_bits(value);
}

template <typename From, typename To> __aicore__ inline To GetScalarBitcodeValue(From value)
{
    return ascsim::from_bits<To>(ascsim::to_bits(value));
}

/* For dividing by a constant: n / divisor is (n + the high word of n * magic) >> shift. */
template <typename T> __aicore__ inline void GetUintDivMagicAndShift(T &magic, T &shift, T divisor)
{
    static_assert(ascsim::is_any<T, uint32_t, uint64_t>, "the divisor is uint32_t or uint64_t");
    shift = 64 - clz(divisor - 1);
    T remainder = (T(1) << shift) - divisor;
    magic = 0;
    for (uint32_t bit = 0; bit < 8 * sizeof(T); bit++) {
        bool fits = remainder >= divisor - remainder;
        remainder = fits ? remainder - (divisor - remainder) : 2 * remainder;
        magic = magic << 1 | fits;
    }
    magic++;
}

/* Older names */

template <int Bit> __aicore__ inline int64_t ScalarGetCountOfValue(uint64_t word)
{
    return GetBitCount<Bit>(word);
}

template <int Bit> __aicore__ inline int64_t ScalarGetSFFValue(uint64_t word)
{
    return GetSFFValue<Bit>(word);
}

__aicore__ inline int64_t ScalarCountLeadingZero(uint64_t word)
{
    return CountLeadingZero(word);
}

template <typename From, typename To, RoundMode Mode> __aicore__ inline To ScalarCast(From value)
{
    return Cast<From, To, Mode>(value);
}

__aicore__ inline bfloat16_t ToBfloat16(const float &value)
{
    return Cast(value);
}

__aicore__ inline float ToFloat(const bfloat16_t &value)
{
    return Cast(value);
}

} // namespace AscendC

#endif

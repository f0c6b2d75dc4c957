/* intrinsics_scalar.h - the built-in functions that compute with scalars, and printf.
 * Part of intrinsics.h. */
#ifndef ASCSIM_INTRINSICS_SCALAR_H
#define ASCSIM_INTRINSICS_SCALAR_H

/* Bits */

/* A word from its pieces of 16 bits, lowest first. */
__aicore__ inline uint64_t get_imm(uint64_t low, uint64_t second = 0, uint64_t third = 0,
                                   uint64_t high = 0)
{
    return low | second << 16 | third << 32 | high << 48;
}

__aicore__ inline uint64_t sbitset1(uint64_t word, int64_t bit)
{
    return word | uint64_t(1) << (bit & 63);
}

__aicore__ inline uint64_t sbitset0(uint64_t word, int64_t bit)
{
    return word & ~(uint64_t(1) << (bit & 63));
}

__aicore__ inline int64_t bcnt1(uint64_t word)
{
    return __builtin_popcountll(word);
}

__aicore__ inline int64_t bcnt0(uint64_t word)
{
    return bcnt1(~word);
}

/* The lowest one bit, or -1. */
__aicore__ inline int64_t sff1(uint64_t word)
{
    return word ? __builtin_ctzll(word) : -1;
}

__aicore__ inline int64_t sff0(uint64_t word)
{
    return sff1(~word);
}

__aicore__ inline int64_t clz(uint64_t word)
{
    return word ? __builtin_clzll(word) : 64;
}

/* How many bits after the sign bit equal it; -1 if all do. */
__aicore__ inline int64_t sflbits(int64_t value)
{
    uint64_t differing = value < 0 ? ~value : value;
    return differing ? clz(differing) - 1 : -1;
}

/* Conversions of scalars */

#define ASCSIM_CONVERT(name, To, rounding)                                    \
    template <typename = void> __aicore__ inline To name(float value)         \
    {                                                                         \
        return ascsim::from_bits<To>(                                         \
            ascsim::op<To, float>("cvt", value, ascsim::Rounding::rounding)); \
    }
ASCSIM_CONVERT(conv_f322s32r, int32_t, rint)
ASCSIM_CONVERT(conv_f322s32a, int32_t, away)
ASCSIM_CONVERT(conv_f322s32f, int32_t, floor)
ASCSIM_CONVERT(conv_f322s32c, int32_t, ceil)
ASCSIM_CONVERT(conv_f322f16o, half, odd)
#undef ASCSIM_CONVERT

/* Arithmetic and printing. Many kernels define these names for themselves; the unused pack, and the
 * namespace, make such a definition win instead of clashing. */

namespace ascsim::builtins {

template <typename A, typename B, typename... None>
__aicore__ constexpr auto min(A a, B b, None...) -> decltype(a + b)
{
    return b < a ? b : a;
}

template <typename A, typename B, typename... None>
__aicore__ constexpr auto max(A a, B b, None...) -> decltype(a + b)
{
    return a < b ? b : a;
}

template <typename T, typename... None> __aicore__ constexpr auto abs(T x, None...) -> decltype(-x)
{
    return x <= 0 ? 0 - x : x;
}

template <typename T, typename... None> __aicore__ inline T sqrt(T x, None...)
{
    return T(__builtin_sqrt(x));
}

template <typename T> __aicore__ ASCSIM_TRANSPARENT auto printed(T value)
{
    if constexpr (__is_floating_point(T))
        return double(value);
    else
        return value;
}

template <typename... Values>
__aicore__ ASCSIM_TRANSPARENT void printf(const char *format, Values... values)
{
#if !defined(ASCENDC_DUMP) || ASCENDC_DUMP != 0
    op("print", format, printed(values)...);
#endif
}

} // namespace ascsim::builtins

using namespace ascsim::builtins;

#endif

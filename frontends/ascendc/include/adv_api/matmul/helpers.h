/* helpers.h - small functions that come with the vendor's Matmul headers, and that kernels use. */
#ifndef ASCSIM_ADV_API_MATMUL_HELPERS_H
#define ASCSIM_ADV_API_MATMUL_HELPERS_H

#include "config.h"

namespace AscendC {

template <typename T, typename U> inline constexpr bool IsSameTypeV = __is_same(T, U);
template <typename T, typename... Others>
inline constexpr bool IsTypeOneOfV = ascsim::is_any<T, Others...>;

template <typename T> constexpr T CeilNoLog(T a, T b)
{
    return b == 0 ? 0 : (a + b - 1) / b;
}

template <typename T> constexpr T Align(T a, T b)
{
    return CeilNoLog(a, b) * b;
}

template <typename T> constexpr T AlignDown(T a, T b)
{
    return b == 0 ? 0 : a / b * b;
}

#define ASCSIM_SYNONYM(name, meaning)                \
    template <typename T> constexpr T name(T a, T b) \
    {                                                \
        return meaning(a, b);                        \
    }
ASCSIM_SYNONYM(Ceil, CeilNoLog)
ASCSIM_SYNONYM(CeilT, CeilNoLog)
ASCSIM_SYNONYM(CeilAlign, Align)
ASCSIM_SYNONYM(CeilAlignT, Align)
#undef ASCSIM_SYNONYM

/* Arguments of different types come here, and are cut to 16 bits as they are on the hardware. */
constexpr uint16_t CeilDiv(uint16_t a, uint16_t b)
{
    return CeilNoLog<uint32_t>(a, b);
}

constexpr uint16_t CeilAlign(uint16_t a, uint16_t b)
{
    return Align<uint32_t>(a, b);
}

template <typename T, typename... Rest> constexpr T MaxValue(T first, Rest... rest)
{
    return ((first = Std::max<T>(first, rest)), ..., first);
}

template <typename T, typename... Rest> constexpr T MinValue(T first, Rest... rest)
{
    return ((first = Std::min<T>(first, rest)), ..., first);
}

template <typename T> constexpr int32_t GetC0Size()
{
    return ONE_BLK_SIZE / sizeof(T);
}

template <typename T> constexpr int32_t AuxGetC0Size()
{
    return ascsim::per_block<T>;
}

template <typename T> constexpr int32_t GetTypeSize()
{
    return sizeof(T);
}

template <typename T> constexpr int32_t GetBitSize()
{
    return SizeOfBits<T>::value;
}

} // namespace AscendC

#endif

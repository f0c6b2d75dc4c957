/* numeric_limits.h - the extreme and special values of each element type. */
#ifndef ASCSIM_BASIC_API_NUMERIC_LIMITS_H
#define ASCSIM_BASIC_API_NUMERIC_LIMITS_H

#include "elementwise.h"

/* Each value, as the bits of a float and of an integer, and a call that fills a tensor with it. */
#define ASCSIM_LIMIT(Name, of_float, of_integer)                                  \
    static constexpr T Name()                                                     \
    {                                                                             \
        return __builtin_bit_cast(T, Bits(is_float ? (of_float) : (of_integer))); \
    }                                                                             \
    __aicore__ static void Name(const LocalTensor<T> &dst, uint32_t count)        \
    {                                                                             \
        Duplicate(dst, Name(), count);                                            \
    }
#define ASCSIM_SPECIAL(Name, bits) ASCSIM_LIMIT(Name, bits, NoneForIntegers())

namespace AscendC {

template <typename T> class NumericLimits {
    using Bits = ascsim::word_for<T>;

    static constexpr bool is_float = Std::is_floating_point_v<T>;
    static_assert(is_float || Std::is_integral_v<T>, "NumericLimits takes only numbers");

    static constexpr uint64_t sign = uint64_t(1) << (8 * sizeof(T) - 1);
    static constexpr uint64_t least_normal = __is_same(T, half)         ? 1 << 10
                                             : __is_same(T, bfloat16_t) ? 1 << 7
                                                                        : 1 << 23;
    static constexpr uint64_t infinity = sign - least_normal;
    static constexpr uint64_t least_integer = std::is_signed_v<T> ? sign : 0;

    static constexpr uint64_t NoneForIntegers()
    {
        static_assert(is_float, "only floats have this value");
        return 0;
    }

public:
    ASCSIM_LIMIT(Max, infinity - 1, ~least_integer)
    ASCSIM_LIMIT(Lowest, sign | (infinity - 1), least_integer)
    ASCSIM_LIMIT(Min, least_normal, least_integer)
    ASCSIM_SPECIAL(Infinity, infinity)
    ASCSIM_SPECIAL(NegativeInfinity, sign | infinity)
    ASCSIM_SPECIAL(QuietNaN, infinity | least_normal / 2)
    ASCSIM_SPECIAL(SignalingNaN, infinity | least_normal / 4)
    ASCSIM_SPECIAL(DeNormMin, 1)
};

} // namespace AscendC

#undef ASCSIM_LIMIT
#undef ASCSIM_SPECIAL

#endif

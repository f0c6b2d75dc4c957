/* functions_950.h - what the 950 adds to the math library. */
#ifndef ASCSIM_ADV_API_FUNCTIONS_950_H
#define ASCSIM_ADV_API_FUNCTIONS_950_H

#include "formula.h"

#define ASCSIM_WHOLE_NUMBERS \
    int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t

namespace ascsim {

template <typename T> inline constexpr bool is_whole_number = is_any<T, ASCSIM_WHOLE_NUMBERS>;
template <typename T>
inline constexpr bool is_number = is_whole_number<T> || is_any<T, half, bfloat16_t, float>;
template <typename T> inline constexpr bool has_truth = is_number<T> || __is_same(T, bool);

/* One of the two is a scalar; if both are tensors, the first element of the one at Index. */
template <int Index, typename T, typename X, typename Y>
__aicore__ ASCSIM_TRANSPARENT void logic_with_scalar(const char *name, const LocalTensor<T> &dst,
                                                     const X &x, const Y &y, uint32_t count)
{
    static_assert(Passed<X>::is_tensor || Passed<Y>::is_tensor, "one source must be a tensor");
    static_assert(Index == 0 || Index == 1, "scalarTensorIndex is 0 or 1");
    using U = typename Passed<std::conditional_t<Passed<X>::is_tensor, X, Y>>::Type;
    static_assert(__is_same(T, bool) && has_truth<U>, "a logical call turns numbers into bool");
    if constexpr (Passed<X>::is_tensor && Passed<Y>::is_tensor)
        formula<U>(name, {}, count, dst, Index ? x : y, FirstOf<U>{Index ? y : x});
    else
        formula<U>(name, {}, count, dst, source_of<U>(x), source_of<U>(y));
}

} // namespace ascsim

#undef ASCSIM_WHOLE_NUMBERS

namespace AscendC {

/* A call's config, and the start of its template. */
#define ASCSIM_CONFIG(Name, NAME) \
    struct Name##Config {         \
        bool isReuseSource;       \
    };                            \
    constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false};
#define ASCSIM_HEAD(Name, NAME) const Name##Config &config = DEFAULT_##NAME##_CONFIG, typename T

// clang-format off
ASCSIM_COUNTED_OR_WHOLE(Hypot, ASCSIM_USUAL, ASCSIM_X_Y, x,
    ASCSIM_ONLY(Hypot, T, half, bfloat16_t, float);
    ascsim::formula<float>("Hypot", tmp, count, dst, x, y))

ASCSIM_CONFIG(Rint, RINT)
ASCSIM_COUNTED(Rint, (ASCSIM_HEAD(Rint, RINT)), ASCSIM_X, ASCSIM_IN_FLOAT(Rint, "Round", x))

ASCSIM_CONFIG(SinCos, SINCOS)
ASCSIM_COUNTED(SinCos, (ASCSIM_HEAD(SinCos, SINCOS)), (const LocalTensor<T> &cosines, const LocalTensor<T> &x),
    ASCSIM_IN_FLOAT(SinCos, "FarSin", x);
    ascsim::formula<float>("FarCos", tmp, count, cosines, x))

ASCSIM_CONFIG(Fma, FMA)
ASCSIM_COUNTED(Fma, (ASCSIM_HEAD(Fma, FMA)), (const LocalTensor<T> &x, const LocalTensor<T> &y, const LocalTensor<T> &z),
    ASCSIM_ONLY(Fma, T, half, float);
    ascsim::formula<T>("Fma", tmp, count, dst, x, y, z))

#define ASCSIM_TEST(Name, NAME)                                                                \
    ASCSIM_CONFIG(Name, NAME)                                                                  \
    ASCSIM_COUNTED(Name, (ASCSIM_HEAD(Name, NAME), typename U), (const LocalTensor<U> &x),     \
        ASCSIM_ONLY(Name, U, half, float);                                                     \
        ASCSIM_ONLY(Name, T, bool, U);                                                         \
        ascsim::formula<U>(#Name, tmp, count, dst, x))
ASCSIM_TEST(IsNan, IS_NAN)
ASCSIM_TEST(IsInf, IS_INF)
#undef ASCSIM_TEST
// clang-format on

template <typename T, typename U>
__aicore__ inline void IsFinite(const LocalTensor<U> &dst, const LocalTensor<T> &x, uint32_t count)
{
    ASCSIM_ONLY(IsFinite, T, half, bfloat16_t, float);
    ASCSIM_ONLY(IsFinite, U, bool, T);
    ascsim::formula<std::conditional_t<__is_same(T, half), half, float>>("IsFinite", {}, count, dst,
                                                                         x);
}

/* Bits and truths */

#define ASCSIM_BITWISE(Name, NAME, sources, ...)                                                 \
    ASCSIM_CONFIG(Name, NAME)                                                                    \
    template <ASCSIM_HEAD(Name, NAME)>                                                           \
    __aicore__ inline void Name(const LocalTensor<T> &dst, ASCSIM_ITEMS sources, uint32_t count) \
    {                                                                                            \
        static_assert(ascsim::is_whole_number<T>, #Name " takes only integers");                 \
        ascsim::formula<T>(#Name, {}, count, dst, __VA_ARGS__);                                  \
    }
ASCSIM_BITWISE(BitwiseNot, BITWISE_NOT, ASCSIM_X, x)
ASCSIM_BITWISE(BitwiseAnd, BITWISE_AND, ASCSIM_X_Y, x, y)
ASCSIM_BITWISE(BitwiseOr, BITWISE_OR, ASCSIM_X_Y, x, y)
ASCSIM_BITWISE(BitwiseXor, BITWISE_XOR, ASCSIM_X_Y, x, y)
#undef ASCSIM_BITWISE

#define ASCSIM_LOGICAL(Name, NAME, sources, ...)                                                \
    ASCSIM_CONFIG(Name, NAME)                                                                   \
    template <const Name##Config &config = DEFAULT_##NAME##_CONFIG, typename Truth, typename T> \
    __aicore__ inline void Name(const LocalTensor<Truth> &dst, ASCSIM_ITEMS sources,            \
                                uint32_t count)                                                 \
    {                                                                                           \
        static_assert(__is_same(Truth, bool) && ascsim::has_truth<T>,                           \
                      #Name " turns numbers into bool");                                        \
        ascsim::formula<T>(#Name, {}, count, dst, __VA_ARGS__);                                 \
    }
ASCSIM_LOGICAL(LogicalNot, LOGICAL_NOT, ASCSIM_X, x)
ASCSIM_LOGICAL(LogicalAnd, LOGICAL_AND, ASCSIM_X_Y, x, y)
ASCSIM_LOGICAL(LogicalOr, LOGICAL_OR, ASCSIM_X_Y, x, y)
ASCSIM_LOGICAL(LogicalXor, LOGICAL_XOR, ASCSIM_X_Y, x, y)
#undef ASCSIM_LOGICAL

#define ASCSIM_LOGICAL(Name, NAME, routine)                                                        \
    struct Name##Config {                                                                          \
        bool isReuseSource;                                                                        \
        int8_t scalarTensorIndex;                                                                  \
    };                                                                                             \
    constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false, 1};                                   \
    template <ASCSIM_HEAD(Name, NAME), typename U, typename S>                                     \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const U &x, const S &y, uint32_t count) \
    {                                                                                              \
        ascsim::logic_with_scalar<config.scalarTensorIndex>(routine, dst, x, y, count);            \
    }
ASCSIM_LOGICAL(LogicalAnds, LOGICAL_ANDS, "LogicalAnd")
ASCSIM_LOGICAL(LogicalOrs, LOGICAL_ORS, "LogicalOr")
#undef ASCSIM_LOGICAL

/* Calls whose sources may each be a tensor or a scalar */

ASCSIM_CONFIG(Clamp, CLAMP)
template <ASCSIM_HEAD(Clamp, CLAMP), typename U, typename S>
__aicore__ inline void Clamp(const LocalTensor<T> &dst, const LocalTensor<T> &x, const U &least,
                             const S &most, uint32_t count)
{
    static_assert(ascsim::is_number<T>, "Clamp takes only numbers");
    ascsim::formula<T>("Clamp", {}, count, dst, x, ascsim::source_of<T>(least),
                       ascsim::source_of<T>(most));
}

template <typename T, typename U, typename S, typename V>
__aicore__ inline void Where(const LocalTensor<T> &dst, const U &x, const S &y,
                             const LocalTensor<V> &condition, uint32_t count)
{
    static_assert(ascsim::has_truth<T> && __is_same(V, bool), "Where picks numbers by a bool");
    ascsim::formula<T>("Where", {}, count, dst, ascsim::source_of<T>(x), ascsim::source_of<T>(y),
                       condition);
}

#undef ASCSIM_CONFIG
#undef ASCSIM_HEAD

/* Random numbers */

constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
    uint32_t stride, row, column;
};

template <uint16_t Rounds = 7, typename T>
__aicore__ inline void PhiloxRandom(const LocalTensor<T> &dst, const PhiloxKey &key,
                                    const PhiloxCounter &counter, const PhiloxRandomParams &p)
{
    ASCSIM_ONLY(PhiloxRandom, T, uint32_t, int32_t, float);
    static_assert(Rounds == 7 || Rounds == 10, "PhiloxRandom takes 7 or 10 rounds");
    if (p.row > 1 && (p.column % 4 || p.stride % 4 || p.stride < p.column))
        ascsim::op("report", ascsim::Rule::illegal_operand,
                   "PhiloxRandom needs column <= stride, both multiples of 4, not {} and {}",
                   p.column, p.stride);
    ascsim::routine<T>("PhiloxRandom", ascsim::at(dst), Rounds, p.row, p.column, p.stride, key[0],
                       key[1], counter[0], counter[1], counter[2], counter[3]);
}

template <uint16_t Rounds = 7, typename T>
__aicore__ inline void PhiloxRandom(const LocalTensor<T> &dst, const PhiloxKey &key,
                                    const PhiloxCounter &counter, uint16_t count)
{
    PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{0, 1, count});
}

} // namespace AscendC

#endif

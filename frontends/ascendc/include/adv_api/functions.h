/* functions.h - the math library that both chips have. */
#ifndef ASCSIM_ADV_API_FUNCTIONS_H
#define ASCSIM_ADV_API_FUNCTIONS_H

#include "../basic_api/elementwise.h"
#include "algorithms.h"
#include "formula.h"

/* The template parameters of a call that on the 950 has a choice of algorithm, and that choice. */
#if ASCSIM_950
#define ASCSIM_CONFIGURED(Name, usual) \
    (typename T, bool isReuseSource = false, const Name##Config &config = usual)
#define ASCSIM_CHOSE(algorithm) (config.algo == algorithm)
#else
#define ASCSIM_CONFIGURED(Name, usual) ASCSIM_USUAL
#define ASCSIM_CHOSE(algorithm) false
#endif

namespace AscendC {

#define ASCSIM_FUNCTION(Name, head, routine) \
    ASCSIM_COUNTED_OR_WHOLE(Name, head, ASCSIM_X, x, ASCSIM_IN_FLOAT(Name, routine, x))
ASCSIM_FUNCTION(Sin, ASCSIM_CONFIGURED(Sin, defaultSinConfig),
                ASCSIM_CHOSE(SinAlgo::RADIAN_REDUCTION) ? "FarSin" : "Sin")
ASCSIM_FUNCTION(Cos, ASCSIM_CONFIGURED(Cos, defaultCosConfig),
                ASCSIM_CHOSE(CosAlgo::RADIAN_REDUCTION) ? "FarCos" : "Cos")
ASCSIM_FUNCTION(Tanh, ASCSIM_CONFIGURED(Tanh, DEFAULT_TANH_CONFIG),
                ASCSIM_CHOSE(TanhAlgo::SUBSECTION_COMPENSATION) ? "CarefulTanh" : "Tanh")
ASCSIM_FUNCTION(Atan, ASCSIM_CONFIGURED(Atan, defaultAtanConfig), "Atan")
ASCSIM_FUNCTION(Erf, ASCSIM_CONFIGURED(Erf, defaultErfConfig), "Erf")
ASCSIM_FUNCTION(Tan, ASCSIM_USUAL, "Tan")
ASCSIM_FUNCTION(Asin, ASCSIM_USUAL, "Asin")
ASCSIM_FUNCTION(Acos, ASCSIM_USUAL, "Acos")
ASCSIM_FUNCTION(Sinh, ASCSIM_USUAL, "Sinh")
ASCSIM_FUNCTION(Cosh, ASCSIM_USUAL, "Cosh")
ASCSIM_FUNCTION(Asinh, ASCSIM_USUAL, "Asinh")
ASCSIM_FUNCTION(Acosh, ASCSIM_USUAL, "Acosh")
ASCSIM_FUNCTION(Atanh, ASCSIM_USUAL, "Atanh")
ASCSIM_FUNCTION(Erfc, ASCSIM_USUAL, "Erfc")
ASCSIM_FUNCTION(Log2, ASCSIM_USUAL, "Log2")
ASCSIM_FUNCTION(Trunc, ASCSIM_USUAL, "Trunc")
ASCSIM_FUNCTION(Frac, ASCSIM_USUAL, "Frac")
#undef ASCSIM_FUNCTION

#define ASCSIM_FUNCTION(Name) \
    ASCSIM_COUNTED(Name, ASCSIM_USUAL, ASCSIM_X, ASCSIM_IN_FLOAT(Name, #Name, x))
ASCSIM_FUNCTION(Floor)
ASCSIM_FUNCTION(Ceil)
ASCSIM_FUNCTION(Round)
ASCSIM_FUNCTION(Lgamma)
ASCSIM_FUNCTION(Digamma)
#undef ASCSIM_FUNCTION

/* With no scratch memory, A2 must work in the type itself. */
#define ASCSIM_LOGARITHM(Name)                                                               \
    template <typename T, bool isReuseSource = false>                                        \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &x,          \
                                uint32_t count)                                              \
    {                                                                                        \
        ASCSIM_ONLY(Name, T, half, float);                                                   \
        ascsim::formula<std::conditional_t<ASCSIM_950, float, T>>(#Name, {}, count, dst, x); \
    }                                                                                        \
    template <typename T, bool isReuseSource = false>                                        \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &x)          \
    {                                                                                        \
        Name<T, isReuseSource>(dst, x, x.GetSize());                                         \
    }
ASCSIM_LOGARITHM(Log)
ASCSIM_LOGARITHM(Log10)
#undef ASCSIM_LOGARITHM

// clang-format off
ASCSIM_COUNTED(Exp, (typename T, uint8_t taylorExpandLevel, bool isReuseSource = false), ASCSIM_X,
    ASCSIM_ONLY(Exp, T, half, float);
    if constexpr (taylorExpandLevel == 0)
        ascsim::formula<T>("PlainExp", tmp, count, dst, x);
    else
        ascsim::formula<float>("Exp", tmp, count, dst, x, taylorExpandLevel))

ASCSIM_COUNTED_OR_WHOLE(Sign, ASCSIM_USUAL, ASCSIM_X, x,
    if constexpr (ASCSIM_950 && __is_same(T, int64_t)) {
        ascsim::formula<T>("Sign", tmp, count, dst, x);
    } else {
        ASCSIM_IN_FLOAT(Sign, "Sign", x);
    })

ASCSIM_COUNTED_OR_WHOLE(Xor, ASCSIM_USUAL, ASCSIM_X_Y, x,
    ASCSIM_ONLY(Xor, T, int16_t, uint16_t);
    ascsim::formula<T>("BitwiseXor", tmp, count, dst, x, y))

#if ASCSIM_950
ASCSIM_COUNTED_OR_WHOLE(Fmod, ASCSIM_CONFIGURED(Fmod, DEFAULT_FMOD_CONFIG), ASCSIM_X_Y, x,
    if constexpr (config.algo == FmodAlgo::ITERATION_COMPENSATION) {
        static_assert(__is_same(T, float) && config.iterationNum - 1 < FMOD_ITERATION_NUM_MAX,
                      "ITERATION_COMPENSATION takes float, and from 1 to 11 iterations");
        ascsim::formula<T>("ExactFmod", tmp, count, dst, x, y, uint32_t(config.iterationNum));
    } else {
        ASCSIM_IN_FLOAT(Fmod, "Fmod", x, y);
    })
#define ASCSIM_POWER_TYPES half, bfloat16_t, float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t
#else
ASCSIM_COUNTED_OR_WHOLE(Fmod, ASCSIM_USUAL, ASCSIM_X_Y, x, ASCSIM_IN_FLOAT(Fmod, "Fmod", x, y))
#define ASCSIM_POWER_TYPES half, float, int32_t
#endif

#define ASCSIM_POWER(sources, whole, ...)                                                      \
    ASCSIM_COUNTED_OR_WHOLE(Power, ASCSIM_CONFIGURED(Power, defaultPowerConfig), sources, whole, \
        ASCSIM_ONLY(Power, T, __VA_ARGS__);                                                    \
        using Integer = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>;            \
        using Work = std::conditional_t<std::is_integral_v<T>, Integer, float>;                \
        ascsim::formula<Work>("Power", tmp, count, dst, x, y))
ASCSIM_POWER(ASCSIM_X_Y, x, ASCSIM_POWER_TYPES)
ASCSIM_POWER((const LocalTensor<T> &x, const T &y), x, ASCSIM_POWER_TYPES)
ASCSIM_POWER((const T &x, const LocalTensor<T> &y), y, ASCSIM_POWER_TYPES)
#undef ASCSIM_POWER
#undef ASCSIM_POWER_TYPES
// clang-format on

#define ASCSIM_CLAMP(Name)                                                                   \
    template <typename T, bool isReuseSource = false>                                        \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &x, T bound, \
                                uint32_t count)                                              \
    {                                                                                        \
        ASCSIM_ONLY(Name, T, half, float, int16_t, int32_t);                                 \
        ascsim::formula<T>(#Name, {}, count, dst, x, bound);                                 \
    }                                                                                        \
    template <typename T, bool isReuseSource = false>                                        \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &x,          \
                                const LocalTensor<uint8_t> &, T bound, uint32_t count)       \
    {                                                                                        \
        Name<T, isReuseSource>(dst, x, bound, count);                                        \
    }
ASCSIM_CLAMP(ClampMin)
ASCSIM_CLAMP(ClampMax)
#undef ASCSIM_CLAMP

/* Unlike the basic call, this computes half in float. */
template <typename T, typename U, bool isReuseSource = false>
__aicore__ inline void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &x, U factor,
                            const LocalTensor<uint8_t> &tmp, uint32_t count)
{
    if constexpr (__is_same(U, half)) {
        ASCSIM_IN_FLOAT(Axpy, "Axpy", x, factor, dst);
    } else {
        Axpy<T, U>(dst, x, factor, int32_t(count));
    }
}

} // namespace AscendC

#undef ASCSIM_CONFIGURED
#undef ASCSIM_CHOSE

#endif

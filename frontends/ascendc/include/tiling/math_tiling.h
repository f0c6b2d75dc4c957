/* math_tiling.h - scratch sizes of the element-wise calls, for the host.
 *
 * They are the vendor's figures and not the smaller needs of our routines, so that a tiling
 * function divides UB here as it does for a device. */
#ifndef ASCSIM_TILING_MATH_TILING_H
#define ASCSIM_TILING_MATH_TILING_H

#include "adv_api/algorithms.h"
#include "graph/tensor.h"
#include "tiling/platform/platform_ascendc.h"

#include <algorithm>

namespace ascsim::sizes {

using Platform = platform_ascendc::PlatformAscendC;
constexpr uint32_t repeat = 256;

inline bool
is_950(const Platform &platform = *platform_ascendc::PlatformAscendCManager::GetInstance())
{
    return platform.GetCurNpuArch() == NpuArch::DAV_3510;
}

inline uint32_t count_of(const ge::Shape &shape)
{
    return uint32_t(shape.GetShapeSize());
}

inline uint32_t aligned(uint32_t value)
{
    return (value + 31) / 32 * 32;
}

/* So many copies of the source at best, and of one repeat at least. */
inline void copies(uint32_t number, uint32_t bytes, uint32_t &most, uint32_t &least)
{
    least = number * repeat;
    most = std::max(number * bytes, least);
}

/* What the 950's exact reduction of angles takes. */
inline uint32_t reduction(const ge::Shape &shape)
{
    return 2 * sizeof(float) * aligned(count_of(shape)) + 32;
}

inline void reduction_factor(uint32_t size, uint32_t &live, uint32_t &extra)
{
    live = size == 4 ? 2 : 4;
    extra = size == 4 ? 32 : 0;
}

inline uint32_t power_copies(bool of_tensors, bool is_integer, uint32_t size)
{
    if (is_950())
        return is_integer ? 0 : 12 / size;
    return is_integer ? 7 - of_tensors : size == 4 ? 5 - of_tensors : 14;
}

} // namespace ascsim::sizes

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

/* In a body: shape, size, reuse, most and least; or size, live and extra. */
#define ASCSIM_RANGE                                                         \
    [[maybe_unused]] const ge::Shape &shape, [[maybe_unused]] uint32_t size, \
        [[maybe_unused]] bool reuse, uint32_t &most, uint32_t &least
#define ASCSIM_FACTOR [[maybe_unused]] uint32_t size, uint32_t &live, uint32_t &extra
#define ASCSIM_COPIES(number) \
    ascsim::sizes::copies(number, ascsim::sizes::count_of(shape) * size, most, least)

#define ASCSIM_LIVE(Name, of_half, of_float)                  \
    inline void Get##Name##TmpBufferFactorSize(ASCSIM_FACTOR) \
    {                                                         \
        live = size == 4 ? of_float : of_half;                \
        extra = 0;                                            \
    }

/* The copies of the source that a call needs for half and float, and saves by reusing a float. */
#define ASCSIM_SIZES(Name, of_half, of_float, saved)                         \
    inline void Get##Name##MaxMinTmpSize(ASCSIM_RANGE)                       \
    {                                                                        \
        ASCSIM_COPIES(size == 4 ? of_float - (reuse ? saved : 0) : of_half); \
    }                                                                        \
    ASCSIM_LIVE(Name, of_half, of_float)
// clang-format off
ASCSIM_SIZES(Sin,   8, 3, 1)  ASCSIM_SIZES(Cos,   8, 3, 1)  ASCSIM_SIZES(Tan,  10, 4, 0)
ASCSIM_SIZES(Asin,  6, 2, 0)  ASCSIM_SIZES(Acos,  6, 2, 0)  ASCSIM_SIZES(Atan, 12, 5, 0)
ASCSIM_SIZES(Sinh,  4, 1, 0)  ASCSIM_SIZES(Cosh,  6, 2, 0)  ASCSIM_SIZES(Tanh,  4, 1, 0)
ASCSIM_SIZES(Asinh, 3, 3, 0)  ASCSIM_SIZES(Atanh, 4, 1, 0)  ASCSIM_SIZES(Sign,  3, 3, 0)
ASCSIM_SIZES(Erf,   8, 3, 0)  ASCSIM_SIZES(Erfc, 16, 7, 0)  ASCSIM_SIZES(Fmod,  8, 1, 0)
ASCSIM_SIZES(Floor, 2, 0, 0)  ASCSIM_SIZES(Ceil,  2, 1, 0)  ASCSIM_SIZES(Trunc, 2, 1, 0)
ASCSIM_SIZES(Frac,  4, 0, 0)  ASCSIM_SIZES(Log,   0, 0, 0)  ASCSIM_SIZES(Log10, 0, 0, 0)
ASCSIM_SIZES(Xor,   1, 1, 0)  ASCSIM_SIZES(Hypot, 0, 0, 0)  ASCSIM_SIZES(GeGLU, 4, 0, 0)

ASCSIM_LIVE(Acosh, 2, 1)  ASCSIM_LIVE(Axpy, 4, 1)  ASCSIM_LIVE(Clamp,  1, 1)  ASCSIM_LIVE(Exp, 8, 3)
ASCSIM_LIVE(Lgamma, 13, 8)  ASCSIM_LIVE(Log2, 2, 0)  ASCSIM_LIVE(SwiGLU, 6, 0)
ASCSIM_LIVE(Digamma, (ascsim::sizes::is_950() ? 4 : 16), (ascsim::sizes::is_950() ? 0 : 7))
// clang-format on
#undef ASCSIM_SIZES
#undef ASCSIM_LIVE

    /* The calls that follow other rules */

    inline void GetAcoshMaxMinTmpSize(ASCSIM_RANGE)
{
    ASCSIM_COPIES(size == 4 ? 1 : 2);
    most = std::max(most, ascsim::sizes::repeat * size);
}

inline void GetAxpyMaxMinTmpSize(ASCSIM_RANGE)
{
    ASCSIM_COPIES(size == 4 ? 0 : 4);
}

inline void GetClampMaxMinTmpSize(ASCSIM_RANGE)
{
    least = size == 4 ? 64 : 128;
    most = std::max(ascsim::sizes::count_of(shape), least);
}

inline bool GetExpMaxMinTmpSize(ASCSIM_RANGE)
{
    ascsim::sizes::copies(size == 4 ? 3 - reuse : 4, ascsim::sizes::count_of(shape) * 4, most,
                          least);
    return true;
}

inline void GetLog2MaxMinTmpSize(ASCSIM_RANGE)
{
    ascsim::sizes::copies(size == 2, ascsim::sizes::count_of(shape) * 4, most, least);
}

inline void GetLgammaMaxMinTmpSize(ASCSIM_RANGE)
{
    ASCSIM_COPIES(size == 4 ? 8 - reuse : 26);
    if (ascsim::sizes::is_950())
        most = least = ascsim::sizes::count_of(shape) * 4;
}

inline void GetDigammaMaxMinTmpSize(ASCSIM_RANGE)
{
    if (ascsim::sizes::is_950()) {
        ASCSIM_COPIES(size == 4 ? 0 : 4);
        least = most;
    } else {
        ASCSIM_COPIES(size == 4 ? 7 - reuse : 16);
    }
}

inline void GetRoundMaxMinTmpSize(const ascsim::sizes::Platform &platform, ASCSIM_RANGE)
{
    ASCSIM_COPIES(size != 4 && !ascsim::sizes::is_950(platform));
}

inline void GetRoundTmpBufferFactorSize(const ascsim::sizes::Platform &platform, ASCSIM_FACTOR)
{
    live = size != 4 && !ascsim::sizes::is_950(platform);
    extra = 0;
}

/* The shape {1} stands for a scalar. */
inline void GetPowerMaxMinTmpSize(const ge::Shape &base, const ge::Shape &exponent, bool isInteger,
                                  uint32_t size, bool, uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    const std::vector<int64_t> scalar = {1};
    bool of_tensors = base.GetDims() != scalar && exponent.GetDims() != scalar;
    uint32_t bytes = count_of(base.GetDims() != scalar ? base : exponent) * size;
    uint32_t number = power_copies(of_tensors, isInteger, size), extra = isInteger ? 0 : repeat;
    least = is_950() ? number * bytes : number * 64 * size + extra;
    most = is_950() ? least : std::max(number * bytes + extra, least);
}

inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool isInteger,
                                        ASCSIM_FACTOR)
{
    live = ascsim::sizes::power_copies(baseIsTensor && exponentIsTensor, isInteger, size);
    extra = isInteger || ascsim::sizes::is_950() ? 0 : ascsim::sizes::repeat;
}

/* The 950's own */

#define ASCSIM_ANGLES(Name, First, reduces)                                                        \
    inline void Get##Name##MaxMinTmpSize([[maybe_unused]] const First &first, ASCSIM_RANGE)        \
    {                                                                                              \
        most = least = reduces ? ascsim::sizes::reduction(shape) : 0;                              \
    }                                                                                              \
    inline void Get##Name##TmpBufferFactorSize([[maybe_unused]] const First &first, ASCSIM_FACTOR) \
    {                                                                                              \
        live = extra = 0;                                                                          \
        if (reduces)                                                                               \
            ascsim::sizes::reduction_factor(size, live, extra);                                    \
    }
#define ASCSIM_NONE(Name) ASCSIM_ANGLES(Name, ascsim::sizes::Platform, false)
ASCSIM_ANGLES(Sin, SinConfig, first.algo == SinAlgo::RADIAN_REDUCTION)
ASCSIM_ANGLES(Cos, CosConfig, first.algo == CosAlgo::RADIAN_REDUCTION)
ASCSIM_ANGLES(SinCos, ascsim::sizes::Platform, true)
// clang-format off
ASCSIM_NONE(BitwiseAnd)  ASCSIM_NONE(BitwiseOr)   ASCSIM_NONE(BitwiseXor)  ASCSIM_NONE(BitwiseNot)
ASCSIM_NONE(LogicalAnd)  ASCSIM_NONE(LogicalOr)   ASCSIM_NONE(LogicalXor)  ASCSIM_NONE(LogicalNot)
ASCSIM_NONE(LogicalAnds) ASCSIM_NONE(LogicalOrs)  ASCSIM_NONE(IsInf)       ASCSIM_NONE(IsNan)
ASCSIM_NONE(Fma)         ASCSIM_NONE(Rint)        ASCSIM_NONE(Where)
// clang-format on
#undef ASCSIM_NONE
#undef ASCSIM_ANGLES

    /* Activations */

    inline uint32_t GetGeluMinTmpSize(const ge::Shape &, uint32_t)
{
    return 3 * ascsim::sizes::repeat;
}

inline uint32_t GetGeluMaxTmpSize(const ge::Shape &shape, uint32_t size)
{
    return std::max(3 * 4 * ascsim::sizes::count_of(shape), GetGeluMinTmpSize(shape, size));
}

inline void GetGeluMaxMinTmpSize(const ge::Shape &shape, uint32_t size, uint32_t &most,
                                 uint32_t &least)
{
    most = GetGeluMaxTmpSize(shape, size);
    least = GetGeluMinTmpSize(shape, size);
}

inline void GetSigmoidMaxMinTmpSize(ASCSIM_RANGE)
{
    ASCSIM_COPIES(1);
}

inline void GetReGluMaxMinTmpSize(ASCSIM_RANGE)
{
    ASCSIM_COPIES(6);
    if (size == 4)
        most = least = ascsim::sizes::repeat;
}

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape &shape, uint32_t size, uint32_t &most,
                                   uint32_t &least, bool)
{
    ASCSIM_COPIES(size == 4 ? 0 : 6);
}

inline void GetSiluTmpSize(ASCSIM_RANGE)
{
    most = least = 0;
}

inline void GetSwishTmpSize(ASCSIM_RANGE)
{
    most = least = 0;
}

#undef ASCSIM_RANGE
#undef ASCSIM_FACTOR
#undef ASCSIM_COPIES

/* Quantisation. The newer names have the sizes of the older, but for AntiQuantize. */

#define ASCSIM_QUANT(Name)                                                                 \
    inline void Get##Name##MaxMinTmpSize(const ge::Shape &shape, uint32_t, uint32_t &most, \
                                         uint32_t &least)                                  \
    {                                                                                      \
        ascsim::sizes::copies(2, ascsim::sizes::count_of(shape), most, least);             \
        most = ascsim::sizes::aligned(most);                                               \
    }                                                                                      \
    inline void Get##Name##TmpBufferFactorSize(uint32_t &live, uint32_t &extra)            \
    {                                                                                      \
        live = 2;                                                                          \
        extra = 0;                                                                         \
    }
ASCSIM_QUANT(AscendQuant)
ASCSIM_QUANT(Quantize)
#undef ASCSIM_QUANT

#define ASCSIM_DEQUANT(Name)                                                               \
    inline void Get##Name##MaxMinTmpSize(const ge::Shape &shape, uint32_t, uint32_t &most, \
                                         uint32_t &least)                                  \
    {                                                                                      \
        uint32_t row = uint32_t(shape.GetDim(shape.GetDimNum() - 1));                      \
        most = 4 * (72 + row + ascsim::sizes::count_of(shape));                            \
        least = 4 * (72 + row + row);                                                      \
    }                                                                                      \
    inline void Get##Name##TmpBufferFactorSize(const ge::Shape &shape, uint32_t &live,     \
                                               uint32_t &extra)                            \
    {                                                                                      \
        size_t rank = shape.GetDimNum();                                                   \
        live = rank == 1 ? 2 : rank == 2;                                                  \
        extra = live ? 72 + uint32_t(shape.GetDim(1)) : 0;                                 \
    }
ASCSIM_DEQUANT(AscendDequant)
ASCSIM_DEQUANT(Dequantize)
#undef ASCSIM_DEQUANT

inline void GetAscendAntiQuantTmpBufferFactorSize(const ge::Shape &shape, const ge::Shape &scale,
                                                  bool isTranspose, ge::DataType from,
                                                  ge::DataType to, uint32_t &live, uint32_t &extra)
{
    uint32_t scales = ascsim::sizes::count_of(scale);
    live = extra = 0;
    if (from == ge::DT_FLOAT4_E2M1 || from == ge::DT_FLOAT4_E1M2)
        extra = isTranspose ? 2 * ascsim::sizes::aligned(scales) : 0;
    else if (to != ge::DT_FLOAT16 && scales == 1)
        live = 1;
    else if (to != ge::DT_FLOAT16)
        extra = 4 * (isTranspose ? 80 * scales : 2 * scales + 64 * uint32_t(shape.GetDim(0)));
}

inline void GetAscendAntiQuantMaxMinTmpSize(const ge::Shape &shape, const ge::Shape &scale,
                                            bool isTranspose, ge::DataType from, ge::DataType to,
                                            uint32_t &most, uint32_t &least)
{
    uint32_t live, extra;
    GetAscendAntiQuantTmpBufferFactorSize(shape, scale, isTranspose, from, to, live, extra);
    most = live ? 4 * ascsim::sizes::count_of(shape) : extra;
    least = live ? 1024 : extra;
}

#define ASCSIM_ANTIQUANT(Which, which)                                                           \
    inline uint32_t GetAscendAntiQuant##Which##TmpSize(const ge::Shape &shape,                   \
                                                       const ge::Shape &scale, bool isTranspose, \
                                                       ge::DataType from, ge::DataType to)       \
    {                                                                                            \
        uint32_t most, least;                                                                    \
        GetAscendAntiQuantMaxMinTmpSize(shape, scale, isTranspose, from, to, most, least);       \
        return which;                                                                            \
    }
ASCSIM_ANTIQUANT(Max, most)
ASCSIM_ANTIQUANT(Min, least)
#undef ASCSIM_ANTIQUANT

inline void GetAntiQuantizeMaxMinTmpSize(const ge::Shape &, const ge::Shape &, bool, ge::DataType,
                                         ge::DataType, uint32_t &most, uint32_t &least)
{
    most = least = 0;
}

inline void GetAntiQuantizeTmpBufferFactorSize(const ge::Shape &, const ge::Shape &, ge::DataType,
                                               ge::DataType, uint32_t &live, uint32_t &extra)
{
    live = extra = 0;
}

} // namespace AscendC

#endif

/* quantization.h - AscendQuant, AscendDequant and AscendAntiQuant, per tensor and per channel. */
#ifndef ASCSIM_ADV_API_QUANTIZATION_H
#define ASCSIM_ADV_API_QUANTIZATION_H

#include "formula.h"

namespace ascsim {

/* A matrix whose rows are `pitch` elements apart. Each `group` of its rows, or of its columns, has
 * one scale and offset for each column, or row. */
struct Grouping {
    uint32_t rows, columns, pitch, group;
};

/* "Quantize" is x * scale + offset, and "Dequantize" (x + offset) * scale. */
template <typename Work, bool OfColumns = false, RoundMode Round = RoundMode::CAST_NONE, typename T,
          typename U, typename Scale, typename Offset = Absent>
__aicore__ ASCSIM_TRANSPARENT void rescale(const char *name, const Scratch &tmp, Grouping g,
                                           const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                           const Scale &scale, const Offset &offset = {})
{
    routine_in<T, Work>(tmp, name, at(dst), Passed<LocalTensor<U>>::kind, at(src), g.rows,
                        g.columns, g.pitch, OfColumns, g.group, Round, Passed<Scale>::kind,
                        Passed<Scale>::word(scale), Passed<Offset>::kind,
                        Passed<Offset>::word(offset));
}

/* How many times `part` goes into `whole`, which must leave nothing over. */
__aicore__ inline uint32_t whole_rows(uint32_t whole, uint32_t part)
{
    if (part == 0 ? whole != 0 : whole % part != 0)
        op("report", Rule::illegal_operand, "{} elements are not whole rows of {}", whole, part);
    return part ? whole / part : 0;
}

#if ASCSIM_950
template <typename T> inline constexpr bool is_fp8 = is_any<T, fp8_e4m3fn_t, fp8_e5m2_t>;
template <typename T> inline constexpr bool is_fp4 = is_any<T, fp4x2_e2m1_t, fp4x2_e1m2_t>;
template <typename T> inline constexpr bool is_quantum = is_fp8<T> || is_any<T, int8_t, hifloat8_t>;
#else
template <typename T> inline constexpr bool is_fp8 = false;
template <typename T> inline constexpr bool is_quantum = is_any<T, int8_t, int4b_t>;
#endif

} // namespace ascsim

namespace AscendC {

/* AscendQuant */

struct AscendQuantConfig {
    constexpr AscendQuantConfig(uint32_t calcCount, uint32_t offsetCount, uint32_t scaleCount,
                                uint32_t workLocalSize, bool hasOffset = false, int32_t kDim = 1,
                                RoundMode roundMode = RoundMode::CAST_RINT)
        : calcCount(calcCount), offsetCount(offsetCount), scaleCount(scaleCount),
          workLocalSize(workLocalSize), hasOffset(hasOffset), kDim(kDim), roundMode(roundMode)
    {}

    constexpr AscendQuantConfig(bool hasOffset, int32_t kDim = 1,
                                RoundMode roundMode = RoundMode::CAST_RINT)
        : AscendQuantConfig(0, 0, 0, 0, hasOffset, kDim, roundMode)
    {}

    uint32_t calcCount, offsetCount, scaleCount, workLocalSize;
    bool hasOffset;
    int32_t kDim;
    RoundMode roundMode;
};

constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

} // namespace AscendC

namespace ascsim {

/* As in the vendor's library, even float is quantised in half, unless to fp8. A config's counts
 * replace those of the call. */
template <const AscendQuantConfig &Config, typename D, typename T, typename Scale, typename Offset>
__aicore__ inline void quantize(const LocalTensor<D> &dst, const LocalTensor<T> &src,
                                const Scratch &tmp, const Scale &scale, const Offset &offset,
                                uint32_t scales, uint32_t offsets, uint32_t count)
{
    static_assert(is_quantum<D> && (is_any<T, half, float> || (on_950 && is_any<T, bfloat16_t>)),
                  "AscendQuant does not take these types");
    Grouping g = {1, Config.calcCount && Config.workLocalSize ? Config.calcCount : count};
    if constexpr (Passed<Scale>::is_tensor) {
        if constexpr (Config.calcCount && Config.scaleCount)
            count = Config.calcCount, scales = offsets = Config.scaleCount;
        if (scales != offsets)
            op("report", Rule::illegal_operand, "AscendQuant has {} scales but {} offsets", scales,
               offsets);
        uint32_t rows = whole_rows(count, scales);
        g = {rows, scales, scales, rows};
    }
    rescale<std::conditional_t<is_fp8<D>, float, half>>("Quantize", tmp, g, dst, src, scale,
                                                        offset);
}

} // namespace ascsim

/* A form of AscendQuant, with and without a temporary buffer. */
#define ASCSIM_QUANT(head, D, config, parameters, ...)                                           \
    template <ASCSIM_ITEMS head>                                                                 \
    __aicore__ inline void AscendQuant(const LocalTensor<D> &dst, const LocalTensor<T> &src,     \
                                       const LocalTensor<uint8_t> &tmp, ASCSIM_ITEMS parameters) \
    {                                                                                            \
        ascsim::quantize<config>(dst, src, tmp, scale, offset, __VA_ARGS__);                     \
    }                                                                                            \
    template <ASCSIM_ITEMS head>                                                                 \
    __aicore__ inline void AscendQuant(const LocalTensor<D> &dst, const LocalTensor<T> &src,     \
                                       ASCSIM_ITEMS parameters)                                  \
    {                                                                                            \
        ascsim::quantize<config>(dst, src, ascsim::formula_stack(), scale, offset, __VA_ARGS__); \
    }

// clang-format off
#define ASCSIM_QUANTS(head, D, config)                                                                 \
    ASCSIM_QUANT(head, D, config, (float scale, float offset), 0, 0, src.GetSize())                  \
    ASCSIM_QUANT(head, D, config, (float scale, float offset, uint32_t count), 0, 0, count)          \
    ASCSIM_QUANT(head, D, config, (const LocalTensor<T> &scale, T offset),                           \
                 scale.GetSize(), scale.GetSize(), src.GetSize())                                \
    ASCSIM_QUANT(head, D, config, (const LocalTensor<T> &scale, T offset, uint32_t scales, uint32_t count), \
                 scales, scales, count)                                                          \
    ASCSIM_QUANT(head, D, config, (const LocalTensor<T> &scale, const LocalTensor<T> &offset),       \
                 scale.GetSize(), offset.GetSize(), src.GetSize())                               \
    ASCSIM_QUANT(head, D, config, (const LocalTensor<T> &scale, const LocalTensor<T> &offset,        \
                               uint32_t scales, uint32_t offsets, uint32_t count), scales, offsets, count)
// clang-format on

namespace AscendC {

ASCSIM_QUANTS((typename T, bool isReuseSource = false,
               const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG),
              int8_t, config)
#if ASCSIM_950
ASCSIM_QUANTS((typename D, typename T, bool isReuseSource = false), D, ASCEND_QUANT_DEFAULT_CFG)
#endif
#undef ASCSIM_QUANTS
#undef ASCSIM_QUANT

/* AscendDequant. Each row of dst starts a block. */

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m, n, calCount;
};

} // namespace AscendC

namespace ascsim {

template <DeQuantMode Mode, typename T, typename Scale>
__aicore__ inline void dequantize(const LocalTensor<T> &dst, const LocalTensor<int32_t> &src,
                                  const Scale &scale, const Scratch &tmp, DequantParams p)
{
    using S = typename Passed<Scale>::Type;
    static_assert(is_any<T, half> ? __is_same(Scale, LocalTensor<uint64_t>)
                                  : is_any<T, float, bfloat16_t> && is_any<S, float, bfloat16_t>,
                  "AscendDequant does not take this pair of dst and scale types");
    if (p.calCount > p.n)
        op("report", Rule::illegal_operand, "calCount is {}, but a row has only {} elements",
           p.calCount, p.n);
    if (Mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW && p.m == 1 && p.calCount &&
        p.calCount % per_block<T> == 0 && p.n % p.calCount == 0)
        p = {p.n / p.calCount, p.calCount, p.calCount};
    rescale<float>("Dequantize", tmp, {p.m, p.calCount, p.n, p.m}, dst, src, scale);
}

/* So many elements, in rows as long as the scales. The last row may be short. */
template <DeQuantMode Mode, typename T, typename S>
__aicore__ inline void dequantize(const LocalTensor<T> &dst, const LocalTensor<int32_t> &src,
                                  const LocalTensor<S> &scale, const Scratch &tmp, uint32_t count)
{
    uint32_t n = scale.GetSize(), rows = count / n, rest = count % n;
    dequantize<Mode>(dst, src, scale, tmp, DequantParams{rows, n, n});
    if (rest)
        dequantize<Mode>(dst[rows * AlignUp(n, per_block<T>)], src[rows * n], scale, tmp,
                         DequantParams{1, rest, rest});
}

} // namespace ascsim

namespace AscendC {

#define ASCSIM_DEQUANT(Scale, extent, ...)                                                      \
    template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>  \
    __aicore__ inline void AscendDequant(const LocalTensor<T> &dst,                             \
                                         const LocalTensor<int32_t> &src, Scale scale,          \
                                         const LocalTensor<uint8_t> &tmp, ##__VA_ARGS__)        \
    {                                                                                           \
        ascsim::dequantize<mode>(dst, src, scale, tmp, extent);                                 \
    }                                                                                           \
    template <typename T, typename S, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>  \
    __aicore__ inline void AscendDequant(                                                       \
        const LocalTensor<T> &dst, const LocalTensor<int32_t> &src, Scale scale, ##__VA_ARGS__) \
    {                                                                                           \
        ascsim::dequantize<mode>(dst, src, scale, ascsim::formula_stack(), extent);             \
    }
ASCSIM_DEQUANT(const LocalTensor<S> &, params, DequantParams params)
ASCSIM_DEQUANT(const LocalTensor<S> &, count, uint32_t count)
ASCSIM_DEQUANT(const LocalTensor<S> &, src.GetSize())
ASCSIM_DEQUANT(S, params, DequantParams params)
#undef ASCSIM_DEQUANT

/* AscendAntiQuant. The source is [k, n], or transposed [n, k], and groups lie along k. */

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

} // namespace AscendC

namespace ascsim {

template <bool Transposed>
__aicore__ inline Grouping along_k(uint32_t size, uint32_t k, uint32_t group)
{
    uint32_t n = whole_rows(size, k);
    return Transposed ? Grouping{n, k, k, group} : Grouping{k, n, n, group};
}

template <bool Transposed, typename T, typename U, typename Scale, typename Offset>
__aicore__ inline void antiquantize(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                    const Offset &offset, const Scale &scale, const Scratch &tmp,
                                    uint32_t k, const AntiQuantShapeInfo &info)
{
    static_assert(is_quantum<U> && is_any<T, half, bfloat16_t>,
                  "AscendAntiQuant does not take these types");
    Grouping g = {1, src.GetSize()};
    if constexpr (Passed<Scale>::is_tensor) {
        uint32_t groups = Transposed ? info.scaleWidth : info.scaleHeight;
        if (groups == 0 && scale.GetShapeInfo().shapeDim == 2)
            groups = scale.GetShapeInfo().shape[Transposed];
        g = along_k<Transposed>(src.GetSize(), k, groups ? k / groups : k);
    }
    using Work = std::conditional_t<is_any<T, half> && !is_fp8<U>, half, float>;
    rescale<Work, Transposed>("Dequantize", tmp, g, dst, src, scale, offset);
}

} // namespace ascsim

namespace AscendC {

#define ASCSIM_ANTIQUANT(offset, tmp, ...)                                                       \
    template <typename U, typename T, bool isTranspose>                                          \
    __aicore__ inline void AscendAntiQuant(const LocalTensor<T> &dst, const LocalTensor<U> &src, \
                                           __VA_ARGS__, uint32_t k,                              \
                                           const AntiQuantShapeInfo &info = {})                  \
    {                                                                                            \
        ascsim::antiquantize<isTranspose>(dst, src, offset, scale, tmp, k, info);                \
    }
#define ASCSIM_ANTIQUANTS(Factor)                                                               \
    ASCSIM_ANTIQUANT(offset, tmp, Factor offset, Factor scale, const LocalTensor<uint8_t> &tmp) \
    ASCSIM_ANTIQUANT(offset, ascsim::formula_stack(), Factor offset, Factor scale)              \
    ASCSIM_ANTIQUANT(ascsim::Absent(), tmp, Factor scale, const LocalTensor<uint8_t> &tmp)
ASCSIM_ANTIQUANTS(const LocalTensor<T> &)
ASCSIM_ANTIQUANTS(T)
#undef ASCSIM_ANTIQUANTS
#undef ASCSIM_ANTIQUANT

} // namespace AscendC

#endif

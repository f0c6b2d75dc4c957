/* quantization_950.h - the 950's quantisation by policy: per tensor, channel, token or group. */
#ifndef ASCSIM_ADV_API_QUANTIZATION_950_H
#define ASCSIM_ADV_API_QUANTIZATION_950_H

#include "quantization.h"

namespace AscendC {

#define ASCSIM_POLICIES PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP
#define ASCSIM_RESERVED PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP
enum class QuantizePolicy : int32_t { ASCSIM_POLICIES };
enum class DequantizePolicy : int32_t { ASCSIM_POLICIES };
enum class AntiQuantizePolicy : int32_t { ASCSIM_POLICIES };
enum class AscendQuantPolicy : int32_t { ASCSIM_POLICIES, ASCSIM_RESERVED };
enum class AscendAntiQuantPolicy : int32_t { ASCSIM_POLICIES, ASCSIM_RESERVED };
enum class AscendDeQuantPolicy : int32_t { PER_TOKEN, PER_GROUP, ASCSIM_RESERVED };
#undef ASCSIM_POLICIES
#undef ASCSIM_RESERVED

struct QuantizeConfig {
    QuantizePolicy policy;
    bool hasOffset;
    RoundMode roundMode = RoundMode::CAST_RINT;
    int32_t kDim = 1;
};

struct DequantizeConfig {
    DequantizePolicy policy;
    bool hasOffset = false;
    int32_t kDim = 1;
};

struct AntiQuantizeConfig {
    AntiQuantizePolicy policy;
    bool hasOffset;
    int32_t kDim = 1;
};

struct AscendDeQuantConfig {
    bool hasOffset;
    int32_t kDim = 1;
};

struct AscendAntiQuantConfig {
    bool hasOffset, isTranspose;
    int32_t kDim = 1;
};

#define ASCSIM_PARAMS(New, Old)                 \
    struct New {                                \
        uint32_t m, n, groupSize = 0;           \
    };                                          \
    struct Old {                                \
        uint32_t m, n, calCount, groupSize = 0; \
    };
ASCSIM_PARAMS(QuantizeParams, AscendQuantParam)
ASCSIM_PARAMS(DequantizeParams, AscendDeQuantParam)
ASCSIM_PARAMS(AntiQuantizeParams, AscendAntiQuantParam)
#undef ASCSIM_PARAMS

} // namespace AscendC

namespace ascsim {

template <typename T> inline constexpr bool is_real = is_any<T, half, bfloat16_t, float>;

/* The policies of the older calls, which have only these two. */
template <auto Policy> constexpr QuantizePolicy token_or_group()
{
    using Policies = decltype(Policy);
    static_assert(Policy == Policies::PER_TOKEN || Policy == Policies::PER_GROUP,
                  "this form takes only PER_TOKEN and PER_GROUP");
    return Policy == Policies::PER_TOKEN ? QuantizePolicy::PER_TOKEN : QuantizePolicy::PER_GROUP;
}

/* A rounding that the type lacks gives way to its usual one, which CAST_NONE stands for. */
template <typename T> constexpr RoundMode rounding_to(RoundMode mode)
{
    bool has_it = is_any<T, hifloat8_t> ? mode == RoundMode::CAST_HYBRID
                                        : !is_fp8<T> && mode <= RoundMode::CAST_TRUNC;
    return has_it ? mode : RoundMode::CAST_NONE;
}

/* With kDim 1, groups lie along a row. 4-bit floats have no offset. */
template <typename Work, QuantizePolicy Policy, int kDim, bool HasOffset,
          RoundMode Round = RoundMode::CAST_NONE, typename T, typename U, typename Scale,
          typename Offset>
__aicore__ ASCSIM_TRANSPARENT void
rescale_by(const char *name, uint32_t m, uint32_t n, uint32_t group, const LocalTensor<T> &dst,
           const LocalTensor<U> &src, const Scale &scale, const Offset &offset)
{
    constexpr bool per_tensor = Policy == QuantizePolicy::PER_TENSOR;
    constexpr bool per_group = Policy == QuantizePolicy::PER_GROUP;
    constexpr bool of_columns = per_group ? kDim == 1 : Policy == QuantizePolicy::PER_TOKEN;
    constexpr bool has_fp4 = is_fp4<T> || is_fp4<U>;
    static_assert(Passed<Scale>::is_tensor != per_tensor, "only PER_TENSOR has a scalar scale");
    static_assert(!per_group || kDim == 0 || kDim == 1, "kDim is 0 or 1");
    static_assert(per_group || !has_fp4, "4-bit floats take only PER_GROUP");
    if (per_group && group % 32)
        op("report", Rule::illegal_operand, "groupSize must be a multiple of 32, not {}", group);
    Grouping g = per_tensor ? Grouping{1, m * n}
                            : Grouping{m, n, n,
                                       per_group    ? group
                                       : of_columns ? n
                                                    : m};
    if constexpr (HasOffset && !has_fp4) {
        static_assert(!per_tensor || !Passed<Offset>::is_tensor, "PER_TENSOR has a scalar offset");
        rescale<Work, of_columns, Round>(name, {}, g, dst, src, scale, offset);
    } else {
        rescale<Work, of_columns, Round>(name, {}, g, dst, src, scale);
    }
}

template <typename Work, QuantizePolicy Policy, const auto &Config, typename T, typename U,
          typename Scale, typename Offset>
__aicore__ inline void quantize_by(uint32_t m, uint32_t n, uint32_t group,
                                   const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                   const Scale &scale, const Offset &offset)
{
    static_assert((is_quantum<T> || is_fp4<T>) && is_real<U> &&
                      is_any<typename Passed<Scale>::Type, U, float>,
                  "these types cannot be quantised together");
    rescale_by<Work, Policy, Config.kDim, Config.hasOffset, rounding_to<T>(Config.roundMode)>(
        "Quantize", m, n, group, dst, src, scale, offset);
}

template <QuantizePolicy Policy, int kDim, typename T, typename U, typename Scale>
__aicore__ inline void dequantize_by(uint32_t m, uint32_t n, uint32_t group,
                                     const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                     const Scale &scale)
{
    using S = typename Passed<Scale>::Type;
    static_assert(is_real<T> && is_any<U, int32_t, float> && (is_real<S> || is_any<S, uint64_t>),
                  "these types cannot be dequantised together");
    rescale_by<float, Policy, kDim, false>("Dequantize", m, n, group, dst, src, scale, Absent());
}

template <typename Usual, QuantizePolicy Policy, int kDim, bool HasOffset, typename T, typename U,
          typename Scale, typename Offset>
__aicore__ inline void antiquantize_by(uint32_t m, uint32_t n, uint32_t group,
                                       const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                       const Scale &scale, const Offset &offset)
{
    using S = typename Passed<Scale>::Type;
    static_assert(is_real<T> &&
                      (is_fp4<U> ? is_any<S, fp8_e8m0_t> : is_quantum<U> && is_any<S, T, float>),
                  "these types cannot be antiquantised together");

    using Work =
        std::conditional_t<is_fp4<U>, bfloat16_t, std::conditional_t<is_fp8<U>, float, Usual>>;
    rescale_by<Work, Policy, kDim, HasOffset>("Dequantize", m, n, group, dst, src, scale, offset);
}

} // namespace ascsim

/* A call, and its twin with a temporary buffer, which goes between two lists of parameters and is
 * not needed. */
#define ASCSIM_TWINS(Name, head, before, after, ...)                               \
    template <ASCSIM_ITEMS head>                                                   \
    __aicore__ inline void Name(ASCSIM_ITEMS before, ASCSIM_ITEMS after)           \
    {                                                                              \
        __VA_ARGS__;                                                               \
    }                                                                              \
    template <ASCSIM_ITEMS head>                                                   \
    __aicore__ inline void Name(ASCSIM_ITEMS before, const LocalTensor<uint8_t> &, \
                                ASCSIM_ITEMS after)                                \
    {                                                                              \
        __VA_ARGS__;                                                               \
    }
#define ASCSIM_DATA const LocalTensor<T> &dst, const LocalTensor<U> &src
#define ASCSIM_TYPES typename T, typename U, typename S

namespace AscendC {

// clang-format off
ASCSIM_TWINS(Quantize, (const QuantizeConfig &config, ASCSIM_TYPES, typename O),
             (ASCSIM_DATA), (const S &scale, const O &offset, const QuantizeParams &p),
    ascsim::quantize_by<float, config.policy, config>(p.m, p.n, p.groupSize, dst, src, scale, offset))

ASCSIM_TWINS(Dequantize, (const DequantizeConfig &config, ASCSIM_TYPES, typename O),
             (ASCSIM_DATA, const S &scale, const O &), (const DequantizeParams &p),
    static_assert(!config.hasOffset, "Dequantize has no offset");
    ascsim::dequantize_by<QuantizePolicy(config.policy), config.kDim>(p.m, p.n, p.groupSize, dst, src, scale))

ASCSIM_TWINS(AntiQuantize, (const AntiQuantizeConfig &config, ASCSIM_TYPES, typename O),
             (ASCSIM_DATA, const S &scale, const O &offset), (const AntiQuantizeParams &p),
    ascsim::antiquantize_by<float, QuantizePolicy(config.policy), config.kDim, config.hasOffset>(
        p.m, p.n, p.groupSize, dst, src, scale, offset))

/* The older names. But for fp8, two of them compute in the type of the scales. */

#define ASCSIM_QUANT(Offset)                                                                        \
    ASCSIM_TWINS(AscendQuant, (ASCSIM_TYPES, bool isReuseSource = false,                            \
                               const AscendQuantConfig &config, const AscendQuantPolicy &policy),   \
                 (ASCSIM_DATA), (const LocalTensor<S> &scale, Offset offset, const AscendQuantParam &p), \
        using Work = std::conditional_t<ascsim::is_fp8<T>, float, S>;                               \
        ascsim::quantize_by<Work, ascsim::token_or_group<policy>(), config>(                        \
            ascsim::whole_rows(p.calCount, p.n), p.n, p.groupSize, dst, src, scale, offset))
ASCSIM_QUANT(const LocalTensor<S> &)
ASCSIM_QUANT(S)
#undef ASCSIM_QUANT

ASCSIM_TWINS(AscendDequant, (ASCSIM_TYPES, const AscendDeQuantConfig &config, const AscendDeQuantPolicy &policy),
             (ASCSIM_DATA, const LocalTensor<S> &scale, const LocalTensor<S> &), (const AscendDeQuantParam &p),
    ascsim::dequantize_by<ascsim::token_or_group<policy>(), config.kDim>(
        ascsim::whole_rows(p.calCount, p.n), p.n, p.groupSize, dst, src, scale))

/* A token of a transposed matrix is a column. */
ASCSIM_TWINS(AscendAntiQuant, (ASCSIM_TYPES, const AscendAntiQuantConfig &config, const AscendAntiQuantPolicy &policy),
             (ASCSIM_DATA, const LocalTensor<S> &scale, const LocalTensor<S> &offset), (const AscendAntiQuantParam &p),
    constexpr QuantizePolicy asked = ascsim::token_or_group<policy>();
    constexpr bool by_column = asked == QuantizePolicy::PER_TOKEN && config.isTranspose;
    uint32_t m = ascsim::whole_rows(p.calCount, p.n);
    ascsim::antiquantize_by<S, by_column ? QuantizePolicy::PER_CHANNEL : asked, config.kDim ^ config.isTranspose,
                            config.hasOffset>(m, p.n, p.groupSize, dst, src, scale, offset))

/* Microscaling: groups of 32 along k. */
ASCSIM_TWINS(AscendAntiQuant, (typename U, typename T, bool isTranspose),
             (ASCSIM_DATA, const LocalTensor<fp8_e8m0_t> &scale), (uint32_t k, const AntiQuantShapeInfo & = {}),
    ascsim::Grouping g = ascsim::along_k<isTranspose>(src.GetSize(), k, 32);
    ascsim::antiquantize_by<float, QuantizePolicy::PER_GROUP, isTranspose, false>(
        g.rows, g.columns, g.group, dst, src, scale, ascsim::Absent()))
// clang-format on

} // namespace AscendC

#undef ASCSIM_TWINS
#undef ASCSIM_DATA
#undef ASCSIM_TYPES

#endif

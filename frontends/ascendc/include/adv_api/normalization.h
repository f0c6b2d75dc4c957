/* normalization.h - RmsNorm, LayerNorm and their relatives. */
#ifndef ASCSIM_ADV_API_NORMALIZATION_H
#define ASCSIM_ADV_API_NORMALIZATION_H

#include "row_operands.h"

namespace AscendC {

struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};

constexpr LayerNormConfig GetLayerNormNormalConfig()
{
    return {};
}

inline constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};

constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma)
{
    return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}

inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};

struct NormalizePara {
    uint32_t aLength, rLength, rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

} // namespace AscendC

namespace ascsim {

struct Norm {
    enum : unsigned { weights = 1, offsets = 2, wide = 4, rstd = 8, residual = 16 };

    uint64_t dst, src, gamma, beta;
    float epsilon;
    uint64_t mean, variance, other;
    float alpha;

    /* Rows of hLength, all of which are written. */
    template <typename T, unsigned Options, typename Tiling>
    __aicore__ ASCSIM_TRANSPARENT void padded(const char *name, const Scratch &scratch,
                                              const Tiling &t) const
    {
        ASCSIM_ONLY(this normalisation, T, half, float);
        routine_in<T>(scratch, name, Options, t.bLength * t.sLength, t.hLength, t.hLength,
                      t.originalHLength, dst, src, gamma, beta, epsilon, mean, variance, other,
                      alpha);
    }

    /* Rows whose padding is left alone, with float statistics. */
    template <typename T, typename U, auto &Config, unsigned Options, typename Para>
    __aicore__ ASCSIM_TRANSPARENT void exact(const char *name, const Scratch &scratch,
                                             const Para &p) const
    {
        ASCSIM_ONLY(this normalisation, T, half, float ASCSIM_OR_950(bfloat16_t));
        static_assert(is_any<U, T, float>, "gamma and beta are float, or of the data's type");
        static_assert(!Config.isOnlyOutput, "isOnlyOutput must be false");
        constexpr unsigned options =
            Options | wide | !Config.isNoGamma * weights | !Config.isNoBeta * offsets;
        scalar_turn_on_a2();
        routine_in<T, U>(scratch, name, options, p.aLength, p.rLength, p.rLengthWithPadding,
                         p.rLength, dst, src, gamma, beta, epsilon, mean, variance, other, alpha);
    }
};

} // namespace ascsim

namespace AscendC {

template <typename T, bool isBasicBlock = false>
__aicore__ inline void RmsNorm(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const LocalTensor<T> &gamma, const ascsim::Scratch &scratch,
                               T epsilon, const RmsNormTiling &tiling)
{
    using ascsim::at, ascsim::Norm;
    uint32_t floats = tiling.mainBshLength * (sizeof(T) == 2 ? 2 : 1) + tiling.mainBsLengthAlign;
    if constexpr (!isBasicBlock)
        ascsim::scalar_turn_on_a2();
    Norm{at(dst), at(src), at(gamma), 0, float(epsilon)}.padded<T, Norm::weights>(
        "rms_norm", ascsim::planned_part(scratch, floats), tiling);
}

template <typename T, bool isBasicBlock = false>
__aicore__ inline void RmsNorm(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const LocalTensor<T> &gamma, T epsilon, const RmsNormTiling &tiling)
{
    RmsNorm<T, isBasicBlock>(dst, src, gamma, ascsim::free_stack(), epsilon, tiling);
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void
LayerNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean, const LocalTensor<T> &variance,
          const LocalTensor<T> &src, const LocalTensor<T> &gamma, const LocalTensor<T> &beta,
          const ascsim::Scratch &scratch, T epsilon, const LayerNormTiling &tiling)
{
    using ascsim::at, ascsim::Norm;
    Norm{at(dst), at(src), at(gamma), at(beta), float(epsilon), at(mean), at(variance)}
        .padded<T, Norm::weights | Norm::offsets>(
            "layer_norm", ascsim::planned_part(scratch, tiling.tmpBufSize), tiling);
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void LayerNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean,
                                 const LocalTensor<T> &variance, const LocalTensor<T> &src,
                                 const LocalTensor<T> &gamma, const LocalTensor<T> &beta, T epsilon,
                                 const LayerNormTiling &tiling)
{
    LayerNorm(dst, mean, variance, src, gamma, beta, ascsim::free_stack(), epsilon, tiling);
}

template <typename U, typename T, bool isReuseSource = false,
          const LayerNormConfig &config = LNCFG_NORM>
__aicore__ inline void LayerNorm(const LocalTensor<T> &dst, const LocalTensor<float> &mean,
                                 const LocalTensor<float> &rstd, const LocalTensor<T> &src,
                                 const LocalTensor<U> &gamma, const LocalTensor<U> &beta,
                                 float epsilon, const ascsim::Scratch &scratch,
                                 const LayerNormPara &para, const LayerNormSeparateTiling &tiling)
{
    using ascsim::at, ascsim::Norm;
    Norm{at(dst), at(src), at(gamma), at(beta), epsilon, at(mean), at(rstd)}
        .exact<T, U, config, (config.isOutputRstd || !ascsim::on_950) * Norm::rstd>(
            "layer_norm", ascsim::planned_part(scratch, tiling.tmpBufSize), para);
}

template <typename U, typename T, bool isReuseSource = false,
          const LayerNormConfig &config = LNCFG_NORM>
__aicore__ inline void
LayerNorm(const LocalTensor<T> &dst, const LocalTensor<float> &mean, const LocalTensor<float> &rstd,
          const LocalTensor<T> &src, const LocalTensor<U> &gamma, const LocalTensor<U> &beta,
          float epsilon, const LayerNormPara &para, const LayerNormSeparateTiling &tiling)
{
    LayerNorm<U, T, isReuseSource, config>(dst, mean, rstd, src, gamma, beta, epsilon,
                                           ascsim::free_stack(), para, tiling);
}

template <typename U, typename T, bool isReuseSource = false,
          const NormalizeConfig &config = NLCFG_NORM>
__aicore__ inline void Normalize(const LocalTensor<T> &dst, const LocalTensor<float> &rstd,
                                 const LocalTensor<float> &mean, const LocalTensor<float> &variance,
                                 const LocalTensor<T> &src, const LocalTensor<U> &gamma,
                                 const LocalTensor<U> &beta, const ascsim::Scratch &scratch,
                                 float epsilon, const NormalizePara &para)
{
    using ascsim::at;
    static_assert(config.reducePattern == ReducePattern::AR, "Normalize takes only the pattern AR");
    ascsim::Norm{at(dst), at(src), at(gamma), at(beta), epsilon, at(mean), at(variance), at(rstd)}
        .exact<T, U, config, 0>("normalize", scratch, para);
}

template <typename U, typename T, bool isReuseSource = false,
          const NormalizeConfig &config = NLCFG_NORM>
__aicore__ inline void Normalize(const LocalTensor<T> &dst, const LocalTensor<float> &rstd,
                                 const LocalTensor<float> &mean, const LocalTensor<float> &variance,
                                 const LocalTensor<T> &src, const LocalTensor<U> &gamma,
                                 const LocalTensor<U> &beta, float epsilon,
                                 const NormalizePara &para)
{
    Normalize<U, T, isReuseSource, config>(dst, rstd, mean, variance, src, gamma, beta,
                                           ascsim::free_stack(), epsilon, para);
}

/* The vendor's documents call the third result rstd, but its library writes the variance. */
template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>
__aicore__ inline void DeepNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean,
                                const LocalTensor<T> &variance, const LocalTensor<T> &src,
                                const LocalTensor<T> &gx, const LocalTensor<T> &beta,
                                const LocalTensor<T> &gamma, const ascsim::Scratch &scratch,
                                T alpha, T epsilon, const DeepNormTiling &tiling)
{
    using ascsim::at, ascsim::Norm;
    if constexpr (!isBasicBlock)
        ascsim::scalar_turn_on_a2();
    Norm{at(dst),  at(src),      at(gamma), at(beta),    float(epsilon),
         at(mean), at(variance), at(gx),    float(alpha)}
        .padded<T, Norm::weights | Norm::offsets | Norm::residual>(
            "layer_norm", ascsim::planned_part(scratch, tiling.tmpBufSize), tiling);
}

template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>
__aicore__ inline void
DeepNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean, const LocalTensor<T> &variance,
         const LocalTensor<T> &src, const LocalTensor<T> &gx, const LocalTensor<T> &beta,
         const LocalTensor<T> &gamma, T alpha, T epsilon, const DeepNormTiling &tiling)
{
    DeepNorm<T, isReuseSrc, isBasicBlock>(dst, mean, variance, src, gx, beta, gamma,
                                          ascsim::free_stack(), alpha, epsilon, tiling);
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void
GroupNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean, const LocalTensor<T> &variance,
          const LocalTensor<T> &src, const LocalTensor<T> &gamma, const LocalTensor<T> &beta,
          const ascsim::Scratch &scratch, T epsilon, const GroupNormTiling &t)
{
    using ascsim::at;
    ASCSIM_ONLY(GroupNorm, T, half, float);
    ascsim::scalar_turn_on_a2();
    ascsim::routine_in<T>(scratch, "group_norm", t.d, t.hw, at(dst), at(src), at(gamma), at(beta),
                          float(epsilon), at(mean), at(variance), t.n, t.g);
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void GroupNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean,
                                 const LocalTensor<T> &variance, const LocalTensor<T> &src,
                                 const LocalTensor<T> &gamma, const LocalTensor<T> &beta, T epsilon,
                                 const GroupNormTiling &tiling)
{
    GroupNorm(dst, mean, variance, src, gamma, beta, ascsim::free_stack(), epsilon, tiling);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
__aicore__ inline void
BatchNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean, const LocalTensor<T> &variance,
          const LocalTensor<T> &src, const LocalTensor<T> &gamma, const LocalTensor<T> &beta,
          const ascsim::Scratch &scratch, T epsilon, const BatchNormTiling &t)
{
    using ascsim::at;
    ASCSIM_ONLY(BatchNorm, T, half, float);
    if constexpr (!isBasicBlock)
        ascsim::scalar_turn_on_a2();
    ascsim::routine_in<T>(ascsim::planned_part(scratch, t.tmpBufSize), "batch_norm",
                          t.originalBLength, t.meanVarSize, at(dst), at(src), at(gamma), at(beta),
                          float(epsilon), at(mean), at(variance));
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
__aicore__ inline void BatchNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean,
                                 const LocalTensor<T> &variance, const LocalTensor<T> &src,
                                 const LocalTensor<T> &gamma, const LocalTensor<T> &beta, T epsilon,
                                 const BatchNormTiling &tiling)
{
    BatchNorm<T, isReuseSource, isBasicBlock>(dst, mean, variance, src, gamma, beta,
                                              ascsim::free_stack(), epsilon, tiling);
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void
LayerNormGrad(const LocalTensor<T> &dx, const LocalTensor<T> &resForGamma, const LocalTensor<T> &dy,
              const LocalTensor<T> &x, const LocalTensor<T> &variance, const LocalTensor<T> &mean,
              const LocalTensor<T> &gamma, const ascsim::Scratch &scratch, T epsilon,
              const LayerNormGradTiling &t, const LayerNormGradShapeInfo & = {})
{
    using ascsim::at;
    ASCSIM_ONLY(LayerNormGrad, T, half, float);
    ascsim::routine_in<T>(scratch, "norm_gradient", t.bLength * t.sLength, t.hLength,
                          t.originalHLength, at(dx), at(resForGamma), at(dy), at(x), at(variance),
                          at(mean), at(gamma), float(epsilon));
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void
LayerNormGrad(const LocalTensor<T> &dx, const LocalTensor<T> &resForGamma, const LocalTensor<T> &dy,
              const LocalTensor<T> &x, const LocalTensor<T> &variance, const LocalTensor<T> &mean,
              const LocalTensor<T> &gamma, T epsilon, const LayerNormGradTiling &tiling,
              const LayerNormGradShapeInfo & = {})
{
    LayerNormGrad(dx, resForGamma, dy, x, variance, mean, gamma, ascsim::free_stack(), epsilon,
                  tiling);
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void LayerNormGradBeta(const LocalTensor<T> &dGamma, const LocalTensor<T> &dBeta,
                                         const LocalTensor<T> &resForGamma,
                                         const LocalTensor<T> &dy, const ascsim::Scratch &scratch,
                                         const LayerNormGradBetaTiling &t)
{
    using ascsim::at;
    ASCSIM_ONLY(LayerNormGradBeta, T, half, float);
    ascsim::routine_in<T>(scratch, "weight_gradient", t.bLength * t.sLength, t.hLength, at(dGamma),
                          at(dBeta), at(resForGamma), at(dy));
}

template <typename T, bool isReuseSource = false>
__aicore__ inline void LayerNormGradBeta(const LocalTensor<T> &dGamma, const LocalTensor<T> &dBeta,
                                         const LocalTensor<T> &resForGamma,
                                         const LocalTensor<T> &dy,
                                         const LayerNormGradBetaTiling &tiling)
{
    LayerNormGradBeta(dGamma, dBeta, resForGamma, dy, ascsim::free_stack(), tiling);
}

} // namespace AscendC

#endif

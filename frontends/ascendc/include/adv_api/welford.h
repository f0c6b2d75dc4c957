/* welford.h - the mean and variance of a row that comes in parts. */
#ifndef ASCSIM_ADV_API_WELFORD_H
#define ASCSIM_ADV_API_WELFORD_H

#include "row_operands.h"

namespace AscendC {

struct WelfordUpdateConfig {
    constexpr WelfordUpdateConfig(bool inPlace) : isInplace(inPlace) {}
    bool isInplace;
};

struct WelfordFinalizeConfig {
    constexpr WelfordFinalizeConfig(bool corrects) : isCorrection(corrects) {}
    bool isCorrection;
};

inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {false};

struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};

struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec;
#if ASCSIM_950
    float rRecWithCorrection;
#endif
};

} // namespace AscendC

namespace ascsim {

/* With neither counts nor a tail, every column has rnLength terms. */
template <bool HasCounts, const WelfordFinalizeConfig &Config>
__aicore__ inline void
finish_welford(const LocalTensor<float> &mean, const LocalTensor<float> &variance,
               const LocalTensor<float> &means, const LocalTensor<float> &squares, uint64_t counts,
               const Scratch &scratch, const WelfordFinalizePara &p)
{
    bool is_even = !HasCounts && (p.tailCountLength == 0 || p.tailCount == 0);
    float factor = p.rRec;
#if ASCSIM_950
    if constexpr (Config.isCorrection)
        factor = p.rRecWithCorrection;
#else
    static_assert(!Config.isCorrection, "only the 950 has isCorrection");
#endif
    routine_in<float>(scratch, "welford_final", HasCounts, p.abLength, at(mean), at(variance),
                      at(means), at(squares), counts, is_even ? 0 : p.headCountLength, p.headCount,
                      is_even ? p.rnLength : p.tailCount,
                      is_even ? p.abRec / float(p.rnLength) : p.rRec, factor);
}

} // namespace ascsim

namespace AscendC {

template <typename T, typename U, bool isReuseSource = false,
          const WelfordUpdateConfig &config = WFUPDATE_DEFAULT_CFG>
__aicore__ inline void WelfordUpdate(const LocalTensor<U> &mean, const LocalTensor<U> &squares,
                                     const LocalTensor<U> &inMean, const LocalTensor<U> &inSquares,
                                     const LocalTensor<T> &src, const ascsim::Scratch &scratch,
                                     const WelfordUpdateParam &p)
{
    using ascsim::at;
    ASCSIM_ONLY(WelfordUpdate, T, half, float ASCSIM_OR_950(bfloat16_t));
    ASCSIM_ONLY(the state of WelfordUpdate, U, float);
    if (config.isInplace && p.abComputeLength < p.abLength) {
        if (at(mean) != at(inMean))
            ascsim::move_rows(scratch, 1, p.abLength, mean, {}, inMean, {});
        if (at(squares) != at(inSquares))
            ascsim::move_rows(scratch, 1, p.abLength, squares, {}, inSquares, {});
        PipeBarrier<PIPE_V>();
    }
    ascsim::routine_in<T>(scratch, "welford_update", p.abComputeLength, at(mean), at(squares),
                          at(inMean), at(inSquares), at(src), p.nRec);
}

template <typename T, typename U, bool isReuseSource = false,
          const WelfordUpdateConfig &config = WFUPDATE_DEFAULT_CFG>
__aicore__ inline void WelfordUpdate(const LocalTensor<U> &mean, const LocalTensor<U> &squares,
                                     const LocalTensor<U> &inMean, const LocalTensor<U> &inSquares,
                                     const LocalTensor<T> &src, const WelfordUpdateParam &p)
{
    WelfordUpdate<T, U, isReuseSource, config>(mean, squares, inMean, inSquares, src,
                                               ascsim::free_stack(), p);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>
__aicore__ inline void
WelfordFinalize(const LocalTensor<float> &mean, const LocalTensor<float> &variance,
                const LocalTensor<float> &means, const LocalTensor<float> &squares,
                const ascsim::Scratch &scratch, const WelfordFinalizePara &p)
{
    ascsim::finish_welford<false, config>(mean, variance, means, squares, 0, scratch, p);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>
__aicore__ inline void
WelfordFinalize(const LocalTensor<float> &mean, const LocalTensor<float> &variance,
                const LocalTensor<float> &means, const LocalTensor<float> &squares,
                const WelfordFinalizePara &p)
{
    ascsim::finish_welford<false, config>(mean, variance, means, squares, 0, ascsim::free_stack(),
                                          p);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>
__aicore__ inline void
WelfordFinalize(const LocalTensor<float> &mean, const LocalTensor<float> &variance,
                const LocalTensor<float> &means, const LocalTensor<float> &squares,
                const LocalTensor<int32_t> &counts, const ascsim::Scratch &scratch,
                const WelfordFinalizePara &p)
{
    ascsim::finish_welford<true, config>(mean, variance, means, squares, ascsim::at(counts),
                                         scratch, p);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>
__aicore__ inline void
WelfordFinalize(const LocalTensor<float> &mean, const LocalTensor<float> &variance,
                const LocalTensor<float> &means, const LocalTensor<float> &squares,
                const LocalTensor<int32_t> &counts, const WelfordFinalizePara &p)
{
    WelfordFinalize<isReuseSource, config>(mean, variance, means, squares, counts,
                                           ascsim::free_stack(), p);
}

} // namespace AscendC

#endif

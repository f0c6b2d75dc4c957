/* softmax_flash.h - the softmaxes of rows that come in parts. */
#ifndef ASCSIM_ADV_API_SOFTMAX_FLASH_H
#define ASCSIM_ADV_API_SOFTMAX_FLASH_H

#include "softmax.h"

namespace ascsim {

template <bool IsUpdate, bool IsNz, const SoftmaxConfig &Config>
inline constexpr unsigned flash_options =
    Softmax::statistics | IsUpdate * Softmax::updates | IsNz * Softmax::nz |
    (Config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC) * Softmax::packed;

} // namespace ascsim

namespace AscendC {

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false, typename D,
          typename S>
__aicore__ inline void
SoftmaxFlash(const LocalTensor<D> &dst, const LocalTensor<S> &sum, const LocalTensor<S> &max,
             const LocalTensor<D> &src, const LocalTensor<D> &expMax, const LocalTensor<S> &inSum,
             const LocalTensor<S> &inMax, const ascsim::Scratch &scratch,
             const SoftMaxTiling &tiling, bool isUpdate = false, const SoftMaxShapeInfo &info = {})
{
    using ascsim::at, ascsim::Softmax;
    Softmax call(dst, src, tiling, info, false);
    if (isUpdate)
        call.softmax<D, S, Softmax::divides | Softmax::statistics | Softmax::updates>(
            scratch, call.plan.flash(true), {at(sum), at(max), at(expMax), at(inSum), at(inMax)});
    else
        SoftMax(dst, sum, max, src, scratch, tiling, info);
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false, typename D,
          typename S>
__aicore__ inline void SoftmaxFlash(const LocalTensor<D> &dst, const LocalTensor<S> &sum,
                                    const LocalTensor<S> &max, const LocalTensor<D> &src,
                                    const LocalTensor<D> &expMax, const LocalTensor<S> &inSum,
                                    const LocalTensor<S> &inMax, const SoftMaxTiling &tiling,
                                    bool isUpdate = false, const SoftMaxShapeInfo &info = {})
{
    SoftmaxFlash(dst, sum, max, src, expMax, inSum, inMax, ascsim::free_stack(), tiling, isUpdate,
                 info);
}

template <typename T = void, bool isUpdate = false, bool isReuseSource = false,
          bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, typename D, typename S>
__aicore__ inline void
SoftmaxFlashV2(const LocalTensor<D> &dst, const LocalTensor<S> &sum, const LocalTensor<S> &max,
               const LocalTensor<D> &src, const LocalTensor<D> &expMax, const LocalTensor<S> &inSum,
               const LocalTensor<S> &inMax, const ascsim::Scratch &scratch,
               const SoftMaxTiling &tiling, const SoftMaxShapeInfo &info = {})
{
    using ascsim::at;
    ascsim::Softmax call(dst, src, tiling, info, isDataFormatNZ, ascsim::constant_k<config>);
    call.softmax<D, S, ascsim::flash_options<isUpdate, isDataFormatNZ, config>>(
        scratch, call.plan.flash_v2(isDataFormatNZ ? 2 : sizeof(D), isBasicBlock),
        {at(sum), at(max), at(expMax), at(inSum), at(inMax)});
}

template <typename T = void, bool isUpdate = false, bool isReuseSource = false,
          bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, typename D, typename S>
__aicore__ inline void SoftmaxFlashV2(const LocalTensor<D> &dst, const LocalTensor<S> &sum,
                                      const LocalTensor<S> &max, const LocalTensor<D> &src,
                                      const LocalTensor<D> &expMax, const LocalTensor<S> &inSum,
                                      const LocalTensor<S> &inMax, const SoftMaxTiling &tiling,
                                      const SoftMaxShapeInfo &info = {})
{
    SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, sum, max, src, expMax, inSum, inMax, ascsim::free_stack(), tiling, info);
}

template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftmaxFlashV2(const LocalTensor<T> &dst, const LocalTensor<T> &ownMax,
                                      const LocalTensor<T> &sum, const LocalTensor<T> &max,
                                      const LocalTensor<T> &src, const LocalTensor<T> &expMax,
                                      const LocalTensor<T> &inSum, const LocalTensor<T> &inMax,
                                      const ascsim::Scratch &scratch, const SoftMaxTiling &tiling,
                                      const SoftMaxShapeInfo &info = {})
{
    using ascsim::at, ascsim::Softmax;
    Softmax call(dst, src, tiling, info, false, ascsim::constant_k<config>);
    if constexpr (config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC)
        call.softmax<T, T,
                     ascsim::flash_options<isUpdate, false, config> | isUpdate * Softmax::own_max>(
            scratch, call.plan.flash_v2(sizeof(T), isBasicBlock),
            {at(sum), at(max), at(expMax), at(inSum), at(inMax), at(ownMax)});
    else
        ascsim::refuse_call("SoftmaxFlashV2 with outReduceMax does nothing unless its mode is "
                            "SOFTMAX_OUTPUT_WITHOUT_BRC");
}

template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void
SoftmaxFlashV2(const LocalTensor<T> &dst, const LocalTensor<T> &ownMax, const LocalTensor<T> &sum,
               const LocalTensor<T> &max, const LocalTensor<T> &src, const LocalTensor<T> &expMax,
               const LocalTensor<T> &inSum, const LocalTensor<T> &inMax,
               const SoftMaxTiling &tiling, const SoftMaxShapeInfo &info = {})
{
    SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, ownMax, sum, max, src, expMax, inSum, inMax, ascsim::free_stack(), tiling, info);
}

template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false,
          bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftmaxFlashV3(const LocalTensor<T> &dst, const LocalTensor<U> &mean,
                                      const LocalTensor<U> &sum, const LocalTensor<U> &max,
                                      const LocalTensor<T> &src, const LocalTensor<T> &expMax,
                                      const LocalTensor<U> &inMean, const LocalTensor<U> &inSum,
                                      const LocalTensor<U> &inMax, const ascsim::Scratch &scratch,
                                      const SoftMaxTiling &tiling, const SoftMaxParams &p)
{
    using ascsim::at;
    static_assert(ascsim::is_any<T, half> && ascsim::is_any<U, float>,
                  "SoftmaxFlashV3 takes half data and float statistics");
    ascsim::Softmax call(dst, src, tiling, {p.srcM, p.srcK, p.oriSrcM, p.oriSrcK}, false);
    if (call.counted < 512 || call.counted % 64 != 0 || p.splitMeanCnt != 8)
        ascsim::refuse_call(
            "SoftmaxFlashV3 takes rows of 512, 576... elements in 8 parts, not {} in {}",
            call.counted, p.splitMeanCnt);
    else
        call.run<T, U, ascsim::flash_options<isUpdate, false, SOFTMAX_DEFAULT_CFG>>(
            "shifted_softmax", scratch, call.plan.shifted(), at(sum), at(max), at(expMax),
            at(inSum), at(inMax), 0, at(mean), at(inMean), p.loopCnt, p.alpha);
}

template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false,
          bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void
SoftmaxFlashV3(const LocalTensor<T> &dst, const LocalTensor<U> &mean, const LocalTensor<U> &sum,
               const LocalTensor<U> &max, const LocalTensor<T> &src, const LocalTensor<T> &expMax,
               const LocalTensor<U> &inMean, const LocalTensor<U> &inSum,
               const LocalTensor<U> &inMax, const SoftMaxTiling &tiling, const SoftMaxParams &p)
{
    SoftmaxFlashV3<T, U, isUpdate>(dst, mean, sum, max, src, expMax, inMean, inSum, inMax,
                                   ascsim::free_stack(), tiling, p);
}

} // namespace AscendC

#endif

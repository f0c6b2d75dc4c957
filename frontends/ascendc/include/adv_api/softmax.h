/* softmax.h - SoftMax, its gradient, and the calls that start from its statistics. */
#ifndef ASCSIM_ADV_API_SOFTMAX_H
#define ASCSIM_ADV_API_SOFTMAX_H

#include "softmax_shapes.h"

namespace AscendC {

/* In each of these, D is the type of the data and S that of the statistics. */

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG,
          typename D, typename S>
__aicore__ inline void SoftMax(const LocalTensor<D> &dst, const LocalTensor<S> &sum,
                               const LocalTensor<S> &max, const LocalTensor<D> &src,
                               const ascsim::Scratch &scratch, const SoftMaxTiling &tiling,
                               const SoftMaxShapeInfo &info = {})
{
    using ascsim::at, ascsim::Softmax;
    Softmax call(dst, src, tiling, info, isDataFormatNZ, ascsim::constant_k<config>);
    call.softmax<D, S, Softmax::divides | Softmax::statistics | isDataFormatNZ>(
        scratch, call.plan.plain(), {at(sum), at(max)});
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG,
          typename D, typename S>
__aicore__ inline void SoftMax(const LocalTensor<D> &dst, const LocalTensor<S> &sum,
                               const LocalTensor<S> &max, const LocalTensor<D> &src,
                               const SoftMaxTiling &tiling, const SoftMaxShapeInfo &info = {})
{
    SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, sum, max, src, ascsim::free_stack(), tiling, info);
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const ascsim::Scratch &scratch, const SoftMaxTiling &tiling,
                               const SoftMaxShapeInfo &info = {})
{
    ascsim::Softmax call(dst, src, tiling, info, false, ascsim::constant_k<config>);
    call.softmax<T, T, ascsim::Softmax::divides>(scratch, call.plan.plain());
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
__aicore__ inline void SoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const SoftMaxTiling &tiling, const SoftMaxShapeInfo &info = {})
{
    SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, ascsim::free_stack(), tiling, info);
}

/* The logarithm is to base 10. */
template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
__aicore__ inline void LogSoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &sum,
                                  const LocalTensor<T> &max, const LocalTensor<T> &src,
                                  const ascsim::Scratch &scratch, const LogSoftMaxTiling &tiling,
                                  const SoftMaxShapeInfo &info = {})
{
    using ascsim::at, ascsim::Softmax;
    Softmax call(dst, src, tiling, info, isDataFormatNZ);
    call.softmax<T, T,
                 Softmax::divides | Softmax::logarithm | Softmax::statistics | isDataFormatNZ>(
        scratch, call.plan.plain(), {at(sum), at(max)});
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG,
          typename D, typename S>
__aicore__ inline void SimpleSoftMax(const LocalTensor<D> &dst, const LocalTensor<S> &sum,
                                     const LocalTensor<S> &max, const LocalTensor<D> &src,
                                     const ascsim::Scratch &scratch, const SoftMaxTiling &tiling,
                                     const SoftMaxShapeInfo &info = {})
{
    ascsim::Softmax call(dst, src, tiling, info, isDataFormatNZ, ascsim::constant_k<config>);
    call.run<D, S, isDataFormatNZ>("simple_softmax", scratch, call.plan.plain(), ascsim::at(sum),
                                   ascsim::at(max));
}

template <typename T = void, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG,
          typename D, typename S>
__aicore__ inline void SimpleSoftMax(const LocalTensor<D> &dst, const LocalTensor<S> &sum,
                                     const LocalTensor<S> &max, const LocalTensor<D> &src,
                                     const SoftMaxTiling &tiling, const SoftMaxShapeInfo &info = {})
{
    SimpleSoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dst, sum, max, src, ascsim::free_stack(), tiling, info);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
__aicore__ inline void SoftmaxGradFront(const LocalTensor<T> &dst, const LocalTensor<T> &grad,
                                        const LocalTensor<T> &src, const ascsim::Scratch &scratch,
                                        const SoftMaxTiling &tiling,
                                        const SoftMaxShapeInfo &info = {})
{
    ascsim::Softmax call(dst, src, tiling, info, isDataFormatNZ);
    call.run<T, T, ascsim::Softmax::front | isDataFormatNZ>(
        "softmax_gradient", scratch, call.plan.gradient(true), ascsim::at(grad));
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
__aicore__ inline void SoftmaxGradFront(const LocalTensor<T> &dst, const LocalTensor<T> &grad,
                                        const LocalTensor<T> &src, const SoftMaxTiling &tiling,
                                        const SoftMaxShapeInfo &info = {})
{
    SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dst, grad, src, ascsim::free_stack(), tiling,
                                                      info);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
__aicore__ inline void SoftmaxGrad(const LocalTensor<T> &dst, const LocalTensor<T> &grad,
                                   const LocalTensor<T> &src, const ascsim::Scratch &scratch,
                                   const SoftMaxTiling &tiling, bool isFront = false,
                                   const SoftMaxShapeInfo &info = {})
{
    ascsim::Softmax call(dst, src, tiling, info, isDataFormatNZ);
    if (isFront)
        SoftmaxGradFront<T, false, isDataFormatNZ>(dst, grad, src, scratch, tiling, info);
    else
        call.run<T, T, isDataFormatNZ>("softmax_gradient", scratch, call.plan.gradient(false),
                                       ascsim::at(grad));
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
__aicore__ inline void SoftmaxGrad(const LocalTensor<T> &dst, const LocalTensor<T> &grad,
                                   const LocalTensor<T> &src, const SoftMaxTiling &tiling,
                                   bool isFront = false, const SoftMaxShapeInfo &info = {})
{
    SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dst, grad, src, ascsim::free_stack(), tiling,
                                                  isFront, info);
}

/* Fills the rows whose maximum has the bits `from`, and says whether there were any. */
template <typename T1, typename T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
__aicore__ inline bool AdjustSoftMaxRes(const LocalTensor<T1> &res, const LocalTensor<T2> &max,
                                        uint32_t from, T1 to, const SoftMaxShapeInfo &info)
{
    ASCSIM_ONLY(AdjustSoftMaxRes, T1, half, float);
    ASCSIM_ONLY(AdjustSoftMaxRes, T2, half, float);
    if ASCEND_IS_NOT_AIV
        return false;
    constexpr uint32_t step = stepSizeMode && !isDataFormatNZ ? 1 : ascsim::per_block<T2>;
    uint32_t width = isDataFormatNZ ? SOFTMAX_SHAPE_NZ_BASIC_COUNT : info.srcK;
    bool found = false;
    ascsim::hand_over<HardEvent::V_S>();
    for (uint32_t row = 0; row < info.srcM; row++) {
        if (ascsim::to_bits(max.GetValue(row * step)) != ascsim::word_for<T2>(from))
            continue;
        for (uint32_t column = 0; column < info.srcK; column += width)
            ascsim::fill_with(res[row * width + column * info.srcM], width, to);
        found = true;
    }
    return found;
}

} // namespace AscendC

#endif

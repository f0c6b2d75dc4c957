/* filter.h - DropOut, and Select with a mask of whole numbers. */
#ifndef ASCSIM_ADV_API_FILTER_H
#define ASCSIM_ADV_API_FILTER_H

#include "row_operands.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

struct DropOutShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3, DROPOUT_MODE_BIT_MISALIGN = 4;

} // namespace AscendC

namespace ascsim {

enum : unsigned { filters_by_bits = 1, filter_keeps_zero = 2, filter_scales = 4 };

template <unsigned Options, typename T, typename U>
__aicore__ inline void select_by_numbers(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                         T other, const LocalTensor<U> &mask,
                                         const Scratch &scratch,
                                         const SelectWithBytesMaskShapeInfo &info)
{
    ASCSIM_ONLY(Select, T, half, float);
    ASCSIM_ONLY(the mask of Select, U, bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t);
    if (info.maskLastAxis < info.srcLastAxis)
        refuse_call("a row of the mask has {} elements, and of the source {}", info.maskLastAxis,
                    info.srcLastAxis);
    else
        routine_in<T, U>(scratch, "filter", Options, info.firstAxis, info.srcLastAxis, at(dst),
                         at(src), at(mask), info.maskLastAxis * sizeof(U), to_bits(other), 0);
}

} // namespace ascsim

namespace AscendC {

/* The first source is taken where the mask is 0. */
#define ASCSIM_SELECT(call)                                                                    \
    template <typename T, typename U, bool isReuseMask = true>                                 \
    __aicore__ inline void call(const LocalTensor<T> &dst, const LocalTensor<T> &src0, T src1, \
                                const LocalTensor<U> &mask, const ascsim::Scratch &scratch,    \
                                const SelectWithBytesMaskShapeInfo &info)                      \
    {                                                                                          \
        ascsim::select_by_numbers<ascsim::filter_keeps_zero>(dst, src0, src1, mask, scratch,   \
                                                             info);                            \
    }                                                                                          \
    template <typename T, typename U, bool isReuseMask = true>                                 \
    __aicore__ inline void call(const LocalTensor<T> &dst, T src0, const LocalTensor<T> &src1, \
                                const LocalTensor<U> &mask, const ascsim::Scratch &scratch,    \
                                const SelectWithBytesMaskShapeInfo &info)                      \
    {                                                                                          \
        ascsim::select_by_numbers<0>(dst, src1, src0, mask, scratch, info);                    \
    }
ASCSIM_SELECT(Select)
ASCSIM_SELECT(SelectWithBytesMask)
#undef ASCSIM_SELECT

/* Mode 0 goes by the shape: the mask has bits if its rows are shorter than the source's. */
template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
__aicore__ inline void DropOut(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const LocalTensor<uint8_t> &mask, const ascsim::Scratch &scratch,
                               float keepProb, const DropOutShapeInfo &info)
{
    using namespace ascsim;
    ASCSIM_ONLY(DropOut, T, half, float ASCSIM_OR_950(bfloat16_t));
    static_assert(dropOutMode <= DROPOUT_MODE_BIT_MISALIGN, "dropOutMode is 0 to 4");
    uint32_t rows = info.firstAxis, columns = info.srcLastAxis;
    bool has_bits =
        dropOutMode ? dropOutMode >= DROPOUT_MODE_BIT_ALIGN : info.maskLastAxis < columns;
    if (dropOutMode == DROPOUT_MODE_BYTE_ALIGN || dropOutMode == DROPOUT_MODE_BIT_ALIGN) {
        columns *= rows;
        rows = 1;
    }
    uint64_t factor = to_bits(T(1 / keepProb));
    if (has_bits)
        routine_in<T, uint8_t>(scratch, "filter", filter_scales | filters_by_bits, rows, columns,
                               at(dst), at(src), at(mask), info.maskLastAxis, 0, factor);
    else
        routine_in<T, uint8_t>(scratch, "filter", filter_scales, rows, columns, at(dst), at(src),
                               at(mask), info.maskLastAxis, 0, factor);
}

template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
__aicore__ inline void DropOut(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const LocalTensor<uint8_t> &mask, float keepProb,
                               const DropOutShapeInfo &info)
{
    DropOut<T, isInitBitMode, dropOutMode>(dst, src, mask, ascsim::free_stack(), keepProb, info);
}

} // namespace AscendC

#endif

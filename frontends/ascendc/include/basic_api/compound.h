/* compound.h - vector calls that do several things in a row. Cube cores skip them. */
#ifndef ASCSIM_BASIC_API_COMPOUND_H
#define ASCSIM_BASIC_API_COMPOUND_H

#include "cast.h"
#include "elementwise.h"
#include "flags.h"
#include "gather.h"

namespace ascsim {

template <typename To, typename From>
inline constexpr bool narrows_sums =
    __is_same(From, float) ? __is_same(To, half)
                           : is_any<From, half, int16_t> && __is_same(To, int8_t);

template <typename To, typename From>
inline constexpr bool narrows_products = __is_same(From, half) && is_any<To, int8_t, uint8_t>;

/* At most the repeats that UB's reserved top holds, on the lanes of the current mask. */
__aicore__ inline void add_dequantize_relu(const LocalTensor<half> &dst,
                                           const LocalTensor<int32_t> &src0,
                                           const LocalTensor<int32_t> &src1, uint8_t repeats,
                                           const BinaryRepeatParams &p)
{
    LocalTensor<int32_t> sums = reserved_scratch<int32_t>(TMP_UB_SIZE);
    LocalTensor<float> floats = sums.ReinterpretCast<float>();
    Add<int32_t, false>(sums, src0, src1, MASK_PLACEHOLDER, repeats,
                        {1, p.src0BlkStride, p.src1BlkStride, 8, p.src0RepStride, p.src1RepStride});
    PipeBarrier<PIPE_V>();
    Cast<float, int32_t, false>(floats, sums, RoundMode::CAST_NONE, MASK_PLACEHOLDER, repeats, {});
    PipeBarrier<PIPE_V>();
    Muls<float, false>(floats, floats, float(dequantizing_scale), MASK_PLACEHOLDER, repeats, {});
    PipeBarrier<PIPE_V>();
    Relu<float, false>(floats, floats, MASK_PLACEHOLDER, repeats, {});
    PipeBarrier<PIPE_V>();
    Cast<half, float, false>(dst, floats, RoundMode::CAST_NONE, MASK_PLACEHOLDER, repeats,
                             {p.dstBlkStride, 1, p.dstRepStride, 8});
    PipeBarrier<PIPE_V>();
}

} // namespace ascsim

namespace AscendC {

/* Arithmetic whose result is narrowed */

#define ASCSIM_NARROWING(Name, mnemonic, takes)                                            \
    template <typename To, typename From, bool isSetMask = true>                           \
    __aicore__ inline void Name(const LocalTensor<To> &dst, const LocalTensor<From> &src0, \
                                const LocalTensor<From> &src1, ascsim::Lanes mask,         \
                                uint8_t repeats, const BinaryRepeatParams &p)              \
    {                                                                                      \
        using namespace ascsim;                                                            \
        mask.set<isSetMask>();                                                             \
        if constexpr (on_vector && takes<PrimT<To>, PrimT<From>>)                          \
            op<To, From>(#mnemonic, at(dst), at(src0), at(src1), repeats,                  \
                         ASCSIM_BINARY_STRIDES(p));                                        \
        else if constexpr (on_vector && on_950)                                            \
            op("unsupported", #Name " between these types");                               \
        else                                                                               \
            static_assert(!on_vector || sizeof(To) == 0,                                   \
                          #Name " does not go between these types");                       \
    }                                                                                      \
    template <typename To, typename From>                                                  \
    __aicore__ inline void Name(const LocalTensor<To> &dst, const LocalTensor<From> &src0, \
                                const LocalTensor<From> &src1, uint32_t count)             \
    {                                                                                      \
        ascsim::Counting<> counting(count);                                                \
        Name<To, From, false>(dst, src0, src1, MASK_PLACEHOLDER, 1, {1, 1, 1, 4, 8, 8});   \
    }
ASCSIM_NARROWING(AddReluCast, vaddreluconv, narrows_sums)
ASCSIM_NARROWING(SubReluCast, vsubreluconv, narrows_sums)
ASCSIM_NARROWING(MulCast, vmulconv, narrows_products)
#undef ASCSIM_NARROWING

/* max((src0 + src1) * the scale of SetDeqScale, 0). On A2 the vendor's also overwrites its sources.
 */

template <bool isSetMask = true>
__aicore__ inline void AddDeqRelu(const LocalTensor<half> &dst, const LocalTensor<int32_t> &src0,
                                  const LocalTensor<int32_t> &src1, ascsim::Lanes mask,
                                  uint8_t repeats, const BinaryRepeatParams &p)
{
    constexpr uint32_t most = TMP_UB_SIZE / ONE_REPEAT_BYTE_SIZE;
    mask.set<isSetMask>();
    for (uint32_t done = 0; done < repeats; done += most)
        ascsim::add_dequantize_relu(dst[done * p.dstRepStride * B16_DATA_NUM_PER_BLOCK],
                                    src0[done * p.src0RepStride * B32_DATA_NUM_PER_BLOCK],
                                    src1[done * p.src1RepStride * B32_DATA_NUM_PER_BLOCK],
                                    Std::min(repeats - done, most), p);
}

template <typename T, typename U, bool isSetMask = true>
__aicore__ inline void AddDeqRelu(const LocalTensor<T> &dst, const LocalTensor<U> &src0,
                                  const LocalTensor<U> &src1, ascsim::Lanes mask, uint8_t repeats,
                                  const BinaryRepeatParams &p)
{
    AddDeqRelu<isSetMask>(ascsim::plain(dst), ascsim::plain(src0), ascsim::plain(src1), mask,
                          repeats, p);
}

template <typename T, typename U>
__aicore__ inline void AddDeqRelu(const LocalTensor<T> &dst, const LocalTensor<U> &src0,
                                  const LocalTensor<U> &src1, int32_t count)
{
    using namespace ascsim;
    constexpr int32_t most = TMP_UB_SIZE / sizeof(int32_t);
    for (int32_t done = 0; done < count; done += most) {
        Counting<> counting(Std::min(count - done, most));
        add_dequantize_relu(plain(dst)[done], plain(src0)[done], plain(src1)[done], 1,
                            {1, 1, 1, 4, 8, 8});
    }
}

/* Each of `rows` results is a weighted sum of `terms` repeats, whose blocks are gathered from src.
 * A weight applies to a repeat, or with `weightPerBlock` to one block. */
template <typename T>
__aicore__ inline void
BilinearInterpolation(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                      const LocalTensor<uint32_t> &offsets, const LocalTensor<T> &weights,
                      ascsim::Lanes mask, uint8_t terms, bool weightPerBlock, uint16_t dstBlkStride,
                      uint16_t rowPitch, uint8_t rows, const LocalTensor<uint8_t> &scratch)
{
    using namespace ascsim;
    ASCSIM_TAKES(BilinearInterpolation, T, half);
    constexpr uint32_t lanes = per_repeat<T>;
    uint8_t repeats = terms * rows;
    LocalTensor<T> products = scratch.ReinterpretCast<T>(), spread = products[repeats * lanes];
    Gatherb(products, src, offsets, repeats, {});
    Brcb(spread, weights, weightPerBlock ? repeats : DivCeil(repeats, BRCB_BROADCAST_NUMBER), {});
    PipeBarrier<PIPE_V>();
    Mul(products, spread, products, lanes, repeats,
        BinaryRepeatParams(1, weightPerBlock, 1, 8, weightPerBlock ? 8 : 1, 8));
    PipeBarrier<PIPE_V>();
    for (uint32_t row = 0; terms > 1 && row < rows; row++) {
        LocalTensor<T> sum = products[row * terms * lanes];
        Add(sum, sum[lanes], sum, mask, terms - 1, {1, 1, 1, 0, 8, 0});
    }
    PipeBarrier<PIPE_V>();
    Adds(
        dst, products, PrimT<T>(0), mask, rows,
        UnaryRepeatParams(dstBlkStride, 1, rowPitch / per_block<T>, terms * DEFAULT_REPEAT_STRIDE));
}

} // namespace AscendC

#endif

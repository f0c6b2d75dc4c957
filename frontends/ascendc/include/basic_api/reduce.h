/* reduce.h - sums and extremes of pairs, blocks, repeats and whole tensors. Cube cores skip them.
 *
 * The first three are one instruction. A whole tensor takes a tree of them, and mostly the scalar
 * unit writes the result, so those calls order V against S, and S against V and MTE3. */
#ifndef ASCSIM_BASIC_API_REDUCE_H
#define ASCSIM_BASIC_API_REDUCE_H

#include "flags.h"
#include "mask.h"

#if ASCSIM_950
#include "reduce_950.h"
#endif

namespace AscendC {

enum class ReduceOrder : uint8_t {
    ORDER_VALUE_INDEX,
    ORDER_INDEX_VALUE,
    ORDER_ONLY_VALUE,
    ORDER_ONLY_INDEX,
};

#define ASCSIM_STRIDE_PARAMS int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride
#define ASCSIM_STRIDES dstRepStride, srcBlkStride, srcRepStride
#define ASCSIM_OPERANDS at(dst), at(src), repeats, ASCSIM_STRIDES
#define ASCSIM_BEGIN(Name)                                                         \
    ASCSIM_TAKES(Name, T, half, float);                                            \
    static_assert(__is_same(PrimT<T>, PrimT<U>), #Name " needs one element type"); \
    static_assert(Kind != ReduceType::NONE, #Name " needs SUM, MAX or MIN");       \
    mask.set<isSetMask>()

template <ReduceType Kind, typename T, typename U, bool isSetMask = true>
__aicore__ inline void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                    ascsim::Lanes mask, int32_t repeats, ASCSIM_STRIDE_PARAMS,
                                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        ASCSIM_BEGIN(ReduceRepeat);
        if constexpr (Kind == ReduceType::SUM)
            op<T>("vcadd", ASCSIM_OPERANDS);
        else if constexpr (Kind == ReduceType::MAX)
            op<T>("vcmax", ASCSIM_OPERANDS, order);
        else
            op<T>("vcmin", ASCSIM_OPERANDS, order);
    }
}

template <ReduceType Kind, typename T, typename U, bool isSetMask = true>
__aicore__ inline void ReduceDataBlock(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                       ascsim::Lanes mask, int32_t repeats, ASCSIM_STRIDE_PARAMS)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        ASCSIM_BEGIN(ReduceDataBlock);
        if constexpr (Kind == ReduceType::SUM)
            op<T>("vcgadd", ASCSIM_OPERANDS);
        else if constexpr (Kind == ReduceType::MAX)
            op<T>("vcgmax", ASCSIM_OPERANDS);
        else
            op<T>("vcgmin", ASCSIM_OPERANDS);
    }
}

template <ReduceType Kind, typename T, typename U, bool isSetMask = true>
__aicore__ inline void ReducePairElem(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                      ascsim::Lanes mask, int32_t repeats, ASCSIM_STRIDE_PARAMS)
{
    using namespace ascsim;
    static_assert(Kind == ReduceType::SUM, "ReducePairElem only sums");
    if ASCEND_IS_AIV {
        ASCSIM_BEGIN(ReducePairElem);
        op<T>("vcpadd", ASCSIM_OPERANDS);
    }
}

/* Older names. Some take the repeats before the mask. */

#define ASCSIM_REPEATS_FIRST(Name, Current, Kind)                                            \
    template <typename T, bool isSetMask = true>                                             \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,        \
                                int32_t repeats, ascsim::Lanes mask, ASCSIM_STRIDE_PARAMS)   \
    {                                                                                        \
        Current<ReduceType::Kind, T, T, isSetMask>(dst, src, mask, repeats, ASCSIM_STRIDES); \
    }
ASCSIM_REPEATS_FIRST(BlockReduceSum, ReduceDataBlock, SUM)
ASCSIM_REPEATS_FIRST(BlockReduceMax, ReduceDataBlock, MAX)
ASCSIM_REPEATS_FIRST(BlockReduceMin, ReduceDataBlock, MIN)
ASCSIM_REPEATS_FIRST(PairReduceSum, ReducePairElem, SUM)
#undef ASCSIM_REPEATS_FIRST

#define ASCSIM_WHOLE_EXTREME(Name, Kind)                                                         \
    template <typename T, bool isSetMask = true>                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,            \
                                ascsim::Lanes mask, int32_t repeats, ASCSIM_STRIDE_PARAMS,       \
                                ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)              \
    {                                                                                            \
        ReduceRepeat<ReduceType::Kind, T, T, isSetMask>(dst, src, mask, repeats, ASCSIM_STRIDES, \
                                                        order);                                  \
    }
ASCSIM_WHOLE_EXTREME(WholeReduceMax, MAX)
ASCSIM_WHOLE_EXTREME(WholeReduceMin, MIN)
#undef ASCSIM_WHOLE_EXTREME

template <typename T, bool isSetMask = true>
__aicore__ inline void WholeReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                      ascsim::Lanes mask, int32_t repeats, ASCSIM_STRIDE_PARAMS)
{
    ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeats, ASCSIM_STRIDES);
}

template <typename T, bool isSetMask = true>
__aicore__ inline void RepeatReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                       int32_t repeats, int32_t mask, int32_t /* dstBlkStride */,
                                       int32_t srcBlkStride, int32_t dstRepStride,
                                       int32_t srcRepStride)
{
    WholeReduceSum<T, isSetMask>(dst, src, mask, repeats, ASCSIM_STRIDES);
}

#undef ASCSIM_STRIDE_PARAMS
#undef ASCSIM_STRIDES
#undef ASCSIM_OPERANDS
#undef ASCSIM_BEGIN

/* The registers that reductions leave. Reading them needs V_S. */

/* With no type, as its bits. */
template <typename T = int64_t> __aicore__ inline T GetReduceRepeatSumSpr()
{
    return ascsim::from_bits<T>(ascsim::on_vector ? get_acc_val() : 0);
}

/* The results are T's, or the bits of those as uint32_t. */
template <typename T = void, typename Result>
__aicore__ inline void GetReduceRepeatMaxMinSpr(Result &value, Result &index)
{
    if ASCEND_IS_AIV {
        uint64_t both = get_max_min_cnt();
        value = ascsim::from_bits<Result>(__is_same(T, half) ? uint16_t(both) : both);
        index = ascsim::from_bits<Result>(both >> 32);
    }
}

template <typename T = int64_t> __aicore__ inline T GetAccVal()
{
    return GetReduceRepeatSumSpr<T>();
}

template <typename T = void, typename Result>
__aicore__ inline void GetReduceMaxMinCount(Result &value, Result &index)
{
    GetReduceRepeatMaxMinSpr<T>(value, index);
}

} // namespace AscendC

namespace ascsim {

__aicore__ inline void publish_scalar_result()
{
    hand_over<HardEvent::S_V>();
    hand_over<HardEvent::S_MTE3>();
}

#if !ASCSIM_950 /* whose Reduction is in reduce_950.h */
/* One reduction of a whole tensor. Each level of the tree leaves a result for each repeat of the
 * level below: a sum, or an extreme and its lane. */
template <ReduceType Kind, typename T> struct Reduction {
    static constexpr uint32_t width = Kind == ReduceType::SUM ? 1 : 2;
    static constexpr uint32_t lanes = per_repeat<T>;
    static constexpr uint32_t max_levels = 4;

    const LocalTensor<T> &work;
    bool with_index;

    __aicore__ static void reduce(const LocalTensor<T> &dst, const LocalTensor<T> &src, Lanes mask,
                                  uint32_t repeats = 1, uint32_t stride = DEFAULT_REPEAT_STRIDE)
    {
        ReduceRepeat<Kind>(dst, src, mask, repeats, 1, 1, stride);
    }

    __aicore__ static uint32_t index_of(const LocalTensor<T> &results, uint32_t result = 0)
    {
        return to_bits(results.GetValue(width * result + 1));
    }

    __aicore__ void store(const LocalTensor<T> &dst, T value, uint32_t index) const
    {
        dst.SetValue(0, value);
        if (with_index)
            dst.SetValue(1, from_bits<T>(index));
        publish_scalar_result();
    }

    __aicore__ void store_first_result(const LocalTensor<T> &dst) const
    {
        hand_over<HardEvent::V_S>();
        store(dst, work.GetValue(0), 0);
    }

    __aicore__ static Lanes values_among(uint32_t results)
    {
        Lanes mask = width * results;
        mask.low &= 0x5555555555555555;
        mask.high &= 0x5555555555555555;
        return mask;
    }

    /* The next level over `count` extremes, and how many it has. */
    __aicore__ static uint32_t combine(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                       uint32_t count)
    {
        constexpr uint32_t in_repeat = lanes / width;
        uint32_t whole = count / in_repeat, rest = count % in_repeat;
        if (whole) {
            PipeBarrier<PIPE_V>();
            reduce(dst, src, values_among(in_repeat), whole);
        }
        if (rest) {
            PipeBarrier<PIPE_V>();
            reduce(dst[width * whole], src[lanes * whole], values_among(rest));
        }
        return whole + (rest != 0);
    }

    __aicore__ void finish_sum(const LocalTensor<T> &dst, uint32_t count) const
    {
        PipeBarrier<PIPE_V>();
        SetMaskCount();
        SetVectorMask<T, MaskMode::COUNTER>(count);
        ReduceRepeat<Kind, T, T, false>(work, work, MASK_PLACEHOLDER, 1, 1, 1,
                                        DEFAULT_REPEAT_STRIDE);
        SetMaskNorm();
        PipeBarrier<PIPE_V>();
        if (count <= lanes)
            store_first_result(dst);
        else
            reduce(dst, work, DivCeil(count, lanes));
    }

    __aicore__ void finish_extreme(const LocalTensor<T> &dst, uint32_t count) const
    {
        while (count > 1)
            count = combine(work, work, count);
        store_first_result(dst);
    }

    /* The levels are kept side by side, to follow the winner's lanes back down. */
    __aicore__ void finish_with_index(const LocalTensor<T> &dst, uint32_t count,
                                      uint32_t stride) const
    {
        uint32_t start[max_levels] = {0}, level = 0;
        for (; count > 1; level++) {
            start[level + 1] = start[level] + AlignUp(width * count, per_block<T>);
            count = combine(work[start[level + 1]], work[start[level]], count);
        }
        hand_over<HardEvent::V_S>();
        T value = work.GetValue(start[level]);
        uint32_t winner = 0;
        for (; level > 0; level--)
            winner = (winner * lanes + index_of(work[start[level]], winner)) / width;
        store(dst, value, winner * stride * per_block<T> + index_of(work, winner));
    }

    __aicore__ void of_repeats(const LocalTensor<T> &dst, const LocalTensor<T> &src, Lanes mask,
                               uint32_t repeats, uint32_t stride = DEFAULT_REPEAT_STRIDE) const
    {
        if (!on_vector || !(mask.low | mask.high) || repeats == 0)
            return;
        if (repeats == 1 && with_index)
            return reduce(dst, src, mask);
        for (uint32_t done = 0; done < repeats; done += MAX_REPEAT_TIMES)
            reduce(work[width * done], src[done * stride * per_block<T>], mask,
                   Std::min<uint32_t>(repeats - done, MAX_REPEAT_TIMES), stride);
        if (repeats == 1)
            store_first_result(dst);
        else if constexpr (Kind == ReduceType::SUM)
            finish_sum(dst, repeats);
        else if (with_index)
            finish_with_index(dst, repeats, stride);
        else
            finish_extreme(dst, repeats);
    }

    /* The extreme of the whole repeats, that of the rest, and then the better of the two. */
    __aicore__ void of_count(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                             uint32_t count) const
    {
        uint32_t whole = count / lanes, rest = count % lanes;
        of_repeats(dst, src, whole ? lanes : rest, Std::max(whole, 1U));
        if (!on_vector || whole == 0 || rest == 0)
            return;
        hand_over<HardEvent::V_S>();
        reduce(work, src[whole * lanes], rest);
        hand_over<HardEvent::V_S>();
        uint32_t first = with_index ? index_of(dst) : 0, second = whole * lanes + index_of(work);
        work.SetValue(1, work.GetValue(0));
        work.SetValue(0, dst.GetValue(0));
        hand_over<HardEvent::S_V>();
        reduce(work, work, 2);
        hand_over<HardEvent::V_S>();
        store(dst, work.GetValue(0), index_of(work) ? second : first);
    }
};
#endif

} // namespace ascsim

namespace AscendC {

#define ASCSIM_EXTREME(Name, Kind)                                                                 \
    template <typename T>                                                                          \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,              \
                                const LocalTensor<T> &work, ascsim::Lanes mask, int32_t repeats,   \
                                int32_t srcRepStride, bool withIndex = false)                      \
    {                                                                                              \
        using namespace ascsim;                                                                    \
        Reduction<ReduceType::Kind, PrimT<T>>{plain(work), withIndex}.of_repeats(                  \
            plain(dst), plain(src), mask, repeats, srcRepStride);                                  \
    }                                                                                              \
    template <typename T>                                                                          \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,              \
                                const LocalTensor<T> &work, int32_t count, bool withIndex = false) \
    {                                                                                              \
        using namespace ascsim;                                                                    \
        Reduction<ReduceType::Kind, PrimT<T>>{plain(work), withIndex}.of_count(plain(dst),         \
                                                                               plain(src), count); \
    }
ASCSIM_EXTREME(ReduceMax, MAX)
ASCSIM_EXTREME(ReduceMin, MIN)
#undef ASCSIM_EXTREME

template <typename T>
__aicore__ inline void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const LocalTensor<T> &work, ascsim::Lanes mask, int32_t repeats,
                                 int32_t srcRepStride)
{
    using namespace ascsim;
    Reduction<ReduceType::SUM, PrimT<T>>{plain(work), false}.of_repeats(
        plain(dst), plain(src), mask, repeats, srcRepStride);
}

/* This form sums in the accumulator, and leaves the work tensor alone. */
template <typename T, bool isSetMask = true>
__aicore__ inline void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const LocalTensor<T> &, int32_t count)
{
    using namespace ascsim;
    if constexpr (on_950) {
        Reduction<ReduceType::SUM, PrimT<T>>{plain(dst), false}.of_count(plain(dst), plain(src),
                                                                         count);
    } else if ASCEND_IS_AIV {
        ASCSIM_TAKES(ReduceSum, T, half, float);
        if (count == 0)
            return;
        Counting<isSetMask> counting(count);
        op<T>("vcadd", at(dst), at(src), 1, 1, 1, DEFAULT_REPEAT_STRIDE, true);
        hand_over<HardEvent::V_S>();
        dst.SetValue(0, GetReduceRepeatSumSpr<PrimT<T>>());
        publish_scalar_result();
    }
}

} // namespace AscendC

#endif

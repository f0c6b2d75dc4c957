/* mask.h - which lanes a vector instruction works on, and how its operands step through UB. */
#ifndef ASCSIM_BASIC_API_MASK_H
#define ASCSIM_BASIC_API_MASK_H

#include "tensor.h"

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() {}

    constexpr UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep,
                                bool halfBlock = false)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep),
          halfBlock(halfBlock)
    {}

    uint32_t blockNumber = DEFAULT_BLK_NUM;
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() {}

    constexpr BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep,
                                 uint8_t src0Rep, uint8_t src1Rep)
        : dstBlkStride(dstBlk), src0BlkStride(src0Blk), src1BlkStride(src1Blk),
          dstRepStride(dstRep), src0RepStride(src0Rep), src1RepStride(src1Rep)
    {}

    uint32_t blockNumber = DEFAULT_BLK_NUM;
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
};

} // namespace AscendC

/* The stride operands of an instruction. */
#define ASCSIM_UNARY_STRIDES(p) p.dstBlkStride, p.srcBlkStride, p.dstRepStride, p.srcRepStride
#define ASCSIM_BINARY_STRIDES(p)                                                       \
    p.dstBlkStride, p.src0BlkStride, p.src1BlkStride, p.dstRepStride, p.src0RepStride, \
        p.src1RepStride

namespace ascsim {

__aicore__ inline bool is_counting()
{
    constexpr int counter_mode = 56; /* its bit of CTRL */
    return get_ctrl() >> counter_mode & 1;
}

/* The 950 has no counter mode: its library keeps the count, and makes a mask for each repeat. */
inline __BLOCK_LOCAL__ uint32_t counted_elements;

__aicore__ inline void set_count(int64_t count)
{
    set_vector_mask(0, count);
    if constexpr (on_950)
        counted_elements = count;
}

/* A call's mask argument, given as a number of leading lanes or as two words of bits. In the
 * counter mode of the 950, that number or the first word is the count. */
struct Lanes {
    template <typename Count, typename = std::enable_if_t<std::is_convertible_v<Count, uint64_t>>>
    constexpr Lanes(Count count)
        : low(ones(int32_t(count))), high(ones(int32_t(count) - 64)), count(count)
    {}
    constexpr Lanes(const uint64_t words[]) : low(words[0]), high(words[1]), count(words[0]) {}

    /* The mask stays after the call. With isSetMask false the user has set it beforehand. */
    template <bool isSetMask = true> __aicore__ void set() const
    {
        if constexpr (isSetMask && on_vector && on_950)
            is_counting() ? set_count(count) : set_bits();
        else if constexpr (isSetMask)
            set_bits();
    }

    __aicore__ void set_bits() const
    {
        if ASCEND_IS_AIV
            set_vector_mask(high, low);
    }

    template <typename T> constexpr bool is_full() const
    {
        return low == FULL_MASK && (per_repeat<T> <= 64 || high == FULL_MASK);
    }

    static constexpr uint64_t ones(int32_t count)
    {
        return count <= 0 ? 0 : count >= 64 ? FULL_MASK : (uint64_t(1) << count) - 1;
    }

    uint64_t low, high;
    uint32_t count;
};

/* While one of these lives, instructions work on a count of elements. It leaves the normal mode
 * and a full mask behind, whatever the user had set. */
template <bool isSetMask = true> struct Counting {
    __aicore__ explicit Counting(int64_t count)
    {
        if constexpr (isSetMask && on_vector) {
            set_mask_count();
            set_count(count);
        }
    }

    __aicore__ ~Counting()
    {
        if constexpr (isSetMask && on_vector) {
            set_mask_norm();
            set_vector_mask(FULL_MASK, FULL_MASK);
        }
    }
};

} // namespace ascsim

namespace AscendC {

__aicore__ inline void SetMaskCount()
{
    set_mask_count();
}

__aicore__ inline void SetMaskNorm()
{
    set_mask_norm();
}

template <typename T, MaskMode Mode = MaskMode::NORMAL>
__aicore__ inline void SetVectorMask(uint64_t high, uint64_t low)
{
    if ASCEND_IS_AIV
        set_vector_mask(high, low);
    if constexpr (ascsim::on_950)
        ascsim::counted_elements = low;
}

template <typename T, MaskMode Mode = MaskMode::NORMAL>
__aicore__ inline void SetVectorMask(int32_t count)
{
    if constexpr (Mode == MaskMode::COUNTER)
        SetVectorMask<T, Mode>(0, count);
    else
        ascsim::Lanes(count).set_bits();
}

__aicore__ inline void ResetMask()
{
    SetVectorMask<half>(FULL_MASK, FULL_MASK);
}

} // namespace AscendC

#endif

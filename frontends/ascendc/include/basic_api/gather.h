/* gather.h - calls that pick elements: Brcb, Gather, Gatherb and GatherMask. Cube cores skip them.
 */
#ifndef ASCSIM_BASIC_API_GATHER_H
#define ASCSIM_BASIC_API_GATHER_H

#include "mask.h"

namespace ascsim {

template <typename BlockStride> struct DestinationStrides {
    constexpr DestinationStrides() {}

    constexpr DestinationStrides(BlockStride dstBlk, BlockStride dstRep)
        : dstRepStride(dstRep), dstBlkStride(dstBlk)
    {}

    uint32_t blockNumber = DEFAULT_BLK_NUM;
    uint16_t dstRepStride = 8;
    BlockStride dstBlkStride = 1;
    uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8; /* unused */
    bool repeatStrideMode = false, strideSizeMode = false;
};

} // namespace ascsim

#define ASCSIM_MOVE(call, ...)                                              \
    if constexpr (SizeOfBits<T>::value == 16 || SizeOfBits<T>::value == 32) \
        op<moved_as<T>>(__VA_ARGS__);                                       \
    else                                                                    \
        ASCSIM_REFUSE(call, "those of 16 or 32 bits")

namespace AscendC {

struct BrcbRepeatParams : ascsim::DestinationStrides<uint16_t> {
    using DestinationStrides::DestinationStrides;
};

struct GatherRepeatParams : ascsim::DestinationStrides<uint8_t> {
    using DestinationStrides::DestinationStrides;
};

/* Each element of src fills a block. */
template <typename T>
__aicore__ inline void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t repeats,
                            const BrcbRepeatParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        ResetMask();
        ASCSIM_MOVE(Brcb, "vbrcb", at(dst), at(src), p.dstBlkStride, p.dstRepStride, repeats);
    }
}

/* Offsets and the base count bytes from the start of src. */

template <typename T>
__aicore__ inline void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                               const LocalTensor<uint32_t> &offsets, uint8_t repeats,
                               const GatherRepeatParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        ResetMask();
        op<bits<SizeOfBits<T>::value <= 16 ? 16 : 32>>("vgatherb", at(dst), at(offsets), at(src),
                                                       p.dstRepStride, p.dstBlkStride, repeats);
    }
}

template <typename T>
__aicore__ inline void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                              const LocalTensor<uint32_t> &offsets, uint32_t base,
                              ascsim::Lanes mask, uint8_t repeats, uint16_t dstRepStride)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        mask.set();
        ASCSIM_MOVE(Gather, "vgather", at(dst), at(offsets), at(src) + base, dstRepStride, repeats);
    }
}

/* On A2, unlike most forms with a count, this leaves the mask of its last repeat behind, and does
 * at most 255 whole repeats. */
template <typename T>
__aicore__ inline void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                              const LocalTensor<uint32_t> &offsets, uint32_t base, uint32_t count)
{
    using namespace ascsim;
    if constexpr (on_950) {
        Counting<> counting(count);
        Gather(dst, src, offsets, base, count, 1, DEFAULT_REPEAT_STRIDE);
    } else {
        constexpr uint32_t lanes = per_repeat<T>;
        uint32_t rest = count % lanes, whole = count - rest;
        if (whole)
            Gather(dst, src, offsets, base, lanes, whole / lanes, DEFAULT_REPEAT_STRIDE);
        if (rest)
            Gather(dst[whole], src, offsets[whole], base, rest, 1, DEFAULT_REPEAT_STRIDE);
    }
}

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;
constexpr GatherMaskMode defaultGahterMaskMode = defaultGatherMaskMode; /* the vendor has both */

struct GatherMaskParams {
    constexpr GatherMaskParams() {}

    constexpr GatherMaskParams(uint8_t srcBlk, uint16_t repeats, uint16_t srcRep, uint8_t bitsRep)
        : src0BlockStride(srcBlk), repeatTimes(repeats), src0RepeatStride(srcRep),
          src1RepeatStride(bitsRep)
    {}

    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
};

__aicore__ inline int64_t GetGatherMaskRemainCount()
{
    return ascsim::on_vector ? get_rsvd_cnt() : 0;
}

} // namespace AscendC

namespace ascsim {

/* What chooses the lanes to pack: one of the fixed patterns, or with 0 the bits at an address. */
struct Choice {
    uint8_t pattern;
    uint64_t bits;
};

template <typename T>
__aicore__ inline void pack(const LocalTensor<T> &dst, const LocalTensor<T> &src, Choice choice,
                            const GatherMaskParams &p)
{
    if ASCEND_IS_AIV {
        ASCSIM_MOVE(GatherMask, "vreducev2", at(dst), at(src), choice.bits, p.repeatTimes,
                    p.src0BlockStride, choice.pattern, p.src0RepeatStride, p.src1RepeatStride);
    }
}

/* It leaves the normal mode behind, with `mask` as the low word of the mask. */
template <typename T>
__aicore__ inline void pack(const LocalTensor<T> &dst, const LocalTensor<T> &src, Choice choice,
                            bool counting, uint32_t mask, const GatherMaskParams &p, uint64_t &kept)
{
    if ASCEND_IS_AIV {
        counting ? set_mask_count() : set_mask_norm();
        set_vector_mask(0, mask);
        pack(dst, src, choice, p);
        kept = get_rsvd_cnt();
        set_mask_norm();
    }
}

} // namespace ascsim

namespace AscendC {

template <typename T, typename Bits, GatherMaskMode = defaultGatherMaskMode>
__aicore__ inline void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                  const LocalTensor<Bits> &bits, bool counting, uint32_t mask,
                                  const GatherMaskParams &p, uint64_t &kept)
{
    ASCSIM_TAKES(the pattern of GatherMask, Bits, uint16_t, uint32_t);
    ascsim::pack(dst.template ReinterpretCast<Bits>(), src.template ReinterpretCast<Bits>(),
                 {0, ascsim::at(bits)}, counting, mask, p, kept);
}

template <typename T, GatherMaskMode = defaultGatherMaskMode>
__aicore__ inline void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                  uint8_t pattern, bool counting, uint32_t mask,
                                  const GatherMaskParams &p, uint64_t &kept)
{
    ascsim::pack(dst, src, {pattern, ascsim::at(src)}, counting, mask, p, kept);
}

/* Older forms, for which the user sets the mask and reads the count. */

template <typename T>
__aicore__ inline void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                  const LocalTensor<T> &bits, uint8_t pattern,
                                  const GatherMaskParams &p)
{
    ascsim::pack(dst, src, {pattern, ascsim::at(bits)}, p);
}

template <typename T>
__aicore__ inline void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                  uint8_t pattern, const GatherMaskParams &p)
{
    GatherMask(dst, src, src, pattern, p);
}

} // namespace AscendC

#undef ASCSIM_MOVE

#endif

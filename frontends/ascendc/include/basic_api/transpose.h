/* transpose.h - Transpose and TransDataTo5HD. Cube cores skip them. */
#ifndef ASCSIM_BASIC_API_TRANSPOSE_H
#define ASCSIM_BASIC_API_TRANSPOSE_H

#include "copy.h"
#include "flags.h"

namespace AscendC {

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
#if ASCSIM_950
    TRANSPOSE_ND2ND_021,
    TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210,
    TRANSPOSE_ND2NZ_WITH_INTLV,
#endif
};

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() {}

    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep,
                                   uint16_t srcRep)
        : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(repeats), dstRepStride(dstRep),
          srcRepStride(srcRep)
    {}

    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;
};

struct TransposeParamsExt {
    constexpr TransposeParamsExt() {}

    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type)
    {}

    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

} // namespace AscendC

namespace ascsim {

/* `dst` and `src` give the address of each of their 16 blocks. */
template <typename T, typename Dst, typename Src>
__aicore__ inline void transpose_lists(Dst dst, Src src, const TransDataTo5HDParams &p = {})
{
    if constexpr (on_vector && sizeof(PrimT<T>) > 4) {
        ASCSIM_REFUSE(TransDataTo5HD, "those of 8, 16 or 32 bits");
    } else if ASCEND_IS_AIV {
        auto load = [](ub_addr8_t reg, auto list, uint32_t i) {
            op("set_va_reg_sb", reg, list(i), list(i + 1), list(i + 2), list(i + 3), list(i + 4),
               list(i + 5), list(i + 6), list(i + 7));
        };
        constexpr bool halves = sizeof(PrimT<T>) == 1;
        load(VA0, dst, 0);
        load(VA1, dst, VA_REG_ARRAY_LEN);
        load(VA2, src, 0);
        load(VA3, src, VA_REG_ARRAY_LEN);
        op<moved_as<T>>("scatter_vnchwconv", VA0 / 2, VA2 / 2, p.repeatTimes, p.dstRepStride,
                        p.srcRepStride, halves && p.dstHighHalf, halves && p.srcHighHalf);
    }
}

/* Moves single elements with an instruction that moves blocks. Transposing 16 copies of a block
 * spreads its elements over a block each, and a list of those blocks collects them in any order. */
template <typename T> struct Shuffle {
    static constexpr uint32_t lanes = per_block<T>;
    static constexpr uint32_t halves = lanes == 32 ? 2 : 1; /* an instruction takes 16 lanes */
    static constexpr uint32_t pitch = lanes == 8 ? 2 * ONE_BLK_SIZE : ONE_BLK_SIZE;

    uint32_t scratch; /* 16 blocks for unwanted results, and then the spread elements */

    __aicore__ uint32_t place_of(uint32_t element) const
    {
        return scratch + BYTE_PER_FRACTAL + element * pitch;
    }

    __aicore__ void spread(uint32_t first_element, uint32_t block) const
    {
        for (uint32_t high = 0; high < halves; high++) {
            uint32_t start = place_of(first_element + high * BLOCK_CUBE);
            transpose_lists<T>([=](uint32_t i) { return start + i * ONE_BLK_SIZE; },
                               [=](uint32_t) { return block; }, {false, bool(high), 1, 0, 0});
        }
    }

    template <typename Source> __aicore__ void collect(uint32_t block, Source element_for) const
    {
        for (uint32_t high = 0; high < halves; high++) {
            PipeBarrier<PIPE_V>();
            transpose_lists<T>(
                [&](uint32_t i) { return i ? scratch + i * ONE_BLK_SIZE : block; },
                [&](uint32_t i) { return place_of(element_for(high * BLOCK_CUBE + i % lanes)); },
                {bool(high), false, 1, 0, 0});
        }
    }
};

/* Between [C, HW] and [HW, C], a block of each channel at a time. */
template <typename T>
__aicore__ inline void swap_channels_and_pixels(const LocalTensor<T> &dst,
                                                const LocalTensor<T> &src, Shuffle<T> shuffle,
                                                uint32_t channels, uint32_t pixels, bool to_planes)
{
    constexpr uint32_t lanes = per_block<T>;
    for (uint32_t pixel = 0; pixel < pixels; pixel += lanes) {
        auto offset_of = [=](uint32_t block, bool planar) {
            return planar ? block * pixels + pixel : pixel * channels + block * lanes;
        };
        for (uint32_t block = 0; block < channels; block++)
            shuffle.spread(block * lanes, src.GetPhyAddr(offset_of(block, !to_planes)));
        for (uint32_t block = 0; block < channels; block++)
            shuffle.collect(dst.GetPhyAddr(offset_of(block, to_planes)), [=](uint32_t lane) {
                uint32_t i = block * lanes + lane;
                return to_planes ? lane * channels + block : i % channels * lanes + i / channels;
            });
        PipeBarrier<PIPE_V>();
    }
}

} // namespace ascsim

namespace AscendC {

template <typename T>
__aicore__ inline void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                                      const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE],
                                      const TransDataTo5HDParams &p)
{
    ascsim::transpose_lists<T>([&](uint32_t i) { return dst[i].GetPhyAddr(); },
                               [&](uint32_t i) { return src[i].GetPhyAddr(); }, p);
}

template <typename T>
__aicore__ inline void TransDataTo5HD(uint64_t dst[], uint64_t src[], const TransDataTo5HDParams &p)
{
    ascsim::transpose_lists<T>([=](uint32_t i) { return dst[i]; },
                               [=](uint32_t i) { return src[i]; }, p);
}

/* The lists are in UB. The scalar unit packs each in place, as four words of block numbers. */
template <typename T>
__aicore__ inline void TransDataTo5HD(const LocalTensor<uint64_t> &dst,
                                      const LocalTensor<uint64_t> &src,
                                      const TransDataTo5HDParams &p)
{
    uint64_t lists[2][NCHW_CONV_ADDR_LIST_SIZE];
    for (uint32_t side = 0; side < 2; side++) {
        const LocalTensor<uint64_t> &list = side ? src : dst;
        for (uint32_t word = 0; word < 4; word++) {
            uint64_t packed = 0;
            for (uint32_t i = 0; i < 4; i++) {
                lists[side][4 * word + i] = list.GetValue(4 * word + i);
                packed |= (lists[side][4 * word + i] / ONE_BLK_SIZE & 0x1fff) << 16 * i;
            }
            list.SetValue(word, packed);
        }
    }
    ascsim::hand_over<HardEvent::S_V>();
    TransDataTo5HD<T>(lists[0], lists[1], p);
}

/* The vendor's inner layer, which kernels call too. */

template <typename T>
__aicore__ inline void TransDataTo5HDImpl(__ubuf__ T *dst[], __ubuf__ T *src[],
                                          const TransDataTo5HDParams &p)
{
    ascsim::transpose_lists<T>([=](uint32_t i) { return dst[i]; },
                               [=](uint32_t i) { return src[i]; }, p);
}

template <typename T>
__aicore__ inline void TransDataTo5HDImpl(uint64_t dst[], uint64_t src[],
                                          const TransDataTo5HDParams &p)
{
    TransDataTo5HD<T>(dst, src, p);
}

/* 16 x 16 elements of 16 bits, whatever the type. */
template <typename T>
__aicore__ inline void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src)
{
    using namespace ascsim;
    if ASCEND_IS_AIV
        op<bits<16>>("vtranspose", at(dst), at(src));
}

template <typename T>
__aicore__ inline void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const LocalTensor<uint8_t> &scratch, const TransposeParamsExt &p)
{
    using namespace ascsim;
    uint32_t pixels = p.hSize * p.wSize, image = pixels * p.cSize;
    bool to_planes = p.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW;
    if (p.transposeType == TransposeType::TRANSPOSE_ND2ND_B16 && p.hSize == 16 && p.wSize == 16)
        Transpose(dst, src);
    else if (!to_planes && p.transposeType != TransposeType::TRANSPOSE_NCHW2NHWC)
        op("report", Rule::illegal_operand,
           "this Transpose does only 16 x 16 elements, NCHW to NHWC, and NHWC to NCHW");
    else if (pixels % per_block<T> != 0)
        op("report", Rule::illegal_operand, "hSize * wSize must be a whole number of blocks");
    else if (p.cSize == 1)
        DataCopy(dst, src, p.nSize * image);
    else
        for (uint32_t n = 0; n < p.nSize; n++)
            swap_channels_and_pixels<T>(dst[n * image], src[n * image],
                                        {uint32_t(scratch.GetPhyAddr())}, p.cSize, pixels,
                                        to_planes);
}

} // namespace AscendC

#endif

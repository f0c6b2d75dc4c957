/* nddma_950.h - the 950's copy to UB in up to five dimensions, each with any stride and padding. */
#ifndef ASCSIM_BASIC_API_NDDMA_950_H
#define ASCSIM_BASIC_API_NDDMA_950_H

#include "tensor.h"

namespace AscendC {

/* A pad that is set here holds for every dimension. */
struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xffff;
    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
    bool ascOptimize = false;
};
using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

/* In elements, innermost first. */
template <uint8_t Dims> struct MultiCopyLoopInfo {
    static_assert(Dims >= 1 && Dims <= 5, "a copy has 1 to 5 dimensions");
    uint64_t loopSrcStride[Dims] = {};
    uint32_t loopDstStride[Dims] = {}, loopSize[Dims] = {};
    uint8_t loopLpSize[Dims] = {}, loopRpSize[Dims] = {};
};
template <uint8_t Dims> using NdDmaLoopInfo = MultiCopyLoopInfo<Dims>;

template <typename T, uint8_t Dims> struct MultiCopyParams {
    MultiCopyLoopInfo<Dims> loopInfo;
    T constantValue;
};
template <typename T, uint8_t Dims> using NdDmaParams = MultiCopyParams<T, Dims>;

__aicore__ inline void NdDmaDci()
{
    if ASCEND_IS_AIV
        nd_dma_dci();
}

} // namespace AscendC

namespace ascsim {

/* The five loops of the instruction, as its operands and registers hold them. */
struct Lattice {
    uint32_t sizes[5] = {1, 1, 1, 1, 1};
    uint64_t strides[5] = {}, pads[5] = {};

    template <const NdDmaConfig &Config, uint8_t Dims>
    __aicore__ void take(const MultiCopyLoopInfo<Dims> &info, unsigned first, unsigned units)
    {
        static_assert((Config.loopLpSize <= 255 || Config.loopLpSize == NdDmaConfig::unsetPad) &&
                          (Config.loopRpSize <= 255 || Config.loopRpSize == NdDmaConfig::unsetPad),
                      "a pad is at most 255 elements");
#pragma unroll
        for (unsigned i = 0; i < Dims; i++) {
            sizes[first + i] = info.loopSize[i];
            strides[first + i] =
                info.loopSrcStride[i] * units << 20 | (info.loopDstStride[i] * units & 0xfffff);
            pads[first + i] = (Config.loopLpSize > 255 ? info.loopLpSize[i] : Config.loopLpSize) |
                              (Config.loopRpSize > 255 ? info.loopRpSize[i] : Config.loopRpSize)
                                  << 8;
        }
    }

    template <typename Unit>
    __aicore__ void copy(uint64_t dst, uint64_t src, uint64_t pad, bool constant_pad) const
    {
        set_pad_cnt_nddma(pads[1] | pads[2] << 16 | pads[3] << 32 | pads[4] << 48);
        set_loop0_stride_nddma(strides[0]);
        set_loop1_stride_nddma(strides[1]);
        set_loop2_stride_nddma(strides[2]);
        set_loop3_stride_nddma(strides[3]);
        set_loop4_stride_nddma(strides[4]);
        set_pad_val_nddma(pad);
        op<Unit>("nddma_out_to_ub", dst, src, 0, sizes[0], sizes[1], sizes[2], sizes[3], sizes[4],
                 pads[0] & 0xff, pads[0] >> 8, constant_pad);
    }
};

} // namespace ascsim

namespace AscendC {

/* An element of 64 bits is two of 32: in a loop of their own, or if none is left in two copies. */
template <typename T, uint8_t Dims, const NdDmaConfig &Config = kDefaultNdDmaConfig>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                const MultiCopyParams<T, Dims> &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        constexpr bool wide = sizeof(T) == 8, nested = wide && Dims < 5;
        static_assert(!wide || !Config.isNearestValueMode,
                      "elements of 64 bits are padded only with 0");
        Lattice lattice;
        lattice.sizes[0] = 2;
        lattice.strides[0] = 1 << 20 | 1;
        lattice.take<Config>(p.loopInfo, nested, wide ? 2 : 1);
        if (memory_of(dst) != Hardware::UB)
            ASCSIM_NO_PATH(DataCopy in several dimensions, "from GM to UB");
        else if constexpr (!wide)
            lattice.copy<moved_as<T>>(at(dst), at(src), to_bits(p.constantValue),
                                      !Config.isNearestValueMode);
        else
            for (unsigned byte = 0; byte < (nested ? 4 : 8); byte += 4)
                lattice.copy<bits<32>>(at(dst) + byte, at(src) + byte, 0, true);
    }
}

} // namespace AscendC

#endif

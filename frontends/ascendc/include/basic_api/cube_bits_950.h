/* cube_bits_950.h - the parameters of the 950's loads and products, packed as in their registers.
 */
#ifndef ASCSIM_BASIC_API_CUBE_BITS_950_H
#define ASCSIM_BASIC_API_CUBE_BITS_950_H

#include "cube_950.h"

#define ASCSIM_FIELD(Name, Type, word, first, width)                               \
    constexpr Type Get##Name() const                                               \
    {                                                                              \
        return Type(words_[word] >> first & ~0ULL >> (64 - width));                \
    }                                                                              \
    constexpr void Set##Name(Type value)                                           \
    {                                                                              \
        constexpr uint64_t mask = ~0ULL >> (64 - width) << first;                  \
        words_[word] = (words_[word] & ~mask) | (uint64_t(value) << first & mask); \
    }

namespace AscendC {

class Load2DBitModeParam {
public:
    constexpr Load2DBitModeParam() {}

    constexpr Load2DBitModeParam(const LoadData2DParamsV2 &p)
    {
        SetMStartPosition(p.mStartPosition);
        SetKStartPosition(p.kStartPosition);
        SetMStep(p.mStep);
        SetKStep(p.kStep);
        SetSrcStride(p.srcStride);
        SetDstStride(p.dstStride);
        SetIfTranspose(p.ifTranspose);
    }

    ASCSIM_FIELD(Config0, uint64_t, 0, 0, 64)
    ASCSIM_FIELD(MStartPosition, uint32_t, 0, 0, 16)
    ASCSIM_FIELD(KStartPosition, uint32_t, 0, 16, 16)
    ASCSIM_FIELD(MStep, uint16_t, 0, 32, 8)
    ASCSIM_FIELD(KStep, uint16_t, 0, 40, 8)
    ASCSIM_FIELD(Config1, uint64_t, 1, 0, 64)
    ASCSIM_FIELD(SrcStride, int32_t, 1, 0, 16)
    ASCSIM_FIELD(DstStride, uint16_t, 1, 16, 16)
    ASCSIM_FIELD(IfTranspose, bool, 2, 0, 1)

private:
    uint64_t words_[3] = {};
};

class Load3DBitModeParam {
public:
    constexpr Load3DBitModeParam() {}

    template <typename T> constexpr Load3DBitModeParam(const LoadData3DParamsV2<T> &p)
    {
        SetKExtension(p.kExtension);
        SetMExtension(p.mExtension);
        SetKStartPt(p.kStartPt);
        SetMStartPt(p.mStartPt);
        SetStrideW(p.strideW);
        SetStrideH(p.strideH);
        SetFilterW(p.filterW);
        SetFilterH(p.filterH);
        SetDilationFilterW(p.dilationFilterW);
        SetDilationFilterH(p.dilationFilterH);
        SetFilterSizeW(p.filterSizeW);
        SetFilterSizeH(p.filterSizeH);
        SetTranspose(p.enTranspose);
        SetFMatrixCtrl(p.fMatrixCtrl);
        SetChannelSize(p.channelSize);
    }

    ASCSIM_FIELD(Config0, uint64_t, 0, 0, 64)
    ASCSIM_FIELD(KExtension, uint16_t, 0, 0, 16)
    ASCSIM_FIELD(MExtension, uint16_t, 0, 16, 16)
    ASCSIM_FIELD(KStartPt, uint16_t, 0, 32, 16)
    ASCSIM_FIELD(MStartPt, uint16_t, 0, 48, 16)
    ASCSIM_FIELD(Config1, uint64_t, 1, 0, 64)
    ASCSIM_FIELD(StrideW, uint8_t, 1, 0, 6)
    ASCSIM_FIELD(StrideH, uint8_t, 1, 6, 6)
    ASCSIM_FIELD(FilterW, uint8_t, 1, 12, 8)
    ASCSIM_FIELD(FilterH, uint8_t, 1, 20, 8)
    ASCSIM_FIELD(DilationFilterW, uint8_t, 1, 28, 8)
    ASCSIM_FIELD(DilationFilterH, uint8_t, 1, 36, 8)
    ASCSIM_FIELD(FilterSizeW, bool, 1, 44, 1)
    ASCSIM_FIELD(FilterSizeH, bool, 1, 45, 1)
    ASCSIM_FIELD(Transpose, bool, 1, 46, 1)
    ASCSIM_FIELD(FMatrixCtrl, bool, 1, 47, 1)
    ASCSIM_FIELD(ChannelSize, uint16_t, 1, 48, 16)

private:
    uint64_t words_[2] = {};
};

/* As in the vendor's library, the height lies where the register has the width. */
class SetFMatrixBitModeParams {
public:
    constexpr SetFMatrixBitModeParams() {}

    template <typename T>
    constexpr SetFMatrixBitModeParams(const LoadData3DParamsV2<T> &p)
        : words_{ascsim::image_word(p.l1W, p.l1H, p.padList)}
    {}

    constexpr void SetPadList(const uint8_t pads[PAD_SIZE])
    {
        words_[0] = ascsim::image_word(GetL1W(), GetL1H(), pads);
    }

    ASCSIM_FIELD(Config0, uint64_t, 0, 0, 64)
    ASCSIM_FIELD(L1H, uint16_t, 0, 0, 16)
    ASCSIM_FIELD(L1W, uint16_t, 0, 16, 16)

private:
    uint64_t words_[1] = {};
};

class MmadBitModeParams {
public:
    constexpr MmadBitModeParams() {}

    constexpr MmadBitModeParams(const MmadParams &p)
    {
        SetM(p.m);
        SetK(p.k);
        SetN(p.n);
        SetUnitFlag(p.unitFlag);
        SetDisableGemv(p.disableGemv);
        SetCmatrixSource(p.cmatrixSource);
        SetCmatrixInitVal(p.cmatrixInitVal);
    }

    ASCSIM_FIELD(Config0, uint64_t, 0, 0, 64)
    ASCSIM_FIELD(M, uint16_t, 0, 0, 12)
    ASCSIM_FIELD(K, uint16_t, 0, 12, 12)
    ASCSIM_FIELD(N, uint16_t, 0, 24, 12)
    ASCSIM_FIELD(UnitFlag, uint8_t, 0, 55, 2)
    ASCSIM_FIELD(DisableGemv, bool, 0, 61, 1)
    ASCSIM_FIELD(CmatrixSource, bool, 0, 62, 1)
    ASCSIM_FIELD(CmatrixInitVal, bool, 0, 63, 1)

private:
    uint64_t words_[1] = {};
};
#undef ASCSIM_FIELD

template <TPosition Dst, TPosition Src, typename T>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                const Load2DBitModeParam &p)
{
    LoadData(dst, src,
             LoadData2DParamsV2(p.GetMStartPosition(), p.GetKStartPosition(), p.GetMStep(),
                                p.GetKStep(), p.GetSrcStride(), p.GetDstStride(),
                                p.GetIfTranspose(), 0));
}

template <TPosition Dst, TPosition Src, typename T>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                const Load3DBitModeParam &p)
{
    uint64_t filter = p.GetStrideW() | p.GetStrideH() << 8 | p.GetConfig1() >> 12 << 16;
    LoadData(dst, src,
             LoadData3DParamsV2Pro(p.GetChannelSize(), p.GetTranspose(), false, p.GetFilterSizeW(),
                                   p.GetFilterSizeH(), p.GetFMatrixCtrl(), p.GetConfig0(), filter));
}

__aicore__ inline void SetFmatrix(const SetFMatrixBitModeParams &p, const FmatrixMode &mode)
{
    if ASCEND_IS_AIC {
        if (mode == FmatrixMode::FMATRIX_LEFT)
            set_fmatrix(p.GetConfig0());
        else
            set_fmatrix_b(p.GetConfig0());
    }
}

} // namespace AscendC

namespace ascsim {

template <bool Scaled, typename Sum, typename A, typename B>
__aicore__ inline void multiply(const LocalTensor<Sum> &c, const LocalTensor<A> &a,
                                const LocalTensor<B> &b, const MmadBitModeParams &bits,
                                uint64_t bias)
{
    MmadParams p(bits.GetM(), bits.GetN(), bits.GetK(), bits.GetUnitFlag(), false, false);
    p.disableGemv = bits.GetDisableGemv();
    multiply<Scaled>(c, a, b, p, bits.GetCmatrixSource(), bits.GetCmatrixInitVal(), bias);
}

} // namespace ascsim

namespace AscendC {

/* These are templates in their parameters, so that a braced list still means MmadParams. A bias
 * clears cmatrixInitVal, but counts only if cmatrixSource is set. */
#define ASCSIM_PRODUCT(name, scaled)                                                    \
    template <typename Sum, typename A, typename B, typename Bits,                      \
              std::enable_if_t<__is_same(Bits, MmadBitModeParams), bool> = true>        \
    __aicore__ inline void name(const LocalTensor<Sum> &c, const LocalTensor<A> &a,     \
                                const LocalTensor<B> &b, const Bits &p)                 \
    {                                                                                   \
        ascsim::multiply<scaled>(c, a, b, p, 0);                                        \
    }                                                                                   \
    template <typename Sum, typename A, typename B, typename Bias>                      \
    __aicore__ inline void name(const LocalTensor<Sum> &c, const LocalTensor<A> &a,     \
                                const LocalTensor<B> &b, const LocalTensor<Bias> &bias, \
                                MmadBitModeParams &p)                                   \
    {                                                                                   \
        p.SetCmatrixInitVal(false);                                                     \
        ascsim::multiply<scaled>(c, a, b, p, ascsim::at(bias));                         \
    }
ASCSIM_PRODUCT(Mmad, false)
ASCSIM_PRODUCT(MmadMx, true)
#undef ASCSIM_PRODUCT

} // namespace AscendC

#endif

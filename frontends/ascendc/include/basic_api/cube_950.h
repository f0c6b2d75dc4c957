/* cube_950.h - the 950's loads of windows and scales, and its products. L0A holds NZ there. */
#ifndef ASCSIM_BASIC_API_CUBE_950_H
#define ASCSIM_BASIC_API_CUBE_950_H

#include "copy.h"
#include "cube_image.h"

namespace AscendC {

template <> struct GetDstType<mx_fp8_e4m3_t> : GetDstType<fp8_e4m3fn_t> {};
template <> struct GetDstType<mx_fp8_e5m2_t> : GetDstType<fp8_e5m2_t> {};

struct LoadDataRepeatParamWithStride : LoadDataRepeatParam {
    constexpr LoadDataRepeatParamWithStride() {}

    constexpr LoadDataRepeatParamWithStride(uint16_t stride, uint8_t repeats, uint8_t alongK,
                                            uint16_t dstStride)
        : LoadDataRepeatParam(stride, repeats, alongK), dstStride(dstStride)
    {}

    uint16_t dstStride = 0;
};

__aicore__ inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride &p)
{
    if ASCEND_IS_AIC
        set_l3d_rpt(ascsim::repeat_word(p) | uint64_t(p.dstStride) << 32);
}

template <typename T, const IsResetLoad3dConfig &Config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = PrimT<T>, ascsim::if_element<T, U> = true>
__aicore__ inline void LoadDataWithStride(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                          const LoadData3DParamsV2<U> &p)
{
    ascsim::describe_image<Config>(p);
    ascsim::load_image(dst, src, p);
}

struct LoadData2DMxParams {
    constexpr LoadData2DMxParams() {}

    constexpr LoadData2DMxParams(uint16_t xStart, uint16_t yStart, uint8_t xStep, uint8_t yStep,
                                 uint16_t srcStride, uint16_t dstStride)
        : xStartPosition(xStart), yStartPosition(yStart), xStep(xStep), yStep(yStep),
          srcStride(srcStride), dstStride(dstStride)
    {}

    uint16_t xStartPosition = 0, yStartPosition = 0;
    uint8_t xStep = 0, yStep = 0;
    uint16_t srcStride = 0, dstStride = 0;
};

#define ASCSIM_WINDOW(mnemonic)                                                                  \
    op<Unit>(mnemonic, at(dst), at(src), uint16_t(p.mStartPosition), uint16_t(p.kStartPosition), \
             p.mStep, p.kStep, uint16_t(p.srcStride), p.dstStride, p.ifTranspose)

template <typename T>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                const LoadData2DParamsV2 &p)
{
    using namespace ascsim;
    using Unit = std::conditional_t<SizeOfBits<T>::value == 4, s4, bits_of<T>>;
    if ASCEND_IS_AIC {
        if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0A)
            ASCSIM_WINDOW("load_cbuf_to_ca_v2");
        else if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0B)
            ASCSIM_WINDOW("load_cbuf_to_cb_v2");
        else
            ASCSIM_NO_PATH(LoadData, "from L1 to L0A or L0B");
    }
}
#undef ASCSIM_WINDOW

template <typename T>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                const LoadData2DParamsV2 &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        constexpr int64_t fractal = BYTE_PER_FRACTAL;
        int64_t first =
            int64_t(p.kStartPosition) * Std::max(p.srcStride, -p.srcStride) + p.mStartPosition;
        Bursts columns = {p.kStep, uint32_t(p.mStep * fractal), (p.srcStride - p.mStep) * fractal,
                          (p.dstStride - p.mStep) * fractal / ONE_BLK_SIZE};
        if (memory_of(dst) == Hardware::L1)
            columns.load("copy_gm_to_cbuf_align_v2", dst, src[first * elements_in<T>(fractal)]);
        else
            ASCSIM_NO_PATH(LoadData, "from GM to L1");
    }
}

/* A2's form is a window one fractal high. As in the vendor's library, startIndex therefore counts
 * strides, and a transposing load of B ignores it. */
template <typename T>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                const LoadData2DParams &p)
{
    LoadData2DParamsV2 window(0, p.startIndex, 1, p.repeatTimes, p.srcStride, p.dstGap + 1,
                              p.ifTranspose, 0);
    if (!p.ifTranspose || ascsim::memory_of(dst) != Hardware::L0B)
        return LoadData(dst, src, window);
    window.kStep = 1;
    for (window.kStartPosition = 0; window.kStartPosition < p.repeatTimes; window.kStartPosition++)
        LoadData(dst[window.kStartPosition * window.dstStride *
                     ascsim::elements_in<T>(BYTE_PER_FRACTAL)],
                 src, window);
}

/* The scales of an operand lie at a sixteenth of its address. */
template <typename T, typename U = T>
__aicore__ inline void LoadData(const LocalTensor<U> &dst, const LocalTensor<T> &src,
                                const LocalTensor<fp8_e8m0_t> &scales, const LoadData2DParamsV2 &p,
                                const LoadData2DMxParams &mx)
{
    using namespace ascsim;
    LoadData(dst.template ReinterpretCast<T>(), src, p);
    if ASCEND_IS_AIC {
        auto load_scales = [&](const char *mnemonic) {
            op(mnemonic, dst.GetPhyAddr() / 16, at(scales), mx.xStartPosition, mx.yStartPosition,
               mx.xStep, mx.yStep, mx.srcStride, mx.dstStride);
        };
        if (memory_of(dst) == Hardware::L0A)
            load_scales("load_cbuf_to_ca_mx");
        else if (memory_of(dst) == Hardware::L0B)
            load_scales("load_cbuf_to_cb_mx");
    }
}

template <typename T>
__aicore__ inline void LoadDataWithTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                             const LoadData2dTransposeParamsV2 &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        static_assert(SizeOfBits<T>::value != 4,
                      "the 950 transposes 4-bit elements only with LoadData");
        if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0B)
            load_cbuf_to_cb_transpose((__cb__ T *)at(dst), (__cbuf__ T *)at(src), p.startIndex,
                                      p.repeatTimes, p.srcStride, p.dstGap, inc, p.dstFracGap,
                                      p.srcFracGap);
        else
            ASCSIM_NO_PATH(LoadDataWithTranspose, "from L1 to L0B");
    }
}

} // namespace AscendC

namespace ascsim {

template <> inline constexpr unsigned type_code<mx_fp8_e4m3_t> = type_code<fp8_e4m3fn_t>;
template <> inline constexpr unsigned type_code<mx_fp8_e5m2_t> = type_code<fp8_e5m2_t>;

template <bool Scaled, typename Sum, typename A, typename B>
__aicore__ inline void multiply(const LocalTensor<Sum> &c, const LocalTensor<A> &a,
                                const LocalTensor<B> &b, const MmadParams &p, bool from_bias,
                                bool from_zero, uint64_t bias)
{
    if ASCEND_IS_AIC {
        static_assert(!__is_same(A, int4b_t), "the 950 cannot multiply int4b_t");
        constexpr bool scaled =
            Scaled || is_any<A, mx_fp8_e4m3_t, mx_fp8_e5m2_t, fp4x2_e2m1_t, fp4x2_e1m2_t>;
        if (memory_of(a) == Hardware::L0A && memory_of(b) == Hardware::L0B &&
            memory_of(c) == Hardware::L0C)
            op<Sum, A>(scaled ? "mad_mx" : "mad", at(c), at(a), at(b), p.m, p.k, p.n, p.unitFlag,
                       false, from_bias, from_zero, bias, p.disableGemv, b_type<A, B>());
        else
            ASCSIM_NO_PATH(Mmad, "from L0A and L0B to L0C");
    }
}

} // namespace ascsim

namespace AscendC {

template <typename Sum, typename A, typename B>
__aicore__ inline void MmadMx(const LocalTensor<Sum> &c, const LocalTensor<A> &a,
                              const LocalTensor<B> &b, const MmadParams &p)
{
    ascsim::multiply<true>(c, a, b, p, p.cmatrixSource, p.cmatrixInitVal && !p.isBias, 0);
}

template <typename Sum, typename A, typename B, typename Bias>
__aicore__ inline void MmadMx(const LocalTensor<Sum> &c, const LocalTensor<A> &a,
                              const LocalTensor<B> &b, const LocalTensor<Bias> &bias,
                              const MmadParams &p)
{
    bool in_table = ascsim::memory_of(bias) == Hardware::BIAS;
    ascsim::multiply<true>(c, a, b, p, in_table, p.cmatrixInitVal && !p.isBias,
                           in_table ? ascsim::at(bias) : 0);
}

} // namespace AscendC

#endif

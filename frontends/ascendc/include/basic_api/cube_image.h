/* cube_image.h - the LoadData that turns an image in L1 into the matrix of a convolution, and its
 * mode registers. With a 1 x 1 filter it is also the usual way to load a window of a matrix. */
#ifndef ASCSIM_BASIC_API_CUBE_IMAGE_H
#define ASCSIM_BASIC_API_CUBE_IMAGE_H

#include "cube.h"

namespace AscendC {

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

/* Which registers a load sets from its parameters. */
struct IsResetLoad3dConfig {
    constexpr IsResetLoad3dConfig(bool image, bool padding)
        : isSetFMatrix(image), isSetPadding(padding)
    {}

    bool isSetFMatrix, isSetPadding;
};

inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

/* For older chips. */
template <typename T> struct LoadData3DParamsV1 {
    uint8_t padList[PAD_SIZE] = {}, strideW = 0, strideH = 0, filterW = 0, filterH = 0;
    uint8_t dilationFilterW = 0, dilationFilterH = 0, jumpStride = 0, repeatMode = 0;
    uint8_t repeatTime = 0, cSize = 0, fetchFilterW = 0, fetchFilterH = 0;
    uint16_t l1H = 0, l1W = 0, c1Index = 0;
    int16_t leftTopW = 0, leftTopH = 0;
    T padValue = {};
};

/* The pad value of an 8-bit float is given by its bits. */
template <typename T> struct LoadData3DParamsV2 {
    using Pad = std::conditional_t<ascsim::on_950 &&__is_class(T), uint8_t, T>;

    constexpr LoadData3DParamsV2() {}

    constexpr LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width,
                                 uint16_t channels, uint16_t k, uint16_t m, uint16_t kStart,
                                 uint16_t mStart, uint8_t strideW, uint8_t strideH, uint8_t filterW,
                                 uint8_t filterH, uint8_t dilationW, uint8_t dilationH,
                                 bool transpose, bool smallK, Pad pad, bool wide = false,
                                 bool tall = false, bool secondImage = false)
        : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width),
          channelSize(channels), kExtension(k), mExtension(m), kStartPt(kStart), mStartPt(mStart),
          strideW(strideW), strideH(strideH), filterW(filterW), filterH(filterH),
          dilationFilterW(dilationW), dilationFilterH(dilationH), enTranspose(transpose),
          enSmallK(smallK), padValue(pad), filterSizeW(wide), filterSizeH(tall),
          fMatrixCtrl(secondImage)
    {}

    uint8_t padList[PAD_SIZE] = {};
    uint16_t l1H = 0, l1W = 0, channelSize = 0;
    uint16_t kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1;
    uint8_t dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    Pad padValue = {};
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

/* The same with no registers: kExtension to mStartPt in 16 bits each, and strideW to
 * dilationFilterH in 8. */
struct LoadData3DParamsV2Pro {
    constexpr LoadData3DParamsV2Pro() {}

    constexpr LoadData3DParamsV2Pro(uint16_t channels, bool transpose, bool smallK, bool wide,
                                    bool tall, bool secondImage, uint64_t window, uint64_t filter)
        : channelSize(channels), enTranspose(transpose), enSmallK(smallK), filterSizeW(wide),
          filterSizeH(tall), fMatrixCtrl(secondImage), extConfig(window), filterConfig(filter)
    {}

    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false;
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0, filterConfig = 0x010101010101;
};

struct LoadDataRepeatParam {
    constexpr LoadDataRepeatParam() {}

    constexpr LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t alongK)
        : repeatStride(stride), repeatTime(repeats), repeatMode(alongK)
    {}

    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1, repeatMode = 0, reserved = 0;
};

} // namespace AscendC

namespace ascsim {

constexpr uint64_t image_word(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE])
{
    return width | uint64_t(height) << 16 | uint64_t(pads[0]) << 32 | uint64_t(pads[1]) << 40 |
           uint64_t(pads[2]) << 48 | uint64_t(pads[3]) << 56;
}

constexpr uint64_t repeat_word(const LoadDataRepeatParam &p)
{
    return p.repeatStride | uint64_t(p.repeatTime) << 16 | uint64_t(p.repeatMode) << 24;
}

/* The 950's library holds this back until a load says how far apart its columns go. */
inline __BLOCK_LOCAL__ uint64_t image_repeats = repeat_word({});

template <typename T, typename Params>
__aicore__ inline void load_image(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                  const Params &p)
{
    using Unit = std::conditional_t<SizeOfBits<T>::value == 4, s4, moved_as<T>>;
#define ASCSIM_LOAD(mnemonic)                                                                      \
    op<Unit>(mnemonic, at(dst), at(src), p.kExtension, p.mExtension, p.kStartPt, p.mStartPt,       \
             p.strideW, p.strideH, p.filterW | p.filterSizeW << 8, p.filterH | p.filterSizeH << 8, \
             p.dilationFilterW, p.dilationFilterH, p.enTranspose, p.fMatrixCtrl, p.channelSize)
    if ASCEND_IS_AIC {
        if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0A)
            ASCSIM_LOAD("img2colv2_cbuf_to_ca");
        else if (memory_of(src) != Hardware::L1 || memory_of(dst) != Hardware::L0B)
            ASCSIM_NO_PATH(LoadData, "from L1 to L0A or L0B");
        else if constexpr (on_950 || SizeOfBits<T>::value >= 16)
            ASCSIM_LOAD("img2colv2_cbuf_to_cb");
        else
            op("report", Rule::illegal_operand, "an image goes to L0B only in 16 or 32 bits");
    }
#undef ASCSIM_LOAD
}

} // namespace ascsim

namespace AscendC {

/* Mode registers. The names that end in Cal are the vendor's internal ones, which libraries use. */

__aicore__ inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width,
                                           const uint8_t pads[PAD_SIZE])
{
    if ASCEND_IS_AIC
        set_fmatrix(ascsim::image_word(height, width, pads));
}

__aicore__ inline void Load3DSetFMatrixBCal(uint16_t height, uint16_t width,
                                            const uint8_t pads[PAD_SIZE])
{
    if ASCEND_IS_AIC
        set_fmatrix_b(ascsim::image_word(height, width, pads));
}

__aicore__ inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE],
                                  const FmatrixMode &mode)
{
    if (mode == FmatrixMode::FMATRIX_LEFT)
        Load3DSetFMatrixCal(height, width, pads);
    else
        Load3DSetFMatrixBCal(height, width, pads);
}

template <typename T> __aicore__ inline void Load3DSetPaddingCal(T value)
{
    if ASCEND_IS_AIC
        set_padding(ascsim::to_bits(value) * (SizeOfBits<T>::value == 4 ? 0x1111
                                              : sizeof(T) == 1          ? 0x101
                                                                        : 1));
}

template <typename T> __aicore__ inline void SetLoadDataPaddingValue(T value)
{
    Load3DSetPaddingCal(value);
}

__aicore__ inline void SetLoadDataRepeat(const LoadDataRepeatParam &p)
{
    if constexpr (ascsim::on_950)
        ascsim::image_repeats = ascsim::repeat_word(p);
    else if ASCEND_IS_AIC
        set_l3d_rpt(ascsim::repeat_word(p));
}

__aicore__ inline void SetLoadDataBoundary(uint32_t bytes)
{
    if constexpr (ascsim::on_950)
        ASCSIM_ON_OTHER_CHIPS(SetLoadDataBoundary);
    else if ASCEND_IS_AIC
        ascsim::op("set_l1_3d_size", bytes);
}

} // namespace AscendC

namespace ascsim {

template <const IsResetLoad3dConfig &Config, typename T>
__aicore__ inline void describe_image(const LoadData3DParamsV2<T> &p)
{
    if constexpr (Config.isSetFMatrix)
        Load3DSetFMatrixCal(p.l1H, p.l1W, p.padList);
    if constexpr (Config.isSetPadding)
        Load3DSetPaddingCal(p.padValue);
}

} // namespace ascsim

namespace AscendC {

template <typename T, const IsResetLoad3dConfig &Config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = PrimT<T>, ascsim::if_element<T, U> = true>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                const LoadData3DParamsV2<U> &p)
{
    ascsim::describe_image<Config>(p);
    if constexpr (ascsim::on_950 && ascsim::on_cube)
        set_l3d_rpt(ascsim::image_repeats |
                    uint64_t(DivCeil(p.enTranspose ? p.kExtension : p.mExtension, BLOCK_CUBE))
                        << 32);
    ascsim::load_image(dst, src, p);
}

template <const IsResetLoad3dConfig &Config>
__aicore__ inline void LoadData(const LocalTensor<bfloat16_t> &dst,
                                const LocalTensor<bfloat16_t> &src,
                                const LoadData3DParamsV2<bfloat16_t> &p)
{
    LoadData<bfloat16_t, Config>(dst, src, p);
}

template <typename T>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                const LoadData3DParamsV2Pro &p)
{
    const uint8_t pads[PAD_SIZE] = {};
    uint64_t window = p.extConfig, filter = p.filterConfig;
    ascsim::load_image(dst, src,
                       LoadData3DParamsV2<uint8_t>(pads, 0, 0, p.channelSize, window, window >> 16,
                                                   window >> 32, window >> 48, filter, filter >> 8,
                                                   filter >> 16, filter >> 24, filter >> 32,
                                                   filter >> 40, p.enTranspose, p.enSmallK, 0,
                                                   p.filterSizeW, p.filterSizeH, p.fMatrixCtrl));
}

template <typename T, const IsResetLoad3dConfig & = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = PrimT<T>>
__aicore__ inline void LoadData(const LocalTensor<T> &, const LocalTensor<T> &,
                                const LoadData3DParamsV1<U> &)
{
    ASCSIM_ON_OTHER_CHIPS(LoadData with LoadData3DParamsV1);
}

} // namespace AscendC

#endif

/* layouts.h - the host's side of the calls that repeat, pad, reorder or choose elements. */
#ifndef ASCSIM_TILING_ROWS_LAYOUTS_H
#define ASCSIM_TILING_ROWS_LAYOUTS_H

#include "tiling/rows/forms.h"

namespace AscendC {

/* The vendor's function leaves its results unset where the 950 needs nothing. */
inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC &platform,
                                      const ge::Shape &src, const ge::Shape &dst, uint32_t size,
                                      bool, uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    uint32_t widened = size == 1 ? aligned(2 * count_of(src)) + aligned(2 * count_of(dst)) : 0;
    uint32_t rows = axis(dst, 0), row = axis(dst, 1) * std::max(size, 2U),
             each = block_of(std::max(size, 2U));
    uint32_t padded = row % 32 ? aligned(row) : 0;
    if (count_of(src) == count_of(dst) || count_of(src) == 1) {
        most = least = size == 1 ? widened + 32 : 0;
    } else if (is_950(platform)) {
        most = least = 0;
    } else if (axis(src, 1) != 1) {
        most = least = widened + 32;
    } else {
        most = widened + 32 * up(rows, 8) + rows * padded;
        least = widened + each * (32 + padded);
        most = std::max(most, padded ? widened + 32 * each : 0); /* our table of offsets */
    }
}

inline void GetArangeMaxMinTmpSize(uint32_t &most, uint32_t &least)
{
    most = least = 0;
}

inline void GetArithProgressionMaxMinTmpSize(uint32_t &most, uint32_t &least)
{
    GetArangeMaxMinTmpSize(most, least);
}

inline void GetPadMaxMinTmpSize(const ge::Shape &shape, uint32_t, uint32_t &most, uint32_t &least)
{
    most = 64 * ascsim::sizes::up(ascsim::sizes::count_of(shape), 16);
    least = 1024;
}

template <typename Tiling>
void PadTilingFunc(const ge::Shape &shape, const ge::Shape &original, uint32_t, uint32_t size,
                   Tiling &tiling)
{
    using namespace ascsim::sizes;
    uint32_t width = axis(shape, 1);
    give(tiling, PadTiling{axis(shape, 0), width, axis(original, 1), width - block_of(size),
                           width * size / 32});
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC &, const ge::Shape &,
                                  uint32_t, uint32_t &most, uint32_t &least)
{
    most = least = 0;
}

template <typename Tiling>
void UnPadTilingFunc(const ge::Shape &shape, uint32_t, uint32_t, Tiling &tiling)
{
    using namespace ascsim::sizes;
    give(tiling, UnPadTiling{axis(shape, 0), axis(shape, 1)});
}

/* The types are the values of TransposeType. */
inline void GetTransposeMaxMinTmpSize(const ge::Shape &shape, uint32_t size, uint32_t type,
                                      uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    least = type < 1 || type > 6 ? 0 : 256 * size * (type <= 2 ? 1 : 2);
    most = type == 1 || type == 2 ? up(axis(shape, 2), 16) * 16 * size : least;
}

template <typename Tiling>
void GetTransposeTilingInfo(const ge::Shape &shape, uint32_t, uint32_t size, uint32_t type,
                            Tiling &tiling)
{
    using namespace ascsim::sizes;
    uint32_t heads = axis(shape, 1), rows = up(axis(shape, 2), 16), width = axis(shape, 3);
    ConfusionTransposeTiling t = {block_of(size), axis(shape, 0), heads, width};
    if (type <= 2) {
        t.param3 = up(width, 16);
        t.param4 = rows;
    } else if (type <= 6) {
        (type == 3 ? t.param7 : t.param6) = rows / 16;
    } else if (type > 7) {
        t = {shape.GetDimNum() == 3 ? axis(shape, 0) : 1, axis(shape, -2), axis(shape, -1)};
    }
    give(tiling, t);
}

inline void GetConfusionTransposeMaxMinTmpSize(const ge::Shape &shape, uint32_t size, uint32_t type,
                                               uint32_t &most, uint32_t &least)
{
    GetTransposeMaxMinTmpSize(shape, size, type, most, least);
}

template <typename Tiling>
void GetConfusionTransposeTilingInfo(const ge::Shape &shape, uint32_t bytes, uint32_t size,
                                     uint32_t type, Tiling &tiling)
{
    GetTransposeTilingInfo(shape, bytes, size, type, tiling);
}

template <typename Tiling>
void GetConfusionTransposeOnlyTilingInfo(const ge::Shape &shape, uint32_t bytes, uint32_t size,
                                         Tiling &tiling)
{
    GetTransposeTilingInfo(shape, bytes, size, 7, tiling);
}

inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC &,
                                      const ge::Shape &src, const ge::Shape &dst, ge::DataType,
                                      const TransDataConfig &config, uint32_t &most,
                                      uint32_t &least)
{
    using namespace ascsim::sizes;
    bool packs = config.srcFormat == DataFormat::NCDHW;
    DataFormat packed = packs ? config.dstFormat : config.srcFormat;
    const ge::Shape &shape = packs ? src : dst;
    uint32_t n = axis(shape, 0), c = axis(shape, 1), d = axis(shape, 2);
    uint32_t points = axis(shape, 3) * axis(shape, 4), channel = 2 * d * up(points, 16);
    uint32_t sample = up(c, 16) * channel, all = up(n, 16) * sample;
    if (packed == DataFormat::NDC1HWC0)
        least = sample + (packs ? channel : 512);
    else if (packs)
        least = all + std::max(c * channel, 2 * d * points * up(n, 16));
    else
        least = n % 16 == 0 && c % 16 == 0 ? all : 2 * all;
    most = least;
    return shape.GetDimNum() == 5 && (packs || config.dstFormat == DataFormat::NCDHW) &&
           (packed == DataFormat::NDC1HWC0 || packed == DataFormat::FRACTAL_Z_3D);
}

inline uint32_t GetDropOutMinTmpSize(const ge::Shape &, uint32_t, bool)
{
    return 512;
}

inline uint32_t GetDropOutMaxTmpSize(const ge::Shape &shape, uint32_t, bool)
{
    return std::max(8 * ascsim::sizes::count_of(shape), 512U);
}

inline void GetDropOutMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool reuse,
                                    uint32_t &most, uint32_t &least)
{
    most = GetDropOutMaxTmpSize(shape, size, reuse);
    least = GetDropOutMinTmpSize(shape, size, reuse);
}

/* One of the sources is a scalar. */
inline void GetSelectMaxMinTmpSize(const ge::Shape &src0, const ge::Shape &src1, uint32_t,
                                   const ge::Shape &mask, uint32_t maskSize, bool isReuseMask,
                                   uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    const ge::Shape &src = src0.GetDimNum() == 0 || count_of(src0) == 1 ? src1 : src0;
    bool packs = !isReuseMask && axis(mask, -1) > 1 && axis(mask, -1) != axis(src, -1);
    uint32_t packed = packs ? aligned(count_of(src) * maskSize) : 0;
    most = packed + std::max(2 * aligned(count_of(src)) + 512, 1024U);
    least = std::min(most, packed + 2 * 4096 + 512);
}

#define ASCSIM_SELECT_SIZE(name, result)                                                    \
    inline uint32_t name(const ge::Shape &src0, const ge::Shape &src1, uint32_t size,       \
                         const ge::Shape &mask, uint32_t maskSize, bool isReuseMask)        \
    {                                                                                       \
        uint32_t most, least;                                                               \
        GetSelectMaxMinTmpSize(src0, src1, size, mask, maskSize, isReuseMask, most, least); \
        return result;                                                                      \
    }
ASCSIM_SELECT_SIZE(GetSelectMaxTmpSize, most)
ASCSIM_SELECT_SIZE(GetSelectMinTmpSize, least)
ASCSIM_SELECT_SIZE(GetSelectWithBytesMaskMaxTmpSize, most)
ASCSIM_SELECT_SIZE(GetSelectWithBytesMaskMinTmpSize, least)
#undef ASCSIM_SELECT_SIZE

inline constexpr auto &GetSelectWithBytesMaskMaxMinTmpSize = GetSelectMaxMinTmpSize;

} // namespace AscendC

#endif

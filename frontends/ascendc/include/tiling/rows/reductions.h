/* reductions.h - the host's side of the reductions, running sums and sorts. */
#ifndef ASCSIM_TILING_ROWS_REDUCTIONS_H
#define ASCSIM_TILING_ROWS_REDUCTIONS_H

#include "tiling/rows/forms.h"

namespace ascsim::sizes {

struct Reduced {
    uint32_t rows, columns, size;
    bool reuses;

    /* The greatest power of two that is at most `length`, or with `halves` below it. */
    static uint32_t folded(uint32_t length, bool halves)
    {
        return 1U << (31 - __builtin_clz((halves && length > 1 ? length - 1 : length) | 1));
    }

    uint32_t of_columns() const
    {
        return reuses ? 0 : folded(rows, true) * aligned(columns * size);
    }
    uint32_t sums() const
    {
        return reuses || columns <= 64 ? 0 : 4 * rows * folded(columns, rows > 1);
    }

    uint32_t products() const
    {
        return repeat + (reuses ? 0 : 4 * std::max(folded(columns, rows > 1), 8U) + 32 * rows);
    }

    uint32_t extremes() const
    {
        return reuses || columns * size <= 32 ? 0 : rows * (columns * size < repeat ? 32 : repeat);
    }

    uint32_t truths() const { return size == 1 ? 2 * aligned(columns) + 32 * rows : extremes(); }
};

inline uint32_t size_of(ge::DataType type)
{
    return uint32_t(std::max(ge::GetSizeByDataType(type), 1));
}

inline uint32_t top_bytes(const Platform &platform, uint32_t inner, uint32_t outter,
                          bool has_indices, AscendC::TopKMode mode, bool descends)
{
    uint32_t numbering = has_indices ? 0 : 4;
    if (mode == AscendC::TopKMode::TOPK_NORMAL)
        return inner * (16 + numbering);
    uint32_t count = inner * outter;
    return count * (8 + numbering) + (is_950(platform) ? 0 : 64 + (descends ? 0 : 4 * count));
}

} // namespace ascsim::sizes

namespace AscendC {

#define ASCSIM_REDUCTION_SIZE(call, of_rows)                                              \
    inline void Get##call##MaxMinTmpSize(const ge::Shape &shape, ge::DataType type,       \
                                         ReducePattern pattern, bool, bool isReuseSource, \
                                         uint32_t &most, uint32_t &least)                 \
    {                                                                                     \
        using namespace ascsim::sizes;                                                    \
        Reduced r = {axis(shape, 0), axis(shape, 1), size_of(type), isReuseSource};       \
        most = least = pattern == ReducePattern::AR ? r.of_rows() : r.of_columns();       \
    }
ASCSIM_REDUCTION_SIZE(ReduceSum, sums)
ASCSIM_REDUCTION_SIZE(ReduceMean, sums)
ASCSIM_REDUCTION_SIZE(ReduceProd, products)
ASCSIM_REDUCTION_SIZE(ReduceMax, extremes)
ASCSIM_REDUCTION_SIZE(ReduceMin, extremes)
ASCSIM_REDUCTION_SIZE(ReduceAny, truths)
ASCSIM_REDUCTION_SIZE(ReduceAll, truths)
#undef ASCSIM_REDUCTION_SIZE

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t size, bool, uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    most = least = aligned(up(n * size, repeat) / repeat * size);
}

inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t size, uint32_t accSize, bool, uint32_t &most,
                                 uint32_t &least)
{
    using namespace ascsim::sizes;
    most = least = aligned(up(n * std::max(size, accSize), repeat) / repeat) +
                   (accSize > size ? 4 * up(n, 16) : 0);
}

inline void GetMeanTmpBufferFactorSize(uint32_t, uint32_t &live, uint32_t &extra)
{
    live = 1;
    extra = 0;
}

inline void GetReduceXorSumMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool isReuseSource,
                                         uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    most = least = (isReuseSource ? 2 : 3) * std::max(count_of(shape) * size, repeat);
}

inline void GetCumSumMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool isLastAxis, bool,
                                   uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    uint32_t row = axis(shape, 1) * (size == 2 ? 6 : 8);
    most = up(axis(shape, 0), 16) * row;
    least = 16 * row;
    if (!isLastAxis)
        most = least = size == 2 ? 4 * count_of(shape) : 0;
}

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC &, uint32_t, uint32_t)
{
    return 0;
}

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC &, uint32_t count, uint32_t)
{
    return 8 * count;
}

inline void GetSortMaxMinTmpSize(const ge::Shape &shape, ge::DataType valueType,
                                 ge::DataType indexType, bool isReuseSource,
                                 const SortConfig &config, uint32_t &most, uint32_t &least)
{
    using namespace ascsim::sizes;
    bool numbers = config.hasDstIndex && !config.hasSrcIndex;
    uint32_t copied = size_of(valueType) + (config.hasSrcIndex ? size_of(indexType) : 0);
    uint32_t each =
        size_of(valueType) == 1 ? 7 - 2 * numbers : 7 + 4 * numbers + (isReuseSource ? 0 : copied);
    most = least = config.type == SortType::MERGE_SORT ? 8 * count_of(shape)
                                                       : each * aligned(count_of(shape)) + 512;
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC &platform, int32_t inner,
                                 int32_t outter, bool, bool isInitIndex, TopKMode mode,
                                 bool isLargest, uint32_t, uint32_t &most, uint32_t &least)
{
    most = least = ascsim::sizes::top_bytes(platform, inner, outter, isInitIndex, mode, isLargest);
    return true;
}

/* For RADIX_SELECT. */
inline bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool isReuseSource,
                                 bool isInitIndex, TopKMode mode, bool isLargest, ge::DataType type,
                                 const TopKConfig &config, uint32_t &most, uint32_t &least)
{
    uint32_t size = ascsim::sizes::size_of(type);
    bool is_unsigned = type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 ||
                       type == ge::DT_UINT64;
    least = 0;
    if (config.sorted)
        GetSortMaxMinTmpSize(ge::Shape(std::vector<int64_t>{k}), type, ge::DT_INT32, false,
                             {SortType::RADIX_SORT, true, true, true}, most, least);
    least += size * std::max(inner, size == 8 ? 256 : 0) + std::max(4 * inner, 512);
    least += !isReuseSource && !(is_unsigned && isLargest) ? size * inner : 0;
    least += isInitIndex ? 0 : 4 * inner * (mode == TopKMode::TOPK_NSMALL ? outter : 1);
    most = least;
    return true;
}

template <typename Tiling>
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC &platform, int32_t inner,
                    int32_t outter, int32_t k, uint32_t size, bool isInitIndex, TopKMode mode,
                    bool isLargest, Tiling &tiling)
{
    using namespace ascsim::sizes;
    bool is_small = mode == TopKMode::TOPK_NSMALL;
    TopkTiling t;
    t.tmpLocalSize = over(top_bytes(platform, inner, outter, isInitIndex, mode, isLargest), size);
    t.allDataSize = inner * outter;
    t.innerDataSize = over(8 * (is_small ? t.allDataSize : inner), size);
    t.sortRepeat = inner / 32;
    t.kAlignFourBytes = up(k, 8);
    t.kAlignTwoBytes = up(k, 16);
    t.maskOffset = outter * (is_small ? k : up(k, block_of(size)));
    give(tiling, t);
    return size != 0;
}

} // namespace AscendC

#endif

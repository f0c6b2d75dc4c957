/* softmax.h - the host's side of SoftMax and its relatives. */
#ifndef ASCSIM_TILING_ROWS_SOFTMAX_H
#define ASCSIM_TILING_ROWS_SOFTMAX_H

#include "kernel_tiling/softmax_plan.h"
#include "tiling/rows/forms.h"

namespace ascsim::sizes {

inline SoftmaxPlan softmax_plan(const ge::Shape &shape, uint32_t statistic_size)
{
    return {over(count_of(shape), axis(shape, -1)), axis(shape, -1), block_of(statistic_size)};
}

/* The 950 takes all rows at once. These two count floats. */
inline uint32_t softmax_on_950(const SoftmaxPlan &p, uint32_t extra, uint32_t statistic = 8)
{
    return std::max(p.m * (statistic + p.k) + 256 + up(p.m, 8), p.m * (p.block + p.k + extra));
}

inline uint32_t update_on_950(const SoftmaxPlan &p, uint32_t data_size)
{
    if (data_size != 2)
        return up(p.m, 64) + p.m * 2 * p.block;
    return up(2 * p.m, 128) + p.m * (p.k + (p.block == 16 ? 2 : 3) * p.block);
}

template <typename Plain = SoftMaxTiling, typename Tiling>
void split_softmax(Tiling &tiling, const SoftmaxPlan &p, uint32_t bytes, uint32_t each,
                   bool is_basic = true, uint32_t unit = 8)
{
    give(tiling, p.tiling<Plain>(each ? p.split(bytes / sizeof(float), each, is_basic, unit) : 0));
}

inline bool is_basic_softmax(uint32_t k, uint32_t tail, uint32_t size)
{
    return size != 0 && tail == 0 && k >= 256 / size && k < 2048 && k % 64 == 0;
}

} // namespace ascsim::sizes

namespace AscendC {

inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape &shape, uint32_t size, bool)
{
    using namespace ascsim::sizes;
    auto p = softmax_plan(shape, size);
    return 4 * (is_950() ? softmax_on_950(p, 64) : p.m * p.plain());
}

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool)
{
    using namespace ascsim::sizes;
    auto p = softmax_plan(shape, size);
    return 4 * (is_950() ? softmax_on_950(p, 0) : p.plain());
}

inline uint32_t GetLogSoftMaxMaxTmpSize(const ge::Shape &shape, uint32_t size, bool reuse)
{
    return GetSoftMaxMaxTmpSize(shape, size, reuse);
}

inline uint32_t GetLogSoftMaxMinTmpSize(const ge::Shape &shape, uint32_t size, bool reuse)
{
    return GetSoftMaxMinTmpSize(shape, size, reuse);
}

template <typename Tiling>
void SoftMaxTilingFunc(const ge::Shape &shape, uint32_t size, uint32_t bytes, Tiling &tiling)
{
    auto p = ascsim::sizes::softmax_plan(shape, size);
    ascsim::sizes::split_softmax(tiling, p, bytes, p.plain());
}

template <typename Tiling>
void LogSoftMaxTilingFunc(const ge::Shape &shape, uint32_t size, uint32_t bytes, Tiling &tiling)
{
    auto p = ascsim::sizes::softmax_plan(shape, size);
    ascsim::sizes::split_softmax<LogSoftMaxTiling>(tiling, p, bytes, p.plain());
}

inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling &tiling, uint32_t size = 2)
{
    return ascsim::sizes::is_basic_softmax(tiling.get_srcK(), tiling.get_tailM(), size);
}

inline bool IsBasicBlockInSoftMax(const SoftMaxTiling &tiling, uint32_t size = 2)
{
    return ascsim::sizes::is_basic_softmax(tiling.srcK, tiling.tailM, size);
}

inline uint32_t GetSoftMaxFlashMaxTmpSize(const ge::Shape &shape, uint32_t size, bool isUpdate,
                                          bool reuse)
{
    using namespace ascsim::sizes;
    auto p = softmax_plan(shape, size);
    return isUpdate ? 4 * p.m * p.flash(!is_950()) : GetSoftMaxMaxTmpSize(shape, size, reuse);
}

inline uint32_t GetSoftMaxFlashMinTmpSize(const ge::Shape &shape, uint32_t size, bool isUpdate,
                                          bool reuse)
{
    using namespace ascsim::sizes;
    auto p = softmax_plan(shape, size);
    if (!isUpdate)
        return GetSoftMaxMinTmpSize(shape, size, reuse);
    return 4 * (is_950() ? p.m * (p.block + p.k) : p.flash(true));
}

template <typename Tiling>
void SoftMaxFlashTilingFunc(const ge::Shape &shape, uint32_t size, uint32_t bytes, Tiling &tiling,
                            bool isUpdate = false)
{
    auto p = ascsim::sizes::softmax_plan(shape, size);
    ascsim::sizes::split_softmax(tiling, p, bytes, p.flash(isUpdate));
}

inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape &shape, uint32_t dataSize,
                                            uint32_t statisticSize, bool isUpdate,
                                            bool isBasicBlock = false, bool = false)
{
    using namespace ascsim::sizes;
    auto p = softmax_plan(shape, statisticSize);
    bool is_basic = isBasicBlock && p.m % 8 == 0 && p.k % 64 == 0;
    uint32_t each = p.flash_v2(dataSize, is_basic);
    if (is_950() && (!isUpdate || p.m <= 2))
        return 4 * (isUpdate ? update_on_950(p, dataSize) : softmax_on_950(p, 64));
    if (is_950())
        return 4 * p.m * (is_basic && p.k == 1024 ? each - 64 : each);
    while (is_basic && p.m * p.k >= 64 * 256)
        p.m /= 2;
    return 4 * p.m * each;
}

inline uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape &shape, uint32_t dataSize,
                                            uint32_t statisticSize, bool isUpdate,
                                            bool isBasicBlock = false,
                                            bool isFlashOutputBrc = false)
{
    using namespace ascsim::sizes;
    auto p = softmax_plan(shape, statisticSize);
    if (is_950())
        return 4 *
               (isUpdate ? update_on_950(p, dataSize) : softmax_on_950(p, 0, isBasicBlock ? 4 : 8));
    uint32_t rows = isBasicBlock && p.k % 64 == 0 ? 8 : 1;
    return 4 * p.flash_v2(dataSize, isBasicBlock) *
           (isFlashOutputBrc ? std::min(block_of(dataSize), p.m) : rows);
}

template <typename Tiling>
void SoftMaxFlashV2TilingFunc(const ge::Shape &shape, uint32_t dataSize, uint32_t statisticSize,
                              uint32_t bytes, Tiling &tiling, bool, bool isBasicBlock = false,
                              bool isFlashOutputBrc = false)
{
    auto p = ascsim::sizes::softmax_plan(shape, statisticSize);
    bool is_basic = isBasicBlock && p.m % 8 == 0;
    ascsim::sizes::split_softmax(tiling, p, bytes, p.flash_v2(dataSize, is_basic), is_basic,
                                 isFlashOutputBrc && dataSize == 2 ? 16 : 8);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape &shape, uint32_t, uint32_t statisticSize,
                                           uint32_t &most, uint32_t &least, bool isUpdate,
                                           bool = false)
{
    auto p = ascsim::sizes::softmax_plan(shape, statisticSize);
    least = 4 * p.shifted();
    most = p.m * least;
    if (ascsim::sizes::is_950())
        most = least = 4 * p.m * (64 + p.k + isUpdate * p.block);
}

template <typename Tiling>
void SoftMaxFlashV3TilingFunc(const ge::Shape &shape, uint32_t, uint32_t statisticSize,
                              uint32_t bytes, Tiling &tiling, bool, bool = false)
{
    auto p = ascsim::sizes::softmax_plan(shape, statisticSize);
    ascsim::sizes::split_softmax(tiling, p, bytes, p.shifted(), false);
}

inline uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape &shape, uint32_t size, bool isFront, bool)
{
    auto p = ascsim::sizes::softmax_plan(shape, size);
    return 4 * p.m * p.gradient(isFront);
}

inline uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape &shape, uint32_t size, bool isFront, bool)
{
    using namespace ascsim::sizes;
    auto p = softmax_plan(shape, size);
    return 4 * (is_950() ? up(p.m, 64) * (isFront ? 1 : 2) : p.gradient(isFront));
}

template <typename Tiling>
void SoftMaxGradTilingFunc(const ge::Shape &shape, uint32_t size, uint32_t bytes, Tiling &tiling,
                           bool isFront = false)
{
    auto p = ascsim::sizes::softmax_plan(shape, size);
    ascsim::sizes::split_softmax(tiling, p, bytes, p.gradient(isFront));
}

} // namespace AscendC

#endif

/* topk.h - TopK, and the Sort of the 950 that takes a SortConfig. */
#ifndef ASCSIM_ADV_API_TOPK_H
#define ASCSIM_ADV_API_TOPK_H

#include "row_operands.h"

namespace AscendC {

struct TopKInfo {
    int32_t outter = 1, inner, n;
};

inline constexpr TopKConfig defaultTopKConfig = {};
inline constexpr SortConfig DEFAULT_SORT_CONFIG = {};

} // namespace AscendC

namespace ascsim {

enum : unsigned { reads_indices = 1, writes_indices = 2, has_short_rows = 4 };
constexpr uint32_t sort_run = 32, most_sorted = 4096;

/* One row on the 950: by the sorting instructions if they can, and otherwise by counting. */
template <unsigned Options, typename T, typename U>
__aicore__ inline void sort_row(const LocalTensor<T> &values, const LocalTensor<U> &indices,
                                const LocalTensor<T> &src, const LocalTensor<U> &src_indices,
                                const Scratch &scratch, uint32_t count, uint32_t kept,
                                bool descends)
{
    static_assert(on_950 || !sizeof(T), "only the 950 has a radix sort");
    ASCSIM_ONLY(a sort, T, half, bfloat16_t, float, int8_t, uint8_t, int16_t, uint16_t, int32_t,
                uint32_t, int64_t, uint64_t);
    ASCSIM_ONLY(the index of a sort, U, int32_t, uint32_t, int64_t, uint64_t);
    if constexpr (is_any<T, half, float> && sizeof(U) == 4) {
        uint64_t starts = at(values) | at(indices) | at(src) | at(src_indices);
        if (count % sort_run == 0 && count <= most_sorted && starts % ONE_BLK_SIZE == 0 &&
            scratch.GetLength() >= count * (Options & reads_indices ? 16 : 20)) {
            routine_in<T, U>(scratch, "top", Options, 1, count, kept, descends, at(values),
                             at(indices), at(src), at(src_indices));
            return;
        }
    }
    routine_in<T, U>(scratch, "rank", Options, 1, count, kept, descends, at(values), at(indices),
                     at(src), at(src_indices));
}

} // namespace ascsim

namespace AscendC {

/* The results are sorted even where the configuration does not ask for it. */
template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig &config = defaultTopKConfig>
__aicore__ inline void TopK(const LocalTensor<T> &values, const LocalTensor<int32_t> &indices,
                            const LocalTensor<T> &src, const LocalTensor<int32_t> &srcIndices,
                            const LocalTensor<bool> &finished, const ascsim::Scratch &scratch,
                            int32_t k, const TopkTiling &, const TopKInfo &info,
                            bool isLargest = true)
{
    using namespace ascsim;
    constexpr bool is_small = topkMode == TopKMode::TOPK_NSMALL;
    constexpr bool merges = config.algo == TopKAlgo::MERGE_SORT;
    constexpr unsigned options = writes_indices | isInitIndex * reads_indices;
    uint32_t rows = info.outter, inner = info.inner;
    uint32_t value_pitch = is_small ? k : AlignUp(k, per_block<T>);
    uint32_t index_pitch = is_small ? k : AlignUp(k, per_block<int32_t>);
    if (k < 1 || k > info.inner || (merges && (inner % sort_run != 0 || inner > most_sorted)) ||
        (is_small && inner != sort_run)) {
        refuse_call(
            "TopK cannot take {} of {}: a row has 32, 64... 4096 elements, or in small mode 32", k,
            inner);
    } else if constexpr (merges) {
        ASCSIM_ONLY(TopK, T, half, float);
        if constexpr (is_small)
            scalar_turn_on_a2();
        routine_in<T, int32_t>(scratch, "top", options | is_small * has_short_rows, rows, inner, k,
                               isLargest, at(values), at(indices), at(src), at(srcIndices));
        for (uint32_t row = 0; isHasfinish && !is_small && row < rows; row++)
            if (finished.GetValue(row))
                fill_with(indices[row * index_pitch], k, info.n);
    } else {
        static_assert(!isHasfinish, "RADIX_SELECT takes no finish flags");
        bool descends =
            config.order == TopKOrder::UNSET ? isLargest : config.order == TopKOrder::LARGEST;
        for (uint32_t row = 0; row < rows; row++)
            sort_row<options>(values[row * value_pitch], indices[row * index_pitch],
                              src[row * inner], srcIndices[is_small ? row * inner : 0], scratch,
                              info.n, k, descends);
    }
}

template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL, const TopKConfig &config = defaultTopKConfig>
__aicore__ inline void TopK(const LocalTensor<T> &values, const LocalTensor<int32_t> &indices,
                            const LocalTensor<T> &src, const LocalTensor<int32_t> &srcIndices,
                            const LocalTensor<bool> &finished, int32_t k, const TopkTiling &tiling,
                            const TopKInfo &info, bool isLargest = true)
{
    TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode, config>(
        values, indices, src, srcIndices, finished, ascsim::free_stack(), k, tiling, info,
        isLargest);
}

#if ASCSIM_950
template <typename T, typename U, bool isReuseSource = false,
          const SortConfig &config = DEFAULT_SORT_CONFIG>
__aicore__ inline void Sort(const LocalTensor<T> &dst, const LocalTensor<U> &indices,
                            const LocalTensor<T> &src, const LocalTensor<U> &srcIndices,
                            const ascsim::Scratch &scratch, uint32_t count)
{
    ascsim::sort_row<ascsim::writes_indices | ascsim::reads_indices>(
        dst, indices, src, srcIndices, scratch, count, count, config.isDescend);
}

template <typename T, typename U, bool isReuseSource = false,
          const SortConfig &config = DEFAULT_SORT_CONFIG>
__aicore__ inline void Sort(const LocalTensor<T> &dst, const LocalTensor<U> &indices,
                            const LocalTensor<T> &src, const LocalTensor<U> &srcIndices,
                            uint32_t count)
{
    Sort<T, U, isReuseSource, config>(dst, indices, src, srcIndices, ascsim::free_stack(), count);
}

template <typename T, bool isReuseSource = false, const SortConfig &config = DEFAULT_SORT_CONFIG>
__aicore__ inline void Sort(const LocalTensor<T> &dst, const LocalTensor<uint32_t> &indices,
                            const LocalTensor<T> &src, const ascsim::Scratch &scratch,
                            uint32_t count)
{
    ascsim::sort_row<ascsim::writes_indices>(dst, indices, src, {}, scratch, count, count,
                                             config.isDescend);
}

template <typename T, bool isReuseSource = false, const SortConfig &config = DEFAULT_SORT_CONFIG>
__aicore__ inline void Sort(const LocalTensor<T> &dst, const LocalTensor<uint32_t> &indices,
                            const LocalTensor<T> &src, uint32_t count)
{
    Sort<T, isReuseSource, config>(dst, indices, src, ascsim::free_stack(), count);
}

template <typename T, bool isReuseSource = false, const SortConfig &config = DEFAULT_SORT_CONFIG>
__aicore__ inline void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                            const ascsim::Scratch &scratch, uint32_t count)
{
    ascsim::sort_row<0, T, uint32_t>(dst, {}, src, {}, scratch, count, count, config.isDescend);
}

template <typename T, bool isReuseSource = false, const SortConfig &config = DEFAULT_SORT_CONFIG>
__aicore__ inline void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count)
{
    Sort<T, isReuseSource, config>(dst, src, ascsim::free_stack(), count);
}
#endif

} // namespace AscendC

#endif

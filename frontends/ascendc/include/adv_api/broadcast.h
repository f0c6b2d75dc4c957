/* broadcast.h - calls that make more elements of few: Broadcast, Arange, Fill and Pad; and UnPad.
 */
#ifndef ASCSIM_ADV_API_BROADCAST_H
#define ASCSIM_ADV_API_BROADCAST_H

#include "../basic_api/initialize.h"
#include "row_operands.h"

namespace AscendC {

struct BroadcastTiling {
    uint32_t oriRank, rank, dstSize, srcSize, loopNum = 0;
    uint32_t oriSrcShape[9], oriDstShape[9], dstShape[9], dstStride[9], srcStride[10];
};

struct PadParams {
    constexpr PadParams() {}
    constexpr PadParams(uint16_t left, uint16_t right, int32_t value)
        : leftPad(left), rightPad(right), padValue(value)
    {}

    uint16_t leftPad = 0, rightPad = 0;
    int32_t padValue = 0;
};

struct UnPadParams {
    constexpr UnPadParams() {}
    constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

    uint16_t leftPad = 0, rightPad = 0;
};

} // namespace AscendC

namespace ascsim {

__aicore__ inline bool broadcasts(uint32_t dst, uint32_t src)
{
    if (src != dst && src != 1)
        refuse_call("an axis of {} cannot be broadcast to {}", src, dst);
    return src == dst || src == 1;
}

} // namespace ascsim

namespace AscendC {

/* Neighbouring axes that both repeat, or both do not, become one. */
template <typename T, int constRank = -1, uint32_t *constDstShape = nullptr,
          uint32_t *constSrcShape = nullptr>
__aicore__ inline void GetBroadcastTilingInfo(uint32_t rank, const uint32_t *dstShape,
                                              const uint32_t *srcShape, bool srcInnerPad,
                                              BroadcastTiling &t)
{
    static_assert(ascsim::on_950 || !sizeof(T), "only the 950 broadcasts with a tiling");
    t.oriRank = rank;
    t.rank = 0;
    t.dstSize = t.srcSize = 1;
    if (rank < 1 || rank > 9) {
        ascsim::refuse_call("Broadcast takes 1 to 9 axes, not {}", rank);
        rank = t.dstSize = 0;
    }
    for (uint32_t i = rank; i-- > 0;) {
        bool repeats = srcShape[i] != dstShape[i];
        t.oriDstShape[i] = dstShape[i];
        t.oriSrcShape[i] = srcShape[i];
        if (!ascsim::broadcasts(dstShape[i], srcShape[i]) || dstShape[i] == 1)
            continue;
        if (t.rank == 0 || repeats != (t.srcStride[t.rank - 1] == 0)) {
            t.dstShape[t.rank] = 1;
            t.dstStride[t.rank] = t.dstSize;
            t.srcStride[t.rank++] = repeats ? 0 : t.srcSize;
        }
        t.dstShape[t.rank - 1] *= dstShape[i];
        t.dstSize *= dstShape[i];
        t.srcSize *= srcShape[i];
    }
    for (; t.rank < 2; t.rank++) {
        t.dstShape[t.rank] = 1;
        t.dstStride[t.rank] = t.srcStride[t.rank] = 0;
    }
}

/* The tiling has the innermost axis first. */
template <typename T, int constRank = -1, uint32_t *constDstShape = nullptr,
          uint32_t *constSrcShape = nullptr, bool constSrcInnerPad = false>
__aicore__ inline void Broadcast(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const uint32_t *dstShape, const uint32_t *srcShape,
                                 const BroadcastTiling *t)
{
    for (uint32_t to = 0; to < t->dstSize; to += t->dstShape[0] * t->dstShape[1]) {
        uint32_t from = 0;
        for (uint32_t i = 2; i < t->rank; i++)
            from += to / t->dstStride[i] % t->dstShape[i] * t->srcStride[i];
        ascsim::move_rows({}, t->dstShape[1], t->dstShape[0], dst, {to, t->dstStride[1]}, src,
                          {from, t->srcStride[1], t->srcStride[0]});
    }
}

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
__aicore__ inline void Broadcast(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const uint32_t dstShape[dim], const uint32_t srcShape[dim],
                                 const ascsim::Scratch &scratch)
{
    static_assert(dim >= 1 && dim <= (ascsim::on_950 ? 9 : 2),
                  "Broadcast takes 1 or 2 axes on A2, and up to 9 on the 950");
    static_assert(ascsim::on_950 || sizeof(T) <= 4, "only the 950 broadcasts 64-bit elements");
    if constexpr (dim > 2) {
        BroadcastTiling tiling;
        GetBroadcastTilingInfo<T>(dim, dstShape, srcShape, false, tiling);
        Broadcast<T>(dst, src, dstShape, srcShape, &tiling);
    } else if ASCEND_IS_AIV {
        uint32_t rows = dim == 2 ? dstShape[0] : 1, columns = dstShape[dim - 1];
        uint32_t srcRows = dim == 2 ? srcShape[0] : 1, srcColumns = srcShape[dim - 1];
        if (rows * columns == srcRows * srcColumns) {
            columns = srcColumns = rows * columns;
            rows = srcRows = 1;
        }
        if (!ascsim::broadcasts(rows, srcRows) || !ascsim::broadcasts(columns, srcColumns))
            return;
        if (!ascsim::on_950 && srcRows * srcColumns == 1 && rows * columns != 1) {
            ascsim::hand_over<HardEvent::V_S>();
            T value = src.GetValue(0);
            ascsim::hand_over<HardEvent::S_V>();
            ascsim::fill_with(dst, rows * columns, value);
        } else {
            ascsim::routine_in<ascsim::word_for<T>>(scratch, "broadcast", rows, columns, srcRows,
                                                    srcColumns, ascsim::at(dst), ascsim::at(src));
        }
    }
}

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>
__aicore__ inline void Broadcast(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const uint32_t dstShape[dim], const uint32_t srcShape[dim])
{
    Broadcast<T, dim, axis>(dst, src, dstShape, srcShape, ascsim::free_stack());
}

template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false, typename... Scratch>
__aicore__ inline void BroadCast(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const uint32_t dstShape[dim], const uint32_t srcShape[dim],
                                 const Scratch &...scratch)
{
    Broadcast<T, dim, axis>(dst, src, dstShape, srcShape, scratch...);
}

/* On A2 the scalar unit writes the first block, as in the vendor's library. */
template <typename T>
__aicore__ inline void Arange(const LocalTensor<T> &dst, T first, T step, int32_t count)
{
    ASCSIM_ONLY(Arange, T, half, float, int16_t, int32_t ASCSIM_OR_950(int64_t));
    if constexpr (!ascsim::on_950 && ascsim::on_vector) {
        using Wide = std::conditional_t<ascsim::is_any<T, half, float>, float, int64_t>;
        constexpr int32_t each = ascsim::per_block<T>;
        if (count <= each)
            ascsim::hand_over<HardEvent::V_S>();
        for (int32_t i = 0; i < count && i < each; i++)
            dst.SetValue(i, Wide(first) + Wide(step) * i);
        ascsim::hand_over<HardEvent::S_V>();
    }
    if (count > 0)
        ascsim::routine<T>("progression", count, ascsim::at(dst), ascsim::to_bits(first),
                           ascsim::to_bits(step));
}

template <typename T>
__aicore__ inline void ArithProgression(const LocalTensor<T> &dst, T first, T step, int32_t count)
{
    Arange(dst, first, step, count);
}

template <typename T> __aicore__ inline void Fill(GlobalTensor<T> &dst, uint64_t count, T value)
{
    InitGlobalMemory(dst, count, value);
}

template <typename T>
__aicore__ inline void Pad(const LocalTensor<T> &dst, const LocalTensor<T> &src, const PadParams &p,
                           const ascsim::Scratch &scratch, const PadTiling &t)
{
    ASCSIM_ONLY(Pad, T, half, float, int16_t, uint16_t, int32_t, uint32_t);
    bool is_aligned = t.srcWidth % ascsim::per_block<T> == 0;
    uint32_t padded = AlignUp(t.srcWidth, ascsim::per_block<T>);
    uint32_t used = is_aligned ? t.srcOriWidth : p.leftPad + t.srcWidth;
    if (used + p.rightPad > padded || used + ascsim::per_block<T> < padded)
        ascsim::refuse_call(
            "Pad can only fill the last block of a row of {}, not columns {} up to {}", padded,
            used, used + p.rightPad);
    else
        ascsim::routine_in<T>(scratch, "pad", t.srcHeight, t.srcWidth, ascsim::at(dst),
                              ascsim::at(src), used, p.leftPad, p.rightPad,
                              ascsim::to_bits(T(p.padValue)));
}

template <typename T>
__aicore__ inline void Pad(const LocalTensor<T> &dst, const LocalTensor<T> &src, const PadParams &p,
                           const PadTiling &tiling)
{
    Pad(dst, src, p, ascsim::free_stack(), tiling);
}

/* leftPad has no effect in the vendor's library either. */
template <typename T>
__aicore__ inline void UnPad(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                             const UnPadParams &p, const UnPadTiling &t)
{
    ASCSIM_ONLY(UnPad, T, half, float, int16_t, uint16_t, int32_t, uint32_t);
    if (t.srcWidth % ascsim::per_block<T> != 0 || p.rightPad > t.srcWidth)
        ascsim::refuse_call("UnPad takes rows of whole blocks, and cannot drop {} of {} columns",
                            p.rightPad, t.srcWidth);
    else
        ascsim::routine<T>("unpad", t.srcHeight, t.srcWidth - p.rightPad, ascsim::at(dst),
                           ascsim::at(src), t.srcWidth);
}

template <typename T>
__aicore__ inline void UnPad(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                             const UnPadParams &p, const ascsim::Scratch &,
                             const UnPadTiling &tiling)
{
    UnPad(dst, src, p, tiling);
}

} // namespace AscendC

#endif

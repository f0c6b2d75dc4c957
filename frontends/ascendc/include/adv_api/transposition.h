/* transposition.h - the Transpose that takes a tiling, and TransData. Both cut their tensors into
 * matrices for move_rows, and write zeros where a layout has padding. */
#ifndef ASCSIM_ADV_API_TRANSPOSITION_H
#define ASCSIM_ADV_API_TRANSPOSITION_H

#include "../basic_api/transpose.h"
#include "row_operands.h"

namespace AscendC {

template <typename T, typename U> struct TransDataParams {
    T srcLayout;
    U dstLayout;
};

} // namespace AscendC

namespace ascsim {

/* Attention heads: each of `batches` has `heads` matrices of `rows`, a multiple of 16, by `width`.
 */
struct Heads {
    static constexpr uint32_t group = 16;
    enum Layout { split_nz, split_nd, joined_nz, joined_nd, by_row_nz, by_row_nd };

    uint32_t batches, heads, rows, width;

    __aicore__ static bool is_joined(Layout layout)
    {
        return layout == joined_nz || layout == joined_nd;
    }

    /* The padded columns of all heads. */
    __aicore__ uint32_t columns(Layout layout) const
    {
        return is_joined(layout) ? AlignUp(heads * width, group) : heads * AlignUp(width, group);
    }

    __aicore__ uint32_t column_of(Layout layout, uint32_t head, uint32_t column) const
    {
        return head * (is_joined(layout) ? width : AlignUp(width, group)) + column;
    }

    __aicore__ Walk walk(Layout layout, uint32_t batch, uint32_t head, uint32_t column) const
    {
        uint32_t all = columns(layout), start = batch * rows * all,
                 at = column_of(layout, head, column);
        switch (layout) {
        case split_nz:
        case joined_nz:
            return {start + at / group * group * rows + at % group, group};
        case split_nd:
            return {start + (at - column) * rows + column, all / heads};
        case by_row_nz:
            return {start + (column / group * heads + head) * group + column % group, all};
        default:
            return {start + at, all};
        }
    }

    /* Each move stays within one group of columns of both layouts. */
    template <typename T>
    __aicore__ void move(const LocalTensor<T> &dst, Layout to, const LocalTensor<T> &src,
                         Layout from, const Scratch &scratch) const
    {
        if (width % group != 0)
            fill_with(dst, batches * rows * columns(to), T(0));
        for (uint32_t i = 0; i < batches * heads; i++)
            for (uint32_t batch = i / heads, head = i % heads, column = 0, count; column < width;
                 column += count) {
                uint32_t used = Std::max(column_of(to, head, column) % group,
                                         column_of(from, head, column) % group);
                count = Std::min(group - used, width - column);
                move_rows(scratch, rows, count, dst, walk(to, batch, head, column), src,
                          walk(from, batch, head, column));
            }
    }
};

template <typename T>
__aicore__ inline void transpose_heads(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                       const Scratch &scratch, TransposeType type,
                                       const ConfusionTransposeTiling &t)
{
    Heads heads = {t.param1, t.param2, t.param6 * Heads::group, t.param3};
    Heads::Layout to = Heads::joined_nz, from = Heads::split_nz;
    switch (type) {
    case TransposeType::TRANSPOSE_NZ2ND_0213:
    case TransposeType::TRANSPOSE_NZ2NZ_0213:
        heads.rows = t.param4;
        to = type == TransposeType::TRANSPOSE_NZ2ND_0213 ? Heads::by_row_nd : Heads::by_row_nz;
        break;
    case TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N:
        heads.rows = t.param7 * Heads::group;
        to = Heads::split_nz, from = Heads::joined_nz;
        break;
    case TransposeType::TRANSPOSE_NZ2ND_012_WITH_N:
        to = Heads::split_nd, from = Heads::joined_nz;
        break;
    case TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N:
        to = Heads::joined_nd;
        break;
    default:
        break;
    }
    heads.move(dst, to, src, from, scratch);
}

#if ASCSIM_950
/* Exchanges two of three axes, and says whether the type is one that does. */
template <typename T>
__aicore__ inline bool transpose_axes(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                      TransposeType type, uint32_t x, uint32_t y, uint32_t z)
{
    if (type == TransposeType::TRANSPOSE_ND2ND_021)
        for (uint32_t i = 0; i < x; i++)
            move_rows({}, z, y, dst, {i * y * z, y}, src, {i * y * z, 1, z});
    else if (type == TransposeType::TRANSPOSE_ND2ND_102)
        for (uint32_t i = 0; i < y; i++)
            move_rows({}, x, z, dst, {i * x * z, z}, src, {i * z, y * z});
    else if (type == TransposeType::TRANSPOSE_ND2ND_210)
        for (uint32_t i = 0; i < y; i++)
            move_rows({}, z, x, dst, {i * x, y * x}, src, {i * z, 1, y * z});
    else
        return false;
    return true;
}
#endif

} // namespace ascsim

namespace AscendC {

template <typename T>
__aicore__ inline void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const ascsim::Scratch &scratch, TransposeType type,
                                 const ConfusionTransposeTiling &t)
{
    static_assert(sizeof(T) == 2 || sizeof(T) == 4 || (ascsim::on_950 && sizeof(T) == 1),
                  "Transpose takes elements of 16 or 32 bits, and on the 950 bytes");
#if ASCSIM_950
    if (ascsim::transpose_axes(dst, src, type, t.param0, t.param1, t.param2))
        return;
    if (type == TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV)
        ascsim::op("unsupported", "TRANSPOSE_ND2NZ_WITH_INTLV");
#endif
    if (type == TransposeType::TRANSPOSE_TYPE_NONE || type > TransposeType::TRANSPOSE_ND2ND_ONLY)
        ascsim::refuse_call("Transpose with a tiling has no type {}", type);
    else if (type != TransposeType::TRANSPOSE_ND2ND_ONLY)
        ascsim::transpose_heads(dst, src, scratch, type, t);
    else if (t.param1 % 16 != 0 || t.param2 % ascsim::per_block<T> != 0)
        ascsim::refuse_call("TRANSPOSE_ND2ND_ONLY takes multiples of 16, not {} by {}", t.param1,
                            t.param2);
    else
        ascsim::routine<ascsim::word_for<T>>("transpose", t.param1, t.param2, ascsim::at(dst),
                                             ascsim::at(src), t.param2);
}

template <typename T>
__aicore__ inline void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 TransposeType type, const ConfusionTransposeTiling &tiling)
{
    Transpose(dst, src, ascsim::free_stack(), type, tiling);
}

template <typename T, typename... Rest>
__aicore__ inline void ConfusionTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                          const Rest &...rest)
{
    Transpose(dst, src, rest...);
}

/* In NCDHW each plane is padded to 16 elements. The others have 16 channels side by side. */
template <const TransDataConfig &config, typename T, typename U, typename S>
__aicore__ inline void TransData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const ascsim::Scratch &scratch, const TransDataParams<U, S> &p)
{
    ASCSIM_ONLY(TransData, T, half, bfloat16_t, int16_t, uint16_t);
    constexpr bool packs = config.srcFormat == DataFormat::NCDHW;
    constexpr DataFormat packed = packs ? config.dstFormat : config.srcFormat;
    constexpr bool is_fractal = packed == DataFormat::FRACTAL_Z_3D;
    static_assert((packs || config.dstFormat == DataFormat::NCDHW) &&
                      (is_fractal || packed == DataFormat::NDC1HWC0),
                  "TransData goes between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
    auto shape = Std::get<!packs>(Std::make_tuple(p.srcLayout.GetShape(), p.dstLayout.GetShape()));
    uint32_t n = Std::get<0>(shape), c = Std::get<1>(shape), d = Std::get<2>(shape);
    uint32_t points = Std::get<3>(shape) * Std::get<4>(shape), plane = AlignUp(points, 16);
    uint32_t groups = DivCeil(c, 16), batch = is_fractal ? AlignUp(n, 16) : n;
    uint32_t apart = is_fractal ? batch * 16 : 16;
    if (packs ? c % 16 != 0 || batch != n : plane != points)
        ascsim::fill_with(dst, packs ? batch * d * groups * points * 16 : n * c * d * plane, T(0));
    for (uint32_t i = 0; i < n * d * groups; i++) {
        uint32_t sample = i / (d * groups), slice = i % (d * groups), channel = slice % groups * 16;
        uint32_t channels = Std::min(c - channel, 16U);
        uint32_t planar = ((sample * c + channel) * d + slice / groups) * plane;
        uint32_t grouped = is_fractal ? slice * points * apart + sample * 16 : i * points * apart;
        if constexpr (packs)
            ascsim::move_rows(scratch, points, channels, dst, {grouped, apart}, src,
                              {planar, 1, d * plane});
        else
            ascsim::move_rows(scratch, channels, points, dst, {planar, d * plane}, src,
                              {grouped, 1, apart});
    }
}

template <const TransDataConfig &config, typename T, typename U, typename S>
__aicore__ inline void TransData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 const TransDataParams<U, S> &p)
{
    TransData<config>(dst, src, ascsim::free_stack(), p);
}

} // namespace AscendC

#endif

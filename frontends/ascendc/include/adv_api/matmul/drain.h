/* drain.h - takes one tile of the result out of L0C, to its place in C. */
#ifndef ASCSIM_ADV_API_MATMUL_DRAIN_H
#define ASCSIM_ADV_API_MATMUL_DRAIN_H

#include "job.h"

namespace ascsim::mm {

/* A tile of C, in elements. */
struct Tile {
    uint32_t row, column, rows, columns;
};

/* The mode with one scale; that with a scale for each column is the next. */
template <typename In, typename Sum, typename Out> constexpr QuantMode_t scaling()
{
    constexpr bool integers = __is_same(Sum, int32_t);
    if (is_any<Out, int8_t, uint8_t>)
        return integers ? REQ8 : QF322B8_PRE;
    if (integers && __is_same(Out, half))
        return DEQF16;
#if ASCSIM_950
    if (integers)
        return __is_same(Out, bfloat16_t) ? QS322BF16_PRE : NoQuant;
    if (sizeof(Out) == 1)
        return __is_same(Out, hifloat8_t) ? QF322HIF8_PRE : QF322FP8_PRE;
    if (sizeof(In) == 1)
        return sizeof(Out) == 4       ? QF322F32_PRE
               : __is_same(Out, half) ? QF322F16_PRE
                                      : QF322BF16_PRE;
#endif
    return NoQuant;
}

template <typename T> struct TileDrain {
    using Sum = typename T::Sum;
    using Out = typename T::Out;
    static constexpr CubeFormat format = T::C::format;
    static constexpr bool to_nz = format == CubeFormat::NZ,
                          to_dn = format == CubeFormat::COLUMN_MAJOR;
    static constexpr bool splits_channels = to_nz && T::config.isEnableChannelSplit;
    static constexpr uint32_t group = splits_channels ? side / 2 : square<Out>; /* columns, in NZ */
    static constexpr QuantMode_t scaled = scaling<typename T::A::T, Sum, Out>();
    static constexpr QuantMode_t cast = !__is_same(Sum, float)       ? NoQuant
                                        : __is_same(Out, half)       ? F322F16
                                        : __is_same(Out, bfloat16_t) ? F322BF16
                                                                     : NoQuant;
    static constexpr FixpipeConfig layout = {to_nz   ? CO2Layout::NZ
                                             : to_dn ? CO2Layout::COLUMN_MAJOR
                                                     : CO2Layout::ROW_MAJOR,
                                             on_950 &&PhyPosIsUB(T::C::pos)};
    /* On the 950, whether each vector core gets half of the rows (1) or of the columns (2). */
    static constexpr uint8_t ub_halves = !on_950 || !PhyPosIsUB(T::C::pos) ? 0
                                         : T::policy == Policy::split_n
                                             ? 2
                                             : T::policy == Policy::split_m || T::paired;

    const Job &job;
    Target target;
    Tile tile;
    uint32_t all_rows, all_columns;
    uint64_t sums, scales_buffer;
    bool unit_flag;
    uint8_t subblock;
    uint32_t row_index, column_index; /* of the tile */

    static constexpr uint32_t padded(uint32_t columns)
    {
        return format == CubeFormat::ND_ALIGN ? AlignUp(columns, per_block<Out>) : columns;
    }

    /* C may go to GM although its type says UB. */
    __aicore__ uint8_t halves() const { return target.position == TPosition::GM ? 0 : ub_halves; }

    /* Elements from one row, column or column group to the next. */
    __aicore__ uint32_t pitch() const
    {
        if constexpr (to_nz)
            return group * (target.sequential ? AlignUp(tile.rows, side)
                            : splits_channels ? AlignUp(all_rows, side)
                                              : all_rows);
        if constexpr (to_dn)
            return target.sequential ? tile.rows : all_rows;
        return padded(target.sequential ? tile.columns : all_columns) >> (halves() == 2);
    }

    __aicore__ uint64_t address() const
    {
        uint64_t row = tile.row >> (halves() == 1), column = tile.column >> (halves() == 2);
        uint64_t offset = to_nz   ? column / group * pitch() + row * group
                          : to_dn ? column * pitch() + row
                                  : row * pitch() + column;
        return target.address + (target.sequential ? 0 : offset * sizeof(Out));
    }

    __aicore__ QuantMode_t mode() const
    {
        if (scaled == NoQuant || job.quant_kind == Quant::none)
            return cast;
        return QuantMode_t(scaled + (job.quant_kind != Quant::scalar));
    }

    /* The scales of this tile's columns, in L1. */
    __aicore__ uint64_t fetch_scales() const
    {
        uint64_t first = job.quant + tile.column * sizeof(uint64_t);
        if (job.quant_kind == Quant::in_l1)
            return first;
        hand_over<HardEvent::FIX_MTE2>();
        copy_rows<uint32_t>({scales_buffer, 1}, first, 1, 2 * tile.columns, 2 * tile.columns);
        hand_over<HardEvent::MTE2_FIX>();
        return scales_buffer;
    }

    __aicore__ auto params() const
    {
#if ASCSIM_950
        FixpipeParamsArch3510<layout.format> p;
        p.dstStride = pitch();
        p.dualDstCtl = halves();
        p.subBlockId = halves() ? 0 : subblock;
        if constexpr (to_dn)
            p.params = {1, 0, 0, 1};
#else
        FixpipeParamsV220 p;
        p.dstStride = to_nz ? pitch() / per_block<Out> : pitch();
#endif
        p.nSize = to_nz ? AlignUp(tile.columns, Std::min(group, side)) : padded(tile.columns);
        p.mSize = AlignUp(tile.rows, halves() == 1 ? 2 : 1);
        p.srcStride = AlignUp(tile.rows, side);
        p.quantPre = mode();
        p.deqScalar = job.quant;
        p.reluEn = T::config.enableRelu;
        p.unitFlag = unit_flag ? 3 : 0;
        p.isChannelSplit = splits_channels;
        return p;
    }

    template <typename Tensor> __aicore__ void write(const Tensor &dst) const
    {
        LocalTensor<Sum> src = local_at<Sum>(sums, TPosition::CO1);
        if (scaled != NoQuant && scales_by_column(mode()))
            Fixpipe<Out, Sum, layout>(dst, src, local_at<uint64_t>(fetch_scales(), TPosition::C1),
                                      params());
        else
            Fixpipe<Out, Sum, layout>(dst, src, params());
    }

    __aicore__ void call_back(UserWords words) const
    {
        DataCopyOutParams p;
        p.cBurstNum = DivCeil(tile.columns, side);
        p.burstLen = tile.rows * side * sizeof(Sum) / block;
        p.dstStride = to_nz ? pitch() / per_block<Out> : pitch();
        p.oriNSize = to_nz ? 0 : tile.columns;
        p.enUnitFlag = unit_flag;
        p.curM = row_index, p.curN = column_index;
        p.quantMode = scaled == NoQuant ? NoQuant : mode();
        p.quantScalar = job.quant;
        if (scales_by_column(mode()))
            p.cbufWorkspaceAddr = uint32_t(fetch_scales());
        T::Callbacks::DataCopyOutPtr((__gm__ void *)address(),
                                     local_at<int8_t>(sums, TPosition::CO1), &p, words.info,
                                     words.data);
    }

    __aicore__ void set_atomic() const
    {
        if constexpr (is_any<Out, float, half, bfloat16_t, int32_t, int16_t, int8_t>) {
            if (target.atomic == 1)
                SetAtomicAdd<Out>();
            else if (target.atomic == 2)
                SetAtomicMax<Out>();
            else if (target.atomic == 3)
                SetAtomicMin<Out>();
        }
    }

    __aicore__ void run(UserWords words) const
    {
        if constexpr (PhyPosIsL1(T::C::pos) || (on_950 && PhyPosIsUB(T::C::pos))) {
            if (target.position != TPosition::GM)
                return write(local_at<Out>(address(), target.position));
        } else if (target.position != TPosition::GM) {
            op("trap", Rule::illegal_operand, "this Matmul cannot write C to a local tensor");
        }
        set_atomic();
        if constexpr (T::Callbacks::DataCopyOutPtr != nullptr)
            call_back(words);
        else
            write(global_at<Out>(address()));
        if (target.atomic)
            set_atomic_none();
    }
};

} // namespace ascsim::mm

#endif

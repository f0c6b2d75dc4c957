/* fixpipe.h - taking results out of L0C: Fixpipe, and the DataCopy that leaves the mode registers
 * and barriers to the user. Vector cores skip it all. */
#ifndef ASCSIM_BASIC_API_FIXPIPE_H
#define ASCSIM_BASIC_API_FIXPIPE_H

#include "cube.h"
#include "flags.h"

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

struct FixpipeConfig {
    /* The last option is for other chips. */
    constexpr FixpipeConfig(CO2Layout format, bool isToUB = false, bool = false)
        : format(format), isToUB(isToUB)
    {}

    CO2Layout format;
    bool isToUB;
};

inline constexpr FixpipeConfig CFG_NZ = CO2Layout::NZ, CFG_ROW_MAJOR = CO2Layout::ROW_MAJOR;
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = CO2Layout::COLUMN_MAJOR;

struct FixpipeParamsV220 {
    constexpr FixpipeParamsV220() {}

    constexpr FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t srcStride, uint32_t dstStride,
                                bool relu)
        : nSize(n), mSize(m), srcStride(srcStride), dstStride(dstStride), reluEn(relu)
    {}

    constexpr FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t srcStride, uint32_t dstStride,
                                bool relu, QuantMode_t quant, int64_t scale, uint16_t matrices,
                                uint16_t srcMatrix, uint16_t dstMatrix, uint8_t unitFlag,
                                bool channelSplit = false)
        : nSize(n), mSize(m), srcStride(srcStride), dstStride(dstStride), reluEn(relu),
          quantPre(quant), deqScalar(scale), ndNum(matrices), srcNdStride(srcMatrix),
          dstNdStride(dstMatrix), unitFlag(unitFlag), isChannelSplit(channelSplit)
    {}

    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
};

using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

struct DataCopyCO12DstParams {
    constexpr DataCopyCO12DstParams() {}

    constexpr DataCopyCO12DstParams(uint16_t n, uint16_t m, uint32_t dstStride, uint16_t srcStride,
                                    QuantMode_t quant, uint8_t relu, bool channelSplit, bool nz2nd)
        : nSize(n), mSize(m), srcStride(srcStride), dstStride(dstStride), quantPre(quant),
          reluPre(relu), channelSplit(channelSplit), nz2ndEn(nz2nd)
    {}

    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0, unitFlag = 0, sid = 0;
    bool channelSplit = false, nz2ndEn = false;
    uint8_t clipReluPre = 0, eltWiseOp = 0; /* for other chips */
};

/* Mode registers */

__aicore__ inline void
SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t srcStride,
                    std::conditional_t<ascsim::on_950, uint32_t, uint16_t> dstStride)
{
    if ASCEND_IS_AIC
        ascsim::op(ascsim::on_950 ? "set_loop3_para" : "set_nd_para",
                   uint64_t(dstStride) << 32 | uint64_t(srcStride) << 16 | matrices);
}

__aicore__ inline void SetFixpipePreQuantFlag(uint64_t scale)
{
    if ASCEND_IS_AIC
        set_quant_pre(scale);
}

__aicore__ inline void SetFixPipeClipRelu(uint64_t)
{
    ASCSIM_ON_OTHER_CHIPS(SetFixPipeClipRelu);
}

template <typename T> __aicore__ inline void SetFixPipeAddr(const LocalTensor<T> &, uint16_t)
{
    ASCSIM_ON_OTHER_CHIPS(SetFixPipeAddr);
}

/* The vendor's internal names, which libraries use. */

__aicore__ inline void SetQuantPreImpl(uint64_t scale)
{
    SetFixpipePreQuantFlag(scale);
}

__aicore__ inline void SetNdParaImpl(uint64_t word)
{
    SetFixpipeNz2ndFlag(word, word >> 16, word >> 32);
}

__aicore__ inline void SetFpcImpl(uint64_t word)
{
    if ASCEND_IS_AIC
        set_fpc(word);
}

} // namespace AscendC

namespace ascsim {

template <typename Tensor> inline constexpr bool is_global = false;
template <typename T> inline constexpr bool is_global<GlobalTensor<T>> = true;

__aicore__ inline void select_tables(uint64_t relu_offset, uint64_t quant_offset, bool unit_flag)
{
    SetFpcImpl(uint64_t(unit_flag) << 63 | quant_offset / 128 << 8 | relu_offset / 64);
}

template <typename T, typename Sum>
inline constexpr bool fixpipe_converts =
    on_950 ? is_any<Sum, float, int32_t>
    : __is_same(Sum, float)
        ? is_any<T, float, half, bfloat16_t, int8_t, uint8_t>
        : __is_same(Sum, int32_t) && is_any<T, int32_t, half, int16_t, int8_t, uint8_t>;

/* From DEQF16 on, each mode with one scale is followed by its twin with one for each column. */
constexpr bool scales_by_column(QuantMode_t mode)
{
    return mode >= DEQF16 && (mode - DEQF16) % 2 == 1;
}

constexpr bool scales_by_scalar(QuantMode_t mode)
{
    return mode >= DEQF16 && !scales_by_column(mode);
}

} // namespace ascsim

namespace AscendC {

template <typename T>
__aicore__ inline void SetFixPipeConfig(const LocalTensor<T> &relu, const LocalTensor<T> &quant,
                                        bool unitFlag = false)
{
    ascsim::select_tables(relu.GetPhyAddr(), quant.GetPhyAddr(), unitFlag);
}

template <typename T, bool IsRelu = false>
__aicore__ inline void SetFixPipeConfig(const LocalTensor<T> &table, bool unitFlag = false)
{
    ascsim::select_tables(IsRelu ? table.GetPhyAddr() : 0, IsRelu ? 0 : table.GetPhyAddr(),
                          unitFlag);
}

/* The 950's instruction counts the stride of NZ in elements. */
#define ASCSIM_DRAIN(mnemonic)                                                                   \
    op<T, Sum>(mnemonic, at(dst), at(src), p.sid, p.nSize, p.mSize,                              \
               p.dstStride * (on_950 && !p.nz2ndEn ? per_block<T> : 1), p.srcStride, p.unitFlag, \
               p.quantPre, p.reluPre, p.channelSplit, p.nz2ndEn)

template <typename T, typename Sum>
__aicore__ inline void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<Sum> &src,
                                const DataCopyCO12DstParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        static_assert(fixpipe_converts<PrimT<T>, PrimT<Sum>>,
                      "no conversion out of L0C has these types");
        if (memory_of(src) == Hardware::L0C)
            ASCSIM_DRAIN("copy_matrix_cc_to_gm");
        else
            ASCSIM_NO_PATH(the fixpipe, "from L0C to GM or L1");
    }
}

template <typename T, typename Sum>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const LocalTensor<Sum> &src,
                                const DataCopyCO12DstParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        static_assert(fixpipe_converts<PrimT<T>, PrimT<Sum>>,
                      "no conversion out of L0C has these types");
        if (memory_of(src) != Hardware::L0C || memory_of(dst) != Hardware::L1)
            ASCSIM_NO_PATH(the fixpipe, "from L0C to GM or L1");
        else if (p.quantPre == NoQuant && !on_950)
            op("report", Rule::illegal_operand, "a result can go to L1 only with a quantPre mode");
        else
            ASCSIM_DRAIN("copy_matrix_cc_to_cbuf");
    }
}
#undef ASCSIM_DRAIN

} // namespace AscendC

#if !ASCSIM_950 /* whose Fixpipe is in fixpipe_950.h */

namespace ascsim {

/* The steps of one Fixpipe call. What goes to L1 is always plain NZ, whatever the layout says. */
template <typename Dst, typename Sum, CO2Layout Layout> struct Drain {
    using T = typename Dst::PrimType;
    static constexpr bool to_gm = is_global<Dst>;
    static constexpr bool to_nd = to_gm && Layout == CO2Layout::ROW_MAJOR;

    const Dst &dst;
    const LocalTensor<Sum> &src;
    const FixpipeParamsV220 &p;

    __aicore__ void describe_matrices() const
    {
        if constexpr (to_nd)
            SetFixpipeNz2ndFlag(p.ndNum, p.srcNdStride, p.dstNdStride);
    }

    __aicore__ void columns(uint32_t first, uint32_t count) const
    {
        DataCopyCO12DstParams copy(count, p.mSize, p.dstStride, p.srcStride, p.quantPre, p.reluEn,
                                   to_gm && p.isChannelSplit, to_nd);
        copy.unitFlag = p.unitFlag;
        uint32_t offset = to_nd ? first : first / BLOCK_CUBE * p.dstStride * per_block<T>;
        DataCopy(dst[offset], src[first * p.srcStride], copy);
    }

    __aicore__ void run() const
    {
        describe_matrices();
        if (scales_by_scalar(p.quantPre))
            SetFixpipePreQuantFlag(p.deqScalar);
        if constexpr (to_gm)
            PipeBarrier<PIPE_FIX>();
        columns(0, p.nSize);
    }

    /* The fixpipe buffer holds the scales of 256 columns. Wider results go 128 at a time. */
    __aicore__ void run(const LocalTensor<uint64_t> &scales) const
    {
        describe_matrices();
        if (!scales_by_column(p.quantPre)) {
            op("report", Rule::illegal_operand,
               "Fixpipe with a tensor of scales needs VDEQF16, VREQ8 or VQF322B8_PRE");
            return;
        }
        uint32_t step = p.nSize <= 256 ? 256 : 128;
        for (uint32_t first = 0; first < p.nSize; first += step) {
            uint32_t count = Std::min(p.nSize - first, step);
            op("copy_cbuf_to_fbuf", 0, at(scales[first]), 1,
               DivCeil(count * sizeof(uint64_t), 128));
            select_tables(0, 0, false);
            PipeBarrier<PIPE_FIX>();
            columns(first, count);
        }
    }
};

} // namespace ascsim

namespace AscendC {

/* The older parameters, which count bursts of blocks. */

struct QuantParams {
    constexpr QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0)
        : quantPre(mode), deqScalar(scale)
    {}

    QuantMode_t quantPre;
    uint64_t deqScalar;
};

struct Nz2NdParams {
    constexpr Nz2NdParams() {}

    constexpr Nz2NdParams(bool enable, uint16_t matrices, uint16_t srcMatrix, uint16_t dstMatrix,
                          uint16_t columns)
        : nz2ndEn(enable), ndNum(matrices), srcNdStride(srcMatrix), dstNdStride(dstMatrix),
          originalNSize(columns)
    {}

    bool nz2ndEn = false;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
};

template <typename T = int32_t> struct FixpipeParams {
    constexpr FixpipeParams() {}

    constexpr FixpipeParams(uint16_t bursts, uint16_t length, uint16_t srcGap, uint32_t dstGap)
        : cburstNum(bursts), burstLen(length), srcStride(srcGap), dstStride(dstGap)
    {}

    uint16_t cburstNum = 1, burstLen = 1, srcStride = 0;
    uint32_t dstStride = 0;
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;
};

} // namespace AscendC

namespace ascsim {

template <typename Dst, typename Sum, typename... Scales>
__aicore__ inline void drain_bursts(const Dst &dst, const LocalTensor<Sum> &src,
                                    const FixpipeParams<PrimT<Sum>> &old, const Scales &...scales)
{
    const Nz2NdParams &nd = old.nz2ndParams;
    uint16_t rows = old.burstLen / 2;
    uint32_t written = old.burstLen * sizeof(typename Dst::PrimType) / sizeof(PrimT<Sum>);
    FixpipeParamsV220 p(nd.nz2ndEn ? nd.originalNSize : old.cburstNum * BLOCK_CUBE, rows,
                        old.srcStride * BLOCK_CUBE + AlignUp(rows, BLOCK_CUBE),
                        old.dstStride + (nd.nz2ndEn ? 0 : written), old.reluEn,
                        old.quantParams.quantPre, old.quantParams.deqScalar, nd.ndNum,
                        nd.srcNdStride, nd.dstNdStride, old.unitFlag);
    if (nd.nz2ndEn)
        Drain<Dst, Sum, CO2Layout::ROW_MAJOR>{dst, src, p}.run(scales...);
    else
        Drain<Dst, Sum, CO2Layout::NZ>{dst, src, p}.run(scales...);
}

} // namespace ascsim

namespace AscendC {

#define ASCSIM_FIXPIPE(Tensor)                                                                    \
    template <typename T, typename Sum, const FixpipeConfig &Config = CFG_ROW_MAJOR>              \
    __aicore__ inline void Fixpipe(const Tensor<T> &dst, const LocalTensor<Sum> &src,             \
                                   const FixpipeParamsV220 &p)                                    \
    {                                                                                             \
        if ASCEND_IS_AIC                                                                          \
            ascsim::Drain<Tensor<T>, Sum, Config.format>{dst, src, p}.run();                      \
    }                                                                                             \
    template <typename T, typename Sum, const FixpipeConfig &Config = CFG_ROW_MAJOR,              \
              typename Scale = uint64_t>                                                          \
    __aicore__ inline void Fixpipe(const Tensor<T> &dst, const LocalTensor<Sum> &src,             \
                                   const LocalTensor<Scale> &scales, const FixpipeParamsV220 &p)  \
    {                                                                                             \
        if ASCEND_IS_AIC                                                                          \
            ascsim::Drain<Tensor<T>, Sum, Config.format>{dst, src, p}.run(ascsim::plain(scales)); \
    }                                                                                             \
    template <typename T, typename Sum, typename U = PrimT<Sum>>                                  \
    __aicore__ inline void Fixpipe(const Tensor<T> &dst, const LocalTensor<Sum> &src,             \
                                   const FixpipeParams<U> &p)                                     \
    {                                                                                             \
        if ASCEND_IS_AIC                                                                          \
            ascsim::drain_bursts(dst, src, p);                                                    \
    }                                                                                             \
    template <typename T, typename Sum, typename Scale, typename U = PrimT<Sum>>                  \
    __aicore__ inline void Fixpipe(const Tensor<T> &dst, const LocalTensor<Sum> &src,             \
                                   const LocalTensor<Scale> &scales, const FixpipeParams<U> &p)   \
    {                                                                                             \
        if ASCEND_IS_AIC                                                                          \
            ascsim::drain_bursts(dst, src, p, ascsim::plain(scales));                             \
    }
ASCSIM_FIXPIPE(GlobalTensor)
ASCSIM_FIXPIPE(LocalTensor)
#undef ASCSIM_FIXPIPE

} // namespace AscendC

#endif
#endif

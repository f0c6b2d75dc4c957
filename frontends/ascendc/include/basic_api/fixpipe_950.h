/* fixpipe_950.h - Fixpipe on the 950, which also writes DN, and to UB. Vector cores skip it. */
#ifndef ASCSIM_BASIC_API_FIXPIPE_950_H
#define ASCSIM_BASIC_API_FIXPIPE_950_H

#include "fixpipe.h"

namespace AscendC {

struct Nz2NdParams {
    constexpr Nz2NdParams() {}

    constexpr Nz2NdParams(uint16_t matrices, uint16_t srcMatrix, uint32_t dstMatrix)
        : ndNum(matrices), srcNdStride(srcMatrix), dstNdStride(dstMatrix)
    {}

    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
    constexpr Nz2DnParams() {}

    constexpr Nz2DnParams(uint16_t matrices, uint16_t srcMatrix, uint32_t dstMatrix,
                          uint16_t srcRow)
        : dnNum(matrices), srcNzMatrixStride(srcMatrix), dstDnMatrixStride(dstMatrix),
          srcNzC0Stride(srcRow)
    {}

    uint16_t dnNum = 1, srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;
};

/* The stride of an NZ result counts elements. */
template <CO2Layout Layout = CO2Layout::ROW_MAJOR> struct FixpipeParamsArch3510 {
    constexpr FixpipeParamsArch3510() {}

    constexpr FixpipeParamsArch3510(uint16_t n, uint16_t m, uint16_t srcStride, uint32_t dstStride)
        : nSize(n), mSize(m), srcStride(srcStride), dstStride(dstStride)
    {}

    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    bool reluEn = false;
    uint8_t unitFlag = 0, dualDstCtl = 0;
    bool subBlockId = false;
    std::conditional_t<Layout == CO2Layout::COLUMN_MAJOR, Nz2DnParams,
                       std::conditional_t<Layout == CO2Layout::NZ, uint8_t, Nz2NdParams>>
        params = {};
    bool isChannelSplit = false;

    /* For other chips. */
    ReluMode preReluMode = ReluMode::NO_RELU;
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    uint64_t reluScalar = 0, vectorRelu = 0;
};

template <CO2Layout Layout = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<Layout> {
    using FixpipeParamsArch3510<Layout>::FixpipeParamsArch3510;
};

} // namespace AscendC

namespace ascsim {

template <CO2Layout Layout>
__aicore__ inline FixpipeParamsArch3510<Layout> for_950(const FixpipeParamsArch3510<Layout> &p)
{
    return p;
}

/* The vendor's library passes A2's numbers on as they are, although some units differ. */
template <CO2Layout Layout>
__aicore__ inline FixpipeParamsArch3510<Layout> for_950(const FixpipeParamsV220 &old)
{
    static_assert(Layout != CO2Layout::COLUMN_MAJOR, "DN needs FixpipeParamsArch3510");
    FixpipeParamsArch3510<Layout> p(old.nSize, old.mSize, old.srcStride, old.dstStride);
    p.quantPre = old.quantPre;
    p.deqScalar = old.deqScalar;
    p.reluEn = old.reluEn;
    p.unitFlag = old.unitFlag;
    p.isChannelSplit = old.isChannelSplit;
    if constexpr (Layout == CO2Layout::ROW_MAJOR)
        p.params = {old.ndNum, old.srcNdStride, old.dstNdStride};
    return p;
}

/* With the 950's parameters, the vendor's library takes the memory of a local dst from the config
 * and not from the tensor. */
template <const FixpipeConfig &Config, typename Params, typename Dst>
__aicore__ inline void check_destination(const Dst &dst)
{
    if (is_global<Dst> || std::is_base_of_v<FixpipeParamsV220, Params>)
        return;
    if (memory_of(dst) == Hardware::UB && !Config.isToUB)
        op("report", Rule::illegal_operand,
           "Fixpipe to a tensor in UB needs a FixpipeConfig with isToUB, or it writes L1");
    if (memory_of(dst) == Hardware::L1 && Config.isToUB)
        op("report", Rule::illegal_operand,
           "Fixpipe to a tensor in L1 needs a FixpipeConfig without isToUB, or it writes UB");
}

/* The steps of one Fixpipe call. */
template <typename Dst, typename Sum, CO2Layout Layout> struct Drain {
    using T = typename Dst::PrimType;
    static constexpr bool to_nd = Layout == CO2Layout::ROW_MAJOR;
    static constexpr bool to_dn = Layout == CO2Layout::COLUMN_MAJOR;

    const Dst &dst;
    const LocalTensor<Sum> &src;
    FixpipeParamsArch3510<Layout> p;

    __aicore__ void describe_matrices() const
    {
        if constexpr (to_nd) {
            SetFixpipeNz2ndFlag(p.params.ndNum, p.params.srcNdStride, p.params.dstNdStride);
        } else if constexpr (to_dn) {
            SetFixpipeNz2ndFlag(p.params.dnNum, p.params.srcNzMatrixStride,
                                p.params.dstDnMatrixStride);
            set_channel_para(uint64_t(p.params.srcNzC0Stride) << 48);
        }
    }

    __aicore__ void columns(uint32_t first, uint32_t count) const
    {
        uint32_t offset = to_nd ? first : (to_dn ? first : first / BLOCK_CUBE) * p.dstStride;
        auto issue = [&](const char *mnemonic, bool split, uint8_t dual, bool subblock) {
            op<T, Sum>(mnemonic, at(dst[offset]), at(src[first * p.srcStride]), 0, count, p.mSize,
                       p.dstStride, p.srcStride, p.unitFlag, p.quantPre, p.reluEn, split, to_nd,
                       to_dn, dual, subblock);
        };
        PipeBarrier<PIPE_FIX>();
        if (memory_of(src) != Hardware::L0C)
            ASCSIM_NO_PATH(Fixpipe, "from L0C");
        else if constexpr (is_global<Dst>)
            issue("copy_matrix_cc_to_gm", p.isChannelSplit, 0, 0);
        else if (memory_of(dst) == Hardware::L1)
            issue("copy_matrix_cc_to_cbuf", false, 0, 0);
        else if (memory_of(dst) == Hardware::UB)
            issue("copy_matrix_cc_to_ub", false, p.dualDstCtl, p.subBlockId);
        else
            ASCSIM_NO_PATH(Fixpipe, "to GM, L1 or UB");
    }

    __aicore__ void run() const
    {
        describe_matrices();
        if (scales_by_scalar(p.quantPre))
            SetFixpipePreQuantFlag(p.deqScalar);
        columns(0, p.nSize);
    }

    /* The fixpipe buffer holds the scales of 512 columns. */
    __aicore__ void run(const LocalTensor<uint64_t> &scales) const
    {
        constexpr uint32_t step = 512;
        describe_matrices();
        if (!scales_by_column(p.quantPre)) {
            op("report", Rule::illegal_operand,
               "Fixpipe with a tensor of scales needs a quantPre that begins with V");
            return;
        }
        for (uint32_t first = 0; first < p.nSize; first += step) {
            uint32_t count = Std::min(p.nSize - first, step);
            if (first > 0)
                PipeBarrier<PIPE_FIX>();
            op("copy_cbuf_to_fbuf", 0, at(scales[first]), 1,
               2 * DivCeil(count * sizeof(uint64_t), 128));
            select_tables(0, 0, false);
            columns(first, count);
        }
    }
};

template <const FixpipeConfig &Config, typename Dst, typename Sum, typename Params,
          typename... Scales>
__aicore__ inline void drain(const Dst &dst, const LocalTensor<Sum> &src, const Params &p,
                             const Scales &...scales)
{
    if ASCEND_IS_AIC {
        check_destination<Config, Params>(dst);
        Drain<Dst, Sum, Config.format>{dst, src, for_950<Config.format>(p)}.run(scales...);
    }
}

} // namespace ascsim

namespace AscendC {

#define ASCSIM_FIXPIPE(Tensor)                                                                   \
    template <typename T, typename Sum, const FixpipeConfig &Config = CFG_ROW_MAJOR,             \
              typename Params = FixpipeParamsArch3510<Config.format>>                            \
    __aicore__ inline void Fixpipe(const Tensor<T> &dst, const LocalTensor<Sum> &src,            \
                                   const Params &p)                                              \
    {                                                                                            \
        ascsim::drain<Config>(dst, src, p);                                                      \
    }                                                                                            \
    template <typename T, typename Sum, const FixpipeConfig &Config = CFG_ROW_MAJOR,             \
              typename Scale = uint64_t, typename Params = FixpipeParamsArch3510<Config.format>> \
    __aicore__ inline void Fixpipe(const Tensor<T> &dst, const LocalTensor<Sum> &src,            \
                                   const LocalTensor<Scale> &scales, const Params &p)            \
    {                                                                                            \
        ascsim::drain<Config>(dst, src, p, ascsim::plain(scales));                               \
    }
ASCSIM_FIXPIPE(GlobalTensor)
ASCSIM_FIXPIPE(LocalTensor)
#undef ASCSIM_FIXPIPE

} // namespace AscendC

#endif

/* copy.h - DataCopy and DataCopyPad: bursts of blocks, and bursts of bytes.
 *
 * The tensors' positions choose the instruction. A core skips the paths of the other kind. */
#ifndef ASCSIM_BASIC_API_COPY_H
#define ASCSIM_BASIC_API_COPY_H

#include "tensor.h"

namespace AscendC {

/* What the parameter structures call strides are gaps, from the end of a burst to the next. */
struct DataCopyParams {
    constexpr DataCopyParams() {}

    constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t srcGap, uint16_t dstGap)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap)
    {}

    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0, srcGap;
    };
    union {
        uint16_t dstStride = 0, dstGap;
    };
};

struct DataCopyExtParams {
    using Gap = std::conditional_t<ascsim::on_950, int64_t, uint32_t>;

    constexpr DataCopyExtParams() {}

    constexpr DataCopyExtParams(uint16_t count, uint32_t length, Gap srcGap, Gap dstGap,
                                uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap), rsv(reserved)
    {}

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Gap srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
};

/* The 950 can pack the bursts of DataCopyPad in UB, and pad only the last. */
enum class PaddingMode : uint8_t { Normal, Compact };

template <typename T> struct DataCopyPadExtParams {
    constexpr DataCopyPadExtParams() {}

    constexpr DataCopyPadExtParams(bool isPad, uint8_t left, uint8_t right, T value)
        : isPad(isPad), leftPadding(left), rightPadding(right), paddingValue(value)
    {}

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue = {};
};

/* Here the value is given as its bits. */
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE,
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

/* For paths of older chips. Between GM, UB and L1 it has no effect. */
struct DataCopyEnhancedParams {
    constexpr DataCopyEnhancedParams() {}

    constexpr DataCopyEnhancedParams(BlockMode blocks, DeqScale scale, uint64_t factor,
                                     uint8_t storeMode, bool relu, pad_t padding, uint64_t padWith)
        : blockMode(blocks), deqScale(scale), deqValue(factor), sidStoreMode(storeMode),
          isRelu(relu), padMode(padding), padValue(padWith)
    {}

    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;
};

} // namespace AscendC

#define ASCSIM_BURSTS(p) p.blockCount, p.blockLen, p.srcStride, p.dstStride

namespace ascsim {

/* A vector core cannot copy from GM to L1, or on A2 reach L1 at all: it asks the Matmul library's
 * server on the cube core. */
namespace mm {
__aicore__ void copy_to_l1(uint64_t dst, uint64_t src, bool from_ub, const DataCopyParams &p);
}

/* The padded copies move a 64-bit element as two of 32. */
template <typename T> using padded_unit = bits<8 * Std::min(sizeof(PrimT<T>), sizeof(uint32_t))>;

template <typename T> inline constexpr int units_in = sizeof(PrimT<T>) == 8 ? 2 : 1;

/* The 950's copies to and from GM count bytes, and take strides where A2's take gaps. */
struct Bursts {
    uint32_t count, length;
    int64_t gm_gap, blocks_between;
    PaddingMode mode = PaddingMode::Normal;

    __aicore__ uint64_t gm_stride() const { return (length + gm_gap) & ((uint64_t(1) << 40) - 1); }

    __aicore__ uint32_t local_stride(uint32_t padding = 0) const
    {
        return mode == PaddingMode::Compact
                   ? length
                   : whole_blocks(length + padding) + blocks_between * ONE_BLK_SIZE;
    }

    template <typename T>
    __aicore__ void load(const char *mnemonic, const LocalTensor<T> &dst,
                         const GlobalTensor<T> &src, uint32_t left = 0, uint32_t right = 0,
                         bool constant_pad = true) const
    {
        if (mode == PaddingMode::Compact)
            left = right = 0;
        op<padded_unit<T>>(mnemonic, at(dst), at(src), 0, count, length, left * units_in<T>,
                           right * units_in<T>, constant_pad, gm_stride(),
                           local_stride((left + right) * sizeof(PrimT<T>)));
    }

    __aicore__ void store(uint64_t dst, uint64_t src) const
    {
        op("copy_ubuf_to_gm_align_v2", dst, src, 0, count, length, gm_stride(), local_stride());
    }
};

__aicore__ inline Bursts bursts_of_blocks(const DataCopyParams &p, bool inward)
{
    return {p.blockCount, uint32_t(p.blockLen) * ONE_BLK_SIZE,
            (inward ? p.srcStride : p.dstStride) * ONE_BLK_SIZE,
            inward ? p.dstStride : p.srcStride};
}

template <PaddingMode Mode, typename T, typename Params, typename Value>
__aicore__ inline void copy_in_padded(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                      const Params &p, const DataCopyPadExtParams<Value> &pad)
{
    static_assert(on_950 || Mode == PaddingMode::Normal, "only the 950 packs bursts");
    Bursts bursts = {p.blockCount, p.blockLen, p.srcStride, p.dstStride, Mode};
    if constexpr (on_950 && on_cube) {
        if (memory_of(dst) != Hardware::L1)
            return;
        if (pad.isPad)
            set_mov_pad_val(to_bits(pad.paddingValue));
        bursts.load("copy_gm_to_cbuf_align_v2", dst, src, pad.leftPadding, pad.rightPadding);
    } else if ASCEND_IS_AIV {
        constexpr int units = units_in<T>;
        if (pad.isPad)
            set_mov_pad_val(to_bits(pad.paddingValue));
        if (on_950 && memory_of(dst) == Hardware::L1)
            return;
        if (on_950 && memory_of(dst) == Hardware::UB)
            bursts.load("copy_gm_to_ubuf_align_v2", dst, src, pad.leftPadding, pad.rightPadding,
                        pad.isPad || pad.leftPadding || pad.rightPadding);
        else if (memory_of(dst) == Hardware::UB)
            op<padded_unit<T>>("copy_gm_to_ubuf_align", at(dst), at(src), 0, p.blockCount,
                               p.blockLen, pad.leftPadding * units, pad.rightPadding * units,
                               p.srcStride, p.dstStride);
        else
            ASCSIM_NO_PATH(DataCopyPad, "between GM and UB");
    }
}

} // namespace ascsim

namespace AscendC {

template <typename T>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                const DataCopyParams &p)
{
    using namespace ascsim;
    if (memory_of(dst) == Hardware::UB) {
        if constexpr (on_vector && on_950)
            bursts_of_blocks(p, true).load("copy_gm_to_ubuf_align_v2", dst, src);
        else if ASCEND_IS_AIV
            op("copy_gm_to_ubuf", at(dst), at(src), 0, ASCSIM_BURSTS(p));
    } else if (memory_of(dst) == Hardware::L1) {
        if constexpr (on_cube && on_950)
            bursts_of_blocks(p, true).load("copy_gm_to_cbuf_align_v2", dst, src);
        else if ASCEND_IS_AIC
            op("copy_gm_to_cbuf", at(dst), at(src), 0, ASCSIM_BURSTS(p));
        else
            mm::copy_to_l1(at(dst), at(src), false, p);
    } else {
        ASCSIM_NO_PATH(DataCopy, "from GM to a tensor allocated in UB or L1");
    }
}

template <typename T>
__aicore__ inline void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                                const DataCopyParams &p)
{
    using namespace ascsim;
    if (memory_of(src) == Hardware::UB) {
        if constexpr (on_vector && on_950)
            bursts_of_blocks(p, false).store(at(dst), at(src));
        else if ASCEND_IS_AIV
            op("copy_ubuf_to_gm", at(dst), at(src), 0, ASCSIM_BURSTS(p));
    } else if (memory_of(src) == Hardware::L1) {
        if ASCEND_IS_AIC
            ASCSIM_NOT_ON_950(src, op("copy_cbuf_to_gm", at(dst), at(src), 0, ASCSIM_BURSTS(p)));
    } else {
        ASCSIM_NO_PATH(DataCopy, "to GM from a tensor allocated in UB or L1");
    }
}

} // namespace AscendC

namespace ascsim {

/* The types differ only where 16-bit floats are widened on their way to the bias table. */
template <uint8_t Subblock, typename T, typename U>
__aicore__ inline void copy_on_chip(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                    const DataCopyParams &p)
{
    constexpr bool same = __is_same(PrimT<T>, PrimT<U>);
    constexpr int widen = !__is_same(PrimT<T>, float)                 ? 0
                          : __is_same(PrimT<U>, half)                 ? 1
                          : on_950 && __is_same(PrimT<U>, bfloat16_t) ? 2
                                                                      : 0;
    constexpr int fb_units = on_950 ? 2 : 1; /* in 128 bytes */
    Hardware to = memory_of(dst), from = memory_of(src);
    if (same && from == Hardware::UB && to == Hardware::UB) {
        if ASCEND_IS_AIV
            op("copy_ubuf_to_ubuf", at(dst), at(src), 0, ASCSIM_BURSTS(p));
    } else if (same && from == Hardware::UB && to == Hardware::L1) {
        if constexpr (on_950 && on_vector)
            op("copy_ubuf_to_cbuf", at(dst), at(src), 0, ASCSIM_BURSTS(p));
        else if ASCEND_IS_AIV
            mm::copy_to_l1(at(dst), at(src), true, p);
    } else if (on_950 && same && from == Hardware::L1 && to == Hardware::UB) {
        if ASCEND_IS_AIC
            op("copy_cbuf_to_ubuf", at(dst), at(src), Subblock, ASCSIM_BURSTS(p));
    } else if ((same || widen) && from == Hardware::L1 && to == Hardware::BIAS) {
        if ASCEND_IS_AIC
            op("copy_cbuf_to_bt", at(dst), at(src), widen, ASCSIM_BURSTS(p));
    } else if (same && from == Hardware::L1 && to == Hardware::FIXBUF) {
        if ASCEND_IS_AIC
            op("copy_cbuf_to_fbuf", at(dst), at(src), p.blockCount, p.blockLen * fb_units,
               p.srcStride, p.dstStride * fb_units);
    } else {
        ASCSIM_NO_PATH(DataCopy, "within UB, or from L1 to C2 or C2PIPE2GM, in one element type");
    }
}

/* A count is rounded down to whole blocks. That is documented, but seldom meant. */
template <typename T> __aicore__ inline uint32_t whole_blocks(uint32_t count)
{
    if (count % per_block<T> != 0)
        op("report", Rule::rounded,
           "DataCopy moves whole blocks of 32 bytes, so only {} of these {} elements; round the "
           "count up, or use DataCopyPad",
           count - count % per_block<T>, count);
    return count / per_block<T>;
}

} // namespace ascsim

namespace AscendC {

template <typename T, typename U>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                const DataCopyParams &p)
{
    ascsim::copy_on_chip<0>(dst, src, p);
}

template <typename T>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                uint32_t count)
{
    DataCopy(dst, src, DataCopyParams(1, ascsim::whole_blocks<T>(count), 0, 0));
}

template <typename T>
__aicore__ inline void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                                uint32_t count)
{
    DataCopy(dst, src, DataCopyParams(1, ascsim::whole_blocks<T>(count), 0, 0));
}

template <typename T>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                uint32_t count)
{
    Hardware to = ascsim::memory_of(dst);
    uint32_t blocks_in_unit = to == Hardware::BIAS && !ascsim::on_950 ? 2
                              : to == Hardware::FIXBUF                ? 4
                                                                      : 1;
    DataCopy(dst, src, DataCopyParams(1, ascsim::whole_blocks<T>(count) / blocks_in_unit, 0, 0));
}

template <typename T, typename U, template <typename> class To, template <typename> class From>
__aicore__ inline void DataCopy(const To<T> &dst, const From<U> &src, const DataCopyParams &p,
                                const DataCopyEnhancedParams &)
{
    if (ascsim::memory_of(dst) == Hardware::L0C || ascsim::memory_of(src) == Hardware::L0C)
        ascsim::op("unsupported", "DataCopy with DataCopyEnhancedParams to or from L0C");
    DataCopy(dst, src, p);
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
__aicore__ inline void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                   const DataCopyExtParams &p,
                                   const DataCopyPadExtParams<PrimT<T>> &pad)
{
    ascsim::copy_in_padded<Mode>(dst, src, p, pad);
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
__aicore__ inline void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                   const DataCopyParams &p, const DataCopyPadParams &pad)
{
    ascsim::copy_in_padded<Mode>(dst, src, p, pad);
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
__aicore__ inline void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                                   const DataCopyExtParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        static_assert(on_950 || Mode == PaddingMode::Normal, "only the 950 packs bursts");
        if (on_950 && memory_of(src) == Hardware::UB)
            Bursts{p.blockCount, p.blockLen, p.dstStride, p.srcStride, Mode}.store(at(dst),
                                                                                   at(src));
        else if (memory_of(src) == Hardware::UB)
            op<padded_unit<T>>("copy_ubuf_to_gm_align", at(dst), at(src), 0, p.blockCount,
                               p.blockLen, 0, 0, p.srcStride, p.dstStride);
        else
            ASCSIM_NO_PATH(DataCopyPad, "between GM and UB");
    }
}

template <typename T, PaddingMode Mode = PaddingMode::Normal>
__aicore__ inline void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                                   const DataCopyParams &p)
{
    DataCopyPad<T, Mode>(dst, src, DataCopyExtParams(ASCSIM_BURSTS(p), 0));
}

template <typename T, TPosition = TPosition::MAX> __aicore__ inline void SetPadValue(T value)
{
    if ASCEND_IS_AIV
        set_mov_pad_val(ascsim::to_bits(value));
}

} // namespace AscendC

#undef ASCSIM_BURSTS

#endif

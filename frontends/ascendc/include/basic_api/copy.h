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
    constexpr DataCopyExtParams() {}

    constexpr DataCopyExtParams(uint16_t count, uint32_t length, uint32_t srcGap, uint32_t dstGap,
                                uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap), rsv(reserved)
    {}

    uint16_t blockCount = 1;
    uint32_t blockLen = 0, srcStride = 0, dstStride = 0, rsv = 0;
};

template <typename T> struct DataCopyPadExtParams {
    constexpr DataCopyPadExtParams() {}

    constexpr DataCopyPadExtParams(bool isPad, uint8_t left, uint8_t right, T value)
        : isPad(isPad), leftPadding(left), rightPadding(right), paddingValue(value)
    {}

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue = 0;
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

/* A vector core cannot reach L1: it asks the Matmul library's server on the cube core. */
__aicore__ inline void copy_through_matmul_server()
{
    if ASCEND_IS_AIV
        op("unsupported", "DataCopy to L1 from a vector core");
}

/* The padded copies move a 64-bit element as two of 32. */
template <typename T> using padded_unit = bits<8 * Std::min(sizeof(T), sizeof(uint32_t))>;

template <typename T, typename Params, typename Value>
__aicore__ inline void copy_in_padded(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                      const Params &p, const DataCopyPadExtParams<Value> &pad)
{
    if ASCEND_IS_AIV {
        constexpr int units = sizeof(T) == 8 ? 2 : 1;
        if (pad.isPad)
            set_mov_pad_val(to_bits(pad.paddingValue));
        if (memory_of(dst) == Hardware::UB)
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
        if ASCEND_IS_AIV
            op("copy_gm_to_ubuf", at(dst), at(src), 0, ASCSIM_BURSTS(p));
    } else if (memory_of(dst) == Hardware::L1) {
        if ASCEND_IS_AIC
            op("copy_gm_to_cbuf", at(dst), at(src), 0, ASCSIM_BURSTS(p));
        else
            copy_through_matmul_server();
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
        if ASCEND_IS_AIV
            op("copy_ubuf_to_gm", at(dst), at(src), 0, ASCSIM_BURSTS(p));
    } else if (memory_of(src) == Hardware::L1) {
        if ASCEND_IS_AIC
            op("copy_cbuf_to_gm", at(dst), at(src), 0, ASCSIM_BURSTS(p));
    } else {
        ASCSIM_NO_PATH(DataCopy, "to GM from a tensor allocated in UB or L1");
    }
}

/* The types differ only where halves are widened on their way to the bias table. */
template <typename T, typename U>
__aicore__ inline void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                                const DataCopyParams &p)
{
    using namespace ascsim;
    constexpr bool same = __is_same(T, U), widen = __is_same(T, float) && __is_same(U, half);
    Hardware to = memory_of(dst), from = memory_of(src);
    if (same && from == Hardware::UB && to == Hardware::UB) {
        if ASCEND_IS_AIV
            op("copy_ubuf_to_ubuf", at(dst), at(src), 0, ASCSIM_BURSTS(p));
    } else if (same && from == Hardware::UB && to == Hardware::L1) {
        copy_through_matmul_server();
    } else if ((same || widen) && from == Hardware::L1 && to == Hardware::BIAS) {
        if ASCEND_IS_AIC
            op("copy_cbuf_to_bt", at(dst), at(src), widen, ASCSIM_BURSTS(p));
    } else if (same && from == Hardware::L1 && to == Hardware::FIXBUF) {
        if ASCEND_IS_AIC
            op("copy_cbuf_to_fbuf", at(dst), at(src), ASCSIM_BURSTS(p));
    } else {
        ASCSIM_NO_PATH(DataCopy, "within UB, or from L1 to C2 or C2PIPE2GM, in one element type");
    }
}

} // namespace AscendC

namespace ascsim {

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
    uint32_t blocks_in_unit = to == Hardware::BIAS ? 2 : to == Hardware::FIXBUF ? 4 : 1;
    DataCopy(dst, src, DataCopyParams(1, ascsim::whole_blocks<T>(count) / blocks_in_unit, 0, 0));
}

template <typename T, template <typename> class To, template <typename> class From>
__aicore__ inline void DataCopy(const To<T> &dst, const From<T> &src, const DataCopyParams &p,
                                const DataCopyEnhancedParams &)
{
    DataCopy(dst, src, p);
}

template <typename T>
__aicore__ inline void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                   const DataCopyExtParams &p, const DataCopyPadExtParams<T> &pad)
{
    ascsim::copy_in_padded(dst, src, p, pad);
}

template <typename T>
__aicore__ inline void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                   const DataCopyParams &p, const DataCopyPadParams &pad)
{
    ascsim::copy_in_padded(dst, src, p, pad);
}

template <typename T>
__aicore__ inline void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                                   const DataCopyExtParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        if (memory_of(src) == Hardware::UB)
            op<padded_unit<T>>("copy_ubuf_to_gm_align", at(dst), at(src), 0, p.blockCount,
                               p.blockLen, 0, 0, p.srcStride, p.dstStride);
        else
            ASCSIM_NO_PATH(DataCopyPad, "between GM and UB");
    }
}

template <typename T>
__aicore__ inline void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src,
                                   const DataCopyParams &p)
{
    DataCopyPad(dst, src, DataCopyExtParams(ASCSIM_BURSTS(p), 0));
}

template <typename T, TPosition = TPosition::MAX> __aicore__ inline void SetPadValue(T value)
{
    if ASCEND_IS_AIV
        set_mov_pad_val(ascsim::to_bits(value));
}

} // namespace AscendC

#undef ASCSIM_BURSTS

#endif

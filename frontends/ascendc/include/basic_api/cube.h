/* cube.h - filling and loading the cube unit's operands, and Mmad. Vector cores skip it all. */
#ifndef ASCSIM_BASIC_API_CUBE_H
#define ASCSIM_BASIC_API_CUBE_H

#include "tensor.h"

/* A call that the vendor's library lets compile, and issues nothing for on this chip. */
#define ASCSIM_ON_OTHER_CHIPS(call) \
    ascsim::op("report", ascsim::Rule::illegal_operand, "this chip has no " #call)

namespace AscendC {

template <typename T> struct GetDstType {
    using Type = T;
};

struct LoadData2DParams {
    constexpr LoadData2DParams() {}

    constexpr LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t srcStride, uint8_t sid,
                               uint16_t dstGap, bool transpose, uint8_t addrMode)
        : startIndex(start), dstGap(dstGap), srcStride(srcStride), ifTranspose(transpose),
          repeatTimes(repeats), sid(sid), addrMode(addrMode)
    {}

    uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
    bool ifTranspose = false;
    uint8_t repeatTimes = 0, sid = 0, addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2dTransposeParams {
    constexpr LoadData2dTransposeParams() {}

    constexpr LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t srcStride,
                                        uint16_t dstGap, uint16_t dstFracGap, uint8_t addrMode = 0)
        : startIndex(start), srcStride(srcStride), dstGap(dstGap), dstFracGap(dstFracGap),
          repeatTimes(repeats), addrMode(addrMode)
    {}

    uint16_t startIndex = 0, srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t repeatTimes = 0, addrMode = 0;
};

/* The 950's, but A2 has the names too. */
struct LoadData2DParamsV2 {
    constexpr LoadData2DParamsV2() {}

    constexpr LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t mStep, uint16_t kStep,
                                 int32_t srcStride, uint16_t dstStride, bool transpose, uint8_t sid)
        : mStartPosition(mStart), kStartPosition(kStart), mStep(mStep), kStep(kStep),
          srcStride(srcStride), dstStride(dstStride), ifTranspose(transpose), sid(sid)
    {}

    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

/* Here the source is counted in fractals. */
struct LoadData2dTransposeParamsV2 {
    constexpr LoadData2dTransposeParamsV2() {}

    constexpr LoadData2dTransposeParamsV2(uint16_t start, uint8_t repeats, uint16_t srcStride,
                                          uint16_t dstGap, uint16_t dstFracGap, uint16_t srcFracGap,
                                          uint8_t addrMode = 0)
        : startIndex(start), repeatTimes(repeats), srcStride(srcStride), dstGap(dstGap),
          dstFracGap(dstFracGap), srcFracGap(srcFracGap), addrMode(addrMode)
    {}

    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
    uint8_t addrMode = 0;
};

template <typename T> struct InitConstValueParams {
    constexpr InitConstValueParams() {}

    constexpr InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t dstGap, T value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(dstGap), initValue(value)
    {}

    constexpr InitConstValueParams(uint16_t repeats, T value)
        : repeatTimes(repeats), initValue(value)
    {}

    uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue = {};
};

struct MmadParams {
    constexpr MmadParams() {}

    constexpr MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool fromBias,
                         bool fromZero)
        : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(fromBias), cmatrixInitVal(fromZero)
    {}

    constexpr MmadParams(uint16_t m, uint16_t n, uint16_t k, bool accumulate, int32_t fmOffset,
                         bool sparse, bool winogradA, bool winogradB)
        : m(m), n(n), k(k), isBias(accumulate), fmOffset(fmOffset), enSsparse(sparse),
          enWinogradA(winogradA), enWinogradB(winogradB)
    {}

    uint16_t m = 0, n = 0, k = 0;
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true;
    bool disableGemv = false; /* the 950's */
    bool isBias = false;      /* the older way to say cmatrixInitVal = false */

    /* For other chips. */
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
};

#define ASCSIM_FILL(mnemonic) \
    op<T>(mnemonic, at(dst), p.initValue, p.repeatTimes, p.blockNum, p.dstGap)

template <typename T, typename U = PrimT<T>, ascsim::if_element<T, U> = true>
__aicore__ inline void Fill(const LocalTensor<T> &dst, const InitConstValueParams<U> &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        if constexpr (!is_any<U, half, bfloat16_t, float, int16_t, uint16_t, int32_t, uint32_t>)
            op("report", Rule::illegal_operand, "Fill takes elements of 16 or 32 bits");
        else if (memory_of(dst) == Hardware::L1)
            ASCSIM_FILL("create_cbuf_matrix");
        else if (memory_of(dst) == Hardware::L0A)
            ASCSIM_NOT_ON_950(dst, ASCSIM_FILL("create_ca_matrix"));
        else if (memory_of(dst) == Hardware::L0B)
            ASCSIM_NOT_ON_950(dst, ASCSIM_FILL("create_cb_matrix"));
        else
            ASCSIM_NO_PATH(Fill, "to L1, L0A or L0B");
    }
}
#undef ASCSIM_FILL

template <typename T, typename U = PrimT<T>, ascsim::if_element<T, U> = true>
__aicore__ inline void InitConstValue(const LocalTensor<T> &dst, const InitConstValueParams<U> &p)
{
    Fill(dst, p);
}

/* Only the path from GM to L1 heeds addrMode, and only those from L1 transpose. */
#define ASCSIM_LOAD(mnemonic, ...)                                                        \
    op<moved_as<T>>(mnemonic, at(dst), at(src), p.startIndex, p.repeatTimes, p.srcStride, \
                    p.dstGap, __VA_ARGS__)

#if !ASCSIM_950
template <typename T>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                const LoadData2DParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        bool transpose = p.ifTranspose && SizeOfBits<T>::value != 4;
        if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0A)
            ASCSIM_LOAD("load_cbuf_to_ca", p.sid, transpose);
        else if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0B)
            ASCSIM_LOAD("load_cbuf_to_cb", p.sid, transpose);
        else
            ASCSIM_NO_PATH(LoadData, "from L1 to L0A or L0B");
    }
}

template <typename T, template <typename> class Tensor>
__aicore__ inline void LoadData(const LocalTensor<T> &, const Tensor<T> &,
                                const LoadData2DParamsV2 &)
{
    ASCSIM_ON_OTHER_CHIPS(LoadData with LoadData2DParamsV2);
}

template <typename T>
__aicore__ inline void LoadDataWithTranspose(const LocalTensor<T> &, const LocalTensor<T> &,
                                             const LoadData2dTransposeParamsV2 &)
{
    ASCSIM_ON_OTHER_CHIPS(LoadDataWithTranspose with LoadData2dTransposeParamsV2);
}

/* B keeps two of every four terms, and the indices say which. */
template <typename T = int8_t, typename U = uint8_t, ascsim::if_element<T, int8_t> = true,
          ascsim::if_element<U, uint8_t> = true>
__aicore__ inline void LoadDataWithSparse(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                          const LocalTensor<U> &indices, const LoadData2DParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        if (memory_of(src) == Hardware::L1 && memory_of(indices) == Hardware::L1 &&
            memory_of(dst) == Hardware::L0B)
            op("load_cbuf_to_cb_sp", at(dst), at(src), at(indices), p.startIndex, p.repeatTimes);
        else
            ASCSIM_NO_PATH(LoadDataWithSparse, "from L1 to L0B");
    }
}
#endif

template <typename T>
__aicore__ inline void LoadData(const LocalTensor<T> &dst, const GlobalTensor<T> &src,
                                const LoadData2DParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        if (memory_of(dst) == Hardware::L0A)
            ASCSIM_NOT_ON_950(dst, ASCSIM_LOAD("load_gm_to_ca", p.sid));
        else if (memory_of(dst) == Hardware::L0B)
            ASCSIM_NOT_ON_950(dst, ASCSIM_LOAD("load_gm_to_cb", p.sid));
        else if (memory_of(dst) == Hardware::L1)
            ASCSIM_LOAD("load_gm_to_cbuf", p.sid, false, p.addrMode != 0);
        else
            ASCSIM_NO_PATH(LoadData, "from GM to L1, L0A or L0B");
    }
}

template <typename T>
__aicore__ inline void LoadDataWithTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                             const LoadData2dTransposeParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        if constexpr (SizeOfBits<T>::value == 4) {
            static_assert(!on_950, "the 950 transposes 4-bit elements only with LoadData");
            if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0B)
                op<s4>("load_cbuf_to_cb_transpose_s4", at(dst), at(src), p.startIndex,
                       p.repeatTimes, p.srcStride, p.dstGap, inc, p.dstFracGap);
            else
                ASCSIM_NO_PATH(LoadDataWithTranspose of int4b_t, "from L1 to L0B");
        } else if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0A)
            ASCSIM_NOT_ON_950(dst, ASCSIM_LOAD("load_cbuf_to_ca_transpose", inc, p.dstFracGap));
        else if (memory_of(src) == Hardware::L1 && memory_of(dst) == Hardware::L0B)
            ASCSIM_LOAD("load_cbuf_to_cb_transpose", inc, p.dstFracGap);
        else
            ASCSIM_NO_PATH(LoadDataWithTranspose, "from L1 to L0A or L0B");
    }
}
#undef ASCSIM_LOAD

} // namespace AscendC

namespace ascsim {

#if ASCSIM_950
template <bool Scaled = false, typename Sum, typename A, typename B>
__aicore__ inline void multiply(const LocalTensor<Sum> &c, const LocalTensor<A> &a,
                                const LocalTensor<B> &b, const MmadParams &p, bool from_bias,
                                bool from_zero, uint64_t bias); /* in cube_950.h */
#else
template <typename Sum, typename A, typename B>
__aicore__ inline void multiply(const LocalTensor<Sum> &c, const LocalTensor<A> &a,
                                const LocalTensor<B> &b, const MmadParams &p, bool from_bias,
                                bool from_zero, uint64_t bias)
{
    if ASCEND_IS_AIC {
        static_assert(
            __is_same(A, B) &&
                (__is_same(Sum, float) ? is_any<A, half, bfloat16_t, float>
                                       : __is_same(Sum, int32_t) && is_any<A, int8_t, int4b_t>),
            "Mmad sums half, bfloat16_t or float in float, and int8_t or int4b_t in int32_t");
        constexpr bool nibbles = __is_same(A, int4b_t); /* whose bias must start the table */
        if (memory_of(a) == Hardware::L0A && memory_of(b) == Hardware::L0B &&
            memory_of(c) == Hardware::L0C)
            op<Sum, A>(nibbles ? "mad_s4" : "mad", at(c), at(a), at(b), p.m, p.k, p.n, p.unitFlag,
                       p.kDirectionAlign, from_bias, from_zero, nibbles ? 0 : bias);
        else
            ASCSIM_NO_PATH(Mmad, "from L0A and L0B to L0C");
    }
}
#endif

} // namespace ascsim

namespace AscendC {

template <typename Sum, typename A, typename B>
__aicore__ inline void Mmad(const LocalTensor<Sum> &c, const LocalTensor<A> &a,
                            const LocalTensor<B> &b, const MmadParams &p)
{
    using namespace ascsim;
    multiply(plain(c), plain(a), plain(b), p, p.cmatrixSource, p.cmatrixInitVal && !p.isBias, 0);
}

/* The bias's position replaces cmatrixSource: one in L0C stands for the old contents of c. */
template <typename Sum, typename A, typename B, typename Bias>
__aicore__ inline void Mmad(const LocalTensor<Sum> &c, const LocalTensor<A> &a,
                            const LocalTensor<B> &b, const LocalTensor<Bias> &bias,
                            const MmadParams &p)
{
    using namespace ascsim;
    bool in_table = memory_of(bias) == Hardware::BIAS;
    if (!in_table && memory_of(bias) != Hardware::L0C)
        op("report", Rule::illegal_operand, "Mmad needs its bias at C2 or CO1");
    multiply(plain(c), plain(a), plain(b), p, in_table, p.cmatrixInitVal && !(on_950 && p.isBias),
             in_table ? at(bias) : 0);
}

#if !ASCSIM_950
template <typename T = int32_t, typename U = int8_t, ascsim::if_element<T, int32_t> = true,
          ascsim::if_element<U, int8_t> = true>
__aicore__ inline void MmadWithSparse(const LocalTensor<T> &c, const LocalTensor<U> &a,
                                      const LocalTensor<U> &b, const MmadParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIC {
        if (memory_of(a) == Hardware::L0A && memory_of(b) == Hardware::L0B &&
            memory_of(c) == Hardware::L0C)
            op<T, U>("mad_sp", at(c), at(a), at(b), p.m, p.k, p.n, p.unitFlag, false,
                     p.cmatrixSource, p.cmatrixInitVal);
        else
            ASCSIM_NO_PATH(MmadWithSparse, "from L0A and L0B to L0C");
    }
}
#endif

} // namespace AscendC

#endif

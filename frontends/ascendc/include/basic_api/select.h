/* select.h - comparisons, which give a bit for each lane, and Select. Cube cores skip them. */
#ifndef ASCSIM_BASIC_API_SELECT_H
#define ASCSIM_BASIC_API_SELECT_H

#include "elementwise.h"
#include "flags.h"

namespace AscendC {

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

} // namespace AscendC

/* Issues the member of a family of instructions that `mode` names. */
#define ASCSIM_COMPARE(family, ...)                                                    \
    using namespace ascsim;                                                            \
    if ASCEND_IS_AIV {                                                                 \
        ASCSIM_TAKES(a comparison, T, half, float, int32_t);                           \
        if (mode == CMPMODE::EQ)                                                       \
            op<T>(#family "_eq", __VA_ARGS__);                                         \
        else if constexpr (__is_same(PrimT<T>, int32_t) && on_950)                     \
            op("unsupported", "comparing int32_t other than for equality");            \
        else if constexpr (__is_same(PrimT<T>, int32_t))                               \
            op("report", Rule::illegal_operand, "int32_t compares only for equality"); \
        else if (mode == CMPMODE::NE)                                                  \
            op<T>(#family "_ne", __VA_ARGS__);                                         \
        else if (mode == CMPMODE::LT)                                                  \
            op<T>(#family "_lt", __VA_ARGS__);                                         \
        else if (mode == CMPMODE::GT)                                                  \
            op<T>(#family "_gt", __VA_ARGS__);                                         \
        else if (mode == CMPMODE::LE)                                                  \
            op<T>(#family "_le", __VA_ARGS__);                                         \
        else                                                                           \
            op<T>(#family "_ge", __VA_ARGS__);                                         \
    }

/* The 950 heeds a mask and takes any count, so A2's instruction serves there only for whole repeats
 * of floats. The rest is a vector function. */
#if ASCSIM_950
#define ASCSIM_ON_950(is_whole, repeats, ...)                           \
    using namespace ascsim;                                             \
    if (!is_any<PrimT<T>, half, float> || !(is_whole) || is_counting()) \
        return compare_in_registers<PrimT<T>>(repeats, at(dst), __VA_ARGS__, mode);
#else
#define ASCSIM_ON_950(...)
#endif

namespace ascsim {

/* A2 compares into a tensor in whole repeats, so a count is rounded down. The runs are a multiple
 * of four repeats long, which keeps each one's bits aligned to a block. */
template <typename T, typename Issue>
__aicore__ inline void compare_in_runs(uint32_t count, Issue issue)
{
    constexpr uint32_t run = 252;
    uint32_t repeats = count / per_repeat<T>;
    for (uint32_t done = 0; done < repeats; done += run)
        issue(done * per_repeat<T>, Std::min(repeats - done, run));
}

} // namespace ascsim

namespace AscendC {

/* Into a tensor. A2 ignores the mask. */
template <typename T, typename Bits, bool isSetMask = true>
__aicore__ inline void Compare(const LocalTensor<Bits> &dst, const LocalTensor<T> &src0,
                               const LocalTensor<T> &src1, CMPMODE mode, ascsim::Lanes mask,
                               uint8_t repeats, const BinaryRepeatParams &p)
{
    ASCSIM_ON_950(isSetMask && mask.is_full<T>(), masked<isSetMask>(mask, repeats),
                  Stream{at(src0), p.src0BlkStride, p.src0RepStride},
                  Stream{at(src1), p.src1BlkStride, p.src1RepStride})
    ASCSIM_COMPARE(vcmpv, at(dst), at(src0), at(src1), repeats, ASCSIM_BINARY_STRIDES(p))
}

template <typename T, typename Bits>
__aicore__ inline void Compare(const LocalTensor<Bits> &dst, const LocalTensor<T> &src0,
                               const LocalTensor<T> &src1, CMPMODE mode, uint32_t count)
{
    ASCSIM_ON_950(count % per_repeat<T> == 0, counted(count), Stream{at(src0)}, Stream{at(src1)})
    LocalTensor<uint8_t> bytes = dst.template ReinterpretCast<uint8_t>();
    ascsim::compare_in_runs<T>(count, [&](uint32_t first, uint8_t repeats) {
        Compare(bytes[first / 8], src0[first], src1[first], mode, ascsim::per_repeat<T>, repeats,
                {});
    });
}

/* One repeat, into CMPMASK. */
template <typename T, bool isSetMask = true>
__aicore__ inline void Compare(const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE mode,
                               ascsim::Lanes mask, const BinaryRepeatParams &p)
{
    mask.set<isSetMask>();
    ASCSIM_COMPARE(vcmp, at(src0), at(src1), 1, ASCSIM_BINARY_STRIDES(p))
}

#define ASCSIM_COMPARE_WITH_SCALAR(Name)                                                          \
    template <typename T, typename Bits, bool isSetMask = true>                                   \
    __aicore__ inline void Name(const LocalTensor<Bits> &dst, const LocalTensor<T> &src, T value, \
                                CMPMODE mode, ascsim::Lanes mask, uint8_t repeats,                \
                                const UnaryRepeatParams &p)                                       \
    {                                                                                             \
        ASCSIM_ON_950((isSetMask && mask.is_full<T>()), masked<isSetMask>(mask, repeats),         \
                      Stream{at(src), p.srcBlkStride, p.srcRepStride}, Constant<T>{value})        \
        ASCSIM_COMPARE(vcmpvs, at(dst), at(src), value, repeats, ASCSIM_UNARY_STRIDES(p))         \
    }                                                                                             \
    template <typename T, typename Bits>                                                          \
    __aicore__ inline void Name(const LocalTensor<Bits> &dst, const LocalTensor<T> &src, T value, \
                                CMPMODE mode, uint32_t count)                                     \
    {                                                                                             \
        ASCSIM_ON_950(count % per_repeat<T> == 0, counted(count), Stream{at(src)},                \
                      Constant<T>{value})                                                         \
        LocalTensor<uint8_t> bytes = dst.template ReinterpretCast<uint8_t>();                     \
        ascsim::compare_in_runs<T>(count, [&](uint32_t first, uint8_t repeats) {                  \
            Name(bytes[first / 8], src[first], value, mode, ascsim::per_repeat<T>, repeats, {});  \
        });                                                                                       \
    }
ASCSIM_COMPARE_WITH_SCALAR(Compares)
ASCSIM_COMPARE_WITH_SCALAR(CompareScalar)
#undef ASCSIM_COMPARE_WITH_SCALAR
#undef ASCSIM_COMPARE
#undef ASCSIM_ON_950

template <typename T> __aicore__ inline void GetCmpMask(const LocalTensor<T> &dst)
{
    if ASCEND_IS_AIV
        ascsim::op("get_cmpmask", ascsim::at(dst));
}

template <typename T> __aicore__ inline void SetCmpMask(const LocalTensor<T> &src)
{
    if ASCEND_IS_AIV
        ascsim::op("set_cmpmask", ascsim::at(src));
}

} // namespace AscendC

namespace ascsim {

/* CMPMASK is loaded only from UB, so a value goes by way of UB's reserved top. */
template <typename T> __aicore__ inline void load_cmpmask_with(T value)
{
    constexpr uint32_t copies = 32;
    if ASCEND_IS_AIV {
        uint64_t scratch = at(reserved_scratch<T>(copies * sizeof(T)));
        Lanes(copies).set();
        op<T>("vector_dup", scratch, value);
        PipeBarrier<PIPE_V>();
        op("set_cmpmask", scratch);
        PipeBarrier<PIPE_V>();
    }
}

template <typename Bits>
__aicore__ inline void load_cmpmask_for(const LocalTensor<Bits> &choices, SELMODE mode)
{
    if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE) {
        load_cmpmask_with(uint32_t(choices.GetPhyAddr()));
    } else if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        SetCmpMask(choices);
        PipeBarrier<PIPE_V>();
    } else {
        op("trap", Rule::illegal_operand, "VSEL_TENSOR_SCALAR_MODE needs a scalar for src1");
    }
}

template <typename T, typename U>
__aicore__ inline void select(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                              const LocalTensor<U> &src1, SELMODE mode, uint8_t repeats = 1,
                              const BinaryRepeatParams &p = {})
{
    if ASCEND_IS_AIV {
        using Float = std::conditional_t<SizeOfBits<T>::value == 16, half, float>;
        if constexpr (on_950) {
            ASCSIM_TAKES(Select, T, half, bfloat16_t, float, int16_t, uint16_t, int32_t, uint32_t);
        } else {
            ASCSIM_TAKES(Select, T, half, float);
        }
        op<Float>("vsel", at(dst), at(src0), at(src1), repeats, ASCSIM_BINARY_STRIDES(p), mode);
    }
}

} // namespace ascsim

namespace AscendC {

/* These set the mask whatever isSetMask says, having used it to load CMPMASK. */

template <typename T, typename Bits, bool isSetMask = true>
__aicore__ inline void Select(const LocalTensor<T> &dst, const LocalTensor<Bits> &choices,
                              const LocalTensor<T> &src0, const LocalTensor<T> &src1, SELMODE mode,
                              ascsim::Lanes mask, uint8_t repeats, const BinaryRepeatParams &p)
{
    ascsim::load_cmpmask_for(choices, mode);
    mask.set();
    ascsim::select(dst, src0, src1, mode, repeats, p);
}

template <typename T, typename Bits, bool isSetMask = true>
__aicore__ inline void Select(const LocalTensor<T> &dst, const LocalTensor<Bits> &choices,
                              const LocalTensor<T> &src0, T src1, SELMODE mode, ascsim::Lanes mask,
                              uint8_t repeats, const BinaryRepeatParams &p)
{
    ascsim::load_cmpmask_with(src1);
    mask.set();
    ascsim::select(dst, src0, choices, mode, repeats, p);
}

/* This form alone ends with a barrier. */
template <typename T, typename Bits>
__aicore__ inline void Select(const LocalTensor<T> &dst, const LocalTensor<Bits> &choices,
                              const LocalTensor<T> &src0, const LocalTensor<T> &src1, SELMODE mode,
                              uint32_t count)
{
    SetMaskNorm();
    ascsim::load_cmpmask_for(choices, mode);
    ascsim::Counting<> counting(count);
    ascsim::select(dst, src0, src1, mode);
    PipeBarrier<PIPE_V>();
}

template <typename T, typename Bits>
__aicore__ inline void Select(const LocalTensor<T> &dst, const LocalTensor<Bits> &choices,
                              const LocalTensor<T> &src0, T src1, SELMODE mode, uint32_t count)
{
    SetMaskNorm();
    ascsim::load_cmpmask_with(src1);
    ascsim::Counting<> counting(count);
    ascsim::select(dst, src0, choices, mode);
}

/* For these the user has set the mask and CMPMASK. */

template <typename T, SELMODE Mode>
__aicore__ inline void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                              const LocalTensor<T> &src1, uint8_t repeats,
                              const BinaryRepeatParams &p)
{
    static_assert(Mode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "this Select has two tensors");
    ascsim::select(dst, src0, src1, Mode, repeats, p);
}

template <typename T, typename Bits>
__aicore__ inline void Select(const LocalTensor<T> &dst, const LocalTensor<Bits> &choices,
                              const LocalTensor<T> &src0, uint8_t repeats,
                              const BinaryRepeatParams &p)
{
    ascsim::select(dst, src0, choices, SELMODE::VSEL_TENSOR_SCALAR_MODE, repeats, p);
}

} // namespace AscendC

#endif

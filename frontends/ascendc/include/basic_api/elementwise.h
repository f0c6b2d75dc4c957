/* elementwise.h - vector calls that are one instruction, lane by lane. Cube cores skip them.
 *
 * Each has a form with a mask, repeats and strides, and a form with a count of elements. */
#ifndef ASCSIM_BASIC_API_ELEMENTWISE_H
#define ASCSIM_BASIC_API_ELEMENTWISE_H

#include "mask.h"

#if ASCSIM_950
#include "sweep_950.h"
#endif

/* The body of a form with a mask. `types` are A2's; the 950 also has `more`, as a vector function
 * whose arguments to ascsim::sweep are `in_registers`. */
#define ASCSIM_ISSUE(Name, types, more, in_registers, mnemonic, ...) \
    using namespace ascsim;                                          \
    if ASCEND_IS_AIV {                                               \
        mask.set<isSetMask>();                                       \
        ASCSIM_IF_950_HAS(more, in_registers)                        \
        {                                                            \
            ASCSIM_CHECK(Name, ASCSIM_UNPACK types);                 \
            op<T>(#mnemonic, __VA_ARGS__);                           \
        }                                                            \
    }
#define ASCSIM_UNPACK(...) __VA_ARGS__
#define ASCSIM_CHECK(Name, ...) ASCSIM_TAKES(Name, T, __VA_ARGS__)
#if ASCSIM_950
#define ASCSIM_IF_950_HAS(types, arguments)                         \
    if constexpr (is_any<PrimT<T>, ASCSIM_UNPACK types>)            \
        sweep<PrimT<T>>(Repeats(repeats), ASCSIM_UNPACK arguments); \
    else
#else
#define ASCSIM_IF_950_HAS(types, arguments)
#endif

#define ASCSIM_FLOATS (half, float)
#define ASCSIM_NUMBERS (half, float, int16_t, int32_t)
#define ASCSIM_INTEGERS (int16_t, uint16_t, int32_t, uint32_t)
#define ASCSIM_NO_MORE (void)
#define ASCSIM_MORE_FACTORS (bfloat16_t, uint16_t, uint32_t, int64_t, uint64_t)
#define ASCSIM_MORE_NUMBERS (bfloat16_t, int8_t, uint8_t, uint16_t, uint32_t, int64_t, uint64_t)
#define ASCSIM_MORE_INTEGERS (int8_t, uint8_t, int64_t, uint64_t)
#define ASCSIM_MORE_BITS (int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t)

namespace AscendC {

/* Two tensors */

#define ASCSIM_BINARY_MASKED(Name, mnemonic, types, more)                                        \
    template <typename T, bool isSetMask = true>                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0,           \
                                const LocalTensor<T> &src1, ascsim::Lanes mask, uint8_t repeats, \
                                const BinaryRepeatParams &p)                                     \
    {                                                                                            \
        ASCSIM_ISSUE(Name, types, more, (ASCSIM_LANE_OP(mnemonic), ASCSIM_BINARY_STREAMS(p)),    \
                     mnemonic, at(dst), at(src0), at(src1), repeats, ASCSIM_BINARY_STRIDES(p))   \
    }

#define ASCSIM_BINARY(Name, mnemonic, types, more)                                     \
    ASCSIM_BINARY_MASKED(Name, mnemonic, types, more)                                  \
    template <typename T>                                                              \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, \
                                const LocalTensor<T> &src1, int32_t count)             \
    {                                                                                  \
        ascsim::Counting<> counting(count);                                            \
        Name<T, false>(dst, src0, src1, MASK_PLACEHOLDER, 1, {});                      \
    }
ASCSIM_BINARY(Add, vadd, ASCSIM_NUMBERS, ASCSIM_MORE_NUMBERS)
ASCSIM_BINARY(Sub, vsub, ASCSIM_NUMBERS, ASCSIM_MORE_NUMBERS)
ASCSIM_BINARY(Mul, vmul, ASCSIM_NUMBERS, ASCSIM_MORE_FACTORS)
ASCSIM_BINARY(Div, vdiv, ASCSIM_FLOATS, (int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t))
ASCSIM_BINARY(Max, vmax, ASCSIM_NUMBERS, ASCSIM_MORE_NUMBERS)
ASCSIM_BINARY(Min, vmin, ASCSIM_NUMBERS, ASCSIM_MORE_NUMBERS)
ASCSIM_BINARY(AddRelu, vaddrelu, (half, float, int16_t), ASCSIM_NO_MORE)
ASCSIM_BINARY(SubRelu, vsubrelu, (half, float, int16_t), ASCSIM_NO_MORE)
ASCSIM_BINARY(FusedMulAdd, vmadd, ASCSIM_FLOATS, ASCSIM_NO_MORE)
ASCSIM_BINARY(MulAddRelu, vmaddrelu, ASCSIM_FLOATS, ASCSIM_NO_MORE)
ASCSIM_BINARY(FusedMulAddRelu, vmaddrelu, ASCSIM_FLOATS, ASCSIM_NO_MORE)
#undef ASCSIM_BINARY

/* On A2 the form with a count takes any element type, but still counts in 16 bits. */
#define ASCSIM_BITWISE(Name, mnemonic)                                                           \
    ASCSIM_BINARY_MASKED(Name, mnemonic, (int16_t, uint16_t), ASCSIM_MORE_BITS)                  \
    template <typename T>                                                                        \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0,           \
                                const LocalTensor<T> &src1, int32_t count)                       \
    {                                                                                            \
        ascsim::Counting<> counting(count);                                                      \
        if constexpr (ascsim::on_950)                                                            \
            Name<T, false>(dst, src0, src1, MASK_PLACEHOLDER, 1, {});                            \
        else if ASCEND_IS_AIV                                                                    \
            ascsim::op<int16_t>(#mnemonic, ascsim::at(dst), ascsim::at(src0), ascsim::at(src1)); \
    }
ASCSIM_BITWISE(And, vand)
ASCSIM_BITWISE(Or, vor)
#undef ASCSIM_BITWISE
#undef ASCSIM_BINARY_MASKED

/* One tensor */

#define ASCSIM_UNARY(Name, mnemonic, types, more)                                                \
    template <typename T, bool isSetMask = true>                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,            \
                                ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p) \
    {                                                                                            \
        ASCSIM_ISSUE(Name, types, more, (ASCSIM_LANE_OP(mnemonic), ASCSIM_UNARY_STREAMS(p)),     \
                     mnemonic, at(dst), at(src), repeats, ASCSIM_UNARY_STRIDES(p))               \
    }                                                                                            \
    template <typename T>                                                                        \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,            \
                                int32_t count)                                                   \
    {                                                                                            \
        ascsim::Counting<> counting(count);                                                      \
        Name<T, false>(dst, src, MASK_PLACEHOLDER, 1, {});                                       \
    }
ASCSIM_UNARY(Exp, vexp, ASCSIM_FLOATS, ASCSIM_NO_MORE)
ASCSIM_UNARY(Ln, vln, ASCSIM_FLOATS, ASCSIM_NO_MORE)
ASCSIM_UNARY(Sqrt, vsqrt, ASCSIM_FLOATS, ASCSIM_NO_MORE)
ASCSIM_UNARY(Rsqrt, vrsqrt, ASCSIM_FLOATS, ASCSIM_NO_MORE)
ASCSIM_UNARY(Reciprocal, vrec, ASCSIM_FLOATS, ASCSIM_NO_MORE)
ASCSIM_UNARY(Abs, vabs, ASCSIM_FLOATS, (int8_t, int16_t, int32_t, int64_t))
ASCSIM_UNARY(Relu, vrelu, (half, float, int32_t), (int64_t))
ASCSIM_UNARY(Not, vnot, (int16_t, uint16_t), ASCSIM_MORE_BITS)
#undef ASCSIM_UNARY

/* A tensor and a scalar. The forms with a second type are for a TensorTrait. */

/* With isSetMask false, A2 goes by the mask and not by the count. The 950 still takes the count. */
#if ASCSIM_950
#define ASCSIM_COUNT_IN_REGISTERS(lane_op) \
    using namespace ascsim;                \
    if constexpr (!isSetMask)              \
        return sweep<T>(counted(count), ASCSIM_SCALAR_OP(lane_op), {at(dst)}, Stream{at(src)});
#else
#define ASCSIM_COUNT_IN_REGISTERS(lane_op)
#endif
#define ASCSIM_SCALAR_OPERANDS(U) const LocalTensor<T> &dst, const LocalTensor<T> &src, U value
#define ASCSIM_WITH_SCALAR_FORMS(Name, lane_op)                                                 \
    template <typename T, bool isSetMask = true>                                                \
    __aicore__ inline void Name(ASCSIM_SCALAR_OPERANDS(T), int32_t count)                       \
    {                                                                                           \
        ASCSIM_COUNT_IN_REGISTERS(lane_op)                                                      \
        ascsim::Counting<isSetMask> counting(count);                                            \
        Name<T, false>(dst, src, value, MASK_PLACEHOLDER, 1, {});                               \
    }                                                                                           \
    template <typename T, typename U, bool isSetMask = true, ascsim::if_element<T, U> = true>   \
    __aicore__ inline void Name(ASCSIM_SCALAR_OPERANDS(U), int32_t count)                       \
    {                                                                                           \
        Name<U, isSetMask>(ascsim::plain(dst), ascsim::plain(src), value, count);               \
    }                                                                                           \
    template <typename T, typename U, bool isSetMask = true, ascsim::if_element<T, U> = true>   \
    __aicore__ inline void Name(ASCSIM_SCALAR_OPERANDS(U), ascsim::Lanes mask, uint8_t repeats, \
                                const UnaryRepeatParams &p)                                     \
    {                                                                                           \
        Name<U, isSetMask>(ascsim::plain(dst), ascsim::plain(src), value, mask, repeats, p);    \
    }

#define ASCSIM_WITH_SCALAR(Name, mnemonic, lane_op, types, more)                                \
    template <typename T, bool isSetMask = true>                                                \
    __aicore__ inline void Name(ASCSIM_SCALAR_OPERANDS(T), ascsim::Lanes mask, uint8_t repeats, \
                                const UnaryRepeatParams &p)                                     \
    {                                                                                           \
        ASCSIM_ISSUE(Name, types, more, (ASCSIM_SCALAR_OP(lane_op), ASCSIM_UNARY_STREAMS(p)),   \
                     mnemonic, at(dst), at(src), value, repeats, ASCSIM_UNARY_STRIDES(p));      \
    }                                                                                           \
    ASCSIM_WITH_SCALAR_FORMS(Name, lane_op)
ASCSIM_WITH_SCALAR(Adds, vadds, vadds, ASCSIM_NUMBERS, ASCSIM_MORE_NUMBERS)
ASCSIM_WITH_SCALAR(Muls, vmuls, vmuls, ASCSIM_NUMBERS, ASCSIM_MORE_FACTORS)
ASCSIM_WITH_SCALAR(Maxs, vmaxs, vmaxs, ASCSIM_NUMBERS, ASCSIM_MORE_NUMBERS)
ASCSIM_WITH_SCALAR(Mins, vmins, vmins, ASCSIM_NUMBERS, ASCSIM_MORE_NUMBERS)
ASCSIM_WITH_SCALAR(LeakyRelu, vlrelu, vlrelu, ASCSIM_FLOATS, ASCSIM_NO_MORE)
ASCSIM_WITH_SCALAR(ShiftLeft, vshl, vshls, ASCSIM_INTEGERS, ASCSIM_MORE_INTEGERS)
#undef ASCSIM_WITH_SCALAR

/* The 950's library takes `round`, and ignores it. */
template <typename T, bool isSetMask = true>
__aicore__ inline void ShiftRight(ASCSIM_SCALAR_OPERANDS(T), ascsim::Lanes mask, uint8_t repeats,
                                  const UnaryRepeatParams &p, bool round = false)
{
    ASCSIM_ISSUE(ShiftRight, ASCSIM_INTEGERS, ASCSIM_MORE_INTEGERS,
                 (ASCSIM_SCALAR_OP(vshrs), ASCSIM_UNARY_STREAMS(p)), vshr, at(dst), at(src), value,
                 repeats, ASCSIM_UNARY_STRIDES(p), round && !on_950);
}

template <typename T, typename U, bool isSetMask = true, ascsim::if_element<T, U> = true>
__aicore__ inline void ShiftRight(ASCSIM_SCALAR_OPERANDS(U), ascsim::Lanes mask, uint8_t repeats,
                                  const UnaryRepeatParams &p, bool round)
{
    ShiftRight<U, isSetMask>(ascsim::plain(dst), ascsim::plain(src), value, mask, repeats, p,
                             round);
}

ASCSIM_WITH_SCALAR_FORMS(ShiftRight, vshrs);
#undef ASCSIM_WITH_SCALAR_FORMS
#undef ASCSIM_COUNT_IN_REGISTERS
#undef ASCSIM_SCALAR_OPERANDS

/* Products added to dst, which may be wider than the sources */

#define ASCSIM_ACCUMULATES(Name)                                                          \
    static_assert((is_any<PrimT<U>, half, float>) && (is_any<PrimT<T>, PrimT<U>, float>), \
                  #Name " adds half or float to the same type, or half to float")

template <typename T, typename U, bool isSetMask = true>
__aicore__ inline void MulAddDst(const LocalTensor<T> &dst, const LocalTensor<U> &src0,
                                 const LocalTensor<U> &src1, ascsim::Lanes mask, uint8_t repeats,
                                 const BinaryRepeatParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        ASCSIM_ACCUMULATES(MulAddDst);
        mask.set<isSetMask>();
        op<T, U>("vmla", at(dst), at(src0), at(src1), repeats, ASCSIM_BINARY_STRIDES(p));
    }
}

template <typename T, typename U>
__aicore__ inline void MulAddDst(const LocalTensor<T> &dst, const LocalTensor<U> &src0,
                                 const LocalTensor<U> &src1, int32_t count)
{
    constexpr uint8_t stride = ascsim::dense_stride<U, T>;
    ascsim::Counting<> counting(count);
    MulAddDst<T, U, false>(dst, src0, src1, MASK_PLACEHOLDER, 1, {1, 1, 1, 8, stride, stride});
}

template <typename T, typename U, bool isSetMask = true>
__aicore__ inline void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, U value,
                            ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        ASCSIM_ACCUMULATES(Axpy);
        mask.set<isSetMask>();
        op<T, U>("vaxpy", at(dst), at(src), value, repeats, ASCSIM_UNARY_STRIDES(p));
    }
}

template <typename T, typename U>
__aicore__ inline void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, U value,
                            int32_t count)
{
    ascsim::Counting<> counting(count);
    Axpy<T, U, false>(dst, src, value, MASK_PLACEHOLDER, 1, {1, 1, 8, ascsim::dense_stride<U, T>});
}
#undef ASCSIM_ACCUMULATES

/* Filling and copying */

template <typename T, bool isSetMask = true>
__aicore__ inline void Duplicate(const LocalTensor<T> &dst, T value, ascsim::Lanes mask,
                                 uint8_t repeats, uint16_t blockStride, uint8_t repeatStride)
{
    ASCSIM_ISSUE(Duplicate, (half, bfloat16_t, float, int16_t, uint16_t, int32_t, uint32_t),
                 (bool, int8_t, uint8_t, int64_t, uint64_t, complex32, complex64, hifloat8_t,
                  fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t),
                 (filling(value), Stream{at(dst), blockStride, repeatStride}), vector_dup, at(dst),
                 value, repeats, blockStride, 1, repeatStride, 0);
}

template <typename T>
__aicore__ inline void Duplicate(const LocalTensor<T> &dst, T value, int32_t count)
{
    ascsim::Counting<> counting(count);
    Duplicate<T, false>(dst, value, MASK_PLACEHOLDER, 1, 1, DEFAULT_REPEAT_STRIDE);
}

struct CopyRepeatParams {
    constexpr CopyRepeatParams() {}

    constexpr CopyRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep)
        : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep)
    {}

    uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};

template <typename T, bool isSetMask = true>
__aicore__ inline void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                            ascsim::Lanes mask, uint8_t repeats, const CopyRepeatParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        mask.set<isSetMask>();
        if constexpr (SizeOfBits<T>::value == 16 || SizeOfBits<T>::value == 32)
            op<moved_as<T>>("vcopy", at(dst), at(src), repeats, p.dstStride, p.srcStride,
                            p.dstRepeatSize, p.srcRepeatSize);
        else
            ASCSIM_REFUSE(Copy with a mask, "those of 16 or 32 bits");
    }
}

} // namespace AscendC

#undef ASCSIM_ISSUE
#undef ASCSIM_UNPACK
#undef ASCSIM_CHECK
#undef ASCSIM_FLOATS
#undef ASCSIM_NUMBERS
#undef ASCSIM_INTEGERS
#undef ASCSIM_NO_MORE
#undef ASCSIM_MORE_FACTORS
#undef ASCSIM_MORE_NUMBERS
#undef ASCSIM_MORE_INTEGERS
#undef ASCSIM_MORE_BITS
#undef ASCSIM_IF_950_HAS

#endif

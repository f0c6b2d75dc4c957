/* elementwise.h - vector calls that are one instruction, lane by lane. Cube cores skip them.
 *
 * Each has a form with a mask, repeats and strides, and a form with a count of elements. */
#ifndef ASCSIM_BASIC_API_ELEMENTWISE_H
#define ASCSIM_BASIC_API_ELEMENTWISE_H

#include "mask.h"

/* The body of a form with a mask. */
#define ASCSIM_ISSUE(Name, types, mnemonic, ...) \
    if ASCEND_IS_AIV {                           \
        ASCSIM_CHECK(Name, ASCSIM_UNPACK types); \
        mask.set<isSetMask>();                   \
        ascsim::op<T>(#mnemonic, __VA_ARGS__);   \
    }
#define ASCSIM_UNPACK(...) __VA_ARGS__
#define ASCSIM_CHECK(Name, ...) ASCSIM_TAKES(Name, T, __VA_ARGS__)

#define ASCSIM_FLOATS (half, float)
#define ASCSIM_NUMBERS (half, float, int16_t, int32_t)
#define ASCSIM_INTEGERS (int16_t, uint16_t, int32_t, uint32_t)

namespace AscendC {

/* Two tensors */

#define ASCSIM_BINARY_MASKED(Name, mnemonic, types)                                              \
    template <typename T, bool isSetMask = true>                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0,           \
                                const LocalTensor<T> &src1, ascsim::Lanes mask, uint8_t repeats, \
                                const BinaryRepeatParams &p)                                     \
    {                                                                                            \
        ASCSIM_ISSUE(Name, types, mnemonic, ascsim::at(dst), ascsim::at(src0), ascsim::at(src1), \
                     repeats, ASCSIM_BINARY_STRIDES(p))                                          \
    }

#define ASCSIM_BINARY(Name, mnemonic, types)                                           \
    ASCSIM_BINARY_MASKED(Name, mnemonic, types)                                        \
    template <typename T>                                                              \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, \
                                const LocalTensor<T> &src1, int32_t count)             \
    {                                                                                  \
        ascsim::Counting<> counting(count);                                            \
        Name<T, false>(dst, src0, src1, MASK_PLACEHOLDER, 1, {});                      \
    }
ASCSIM_BINARY(Add, vadd, ASCSIM_NUMBERS)
ASCSIM_BINARY(Sub, vsub, ASCSIM_NUMBERS)
ASCSIM_BINARY(Mul, vmul, ASCSIM_NUMBERS)
ASCSIM_BINARY(Div, vdiv, ASCSIM_FLOATS)
ASCSIM_BINARY(Max, vmax, ASCSIM_NUMBERS)
ASCSIM_BINARY(Min, vmin, ASCSIM_NUMBERS)
ASCSIM_BINARY(AddRelu, vaddrelu, (half, float, int16_t))
ASCSIM_BINARY(SubRelu, vsubrelu, (half, float, int16_t))
ASCSIM_BINARY(FusedMulAdd, vmadd, ASCSIM_FLOATS)
ASCSIM_BINARY(MulAddRelu, vmaddrelu, ASCSIM_FLOATS)
ASCSIM_BINARY(FusedMulAddRelu, vmaddrelu, ASCSIM_FLOATS)
#undef ASCSIM_BINARY

/* The form with a count takes any element type, but still counts in 16 bits. */
#define ASCSIM_BITWISE(Name, mnemonic)                                                           \
    ASCSIM_BINARY_MASKED(Name, mnemonic, (int16_t, uint16_t))                                    \
    template <typename T>                                                                        \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0,           \
                                const LocalTensor<T> &src1, int32_t count)                       \
    {                                                                                            \
        ascsim::Counting<> counting(count);                                                      \
        if ASCEND_IS_AIV                                                                         \
            ascsim::op<int16_t>(#mnemonic, ascsim::at(dst), ascsim::at(src0), ascsim::at(src1)); \
    }
ASCSIM_BITWISE(And, vand)
ASCSIM_BITWISE(Or, vor)
#undef ASCSIM_BITWISE
#undef ASCSIM_BINARY_MASKED

/* One tensor */

#define ASCSIM_UNARY(Name, mnemonic, types)                                                      \
    template <typename T, bool isSetMask = true>                                                 \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,            \
                                ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p) \
    {                                                                                            \
        ASCSIM_ISSUE(Name, types, mnemonic, ascsim::at(dst), ascsim::at(src), repeats,           \
                     ASCSIM_UNARY_STRIDES(p))                                                    \
    }                                                                                            \
    template <typename T>                                                                        \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,            \
                                int32_t count)                                                   \
    {                                                                                            \
        ascsim::Counting<> counting(count);                                                      \
        Name<T, false>(dst, src, MASK_PLACEHOLDER, 1, {});                                       \
    }
ASCSIM_UNARY(Exp, vexp, ASCSIM_FLOATS)
ASCSIM_UNARY(Ln, vln, ASCSIM_FLOATS)
ASCSIM_UNARY(Sqrt, vsqrt, ASCSIM_FLOATS)
ASCSIM_UNARY(Rsqrt, vrsqrt, ASCSIM_FLOATS)
ASCSIM_UNARY(Reciprocal, vrec, ASCSIM_FLOATS)
ASCSIM_UNARY(Abs, vabs, ASCSIM_FLOATS)
ASCSIM_UNARY(Relu, vrelu, (half, float, int32_t))
ASCSIM_UNARY(Not, vnot, (int16_t, uint16_t))
#undef ASCSIM_UNARY

/* A tensor and a scalar */

#define ASCSIM_WITH_SCALAR_COUNTED(Name)                                                       \
    template <typename T, bool isSetMask = true>                                               \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, T value, \
                                int32_t count)                                                 \
    {                                                                                          \
        ascsim::Counting<isSetMask> counting(count);                                           \
        Name<T, false>(dst, src, value, MASK_PLACEHOLDER, 1, {});                              \
    }

#define ASCSIM_WITH_SCALAR(Name, mnemonic, types)                                                 \
    template <typename T, bool isSetMask = true>                                                  \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, T value,    \
                                ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p){ \
        ASCSIM_ISSUE(Name, types, mnemonic, ascsim::at(dst), ascsim::at(src), value, repeats,     \
                     ASCSIM_UNARY_STRIDES(p))} ASCSIM_WITH_SCALAR_COUNTED(Name)
ASCSIM_WITH_SCALAR(Adds, vadds, ASCSIM_NUMBERS)
ASCSIM_WITH_SCALAR(Muls, vmuls, ASCSIM_NUMBERS)
ASCSIM_WITH_SCALAR(Maxs, vmaxs, ASCSIM_NUMBERS)
ASCSIM_WITH_SCALAR(Mins, vmins, ASCSIM_NUMBERS)
ASCSIM_WITH_SCALAR(LeakyRelu, vlrelu, ASCSIM_FLOATS)
ASCSIM_WITH_SCALAR(ShiftLeft, vshl, ASCSIM_INTEGERS)
#undef ASCSIM_WITH_SCALAR

template <typename T, bool isSetMask = true>
__aicore__ inline void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &src, T shift,
                                  ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p,
                                  bool round = false){
    ASCSIM_ISSUE(ShiftRight, ASCSIM_INTEGERS, vshr, ascsim::at(dst), ascsim::at(src), shift,
                 repeats, ASCSIM_UNARY_STRIDES(p), round)} ASCSIM_WITH_SCALAR_COUNTED(ShiftRight)
#undef ASCSIM_WITH_SCALAR_COUNTED

/* Products added to dst, which may be wider than the sources */

#define ASCSIM_ACCUMULATES(Name)                                                     \
    static_assert((ascsim::is_any<U, half, float>) && (ascsim::is_any<T, U, float>), \
                  #Name " adds half or float to the same type, or half to float")

    template <typename T, typename U, bool isSetMask = true>
    __aicore__ inline void MulAddDst(const LocalTensor<T> &dst, const LocalTensor<U> &src0,
                                     const LocalTensor<U> &src1, ascsim::Lanes mask,
                                     uint8_t repeats, const BinaryRepeatParams &p)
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
                 vector_dup, ascsim::at(dst), value, repeats, blockStride, 1, repeatStride, 0)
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
        static_assert(sizeof(T) == 2 || sizeof(T) == 4, "Copy takes elements of 16 or 32 bits");
        mask.set<isSetMask>();
        op<bits_of<T>>("vcopy", at(dst), at(src), repeats, p.dstStride, p.srcStride,
                       p.dstRepeatSize, p.srcRepeatSize);
    }
}

} // namespace AscendC

#undef ASCSIM_ISSUE
#undef ASCSIM_UNPACK
#undef ASCSIM_CHECK
#undef ASCSIM_FLOATS
#undef ASCSIM_NUMBERS
#undef ASCSIM_INTEGERS

#endif

/* arithmetic.h - the calls of the register-level API that compute, convert and rearrange. */
#ifndef ASCSIM_REG_API_ARITHMETIC_H
#define ASCSIM_REG_API_ARITHMETIC_H

#include "tensor.h"

namespace ascsim {

constexpr bool keeps_subnormals(Reg::MaskMergeMode)
{
    return false;
}

template <typename Specific> constexpr bool keeps_subnormals(const Specific *mode)
{
    return keeps_subnormals_with(mode->algo);
}

template <typename T>
inline constexpr unsigned bits_in = __is_same(T, int4x2_t) ? 4 : SizeOfBits<T>::value;

} // namespace ascsim

/* The head of a call on registers of one type. */
#define ASCSIM_CALL(...)                                           \
    template <typename T = DefaultType, ##__VA_ARGS__, typename U, \
              typename = ascsim::if_holds<T, U>>                   \
    __aicore__ inline void
#define ASCSIM_MODE MaskMergeMode Mode = MaskMergeMode::ZEROING

/* Calls the intrinsic with the registers, and then the options, which begin with a comma. */
#define ASCSIM_LANEWISE(intrinsic, options, ...)                                               \
    ascsim::lanewise([&](auto &...registers) { intrinsic(registers... ASCSIM_LIST options); }, \
                     __VA_ARGS__)

namespace AscendC::Reg {

/* One, two or three registers */

#define ASCSIM_UNARY(Name, intrinsic)                                          \
    ASCSIM_CALL(ASCSIM_MODE) Name(U &dst, U &src, MaskReg &mask)               \
    {                                                                          \
        ASCSIM_LANEWISE(intrinsic, (, ascsim::merging(Mode)), dst, src, mask); \
    }
ASCSIM_UNARY(Abs, vabs)
ASCSIM_UNARY(Neg, vneg)
ASCSIM_UNARY(Not, vnot)
ASCSIM_UNARY(Relu, vrelu)
#undef ASCSIM_UNARY

#define ASCSIM_BINARY(Name, intrinsic)                                          \
    ASCSIM_CALL(ASCSIM_MODE) Name(U &dst, U &a, U &b, MaskReg &mask)            \
    {                                                                           \
        ASCSIM_LANEWISE(intrinsic, (, ascsim::merging(Mode)), dst, a, b, mask); \
    }
ASCSIM_BINARY(Add, vadd)
ASCSIM_BINARY(Sub, vsub)
ASCSIM_BINARY(Mul, vmul)
ASCSIM_BINARY(Max, vmax)
ASCSIM_BINARY(Min, vmin)
ASCSIM_BINARY(And, vand)
ASCSIM_BINARY(Or, vor)
ASCSIM_BINARY(Xor, vxor)
ASCSIM_BINARY(Prelu, vprelu)
ASCSIM_BINARY(MulAddDst, vmula)
ASCSIM_BINARY(Mula, vmula)
ASCSIM_BINARY(MulDstAdd, vmadd)
ASCSIM_BINARY(FusedMulDstAdd, vmadd)
ASCSIM_BINARY(AbsSub, vabsdif)
ASCSIM_BINARY(FusedAbsSub, vabsdif)
#undef ASCSIM_BINARY

#define ASCSIM_SHIFT(Name, intrinsic)                                                          \
    template <typename T = DefaultType, typename Count = DefaultType, ASCSIM_MODE, typename U, \
              typename V>                                                                      \
    __aicore__ inline void Name(U &dst, U &src, V &counts, MaskReg &mask)                      \
    {                                                                                          \
        ASCSIM_LANEWISE(intrinsic, (, ascsim::merging(Mode)), dst, src, counts, mask);         \
    }
ASCSIM_SHIFT(ShiftLeft, vshl)
ASCSIM_SHIFT(ShiftRight, vshr)
#undef ASCSIM_SHIFT

#define ASCSIM_MOVE(Name)                                                 \
    ASCSIM_CALL(MaskMergeMode Mode = MaskMergeMode::MERGING)              \
    Name(U &dst, U &src, const MaskReg &mask)                             \
    {                                                                     \
        ASCSIM_LANEWISE(vmov, (, ascsim::merging(Mode)), dst, src, mask); \
    }                                                                     \
    ASCSIM_CALL() Name(U &dst, U &src)                                    \
    {                                                                     \
        dst = src;                                                        \
    }
ASCSIM_MOVE(Move)
ASCSIM_MOVE(Copy)
#undef ASCSIM_MOVE

ASCSIM_CALL() Select(U &dst, U &a, U &b, MaskReg &mask)
{
    ASCSIM_LANEWISE(vsel, (), dst, a, b, mask);
}

ASCSIM_CALL(RoundMode Round = RoundMode::CAST_NONE, ASCSIM_MODE)
Truncate(U &dst, U &src, MaskReg &mask)
{
    vtrc(dst, src, ascsim::rounding(Round), mask, ascsim::merging(Mode));
}

/* Functions. Their mode is a MaskMergeMode, or points at a structure that names an algorithm. */

#define ASCSIM_FUNCTION(Name, mnemonic, factor)                                                 \
    ASCSIM_CALL(auto Mode = MaskMergeMode::ZEROING) Name(U &dst, U &src, MaskReg &mask)         \
    {                                                                                           \
        using namespace ascsim;                                                                 \
        op<element_of<U>>(#mnemonic, &dst, &src, &mask, merging(Mode), keeps_subnormals(Mode)); \
        if constexpr (factor != 1)                                                              \
            vmuls(dst, dst, factor, mask, merging(Mode));                                       \
    }
ASCSIM_FUNCTION(Exp, vf_vexp, 1)
ASCSIM_FUNCTION(Sqrt, vf_vsqrt, 1)
ASCSIM_FUNCTION(Ln, vf_vln, 1)
ASCSIM_FUNCTION(Log, vf_vln, 1)
ASCSIM_FUNCTION(Log2, vf_vln, 1.4426950408889634)
ASCSIM_FUNCTION(Log10, vf_vln, 0.4342944819032518)
#undef ASCSIM_FUNCTION

ASCSIM_CALL(auto Mode = MaskMergeMode::ZEROING) Div(U &dst, U &a, U &b, MaskReg &mask)
{
    using namespace ascsim;
    lanewise(
        [](auto &...registers) {
            op<element_of<U>>("vf_vdiv", &registers..., merging(Mode), keeps_subnormals(Mode));
        },
        dst, a, b, mask);
}

/* A register and a scalar */

#define ASCSIM_WITH_SCALAR(Name, intrinsic)                                                     \
    ASCSIM_CALL(typename Scalar, ASCSIM_MODE) Name(U &dst, U &src, Scalar value, MaskReg &mask) \
    {                                                                                           \
        ascsim::lanewise(                                                                       \
            [&](auto &to, auto &from, auto &lanes) {                                            \
                intrinsic(to, from, value, lanes, ascsim::merging(Mode));                       \
            },                                                                                  \
            dst, src, mask);                                                                    \
    }
ASCSIM_WITH_SCALAR(Adds, vadds)
ASCSIM_WITH_SCALAR(Muls, vmuls)
ASCSIM_WITH_SCALAR(Maxs, vmaxs)
ASCSIM_WITH_SCALAR(Mins, vmins)
ASCSIM_WITH_SCALAR(ShiftLefts, vshls)
ASCSIM_WITH_SCALAR(ShiftRights, vshrs)
ASCSIM_WITH_SCALAR(LeakyRelu, vlrelu)
ASCSIM_WITH_SCALAR(Axpy, vaxpy)
#undef ASCSIM_WITH_SCALAR

ASCSIM_CALL(typename Scalar) Duplicate(U &dst, Scalar value)
{
    ASCSIM_LANEWISE(vbr, (, value), dst);
}

ASCSIM_CALL(ASCSIM_MODE, typename Scalar,
            typename = std::enable_if_t<std::is_trivially_copyable_v<Scalar>>)
Duplicate(U &dst, Scalar value, MaskReg &mask)
{
    ascsim::lanewise([&](auto &to, auto &lanes) { vdup(to, value, lanes, ascsim::merging(Mode)); },
                     dst, mask);
}

ASCSIM_CALL(HighLowPart Lane = HighLowPart::LOWEST, ASCSIM_MODE)
Duplicate(U &dst, U &src, MaskReg &mask)
{
    for (int i = 0; i < U::REG_NUM; i++)
        ascsim::op<ascsim::bits<8 * sizeof(ascsim::element_of<U>) / U::REG_NUM>>(
            "vf_vdup", &dst.reg[i], &src.reg[i], &mask, ascsim::merging(Mode), Lane);
}

ASCSIM_CALL(IndexOrder Order = IndexOrder::INCREASE_ORDER, typename Scalar)
Arange(U &dst, Scalar first)
{
    if constexpr (ascsim::is_double<U>) {
        constexpr bool rising = Order == IndexOrder::INCREASE_ORDER;
        ascsim::Widened<U> wide;
        vci(wide.half[!rising], first, vf_order_t(Order));
        vci(wide.half[rising], first + VECTOR_REG_WIDTH / 8, vf_order_t(Order));
        wide.store_in(dst);
    } else {
        vci(dst, first, vf_order_t(Order));
    }
}

/* Comparisons */

ASCSIM_CALL(CMPMODE Relation = CMPMODE::EQ) Compare(MaskReg &dst, U &a, U &b, MaskReg &mask)
{
    using namespace ascsim;
    constexpr unsigned how = relation(Relation);
    lanewise([](auto &to, auto &x, auto &y,
                auto &lanes) { op<element_of<U>>("vf_vcmp", &to, &x, &y, +how, &lanes); },
             dst, a, b, mask);
}

ASCSIM_CALL(CMPMODE Relation = CMPMODE::EQ)
Compares(MaskReg &dst, U &a, ascsim::element_of<U> value, MaskReg &mask)
{
    using namespace ascsim;
    constexpr unsigned how = relation(Relation);
    lanewise([&](auto &to, auto &x,
                 auto &lanes) { op<element_of<U>>("vf_vcmps", &to, &x, value, +how, &lanes); },
             dst, a, mask);
}

/* Carries and wide products */

#define ASCSIM_CARRY(Name, WithCarry, intrinsic)                                            \
    ASCSIM_CALL() Name(MaskReg &carry, U &dst, U &a, U &b, MaskReg &mask)                   \
    {                                                                                       \
        intrinsic(carry, dst, a, b, mask);                                                  \
    }                                                                                       \
    ASCSIM_CALL() WithCarry(MaskReg &carry, U &dst, U &a, U &b, MaskReg &in, MaskReg &mask) \
    {                                                                                       \
        intrinsic##s(carry, dst, a, b, in, mask);                                           \
    }
ASCSIM_CARRY(Add, AddC, vaddc)
ASCSIM_CARRY(Sub, SubC, vsubc)
ASCSIM_CARRY(AddCarryOut, AddCarryOuts, vaddc)
ASCSIM_CARRY(SubCarryOut, SubCarryOuts, vsubc)
#undef ASCSIM_CARRY

ASCSIM_CALL() Mull(U &low, U &high, U &a, U &b, MaskReg &mask)
{
    vmull(low, high, a, b, mask);
}

/* From one type to another */

#define ASCSIM_CONVERSION(...)                                                                 \
    template <typename To = DefaultType, typename From = DefaultType, __VA_ARGS__, typename U, \
              typename V, typename = ascsim::if_holds<To, U>,                                  \
              typename = ascsim::if_holds<From, V>>                                            \
    __aicore__ inline void

inline constexpr CastTrait castTrait;

ASCSIM_CONVERSION(const CastTrait &Trait = castTrait) Cast(U &dst, V &src, MaskReg &mask)
{
    using namespace ascsim;
    constexpr bool has_parts =
        bits_in<element_of<U>> != bits_in<element_of<V>> && !is_double<U> && !is_double<V>;
    static_assert(!has_parts || Trait.layoutMode != RegLayout::UNKNOWN,
                  "a Cast to another width needs a layoutMode");
    auto convert = [&](U &to) {
        ASCSIM_LANEWISE(vcvt,
                        (, rounding(Trait.roundMode), vf_saturate_t(Trait.satMode == SatMode::SAT),
                         has_parts ? vf_part_t(Trait.layoutMode) : PART_P0),
                        to, src, mask);
    };
    if constexpr (Trait.mrgMode == MaskMergeMode::MERGING) {
        U converted;
        convert(converted);
        Move(dst, converted, mask);
    } else {
        convert(dst);
    }
}

ASCSIM_CONVERSION(RegLayout Layout = RegLayout::ZERO, ASCSIM_MODE)
ExpSub(U &dst, V &a, V &b, MaskReg &mask)
{
    vexpdif(dst, a, b, mask, vf_part_t(Layout));
}

ASCSIM_CONVERSION(typename Scalar, RegLayout Layout = RegLayout::ZERO)
MulsCast(U &dst, V &src, Scalar value, MaskReg &mask)
{
    vmulscvt(dst, src, value, mask, vf_part_t(Layout));
}

ASCSIM_CONVERSION(HighLowPart Part = HighLowPart::LOWEST) Pack(U &dst, V &src)
{
    if constexpr (ascsim::is_double<V>)
        vmov(dst, src.reg[0]);
    else
        vpack(dst, src, vf_half_t(Part));
}

ASCSIM_CONVERSION(HighLowPart Part = HighLowPart::LOWEST) UnPack(U &dst, V &src)
{
    if constexpr (ascsim::is_double<U>)
        ASCSIM_LANEWISE(vmov, (), dst, src);
    else
        vunpack(dst, src, vf_half_t(Part));
}

#undef ASCSIM_CONVERSION

/* Reductions */

#define ASCSIM_REDUCE(Name, prefix)                                             \
    template <ReduceType Kind = ReduceType::SUM, typename To = DefaultType,     \
              typename From = DefaultType, ASCSIM_MODE, typename U, typename V> \
    __aicore__ inline void Name(U &dst, const V &src, const MaskReg &mask)      \
    {                                                                           \
        ascsim::need_single_registers<U, V>();                                  \
        if constexpr (Kind == ReduceType::SUM)                                  \
            prefix##add(dst, src, mask);                                        \
        else if constexpr (Kind == ReduceType::MAX)                             \
            prefix##max(dst, src, mask);                                        \
        else                                                                    \
            prefix##min(dst, src, mask);                                        \
    }
ASCSIM_REDUCE(Reduce, vc)
ASCSIM_REDUCE(ReduceDataBlock, vcg)
#undef ASCSIM_REDUCE

ASCSIM_ALIAS(ReduceDataBlock, (ReduceType Kind, typename T, MaskMergeMode Mode),
             ReduceDataBlock<Kind, T, T>)

template <PairReduce = PairReduce::SUM, typename T = DefaultType, ASCSIM_MODE, typename U>
__aicore__ inline void PairReduceElem(U &dst, const U &src, const MaskReg &mask)
{
    vcpadd(dst, src, mask);
}

template <typename From = DefaultType, typename To = DefaultType, HistogramsBinType Bins,
          HistogramsType Kind, typename V, typename U>
__aicore__ inline void Histograms(U &dst, V &src, MaskReg &mask)
{
    if constexpr (Kind == HistogramsType::FREQUENCY)
        dhistv2(dst, src, mask, vf_bin_t(Bins));
    else
        chistv2(dst, src, mask, vf_bin_t(Bins));
}

/* Between lanes */

#define ASCSIM_WEAVE(Name, mnemonic)                                                  \
    ASCSIM_CALL() Name(U &dst0, U &dst1, U &a, U &b)                                  \
    {                                                                                 \
        for (int i = 0; i < U::REG_NUM; i++)                                          \
            ascsim::op<ascsim::bits<8 * sizeof(ascsim::element_of<U>) / U::REG_NUM>>( \
                #mnemonic, &dst0.reg[i], &dst1.reg[i], &a.reg[i], &b.reg[i]);         \
    }
ASCSIM_WEAVE(Interleave, vf_vintlv)
ASCSIM_WEAVE(DeInterleave, vf_vdintlv)
#undef ASCSIM_WEAVE

template <typename T = DefaultType, typename Index = DefaultType, typename U, typename V>
__aicore__ inline void Gather(U &dst, U &src, V &index)
{
    vselr(dst, src, index);
}

ASCSIM_CALL(GatherMaskMode Store = GatherMaskMode::NO_STORE_REG)
Squeeze(U &dst, U &src, MaskReg &mask)
{
    vsqz(dst, src, mask, vf_store_t(Store));
}

ASCSIM_CALL() Unsqueeze(U &dst, MaskReg &mask)
{
    vusqz(dst, mask);
}

/* Older names */

#define ASCSIM_TYPE typename T = DefaultType
// clang-format off
ASCSIM_ALIAS(CompareScalar, (ASCSIM_TYPE, CMPMODE Relation = CMPMODE::EQ), Compares<T, Relation>)
ASCSIM_ALIAS(GatherMask,    (ASCSIM_TYPE, GatherMaskMode Store = GatherMaskMode::NO_STORE_REG), Squeeze<T, Store>)
ASCSIM_ALIAS(PrefixSum,     (ASCSIM_TYPE), Unsqueeze<T>)
ASCSIM_ALIAS(FusedExpSub,   (ASCSIM_TYPE, typename From = DefaultType, RegLayout Layout = RegLayout::ZERO, ASCSIM_MODE), ExpSub<T, From, Layout>)
ASCSIM_ALIAS(FusedMulsCast, (ASCSIM_TYPE, typename From = DefaultType, typename Scalar = float, RegLayout Layout = RegLayout::ZERO), MulsCast<T, From, Scalar, Layout>)
ASCSIM_ALIAS(ReduceSum,     (ASCSIM_TYPE, typename From = DefaultType, ASCSIM_MODE), Reduce<ReduceType::SUM>)
ASCSIM_ALIAS(ReduceMax,     (ASCSIM_TYPE, ASCSIM_MODE), Reduce<ReduceType::MAX>)
ASCSIM_ALIAS(ReduceMin,     (ASCSIM_TYPE, ASCSIM_MODE), Reduce<ReduceType::MIN>)
ASCSIM_ALIAS(PairReduceSum, (ASCSIM_TYPE, ASCSIM_MODE), PairReduceElem<>)
ASCSIM_ALIAS(ReduceSumWithDataBlock, (ASCSIM_TYPE, ASCSIM_MODE), ReduceDataBlock<ReduceType::SUM>)
ASCSIM_ALIAS(ReduceMaxWithDataBlock, (ASCSIM_TYPE, ASCSIM_MODE), ReduceDataBlock<ReduceType::MAX>)
ASCSIM_ALIAS(ReduceMinWithDataBlock, (ASCSIM_TYPE, ASCSIM_MODE), ReduceDataBlock<ReduceType::MIN>)
// clang-format on

} // namespace AscendC::Reg

#undef ASCSIM_TYPE
#undef ASCSIM_CALL
#undef ASCSIM_MODE
#undef ASCSIM_LANEWISE

#endif

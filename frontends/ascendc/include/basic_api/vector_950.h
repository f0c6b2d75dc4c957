/* vector_950.h - the arithmetic on tensors that only the 950 has. Each is one vector function. */
#ifndef ASCSIM_BASIC_API_VECTOR_950_H
#define ASCSIM_BASIC_API_VECTOR_950_H

#include "../reg_api/tensor.h"
#include "elementwise.h"
#include "select.h"

namespace AscendC {

/* Which source is the scalar, where both are tensors. */
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
};

inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;

struct BinaryDefaultType {};

enum class ReciprocalAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
using RsqrtAlgo = SqrtAlgo;

} // namespace AscendC

namespace ascsim {

template <typename T> inline constexpr bool is_tensor = false;
template <typename T> inline constexpr bool is_tensor<LocalTensor<T>> = true;

/* Whether the source at `Position` is the scalar of a call that takes it on either side. */
template <int Position, const BinaryConfig &Config, typename Own, typename Other>
inline constexpr bool is_scalar_side =
    !is_tensor<Own> || (is_tensor<Other> && Config.scalarTensorIndex == Position);

template <typename T, bool Scalar, typename Source>
__aicore__ inline auto operand_of(const Source &source, const UnaryRepeatParams &p)
{
    if constexpr (!is_tensor<Source>)
        return Constant<T>{T(source)};
    else if constexpr (Scalar)
        return FirstElement{at(source)};
    else
        return Stream{at(source), p.srcBlkStride, p.srcRepStride};
}

/* 1 / x, or 1 / sqrt(x). */
template <typename T, bool Root> __aicore__ inline auto inverting(bool subnormals)
{
    return [=](Register<T> &result, const Register<T> &x, const vector_bool &lanes) {
        Register<T> one = loaded<T>(Constant<T>{1}, 0, lanes);
        if constexpr (Root)
            op<T>("vf_vsqrt", &result, &x, &lanes, MODE_ZEROING, subnormals);
        op<T>("vf_vdiv", &result, &one, Root ? &result : &x, &lanes, MODE_ZEROING, subnormals);
    };
}

template <typename A, typename B>
__aicore__ inline void narrow_product(Repeats repeats, Stream dst, A a, B b)
{
    repeats.each<float>([&](uint32_t i, const vector_bool &lanes) {
        Register<float> x = loaded<float>(a, i, lanes), y = loaded<float>(b, i, lanes);
        op<float>("vf_vmul", &x, &x, &y, &lanes);
        op<half, float>("vf_vcvt", &x, &x, &lanes, MODE_ZEROING, ROUND_A, RS_ENABLE);
        op<bits<32>>("vf_vsts", &x, dst.of(i), &lanes, 0, PK_B32 & 0xf);
    });
}

/* a where the lane's bit is set, else b. */
template <typename T, typename A, typename B>
__aicore__ inline void select_in_registers(Repeats repeats, Stream dst, uint64_t choices, A a, B b)
{
    if constexpr (sizeof(T) != 2 && sizeof(T) != 4)
        op("unsupported", "Select of elements of 8 or 64 bits");
    else
        repeats.each<T>([&](uint32_t i, const vector_bool &lanes) {
            uint64_t address = choices + i * per_repeat<T> / 8;
            Register<T> bits, x = loaded<T>(a, i, lanes), y = loaded<T>(b, i, lanes);
            vector_align rest;
            vector_bool chosen;
            op("vf_vldas", &rest, address);
            op("vf_vldus", &bits, &rest, address);
            op<bits_of<T>>("vf_movvp", &chosen, &bits);
            op<bits_of<T>>("vf_vsel", &x, &x, &y, &chosen);
            dst.store(x, i, lanes);
        });
}

} // namespace ascsim

namespace AscendC {

/* A scalar, or the first element of a tensor, on either side */

#define ASCSIM_EITHER_SIDE_HEAD                                                           \
    template <typename Stated = BinaryDefaultType, bool isSetMask = true,                 \
              const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename T, typename A, \
              typename B>                                                                 \
    __aicore__ inline void
#define ASCSIM_SIDES(p)                                          \
    operand_of<PrimT<T>, is_scalar_side<0, Config, A, B>>(a, p), \
        operand_of<PrimT<T>, is_scalar_side<1, Config, B, A>>(b, p)
#define ASCSIM_EITHER_SIDE(Name, mnemonic)                                                         \
    ASCSIM_EITHER_SIDE_HEAD Name(const LocalTensor<T> &dst, const A &a, const B &b,                \
                                 ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p)  \
    {                                                                                              \
        using namespace ascsim;                                                                    \
        sweep<PrimT<T>>(masked<isSetMask>(mask, repeats), ASCSIM_LANE_OP(mnemonic),                \
                        {at(dst), p.dstBlkStride, p.dstRepStride}, ASCSIM_SIDES(p));               \
    }                                                                                              \
    ASCSIM_EITHER_SIDE_HEAD Name(const LocalTensor<T> &dst, const A &a, const B &b, int32_t count) \
    {                                                                                              \
        using namespace ascsim;                                                                    \
        sweep<PrimT<T>>(counted(count), ASCSIM_LANE_OP(mnemonic), {at(dst)}, ASCSIM_SIDES({}));    \
    }
ASCSIM_EITHER_SIDE(Adds, vadd)
ASCSIM_EITHER_SIDE(Subs, vsub)
ASCSIM_EITHER_SIDE(Muls, vmul)
ASCSIM_EITHER_SIDE(Divs, vdiv)
ASCSIM_EITHER_SIDE(Maxs, vmax)
ASCSIM_EITHER_SIDE(Mins, vmin)
ASCSIM_EITHER_SIDE(Ands, vand)
ASCSIM_EITHER_SIDE(Ors, vor)
#undef ASCSIM_EITHER_SIDE
#undef ASCSIM_EITHER_SIDE_HEAD

#define ASCSIM_MULS_CAST(Name)                                                            \
    template <typename To = BinaryDefaultType, typename From = BinaryDefaultType,         \
              const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename A, typename B> \
    __aicore__ inline void Name(const LocalTensor<half> &dst, const A &a, const B &b,     \
                                uint32_t count)                                           \
    {                                                                                     \
        using namespace ascsim;                                                           \
        using T = float;                                                                  \
        narrow_product(counted(count), {at(dst), 1, HALF_DEFAULT_REPEAT_STRIDE},          \
                       ASCSIM_SIDES({}));                                                 \
    }
ASCSIM_MULS_CAST(MulsCast)
ASCSIM_MULS_CAST(FusedMulsCast)
#undef ASCSIM_MULS_CAST

#define ASCSIM_COMPARES_HEAD                                                                     \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true, \
              const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename Bits, typename A,     \
              typename B,                                                                        \
              typename T = typename std::conditional_t<ascsim::is_tensor<A>, A, B>::PrimType>    \
    __aicore__ inline void
#define ASCSIM_COMPARES(Name)                                                                      \
    ASCSIM_COMPARES_HEAD Name(const LocalTensor<Bits> &dst, const A &a, const B &b, CMPMODE mode,  \
                              ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p)     \
    {                                                                                              \
        using namespace ascsim;                                                                    \
        compare_in_registers<T>(masked<isSetMask>(mask, repeats), at(dst), ASCSIM_SIDES(p), mode); \
    }                                                                                              \
    ASCSIM_COMPARES_HEAD Name(const LocalTensor<Bits> &dst, const A &a, const B &b, CMPMODE mode,  \
                              uint32_t count)                                                      \
    {                                                                                              \
        using namespace ascsim;                                                                    \
        compare_in_registers<T>(counted(count), at(dst), ASCSIM_SIDES({}), mode);                  \
    }
ASCSIM_COMPARES(Compares)
ASCSIM_COMPARES(CompareScalar)
#undef ASCSIM_COMPARES
#undef ASCSIM_COMPARES_HEAD

/* The forms of VSEL_TENSOR_SCALAR_MODE. */

template <typename Stated = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename T, typename Bits, typename A,
          typename B>
__aicore__ inline void Select(const LocalTensor<T> &dst, const LocalTensor<Bits> &choices,
                              const A &a, const B &b, SELMODE, ascsim::Lanes mask, uint8_t repeats,
                              const BinaryRepeatParams &p)
{
    using namespace ascsim;
    constexpr bool first = !is_scalar_side<0, Config, A, B>;
    UnaryRepeatParams source(1, first ? p.src0BlkStride : p.src1BlkStride, 8,
                             first ? p.src0RepStride : p.src1RepStride);
    select_in_registers<PrimT<T>>(masked<isSetMask>(mask, repeats),
                                  {at(dst), p.dstBlkStride, p.dstRepStride}, at(choices),
                                  ASCSIM_SIDES(source));
}

template <typename Stated = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename T, typename Bits, typename A,
          typename B>
__aicore__ inline void Select(const LocalTensor<T> &dst, const LocalTensor<Bits> &choices,
                              const A &a, const B &b, SELMODE, uint32_t count)
{
    using namespace ascsim;
    select_in_registers<PrimT<T>>(counted(count), {at(dst)}, at(choices), ASCSIM_SIDES({}));
}
#undef ASCSIM_SIDES

/* Functions with a choice of algorithm. All are correctly rounded; some keep subnormals. */

#define ASCSIM_CONFIG(Name, NAME)                \
    struct Name##Config {                        \
        Name##Algo algo = Name##Algo::INTRINSIC; \
    };                                           \
    inline constexpr Name##Config DEFAULT_##NAME##_CONFIG;
#define ASCSIM_SUBNORMALS keeps_subnormals_with(Config.algo)
#define ASCSIM_FUNCTION(Name, NAME, ...)                                                         \
    ASCSIM_CONFIG(Name, NAME)                                                                    \
    template <typename T, bool isSetMask, const Name##Config &Config>                            \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,            \
                                ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p) \
    {                                                                                            \
        using namespace ascsim;                                                                  \
        sweep<PrimT<T>>(masked<isSetMask>(mask, repeats), __VA_ARGS__, ASCSIM_UNARY_STREAMS(p)); \
    }                                                                                            \
    template <typename T, const Name##Config &Config>                                            \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,            \
                                int32_t count)                                                   \
    {                                                                                            \
        using namespace ascsim;                                                                  \
        sweep<PrimT<T>>(counted(count), __VA_ARGS__, {at(dst)}, Stream{at(src)});                \
    }
ASCSIM_FUNCTION(Exp, EXP, ASCSIM_LANE_OP(vexp, MODE_ZEROING, ASCSIM_SUBNORMALS))
ASCSIM_FUNCTION(Ln, LN, ASCSIM_LANE_OP(vln, MODE_ZEROING, ASCSIM_SUBNORMALS))
ASCSIM_FUNCTION(Sqrt, SQRT, ASCSIM_LANE_OP(vsqrt, MODE_ZEROING, ASCSIM_SUBNORMALS))
ASCSIM_FUNCTION(Rsqrt, RSQRT, inverting<PrimT<T>, true>(ASCSIM_SUBNORMALS))
ASCSIM_FUNCTION(Reciprocal, RECIPROCAL, inverting<PrimT<T>, false>(ASCSIM_SUBNORMALS))
ASCSIM_CONFIG(Div, DIV)
#undef ASCSIM_FUNCTION
#undef ASCSIM_CONFIG

template <typename T, bool isSetMask, const DivConfig &Config>
__aicore__ inline void Div(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                           const LocalTensor<T> &src1, ascsim::Lanes mask, uint8_t repeats,
                           const BinaryRepeatParams &p)
{
    using namespace ascsim;
    sweep<PrimT<T>>(masked<isSetMask>(mask, repeats),
                    ASCSIM_LANE_OP(vdiv, MODE_ZEROING, ASCSIM_SUBNORMALS),
                    ASCSIM_BINARY_STREAMS(p));
}

template <typename T, const DivConfig &Config>
__aicore__ inline void Div(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                           const LocalTensor<T> &src1, int32_t count)
{
    ascsim::Counting<> counting(count);
    Div<T, false, Config>(dst, src0, src1, MASK_PLACEHOLDER, 1, {});
}
#undef ASCSIM_SUBNORMALS

/* Calls that take only a count */

#define ASCSIM_OF_ONE(Name, mnemonic, ...)                                                  \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,       \
                                uint32_t count)                                             \
    {                                                                                       \
        using namespace ascsim;                                                             \
        sweep<PrimT<T>>(counted(count), ASCSIM_LANE_OP(mnemonic, ##__VA_ARGS__), {at(dst)}, \
                        Stream{at(src)});                                                   \
    }
#define ASCSIM_OF_TWO(Name, mnemonic, Second)                                                  \
    __aicore__ inline void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0,         \
                                const LocalTensor<Second> &src1, uint32_t count)               \
    {                                                                                          \
        using namespace ascsim;                                                                \
        sweep<PrimT<T>>(counted(count), ASCSIM_LANE_OP(mnemonic), {at(dst)}, Stream{at(src0)}, \
                        Stream{at(src1)});                                                     \
    }
// clang-format off
template <typename T> ASCSIM_OF_ONE(Neg, vneg)
template <typename T, bool = true> ASCSIM_OF_ONE(Copy, vmov)
template <typename T, RoundMode Mode> ASCSIM_OF_ONE(Truncate, vtrc, MODE_ZEROING, Mode)
template <typename T> ASCSIM_OF_TWO(Prelu, vprelu, T)
template <typename T> ASCSIM_OF_TWO(AbsSub, vabsdif, T)
template <typename T> ASCSIM_OF_TWO(FusedAbsSub, vabsdif, T)
template <typename T, typename U> ASCSIM_OF_TWO(ShiftLeft, vshl, U)
template <typename T, typename U> ASCSIM_OF_TWO(ShiftRight, vshr, U)
#undef ASCSIM_OF_ONE
#undef ASCSIM_OF_TWO

template <typename T>
// clang-format on
__aicore__ inline void Duplicate(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                 int32_t count)
{
    using namespace ascsim;
    sweep<PrimT<T>>(counted(count), ASCSIM_LANE_OP(vmov), {at(dst)}, FirstElement{at(src)});
}

template <typename T>
__aicore__ inline void Mull(const LocalTensor<T> &low, const LocalTensor<T> &high,
                            const LocalTensor<T> &src0, const LocalTensor<T> &src1, uint32_t count)
{
    using namespace ascsim;
    counted(count).each<T>([&](uint32_t i, const vector_bool &lanes) {
        Register<T> a = loaded<T>(Stream{at(src0)}, i, lanes),
                    b = loaded<T>(Stream{at(src1)}, i, lanes);
        op<T>("vf_vmull", &a, &b, &a, &b, &lanes);
        Stream{at(low)}.store(a, i, lanes);
        Stream{at(high)}.store(b, i, lanes);
    });
}

template <typename T, typename U>
__aicore__ inline void ExpSub(const LocalTensor<T> &dst, const LocalTensor<U> &src0,
                              const LocalTensor<U> &src1, uint32_t count)
{
    using namespace ascsim;
    constexpr uint32_t stride = dense_stride<U, T>,
                       dist = (sizeof(U) < sizeof(T) ? UNPK_B16 : NORM) & 0xf;
    counted(count).each<T>([&](uint32_t i, const vector_bool &lanes) {
        Register<T> a, b;
        op<bits_of<U>>("vf_vlds", &a, Stream{at(src0), 1, stride}.of(i), 0, dist);
        op<bits_of<U>>("vf_vlds", &b, Stream{at(src1), 1, stride}.of(i), 0, dist);
        op<T, U>("vf_vexpdif", &a, &a, &b, &lanes);
        Stream{at(dst)}.store(a, i, lanes);
    });
}

template <typename T, typename U>
__aicore__ inline void FusedExpSub(const LocalTensor<T> &dst, const LocalTensor<U> &src0,
                                   const LocalTensor<U> &src1, uint32_t count)
{
    ExpSub(dst, src0, src1, count);
}

} // namespace AscendC

#endif

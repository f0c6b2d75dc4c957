/* types.h - the nouns of Ascend C: kinds of core, positions, memories and element types. */
#ifndef ASCSIM_BASIC_API_TYPES_H
#define ASCSIM_BASIC_API_TYPES_H

#include "constants.h"
#include "std.h"

#define GM_ADDR __gm__ uint8_t *
#define UB_ADDR __ubuf__ uint8_t *

#if ASCSIM_950
using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;
#endif

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

namespace AscendC {
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}

constexpr int32_t g_coreType = ascsim::on_cube     ? AscendC::AIC
                               : ascsim::on_vector ? AscendC::AIV
                                                   : AscendC::MIX;

/* The host pass has no __NPU_ARCH__, so it may take a branch that was written for the 950. */
#if defined(__NPU_HOST__) && !ASCSIM_950
#define __simd_vf__ __aicore__
#define __simd_callee__ __aicore__
#endif

/* As in: if ASCEND_IS_AIV { ... } */
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)
#define ASCEND_IS_AICORE constexpr(false) /* true only of chips whose cores have both units */

namespace AscendC {

/* Sizes */

constexpr int16_t GetDataBlockSizeInBytes()
{
    return ONE_BLK_SIZE;
}

constexpr uint32_t DivCeil(uint32_t a, uint32_t b)
{
    return (a + b - 1) / b;
}

constexpr uint32_t Ceil(uint32_t a, uint32_t b)
{
    return DivCeil(a, b);
}

constexpr uint32_t ConstCeil(uint32_t a, uint32_t b)
{
    return DivCeil(a, b);
}

constexpr uint32_t AlignUp(uint32_t a, uint32_t b)
{
    return DivCeil(a, b) * b;
}

constexpr int32_t CeilDivision(int32_t a, int32_t b)
{
    return b == 0 ? 0 : (a + b - 1) / b;
}

/* Positions and memories */

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
    LCM = VECCALC,
    SHM = SPM,
};
using QuePosition = TPosition;

/* In the order of Memory in isa/types.h. */
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

constexpr Hardware GetPhyType(TPosition position)
{
    switch (position) {
    case TPosition::GM:
    case TPosition::CO2:
        return Hardware::GM;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::SPM:
    case TPosition::TSCM:
        return Hardware::L1;
    case TPosition::A2:
        return Hardware::L0A;
    case TPosition::B2:
        return Hardware::L0B;
    case TPosition::CO1:
        return Hardware::L0C;
    case TPosition::C2:
        return Hardware::BIAS;
    case TPosition::C2PIPE2GM:
        return Hardware::FIXBUF;
    default:
        return Hardware::UB;
    }
}

constexpr TPosition GetDefaultPosition(Hardware memory)
{
    constexpr TPosition by_memory[] = {TPosition::MAX, TPosition::VECCALC,   TPosition::A1,
                                       TPosition::A2,  TPosition::B2,        TPosition::CO1,
                                       TPosition::C2,  TPosition::C2PIPE2GM, TPosition::MAX};
    return by_memory[int(memory)];
}

/* Elements */

/* Two of these share a byte of a tensor. */
struct int4b_t {
    int4b_t() = default;
    constexpr int4b_t(int32_t value) : storage(value & 0xf) {}
    constexpr operator int8_t() const { return (storage ^ 0x8) - 0x8; }

    uint8_t storage;
};

template <typename T> struct Complex {
    Complex() = default;
    constexpr Complex(T real, T imag = 0) : real(real), imag(imag) {}
    constexpr bool operator==(Complex other) const
    {
        return real == other.real && imag == other.imag;
    }

    T real, imag;
};

template <typename T, TPosition Position, typename LayoutType> struct TensorTrait;

template <typename T> struct SizeOfBits {
    static constexpr uint32_t value = 8 * sizeof(T);
};

template <typename T, TPosition Position, typename LayoutType>
struct SizeOfBits<TensorTrait<T, Position, LayoutType>> : SizeOfBits<T> {};

template <> struct SizeOfBits<int4b_t> {
    static constexpr uint32_t value = 4;
};

#if ASCSIM_950
template <> struct SizeOfBits<fp4x2_e2m1_t> : SizeOfBits<int4b_t> {};
template <> struct SizeOfBits<fp4x2_e1m2_t> : SizeOfBits<int4b_t> {};

/* An operand of Mmad that has scales. */
struct mx_fp8_e4m3_t : fp8_e4m3fn_t {};
struct mx_fp8_e5m2_t : fp8_e5m2_t {};

constexpr uint32_t VECTOR_REG_WIDTH = ascsim::register_bytes;

constexpr uint32_t GetVecLen()
{
    return VECTOR_REG_WIDTH;
}
#endif

template <typename T> struct PrimitiveOf {
    using type = T;
};

template <typename T, TPosition Position, typename LayoutType>
struct PrimitiveOf<TensorTrait<T, Position, LayoutType>> : PrimitiveOf<T> {};

/* The elements of a tensor of T, which may be a TensorTrait. */
template <typename T> using PrimT = typename PrimitiveOf<T>::type;

template <typename T> constexpr bool IsHalfByteDataType()
{
    return SizeOfBits<T>::value == 4;
}

/* In the order of ascsim::Rounding. */
enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    UNKNOWN = 0xff,
};

enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

} // namespace AscendC

using AscendC::int4b_t;
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

namespace ascsim {

using namespace AscendC;

template <> inline constexpr unsigned type_code<int4b_t> = type_code<s4>;
template <typename T, TPosition Position, typename LayoutType>
inline constexpr unsigned type_code<TensorTrait<T, Position, LayoutType>> = type_code<T>;

template <typename T> constexpr uint64_t bytes_of(uint64_t count)
{
    return SizeOfBits<T>::value == 4 ? count / 2 : count * sizeof(PrimT<T>);
}

template <typename T> constexpr uint64_t elements_in(uint64_t bytes)
{
    return SizeOfBits<T>::value == 4 ? bytes * 2 : bytes / sizeof(PrimT<T>);
}

template <typename T> inline constexpr uint32_t per_block = elements_in<T>(ONE_BLK_SIZE);
template <typename T> inline constexpr uint32_t per_repeat = elements_in<T>(ONE_REPEAT_BYTE_SIZE);

/* The repeat stride of contiguous T's. The wider type of an instruction sets its lanes. */
template <typename T, typename Other>
inline constexpr uint8_t dense_stride = DEFAULT_REPEAT_STRIDE * SizeOfBits<T>::value /
                                        Std::max(SizeOfBits<T>::value, SizeOfBits<Other>::value);

/* The unsigned integer that is as wide as T. */
template <typename T>
using word_for =
    std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>,
                       std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;

/* The type suffix of an instruction that only moves elements. */
template <typename T> using moved_as = bits<8 * sizeof(PrimT<T>)>;

constexpr uint64_t whole_blocks(uint64_t bytes)
{
    return (bytes + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE;
}

/* In bytes; 0 if this kind of core lacks the memory. */
constexpr uint32_t capacity(Hardware memory)
{
    switch (memory) {
    case Hardware::UB:
        return on_vector * TOTAL_UB_SIZE;
    case Hardware::L1:
        return on_cube * 512 * 1024;
    case Hardware::L0A:
        return on_cube * TOTAL_L0A_SIZE;
    case Hardware::L0B:
        return on_cube * TOTAL_L0B_SIZE;
    case Hardware::L0C:
        return on_cube * TOTAL_L0C_SIZE;
    case Hardware::BIAS:
        return on_cube * (on_950 ? 4096 : 1024);
    case Hardware::FIXBUF:
        return on_cube * (on_950 ? 4096 : 2048);
    default:
        return 0;
    }
}

} // namespace ascsim

/* The first statement of a call that takes only some element types. The 950's library has more. */
#if ASCSIM_950
#define ASCSIM_TAKES(call, T, ...)                                 \
    if constexpr (!ascsim::is_any<AscendC::PrimT<T>, __VA_ARGS__>) \
    ascsim::op("unsupported", #call " of a type other than " #__VA_ARGS__)
#else
#define ASCSIM_TAKES(call, T, ...)                                                \
    static_assert(ascsim::is_any<AscendC::PrimT<T>, __VA_ARGS__>, #call " takes " \
                                                                        "only " #__VA_ARGS__)
#endif

/* For types that the vendor's library lets compile, and then issues nothing for. */
#define ASCSIM_REFUSE(call, types)                                         \
    (ascsim::on_950                                                        \
         ? ascsim::op("unsupported", #call " of a type other than " types) \
         : ascsim::op("report", ascsim::Rule::illegal_operand, #call " takes only " types))

#endif

/* sweep_950.h - a call on tensors as a vector function of the 950: for each repeat it loads
 * registers, computes, and stores. This is for the calls and element types that A2 lacks. */
#ifndef ASCSIM_BASIC_API_SWEEP_950_H
#define ASCSIM_BASIC_API_SWEEP_950_H

#include "../reg_api/tensor.h"
#include "system.h"

namespace ascsim {

/* How much a call does: a count of elements, or repeats of the lanes in the mask. */
struct Repeats {
    bool counting;
    uint32_t amount;

    __aicore__ Repeats(bool counting, uint32_t amount) : counting(counting), amount(amount) {}

    __aicore__ explicit Repeats(uint32_t repeats)
        : counting(is_counting()), amount(counting ? counted_elements : repeats)
    {}

    /* body(repeat, lanes), where the lanes are as wide as a T. */
    template <typename T, typename Body> __aicore__ void each(Body body) const
    {
        constexpr uint32_t width = register_bytes / sizeof(T);
        bool by_count = counting;
        uint32_t count = amount, repeats = counting ? DivCeil(amount, width) : amount;
        if (sizeof(T) == 1 && !counting)
            op("unsupported", "a call with a mask on elements of 8 bits");
        __VEC_SCOPE__
        for (uint32_t i = 0; i < repeats; i++) {
            vector_bool lanes;
            if (by_count) {
                op<bits_of<T>>("vf_plt", &lanes, count - i * width);
            } else {
                op<bits<sizeof(T) == 2 ? 16 : 32>>("vf_movp", &lanes);
                if constexpr (sizeof(T) == 8)
                    op("vf_punpack", &lanes, &lanes, LOWER);
            }
            body(i, lanes);
        }
    }
};

__aicore__ inline Repeats counted(int64_t count)
{
    return {true, uint32_t(count)};
}

template <bool isSetMask = true> __aicore__ inline Repeats masked(Lanes mask, uint32_t repeats)
{
    mask.set<isSetMask>();
    return Repeats(repeats);
}

/* An operand in UB, with its strides in blocks. */
struct Stream {
    uint64_t start;
    uint32_t block_stride = 1, repeat_stride = DEFAULT_REPEAT_STRIDE;

    __aicore__ uint64_t of(uint32_t repeat) const
    {
        return start + repeat * repeat_stride * ONE_BLK_SIZE;
    }

    template <typename T>
    __aicore__ void load(Register<T> &into, uint32_t repeat, const vector_bool &lanes) const
    {
        if (block_stride == 1)
            op<bits_of<T>>("vf_vlds", &into, of(repeat));
        else
            op<bits_of<T>>("vf_vsldb", &into, of(repeat), &lanes, block_stride);
    }

    template <typename T>
    __aicore__ void store(const Register<T> &from, uint32_t repeat, const vector_bool &lanes) const
    {
        if (block_stride == 1)
            op<bits_of<T>>("vf_vsts", &from, of(repeat), &lanes);
        else
            op<bits_of<T>>("vf_vsstb", &from, of(repeat), &lanes, block_stride);
    }
};

/* Operands that are the same in every lane: a scalar, and the first element of a tensor. */

template <typename T> struct Constant {
    T value;

    __aicore__ void load(Register<T> &into, uint32_t, const vector_bool &) const
    {
        op<bits_of<T>>("vf_vdups", &into, to_bits(value));
    }
};

struct FirstElement {
    uint64_t address;

    template <typename T>
    __aicore__ void load(Register<T> &into, uint32_t, const vector_bool &) const
    {
        op<bits_of<T>>("vf_vlds", &into, address, 0, BRC_B8 & 0xf);
    }
};

template <typename T, typename Source>
__aicore__ inline Register<T> loaded(const Source &source, uint32_t repeat,
                                     const vector_bool &lanes)
{
    Register<T> value;
    source.load(value, repeat, lanes);
    return value;
}

/* compute(result, the sources' registers..., lanes) for each repeat. */
template <typename T, typename Compute, typename... Sources>
__aicore__ inline void sweep(Repeats repeats, Compute compute, Stream dst, Sources... sources)
{
    repeats.each<T>([&](uint32_t i, const vector_bool &lanes) {
        Register<T> result;
        compute(result, loaded<T>(sources, i, lanes)..., lanes);
        dst.store(result, i, lanes);
    });
}

template <typename T> __aicore__ inline auto filling(T value)
{
    return [=](Register<T> &result, const vector_bool &lanes) {
        Constant<T>{value}.load(result, 0, lanes);
    };
}

/* The type suffix of a register instruction; the bitwise ones know only the width. */
template <typename T, bool Bitwise> using lane_type = std::conditional_t<Bitwise, bits_of<T>, T>;

constexpr bool is_bitwise(const char *mnemonic)
{
    return !__builtin_strcmp(mnemonic, "vand") || !__builtin_strcmp(mnemonic, "vor") ||
           !__builtin_strcmp(mnemonic, "vnot") || !__builtin_strcmp(mnemonic, "vmov");
}

/* body(value), for an operand that must be a constant where the call's argument need not be. */
template <auto First, auto Last, typename Body>
__aicore__ inline void as_constant(decltype(First) value, Body body)
{
    if constexpr (First == Last)
        body(Last);
    else if (value == First)
        body(First);
    else
        as_constant<decltype(First)(int(First) + 1), Last>(value, body);
}

/* A bit for each lane, from `dst` on. */
template <typename T, typename A, typename B>
__aicore__ inline void compare_in_registers(Repeats repeats, uint64_t dst, A a, B b, CMPMODE mode)
{
    constexpr uint32_t bytes = register_bytes / sizeof(T) / 8;
    if constexpr (sizeof(T) == 8)
        op("unsupported", "comparing tensors of 64-bit elements");
    else
        repeats.each<T>([&](uint32_t i, const vector_bool &lanes) {
            Register<T> x = loaded<T>(a, i, lanes), y = loaded<T>(b, i, lanes);
            vector_bool holds;
            vector_align rest;
            as_constant<CMPMODE::LT, CMPMODE::NE>(mode, [&](CMPMODE known) {
                op<T>("vf_vcmp", &holds, &x, &y, relation(known), &lanes);
            });
            if constexpr (sizeof(T) == 1) {
                op("vf_psts", &holds, dst + i * bytes);
            } else {
                op<bits_of<T>>("vf_pstu", &holds, &rest, dst + i * bytes);
                op("vf_vstas", &rest, dst + (i + 1) * bytes);
            }
        });
}

/* The conversions that A2 lacks. */
template <typename To, typename From> constexpr bool converts_in_registers()
{
    if (is_any<From, int4b_t, int4x2_t>)
        return is_any<To, int16_t, half, bfloat16_t>;
    if (is_any<From, fp4x2_e2m1_t, fp4x2_e1m2_t, fp8_e8m0_t>)
        return is_any<To, bfloat16_t>;
    if (is_any<From, fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t>)
        return is_any<To, float> || (is_any<From, hifloat8_t> && is_any<To, half>);
    return is_any<From, int8_t>     ? is_any<To, int16_t, int32_t>
           : is_any<From, uint8_t>  ? is_any<To, uint16_t, uint32_t>
           : is_any<From, int16_t>  ? is_any<To, int4b_t, int4x2_t, uint8_t, int32_t, uint32_t>
           : is_any<From, uint16_t> ? is_any<To, uint8_t, uint32_t>
           : is_any<From, int32_t>  ? is_any<To, uint8_t, uint16_t>
           : is_any<From, uint32_t> ? is_any<To, uint8_t, int16_t, uint16_t>
           : is_any<From, half>     ? is_any<To, int4x2_t, hifloat8_t, bfloat16_t>
           : is_any<From, float>    ? is_any<To, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t>
                                    : is_any<From, bfloat16_t> &&
                                       is_any<To, fp4x2_e2m1_t, fp4x2_e1m2_t, fp8_e8m0_t, half>;
}

/* In a register the narrower elements lie spread out, so their load unpacks or their store packs.
 */
template <typename To, typename From>
__aicore__ inline void convert_in_registers(Repeats repeats, RoundMode mode, Stream dst, Stream src)
{
    constexpr uint32_t to = SizeOfBits<To>::value, from = SizeOfBits<From>::value;
    using Wide = std::conditional_t<(to > from), To, From>;
    if constexpr (!converts_in_registers<To, From>()) {
        op("unsupported", "Cast of tensors between these types");
    } else {
        if (dst.block_stride != 1 || src.block_stride != 1)
            op("unsupported", "Cast between these types with a block stride");
        repeats.each<Wide>([&](uint32_t i, const vector_bool &lanes) {
            Register<Wide> value;
            op<bits_of<From>>("vf_vlds", &value, src.of(i), 0,
                              (to == 4 * from ? UNPK4_B8
                               : to > from    ? UNPK_B8
                                              : NORM) &
                                  0xf);
            as_constant<ROUND_R, ROUND_H>(rounding(mode), [&](vf_round_t known) {
                op<To, From>("vf_vcvt", &value, &value, &lanes, MODE_ZEROING, known, RS_ENABLE);
            });
            if constexpr (from == 4 * to)
                op<bits<32>>("vf_vsts", &value, dst.of(i), &lanes, 0, PK4_B32 & 0xf);
            else
                op<bits_of<Wide>>("vf_vsts", &value, dst.of(i), &lanes, 0,
                                  (from > to ? PK_B16 : NORM) & 0xf);
        });
    }
}

} // namespace ascsim

/* The arguments of sweep, in a call whose parameters have the usual names. */
#define ASCSIM_LANE_OP(mnemonic, ...)                                                            \
    [=](auto &result, const auto &...registers) {                                                \
        op<lane_type<element_of<Std::remove_cvref_t<decltype(result)>>, is_bitwise(#mnemonic)>>( \
            "vf_" #mnemonic, &result, &registers..., ##__VA_ARGS__);                             \
    }
#define ASCSIM_SCALAR_OP(mnemonic)                                    \
    [=](auto &result, const auto &source, const vector_bool &lanes) { \
        op<T>("vf_" #mnemonic, &result, &source, value, &lanes);      \
    }
#define ASCSIM_UNARY_STREAMS(p)                             \
    Stream{at(dst), p.dstBlkStride, p.dstRepStride}, Stream \
    {                                                       \
        at(src), p.srcBlkStride, p.srcRepStride             \
    }
#define ASCSIM_BINARY_STREAMS(p)                                   \
    Stream{at(dst), p.dstBlkStride, p.dstRepStride},               \
        Stream{at(src0), p.src0BlkStride, p.src0RepStride}, Stream \
    {                                                              \
        at(src1), p.src1BlkStride, p.src1RepStride                 \
    }

#endif

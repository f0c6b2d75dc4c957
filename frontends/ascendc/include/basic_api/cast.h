/* cast.h - Cast between element types, also with a scale. Cube cores skip it. */
#ifndef ASCSIM_BASIC_API_CAST_H
#define ASCSIM_BASIC_API_CAST_H

#include "mask.h"

#if ASCSIM_950
#include "sweep_950.h"
#endif

namespace ascsim {

/* A bit for each RoundMode that a conversion has; none if the chip lacks the conversion. */
template <typename To, typename From> constexpr unsigned round_modes()
{
    constexpr unsigned plain = 1U << int(RoundMode::CAST_NONE),
                       odd = 1U << int(RoundMode::CAST_ODD);
    constexpr unsigned rounded = odd - 1 - plain;
    if (__is_same(To, half) && __is_same(From, float))
        return plain | rounded | odd;
    if (__is_same(To, half) && __is_same(From, int32_t))
        return plain | rounded | odd; /* it scales by DEQSCALE, and ignores the mode */

#define ASCSIM_HAS(Dst, Src, modes)                                           \
    if (type_code<To> == type_code<Dst> && type_code<From> == type_code<Src>) \
        return modes;
#define ASCSIM_ROUNDED(name, Dst, Src) ASCSIM_HAS(Dst, Src, rounded)
#define ASCSIM_EITHER(name, Dst, Src) ASCSIM_HAS(Dst, Src, plain | rounded)
#define ASCSIM_PLAIN(name, Dst, Src) ASCSIM_HAS(Dst, Src, plain)
    ASCSIM_CONVERSIONS(ASCSIM_ROUNDED, ASCSIM_EITHER, ASCSIM_PLAIN)
#undef ASCSIM_HAS
#undef ASCSIM_ROUNDED
#undef ASCSIM_EITHER
#undef ASCSIM_PLAIN
    return 0;
}

template <typename To, typename From>
__aicore__ inline void convert(const LocalTensor<To> &dst, const LocalTensor<From> &src,
                               RoundMode mode, uint8_t repeats, const UnaryRepeatParams &p)
{
    constexpr bool scaled = __is_same(To, half) && __is_same(From, int32_t);
    if (round_modes<To, From>() >> int(mode) & 1)
        op<To, From>("vconv", at(dst), at(src), repeats, ASCSIM_UNARY_STRIDES(p),
                     scaled ? RoundMode::CAST_NONE : mode);
    else
        op("report", Rule::illegal_operand,
           "Cast between these types lacks this RoundMode, and leaves dst unwritten");
}

/* Between types that A2 does not convert. */
template <typename To, typename From>
__aicore__ inline void convert_otherwise(const LocalTensor<To> &dst, const LocalTensor<From> &src,
                                         RoundMode mode, uint8_t repeats,
                                         const UnaryRepeatParams &p)
{
#if ASCSIM_950
    convert_in_registers<To, From>(Repeats(repeats), mode, ASCSIM_UNARY_STREAMS(p));
#else
    static_assert(__is_same(From, int16_t) && is_any<To, int8_t, uint8_t>,
                  "this chip has no Cast between these types");
    op("report", Rule::illegal_operand, "int16_t narrows only with CastDequant, not with Cast");
#endif
}

template <bool PerLane, bool Upper, typename To, typename From>
__aicore__ inline void dequantize(const LocalTensor<To> &dst, const LocalTensor<From> &src,
                                  uint8_t repeats, const UnaryRepeatParams &p)
{
    constexpr bool to_half = __is_same(To, half) && __is_same(From, int32_t);
    static_assert(to_half || (__is_same(From, int16_t) && is_any<To, int8_t, uint8_t>),
                  "CastDequant goes from int16_t to 8 bits, or from int32_t to half");
    if constexpr (on_vector && to_half)
        convert(dst, src, RoundMode::CAST_NONE, repeats, p);
    else if ASCEND_IS_AIV
        op<To, From>("vconv_deq", at(dst), at(src), repeats, ASCSIM_UNARY_STRIDES(p), Upper,
                     PerLane);
}

/* The last half given to SetDeqScale, which AddDeqRelu multiplies by. */
inline __BLOCK_LOCAL__ half dequantizing_scale;

} // namespace ascsim

namespace AscendC {

/* With a mode that the conversion lacks, the vendor's library quietly issues nothing. */
template <typename To, typename From, bool isSetMask = true>
__aicore__ inline void Cast(const LocalTensor<To> &dst, const LocalTensor<From> &src,
                            RoundMode mode, ascsim::Lanes mask, uint8_t repeats,
                            const UnaryRepeatParams &p)
{
    using namespace ascsim;
    if ASCEND_IS_AIV {
        mask.set<isSetMask>();
        if constexpr (round_modes<PrimT<To>, PrimT<From>>() != 0)
            convert(plain(dst), plain(src), mode, repeats, p);
        else
            convert_otherwise(plain(dst), plain(src), mode, repeats, p);
    }
}

template <typename To, typename From>
__aicore__ inline void Cast(const LocalTensor<To> &dst, const LocalTensor<From> &src,
                            RoundMode mode, uint32_t count)
{
    ascsim::Counting<> counting(count);
    Cast<To, From, false>(dst, src, mode, MASK_PLACEHOLDER, 1,
                          {1, 1, ascsim::dense_stride<To, From>, ascsim::dense_stride<From, To>});
}

__aicore__ inline void SetDeqScale(half scale)
{
    if ASCEND_IS_AIV {
        set_deqscale(scale);
        ascsim::dequantizing_scale = scale;
    }
}

/* Scaling int16_t to 8 bits: x * scale + offset, as int8_t if signMode is set */

constexpr uint64_t MakeDeqScaleConfig(float scale, int16_t offset, bool signMode)
{
    return ascsim::deq_word(scale, offset, signMode);
}

__aicore__ inline void SetDeqScale(float scale, int16_t offset, bool signMode)
{
    if ASCEND_IS_AIV
        set_deqscale(MakeDeqScaleConfig(scale, offset, signMode));
}

/* The same for each element of a block. */
struct VdeqInfo {
    __aicore__ VdeqInfo() {}

    __aicore__ VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[])
    {
        for (int i = 0; i < VDEQ_TENSOR_SIZE; i++) {
            vdeqScale[i] = scales[i];
            vdeqOffset[i] = offsets[i];
            vdeqSignMode[i] = signModes[i];
        }
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

/* The scalar unit writes the table, and nothing here orders that before its use. */
template <typename T>
__aicore__ inline void SetDeqScale(const LocalTensor<T> &table, const VdeqInfo &info)
{
    if ASCEND_IS_AIV {
        for (int i = 0; i < VDEQ_TENSOR_SIZE; i++)
            table.SetValue(
                i, MakeDeqScaleConfig(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]));
        set_deqscale(table.GetPhyAddr() / ONE_BLK_SIZE);
    }
}

/* From int16_t, each block of src fills the lower or upper half of a block of dst. */
#define ASCSIM_DEQUANTIZE(Name)                                                                  \
    template <typename To, typename From, bool isSetMask = true, bool PerLane = true,            \
              bool Upper = true>                                                                 \
    __aicore__ inline void Name(const LocalTensor<To> &dst, const LocalTensor<From> &src,        \
                                ascsim::Lanes mask, uint8_t repeats, const UnaryRepeatParams &p) \
    {                                                                                            \
        mask.set<isSetMask>();                                                                   \
        ascsim::dequantize<PerLane, Upper>(ascsim::plain(dst), ascsim::plain(src), repeats, p);  \
    }                                                                                            \
    template <typename To, typename From, bool PerLane = true, bool Upper = true>                \
    __aicore__ inline void Name(const LocalTensor<To> &dst, const LocalTensor<From> &src,        \
                                uint32_t count)                                                  \
    {                                                                                            \
        ascsim::Counting<> counting(count);                                                      \
        Name<To, From, false, PerLane, Upper>(dst, src, MASK_PLACEHOLDER, 1,                     \
                                              {1, 1, SizeOfBits<To>::value == 16 ? 4 : 8, 8});   \
    }
ASCSIM_DEQUANTIZE(CastDequant)
ASCSIM_DEQUANTIZE(CastDeq)
#undef ASCSIM_DEQUANTIZE

} // namespace AscendC

#endif

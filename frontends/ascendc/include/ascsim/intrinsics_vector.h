/* intrinsics_vector.h - the CCE intrinsics of the vector unit.
 * Part of intrinsics.h; isa/pipe_forms.h gives the units of the operands. */
#ifndef ASCSIM_INTRINSICS_VECTOR_H
#define ASCSIM_INTRINSICS_VECTOR_H

#define ASCSIM_BINARY_PARAMS                                                              \
    uint8_t repeat, uint8_t dst_blk, uint8_t src0_blk, uint8_t src1_blk, uint8_t dst_rep, \
        uint8_t src0_rep, uint8_t src1_rep
#define ASCSIM_BINARY_ARGS repeat, dst_blk, src0_blk, src1_blk, dst_rep, src0_rep, src1_rep
#define ASCSIM_UNARY_PARAMS \
    uint8_t repeat, uint16_t dst_blk, uint16_t src_blk, uint16_t dst_rep, uint16_t src_rep
#define ASCSIM_UNARY_ARGS repeat, dst_blk, src_blk, dst_rep, src_rep
#define ASCSIM_REDUCE_PARAMS uint8_t repeat, uint16_t dst_rep, uint16_t src_blk, uint16_t src_rep
#define ASCSIM_REDUCE_ARGS repeat, dst_rep, src_blk, src_rep

/* Older chips can count strides in other ways, and their intrinsics kept the operands. */
#define ASCSIM_STRIDE_MODES bool repeat_stride_mode = false, bool stride_size_mode = false
#define ASCSIM_PLAIN_STRIDES(name)              \
    if (repeat_stride_mode || stride_size_mode) \
    ascsim::op("unsupported", #name " with a stride mode")

#define ASCSIM_ISSUE(name, To, From, ...) \
    ASCSIM_ONLY_ON(vector, name, ascsim::op<To, From>(#name, __VA_ARGS__))

#define ASCSIM_MOVE(name, ...) \
    ASCSIM_ISSUE(name, ascsim::bits_of<T>, ascsim::bits_of<T>, __VA_ARGS__)

/* Element by element */

#define ASCSIM_BINARY(name)                                                                   \
    template <typename T, typename U>                                                         \
    ASCSIM_A2_ONLY void name(__ubuf__ T *dst, const __ubuf__ U *src0, const __ubuf__ U *src1, \
                             ASCSIM_BINARY_PARAMS, ASCSIM_STRIDE_MODES)                       \
    {                                                                                         \
        ASCSIM_PLAIN_STRIDES(name);                                                           \
        ASCSIM_ISSUE(name, T, U, dst, src0, src1, ASCSIM_BINARY_ARGS);                        \
    }
ASCSIM_BINARY(vadd)
ASCSIM_BINARY(vsub)
ASCSIM_BINARY(vmul)
ASCSIM_BINARY(vdiv)
ASCSIM_BINARY(vmax)
ASCSIM_BINARY(vmin)
ASCSIM_BINARY(vand)
ASCSIM_BINARY(vor)
ASCSIM_BINARY(vaddrelu)
ASCSIM_BINARY(vsubrelu)
ASCSIM_BINARY(vmla)
ASCSIM_BINARY(vmadd)
ASCSIM_BINARY(vmaddrelu)
#undef ASCSIM_BINARY

#define ASCSIM_UNARY(name, Type)                                                          \
    template <typename T>                                                                 \
    ASCSIM_A2_ONLY void name(__ubuf__ T *dst, const __ubuf__ T *src, ASCSIM_UNARY_PARAMS, \
                             ASCSIM_STRIDE_MODES)                                         \
    {                                                                                     \
        ASCSIM_PLAIN_STRIDES(name);                                                       \
        ASCSIM_ISSUE(name, Type, Type, dst, src, ASCSIM_UNARY_ARGS);                      \
    }
ASCSIM_UNARY(vexp, T)
ASCSIM_UNARY(vln, T)
ASCSIM_UNARY(vsqrt, T)
ASCSIM_UNARY(vrsqrt, T)
ASCSIM_UNARY(vrec, T)
ASCSIM_UNARY(vabs, T)
ASCSIM_UNARY(vrelu, T)
ASCSIM_UNARY(vnot, T)
ASCSIM_UNARY(vcopy, ascsim::bits_of<T>)
#undef ASCSIM_UNARY

#define ASCSIM_WITH_SCALAR(name)                                                              \
    template <typename T, typename U>                                                         \
    ASCSIM_A2_ONLY void name(__ubuf__ T *dst, const __ubuf__ U *src, ascsim::scalar<U> value, \
                             ASCSIM_UNARY_PARAMS, ASCSIM_STRIDE_MODES)                        \
    {                                                                                         \
        ASCSIM_PLAIN_STRIDES(name);                                                           \
        ASCSIM_ISSUE(name, T, U, dst, src, value, ASCSIM_UNARY_ARGS);                         \
    }
ASCSIM_WITH_SCALAR(vadds)
ASCSIM_WITH_SCALAR(vmuls)
ASCSIM_WITH_SCALAR(vmaxs)
ASCSIM_WITH_SCALAR(vmins)
ASCSIM_WITH_SCALAR(vlrelu)
ASCSIM_WITH_SCALAR(vaxpy)
#undef ASCSIM_WITH_SCALAR

template <typename T>
ASCSIM_A2_ONLY void vshl(__ubuf__ T *dst, const __ubuf__ T *src, uint32_t shift,
                         ASCSIM_UNARY_PARAMS)
{
    ASCSIM_ISSUE(vshl, T, T, dst, src, shift, ASCSIM_UNARY_ARGS);
}

template <typename T>
ASCSIM_A2_ONLY void vshr(__ubuf__ T *dst, const __ubuf__ T *src, uint32_t shift,
                         ASCSIM_UNARY_PARAMS, bool round = false)
{
    ASCSIM_ISSUE(vshr, T, T, dst, src, shift, ASCSIM_UNARY_ARGS, round);
}

template <typename T>
ASCSIM_A2_ONLY void vector_dup(__ubuf__ T *dst, ascsim::scalar<T> value, ASCSIM_UNARY_PARAMS)
{
    ASCSIM_ISSUE(vector_dup, T, T, dst, value, ASCSIM_UNARY_ARGS);
}

/* Conversions: vconv_f322f16r is f32 to f16, rounding to nearest even. */

#define ASCSIM_CONVERT(name, To, From, rounding)                                                \
    template <typename = void>                                                                  \
    ASCSIM_A2_ONLY void vconv_##name(__ubuf__ void *dst, const __ubuf__ void *src,              \
                                     ASCSIM_UNARY_PARAMS)                                       \
    {                                                                                           \
        ASCSIM_ISSUE(vconv, To, From, dst, src, ASCSIM_UNARY_ARGS, ascsim::Rounding::rounding); \
    }
#define ASCSIM_ROUNDED(name, To, From)       \
    ASCSIM_CONVERT(name##r, To, From, rint)  \
    ASCSIM_CONVERT(name##f, To, From, floor) \
    ASCSIM_CONVERT(name##c, To, From, ceil)  \
    ASCSIM_CONVERT(name##a, To, From, away)  \
    ASCSIM_CONVERT(name##z, To, From, trunc)
#define ASCSIM_PLAIN(name, To, From) ASCSIM_CONVERT(name, To, From, none)
#define ASCSIM_EITHER(name, To, From) ASCSIM_PLAIN(name, To, From) ASCSIM_ROUNDED(name, To, From)

/* Every conversion of A2, by whether it must, may or cannot name a way to round. */
#define ASCSIM_CONVERSIONS(ROUNDED, EITHER, PLAIN) \
    ROUNDED(f322f32, float, float)                 \
    ROUNDED(f322bf16, bfloat16_t, float)           \
    ROUNDED(f322s16, int16_t, float)               \
    ROUNDED(f322s32, int32_t, float)               \
    ROUNDED(f322s64, int64_t, float)               \
    ROUNDED(f162s16, int16_t, half)                \
    ROUNDED(f162s32, int32_t, half)                \
    ROUNDED(bf162s32, int32_t, bfloat16_t)         \
    ROUNDED(s642f32, float, int64_t)               \
    EITHER(f322f16, half, float)                   \
    EITHER(f162s4, ascsim::s4, half)               \
    EITHER(f162s8, int8_t, half)                   \
    EITHER(f162u8, uint8_t, half)                  \
    EITHER(s162f16, half, int16_t)                 \
    EITHER(s322f32, float, int32_t)                \
    PLAIN(f162f32, float, half)                    \
    PLAIN(bf162f32, float, bfloat16_t)             \
    PLAIN(s42f16, half, ascsim::s4)                \
    PLAIN(s82f16, half, int8_t)                    \
    PLAIN(u82f16, half, uint8_t)                   \
    PLAIN(s162f32, float, int16_t)                 \
    PLAIN(s322s16, int16_t, int32_t)               \
    PLAIN(s322s64, int64_t, int32_t)               \
    PLAIN(s642s32, int32_t, int64_t)               \
    PLAIN(deq, half, int32_t)

ASCSIM_CONVERSIONS(ASCSIM_ROUNDED, ASCSIM_EITHER, ASCSIM_PLAIN)
ASCSIM_CONVERT(f322f16o, half, float, odd)
#undef ASCSIM_CONVERT
#undef ASCSIM_ROUNDED
#undef ASCSIM_PLAIN
#undef ASCSIM_EITHER

#define ASCSIM_DEQUANTISE(name, high, per_lane)                                                 \
    template <typename T>                                                                       \
    ASCSIM_A2_ONLY void name(__ubuf__ T *dst, const __ubuf__ int16_t *src, ASCSIM_UNARY_PARAMS) \
    {                                                                                           \
        ASCSIM_ONLY_ON(                                                                         \
            vector, name,                                                                       \
            ascsim::op<T, int16_t>("vconv_deq", dst, src, ASCSIM_UNARY_ARGS, high, per_lane));  \
    }
ASCSIM_DEQUANTISE(vconv_deqs162b8h, true, false)
ASCSIM_DEQUANTISE(vconv_deqs162b8l, false, false)
ASCSIM_DEQUANTISE(vconv_vdeqs162b8h, true, true)
ASCSIM_DEQUANTISE(vconv_vdeqs162b8l, false, true)
#undef ASCSIM_DEQUANTISE

#define ASCSIM_FUSED(name, suffix, To, From)                                             \
    template <typename = void>                                                           \
    ASCSIM_A2_ONLY void name##_##suffix(__ubuf__ To *dst, const __ubuf__ From *src0,     \
                                        const __ubuf__ From *src1, ASCSIM_BINARY_PARAMS, \
                                        bool half_blocks = false)                        \
    {                                                                                    \
        if (half_blocks)                                                                 \
            ascsim::op("unsupported", #name " to half blocks");                          \
        ASCSIM_ISSUE(name, To, From, dst, src0, src1, ASCSIM_BINARY_ARGS);               \
    }
ASCSIM_FUSED(vaddreluconv, f322f16, half, float)
ASCSIM_FUSED(vaddreluconv, f162s8, int8_t, half)
ASCSIM_FUSED(vaddreluconv, s162s8, int8_t, int16_t)
ASCSIM_FUSED(vsubreluconv, f322f16, half, float)
ASCSIM_FUSED(vsubreluconv, f162s8, int8_t, half)
ASCSIM_FUSED(vsubreluconv, s162s8, int8_t, int16_t)
ASCSIM_FUSED(vmulconv, f162s8, int8_t, half)
ASCSIM_FUSED(vmulconv, f162u8, uint8_t, half)
#undef ASCSIM_FUSED

ASCSIM_LACKING(vreduce)
ASCSIM_LACKING(vld_va_reg)

/* Reductions */

#define ASCSIM_REDUCE(name)                                                                \
    template <typename T>                                                                  \
    ASCSIM_A2_ONLY void name(__ubuf__ T *dst, const __ubuf__ T *src, ASCSIM_REDUCE_PARAMS) \
    {                                                                                      \
        ASCSIM_ISSUE(name, T, T, dst, src, ASCSIM_REDUCE_ARGS);                            \
    }
ASCSIM_REDUCE(vcgadd)
ASCSIM_REDUCE(vcgmax)
ASCSIM_REDUCE(vcgmin)
ASCSIM_REDUCE(vcpadd)
#undef ASCSIM_REDUCE

#define ASCSIM_REDUCE_REPEAT(name, Option)                                                 \
    template <typename T>                                                                  \
    ASCSIM_A2_ONLY void name(__ubuf__ T *dst, const __ubuf__ T *src, ASCSIM_REDUCE_PARAMS, \
                             Option option)                                                \
    {                                                                                      \
        ASCSIM_ISSUE(name, T, T, dst, src, ASCSIM_REDUCE_ARGS, option);                    \
    }
ASCSIM_REDUCE_REPEAT(vcadd, bool)
ASCSIM_REDUCE_REPEAT(vcmax, Order_t)
ASCSIM_REDUCE_REPEAT(vcmin, Order_t)
#undef ASCSIM_REDUCE_REPEAT

/* Comparing and selecting */

#define ASCSIM_COMPARE(relation)                                                        \
    template <typename T>                                                               \
    ASCSIM_A2_ONLY void vcmpv_##relation(__ubuf__ uint8_t *dst, const __ubuf__ T *src0, \
                                         const __ubuf__ T *src1, ASCSIM_BINARY_PARAMS)  \
    {                                                                                   \
        ASCSIM_ISSUE(vcmpv_##relation, T, T, dst, src0, src1, ASCSIM_BINARY_ARGS);      \
    }                                                                                   \
    template <typename T>                                                               \
    ASCSIM_A2_ONLY void vcmpvs_##relation(__ubuf__ uint8_t *dst, const __ubuf__ T *src, \
                                          ascsim::scalar<T> value, ASCSIM_UNARY_PARAMS) \
    {                                                                                   \
        ASCSIM_ISSUE(vcmpvs_##relation, T, T, dst, src, value, ASCSIM_UNARY_ARGS);      \
    }                                                                                   \
    template <typename T>                                                               \
    ASCSIM_A2_ONLY void vcmp_##relation(const __ubuf__ T *src0, const __ubuf__ T *src1, \
                                        ASCSIM_BINARY_PARAMS)                           \
    {                                                                                   \
        ASCSIM_ISSUE(vcmp_##relation, T, T, src0, src1, ASCSIM_BINARY_ARGS);            \
    }
ASCSIM_COMPARE(lt)
ASCSIM_COMPARE(gt)
ASCSIM_COMPARE(eq)
ASCSIM_COMPARE(le)
ASCSIM_COMPARE(ge)
ASCSIM_COMPARE(ne)
#undef ASCSIM_COMPARE

/* Libraries have enumerations of their own for this mode, and for the pattern of vreducev2. */
template <typename T, typename Mode = uint8_t>
ASCSIM_A2_ONLY void vsel(__ubuf__ T *dst, const __ubuf__ T *src0, const __ubuf__ void *src1,
                         ASCSIM_BINARY_PARAMS, Mode mode = 0)
{
    ASCSIM_ISSUE(vsel, T, T, dst, src0, src1, ASCSIM_BINARY_ARGS, uint8_t(mode));
}

ASCSIM_A2_ONLY void set_cmpmask(const __ubuf__ void *src)
{
    ASCSIM_ISSUE(set_cmpmask, void, void, src);
}

ASCSIM_A2_ONLY void get_cmpmask(__ubuf__ void *dst)
{
    ASCSIM_ISSUE(get_cmpmask, void, void, dst);
}

/* Rearranging */

template <typename T>
ASCSIM_A2_ONLY void vbrcb(__ubuf__ T *dst, const __ubuf__ T *src, uint16_t dst_blk,
                          uint16_t dst_rep, uint8_t repeat)
{
    ASCSIM_MOVE(vbrcb, dst, src, dst_blk, dst_rep, repeat);
}

template <typename T>
ASCSIM_A2_ONLY void vgather(__ubuf__ T *dst, const __ubuf__ uint32_t *offsets, uint32_t base,
                            uint16_t dst_rep, uint8_t repeat)
{
    ASCSIM_MOVE(vgather, dst, offsets, base, dst_rep, repeat);
}

template <typename T>
ASCSIM_A2_ONLY void vgatherb(__ubuf__ T *dst, const __ubuf__ uint32_t *offsets, uint32_t base,
                             uint16_t dst_rep, uint8_t dst_blk, uint8_t repeat)
{
    ASCSIM_MOVE(vgatherb, dst, offsets, base, dst_rep, dst_blk, repeat);
}

template <typename T, typename Pattern>
ASCSIM_A2_ONLY void vreducev2(__ubuf__ T *dst, const __ubuf__ T *src, const __ubuf__ void *bits,
                              uint16_t repeat, uint8_t src_blk, Pattern pattern, uint16_t src_rep,
                              uint8_t bits_rep)
{
    ASCSIM_MOVE(vreducev2, dst, src, bits, repeat, src_blk, uint8_t(pattern), src_rep, bits_rep);
}

template <typename T> ASCSIM_A2_ONLY void vtranspose(__ubuf__ T *dst, const __ubuf__ T *src)
{
    ASCSIM_MOVE(vtranspose, dst, src);
}

#define ASCSIM_TRANSPOSE_LISTS(width)                                                              \
    ASCSIM_A2_ONLY void scatter_vnchwconv_b##width(ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, \
                                                   uint16_t dst_rep, uint16_t src_rep,             \
                                                   bool dst_high = false, bool src_high = false)   \
    {                                                                                              \
        ASCSIM_ISSUE(scatter_vnchwconv, ascsim::bits<width>, ascsim::bits<width>, dst / 2,         \
                     src / 2, repeat, dst_rep, src_rep, dst_high, src_high);                       \
    }
ASCSIM_TRANSPOSE_LISTS(8)
ASCSIM_TRANSPOSE_LISTS(16)
ASCSIM_TRANSPOSE_LISTS(32)
#undef ASCSIM_TRANSPOSE_LISTS

/* Sorting, which the 950 has too */

template <typename T>
ASCSIM_A2_ONLY void vbitsort(__ubuf__ T *dst, const __ubuf__ T *scores,
                             const __ubuf__ uint32_t *indices, uint8_t repeat)
{
    ASCSIM_ISSUE(vbitsort, T, T, dst, scores, indices, repeat);
}

#if ASCSIM_950
template <typename T>
__aicore__ inline void vbs(__ubuf__ T *dst, const __ubuf__ T *scores,
                           const __ubuf__ uint32_t *indices, uint64_t config)
{
    ASCSIM_ISSUE(vbitsort, T, T, dst, scores, indices, config >> 56);
}
#endif

template <typename T>
__aicore__ inline void vmrgsort4(__ubuf__ T *dst, __ubuf__ T *const lists[4], uint8_t repeat,
                                 uint16_t length0, uint16_t length1, uint16_t length2,
                                 uint16_t length3, bool suspend, uint8_t valid)
{
    ASCSIM_ISSUE(vmrgsort4, T, T, dst, lists[0], lists[1], lists[2], lists[3], length0, length1,
                 length2, length3, repeat, valid, suspend);
}

/* The lengths have 16 bits each. The rest has the repeats in bits 0-7, a bit for each list from
 * bit 8, and suspension in bit 12. */
template <typename T>
__aicore__ inline void vmrgsort4(__ubuf__ T *dst, __ubuf__ T *const lists[4], uint64_t lengths,
                                 uint64_t rest)
{
    vmrgsort4(dst, lists, rest, lengths, lengths >> 16, lengths >> 32, lengths >> 48,
              rest >> 12 & 1, rest >> 8 & 0xf);
}

#undef ASCSIM_MOVE
#undef ASCSIM_BINARY_PARAMS
#undef ASCSIM_BINARY_ARGS
#undef ASCSIM_UNARY_PARAMS
#undef ASCSIM_UNARY_ARGS
#undef ASCSIM_REDUCE_PARAMS
#undef ASCSIM_REDUCE_ARGS
#undef ASCSIM_STRIDE_MODES
#undef ASCSIM_PLAIN_STRIDES
#undef ASCSIM_ISSUE

#endif

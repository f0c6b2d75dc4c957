/* intrinsics_packed.h - the other overloads of A2's intrinsics: those that take their operands
 * packed into 64-bit words, and those with the operands of other chips. Each calls the plain form.
 * Part of intrinsics.h; docs/intrinsics.md says what each layout rests on. */
#ifndef ASCSIM_INTRINSICS_PACKED_H
#define ASCSIM_INTRINSICS_PACKED_H

#define ASCSIM_BITS(word, low, count) ascsim::bit_field(word, low, count)

/* An overload of dst, src and the parameters in parentheses. The rest are the plain operands. */
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_OVERLOAD(name, parameters, ...)                            \
    template <typename Dst, typename Src>                                 \
    __aicore__ inline void name(Dst dst, Src src, ASCSIM_LIST parameters) \
    {                                                                     \
        name(dst, src, __VA_ARGS__);                                      \
    }

/* Copies */

#define ASCSIM_BURSTS                                                                     \
    ASCSIM_BITS(config, 4, 12), ASCSIM_BITS(config, 16, 16), ASCSIM_BITS(config, 32, 16), \
        ASCSIM_BITS(config, 48, 16)
#define ASCSIM_SID ASCSIM_BITS(config, 0, 4)
ASCSIM_OVERLOAD(copy_gm_to_ubuf, (uint64_t config), ASCSIM_SID, ASCSIM_BURSTS)
ASCSIM_OVERLOAD(copy_ubuf_to_gm, (uint64_t config), ASCSIM_SID, ASCSIM_BURSTS)
ASCSIM_OVERLOAD(copy_ubuf_to_ubuf, (uint64_t config), ASCSIM_SID, ASCSIM_BURSTS)
ASCSIM_OVERLOAD(copy_cbuf_to_gm, (uint64_t config), ASCSIM_SID, ASCSIM_BURSTS)
ASCSIM_OVERLOAD(copy_gm_to_cbuf, (uint64_t config, pad_t padding), ASCSIM_SID, ASCSIM_BURSTS,
                padding)
ASCSIM_OVERLOAD(copy_cbuf_to_bt, (uint64_t config), ASCSIM_BITS(config, 3, 1), ASCSIM_BURSTS)
ASCSIM_OVERLOAD(copy_cbuf_to_fbuf, (uint64_t config), ASCSIM_BURSTS)

#define ASCSIM_ND2NZ(name)                                                                \
    ASCSIM_OVERLOAD(name, (uint64_t config, uint64_t strides), ASCSIM_SID, ASCSIM_BURSTS, \
                    ASCSIM_BITS(strides, 0, 16), ASCSIM_BITS(strides, 16, 16),            \
                    ASCSIM_BITS(strides, 32, 16), ASCSIM_BITS(strides, 48, 16))
ASCSIM_ND2NZ(copy_gm_to_cbuf_multi_nd2nz_b8)
ASCSIM_ND2NZ(copy_gm_to_cbuf_multi_nd2nz_b16)
ASCSIM_ND2NZ(copy_gm_to_cbuf_multi_nd2nz_b32s)
#undef ASCSIM_ND2NZ

#define ASCSIM_FIXPIPE(name)                                                                   \
    ASCSIM_OVERLOAD(                                                                           \
        name, (uint64_t config, uint64_t modes), ASCSIM_SID, ASCSIM_BITS(config, 4, 12),       \
        ASCSIM_BITS(config, 16, 16), config >> 32, ASCSIM_BITS(modes, 0, 16),                  \
        ASCSIM_BITS(modes, 32, 2), ASCSIM_BITS(modes, 34, 5) | ASCSIM_BITS(modes, 29, 1) << 5, \
        ASCSIM_BITS(modes, 39, 3), ASCSIM_BITS(modes, 42, 1), ASCSIM_BITS(modes, 43, 1))
ASCSIM_FIXPIPE(copy_matrix_cc_to_gm)
ASCSIM_FIXPIPE(copy_matrix_cc_to_cbuf)
#undef ASCSIM_FIXPIPE
#undef ASCSIM_BURSTS
#undef ASCSIM_SID

/* Loads of fractals */

#define ASCSIM_FRACTALS                                                                  \
    ASCSIM_BITS(config, 0, 16), ASCSIM_BITS(config, 16, 8), ASCSIM_BITS(config, 24, 16), \
        ASCSIM_BITS(config, 44, 16)
#define ASCSIM_WALK uint16_t start, uint8_t repeat, uint16_t src_stride

namespace ascsim {

/* The hardware wait is the other half of hset_flag. */
__aicore__ inline uint8_t without_wait(uint8_t sid, bool waits)
{
    if (waits)
        op("unsupported", "a load with hardware wait control");
    return sid;
}

} // namespace ascsim

#define ASCSIM_LOAD_FROM_L1(name)                                                                \
    ASCSIM_OVERLOAD(name, (uint64_t config, bool transpose, addr_cal_mode_t mode = inc),         \
                    ASCSIM_FRACTALS, ASCSIM_BITS(config, 40, 4), transpose, mode)                \
    ASCSIM_OVERLOAD(name, (ASCSIM_WALK, uint8_t sid, bool transpose), start, repeat, src_stride, \
                    0, sid, transpose, inc)                                                      \
    ASCSIM_OVERLOAD(name,                                                                        \
                    (ASCSIM_WALK, uint16_t dst_gap, uint8_t sid, bool waits, bool transpose,     \
                     addr_cal_mode_t mode),                                                      \
                    start, repeat, src_stride, dst_gap, ascsim::without_wait(sid, waits),        \
                    transpose, mode)
ASCSIM_LOAD_FROM_L1(load_cbuf_to_ca)
ASCSIM_LOAD_FROM_L1(load_cbuf_to_cb)
ASCSIM_LOAD_FROM_L1(load_cbuf_to_ca_s4)
ASCSIM_LOAD_FROM_L1(load_cbuf_to_cb_s4)
#undef ASCSIM_LOAD_FROM_L1

#define ASCSIM_LOAD_FROM_GM(name)                                                             \
    ASCSIM_OVERLOAD(name, (uint64_t config, addr_cal_mode_t mode = inc), ASCSIM_FRACTALS,     \
                    ASCSIM_BITS(config, 40, 4), mode)                                         \
    ASCSIM_OVERLOAD(name, (ASCSIM_WALK, uint8_t sid), start, repeat, src_stride, 0, sid, inc) \
    ASCSIM_OVERLOAD(                                                                          \
        name, (ASCSIM_WALK, uint16_t dst_gap, uint8_t sid, bool waits, addr_cal_mode_t mode), \
        start, repeat, src_stride, dst_gap, ascsim::without_wait(sid, waits), mode)
ASCSIM_LOAD_FROM_GM(load_gm_to_ca)
ASCSIM_LOAD_FROM_GM(load_gm_to_cb)
ASCSIM_LOAD_FROM_GM(load_gm_to_cbuf)
#undef ASCSIM_LOAD_FROM_GM

#define ASCSIM_LOAD_TRANSPOSED(name)                                                    \
    ASCSIM_OVERLOAD(name, (uint64_t config, uint64_t dst_fractal_gap), ASCSIM_FRACTALS, \
                    config >> 63, dst_fractal_gap)
ASCSIM_LOAD_TRANSPOSED(load_cbuf_to_ca_transpose)
ASCSIM_LOAD_TRANSPOSED(load_cbuf_to_cb_transpose)
ASCSIM_LOAD_TRANSPOSED(load_cbuf_to_cb_transpose_s4)
#undef ASCSIM_LOAD_TRANSPOSED
ASCSIM_OVERLOAD(load_cbuf_to_cb_sp, (uint64_t config), ASCSIM_BITS(config, 0, 16),
                ASCSIM_BITS(config, 16, 8))
#undef ASCSIM_FRACTALS
#undef ASCSIM_WALK

#define ASCSIM_LOAD_IMAGE(name)                                                             \
    ASCSIM_OVERLOAD(name, (uint64_t window, uint64_t filter), ASCSIM_BITS(window, 0, 16),   \
                    ASCSIM_BITS(window, 16, 16), ASCSIM_BITS(window, 32, 16), window >> 48, \
                    ASCSIM_BITS(filter, 0, 6), ASCSIM_BITS(filter, 6, 6),                   \
                    ASCSIM_BITS(filter, 12, 8), ASCSIM_BITS(filter, 20, 8),                 \
                    ASCSIM_BITS(filter, 28, 8), ASCSIM_BITS(filter, 36, 8),                 \
                    ASCSIM_BITS(filter, 44, 1), ASCSIM_BITS(filter, 45, 1),                 \
                    ASCSIM_BITS(filter, 46, 1), ASCSIM_BITS(filter, 47, 1), filter >> 48)
ASCSIM_LOAD_IMAGE(img2colv2_cbuf_to_ca)
ASCSIM_LOAD_IMAGE(img2colv2_cbuf_to_ca_s4)
ASCSIM_LOAD_IMAGE(img2colv2_cbuf_to_cb)
#undef ASCSIM_LOAD_IMAGE

/* Filling in two steps: the value, as 32 bits, and then the place. */

namespace ascsim {

inline __BLOCK_LOCAL__ uint32_t fill_word;

} // namespace ascsim

#define ASCSIM_FILL_VALUE(suffix, Type)                                                     \
    template <typename = void> __aicore__ inline void set_l0_set_value_##suffix(Type value) \
    {                                                                                       \
        ascsim::fill_word = ascsim::to_bits(value) * (sizeof value == 2 ? 0x10001 : 1);     \
    }
ASCSIM_FILL_VALUE(h, half)
ASCSIM_FILL_VALUE(bf16, bfloat16_t)
ASCSIM_FILL_VALUE(ui, uint32_t)
#undef ASCSIM_FILL_VALUE

#define ASCSIM_FILL(name, plain)                                                \
    template <typename Dst> __aicore__ inline void name(Dst dst, int64_t shape) \
    {                                                                           \
        plain(dst, shape, ascsim::fill_word);                                   \
    }
ASCSIM_FILL(set_l1_2d, create_cbuf_matrix)
ASCSIM_FILL(set_l0a_2d, create_ca_matrix)
ASCSIM_FILL(set_l0b_2d, create_cb_matrix)
#undef ASCSIM_FILL

/* The cube. The offsets are an older chip's, and A2 reserves them. */

#define ASCSIM_MAD(name)                                                                          \
    template <typename C, typename A, typename B>                                                 \
    __aicore__ inline void name(C c, A a, B b, uint16_t m, uint16_t k, uint16_t n,                \
                                uint8_t feature_offset, uint8_t mask_offset, uint8_t unit_flag,   \
                                bool k_align, bool offsets_weights, bool use_bias, bool init)     \
    {                                                                                             \
        if (feature_offset || offsets_weights)                                                    \
            ascsim::op("unsupported", #name " with offsets");                                     \
        name(c, a, b, m, k, n, unit_flag, k_align, use_bias, init);                               \
    }                                                                                             \
    template <typename C, typename A, typename B>                                                 \
    __aicore__ inline void name(C c, A a, B b, uint64_t config)                                   \
    {                                                                                             \
        name(c, a, b, ASCSIM_BITS(config, 0, 12), ASCSIM_BITS(config, 12, 12),                    \
             ASCSIM_BITS(config, 24, 12), ASCSIM_BITS(config, 36, 8), ASCSIM_BITS(config, 44, 7), \
             ASCSIM_BITS(config, 55, 2), ASCSIM_BITS(config, 58, 1), ASCSIM_BITS(config, 61, 1),  \
             ASCSIM_BITS(config, 62, 1), config >> 63);                                           \
    }
ASCSIM_MAD(mad)
ASCSIM_MAD(mad_s4)
#undef ASCSIM_MAD

/* The vector unit. Every word has the repeats in its top byte. */

#define ASCSIM_BINARY_FIELDS                                                                \
    config >> 56, ASCSIM_BITS(config, 0, 8), ASCSIM_BITS(config, 8, 8),                     \
        ASCSIM_BITS(config, 16, 8), ASCSIM_BITS(config, 24, 8), ASCSIM_BITS(config, 32, 8), \
        ASCSIM_BITS(config, 40, 8)
#define ASCSIM_UNARY_FIELDS                                                \
    config >> 56, ASCSIM_BITS(config, 0, 16), ASCSIM_BITS(config, 16, 16), \
        ASCSIM_BITS(config, 32, 8) | ASCSIM_BITS(config, 52, 4) << 8, ASCSIM_BITS(config, 40, 12)
#define ASCSIM_REDUCE_FIELDS                                               \
    config >> 56, ASCSIM_BITS(config, 0, 16), ASCSIM_BITS(config, 16, 16), \
        ASCSIM_BITS(config, 32, 16)

/* The third operand is the second source or the scalar. */
#define ASCSIM_WITH_THIRD(name, ...)                                            \
    template <typename Dst, typename Src, typename Third>                       \
    __aicore__ inline void name(Dst dst, Src src, Third third, uint64_t config) \
    {                                                                           \
        name(dst, src, third, __VA_ARGS__);                                     \
    }
#define ASCSIM_BINARY(name) ASCSIM_WITH_THIRD(name, ASCSIM_BINARY_FIELDS)
#define ASCSIM_WITH_SCALAR(name) ASCSIM_WITH_THIRD(name, ASCSIM_UNARY_FIELDS)
#define ASCSIM_UNARY(name) ASCSIM_OVERLOAD(name, (uint64_t config), ASCSIM_UNARY_FIELDS)
#define ASCSIM_REDUCE(name) ASCSIM_OVERLOAD(name, (uint64_t config), ASCSIM_REDUCE_FIELDS)
#define ASCSIM_WITH_HALF(name)                                                 \
    ASCSIM_OVERLOAD(name, (Src src1, uint64_t config, bool half_blocks), src1, \
                    ASCSIM_BINARY_FIELDS, half_blocks)
#define ASCSIM_NARROWING(types) \
    ASCSIM_WITH_HALF(vaddreluconv_##types) ASCSIM_WITH_HALF(vsubreluconv_##types)
#define ASCSIM_COMPARE(relation)          \
    ASCSIM_BINARY(vcmpv_##relation)       \
    ASCSIM_WITH_SCALAR(vcmpvs_##relation) \
    ASCSIM_OVERLOAD(vcmp_##relation, (uint64_t config), ASCSIM_BINARY_FIELDS)
#define ASCSIM_PLAIN(name, To, From) ASCSIM_UNARY(vconv_##name)
#define ASCSIM_ROUNDED(name, To, From) \
    ASCSIM_UNARY(vconv_##name##r)      \
    ASCSIM_UNARY(vconv_##name##f)      \
    ASCSIM_UNARY(vconv_##name##c) ASCSIM_UNARY(vconv_##name##a) ASCSIM_UNARY(vconv_##name##z)
#define ASCSIM_EITHER(name, To, From) ASCSIM_PLAIN(name, To, From) ASCSIM_ROUNDED(name, To, From)

// clang-format off
ASCSIM_BINARY(vadd) ASCSIM_BINARY(vsub) ASCSIM_BINARY(vmul) ASCSIM_BINARY(vdiv)
ASCSIM_BINARY(vmax) ASCSIM_BINARY(vmin) ASCSIM_BINARY(vand) ASCSIM_BINARY(vor)
ASCSIM_BINARY(vaddrelu) ASCSIM_BINARY(vsubrelu)
ASCSIM_BINARY(vmla) ASCSIM_BINARY(vmadd) ASCSIM_BINARY(vmaddrelu)
ASCSIM_BINARY(vmulconv_f162s8) ASCSIM_BINARY(vmulconv_f162u8)
ASCSIM_NARROWING(f322f16) ASCSIM_NARROWING(f162s8) ASCSIM_NARROWING(s162s8)

ASCSIM_UNARY(vexp) ASCSIM_UNARY(vln) ASCSIM_UNARY(vsqrt) ASCSIM_UNARY(vrsqrt) ASCSIM_UNARY(vrec)
ASCSIM_UNARY(vabs) ASCSIM_UNARY(vrelu) ASCSIM_UNARY(vnot) ASCSIM_UNARY(vector_dup)
ASCSIM_UNARY(vconv_f322f16o) ASCSIM_CONVERSIONS(ASCSIM_ROUNDED, ASCSIM_EITHER, ASCSIM_PLAIN)

ASCSIM_WITH_SCALAR(vadds) ASCSIM_WITH_SCALAR(vmuls) ASCSIM_WITH_SCALAR(vmaxs)
ASCSIM_WITH_SCALAR(vmins) ASCSIM_WITH_SCALAR(vlrelu) ASCSIM_WITH_SCALAR(vaxpy)
ASCSIM_WITH_SCALAR(vshl)

ASCSIM_REDUCE(vcgadd) ASCSIM_REDUCE(vcgmax) ASCSIM_REDUCE(vcgmin) ASCSIM_REDUCE(vcpadd)

ASCSIM_COMPARE(lt) ASCSIM_COMPARE(gt) ASCSIM_COMPARE(eq)
ASCSIM_COMPARE(le) ASCSIM_COMPARE(ge) ASCSIM_COMPARE(ne)
    // clang-format on

    ASCSIM_OVERLOAD(vshr, (uint32_t shift, uint64_t config, bool round = false), shift,
                    ASCSIM_UNARY_FIELDS, round)
        ASCSIM_OVERLOAD(vcadd, (uint64_t config, bool accumulate), ASCSIM_REDUCE_FIELDS, accumulate)
            ASCSIM_OVERLOAD(vcmax, (uint64_t config, Order_t order), ASCSIM_REDUCE_FIELDS, order)
                ASCSIM_OVERLOAD(vcmin, (uint64_t config, Order_t order), ASCSIM_REDUCE_FIELDS,
                                order)
                    ASCSIM_OVERLOAD(vgather, (uint64_t config), ASCSIM_BITS(config, 0, 32),
                                    ASCSIM_BITS(config, 32, 8), config >> 56)
                        ASCSIM_WITH_THIRD(vsel, ASCSIM_BINARY_FIELDS, ASCSIM_BITS(config, 48, 2))

#undef ASCSIM_BINARY_FIELDS
#undef ASCSIM_UNARY_FIELDS
#undef ASCSIM_REDUCE_FIELDS
#undef ASCSIM_WITH_THIRD
#undef ASCSIM_BINARY
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_UNARY
#undef ASCSIM_REDUCE
#undef ASCSIM_WITH_HALF
#undef ASCSIM_NARROWING
#undef ASCSIM_COMPARE
#undef ASCSIM_PLAIN
#undef ASCSIM_ROUNDED
#undef ASCSIM_EITHER
#undef ASCSIM_OVERLOAD
#undef ASCSIM_LIST
#undef ASCSIM_BITS

#endif

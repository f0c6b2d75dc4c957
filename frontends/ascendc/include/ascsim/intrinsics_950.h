/* intrinsics_950.h - the element types, sync, copies and cube intrinsics that only the 950 has, or
 * has with other operands. Part of intrinsics.h; isa/pipe_forms.h gives the units. */
#ifndef ASCSIM_INTRINSICS_950_H
#define ASCSIM_INTRINSICS_950_H

/* Floats of 8 bits, and pairs of 4 bits. Only the vector and cube units compute with them. */
#define ASCSIM_BYTE_TYPE(name, code) \
    struct name {                    \
        uint8_t bits;                \
    };                               \
    template <> inline constexpr unsigned ascsim::type_code<name> = code;
ASCSIM_BYTE_TYPE(int4x2_t, 16)
ASCSIM_BYTE_TYPE(float8_e4m3_t, 18)
ASCSIM_BYTE_TYPE(float8_e5m2_t, 19)
ASCSIM_BYTE_TYPE(hifloat8_t, 20)
ASCSIM_BYTE_TYPE(float8_e8m0_t, 21)
ASCSIM_BYTE_TYPE(float4_e2m1x2_t, 22)
ASCSIM_BYTE_TYPE(float4_e1m2x2_t, 23)
#undef ASCSIM_BYTE_TYPE

#define __ssbuf__ __attribute__((address_space(20)))

enum QuantMode_post { NoConv };

/* Synchronisation */

__aicore__ inline void wait_flag_dev(pipe_t pipe, int64_t id)
{
    ascsim::op("wait_flag_dev", id, pipe);
}

__aicore__ inline void set_intra_block(pipe_t pipe, uint64_t id)
{
    ascsim::op("set_intra_block", pipe, id);
}

__aicore__ inline void wait_intra_block(pipe_t pipe, uint64_t id)
{
    ascsim::op("wait_intra_block", pipe, id);
}

__aicore__ inline void get_buf(pipe_t pipe, uint64_t id, bool passing)
{
    ascsim::op("get_buf", pipe, id, passing);
}

__aicore__ inline void rls_buf(pipe_t pipe, uint64_t id, bool passing)
{
    ascsim::op("rls_buf", pipe, id, passing);
}

/* Scalar atomics, which give what was there before. */

#define ASCSIM_ATOMIC(name, mnemonic)                                                 \
    template <typename T, typename... Values>                                         \
    __aicore__ inline T name(__gm__ T *address, Values... values)                     \
    {                                                                                 \
        return ascsim::from_bits<T>(ascsim::op<T>(#mnemonic, address, T(values)...)); \
    }
ASCSIM_ATOMIC(atomicAdd, atom_add)
ASCSIM_ATOMIC(atomicMax, atom_max)
ASCSIM_ATOMIC(atomicMin, atom_min)
ASCSIM_ATOMIC(atomicExch, atom_exch)
ASCSIM_ATOMIC(atomicCAS, atom_cas)
#undef ASCSIM_ATOMIC

/* Copies */

namespace ascsim {

/* Instructions find the L2 cache mode in the top bits of the address. */
__aicore__ inline uint64_t hinted(const __gm__ void *address, uint8_t l2_mode)
{
    return (uint64_t)address | uint64_t(l2_mode) << 60;
}

/* A stride in GM may be negative. */
constexpr uint64_t gm_stride(uint64_t bytes)
{
    return bytes & ((uint64_t(1) << 40) - 1);
}

} // namespace ascsim

#define ASCSIM_LATTICE(width)                                                                    \
    __aicore__ inline void nddma_out_to_ub_b##width(                                             \
        __ubuf__ void *dst, const __gm__ void *src, uint8_t sid, uint32_t size0, uint32_t size1, \
        uint32_t size2, uint32_t size3, uint32_t size4, uint8_t left, uint8_t right,             \
        bool constant_pad, uint8_t l2_mode)                                                      \
    {                                                                                            \
        ASCSIM_ONLY_ON(vector, nddma_out_to_ub,                                                  \
                       ascsim::op<ascsim::bits<width>>(                                          \
                           "nddma_out_to_ub", dst, ascsim::hinted(src, l2_mode), sid, size0,     \
                           size1, size2, size3, size4, left, right, constant_pad));              \
    }
ASCSIM_LATTICE(8)
ASCSIM_LATTICE(16)
ASCSIM_LATTICE(32)
#undef ASCSIM_LATTICE

#define ASCSIM_COPY_IN(core, name, To)                                                             \
    template <typename T>                                                                          \
    __aicore__ inline void name(To T *dst, const __gm__ T *src, uint8_t sid, uint32_t bursts,      \
                                uint32_t length, uint8_t left, uint8_t right, bool constant_pad,   \
                                uint8_t l2_mode, uint64_t src_stride, uint32_t dst_stride)         \
    {                                                                                              \
        using namespace ascsim;                                                                    \
        ASCSIM_ONLY_ON(core, name,                                                                 \
                       op<bits_of<T>>(#name, dst, hinted(src, l2_mode), sid, bursts, length, left, \
                                      right, constant_pad, gm_stride(src_stride), dst_stride));    \
    }
ASCSIM_COPY_IN(vector, copy_gm_to_ubuf_align_v2, __ubuf__)
ASCSIM_COPY_IN(cube, copy_gm_to_cbuf_align_v2, __cbuf__)
#undef ASCSIM_COPY_IN

__aicore__ inline void copy_ubuf_to_gm_align_v2(__gm__ void *dst, const __ubuf__ void *src,
                                                uint8_t sid, uint32_t bursts, uint32_t length,
                                                uint8_t l2_mode, uint64_t dst_stride,
                                                uint32_t src_stride)
{
    using namespace ascsim;
    ASCSIM_ONLY_ON(vector, copy_ubuf_to_gm_align_v2,
                   op("copy_ubuf_to_gm_align_v2", hinted(dst, l2_mode), src, sid, bursts, length,
                      gm_stride(dst_stride), src_stride));
}

#define ASCSIM_TO_NZ(name, mnemonic)                                                               \
    template <typename T>                                                                          \
    __aicore__ inline void name(__cbuf__ T *dst, const __gm__ T *src, uint8_t sid,                 \
                                uint64_t src_stride, uint8_t l2_mode, uint16_t n, uint32_t d,      \
                                uint64_t src_matrix_stride, bool small_c0)                         \
    {                                                                                              \
        using namespace ascsim;                                                                    \
        if (small_c0)                                                                              \
            op("unsupported", "a copy to NZ with small C0");                                       \
        ASCSIM_ONLY_ON(cube, name,                                                                 \
                       op<bits_of<T>>(#mnemonic, dst, hinted(src, l2_mode), sid, src_stride, n, d, \
                                      src_matrix_stride));                                         \
    }
ASCSIM_TO_NZ(copy_gm_to_cbuf_multi_nd2nz, copy_gm_to_cbuf_multi_nd2nz_v2)
ASCSIM_TO_NZ(copy_gm_to_cbuf_multi_dn2nz, copy_gm_to_cbuf_multi_dn2nz)
#undef ASCSIM_TO_NZ

/* Loading the cube unit */

#define ASCSIM_LOAD_WINDOW(name, mnemonic, To, Type)                                           \
    template <typename T>                                                                      \
    __aicore__ inline void name(To T *dst, const __cbuf__ T *src, uint16_t m_start,            \
                                uint16_t k_start, uint8_t m_step, uint8_t k_step,              \
                                int16_t src_stride, uint16_t dst_stride, bool transpose)       \
    {                                                                                          \
        ASCSIM_ONLY_ON(cube, name,                                                             \
                       ascsim::op<Type>(#mnemonic, dst, src, m_start, k_start, m_step, k_step, \
                                        uint16_t(src_stride), dst_stride, transpose));         \
    }
ASCSIM_LOAD_WINDOW(load_cbuf_to_ca, load_cbuf_to_ca_v2, __ca__, ascsim::bits_of<T>)
ASCSIM_LOAD_WINDOW(load_cbuf_to_cb, load_cbuf_to_cb_v2, __cb__, ascsim::bits_of<T>)
ASCSIM_LOAD_WINDOW(load_cbuf_to_ca_s4, load_cbuf_to_ca_v2, __ca__, ascsim::s4)
ASCSIM_LOAD_WINDOW(load_cbuf_to_cb_s4, load_cbuf_to_cb_v2, __cb__, ascsim::s4)
#undef ASCSIM_LOAD_WINDOW

#define ASCSIM_LOAD_SCALES(name)                                                                 \
    __aicore__ inline void name(uint64_t dst, const __cbuf__ void *src, uint16_t x_start,        \
                                uint16_t y_start, uint8_t x_step, uint8_t y_step,                \
                                uint16_t src_stride, uint16_t dst_stride)                        \
    {                                                                                            \
        ASCSIM_ONLY_ON(cube, name,                                                               \
                       ascsim::op(#name, dst, src, x_start, y_start, x_step, y_step, src_stride, \
                                  dst_stride));                                                  \
    }
ASCSIM_LOAD_SCALES(load_cbuf_to_ca_mx)
ASCSIM_LOAD_SCALES(load_cbuf_to_cb_mx)
#undef ASCSIM_LOAD_SCALES

/* Here the source is counted in fractals. The instruction counts squares, which a stride may not
 * be a whole number of. */
template <typename T>
__aicore__ inline void
load_cbuf_to_cb_transpose(__cb__ T *dst, const __cbuf__ T *src, uint16_t start, uint8_t repeat,
                          uint16_t src_stride, uint16_t dst_gap, bool decrement,
                          uint16_t dst_fractal_gap, uint16_t src_fractal_gap)
{
    using namespace ascsim;
    constexpr int64_t fractal = 512, square = sizeof(T) == 2 ? 1 : 2;
    uint8_t together = src_stride % square == 0 ? repeat : 1;
    for (int64_t i = 0; i < repeat; i += together) {
        uint64_t from = (uint64_t)src + (start + (decrement ? -i : i) * src_stride) * fractal;
        ASCSIM_ONLY_ON(cube, load_cbuf_to_cb_transpose,
                       op<bits_of<T>>("load_cbuf_to_cb_transpose",
                                      (uint64_t)dst + i * (dst_gap + 1) * fractal, from, 0,
                                      together, src_stride / square, dst_gap, decrement,
                                      dst_fractal_gap, src_fractal_gap));
    }
}

/* Products. The address of the bias row is in the upper half of c. */

namespace ascsim {

/* The operand b_type of mad. */
template <typename A, typename B> constexpr unsigned b_type()
{
    constexpr unsigned a = type_code<A>, b = type_code<B>;
    constexpr unsigned e4m3 = type_code<float8_e4m3_t>, e2m1 = type_code<float4_e2m1x2_t>;
    static_assert(a == b || (a / 2 == b / 2 && (a / 2 == e4m3 / 2 || a / 2 == e2m1 / 2)),
                  "only e4m3 and e5m2, or e2m1 and e1m2, can be multiplied by each other");
    return a == b ? 0 : b >= e2m1 ? b - e2m1 + 3 : b - e4m3 + 1;
}

} // namespace ascsim

#define ASCSIM_MAD(name)                                                                         \
    template <typename Sum, typename A, typename B>                                              \
    __aicore__ inline void name(__cc__ Sum *c, const __ca__ A *a, const __cb__ B *b, uint16_t m, \
                                uint16_t k, uint16_t n, uint8_t unit_flag, bool no_gemv,         \
                                bool use_bias, bool init)                                        \
    {                                                                                            \
        ASCSIM_ONLY_ON(cube, name,                                                               \
                       ascsim::op<Sum, A>(#name, ascsim::without_bias(c), a, b, m, k, n,         \
                                          unit_flag, false, use_bias, init, ascsim::bias_of(c),  \
                                          no_gemv, ascsim::b_type<A, B>()));                     \
    }
ASCSIM_MAD(mad)
ASCSIM_MAD(mad_mx)
#undef ASCSIM_MAD

/* Fixpipe. The ten operands between nz2nd and nz2dn are for stages that this chip lacks. */

#define ASCSIM_FIXPIPE_PARAMS                                                                      \
    uint8_t clip, uint8_t unit_flag, uint64_t quant, uint8_t relu, bool channel_split, bool nz2nd, \
        uint64_t p0, uint8_t p1, bool p2, bool p3, uint8_t p4, bool p5, bool p6, bool p7, bool p8, \
        bool p9, bool nz2dn
#define ASCSIM_FIXPIPE(name, dst, dual, subblock)                                                \
    if (clip | p0 | p1 | p2 | p3 | p4 | p5 | p6 | p7 | p8 | p9)                                  \
        ascsim::op("unsupported", #name " with clipping or a second stage");                     \
    ASCSIM_ONLY_ON(cube, name,                                                                   \
                   ascsim::op<T, Sum>(#name, dst, src, sid, n, m, dst_stride, src_stride,        \
                                      unit_flag, quant, relu, channel_split, nz2nd, nz2dn, dual, \
                                      subblock))

template <typename T, typename Sum>
__aicore__ inline void copy_matrix_cc_to_gm(__gm__ T *dst, const __cc__ Sum *src, uint8_t sid,
                                            uint16_t n, uint16_t m, uint32_t dst_stride,
                                            uint16_t src_stride, uint8_t l2_mode,
                                            ASCSIM_FIXPIPE_PARAMS)
{
    ASCSIM_FIXPIPE(copy_matrix_cc_to_gm, ascsim::hinted(dst, l2_mode), 0, 0);
}

template <typename T, typename Sum>
__aicore__ inline void copy_matrix_cc_to_cbuf(__cbuf__ T *dst, const __cc__ Sum *src, uint8_t sid,
                                              uint16_t n, uint16_t m, uint32_t dst_stride,
                                              uint16_t src_stride, uint8_t, ASCSIM_FIXPIPE_PARAMS)
{
    ASCSIM_FIXPIPE(copy_matrix_cc_to_cbuf, dst, 0, 0);
}

template <typename T, typename Sum>
__aicore__ inline void copy_matrix_cc_to_ub(__ubuf__ T *dst, const __cc__ Sum *src, uint8_t sid,
                                            uint16_t n, uint16_t m, uint32_t dst_stride,
                                            uint16_t src_stride, uint8_t dual, bool subblock,
                                            ASCSIM_FIXPIPE_PARAMS)
{
    ASCSIM_FIXPIPE(copy_matrix_cc_to_ub, dst, dual, subblock);
}
#undef ASCSIM_FIXPIPE_PARAMS
#undef ASCSIM_FIXPIPE

#endif

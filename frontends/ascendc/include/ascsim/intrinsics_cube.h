/* intrinsics_cube.h - the CCE intrinsics that feed, run and drain the cube unit.
 * Part of intrinsics.h; isa/pipe_forms.h gives the units of the operands. */
#ifndef ASCSIM_INTRINSICS_CUBE_H
#define ASCSIM_INTRINSICS_CUBE_H

/* The value's type, not the pointer's, says how wide the pattern is. */
#define ASCSIM_FILL(name, To)                                                                     \
    template <typename Value>                                                                     \
    __aicore__ inline void name(To void *dst, int64_t shape, Value value)                         \
    {                                                                                             \
        ASCSIM_ONLY_ON(cube, name,                                                                \
                       ascsim::op<Value>(#name, dst, value, shape & 0x7fff, shape >> 16 & 0x7fff, \
                                         shape >> 32 & 0x7fff));                                  \
    }                                                                                             \
    __aicore__ inline void name##_bf16(To void *dst, int64_t shape, bfloat16_t value)             \
    {                                                                                             \
        name(dst, shape, value);                                                                  \
    }                                                                                             \
    __aicore__ inline void name##_h(To void *dst, int64_t shape, half value)                      \
    {                                                                                             \
        name(dst, shape, value);                                                                  \
    }                                                                                             \
    __aicore__ inline void name##_ui(To void *dst, int64_t shape, uint32_t value)                 \
    {                                                                                             \
        name(dst, shape, value);                                                                  \
    }
ASCSIM_FILL(create_cbuf_matrix, __cbuf__)
ASCSIM_FILL(create_ca_matrix, __ca__)
ASCSIM_FILL(create_cb_matrix, __cb__)
#undef ASCSIM_FILL

/* The table's address is a number or a pointer. */
template <typename Table, typename T>
__aicore__ inline void copy_cbuf_to_bt(Table dst, const __cbuf__ T *src, uint16_t convert,
                                       uint16_t bursts, uint16_t length, uint16_t src_gap,
                                       uint16_t dst_gap)
{
    if constexpr (__is_same(T, bfloat16_t))
        convert *= 2;
    ASCSIM_ONLY_ON(
        cube, copy_cbuf_to_bt,
        ascsim::op("copy_cbuf_to_bt", dst, src, convert, bursts, length, src_gap, dst_gap));
}

__aicore__ inline void copy_cbuf_to_fbuf(__fbuf__ void *dst, const __cbuf__ void *src,
                                         uint16_t bursts, uint16_t length, uint16_t src_gap,
                                         uint16_t dst_gap)
{
    ASCSIM_ONLY_ON(cube, copy_cbuf_to_fbuf,
                   ascsim::op("copy_cbuf_to_fbuf", dst, src, bursts, length, src_gap, dst_gap));
}

namespace ascsim {

/* A product finds the address of its bias row in the upper half of c. That is also where an
 * array's address has the handle of its buffer, which is far larger. */
__aicore__ inline uint64_t bias_of(const __cc__ void *c)
{
    return (uint64_t)c >> 56 ? 0 : (uint64_t)c >> 32;
}

__aicore__ inline uint64_t without_bias(const __cc__ void *c)
{
    return (uint64_t)c - (bias_of(c) << 32);
}

} // namespace ascsim

/* The 950 has the rest with other operands, or not at all. */
#if !ASCSIM_950

#define ASCSIM_LOAD_FROM_L1(name, To)                                                              \
    template <typename T>                                                                          \
    __aicore__ inline void name(To T *dst, const __cbuf__ T *src, uint16_t start, uint8_t repeat,  \
                                uint16_t src_stride, uint16_t dst_gap, uint8_t sid,                \
                                bool transpose, addr_cal_mode_t mode)                              \
    {                                                                                              \
        ASCSIM_ONLY_ON(cube, name,                                                                 \
                       ascsim::op<ascsim::bits_of<T>>(#name, dst, src, start, repeat, src_stride,  \
                                                      dst_gap, sid, transpose, mode));             \
    }                                                                                              \
    template <typename = void>                                                                     \
    __aicore__ inline void name##_s4(To void *dst, const __cbuf__ void *src, uint16_t start,       \
                                     uint8_t repeat, uint16_t src_stride, uint16_t dst_gap,        \
                                     uint8_t sid, bool transpose, addr_cal_mode_t mode)            \
    {                                                                                              \
        name((To int8_t *)dst, (const __cbuf__ int8_t *)src, start, repeat, src_stride, dst_gap,   \
             sid, transpose, mode);                                                                \
    }                                                                                              \
    template <typename T>                                                                          \
    __aicore__ inline void name##_transpose(To T *dst, const __cbuf__ T *src, uint16_t start,      \
                                            uint8_t repeat, uint16_t src_stride, uint16_t dst_gap, \
                                            bool decrement, uint16_t dst_fractal_gap)              \
    {                                                                                              \
        ASCSIM_ONLY_ON(cube, name##_transpose,                                                     \
                       ascsim::op<ascsim::bits_of<T>>(#name "_transpose", dst, src, start, repeat, \
                                                      src_stride, dst_gap, decrement,              \
                                                      dst_fractal_gap));                           \
    }
ASCSIM_LOAD_FROM_L1(load_cbuf_to_ca, __ca__)
ASCSIM_LOAD_FROM_L1(load_cbuf_to_cb, __cb__)
#undef ASCSIM_LOAD_FROM_L1

template <typename Sum, typename T>
__aicore__ inline void mad(__cc__ Sum *c, const __ca__ T *a, const __cb__ T *b, uint64_t bias,
                           uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool k_align,
                           bool use_bias, bool init)
{
    ASCSIM_ONLY_ON(
        cube, mad,
        ascsim::op<Sum, T>("mad", c, a, b, m, k, n, unit_flag, k_align, use_bias, init, bias));
}

template <typename Sum, typename T>
__aicore__ inline void mad(__cc__ Sum *c, const __ca__ T *a, const __cb__ T *b, uint16_t m,
                           uint16_t k, uint16_t n, uint8_t unit_flag, bool k_align, bool use_bias,
                           bool init)
{
    mad((__cc__ Sum *)ascsim::without_bias(c), a, b, ascsim::bias_of(c), m, k, n, unit_flag,
        k_align, use_bias, init);
}

#define ASCSIM_FIXPIPE(name, To)                                                              \
    template <typename T, typename Sum>                                                       \
    __aicore__ inline void name(To T *dst, const __cc__ Sum *src, uint8_t sid, uint16_t n,    \
                                uint16_t m, uint32_t dst_stride, uint16_t src_stride,         \
                                uint8_t unit_flag, uint64_t quant, uint8_t relu,              \
                                bool channel_split, bool nz2nd)                               \
    {                                                                                         \
        if (relu > 1)                                                                         \
            ascsim::op("unsupported", #name " with a leaky ReLU");                            \
        ASCSIM_ONLY_ON(cube, name,                                                            \
                       ascsim::op<T, Sum>(#name, dst, src, sid, n, m, dst_stride, src_stride, \
                                          unit_flag, quant, relu, channel_split, nz2nd));     \
    }
ASCSIM_FIXPIPE(copy_matrix_cc_to_gm, __gm__)
ASCSIM_FIXPIPE(copy_matrix_cc_to_cbuf, __cbuf__)
#undef ASCSIM_FIXPIPE

/* Two elements of 4 bits share a byte, so these take untyped pointers. */
__aicore__ inline void mad_s4(__cc__ int32_t *c, const __ca__ void *a, const __cb__ void *b,
                              uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool k_align,
                              bool use_bias, bool init)
{
    ASCSIM_ONLY_ON(cube, mad_s4,
                   ascsim::op<int32_t, ascsim::s4>("mad_s4", ascsim::without_bias(c), a, b, m, k, n,
                                                   unit_flag, k_align, use_bias, init,
                                                   ascsim::bias_of(c)));
}

__aicore__ inline void load_cbuf_to_cb_transpose_s4(__cb__ void *dst, const __cbuf__ void *src,
                                                    uint16_t start, uint8_t repeat,
                                                    uint16_t src_stride, uint16_t dst_gap,
                                                    bool decrement, uint16_t dst_fractal_gap)
{
    ASCSIM_ONLY_ON(cube, load_cbuf_to_cb_transpose_s4,
                   ascsim::op<ascsim::s4>("load_cbuf_to_cb_transpose_s4", dst, src, start, repeat,
                                          src_stride, dst_gap, decrement, dst_fractal_gap));
}

ASCSIM_LACKING(copy_matrix_cbuf_to_cc)
ASCSIM_LACKING(copy_matrix_cc_to_cbuf_b4)

/* The address of the indices is in the upper half of src. */
__aicore__ inline void load_cbuf_to_cb_sp(__cb__ int8_t *dst, const __cbuf__ int8_t *src,
                                          uint16_t start, uint8_t repeat)
{
    ASCSIM_ONLY_ON(cube, load_cbuf_to_cb_sp,
                   ascsim::op("load_cbuf_to_cb_sp", dst, (uint64_t)src & UINT32_MAX,
                              (uint64_t)src >> 32, start, repeat));
}

__aicore__ inline void mad_sp(__cc__ int32_t *c, const __ca__ int8_t *a, const __cb__ int8_t *b,
                              uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag, bool use_bias,
                              bool init)
{
    ASCSIM_ONLY_ON(cube, mad_sp,
                   ascsim::op<int32_t, int8_t>("mad_sp", ascsim::without_bias(c), a, b, m, k, n,
                                               unit_flag, false, use_bias, init,
                                               ascsim::bias_of(c)));
}

#endif

/* The ninth bit of each side of the filter is an operand of its own. */
#define ASCSIM_LOAD_IMAGE(name, mnemonic, To, Type)                                               \
    template <typename T>                                                                         \
    __aicore__ inline void name(To T *dst, const __cbuf__ T *src, uint16_t k, uint16_t m,         \
                                uint16_t k_start, uint16_t m_start, uint8_t stride_w,             \
                                uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,             \
                                uint8_t dilation_w, uint8_t dilation_h, bool wide, bool tall,     \
                                bool transpose, bool fmatrix_b, uint16_t channels)                \
    {                                                                                             \
        ASCSIM_ONLY_ON(cube, name,                                                                \
                       ascsim::op<Type>(#mnemonic, dst, src, k, m, k_start, m_start, stride_w,    \
                                        stride_h, filter_w | wide << 8, filter_h | tall << 8,     \
                                        dilation_w, dilation_h, transpose, fmatrix_b, channels)); \
    }
ASCSIM_LOAD_IMAGE(img2colv2_cbuf_to_ca, img2colv2_cbuf_to_ca, __ca__, ascsim::bits_of<T>)
ASCSIM_LOAD_IMAGE(img2colv2_cbuf_to_ca_s4, img2colv2_cbuf_to_ca, __ca__, ascsim::s4)
ASCSIM_LOAD_IMAGE(img2colv2_cbuf_to_cb, img2colv2_cbuf_to_cb, __cb__, ascsim::bits_of<T>)
#undef ASCSIM_LOAD_IMAGE

#endif

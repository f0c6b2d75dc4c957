/* intrinsics_dma.h - the CCE intrinsics that copy to and from GM, or within UB.
 * Part of intrinsics.h; isa/pipe_forms.h gives the units of the operands. */
#ifndef ASCSIM_INTRINSICS_DMA_H
#define ASCSIM_INTRINSICS_DMA_H

#define ASCSIM_COPY(Chips, core, name, To, From)                                            \
    Chips void name(To void *dst, const From void *src, uint8_t sid, uint16_t bursts,       \
                    uint16_t length, uint16_t src_gap, uint16_t dst_gap)                    \
    {                                                                                       \
        ASCSIM_ONLY_ON(core, name,                                                          \
                       ascsim::op(#name, dst, src, sid, bursts, length, src_gap, dst_gap)); \
    }
ASCSIM_COPY(ASCSIM_A2_ONLY, vector, copy_gm_to_ubuf, __ubuf__, __gm__)
ASCSIM_COPY(ASCSIM_A2_ONLY, vector, copy_ubuf_to_gm, __gm__, __ubuf__)
ASCSIM_COPY(__aicore__ inline, vector, copy_ubuf_to_ubuf, __ubuf__, __ubuf__)
ASCSIM_COPY(ASCSIM_A2_ONLY, cube, copy_cbuf_to_gm, __gm__, __cbuf__)
#if ASCSIM_950
ASCSIM_COPY(__aicore__ inline, vector, copy_ubuf_to_cbuf, __cbuf__, __ubuf__)
ASCSIM_COPY(__aicore__ inline, cube, copy_cbuf_to_ubuf, __ubuf__, __cbuf__) /* sid picks the UB */
#endif
#undef ASCSIM_COPY

ASCSIM_A2_ONLY void copy_gm_to_cbuf(__cbuf__ void *dst, const __gm__ void *src, uint8_t sid,
                                    uint16_t bursts, uint16_t length, uint16_t src_gap,
                                    uint16_t dst_gap, pad_t padding)
{
    if (padding != PAD_NONE)
        ascsim::op("unsupported", "copy_gm_to_cbuf with a pad mode");
    ASCSIM_ONLY_ON(cube, copy_gm_to_cbuf,
                   ascsim::op("copy_gm_to_cbuf", dst, src, sid, bursts, length, src_gap, dst_gap));
}

#define ASCSIM_PADDED_COPY(name, width, To, From)                                                  \
    ASCSIM_A2_ONLY void name##_b##width(To void *dst, const From void *src, uint8_t sid,           \
                                        uint16_t bursts, uint32_t length, uint8_t left,            \
                                        uint8_t right, uint32_t src_gap, uint32_t dst_gap)         \
    {                                                                                              \
        ASCSIM_ONLY_ON(vector, name,                                                               \
                       ascsim::op<ascsim::bits<width>>(#name, dst, src, sid, bursts, length, left, \
                                                       right, src_gap, dst_gap));                  \
    }
ASCSIM_PADDED_COPY(copy_gm_to_ubuf_align, 8, __ubuf__, __gm__)
ASCSIM_PADDED_COPY(copy_gm_to_ubuf_align, 16, __ubuf__, __gm__)
ASCSIM_PADDED_COPY(copy_gm_to_ubuf_align, 32, __ubuf__, __gm__)
ASCSIM_PADDED_COPY(copy_ubuf_to_gm_align, 8, __gm__, __ubuf__)
ASCSIM_PADDED_COPY(copy_ubuf_to_gm_align, 16, __gm__, __ubuf__)
ASCSIM_PADDED_COPY(copy_ubuf_to_gm_align, 32, __gm__, __ubuf__)
#undef ASCSIM_PADDED_COPY

#define ASCSIM_ND2NZ(suffix, width)                                                             \
    ASCSIM_A2_ONLY void copy_gm_to_cbuf_multi_nd2nz_##suffix(                                   \
        __cbuf__ void *dst, const __gm__ void *src, uint8_t sid, uint16_t matrices, uint16_t n, \
        uint16_t d, uint16_t src_nd_stride, uint16_t src_d, uint16_t dst_c0_stride,             \
        uint16_t dst_n_stride, uint16_t dst_nd_stride)                                          \
    {                                                                                           \
        ASCSIM_ONLY_ON(cube, copy_gm_to_cbuf_multi_nd2nz,                                       \
                       ascsim::op<ascsim::bits<width>>(                                         \
                           "copy_gm_to_cbuf_multi_nd2nz", dst, src, sid, matrices, n, d,        \
                           src_nd_stride, src_d, dst_c0_stride, dst_n_stride, dst_nd_stride));  \
    }
ASCSIM_ND2NZ(b8, 8)
ASCSIM_ND2NZ(b16, 16)
ASCSIM_ND2NZ(b32s, 32)
#undef ASCSIM_ND2NZ

#define ASCSIM_LOAD_FROM_GM(name, To)                                                             \
    template <typename T>                                                                         \
    ASCSIM_A2_ONLY void name(To T *dst, const __gm__ T *src, uint16_t start, uint8_t repeat,      \
                             uint16_t src_stride, uint16_t dst_gap, uint8_t sid,                  \
                             addr_cal_mode_t mode = inc)                                          \
    {                                                                                             \
        ASCSIM_ONLY_ON(cube, name,                                                                \
                       ascsim::op<ascsim::bits_of<T>>(#name, dst, src, start, repeat, src_stride, \
                                                      dst_gap, sid, false, mode));                \
    }                                                                                             \
    template <typename = void>                                                                    \
    ASCSIM_A2_ONLY void name##_s4(To void *dst, const __gm__ void *src, uint16_t start,           \
                                  uint8_t repeat, uint16_t src_stride, uint16_t dst_gap,          \
                                  uint8_t sid, addr_cal_mode_t mode)                              \
    {                                                                                             \
        name((To int8_t *)dst, (const __gm__ int8_t *)src, start, repeat, src_stride, dst_gap,    \
             sid, mode);                                                                          \
    }
ASCSIM_LOAD_FROM_GM(load_gm_to_ca, __ca__)
ASCSIM_LOAD_FROM_GM(load_gm_to_cb, __cb__)
ASCSIM_LOAD_FROM_GM(load_gm_to_cbuf, __cbuf__)
#undef ASCSIM_LOAD_FROM_GM

ASCSIM_LACKING(load_image_to_cbuf)

#endif

/* copy.h - the C API's copies on a vector core. A size is in bytes; where the instruction counts
 * blocks, it is rounded down. */
#ifndef ASCSIM_C_API_COPY_H
#define ASCSIM_C_API_COPY_H

#include "forms.h"

// clang-format off
#define ASCSIM_C_BURSTS uint16_t bursts, uint16_t length, uint16_t src_gap, uint16_t dst_gap

/* The forms of a copy of whole blocks. The rest are any operands after the gaps. */
#define ASCSIM_C_BLOCK_COPY(core, name, intrinsic, To, From, ...) \
    ASCSIM_C_CALL(core, name, (To void *dst, From void *src, ASCSIM_C_BURSTS), \
                  intrinsic(dst, src, 0, bursts, length, src_gap, dst_gap, ##__VA_ARGS__)) \
    ASCSIM_C_TWINS(core, name, (To void *dst, From void *src, uint32_t size), name(dst, src, 1, size / 32, 0, 0))

ASCSIM_C_BLOCK_COPY(vector, asc_copy_ub2ub, copy_ubuf_to_ubuf, __ubuf__, __ubuf__)

#define ASCSIM_C_PAD_VALUE(Type) \
    ASCSIM_C_CALL(vector, asc_set_copy_pad_val, (Type value), set_mov_pad_val(ascsim::to_bits(value)))
ASCSIM_C_PAD_VALUE(int8_t)   ASCSIM_C_PAD_VALUE(uint8_t)   ASCSIM_C_PAD_VALUE(half)
ASCSIM_C_PAD_VALUE(int16_t)  ASCSIM_C_PAD_VALUE(uint16_t)  ASCSIM_C_PAD_VALUE(bfloat16_t)
ASCSIM_C_PAD_VALUE(int32_t)  ASCSIM_C_PAD_VALUE(uint32_t)  ASCSIM_C_PAD_VALUE(float)

#if !ASCSIM_950

ASCSIM_C_BLOCK_COPY(vector, asc_copy_gm2ub, copy_gm_to_ubuf, __ubuf__, __gm__)
ASCSIM_C_BLOCK_COPY(vector, asc_copy_ub2gm, copy_ubuf_to_gm, __gm__, __ubuf__)

#define ASCSIM_C_BYTE_COPY(name, intrinsic, To, From) \
    ASCSIM_C_CALL(vector, name, (To T *dst, From T *src, uint16_t bursts, uint32_t length, uint8_t left, \
                                 uint8_t right, uint32_t src_gap, uint32_t dst_gap), \
                  ascsim::op<ascsim::bits<sizeof(T) < 4 ? 8 * sizeof(T) : 32>>( \
                      #intrinsic, dst, src, 0, bursts, length, left, right, src_gap, dst_gap)) \
    ASCSIM_C_TWINS(vector, name, (To T *dst, From T *src, uint32_t size), name(dst, src, 1, size, 0, 0, 0, 0))
ASCSIM_C_BYTE_COPY(asc_copy_gm2ub_align, copy_gm_to_ubuf_align, __ubuf__, __gm__)
ASCSIM_C_BYTE_COPY(asc_copy_ub2gm_align, copy_ubuf_to_gm_align, __gm__, __ubuf__)

#else

ASCSIM_C_BLOCK_COPY(vector, asc_copy_ub2l1, copy_ubuf_to_cbuf, __cbuf__, __ubuf__)

/* The L2 cache mode is an enumerator, or in older code a number. */
ASCSIM_C_CALL(vector, asc_copy_gm2ub_align,
              (__ubuf__ T *dst, __gm__ T *src, uint16_t bursts, uint32_t length, uint8_t left, uint8_t right,
               bool constant_pad, U l2_mode, uint64_t src_stride, uint32_t dst_stride),
              copy_gm_to_ubuf_align_v2(dst, src, 0, bursts, length, left, right, constant_pad, uint8_t(l2_mode),
                                       src_stride, dst_stride))
ASCSIM_C_CALL(vector, asc_copy_ub2gm_align,
              (__gm__ T *dst, __ubuf__ T *src, uint16_t bursts, uint32_t length, U l2_mode, uint64_t dst_stride,
               uint32_t src_stride),
              copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, length, uint8_t(l2_mode), dst_stride, src_stride))
ASCSIM_C_CALL(vector, asc_copy_gm2ub,
              (__ubuf__ void *dst, __gm__ void *src, uint16_t bursts, uint16_t length, uint16_t src_stride, uint16_t dst_stride),
              asc_copy_gm2ub_align((__ubuf__ uint8_t *)dst, (__gm__ uint8_t *)src, bursts, length, 0, 0, false, 0,
                                   src_stride, dst_stride))
ASCSIM_C_CALL(vector, asc_copy_ub2gm,
              (__gm__ void *dst, __ubuf__ void *src, uint16_t bursts, uint16_t length, uint16_t dst_stride, uint16_t src_stride),
              copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, length, 0, dst_stride, src_stride))

ASCSIM_C_TWINS(vector, asc_copy_gm2ub_align, (__ubuf__ T *dst, __gm__ T *src, uint32_t size),
               asc_copy_gm2ub_align(dst, src, 1, size, 0, 0, false, 0, 0, 0))
ASCSIM_C_TWINS(vector, asc_copy_ub2gm_align, (__gm__ T *dst, __ubuf__ T *src, uint32_t size),
               asc_copy_ub2gm_align(dst, src, 1, size, 0, 0, 0))
ASCSIM_C_TWINS(vector, asc_copy_gm2ub, (__ubuf__ void *dst, __gm__ void *src, uint32_t size), asc_copy_gm2ub(dst, src, 1, size, 0, 0))
ASCSIM_C_TWINS(vector, asc_copy_ub2gm, (__gm__ void *dst, __ubuf__ void *src, uint32_t size), asc_copy_ub2gm(dst, src, 1, size, 0, 0))

/* The two loops around a copy. Whichever way it goes, the stride in GM is in the low bits. */
#define ASCSIM_C_LOOPS(core, name, suffix, gm, on_chip) \
    ASCSIM_C_CALL(core, name##_loop_size,    (uint64_t inner, uint64_t outer), set_loop_size_##suffix(inner | outer << 21)) \
    ASCSIM_C_CALL(core, name##_loop1_stride, (uint64_t src, uint64_t dst), set_loop1_stride_##suffix(ascsim::gm_stride(gm) | on_chip << 40)) \
    ASCSIM_C_CALL(core, name##_loop2_stride, (uint64_t src, uint64_t dst), set_loop2_stride_##suffix(ascsim::gm_stride(gm) | on_chip << 40))
ASCSIM_C_LOOPS(vector, asc_set_gm2ub, outtoub, src, dst)
ASCSIM_C_LOOPS(vector, asc_set_ub2gm, ubtoout, dst, src)
ASCSIM_C_CALL(vector, asc_set_gm2ub_pad, (uint32_t bits), set_mov_pad_val(bits))

/* Copies in five loops */

#define ASCSIM_C_STRIDE(loop) \
    ASCSIM_C_CALL(vector, asc_set_ndim_##loop##_stride, (uint64_t dst, uint64_t src), set_##loop##_stride_nddma(src << 20 | (dst & 0xfffff)))
ASCSIM_C_STRIDE(loop0)  ASCSIM_C_STRIDE(loop1)  ASCSIM_C_STRIDE(loop2)  ASCSIM_C_STRIDE(loop3)  ASCSIM_C_STRIDE(loop4)
ASCSIM_C_CALL(vector, asc_set_ndim_pad_count, (asc_ndim_pad_count_config counts), set_pad_cnt_nddma(counts.config))
ASCSIM_C_CALL(vector, asc_set_ndim_pad_value, (T value), set_pad_val_nddma(ascsim::to_bits(value)))
ASCSIM_C_CALL(vector, asc_ndim_copy_dci, (), nd_dma_dci())
ASCSIM_C_CALL(vector, asc_ndim_copy_gm2ub,
              (__ubuf__ T *dst, __gm__ T *src, uint32_t size0, uint32_t size1, uint32_t size2, uint32_t size3, uint32_t size4,
               uint8_t left, uint8_t right, bool constant_pad, U l2_mode),
              ascsim::op<ascsim::bits_of<T>>("nddma_out_to_ub", dst, ascsim::hinted(src, uint8_t(l2_mode)), 0, size0, size1,
                                             size2, size3, size4, left, right, constant_pad))

#endif
// clang-format on

#endif

/* cube.h - the C API of a cube core: its modes, the copies into and out of it, and products.
 * isa/pipe_forms.h gives the units of the operands. */
#ifndef ASCSIM_C_API_CUBE_H
#define ASCSIM_C_API_CUBE_H

#include "copy.h"

// clang-format off
/* Modes */

ASCSIM_C_CALL(any, asc_enable_hf32,          (),              ascsim::put_ctrl_bit(46, true))
ASCSIM_C_CALL(any, asc_set_fp32_mode,        (),              ascsim::put_ctrl_bit(46, false))
ASCSIM_C_CALL(any, asc_enable_hf32_trans,    (uint32_t mode), ascsim::put_ctrl_bit(47, mode))
ASCSIM_C_CALL(any, asc_set_mmad_direction_m, (),              ascsim::put_ctrl_bit(51, false))
ASCSIM_C_CALL(any, asc_set_mmad_direction_n, (),              ascsim::put_ctrl_bit(51, true))

ASCSIM_C_CALL(cube, asc_set_l0c2gm_config, (uint64_t relu, uint64_t quant, bool unit_flag),
              set_fpc((relu & 0xff) | (quant & 0xff) << 8 | uint64_t(unit_flag) << 63))
ASCSIM_C_CALL(cube, asc_set_l0c2gm_lrelu_alpha, (T alpha),                         set_lrelu_alpha(alpha))
ASCSIM_C_CALL(cube, asc_set_l0c_copy_prequant,  (uint64_t word),                   set_quant_pre(word))
ASCSIM_C_CALL(cube, asc_set_l13d_fmatrix,       (asc_l13d_fmatrix_config image),   set_fmatrix(image.config))
ASCSIM_C_CALL(cube, asc_set_l13d_fmatrix_b,     (asc_l13d_fmatrix_config image),   set_fmatrix_b(image.config))
ASCSIM_C_CALL(cube, asc_set_l13d_rpt,           (asc_load3d_v2_config repeats),    set_l3d_rpt(repeats.config))
ASCSIM_C_CALL(cube, asc_set_l13d_padding,       (uint64_t byte),                   set_padding(byte << 8 | (byte & 0xff)))

/* Filling, and the tables */

#define ASCSIM_C_FILL(name, intrinsic, To) \
    ASCSIM_C_TWINS(cube, name, (To void *dst, half value,       asc_fill_value_config shape), intrinsic(dst, shape.config, value)) \
    ASCSIM_C_TWINS(cube, name, (To void *dst, bfloat16_t value, asc_fill_value_config shape), intrinsic(dst, shape.config, value)) \
    ASCSIM_C_TWINS(cube, name, (To void *dst, uint32_t value,   asc_fill_value_config shape), intrinsic(dst, shape.config, value))
ASCSIM_C_FILL(asc_fill_l1, create_cbuf_matrix, __cbuf__)

ASCSIM_C_CALL(cube, asc_copy_l12bt, (uint64_t dst, __cbuf__ T *src, uint16_t convert, ASCSIM_C_BURSTS),
              copy_cbuf_to_bt(dst, src, convert, bursts, length, src_gap, dst_gap))
ASCSIM_C_CALL(cube, asc_copy_l12fb, (__fbuf__ void *dst, __cbuf__ void *src, ASCSIM_C_BURSTS),
              copy_cbuf_to_fbuf(dst, src, bursts, length, src_gap, dst_gap))

/* As the vendor's do, these two count blocks, though the instructions may count larger units. */
ASCSIM_C_TWINS(cube, asc_copy_l12bt, (uint64_t dst, __cbuf__ T *src, uint32_t size),           asc_copy_l12bt(dst, src, 0, 1, size / 32, 0, 0))
ASCSIM_C_TWINS(cube, asc_copy_l12fb, (__fbuf__ void *dst, __cbuf__ void *src, uint32_t size), asc_copy_l12fb(dst, src, 1, size / 32, 0, 0))

/* Products. The flag after unit_flag aligns K on A2, and turns GEMV off on the 950. */

#define ASCSIM_C_MATRICES __cc__ T *c, __ca__ U *a, __cb__ W *b, uint16_t m, uint16_t k, uint16_t n
#define ASCSIM_C_PRODUCT(name, intrinsic) \
    ASCSIM_C_TWINS(cube, name, (ASCSIM_C_MATRICES, uint8_t unit_flag, bool flag, bool use_bias, bool init), \
                   intrinsic(c, a, b, m, k, n, unit_flag, flag, use_bias, init))
ASCSIM_C_PRODUCT(asc_mmad, mad)

#define ASCSIM_C_LOAD_IMAGE(name, To, ...) \
    ASCSIM_C_TWINS(cube, name, (To T *dst, __cbuf__ T *src, uint16_t k, uint16_t m, uint16_t k_start, uint16_t m_start, \
                                uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, \
                                uint8_t dilation_h, bool wide, bool tall, bool transpose, bool fmatrix_b, uint16_t channels), \
                   __VA_ARGS__)
#define ASCSIM_C_IMAGE dst, src, k, m, k_start, m_start, stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h, \
                       wide, tall, transpose, fmatrix_b, channels
#define ASCSIM_C_FRACTALS uint16_t start, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap
#define ASCSIM_C_RESULT __cc__ U *src, uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride

#if !ASCSIM_950

ASCSIM_C_VALUE(uint64_t, asc_get_l0c2gm_relu,     (), ascsim::bit_field(get_fpc(), 0, 8))
ASCSIM_C_VALUE(uint64_t, asc_get_l0c2gm_prequant, (), ascsim::bit_field(get_fpc(), 8, 8))
ASCSIM_C_VALUE(uint64_t, asc_get_l0c2gm_unitflag, (), ascsim::bit_field(get_fpc(), 63, 1))
ASCSIM_C_CALL(cube, asc_set_l13d_size,    (uint64_t bytes), set_l1_3d_size(bytes))
ASCSIM_C_CALL(cube, asc_set_l13d_padding, (half value),     set_padding(ascsim::to_bits(value)))
ASCSIM_C_CALL(cube, asc_set_l13d_padding, (int16_t value),  set_padding(ascsim::to_bits(value)))
ASCSIM_C_CALL(cube, asc_set_l13d_padding, (uint16_t value), set_padding(value))
ASCSIM_C_CALL(cube, asc_set_l0c_copy_params, (uint16_t matrices, uint16_t src_stride, uint16_t dst_stride),
              set_nd_para(get_imm(matrices, src_stride, dst_stride)))

ASCSIM_C_FILL(asc_fill_l0a, create_ca_matrix, __ca__)
ASCSIM_C_FILL(asc_fill_l0b, create_cb_matrix, __cb__)

/* Into and out of L1. Between typed pointers, six operands make asc_copy_gm2l1 count fractals. */

#define ASCSIM_C_TO_L1(suffix, mode) ASCSIM_C_BLOCK_COPY(cube, asc_copy_gm2l1##suffix, copy_gm_to_cbuf, __cbuf__, __gm__, mode)
ASCSIM_C_TO_L1(, PAD_NONE)
ASCSIM_C_TO_L1(_pad1, PAD_MODE1)  ASCSIM_C_TO_L1(_pad2, PAD_MODE2)  ASCSIM_C_TO_L1(_pad3, PAD_MODE3)
ASCSIM_C_TO_L1(_pad4, PAD_MODE4)  ASCSIM_C_TO_L1(_pad5, PAD_MODE5)  ASCSIM_C_TO_L1(_pad6, PAD_MODE6)
ASCSIM_C_TO_L1(_pad7, PAD_MODE7)  ASCSIM_C_TO_L1(_pad8, PAD_MODE8)

#define ASCSIM_C_FROM_GM(name, intrinsic, To, Type) \
    ASCSIM_C_TWINS(cube, name, (To Type *dst, __gm__ Type *src, ASCSIM_C_FRACTALS), \
                   intrinsic(dst, src, start, repeat, src_stride, dst_gap, 0, inc))
#define ASCSIM_C_FRACTALS_TO_L1(Type) ASCSIM_C_FROM_GM(asc_copy_gm2l1, load_gm_to_cbuf, __cbuf__, Type)
ASCSIM_C_FRACTALS_TO_L1(int8_t)   ASCSIM_C_FRACTALS_TO_L1(uint8_t)   ASCSIM_C_FRACTALS_TO_L1(half)
ASCSIM_C_FRACTALS_TO_L1(int32_t)  ASCSIM_C_FRACTALS_TO_L1(uint32_t)  ASCSIM_C_FRACTALS_TO_L1(float)
ASCSIM_C_FRACTALS_TO_L1(bfloat16_t)

ASCSIM_C_TWINS(cube, asc_copy_gm2l1_nd2nz,
               (__cbuf__ T *dst, __gm__ T *src, uint16_t matrices, uint16_t n, uint16_t d, uint16_t src_nd_stride,
                uint16_t src_d, uint16_t dst_c0_stride, uint16_t dst_n_stride, uint16_t dst_nd_stride),
               ascsim::op<ascsim::bits_of<T>>("copy_gm_to_cbuf_multi_nd2nz", dst, src, 0, matrices, n, d, src_nd_stride,
                                              src_d, dst_c0_stride, dst_n_stride, dst_nd_stride))
ASCSIM_C_TWINS(cube, asc_copy_l12gm, (__gm__ void *dst, __cbuf__ void *src, ASCSIM_C_BURSTS),
               copy_cbuf_to_gm(dst, src, 0, bursts, length, src_gap, dst_gap))
ASCSIM_LACKING(asc_load_image_to_cbuf)
ASCSIM_LACKING(asc_load_image_to_cbuf_sync)

/* Into L0 */

#define ASCSIM_C_TO_L0(side, buffer) \
    ASCSIM_C_FROM_GM(asc_copy_gm2l0##side, load_gm_to_##buffer, __##buffer##__, T) \
    ASCSIM_C_TWINS(cube, asc_copy_l12l0##side, (__##buffer##__ T *dst, __cbuf__ T *src, ASCSIM_C_FRACTALS), \
                   load_cbuf_to_##buffer(dst, src, start, repeat, src_stride, dst_gap, 0, false, inc)) \
    ASCSIM_C_TWINS(cube, asc_copy_l12l0##side##_trans, \
                   (__##buffer##__ T *dst, __cbuf__ T *src, ASCSIM_C_FRACTALS, bool decrement, uint16_t dst_fractal_gap), \
                   static_assert(!__is_same(T, int4b_t), "this call does not take int4b_t"); \
                   load_cbuf_to_##buffer##_transpose(dst, src, start, repeat, src_stride, dst_gap, decrement, dst_fractal_gap))
ASCSIM_C_TO_L0(a, ca)
ASCSIM_C_TO_L0(b, cb)
ASCSIM_C_LOAD_IMAGE(asc_copy_l12l0a, __ca__, if constexpr (__is_same(T, int4b_t)) img2colv2_cbuf_to_ca_s4(ASCSIM_C_IMAGE);
                                             else img2colv2_cbuf_to_ca(ASCSIM_C_IMAGE))
ASCSIM_C_LOAD_IMAGE(asc_copy_l12l0b, __cb__, img2colv2_cbuf_to_cb(ASCSIM_C_IMAGE))
ASCSIM_C_TWINS(cube, asc_copy_l12l0b_sparse,
               (__cb__ int8_t *dst, __cbuf__ int8_t *src, __cbuf__ int8_t *index, uint16_t start, uint8_t repeat),
               load_cbuf_to_cb_sp(dst, (__cbuf__ int8_t *)((uint64_t)index << 32 | uint32_t((uint64_t)src)), start, repeat))
ASCSIM_C_TWINS(cube, asc_copy_l12l0c, (__cc__ T *dst, __cbuf__ U *src, ASCSIM_C_BURSTS),
               copy_matrix_cbuf_to_cc(dst, src, bursts, length, src_gap, dst_gap))

/* Products, and their results */

#define ASCSIM_C_WITH_OFFSETS(name, intrinsic) \
    ASCSIM_C_TWINS(cube, name, (ASCSIM_C_MATRICES, uint8_t feature_offset, uint8_t mask_offset, uint8_t unit_flag, \
                                bool k_align, bool offsets_weights, bool use_bias, bool init), \
                   intrinsic(c, a, b, m, k, n, feature_offset, mask_offset, unit_flag, k_align, offsets_weights, use_bias, init))
ASCSIM_C_PRODUCT(asc_mmad_s4, mad_s4)
ASCSIM_C_WITH_OFFSETS(asc_mmad, mad)
ASCSIM_C_WITH_OFFSETS(asc_mmad_s4, mad_s4)
ASCSIM_C_TWINS(cube, asc_mmad_sparse, (ASCSIM_C_MATRICES, uint8_t unit_flag, bool use_bias, bool init),
               mad_sp(c, a, b, m, k, n, unit_flag, use_bias, init))

#define ASCSIM_C_DRAIN(name, intrinsic, Dst) \
    ASCSIM_C_TWINS(cube, name, (Dst *dst, ASCSIM_C_RESULT, uint8_t unit_flag, uint64_t quant, uint8_t relu, \
                                bool channel_split, bool nz2nd), \
                   intrinsic(dst, src, 0, n, m, dst_stride, src_stride, unit_flag, quant, relu, channel_split, nz2nd))
ASCSIM_C_DRAIN(asc_copy_l0c2gm, copy_matrix_cc_to_gm, __gm__ T)
ASCSIM_C_DRAIN(asc_copy_l0c2l1, copy_matrix_cc_to_cbuf, __cbuf__ T)
ASCSIM_C_DRAIN(asc_copy_l0c2l1, copy_matrix_cc_to_cbuf_b4, __cbuf__ void)

#else

ASCSIM_C_CALL(any,  asc_enable_hif8,             (),              ascsim::put_ctrl_bit(45, true))
ASCSIM_C_CALL(any,  asc_enable_fp8,              (),              ascsim::put_ctrl_bit(45, false))
ASCSIM_C_CALL(cube, asc_set_gm2l1_nz_para,       (uint64_t word), set_mte2_nz_para(word))
ASCSIM_C_CALL(cube, asc_set_gm2l1_pad,           (uint32_t bits), set_mov_pad_val(bits))
ASCSIM_C_CALL(cube, asc_set_l0c2gm_channel_para, (uint64_t word), set_channel_para(word))
ASCSIM_C_CALL(cube, asc_set_l0c2gm_nz2nd, (uint64_t matrices, uint64_t src_stride, uint64_t dst_stride),
              set_loop3_para(get_imm(matrices, src_stride, dst_stride)))
ASCSIM_C_LOOPS(cube, asc_set_gm2l1, outtol1, src, dst)
ASCSIM_LACKING(asc_set_l0c2gm_quant_post)  ASCSIM_LACKING(asc_set_l0c2gm_relu_alpha)
ASCSIM_LACKING(asc_set_l12l0_padding_val)  ASCSIM_LACKING(asc_set_l3d_rpt_b)

/* Into and out of L1 */

ASCSIM_C_TWINS(cube, asc_copy_gm2l1,
               (__cbuf__ void *dst, __gm__ void *src, uint32_t bursts, uint32_t blocks, uint8_t pad_mode, uint64_t src_stride,
                uint32_t dst_stride),
               if (pad_mode) ascsim::op("unsupported", "asc_copy_gm2l1 with a pad mode");
               copy_gm_to_cbuf_align_v2((__cbuf__ uint8_t *)dst, (__gm__ uint8_t *)src, 0, bursts, 32 * blocks, 0, 0, false, 0,
                                        32 * src_stride, 32 * dst_stride))
ASCSIM_C_TWINS(cube, asc_copy_gm2l1,
               (__cbuf__ T *, __gm__ T *, uint32_t, uint32_t, uint16_t, uint16_t, uint16_t, uint8_t, uint8_t),
               ascsim::op("unsupported", "asc_copy_gm2l1 of a window of fractals"))
ASCSIM_C_TWINS(cube, asc_copy_gm2l1_align,
               (__cbuf__ T *dst, __gm__ T *src, uint32_t bursts, uint32_t length, uint8_t left, uint8_t right,
                bool constant_pad, uint8_t l2_mode, uint64_t src_stride, uint32_t dst_stride),
               copy_gm_to_cbuf_align_v2(dst, src, 0, bursts, length, left, right, constant_pad, l2_mode, src_stride, dst_stride))

#define ASCSIM_C_TO_NZ(layout) \
    ASCSIM_C_TWINS(cube, asc_copy_gm2l1_##layout, (__cbuf__ T *dst, __gm__ T *src, uint64_t src_stride, uint8_t l2_mode, \
                                                   uint16_t n, uint32_t d, uint64_t matrix_stride, bool small_c0), \
                   copy_gm_to_cbuf_multi_##layout(dst, src, 0, src_stride, l2_mode, n, d, matrix_stride, small_c0))
ASCSIM_C_TO_NZ(nd2nz)
ASCSIM_C_TO_NZ(dn2nz)

ASCSIM_C_TWINS(cube, asc_copy_l12ub, (__ubuf__ void *dst, __cbuf__ void *src, bool subblock, ASCSIM_C_BURSTS),
               copy_cbuf_to_ubuf(dst, src, subblock, bursts, length, src_gap, dst_gap))

/* Into L0 */

#define ASCSIM_C_WINDOW uint16_t m_start, uint16_t k_start, uint8_t m_step, uint8_t k_step, int16_t src_stride, uint16_t dst_stride
#define ASCSIM_C_LOAD_WINDOW(name, buffer, transpose) \
    ASCSIM_C_TWINS(cube, name, (__##buffer##__ T *dst, __cbuf__ T *src, ASCSIM_C_WINDOW), \
                   if constexpr (AscendC::SizeOfBits<T>::value == 4) \
                       load_cbuf_to_##buffer##_s4(dst, src, m_start, k_start, m_step, k_step, src_stride, dst_stride, transpose); \
                   else \
                       load_cbuf_to_##buffer(dst, src, m_start, k_start, m_step, k_step, src_stride, dst_stride, transpose))
#define ASCSIM_C_TO_L0(side, buffer) \
    ASCSIM_C_LOAD_WINDOW(asc_copy_l12l0##side, buffer, false) \
    ASCSIM_C_LOAD_WINDOW(asc_copy_l12l0##side##_transpose, buffer, true) \
    ASCSIM_C_LOAD_IMAGE(asc_copy_l12l0##side, __##buffer##__, img2colv2_cbuf_to_##buffer(ASCSIM_C_IMAGE)) \
    ASCSIM_C_TWINS(cube, asc_copy_l12l0##side##_mx, (uint64_t dst, __cbuf__ void *src, ASCSIM_C_WINDOW), \
                   load_cbuf_to_##buffer##_mx(dst, src, m_start, k_start, m_step, k_step, src_stride, dst_stride))
ASCSIM_C_TO_L0(a, ca)
ASCSIM_C_TO_L0(b, cb)
ASCSIM_C_TWINS(cube, asc_copy_l12l0b_trans,
               (__cb__ T *dst, __cbuf__ T *src, ASCSIM_C_FRACTALS, uint16_t dst_fractal_gap, uint16_t src_fractal_gap),
               if (AscendC::SizeOfBits<T>::value == 4) ascsim::op("unsupported", "asc_copy_l12l0b_trans of 4-bit elements");
               load_cbuf_to_cb_transpose(dst, src, start, repeat, src_stride, dst_gap, false, dst_fractal_gap, src_fractal_gap))

/* Products, and their results. The operands named p are for stages that this chip lacks. */

ASCSIM_C_PRODUCT(asc_mmad_mx, mad_mx)

#define ASCSIM_C_STAGES uint8_t clip, uint8_t unit_flag, uint64_t quant, uint8_t relu, bool channel_split, bool nz2nd, \
                        uint64_t p0, uint8_t p1, bool p2, uint8_t p3, bool p4, bool p5
#define ASCSIM_C_STAGED clip, unit_flag, quant, relu, channel_split, nz2nd, p0, p1, p2, false, p3, p4, false, p5, false
ASCSIM_C_TWINS(cube, asc_copy_l0c2gm, (__gm__ T *dst, ASCSIM_C_RESULT, uint8_t l2_mode, ASCSIM_C_STAGES, bool p6, bool nz2dn),
               copy_matrix_cc_to_gm(dst, src, 0, n, m, dst_stride, src_stride, l2_mode, ASCSIM_C_STAGED, p6, nz2dn))
ASCSIM_C_TWINS(cube, asc_copy_l0c2l1, (__cbuf__ T *dst, ASCSIM_C_RESULT, uint8_t l2_mode, ASCSIM_C_STAGES, bool p6, bool nz2dn),
               copy_matrix_cc_to_cbuf(dst, src, 0, n, m, dst_stride, src_stride, l2_mode, ASCSIM_C_STAGED, p6, nz2dn))
ASCSIM_C_TWINS(cube, asc_copy_l0c2l1, (__cbuf__ T *dst, ASCSIM_C_RESULT, ASCSIM_C_STAGES),
               copy_matrix_cc_to_cbuf(dst, src, 0, n, m, dst_stride, src_stride, 0, ASCSIM_C_STAGED, false, false))
ASCSIM_C_TWINS(cube, asc_copy_l0c2ub,
               (__ubuf__ T *dst, ASCSIM_C_RESULT, uint8_t dual, bool subblock, ASCSIM_C_STAGES, bool p6, bool nz2dn),
               copy_matrix_cc_to_ub(dst, src, 0, n, m, dst_stride, src_stride, dual, subblock, ASCSIM_C_STAGED, p6, nz2dn))

#endif
// clang-format on

#endif

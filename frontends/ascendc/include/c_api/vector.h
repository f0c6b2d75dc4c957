/* vector.h - the C API's vector instructions on UB. The 950 has only the first few.
 *
 * Most have three forms: with repeats and strides under the current mask, with a count, and with a
 * count and _sync. A count is left in the mask register, which later calls then read as bits. */
#ifndef ASCSIM_C_API_VECTOR_H
#define ASCSIM_C_API_VECTOR_H

#include "forms.h"

// clang-format off
ASCSIM_C_TWINS(vector, asc_transpose, (__ubuf__ T *dst, __ubuf__ T *src), ascsim::op<ascsim::bits_of<T>>("vtranspose", dst, src))
ASCSIM_C_TWINS(vector, asc_bitsort, (__ubuf__ T *dst, __ubuf__ T *scores, __ubuf__ uint32_t *indices, int32_t repeat),
               ascsim::op<T>("vbitsort", dst, scores, indices, uint8_t(repeat)))
ASCSIM_C_TWINS(vector, asc_mrgsort4, (__ubuf__ T *dst, __ubuf__ T *lists[4], uint8_t repeat, uint16_t length0, uint16_t length1,
                                      uint16_t length2, uint16_t length3, bool suspend, uint8_t valid),
               vmrgsort4(dst, lists, repeat, length0, length1, length2, length3, suspend, valid))
ASCSIM_C_CALL(vector, asc_get_vms4_sr, (uint16_t taken[4]),
              uint64_t counts = get_vms4_sr(); __builtin_memcpy(taken, &counts, sizeof counts))

ASCSIM_C_CALL(vector, asc_set_va_reg, (ub_addr8_t reg, __ubuf__ T **a),
              ascsim::op("set_va_reg_sb", reg, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]))
#define ASCSIM_C_LISTS ub_addr8_t dst, ub_addr8_t src, uint8_t repeat, uint16_t dst_rep, uint16_t src_rep
#define ASCSIM_C_TRANSPOSE_LISTS(width, ...) \
    ascsim::op<ascsim::bits<width>>("scatter_vnchwconv", dst / 2, src / 2, repeat, dst_rep, src_rep, __VA_ARGS__)
ASCSIM_C_TWINS(vector, asc_transto5hd_b8,  (ASCSIM_C_LISTS, bool dst_high, bool src_high), ASCSIM_C_TRANSPOSE_LISTS(8, dst_high, src_high))
ASCSIM_C_TWINS(vector, asc_transto5hd_b16, (ASCSIM_C_LISTS), ASCSIM_C_TRANSPOSE_LISTS(16, 0, 0))
ASCSIM_C_TWINS(vector, asc_transto5hd_b32, (ASCSIM_C_LISTS), ASCSIM_C_TRANSPOSE_LISTS(32, 0, 0))

#if !ASCSIM_950

/* Registers */

ASCSIM_C_CALL(vector, asc_set_mask_count,  (),                            set_mask_count())
ASCSIM_C_CALL(vector, asc_set_mask_norm,   (),                            set_mask_norm())
ASCSIM_C_CALL(vector, asc_set_vector_mask, (uint64_t high, uint64_t low), set_vector_mask(high, low))
ASCSIM_C_CALL(vector, asc_set_cmp_mask,    (__ubuf__ void *src),          set_cmpmask(src))
ASCSIM_C_CALL(vector, asc_get_cmp_mask,    (__ubuf__ void *dst),          get_cmpmask(dst))
ASCSIM_C_VALUE(int64_t, asc_get_acc_val,    (), ascsim::on_vector ? get_acc_val() : 0)
ASCSIM_C_VALUE(int64_t, asc_get_rsvd_count, (), ascsim::on_vector ? get_rsvd_cnt() : 0)
ASCSIM_C_CALL(vector, asc_get_reduce_max_cnt, (T &value, uint32_t &index),
              uint64_t both = get_max_min_cnt(); value = ascsim::from_bits<T>(both), index = both >> 32)
ASCSIM_C_CALL(vector, asc_get_reduce_min_cnt, (T &value, uint32_t &index), asc_get_reduce_max_cnt(value, index))

ASCSIM_C_CALL(vector, asc_set_deq_scale, (half scale), set_deqscale(scale))
ASCSIM_C_CALL(vector, asc_set_deq_scale, (float scale, int16_t offset, bool is_signed),
              set_deqscale(ascsim::deq_word(scale, offset, is_signed)))
ASCSIM_C_CALL(vector, asc_set_deq_scale, (__ubuf__ uint64_t *table, float scales[], int16_t offsets[], bool is_signed[]),
              for (int i = 0; i < ASC_VDEQ_SIZE; i++) table[i] = ascsim::deq_word(scales[i], offsets[i], is_signed[i]);
              set_deqscale(uint64_t(uint32_t((uint64_t)table)) / 32))

/* The three forms. The operands are parameters in parentheses, and the names are their names. The
 * strides are parameters too, and the rest is what a count gives them. */

#define ASCSIM_C_LIST(...) __VA_ARGS__
#define ASCSIM_C_FORMS(name, operands, names, strides, call, ...) \
    ASCSIM_C_CALL(vector, name, (ASCSIM_C_LIST operands, strides), call) \
    ASCSIM_C_TWINS(vector, name, (ASCSIM_C_LIST operands, uint32_t count), \
                   set_mask_count(), set_vector_mask(0, count), name(ASCSIM_C_LIST names, __VA_ARGS__), set_mask_norm())

#define ASCSIM_C_TWO_STRIDES uint8_t repeat, uint16_t dst_blk, uint16_t src_blk, uint16_t dst_rep, uint16_t src_rep
#define ASCSIM_C_TWO repeat, dst_blk, src_blk, dst_rep, src_rep
#define ASCSIM_C_THREE_STRIDES uint8_t repeat, uint8_t dst_blk, uint8_t src0_blk, uint8_t src1_blk, \
                               uint8_t dst_rep, uint8_t src0_rep, uint8_t src1_rep
#define ASCSIM_C_THREE repeat, dst_blk, src0_blk, src1_blk, dst_rep, src0_rep, src1_rep
#define ASCSIM_C_PACKED(To, From) ascsim::dense_stride<To, From>, ascsim::dense_stride<From, To>

/* Element by element */

#define ASCSIM_C_BINARY_OF(name, intrinsic, To, From, ...) \
    ASCSIM_C_FORMS(asc_##name, (__ubuf__ To *dst, __ubuf__ From *src0, __ubuf__ From *src1), (dst, src0, src1), \
                   ASCSIM_C_THREE_STRIDES, intrinsic(dst, src0, src1, ASCSIM_C_THREE, ##__VA_ARGS__), \
                   1, 1, 1, 1, ASCSIM_C_PACKED(To, From), ascsim::dense_stride<From, To>)
#define ASCSIM_C_BINARY(name, intrinsic) ASCSIM_C_BINARY_OF(name, intrinsic, T, T)
ASCSIM_C_BINARY(add, vadd)            ASCSIM_C_BINARY(sub, vsub)
ASCSIM_C_BINARY(mul, vmul)            ASCSIM_C_BINARY(div, vdiv)
ASCSIM_C_BINARY(max, vmax)            ASCSIM_C_BINARY(min, vmin)
ASCSIM_C_BINARY(and, vand)            ASCSIM_C_BINARY(or, vor)
ASCSIM_C_BINARY(add_relu, vaddrelu)   ASCSIM_C_BINARY(sub_relu, vsubrelu)
ASCSIM_C_BINARY(mul_add, vmadd)       ASCSIM_C_BINARY(mul_add_relu, vmaddrelu)
ASCSIM_C_BINARY(select, vsel)         ASCSIM_C_BINARY_OF(fma, vmla, T, U)

#define ASCSIM_C_NARROWING(suffix, To, From) \
    ASCSIM_C_BINARY_OF(add_relu, vaddreluconv_##suffix, To, From, false) \
    ASCSIM_C_BINARY_OF(sub_relu, vsubreluconv_##suffix, To, From, false)
ASCSIM_C_NARROWING(f322f16, half, float)
ASCSIM_C_NARROWING(f162s8, int8_t, half)
ASCSIM_C_NARROWING(s162s8, int8_t, int16_t)
ASCSIM_C_BINARY_OF(mul_cast_half2int8, vmulconv_f162s8, int8_t, half)
ASCSIM_C_BINARY_OF(mul_cast_half2uint8, vmulconv_f162u8, uint8_t, half)

#define ASCSIM_C_UNARY_OF(name, intrinsic, To, From, ...) \
    ASCSIM_C_FORMS(asc_##name, (__ubuf__ To *dst, __ubuf__ From *src), (dst, src), ASCSIM_C_TWO_STRIDES, \
                   intrinsic(dst, src, ASCSIM_C_TWO), 1, 1, 1, __VA_ARGS__)
#define ASCSIM_C_UNARY(name, intrinsic) ASCSIM_C_UNARY_OF(name, intrinsic, T, T, 8, 8)
ASCSIM_C_UNARY(abs, vabs)    ASCSIM_C_UNARY(exp, vexp)      ASCSIM_C_UNARY(log, vln)
ASCSIM_C_UNARY(sqrt, vsqrt)  ASCSIM_C_UNARY(rsqrt, vrsqrt)  ASCSIM_C_UNARY(rcp, vrec)
ASCSIM_C_UNARY(relu, vrelu)  ASCSIM_C_UNARY(not, vnot)      ASCSIM_C_UNARY(copy, vcopy)

#define ASCSIM_C_SCALAR_OF(name, From, Scalar, call) \
    ASCSIM_C_FORMS(asc_##name, (__ubuf__ T *dst, __ubuf__ From *src, Scalar value), (dst, src, value), \
                   ASCSIM_C_TWO_STRIDES, call, 1, 1, 1, ASCSIM_C_PACKED(T, From))
#define ASCSIM_C_SCALAR(name, intrinsic) ASCSIM_C_SCALAR_OF(name, T, ascsim::scalar<T>, intrinsic(dst, src, value, ASCSIM_C_TWO))
ASCSIM_C_SCALAR(add_scalar, vadds)  ASCSIM_C_SCALAR(mul_scalar, vmuls)  ASCSIM_C_SCALAR(leakyrelu, vlrelu)
ASCSIM_C_SCALAR(max_scalar, vmaxs)  ASCSIM_C_SCALAR(min_scalar, vmins)
ASCSIM_C_SCALAR_OF(axpy,             U, ascsim::scalar<U>, vaxpy(dst, src, value, ASCSIM_C_TWO))
ASCSIM_C_SCALAR_OF(shiftleft,        T, uint32_t,          vshl(dst, src, value, ASCSIM_C_TWO))
ASCSIM_C_SCALAR_OF(shiftright,       T, uint32_t,          vshr(dst, src, value, ASCSIM_C_TWO, false))
ASCSIM_C_SCALAR_OF(shiftright_round, T, uint32_t,          vshr(dst, src, value, ASCSIM_C_TWO, true))

/* The vendor negates the value as a float, which rounds a large integer. */
ASCSIM_C_SCALAR_OF(sub_scalar, T, ascsim::scalar<T>, vadds(dst, src, T(0 - float(value)), ASCSIM_C_TWO))

#define ASCSIM_C_ONE_STRIDE uint8_t repeat, uint16_t dst_blk, uint16_t dst_rep
ASCSIM_C_FORMS(asc_duplicate, (__ubuf__ T *dst, ascsim::scalar<T> value), (dst, value), ASCSIM_C_ONE_STRIDE,
               vector_dup(dst, value, repeat, dst_blk, 1, dst_rep, 0), 1, 1, 8)

/* Conversions */

#define ASCSIM_C_CONVERT(name, suffix, To, From) ASCSIM_C_UNARY_OF(name, vconv_##suffix, To, From, ASCSIM_C_PACKED(To, From))
#define ASCSIM_C_ROUNDED(name, suffix, To, From) \
    ASCSIM_C_CONVERT(name##_rn, suffix##r, To, From)  ASCSIM_C_CONVERT(name##_rna, suffix##a, To, From) \
    ASCSIM_C_CONVERT(name##_rd, suffix##f, To, From)  ASCSIM_C_CONVERT(name##_ru, suffix##c, To, From) \
    ASCSIM_C_CONVERT(name##_rz, suffix##z, To, From)
#define ASCSIM_C_EITHER(...) ASCSIM_C_CONVERT(__VA_ARGS__) ASCSIM_C_ROUNDED(__VA_ARGS__)
ASCSIM_C_ROUNDED(float2float,    f322f32,  float,      float)
ASCSIM_C_ROUNDED(float2bfloat16, f322bf16, bfloat16_t, float)
ASCSIM_C_ROUNDED(float2int16,    f322s16,  int16_t,    float)
ASCSIM_C_ROUNDED(float2int32,    f322s32,  int32_t,    float)
ASCSIM_C_ROUNDED(float2int64,    f322s64,  int64_t,    float)
ASCSIM_C_ROUNDED(half2int16,     f162s16,  int16_t,    half)
ASCSIM_C_ROUNDED(half2int32,     f162s32,  int32_t,    half)
ASCSIM_C_ROUNDED(bfloat162int32, bf162s32, int32_t,    bfloat16_t)
ASCSIM_C_ROUNDED(int642float,    s642f32,  float,      int64_t)
ASCSIM_C_EITHER(float2half,      f322f16,  half,       float)
ASCSIM_C_EITHER(half2int4,       f162s4,   int4b_t,    half)
ASCSIM_C_EITHER(half2int8,       f162s8,   int8_t,     half)
ASCSIM_C_EITHER(half2uint8,      f162u8,   uint8_t,    half)
ASCSIM_C_EITHER(int162half,      s162f16,  half,       int16_t)
ASCSIM_C_EITHER(int322float,     s322f32,  float,      int32_t)
ASCSIM_C_CONVERT(float2half_ro,  f322f16o, half,       float)
ASCSIM_C_CONVERT(half2float,     f162f32,  float,      half)
ASCSIM_C_CONVERT(bfloat162float, bf162f32, float,      bfloat16_t)
ASCSIM_C_CONVERT(int42half,      s42f16,   half,       int4b_t)
ASCSIM_C_CONVERT(int82half,      s82f16,   half,       int8_t)
ASCSIM_C_CONVERT(uint82half,     u82f16,   half,       uint8_t)
ASCSIM_C_CONVERT(int162float,    s162f32,  float,      int16_t)
ASCSIM_C_CONVERT(int322int16,    s322s16,  int16_t,    int32_t)
ASCSIM_C_CONVERT(int322int64,    s322s64,  int64_t,    int32_t)
ASCSIM_C_CONVERT(int642int32,    s642s32,  int32_t,    int64_t)
ASCSIM_C_CONVERT(deq_int322half, deq,      half,       int32_t)

/* These write half of each block. */
ASCSIM_C_UNARY_OF(deq_int162b8_h,  vconv_deqs162b8h,  T, int16_t, 8, 8)
ASCSIM_C_UNARY_OF(deq_int162b8_l,  vconv_deqs162b8l,  T, int16_t, 8, 8)
ASCSIM_C_UNARY_OF(vdeq_int162b8_h, vconv_vdeqs162b8h, T, int16_t, 8, 8)
ASCSIM_C_UNARY_OF(vdeq_int162b8_l, vconv_vdeqs162b8l, T, int16_t, 8, 8)

/* Reductions */

#define ASCSIM_C_REDUCE_STRIDES uint8_t repeat, uint16_t dst_rep, uint16_t src_blk, uint16_t src_rep
#define ASCSIM_C_REDUCE(name, intrinsic, ...) \
    ASCSIM_C_FORMS(asc_##name, (__ubuf__ T *dst, __ubuf__ T *src), (dst, src), ASCSIM_C_REDUCE_STRIDES, \
                   intrinsic(dst, src, repeat, dst_rep, src_blk, src_rep, ##__VA_ARGS__), 1, 1, 1, 8)
#define ASCSIM_C_EXTREME(which) \
    ASCSIM_C_REDUCE(datablock_reduce_##which, vcg##which) \
    ASCSIM_C_REDUCE(repeat_reduce_##which##_value_index, vc##which, VALUE_INDEX) \
    ASCSIM_C_REDUCE(repeat_reduce_##which##_index_value, vc##which, INDEX_VALUE) \
    ASCSIM_C_REDUCE(repeat_reduce_##which##_only_value,  vc##which, ONLY_VALUE) \
    ASCSIM_C_REDUCE(repeat_reduce_##which##_only_index,  vc##which, ONLY_INDEX)
ASCSIM_C_EXTREME(max)
ASCSIM_C_EXTREME(min)
ASCSIM_C_REDUCE(pair_reduce_sum, vcpadd)
ASCSIM_C_REDUCE(datablock_reduce_sum, vcgadd)
ASCSIM_C_REDUCE(repeat_reduce_sum, vcadd, false)

/* Comparing, which has no form with a count */

#define ASCSIM_C_COMPARE(relation) \
    ASCSIM_C_TWINS(vector, asc_##relation, (__ubuf__ T *src0, __ubuf__ T *src1, ASCSIM_C_THREE_STRIDES), \
                   vcmp_##relation(src0, src1, ASCSIM_C_THREE)) \
    ASCSIM_C_TWINS(vector, asc_##relation, (__ubuf__ uint8_t *dst, __ubuf__ T *src0, __ubuf__ T *src1, ASCSIM_C_THREE_STRIDES), \
                   vcmpv_##relation(dst, src0, src1, ASCSIM_C_THREE)) \
    ASCSIM_C_TWINS(vector, asc_##relation##_scalar, \
                   (__ubuf__ uint8_t *dst, __ubuf__ T *src, ascsim::scalar<T> value, ASCSIM_C_TWO_STRIDES), \
                   vcmpvs_##relation(dst, src, value, ASCSIM_C_TWO))
ASCSIM_C_COMPARE(eq)  ASCSIM_C_COMPARE(ne)  ASCSIM_C_COMPARE(lt)
ASCSIM_C_COMPARE(le)  ASCSIM_C_COMPARE(gt)  ASCSIM_C_COMPARE(ge)

/* Rearranging */

#define ASCSIM_C_GATHER_STRIDES uint16_t dst_rep, uint8_t repeat
#define ASCSIM_C_PACK_STRIDES uint16_t repeat, uint8_t src_blk, uint8_t pattern, uint16_t src_rep, uint8_t bits_rep
ASCSIM_C_FORMS(asc_gather, (__ubuf__ T *dst, __ubuf__ T *src, __ubuf__ uint32_t *offsets), (dst, src, offsets),
               ASCSIM_C_GATHER_STRIDES, vgather(dst, offsets, (uint64_t)src, dst_rep, repeat), 8, 1)
ASCSIM_C_FORMS(asc_reduce, (__ubuf__ T *dst, __ubuf__ T *src, __ubuf__ T *bits), (dst, src, bits),
               ASCSIM_C_PACK_STRIDES, vreducev2(dst, src, bits, repeat, src_blk, pattern, src_rep, bits_rep), 1, 1, 0, 8, 8)
ASCSIM_C_CALL(vector, asc_squeeze, (__ubuf__ T *dst, __ubuf__ T *src, __ubuf__ T *bits, ASCSIM_C_THREE_STRIDES),
              vreduce(dst, src, bits, ASCSIM_C_THREE))
ASCSIM_C_TWINS(vector, asc_gather_datablock,
               (__ubuf__ T *dst, __ubuf__ T *src, __ubuf__ uint32_t *offsets, uint16_t dst_rep, uint8_t dst_blk, uint8_t repeat),
               vgatherb(dst, offsets, (uint64_t)src, dst_rep, dst_blk, repeat))
ASCSIM_C_TWINS(vector, asc_brcb, (__ubuf__ T *dst, __ubuf__ T *src, uint16_t dst_blk, uint16_t dst_rep, uint8_t repeat),
               vbrcb(dst, src, dst_blk, dst_rep, repeat))

#endif
// clang-format on

#endif

/* registers_950.h - the C API's arithmetic in a vector function of the 950. Lanes that the mask
 * leaves out become zero, except in asc_copy. */
#ifndef ASCSIM_C_API_REGISTERS_950_H
#define ASCSIM_C_API_REGISTERS_950_H

#include "forms.h"

using vector_int8_t = vector_s8;
using vector_uint8_t = vector_u8;
using vector_int16_t = vector_s16;
using vector_uint16_t = vector_u16;
using vector_int32_t = vector_s32;
using vector_uint32_t = vector_u32;
using vector_int64_t = vector_s64;
using vector_uint64_t = vector_u64;
using vector_half = vector_f16;
using vector_bfloat16_t = vector_bf16;
using vector_float = vector_f32;
using vector_hifloat8_t = vector_hif8;
using vector_fp8_e4m3fn_t = vector_f8e4m3;
using vector_fp8_e5m2_t = vector_f8e5m2;
using vector_fp8_e8m0_t = vector_f8e8m0;
using vector_int4x2_t = vector_s4x2;
using vector_fp4x2_e2m1_t = vector_f4e2m1x2;
using vector_fp4x2_e1m2_t = vector_f4e1m2x2;

// clang-format off
#define ASCSIM_C_OUT(Type) ascsim::Register<Type> &
#define ASCSIM_C_IN(Type) const ascsim::Register<Type> &
#define ASCSIM_C_MASK const vector_bool &mask
#define ASCSIM_C_OP(name, parameters, ...) ASCSIM_C_CALL(vector, asc_##name, parameters, __VA_ARGS__)

/* Masks */

#define ASCSIM_C_MASK_PAIRS vector_bool &dst0, vector_bool &dst1, const vector_bool &a, const vector_bool &b
#define ASCSIM_C_MASKS_OF(width) \
    ASCSIM_C_VALUE(vector_bool, asc_create_mask_b##width, (vf_pattern_t pattern), pset_b##width(pattern)) \
    ASCSIM_C_VALUE(vector_bool, asc_update_mask_b##width, (uint32_t &count),      plt_b##width(count, POST_UPDATE)) \
    ASCSIM_C_OP(intlv_b##width,   (ASCSIM_C_MASK_PAIRS), pintlv_b##width(dst0, dst1, a, b)) \
    ASCSIM_C_OP(deintlv_b##width, (ASCSIM_C_MASK_PAIRS), pdintlv_b##width(dst0, dst1, a, b))
ASCSIM_C_MASKS_OF(8)  ASCSIM_C_MASKS_OF(16)  ASCSIM_C_MASKS_OF(32)
ASCSIM_C_VALUE(vector_bool, asc_get_mask_spr_b16, (), movp_b16())
ASCSIM_C_VALUE(vector_bool, asc_get_mask_spr_b32, (), movp_b32())

#define ASCSIM_C_ON_MASKS(name, intrinsic) \
    ASCSIM_C_OP(name, (vector_bool &dst, const vector_bool &a, const vector_bool &b, ASCSIM_C_MASK), intrinsic(dst, a, b, mask))
ASCSIM_C_ON_MASKS(and, pand)  ASCSIM_C_ON_MASKS(or, por)  ASCSIM_C_ON_MASKS(xor, pxor)  ASCSIM_C_ON_MASKS(select, psel)
ASCSIM_C_OP(not,  (vector_bool &dst, const vector_bool &a, ASCSIM_C_MASK), pnot(dst, a, mask))
ASCSIM_C_OP(copy, (vector_bool &dst, const vector_bool &a, ASCSIM_C_MASK), pmov(dst, a, mask))
ASCSIM_C_OP(copy, (vector_bool &dst, const vector_bool &a),                pmov(dst, a))
ASCSIM_C_OP(copy, (vector_bool &dst, ASCSIM_C_IN(T) a, int16_t part),      movvp(dst, a, part))

/* Lane by lane. The rest are any options after the mask. */

#define ASCSIM_C_UNARY(name, intrinsic, ...) \
    ASCSIM_C_OP(name, (ASCSIM_C_OUT(T) dst, ASCSIM_C_IN(U) a, ASCSIM_C_MASK), intrinsic(dst, a, mask, ##__VA_ARGS__))
#define ASCSIM_C_BINARY(name, intrinsic, ...) \
    ASCSIM_C_OP(name, (ASCSIM_C_OUT(T) dst, ASCSIM_C_IN(U) a, ASCSIM_C_IN(W) b, ASCSIM_C_MASK), \
                intrinsic(dst, a, b, mask, ##__VA_ARGS__))
#define ASCSIM_C_SCALAR(name, intrinsic, Scalar, ...) \
    ASCSIM_C_OP(name, (ASCSIM_C_OUT(T) dst, ASCSIM_C_IN(U) a, ascsim::scalar<Scalar> value, ASCSIM_C_MASK), \
                intrinsic(dst, a, value, mask, ##__VA_ARGS__))
#define ASCSIM_C_COMPARE(relation) ASCSIM_C_BINARY(relation, vcmp_##relation) ASCSIM_C_SCALAR(relation##_scalar, vcmps_##relation, U)
#define ASCSIM_C_WHOLE(name, rounding) \
    ASCSIM_C_OP(name, (ASCSIM_C_OUT(T) dst, ASCSIM_C_IN(T) a, ASCSIM_C_MASK), vtrc(dst, a, rounding, mask))

ASCSIM_C_UNARY(abs, vabs)      ASCSIM_C_UNARY(neg, vneg)    ASCSIM_C_UNARY(not, vnot)    ASCSIM_C_UNARY(relu, vrelu)
ASCSIM_C_UNARY(exp, vexp)      ASCSIM_C_UNARY(ln, vln)      ASCSIM_C_UNARY(sqrt, vsqrt)  ASCSIM_C_UNARY(copy, vmov, MODE_MERGING)
ASCSIM_C_BINARY(add, vadd)     ASCSIM_C_BINARY(sub, vsub)   ASCSIM_C_BINARY(mul, vmul)   ASCSIM_C_BINARY(div, vdiv)
ASCSIM_C_BINARY(max, vmax)     ASCSIM_C_BINARY(min, vmin)   ASCSIM_C_BINARY(madd, vmadd) ASCSIM_C_BINARY(prelu, vprelu)
ASCSIM_C_BINARY(and, vand)     ASCSIM_C_BINARY(or, vor)     ASCSIM_C_BINARY(xor, vxor)   ASCSIM_C_BINARY(select, vsel)
ASCSIM_C_BINARY(shiftleft, vshl)              ASCSIM_C_BINARY(shiftright, vshr)           ASCSIM_C_BINARY(abs_sub, vabsdif)
ASCSIM_C_BINARY(exp_sub, vexpdif, PART_EVEN)  ASCSIM_C_BINARY(exp_sub_v2, vexpdif, PART_ODD)
ASCSIM_C_SCALAR(add_scalar, vadds, T)         ASCSIM_C_SCALAR(mul_scalar, vmuls, T)       ASCSIM_C_SCALAR(axpy, vaxpy, T)
ASCSIM_C_SCALAR(max_scalar, vmaxs, T)         ASCSIM_C_SCALAR(min_scalar, vmins, T)       ASCSIM_C_SCALAR(leakyrelu, vlrelu, T)
ASCSIM_C_SCALAR(shiftleft_scalar, vshls, int16_t)   ASCSIM_C_SCALAR(shiftright_scalar, vshrs, int16_t)
ASCSIM_C_SCALAR(muls, vmulscvt, float, PART_EVEN)   ASCSIM_C_SCALAR(muls_v2, vmulscvt, float, PART_ODD)
ASCSIM_C_COMPARE(eq)  ASCSIM_C_COMPARE(ne)  ASCSIM_C_COMPARE(lt)  ASCSIM_C_COMPARE(le)  ASCSIM_C_COMPARE(gt)  ASCSIM_C_COMPARE(ge)
ASCSIM_C_WHOLE(ceil, ROUND_C)   ASCSIM_C_WHOLE(floor, ROUND_F)  ASCSIM_C_WHOLE(rint, ROUND_R)
ASCSIM_C_WHOLE(round, ROUND_A)  ASCSIM_C_WHOLE(trunc, ROUND_Z)

#define ASCSIM_C_CARRIED vector_bool &carry, ASCSIM_C_OUT(T) dst, ASCSIM_C_IN(T) a, ASCSIM_C_IN(T) b
#define ASCSIM_C_PAIRS ASCSIM_C_OUT(T) dst0, ASCSIM_C_OUT(T) dst1, ASCSIM_C_IN(T) a, ASCSIM_C_IN(T) b
ASCSIM_C_OP(add,  (ASCSIM_C_CARRIED, ASCSIM_C_MASK),                        vaddc(carry, dst, a, b, mask))
ASCSIM_C_OP(sub,  (ASCSIM_C_CARRIED, ASCSIM_C_MASK),                        vsubc(carry, dst, a, b, mask))
ASCSIM_C_OP(addc, (ASCSIM_C_CARRIED, const vector_bool &in, ASCSIM_C_MASK), vaddcs(carry, dst, a, b, in, mask))
ASCSIM_C_OP(subc, (ASCSIM_C_CARRIED, const vector_bool &in, ASCSIM_C_MASK), vsubcs(carry, dst, a, b, in, mask))
ASCSIM_C_OP(mull, (ASCSIM_C_PAIRS, ASCSIM_C_MASK),                          vmull(dst0, dst1, a, b, mask))

ASCSIM_C_OP(duplicate_scalar, (ASCSIM_C_OUT(T) dst, ascsim::scalar<T> value, ASCSIM_C_MASK), vdup(dst, value, mask))
ASCSIM_C_OP(duplicate_scalar, (ASCSIM_C_OUT(T) dst, ascsim::scalar<T> value), vbr(dst, value))
ASCSIM_C_OP(arange,           (ASCSIM_C_OUT(T) dst, ascsim::scalar<T> first), vci(dst, first, INC_ORDER))
ASCSIM_C_OP(arange_descend,   (ASCSIM_C_OUT(T) dst, ascsim::scalar<T> first), vci(dst, first, DEC_ORDER))

/* Between lanes */

ASCSIM_C_UNARY(reduce_sum, vcadd)  ASCSIM_C_UNARY(reduce_sum_datablock, vcgadd)  ASCSIM_C_UNARY(pair_reduce_sum, vcpadd)
ASCSIM_C_UNARY(reduce_max, vcmax)  ASCSIM_C_UNARY(reduce_max_datablock, vcgmax)
ASCSIM_C_UNARY(reduce_min, vcmin)  ASCSIM_C_UNARY(reduce_min_datablock, vcgmin)
ASCSIM_C_UNARY(duplicate, vdup, POS_LOWEST, MODE_ZEROING)
ASCSIM_C_UNARY(squeeze, vsqz, MODE_NO_STORED)
ASCSIM_C_UNARY(squeeze_v2, vsqz, MODE_STORED)                ASCSIM_C_UNARY(squeeze_with_status, vsqz, MODE_STORED)
ASCSIM_C_UNARY(frequency_histogram_bin0, dhistv2, Bin_N0)    ASCSIM_C_UNARY(frequency_histogram_bin1, dhistv2, Bin_N1)
ASCSIM_C_UNARY(cumulative_histogram_bin0, chistv2, Bin_N0)   ASCSIM_C_UNARY(cumulative_histogram_bin1, chistv2, Bin_N1)

#define ASCSIM_C_HALF(name, operation, half) \
    ASCSIM_C_OP(name, (ASCSIM_C_OUT(T) dst, ASCSIM_C_IN(U) a),   v##operation(dst, a, half)) \
    ASCSIM_C_OP(name, (vector_bool &dst, const vector_bool &a), p##operation(dst, a, half))
ASCSIM_C_HALF(pack, pack, LOWER)            ASCSIM_C_HALF(pack_v2, pack, HIGHER)
ASCSIM_C_HALF(unpack_lower, unpack, LOWER)  ASCSIM_C_HALF(unpack_upper, unpack, HIGHER)

ASCSIM_C_OP(intlv,        (ASCSIM_C_PAIRS), vintlv(dst0, dst1, a, b))
ASCSIM_C_OP(deintlv,      (ASCSIM_C_PAIRS), vdintlv(dst0, dst1, a, b))
ASCSIM_C_OP(gather,       (ASCSIM_C_OUT(T) dst, ASCSIM_C_IN(T) a, ASCSIM_C_IN(U) index), vselr(dst, a, index))
ASCSIM_C_OP(unsqueeze,    (ASCSIM_C_OUT(T) dst, ASCSIM_C_MASK), vusqz(dst, mask))
ASCSIM_C_OP(clear_ar_spr, (), sprclr(SPR_AR))
// clang-format on

#endif

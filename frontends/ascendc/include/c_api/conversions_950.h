/* conversions_950.h - the C API's conversions in a vector function of the 950.
 *
 * A name is FROM2TO, then any way to round, then _sat if it saturates, then from _v2 on the part
 * of the narrower side that it takes or fills. */
#ifndef ASCSIM_C_API_CONVERSIONS_950_H
#define ASCSIM_C_API_CONVERSIONS_950_H

#include "registers_950.h"

// clang-format off
#define ASCSIM_C_PARTS1(name, To, From, ...) \
    ASCSIM_C_OP(name, (vector_##To &dst, const vector_##From &src, ASCSIM_C_MASK), vcvt(dst, src, mask, ##__VA_ARGS__))
#define ASCSIM_C_PARTS2(name, ...) ASCSIM_C_PARTS1(name, __VA_ARGS__) ASCSIM_C_PARTS1(name##_v2, __VA_ARGS__, PART_P1)
#define ASCSIM_C_PARTS4(name, ...) \
    ASCSIM_C_PARTS2(name, __VA_ARGS__) \
    ASCSIM_C_PARTS1(name##_v3, __VA_ARGS__, PART_P2) ASCSIM_C_PARTS1(name##_v4, __VA_ARGS__, PART_P3)

/* Each takes the number of parts, the name, the two types and any options. */
#define ASCSIM_C_EXACT(parts, ...) ASCSIM_C_PARTS##parts(__VA_ARGS__)
#define ASCSIM_C_LIMITED(parts, name, ...) \
    ASCSIM_C_EXACT(parts, name, __VA_ARGS__) ASCSIM_C_EXACT(parts, name##_sat, __VA_ARGS__, RS_ENABLE)
#define ASCSIM_C_ROUNDED(FORM, parts, name, To, From) \
    ASCSIM_C_##FORM(parts, name##_rn, To, From, ROUND_R)  ASCSIM_C_##FORM(parts, name##_rna, To, From, ROUND_A) \
    ASCSIM_C_##FORM(parts, name##_rd, To, From, ROUND_F)  ASCSIM_C_##FORM(parts, name##_ru, To, From, ROUND_C) \
    ASCSIM_C_##FORM(parts, name##_rz, To, From, ROUND_Z)

ASCSIM_C_ROUNDED(LIMITED, 2, float2half,      f16,      f32)
ASCSIM_C_ROUNDED(LIMITED, 2, float2bfloat16,  bf16,     f32)
ASCSIM_C_ROUNDED(LIMITED, 2, float2int16,     s16,      f32)
ASCSIM_C_ROUNDED(LIMITED, 1, float2int32,     s32,      f32)
ASCSIM_C_ROUNDED(LIMITED, 2, float2int64,     s64,      f32)
ASCSIM_C_ROUNDED(LIMITED, 4, half2int4x2,     s4x2,     f16)
ASCSIM_C_ROUNDED(LIMITED, 2, half2int8,       s8,       f16)
ASCSIM_C_ROUNDED(LIMITED, 2, half2uint8,      u8,       f16)
ASCSIM_C_ROUNDED(LIMITED, 1, half2int16,      s16,      f16)
ASCSIM_C_ROUNDED(LIMITED, 1, bfloat162half,   f16,      bf16)
ASCSIM_C_ROUNDED(LIMITED, 2, bfloat162int32,  s32,      bf16)
ASCSIM_C_ROUNDED(EXACT,   2, half2int32,      s32,      f16)
ASCSIM_C_ROUNDED(EXACT,   1, half2bfloat16,   bf16,     f16)
ASCSIM_C_ROUNDED(EXACT,   4, bfloat162e2m1x2, f4e2m1x2, bf16)
ASCSIM_C_ROUNDED(EXACT,   4, bfloat162e1m2x2, f4e1m2x2, bf16)
ASCSIM_C_ROUNDED(EXACT,   1, int162half,      f16,      s16)
ASCSIM_C_ROUNDED(EXACT,   1, int322float,     f32,      s32)
ASCSIM_C_ROUNDED(EXACT,   2, int642float,     f32,      s64)

ASCSIM_C_LIMITED(2, float2half_ro,  f16,    f32, ROUND_O)
ASCSIM_C_LIMITED(4, float2e4m3_rn,  f8e4m3, f32, ROUND_R)
ASCSIM_C_LIMITED(4, float2e5m2_rn,  f8e5m2, f32, ROUND_R)
ASCSIM_C_LIMITED(4, float2hif8_rna, hif8,   f32, ROUND_A)
ASCSIM_C_LIMITED(4, float2hif8_rh,  hif8,   f32, ROUND_H)
ASCSIM_C_LIMITED(2, half2hif8_rna,  hif8,   f16, ROUND_A)
ASCSIM_C_LIMITED(2, half2hif8_rh,   hif8,   f16, ROUND_H)

ASCSIM_C_LIMITED(2, int162uint8,  u8,  s16)    ASCSIM_C_LIMITED(2, uint162uint8,  u8,  u16)
ASCSIM_C_LIMITED(4, int322uint8,  u8,  s32)    ASCSIM_C_LIMITED(4, uint322uint8,  u8,  u32)
ASCSIM_C_LIMITED(2, int322int16,  s16, s32)    ASCSIM_C_LIMITED(2, uint322int16,  s16, u32)
ASCSIM_C_LIMITED(2, int322uint16, u16, s32)    ASCSIM_C_LIMITED(2, uint322uint16, u16, u32)
ASCSIM_C_LIMITED(2, int642int32,  s32, s64)

ASCSIM_C_EXACT(2, half2float,      f32,  f16)       ASCSIM_C_EXACT(2, bfloat162float,  f32,  bf16)
ASCSIM_C_EXACT(4, e4m32float,      f32,  f8e4m3)    ASCSIM_C_EXACT(4, e5m22float,      f32,  f8e5m2)
ASCSIM_C_EXACT(4, hif82float,      f32,  hif8)      ASCSIM_C_EXACT(2, hif82half,       f16,  hif8)
ASCSIM_C_EXACT(4, e2m1x22bfloat16, bf16, f4e2m1x2)  ASCSIM_C_EXACT(4, e1m2x22bfloat16, bf16, f4e1m2x2)
ASCSIM_C_EXACT(4, int4x22half,     f16,  s4x2)      ASCSIM_C_EXACT(4, int4x22bfloat16, bf16, s4x2)
ASCSIM_C_EXACT(4, int4x22int16,    s16,  s4x2)      ASCSIM_C_EXACT(2, int322int64,     s64,  s32)
ASCSIM_C_EXACT(2, int82half,       f16,  s8)        ASCSIM_C_EXACT(2, uint82half,      f16,  u8)
ASCSIM_C_EXACT(2, int82int16,      s16,  s8)        ASCSIM_C_EXACT(2, uint82uint16,    u16,  u8)
ASCSIM_C_EXACT(4, int82int32,      s32,  s8)        ASCSIM_C_EXACT(4, uint82uint32,    u32,  u8)
ASCSIM_C_EXACT(2, int162int32,     s32,  s16)       ASCSIM_C_EXACT(2, uint162uint32,   u32,  u16)
ASCSIM_C_EXACT(2, int162uint32,    u32,  s16)       ASCSIM_C_EXACT(2, int162float,     f32,  s16)
// clang-format on

#endif

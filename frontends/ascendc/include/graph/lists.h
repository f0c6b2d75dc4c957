/* lists.h - the element types and formats of operators, for C and C++. The numbers are the
 * vendor's. */
#ifndef ASCSIM_GRAPH_LISTS_H
#define ASCSIM_GRAPH_LISTS_H

// clang-format off
/* The name after DT_, the number, the bits of an element, and what kernels and ascsim call it. */
#define ASCSIM_DATA_TYPES(X) \
    X(FLOAT, 0, 32, "float", "f32") X(FLOAT16, 1, 16, "half", "f16") \
    X(INT8, 2, 8, "int8_t", "s8") X(INT32, 3, 32, "int32_t", "s32") \
    X(UINT8, 4, 8, "uint8_t", "u8") X(INT16, 6, 16, "int16_t", "s16") \
    X(UINT16, 7, 16, "uint16_t", "u16") X(UINT32, 8, 32, "uint32_t", "u32") \
    X(INT64, 9, 64, "int64_t", "s64") X(UINT64, 10, 64, "uint64_t", "u64") \
    X(DOUBLE, 11, 64, "double", "f64") X(BOOL, 12, 8, "bool", "u8") X(STRING, 13, 0, "", "") \
    X(DUAL_SUB_INT8, 14, 8, "", "") X(DUAL_SUB_UINT8, 15, 8, "", "") \
    X(COMPLEX64, 16, 64, "complex64", "") X(COMPLEX128, 17, 128, "", "") X(QINT8, 18, 8, "", "") \
    X(QINT16, 19, 16, "", "") X(QINT32, 20, 32, "", "") X(QUINT8, 21, 8, "", "") \
    X(QUINT16, 22, 16, "", "") X(RESOURCE, 23, 64, "", "") X(STRING_REF, 24, 0, "", "") \
    X(DUAL, 25, 40, "", "") X(VARIANT, 26, 64, "", "") X(BF16, 27, 16, "bfloat16_t", "bf16") \
    X(UNDEFINED, 28, 0, "", "") X(INT4, 29, 4, "int4b_t", "") X(UINT1, 30, 1, "uint1b_t", "") \
    X(INT2, 31, 2, "int2b_t", "") X(UINT2, 32, 2, "", "") X(COMPLEX32, 33, 32, "complex32", "") \
    X(HIFLOAT8, 34, 8, "hifloat8_t", "hif8") X(FLOAT8_E5M2, 35, 8, "fp8_e5m2_t", "e5m2") \
    X(FLOAT8_E4M3FN, 36, 8, "fp8_e4m3fn_t", "e4m3") X(FLOAT8_E8M0, 37, 8, "fp8_e8m0_t", "e8m0") \
    X(FLOAT6_E3M2, 38, 6, "", "") X(FLOAT6_E2M3, 39, 6, "", "") \
    X(FLOAT4_E2M1, 40, 4, "fp4x2_e2m1_t", "") X(FLOAT4_E1M2, 41, 4, "fp4x2_e1m2_t", "") \
    X(HIFLOAT4, 42, 4, "", "") X(HIFLOAT4_SCALE, 43, 0, "", "")

/* The name after FORMAT_, numbered from 0. */
#define ASCSIM_FORMATS(X) \
    X(NCHW) X(NHWC) X(ND) X(NC1HWC0) X(FRACTAL_Z) X(NC1C0HWPAD) X(NHWC1C0) X(FSR_NCHW) \
    X(FRACTAL_DECONV) X(C1HWNC0) X(FRACTAL_DECONV_TRANSPOSE) X(FRACTAL_DECONV_SP_STRIDE_TRANS) \
    X(NC1HWC0_C04) X(FRACTAL_Z_C04) X(CHWN) X(FRACTAL_DECONV_SP_STRIDE8_TRANS) X(HWCN) \
    X(NC1KHKWHWC0) X(BN_WEIGHT) X(FILTER_HWCK) X(HASHTABLE_LOOKUP_LOOKUPS) \
    X(HASHTABLE_LOOKUP_KEYS) X(HASHTABLE_LOOKUP_VALUE) X(HASHTABLE_LOOKUP_OUTPUT) \
    X(HASHTABLE_LOOKUP_HITS) X(C1HWNCoC0) X(MD) X(NDHWC) X(FRACTAL_ZZ) X(FRACTAL_NZ) X(NCDHW) \
    X(DHWCN) X(NDC1HWC0) X(FRACTAL_Z_3D) X(CN) X(NC) X(DHWNC) X(FRACTAL_Z_3D_TRANSPOSE) \
    X(FRACTAL_ZN_LSTM) X(FRACTAL_Z_G) X(RESERVED) X(ALL) X(NULL) X(ND_RNN_BIAS) \
    X(FRACTAL_ZN_RNN) X(NYUV) X(NYUV_A) X(NCL) X(FRACTAL_Z_WINO) X(C1HWC0) X(FRACTAL_NZ_C0_16) \
    X(FRACTAL_NZ_C0_32) \
    X(FRACTAL_NZ_C0_2) X(FRACTAL_NZ_C0_4) X(FRACTAL_NZ_C0_8)
// clang-format on

#endif

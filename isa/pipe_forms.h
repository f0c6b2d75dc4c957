/* pipe_forms.h - the operand lists of pipe_ops.def, in the order of the CCE intrinsics.
 * See forms.h for the columns. A block is 32 bytes and a fractal 512. A gap runs from the end of
 * one piece to the start of the next, a stride from start to start. */
#ifndef ASCSIM_ISA_PIPE_FORMS_H
#define ASCSIM_ISA_PIPE_FORMS_H

// clang-format off
#define PIPE_FORMS(X) \
    X(Copy) X(CopyInPadded) X(CopyOutPadded) X(Nd2Nz) X(Load2d) X(LoadTranspose) X(Fill) X(Bias) \
    X(CopyToFb) X(Mad) X(Fixpipe) X(VecBinary) X(VecUnary) X(VecScalar) X(VecShift) X(VecDup) \
    X(VecConvert) X(VecSum) X(VecExtreme) X(VecReduce) X(VecCompare) X(VecSelect) X(SetCmpMask) \
    X(GetCmpMask) X(CopyInStrided) X(CopyOutStrided) X(CopyToUb) X(ToNz) X(LoadWindow) \
    X(LoadScales) X(Load3d) X(Broadcast) X(Gather) X(GatherBlocks) X(Pack) X(Sort) X(Merge) \
    X(Transpose) X(TransposeLists) X(Lattice) X(LoadSparse) X(VecDequantise)

#define DST_SRC(F) ADDRESS(F, dst) ADDRESS(F, src)
#define SID(F)     FIELD(F, sid, 0, 15, 0, "unused")
#define SUBBLOCK(F) FIELD(F, subblock, 0, 1, 0, "the vector core whose UB is written")
#define REPEAT(F)  FIELD(F, repeat, 0, 255, 1, "repeats")

#define FORM_Copy(F)     DST_SRC(F) SID(F) BLOCK_BURSTS(F)
#define FORM_CopyToUb(F) DST_SRC(F) SUBBLOCK(F) BLOCK_BURSTS(F)
#define BLOCK_BURSTS(F) \
    FIELD(F, n_burst,   0, 4095,  1,        "bursts") \
    FIELD(F, len_burst, 0, 65535, REQUIRED, "blocks") \
    FIELD(F, src_gap,   0, 65535, 0,        "blocks") \
    FIELD(F, dst_gap,   0, 65535, 0,        "blocks")

#define PADDED_BURSTS(F) DST_SRC(F) SID(F) \
    FIELD(F, n_burst,   0, 4095,    1,        "bursts") \
    FIELD(F, len_burst, 0, 2097151, REQUIRED, "bytes")
#define FORM_CopyInPadded(F) PADDED_BURSTS(F) \
    FIELD(F, left_pad,  0, 32,         0, "elements") \
    FIELD(F, right_pad, 0, 32,         0, "elements") \
    FIELD(F, src_gap,   0, UINT32_MAX, 0, "bytes") \
    FIELD(F, dst_gap,   0, UINT32_MAX, 0, "blocks")
#define FORM_CopyOutPadded(F) PADDED_BURSTS(F) \
    FIELD(F, left_pad,  0, 0,          0, "unused") \
    FIELD(F, right_pad, 0, 0,          0, "unused") \
    FIELD(F, src_gap,   0, UINT32_MAX, 0, "blocks") \
    FIELD(F, dst_gap,   0, UINT32_MAX, 0, "bytes")

/* The L2 cache mode, an operand of these intrinsics, stays in the top bits of the GM address. */
#define GM_STRIDE(F, name, preset, unit) FIELD(F, name, 0, (1ULL << 40) - 1, preset, unit)
#define STRIDED_BURSTS(F) DST_SRC(F) SID(F) \
    FIELD(F, n_burst,   0, 2097151, 1,        "bursts") \
    FIELD(F, len_burst, 0, 2097151, REQUIRED, "bytes")
#define FORM_CopyInStrided(F) STRIDED_BURSTS(F) \
    FIELD(F, left_pad,     0, 32, 0, "elements") \
    FIELD(F, right_pad,    0, 32, 0, "elements") \
    FIELD(F, constant_pad, 0, 1,  0, "pad with the pad value, not the burst's first element") \
    GM_STRIDE(F, src_stride, 0, "bytes") \
    FIELD(F, dst_stride, 0, 2097151, 0, "bytes: whole blocks, or len_burst to pack the bursts")
#define FORM_CopyOutStrided(F) STRIDED_BURSTS(F) \
    GM_STRIDE(F, dst_stride, 0, "bytes") \
    FIELD(F, src_stride, 0, 2097151, 0, "bytes: whole blocks, or len_burst if the bursts are packed")

#define FORM_ToNz(F) DST_SRC(F) SID(F) \
    GM_STRIDE(F, src_stride, REQUIRED, "bytes between the rows of ND, or the columns of DN") \
    FIELD(F, n, 0, 65535,   REQUIRED, "rows") \
    FIELD(F, d, 0, 2097151, REQUIRED, "columns") \
    GM_STRIDE(F, src_matrix_stride, 0, "bytes")

#define LOOP_SIZE(F, name) FIELD(F, name, 0, 1048575, 1, "elements, without the padding")
#define FORM_Lattice(F) DST_SRC(F) SID(F) LOOP_SIZE(F, size0) LOOP_SIZE(F, size1) \
    LOOP_SIZE(F, size2) LOOP_SIZE(F, size3) LOOP_SIZE(F, size4) \
    FIELD(F, left_pad,     0, 255, 0, "elements, in loop 0") \
    FIELD(F, right_pad,    0, 255, 0, "elements, in loop 0") \
    FIELD(F, constant_pad, 0, 1,   0, "pad with the pad value, not the nearest element")

#define FORM_Nd2Nz(F) DST_SRC(F) SID(F) \
    FIELD(F, nd_num,        0, 4095,  1,        "matrices") \
    FIELD(F, n,             0, 16384, REQUIRED, "rows") \
    FIELD(F, d,             0, 65535, REQUIRED, "columns") \
    FIELD(F, src_nd_stride, 0, 65535, 0,        "elements between matrices") \
    FIELD(F, src_d,         0, 65535, REQUIRED, "elements between rows") \
    FIELD(F, dst_c0_stride, 0, 16384, REQUIRED, "blocks between column groups") \
    FIELD(F, dst_n_stride,  0, 16384, 1,        "blocks between rows") \
    FIELD(F, dst_nd_stride, 0, 65535, 0,        "elements between matrices")

#define FORM_Load2d(F) DST_SRC(F) \
    FIELD(F, start, 0, 65535, 0, "fractals") REPEAT(F) \
    FIELD(F, src_stride, 0, 65535, 1, "fractals") \
    FIELD(F, dst_gap,    0, 65535, 0, "fractals") SID(F) \
    FIELD(F, transpose,  0, 1,     0, "each fractal") \
    CHOICE(F, addr_mode, 0, "inc dec")

#define FORM_LoadTranspose(F) DST_SRC(F) \
    FIELD(F, start, 0, 65535, 0, "squares") REPEAT(F) \
    FIELD(F, src_stride, 0, 65535, 1, "squares") \
    FIELD(F, dst_gap,    0, 65535, 0, "fractals") \
    CHOICE(F, addr_mode, 0, "inc dec") \
    FIELD(F, dst_frac_gap, 0, 65535, 0, "fractals") \
    FIELD(F, src_frac_gap, 0, 65535, 0, "fractals; 950 only")

#define FORM_LoadSparse(F) DST_SRC(F) ADDRESS(F, indices) \
    FIELD(F, start, 0, 65535, 0, "fractals") REPEAT(F)

#define FORM_LoadWindow(F) DST_SRC(F) \
    FIELD(F, m_start,    0, 65535, 0,        "fractals down") \
    FIELD(F, k_start,    0, 65535, 0,        "fractals across") \
    FIELD(F, m_step,     0, 255,   REQUIRED, "fractals down") \
    FIELD(F, k_step,     0, 255,   REQUIRED, "fractals across") \
    FIELD(F, src_stride, 0, 65535, REQUIRED, "fractals between columns, as an s16") \
    FIELD(F, dst_stride, 0, 65535, REQUIRED, "fractals between the columns of the result") \
    FIELD(F, transpose,  0, 1,     0,        "the whole window")

#define FORM_LoadScales(F) DST_SRC(F) \
    FIELD(F, x_start,    0, 65535, 0,        "groups of 16 rows") \
    FIELD(F, y_start,    0, 65535, 0,        "blocks, each for 64 terms") \
    FIELD(F, x_step,     0, 255,   REQUIRED, "groups of 16 rows") \
    FIELD(F, y_step,     0, 255,   REQUIRED, "blocks") \
    FIELD(F, src_stride, 0, 65535, REQUIRED, "blocks between groups") \
    FIELD(F, dst_stride, 0, 65535, REQUIRED, "blocks between groups")

#define FORM_Load3d(F) DST_SRC(F) \
    FIELD(F, k,          0, 65535, REQUIRED, "columns of the window") \
    FIELD(F, m,          0, 65535, REQUIRED, "rows of the window") \
    FIELD(F, k_start,    0, 65535, 0, "columns") \
    FIELD(F, m_start,    0, 32767, 0, "rows") \
    FIELD(F, stride_w,   0, 63,    1, "pixels") \
    FIELD(F, stride_h,   0, 63,    1, "pixels") \
    FIELD(F, filter_w,   0, 511,   1, "taps") \
    FIELD(F, filter_h,   0, 511,   1, "taps") \
    FIELD(F, dilation_w, 0, 255,   1, "pixels") \
    FIELD(F, dilation_h, 0, 255,   1, "pixels") \
    FIELD(F, transpose,  0, 1,     0, "L0A only") \
    FIELD(F, fmatrix_b,  0, 1,     0, "the image is that of set_fmatrix_b") \
    FIELD(F, channels,   0, 65535, REQUIRED, "")

#define FORM_Fill(F) ADDRESS(F, dst) TYPED(F, value) \
    FIELD(F, repeat,  0, 32767, 1,        "repeats") \
    FIELD(F, length,  0, 32767, REQUIRED, "blocks in L1, fractals in L0") \
    FIELD(F, dst_gap, 0, 32767, 0,        "blocks in L1, fractals in L0")

#define FORM_Bias(F) DST_SRC(F) \
    FIELD(F, convert,   0, 2,     0,        "to f32: 1 from f16, 2 from bf16 on the 950") \
    FIELD(F, n_burst,   0, 4095,  1,        "bursts") \
    FIELD(F, len_burst, 0, 65535, REQUIRED, "64 bytes of the source; 32 on the 950") \
    FIELD(F, src_gap,   0, 65535, 0,        "blocks") \
    FIELD(F, dst_gap,   0, 65535, 0,        "64 bytes; 32 on the 950")

#define FORM_CopyToFb(F) DST_SRC(F) \
    FIELD(F, n_burst,   0, 4095,  1,        "bursts") \
    FIELD(F, len_burst, 0, 65535, REQUIRED, "128 bytes; 64 on the 950") \
    FIELD(F, src_gap,   0, 65535, 0,        "blocks") \
    FIELD(F, dst_gap,   0, 65535, 0,        "128 bytes; 64 on the 950")

#define FORM_Mad(F) ADDRESS(F, c) ADDRESS(F, a) ADDRESS(F, b) \
    FIELD(F, m, 0, 4095, REQUIRED, "rows") \
    FIELD(F, k, 0, 4095, REQUIRED, "terms") \
    FIELD(F, n, 0, 4095, REQUIRED, "columns") \
    FIELD(F, unit_flag, 0, 3, 0, "0 off, 2 keep, 3 flip") \
    FIELD(F, k_align,   0, 1, 0, "f32 A is padded to 16 terms; A2 only") \
    FIELD(F, use_bias,  0, 1, 0, "start from the bias row") \
    FIELD(F, init,      0, 1, 0, "start from zero") \
    F(bias, ARG_ADDRESS, 0, UINT64_MAX, 0, "") \
    FIELD(F, no_gemv,   0, 1, 0, "A is in fractals even if m is 1; 950 only") \
    CHOICE(F, b_type, 0, "same e4m3 e5m2 e2m1 e1m2")

#define QUANT_WORDS "none f322f16 f322bf16 deqf16 vdeqf16 req8 vreq8 qf322b8 vqf322b8 " \
    "qf322fp8 vqf322fp8 qf322hif8 vqf322hif8 qf322hif8_hybrid vqf322hif8_hybrid qs322bf16 " \
    "vqs322bf16 qf322f16 vqf322f16 qf322bf16 vqf322bf16 qf322f32 vqf322f32 shifts322s16 vshifts322s16"
#define FORM_Fixpipe(F) DST_SRC(F) SID(F) \
    FIELD(F, n,          0, 4095,       REQUIRED, "columns") \
    FIELD(F, m,          0, 65535,      REQUIRED, "rows") \
    FIELD(F, dst_stride, 0, UINT32_MAX, REQUIRED, "ND, DN: elements between rows; NZ: blocks between column groups, but elements on the 950") \
    FIELD(F, src_stride, 0, 65535,      REQUIRED, "64-byte rows between column groups") \
    FIELD(F, unit_flag,  0, 3, 0, "0 off, 2 keep, 3 flip") \
    CHOICE(F, quant, 0, QUANT_WORDS) \
    FIELD(F, relu,          0, 1, 0, "") \
    FIELD(F, channel_split, 0, 1, 0, "") \
    FIELD(F, nz2nd,         0, 1, 0, "") \
    FIELD(F, nz2dn,         0, 1, 0, "transposed; 950 only") \
    CHOICE(F, dual, 0, "none split_m split_n") SUBBLOCK(F)

#define BINARY_STRIDES(F) \
    FIELD(F, dst_blk, 0, 255, 1, "blocks") FIELD(F, src0_blk, 0, 255, 1, "blocks") \
    FIELD(F, src1_blk, 0, 255, 1, "blocks") FIELD(F, dst_rep, 0, 255, 8, "blocks") \
    FIELD(F, src0_rep, 0, 255, 8, "blocks") FIELD(F, src1_rep, 0, 255, 8, "blocks")
#define UNARY_STRIDES(F) \
    FIELD(F, dst_blk, 0, 65535, 1, "blocks") FIELD(F, src_blk, 0, 65535, 1, "blocks") \
    FIELD(F, dst_rep, 0, 4095, 8, "blocks")  FIELD(F, src_rep, 0, 4095, 8, "blocks")
#define TWO_SOURCES(F) ADDRESS(F, src0) ADDRESS(F, src1) REPEAT(F) BINARY_STRIDES(F)

#define FORM_VecBinary(F)  ADDRESS(F, dst) TWO_SOURCES(F)
#define FORM_VecUnary(F)   DST_SRC(F) REPEAT(F) UNARY_STRIDES(F)
#define FORM_VecScalar(F)  DST_SRC(F) SOURCE(F, scalar) REPEAT(F) UNARY_STRIDES(F)
#define FORM_VecShift(F)   DST_SRC(F) FIELD(F, shift, 0, UINT32_MAX, REQUIRED, "bits") REPEAT(F) \
                           UNARY_STRIDES(F) FIELD(F, round, 0, 1, 0, "vshr only")
#define FORM_VecDup(F)     ADDRESS(F, dst) TYPED(F, scalar) REPEAT(F) UNARY_STRIDES(F)
#define FORM_VecConvert(F) FORM_VecUnary(F) CHOICE(F, round, 0, ROUNDING_WORDS)
#define FORM_VecDequantise(F) FORM_VecUnary(F) \
    FIELD(F, high,     0, 1, 0, "the upper half of each block") \
    FIELD(F, per_lane, 0, 1, 0, "bits 0-13 of DEQSCALE count blocks to 16 words in UB")
#define FORM_VecCompare(F) TWO_SOURCES(F)
#define FORM_VecSelect(F)  FORM_VecBinary(F) CHOICE(F, mode, 0, "cmpmask scalar tensor")

#define FORM_VecReduce(F) DST_SRC(F) REPEAT(F) \
    FIELD(F, dst_rep, 0, 65535, 1, "one repeat's results") \
    FIELD(F, src_blk, 0, 65535, 1, "blocks") \
    FIELD(F, src_rep, 0, 65535, 8, "blocks")
#define FORM_VecSum(F)     FORM_VecReduce(F) FIELD(F, accumulate, 0, 1, 0, "into the accumulator, not dst")
#define FORM_VecExtreme(F) FORM_VecReduce(F) CHOICE(F, order, 0, "value_index index_value value index")

#define FORM_Broadcast(F) DST_SRC(F) \
    FIELD(F, dst_blk, 0, 65535, 1, "blocks") FIELD(F, dst_rep, 0, 4095, 8, "blocks") REPEAT(F)

#define GATHER(F) ADDRESS(F, dst) ADDRESS(F, offsets) ADDRESS(F, src) \
    FIELD(F, dst_rep, 0, 65535, 8, "blocks")
#define FORM_Gather(F)       GATHER(F) REPEAT(F)
#define FORM_GatherBlocks(F) GATHER(F) FIELD(F, dst_blk, 0, 255, 1, "blocks") REPEAT(F)

#define FORM_Pack(F) ADDRESS(F, dst) ADDRESS(F, src0) ADDRESS(F, src1) \
    FIELD(F, repeat,   0, 65535, 1, "repeats") \
    FIELD(F, src0_blk, 0, 255,   1, "blocks") \
    CHOICE(F, pattern, 0, "tensor even odd first second third fourth all") \
    FIELD(F, src0_rep, 0, 65535, 8, "blocks") \
    FIELD(F, src1_rep, 0, 255,   0, "blocks")

#define FORM_Sort(F) ADDRESS(F, dst) ADDRESS(F, scores) ADDRESS(F, indices) REPEAT(F)

#define FORM_Merge(F) ADDRESS(F, dst) \
    ADDRESS(F, src0) ADDRESS(F, src1) ADDRESS(F, src2) ADDRESS(F, src3) \
    FIELD(F, len0, 0, 4095, REQUIRED, "records") FIELD(F, len1, 0, 4095, REQUIRED, "records") \
    FIELD(F, len2, 0, 4095, 0, "records") FIELD(F, len3, 0, 4095, 0, "records") REPEAT(F) \
    FIELD(F, valid,   0, 15, 15, "a bit for each list: 3, 7 or 15") \
    FIELD(F, suspend, 0, 1,  0,  "stop when a list runs out")

#define FORM_Transpose(F) DST_SRC(F)
#define FORM_TransposeLists(F) \
    CHOICE(F, dst, 0, "VA0 VA2 VA4 VA6") CHOICE(F, src, 1, "VA0 VA2 VA4 VA6") REPEAT(F) \
    FIELD(F, dst_rep,  0, 65535, 0, "blocks") FIELD(F, src_rep, 0, 65535, 0, "blocks") \
    FIELD(F, dst_high, 0, 1, 0, "b8: the upper half of each block") \
    FIELD(F, src_high, 0, 1, 0, "b8: the upper half of each block")

#define FORM_SetCmpMask(F) ADDRESS(F, src)
#define FORM_GetCmpMask(F) ADDRESS(F, dst)
// clang-format on

#endif

/* emit_patterns.c - how CCE C spells each instruction. The first row that fits is taken, and with
 * none it is the mnemonic and the operands in order. emit_parts.h explains the patterns. */
#include "isa/emit_parts.h"

#include <string.h>

typedef struct {
    enum { BY_OP, BY_FORM } key;
    unsigned id, families;
    const char *types; /* if given, a suffix or the pair of them must be among these */
    const char *with;  /* if given, this operand must not be the constant 0 */
    const char *pattern;
} Row;

enum { A2 = 1 << FAMILY_A2, A950 = 1 << FAMILY_950, BOTH = A2 | A950 };

// clang-format off
#define OP(op, families, pattern)              {BY_OP, OP_##op, families, NULL, NULL, pattern},
#define OP_OF(op, families, types, pattern)    {BY_OP, OP_##op, families, types, NULL, pattern},
#define OP_WITH(op, families, with, pattern)   {BY_OP, OP_##op, families, NULL, #with, pattern},
#define FORM(form, families, pattern)           {BY_FORM, FORM_ID_##form, families, NULL, NULL, pattern},
#define FORM_OF(form, families, types, pattern) {BY_FORM, FORM_ID_##form, families, types, NULL, pattern},

#define PIPE(name) "PIPE_$(" #name " ?" PIPE_WORDS ")"
#define BOOL(name) "$(" #name " ?false true)"
#define SIMULATED(call) "SIMULATED(ascsim::op" call ");"
#define ATOMIC(op, Name, values) OP(atom_##op, BOTH, "$result = bits_of(atomic" #Name "((__gm__ $T *)$(address gm), " values "));")

static const Row scalar_rows[] = {
    OP(jmp, BOTH, "goto $target;")
    OP(beq, BOTH, "if ($a == $b) goto $target;")
    OP(bne, BOTH, "if ($a != $b) goto $target;")
    OP(blt, BOTH, "if ($a < $b) goto $target;")
    OP(ble, BOTH, "if ($a <= $b) goto $target;")
    OP(report,      BOTH, SIMULATED("(\"@\", $...)"))
    OP(trap,        BOTH, SIMULATED("(\"@\", $...)") " trap(); return;")
    OP(unsupported, BOTH, SIMULATED("(\"@\", $name)") " trap(); return;")
    OP(dump,        BOTH, SIMULATED("<$T>(\"@\", $...)"))
    OP(print,       BOTH, SIMULATED("(\"@\", $text, $(a printed), $(b printed), $(c printed), $(d printed), "
                                    "$(e printed), $(f printed), $(g printed), $(h printed))"))
    OP(st_atomic, BOTH, "@<$T>($value, (__gm__ $T *)$(address gm));")
    ATOMIC(add, Add, "$value")  ATOMIC(max, Max, "$value")  ATOMIC(min, Min, "$value")
    ATOMIC(exch, Exch, "$value")  ATOMIC(cas, CAS, "$expected, $value")
    OP(buffer, BOTH, "$result = $offset;")
    OP(dc_preload, BOTH, "@((__gm__ uint64_t *)$(address gm), (int64_t)0);")
    OP(dcci,   BOTH, "@((__gm__ void *)$(address gm), cache_line_t::$(extent ?SINGLE_CACHE_LINE ENTIRE_DATA_CACHE), "
                     "dcci_dst_t::CACHELINE_$(kind ?ALL UB OUT ATOMIC));")

    OP(get_rsvd_cnt,    A950, "$result = get_ar();")
    OP(get_acc_val,     A950, "$result = bits_of(AscendC::GetReduceRepeatSumSpr<float>());")
    OP(get_max_min_cnt, A950, "{ float value, index; AscendC::GetReduceRepeatMaxMinSpr(value, index); "
                              "$result = bits_of(value) | bits_of(index) << 32; }")
    OP(get_place,       BOTH, "$result = 0;")
    OP(act_for,         BOTH, "(void)$value;")
    FORM(Get,           BOTH, "$result = @();")
    OP(set_atomic,      BOTH, "@_$S();")
    OP(set_nd_para,     A950, "set_loop3_para($value);")
    OP(set_deqscale,    A950, "AscendC::SetDeqScale($(value f16));")
    FORM(Set,           BOTH, "@($(value wide));")
    OP(set_va_reg_sb,   BOTH, "{ uint64_t list[] = {$a0...}; @(VA$(reg ?0 1 2 3 4 5 6 7), list); }")

    FORM(Flag,               BOTH, "@(" PIPE(from) ", " PIPE(to) ", (event_t)$id);")
    OP(pipe_barrier,         BOTH, "@(" PIPE(pipe) ");")
    OP(dsb,                  BOTH, "@(DSB_$(memory ?ALL DDR UB SEQ));")
    OP(ffts_cross_core_sync, BOTH, "@(" PIPE(pipe) ", 1 | $mode << 4 | $id << 8);")
    OP(wait_flag_dev,        A2,   "@($id);")
    OP(wait_flag_dev,        A950, "@(" PIPE(pipe) ", $id);")
    FORM(IntraSet,           BOTH, "@(" PIPE(pipe) ", $id);")
    FORM(IntraBlock,         BOTH, "@(" PIPE(pipe) ", $id);")
    FORM(Mutex,              BOTH, "@(" PIPE(pipe) ", $id, " BOOL(mode) ");")
};

/* On the 950, an instruction of A2 is what the vendor's library issues in its place. */
#define BLOCKS_IN(name) name "($(dst u8), $(src u8), 0, $n_burst, $len_burst * 32, 0, 0, true, $(src hint), " \
    "($len_burst + $src_gap) * 32, ($len_burst + $dst_gap) * 32);"
#define EACH_FRACTAL(call) "for (int64_t i = 0; i < (int64_t)$repeat; i++) { " \
    "uint64_t from = $(src gm) + ($start $(addr_mode ?+ -) i * $src_stride) * 512, " \
    "to = $(dst sum) + i * ($dst_gap + 1) * 512; " call " }"
#define ONE_FRACTAL(space) EACH_FRACTAL("@((" space " $T *)to, (__cbuf__ $T *)from, 0, 0, 1, 1, 1, 1, " BOOL(transpose) ");")

#define TO_NZ "$dst, $src, $sid, $src_stride, $(src hint), $n, $d, $src_matrix_stride, false);"
#define WINDOW "$dst, $src, $m_start, $k_start, $m_step, $k_step, (int16_t)$src_stride, $dst_stride, " BOOL(transpose) ");"
#define WINDOW_OF_4_BITS(space) "_s4((" space " float4_e2m1x2_t *)$(dst sum), (__cbuf__ float4_e2m1x2_t *)$(src sum), " \
    "$m_start, $k_start, $m_step, $k_step, (int16_t)$src_stride, $dst_stride, " BOOL(transpose) ");"
#define IMAGE "($dst, $src, $k, $m, $k_start, $m_start, $stride_w, $stride_h, $filter_w & 255, $filter_h & 255, " \
    "$dilation_w, $dilation_h, $filter_w >> 8, $filter_h >> 8, " BOOL(transpose) ", " BOOL(fmatrix_b) ", $channels);"
#define FILL_SHAPE "$repeat | $(length wide) << 16 | $(dst_gap wide) << 32"
#define SUM_AND_BIAS "(__cc__ $T *)($(c wide) | $(bias wide) << 32)"

#define QUANT "QuantMode_t::$(quant ?NoQuant F322F16 F322BF16 DEQF16 VDEQF16 REQ8 VREQ8 QF322B8_PRE VQF322B8_PRE " \
    "QF322FP8_PRE VQF322FP8_PRE QF322HIF8_PRE VQF322HIF8_PRE QF322HIF8_PRE_HYBRID VQF322HIF8_PRE_HYBRID " \
    "QS322BF16_PRE VQS322BF16_PRE QF322F16_PRE VQF322F16_PRE QF322BF16_PRE VQF322BF16_PRE QF322F32_PRE VQF322F32_PRE " \
    "SHIFTS322S16 VSHIFTS322S16)"
#define FIXPIPE_950(extra) "@($dst, $src, $sid, $n, $m, $dst_stride, $src_stride, " extra ", 0, $unit_flag, " \
    "(uint64_t)" QUANT ", $relu, $channel_split, $nz2nd, " \
    "(uint64_t)QuantMode_post::NoConv, 0, false, false, 0, false, false, false, false, false, $nz2dn);"

static const Row copy_and_cube_rows[] = {
    OP(copy_gm_to_ubuf, A950, BLOCKS_IN("@_align_v2"))
    OP(copy_gm_to_cbuf, A950, BLOCKS_IN("@_align_v2"))
    OP(copy_gm_to_cbuf, A2,   "@($..., (pad_t)0);")
    OP(copy_ubuf_to_gm, A950, "@_align_v2($dst, $src, 0, $n_burst, $len_burst * 32, $(dst hint), "
                              "($len_burst + $dst_gap) * 32, ($len_burst + $src_gap) * 32);")
    FORM(CopyInPadded,  A2,   "@_$S($(dst void), $(src void), $sid...);")
    FORM(CopyOutPadded, A2,   "@_$S($(dst void), $(src void), $sid...);")
    FORM(CopyInPadded,  A950, "@_v2($dst, $src, 0, $n_burst, $len_burst, $left_pad, $right_pad, $left_pad + $right_pad > 0, "
                              "$(src hint), $len_burst + $src_gap, "
                              "(($len_burst + ($left_pad + $right_pad) * ($W / 8) + 31) / 32 + $dst_gap) * 32);")
    FORM(CopyOutPadded, A950, "@_v2($(dst void), $(src void), 0, $n_burst, $len_burst, $(dst hint), $len_burst + $dst_gap, "
                              "(($len_burst + 31) / 32 + $src_gap) * 32);")
    FORM(CopyInStrided,  BOTH, "@($dst, $src, $sid, $n_burst, $len_burst, $left_pad, $right_pad, $constant_pad, "
                               "$(src hint), $src_stride...);")
    FORM(CopyOutStrided, BOTH, "@($dst, $src, $sid, $n_burst, $len_burst, $(dst hint), $dst_stride...);")

    FORM_OF(Nd2Nz, A2, "b32", "@_b32s($...);")
    FORM(Nd2Nz, A2,   "@_$S($...);")
    FORM(Nd2Nz, A950, "set_mte2_nz_para($nd_num | $(dst_n_stride wide) << 16 | $(dst_c0_stride wide) << 32 | "
                      "$(dst_nd_stride wide) * $W / 256 << 48); "
                      "@($dst, $src, 0, $src_d * ($W / 8), $(src hint), $n, $d, $src_nd_stride * ($W / 8), false);")
    OP(copy_gm_to_cbuf_multi_nd2nz_v2, BOTH, "copy_gm_to_cbuf_multi_nd2nz(" TO_NZ)
    FORM(ToNz, BOTH, "@(" TO_NZ)
    FORM(Lattice, BOTH, "@_$S($..., $(src hint));")

    OP(load_cbuf_to_ca, A950, ONE_FRACTAL("__ca__"))
    OP(load_cbuf_to_cb, A950, ONE_FRACTAL("__cb__"))
    OP(load_gm_to_cbuf, A950, EACH_FRACTAL("copy_gm_to_cbuf_align_v2((__cbuf__ uint8_t *)to, (__gm__ uint8_t *)from, "
                                           "0, 1, 512, 0, 0, true, 0, 512, 512);"))
#define LOAD_2D(transpose) "@($dst, $src, $start, $repeat, $src_stride, $dst_gap, $sid, " transpose "$(addr_mode ?inc dec));"
    OP(load_cbuf_to_ca, A2, LOAD_2D(BOOL(transpose) ", "))
    OP(load_cbuf_to_cb, A2, LOAD_2D(BOOL(transpose) ", "))
    FORM(Load2d,        A2, LOAD_2D(""))
    FORM(LoadTranspose, A2,   "@($dst, $src, $start, $repeat, $src_stride, $dst_gap, $(addr_mode ?inc dec), $dst_frac_gap);")
    FORM(LoadTranspose, A950, "@($dst, $src, $start * ($W == 16 ? 1 : 2), $repeat, $src_stride * ($W == 16 ? 1 : 2), "
                              "$dst_gap, $(addr_mode ?inc dec), $dst_frac_gap, $src_frac_gap);")
    FORM(LoadSparse, BOTH, "@($(dst s8), (__cbuf__ int8_t *)($(src wide) | $(indices wide) << 32), $start, $repeat);")
    OP_OF(load_cbuf_to_ca_v2, BOTH, "s4", "load_cbuf_to_ca" WINDOW_OF_4_BITS("__ca__"))
    OP_OF(load_cbuf_to_cb_v2, BOTH, "s4", "load_cbuf_to_cb" WINDOW_OF_4_BITS("__cb__"))
    OP(load_cbuf_to_ca_v2, BOTH, "load_cbuf_to_ca(" WINDOW)
    OP(load_cbuf_to_cb_v2, BOTH, "load_cbuf_to_cb(" WINDOW)
    FORM_OF(Load3d, BOTH, "s4", "@_s4" IMAGE)
    FORM(Load3d,    BOTH, "@" IMAGE)

    FORM_OF(Fill, BOTH, "f16 bf16 s16 u16", "@($(dst f16), " FILL_SHAPE ", $(value f16));")
    FORM(Fill,    BOTH, "@($(dst u32), " FILL_SHAPE ", $(value u32));")
    FORM(Bias,    BOTH, "@($dst, (__cbuf__ $(convert ?float half bfloat16_t) *)$(src sum), $(convert ?false true true), $n_burst...);")

    OP(mad_sp, A2,  "@(" SUM_AND_BIAS ", $a, $b, $m, $k, $n, $unit_flag, $use_bias, $init);")
    FORM(Mad, A2,   "@(" SUM_AND_BIAS ", $a, $b, $m, $k, $n, $unit_flag, $k_align, $use_bias, $init);")
    FORM(Mad, A950, "@(" SUM_AND_BIAS ", $a, (__cb__ $(b_type ?= float8_e4m3_t float8_e5m2_t float4_e2m1x2_t float4_e1m2x2_t) *)"
                    "$(b sum), $m, $k, $n, $unit_flag, $no_gemv, $use_bias, $init);")
    FORM(Fixpipe, A2, "@($dst, $src, $sid, $n, $m, $dst_stride, $src_stride, $unit_flag, " QUANT ", "
                      "$relu, $channel_split, $nz2nd);")
    OP(copy_matrix_cc_to_gm,   A950, FIXPIPE_950("$(dst hint)"))
    OP(copy_matrix_cc_to_cbuf, A950, FIXPIPE_950("0"))
    OP(copy_matrix_cc_to_ub,   A950, FIXPIPE_950("$dual, $subblock"))
};

#define EXACT_CONVERSIONS "f32.f16 f32.bf16 f16.s4 f16.s8 f16.u8 f32.s16 s16.s32 s64.s32 s32.s64"
#define REDUCTION "@($dst, $src, $repeat, $dst_rep, $src_blk, $src_rep"
#define RELATIONS(ROW) ROW(lt, LT) ROW(gt, GT) ROW(eq, EQ) ROW(le, LE) ROW(ge, GE) ROW(ne, NE)
#define BITS_OUT(name, NAME) OP(vcmpv_##name, A2, "@($(dst u8), $src0...);") OP(vcmpvs_##name, A2, "@($(dst u8), $src...);")

static const Row vector_rows[] = {
    OP(vshl, A2, "@($dst, $src, $(shift u32), $repeat, $dst_blk, $src_blk, $dst_rep, $src_rep);")
    OP(vshr, A2, "@($dst, $src, $(shift s32), $repeat, $dst_blk, $src_blk, $dst_rep, $src_rep, " BOOL(round) ");")
#define CONVERSION(name) name "($dst, $src, $repeat, $dst_blk, $src_blk, $dst_rep, $src_rep);"
    OP_OF(vconv, A2, "f16.s32", CONVERSION("@_deq"))
    OP_OF(vconv, A2, EXACT_CONVERSIONS, CONVERSION("@_$R2$S"))
    OP_OF(vconv, A2, "f16.f32", CONVERSION("@_$R2$S$(round ?~ r f c a z o)"))
    OP_OF(vconv, A2, "s4.f16 s8.f16 u8.f16 f16.s16 f32.s32", CONVERSION("@_$R2$S$(round ?~ r f c a z)"))
    OP(vconv, A2, CONVERSION("@_$R2$S$(round ?r r f c a z)"))
    OP(vconv_deq, A2, CONVERSION("vconv_$(per_lane ?~ v)deqs162b8$(high ?l h)"))
    OP(vaddreluconv, A2, "@_$R2$S($..., false);")
    OP(vsubreluconv, A2, "@_$R2$S($..., false);")
    OP(vmulconv,     A2, "@_$R2$S($...);")
    FORM(VecExtreme, A2, REDUCTION ", Order_t::$(order ?VALUE_INDEX INDEX_VALUE ONLY_VALUE ONLY_INDEX));")
    RELATIONS(BITS_OUT)
    FORM(Gather,       A2, "@($dst, $(offsets u32), (uint32_t)$(src bits), $dst_rep...);")
    FORM(GatherBlocks, A2, "@($dst, $(offsets u32), (uint32_t)$(src bits), $dst_rep...);")
    OP(vbitsort, A2,   "@($dst, $scores, $(indices u32), $repeat);")
    OP(vbitsort, A950, "vbs($dst, $scores, $(indices u32), $(repeat wide) << 56);")
    OP(vmrgsort4, BOTH, "{ __ubuf__ $T *lists[] = {$src0, $src1, $src2, $src3}; @($dst, lists, "
                        "$len0 | $(len1 wide) << 16 | $(len2 wide) << 32 | $(len3 wide) << 48, "
                        "$repeat | $valid << 8 | $suspend << 12); }")
#define LISTS "@_$S(VA$(dst ?0 2 4 6), VA$(src ?0 2 4 6), $repeat, $dst_rep, $src_rep"
    OP_OF(scatter_vnchwconv, A2, "b8", LISTS ", " BOOL(dst_high) ", " BOOL(src_high) ");")
    OP(scatter_vnchwconv,    A2, LISTS ");")
};

/* The 950 has no intrinsic for A2's vector instructions. The vendor's library does their work in
 * vector functions, and with isSetMask off it heeds the mask that is set, as they do. */
#define NO_MASK "AscendC::MASK_PLACEHOLDER, $repeat, "
#define UNARY_PARAMS "AscendC::UnaryRepeatParams($dst_blk, $src_blk, $(dst_rep byte), $(src_rep byte))"
#define BINARY_PARAMS "AscendC::BinaryRepeatParams($dst_blk, $src0_blk, $src1_blk, $dst_rep, $src0_rep, $src1_rep)"
#define TWO_TENSORS "($(dst tensor), $(src tensor), "
#define THREE_TENSORS "($(dst tensor), $(src0 tensor), $(src1 tensor), "
#define BINARY(op, call) OP(op, A950, "AscendC::" call THREE_TENSORS NO_MASK BINARY_PARAMS ");")
#define UNARY(op, name) OP(op, A950, "AscendC::" #name "<$T, false>" TWO_TENSORS NO_MASK UNARY_PARAMS ");")
#define SCALAR(op, call) OP(op, A950, "AscendC::" call TWO_TENSORS "$scalar, " NO_MASK UNARY_PARAMS ");")
#define SAME(name) #name "<$T, false>"
#define REDUCE(op, name, kind, order) OP(op, A950, "AscendC::" #name "<AscendC::ReduceType::" #kind ", $T, $T, false>" \
    TWO_TENSORS NO_MASK "$dst_rep, $src_blk, $src_rep" order ");")
#define ORDER ", AscendC::ReduceOrder::ORDER_$(order ?VALUE_INDEX INDEX_VALUE ONLY_VALUE ONLY_INDEX)"
#define BITS "tensor_at<uint8_t>($(dst bits))"
/* The 950's call heeds the mask that it is given, and cannot be given the count in the register. */
#define UNLESS_COUNTING "if (get_ctrl() >> 56 & 1) { " \
    SIMULATED("(\"unsupported\", \"@ in counter mode as CCE C for the 950\")") " trap(); return; } "
#define ALL_LANES "(uint64_t)(2048 / $W), $repeat, "
#define COMPARISONS(name, NAME) \
    OP(vcmpv_##name, A950, UNLESS_COUNTING "AscendC::Compare<$T, uint8_t>(" BITS ", $(src0 tensor), $(src1 tensor), " \
                           "AscendC::CMPMODE::" #NAME ", " ALL_LANES BINARY_PARAMS ");") \
    OP(vcmpvs_##name, A950, UNLESS_COUNTING "AscendC::Compares<$T, uint8_t>(" BITS ", $(src tensor), $scalar, " \
                            "AscendC::CMPMODE::" #NAME ", " ALL_LANES UNARY_PARAMS ");") \
    OP(vcmp_##name, A950, "AscendC::Compare<$T, false>($(src0 tensor), $(src1 tensor), AscendC::CMPMODE::" #NAME ", " \
                          "AscendC::MASK_PLACEHOLDER, " BINARY_PARAMS ");$(repeat once)")

static const Row library_rows[] = {
    BINARY(vadd, SAME(Add))  BINARY(vsub, SAME(Sub))  BINARY(vmul, SAME(Mul))  BINARY(vdiv, SAME(Div))
    BINARY(vmax, SAME(Max))  BINARY(vmin, SAME(Min))  BINARY(vand, SAME(And))  BINARY(vor, SAME(Or))
    BINARY(vaddrelu, SAME(AddRelu))  BINARY(vsubrelu, SAME(SubRelu))
    BINARY(vmadd, SAME(FusedMulAdd)) BINARY(vmaddrelu, SAME(MulAddRelu))  BINARY(vmla, "MulAddDst<$T, $F, false>")
    BINARY(vaddreluconv, "AddReluCast<$T, $F, false>")  BINARY(vsubreluconv, "SubReluCast<$T, $F, false>")
    BINARY(vmulconv, "MulCast<$T, $F, false>")
    UNARY(vexp, Exp)  UNARY(vln, Ln)    UNARY(vsqrt, Sqrt)  UNARY(vrsqrt, Rsqrt)  UNARY(vrec, Reciprocal)
    UNARY(vabs, Abs)  UNARY(vnot, Not)  UNARY(vrelu, Relu)
    SCALAR(vadds, SAME(Adds))  SCALAR(vmuls, SAME(Muls))  SCALAR(vmaxs, SAME(Maxs))  SCALAR(vmins, SAME(Mins))
    SCALAR(vlrelu, SAME(LeakyRelu))  SCALAR(vaxpy, "Axpy<$T, $F, false>")
    OP(vshl, A950, "AscendC::" SAME(ShiftLeft) TWO_TENSORS "($T)$shift, " NO_MASK UNARY_PARAMS ");")
    OP(vshr, A950, "AscendC::" SAME(ShiftRight) TWO_TENSORS "($T)$shift, " NO_MASK UNARY_PARAMS ", $round);")
    OP(vcopy, A950, "AscendC::" SAME(Copy) TWO_TENSORS NO_MASK "AscendC::CopyRepeatParams($dst_blk...));")
    OP(vector_dup, A950, "AscendC::" SAME(Duplicate) "($(dst tensor), $scalar, " NO_MASK "$dst_blk, $(dst_rep byte));")
#define CAST(to, from, roundings) "AscendC::Cast<" to ", " from ", false>" TWO_TENSORS "AscendC::RoundMode::CAST_" roundings ", " NO_MASK UNARY_PARAMS ");"
#define ROUNDINGS "$(round ?RINT RINT FLOOR CEIL ROUND TRUNC ODD)"
    OP_OF(vconv, A950, "f16.s4", CAST("$T", "AscendC::int4b_t", "NONE"))
    OP_OF(vconv, A950, "s4.f16", CAST("AscendC::int4b_t", "$F", ROUNDINGS))
    OP_OF(vconv, A950, EXACT_CONVERSIONS " f16.s32", CAST("$T", "$F", "NONE"))
    OP(vconv,    A950, CAST("$T", "$F", ROUNDINGS))
    OP_WITH(vcadd, A950, accumulate, "!a sum into the accumulator on the 950")
    REDUCE(vcadd, ReduceRepeat, SUM, "")      REDUCE(vcmax, ReduceRepeat, MAX, ORDER)  REDUCE(vcmin, ReduceRepeat, MIN, ORDER)
    REDUCE(vcgadd, ReduceDataBlock, SUM, "")  REDUCE(vcgmax, ReduceDataBlock, MAX, "") REDUCE(vcgmin, ReduceDataBlock, MIN, "")
    REDUCE(vcpadd, ReducePairElem, SUM, "")
    RELATIONS(COMPARISONS)
    OP(vsel, A950, "if ($mode == 1) AscendC::Select<$T, uint8_t>($(dst tensor), tensor_at<uint8_t>($(src1 bits)), $(src0 tensor), "
                   "$repeat, " BINARY_PARAMS "); else AscendC::Select<$T, AscendC::SELMODE::VSEL_"
                   "$(mode ?CMPMASK_SPR CMPMASK_SPR TENSOR_TENSOR_MODE)>" THREE_TENSORS "$repeat, " BINARY_PARAMS ");")
    OP(set_cmpmask, A950, "AscendC::SetCmpMask($(src tensor));")
    OP(get_cmpmask, A950, "AscendC::GetCmpMask($(dst tensor));")
#define NO_950(form) FORM(form, A950, "!this instruction of A2 on the 950")
    NO_950(Broadcast) NO_950(Gather) NO_950(GatherBlocks) NO_950(Pack) NO_950(Transpose) NO_950(TransposeLists)
    NO_950(VecDequantise)
};

/* An aligned access updates its address in C. An unaligned one has to know the next address. */
#define UPDATING(op, call, step) OP_WITH(vf_##op, BOTH, post, call " $(address bits) += " step ";") OP(vf_##op, BOTH, call)
#define AT(type, call) "{ __ubuf__ " #type " *at = (__ubuf__ " #type " *)$(address sum); " call " }"
#define MODE "MODE_$(mode ?ZEROING MERGING)"
#define HALF "$(half ?LOWER HIGHER)"
#define ROUND "ROUND_$(round ?R R F C A Z O)"
#define RELATION "_$(relation ?eq ne lt le gt ge)"
#define VF(op, pattern) OP(vf_##op, BOTH, pattern)
#define VF_CONVERT(name) name "($dst, $a, $mask, $(round options)" MODE ");"
#define REG(name) "(AscendC::Reg::RegTensor<$T> &)$" #name
#define KEEPING_SUBNORMALS(op, Name, fields, operands) OP_WITH(vf_##op, BOTH, subnormals, \
    "{ static constexpr AscendC::Reg::" #Name "SpecificMode how = {AscendC::Reg::MaskMergeMode::$(mode ?ZEROING MERGING), " \
    fields "AscendC::" #Name "Algo::PRECISION_1ULP_FTZ_FALSE}; AscendC::Reg::" #Name "<$T, &how>(" operands ", $mask); }")

static const Row register_rows[] = {
    UPDATING(vlds,  "vlds($dst, $address, 0, $(dist ?NORM BRC_B# US_B# DS_B# UNPK_B# UNPK4_B# BLK E2B_B#));", "$offset")
    UPDATING(vlds2, "vlds($dst0, $dst1, $address, 0, DINTLV_B$W);", "$offset")
    UPDATING(vsts,  "vsts($a, $address, 0, $(dist ?NORM_B# ONEPT_B# PK_B# PK4_B#), $mask);", "$offset")
    UPDATING(vsts2, "vsts($a, $b, $address, 0, INTLV_B$W, all);", "$offset")
    UPDATING(vsldb, "@($dst, $address, $(block_stride u32) << 16, $mask);", "32 * $repeat_stride")
    UPDATING(vsstb, "@($a, $address, $(block_stride u32) << 16, $mask);", "32 * $repeat_stride")
    UPDATING(plds,  "@($dst, $(address u32), 0, $(dist ?NORM US DS));", "$offset")
    UPDATING(psts,  "@($a, $(address u32), 0, $(dist ?NORM PK));", "$offset")
    UPDATING(vstas, "@($ureg, $(address u8), 0);", "$offset")
    UPDATING(vstus, AT(uint8_t, "@($ureg, $size, $a, at, POST_UPDATE);"), "$size")
    UPDATING(pstu,  AT($T, "@($ureg, $a, at);"), "256 / $W")
    OP_WITH(vf_vldus, BOTH, post, AT(uint8_t, "@($dst, $ureg, at, $offset, POST_UPDATE);") " $(address bits) += $offset;")
    VF(vldus, "@($dst, $ureg, $(address u8));")
    VF(vldas, "@($ureg, $(address u8));")
    VF(vstur, "@($ureg, $a, $(address u8), $(post ?NO_POST_UPDATE POST_UPDATE));")
    VF(vstar, "@($ureg, $(address u8));")
    OP_OF(vf_vgather2, BOTH, "b8", "@($(dst s16), $(address s8), $index, $mask);")
    OP_OF(vf_vgather2, BOTH, "b16.u32", "@_bc($...);")
    VF(vgatherb, "@($(dst s8), $(address s8), $(index u32), $mask);")
    VF(mem_bar,  "@($(kind ?VST_VLD VLD_VST VST_VST VST_LD VST_ST VLD_ST ST_VLD ST_VST LD_VST VV_ALL VS_ALL SV_ALL));")
    VF(sprclr,   "@(SPR_AR);")

    VF(pset, "$dst = @_$S(PAT_$(pattern ?ALL VL1 VL2 VL3 VL4 VL8 VL16 VL32 VL64 VL128 M3 M4 H Q ALLF));")
    OP_WITH(vf_plt, BOTH, post, "{ uint32_t left = $count; $dst = @_$S(left, POST_UPDATE); $count = left; }")
    VF(plt,  "{ uint32_t left = $count; $dst = @_$S(left, POST_UPDATE); }")
    VF(movp, "$dst = @_$S();")
    FORM(VfMaskHalf, BOTH, "@($dst, $a, " HALF ");")
    FORM(VfMaskPair, BOTH, "@_$S($...);")

    KEEPING_SUBNORMALS(vexp,  Exp,  "",        REG(dst) ", " REG(a))
    KEEPING_SUBNORMALS(vln,   Ln,   "",        REG(dst) ", " REG(a))
    KEEPING_SUBNORMALS(vsqrt, Sqrt, "false, ", REG(dst) ", " REG(a))
    KEEPING_SUBNORMALS(vdiv,  Div,  "false, ", REG(dst) ", " REG(a) ", " REG(b))
    VF(vshl, "@($dst, $a, $(b signed), $mask, " MODE ");")
    VF(vshr, "@($dst, $a, $(b signed), $mask, " MODE ");")
    FORM(VfUnary,    BOTH, "@($dst, $a, $mask, " MODE ");")
    FORM(VfFunction, BOTH, "@($dst, $a, $mask, " MODE ");")
    FORM(VfBinary,   BOTH, "@($dst, $a, $b, $mask, " MODE ");")
    FORM(VfDivide,   BOTH, "@($dst, $a, $b, $mask, " MODE ");")
    FORM(VfScalar,   BOTH, "@($dst, $a, $scalar, $mask, " MODE ");")
    FORM(VfShift,    BOTH, "@($dst, $a, $(scalar s16), $mask, " MODE ");")
    FORM(VfReduce,   BOTH, "@($..., MODE_ZEROING);")
    FORM(VfHalf,     BOTH, "@($dst, $a, " HALF ");")
    FORM(VfHistogram, BOTH, "@($(dst u16), $a, $mask, Bin_N$(half ?0 1));")
    VF(vtrc,     "@($dst, $a, " ROUND ", $mask, " MODE ");")
    VF(vdups,    "vdup($dst, $scalar, $mask, " MODE ");")
    VF(vdup,     "@($dst, $a, $mask, POS_$(lane ?LOWEST HIGHEST), " MODE ");")
    VF(vci,      "@($dst, $scalar, $(order ?INC DEC)_ORDER);")
    VF(vexpdif,  "@($dst, $a, $b, $mask, PART_$(part ?EVEN ODD));")
    VF(vmulscvt, "@($dst, $a, $scalar, $mask, PART_$(part ?EVEN ODD));")
    VF(vcmp,     "@" RELATION "($dst, $a, $b, $mask);")
    VF(vcmps,    "@" RELATION "($dst, $a, $scalar, $mask);")
    VF(vsqz,     "@($dst, $a, $mask, MODE_$(store ?NO_STORED STORED));")
    OP_OF(vf_vcvt, BOTH, "s4", VF_CONVERT("@_$R2$S"))
    VF(vcvt, VF_CONVERT("@"))
};

#define TABLE(rows) {rows, COUNT_OF(rows)}
static const struct {
    const Row *rows;
    size_t count;
} tables[] = {TABLE(scalar_rows), TABLE(copy_and_cube_rows), TABLE(vector_rows), TABLE(library_rows), TABLE(register_rows)};
// clang-format on

static bool lists(const char *words, const char *word)
{
    return word_index(words, word, strlen(word)) >= 0;
}

static bool fits(const Emitter *e, const Row *row, const Insn *insn)
{
    if (row->id != (row->key == BY_OP ? insn->op : ops[insn->op].form->id) ||
        !(row->families >> e->kernel->family->id & 1))
        return false;
    if (row->with)
        return !is_known_as(insn->args[operand_named(insn->op, row->with, strlen(row->with))], 0);
    const char *type = dtypes[insn->type].name, *from = dtypes[insn->from].name;
    return !row->types || lists(row->types, type) || lists(row->types, from) ||
           lists(row->types, format(e->pool, "%s.%s", type, from));
}

/* C would cut such an operand down to the type of its parameter. */
static const char *operand_out_of_range(const Insn *insn)
{
    const Form *form = ops[insn->op].form;
    for (unsigned i = 0; i < form->count; i++)
        if (insn->args[i].kind == OPERAND_CONSTANT && insn->args[i].value > form->args[i].greatest)
            return form->args[i].name;
    return NULL;
}

const char *pattern_for(const Emitter *e, const Insn *insn)
{
    if (operand_out_of_range(insn))
        return format(e->pool, "!this %s, which is out of range", operand_out_of_range(insn));
    bool is_needless_barrier = insn->op == OP_pipe_barrier &&
                               insn->args[0].kind == OPERAND_CONSTANT &&
                               insn->args[0].value < PIPE_COUNT &&
                               e->kernel->family->serial_pipes >> insn->args[0].value & 1;
    if (is_needless_barrier)
        return "; /* this pipe keeps its own order, and the compiler refuses its barrier */";
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Row *row = tables[i].rows; row < tables[i].rows + tables[i].count; row++)
            if (fits(e, row, insn))
                return row->pattern;
    const char *scalar = scalar_pattern(e, insn);
    return scalar ? scalar : "@($...);";
}

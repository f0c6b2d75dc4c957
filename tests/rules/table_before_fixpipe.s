; A table in FB needs a barrier before the fixpipe that reads it, but none after.
.set GOOD, 0
.param g, f32[1024]
.param result, f16[512]
.buffer staged, L1, 128
.buffer table, FB, 128
.buffer a, L0A, 512
.buffer b, L0B, 512
.buffer c, L0C, 1024
.code aic
    copy_gm_to_cbuf staged, %g, len_burst=4
    load_gm_to_ca.b8 a, %g
    load_gm_to_cb.b8 b, %g
    flag_pair MTE2, M
    mad.s32.s8 c, a, b, m=16, k=32, n=16, init=1
    flag_pair M, FIX
    set_nd_para 1
.for %i, 0, 1 + GOOD
    copy_cbuf_to_fbuf table, staged, len_burst=1
.if GOOD
    pipe_barrier FIX
.end
    copy_matrix_cc_to_gm.f16.s32 %result + %i * 512, c, n=16, m=16, dst_stride=16, src_stride=16, quant=vdeqf16, nz2nd=1
.end

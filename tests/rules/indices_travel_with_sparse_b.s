; A sparse product needs the indices that only the sparse load brings.
.set GOOD, 0
.param c, s32[256]
.buffer staged, L1, 1024
.buffer a, L0A, 1024
.buffer b, L0B, 512
.buffer sum, L0C, 1024
.code aic
    create_cbuf_matrix.s16 staged, 0, length=32
    flag_pair MTE2, MTE1
    load_cbuf_to_ca.b8 a, staged, repeat=2
.if GOOD
    load_cbuf_to_cb_sp b, staged, staged
.else
    load_cbuf_to_cb.b8 b, staged
.end
    flag_pair MTE1, M
    mad_sp.s32.s8 sum, a, b, 16, 64, 16, init=1
    flag_pair M, FIX
    copy_matrix_cc_to_gm.s32 %c, sum, n=16, m=16, dst_stride=32, src_stride=16

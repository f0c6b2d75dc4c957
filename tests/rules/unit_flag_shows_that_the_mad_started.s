; A fixpipe that saw its blocks full also knows of all that the mad had waited for.
.set GOOD, 0
.param a_gm, f16[1024]
.buffer x, UB, 2048
.param out, f32[8192]
.buffer a, L0A, 2048
.buffer b, L0B, 2048
.buffer c, L0C, 16384
.code aic
    load_gm_to_ca.b16 a, %a_gm, repeat=4
    flag_pair MTE2, M
.if !GOOD
    load_gm_to_cbuf.b16 0, %a_gm
.end
    create_cb_matrix.f16 b, 1.0, length=4
    flag_pair MTE1, M
    set_nd_para 1
    mad.f32.f16 c, a, b, m=64, k=16, n=64, unit_flag=3, init=1
    copy_matrix_cc_to_gm.f32 %out, c, n=64, m=64, dst_stride=64, src_stride=64, nz2nd=1, unit_flag=3
    ffts_cross_core_sync FIX, 2, 0
.code aiv
    get_subblockid %sub
    vector_dup.f16 x, 1.0
    flag_pair V, MTE3
    wait_flag_dev 0
    copy_ubuf_to_gm %a_gm + %sub * 256, x, len_burst=8

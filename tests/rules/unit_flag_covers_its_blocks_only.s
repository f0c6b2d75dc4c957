; A unit flag says nothing about the operands of the mad.
.set GOOD, 0
.param out, f32[8192]
.buffer a, L0A, 2048
.buffer b, L0B, 2048
.buffer c, L0C, 16384
.code aic
    create_ca_matrix.f16 a, 1.0, length=4
    create_cb_matrix.f16 b, 1.0, length=4
    flag_pair MTE1, M
    set_nd_para 1
    mad.f32.f16 c, a, b, m=64, k=16, n=64, unit_flag=3, init=1
    copy_matrix_cc_to_gm.f32 %out, c, n=64, m=64, dst_stride=64, src_stride=64, nz2nd=1, unit_flag=3
.if GOOD
    flag_pair M, MTE1
.end
    create_ca_matrix.f16 a, 2.0, length=4

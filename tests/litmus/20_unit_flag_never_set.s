; The last mad must mark the blocks full.
.set GOOD, 0
.param out, f32[32768]
.buffer a, L0A, 4096
.buffer b, L0B, 4096
.buffer c, L0C, 65536
.code aic
    create_ca_matrix.f16 a, 1.0, length=8
    create_cb_matrix.f16 b, 1.0, length=8
    flag_pair MTE1, M
    set_nd_para 1
    mad.f32.f16 c, a, b, m=128, k=16, n=128, unit_flag=2, init=1
    mad.f32.f16 c, a, b, m=128, k=16, n=128, unit_flag=2
.if GOOD
    mad.f32.f16 c, a, b, m=128, k=16, n=128, unit_flag=3
.else
    mad.f32.f16 c, a, b, m=128, k=16, n=128, unit_flag=2
.end
    copy_matrix_cc_to_gm.f32 %out, c, n=128, m=128, dst_stride=128, src_stride=128, nz2nd=1, unit_flag=3

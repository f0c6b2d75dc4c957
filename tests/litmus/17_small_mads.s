; Hardware orders a mad only after one of at least 10 fractals.
.set GOOD, 0
.set M, 48
.set N, 48
.buffer a, L0A, 1536
.buffer b, L0B, 2560
.buffer c, L0C, 15360
.code aic
    create_ca_matrix.f16 a, 1.0, length=3
    create_cb_matrix.f16 b, 1.0, length=5
    flag_pair MTE1, M
    mad.f32.f16 c, a, b, m=M, k=16, n=N, init=1
.if GOOD
    pipe_barrier M
.end
    mad.f32.f16 c, a, b, m=M, k=16, n=N

; B is placed at an offset of its own size, which lies inside A when N < M.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.set M, 64
.set N, 32
.set K, 16
.buffer a1, L1, M * K * 2, 0
.if GOOD
.buffer b1, L1, K * N * 2, 4096
.else
.buffer b1, L1, K * N * 2, K * N * 2
.end
.buffer a0, L0A, M * K * 2
.buffer b0, L0B, K * N * 2
.code aic
    copy_gm_to_cbuf a1, %g, len_burst=M * K / 16
    pipe_barrier MTE2
    copy_gm_to_cbuf b1, %h, len_burst=K * N / 16
    flag_pair MTE2, MTE1
    load_cbuf_to_ca.b16 a0, a1, repeat=M / 16
    load_cbuf_to_cb.b16 b0, b1, repeat=N / 16

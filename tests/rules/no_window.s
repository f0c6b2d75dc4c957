; Distance does not make a race safe.
.set GOOD, 0
.buffer x, UB, 4096
.code aiv
    vector_dup.f32 x, 1.0
.if GOOD
    pipe_barrier V
.end
.for %i, 0, 100
    copy_ubuf_to_ubuf 8192 + %i * 32, 4096, len_burst=1
.end
    vabs.f32 x, x

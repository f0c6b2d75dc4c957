; Each stage reuses p and q with no release, and the last store uses id 9.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer p, UB, 256
.buffer q, UB, 256
.buffer sum, UB, 256
.code aiv
.for %stage, 0, 3
    vector_dup.f32 p, 1.0
    flag_pair V, MTE3
    copy_ubuf_to_gm %h + %stage * 256, p, len_burst=8
    pipe_barrier MTE2
    copy_gm_to_ubuf q, %g + %stage * 256, len_burst=8
    flag_pair MTE2, V
    vabs.f32 sum, q
    pipe_barrier V
.if GOOD
    flag_pair MTE3, V
    flag_pair V, MTE2
.end
.end
.if GOOD
    flag_pair V, MTE3, 1
.else
    flag_pair V, MTE3, 9
.end
    copy_ubuf_to_gm %h + 1024, sum, len_burst=8

; A barrier on one pipe orders nothing on another.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
.if GOOD
    pipe_barrier ALL
.else
    pipe_barrier MTE2
.end
    vabs.f32 y, x

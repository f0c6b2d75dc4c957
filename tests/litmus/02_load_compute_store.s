; A pair for each hand-over.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, V
    vabs.f32 y, x
.if GOOD
    flag_pair V, MTE3
.end
    copy_ubuf_to_gm %h, y, len_burst=8

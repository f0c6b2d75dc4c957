; A set covers only what its pipe was given before it.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
.if !GOOD
    set_flag MTE2, V
.end
    copy_gm_to_ubuf x, %g, len_burst=8
.if GOOD
    set_flag MTE2, V
.end
    wait_flag MTE2, V
    vabs.f32 y, x

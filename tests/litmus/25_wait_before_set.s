; A wait may come before its set, unless it is the scalar unit that waits.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
.if GOOD
    wait_flag MTE2, V
.else
    wait_flag MTE2, S
.end
    copy_gm_to_ubuf x, %g, len_burst=8
.if GOOD
    set_flag MTE2, V
.else
    set_flag MTE2, S
.end
    vabs.f32 y, x

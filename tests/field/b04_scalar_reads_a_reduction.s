; A barrier on V does not make the scalar unit wait.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, V
    vcmax.f32 y, x, order=value
    pipe_barrier V
.if GOOD
    flag_pair V, S
.end
    ld_ub.f32 %largest, y

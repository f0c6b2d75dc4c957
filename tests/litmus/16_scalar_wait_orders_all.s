; What the scalar unit has waited for precedes all that it dispatches later.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
.if GOOD
    flag_pair MTE2, S
.end
    vabs.f32 y, x

; The pair that the compiler adds for a scalar load also orders what is dispatched after it.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.auto_sync on
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
.if GOOD
    ld_ub.f32 %v, x
.end
    vabs.f32 y, x

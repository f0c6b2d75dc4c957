; The only wait for a load lies in a loop that may have no trips.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.param trips, u32
.arg trips, 0
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
.for %i, 0, %trips
    flag_pair MTE2, V
    vabs.f32 y, x
    pipe_barrier V
.end
.if GOOD
    flag_pair MTE2, V
.end
    vexp.f32 y, x

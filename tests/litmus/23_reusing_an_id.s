; An id may be used again once its wait has been dispatched.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=128
    flag_pair MTE2, V, 0
    vexp.f32 x, x, repeat=16
    copy_gm_to_ubuf y, %g, len_burst=8
.if GOOD
    flag_pair MTE2, V, 0
.end
    vabs.f32 y, y

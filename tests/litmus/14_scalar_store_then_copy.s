; A scalar store is not ordered before a later copy.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer x, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, S
    st_ub.f32 1.0, x
.if GOOD
    flag_pair S, MTE3
.end
    copy_ubuf_to_gm %h, x, len_burst=8

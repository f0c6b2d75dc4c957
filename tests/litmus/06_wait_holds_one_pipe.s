; A wait holds back its own pipe and no other.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer x, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
.if GOOD
    flag_pair MTE2, MTE3
.else
    flag_pair MTE2, V
.end
    copy_ubuf_to_gm %h, x, len_burst=8

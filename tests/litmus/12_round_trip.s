; A round trip through another pipe orders a pipe against itself.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, V
.if GOOD
    flag_pair V, MTE2
.end
    copy_gm_to_ubuf x, %g, len_burst=8

; A buffer that is used again needs a flag from its last reader.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
.for %i, 0, 2
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, V
    vabs.f32 y, x
.if GOOD
    flag_pair V, MTE2
.end
    flag_pair V, MTE3
    copy_ubuf_to_gm %h + %i * 256, y, len_burst=8
.if GOOD
    flag_pair MTE3, V
.end
.end

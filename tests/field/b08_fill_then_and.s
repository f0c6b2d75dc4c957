; The second vector instruction reads what the first is filling.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, V
    vector_dup.u16 y, 0x7fff
.if GOOD
    pipe_barrier V
.end
    vand.u16 y, x, y

; A number that was never written spoils all that is computed with it.
.set GOOD, 0
.param h, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
.if GOOD
    st_ub.f32 1.0, y
.end
    ld_ub.f32 %scale, y
    vector_dup.f32 x, %scale
    flag_pair V, MTE3
    copy_ubuf_to_gm %h, x, len_burst=8

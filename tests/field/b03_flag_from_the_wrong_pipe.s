; Vector instructions make the ramp, and the flag comes from S.
.set GOOD, 0
.param h, f32[1024]
.buffer x, UB, 4096
.code aiv
    vector_dup.f32 x, 1.0
    pipe_barrier V
    vadds.f32 x, x, 1.0
.if GOOD
    flag_pair V, MTE3
.else
    flag_pair S, MTE3
.end
    copy_ubuf_to_gm %h, x, len_burst=8

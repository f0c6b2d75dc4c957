; Copies on one pipe overlap, so their writes need a barrier.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer x, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
.if GOOD
    pipe_barrier MTE2
.end
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, MTE3
    copy_ubuf_to_gm %h, x, len_burst=8
.if GOOD
    pipe_barrier MTE3
.end
    copy_ubuf_to_gm %h, x, len_burst=8

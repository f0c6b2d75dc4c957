; Lanes that were never written may be computed on, as long as they are not stored or summed.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=7
    flag_pair MTE2, V
    vexp.f32 y, x
    pipe_barrier V
.if GOOD
    set_vector_mask 0, 0x00ffffffffffffff
.end
    vcadd.f32 x, y
    flag_pair V, MTE3
    copy_ubuf_to_gm_align.b32 %h, x, len_burst=4

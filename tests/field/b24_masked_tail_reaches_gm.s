; 1,021 elements are computed and 1,024 stored.
.set GOOD, 0
.param h, f32[1024]
.buffer x, UB, 4096
.code aiv
.if GOOD
    vector_dup.f32 x, 0.0, repeat=16
    pipe_barrier V
.end
    set_mask_count
    set_vector_mask 0, 1021
    vector_dup.f32 x, 1.0
    set_mask_norm
    flag_pair V, MTE3
    copy_ubuf_to_gm %h, x, len_burst=128

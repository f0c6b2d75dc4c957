; Eight packed results are stored as eight bursts, each of which starts a block further on.
.set GOOD, 0
.param h, f32[1024]
.set SIZE, 32
.buffer rows, UB, SIZE
.code aiv
    set_vector_mask 0, 0xff
    vector_dup.f32 rows, 1.0
    flag_pair V, MTE3
.if GOOD
    copy_ubuf_to_gm_align.b32 %h, rows, n_burst=1, len_burst=32
.else
    copy_ubuf_to_gm_align.b32 %h, rows, n_burst=8, len_burst=4
.end

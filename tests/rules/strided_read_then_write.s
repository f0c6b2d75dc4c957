; A write to the gaps of a strided read is no race; one to its last row is.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, n_burst=16, len_burst=1, src_gap=1
    vector_dup.f32 y, 1.0
    flag_pair V, MTE3
    copy_ubuf_to_gm %g + 15 * 64 + GOOD * 32, y, len_burst=1

; The word is copied to UB and tested there. MTE3 does not keep the signal behind the data.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    vector_dup.s32 x, 1
    flag_pair V, MTE3
    copy_ubuf_to_gm %g, x, len_burst=8
.if GOOD
    pipe_barrier MTE3
.end
    copy_ubuf_to_gm %flag, x, len_burst=1
.else
.do
    copy_gm_to_ubuf y, %flag, len_burst=1
    flag_pair MTE2, S
    ld_ub.s32 %seen, y
.until %seen
    copy_gm_to_ubuf x, %g, len_burst=8
.end

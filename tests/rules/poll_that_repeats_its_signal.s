; A barrier whose loop stores its own slot again on every trip.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
    vector_dup.s32 x, 1
    flag_pair V, MTE3
    copy_ubuf_to_gm %g + %b * 256, x, len_burst=8
.if GOOD
    pipe_barrier MTE3
.end
.do
    copy_ubuf_to_gm %flag + %b * 32, x, len_burst=1
    pipe_barrier ALL
    copy_gm_to_ubuf y, %flag, len_burst=2
    pipe_barrier ALL
    ld_ub.s32 %first, y
    ld_ub.s32 %second, y + 32
.until %first & %second
    copy_gm_to_ubuf y, %g, len_burst=16

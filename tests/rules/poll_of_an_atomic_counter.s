; A barrier made of one counter must wait for every core.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.blocks 6
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
    vector_dup.s32 x, 1
    flag_pair V, MTE3
    copy_ubuf_to_gm %g + %b * 256, x, len_burst=8
    pipe_barrier MTE3
    set_atomic.s32
    copy_ubuf_to_gm %flag, x, len_burst=1
    set_atomic_none
    pipe_barrier ALL
.do
    ld_dev.s32 %seen, %flag
.until %seen >= 5 + GOOD
    copy_gm_to_ubuf y, %g, len_burst=6 * 8

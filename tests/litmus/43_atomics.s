; Atomic adds do not race with each other, but do with a plain write.
.set GOOD, 0
.param h, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.kind mix_0_1
.blocks 4
.code aiv
    get_block_idx %b
    vector_dup.s32 x, 1
    vector_dup.s32 y, 0
    flag_pair V, MTE3
.if %b == 0
    copy_ubuf_to_gm %h, y, len_burst=8
    pipe_barrier MTE3
.end
.if GOOD
    pipe_barrier ALL
    ffts_cross_core_sync MTE3, 0, 14
    wait_flag_dev 14
.end
    set_atomic.s32
    copy_ubuf_to_gm %h, x, len_burst=8
    set_atomic_none

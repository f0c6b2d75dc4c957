; Only some of the launched cores reach a barrier over all of them.
.set GOOD, 0
.kind mix_0_1
.blocks 8
.code aiv
    get_block_idx %b
.if !GOOD
.if %b >= 5
    ret
.end
.end
    pipe_barrier ALL
    ffts_cross_core_sync MTE3, 0, 14
    wait_flag_dev 14

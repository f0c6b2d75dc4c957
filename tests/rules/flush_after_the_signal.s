; A write-back must come before the sync that publishes it.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.kind mix_0_1
.blocks 2
.set WRITER, 0
.code aiv
    get_block_idx %b
.if %b == WRITER
    st.f32 1.0, %g
.if GOOD
    dcci %g
.end
.end
    pipe_barrier ALL
    ffts_cross_core_sync MTE3, 0, 14
    wait_flag_dev 14
.if !GOOD
    dcci %g
.end
    copy_gm_to_ubuf x, %g, len_burst=8

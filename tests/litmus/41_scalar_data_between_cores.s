; A barrier over all cores flushes no data cache.
.set GOOD, 0
.param g, f32[1024]
.kind mix_0_1
.blocks 2
.code aiv
    get_block_idx %b
.if %b == 0
    st.f32 1.0, %g
.if GOOD
    dcci %g
.end
.end
    pipe_barrier ALL
    ffts_cross_core_sync MTE3, 0, 14
    wait_flag_dev 14
.if %b == 1
.if GOOD
    dcci %g
.end
    ld.f32 %v, %g
.end

; A neighbouring load has cached the line before the write.
.set GOOD, 0
.param g, f32[1024]
.kind mix_0_1
.blocks 2
.code aiv
    get_block_idx %b
.if %b == 0
    st_dev.f32 1.0, %g
.else
    ld.f32 %neighbour, %g + 4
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

; A preload reads nothing, but it brings the line in before the write.
.set GOOD, 0
.param g, f32[1024]
.kind mix_0_1
.blocks 2
.code aiv
    get_block_idx %b
    dc_preload %g + 0x10000     ; past the tensor, which is harmless
.if %b == 0
    st_dev.f32 1.0, %g
.else
.if !GOOD
    dc_preload %g + 4
.end
.end
    pipe_barrier ALL
    ffts_cross_core_sync MTE3, 0, 14
    wait_flag_dev 14
.if GOOD
    dc_preload %g + 4
.end
    ld.f32 %v, %g

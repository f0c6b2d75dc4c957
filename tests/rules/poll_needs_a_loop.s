; A flag that is tested once is a race.
.set GOOD, 0
.param g, f32[1024]
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st_dev.f32 1.0, %g
    dsb
    st_dev.s32 1, %flag
.else
.if GOOD
.do
    ld_dev.s32 %seen, %flag
.until %seen
.else
    ld_dev.s32 %seen, %flag
.end
.if %seen
    ld_dev.f32 %v, %g
.end
.end

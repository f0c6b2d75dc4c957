; The loop can end on the first signal, so data written after that is not ordered, even if the
; reader came late.
.set GOOD, 0
.param g, f32[1024]
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st_dev.s32 1, %flag
    st_dev.f32 1.0, %g
    dsb
    st_dev.s32 2, %flag
.else
.do
    ld_dev.s32 %seen, %flag
.until %seen >= 1 + GOOD
    ld_dev.f32 %v, %g
.end

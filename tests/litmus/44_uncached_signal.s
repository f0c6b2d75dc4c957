; A polled flag orders the scalar writes that a dsb finished before it.
.set GOOD, 0
.param g, f32[1024]
.blocks 2
.param flag, s32[8]
.arg flag, s32[8], zeros
.code aiv
    get_block_idx %b
.if %b == 0
    st_dev.f32 1.0, %g
.if GOOD
    dsb ddr
.end
    st_dev.s32 1, %flag
.else
.do
    ld_dev.s32 %seen, %flag
.until %seen
    ld_dev.f32 %v, %g
.end

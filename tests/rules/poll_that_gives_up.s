; A poll with a limit ends by itself, and then orders nothing.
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
.if GOOD
    st_dev.s32 1, %flag
.end
.else
    %tries = 0
.do
    %tries = %tries + 1
    ld_dev.s32 %seen, %flag
.until (%seen != 0) | (%tries == 1000)
    ld_dev.f32 %v, %g
.end

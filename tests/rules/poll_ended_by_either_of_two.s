; Two cores may raise one flag, if they store the same value.
.set GOOD, 0
.blocks 3
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == 0
.do
    ld_dev.s32 %seen, %flag
.until %seen
.else
.if GOOD
    st_dev.s32 1, %flag
.else
    st_dev.s32 %b, %flag
.end
.end

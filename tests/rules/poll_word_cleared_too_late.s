; A core that clears its own flag can wipe out a signal that came first.
.set GOOD, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == 0
.if !GOOD
    st_dev.s32 0, %flag
.end
.do
    ld_dev.s32 %seen, %flag
.until %seen
    st_dev.s32 0, %flag
.else
    st_dev.s32 1, %flag
.end

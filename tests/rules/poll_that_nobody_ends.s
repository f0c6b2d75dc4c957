; Nothing writes the value that the loop waits for.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st_dev.s32 1 + GOOD, %flag
.else
    %spins = 0
.do
    %spins = %spins + 1
    ld_dev.s32 %seen, %flag
.until %seen == 2
.end

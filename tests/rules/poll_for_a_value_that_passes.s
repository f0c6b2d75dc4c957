; A loop that wants exactly 1 can miss it if the word goes on to 2.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st_dev.s32 1, %flag
    st_dev.s32 2, %flag
.else
    again:
    ld_dev.s32 %seen, %flag
.if GOOD
    blt %seen, 1, again
.else
    bne %seen, 1, again
.end
.end

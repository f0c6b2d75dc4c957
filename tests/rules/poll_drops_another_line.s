; The loop invalidates a line, but not the one that it reads.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st_dev.s32 1, %flag + 64
.else
.do
    dcci %flag + GOOD * 64
    ld.s32 %seen, %flag + 64
.until %seen
.end

; The writer waits for an answer while its signal is still in its cache.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st.s32 1, %flag
.if GOOD
    dcci %flag
.end
.do
    ld_dev.s32 %seen, %flag + 64
.until %seen
.else
.do
    ld_dev.s32 %seen, %flag
.until %seen
    st_dev.s32 1, %flag + 64
.end

; A loop that never drops its cache line never sees the write.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st.s32 1, %flag
    dcci %flag
.else
.do
.if GOOD
    dcci %flag
.end
    ld.s32 %seen, %flag
.until %seen
.end

; The writer may clear its signal only once the reader has answered.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st_dev.s32 1, %flag
.if GOOD
.do
    ld_dev.s32 %seen, %flag + 64
.until %seen
.end
    st_dev.s32 0, %flag
.else
.do
    ld_dev.s32 %seen, %flag
.until %seen
    st.s32 1, %flag + 64
    dcci %flag + 64
.end

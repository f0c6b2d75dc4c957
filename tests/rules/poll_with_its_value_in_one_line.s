; One write-back publishes a ready word and the stores before it in the same line.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st.s32 5, %flag + 64 - GOOD * 60
    st.s32 1, %flag
    dcci %flag, all
.else
.do
    dcci %flag, all
    ld.s32 %seen, %flag
.until %seen
    ld.s32 %v, %flag + 64 - GOOD * 60
.end

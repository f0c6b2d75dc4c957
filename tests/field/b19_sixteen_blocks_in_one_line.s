; Each block stores and flushes its own word, and the words share cache lines.
.set GOOD, 0
.param g, f32[1024]
.set STRIDE, 4
.blocks 16
.code aiv
    get_block_idx %b
.if GOOD
    %at = %g + %b * 64
.else
    %at = %g + %b * STRIDE
.end
    st.s32 %b, %at
    dcci %at

; A cache line is written back whole.
.set GOOD, 0
.param g, f32[1024]
.blocks 8
.code aiv
    get_block_idx %b
.if GOOD
    st_dev.u64 %b, %g + %b * 8
.else
    st.u64 %b, %g + %b * 8
    dcci %g + %b * 8
.end

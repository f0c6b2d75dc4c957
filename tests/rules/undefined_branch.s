; Only the bits that were written may decide a branch.
.set GOOD, 0
.buffer x, UB, 4096
.code aiv
.private slot, 8
    st_ub.u16 7, x
    ld_ub.u32 %word, x
    st.u32 %word, slot
    ld.u32 %copy, slot
.if GOOD
    %half = %copy & 0xffff
.else
    %half = %copy >> 16
.end
.if %half
    pipe_barrier V
.end

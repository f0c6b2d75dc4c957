; A write-back may undo what a copy wrote to the rest of the line.
.set GOOD, 0
.param h, f32[1024]
.buffer x, UB, 4096
.code aiv
    vector_dup.f32 x, 1.0
    st.f32 2.0, %h
.if GOOD
    dcci %h
.end
    pipe_barrier ALL
    copy_ubuf_to_gm %h + 32, x, len_burst=1

; With no closing flush, scalar stores stay in the cache.
.set GOOD, 0
.param g, f32[1024]
.code aiv
    st.f32 1.0, %g
.if GOOD
    dcci %g
    dsb
.end
    pipe_barrier ALL

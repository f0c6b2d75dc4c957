; A helper that looks like a vector instruction is a loop of scalar stores.
.set GOOD, 0
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
.for %i, 0, 64
    st_ub.s32 %i, x + %i * 4
.end
    pipe_barrier V
.if GOOD
    flag_pair S, V
.end
    vconv.f32.s32 y, x

; With 16 repeats over one range, a missing barrier is only a note.
.set GOOD, 0
.buffer x, UB, 4096
.buffer y, UB, 4096
.buffer z, UB, 4096
.code aiv
    vector_dup.f32 x, 1.0, repeat=16
    pipe_barrier V
    vadd.f32 y, x, x, repeat=16
.if GOOD
    pipe_barrier V
.end
    vmul.f32 z, y, y, repeat=16

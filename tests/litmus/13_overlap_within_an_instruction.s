; Source and destination must coincide or be apart.
.set GOOD, 0
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    vector_dup.f32 x, 1.0, repeat=2
    vector_dup.f32 y, 1.0
    pipe_barrier V
.if GOOD
    vadd.f32 x, x, y
.else
    vadd.f32 x + 32, x, y
.end

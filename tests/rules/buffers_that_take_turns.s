; Two buffers may share bytes if each is written before it is read.
.set GOOD, 0
.buffer first, UB, 512, 0
.buffer second, UB, 256, 256
.buffer result, UB, 512, 1024
.code aiv
.auto_sync on
    vector_dup.f32 first, 1.0, repeat=2
    vabs.f32 result, first, repeat=2
    vector_dup.f32 second, 2.0
    vabs.f32 result, second
.if GOOD
    vector_dup.f32 first, 1.0, repeat=2
.end
    vabs.f32 result, first, repeat=2

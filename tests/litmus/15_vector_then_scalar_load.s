; The scalar unit does not wait for the vector pipe.
.set GOOD, 0
.buffer x, UB, 4096
.code aiv
    vector_dup.f32 x, 1.0
.if GOOD
    flag_pair V, S
.end
    ld_ub.f32 %v, x

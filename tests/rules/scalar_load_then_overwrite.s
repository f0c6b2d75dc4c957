; A load whose value has been used is over; one that has not may still be in flight.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, S
    ld_ub.f32 %v, x
.if GOOD
    vector_dup.f32 y, %v
.end
    copy_gm_to_ubuf x, %g, len_burst=8

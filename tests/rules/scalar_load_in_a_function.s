; A load that a function leaves unused may still be in flight after the return.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, S
    call fetch
.if GOOD
    vector_dup.f32 y, %v
.end
    copy_gm_to_ubuf x, %g, len_burst=8
    ret
fetch:
    ld_ub.f32 %v, x
    ret

; An index that was never written.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
.if GOOD
    st_ub.u32 0, y
.end
    ld_ub.u32 %index, y
    copy_gm_to_ubuf x, %g + %index, len_burst=1

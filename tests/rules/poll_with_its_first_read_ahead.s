; The read before the loop is part of the poll.
.set GOOD, 0
.param g, f32[1024]
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st_dev.f32 1.0, %g
.if GOOD
    dsb
.end
    st_dev.s32 1, %flag
.else
    ld_dev.s32 %seen, %flag
.while %seen == 0
    ld_dev.s32 %seen, %flag
.end
    ld_dev.f32 %v, %g
.end

; The first test of a short-circuit condition is no exit, but the exit depends on it.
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
    st_dev.s32 1, %flag + 64
.else
    again:
    ld_dev.s32 %first, %flag
    beq %first, 0, again
    ld_dev.s32 %second, %flag + 64
    beq %second, 0, again
    ld_dev.f32 %v, %g
.end

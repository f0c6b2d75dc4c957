; Both loops jump back to the same place.
.set GOOD, 0
.param g, f32[1024]
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
.for %i, 0, 3
    st_dev.f32 1.0, %g + %i * 4
.if GOOD
    dsb
.end
    st_dev.s32 %i + 1, %flag
.end
.else
    %i = 0
    again:
    ld_dev.s32 %seen, %flag
    ble %seen, %i, again
    ld_dev.f32 %v, %g + %i * 4
    %i = %i + 1
    blt %i, 3, again
.end

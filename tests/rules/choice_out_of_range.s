; The scalar unit's own instructions have choices too, also in a register.
.set GOOD, 0
.set WHICH, 0
.param x, f32[8]
.code aiv
    mov %extent, 1 + (WHICH == 0) * (1 - GOOD)
    dcci %x, %extent
    dsb 3 + (WHICH == 1) * (1 - GOOD)
    cvt.s32.f32 %whole, 1.5, 6 + (WHICH == 2) * (1 - GOOD)
    dump.f32 (WHICH == 3) * (1 - GOOD) * 99, %x, 0

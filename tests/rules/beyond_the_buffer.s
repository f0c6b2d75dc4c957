; An overrun into the next buffer stays inside UB.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.code aiv
    copy_gm_to_ubuf x + 32, %g, len_burst=128 - GOOD

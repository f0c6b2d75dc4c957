; UB has 192 KiB.
.set GOOD, 0
.param g, f32[1024]
.code aiv
    copy_gm_to_ubuf 192 * 1024 - 32, %g, len_burst=2 - GOOD

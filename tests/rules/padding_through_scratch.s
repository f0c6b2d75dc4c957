; Padding may pass through GM that the launch reads back.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.param scratch, f32[64]
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=7
    flag_pair MTE2, MTE3
    copy_ubuf_to_gm %scratch, x, len_burst=8
    flag_pair MTE3, MTE2
    copy_gm_to_ubuf y, %scratch, len_burst=8
    flag_pair MTE2, MTE3
    copy_ubuf_to_gm %h, y, len_burst=8 - GOOD

; A block with one valid word is scratch if the launch reads that word back.
.set GOOD, 0
.buffer x, UB, 4096
.param partial, f32[8]
.code aiv
    st_ub.f32 1.0, x
    flag_pair S, MTE3
    copy_ubuf_to_gm %partial, x, len_burst=1
    flag_pair MTE3, S
.if GOOD
    ld_dev.f32 %v, %partial
.end

; A result register is read like any other result of pipe V.
.set GOOD, 0
.param g, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    copy_gm_to_ubuf x, %g, len_burst=8
    flag_pair MTE2, V
    vcadd.f32 y, x, accumulate=1
.if GOOD
    flag_pair V, S
.end
    get_acc_val %sum

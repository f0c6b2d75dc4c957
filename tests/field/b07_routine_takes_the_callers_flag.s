; The wait for a store comes after a routine that loads it and uses the same flag.
.set GOOD, 0
.param h, f32[1024]
.buffer x, UB, 4096
.buffer y, UB, 4096
.code aiv
    vector_dup.f32 x, 1.0
    flag_pair V, MTE3
    copy_ubuf_to_gm %h, x, len_burst=8
    set_flag MTE3, MTE2, 0
.if GOOD
    wait_flag MTE3, MTE2, 0
.end
    call routine
.if !GOOD
    wait_flag MTE3, MTE2, 0
.end
    ret

    routine:
    copy_gm_to_ubuf y, %h, len_burst=8
    flag_pair MTE3, MTE2, 0

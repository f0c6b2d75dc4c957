; An atomic add reads the output, which must have a value.
.set GOOD, 0
.buffer x, UB, 4096
.param out, f32[64]
.if GOOD
.arg out, f32[64], zeros
.else
.arg out, f32[64], undef
.end
.code aiv
    vector_dup.f32 x, 1.0
    flag_pair V, MTE3
    set_atomic.f32
    copy_ubuf_to_gm %out, x, len_burst=8
    set_atomic_none

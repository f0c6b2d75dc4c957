; Even and odd lanes do not overlap.
.set GOOD, 0
.buffer x, UB, 4096
.code aiv
    set_vector_mask 0, 0x5555555555555555
    vector_dup.f32 x, 1.0, repeat=4
.if GOOD
    set_vector_mask 0, 0xaaaaaaaaaaaaaaaa
.else
    set_vector_mask 0, 0xaaaaaaaaaaaaaaab
.end
    vector_dup.f32 x, 2.0, repeat=4

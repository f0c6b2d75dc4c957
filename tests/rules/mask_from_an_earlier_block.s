; A block of the second round starts with the mask that the first left.
.set GOOD, 0
.buffer x, UB, 4096
.blocks 49
.code aiv
.if GOOD
    set_vector_mask -1, -1
.end
    vector_dup.f32 x, 1.0
    set_vector_mask 0, 1

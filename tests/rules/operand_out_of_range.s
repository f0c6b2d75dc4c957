; A repeat count has 8 bits.
.set GOOD, 0
.code aiv
    vector_dup.f32 0, 1.0, repeat=256 - GOOD

; Blocks that follow each other on one core are not ordered.
.set GOOD, 0
.buffer x, UB, 4096
.blocks 49
.param g, f32[49 * 8]
.code aiv
    get_block_idx %b
    vector_dup.f32 x, 1.0
    flag_pair V, MTE3
    copy_ubuf_to_gm %g + %b % (48 + GOOD) * 32, x, len_burst=1

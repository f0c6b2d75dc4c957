; Each block copies its row. With RACES, it also reads the row that many times with no flag.
.set BLOCKS, 1
.set RACES, 0
.param x, f32[BLOCKS, 64]
.param y, f32[BLOCKS, 64]
.blocks BLOCKS
.buffer a, UB, 256
.code aiv
    get_block_idx %block
    copy_gm_to_ubuf a, %x + %block * 256, len_burst=8
.for %i, 0, RACES
    vcmp_eq.f32 a, a
.end
    flag_pair MTE2, MTE3
    copy_ubuf_to_gm %y + %block * 256, a, len_burst=8

; Atomic writes commute only if operation and type agree.
.set GOOD, 0
.param h, f32[1024]
.buffer x, UB, 4096
.blocks 2
.code aiv
    get_block_idx %b
    vector_dup.s32 x, 1
    flag_pair V, MTE3
    set_atomic.s32
.if !GOOD
.if %b == 1
    set_atomic_max
.end
.end
    copy_ubuf_to_gm %h, x, len_burst=8
    set_atomic_none

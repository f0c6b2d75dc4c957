; The count of a packing is awaited with no flag, but its elements are not.
.set GOOD, 0
.buffer x, UB, 256
.buffer y, UB, 256
.code aiv
    vector_dup.s32 x, 1
    flag_pair V, S
    vreducev2.b32 y, x, 0, pattern=odd
    get_rsvd_cnt %kept
.if GOOD
    flag_pair V, S
.end
    ld_ub.s32 %last, y + 4 * %kept - 4

; A scalar atomic reads its word, whichever words the same instruction has met before.
.family 950
.set GOOD, 0
.set FIRST, 0
.param counts, u32[2]
.arg counts, u32[2], undef
.code aiv
    st_dev.u32 0, %counts + 4 * FIRST
.if GOOD
    st_dev.u32 0, %counts + 4 * (1 - FIRST)
.end
.for %i, 0, 2
    atom_add.u32 %old, %counts + 4 * %i, 1
.end

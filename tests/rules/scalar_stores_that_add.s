; Stores that add make a barrier of one counter. Until the register says so, they are plain.
.set GOOD, 0
.param count, s32[16]
.arg count, s32[16], zeros
.blocks 3
.code aiv
    set_st_atomic_cfg 4 * GOOD
    st_atomic.s32 1, %count
.if GOOD
.do
    ld_dev.s32 %seen, %count
.until %seen == 3
.end

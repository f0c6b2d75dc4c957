; A block may wait for an earlier one, but not for one that cannot start before it ends.
.set GOOD, 0
.blocks 100
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if GOOD
    %other = %b - 1
.else
    %other = %b + 1
.end
.if (%other >= 0) & (%other < 100)
.do
    ld_dev.s32 %seen, %flag + %other * 4
.until %seen
.end
    st_dev.s32 1, %flag + %b * 4

; Cores that all update the word which their loops test are racing, not waiting.
.set GOOD, 0
.blocks 4
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
    %word = %flag + GOOD * %b * 64
.do
    ld_dev.s32 %seen, %word
    st_dev.s32 %seen + 1, %word
.until %seen >= 10

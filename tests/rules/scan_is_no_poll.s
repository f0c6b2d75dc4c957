; A loop that walks through memory is not waiting for it.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
.if GOOD
    st_dev.s32 1, %flag + 64
.else
    st_dev.s32 1, %flag + 8
.end
.else
    %i = 0
.do
    ld_dev.s32 %seen, %flag + %i * 4
    %i = %i + 1
.until (%seen != 0) | (%i == 8)
.end

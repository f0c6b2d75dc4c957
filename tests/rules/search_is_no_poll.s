; What the loop reads decides where it reads next, but it reads no word twice.
.set GOOD, 0
.set WRITER, 0
.blocks 2
.param flag, s32[128]
.arg flag, s32[128], zeros
.code aiv
    get_block_idx %b
.if %b == WRITER
    st_dev.s32 1, %flag + 8 + GOOD * 64
.else
    %i = 0
.while %i < 8
    ld_dev.s32 %skip, %flag + %i * 4
    %i = %i + 1 + (%skip != 0)
.end
.end

; A scalar store signals data that MTE3 may still be writing. The fix relies on a barrier of one
; pipe holding up the signal.
.set GOOD, 0
.param h, f32[1024]
.buffer x, UB, 4096
.set DRAIN, 0
.blocks 2
.param signal, s32[8]
.arg signal, s32[8], zeros
.code aiv
    get_block_idx %b
.if %b == 0
    vector_dup.f32 x, 1.0
    flag_pair V, MTE3
    copy_ubuf_to_gm %h, x, len_burst=8
.if GOOD
    pipe_barrier MTE3
    dsb ddr
.end
.if DRAIN
    flag_pair MTE3, S
.end
    st_dev.s32 1, %signal
.else
.do
    ld_dev.s32 %seen, %signal
.until %seen
    copy_gm_to_ubuf x, %h, len_burst=8
.end

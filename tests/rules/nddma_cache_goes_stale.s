; Each core reads g, one changes it between two barriers, and each reads it again.
.family 950
.set GOOD, 0
.set WRITER, 0
.param g, f32[64]
.buffer x, UB, 256
.kind mix_0_1
.blocks 2
.code aiv
    get_block_idx %b
    set_loop0_stride_nddma 1 << 20 | 1
    nd_dma_dci
    nddma_out_to_ub.b32 x, %g, size0=64
    pipe_barrier ALL
    nddma_out_to_ub.b32 x, %g, size0=64     ; nothing has changed yet
    pipe_barrier ALL
    ffts_cross_core_sync MTE3, 0, 14
    wait_flag_dev 14
.if %b == WRITER
    copy_ubuf_to_gm_align_v2 %g + 128, x, len_burst=32
.end
    pipe_barrier ALL
    ffts_cross_core_sync MTE3, 0, 14
    wait_flag_dev 14
.if GOOD
    nd_dma_dci
.end
    nddma_out_to_ub.b32 x, %g, size0=64

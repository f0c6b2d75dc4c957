; Sorts two runs of 32 scores, merges them until one runs out, and packs the indices of the result.
; The counts that the scalar unit reads back size the later steps.
.param x, f32[64]
.param index, u32[64]
.param y, u32[64]
.buffer scores, UB, 256
.buffer indices, UB, 256
.buffer runs, UB, 512
.buffer merged, UB, 512

.code aiv
    copy_gm_to_ubuf scores, %x, len_burst=8
    copy_gm_to_ubuf indices, %index, len_burst=8
    flag_pair MTE2, V
    vbitsort.f32 runs, scores, indices, repeat=2
    pipe_barrier V
    vmrgsort4.f32 merged, runs, runs + 256, 0, 0, 32, 32, valid=3, suspend=1
    get_vms4_sr %taken
    pipe_barrier V
    set_mask_count
    set_vector_mask 0, 2 * ((%taken & 0xffff) + (%taken >> 16))
    vreducev2.b32 indices, merged, 0, pattern=odd
    set_mask_norm
    set_vector_mask -1, -1
    get_rsvd_cnt %kept
    flag_pair V, MTE3
    copy_ubuf_to_gm_align.b32 %y, indices, len_burst=4 * %kept

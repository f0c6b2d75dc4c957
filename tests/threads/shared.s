; Blocks that work on one tensor with no sync between them, so that any change of order shows.
; WAY 0 adds in place, 1 adds atomically, 2 has scalar accesses and a gather in its stream, and in 3
; most blocks only read what a few overwrite.
.set WAY, 0
.set N, 8192
.param x, f32[16, N]
.param sum, f32[4, N]
.param each, f32[100, N]
.blocks 100
.buffer a, UB, N * 4
.buffer b, UB, N * 4
.buffer offsets, UB, 256
.code aiv
    get_block_idx %block
    vector_dup.u32 offsets, 12
.for %i, 0, 4
    copy_gm_to_ubuf a, %x + (%block + %i) % 16 * N * 4, len_burst=N / 8
.if WAY != 1
    copy_gm_to_ubuf b, %sum + %i * N * 4, len_burst=N / 8
.else
    vector_dup.f32 b, 0.3, repeat=N / 64
.end
    pipe_barrier ALL
    vmuls.f32 b, b, 0.7, repeat=N / 64
    pipe_barrier V
    vadd.f32 a, a, b, repeat=N / 64
    pipe_barrier ALL
.if WAY == 2
    ld_ub.f32 %value, a + 40
    st_ub.f32 %value, a + 12
    st_dev.f32 %value, %sum + %block * 4
    pipe_barrier ALL
    vgather.b32 b, offsets, a
    pipe_barrier V
    vadd.f32 a, a, b
    pipe_barrier ALL
.end
    copy_ubuf_to_gm %each + %block * N * 4, a, len_burst=N / 8
.if WAY == 1
    set_atomic.f32
    copy_ubuf_to_gm %sum + %i * N * 4, a, len_burst=N / 8
    set_atomic_none
.else
.if (WAY != 3) | (%block % 9 == 8)
    copy_ubuf_to_gm %sum + %i * N * 4, a, len_burst=N / 8
.end
.end
    pipe_barrier ALL
.end

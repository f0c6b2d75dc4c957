; c = a x b in f16 on the cube cores, with two slots in each of L1, L0A and L0B.
;
;     ascsim run examples/matmul.s -D M=2048 -D K=2048 -D N=2048 --blocks 24
.kernel matmul
.set M, 256                     ; a multiple of TM
.set K, 256                     ; of TK
.set N, 512                     ; of TN
.set TM, 128
.set TK, 64
.set TN, 256

.param a, f16[M, K]
.param b, f16[K, N]
.param c, f16[M, N]
.blocks 4

.set A_BYTES, TM * TK * 2
.set B_BYTES, TK * TN * 2
.buffer a1, L1, 2 * A_BYTES
.buffer b1, L1, 2 * B_BYTES
.buffer a0, L0A, 2 * A_BYTES
.buffer b0, L0B, 2 * B_BYTES
.buffer sum, L0C, TM * TN * 4

.code aic
    get_block_idx %block
    get_block_num %blocks
    set_nd_para 1
.for %slot, 0, 2                ; every slot starts free
    set_flag MTE1, MTE2, %slot
    set_flag M, MTE1, %slot
.end
    set_flag FIX, M

.for %tile, %block, M / TM * (N / TN), %blocks
    %row = %tile / (N / TN) * TM
    %column = %tile % (N / TN) * TN
    wait_flag FIX, M
.for %k, 0, K, TK
    %slot = %k / TK % 2
    %a_at = %slot * A_BYTES
    %b_at = %slot * B_BYTES

    ; GM to L1, from row-major to NZ
    wait_flag MTE1, MTE2, %slot
    copy_gm_to_cbuf_multi_nd2nz.b16 a1 + %a_at, %a + (%row * K + %k) * 2, n=TM, d=TK, src_d=K, dst_c0_stride=TM
    copy_gm_to_cbuf_multi_nd2nz.b16 b1 + %b_at, %b + (%k * N + %column) * 2, n=TK, d=TN, src_d=N, dst_c0_stride=TK
    flag_pair MTE2, MTE1, %slot

    ; L1 to L0A as Zz and to L0B as Zn, a row of fractals at a time
    wait_flag M, MTE1, %slot
.for %i, 0, TM / 16
    load_cbuf_to_ca.b16 a0 + %a_at + %i * TK * 32, a1 + %a_at, start=%i, repeat=TK / 16, src_stride=TM / 16
.end
.for %i, 0, TK / 16
    load_cbuf_to_cb.b16 b0 + %b_at + %i * TN * 32, b1 + %b_at, start=%i, repeat=TN / 16, src_stride=TK / 16, transpose=1
.end
    set_flag MTE1, MTE2, %slot
    flag_pair MTE1, M, %slot

    mad.f32.f16 sum, a0 + %a_at, b0 + %b_at, m=TM, k=TK, n=TN, init=%k == 0
    set_flag M, MTE1, %slot
.end
    flag_pair M, FIX
    copy_matrix_cc_to_gm.f16.f32 %c + (%row * N + %column) * 2, sum, n=TN, m=TM, dst_stride=N, src_stride=TM, quant=f322f16, nz2nd=1
    set_flag FIX, M
.end

.for %slot, 0, 2
    wait_flag MTE1, MTE2, %slot
    wait_flag M, MTE1, %slot
.end
    wait_flag FIX, M

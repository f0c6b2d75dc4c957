; B has two slots in L1 and the bias one, but the bias is loaded under the flags of B.
.set GOOD, 0
.param g, f32[1024]
.param h, f32[1024]
.buffer b1, L1, 1024
.buffer bias1, L1, 64
.buffer b0, L0B, 1024
.buffer table, BT, 128
.code aic
    set_flag MTE1, MTE2, 0
    set_flag MTE1, MTE2, 1
.if GOOD
    set_flag MTE1, MTE2, 2
.end
.for %i, 0, 2
    %slot = %i % 2
    wait_flag MTE1, MTE2, %slot
    copy_gm_to_cbuf b1 + %slot * 512, %g, len_burst=16
.if GOOD
    wait_flag MTE1, MTE2, 2
.end
    pipe_barrier MTE2
    copy_gm_to_cbuf bias1, %h, len_burst=2
    flag_pair MTE2, MTE1, %slot
    load_cbuf_to_cb.b16 b0 + %slot * 512, b1 + %slot * 512
    copy_cbuf_to_bt table + %slot * 64, bias1, len_burst=1
.if GOOD
    set_flag MTE1, MTE2, 2
.end
    set_flag MTE1, MTE2, %slot
.end
    wait_flag MTE1, MTE2, 0
    wait_flag MTE1, MTE2, 1
.if GOOD
    wait_flag MTE1, MTE2, 2
.end

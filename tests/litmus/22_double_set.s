; A flag is one bit. A barrier between the sets and the waits then hangs.
.set GOOD, 0
.set BARRIER, 0
.code aiv
    set_flag MTE2, V, 0
    set_flag MTE2, V, GOOD
.if BARRIER
    pipe_barrier ALL
.end
    wait_flag MTE2, V, 0
    wait_flag MTE2, V, GOOD

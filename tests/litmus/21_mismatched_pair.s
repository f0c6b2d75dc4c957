; The set and the wait name different flags.
.set GOOD, 0
.code aiv
    set_flag MTE2, V, 0
.if GOOD
    wait_flag MTE2, V, 0
.else
    wait_flag MTE2, V, 1
.end

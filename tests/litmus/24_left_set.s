; A flag that is left set survives into the next kernel.
.set GOOD, 0
.code aiv
    set_flag V, MTE3
.if GOOD
    wait_flag V, MTE3
.end

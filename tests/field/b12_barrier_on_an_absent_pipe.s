; A vector core has no FIX pipe.
.set GOOD, 0
.code aiv
    pipe_barrier MTE2
    pipe_barrier MTE3
.if !GOOD
    pipe_barrier FIX
.end
    dsb

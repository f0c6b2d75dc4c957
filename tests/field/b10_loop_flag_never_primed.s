; The loop waits for two ids that its body sets, and only one is set before it.
.set GOOD, 0
.code aic
    set_flag M, MTE1, 2
.if GOOD
    set_flag M, MTE1, 3
.end
.for %k, 0, 4
    wait_flag M, MTE1, 2
    wait_flag M, MTE1, 3
    flag_pair MTE1, M
    set_flag M, MTE1, 2
    set_flag M, MTE1, 3
.end
    wait_flag M, MTE1, 2
    wait_flag M, MTE1, 3

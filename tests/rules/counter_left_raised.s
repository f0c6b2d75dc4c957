; A cross-core set that no wait takes.
.set GOOD, 0
.code aic
    ffts_cross_core_sync FIX, 2, 0
.code aiv
.if GOOD
    wait_flag_dev 0
.end

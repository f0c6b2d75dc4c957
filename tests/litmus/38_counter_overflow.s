; A counter holds 15.
.set GOOD, 0
.code aic
.for %i, 0, 16 - GOOD
    ffts_cross_core_sync FIX, 2, 0
.end
.code aiv
.for %i, 0, 16 - GOOD
    wait_flag_dev 0
.end

; It is open whether the first wait takes the signal of the cube core or of the vector cores.
.set GOOD, 0
.code aic
    ffts_cross_core_sync FIX, 2, 0
.code aiv
    ffts_cross_core_sync MTE3, 1, GOOD
    wait_flag_dev 0
    wait_flag_dev GOOD

; Each side signals only after its wait.
.set GOOD, 0
.kind mix_1_1
.code aic
    wait_flag_dev 0
    ffts_cross_core_sync FIX, 2, 1
.code aiv
.if GOOD
    ffts_cross_core_sync MTE3, 2, 0
.end
    wait_flag_dev 1
.if !GOOD
    ffts_cross_core_sync MTE3, 2, 0
.end

; An 8-slot FIFO returns a credit for every 4 pops. Of 10 credits 8 are used, and the teardown waits
; for 4.
.set GOOD, 0
.kind mix_1_1
.code aic
.for %push, 0, 40
.if (%push >= 8) & (%push % 4 == 0)
    wait_flag_dev 1
.end
    ffts_cross_core_sync FIX, 2, 0
.end
.for %credit, 0, 4 - 2 * GOOD
    wait_flag_dev 1
.end
.code aiv
.for %pop, 0, 40
    wait_flag_dev 0
.if %pop % 4 == 3
    ffts_cross_core_sync MTE2, 2, 1
.end
.end

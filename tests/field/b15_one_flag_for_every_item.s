; One id is set once for each of 32 items, with no flag back. The fix takes a new id every 15.
.set GOOD, 0
.code aic
.for %item, 0, 32
    wait_flag_dev GOOD * (%item / 15)
.end
.code aiv
.for %item, 0, 32
    ffts_cross_core_sync MTE3, 2, GOOD * (%item / 15)
.end

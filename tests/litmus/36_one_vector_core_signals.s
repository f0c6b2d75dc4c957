; A cube core needs a set from each of its vector cores.
.set GOOD, 0
.code aic
    wait_flag_dev 0
.code aiv
    get_subblockid %sub
.if GOOD | (%sub == 0)
    ffts_cross_core_sync MTE3, 2, 0
.end

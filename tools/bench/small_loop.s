; Many small copies, vector operations and flags on the same bytes: 11 pipe instructions a trip.
.set TRIPS, 1
.param x, f32[64]
.param y, f32[64]
.buffer a, UB, 256
.code aiv
.for %i, 0, TRIPS
    copy_gm_to_ubuf a, %x, len_burst=8
    flag_pair MTE2, V
    vadds.f32 a, a, 1.0
    flag_pair V, MTE3
    copy_ubuf_to_gm %y, a, len_burst=8
    flag_pair MTE3, MTE2
    flag_pair MTE3, V
.end

; The last tile is loaded with the full row count.
.set GOOD, 0
.buffer x, UB, 4096
.set ROWS, 10
.param g, f32[ROWS, 64]
.code aiv
.for %row, 0, ROWS, 4
.if GOOD
    min %count, 4, ROWS - %row
.else
    %count = 4
.end
    copy_gm_to_ubuf x + %row * 256, %g + %row * 256, n_burst=%count, len_burst=8
.end

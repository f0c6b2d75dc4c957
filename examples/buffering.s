; y = exp(x) * x, streamed through UB a tile at a time.
;
; With one buffer each for x and y, a tile is copied in, computed and copied out while the other
; pipes mostly wait. With two, the pipes work on neighbouring tiles at once. To see it:
;
;     ascsim run examples/buffering.s -D BUFFERS=1 --trace single-buffer.json
;     ascsim run examples/buffering.s -D BUFFERS=2 --trace double-buffer.json
;     ascsim view single-buffer.json double-buffer.json
.kernel buffering
.set BUFFERS, 2
.set TILE, 8192                 ; elements
.set TILES, 6
.set BYTES, TILE * 4

.param x, f32[TILES * TILE]
.param y, f32[TILES * TILE]
.blocks 1

.buffer xLocal, UB, BUFFERS * BYTES
.buffer yLocal, UB, BUFFERS * BYTES

.code aiv
.for %slot, 0, BUFFERS          ; every buffer starts free; its flags have its number
    set_flag V, MTE2, %slot
    set_flag MTE3, V, %slot
.end
.for %tile, 0, TILES
    %slot = %tile & (BUFFERS - 1)
    %in = xLocal + %slot * BYTES
    %out = yLocal + %slot * BYTES

    wait_flag V, MTE2, %slot
    copy_gm_to_ubuf %in, %x + %tile * BYTES, len_burst=BYTES / 32
    set_flag MTE2, V, %slot

    wait_flag MTE2, V, %slot
    wait_flag MTE3, V, %slot
    vexp.f32 %out, %in, repeat=TILE / 64
    pipe_barrier V
    vmul.f32 %out, %out, %in, repeat=TILE / 64
    set_flag V, MTE2, %slot
    set_flag V, MTE3, %slot

    wait_flag V, MTE3, %slot
    copy_ubuf_to_gm %y + %tile * BYTES, %out, len_burst=BYTES / 32
    set_flag MTE3, V, %slot
.end
.for %slot, 0, BUFFERS
    wait_flag V, MTE2, %slot
    wait_flag MTE3, V, %slot
.end

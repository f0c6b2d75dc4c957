; z = x + y on 8 vector cores, a tile at a time.
;
;     ascsim run examples/add.s            clean
;     ascsim run examples/add.s -D RACY    one flag is missing
.kernel add
.set RACY, 0
.set TILE, 1024                 ; elements
.set TILES, 4                   ; for each block
.set BYTES, TILE * 4

.param x, f32[8 * TILES * TILE]
.param y, f32[8 * TILES * TILE]
.param z, f32[8 * TILES * TILE]
.blocks 8

.buffer xLocal, UB, BYTES
.buffer yLocal, UB, BYTES
.buffer zLocal, UB, BYTES

.code aiv
    get_block_idx %block
    set_flag V, MTE2, 0         ; both sets of buffers start free
    set_flag MTE3, V, 0
.for %tile, 0, TILES
    %at = (%block * TILES + %tile) * BYTES

    wait_flag V, MTE2, 0
    copy_gm_to_ubuf xLocal, %x + %at, len_burst=BYTES / 32
    copy_gm_to_ubuf yLocal, %y + %at, len_burst=BYTES / 32
    flag_pair MTE2, V

    wait_flag MTE3, V, 0
    vadd.f32 zLocal, xLocal, yLocal, repeat=TILE / 64
    set_flag V, MTE2, 0
.if RACY
    pipe_barrier V
.else
    flag_pair V, MTE3
.end

    copy_ubuf_to_gm %z + %at, zLocal, len_burst=BYTES / 32
    set_flag MTE3, V, 0
.end
    wait_flag V, MTE2, 0
    wait_flag MTE3, V, 0

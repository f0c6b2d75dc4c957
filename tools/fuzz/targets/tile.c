/* tile.c - the tile IR: read, printed, and compiled through its language's passes and the
 * scheduler. It counts as --auto-schedule if the text ends in no line break. */
#include "frontends/tile/passes.h"
#include "frontends/tile/text.h"
#include "isa/container.h"
#include "tools/fuzz/fuzz.h"

#include <stdlib.h>

static void reprint(Pool *pool, Bytes text)
{
    static const TileOptions options;
    Text printed = {.pool = pool}, remarks = {.pool = pool};
    TileKernel *k = tile_parse(pool, text, "k.tile", &options, &remarks);
    tile_verify(k);
    tile_print(&printed, k);
}

void fuzz(Pool *pool, Bytes input)
{
    setenv("ASCSIM_Z3", "", false); /* it takes seconds, in code that is not ours */
    attempt(reprint, pool, input);
    TileOptions options = {.auto_schedule = input.len > 0 && input.at[input.len - 1] != '\n'};
    const Kernel *kernel = tile_compile(pool, input, "k.tile", &options, &(Text){.pool = pool});
    expect_no_failure();
    kernel_decode(pool, kernel_encode(pool, kernel), "kernel.bin");
}

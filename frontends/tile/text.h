/* text.h - the tile IR as text, which reads back as the same kernel. docs/tile-ir.md has the
 * grammar. */
#ifndef ASCSIM_FRONTENDS_TILE_TEXT_H
#define ASCSIM_FRONTENDS_TILE_TEXT_H

#include "frontends/tile/op.h"

/* `options` and `remarks` are kept for the passes. */
TileKernel *tile_parse(Pool *pool, Bytes text, const char *origin, const TileOptions *options,
                       Text *remarks);

void tile_print(Text *out, const TileKernel *k);

/* The infix operators, with those that bind more tightly at higher levels. */
typedef struct {
    const char *symbol;
    Opcode op;
    unsigned level;
    bool swaps; /* a > b is b < a */
} Infix;

extern const Infix infixes[]; /* ends with a row of zeros */

#endif

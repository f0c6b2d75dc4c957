/* tile.h - the tile-level front end: from the text that a Python language writes to a kernel.
 * docs/tile-ir.md describes the text. */
#ifndef ASCSIM_FRONTENDS_TILE_TILE_H
#define ASCSIM_FRONTENDS_TILE_TILE_H

#include "base/map.h"
#include "isa/kernel.h"

typedef struct {
    const Chip *chip;        /* used if it is of the kernel's family; may be NULL */
    bool auto_schedule;      /* discard the written sync, and schedule */
    bool quiet;              /* the scheduler makes no notes */
    const char *dump_passes; /* a directory for the IR after each pass, or NULL */
    Map *dumped;             /* how many kernels of each name are there; may be NULL */
} TileOptions;

/* `origin` names the text in messages. Notes for the user are added to `remarks`. */
Kernel *tile_compile(Pool *pool, Bytes text, const char *origin, const TileOptions *options,
                     Text *remarks);

#endif

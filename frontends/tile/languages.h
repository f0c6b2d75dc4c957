/* languages.h - what each source language adds to the tile IR: operations of its own, and the
 * passes of its real compiler. Under --auto-schedule those leave sync and addresses alone. */
#ifndef ASCSIM_FRONTENDS_TILE_LANGUAGES_H
#define ASCSIM_FRONTENDS_TILE_LANGUAGES_H

#include "frontends/tile/op.h"

typedef struct {
    const Family *family;        /* whose operations its passes write; NULL for any */
    const TileOp *const *tables; /* NULL if it has no operations of its own */
    void (*passes)(TileKernel *k);
} TileLanguage;

extern const TileLanguage tile_languages[LANGUAGES];

extern const TileOp *const tilelang_tables[], *const tl950_tables[], *const tbe_tables[];

void tilelang_passes(TileKernel *k);
void tl950_passes(TileKernel *k);
void pypto_passes(TileKernel *k);
void tbe_passes(TileKernel *k);

#endif

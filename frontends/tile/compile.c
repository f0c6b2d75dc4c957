/* compile.c - the way from text to kernel. */
#include "frontends/tile/languages.h"
#include "frontends/tile/lower.h"
#include "frontends/tile/passes.h"
#include "frontends/tile/schedule/schedule.h"
#include "frontends/tile/text.h"

const TileLanguage tile_languages[LANGUAGES] = {
    [LANGUAGE_TILELANG] = {&family_a2, tilelang_tables, tilelang_passes},
    [LANGUAGE_TILELANG_950] = {&family_950, tl950_tables, tl950_passes},
    [LANGUAGE_PYPTO] = {&family_950, NULL, pypto_passes},
    [LANGUAGE_TBE] = {&family_a2, tbe_tables, tbe_passes},
};

Kernel *tile_compile(Pool *pool, Bytes text, const char *origin, const TileOptions *options,
                     Text *remarks)
{
    Pool *scope = pool_new(pool);
    TileKernel *k = tile_parse(scope, text, origin, options, remarks);
    tile_pass_done(k, "Input");
    if (tile_languages[k->language].passes)
        tile_languages[k->language].passes(k);
    tile_add_scratch(k);
    if (tile_is_scheduled(k))
        tile_schedule(k);
    tile_place_buffers(k);
    tile_pass_done(k, "PlaceBuffers");
    Kernel *kernel = tile_lower(k, pool);
    pool_free(scope);
    return kernel;
}

/* scalar_cache.h - the scalar unit's data cache: which lines it may hold, and since when.
 * It keeps no values. races.h tells from the history where a real one could hide a write. */
#ifndef ASCSIM_SIM_SCALAR_CACHE_H
#define ASCSIM_SIM_SCALAR_CACHE_H

#include "sim/machine.h"

/* Enters a load or a store in the history line by line, and fills the lines that it misses. */
void scalar_cache_access(Core *core, RegionUse *gm, const Span *span, const Record *record);

/* The line that holds the span's first byte, or NULL. */
const Line *scalar_cache_line(const Core *core, const RegionUse *gm, const Span *span);

/* Each handles the instruction that the scalar unit is at. */
void scalar_dcci(Core *core);
void scalar_preload(Core *core);

/* The compiler's closing flush, or a finding for the stores that are lost without it. */
void scalar_cache_end(Core *core);
void scalar_cache_reset(Core *core);

#endif

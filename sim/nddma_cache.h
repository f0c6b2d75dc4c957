/* nddma_cache.h - the cache through which the 950's copy in several dimensions reads GM.
 *
 * No write reaches it, so a line that one copy has read is stale for the next unless nd_dma_dci
 * comes between. As with the scalar cache, values are not kept and no line is ever evicted. */
#ifndef ASCSIM_SIM_NDDMA_CACHE_H
#define ASCSIM_SIM_NDDMA_CACHE_H

#include "sim/machine.h"

/* For an nddma whose spans are those of the launch's footprint, and lie within their memories. */
void nddma_cache_read(Core *core, const Order *order, const Work *work);

void nddma_cache_reset(Core *core);

#endif

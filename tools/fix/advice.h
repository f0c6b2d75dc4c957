/* advice.h - `ascsim run --redundant-sync`: the savings of prune.h, as findings of a run. */
#ifndef ASCSIM_TOOLS_FIX_ADVICE_H
#define ASCSIM_TOOLS_FIX_ADVICE_H

#include "tools/options.h"
#include "traces/report.h"

/* Before the run: if advice is wanted, changes the options so that each launch is kept. */
void advice_prepare(Pool *pool, Options *options);

/* After it: if advice is wanted and the run is clean, prints the findings and adds them. */
void advice_give(const Options *options, Report *report);

#endif

/* timelines.h - what `ascsim run` does for --trace, --timeline and --csv. */
#ifndef ASCSIM_TOOLS_TIMELINES_H
#define ASCSIM_TOOLS_TIMELINES_H

#include "tools/options.h"
#include "traces/report.h"

/* Checks the options. Returns a directory for a session to record its launches in, or NULL if no
 * timeline is wanted. */
const char *timelines_prepare(Pool *pool, const Options *options);

/* `recordings` has a path for each launch of the report. */
void timelines_write(const Options *options, const Report *report, const Strings *recordings);

#endif

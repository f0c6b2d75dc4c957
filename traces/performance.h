/* performance.h - what holds a launch back, as lines of the summary and as JSON. */
#ifndef ASCSIM_TRACES_PERFORMANCE_H
#define ASCSIM_TRACES_PERFORMANCE_H

#include "traces/json.h"

/* For a launch that was timed. */
void print_performance(Text *out, const AscResult *result);

/* The members "mhz", "core_times" and "performance" of a launch's object. */
void performance_to_json(Pool *pool, const AscResult *result, json_t *launch);
void performance_from_json(Pool *pool, const json_t *launch, AscResult *result);

#endif

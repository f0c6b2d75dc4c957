/* csv.h - each core's busy times, under the column names of the profiler's PipeUtilization.csv. */
#ifndef ASCSIM_TRACES_CSV_H
#define ASCSIM_TRACES_CSV_H

#include "traces/report.h"

/* A row for each core of each launch. */
void print_csv(Text *out, const Report *report);

#endif

/* print.h - a report as text for a person. */
#ifndef ASCSIM_TRACES_PRINT_H
#define ASCSIM_TRACES_PRINT_H

#include "traces/report.h"

void print_finding(Text *out, const AscFinding *finding, bool colour);

/* The size and time of a launch, each pipe's busy time, and the sync that it never executed. */
void print_summary(Text *out, const AscResult *result);

/* The closing lines: why there is no verdict, or what it is. */
void print_verdict(Text *out, const Report *report, bool colour);

#endif

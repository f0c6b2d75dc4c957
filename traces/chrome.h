/* chrome.h - a timeline as Chrome trace JSON, for Perfetto, MindStudio Insight and `ascsim view`.
 * docs/timeline.md describes the format. */
#ifndef ASCSIM_TRACES_CHROME_H
#define ASCSIM_TRACES_CHROME_H

#include "traces/sink.h"
#include "traces/timeline.h"

enum { TRACE_FORMAT = 1 };

/* A slice's pid is its core's number, and its tid is pid * 1000 + the pipe's rank * 100 + lane. */
enum { TIDS_OF_A_CORE = 1000, TIDS_OF_A_PIPE = 100 };

void chrome_write(const Timeline *timeline, Sink *sink);

#endif

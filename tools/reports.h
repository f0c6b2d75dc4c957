/* reports.h - writes what --json, --sarif and --junit ask for. */
#ifndef ASCSIM_TOOLS_REPORTS_H
#define ASCSIM_TOOLS_REPORTS_H

#include "tools/options.h"
#include "traces/json.h"
#include "traces/junit.h"

/* Writes a file whole, or for "-" standard output. */
void write_output(const char *path, Bytes content);

/* `document` is for --json and `cases` for --junit; each is needed only if that was asked for. */
void write_reports(const Options *options, const Report *report, json_t *document,
                   const TestCases *cases);

/* How a run ends: with its timelines, its verdict and those reports. */
void conclude_run(const Options *options, const Report *report, const Strings *recordings);

#endif

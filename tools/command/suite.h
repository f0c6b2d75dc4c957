/* suite.h - the file that `ascsim test` reads, as docs/ci.md describes it, with its sweeps spelled
 * out into single cases. */
#ifndef ASCSIM_TOOLS_SUITE_H
#define ASCSIM_TOOLS_SUITE_H

#include "tools/options.h"
#include "traces/report.h"

/* A finding that a case must have. A field that is "" or 0 matches anything. */
typedef struct {
    const char *rule, *severity, *hazard, *memory, *buffer;
    uint32_t line;
} Wanted;

typedef struct {
    const char *group, *name;
    Strings words;  /* for `ascsim run`, in the suite's directory */
    double timeout; /* seconds, or negative */
    ExitStatus status;
    bool lists_findings; /* then it must have these, and no other error or warning */
    Vec(Wanted) findings;
} Case;

typedef Vec(Case) Cases;

Cases suite_read(Pool *pool, const char *path);

/* Adds the options of the command line that hold for every case. */
void add_case_options(Pool *pool, Strings *words, const Options *options);

/* Whether one of the report's errors is among the findings that the case lists. */
bool case_expects_error(const Case *c, const Report *report);

/* NULL if the run is as the case expects; otherwise how it is not. */
const char *case_mismatch(const Case *c, ExitStatus status, const Report *report);

#endif

/* report.h - the record of a run: its launches, its distinct findings and its verdict.
 * Text, JSON, SARIF and JUnit are printers over it. */
#ifndef ASCSIM_TRACES_REPORT_H
#define ASCSIM_TRACES_REPORT_H

#include "base/map.h"
#include "base/process.h"
#include "traces/policy.h"

/* The exit statuses of the command. */
typedef enum {
    STATUS_CLEAN,
    STATUS_ERRORS,
    STATUS_BAD_INPUT,
    STATUS_NO_VERDICT,
    STATUS_PROGRAM_FAILED,
} ExitStatus;

typedef struct {
    AscFinding finding;
    size_t launch;          /* where it was first seen */
    const char *suppressed; /* the reason, or NULL */
    bool in_source;         /* it is a comment that suppresses it */
    Vec(size_t) again;      /* the later launches that it was seen in */
} Entry;

typedef struct {
    Pool *pool;
    const Policy *policy; /* may be NULL */
    Vec(AscResult) launches;
    Vec(Entry) entries;
    Map entry_numbers;
    Strings reasons;     /* why there is no verdict */
    uint64_t max_cycles; /* or 0 */
    Outcome program;     /* of the user's own program, if there was one */
} Report;

typedef struct {
    size_t of[ASC_ERROR + 1], suppressed;
} Tally;

Report *report_new(Pool *pool, const Policy *policy);

/* Each launch added from now on that takes more cycles gets a too-slow error. 0 is no limit. */
void report_limit_cycles(Report *report, uint64_t max_cycles);

/* The report refers to what the result or the finding points to, and copies none of it. */
void report_add_launch(Report *report, const AscResult *result);
void report_add_finding(Report *report, const AscFinding *finding, size_t launch);
void report_add_reason(Report *report, const char *reason);

bool entry_seen_in(const Entry *entry, size_t launch);

Tally report_tally(const Report *report);
ExitStatus report_status(const Report *report);
const char *report_verdict(const Report *report); /* clean, errors or incomplete */

/* The user's line that a site is at, or that a finding is filed under; NULL if there is none. */
const AscFrame *site_frame(const AscSite *site);
const AscFrame *finding_frame(const AscFinding *finding);

#endif

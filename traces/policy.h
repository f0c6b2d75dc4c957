/* policy.h - what a project makes of a finding: another severity, or a suppression with a reason.
 */
#ifndef ASCSIM_TRACES_POLICY_H
#define ASCSIM_TRACES_POLICY_H

#include "base/text.h"
#include "base/vec.h"
#include "sim/ascsim.h"
#include "sim/rules.h"

#define SEVERITY_WORDS "note warning error off"

typedef struct {
    Rule rule;
    const char *file; /* a pattern */
    uint32_t line;    /* or 0 for any */
    const char *reason;
} Suppression;

typedef struct {
    bool werror;
    uint8_t severity[RULE_COUNT]; /* 0, or 1 + a position in SEVERITY_WORDS */
    Vec(Suppression) suppressions;
} Policy;

const char *severity_name(AscSeverity severity);

/* RULE=LEVEL */
void policy_set_severity(Policy *policy, const char *setting);

void policy_read_suppressions(Policy *policy, Pool *pool, const char *path);

/* Adjusts the finding's severity. Returns the reason if it is suppressed, and otherwise NULL. */
const char *policy_apply(const Policy *policy, Pool *pool, AscFinding *finding, bool *in_source);

#endif

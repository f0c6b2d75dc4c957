/* junit.h - verdicts as JUnit XML. */
#ifndef ASCSIM_TRACES_JUNIT_H
#define ASCSIM_TRACES_JUNIT_H

#include "traces/report.h"

typedef struct {
    const char *group, *name;
    double seconds;
    enum { CASE_PASSED, CASE_FAILED, CASE_NO_VERDICT } outcome;
    const char *type, *message; /* unless it passed */
    const char *output;
} TestCase;

typedef Vec(TestCase) TestCases;

void print_junit(Text *out, const char *suite, const TestCases *cases, size_t suppressed);

/* A case for each launch, and one more if the run as a whole went wrong. */
TestCases report_test_cases(const Report *report, const char *input);

#endif

/* checker.h - the side under test: ascsim's own opinion of a kernel's stored launch. */
#ifndef ASCSIM_TESTS_MODEL_CHECKER_H
#define ASCSIM_TESTS_MODEL_CHECKER_H

#include "tests/model/rules.h"

typedef struct {
    const AscResult *result;
    Bytes gm; /* every tensor after the launch */
} Checked;

/* Launches on a fresh device. */
Checked check_kernel(Pool *pool, const Kernel *kernel, AscOptions options);

bool same_gm(const Checked *a, const Checked *b);

/* Whether there is a finding of at least this severity whose rule starts with `prefix`. */
bool reports(const AscResult *result, const char *prefix, AscSeverity least);

/* A line for each finding and for each of its sites. */
const char *findings_text(Pool *pool, const AscResult *result);

/* How the findings differ from a model's verdict, or NULL if they agree. */
const char *disagreement(Pool *pool, const Trace *trace, const Verdict *verdict,
                         const AscResult *result);

#endif

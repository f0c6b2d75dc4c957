/* sarif.h - findings as SARIF 2.1.0, within the limits of GitHub code scanning. */
#ifndef ASCSIM_TRACES_SARIF_H
#define ASCSIM_TRACES_SARIF_H

#include "traces/report.h"

/* Paths are written relative to the repository that holds the current directory. A finding with no
 * place of its own is filed under `input`. Suppressed findings are only counted, because GitHub
 * would show them as alerts. */
void print_sarif(Text *out, const Report *report, const char *input);

#endif

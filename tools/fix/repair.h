/* repair.h - mends one finding at a time, and keeps the remedy whose trial turns out fastest. */
#ifndef ASCSIM_TOOLS_FIX_REPAIR_H
#define ASCSIM_TOOLS_FIX_REPAIR_H

#include "tools/fix/trial.h"

/* Whether sync within a core could mend a finding of this rule. */
bool is_repairable(const char *rule);

/* Returns the trial of the best draft that it comes to, which may still have errors. The given one
 * is left as it is. */
Trial *repair(Court *court, Trial *trial);

#endif

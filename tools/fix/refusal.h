/* refusal.h - says why `ascsim fix` has no repair to offer. */
#ifndef ASCSIM_TOOLS_FIX_REFUSAL_H
#define ASCSIM_TOOLS_FIX_REFUSAL_H

#include "tools/fix/trial.h"

/* `failed` is the trial of the best draft. Its errors are shown as `original` has them, since those
 * are about the user's own files. */
void explain_refusal(Pool *pool, const Report *original, const Trial *failed);

#endif

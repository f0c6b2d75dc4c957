/* handover.h - gives the user a proved draft. Nothing else in `ascsim fix` writes to their files.
 */
#ifndef ASCSIM_TOOLS_FIX_HANDOVER_H
#define ASCSIM_TOOLS_FIX_HANDOVER_H

#include "tools/fix/draft.h"
#include "tools/options.h"

/* As a diff on standard output, as the file of -o, or in place. */
void hand_over(Pool *pool, const Options *options, Draft *original, const Draft *draft);

#endif

/* prune.h - finds sync that other sync implies, and barriers on all pipes that flags could replace.
 *
 * Each saving is tried on the compiled kernels, on top of those before it, in every launch. So they
 * hold together, and for those launches alone. */
#ifndef ASCSIM_TOOLS_FIX_PRUNE_H
#define ASCSIM_TOOLS_FIX_PRUNE_H

#include "tools/fix/trial.h"

typedef struct {
    Edits edits; /* of the trials' draft */
    AscFinding finding;
} Saving;

typedef Vec(Saving) Savings;

/* The trials are clean ones of one draft. `only`, unless NULL, says which statements may go. */
Savings find_savings(Pool *pool, const Trials *trials,
                     bool (*only)(void *context, const Statement *statement), void *context);

/* Such as "the launch of add on 8 blocks of a 910B1". */
const char *name_launches(Pool *pool, const Trials *trials);

#endif

/* spelling.h - patterns for how a language writes sync. */
#ifndef ASCSIM_ISA_SPELLING_H
#define ASCSIM_ISA_SPELLING_H

#include "base/text.h"
#include "isa/types.h"

/* $P and $Q stand for the pipes, $p and $q for the same in lower case, and $m for the number. */
const char *pipes_spelled(Pool *pool, const char *pattern, Pipe p, Pipe q, unsigned number);

#endif

/* diff.h - the difference of two texts, as patch and git apply read it. */
#ifndef ASCSIM_TOOLS_FIX_DIFF_H
#define ASCSIM_TOOLS_FIX_DIFF_H

#include "base/text.h"

typedef struct {
    char mark;  /* ' ', '-' or '+' */
    Bytes text; /* with its line break, if it has one */
} DiffLine;

typedef Vec(DiffLine) Diff;

/* Every line of both, with as few changes as there can be. */
Diff diff_of(Pool *pool, Bytes old, Bytes new);

/* Adds nothing if there is no change. */
void diff_print(Text *out, const char *path, const Diff *diff);

#endif

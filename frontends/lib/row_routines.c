/* row_routines.c - the row-wise calls of the high-level API. */
#include "frontends/lib/routines.h"

const Routine row_routines[] = {
    {0},
};

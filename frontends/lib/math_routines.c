/* math_routines.c - the element-wise calls of the high-level API. */
#include "frontends/lib/routines.h"

const Routine math_routines[] = {
    {0},
};

/* routines.h - the library routines by name, which is how the headers of Ascend C's high-level API
 * call them: see ascsim::routine in prelude.h. */
#ifndef ASCSIM_FRONTENDS_LIB_ROUTINES_H
#define ASCSIM_FRONTENDS_LIB_ROUTINES_H

#include "frontends/lib/coder.h"

typedef struct {
    Coder *c;
    DType type, from;
    const Operand *args; /* signed integers have their sign extended, and floats are their bits */
    int variant;         /* of the row */
} RoutineCall;

typedef struct {
    const char *name;
    unsigned operands;
    void (*write)(const RoutineCall *call);
    int variant; /* tells apart the rows that share a function */
} Routine;

/* Each ends with a row that has no name. */
extern const Routine math_routines[], row_routines[];

/* NULL if there is none. */
const Routine *routine_named(const char *name);

/* Writes it at the builder's position, for a vector core. */
void routine_write(Pool *pool, Builder *b, const Routine *routine, DType type, DType from,
                   const Operand *args);

#endif

#include "frontends/lib/routines.h"

#include <string.h>

const Routine *routine_named(const char *name)
{
    const Routine *const tables[] = {math_routines, row_routines};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Routine *routine = tables[i]; routine->name; routine++)
            if (strcmp(routine->name, name) == 0)
                return routine;
    return NULL;
}

void routine_write(Pool *pool, Builder *b, const Routine *routine, DType type, DType from,
                   const Operand *args)
{
    Coder *c = coder_new(pool, b);
    for (unsigned i = 0; i < routine->operands; i++)
        code_pin(c, args[i]);
    routine->write(&(RoutineCall){c, type, from, args, routine->variant});
}

/* math_routines.h - what the rows of math_routines share. */
#ifndef ASCSIM_FRONTENDS_LIB_MATH_ROUTINES_H
#define ASCSIM_FRONTENDS_LIB_MATH_ROUTINES_H

#include "frontends/lib/evaluate.h"
#include "frontends/lib/routines.h"

/* In registers, if the chip has them. */
Formula *formula_for(Coder *c);

/* A source takes two operands: a constant with its type and how it is passed, and then its address
 * or its bits. BY_ELEMENT is the first element of a tensor, standing for a scalar. */
typedef enum { ABSENT, BY_VALUE, BY_TENSOR, BY_ELEMENT } Passing;

typedef struct {
    DType type;
    Passing passing;
    Operand value;
} Argument;

Argument argument_at(const Operand *args);

/* rescale.c: x * scale + offset if the variant is true, else (x + offset) * scale. */
enum { RESCALING_OPERANDS = 15 };
void write_rescaling(const RoutineCall *call);

/* philox.c */
enum { PHILOX_OPERANDS = 11 };
void write_philox(const RoutineCall *call);

#endif

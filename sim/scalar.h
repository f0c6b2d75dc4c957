/* scalar.h - the interpreter of the scalar unit. */
#ifndef ASCSIM_SIM_SCALAR_H
#define ASCSIM_SIM_SCALAR_H

#include "sim/machine.h"

/* Runs until the core blocks or ends, or has executed about `count` more instructions. */
void scalar_run(Core *core, uint64_t count);

#endif

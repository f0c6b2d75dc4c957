/* scalar.h - the interpreter of the scalar unit. */
#ifndef ASCSIM_SIM_SCALAR_H
#define ASCSIM_SIM_SCALAR_H

#include "sim/machine.h"

/* Runs until the core blocks or ends, or has executed about `count` more instructions. */
void scalar_run(Core *core, uint64_t count);

/* Runs quick steps until it meets another kind, or jumps after about `count`. Returns how many. */
uint64_t scalar_run_quick(Core *core, uint64_t count);

#endif

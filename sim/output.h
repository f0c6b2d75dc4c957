/* output.h - what a kernel prints. Each core gathers its own text, so lines do not interleave. */
#ifndef ASCSIM_SIM_OUTPUT_H
#define ASCSIM_SIM_OUTPUT_H

#include "sim/machine.h"

/* Carries out the print at `pc`. Operand i is values[slots[i]]. */
void output_print(Core *core, uint32_t pc, const uint64_t *values, const uint32_t *slots);

/* Carries out the dump at `pc`, where the scalar unit has stayed since. */
void output_dump(Core *core, uint32_t pc);

/* All that was printed, in the order of the cores. */
const char *output_text(const Launch *launch, Pool *pool);

#endif

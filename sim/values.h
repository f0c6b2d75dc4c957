/* values.h - --no-values: computing only what the scalar unit turns out to need.
 *
 * A launch first skips every effect, and marks what it would have written. When a scalar load, or
 * an instruction known to be needed, reads such bytes, their writer becomes needed too and the
 * launch starts again. That mostly happens in the first trip of a loop, so it costs little. */
#ifndef ASCSIM_SIM_VALUES_H
#define ASCSIM_SIM_VALUES_H

#include "sim/machine.h"

/* Lasts through all attempts at one launch. */
typedef struct Values Values;

Values *values_new(Pool *pool, AscDevice *device, const Kernel *kernel);

bool values_needed(const Values *values, Place place);

/* The instruction was skipped and must not be. Ends the attempt (base/error.h). */
_Noreturn void values_require(Values *values, Place place);

/* A needed read met bytes of GM that this launch has not written. */
void values_check_input(const Launch *launch, const RegionUse *gm, Place place);

/* Call before a launch writes to GM, whether it skips the effect or not. */
void values_before_write(Values *values, Region *region, bool skipped);

/* Whether the attempt ended for lack of a value. */
bool values_were_missing(const Values *values);

/* Puts the device back as it was before the launch. */
void values_undo(Values *values);

#endif

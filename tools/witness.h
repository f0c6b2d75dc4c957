/* witness.h - shows what a race does: runs its launch again with the two accesses the other way
 * round, and compares what is left in GM. */
#ifndef ASCSIM_TOOLS_WITNESS_H
#define ASCSIM_TOOLS_WITNESS_H

#include "sim/device.h"

/* As device_launch, with a witness for each race. The device gets the values of the ordinary run.
 * An observer sees the timing of the first witness that does damage, or else of the first. */
AscResult *launch_with_witnesses(Pool *pool, AscDevice *device, const Kernel *kernel,
                                 uint32_t blocks, const void *const *args,
                                 const AscOptions *options);

#endif

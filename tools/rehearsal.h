/* rehearsal.h - runs a kernel on a copy of a device's memory, to compare it with another. */
#ifndef ASCSIM_TOOLS_REHEARSAL_H
#define ASCSIM_TOOLS_REHEARSAL_H

#include "isa/kernel.h"
#include "sim/ascsim.h"

AscDevice *device_copy(Pool *pool, const AscDevice *device);

/* The device is left as it is. The result lives in `pool`. */
const AscResult *rehearse(Pool *pool, const AscDevice *device, const Kernel *kernel,
                          uint32_t blocks, const void *const *args, const AscOptions *options);

/* Adds a line on the cycles of a kernel as it was written and as it was scheduled. */
void print_gain(Text *out, const AscResult *written, const AscResult *scheduled);

#endif

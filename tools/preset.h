/* preset.h - puts a kernel's default launch on a device. */
#ifndef ASCSIM_TOOLS_PRESET_H
#define ASCSIM_TOOLS_PRESET_H

#include "isa/kernel.h"
#include "sim/ascsim.h"

/* Makes the tensors, and memory for pointers that have none. Returns the arguments. */
const void *const *preset_load(Pool *pool, const Kernel *kernel, AscDevice *device);

#endif

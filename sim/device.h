/* device.h - what lasts from one launch to the next. */
#ifndef ASCSIM_SIM_DEVICE_H
#define ASCSIM_SIM_DEVICE_H

#include "memory/gm.h"
#include "pipes/effects.h"
#include "sim/ascsim.h"

struct AscDevice {
    Pool *pool;
    const Chip *chip;
    Gm gm;
    Workspace *workspace;
    Modes *leftovers[CORE_KINDS]; /* as the last block left them on each physical core */
};

/* These fail (base/error.h) where their twins in ascsim.h return a status. */
AscDevice *device_new(Pool *pool, const Chip *chip);
Kernel *kernel_parse(Pool *pool, Bytes file, const char *name);
AscResult *device_launch(Pool *pool, AscDevice *device, const Kernel *kernel, uint32_t blocks,
                         const void *const *args, const AscOptions *options);

#endif

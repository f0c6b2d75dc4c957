/* whereabouts.h - where the pipes of a launch stand, for a user who has interrupted it. */
#ifndef ASCSIM_SIM_WHEREABOUTS_H
#define ASCSIM_SIM_WHEREABOUTS_H

#include "sim/machine.h"

/* Lines that each start with a line break. They last as long as the launch. */
const char *whereabouts(const Launch *launch);

#endif

/* deadlock.h - explains why no core can go on: who waits for what, and who should have given it. */
#ifndef ASCSIM_SIM_DEADLOCK_H
#define ASCSIM_SIM_DEADLOCK_H

#include "sim/machine.h"

/* Returns true if it also freed a pipe, so that the rest of the kernel can be checked. */
bool deadlock_report(Launch *launch);

#endif

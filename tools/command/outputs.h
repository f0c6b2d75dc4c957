/* outputs.h - --out and --expect. */
#ifndef ASCSIM_TOOLS_OUTPUTS_H
#define ASCSIM_TOOLS_OUTPUTS_H

#include "tools/session.h"

typedef struct Outputs Outputs;

/* Reads the options and the expected tensors, so that a mistake in them shows before the launch.
 * A pointer that has no size takes that of what it is compared with. */
Outputs *outputs_prepare(Pool *pool, Kernel *kernel, const Options *options);

/* Compares and writes, after the launch. */
void outputs_finish(const Outputs *outputs, Session *session, const void *const *args);

#endif

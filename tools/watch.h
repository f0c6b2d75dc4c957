/* watch.h - a launch as its user sees it: progress on a terminal, and Ctrl-C. */
#ifndef ASCSIM_TOOLS_WATCH_H
#define ASCSIM_TOOLS_WATCH_H

#include "base/pool.h"
#include "sim/ascsim.h"

/* Gives the launch a watcher until the pool is freed. Meanwhile SIGINT only ends the launch. */
void watch_launch(Pool *pool, const char *kernel, bool shows_progress, AscOptions *options);

/* Whether a launch has been ended so. The signal is then the caller's to pass on. */
bool watch_was_interrupted(void);

#endif

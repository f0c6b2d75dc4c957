/* toolchain.h - the programs that the front end runs, and running them side by side. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_TOOLCHAIN_H
#define ASCSIM_FRONTENDS_ASCENDC_TOOLCHAIN_H

#include "frontends/ascendc/ascendc.h"

/* Each fails with what to install if it is missing. */
const char *toolchain_clang(Pool *pool);
const char *toolchain_part(Pool *pool, const AscendcJob *job, const char *path_in_home);

typedef struct Tool Tool;

/* Both of its outputs go to the log file. If it still runs when the pool is freed, it is ended. */
Tool *tool_start(Pool *pool, Strings argv, const char *log_path);

/* Waits, and returns the exit status with the log. Fails if the program crashed. */
int tool_finish(Tool *tool, const char **log);

#endif

/* toolchain.h - the programs that the front end runs, and running them side by side. */
#ifndef ASCSIM_FRONTENDS_ASCENDC_TOOLCHAIN_H
#define ASCSIM_FRONTENDS_ASCENDC_TOOLCHAIN_H

#include "frontends/ascendc/ascendc.h"

/* Each fails with what to install if it is missing. */
const char *toolchain_clang(Pool *pool);
const char *toolchain_part(Pool *pool, const AscendcJob *job, const char *path_in_home);
const char *toolchain_host_library(Pool *pool, const AscendcJob *job); /* an absolute path */

/* Whether the host library takes the place of the one that -l gives this name. */
bool toolchain_stands_in_for(Pool *pool, const AscendcJob *job, const char *library);

/* Where the vendor's other names for headers are sought, after the user's directories. */
Strings toolchain_aliases(Pool *pool, const AscendcJob *job);

/* Shows each of our headers to `accepts` until that is true, and returns whether it was. */
bool toolchain_find_header(Pool *pool, const AscendcJob *job,
                           bool (*accepts)(void *context, const char *path), void *context);

typedef struct Tool Tool;

/* Both of its outputs go to the log file. If it still runs when the pool is freed, it is ended. */
Tool *tool_start(Pool *pool, Strings argv, const char *log_path);

/* Waits, and returns the exit status with the log. Fails if the program crashed. */
int tool_finish(Tool *tool, const char **log);

#endif

/* commands.h - the subcommands of ascsim, and what they share. Each may fail (base/error.h). */
#ifndef ASCSIM_TOOLS_COMMANDS_H
#define ASCSIM_TOOLS_COMMANDS_H

#include "tools/options.h"
#include "traces/report.h"

ExitStatus command_run(Pool *pool, const Options *options);
ExitStatus command_build(Pool *pool, const Options *options);
ExitStatus command_dis(Pool *pool, const Options *options);

/* Writes a file whole, or for "-" standard output. */
void write_output(const char *path, Bytes content);

/* Whether a report goes to standard output, which must then carry nothing else. */
bool reports_to_stdout(const Options *options);

#endif

/* commands.h - the subcommands of ascsim. Each may fail (base/error.h). */
#ifndef ASCSIM_TOOLS_COMMANDS_H
#define ASCSIM_TOOLS_COMMANDS_H

#include "tools/options.h"
#include "traces/report.h"

ExitStatus command_run(Pool *pool, const Options *options);
ExitStatus command_build(Pool *pool, const Options *options);
ExitStatus command_dis(Pool *pool, const Options *options);
ExitStatus command_emit(Pool *pool, const Options *options);
ExitStatus command_fix(Pool *pool, const Options *options);
ExitStatus command_test(Pool *pool, const Options *options);
ExitStatus command_view(Pool *pool, const Options *options);
ExitStatus command_doctor(Pool *pool, const Options *options);

#endif

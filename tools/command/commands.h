/* commands.h - the subcommands of ascsim, and what they share. Each may fail (base/error.h). */
#ifndef ASCSIM_TOOLS_COMMANDS_H
#define ASCSIM_TOOLS_COMMANDS_H

#include "tools/options.h"
#include "traces/json.h"
#include "traces/junit.h"

ExitStatus command_run(Pool *pool, const Options *options);
ExitStatus command_build(Pool *pool, const Options *options);
ExitStatus command_dis(Pool *pool, const Options *options);
ExitStatus command_emit(Pool *pool, const Options *options);
ExitStatus command_fix(Pool *pool, const Options *options);
ExitStatus command_test(Pool *pool, const Options *options);
ExitStatus command_view(Pool *pool, const Options *options);
ExitStatus command_doctor(Pool *pool, const Options *options);

/* Writes a file whole, or for "-" standard output. */
void write_output(const char *path, Bytes content);

/* `document` is for --json and `cases` for --junit; each is needed only if that was asked for. */
void write_reports(const Options *options, const Report *report, json_t *document,
                   const TestCases *cases);

#endif

/* terminal.h - standard error, where the programs say all that is not their output. */
#ifndef ASCSIM_TOOLS_TERMINAL_H
#define ASCSIM_TOOLS_TERMINAL_H

#include "base/error.h"
#include "traces/report.h"

bool use_colour(void);
void say(const Text *text);
void say_and_clear(Text *text);

/* Adds the report's findings from `first` on, less those that are suppressed. */
void print_entries(Text *out, const Report *report, size_t first);

/* Says why the program ends, and returns the exit status for that. */
ExitStatus say_failure(const char *program, AscError *error);

#endif

/* process.h - other programs, started directly and never through a shell. */
#ifndef ASCSIM_BASE_PROCESS_H
#define ASCSIM_BASE_PROCESS_H

#include "base/text.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    Strings argv;                          /* argv[0] is looked up on PATH */
    Strings environment;                   /* NAME=VALUE, added to our own */
    const char *stdout_path, *stderr_path; /* files to create, or NULL to share ours */
    bool stdout_to_stderr;
    const char *directory; /* to run in, or NULL for ours */
    bool own_group;        /* to be killed with all that it starts; it gets no input */
} Command;

typedef struct {
    int status; /* the exit status, if no signal ended it */
    int signal;
} Outcome;

/* Adds each argument to a list of strings. */
#define strings_add(pool, list, ...) \
    strings_extend(pool, list, (const char *const[]){__VA_ARGS__, NULL})
void strings_extend(Pool *pool, Strings *list, const char *const *until_null);
void strings_append(Pool *pool, Strings *list, const Strings *more);

pid_t process_start(Pool *pool, const Command *command);
Outcome process_wait(pid_t child);
Outcome
process_outlast(pid_t child); /* as process_wait, but SIGINT is passed on and ends only it */
bool process_poll(pid_t child, Outcome *outcome); /* false while it runs */

/* Makes us the parent of whatever our children leave running. False if we have children already,
 * as `a > >(b)` gives us, which could not be told from those. */
bool process_adopt_orphans(void);
bool process_await_all(double seconds); /* false if some child is still running by then */

/* The path of an executable on PATH, or NULL. */
const char *process_find(Pool *pool, const char *name);

/* That this process may run on; at least 1. */
unsigned processor_count(void);

/* For timing other programs: seconds on a clock that never steps back. */
double wall_seconds(void);

#endif

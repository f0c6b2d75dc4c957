/* trial.h - compiles, runs and checks a draft, as an `ascsim run` of its own. That is the proof of
 * every repair. */
#ifndef ASCSIM_TOOLS_FIX_TRIAL_H
#define ASCSIM_TOOLS_FIX_TRIAL_H

#include "tools/fix/draft.h"
#include "tools/fix/mirror.h"
#include "traces/report.h"

/* One way to run the program: the command line's, or a case of a suite. */
typedef struct {
    const char *name;      /* of a case, or NULL */
    const char *directory; /* to run in */
    Strings words;         /* for `ascsim run` */
} Setup;

typedef struct {
    Pool *pool;
    const char *self; /* this executable */
    Vec(Setup) setups;
    Mirror *mirror;
    Strings shown; /* the files that have been put in the mirror */
} Court;

typedef struct {
    Pool *pool; /* its own; freeing it removes the launches too */
    Draft *draft;
    const Setup *setup;
    const Mirror *mirror; /* that it ran in, or NULL */
    ExitStatus status;
    Report *report;
    const char *log;  /* all that it printed */
    Strings launches; /* each as a kernel.bin */
} Trial;

typedef Vec(Trial *) Trials;

/* With `as_on_disk`, the draft must have no edits, and messages have the user's own paths. */
Trial *trial_run(Court *court, Draft *draft, const Setup *setup, bool as_on_disk);

/* The launches that --save has left in a directory, in order. */
Strings saved_launches(Pool *pool, const char *directory);

/* Whether a kernel has code from the file itself, rather than from its image in the mirror. */
bool trial_read_from_disk(const Trial *trial, const char *path);

uint64_t trial_cycles(const Trial *trial);

#endif

/* guest.h - runs a user's program, which has a session of its own, and collects its launches. */
#ifndef ASCSIM_TOOLS_GUEST_H
#define ASCSIM_TOOLS_GUEST_H

#include "tools/options.h"
#include "traces/report.h"

typedef struct {
    Report *report;
    const char *record; /* the directory of the recordings, or NULL */
    Strings recordings;
    const char *directory, *journal; /* a temporary one, and the file in it */
} Guest;

Guest *guest_new(Pool *pool, const Options *options, const char *record);

/* Makes the directory and the journal. */
void guest_prepare(Guest *guest);

/* Adds the arguments after -- to the command, and waits for it. */
void guest_run(Guest *guest, const Options *options, Command *command);

/* For when describes_launch() holds of a program. */
_Noreturn void refuse_launch_options(const char *name);

#endif

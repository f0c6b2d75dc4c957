/* session.h - the launches of one run: their device, options and report.
 *
 * A user's host program has a session of its own. It takes its options from ASCSIM_OPTIONS, prints
 * findings as they arise, and hands each result to the `ascsim run` that started it, if one did. */
#ifndef ASCSIM_TOOLS_SESSION_H
#define ASCSIM_TOOLS_SESSION_H

#include "isa/kernel.h"
#include "tools/options.h"
#include "traces/report.h"

typedef struct Session Session;

/* Each of these may fail (base/error.h). */
Session *session_new(Pool *pool, const Options *options);
Session *session_from_environment(Pool *pool);
AscDevice *session_device(const Session *session);
const Chip *session_chip(const Session *session);
Report *session_report(const Session *session);

/* The recording of each launch (traces/recording.h), if the options name a directory for them. */
const Strings *session_recordings(const Session *session);

/* Saves the launch if asked to, runs it, and prints and records what was found. */
AscEnding session_launch(Session *session, const Kernel *kernel, uint32_t blocks,
                         const void *const *args);

/* Prints and records a finding about the last launch. */
void session_add_finding(Session *session, const AscFinding *finding);

/* Records that the run can have no verdict, such as for an API that ascsim lacks. */
void session_give_up(Session *session, const char *reason);

/* Adds to the report what the session of a host program wrote to its journal, and to the list the
 * recordings that it made in `directory`. */
void journal_read(Report *report, const char *path, const char *directory, Strings *recordings);

/* Whether to use colour on standard error; and writes to it. */
bool use_colour(void);
void say(const Text *text);

#endif

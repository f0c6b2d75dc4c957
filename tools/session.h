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

/* Changes to the family's default chip, unless the chip is of that family already. Fails if --chip
 * names one of another; `who` is what needs the family. Each chip has a device of its own. */
void session_select_family(Session *session, const Family *family, const char *who);

/* Compiles tile IR for its family's chip, and prints the compiler's remarks. */
Kernel *session_compile(Session *session, Pool *pool, Bytes text, const char *origin);

/* For a program that has streams of its own, as Python has: what would have been printed. */
typedef struct {
    Text messages, output; /* for standard error and standard output */
    Text errors;           /* each error of the last launch, whether it is new or not */
    bool holds_findings;   /* they go to the journal's reader, and not into the messages */
} Transcript;

/* From now on nothing is printed, and only launches with news are kept whole in the report. */
void session_transcribe(Session *session, Transcript *transcript);

/* The recording of each launch (traces/recording.h), if the options name a directory for them. */
const Strings *session_recordings(const Session *session);

/* Saves the launch if asked to, runs it, and prints and records what was found. */
AscEnding session_launch(Session *session, const Kernel *kernel, uint32_t blocks,
                         const void *const *args);

/* Ctrl-C only ends a launch. A user's program has to get it too, after the launch is recorded. */
void session_pass_on_interrupt(const Session *session);

/* Prints and records a finding about the last launch. */
void session_add_finding(Session *session, const AscFinding *finding);

/* Records that the run can have no verdict, such as for an API that ascsim lacks. */
void session_give_up(Session *session, const char *reason);

#endif

/* journal.h - the file through which the processes of a user's program hand their launches to the
 * `ascsim run` that started it. */
#ifndef ASCSIM_TOOLS_JOURNAL_H
#define ASCSIM_TOOLS_JOURNAL_H

#include "traces/report.h"

void journal_begin_launch(Pool *pool, const char *path);

/* `recording` is the path of one that is whole, or NULL; so a crash loses only the launch in hand.
 * Findings that are held are left for the reader to print. */
void journal_end_launch(Pool *pool, const char *path, const AscResult *result,
                        const char *recording, bool holds_findings);

void journal_give_up(Pool *pool, const char *path, const char *reason);

/* The lowest number from `least` that no process of the run has claimed yet. */
size_t journal_claim_number(Pool *pool, const char *path, size_t least);

/* Adds the launches to the report, and to the list the recordings that were made in `directory`. */
void journal_read(Report *report, const char *path, const char *directory, Strings *recordings);

#endif

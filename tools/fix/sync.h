/* sync.h - the instructions that a repair adds, in a kernel and in each language's own spelling. */
#ifndef ASCSIM_TOOLS_FIX_SYNC_H
#define ASCSIM_TOOLS_FIX_SYNC_H

#include "isa/kernel.h"
#include "tools/fix/outline.h"

typedef enum {
    SYNC_NONE,
    SYNC_SET,
    SYNC_WAIT,
    SYNC_BARRIER, /* on `to` */
    SYNC_DRAIN,
    SYNC_FLUSH,   /* of the whole data cache */
    SYNC_MEM_BAR, /* in a vector function; `id` is one of the first three VfBarrier */
    SYNC_KINDS
} SyncKind;

typedef struct {
    SyncKind kind;
    Pipe from, to;
    unsigned id;
} Sync;

Insn sync_insn(Pool *pool, Sync sync);

/* One statement, in the manner of the code around another. NULL if the language has none for it. */
const char *sync_spelling(Pool *pool, Sync sync, Language language, const Statement *at);

/* A bit for each id below `count` that the text gives to a flag between these pipes, in code that
 * is not compiled too. */
unsigned flag_ids_written(Pool *pool, const Document *document, Pipe from, Pipe to, unsigned count);

/* Whether its text has that part. */
bool statement_has(const Statement *statement, const char *part);

/* Whether the statement's own text is flags, barriers or mutexes, or a macro of its file that is;
 * and not a call that has some. */
bool is_written_as_sync(const Statement *statement);

/* Whether the same goes for all of the function around it. The text decides, since a function may
 * do more with other template arguments than it did in this launch. */
bool is_in_wrapper(const Statement *statement);

/* Whether it is written inside one, where no flag or barrier can stand. */
bool is_in_vector_function(const Statement *statement);

/* The wait that goes with a set as it is written, or the set for a wait; NULL if it is neither. */
const char *sync_counterpart(Pool *pool, const Statement *statement);

#endif

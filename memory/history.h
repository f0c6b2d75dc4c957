/* history.h - who has touched each byte of one memory.
 *
 * Bytes with the same past form an interval, and intervals share their list of records, so cost
 * follows instructions and not bytes or elapsed time. What the records mean, and which of them a
 * new access supersedes, is for the caller to say. */
#ifndef ASCSIM_MEMORY_HISTORY_H
#define ASCSIM_MEMORY_HISTORY_H

#include "memory/runs.h"

/* One access. Records are compared as bytes, so this has no padding. */
typedef struct {
    uint64_t start;  /* of the whole access; left 0 by scalar ones, so that neighbours merge */
    uint32_t length; /* from its first byte to its last */
    uint32_t core, seq, pc;
    uint32_t flushed; /* of a cached store: when it was written back */
    uint32_t buffer;  /* the handle that it went through, or 0 */
    uint32_t origin;  /* of a write: where its undefined bytes came from, or 0 */
    uint32_t flags;
    uint32_t nth; /* among the tasks of its pipe */
    uint8_t kind, lane, atomic, age;
} Record;

typedef struct {
    const Record *at;
    size_t len;
} Records;

/* Stores the records of bytes whose past was `old` in `out`, which has room for one more, and
 * returns their number. It is not called again for further bytes with the same past. */
typedef size_t Transition(void *context, Records old, Range bytes, Record *out);

typedef struct History History;

History *history_new(Pool *pool, uint64_t size);
void history_clear(History *history);

/* A read is sure to meet the writes in its past, but not every other read. */
void history_update(History *history, const Span *span, Transition *transition, void *context);

/* The past of the byte at `offset`, and how far from there the same past reaches. */
Records history_at(const History *history, uint64_t offset, uint64_t *end);

#endif

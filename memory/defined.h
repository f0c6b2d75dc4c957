/* defined.h - which bytes of one memory hold a value that the program gave them.
 *
 * Two bits sum up each 32-byte block, which is all that most instructions need. The byte shadow is
 * touched only where a block is partly defined, or while undefined bytes flow through a task. */
#ifndef ASCSIM_MEMORY_DEFINED_H
#define ASCSIM_MEMORY_DEFINED_H

#include "memory/runs.h"

typedef struct {
    uint64_t *whole, *mixed; /* a bit for each block */
    uint8_t *shadow;         /* nonzero where a byte is undefined; current only in mixed blocks */
    uint64_t size;
    bool all; /* a short cut: every byte is known to be defined */
} Defined;

/* Everything starts undefined. */
void defined_init(Defined *defined, Pool *pool, uint64_t size);
void defined_forget(Defined *defined);
void defined_copy(Defined *to, const Defined *from); /* of the same size */

bool defined_all(const Defined *defined, const Span *span);
void defined_set(Defined *defined, const Span *span);

/* The first stretch of undefined bytes in the span; empty if there is none. */
Range defined_first_gap(const Defined *defined, const Span *span);

/* Brings the shadow of the span up to date; and after it has been changed, the summary. */
void defined_expose(Defined *defined, const Span *span);
void defined_absorb(Defined *defined, const Span *span);

#endif

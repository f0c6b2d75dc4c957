/* sort.h - sorting f16 and f32, largest first and stable. A record is a score and a u32 index. */
#ifndef ASCSIM_FRONTENDS_LIB_SORT_H
#define ASCSIM_FRONTENDS_LIB_SORT_H

#include "frontends/lib/vector.h"

enum {
    SORT_RUN = 32,
    RECORD_BYTES = 8,
    MAX_SORTED = 8192 + 4064, /* the last merge takes one list of at most 4095 beyond 8192 */
};

/* Each 32 scores and indices into records. */
void vec_sort_runs(Coder *c, DType type, Operand count, Operand dst, Operand src, Operand indices);

/* Two to four lists of at most 4095 records. The arrays have four entries, however many count. */
void vec_merge(Coder *c, DType type, Operand dst, Operand lists, const Operand *starts,
               const Operand *lengths);

/* Whole runs into one list, whose address is returned. `sorted` has room for two such lists, and
 * the second may hold the scores and indices. */
Operand vec_sort_records(Coder *c, DType type, Operand count, Operand sorted, Operand src,
                         Operand indices);

/* Writes pairs of a value and its index, both of the type, until `room` elements are filled or
 * the source, padded with -inf to whole runs, is used up. */
void vec_sort(Coder *c, DType type, Operand count, Operand dst, Operand room, Operand src,
              Scratch scratch);
int64_t sort_scratch(int64_t count);

#endif

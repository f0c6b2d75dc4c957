#include "frontends/lib/sort.h"

#include "frontends/lib/arrange.h"
#include "isa/number.h"

#include <math.h>

enum { LISTS = 4, LONGEST_RUN = 8192 };

static Operand record_at(Coder *c, Operand records, Operand index)
{
    return code_step(c, records, index, number(RECORD_BYTES));
}

void vec_sort_runs(Coder *c, DType type, Operand count, Operand dst, Operand src, Operand indices)
{
    Operand step = number((int64_t)MAX_REPEAT * SORT_RUN);
    CODE_FOR (c, at, number(0), count, step)
        EMIT(c->b, OP_vbitsort, type, record_at(c, dst, at.index),
             code_add(c, src, code_bytes(c, at.index, type)),
             code_add(c, indices, code_bytes(c, at.index, DT_U32)),
             code_ceil_div(c, code_share(c, at.index, count, step), SORT_RUN));
}

static void merge(Coder *c, DType type, Operand dst, Operand lists, const Operand *starts,
                  const Operand *lengths, Operand repeat)
{
    EMIT(c->b, OP_vmrgsort4, type, dst, starts[0], starts[1], starts[2], starts[3], lengths[0],
         lengths[1], lengths[2], lengths[3], repeat,
         code_sub(c, code_shl(c, number(1), lists), number(1)));
}

void vec_merge(Coder *c, DType type, Operand dst, Operand lists, const Operand *starts,
               const Operand *lengths)
{
    merge(c, type, dst, lists, starts, lengths, number(1));
}

/* Merges the first `count` records, which are sorted between the cuts. */
static void merge_cut(Coder *c, DType type, Operand dst, Operand src, Operand count,
                      const int64_t *cuts, Operand repeat)
{
    Operand starts[LISTS], lengths[LISTS], lists = number(0);
    for (unsigned i = 0; i < LISTS; i++) {
        Operand start = code_min(c, number(cuts[i]), count);
        starts[i] = record_at(c, src, start);
        lengths[i] = code_sub(c, code_min(c, number(cuts[i + 1]), count), start);
        lists = code_add(c, lists, code_lt(c, start, count));
    }
    CODE_IF (c, code_lt(c, number(1), lists))
        merge(c, type, dst, lists, starts, lengths, repeat);
    CODE_IF (c, code_eq(c, lists, number(1)))
        vec_copy(c, DT_U64, one_row(count), row_at(dst), row_at(src));
}

/* Each four runs into one. The longest is more than a list may hold, so it counts as three. */
static void merge_runs(Coder *c, DType type, Operand dst, Operand src, Operand count, int64_t run)
{
    if (run == LONGEST_RUN) {
        merge_cut(c, type, dst, src, count, (int64_t[]){0, run / 3, 2 * run / 3, run, MAX_SORTED},
                  number(1));
        return;
    }
    const int64_t cuts[] = {0, run, 2 * run, 3 * run, LISTS * run};
    Operand group = number(cuts[LISTS]), groups = code_div(c, count, group);
    Operand done = code_mul(c, groups, group);
    CODE_IF (c, groups)
        merge_cut(c, type, dst, src, group, cuts, groups);
    merge_cut(c, type, record_at(c, dst, done), record_at(c, src, done), code_sub(c, count, done),
              cuts, number(1));
}

Operand vec_sort_records(Coder *c, DType type, Operand count, Operand sorted, Operand src,
                         Operand indices)
{
    Operand spare = record_at(c, sorted, count);
    vec_sort_runs(c, type, count, sorted, src, indices);
    vec_order(c);
    for (int64_t run = SORT_RUN; run <= LONGEST_RUN; run *= LISTS) {
        Operand goes_on = code_lt(c, number(run), count), merged = spare;
        CODE_IF (c, goes_on) {
            merge_runs(c, type, merged, sorted, count, run);
            vec_order(c);
        }
        spare = code_select(c, goes_on, sorted, spare);
        sorted = code_select(c, goes_on, merged, sorted);
    }
    return sorted;
}

int64_t sort_scratch(int64_t count)
{
    return 2 * RECORD_BYTES * (int64_t)round_up((uint64_t)count, SORT_RUN);
}

/* All is done in f32, so that a record is the pair that is wanted. */
static void sort(Coder *c, DType type, Operand count, Operand dst, Operand room, Operand src,
                 Scratch scratch)
{
    Operand padded = code_round_up(c, count, SORT_RUN);
    Operand sorted = scratch.address, spare = record_at(c, sorted, padded);
    Operand indices = code_add(c, spare, code_bytes(c, padded, DT_F32));
    CODE_IF (c, code_lt(c, count, padded)) {
        vec_fill(c, DT_F32, one_row(number(SORT_RUN)),
                 row_at(code_sub(c, indices, code_bytes(c, number(SORT_RUN), DT_F32))),
                 constant(number_from_double(DT_F32, -INFINITY, ROUND_NONE)));
        vec_order(c);
    }
    vec_convert(c, DT_F32, type, one_row(count), row_at(spare), row_at(src));
    vec_iota(c, DT_F32, padded, indices, number(0),
             constant(number_from_double(DT_F32, 1, ROUND_NONE)));
    vec_order(c);
    sorted = vec_sort_records(c, DT_F32, padded, sorted, spare, indices);
    Grid pairs = one_row(code_min(c, room, code_mul(c, padded, number(2))));
    vec_convert(c, type, DT_F32, pairs, row_at(dst), row_at(sorted));
}

void vec_sort(Coder *c, DType type, Operand count, Operand dst, Operand room, Operand src,
              Scratch scratch)
{
    CODE_IF (c, count)
        sort(c, type, count, dst, room, src, scratch);
}

/* ranks.c - the first elements of each row in sorted order, and their indices. Equal elements keep
 * their order. */
#include "frontends/lib/arrange.h"
#include "frontends/lib/row_routines.h"
#include "frontends/lib/sort.h"
#include "frontends/lib/statistics.h"
#include "frontends/lib/vregs.h"

/* By the sorting instructions, which only descend */

static void negate(Coder *c, DType type, Operand count, Operand dst, Operand src)
{
    VecOp times = {OP_vmuls, type, .scalar = code_convert(c, type, DT_S64, number(-1))};
    VEC_APPLY(c, times, one_row(count), row_at(dst), row_at(src));
    vec_order(c);
}

/* The source, or its negation in `spare`. */
static Operand scores_of(const RoutineCall *call, Operand count, Operand src, Operand spare)
{
    const RankOperands *a = operands_of(call);
    CODE_UNLESS (call->c, a->descends)
        negate(call->c, call->type, count, spare, src);
    return code_select(call->c, a->descends, src, spare);
}

/* The first records of each list. */
static void split_records(const RoutineCall *call, Operand lists, Rows records, Operand values,
                          Operand indices)
{
    Coder *c = call->c;
    const RankOperands *a = operands_of(call);
    Operand scores = code_mul(c, a->kept, number(RECORD_BYTES / dtype_size(call->type)));
    vec_pack_rows(c, call->type, (Grid){lists, scores}, values, records,
                  call->type == DT_F32 ? PACK_EVEN : PACK_FIRST_OF_FOUR);
    if (has_option(a->options, RANK_WRITES_INDICES))
        vec_pack_rows(c, DT_U32, (Grid){lists, code_add(c, a->kept, a->kept)}, indices, records,
                      PACK_ODD);
    vec_order(c);
    CODE_UNLESS (c, a->descends)
        negate(c, call->type, code_mul(c, lists, a->kept), values, values);
}

/* Each row is one run, and the results are packed. The scores may lie in the upper half of their
 * records, since no run is overwritten before it is read. */
static void top_of_runs(const RoutineCall *call, Operand indices)
{
    Coder *c = call->c;
    const RankOperands *a = operands_of(call);
    Operand count = code_mul(c, a->grid.rows, number(SORT_RUN)), records = a->scratch.address;
    Operand upper = code_step(c, records, count, number(RECORD_BYTES - dtype_size(call->type)));
    vec_sort_runs(c, call->type, count, records, scores_of(call, count, a->src, upper), indices);
    vec_order(c);
    split_records(call, a->grid.rows,
                  (Rows){records, number((int64_t)SORT_RUN * RECORD_BYTES), false}, a->values,
                  a->indices);
}

/* All rows have the same indices, and each result starts a block. */
static void top_of_rows(const RoutineCall *call, Operand indices)
{
    Coder *c = call->c;
    const RankOperands *a = operands_of(call);
    Operand count = a->grid.columns;
    Operand spare = code_step(c, a->scratch.address, count, number(RECORD_BYTES));
    Operand value_bytes = code_round_up(c, code_bytes(c, a->kept, call->type), BLOCK);
    Operand index_bytes = code_round_up(c, code_bytes(c, a->kept, DT_U32), BLOCK);
    CODE_FOR (c, row, number(0), a->grid.rows, number(1)) {
        Operand src = code_step(c, a->src, row.index, code_bytes(c, count, call->type));
        Operand sorted = vec_sort_records(c, call->type, count, a->scratch.address,
                                          scores_of(call, count, src, spare), indices);
        split_records(call, number(1), row_at(sorted),
                      code_step(c, a->values, row.index, value_bytes),
                      code_step(c, a->indices, row.index, index_bytes));
    }
}

static void number_rows(Coder *c, Grid grid, Operand indices)
{
    Rows rows = dense_rows(c, DT_S32, indices, grid.columns);
    vec_iota(c, DT_S32, grid.columns, indices, number(0), number(1));
    vec_order(c);
    vec_copy(c, DT_S32, (Grid){code_sub(c, grid.rows, number(1)), grid.columns},
             rows_from(c, rows, number(1), number(0)), row_at(indices));
    vec_order(c);
}

void write_top(const RoutineCall *call)
{
    Coder *c = call->c;
    const RankOperands *a = operands_of(call);
    bool in_runs = has_option(a->options, RANK_SHORT_ROWS);
    bool numbers = !has_option(a->options, RANK_READS_INDICES);
    Grid at_once = {in_runs ? a->grid.rows : number(1), a->grid.columns};
    Operand count = code_mul(c, at_once.rows, at_once.columns);
    Operand records = code_mul(c, count, number(in_runs ? RECORD_BYTES : 2 * RECORD_BYTES));
    Operand indices = numbers ? code_add(c, a->scratch.address, records) : a->src_indices;
    Operand bytes = numbers ? code_add(c, records, code_bytes(c, count, DT_S32)) : records;
    vec_count_end(c);
    CODE_IF (c, code_mul(c, count, scratch_suffices(c, a->scratch, bytes))) {
        if (numbers)
            number_rows(c, at_once, indices);
        (in_runs ? top_of_runs : top_of_rows)(call, indices);
    }
}

/* By counting what comes before each element, which needs no scratch memory */

typedef struct {
    Coder *c;
    DType type, index_type;
    DType lane; /* s32 or s64 */
    const RankOperands *a;
} Ranking;

/* Signed numbers that ascend as the results shall. */
static Operand keys_of(const Ranking *r, Operand elements, Operand flips)
{
    Coder *c = r->c;
    int64_t bits = dtypes[r->lane].bits;
    DType width = vf_width(r->lane);
    Operand keys = VREG(c, vshls, r->lane, elements, number(bits - dtypes[r->type].bits));
    if (dtype_is_float(r->type)) {
        Operand signs = VREG(c, vshrs, r->lane, keys, number(bits - 1));
        keys = VREG(c, vxor, width, keys,
                    VREG(c, vshrs, bits == 64 ? DT_U64 : DT_U32, signs, number(1)));
    }
    return VREG(c, vxor, width, keys, flips);
}

static Operand count_ranks(const Ranking *r, Operand elements, Operand positions)
{
    Coder *c = r->c;
    uint64_t all = low_bits(dtypes[r->lane].bits);
    uint64_t sign = dtypes[r->type].class == CLASS_UNSIGNED ? all ^ (all >> 1) : 0;
    Operand flips = VREG(c, vdups, vf_width(r->lane),
                         code_select(c, r->a->descends, constant(all ^ sign), constant(sign)));
    Operand keys = keys_of(r, elements, flips), ranks = vreg_neutral(c, OP_vadd, r->lane);
    CODE_FOR (c, other, number(0), r->a->grid.columns, number(1)) {
        Operand address = code_add(c, r->a->src, code_bytes(c, other.index, r->type));
        Operand key = keys_of(r, vreg_load_element(c, r->type, address), flips);
        Operand later = VREG(c, vcmps, r->lane, positions, other.index, number(VF_GT));
        Operand ties = VREG(c, vcmp, r->lane, key, keys, number(VF_EQ), later);
        Operand less = VREG(c, vcmp, r->lane, key, keys, number(VF_LT));
        EMIT(c->b, OP_vf_vadds, r->lane, ranks, ranks, number(1), VREG(c, por, DT_NONE, less, ties),
             number(VF_MERGING));
    }
    return ranks;
}

static void place_elements(const Ranking *r, Operand first)
{
    Coder *c = r->c;
    const RankOperands *a = r->a;
    Operand lanes = VREG(c, vci, r->lane, number(0)), indices = VREG(c, vci, r->lane, first);
    Operand mask = vreg_first(c, r->lane, code_sub(c, a->grid.columns, first));
    Operand elements =
        vreg_gather(c, r->type, code_add(c, a->src, code_bytes(c, first, r->type)), lanes, mask);
    Operand ranks = count_ranks(r, elements, indices);
    Operand kept = VREG(c, vcmps, r->lane, ranks, a->kept, number(VF_LT), mask);
    vreg_scatter(c, r->type, a->values, ranks, kept, elements);
    if (has_option(a->options, RANK_READS_INDICES))
        indices = vreg_gather(c, r->index_type, a->src_indices, indices, mask);
    if (has_option(a->options, RANK_WRITES_INDICES))
        vreg_scatter(c, r->index_type, a->indices, ranks, kept, indices);
}

void write_rank(const RoutineCall *call)
{
    bool is_wide = dtype_size(call->type) == 8 || dtype_size(call->from) == 8;
    Ranking r = {call->c, call->type, call->from, is_wide ? DT_S64 : DT_S32, operands_of(call)};
    CODE_VECTOR_FUNCTION (r.c)
        CODE_FOR (r.c, first, number(0), r.a->grid.columns, number(vec_lanes(r.lane)))
            place_elements(&r, first.index);
}

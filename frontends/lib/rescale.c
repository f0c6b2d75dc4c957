/* rescale.c - quantisation and its inverses: see adv_api/quantization.h.
 *
 * The rows or the columns of the source fall into groups that share their factors, which are a
 * scale and an offset. One group of rows is "per channel", and one of columns "per token". */
#include "frontends/lib/arrange.h"
#include "frontends/lib/math_routines.h"
#include "isa/layout.h"

enum { SCALE, OFFSET, FACTORS };

typedef struct {
    const Formula *f;
    bool scales_first;
    DType type, work, from;
    unsigned rounding;
    Argument factors[FACTORS];
    Scratch scratch;
} Rescaling;

/* A part of the matrix, with the factors that are tensors. */
typedef struct {
    Grid grid;
    Rows dst, src, factors[FACTORS];
} Part;

static Term factor_of(const Rescaling *r, const Part *part, size_t which)
{
    Argument a = r->factors[which];
    Rows rows = part->factors[which];
    Term x = a.passing == BY_VALUE ? term_scalar(r->f, a.type, a.value)
             : rows.is_block       ? term_source(r->f, a.type, rows)
                                   : term_row(r->f, a.type, rows.address);
    return converted(a.type == DT_U64 ? reread(x, DT_F32) : x, r->work);
}

static Term formula_of(const Rescaling *r, const Part *part)
{
    bool has_offset = r->factors[OFFSET].passing != ABSENT;
    Term x = converted(term_source(r->f, r->from, part->src), r->work);
    if (has_offset && !r->scales_first)
        x = plus(x, factor_of(r, part, OFFSET));
    x = times(x, factor_of(r, part, SCALE));
    if (has_offset && r->scales_first)
        x = plus(x, factor_of(r, part, OFFSET));
    return converted_by(x, r->type, r->rounding);
}

/* Only quantisation is allowed in place. */
static Plan plan_of(const Rescaling *r, const Part *part)
{
    return plan_term(formula_of(r, part), !r->scales_first);
}

static void rescale(const Rescaling *r, const Part *part)
{
    Coder *c = r->f->c;
    if (r->f->in_registers) {
        evaluate_in_registers(formula_of(r, part), part->grid, part->dst);
        return;
    }
    Plan plan = plan_of(r, part);
    CODE_IF (c, plan_fits(c, &plan, r->scratch))
        evaluate_in_slots(c, &plan, part->grid, part->dst, r->scratch);
    vec_order(c);
}

static bool is_tensor(const Rescaling *r, size_t which)
{
    return r->factors[which].passing == BY_TENSOR;
}

static Part rows_of(Coder *c, Part part, Operand row, Operand step)
{
    part.grid.rows = is_known_as(step, 1) ? step : code_share(c, row, part.grid.rows, step);
    part.dst = rows_from(c, part.dst, row, number(0));
    part.src = rows_from(c, part.src, row, number(0));
    for (size_t i = 0; i < FACTORS; i++)
        part.factors[i] = rows_from(c, part.factors[i], row, number(0));
    return part;
}

/* The low words of 64-bit scales, which A2 cannot step over. */
static void pack_scales(Rescaling *r, Operand count)
{
    Coder *c = r->f->c;
    Argument *scale = &r->factors[SCALE];
    Operand bytes = code_round_up(c, code_bytes(c, count, DT_F32), BLOCK);
    CODE_IF (c, scratch_suffices(c, r->scratch, bytes))
        vec_pack(c, DT_F32, code_mul(c, count, number(2)), r->scratch.address, scale->value,
                 PACK_EVEN, number(0));
    vec_order(c);
    *scale = (Argument){DT_F32, BY_TENSOR, scratch_take(c, &r->scratch, bytes)};
}

static void by_groups_of_rows(const Rescaling *r, const Part *all, Operand group)
{
    Coder *c = r->f->c;
    CODE_FOR (c, row, number(0), all->grid.rows, group) {
        Part part = rows_of(c, *all, row.index, group);
        Operand first = code_mul(c, code_div(c, row.index, group), all->grid.columns);
        for (size_t i = 0; i < FACTORS; i++)
            if (is_tensor(r, i))
                part.factors[i] = row_at(
                    code_add(c, r->factors[i].value, code_bytes(c, first, r->factors[i].type)));
        rescale(r, &part);
    }
}

/* A2 has two ways to give each row its own factor, and so has the vendor's library: the scalar unit
 * reads it, or vbrcb makes a block of it. */

static void row_by_row(const Rescaling *r, const Part *all)
{
    Coder *c = r->f->c;
    CODE_FOR (c, row, number(0), all->grid.rows, number(1)) {
        Rescaling own = *r;
        Part part = rows_of(c, *all, row.index, number(1));
        for (size_t i = 0; i < FACTORS; i++) {
            if (!is_tensor(r, i))
                continue;
            own.factors[i] = (Argument){r->factors[i].type, BY_VALUE, builder_register(c->b)};
            EMIT(c->b, OP_ld_ub, r->factors[i].type, own.factors[i].value, part.factors[i].address);
            code_pin(c, own.factors[i].value);
        }
        rescale(&own, &part);
    }
}

enum { ALIGNED_ROWS = 16, MOST_ROWS = 240 };

static void with_blocks(const Rescaling *r, const Part *all, Operand step)
{
    Coder *c = r->f->c;
    CODE_FOR (c, row, number(0), all->grid.rows, step) {
        Rescaling own = *r;
        Part part = rows_of(c, *all, row.index, step);
        for (size_t i = 0; i < FACTORS; i++) {
            if (!is_tensor(r, i))
                continue;
            Operand blocks = scratch_take(c, &own.scratch, code_mul(c, step, number(BLOCK)));
            vec_blocks_of(c, DT_B16, part.grid.rows, blocks, part.factors[i].address);
            part.factors[i] = (Rows){blocks, number(BLOCK), true};
        }
        vec_order(c);
        rescale(&own, &part);
    }
}

static void with_a_factor_for_each_row(const Rescaling *r, const Part *part, Operand groups)
{
    Coder *c = r->f->c;
    if (r->f->in_registers) {
        rescale(r, part);
        return;
    }
    Plan plan = plan_of(r, part);
    Operand for_each_row = number(BLOCK * (1 + is_tensor(r, OFFSET)) + plan_scratch(&plan, 1));
    Operand most = code_min(c, code_div(c, r->scratch.bytes, for_each_row), number(MOST_ROWS));
    Operand few = code_round_up(c, part->grid.rows, SPREAD_GROUP);
    Operand step =
        code_select(c, code_le(c, few, most), few, code_round_down(c, most, ALIGNED_ROWS));
    Operand can_spread = code_and(c, code_eq(c, groups, number(1)), code_lt(c, number(0), step));
    CODE_IF (c, can_spread)
        with_blocks(r, part, step);
    CODE_UNLESS (c, can_spread)
        row_by_row(r, part);
}

static void by_groups_of_columns(const Rescaling *r, const Part *all, Operand group)
{
    Coder *c = r->f->c;
    Operand columns = all->grid.columns;
    Operand groups = code_div(c, code_add(c, columns, code_sub(c, group, number(1))), group);
    CODE_FOR (c, each, number(0), groups, number(1)) {
        Operand column = code_mul(c, each.index, group);
        Part part = *all;
        part.grid.columns = code_share(c, column, columns, group);
        part.dst = rows_from(c, all->dst, number(0), code_bytes(c, column, r->type));
        part.src = rows_from(c, all->src, number(0), code_bytes(c, column, r->from));
        for (size_t i = 0; i < FACTORS; i++) {
            Argument a = r->factors[i];
            if (is_tensor(r, i))
                part.factors[i] = (Rows){code_add(c, a.value, code_bytes(c, each.index, a.type)),
                                         code_bytes(c, groups, a.type), true};
        }
        with_a_factor_for_each_row(r, &part, groups);
    }
}

void write_rescaling(const RoutineCall *call)
{
    enum {
        SCRATCH,
        BYTES,
        DST,
        SRC,
        ROWS = SRC + 2,
        COLUMNS,
        PITCH,
        OF_COLUMNS,
        GROUP,
        ROUNDING,
        FACTOR
    };
    Coder *c = call->c;
    const Operand *args = call->args;
    Argument src = argument_at(args + SRC);
    Rescaling r = {formula_for(c),
                   call->variant,
                   call->type,
                   call->from,
                   src.type,
                   (unsigned)args[ROUNDING].value,
                   {argument_at(args + FACTOR), argument_at(args + FACTOR + 2)},
                   {args[SCRATCH], args[BYTES]}};
    Operand dst_stride = code_bytes(c, args[PITCH], r.type);
    Part all = {
        {args[ROWS], args[COLUMNS]},
        {args[DST], r.scales_first ? dst_stride : code_round_up(c, dst_stride, BLOCK), false},
        {src.value, code_bytes(c, args[PITCH], r.from), false},
        {row_at(number(0)), row_at(number(0))}};
    if (!r.f->in_registers)
        vec_count_end(c);
    if (!r.f->in_registers && r.factors[SCALE].type == DT_U64)
        pack_scales(&r, all.grid.columns);
    if (!is_tensor(&r, SCALE)) {
        rescale(&r, &all);
        return;
    }
    Operand is_empty = code_eq(c, code_min(c, all.grid.rows, all.grid.columns), number(0));
    CODE_UNLESS (c, code_or(c, args[GROUP], is_empty))
        code_report(c, "illegal_operand", "a group of {} elements cannot share a scale",
                    args[GROUP], args[GROUP]);
    CODE_IF (c, args[GROUP])
        (args[OF_COLUMNS].value ? by_groups_of_columns : by_groups_of_rows)(&r, &all, args[GROUP]);
}

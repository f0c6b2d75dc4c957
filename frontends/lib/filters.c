/* filters.c - keeps the elements that a mask chooses, and puts one value in place of the others.
 * The mask has a bit or a whole number for each element. */
#include "frontends/lib/row_routines.h"
#include "frontends/lib/statistics.h"
#include "frontends/lib/vregs.h"

typedef struct {
    Coder *c;
    DType type, mask_type;
    const FilterOperands *a;
    Grid grid;
    Rows dst, src, other, mask;
    Scratch scratch; /* its first block is vec_select's */
} Filter;

/* Comparisons take only floats, of which the mask's numbers are zero if and only if they were. */
static DType compared_type(const Filter *f)
{
    return dtype_size(f->mask_type) == 4 ? DT_F32 : DT_F16;
}

static void filter_part(const Filter *f, Operand row, Operand column, Grid part, Operand most)
{
    Coder *c = f->c;
    DType type = compared_type(f);
    unsigned size = dtype_size(f->mask_type);
    Operand count = code_mul(c, part.rows, part.columns), skipped = code_bytes(c, column, f->type);
    Rows numbers =
        dense_rows(c, type, code_add(c, f->scratch.address, number(BLOCK)), part.columns);
    Rows bits = row_at(code_add(c, numbers.address, code_bytes(c, most, type)));
    bool keeps_zero = has_option(f->a->options, FILTER_KEEPS_ZERO);
    vec_convert(c, type,
                size == 4   ? DT_S32
                : size == 2 ? DT_S16
                            : DT_U8,
                part, numbers, rows_from(c, f->mask, row, code_bytes(c, column, f->mask_type)));
    vec_order(c);
    vec_repeat(c, (VecOp){keeps_zero ? OP_vcmpvs_eq : OP_vcmpvs_ne, type, .scalar = number(0)},
               code_ceil_div(c, count, vec_lanes(type)),
               (Rows[]){bits, {numbers.address, number(REPEAT_SIZE), false}});
    vec_select(
        c, f->type, one_row(count),
        (Rows[]){rows_from(c, f->dst, row, skipped), rows_from(c, f->src, row, skipped), f->other},
        bits, false, f->scratch);
    vec_order(c);
}

/* Several rows at a time if they fit and stay aligned, and otherwise pieces of one. */
static void filter_by_numbers(const Filter *f)
{
    Coder *c = f->c;
    DType type = compared_type(f);
    int64_t lanes = vec_lanes(type);
    Operand room = code_sub(c, f->scratch.bytes, number(2 * (int64_t)BLOCK));
    Operand repeats = code_div(c, room, number(REPEAT_SIZE + lanes / 8));
    Operand needed = code_ceil_div(c, code_mul(c, f->grid.rows, f->grid.columns), lanes);
    Operand most =
        code_mul(c, code_min(c, repeats, code_min(c, needed, number(MAX_REPEAT))), number(lanes));
    Operand fit = code_div(c, most, code_max(c, f->grid.columns, number(1)));
    Operand is_aligned = code_is_multiple(c, code_bytes(c, f->grid.columns, type), BLOCK);
    Operand band = code_max(c, code_mul(c, is_aligned, fit), number(1));
    CODE_FOR (c, row, number(0), f->grid.rows, band)
        CODE_FOR (c, column, number(0), f->grid.columns, most) {
            Grid part = {code_share(c, row.index, f->grid.rows, band),
                         code_share(c, column.index, f->grid.columns, most)};
            filter_part(f, row.index, column.index, part, most);
        }
}

static void scale(Coder *c, DType type, Operand count, Operand data, Operand factor)
{
    if (op_takes_types(OP_vmuls, type, type)) {
        VEC_APPLY(c, ((VecOp){OP_vmuls, type, .scalar = factor}), one_row(count), row_at(data),
                  row_at(data));
        vec_order(c);
        return;
    }
    CODE_VECTOR_FUNCTION (c)
        CODE_FOR (c, at, number(0), count, number(vec_lanes(type))) {
            Operand offset = code_bytes(c, at.index, type);
            Operand scaled =
                VREG(c, vmuls, type, VREG(c, vlds, vf_width(type), data, offset), factor);
            EMIT(c->b, OP_vf_vsts, vf_width(type), scaled, data,
                 vreg_first(c, type, code_sub(c, count, at.index)), offset);
        }
}

/* With no gaps in the mask, all is one row. */
static Grid joined_grid(const RoutineCall *call, bool has_bits)
{
    Coder *c = call->c;
    const FilterOperands *a = operands_of(call);
    Operand used = has_bits ? code_div(c, a->grid.columns, number(8))
                            : code_bytes(c, a->grid.columns, call->from);
    Operand joins = code_eq(c, used, a->mask_stride);
    return (Grid){code_select(c, joins, number(1), a->grid.rows),
                  code_mul(c, a->grid.columns, code_select(c, joins, a->grid.rows, number(1)))};
}

void write_filter(const RoutineCall *call)
{
    Coder *c = call->c;
    const FilterOperands *a = operands_of(call);
    bool has_bits = has_option(a->options, FILTER_BITS);
    Filter f = {c,
                call->type,
                call->from,
                a,
                joined_grid(call, has_bits),
                .mask = {a->mask, a->mask_stride, false},
                .scratch = a->scratch};
    f.dst = dense_rows(c, f.type, a->dst, f.grid.columns);
    f.src = dense_rows(c, f.type, a->src, f.grid.columns);
    vec_count_end(c);
    CODE_IF (
        c, scratch_suffices(c, f.scratch, number(has_bits ? 2 * BLOCK : 4 * BLOCK + REPEAT_SIZE))) {
        f.other = vec_constant(c, f.type, scratch_take(c, &f.scratch, number(BLOCK)), a->other);
        if (has_bits) {
            vec_select(c, f.type, f.grid, (Rows[]){f.dst, f.src, f.other}, f.mask, false,
                       f.scratch);
            vec_order(c);
        } else {
            filter_by_numbers(&f);
        }
        if (has_option(a->options, FILTER_SCALES))
            scale(c, f.type, code_mul(c, f.grid.rows, f.grid.columns), a->dst, a->factor);
    }
}

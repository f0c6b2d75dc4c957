#include "frontends/lib/reduce.h"

#include "frontends/lib/arrange.h"
#include "isa/layout.h"

/* The largest power of two below a count; 1 if there is none. */
static int64_t half_of(int64_t count)
{
    return count <= 2 ? 1 : (int64_t)1 << (63 - __builtin_clzll((uint64_t)count - 1));
}

static Operand code_half_of(Coder *c, Operand count)
{
    Operand last = code_max(c, code_sub(c, count, number(1)), number(1));
    return code_shl(c, number(1), code_sub(c, code_bit_width(c, last), number(1)));
}

static bool has_instruction(Reduction how)
{
    return dtype_is_float(how.type) && how.op != OP_vmul;
}

/* The width down to which a row is folded: what one instruction reduces, or else a block. */
static int64_t folded_width(Reduction how)
{
    return has_instruction(how) ? vec_lanes(how.type) : BLOCK / dtype_size(how.type);
}

static int64_t padded_bytes(DType type, int64_t count)
{
    return (int64_t)round_up((uint64_t)count * dtype_size(type), BLOCK);
}

int64_t reduce_scratch(Reduction how, int64_t rows, int64_t columns)
{
    if (!how.of_rows)
        return rows > 1 ? half_of(rows) * padded_bytes(how.type, columns) : 0;
    int64_t width = folded_width(how);
    int64_t folding = columns > width ? rows * padded_bytes(how.type, half_of(columns)) : 0;
    if (has_instruction(how))
        return folding;
    return folding + MOVE_SCRATCH + width * padded_bytes(how.type, rows);
}

Operand code_columns_scratch(Coder *c, DType type, Grid grid)
{
    Operand row = code_round_up(c, code_bytes(c, grid.columns, type), BLOCK);
    return code_select(c, code_lt(c, number(1), grid.rows),
                       code_mul(c, code_half_of(c, grid.rows), row), number(0));
}

typedef struct {
    Reduction how;
    Grid grid;
    Rows rows;
} Folding;

static Operand *length_of(Folding *f)
{
    return f->how.of_rows ? &f->grid.columns : &f->grid.rows;
}

/* The part from `start` up to `end` along the axis that goes. */
static Folding part_of(Coder *c, Folding f, Operand start, Operand end)
{
    *length_of(&f) = code_sub(c, end, start);
    f.rows = f.how.of_rows ? rows_from(c, f.rows, number(0), code_bytes(c, start, f.how.type))
                           : rows_from(c, f.rows, start, number(0));
    return f;
}

/* Combines what lies beyond `half` with the start. */
static void fold_once(Coder *c, Folding f, Operand half, Rows dst)
{
    Folding upper = part_of(c, f, half, *length_of(&f));
    VEC_APPLY(c, ((VecOp){.op = f.how.op, f.how.type}), upper.grid, dst, f.rows, upper.rows);
    vec_order(c);
}

/* The first fold leaves the source alone, so it must copy what has no partner. */
static void fold_into(Coder *c, Folding f, Operand half, Rows dst)
{
    Operand paired = code_sub(c, *length_of(&f), half);
    CODE_IF (c, code_lt(c, paired, half)) {
        Operand unit = number(f.how.of_rows ? BLOCK / dtype_size(f.how.type) : 1);
        Operand start = code_sub(c, paired, code_rem(c, paired, unit));
        Folding single = part_of(c, f, start, half);
        vec_copy(c, f.how.type, single.grid,
                 part_of(c, (Folding){f.how, f.grid, dst}, start, half).rows, single.rows);
        vec_order(c);
    }
    fold_once(c, f, half, dst);
}

/* Halves a length that is a power of two until it is `goal`. */
static void fold_in_place(Coder *c, Folding f, int64_t goal)
{
    Operand length = *length_of(&f);
    for (; is_known(length) && (int64_t)length.value > goal; length.value /= 2) {
        *length_of(&f) = length;
        fold_once(c, f, constant(length.value / 2), f.rows);
    }
    if (is_known(length))
        return;
    Operand ratio = code_div(c, length, number(goal));
    CODE_FOR (c, step, number(0), code_sub(c, code_bit_width(c, ratio), number(1)), number(1)) {
        *length_of(&f) = code_shr(c, length, step.index);
        fold_once(c, f, code_shr(c, *length_of(&f), number(1)), f.rows);
    }
}

/* Returns what is left once the length is at most `goal`, a power of two. */
static Folding fold(Coder *c, Folding f, int64_t goal, Operand scratch)
{
    Operand half = code_half_of(c, *length_of(&f)),
            is_long = code_lt(c, number(goal), *length_of(&f));
    Folding folded = f;
    *length_of(&folded) = half;
    Operand stride = code_round_up(c, code_bytes(c, folded.grid.columns, f.how.type), BLOCK);
    folded.rows = (Rows){scratch, stride, false};
    CODE_IF (c, is_long) {
        fold_into(c, f, half, folded.rows);
        fold_in_place(c, folded, goal);
    }
    *length_of(&f) = code_min(c, *length_of(&f), number(goal));
    f.rows.address = code_select(c, is_long, scratch, f.rows.address);
    f.rows.stride = code_select(c, is_long, stride, f.rows.stride);
    return f;
}

void vec_reduce_repeats(Coder *c, Reduction how, Grid grid, Rows dst, Rows src)
{
    enum { VALUE_ONLY = 2 };
    Opcode op = how.op == OP_vadd ? OP_vcadd : how.op == OP_vmax ? OP_vcmax : OP_vcmin;
    Operand is_aligned = code_is_multiple(c, src.stride, BLOCK); /* or else it is reported */
    Operand step = code_select(c, is_aligned, number(MAX_REPEAT), number(1));
    vec_mask_range(c, number(0), grid.columns);
    CODE_FOR (c, row, number(0), grid.rows, step)
        EMIT(c->b, op, how.type, rows_from(c, dst, row.index, number(0)).address,
             rows_from(c, src, row.index, number(0)).address,
             code_share(c, row.index, grid.rows, step),
             code_div(c, dst.stride, number(dtype_size(how.type))), number(1),
             code_div(c, src.stride, number(BLOCK)), number(op == OP_vcadd ? 0 : VALUE_ONLY));
    vec_mask_all(c);
}

/* Where no instruction reduces a row, the last columns are turned into rows and folded. */
static void reduce_turned(Coder *c, Folding f, Rows dst, Scratch scratch)
{
    DType type = f.how.type;
    Scratch table = {scratch_take(c, &scratch, number(MOVE_SCRATCH)), number(MOVE_SCRATCH)};
    Operand size = number(dtype_size(type)), width = number(folded_width(f.how));
    Rows turned = {scratch.address, code_round_up(c, code_bytes(c, f.grid.rows, type), BLOCK),
                   false};
    f = fold(c, f, folded_width(f.how), rows_from(c, turned, width, number(0)).address);
    Grid line = one_row(f.grid.rows);
    vec_move(c, type, (Grid){f.grid.columns, f.grid.rows}, turned,
             (Rows){f.rows.address, size, false}, f.rows.stride, table);
    CODE_FOR (c, row, number(1), f.grid.columns, number(1)) {
        vec_order(c);
        VEC_APPLY(c, ((VecOp){.op = f.how.op, type}), line, turned, turned,
                  rows_from(c, turned, row.index, number(0)));
    }
    vec_order(c);
    Operand is_packed = code_eq(c, dst.stride, size);
    Grid results = {code_select(c, is_packed, number(1), f.grid.rows),
                    code_select(c, is_packed, f.grid.rows, number(1))};
    vec_move(c, type, results, dst, (Rows){turned.address, size, false}, size, table);
}

void vec_reduce(Coder *c, Reduction how, Grid grid, Rows dst, Rows src, Scratch scratch)
{
    Folding f = {how, grid, src};
    CODE_IF (c, code_min(c, grid.rows, grid.columns)) {
        if (!how.of_rows) {
            vec_copy(c, how.type, one_row(grid.columns), dst, fold(c, f, 1, scratch.address).rows);
        } else if (has_instruction(how)) {
            f = fold(c, f, folded_width(how), scratch.address);
            vec_reduce_repeats(c, how, f.grid, dst, f.rows);
        } else {
            reduce_turned(c, f, dst, scratch);
        }
    }
}

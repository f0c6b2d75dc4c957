#include "frontends/lib/vector.h"

#include "base/text.h"
#include "isa/sweep.h"

enum { REPEAT_BLOCKS = REPEAT_SIZE / BLOCK };

void vec_order(Coder *c)
{
    if (!(c->family->serial_pipes >> PIPE_V & 1))
        EMIT(c->b, OP_pipe_barrier, DT_NONE, number(PIPE_V));
}

int64_t vec_lanes(DType type)
{
    return REPEAT_SIZE * 8 / dtypes[type].bits;
}

/* A word with its lowest bits set, for a count of any size or sign. */
static Operand ones(Coder *c, Operand count)
{
    Operand few = code_sub(c, code_shl(c, number(1), code_max(c, count, number(0))), number(1));
    return code_select(c, code_lt(c, count, number(64)), few, number(-1));
}

void vec_mask_range(Coder *c, Operand first, Operand end)
{
    Operand words[2];
    for (int64_t i = 0; i < 2; i++) {
        Operand below_end = ones(c, code_sub(c, end, number(64 * i)));
        words[i] = code_sub(c, below_end, ones(c, code_sub(c, first, number(64 * i))));
    }
    EMIT(c->b, OP_set_vector_mask, DT_NONE, words[1], words[0]);
}

static void vec_mask_bits(Coder *c, uint64_t high, uint64_t low)
{
    EMIT(c->b, OP_set_vector_mask, DT_NONE, constant(high), constant(low));
}

void vec_mask_all(Coder *c)
{
    vec_mask_bits(c, UINT64_MAX, UINT64_MAX);
}

void vec_count_begin(Coder *c, Operand count)
{
    builder_emit(c->b, OP_set_mask_count, DT_NONE, DT_NONE, NULL, 0);
    EMIT(c->b, OP_set_vector_mask, DT_NONE, number(0), count);
}

void vec_count_end(Coder *c)
{
    builder_emit(c->b, OP_set_mask_norm, DT_NONE, DT_NONE, NULL, 0);
    vec_mask_all(c);
}

unsigned vec_operands(VecOp op)
{
    unsigned count = 1;
    while (ops[op.op].form->args[count].kind == ARG_ADDRESS)
        count++;
    return count;
}

static DType operand_type(VecOp op, unsigned i)
{
    return i == 0 || !op.from ? op.type : op.from;
}

static int64_t lanes_of(VecOp op)
{
    return MIN(vec_lanes(op.type), vec_lanes(operand_type(op, 1)));
}

/* The forms differ only in how many addresses they have, and in the scalar and the option. */
static void emit(Coder *c, VecOp op, Operand repeat, const Rows *operands)
{
    FormId form = ops[op.op].form->id;
    unsigned addresses = vec_operands(op), strides = MAX(addresses, 2), count = 0;
    Operand args[MAX_OPERANDS];
    for (unsigned i = 0; i < addresses; i++)
        args[count++] = operands[i].address;
    if (form == FORM_ID_VecScalar || form == FORM_ID_VecShift || form == FORM_ID_VecDup)
        args[count++] = op.scalar;
    args[count++] = repeat;
    for (unsigned i = 0; i < strides; i++)
        args[count++] = number(!operands[i < addresses ? i : 0].is_block);
    for (unsigned i = 0; i < strides; i++)
        args[count++] = code_div(c, operands[i < addresses ? i : 0].stride, number(BLOCK));
    if (form == FORM_ID_VecConvert || form == FORM_ID_VecSelect)
        args[count++] = number(op.option);
    builder_emit(c->b, op.op, op.type, op.from, args, count);
}

/* Each operand from that row and column on. */
static void move_operands(Coder *c, VecOp op, Rows *moved, const Rows *operands, Operand row,
                          Operand column)
{
    for (unsigned i = 0; i < vec_operands(op); i++)
        moved[i] = rows_from(c, operands[i], row, code_bytes(c, column, operand_type(op, i)));
}

/* The repeats follow one another along a row. */
static void stride_along(VecOp op, Rows *operands)
{
    for (unsigned i = 0; i < vec_operands(op); i++) {
        int64_t bytes = lanes_of(op) * dtypes[operand_type(op, i)].bits / 8;
        operands[i].stride = number(operands[i].is_block ? 0 : bytes);
    }
}

void vec_repeat(Coder *c, VecOp op, Operand repeats, const Rows *operands)
{
    CODE_FOR (c, row, number(0), repeats, number(MAX_REPEAT)) {
        Rows moved[3] = {0};
        move_operands(c, op, moved, operands, row.index, number(0));
        emit(c, op, code_share(c, row.index, repeats, number(MAX_REPEAT)), moved);
    }
}

void vec_counted(Coder *c, VecOp op, const Rows *operands)
{
    Rows along[3] = {0};
    move_operands(c, op, along, operands, number(0), number(0));
    stride_along(op, along);
    emit(c, op, number(1), along);
}

static void row_by_row(Coder *c, VecOp op, Grid grid, const Rows *operands)
{
    vec_count_begin(c, grid.columns);
    CODE_FOR (c, row, number(0), grid.rows, number(1)) {
        Rows moved[3] = {0};
        move_operands(c, op, moved, operands, row.index, number(0));
        vec_counted(c, op, moved);
    }
    vec_count_end(c);
}

/* A strip is as wide as a repeat, and its repeats go down the rows. */
static void strip_by_strip(Coder *c, VecOp op, Grid grid, const Rows *operands)
{
    Operand lanes = number(lanes_of(op)), rest = code_rem(c, grid.columns, lanes);
    Operand whole = code_sub(c, grid.columns, rest);
    Rows moved[3] = {0};
    CODE_FOR (c, strip, number(0), whole, lanes) {
        move_operands(c, op, moved, operands, number(0), strip.index);
        vec_repeat(c, op, grid.rows, moved);
    }
    CODE_IF (c, rest) {
        move_operands(c, op, moved, operands, number(0), whole);
        vec_mask_range(c, number(0), rest);
        vec_repeat(c, op, grid.rows, moved);
        vec_mask_all(c);
    }
}

static bool rows_adjoin(VecOp op, Grid grid, const Rows *operands)
{
    bool adjoin = is_known(grid.columns);
    for (unsigned i = 0; i < vec_operands(op); i++) {
        uint64_t bits = grid.columns.value * dtypes[operand_type(op, i)].bits;
        adjoin = adjoin && is_known(operands[i].stride) &&
                 operands[i].stride.value * 8 == (operands[i].is_block ? 0 : bits);
    }
    return adjoin;
}

/* Whether strips are possible, and fewer than the rows. */
static Operand suits_strips(Coder *c, VecOp op, Grid grid, const Rows *operands)
{
    if (is_known_as(grid.rows, 1))
        return number(0);
    int64_t greatest = 0;
    for (unsigned i = 0; i < ops[op.op].form->count; i++)
        if (ends_with(ops[op.op].form->args[i].name, "_rep"))
            greatest = (int64_t)ops[op.op].form->args[i].greatest;
    Operand suits = code_le(c, code_ceil_div(c, grid.columns, lanes_of(op)), grid.rows);
    for (unsigned i = 0; i < vec_operands(op); i++) {
        Operand stride = operands[i].stride;
        suits = code_and(c, suits, code_is_multiple(c, stride, BLOCK));
        suits = code_and(c, suits, code_is_within(c, stride, greatest * BLOCK));
    }
    return suits;
}

void vec_apply(Coder *c, VecOp op, Grid grid, const Rows *operands)
{
    if (rows_adjoin(op, grid, operands))
        grid = one_row(code_mul(c, grid.rows, grid.columns));
    if (is_known_as(grid.rows, 0) || is_known_as(grid.columns, 0))
        return;
    Operand in_strips = suits_strips(c, op, grid, operands);
    CODE_IF (c, in_strips)
        strip_by_strip(c, op, grid, operands);
    CODE_UNLESS (c, in_strips)
        row_by_row(c, op, grid, operands);
}

/* The same bytes as elements of 16 or 32 bits. */
static Grid in_words(Coder *c, DType type, Grid grid, DType word)
{
    if (dtypes[type].bits != dtypes[word].bits)
        grid.columns = code_ceil_div(c, code_bytes(c, grid.columns, type), dtype_size(word));
    return grid;
}

void vec_copy(Coder *c, DType type, Grid grid, Rows dst, Rows src)
{
    DType word = dtype_size(type) > 2 ? DT_B32 : DT_B16;
    VEC_APPLY(c, ((VecOp){.op = OP_vcopy, word}), in_words(c, type, grid, word), dst, src);
}

Operand fill_word(Coder *c, DType type, Operand bits)
{
    unsigned width = MIN(dtypes[type].bits, 32);
    if (width == dtypes[type].bits && width >= 16)
        return bits;
    Operand low = code_and(c, bits, constant(low_bits(width)));
    return width < 16 ? code_mul(c, low, constant(UINT16_MAX / low_bits(width))) : low;
}

/* Sets the odd lanes of 32 bits in one row. */
static void fill_odd_lanes(Coder *c, Operand lanes, Operand dst, Operand bits)
{
    const uint64_t odd = 0xaaaaaaaaaaaaaaaa;
    VecOp dup = {OP_vector_dup, DT_U32, .scalar = bits};
    Operand each = number(vec_lanes(DT_U32)), repeats = code_div(c, lanes, each);
    Rows rows = {dst, number(REPEAT_SIZE), false};
    vec_mask_bits(c, 0, odd);
    vec_repeat(c, dup, repeats, &rows);
    Operand rest = code_and(c, ones(c, code_rem(c, lanes, each)), constant(odd));
    EMIT(c->b, OP_set_vector_mask, DT_NONE, number(0), rest);
    rows = rows_from(c, rows, repeats, number(0));
    vec_repeat(c, dup, code_ne(c, rest, number(0)), &rows);
}

void vec_fill(Coder *c, DType type, Grid grid, Rows dst, Operand bits)
{
    DType word = dtype_size(type) > 2 ? DT_U32 : DT_U16;
    Operand low = fill_word(c, type, bits);
    grid = in_words(c, type, grid, word);
    VEC_APPLY(c, ((VecOp){OP_vector_dup, word, .scalar = low}), grid, dst);
    if (dtypes[type].bits < 64)
        return;
    Operand high = fill_word(c, type, code_shr(c, bits, number(32)));
    CODE_IF (c, code_ne(c, high, low)) {
        vec_order(c);
        CODE_FOR (c, row, number(0), grid.rows, number(1))
            fill_odd_lanes(c, grid.columns, rows_from(c, dst, row.index, number(0)).address, high);
        vec_mask_all(c);
    }
}

Rows vec_constant(Coder *c, DType type, Operand address, Operand bits)
{
    vec_fill(c, type, one_row(number(vec_lanes(type) / REPEAT_BLOCKS)), row_at(address), bits);
    vec_order(c);
    return (Rows){address, number(0), true};
}

Rounding nearest_rounding(DType to, DType from)
{
    bool widens = dtypes[to].bits > dtypes[from].bits;
    bool is_exact = dtype_is_float(to) ? widens : !dtype_is_float(from);
    return is_exact ? ROUND_NONE : ROUND_RINT;
}

void vec_convert(Coder *c, DType to, DType from, Grid grid, Rows dst, Rows src)
{
    if (to == from)
        vec_copy(c, to, grid, dst, src);
    else
        VEC_APPLY(c, ((VecOp){OP_vconv, to, from, .option = nearest_rounding(to, from)}), grid, dst,
                  src);
}

/* So many lanes give a block of bits, which is where a comparison's result may start. */
enum { COMPARE_GROUP = BLOCK * 8 };

int64_t compare_scratch(DType type)
{
    return 2 * COMPARE_GROUP * dtype_size(type);
}

static void compare_repeats(Coder *c, VecOp op, Operand columns, const Rows *operands)
{
    Operand step = number(MAX_REPEAT * lanes_of(op) / COMPARE_GROUP * COMPARE_GROUP);
    CODE_FOR (c, column, number(0), columns, step) {
        Rows moved[3] = {0};
        move_operands(c, op, moved, operands, number(0), column.index);
        stride_along(op, moved);
        moved[0].address = code_add(c, operands[0].address, code_div(c, column.index, number(8)));
        emit(c, op, code_ceil_div(c, code_share(c, column.index, columns, step), lanes_of(op)),
             moved);
    }
}

/* A comparison ignores the mask, so a ragged end is compared in a padded copy. */
static void compare_padded(Coder *c, VecOp op, Operand columns, Rows *operands, Scratch scratch)
{
    vec_order(c);
    vec_fill(c, DT_U8, one_row(number(compare_scratch(op.type))), row_at(scratch.address),
             number(0));
    vec_order(c);
    for (unsigned i = 1; i < vec_operands(op); i++) {
        Rows padded = row_at(scratch_take(c, &scratch, number(compare_scratch(op.type) / 2)));
        vec_copy(c, op.type, one_row(columns), padded, operands[i]);
        operands[i] = padded;
    }
    vec_order(c);
    compare_repeats(c, op, columns, operands);
}

void vec_compare(Coder *c, VecOp op, Grid grid, const Rows *operands, Scratch scratch)
{
    Operand rest = code_select(c, code_is_multiple(c, grid.columns, lanes_of(op)), number(0),
                               code_rem(c, grid.columns, number(COMPARE_GROUP)));
    Operand whole = code_sub(c, grid.columns, rest);
    CODE_FOR (c, row, number(0), grid.rows, number(1)) {
        Rows line[3] = {0}, end[3] = {0};
        move_operands(c, op, line, operands, row.index, number(0));
        compare_repeats(c, op, whole, line);
        CODE_IF (c, rest) {
            move_operands(c, op, end, line, number(0), whole);
            end[0].address = code_add(c, line[0].address, code_div(c, whole, number(8)));
            compare_padded(c, op, rest, end, scratch);
        }
    }
}

void vec_select(Coder *c, DType type, Grid grid, const Rows *operands, Rows mask, bool cyclic,
                Scratch scratch)
{
    VecOp op = {OP_vsel, dtype_size(type) == 2 ? DT_F16 : DT_F32,
                .option = cyclic ? SELECT_CMPMASK : SELECT_TENSOR};
    CODE_FOR (c, row, number(0), grid.rows, number(1)) {
        Operand bits = rows_from(c, mask, row.index, number(0)).address;
        if (cyclic) /* either way a barrier, as an earlier selection may still need CMPMASK */
            vec_order(c);
        else
            bits = vec_constant(c, DT_U32, scratch.address, fill_word(c, DT_U64, bits)).address;
        EMIT(c->b, OP_set_cmpmask, DT_NONE, bits);
        vec_order(c);
        Rows line[3] = {0};
        move_operands(c, op, line, operands, row.index, number(0));
        vec_apply(c, op, one_row(grid.columns), line);
    }
}

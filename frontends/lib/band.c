#include "frontends/lib/band.h"

#include "frontends/lib/vregs.h"

Band band_over(Coder *c, Grid grid, Operand pitch)
{
    return (Band){c, has_vregs(c), grid, pitch, .counted = grid.columns, .nz_rows = grid.rows};
}

static void plan_registers(Band *b)
{
    for (unsigned i = 0; i < BAND_TILES; i++)
        b->tile[i] = row_at(builder_register(b->c->b));
    for (unsigned i = 0; i < BAND_STATISTICS; i++)
        b->statistic[i] = blocks_at(builder_register(b->c->b));
    b->step = one_row(number(vec_lanes(DT_F32)));
}

/* Sets the width of the tiles and of the totals, and returns the bytes that a row then needs. */
static Operand fit_row(Band *b, Scratch scratch)
{
    Coder *c = b->c;
    Operand repeat = number(vec_lanes(DT_F32)), tiles = number(b->tiles);
    Operand fixed = number((int64_t)b->statistics * STATISTIC_LANES);
    Operand room = code_sub(c, code_div(c, scratch.bytes, number(sizeof(float))), fixed);
    Operand width = same_operand(b->grid.columns, b->pitch)
                        ? b->pitch
                        : code_round_up(c, b->grid.columns, STATISTIC_LANES);
    if (b->in_pieces) {
        Operand most = code_div(c, b->folds_apart ? code_sub(c, room, repeat) : room, tiles);
        most = code_max(c, code_round_down(c, most, NZ_GROUP), number(NZ_GROUP));
        width = code_min(c, width, most);
    }
    b->step.columns = width;
    b->lanes = code_min(c, width, repeat);
    if (b->folds_apart) {
        Operand left = code_round_down(c, code_sub(c, room, code_mul(c, tiles, width)), 8);
        b->lanes = code_max(c, code_min(c, b->lanes, left), number(STATISTIC_LANES));
        fixed = code_add(c, fixed, b->lanes);
    }
    return code_bytes(c, code_step(c, fixed, tiles, width), DT_F32);
}

static Rows take_rows(Band *b, Scratch *scratch, Operand width)
{
    Operand stride = code_bytes(b->c, width, DT_F32);
    return (Rows){scratch_take(b->c, scratch, code_mul(b->c, b->step.rows, stride)), stride, false};
}

static Operand plan_memory(Band *b, Scratch scratch)
{
    Coder *c = b->c;
    vec_count_end(c);
    Operand row_bytes = fit_row(b, scratch), suffices = scratch_suffices(c, scratch, row_bytes);
    Operand most = number(MAX_REPEAT);
    if (b->tiles || b->statistics)
        most = code_min(c, most, code_div(c, scratch.bytes, code_max(c, row_bytes, number(1))));
    if (b->in_pieces)
        most = code_select(c, code_lt(c, b->step.columns, b->grid.columns), number(1), most);
    b->step.rows = code_min(c, most, b->grid.rows);
    for (unsigned i = 0; i < b->tiles; i++)
        b->totals = b->tile[i] = take_rows(b, &scratch, b->step.columns);
    if (b->folds_apart)
        b->totals = take_rows(b, &scratch, b->lanes);
    for (unsigned i = 0; i < b->statistics; i++)
        b->statistic[i] = blocks_at(take_rows(b, &scratch, number(STATISTIC_LANES)).address);
    return suffices;
}

Operand band_plan(Band *b, Scratch scratch)
{
    Operand has_work = code_lt(b->c, number(0), b->grid.columns);
    if (!b->in_registers)
        return code_and(b->c, has_work, plan_memory(b, scratch));
    plan_registers(b);
    return has_work;
}

CodeBlock band_function(Band *b)
{
    return b->in_registers ? code_function(b->c) : (CodeBlock){.open = true};
}

CodeBlock band_rows(Band *b)
{
    CodeBlock loop = code_loop(b->c, DT_S64, number(0), b->grid.rows, b->step.rows, false);
    if (loop.open) {
        b->row = loop.index;
        b->column = number(0);
        b->part.rows = code_share(b->c, b->row, b->grid.rows, b->step.rows);
    }
    return loop;
}

CodeBlock band_columns(Band *b)
{
    b->part.columns = b->grid.columns;
    if (band_keeps(b))
        return (CodeBlock){.open = true};
    CodeBlock loop = code_loop(b->c, DT_S64, number(0), b->grid.columns, b->step.columns, false);
    if (loop.open) {
        b->column = loop.index;
        b->part.columns = code_share(b->c, b->column, b->grid.columns, b->step.columns);
    }
    return loop;
}

CodeBlock band_fold(Band *b, Opcode op)
{
    b->fold = op;
    if (b->in_registers)
        b->totals = row_at(vreg_neutral(b->c, op, DT_F32));
    return band_columns(b);
}

Operand band_address(const Band *b, Array array)
{
    Coder *c = b->c;
    Operand index = b->row;
    if (array.layout == ARRAY_ROWS)
        index = code_step(c, b->column, b->row, b->pitch);
    else if (array.layout == ARRAY_NZ)
        index = code_step(c, code_mul(c, b->row, number(NZ_GROUP)), b->column, b->nz_rows);
    else if (array.layout == ARRAY_COLUMNS)
        index = b->column;
    else if (array.layout == ARRAY_BLOCKS)
        index = code_mul(c, b->row, number(BLOCK / dtype_size(array.type)));
    return code_add(c, array.address, code_bytes(c, index, array.type));
}

/* Steps in memory */

static void next_step(Band *b)
{
    CODE_IF (b->c, b->has_started ? number(1) : code_or(b->c, b->row, b->column))
        vec_order(b->c);
    b->has_started = true;
}

static Rows rows_of(const Band *b, Array array)
{
    Operand address = band_address(b, array);
    if (array.layout == ARRAY_BLOCKS)
        return blocks_at(address);
    Operand pitch = array.layout == ARRAY_ROWS ? b->pitch
                    : array.layout == ARRAY_NZ ? number(NZ_GROUP)
                                               : number(0);
    return dense_rows(b->c, array.type, address, pitch);
}

/* The part in hand, as one row if nothing lies between its rows. */
static Grid flat_part(const Band *b)
{
    bool adjoin = same_operand(b->grid.columns, b->pitch);
    return adjoin ? one_row(code_mul(b->c, b->part.rows, b->part.columns)) : b->part;
}

static Rows as_rows(Rows blocks)
{
    return (Rows){blocks.address, blocks.stride, false};
}

static void convert_groups(Band *b, Array array, Rows tile, bool loads)
{
    Coder *c = b->c;
    Rows first = rows_of(b, array);
    CODE_FOR (c, column, number(0), b->part.columns, number(NZ_GROUP)) {
        Grid grid = {b->part.rows, code_share(c, column.index, b->part.columns, number(NZ_GROUP))};
        Rows group = rows_from(c, first, number(0),
                               code_bytes(c, code_mul(c, column.index, b->nz_rows), array.type));
        Rows strip = rows_from(c, tile, number(0), code_bytes(c, column.index, DT_F32));
        if (loads)
            vec_convert(c, DT_F32, array.type, grid, strip, group);
        else
            vec_convert(c, array.type, DT_F32, grid, group, strip);
    }
}

static Rows load_memory(Band *b, Array array, Rows slot)
{
    Coder *c = b->c;
    next_step(b);
    switch (array.layout) {
    case ARRAY_ROWS:
        vec_convert(c, DT_F32, array.type, flat_part(b), slot, rows_of(b, array));
        break;
    case ARRAY_NZ:
        convert_groups(b, array, slot, true);
        break;
    case ARRAY_COLUMNS:
        vec_convert(c, DT_F32, array.type, one_row(b->part.columns), slot, rows_of(b, array));
        return row_at(slot.address);
    case ARRAY_BLOCKS:
        vec_convert(c, DT_F32, array.type, (Grid){b->part.rows, number(STATISTIC_LANES)},
                    as_rows(slot), as_rows(rows_of(b, array)));
        break;
    case ARRAY_PACKED:
        vec_unpack_statistic(c, array.type, b->part.rows, slot.address, band_address(b, array),
                             b->totals.address);
        break;
    }
    return slot;
}

static void store_memory(Band *b, Array array, Rows value)
{
    Coder *c = b->c;
    next_step(b);
    if (array.layout == ARRAY_NZ)
        convert_groups(b, array, value, false);
    else if (array.layout == ARRAY_PACKED)
        vec_pack_statistic(c, array.type, b->part.rows, band_address(b, array), value.address,
                           b->totals.address);
    else if (array.layout == ARRAY_BLOCKS)
        vec_convert(c, array.type, DT_F32,
                    (Grid){b->part.rows, number(BLOCK / dtype_size(array.type))},
                    as_rows(rows_of(b, array)), array.type == DT_F32 ? as_rows(value) : value);
    else
        vec_convert(c, array.type, DT_F32, flat_part(b), rows_of(b, array), value);
}

static void apply_memory(Band *b, VecOp op, const Rows *operands)
{
    Rows rows[3] = {0};
    bool is_statistic = operands[0].is_block, is_flat = true;
    for (unsigned i = 0; i < vec_operands(op); i++) {
        rows[i] = is_statistic ? as_rows(operands[i]) : operands[i];
        is_flat = is_flat && !rows[i].is_block && !is_known_as(rows[i].stride, 0);
    }
    Grid grid = is_statistic ? one_row(code_mul(b->c, b->part.rows, number(STATISTIC_LANES)))
                : is_flat    ? flat_part(b)
                             : b->part;
    next_step(b);
    vec_apply(b->c, op, grid, rows);
}

/* The first lanes of a row start its totals. */
static void take_memory(Band *b, Rows value, Operand count)
{
    Coder *c = b->c;
    Operand first = code_select(c, b->column, number(0), code_min(c, b->lanes, count));
    if (!same_operand(value.address, b->totals.address)) {
        next_step(b);
        CODE_IF (c, first)
            vec_copy(c, DT_F32, (Grid){b->part.rows, first}, b->totals, value);
    }
    vec_accumulate(c, (VecOp){.op = b->fold, DT_F32},
                   (Grid){b->part.rows, code_sub(c, count, first)}, b->totals, b->lanes,
                   rows_from(c, value, number(0), code_bytes(c, first, DT_F32)));
}

/* Steps either way */

Rows band_home(Band *b, Array array, Rows slot)
{
    return !b->in_registers && array_is_plain(array) ? rows_of(b, array) : slot;
}

Rows band_load(Band *b, Array array, Rows slot)
{
    if (!b->in_registers)
        return array_is_plain(array) ? rows_of(b, array) : load_memory(b, array, slot);
    band_load_register(b, array, slot.address);
    return slot;
}

void band_store(Band *b, Array array, Rows value)
{
    if (b->in_registers)
        band_store_register(b, array, value.address);
    else if (!array_is_plain(array) || !same_operand(value.address, band_address(b, array)))
        store_memory(b, array, value);
}

void band_apply(Band *b, Opcode op, Operand scalar, const Rows *operands)
{
    if (b->in_registers)
        band_apply_registers(b, op, scalar, operands);
    else
        apply_memory(b, (VecOp){op, DT_F32, .scalar = scalar}, operands);
}

void band_take(Band *b, Rows value)
{
    Coder *c = b->c;
    Operand count = code_sub(c, b->counted, b->column);
    if (b->in_registers)
        vreg_accumulate(c, b->fold, DT_F32, b->totals.address, value.address, count);
    else
        take_memory(b, value, code_max(c, code_min(c, count, b->part.columns), number(0)));
}

void band_result(Band *b, Rows statistic)
{
    Coder *c = b->c;
    if (b->in_registers) {
        Operand result = vreg_fold(c, b->fold, DT_F32, b->totals.address);
        EMIT(c->b, OP_vf_vmov, DT_B32, statistic.address, result);
        return;
    }
    next_step(b);
    vec_fold_blocks(c, b->fold, (Grid){b->part.rows, code_min(c, b->lanes, b->counted)},
                    statistic.address, b->totals);
}

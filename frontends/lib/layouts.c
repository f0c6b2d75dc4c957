/* layouts.c - routines that repeat, pad, reorder or number elements. */
#include "frontends/lib/arrange.h"
#include "frontends/lib/row_routines.h"
#include "frontends/lib/statistics.h"
#include "frontends/lib/vregs.h"

typedef struct {
    Coder *c;
    DType type;
    Grid grid;
    Rows dst, src;
    Operand apart;
    Scratch scratch;
} Move;

/* A row whose elements adjoin in the source, or are all one. */
static void copy_row(const Move *m, Operand dst, Operand src, bool repeats)
{
    Coder *c = m->c;
    Operand bytes = code_bytes(c, m->grid.columns, m->type);
    Operand element = repeats ? vreg_load_element(c, m->type, src) : src;
    CODE_FOR (c, at, number(0), bytes, number(VF_BYTES)) {
        Operand data = repeats ? element : vreg_load_bytes(c, code_add(c, src, at.index));
        vreg_store_bytes(c, code_add(c, dst, at.index), data,
                         code_share(c, at.index, bytes, number(VF_BYTES)));
    }
}

static void gather_row(const Move *m, Operand dst, Operand src)
{
    Coder *c = m->c;
    DType lane = dtype_size(m->type) == 8 ? DT_S64 : DT_S32;
    Operand size = number(dtype_size(m->type)), step = number(vec_lanes(lane));
    if (dtype_size(m->type) == 1) {
        Operand reach = code_div(c, number(UINT16_MAX - BLOCK), code_max(c, m->apart, size));
        step = code_min(c, step, code_add(c, reach, number(1)));
    }
    Operand lanes = VREG(c, vci, lane, number(0));
    Operand indices = VREG(c, vmuls, lane, lanes, code_div(c, m->apart, size));
    CODE_FOR (c, column, number(0), m->grid.columns, step) {
        Operand mask = vreg_first(c, lane, code_share(c, column.index, m->grid.columns, step));
        Operand from = code_step(c, src, column.index, m->apart);
        vreg_scatter(c, m->type, code_step(c, dst, column.index, size), lanes, mask,
                     vreg_gather(c, m->type, from, indices, mask));
    }
}

static void move_in_registers(const Move *m)
{
    Coder *c = m->c;
    Operand adjoins = code_eq(c, m->apart, number(dtype_size(m->type)));
    Operand repeats = code_eq(c, m->apart, number(0));
    CODE_VECTOR_FUNCTION (c)
        CODE_FOR (c, row, number(0), m->grid.rows, number(1)) {
            Operand dst = rows_from(c, m->dst, row.index, number(0)).address;
            Operand src = rows_from(c, m->src, row.index, number(0)).address;
            CODE_IF (c, adjoins)
                copy_row(m, dst, src, false);
            CODE_IF (c, repeats)
                copy_row(m, dst, src, true);
            CODE_UNLESS (c, code_or(c, adjoins, repeats))
                gather_row(m, dst, src);
        }
}

static void gather_in_memory(const Move *m)
{
    Operand table = number(vec_lanes(m->type) * (int64_t)sizeof(uint32_t));
    CODE_IF (m->c, scratch_suffices(m->c, m->scratch, table))
        vec_move(m->c, m->type, m->grid, m->dst, m->src, m->apart, m->scratch);
}

/* It starts with a barrier, since one call is made of many moves. */
static void move(const Move *m)
{
    Coder *c = m->c;
    if (has_vregs(c)) {
        move_in_registers(m);
        return;
    }
    Operand starts = code_or(c, code_or(c, m->dst.address, m->dst.stride),
                             code_or(c, m->src.address, m->src.stride));
    Operand is_copy = code_and(c, code_is_multiple(c, starts, BLOCK),
                               code_eq(c, m->apart, number(dtype_size(m->type))));
    vec_count_end(c);
    vec_order(c);
    CODE_IF (c, is_copy)
        vec_copy(c, m->type, m->grid, m->dst, m->src);
    CODE_UNLESS (c, is_copy)
        gather_in_memory(m);
}

void write_move(const RoutineCall *call)
{
    const MoveOperands *a = operands_of(call);
    move(&(Move){call->c,
                 call->type,
                 a->grid,
                 {a->dst, a->dst_stride, false},
                 {a->src, a->src_stride, false},
                 a->apart,
                 a->scratch});
}

/* Broadcasting */

/* Aligned rows, from a block of each element. */
static void spread_by_blocks(const Move *m)
{
    Coder *c = m->c;
    int64_t each = BLOCK / dtype_size(m->type);
    Operand fit = code_min(c, code_div(c, m->scratch.bytes, number(BLOCK)),
                           number((int64_t)MAX_REPEAT * SPREAD_GROUP));
    Operand all = code_round_up(c, m->grid.rows, SPREAD_GROUP);
    Operand band = code_select(c, code_le(c, all, fit), all, code_round_down(c, fit, each));
    CODE_IF (c, scratch_suffices(c, m->scratch,
                                 code_mul(c, code_min(c, all, number(each)), number(BLOCK))))
        CODE_FOR (c, row, number(0), m->grid.rows, band) {
            Grid part = {code_share(c, row.index, m->grid.rows, band), m->grid.columns};
            CODE_IF (c, row.index)
                vec_order(c);
            vec_blocks_of(c, m->type, part.rows, m->scratch.address,
                          rows_from(c, m->src, row.index, number(0)).address);
            vec_order(c);
            vec_copy(c, m->type, part, rows_from(c, m->dst, row.index, number(0)),
                     blocks_at(m->scratch.address));
        }
}

static Move broadcast_move(Coder *c, DType type, const BroadcastOperands *a)
{
    Operand has_rows = code_ne(c, a->src_grid.rows, number(1));
    Operand has_columns = code_eq(c, a->src_grid.columns, a->grid.columns);
    return (Move){c,
                  type,
                  a->grid,
                  dense_rows(c, type, a->dst, a->grid.columns),
                  dense_rows(c, type, a->src, code_mul(c, has_rows, a->src_grid.columns)),
                  code_bytes(c, has_columns, type),
                  a->scratch};
}

/* Kernels do repeat a row in place, and then it is not copied onto itself. */
static void repeat_row(const Move *m)
{
    Coder *c = m->c;
    Operand kept = code_min(c, code_eq(c, m->dst.address, m->src.address), m->grid.rows);
    vec_copy(c, m->type, (Grid){code_sub(c, m->grid.rows, kept), m->grid.columns},
             rows_from(c, m->dst, kept, number(0)), m->src);
}

static void broadcast_in_memory(const Move *m)
{
    Coder *c = m->c;
    Operand is_aligned = code_is_multiple(c, m->dst.stride, BLOCK);
    CODE_IF (c, m->apart)
        repeat_row(m);
    CODE_UNLESS (c, m->apart) {
        CODE_IF (c, is_aligned)
            spread_by_blocks(m);
        CODE_UNLESS (c, is_aligned)
            gather_in_memory(m);
    }
}

/* Bytes go by way of f16. */
static void broadcast_bytes(Coder *c, const BroadcastOperands *a)
{
    Grid src = one_row(code_mul(c, a->src_grid.rows, a->src_grid.columns));
    Grid dst = one_row(code_mul(c, a->grid.rows, a->grid.columns));
    BroadcastOperands wide = *a;
    wide.src =
        scratch_take(c, &wide.scratch, code_round_up(c, code_bytes(c, src.columns, DT_F16), BLOCK));
    wide.dst =
        scratch_take(c, &wide.scratch, code_round_up(c, code_bytes(c, dst.columns, DT_F16), BLOCK));
    Move m = broadcast_move(c, DT_F16, &wide);
    CODE_IF (c,
             scratch_suffices(c, a->scratch, code_sub(c, a->scratch.bytes, wide.scratch.bytes))) {
        vec_convert(c, DT_F16, DT_U8, src, row_at(wide.src), row_at(a->src));
        vec_order(c);
        broadcast_in_memory(&m);
        vec_order(c);
        vec_convert(c, DT_U8, DT_F16, dst, row_at(a->dst), row_at(wide.dst));
    }
}

void write_broadcast(const RoutineCall *call)
{
    Coder *c = call->c;
    Move m = broadcast_move(c, call->type, operands_of(call));
    if (has_vregs(c)) {
        move_in_registers(&m);
        return;
    }
    vec_count_end(c);
    if (dtype_size(call->type) == 1)
        broadcast_bytes(c, operands_of(call));
    else
        broadcast_in_memory(&m);
    vec_order(c);
}

/* Padding */

/* The padding lies in the last block of each row, after the columns that are used. */
static void pad_aligned(Coder *c, DType type, const PadOperands *a)
{
    Operand last = code_sub(c, a->grid.columns, number(BLOCK / dtype_size(type)));
    Operand first = code_sub(c, a->used, last);
    Rows dst = dense_rows(c, type, a->dst, a->grid.columns);
    vec_copy(c, type, one_row(code_mul(c, a->grid.rows, a->grid.columns)), dst, row_at(a->src));
    vec_order(c);
    dst = rows_from(c, dst, number(0), code_bytes(c, last, type));
    CODE_IF (c, a->right) {
        vec_mask_range(c, first, code_add(c, first, a->right));
        vec_repeat(c, (VecOp){OP_vector_dup, type, .scalar = a->value}, a->grid.rows, &dst);
        vec_mask_all(c);
    }
}

void write_pad(const RoutineCall *call)
{
    Coder *c = call->c;
    const PadOperands *a = operands_of(call);
    Rows src = dense_rows(c, call->type, a->src, a->grid.columns);
    Rows dst = {a->dst, code_round_up(c, src.stride, BLOCK), false};
    Operand is_aligned = code_is_multiple(c, src.stride, BLOCK);
    vec_count_end(c);
    CODE_IF (c, is_aligned)
        pad_aligned(c, call->type, a);
    CODE_UNLESS (c, is_aligned) {
        vec_fill(c, call->type,
                 (Grid){a->grid.rows, code_div(c, dst.stride, number(dtype_size(call->type)))}, dst,
                 a->value);
        move(&(Move){c, call->type, a->grid,
                     rows_from(c, dst, number(0), code_bytes(c, a->left, call->type)), src,
                     number(dtype_size(call->type)), a->scratch});
    }
}

void write_unpad(const RoutineCall *call)
{
    const PlainOperands *a = operands_of(call);
    vec_pack_rows(call->c, call->type, a->grid, a->dst,
                  dense_rows(call->c, call->type, a->src, a->pitch), PACK_ALL);
}

void write_transpose(const RoutineCall *call)
{
    Coder *c = call->c;
    const PlainOperands *a = operands_of(call);
    vec_transpose_tiles(c, call->type, a->grid, dense_rows(c, call->type, a->dst, a->grid.rows),
                        dense_rows(c, call->type, a->src, a->pitch));
}

/* Filling */

void write_fill(const RoutineCall *call)
{
    const FillOperands *a = operands_of(call);
    vec_count_end(call->c);
    vec_fill(call->c, call->type, one_row(a->count), row_at(a->dst), a->value);
    vec_order(call->c);
}

static Operand steps(Coder *c, DType type, Operand step, Operand count)
{
    DType wide = dtype_is_float(type) ? DT_F32 : type;
    Operand factor = code_convert(c, wide, DT_S64, count);
    Operand product =
        code_compute(c, OP_mul, wide, wide, code_convert(c, wide, type, step), factor, factor);
    return code_convert(c, type, wide, product);
}

static void progression_in_registers(Coder *c, DType type, const ProgressionOperands *a)
{
    Operand lanes = number(vec_lanes(type)), stride = steps(c, type, a->step, lanes);
    CODE_VECTOR_FUNCTION (c) {
        Operand offsets = VREG(c, vmuls, type, VREG(c, vci, type, number(0)), a->step);
        Operand terms = VREG(c, vadds, type, offsets, a->of.value);
        CODE_FOR (c, at, number(0), a->of.count, lanes) {
            Operand mask = vreg_first(c, type, code_sub(c, a->of.count, at.index));
            EMIT(c->b, OP_vf_vsts, vf_width(type), terms, a->of.dst, mask,
                 code_bytes(c, at.index, type));
            EMIT(c->b, OP_vf_vadds, type, terms, terms, stride);
        }
    }
}

/* Each step doubles what is written. Like the vendor's, it fills the last block. */
void write_progression(const RoutineCall *call)
{
    Coder *c = call->c;
    const ProgressionOperands *a = operands_of(call);
    if (has_vregs(c)) {
        progression_in_registers(c, call->type, a);
        return;
    }
    int64_t each = BLOCK / dtype_size(call->type);
    Operand blocks = code_ceil_div(c, a->of.count, each), count = code_mul(c, blocks, number(each));
    Operand doublings = code_bit_width(c, code_sub(c, blocks, number(1)));
    Rows terms = row_at(a->of.dst);
    vec_count_end(c);
    CODE_FOR (c, bit, number(0), doublings, number(1)) {
        Operand done = code_shl(c, number(each), bit.index);
        VEC_APPLY(c, ((VecOp){OP_vadds, call->type, .scalar = steps(c, call->type, a->step, done)}),
                  one_row(code_share(c, done, count, done)),
                  rows_from(c, terms, number(0), code_bytes(c, done, call->type)), terms);
        vec_order(c);
    }
}

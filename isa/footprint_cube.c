/* footprint_cube.c - the footprints of mad and fixpipe. */
#include "isa/footprint_parts.h"

#include "base/text.h"

#include <inttypes.h>

static void check_unit_flag(Footprint *footprint, uint64_t unit_flag)
{
    if (unit_flag == 1)
        footprint_forbid(footprint,
                         "the unit flag is 1, but must be 0 (off), 2 (keep) or 3 (flip)");
}

enum { MAD_C, MAD_A, MAD_B, MAD_BIAS = POSITION(Mad, bias) };

static void check_mad(Footprint *footprint, const Task *task)
{
    const MadArgs *mad = &task->args.Mad;
    DType a = task->from, b = mad_b_type(task);
    check_unit_flag(footprint, mad->unit_flag);
    if (a != b && (!dtype_is_float(a) || a == DT_HIF8 || dtypes[a].bits != dtypes[b].bits))
        footprint_forbid(footprint, "%s cannot be multiplied by %s", dtypes[a].name,
                         dtypes[b].name);
    if (mad->no_gemv && task->family == FAMILY_A2)
        footprint_forbid(footprint, "only the 950 can switch GEMV off");
    if (task->op == OP_mad_mx && mad->k % (2 * SCALED_TERMS))
        footprint_forbid(footprint, "k is %" PRIu64 ", but with scales must be a multiple of 64",
                         mad->k);
}

/* L0A and L0B are written only in whole fractals, so leaving out the padding inside a fractal
 * would cost many runs and change no verdict. */
static void add_mad_inputs(Footprint *footprint, const Task *task, const Fractals *shape)
{
    uint64_t bits = dtypes[task->from].bits, b_size = l0b_offset(shape, shape->b_k, 0);
    uint16_t alignment = shape->scales && bits == 8 ? 2 * FRACTAL : FRACTAL;
    Span *a = add_operand_run(footprint, task, MAD_A, ACCESS_READ,
                              shape->gemv ? ceil_div(task->args.Mad.k * bits, 8) : FRACTAL);
    a->alignment = alignment;
    span_repeat(a, 0, shape->gemv ? 1 : shape->k, l0a_offset(shape, 0, 1));
    span_repeat(a, 1, shape->m, l0a_offset(shape, FRACTAL_ROWS, 0));
    footprint_coalesce(footprint);
    add_operand_run(footprint, task, MAD_B, ACCESS_READ, b_size)->alignment = alignment;
    if (task->op == OP_mad_sp)
        add_run(footprint, ACCESS_READ, MEM_MXB, indices_address(task->args.Mad.b),
                b_size / SPARSE_SHARE);
    if (!shape->scales)
        return;
    add_run(footprint, ACCESS_READ, MEM_MXA, scales_address(task->args.Mad.a),
            shape->gemv ? shape->scales : scale_offset(shape, shape->m * FRACTAL_ROWS, 0));
    add_run(footprint, ACCESS_READ, MEM_MXB, scales_address(task->args.Mad.b),
            scale_offset(shape, shape->n * FRACTAL_ROWS, 0));
}

void footprint_mad(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    const MadArgs *mad = &task->args.Mad;
    if (mad->m == 0 || mad->k == 0 || mad->n == 0)
        return;
    check_mad(footprint, task);
    Fractals shape = fractals_of(task);
    add_mad_inputs(footprint, task, &shape);
    if (mad->use_bias && !mad->init)
        add_operand_run(footprint, task, MAD_BIAS, ACCESS_READ, mad->n * sizeof(uint32_t))
            ->alignment = L0C_ROW;
    Access access = mad->init || mad->use_bias ? ACCESS_WRITE : ACCESS_UPDATE;
    Span *c = add_operand_run(footprint, task, MAD_C, access, l0c_offset(&shape, shape.n));
    c->alignment = L0C_FRACTAL;
}

enum { FIXPIPE_DST, FIXPIPE_SRC };

static void check_quant_mode(Footprint *footprint, const Task *task)
{
    QuantMode mode = quant_mode(task);
    DType to = task->type == DT_U8 ? DT_S8 : task->type;
    bool fits = mode.to ? mode.to == to && mode.from == task->from : to == task->from;
    if (fits && (!mode.needs_950 || task->family == FAMILY_950))
        return;
    int length = 0;
    const char *word = word_at(QUANT_WORDS, task->args.Fixpipe.quant, &length);
    if (!fits)
        footprint_forbid(footprint, "quantisation mode %.*s does not turn %s into %s", length, word,
                         dtypes[task->from].name, dtypes[task->type].name);
    else
        footprint_forbid(footprint, "only the 950 has quantisation mode %.*s", length, word);
}

static void check_format(Footprint *footprint, const Task *task, const Drain *drain)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    bool is_a2 = task->family == FAMILY_A2;
    if (is_a2 && task->op == OP_copy_matrix_cc_to_cbuf && task->type == task->from)
        footprint_forbid(footprint, "on A2 a result must become narrower on its way to L1");
    if (a->channel_split && (task->type != DT_F32 || a->nz2nd || a->nz2dn || a->unit_flag))
        footprint_forbid(footprint,
                         "channel split works only for f32 written as NZ, with no unit flag");
    if (a->nz2dn && (is_a2 || a->nz2nd))
        footprint_forbid(footprint, "nz2dn needs the 950, and excludes nz2nd");
    if (a->nz2dn && (drain->src_row == 0 || (a->unit_flag && drain->src_row != L0C_ROW)))
        footprint_forbid(footprint, "the row stride of set_channel_para must not be 0, and with a "
                                    "unit flag must be 1");
}

static void check_dual(Footprint *footprint, const Task *task)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    if ((a->dual || a->subblock) && task->op != OP_copy_matrix_cc_to_ub)
        footprint_forbid(footprint, "dual and subblock are only for a copy to UB");
    if (a->dual && (a->quant || a->relu || a->nz2dn))
        footprint_forbid(footprint, "a result that is split between the vector cores cannot be "
                                    "converted, rectified or written as DN on the way");
    if (a->dual == DUAL_SPLIT_M && a->m % 2)
        footprint_forbid(footprint, "m is %" PRIu64 ", but must be even to be split", a->m);
    if (a->dual == DUAL_SPLIT_N && a->n % (2 * FRACTAL_ROWS))
        footprint_forbid(footprint, "n is %" PRIu64 ", but must be a multiple of 32 to be split",
                         a->n);
}

/* Matrices may lie between each other's lines, as the heads of an attention do. */
static bool matrices_overlap(const Drain *drain, uint32_t lines, uint64_t line_bytes)
{
    uint64_t extent = (lines - 1) * drain->dst_line + line_bytes;
    for (uint64_t i = 1; i < drain->matrices && i * drain->dst_matrix < extent; i++) {
        uint64_t phase = lines > 1 && drain->dst_line ? i * drain->dst_matrix % drain->dst_line : 0;
        if (phase < line_bytes || drain->dst_line - phase < line_bytes)
            return true;
    }
    return false;
}

/* Atomic writes may land on one another: their order does not matter. */
static void check_fixpipe_strides(Footprint *footprint, const Task *task, const Drain *drain)
{
    if (task->op == OP_copy_matrix_cc_to_gm && modes_atomic_type(&task->modes) != DT_NONE)
        return;
    uint64_t stride = task->args.Fixpipe.dst_stride;
    uint64_t strip = (uint64_t)drain->rows * drain->width * drain->size;
    bool dn = drain->format == DRAIN_DN, in_blocks = task->family == FAMILY_A2;
    uint32_t lines = dn ? drain->columns : drain->rows, length = dn ? drain->rows : drain->columns;
    if (drain->format != DRAIN_NZ && lines > 1 && stride < length)
        footprint_forbid(
            footprint, "rows of %" PRIu32 " elements overlap, because dst_stride is only %" PRIu64,
            length, stride);
    else if (matrices_overlap(drain, lines, (uint64_t)length * drain->size))
        footprint_forbid(footprint,
                         "matrices overlap, because they start %" PRIu64 " elements apart",
                         drain->dst_matrix / drain->size);
    if (drain->columns > drain->width && drain->dst_strip < strip)
        footprint_forbid(footprint,
                         "column groups of %" PRIu64
                         " %s overlap, because dst_stride is only %" PRIu64,
                         ceil_div(strip, in_blocks ? BLOCK : drain->size),
                         in_blocks ? "blocks" : "elements", stride);
}

static void add_drained(Footprint *footprint, const Task *task, const Drain *drain, uint32_t half)
{
    Span *src = add_operand_run(footprint, task, FIXPIPE_SRC, ACCESS_READ, L0C_ROW);
    src->start += (int64_t)(half * drain->src_half);
    span_repeat(src, 0, drain->rows, drain->src_row);
    span_repeat(src, 1, ceil_div(drain->columns, FRACTAL_ROWS), drain->src_group);
    span_repeat(src, 2, drain->matrices, drain->src_matrix);
    footprint_coalesce(footprint);
}

static void add_strips(Footprint *footprint, const Task *task, const Drain *drain, uint32_t half,
                       uint32_t first, uint32_t count, uint32_t columns)
{
    if (count == 0 || columns == 0)
        return;
    bool dn = drain->format == DRAIN_DN;
    Span *span = add_operand_run(footprint, task, FIXPIPE_DST, ACCESS_WRITE,
                                 (dn ? drain->rows : columns) * drain->size);
    span->start += (int64_t)(first * drain->dst_strip);
    span->memory = half ? MEM_UB1 : span->memory;
    span->alignment = drain->format == DRAIN_NZ ? BLOCK : span->alignment;
    span_repeat(span, 0, dn ? columns : drain->rows,
                dn ? drain->dst_line : drain_row_stride(drain, columns));
    span_repeat(span, 1, count, drain->dst_strip);
    span_repeat(span, 2, drain->matrices, drain->dst_matrix);
    footprint_coalesce(footprint);
}

void footprint_fixpipe(Footprint *footprint, const Task *task, const Memories *memories)
{
    (void)memories;
    Drain drain = drain_of(task);
    if (drain.matrices == 0)
        return;
    check_unit_flag(footprint, task->args.Fixpipe.unit_flag);
    check_quant_mode(footprint, task);
    check_format(footprint, task, &drain);
    check_dual(footprint, task);
    check_fixpipe_strides(footprint, task, &drain);

    for (uint32_t half = 0; half < drain.halves; half++)
        add_drained(footprint, task, &drain, half);
    if (drain.table >= 0)
        add_run(footprint, ACCESS_READ, MEM_FB, drain.table, drain.columns * sizeof(uint64_t));
    uint32_t whole = drain.columns / drain.width;
    for (uint32_t half = 0; half < drain.halves; half++) {
        add_strips(footprint, task, &drain, half, 0, whole, drain.width);
        add_strips(footprint, task, &drain, half, whole, 1, drain.columns % drain.width);
    }
}

/* layout_cube.c - the layouts of mad and fixpipe. */
#include "isa/layout.h"

Fractals fractals_of(const Task *task)
{
    const MadArgs *mad = &task->args.Mad;
    Fractals shape = {.m = ceil_div(mad->m, FRACTAL_ROWS),
                      .k = ceil_div(mad->k * dtypes[task->from].bits, 8 * BLOCK),
                      .n = ceil_div(mad->n, FRACTAL_ROWS),
                      .a_down = 1,
                      .a_across = 1,
                      .scales = task->op == OP_mad_mx ? ceil_div(mad->k, SCALED_TERMS) : 0,
                      .gemv = mad->m == 1 && !mad->no_gemv && task->op != OP_mad_sp};
    shape.b_k = task->op == OP_mad_sp ? ceil_div(shape.k, 2) : shape.k;
    if (task->family == FAMILY_950)
        shape.a_across = shape.m;
    else
        shape.a_down = mad->k_align && task->from == DT_F32 ? round_up(shape.k, 2) : shape.k;
    return shape;
}

DType mad_b_type(const Task *task)
{
    const DType types[] = {task->from, DT_E4M3, DT_E5M2, DT_E2M1, DT_E1M2};
    return types[task->args.Mad.b_type];
}

QuantMode quant_mode(const Task *task)
{
    /* In the order of QUANT_WORDS, where each scaling mode is followed by its per-column form. */
    static const QuantMode casts[] = {
        {.to = DT_NONE}, {.to = DT_F16, .from = DT_F32}, {.to = DT_BF16, .from = DT_F32}};
    static const QuantMode scaling[] = {
        {DT_F16, DT_S32, .needs_950 = false}, {DT_S8, DT_S32, .needs_950 = false},
        {DT_S8, DT_F32, .needs_950 = false},  {DT_E4M3, DT_F32, .needs_950 = true},
        {DT_HIF8, DT_F32, .needs_950 = true}, {DT_HIF8, DT_F32, .needs_950 = true, .hybrid = true},
        {DT_BF16, DT_S32, .needs_950 = true}, {DT_F16, DT_F32, .needs_950 = true},
        {DT_BF16, DT_F32, .needs_950 = true}, {DT_F32, DT_F32, .needs_950 = true},
        {DT_S16, DT_S32, .needs_950 = false}};
    uint64_t word = task->args.Fixpipe.quant;
    if (word < COUNT_OF(casts))
        return casts[word];
    word -= COUNT_OF(casts);
    QuantMode mode = scaling[word / 2];
    mode.scales = true;
    mode.per_column = word % 2;
    return mode;
}

/* ND and DN. */
static void drain_as_plain(Drain *drain, const Task *task)
{
    uint64_t nd_para = task->modes.nd_para;
    bool is_950 = task->family == FAMILY_950;
    drain->matrices = bit_field(nd_para, 0, 16);
    drain->src_matrix = bit_field(nd_para, 16, 16) * (is_950 ? L0C_ROW : L0C_FRACTAL);
    drain->dst_matrix = bit_field(nd_para, 32, is_950 ? 32 : 16) * drain->size;
    drain->width = drain->columns;
    drain->dst_line = task->args.Fixpipe.dst_stride * drain->size;
    if (drain->format == DRAIN_DN)
        drain->src_row = bit_field(task->modes.channel_para, 48, 16) * L0C_ROW;
}

/* Fractals stay 16 columns wide, except that split ones have 8 and 8-bit ones merge in pairs. */
static void drain_as_nz(Drain *drain, const Task *task)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    uint32_t least = a->channel_split ? FRACTAL_ROWS / 2 : FRACTAL_ROWS;
    drain->matrices = 1;
    drain->columns = round_up(drain->columns, least);
    drain->width = drain->size == 1 ? 2 * least : least;
    drain->dst_strip = a->dst_stride * (task->family == FAMILY_950 ? drain->size : BLOCK);
}

static void split_drain(Drain *drain, uint64_t dual)
{
    drain->halves = 2;
    if (dual == DUAL_SPLIT_M) {
        drain->rows = ceil_div(drain->rows, 2);
        drain->src_half = drain->rows * drain->src_row;
    } else {
        drain->columns = round_up(drain->columns, 2 * FRACTAL_ROWS) / 2;
        drain->src_half = drain->columns / FRACTAL_ROWS * drain->src_group;
    }
}

Drain drain_of(const Task *task)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    bool only_nz = task->family == FAMILY_A2 && task->op == OP_copy_matrix_cc_to_cbuf;
    int64_t table = (int64_t)bit_field(task->modes.fpc, 8, 8) * 128;
    Drain drain = {.halves = 1,
                   .rows = a->m,
                   .columns = a->n,
                   .size = dtype_size(task->type),
                   .format = a->nz2dn               ? DRAIN_DN
                             : a->nz2nd && !only_nz ? DRAIN_ND
                                                    : DRAIN_NZ,
                   .src_row = L0C_ROW,
                   .src_group = a->src_stride * L0C_ROW,
                   .table = quant_mode(task).per_column ? table : -1};
    if (a->dual != DUAL_NONE && task->op == OP_copy_matrix_cc_to_ub)
        split_drain(&drain, a->dual);
    if (drain.format == DRAIN_NZ)
        drain_as_nz(&drain, task);
    else
        drain_as_plain(&drain, task);
    if (a->m == 0 || a->n == 0)
        drain.matrices = 0;
    return drain;
}

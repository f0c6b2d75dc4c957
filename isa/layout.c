#include "isa/layout.h"

static Side gapped(uint64_t address, uint64_t length, uint64_t gap)
{
    return (Side){(int64_t)address, (int64_t)(length + gap), length};
}

static Bursts bursts(uint64_t count, uint64_t length, Side dst, Side src)
{
    return (Bursts){length == 0 ? 0 : (uint32_t)count, dst, src};
}

static Bursts block_bursts(const CopyArgs *a)
{
    uint64_t length = a->len_burst * BLOCK;
    return bursts(a->n_burst, length, gapped(a->dst, length, a->dst_gap * BLOCK),
                  gapped(a->src, length, a->src_gap * BLOCK));
}

static Bursts padded_in_bursts(const CopyInPaddedArgs *a, unsigned size)
{
    uint64_t padded = round_up(a->len_burst + (a->left_pad + a->right_pad) * size, BLOCK);
    return bursts(a->n_burst, a->len_burst, gapped(a->dst, padded, a->dst_gap * BLOCK),
                  gapped(a->src, a->len_burst, a->src_gap));
}

static Bursts padded_out_bursts(const CopyOutPaddedArgs *a)
{
    uint64_t length = a->len_burst, filler = round_up(length, BLOCK) - length;
    return bursts(a->n_burst, length, gapped(a->dst, length, a->dst_gap),
                  gapped(a->src, length, filler + a->src_gap * BLOCK));
}

/* The length counts the source, so converting writes twice as much. */
static Bursts bias_bursts(const BiasArgs *a)
{
    uint64_t length = a->len_burst * 64;
    return bursts(a->n_burst, length, gapped(a->dst, length << a->convert, a->dst_gap * 64),
                  gapped(a->src, length, a->src_gap * BLOCK));
}

static Bursts table_bursts(const CopyToFbArgs *a)
{
    uint64_t length = a->len_burst * 128;
    return bursts(a->n_burst, length, gapped(a->dst, length, a->dst_gap * 128),
                  gapped(a->src, length, a->src_gap * BLOCK));
}

static Bursts fill_bursts(const FillArgs *a, uint64_t unit)
{
    return bursts(a->repeat, a->length, gapped(a->dst, a->length * unit, a->dst_gap * unit),
                  (Side){0});
}

static Side indexed(uint64_t address, uint64_t unit, uint64_t first, uint64_t step, bool backwards)
{
    int64_t stride = (int64_t)(step * unit);
    return (Side){(int64_t)(address + first * unit), backwards ? -stride : stride, unit};
}

static Bursts fractal_bursts(const Load2dArgs *a)
{
    return (Bursts){a->repeat, gapped(a->dst, FRACTAL, a->dst_gap * FRACTAL),
                    indexed(a->src, FRACTAL, a->start, a->src_stride, a->addr_mode)};
}

static Bursts square_bursts(const LoadTransposeArgs *a, unsigned size)
{
    uint64_t square = square_fractals(size) * FRACTAL;
    return (Bursts){a->repeat, gapped(a->dst, FRACTAL, a->dst_gap * FRACTAL),
                    indexed(a->src, square, a->start, a->src_stride, a->addr_mode)};
}

Bursts bursts_of(const Task *task)
{
    const Args *args = &task->args;
    switch (ops[task->op].form->id) {
    case FORM_ID_CopyInPadded:
        return padded_in_bursts(&args->CopyInPadded, dtype_size(task->type));
    case FORM_ID_CopyOutPadded:
        return padded_out_bursts(&args->CopyOutPadded);
    case FORM_ID_Bias:
        return bias_bursts(&args->Bias);
    case FORM_ID_CopyToFb:
        return table_bursts(&args->CopyToFb);
    case FORM_ID_Fill:
        return fill_bursts(&args->Fill, ops[task->op].memories[0] == MEM_L1 ? BLOCK : FRACTAL);
    case FORM_ID_Load2d:
        return fractal_bursts(&args->Load2d);
    case FORM_ID_LoadTranspose:
        return square_bursts(&args->LoadTranspose, dtype_size(task->type));
    default:
        return block_bursts(&args->Copy);
    }
}

static void drain_as_nd(Drain *drain, const Task *task)
{
    uint64_t nd_para = task->modes.nd_para;
    drain->matrices = bit_field(nd_para, 0, 16);
    drain->src_matrix = bit_field(nd_para, 16, 16) * L0C_FRACTAL;
    drain->dst_matrix = bit_field(nd_para, 32, 16) * drain->size;
    drain->width = drain->columns;
    drain->dst_nd_row = task->args.Fixpipe.dst_stride * drain->size;
}

/* Fractals stay 16 columns wide, except that split ones have 8 and 8-bit ones merge in pairs. */
static void drain_as_nz(Drain *drain, const FixpipeArgs *a)
{
    uint32_t least = a->channel_split ? FRACTAL_ROWS / 2 : FRACTAL_ROWS;
    drain->matrices = 1;
    drain->columns = round_up(drain->columns, least);
    drain->width = drain->size == 1 ? 2 * least : least;
    drain->dst_strip = a->dst_stride * BLOCK;
}

Drain drain_of(const Task *task)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    bool per_column =
        a->quant == QUANT_VDEQF16 || a->quant == QUANT_VREQ8 || a->quant == QUANT_VQF322B8;
    Drain drain = {.rows = a->m,
                   .columns = a->n,
                   .size = dtype_size(task->type),
                   .nd = a->nz2nd && task->op == OP_copy_matrix_cc_to_gm,
                   .src_group = a->src_stride * L0C_ROW,
                   .table = per_column ? (int64_t)bit_field(task->modes.fpc, 8, 8) * 128 : -1};
    if (drain.nd)
        drain_as_nd(&drain, task);
    else
        drain_as_nz(&drain, a);
    if (a->m == 0 || a->n == 0)
        drain.matrices = 0;
    return drain;
}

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

/* A burst with its padding. */
static uint64_t padded_length(const Task *task)
{
    Padding padding = padding_of(task);
    uint64_t length = task->args.CopyInPadded.len_burst;
    return padding.packed ? length : round_up(padding.left + length + padding.right, BLOCK);
}

static Bursts padded_in_bursts(const CopyInPaddedArgs *a, uint64_t padded)
{
    return bursts(a->n_burst, a->len_burst, gapped(a->dst, padded, a->dst_gap * BLOCK),
                  gapped(a->src, a->len_burst, a->src_gap));
}

static Side strided(uint64_t address, uint64_t length, uint64_t stride)
{
    return (Side){(int64_t)address, (int64_t)stride, length};
}

static Bursts strided_in_bursts(const CopyInStridedArgs *a, uint64_t padded)
{
    return bursts(a->n_burst, a->len_burst, strided(a->dst, padded, a->dst_stride),
                  strided(a->src, a->len_burst, a->src_stride));
}

static Bursts strided_out_bursts(const CopyOutStridedArgs *a)
{
    return bursts(a->n_burst, a->len_burst, strided(a->dst, a->len_burst, a->dst_stride),
                  strided(a->src, a->len_burst, a->src_stride));
}

static Bursts padded_out_bursts(const CopyOutPaddedArgs *a)
{
    uint64_t length = a->len_burst, filler = round_up(length, BLOCK) - length;
    return bursts(a->n_burst, length, gapped(a->dst, length, a->dst_gap),
                  gapped(a->src, length, filler + a->src_gap * BLOCK));
}

/* The length counts the source, so converting writes twice as much. */
static Bursts bias_bursts(const BiasArgs *a, uint64_t unit)
{
    uint64_t length = a->len_burst * unit;
    return bursts(a->n_burst, length,
                  gapped(a->dst, length << (a->convert != 0), a->dst_gap * unit),
                  gapped(a->src, length, a->src_gap * BLOCK));
}

static Bursts table_bursts(const CopyToFbArgs *a, uint64_t unit)
{
    uint64_t length = a->len_burst * unit;
    return bursts(a->n_burst, length, gapped(a->dst, length, a->dst_gap * unit),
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

static Bursts square_bursts(const LoadTransposeArgs *a, DType type)
{
    uint64_t square = square_fractals(type) * FRACTAL;
    return (Bursts){a->repeat, gapped(a->dst, FRACTAL, a->dst_gap * FRACTAL),
                    indexed(a->src, square, a->start, a->src_stride, a->addr_mode)};
}

/* Consecutive fractals, or with a smaller unit their indices. */
static Bursts sparse_bursts(const LoadSparseArgs *a, uint64_t dst, uint64_t src, uint64_t unit)
{
    uint64_t length = a->repeat * unit;
    return bursts(1, length, gapped(dst, length, 0), gapped(src + a->start * unit, length, 0));
}

Bursts index_bursts(const Task *task)
{
    const LoadSparseArgs *a = &task->args.LoadSparse;
    return sparse_bursts(a, (uint64_t)indices_address(a->dst), a->indices, FRACTAL / SPARSE_SHARE);
}

/* The first column is found by the magnitude of the stride, and the others by its sign too. */
static Bursts window_bursts(const LoadWindowArgs *a)
{
    int64_t stride = sign_extend(a->src_stride, 16);
    uint64_t first = a->k_start * (uint64_t)MAX(stride, -stride) + a->m_start;
    uint64_t length = a->m_step * FRACTAL;
    return bursts(a->k_step, length, strided(a->dst, length, a->dst_stride * FRACTAL),
                  strided(a->src + first * FRACTAL, length, (uint64_t)stride * FRACTAL));
}

static Bursts scale_bursts(const LoadScalesArgs *a)
{
    uint64_t first = a->x_start * a->src_stride + a->y_start, length = a->y_step * BLOCK;
    return bursts(a->x_step, length, strided(a->dst, length, a->dst_stride * BLOCK),
                  strided(a->src + first * BLOCK, length, a->src_stride * BLOCK));
}

Bursts bursts_of(const Task *task)
{
    const Args *args = &task->args;
    uint64_t table_unit = task->family == FAMILY_950 ? BLOCK : 2 * BLOCK;
    switch (ops[task->op].form->id) {
    case FORM_ID_CopyInPadded:
        return padded_in_bursts(&args->CopyInPadded, padded_length(task));
    case FORM_ID_CopyOutPadded:
        return padded_out_bursts(&args->CopyOutPadded);
    case FORM_ID_CopyInStrided:
        return strided_in_bursts(&args->CopyInStrided, padded_length(task));
    case FORM_ID_CopyOutStrided:
        return strided_out_bursts(&args->CopyOutStrided);
    case FORM_ID_Bias:
        return bias_bursts(&args->Bias, table_unit);
    case FORM_ID_CopyToFb:
        return table_bursts(&args->CopyToFb, 2 * table_unit);
    case FORM_ID_Fill:
        return fill_bursts(&args->Fill, ops[task->op].memories[0] == MEM_L1 ? BLOCK : FRACTAL);
    case FORM_ID_Load2d:
        return fractal_bursts(&args->Load2d);
    case FORM_ID_LoadTranspose:
        return square_bursts(&args->LoadTranspose, task->type);
    case FORM_ID_LoadSparse:
        return sparse_bursts(&args->LoadSparse, args->LoadSparse.dst, args->LoadSparse.src,
                             FRACTAL);
    case FORM_ID_LoadWindow:
        return window_bursts(&args->LoadWindow);
    case FORM_ID_LoadScales:
        return scale_bursts(&args->LoadScales);
    default:
        return block_bursts(&args->Copy);
    }
}

Bursts transposed_window(const Task *task)
{
    const LoadWindowArgs *a = &task->args.LoadWindow;
    unsigned down = square_down(task->type), across = square_across(task->type);
    uint64_t length = ceil_div(a->k_step, across) * down * FRACTAL;
    return bursts(ceil_div(a->m_step, down) * across, length,
                  strided(a->dst, length, a->dst_stride * FRACTAL), (Side){0});
}

const LoopMode *loop_mode_of(const Task *task)
{
    if (task->family != FAMILY_950)
        return NULL;
    switch (task->op) {
    case OP_copy_gm_to_ubuf:
    case OP_copy_gm_to_ubuf_align:
    case OP_copy_gm_to_ubuf_align_v2:
        return &task->modes.loop_to_ub;
    case OP_copy_gm_to_cbuf:
    case OP_copy_gm_to_cbuf_align_v2:
        return &task->modes.loop_to_l1;
    case OP_copy_ubuf_to_gm:
    case OP_copy_ubuf_to_gm_align:
    case OP_copy_ubuf_to_gm_align_v2:
        return &task->modes.loop_to_gm;
    default:
        return NULL;
    }
}

Loops loops_of(const Task *task)
{
    enum { GM_BITS = 40 };
    Loops loops = {.count = {1, 1}};
    const LoopMode *mode = loop_mode_of(task);
    if (!mode)
        return loops;
    bool out = mode == &task->modes.loop_to_gm;
    for (unsigned i = 0; i < 2; i++) {
        loops.count[i] = bit_field(mode->size, i * LOOP_SIZE_BITS, LOOP_SIZE_BITS);
        (out ? loops.dst : loops.src)[i] = bit_field(mode->stride[i], 0, GM_BITS);
        (out ? loops.src : loops.dst)[i] = bit_field(mode->stride[i], GM_BITS, LOOP_SIZE_BITS);
    }
    return loops;
}

/* The two forms start alike. */
Padding padding_of(const Task *task)
{
    const CopyInStridedArgs *a = &task->args.CopyInStrided;
    unsigned size = dtype_size(task->type);
    bool pads = a->left_pad || a->right_pad;
    bool strided = ops[task->op].form->id == FORM_ID_CopyInStrided;
    return (Padding){a->left_pad * size, a->right_pad * size, strided ? a->constant_pad : pads,
                     strided && !pads && a->dst_stride == a->len_burst};
}

static Tiling tiling_on_a2(const Nd2NzArgs *a, unsigned size)
{
    return (Tiling){.matrices = a->nd_num,
                    .rows = a->n,
                    .columns = a->d,
                    .src_line = a->src_d * size,
                    .src_matrix = a->src_nd_stride * size,
                    .dst_row = a->dst_n_stride * BLOCK,
                    .dst_group = a->dst_c0_stride * BLOCK,
                    .dst_matrix = a->dst_nd_stride * size};
}

static Tiling tiling_on_950(const ToNzArgs *a, uint64_t nz_para)
{
    return (Tiling){.matrices = bit_field(nz_para, 0, 16),
                    .rows = a->n,
                    .columns = a->d,
                    .src_line = a->src_stride,
                    .src_matrix = a->src_matrix_stride,
                    .dst_row = bit_field(nz_para, 16, 16) * BLOCK,
                    .dst_group = bit_field(nz_para, 32, 16) * BLOCK,
                    .dst_matrix = bit_field(nz_para, 48, 16) * BLOCK};
}

Tiling tiling_of(const Task *task)
{
    unsigned size = dtype_size(task->type);
    Tiling tiling = task->op == OP_copy_gm_to_cbuf_multi_nd2nz
                        ? tiling_on_a2(&task->args.Nd2Nz, size)
                        : tiling_on_950(&task->args.ToNz, task->modes.nz_para);
    tiling.size = size;
    tiling.by_columns = task->op == OP_copy_gm_to_cbuf_multi_dn2nz;
    if (tiling.rows == 0 || tiling.columns == 0)
        tiling.matrices = 0;
    return tiling;
}

Lattice lattice_of(const Task *task)
{
    enum { DST_BITS = 20, SRC_BITS = 40 };
    const LatticeArgs *a = &task->args.Lattice;
    unsigned size = dtype_size(task->type);
    Lattice lattice = {.elements = 1};
    for (unsigned i = 0; i < LATTICE_LOOPS; i++) {
        uint64_t pads =
            i ? task->modes.lattice_pads >> 16 * (i - 1) : a->left_pad | a->right_pad << 8;
        uint64_t strides = task->modes.lattice_stride[i];
        Axis *axis = &lattice.axes[i];
        axis->count = task->args.at[POSITION(Lattice, size0) + i];
        axis->left = bit_field(pads, 0, 8);
        axis->padded = axis->count ? axis->left + axis->count + bit_field(pads, 8, 8) : 0;
        axis->dst = bit_field(strides, 0, DST_BITS) * size;
        axis->src = bit_field(strides, DST_BITS, SRC_BITS) * size;
        lattice.elements = MIN(lattice.elements * axis->padded, UINT32_MAX);
    }
    return lattice;
}

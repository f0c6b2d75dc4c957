/* Copies, fractal loads and fills against loops written from the vendor's address formulas. */
#include "tests/support/arithmetic.h"

#include <stdlib.h>

static void move(Rig *rig, const Task *task, uint64_t dst, uint64_t src, size_t size)
{
    static uint8_t bytes[RIG_SIZE];
    for (size_t i = 0; i < size; i++)
        bytes[i] = rig_get(rig, ops[task->op].memories[1], src + i, 1);
    bool second = task->op == OP_copy_cbuf_to_ubuf && task->args.CopyToUb.subblock;
    reference_write(rig, task, second ? MEM_UB1 : ops[task->op].memories[0], dst, bytes, size);
}

static void blocks(Rig *rig, const Task *task)
{
    const CopyArgs *a = &task->args.Copy;
    for (uint64_t i = 0; i < a->n_burst; i++)
        move(rig, task, a->dst + 32 * i * (a->len_burst + a->dst_gap),
             a->src + 32 * i * (a->len_burst + a->src_gap), 32 * a->len_burst);
}

static void padded_in(Rig *rig, const Task *task)
{
    const CopyInPaddedArgs *a = &task->args.CopyInPadded;
    uint64_t s = dtype_size(task->type), left = a->left_pad * s;
    uint64_t width = round_up(left + a->len_burst + a->right_pad * s, 32);
    for (uint64_t i = 0; i < a->n_burst; i++) {
        uint64_t dst = a->dst + i * (width + 32 * a->dst_gap);
        uint64_t src = a->src + i * (a->len_burst + a->src_gap);
        uint64_t pad = a->left_pad || a->right_pad
                           ? task->modes.mov_pad_val
                           : rig_get(rig, MEM_GM, src, MIN(s, a->len_burst));
        for (uint64_t at = 0; at < width; at += s)
            rig_put(rig, MEM_UB, dst + at, s, pad);
        move(rig, task, dst + left, src, a->len_burst);
    }
}

static void padded_out(Rig *rig, const Task *task)
{
    const CopyOutPaddedArgs *a = &task->args.CopyOutPadded;
    for (uint64_t i = 0; i < a->n_burst; i++)
        move(rig, task, a->dst + i * (a->len_burst + a->dst_gap),
             a->src + i * (round_up(a->len_burst, 32) + 32 * a->src_gap), a->len_burst);
}

static void fill_with(Rig *rig, const Task *task, uint64_t dst, uint64_t size, uint64_t burst)
{
    const CopyInStridedArgs *a = &task->args.CopyInStrided;
    uint64_t s = dtype_size(task->type);
    uint64_t pad = a->constant_pad
                       ? task->modes.mov_pad_val
                       : rig_get(rig, MEM_GM, a->src + burst * a->src_stride, MIN(s, a->len_burst));
    for (uint64_t at = 0; at < round_up(size, 32); at += s)
        rig_put(rig, ops[task->op].memories[0], dst + at, s, pad);
}

static void strided_in(Rig *rig, const Task *task)
{
    const CopyInStridedArgs *a = &task->args.CopyInStrided;
    uint64_t s = dtype_size(task->type), pads = (a->left_pad + a->right_pad) * s;
    bool compact = pads == 0 && a->dst_stride == a->len_burst;
    if (compact)
        fill_with(rig, task, a->dst, a->n_burst * a->len_burst, a->n_burst - 1);
    for (uint64_t i = 0; i < a->n_burst; i++) {
        uint64_t dst = a->dst + i * a->dst_stride;
        if (!compact)
            fill_with(rig, task, dst, a->len_burst + pads, i);
        move(rig, task, dst + a->left_pad * s, a->src + i * a->src_stride, a->len_burst);
    }
}

static void strided_out(Rig *rig, const Task *task)
{
    const CopyOutStridedArgs *a = &task->args.CopyOutStrided;
    for (uint64_t i = 0; i < a->n_burst; i++)
        move(rig, task, a->dst + i * a->dst_stride, a->src + i * a->src_stride, a->len_burst);
}

static void to_nz(Rig *rig, const Task *task)
{
    const ToNzArgs *a = &task->args.ToNz;
    uint64_t s = dtype_size(task->type), c0 = 32 / s, para = task->modes.nz_para;
    bool dn = task->op == OP_copy_gm_to_cbuf_multi_dn2nz;
    for (uint64_t i = 0; i < (para & 0xffff); i++)
        for (uint64_t r = 0; r < a->n; r++)
            for (uint64_t c = 0; c < round_up(a->d, c0); c++) {
                uint64_t src = a->src + i * a->src_matrix_stride +
                               (dn ? c * a->src_stride + r * s : r * a->src_stride + c * s);
                uint64_t block =
                    i * (para >> 48) + c / c0 * (para >> 32 & 0xffff) + r * (para >> 16 & 0xffff);
                rig_put(rig, MEM_L1, a->dst + 32 * block + s * (c % c0), s,
                        c < a->d ? rig_get(rig, MEM_GM, src, s) : 0);
            }
}

static void nd2nz(Rig *rig, const Task *task)
{
    const Nd2NzArgs *a = &task->args.Nd2Nz;
    uint64_t s = dtype_size(task->type), c0 = 32 / s;
    for (uint64_t i = 0; i < a->nd_num; i++)
        for (uint64_t r = 0; r < a->n; r++)
            for (uint64_t c = 0; c < round_up(a->d, c0); c++) {
                uint64_t src = a->src + s * (i * a->src_nd_stride + r * a->src_d + c);
                uint64_t dst = a->dst + s * i * a->dst_nd_stride +
                               32 * (c / c0 * a->dst_c0_stride + r * a->dst_n_stride) +
                               s * (c % c0);
                rig_put(rig, MEM_L1, dst, s, c < a->d ? rig_get(rig, MEM_GM, src, s) : 0);
            }
}

static void load2d(Rig *rig, const Task *task)
{
    const Load2dArgs *a = &task->args.Load2d;
    for (uint64_t i = 0; i < a->repeat; i++) {
        uint64_t index = a->addr_mode ? a->start - i * a->src_stride : a->start + i * a->src_stride;
        for (uint64_t e = 0; e < 256; e++)
            move(rig, task, a->dst + 512 * i * (1 + a->dst_gap) + 2 * e,
                 a->src + 512 * index + 2 * (a->transpose ? e % 16 * 16 + e / 16 : e), 2);
    }
}

/* The source element that becomes element `column` of row `row` in a square's fractal `j`. */
static uint64_t transposed_from(uint64_t s, uint64_t j, uint64_t row, uint64_t column)
{
    if (s == 1) /* the two fractals are one 32 x 32 matrix */
        return column * 32 + j * 16 + row;
    if (s == 2)
        return column * 16 + row;
    return row / 8 * 128 + (j * 8 + column) * 8 + row % 8; /* 16 x 8 fractals, left and right */
}

static void load_transpose_s4(Rig *rig, const Task *task)
{
    const LoadTransposeArgs *a = &task->args.LoadTranspose;
    for (uint64_t i = 0; i < a->repeat; i++) {
        uint64_t index = a->addr_mode ? a->start - i * a->src_stride : a->start + i * a->src_stride;
        for (uint64_t j = 0; j < 4; j++)
            for (uint64_t e = 0; e < 1024; e++) {
                uint64_t dst = a->dst + 512 * (i * (1 + a->dst_gap) + j * (1 + a->dst_frac_gap));
                uint64_t from = e % 64 * 64 + j * 16 + e / 64;
                element_put(rig, MEM_L0B, 8 * dst + 4 * e, 4,
                            element_get(rig, MEM_L1, 8 * (a->src + 2048 * index) + 4 * from, 4));
            }
    }
}

static void load_transpose(Rig *rig, const Task *task)
{
    const LoadTransposeArgs *a = &task->args.LoadTranspose;
    uint64_t s = dtype_size(task->type), c0 = 32 / s, fractals = s == 2 ? 1 : 2;
    for (uint64_t i = 0; i < a->repeat; i++) {
        uint64_t index = a->addr_mode ? a->start - i * a->src_stride : a->start + i * a->src_stride;
        for (uint64_t j = 0; j < fractals; j++)
            for (uint64_t e = 0; e < 16 * c0; e++) {
                uint64_t from = s * transposed_from(s, j, e / c0, e % c0);
                move(rig, task,
                     a->dst + 512 * (i * (1 + a->dst_gap) + j * (1 + a->dst_frac_gap)) + s * e,
                     a->src + 512 * (fractals * index + from / 512 * a->src_frac_gap) + from, s);
            }
    }
}

/* The bit at which an element of an NZ matrix starts. */
static uint64_t in_nz(uint64_t start, uint64_t stride, unsigned bits, uint64_t row, uint64_t column)
{
    uint64_t c0 = 256 / bits;
    return 8 * (start + 512 * stride * (column / c0) + 32 * row) + bits * (column % c0);
}

static void load_window(Rig *rig, const Task *task)
{
    const LoadWindowArgs *a = &task->args.LoadWindow;
    unsigned bits = dtypes[task->type].bits;
    int64_t stride = (int16_t)a->src_stride;
    uint64_t src = a->src + 512 * (a->k_start * (uint64_t)llabs(stride) + a->m_start);
    for (uint64_t m = 0; m < 16 * a->m_step; m++)
        for (uint64_t k = 0; k < a->k_step * 256 / bits; k++)
            element_put(
                rig, ops[task->op].memories[0],
                in_nz(a->dst, a->dst_stride, bits, a->transpose ? k : m, a->transpose ? m : k),
                bits, element_get(rig, MEM_L1, in_nz(src, (uint64_t)stride, bits, m, k), bits));
}

static void load_scales(Rig *rig, const Task *task)
{
    const LoadScalesArgs *a = &task->args.LoadScales;
    for (uint64_t x = 0; x < a->x_step; x++)
        for (uint64_t y = 0; y < a->y_step; y++)
            move(rig, task, a->dst + 32 * (x * a->dst_stride + y),
                 a->src + 32 * ((a->x_start + x) * a->src_stride + a->y_start + y), 32);
}

/* An element of the matrix with rows (ho, wo) and columns (c1, kh, kw, c0). */
static uint64_t unfolded(const Rig *rig, const Task *task, uint64_t row, uint64_t column,
                         bool in_window)
{
    const Load3dArgs *a = &task->args.Load3d;
    uint64_t f = task->modes.fmatrix[a->fmatrix_b], w = f & 0xffff, h = f >> 16 & 0xffff;
    uint64_t left = f >> 32 & 0xff, right = f >> 40 & 0xff, top = f >> 48 & 0xff, bottom = f >> 56;
    uint64_t wo = (left + w + right - (a->filter_w - 1) * a->dilation_w - 1) / a->stride_w + 1;
    uint64_t ho = (top + h + bottom - (a->filter_h - 1) * a->dilation_h - 1) / a->stride_h + 1;
    unsigned bits = dtypes[task->type].bits;
    uint64_t taps = a->filter_w * a->filter_h, before = column / (256 / bits * taps) * (256 / bits);
    if (column >= taps * a->channels)
        return 0;
    uint64_t c0 = MIN(a->channels - before, 256 / bits), rest = column - before * taps;
    uint64_t x = row % wo * a->stride_w + rest / c0 % a->filter_w * a->dilation_w - left;
    uint64_t y = row / wo * a->stride_h + rest / c0 / a->filter_w * a->dilation_h - top;
    if (!in_window || row >= ho * wo || x >= w || y >= h)
        return task->modes.padding >> (bits == 4 ? column % 2 * 4 : 0);
    uint64_t bit = 8 * a->src + bits * (before * h * w + (y * w + x) * c0 + rest % c0);
    uint64_t boundary = task->family == FAMILY_A2 ? task->modes.l1_3d_size : 0;
    return element_get(rig, MEM_L1, boundary ? bit % (8 * boundary) : bit, bits);
}

static void load3d(Rig *rig, const Task *task)
{
    const Load3dArgs *a = &task->args.Load3d;
    unsigned bits = dtypes[task->type].bits;
    bool to_b = task->op == OP_img2colv2_cbuf_to_cb, flips = to_b || a->transpose;
    uint64_t c0 = 256 / bits, m = round_up(a->m, to_b || (flips && bits == 8) ? c0 : 16),
             k = round_up(a->k, c0);
    uint64_t rpt = task->modes.l3d_rpt, step = rpt & 0xffff, times = rpt >> 16 & 0xff;
    uint64_t rows = rpt >> 24 & 1 ? m : m * times, columns = rpt >> 24 & 1 ? k * times : k;
    uint64_t lines = flips ? round_up(columns, 16) : rows, terms = flips ? rows : columns;
    for (uint64_t line = 0; line < lines; line++)
        for (uint64_t term = 0; term < terms; term++) {
            uint64_t r = flips ? term : line, c = flips ? line : term;
            uint64_t fractal = task->family == FAMILY_950 ? term / c0 * (rpt >> 32) + line / 16
                               : to_b                     ? term / c0 * (lines / 16) + line / 16
                                                          : line / 16 * (terms / c0) + term / c0;
            uint64_t value = c >= columns
                                 ? 0
                                 : unfolded(rig, task, a->m_start + r / m * step * 16 + r % m,
                                            a->k_start + c / k * step * c0 + c % k, r % m < a->m);
            element_put(rig, ops[task->op].memories[0],
                        in_nz(a->dst + 512 * fractal, 0, bits, line % 16, term), bits, value);
        }
}

static void load_sparse(Rig *rig, const Task *task)
{
    const LoadSparseArgs *a = &task->args.LoadSparse;
    move(rig, task, a->dst, a->src + 512 * a->start, 512 * a->repeat);
    for (uint64_t i = 0; i < 128 * a->repeat; i++)
        rig_put(rig, MEM_MXB, a->dst / 4 + i, 1,
                rig_get(rig, MEM_L1, a->indices + 128 * a->start + i, 1));
}

/* Counts through the padded elements, taking each number apart into the five loops. */
static void lattice(Rig *rig, const Task *task)
{
    const LatticeArgs *a = &task->args.Lattice;
    const uint64_t sizes[] = {a->size0, a->size1, a->size2, a->size3, a->size4};
    uint64_t s = dtype_size(task->type), pads[5] = {a->left_pad | a->right_pad << 8};
    for (int d = 1; d < 5; d++)
        pads[d] = task->modes.lattice_pads >> 16 * (d - 1) & 0xffff;
    for (uint64_t number = 0;; number++) {
        uint64_t rest = number, to = a->dst, from = a->src;
        bool outside = false;
        for (int d = 0; d < 5; d++) {
            uint64_t padded = sizes[d] + pads[d] % 256 + pads[d] / 256, i = rest % padded;
            int64_t read = (int64_t)(i - pads[d] % 256),
                    inside = MAX(MIN(read, (int64_t)sizes[d] - 1), 0);
            outside |= read != inside;
            to += s * i * (task->modes.lattice_stride[d] & 0xfffff);
            from += s * (uint64_t)inside * bit_field(task->modes.lattice_stride[d], 20, 40);
            rest /= padded;
        }
        if (rest > 0)
            return;
        rig_put(rig, MEM_UB, to, s,
                outside && a->constant_pad ? task->modes.lattice_pad_val
                                           : rig_get(rig, MEM_GM, from, s));
    }
}

static void fill(Rig *rig, const Task *task)
{
    const FillArgs *a = &task->args.Fill;
    Memory memory = ops[task->op].memories[0];
    uint64_t s = dtype_size(task->type), unit = memory == MEM_L1 ? 32 : 512;
    for (uint64_t i = 0; i < a->repeat; i++)
        for (uint64_t at = 0; at < a->length * unit; at += s)
            rig_put(rig, memory, a->dst + i * unit * (a->length + a->dst_gap) + at, s, a->value);
}

static void bias(Rig *rig, const Task *task)
{
    const BiasArgs *a = &task->args.Bias;
    uint64_t s = a->convert ? 2 : 4, unit = task->family == FAMILY_950 ? 32 : 64,
             count = unit * a->len_burst / s;
    for (uint64_t i = 0; i < a->n_burst; i++)
        for (uint64_t e = 0; e < count; e++) {
            uint64_t bits =
                rig_get(rig, MEM_L1, a->src + i * (count * s + 32 * a->src_gap) + s * e, s);
            rig_put(rig, MEM_BT, a->dst + i * (count * 4 + unit * a->dst_gap) + 4 * e, 4,
                    a->convert ? number_convert(DT_F32, a->convert == 1 ? DT_F16 : DT_BF16, bits,
                                                ROUND_NONE)
                               : bits);
        }
}

static void to_fb(Rig *rig, const Task *task)
{
    const CopyToFbArgs *a = &task->args.CopyToFb;
    uint64_t unit = task->family == FAMILY_950 ? 64 : 128;
    for (uint64_t i = 0; i < a->n_burst; i++)
        move(rig, task, a->dst + unit * i * (a->len_burst + a->dst_gap),
             a->src + i * (unit * a->len_burst + 32 * a->src_gap), unit * a->len_burst);
}

static void set_cmpmask(Rig *rig, const Task *task)
{
    for (uint64_t i = 0; i < 16; i++)
        rig_put(rig, MEM_SPR, SPR_CMPMASK + i, 1, rig_get(rig, MEM_UB, task->args.at[0] + i, 1));
}

static void get_cmpmask(Rig *rig, const Task *task)
{
    for (uint64_t i = 0; i < 16; i++)
        rig_put(rig, MEM_UB, task->args.at[0] + i, 1, rig_get(rig, MEM_SPR, SPR_CMPMASK + i, 1));
}

static void (*const references[FORM_COUNT])(Rig *, const Task *) = {
    [FORM_ID_Copy] = blocks,
    [FORM_ID_CopyInPadded] = padded_in,
    [FORM_ID_CopyOutPadded] = padded_out,
    [FORM_ID_CopyInStrided] = strided_in,
    [FORM_ID_CopyOutStrided] = strided_out,
    [FORM_ID_CopyToUb] = blocks,
    [FORM_ID_Nd2Nz] = nd2nz,
    [FORM_ID_ToNz] = to_nz,
    [FORM_ID_LoadWindow] = load_window,
    [FORM_ID_LoadScales] = load_scales,
    [FORM_ID_Load3d] = load3d,
    [FORM_ID_LoadSparse] = load_sparse,
    [FORM_ID_Lattice] = lattice,
    [FORM_ID_Load2d] = load2d,
    [FORM_ID_LoadTranspose] = load_transpose,
    [FORM_ID_Fill] = fill,
    [FORM_ID_Bias] = bias,
    [FORM_ID_CopyToFb] = to_fb,
    [FORM_ID_SetCmpMask] = set_cmpmask,
    [FORM_ID_GetCmpMask] = get_cmpmask,
};

/* The 950's loops, for the copies that have them. */
static LoopMode loop_mode(const Task *task)
{
    const OpInfo *op = &ops[task->op];
    if (task->family == FAMILY_950 && strstr(op->name, "_to_gm"))
        return task->modes.loop_to_gm;
    if (task->family == FAMILY_950 && starts_with(op->name, "copy_gm") &&
        !strstr(op->name, "multi"))
        return op->memories[0] == MEM_UB ? task->modes.loop_to_ub : task->modes.loop_to_l1;
    return (LoopMode){.size = LOOP_ONCE};
}

static void reference(Rig *rig, const Task *task)
{
    LoopMode loop = loop_mode(task);
    size_t gm = ops[task->op].memories[0] == MEM_GM ? 0 : 1;
    for (uint64_t outer = 0; outer < bit_field(loop.size, 21, 21); outer++)
        for (uint64_t inner = 0; inner < bit_field(loop.size, 0, 21); inner++) {
            Task pass = *task;
            pass.args.at[gm] +=
                inner * bit_field(loop.stride[0], 0, 40) + outer * bit_field(loop.stride[1], 0, 40);
            pass.args.at[!gm] += inner * bit_field(loop.stride[0], 40, 21) +
                                 outer * bit_field(loop.stride[1], 40, 21);
            if (task->op == OP_load_cbuf_to_cb_transpose_s4)
                load_transpose_s4(rig, &pass);
            else
                references[ops[task->op].form->id](rig, &pass);
        }
}

TEST(a_mover_matches_its_formula)
{
    check_against(reference, (Opcode)_i, 200);
}

void test_cases(TCase *cases)
{
    for (int op = 0; op < OP_COUNT; op++)
        if (references[ops[op].form->id])
            tcase_add_loop_test(cases, a_mover_matches_its_formula, op, op + 1);
}

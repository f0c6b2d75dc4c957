/* Copies, fractal loads and fills against loops written from the vendor's address formulas. */
#include "tests/support/arithmetic.h"

static void move(Rig *rig, const Task *task, uint64_t dst, uint64_t src, size_t size)
{
    static uint8_t bytes[RIG_SIZE];
    for (size_t i = 0; i < size; i++)
        bytes[i] = rig_get(rig, ops[task->op].memories[1], src + i, 1);
    reference_write(rig, task, dst, bytes, size);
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

static void load_transpose(Rig *rig, const Task *task)
{
    const LoadTransposeArgs *a = &task->args.LoadTranspose;
    uint64_t s = dtype_size(task->type), c0 = 32 / s, fractals = s == 2 ? 1 : 2;
    for (uint64_t i = 0; i < a->repeat; i++) {
        uint64_t index = a->addr_mode ? a->start - i * a->src_stride : a->start + i * a->src_stride;
        for (uint64_t j = 0; j < fractals; j++)
            for (uint64_t e = 0; e < 16 * c0; e++)
                move(rig, task,
                     a->dst + 512 * (i * (1 + a->dst_gap) + j * (1 + a->dst_frac_gap)) + s * e,
                     a->src + 512 * fractals * index + s * transposed_from(s, j, e / c0, e % c0),
                     s);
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
    uint64_t s = a->convert ? 2 : 4, count = 64 * a->len_burst / s;
    for (uint64_t i = 0; i < a->n_burst; i++)
        for (uint64_t e = 0; e < count; e++) {
            uint64_t bits =
                rig_get(rig, MEM_L1, a->src + i * (count * s + 32 * a->src_gap) + s * e, s);
            rig_put(rig, MEM_BT, a->dst + i * (count * 4 + 64 * a->dst_gap) + 4 * e, 4,
                    a->convert ? number_convert(DT_F32, DT_F16, bits, ROUND_NONE) : bits);
        }
}

static void to_fb(Rig *rig, const Task *task)
{
    const CopyToFbArgs *a = &task->args.CopyToFb;
    for (uint64_t i = 0; i < a->n_burst; i++)
        move(rig, task, a->dst + 128 * i * (a->len_burst + a->dst_gap),
             a->src + i * (128 * a->len_burst + 32 * a->src_gap), 128 * a->len_burst);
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
    [FORM_ID_Nd2Nz] = nd2nz,
    [FORM_ID_Load2d] = load2d,
    [FORM_ID_LoadTranspose] = load_transpose,
    [FORM_ID_Fill] = fill,
    [FORM_ID_Bias] = bias,
    [FORM_ID_CopyToFb] = to_fb,
    [FORM_ID_SetCmpMask] = set_cmpmask,
    [FORM_ID_GetCmpMask] = get_cmpmask,
};

TEST(a_mover_matches_its_formula)
{
    check_against(references[ops[_i].form->id], (Opcode)_i, 300);
}

void test_cases(TCase *cases)
{
    for (int op = 0; op < OP_COUNT; op++)
        if (references[ops[op].form->id])
            tcase_add_loop_test(cases, a_mover_matches_its_formula, op, op + 1);
}

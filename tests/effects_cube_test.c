/* mad and fixpipe against loops written from the vendor's layouts and formulas. */
#include "tests/support/arithmetic.h"

#include <float.h>

/* By comparing the two neighbours. */
static double as_hf32(double value, int fraction, bool ties_to_zero)
{
    if (!isfinite(value) || value == 0)
        return value;
    double step = ldexp(1, MAX(ilogb(value), -126) - fraction), steps = fabs(value) / step;
    double nearest = ties_to_zero ? ceil(steps - 0.5) : nearbyint(steps);
    return rounded_to(DT_F32, copysign(nearest * step, value), false);
}

static DType input_type(const Task *task, Memory memory)
{
    static const DType named[] = {DT_NONE, DT_E4M3, DT_E5M2, DT_E2M1, DT_E1M2};
    DType a = task->from, b = task->args.Mad.b_type ? named[task->args.Mad.b_type] : a;
    if (task->op == OP_mad && a == DT_E4M3 && b == DT_E4M3 && modes_flag(&task->modes, CTRL_HIF8))
        return DT_HIF8;
    return memory == MEM_L0A ? a : b;
}

/* Term k of a line: a row of A or a column of B. With no fractal, it is A's only row. */
static double mad_input(const Rig *rig, const Task *task, Memory memory, int64_t fractal,
                        uint64_t line, uint64_t k)
{
    const MadArgs *a = &task->args.Mad;
    unsigned bits = dtypes[task->from].bits;
    uint64_t start = memory == MEM_L0A ? a->a : a->b;
    uint64_t bit = fractal < 0 ? bits * k : 8 * (512 * fractal + 32 * (line % 16)) + bits * k % 256;
    double value =
        number_to_double(input_type(task, memory), element_get(rig, memory, 8 * start + bit, bits));
    if (task->op == OP_mad_mx) {
        uint64_t at = fractal < 0
                          ? k / 32
                          : 32 * (line / 16 * (a->k / 64) + k / 64) + 2 * (line % 16) + k / 32 % 2;
        return value *
               value_at(rig, memory == MEM_L0A ? MEM_MXA : MEM_MXB, start / 16 + at, DT_E8M0);
    }
    if (task->from == DT_F32 && modes_flag(&task->modes, CTRL_HF32))
        return as_hf32(value, task->family == FAMILY_950 ? 10 : 11,
                       modes_flag(&task->modes, CTRL_HF32_ROUNDING));
    return value;
}

/* Each term that B kept, with the term of A that its index chooses. */
static double sparse_product(const Rig *rig, const Task *task, uint64_t m, uint64_t n)
{
    const MadArgs *a = &task->args.Mad;
    double sum = 0;
    for (uint64_t kept = 0; kept / 2 * 4 < a->k; kept++) {
        uint64_t in_b = kept / 32 * ceil_div(a->n, 16) + n / 16;
        uint64_t index =
            rig_get(rig, MEM_MXB, a->b / 4 + 128 * in_b + 8 * (n % 16), 8) >> 2 * (kept % 32) & 3;
        uint64_t k = kept / 2 * 4 + (index + kept % 2) % 4,
                 in_a = m / 16 * ceil_div(a->k, 32) + k / 32;
        if (k < a->k)
            sum += mad_input(rig, task, MEM_L0A, (int64_t)in_a, m, k) *
                   mad_input(rig, task, MEM_L0B, (int64_t)in_b, n, kept);
    }
    return sum;
}

static uint64_t mad_element(const Rig *rig, const Task *task, uint64_t m, uint64_t n, double sum)
{
    if (task->op == OP_mad_sp)
        return number_from_double(DT_S32, sum + sparse_product(rig, task, m, n), ROUND_RINT);
    const MadArgs *a = &task->args.Mad;
    uint64_t c0 = 256 / dtypes[task->from].bits, m1 = ceil_div(a->m, 16), n1 = ceil_div(a->n, 16);
    uint64_t k1 = round_up(a->k, a->k_align && c0 == 8 ? 16 : c0) / c0;
    for (uint64_t k = 0; k < a->k; k++) {
        uint64_t in_a = task->family == FAMILY_950 ? k / c0 * m1 + m / 16 : m / 16 * k1 + k / c0;
        double x =
            mad_input(rig, task, MEM_L0A, a->m == 1 && !a->no_gemv ? -1 : (int64_t)in_a, m, k);
        double y = mad_input(rig, task, MEM_L0B, (int64_t)(k / c0 * n1 + n / 16), n, k);
        sum = task->type == DT_S32    ? sum + x * y
              : task->op == OP_mad_mx ? (float)(sum + x * y)
                                      : fmaf((float)x, (float)y, (float)sum);
    }
    if (saturates(task) && !isfinite(sum))
        sum = isnan(sum) ? 0 : copysign(FLT_MAX, sum);
    return number_from_double(task->type, sum, ROUND_RINT);
}

static void mad(Rig *rig, const Task *task)
{
    const MadArgs *a = &task->args.Mad;
    uint64_t m1 = ceil_div(a->m, 16);
    for (uint64_t m = 0; m < 16 * m1; m++)
        for (uint64_t n = 0; n < round_up(a->n, 16); n++) {
            uint64_t c = a->c + 1024 * (n / 16 * m1 + m / 16) + 64 * (m % 16) + 4 * (n % 16);
            if (m >= a->m || n >= a->n) {
                rig_put(rig, MEM_L0C, c, 4, 0);
                continue;
            }
            double start = a->init       ? 0
                           : a->use_bias ? value_at(rig, MEM_BT, a->bias + 4 * n, task->type)
                                         : value_at(rig, MEM_L0C, c, task->type);
            rig_put(rig, MEM_L0C, c, 4, mad_element(rig, task, m, n, start));
        }
}

TEST(mad_matches_the_fractal_layouts)
{
    check_against(mad, OP_mad, 1000);
    check_against(mad, OP_mad_s4, 100);
    check_against(mad, OP_mad_sp, 100);
    check_against(mad, OP_mad_mx, 200);
}

static void check_large_mad(Rig *actual, const char *text)
{
    Task task = task_of(text);
    Rig expected = rig_new(actual->size);
    rig_copy(&expected, actual);
    mad(&expected, &task);
    effect_apply(workspace_new(pool), &task, &actual->memories);
    assert_rigs_equal(actual, &expected, &task);
}

TEST(mad_is_right_when_it_fills_l0c)
{
    Rig rig = rig_new(KIB(128));
    for (size_t at = 0; at < KIB(32); at += 2)
        for (Memory memory = MEM_L0A; memory <= MEM_L0B; memory++)
            rig_put(&rig, memory, at, 2, random_bits() & 0xbfff);
    check_large_mad(&rig, "mad.f32.f16 m=128 k=64 n=256");
}

/* The sums pass 2^24, beyond which f32 would round them, and some pass the range of s32. */
TEST(an_integer_mad_is_exact_and_then_saturates)
{
    Rig rig = rig_new(KIB(64));
    for (size_t at = 0; at < KIB(64); at++)
        for (Memory memory = MEM_L0A; memory <= MEM_L0B; memory++)
            rig_put(&rig, memory, at, 1, 120 + random_below(8));
    rig_put(&rig, MEM_L0C, 0, 4, INT32_MAX - 5);
    check_large_mad(&rig, "mad.s32.s8 m=16 k=4095 n=16");
    ck_assert_uint_eq(rig_get(&rig, MEM_L0C, 0, 4), INT32_MAX);
    ck_assert_uint_gt(rig_get(&rig, MEM_L0C, 4, 4), 1 << 25);
}

static uint64_t small_float(const Task *task, double value, bool hybrid)
{
    DType type = task->type;
    double limit = type == DT_HIF8 ? 32768 : 448;
    if (saturates(task) && !isnan(value))
        value = fmax(fmin(value, limit), -limit);
    if (saturates(task) && isnan(value) &&
        !(type == DT_E4M3 && modes_flag(&task->modes, CTRL_KEEP_NAN)))
        return 0;
    if (hybrid && !(saturates(task) && fabs(value) == limit))
        return number_to_hif8_hybrid(DT_F32, float_bits(DT_F32, value, false));
    return number_from_double(type, value, type == DT_HIF8 ? ROUND_AWAY : ROUND_RINT);
}

static uint64_t quantised(const Task *task, double value, uint64_t word, bool hybrid)
{
    if (task->type == DT_S16)
        return number_from_double(DT_S16, ldexp(value, -1 - (int)bit_field(word, 32, 4)),
                                  ROUND_FLOOR);
    if (task->family == FAMILY_A2 && task->from == DT_S32 && bit_field(word, 36, 1))
        value = fmax(fmin(floor(ldexp(value, -1 - (int)bit_field(word, 32, 4))), 32767), -32768);
    value = rounded_to(DT_F32, value, false) * number_to_double(DT_F32, word & 0xffffe000);
    value = rounded_to(DT_F32, value, false);
    if (dtype_is_float(task->type))
        return dtype_size(task->type) == 1 ? small_float(task, value, hybrid)
                                           : float_bits(task->type, value, saturates(task));
    double whole = isnan(value) ? 0 : nearbyint(fmax(fmin(value, 255), -256));
    return number_from_double(bit_field(word, 46, 1) ? DT_S8 : DT_U8,
                              whole + (double)sign_extend(word >> 37, 9), ROUND_RINT);
}

static uint64_t drained(const Rig *rig, const Task *task, uint64_t bits, uint64_t column)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    int length;
    const char *mode = word_at(QUANT_WORDS, a->quant, &length);
    double value = number_to_double(task->from, bits);
    if (a->relu)
        value = maximum(value, 0);
    if (starts_with(mode, "none"))
        return a->relu ? float_bits(task->type, value, false) : bits;
    if (starts_with(mode, "f322"))
        return float_bits(task->type, value, saturates(task));
    uint64_t table = 128 * bit_field(task->modes.fpc, 8, 8);
    return quantised(task, value,
                     mode[0] == 'v' ? rig_get(rig, MEM_FB, table + 8 * column, 8)
                                    : task->modes.quant_pre,
                     memchr(mode, '_', length));
}

static void drain_row(const Rig *rig, const Task *task, uint64_t src, uint64_t columns,
                      uint8_t *row)
{
    uint64_t s = dtype_size(task->type);
    for (uint64_t n = 0; n < columns; n++) {
        uint64_t at = src + 64 * (n / 16) * task->args.Fixpipe.src_stride + 4 * (n % 16);
        memcpy(row + s * n, &(uint64_t){drained(rig, task, rig_get(rig, MEM_L0C, at, 4), n)}, s);
    }
}

/* ND, or DN. */
static void fixpipe_nd(Rig *rig, const Task *task, Memory to)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    uint64_t s = dtype_size(task->type), para = task->modes.nd_para;
    bool is_950 = task->family == FAMILY_950;
    uint8_t row[4096 * 4];
    for (uint64_t i = 0; i < bit_field(para, 0, 16); i++)
        for (uint64_t m = 0; m < a->m; m++) {
            uint64_t dst = a->dst + s * i * bit_field(para, 32, is_950 ? 32 : 16);
            uint64_t src = a->src + (is_950 ? 64 : 1024) * i * bit_field(para, 16, 16);
            drain_row(rig, task, src + 64 * m * (a->nz2dn ? task->modes.channel_para >> 48 : 1),
                      a->n, row);
            for (uint64_t n = 0; a->nz2dn && n < a->n; n++)
                reference_write(rig, task, to, dst + s * (n * a->dst_stride + m), row + s * n, s);
            if (!a->nz2dn)
                reference_write(rig, task, to, dst + s * m * a->dst_stride, row, s * a->n);
        }
}

static void fixpipe_nz(Rig *rig, const Task *task, Memory to)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    uint64_t s = dtype_size(task->type), columns = round_up(a->n, a->channel_split ? 8 : 16);
    uint64_t c0 = a->channel_split ? 8
                  : s == 1         ? 32
                                   : 16,
             unit = task->family == FAMILY_950 ? s : 32;
    uint8_t row[4096 * 4];
    for (uint64_t m = 0; m < a->m; m++) {
        drain_row(rig, task, a->src + 64 * m, columns, row);
        for (uint64_t n = 0; n < columns; n += c0) {
            uint64_t width = MIN(c0, columns - n); /* an odd last 8-bit fractal is not merged */
            reference_write(rig, task, to, a->dst + unit * a->dst_stride * (n / c0) + s * width * m,
                            row + s * n, s * width);
        }
    }
}

static void drain_to(Rig *rig, const Task *task, Memory to)
{
    const FixpipeArgs *a = &task->args.Fixpipe;
    if (a->nz2dn || (a->nz2nd && (to == MEM_GM || task->family == FAMILY_950)))
        fixpipe_nd(rig, task, to);
    else
        fixpipe_nz(rig, task, to);
}

static void fixpipe(Rig *rig, const Task *task)
{
    Task half = *task;
    FixpipeArgs *a = &half.args.Fixpipe;
    if (!a->dual) {
        drain_to(rig, task, a->subblock ? MEM_UB1 : ops[task->op].memories[0]);
        return;
    }
    *(a->dual == 1 ? &a->m : &a->n) /= 2;
    drain_to(rig, &half, MEM_UB);
    a->src += 64 * (a->dual == 1 ? a->m : a->n / 16 * a->src_stride);
    drain_to(rig, &half, MEM_UB1);
}

TEST(fixpipe_matches_its_formulas)
{
    check_against(fixpipe, OP_copy_matrix_cc_to_gm, 2000);
    check_against(fixpipe, OP_copy_matrix_cc_to_cbuf, 500);
    check_against(fixpipe, OP_copy_matrix_cc_to_ub, 2000);
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, mad_matches_the_fractal_layouts);
    tcase_add_test(cases, mad_is_right_when_it_fills_l0c);
    tcase_add_test(cases, an_integer_mad_is_exact_and_then_saturates);
    tcase_add_test(cases, fixpipe_matches_its_formulas);
}

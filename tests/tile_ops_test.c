/* The element-wise tile operations, against plain C. */
#include "tests/support/bench.h"

#include <math.h>

/* A region at the corner of buffers that are `pitch` wide and a row taller. */
static const struct {
    int rows, columns, pitch;
} shapes[] = {
    {1, 2, 32},   {1, 1003, 1024}, {7, 45, 64}, {3, 300, 320}, {9, 64, 64},
    {300, 6, 32}, {2, 70, 4128},   {0, 8, 32},  {4, 0, 32},
};
enum { VARIANTS = 2 * COUNT_OF(shapes) };

static Bench bench_for(int variant)
{
    return (Bench){.rows = shapes[variant / 2].rows, shapes[variant / 2].columns, variant % 2};
}

static Sample *operand(Bench *b, int variant, const char *name, DType type, double low, double high)
{
    return in_ub(b, name, type, b->rows + 1, shapes[variant / 2].pitch, low, high);
}

// clang-format off
#define REFERENCE(name, value) \
    static double name(double x, double y, double d) { (void)x, (void)y, (void)d; return value; }
REFERENCE(sum, x + y)
REFERENCE(difference, x - y)
REFERENCE(product, x * y)
REFERENCE(quotient, x / y)
REFERENCE(larger, fmax(x, y))
REFERENCE(smaller, fmin(x, y))
REFERENCE(both, (double)((int64_t)x & (int64_t)y))
REFERENCE(either, (double)((int64_t)x | (int64_t)y))
REFERENCE(just_one, (double)((int64_t)x ^ (int64_t)y))
REFERENCE(power, pow(x, y))
REFERENCE(whole_power, x == 0 && y < 0 ? 0 : trunc(pow(x, y)))
REFERENCE(less_three, x - 3)
REFERENCE(three_less, 3 - x)
REFERENCE(tripled, 3 * x)
REFERENCE(third, x / 3)
REFERENCE(masked, (double)((int64_t)x & 0x10ff0))
REFERENCE(flipped, (double)((int64_t)x ^ 0x10ff0))
REFERENCE(cubed, x * x * x)
REFERENCE(shifted_up, x * 8)
REFERENCE(shifted_down, floor(x / 8))
REFERENCE(exponential, exp(x))
REFERENCE(logarithm, log(x))
REFERENCE(magnitude, fabs(x))
REFERENCE(root, sqrt(x))
REFERENCE(inverse_root, 1 / sqrt(x))
REFERENCE(inverse, 1 / x)
REFERENCE(negative, -x)
REFERENCE(positive, fmax(x, 0))
REFERENCE(complement, (double)~(int64_t)x)
REFERENCE(logistic, 1 / (1 + exp(-x)))
REFERENCE(swish, x / (1 + exp(-x)))
REFERENCE(own_swish, d / (1 + exp(-d)))
REFERENCE(sine, sin(x))
REFERENCE(own_sine, sin(d))
REFERENCE(cosine, cos(x))
REFERENCE(nearest, nearbyint(x))
REFERENCE(below, floor(x))
REFERENCE(leaky, x < 0 ? x / 4 : x)
REFERENCE(plus_double, d + 2 * x)
REFERENCE(plus_product, d + x * y)
REFERENCE(clamped, fmin(fmax(x, -2), 3))
REFERENCE(capped, fmin(x, 3))
REFERENCE(same, x)
REFERENCE(minus_five, -5)

#define D "d" PART
#define X "x" PART
#define Y "y" PART

static const struct {
    const char *call, *types;
    double (*reference)(double x, double y, double d);
    double low, high, ulps;
} calls[] = {
    {"add(" D "," X "," Y ")", "f16 f32 s16 s32", sum, -99, 99, 0},
    {"sub(" D "," X "," Y ")", "f32", difference, -99, 99, 0},
    {"mul(" D "," X "," Y ")", "s32", product, -99, 99, 0},
    {"div(" D "," X "," Y ")", "f16", quotient, 1, 99, 0},
    {"max(" D "," X "," Y ")", "s16", larger, -99, 99, 0},
    {"min(" D "," X "," Y ")", "f32", smaller, -99, 99, 0},
    {"and(" D "," X "," Y ")", "s16 u32", both, 0, 1e9, 0},
    {"or(" D "," X "," Y ")", "s32", either, -1e9, 1e9, 0},
    {"xor(" D "," X "," Y ")", "u16 s32", just_one, -1e9, 1e9, 0},
    {"pow(" D "," X "," Y ")", "f16 f32", power, 0.01, 5, 5},
    {"pow(" D "," X "," Y ")", "s32", whole_power, -9, 9, 0},
    {"sub(" D "," X ", 3)", "f16 s16 s32", less_three, -99, 99, 0},
    {"sub(" D ", 3," X ")", "f32", three_less, -99, 99, 0},
    {"mul(" D ", 3," X ")", "f32", tripled, -99, 99, 0},
    {"div(" D "," X ", 3)", "f32", third, -99, 99, 0},
    {"and(" D "," X ", 69616)", "s32", masked, -1e9, 1e9, 0},
    {"xor(" D "," X ", 69616)", "s32", flipped, -1e9, 1e9, 0},
    {"pow(" D "," X ", 3)", "f32", cubed, -99, 99, 4},
    {"shl(" D "," X ", 3)", "u16", shifted_up, 0, 999, 0},
    {"shr(" D "," X ", 3)", "s32", shifted_down, -999, 999, 0},
    {"exp(" D "," X ")", "f32", exponential, -9, 9, 1},
    {"ln(" D "," X ")", "f16", logarithm, 0.1, 9, 1},
    {"abs(" D "," X ")", "f32", magnitude, -9, 9, 0},
    {"sqrt(" D "," X ")", "f32", root, 0, 9, 0},
    {"rsqrt(" D "," X ")", "f32", inverse_root, 0.1, 9, 2},
    {"reciprocal(" D "," X ")", "f16", inverse, 0.1, 9, 1},
    {"neg(" D "," X ")", "f16 s32", negative, -9, 9, 0},
    {"relu(" D "," X ")", "f32 s16", positive, -9, 9, 0},
    {"not(" D "," X ")", "s32", complement, -1e9, 1e9, 0},
    {"sigmoid(" D "," X ")", "f16 f32", logistic, -11, 11, 3},
    {"silu(" D "," X ")", "f16 f32", swish, -11, 11, 3},
    {"silu(" D "," D ")", "f16 f32", own_swish, -11, 11, 3},
    {"sin(" D "," X ")", "f16 f32", sine, -65504, 65504, 3},
    {"sin(" D "," D ")", "f32", own_sine, -4, 4, 3},
    {"cos(" D "," X ")", "f16 f32", cosine, -65504, 65504, 3},
    {"round(" D "," X ")", "f16 f32", nearest, -999, 999, 0},
    {"round(" D "," X ", mode=\"floor\")", "f16", below, -99, 99, 0},
    {"leaky_relu(" D "," X ", 0.25)", "f16", leaky, -9, 9, 0},
    {"axpy(" D "," X ", 2)", "f32", plus_double, -9, 9, 0},
    {"mul_add_dst(" D "," X "," Y ")", "f32", plus_product, 1, 9, 1},
    {"clamp(" D "," X ", -2, 3)", "f16 s32", clamped, -9, 9, 0},
    {"clamp(" D "," X ", high=3)", "f32", capped, -9, 9, 0},
    {"copy(" D "," X ")", "bf16 f32 s64", same, -99, 99, 0},
    {"fill(" D ", -5)", "bf16 f32 s16 s64", minus_five, 0, 99, 0},
};
// clang-format on

static void check_case(int index, DType type, int variant, const char *family)
{
    Bench b = bench_for(variant);
    b.test.family = family;
    double low = calls[index].low, high = calls[index].high;
    if (dtype_size(type) == 8 && b.rows * shapes[variant / 2].pitch > 4096)
        return; /* too large for UB */
    Sample *d = operand(&b, variant, "d", type, low, high);
    Sample *x = operand(&b, variant, "x", type, low, high);
    Sample *y = strstr(calls[index].call, Y) ? operand(&b, variant, "y", type, low, high) : x;
    bench_body(&b, "%s", calls[index].call);
    d->ulps = calls[index].ulps;
    each_element (b, i, j)
        AT(d, i, j) = calls[index].reference(AT(x, i, j), AT(y, i, j), AT(d, i, j));
    bench_check(&b);
}

TEST(elements_match_their_reference)
{
    int length;
    for (uint64_t t = 0; word_at(calls[_i].types, t, &length); t++) {
        const char *name = word_at(calls[_i].types, t, &length);
        for (int variant = 0; variant < VARIANTS; variant++)
            check_case(_i, dtype_named(name, (size_t)length), variant, NULL);
    }
}

TEST(casts_round_as_told)
{
    static const struct {
        DType to, from;
        const char *call;
        double (*round)(double);
    } casts[] = {
        {DT_F32, DT_F16, "cast(" D "," X ")", NULL},
        {DT_BF16, DT_F32, "copy(" D "," X ")", NULL},
        {DT_F16, DT_S32, "copy(" D "," X ")", NULL},
        {DT_F16, DT_S8, "cast(" D "," X ")", NULL},
        {DT_S8, DT_F16, "cast(" D "," X ")", nearbyint},
        {DT_S32, DT_F32, "cast(" D "," X ", \"ceil\")", ceil},
        {DT_S64, DT_F32, "cast(" D "," X ", \"trunc\")", trunc},
    };
    for (size_t n = 0; n < COUNT_OF(casts); n++) {
        Bench b = bench_for(_i);
        Sample *d = operand(&b, _i, "d", casts[n].to, 0, 9);
        Sample *x = operand(&b, _i, "x", casts[n].from, -99, 99);
        bench_body(&b, "%s", casts[n].call);
        each_element (b, i, j)
            AT(d, i, j) = casts[n].round ? casts[n].round(AT(x, i, j)) : AT(x, i, j);
        bench_check(&b);
    }
}

TEST(rows_and_columns_are_repeated)
{
    Bench b = bench_for(_i);
    Sample *d = operand(&b, _i, "d", DT_F32, 0, 9), *x = operand(&b, _i, "x", DT_F32, -9, 9);
    Sample *m = in_ub(&b, "m", DT_F32, b.rows + 1, 1, -9, 9);
    bench_body(&b, "sub(" D "," X ", m[0 +: r, 0 +: 1]); isa.pipe_barrier(\"V\");"
                   "max(" D ", x[r +: 1, 0 +: c]," D "); isa.pipe_barrier(\"V\");"
                   "div(" D "," D ", x[0 +: r, 3 +: 1])");
    each_element (b, i, j)
        AT(d, i, j) =
            fmax(rounded_to(DT_F32, AT(x, i, j) - AT(m, i, 0)), AT(x, b.rows, j)) / AT(x, i, 3);
    bench_check(&b);
}

TEST(comparisons_steer_selections)
{
    static const char *const modes[] = {"lt", "gt", "eq", "le", "ge", "ne"};
    for (int mode = 0; mode < 6; mode++) {
        Bench b = bench_for(_i);
        DType type = mode % 2 ? DT_F16 : DT_F32;
        Sample *d = operand(&b, _i, "d", type, 0, 9), *x = operand(&b, _i, "x", type, -2, 2);
        Sample *y = operand(&b, _i, "y", type, -2, 2);
        each_element (b, i, j)
            AT(x, i, j) = j % 3 ? AT(x, i, j) : mode < 3 ? AT(y, i, j) : 1;
        bench_body(&b,
                   "buffer m: UB u8[%d, %d]; compare(m[0 +: r, 0 +: (c + 7) / 8]," X
                   ", %s, \"%s\");"
                   "isa.pipe_barrier(\"V\"); select(" D ", m[0 +: r, 0 +: (c + 7) / 8]," X ", %s)",
                   b.rows + 1, b.columns / 256 * 32 + 32, mode < 3 ? Y : "1", modes[mode],
                   mode < 3 ? "7" : Y);
        each_element (b, i, j) {
            double p = AT(x, i, j), q = mode < 3 ? AT(y, i, j) : 1;
            const bool holds[] = {(p < q), (p > q), p == q, p <= q, p >= q, p != q};
            AT(d, i, j) = holds[mode] ? p : mode < 3 ? 7 : AT(y, i, j);
        }
        bench_check(&b);
    }
}

TEST(a_packed_mask_has_the_bits_of_all_rows)
{
    Bench b = {.rows = 260, 64};
    Sample *x = in_ub(&b, "x", DT_F32, 260, 64, -1, 1), *m = in_ub(&b, "m", DT_U8, 260, 8, 0, 9);
    Sample *d = in_ub(&b, "d", DT_F32, 3, 64, 0, 9);
    bench_body(
        &b,
        "compare(m, x, 0, \"gt\"); isa.pipe_barrier(\"V\"); select(d, m[0, 0], 1, 2, cyclic=1)");
    memset(m->wanted, 0, 260 * 8 * sizeof *m->wanted);
    each_element (b, i, j) {
        AT(m, i, j / 8) += (AT(x, i, j) > 0) << j % 8;
        AT(d, i % 3, j) = AT(x, 0, j) > 0 ? 1 : 2;
    }
    bench_check(&b);
}

TEST(pow_has_the_special_values_of_c)
{
    static const double values[] = {0,  -0.0,  1,    -1,   2,     -2,       0.5,       -0.5, 3,
                                    -3, 1e-40, 1e38, -149, 127.5, INFINITY, -INFINITY, NAN,  1e10};
    enum { COUNT = COUNT_OF(values) };
    Bench b = {.rows = COUNT, COUNT};
    Sample *x = in_ub(&b, "x", DT_F32, COUNT, COUNT, 0, 0);
    Sample *y = in_ub(&b, "y", DT_F32, COUNT, COUNT, 0, 0);
    each_element (b, i, j) {
        AT(x, i, j) = rounded_to(DT_F32, values[i]);
        AT(y, i, j) = rounded_to(DT_F32, values[j]);
    }
    bench_body(&b, "pow(x, x, y)");
    x->ulps = 64;
    each_element (b, i, j)
        AT(x, i, j) = pow(AT(x, i, j), AT(y, i, j));
    bench_check(&b);
}

TEST(pow_stays_accurate_for_large_results)
{
    Bench b = {.rows = 1, 8000};
    Sample *x = in_ub(&b, "x", DT_F32, 1, 8000, 1e-3, 5000);
    Sample *y = in_ub(&b, "y", DT_F32, 1, 8000, -10, 10);
    bench_body(&b, "pow(x, x, y)");
    x->ulps = 8;
    each_element (b, i, j)
        AT(x, i, j) = pow(AT(x, i, j), AT(y, i, j));
    bench_check(&b);
}

TEST(any_rank_and_any_shape_of_as_many_elements)
{
    Bench b = {.rows = 2, 13, _i};
    Sample *x = in_ub(&b, "x", DT_F32, 24, 16, -9, 9), *d = in_ub(&b, "d", DT_F32, 24, 16, 0, 9);
    Sample *e = in_ub(&b, "e", DT_F32, 3, 5, 0, 9), *f = in_ub(&b, "f", DT_F32, 5, 3, 0, 9);
    bench_body(
        &b, "buffer p: UB f32[2, 3, 4, 16] at=&x[0, 0]; buffer q: UB f32[2, 3, 4, 16] at=&d[0, 0];"
            "sin(q[0 +: 2, 1 +: r, 0 +: 3, 0 +: c], p[0 +: 2, 0 +: r, 1 +: 3, 0 +: c]); neg(e, f)");
    d->ulps = 3;
    each_element (b, i, j)
        for (int n = 0; n < 6; n++)
            AT(d, n / 3 * 12 + (i + 1) * 4 + n % 3, j) =
                sin(AT(x, n / 3 * 12 + i * 4 + n % 3 + 1, j));
    for (int i = 0; i < 15; i++)
        e->wanted[i] = -f->wanted[i];
    bench_check(&b);
}

TEST(a_buffer_of_no_dimensions_is_one_element)
{
    static const char *const uses[] = {"broadcast(q, p)", "transpose(q, p)", "reduce_sum(q, p, 1)",
                                       "select(q, bits, p, p)"};
    TileTest test = {.family = "a2"};
    Sample *x = tiles_random(tiles_tensor(&test, "x", DT_F32, 1, 8), 10, 20, 1);
    tiles_tensor(&test, "d", DT_F32, 1, 8)->wanted[0] = x->given[0];
    tiles_run_in_ub(&test,
                    "buffer p: UB f32[] at=&x[0, 0]\nbuffer q: UB f32[] at=&d[0, 0]\n"
                    "buffer bits: UB u8[] at=&x[0, 0]\n%s",
                    uses[_i]);
}

static uint64_t cycles_of_doubling(const char *body)
{
    Bench b = {.rows = 64, 125};
    Sample *x = in_ub(&b, "x", DT_F32, 64, 125, 0, 9);
    bench_body(&b, "%s", body);
    each_element (b, i, j)
        AT(x, i, j) *= 2;
    bench_check(&b);
    return b.test.cycles;
}

TEST(contiguous_operands_cost_what_the_instruction_does)
{
    uint64_t bare = cycles_of_doubling("isa.vadd(x, x, x, 125, type=\"f32\")");
    ck_assert_uint_le(cycles_of_doubling("add(x, x, x)"), bare + 8);
}

TEST(strides_can_be_run_time_values)
{
    static const int pitches[] = {72, 2056}; /* the second is too far for a repeat's stride */
    int pitch = pitches[_i];
    Bench b = {.rows = 5, 70, true};
    Sample *x = in_ub(&b, "x", DT_F32, 5, pitch, -9, 9), *d = in_ub(&b, "d", DT_F32, 5, 80, 0, 9);
    Sample *m = in_ub(&b, "m", DT_F32, 1, 5, 0, 9);
    bench_body(&b,
               "buffer v: UB f32[r, c] at=&x[0, 0] strides=[%d + zero, 1]; buffer t: UB f32[5, 70];"
               "add(d" PART ", v, v); reduce_min(m, v, 1, t)",
               pitch);
    each_element (b, i, j) {
        AT(d, i, j) = 2 * AT(x, i, j);
        AT(m, 0, i) = j ? fmin(AT(m, 0, i), AT(x, i, j)) : AT(x, i, j);
    }
    bench_check(&b);
}

TEST(the_950_shares_the_formulas)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (calls[i].reference == sine || calls[i].reference == power)
            check_case((int)i, DT_F32, _i, "950");
}

TEST(what_the_hardware_lacks_is_refused)
{
    static const char *const refusals[][2] = {
        {"add(w, w, w)", "add does not take bf16"},
        {"add(x, x, w)", "x is f32 and w is bf16"},
        {"exp(x, w[0, 0])", "x is f32 and w is bf16"},
        {"exp(x[0 +: 2, 0 +: 8], x[0 +: 3, 0 +: 8])", "the shape of x does not match"},
        {"exp(x[0 +: 2, 0 +: 5], x[0 +: 2, 0 +: 5])", "a multiple of 32 bytes apart"},
        {"iota(x[0 +: 2, 0 +: 8], 0, 1)", "dst of iota must be contiguous"},
        {"buffer t: UB s8[4, 12]; cast(t, x)", "no cast from f32 to s8"},
        {"buffer t: UB u8[64]; sin(x, x, t)", "needs 384 bytes of scratch memory here, not 64"},
        {"buffer t: L1 f32[4, 12]; exp(x, t)", "t is in L1"},
        {"buffer t: UB s32[4, 12]; shl(t, t, t)", "by one value"},
        {"buffer t: UB s32[64]; compare(w, t, t, \"lt\")", "compare does not take s32"},
        {"copy(x, x, relu=1)", "from UB to UB on the a2 cannot take relu"},
        {"reduce_sum(x[0 +: 1, 0 +: 3], x, 1)", "do not match"},
        {"buffer t: UB f32[20000]; sort(x, t)", "at most 12256"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        const char *message = bench_refusal(
            "aiv",
            format(pool, "buffer x: UB f32[4, 12]; buffer w: UB bf16[4, 12]; %s", refusals[i][0]));
        assert_contains(message, refusals[i][1]);
    }
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, elements_match_their_reference, 0, COUNT_OF(calls));
    tcase_add_loop_test(cases, casts_round_as_told, 0, VARIANTS);
    tcase_add_loop_test(cases, rows_and_columns_are_repeated, 0, VARIANTS);
    tcase_add_loop_test(cases, comparisons_steer_selections, 0, VARIANTS);
    tcase_add_test(cases, a_packed_mask_has_the_bits_of_all_rows);
    tcase_add_test(cases, pow_has_the_special_values_of_c);
    tcase_add_test(cases, pow_stays_accurate_for_large_results);
    tcase_add_loop_test(cases, any_rank_and_any_shape_of_as_many_elements, 0, 2);
    tcase_add_loop_test(cases, a_buffer_of_no_dimensions_is_one_element, 0, 4);
    tcase_add_test(cases, contiguous_operands_cost_what_the_instruction_does);
    tcase_add_loop_test(cases, strides_can_be_run_time_values, 0, 2);
    tcase_add_loop_test(cases, the_950_shares_the_formulas, 2, 6);
    tcase_add_test(cases, what_the_hardware_lacks_is_refused);
}

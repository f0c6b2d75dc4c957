/* Copies on every path of A2, and mma, against plain C. */
#include "tests/support/bench.h"

#include <math.h>

#define DRAIN ";isa.pipe_barrier(\"ALL\");"

TEST(rows_go_through_ub)
{
    static const struct {
        DType type;
        int rows, columns, pitch;
    } shapes[] = {{DT_F32, 7, 13, 24}, {DT_F16, 1, 999, 1008}, {DT_S8, 5, 33, 64},
                  {DT_S64, 3, 5, 8},   {DT_F16, 4200, 3, 16},  {DT_F32, 4, 16, 16},
                  {DT_F32, 0, 5, 8}};
    Bench b = {.rows = shapes[_i / 2].rows, shapes[_i / 2].columns, _i % 2};
    DType type = shapes[_i / 2].type;
    int each = 32 / (int)dtype_size(type), padded = (b.columns + each - 1) / each * each;
    Sample *x = in_gm(&b, "x", type, b.rows + 1, b.columns + 3, -99, 99);
    Sample *y = in_gm(&b, "y", type, b.rows + 2, b.columns + 2, 0, 9);
    Sample *t = in_ub(&b, "t", type, b.rows + 1, shapes[_i / 2].pitch, 0, 9);
    bench_body(&b, "copy(t" PART ", x[1 +: r, 3 +: c], pad=-1)" DRAIN
                   "copy(y[2 +: r, 1 +: c], t" PART ")");
    each_element (b, i, j) {
        AT(y, i + 2, j + 1) = AT(t, i, j) = AT(x, i + 1, j + 3);
        for (int n = b.columns; j == 0 && n < padded; n++)
            AT(t, i, n) = -1;
    }
    bench_check(&b);
}

TEST(higher_ranks_and_repeated_rows_take_loops)
{
    Bench b = {.rows = 3, 5, _i};
    Sample *x = in_gm(&b, "x", DT_F32, 20, 7, -99, 99), *y = in_gm(&b, "y", DT_F32, 9, 5, 0, 9);
    bench_body(&b, "buffer p: GM f32[4, 5, 7] at=&x[0, 0]; buffer t: UB f32[9, 8];"
                   "buffer u: UB f32[3, 3, 8] at=&t[0, 0];"
                   "buffer q: GM f32[3, 7] at=&x[0, 0] strides=[0, 1];"
                   "copy(u[0 +: 2, 0 +: r, 0 +: c], p[1 +: 2, 2 +: r, 1 +: c]);"
                   "copy(t[6 +: r, 0 +: c], q" PART ")" DRAIN "copy(y, t[0 +: 9, 0 +: c])");
    each_element (b, i, j) {
        AT(y, i, j) = AT(x, 7 + i, j + 1);
        AT(y, 3 + i, j) = AT(x, 12 + i, j + 1);
        AT(y, 6 + i, j) = AT(x, 0, j);
    }
    bench_check(&b);
}

TEST(atomics_end_with_their_copy)
{
    Bench b = {.rows = 1, 9};
    Sample *t = in_ub(&b, "t", DT_S32, 1, 9, -9, 9), *y = in_gm(&b, "y", DT_S32, 4, 9, -9, 9);
    bench_body(&b, "copy(y[0, 0], t, atomic=\"add\"); copy(y[1 +: 1, 0 +: 9], t, atomic=\"max\");"
                   "copy(y[2 +: 1, 0 +: 9], t, atomic=\"min\"); copy(y[3 +: 1, 0 +: 9], t)");
    each_element (b, i, j) {
        AT(y, 0, j) += t->wanted[j];
        AT(y, 1, j) = fmax(AT(y, 1, j), t->wanted[j]);
        AT(y, 2, j) = fmin(AT(y, 2, j), t->wanted[j]);
        AT(y, 3, j) = t->wanted[j];
    }
    bench_check(&b);
}

TEST(rows_go_through_l1)
{
    Bench b = {.rows = 3, _i / 2 ? 21 : 32, _i % 2, .on_cube = true};
    Sample *x = in_gm(&b, "x", DT_F16, 4, _i / 2 ? 70001 : 48, -9, 9),
           *y = in_gm(&b, "y", DT_F16, 4, 48, 0, 9);
    bench_body(&b, "buffer t: L1 f16[4, 48]; fill(t, 2)" DRAIN "copy(t" PART
                   ", x[1 +: r, 0 +: c])" DRAIN "copy(y, t)");
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 48; j++)
            AT(y, i, j) = i == 3 || j >= 32 ? 2 : j < b.columns ? AT(x, i + 1, j) : 0;
    bench_check(&b);
}

static Sample *whole_numbers(Bench *b, const char *name, DType type, int rows, int columns)
{
    Sample *tensor = in_gm(b, name, type, rows, columns, -4, 4);
    for (int i = 0; i < rows * columns; i++)
        tensor->wanted[i] = round(tensor->wanted[i]);
    return tensor;
}

static double dot(const Sample *a, const Sample *b, int i, int j, int terms, bool turned)
{
    double sum = 0;
    for (int k = 0; k < terms; k++)
        sum += turned ? AT(a, k, i) * AT(b, j, k) : AT(a, i, k) * AT(b, k, j);
    return sum;
}

/* How an operand gets from GM to L0: the layout in L1, and which copy transposes it. */
static const struct {
    const char *layout;
    bool in_l1, in_l0;
} routes[] = {{"nz", false, false},
              {"nz", false, true},
              {"zn", true, false},
              {"zz", false, false},
              {"zz", false, true}};

/* It lies at (32, 32) in L1, and at the corner of a buffer in L0 that is 64 x 96. */
static const char *loading(size_t route, const char *name, DType type, const char *rows,
                           const char *columns)
{
    bool in_l1 = routes[route].in_l1, in_l0 = routes[route].in_l0;
    const char *l1 =
        format(pool, "[32 +: %s, 32 +: %s]", in_l0 ? columns : rows, in_l0 ? rows : columns);
    const char *gm = format(pool, "[0 +: %s, 0 +: %s]", in_l0 || in_l1 ? columns : rows,
                            in_l0 || in_l1 ? rows : columns);
    return format(pool,
                  "buffer %s1: L1 %s[128, 160] layout=\"%s\"; copy(%s1%s, %s%s, transpose=%d)" DRAIN
                  "copy(%s0[0 +: %s, 0 +: %s], %s1%s, transpose=%d)" DRAIN,
                  name, dtypes[type].name, routes[route].layout, name, l1, name, gm, in_l1, name,
                  rows, columns, name, l1, in_l0);
}

static void check_product(DType type, size_t route, int shape, bool at_run_time)
{
    static const int sizes[][3] = {
        {64, 96, 64}, {1, 96, 64}, {37, 50, 21}, {64, 32, 64}, {20, 96, 64}};
    int terms = sizes[shape][1];
    Bench b = {.rows = sizes[shape][0], sizes[shape][2], at_run_time, .on_cube = true};
    DType sum = type == DT_S8 ? DT_S32 : DT_F32;
    Sample *x = whole_numbers(&b, "a", type, 97, 99), *y = whole_numbers(&b, "b", type, 97, 99);
    Sample *z = in_gm(&b, "z", sum, 65, 67, 0, 9);
    bench_body(&b,
               "let k = %d; buffer a0: L0A %s[64, 96] layout=\"zz\"; buffer b0: L0B %s[96, 64] "
               "layout=\"zn\";"
               "buffer c0: L0C %s[64, 64] layout=\"nz\"; %s%s"
               "for n in 0, 2 {; mma(c0" PART
               ", a0[0 +: r, 0 +: k], b0[0 +: k, 0 +: c], n == 0); %s;}" DRAIN
               "copy(z[1 +: r, 2 +: c], c0" PART ")",
               terms, dtypes[type].name, dtypes[type].name, dtypes[sum].name,
               loading(route, "a", type, "r", "k"), loading(route, "b", type, "k", "c"),
               b.rows == 64 ? ""
                            : "isa.pipe_barrier(\"M\")"); /* which large products do not need */
    each_element (b, i, j)
        AT(z, i + 1, j + 2) =
            2 * dot(x, y, i, j, terms, routes[route].in_l0 || routes[route].in_l1);
    bench_check(&b);
}

TEST(products_take_every_route)
{
    static const DType types[] = {DT_F16, DT_BF16, DT_F32, DT_S8};
    DType type = types[_i / COUNT_OF(routes)];
    size_t route = _i % COUNT_OF(routes);
    for (int n = 0; n < 10 && !(type == DT_S8 && strcmp(routes[route].layout, "zz") == 0); n++)
        check_product(type, route, n / 2, n % 2);
}

/* Leaves a and b, each 32 x 32, in L0. */
static const char *small_operands(Bench *b, DType type)
{
    const char *name = dtypes[type].name;
    *b = (Bench){.rows = 32, 32, .on_cube = true};
    whole_numbers(b, "a", type, 32, 32);
    whole_numbers(b, "b", type, 32, 32);
    return format(
        pool,
        "buffer a0: L0A %s[32, 32] layout=\"zz\"; buffer b0: L0B %s[32, 32] layout=\"zn\";"
        "buffer c0: L0C %s[32, 32] layout=\"nz\"; buffer t: L1 %s[2, 32, 32] layout=\"nz\";"
        "copy(t[0 +: 1, 0 +: 32, 0 +: 32], a); copy(t[1, 0, 0], b)" DRAIN
        "copy(a0, t[0, 0, 0]); copy(b0, t[1 +: 1, 0 +: 32, 0 +: 32])" DRAIN,
        name, name, type == DT_S8 ? "s32" : "f32", name);
}

TEST(results_are_converted_on_the_way_out)
{
    static const struct {
        DType from, to;
        const char *options;
        double scale, least, kept;
    } ways[] = {
        {DT_F16, DT_F16, ", relu=1", 1, 0, 0},
        {DT_F16, DT_BF16, "", 1, -999, 0},
        {DT_F16, DT_F32, ", atomic=\"add\"", 1, -999, 1},
        {DT_F16, DT_S8, ", scale=0.25", 0.25, -999, 0},
        {DT_S8, DT_F16, "", 1, -999, 0},
        {DT_S8, DT_U8, ", scale=0.5", 0.5, 0, 0},
    };
    Bench b;
    const char *operands = small_operands(&b, ways[_i].from);
    Sample *z = whole_numbers(&b, "z", ways[_i].to, 32, 32);
    bench_body(&b, "%s mma(c0, a0, b0, 1, unit_flag=3); copy(z, c0, unit_flag=3%s)", operands,
               ways[_i].options);
    each_element (b, i, j) {
        double value =
            dot(b.test.tensors.at[0], b.test.tensors.at[1], i, j, 32, false) * ways[_i].scale;
        AT(z, i, j) = AT(z, i, j) * ways[_i].kept + fmax(nearbyint(value), ways[_i].least);
    }
    bench_check(&b);
}

TEST(a_bias_starts_the_sum)
{
    Bench b;
    const char *operands = small_operands(&b, DT_F16);
    Sample *v = whole_numbers(&b, "v", _i ? DT_F16 : DT_F32, 1, 32),
           *z = whole_numbers(&b, "z", DT_F32, 32, 32);
    bench_body(&b,
               "%s buffer v1: L1 %s[32]; buffer v0: BT f32[32]; copy(v1, v)" DRAIN
               "copy(v0, v1)" DRAIN "mma(c0, a0, b0, 1, v0)" DRAIN "mma(c0, a0, b0, 0, v0)" DRAIN
               "copy(z, c0)",
               operands, dtypes[v->type].name);
    each_element (b, i, j)
        AT(z, i, j) =
            v->wanted[j] + 2 * dot(b.test.tensors.at[0], b.test.tensors.at[1], i, j, 32, false);
    bench_check(&b);
}

TEST(each_column_can_have_its_scale)
{
    Bench b;
    const char *operands = small_operands(&b, DT_S8);
    Sample *v = whole_numbers(&b, "v", DT_U64, 1, 32), *z = whole_numbers(&b, "z", DT_F16, 32, 32);
    for (int j = 0; j < 32; j++)
        v->wanted[j] = (127 + j % 3) << 23;
    bench_body(&b,
               "%s buffer v1: L1 u64[32]; buffer v0: FB u64[32] at=256; copy(v1, v)" DRAIN
               "copy(v0, v1);"
               "mma(c0, a0, b0, 1)" DRAIN "copy(z, c0, scale=v0)",
               operands);
    each_element (b, i, j)
        AT(z, i, j) =
            (1 << j % 3) * dot(b.test.tensors.at[0], b.test.tensors.at[1], i, j, 32, false);
    bench_check(&b);
}

TEST(results_can_stay_in_fractals)
{
    static const char *const ways[] = {"buffer u: L1 f16[32, 32] layout=\"nz\"; copy(u, c0)" DRAIN
                                       "copy(n, u)",
                                       "copy(n, c0)", "copy(n, c0)"};
    Bench b;
    const char *operands = small_operands(&b, DT_F16);
    int c0 = _i == 2 ? 8 : 16;
    Sample *z = whole_numbers(&b, "z", _i == 2 ? DT_F32 : DT_F16, 32 / c0 * 32, c0);
    bench_body(
        &b, "%s buffer n: GM %s[32, 32] layout=\"nz\" at=&z[0, 0]; mma(c0, a0, b0, 1)" DRAIN "%s",
        operands, dtypes[z->type].name, ways[_i]);
    each_element (b, i, j)
        AT(z, j / c0 * 32 + i, j % c0) =
            dot(b.test.tensors.at[0], b.test.tensors.at[1], i, j, 32, false);
    bench_check(&b);
}

TEST(batches_and_fills_reach_l0)
{
    Bench b = {.rows = 16, 16, .on_cube = true};
    Sample *x = whole_numbers(&b, "x", DT_F16, 32, 16), *z = whole_numbers(&b, "z", DT_F32, 16, 16);
    bench_body(
        &b, "buffer p: GM f16[2, 16, 16] at=&x[0, 0]; buffer t: L1 f16[2, 16, 16] layout=\"nz\";"
            "buffer a0: L0A f16[2, 16, 16] layout=\"zz\"; buffer b0: L0B f16[16, 16] layout=\"zn\";"
            "buffer c0: L0C f32[16, 16] layout=\"nz\"; copy(t, p)" DRAIN
            "copy(a0, t); fill(b0, 2)" DRAIN "mma(c0, a0[1 +: 1, 0 +: 16, 0 +: 16], b0, 1)" DRAIN
            "copy(z, c0)");
    each_element (b, i, j) {
        AT(z, i, j) = 0;
        for (int k = 0; k < 16; k++)
            AT(z, i, j) += 2 * AT(x, 16 + i, k);
    }
    bench_check(&b);
}

/* Views of the tail's shape, so that one mad takes it; B comes straight from GM. */
TEST(views_pack_a_tail)
{
    Bench b = {.rows = 20, 16, true, true};
    DType type = _i ? DT_S4 : DT_F16;
    int terms = _i ? 64 : 16;
    const char *name = dtypes[type].name;
    Sample *x = whole_numbers(&b, "x", type, 20, terms),
           *y = whole_numbers(&b, "y", type, 16, terms);
    Sample *z = whole_numbers(&b, "z", _i ? DT_S32 : DT_F32, 20, 16);
    bench_body(
        &b,
        "let k = %d; buffer a: L0A u8[8192]; buffer s: L0C u8[8192];"
        "buffer t: L1 %s[64, 128] layout=\"nz\"; buffer n: GM %s[k, c] layout=\"zn\" at=&y[0, 0];"
        "buffer a0: L0A %s[r, k] layout=\"zz\" at=&a[0]; buffer b0: L0B %s[%d, 16] layout=\"zn\";"
        "buffer c0: L0C %s[r, c] layout=\"nz\" at=&s[0]; copy(t[0 +: r, 0 +: k], x); copy(b0, "
        "n)" DRAIN "copy(a0, t[0 +: r, 0 +: k])" DRAIN "mma(c0, a0, b0, 1)" DRAIN "copy(z, c0)",
        terms, name, name, name, name, terms, dtypes[z->type].name);
    each_element (b, i, j) {
        AT(z, i, j) = 0;
        for (int k = 0; k < terms; k++)
            AT(z, i, j) += AT(x, i, k) * AT(y, j, k);
    }
    bench_check(&b);
}

TEST(paths_that_the_hardware_lacks_are_refused)
{
    static const char *const refusals[][2] = {
        {"copy(a, b)", "from GM to GM on the a2 cannot be made"},
        {"copy(a0, a)", "cannot make fractals"},
        {"copy(t[0, 0, 0], a, transpose=1)", "cannot turn rows into columns"},
        {"copy(a, c0, transpose=1)", "cannot turn rows into columns"},
        {"copy(a, c0, scale=2.0)", "cannot scale these types"},
        {"copy(a, t[0 +: 1, 0 +: 32, 0 +: 32])", "cannot change the layout"},
        {"buffer u: L1 f32[32, 32] layout=\"nz\"; copy(u, c0)", "cannot give fractals of f32"},
        {"buffer u: L1 f32[32, 32] layout=\"nz\"; copy(u, a)", "cannot turn f16 into f32"},
        {"buffer z: GM f16[] at=0; copy(t[0, 0, 0], z)", "a buffer that has no dimensions"},
        {"mma(c0, b0, a0, 1)", "b0 must lie in L0A with the layout zz"},
        {"mma(c0, a0[0 +: 32, 0 +: 16], b0, 1)", "do not match"},
        {"fill(c0, 0)", "no instruction fills L0C"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        Bench b;
        const char *operands = small_operands(&b, DT_F16);
        const char *message = bench_refusal(
            "aic", format(pool,
                          "buffer a: GM f16[32, 32] at=zero; buffer b: GM f16[32, 32] at=zero;"
                          "%s%s",
                          operands, refusals[i][0]));
        assert_contains(message, refusals[i][1]);
    }
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, rows_go_through_ub, 0, 14);
    tcase_add_loop_test(cases, higher_ranks_and_repeated_rows_take_loops, 0, 2);
    tcase_add_test(cases, atomics_end_with_their_copy);
    tcase_add_loop_test(cases, rows_go_through_l1, 0, 4);
    tcase_add_loop_test(cases, products_take_every_route, 0, 4 * COUNT_OF(routes));
    tcase_add_loop_test(cases, results_are_converted_on_the_way_out, 0, 6);
    tcase_add_loop_test(cases, a_bias_starts_the_sum, 0, 2);
    tcase_add_test(cases, each_column_can_have_its_scale);
    tcase_add_loop_test(cases, results_can_stay_in_fractals, 0, 3);
    tcase_add_test(cases, batches_and_fills_reach_l0);
    tcase_add_loop_test(cases, views_pack_a_tail, 0, 2);
    tcase_add_test(cases, paths_that_the_hardware_lacks_are_refused);
}

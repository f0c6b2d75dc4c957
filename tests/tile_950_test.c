/* tile_950_test.c - the copies and matrix products of the 950, each against a plain loop. */
#include "tests/support/tiles.h"

#include <math.h>

#define ON_950 {.family = "950"}
#define EACH(i, count) for (size_t i = 0; i < (count); i++) // NOLINT(bugprone-macro-parentheses)

#define SYNC "isa.pipe_barrier(\"ALL\")\n"

static size_t nz_offset(size_t row, size_t column, size_t pitch, size_t c0)
{
    return (column / c0 * pitch + row) * c0 + column % c0;
}

TEST(windows_of_gm)
{
    static const DType types[] = {DT_U8, DT_F16, DT_F32, DT_S64};
    DType type = types[_i];
    size_t filled = round_up(37, 32 / dtype_size(type));
    TileTest test = ON_950;
    Sample *x = tiles_tensor(&test, "x", type, 24, 50), *y = tiles_tensor(&test, "y", type, 24, 50);
    Sample *padded = tiles_tensor(&test, "padded", type, 5, 64);
    EACH(i, 5)
    EACH(j, filled)
    {
        WANTED(padded, i, j) = j < 37 ? GIVEN(x, 4 * i + 2, j + 3) : 0;
        if (j < 37)
            WANTED(y, i + 1, j + 9) = GIVEN(x, 4 * i + 2, j + 3);
    }
    const char *name = dtypes[type].name;
    tiles_run(&test, "aiv",
              "buffer x3: GM %s[6, 4, 50] at=&x[0, 0]\nbuffer t: UB %s[5, 64]\n"
              "copy(t[0 +: 5, 0 +: 37 + zero], x3[0 +: 5, 2 +: 1, 3 +: 37 + zero], pad=0)\n" SYNC
              "copy(y[1 +: 5, 9 +: 37], t[0 +: 5, 0 +: 37])\n"
              "copy(padded[0 +: 5, 0 +: %zu], t[0 +: 5, 0 +: %zu])",
              name, name, filled, filled);
}

TEST(columns_and_three_dimensions)
{
    TileTest test = ON_950;
    Sample *x = tiles_tensor(&test, "x", DT_F32, 24, 16),
           *column = tiles_tensor(&test, "column", DT_F32, 1, 24);
    Sample *turned = tiles_tensor(&test, "turned", DT_F32, 16, 24),
           *box = tiles_tensor(&test, "box", DT_F32, 6, 8);
    EACH(i, 24)
    EACH(j, 16)
    {
        column->wanted[i] = GIVEN(x, i, 5);
        WANTED(turned, j, i) = GIVEN(x, i, j);
        if (i < 12 && i % 4 < 2 && j < 8)
            WANTED(box, i / 4 * 2 + i % 4, j) = GIVEN(x, i, j);
    }
    tiles_run(&test, "aiv",
              "buffer c: UB f32[24, 1] layout=\"dn\"\nbuffer t: UB f32[16, 24] layout=\"dn\"\n"
              "buffer x3: GM f32[6, 4, 16] at=&x[0, 0]\nbuffer b: UB f32[3, 2, 8]\n"
              "copy(c, x[0 +: 24, 5 +: 1])\ncopy(t, x, transpose=1)\ncopy(b, x3[0 +: 3, 0 +: 2, 0 "
              "+: 8])\n" SYNC "buffer u: UB f32[16, 24]\ncopy(u, t)\n" SYNC
              "copy(column, c)\ncopy(turned, u)\ncopy(box, b)");
}

TEST(atomic_writes)
{
    static const char *const kinds[] = {"add", "max", "min"};
    TileTest test = ON_950;
    Sample *x = tiles_tensor(&test, "x", DT_F16, 3, 48),
           *y = tiles_tensor(&test, "y", DT_F16, 3, 48);
    Sample *plain = tiles_tensor(&test, "plain", DT_F16, 3, 48);
    EACH(i, 144)
    {
        double a = x->given[i], b = y->given[i];
        y->wanted[i] = _i == 0 ? a + b : _i == 1 ? fmax(a, b) : fmin(a, b);
        plain->wanted[i] = a;
    }
    tiles_run(&test, "aiv",
              "buffer t: UB f16[3, 48]\ncopy(t, x)\n" SYNC
              "copy(y, t, atomic=\"%s\")\ncopy(plain, t)",
              kinds[_i]);
}

TEST(fractals_in_ub)
{
    TileTest test = ON_950;
    Sample *x = tiles_tensor(&test, "x", DT_F16, 32, 160),
           *nz = tiles_tensor(&test, "nz", DT_F16, 32, 160);
    Sample *back = tiles_tensor(&test, "back", DT_F16, 32, 160);
    EACH(i, 32)
    EACH(j, 160)
    WANTED(back, i, j) = nz->wanted[nz_offset(i, j, 32, 16)] = GIVEN(x, i, j);
    tiles_run(&test, "aiv",
              "buffer g: GM f16[32, 160] layout=\"nz\" at=&nz[0, 0]\nbuffer t: UB f16[32, 160]\n"
              "buffer u: UB f16[33, 160] layout=\"nz\"\nbuffer v: UB f16[32, 160] layout=\"nz\"\n"
              "copy(t, x)\n" SYNC "copy(u[0 +: 32, 0 +: 160], t, dst_pitch=33)\n" SYNC
              "copy(g, u[0 +: 32, 0 +: 160], src_pitch=33)\n" SYNC "copy(v, g)\nfill(t, 0)\n" SYNC
              "copy(t, v)\n" SYNC "copy(back, t)");
}

typedef struct {
    TileTest test;
    Sample *a, *b, *c;
} Product;

enum { M = 64, K = 128, N = 96 };

static Product product_of(DType a, DType b, DType c)
{
    Product p = {.test = ON_950};
    p.a = tiles_random(tiles_tensor(&p.test, "a", a, M, K), -3, 3, 1);
    p.b = tiles_random(tiles_tensor(&p.test, "b", b, K, N), -3, 3, 1);
    p.c = tiles_tensor(&p.test, "c", c, M, N);
    return p;
}

static double dot(const Product *p, size_t i, size_t j, size_t first, size_t count)
{
    double sum = 0;
    for (size_t k = first; k < first + count; k++)
        sum += GIVEN(p->a, i, k) * GIVEN(p->b, k, j);
    return sum;
}

/* Declares a1, b1, a0, b0 and c0, and leaves A and B in L1. */
static const char *loading(const Product *p, const char *a_layout, const char *b_layout)
{
    const char *a = dtypes[p->a->type].name, *b = dtypes[p->b->type].name;
    return format(
        pool,
        "buffer a1: L1 %s[64, 128] layout=\"%s\"\nbuffer b1: L1 %s[128, 96] layout=\"%s\"\n"
        "buffer a0: L0A %s[64, 128] layout=\"nz\"\nbuffer b0: L0B %s[128, 96] layout=\"zn\"\n"
        "buffer c0: L0C %s[64, 96] layout=\"nz\"\ncopy(a1, a)\ncopy(b1, b)\n" SYNC,
        a, a_layout, b, b_layout, a, b, p->a->type == DT_S8 ? "s32" : "f32");
}

#define TO_L0 "copy(a0, a1)\ncopy(b0, b1)\n" SYNC
#define MULTIPLY TO_L0 "mma(c0, a0, b0, 1)\n" SYNC

static const DType factors[][2] = {{DT_F16, DT_F16}, {DT_BF16, DT_BF16}, {DT_F32, DT_F32},
                                   {DT_S8, DT_S8},   {DT_E4M3, DT_E5M2}, {DT_HIF8, DT_HIF8}};

TEST(products_of_every_type_and_layout)
{
    const DType *types = factors[_i / 4];
    Product p = product_of(types[0], types[1], types[0] == DT_S8 ? DT_S32 : DT_F32);
    EACH(i, M)
    EACH(j, N)
    WANTED(p.c, i, j) = dot(&p, i, j, 0, K);
    tiles_run(&p.test, "aic", "%s" MULTIPLY "copy(c, c0)",
              loading(&p, _i & 1 ? "zn" : "nz", _i & 2 ? "zn" : "nz"));
}

/* A tail at an offset, in two steps of k: in the arrays' own layout, and packed. */
TEST(tails)
{
    const DType *types = factors[_i / 2];
    Product p = product_of(types[0], types[1], types[0] == DT_S8 ? DT_S32 : DT_F32);
    EACH(i, 21)
    EACH(j, 40)
    WANTED(p.c, i + 1, j + 2) = dot(&p, i + 32, j + 32, 0, 100);
    bool packed = _i % 2;
    tiles_run(
        &p.test, "aic",
        "%slet m = 21 + zero\nlet n = 40 + zero\nfor at in 0, 100, 64 {\nlet k = min(64, 100 - "
        "at)\n"
        "copy(a0[0 +: m, 0 +: k], a1[32 +: m, at +: k]%s)\n"
        "copy(b0[0 +: k, 0 +: n], b1[at +: k, 32 +: n]%s)\n" SYNC
        "mma(c0[0 +: m, 0 +: n], a0[0 +: m, 0 +: k], b0[0 +: k, 0 +: n], at == 0, packed=%d)\n" SYNC
        "}\ncopy(c[1 +: m, 2 +: n], c0[0 +: m, 0 +: n]%s)",
        loading(&p, "nz", "nz"), packed ? ", dst_pitch=32" : "", packed ? ", dst_pitch=48" : "",
        packed, packed ? ", src_pitch=32" : "");
}

TEST(bias_and_unit_flag)
{
    Product p = product_of(DT_F16, DT_F16, DT_F16);
    Sample *bias = tiles_tensor(&p.test, "bias", (DType[]){DT_F32, DT_F16, DT_BF16}[_i], 1, N);
    EACH(i, M)
    EACH(j, N)
    WANTED(p.c, i, j) = fmax(dot(&p, i, j, 0, K) + bias->given[j], 0);
    tiles_run(&p.test, "aic",
              "buffer row: L1 %s[1, 96]\nbuffer table: BT f32[1, 96]\ncopy(row, "
              "bias)\n%scopy(table, row)\n" TO_L0
              "mma(c0, a0, b0, 1, table, 3)\ncopy(c, c0, relu=1, unit_flag=3)",
              dtypes[bias->type].name, loading(&p, "nz", "nz"));
}

TEST(results_in_every_form)
{
    Product p = product_of(DT_F16, DT_F16, DT_F32);
    Sample *turned = tiles_tensor(&p.test, "turned", DT_BF16, N, M),
           *nz = tiles_tensor(&p.test, "nz", DT_F32, M, N);
    Sample *bytes = tiles_tensor(&p.test, "bytes", DT_S8, M, N),
           *halves = tiles_tensor(&p.test, "halves", DT_F16, M, N);
    Sample *words = tiles_tensor(&p.test, "words", DT_F32, N, 2);
    EACH(j, N)
    GIVEN(words, j, 1) = WANTED(words, j, 1) = 0;
    EACH(i, M)
    EACH(j, N)
    {
        double sum = dot(&p, i, j, 0, K);
        WANTED(p.c, i, j) += sum;
        WANTED(turned, j, i) = nz->wanted[nz_offset(i, j, M, 8)] = sum;
        WANTED(bytes, i, j) = fmin(fmax(2 * sum, -128), 127);
        WANTED(halves, i, j) = sum * GIVEN(words, j, 0);
    }
    tiles_run(&p.test, "aic",
              "buffer g: GM f32[64, 96] layout=\"nz\" at=&nz[0, 0]\nbuffer w: GM u64[96] "
              "at=&words[0, 0]\n"
              "buffer w1: L1 u64[96]\nbuffer w0: FB u64[96]\ncopy(w1, w)\n%scopy(w0, w1)\n" MULTIPLY
              "copy(c, c0, atomic=\"add\")\ncopy(turned, c0, transpose=1)\ncopy(g, c0)\n"
              "copy(bytes, c0, scale=2.0)\ncopy(halves, c0, scale=w0)",
              loading(&p, "nz", "nz"));
}

/* The first product goes back to L1, over columns that were filled, as A of the second. */
TEST(results_return_to_l1)
{
    Product p = product_of(DT_F16, DT_F16, DT_F32);
    EACH(i, M)
    EACH(k, K)
    {
        double a = k < N ? dot(&p, i, k, 0, K) : 2;
        EACH(j, N)
        WANTED(p.c, i, j) = (k ? WANTED(p.c, i, j) : 0) + a * GIVEN(p.b, k, j);
    }
    tiles_run(&p.test, "aic",
              "%s" MULTIPLY
              "copy(a1[0 +: 64, 0 +: 96], c0)\nfill(a1[0 +: 64, 96 +: 32], 2)\n" SYNC MULTIPLY
              "copy(c, c0)",
              loading(&p, "nz", "nz"));
}

TEST(products_with_scales)
{
    bool is_narrow = _i % 2;
    Product p = product_of(is_narrow ? DT_E2M1 : DT_E5M2, is_narrow ? DT_E2M1 : DT_E4M3, DT_F32);
    Sample *sa = tiles_random(tiles_tensor(&p.test, "sa", DT_E8M0, M, K / 32), 1, 4, 1);
    Sample *sb = tiles_random(tiles_tensor(&p.test, "sb", DT_E8M0, K / 64, 2 * (size_t)N), 1, 4, 1);
    EACH(i, M)
    EACH(j, 64)
    EACH(g, K / 32)
    WANTED(p.c, i, j) = (g ? WANTED(p.c, i, j) : 0) + dot(&p, i, j, 32 * g, 32) * GIVEN(sa, i, g) *
                                                          GIVEN(sb, g / 2, 2 * j + g % 2);
    tiles_run(
        &p.test, "aic",
        "buffer ga: GM e8m0[64, 2, 2] at=&sa[0, 0]\nbuffer gb: GM e8m0[2, 96, 2] at=&sb[0, 0]\n"
        "buffer sa1: L1 e8m0[64, 4] layout=\"zz\"\nbuffer sb1: L1 e8m0[4, 96] layout=\"nn\"\n"
        "buffer sa0: MXA e8m0[64, 4] layout=\"zz\"\nbuffer sb0: MXB e8m0[4, 64] layout=\"nn\"\n"
        "copy(sa1, ga)\ncopy(sb1, gb)\n%scopy(sa0, sa1)\ncopy(sb0, sb1[0 +: 4, 0 +: 64])\ncopy(a0, "
        "a1)\n"
        "copy(b0[0 +: 128, 0 +: 64], b1[0 +: 128, 0 +: 64], dst_pitch=64)\n" SYNC
        "mma(c0[0 +: 64, 0 +: 64], a0, b0[0 +: 128, 0 +: 64], 1, a_scale=sa0, b_scale=sb0, "
        "packed=1)\n" SYNC "copy(c[0 +: 64, 0 +: 64], c0[0 +: 64, 0 +: 64])",
        loading(&p, "nz", "nz"));
}

/* Each vector core doubles half of A into L1, and gets its part of the product. */
TEST(between_the_cores)
{
    static const char *const ways[][2] = {
        {"copy(r[0 +: 32, 0 +: 96], c0, dual=\"split_m\")",
         "copy(c[32 * side +: 32, 0 +: 96], r[0 +: 32, 0 +: 96])"},
        {"copy(r[0 +: 64, 0 +: 48], c0, dual=\"split_n\")",
         "copy(c[0 +: 64, 48 * side +: 48], r[0 +: 64, 0 +: 48])"},
        {"copy(r, c0, subblock=1)", "if side == 1 {\ncopy(c, r)\n}"},
    };
    Product p = product_of(DT_F16, DT_F16, DT_F32);
    EACH(i, M)
    EACH(j, N)
    WANTED(p.c, i, j) = 2 * dot(&p, i, j, 0, K);
    tiles_run(
        &p.test, "mix_1_2",
        "buffer a1: L1 f16[64, 128] layout=\"nz\"\nbuffer b1: L1 f16[128, 96] layout=\"nz\"\n"
        "buffer a0: L0A f16[64, 128] layout=\"nz\"\nbuffer b0: L0B f16[128, 96] layout=\"zn\"\n"
        "buffer c0: L0C f32[64, 96] layout=\"nz\"\nbuffer r: UB f32[64, 96]\n"
        "buffer t: UB f16[32, 128]\nbuffer u: UB f16[32, 128] layout=\"nz\"\n"
        "scope aiv {\nlet side = get_subblockid()\ncopy(t, a[32 * side +: 32, 0 +: 128])\n" SYNC
        "mul(t, t, 2)\ncopy(u, t)\n" SYNC "copy(a1[32 * side +: 32, 0 +: 128], u)\n"
        "isa.set_intra_block(\"MTE3\", 0)\nisa.wait_intra_block(\"MTE3\", 1)\n%s\n}\n"
        "scope aic {\ncopy(b1, b)\n" SYNC
        "isa.wait_intra_block(\"MTE1\", 0)\nisa.wait_intra_block(\"MTE1\", 16)\n" MULTIPLY
        "%s\nisa.set_intra_block(\"FIX\", 1)\nisa.set_intra_block(\"FIX\", 17)\n}",
        ways[_i][1], ways[_i][0]);
}

TEST(rows_of_l1_reach_a_vector_core)
{
    TileTest test = ON_950;
    Sample *x = tiles_tensor(&test, "x", DT_S32, 6, 40),
           *y = tiles_tensor(&test, "y", DT_S32, 6, 24);
    EACH(i, 6)
    EACH(j, 24)
    WANTED(y, i, j) = GIVEN(x, i, j + 8);
    tiles_run(&test, "mix_1_2",
              "buffer l1: L1 s32[6, 40]\nbuffer t: UB s32[6, 24]\n"
              "scope aic {\ncopy(l1, x)\n" SYNC "copy(t, l1[0 +: 6, 8 +: 24], subblock=1)\n"
              "isa.set_intra_block(\"MTE1\", 16)\n}\n"
              "scope aiv {\nif get_subblockid() == 1 {\nisa.wait_intra_block(\"MTE3\", 0)\ncopy(y, "
              "t)\n}\n}");
}

static const struct {
    const char *call, *message;
} mistakes[] = {
    {"copy(c, l1)", "no path from L1 to L0C"},
    {"copy(a, l1[0 +: 16, 8 +: 16])", "starts at 8, inside a fractal"},
    {"copy(old, l1)", "must lie in L0A with the layout nz"},
    {"copy(l1, c, scale=l1)", "must lie in FB"},
    {"copy(a, l1, relu=1)", "cannot take relu"},
    {"mma(c, a, b, 1)", "cannot multiply f16 by bf16"},
    {"mma(c, a, b, 1, b_scale=a)", "for both matrices or for neither"},
};

TEST(mistakes_are_refused)
{
    const char *body = format(
        pool,
        "buffer l1: L1 f16[32, 32] layout=\"nz\"\nbuffer a: L0A f16[32, 32] layout=\"nz\"\n"
        "buffer old: L0A f16[32, 32] layout=\"zz\"\nbuffer b: L0B bf16[32, 32] layout=\"zn\"\n"
        "buffer c: L0C f32[32, 32] layout=\"nz\"\n%s",
        mistakes[_i].call);
    assert_contains(tiles_refusal("950", "aic", body), mistakes[_i].message);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, windows_of_gm, 0, 4);
    tcase_add_test(cases, columns_and_three_dimensions);
    tcase_add_loop_test(cases, atomic_writes, 0, 3);
    tcase_add_test(cases, fractals_in_ub);
    tcase_add_loop_test(cases, products_of_every_type_and_layout, 0, 4 * COUNT_OF(factors));
    tcase_add_loop_test(cases, tails, 0, 8);
    tcase_add_loop_test(cases, bias_and_unit_flag, 0, 3);
    tcase_add_test(cases, results_in_every_form);
    tcase_add_test(cases, results_return_to_l1);
    tcase_add_loop_test(cases, products_with_scales, 0, 2);
    tcase_add_loop_test(cases, between_the_cores, 0, 3);
    tcase_add_test(cases, rows_of_l1_reach_a_vector_core);
    tcase_add_loop_test(cases, mistakes_are_refused, 0, COUNT_OF(mistakes));
}

/* tile_950_vector_test.c - the vector operations of the 950, each against a plain loop. */
#include "isa/number.h"
#include "tests/support/tiles.h"

#include <math.h>
#include <stdlib.h>

#define ON_950 {.family = "950"}
#define EACH(i, count) for (size_t i = 0; i < (count); i++) // NOLINT(bugprone-macro-parentheses)

/* Where an operation works within buffers of 5 rows. */
typedef struct {
    size_t pitch, top, left, rows, columns;
    const char *unknown;
} Window;

enum { HEIGHT = 5 };

static const Window windows[] = {
    {256, 0, 0, 5, 256, ""},         /* all, in whole registers */
    {320, 1, 32, 3, 275, " + zero"}, /* aligned, with a tail */
    {301, 1, 3, 4, 261, ""},         /* no row is aligned */
    {64, 0, 7, 5, 1, ""},            /* a column */
    {64, 0, 0, 0, 0, " + zero"},     /* nothing */
};

static const char *part(const char *name, const Window *w)
{
    return format(pool, "%s[%zu +: %zu%s, %zu +: %zu%s]", name, w->top, w->rows, w->unknown,
                  w->left, w->columns, w->unknown);
}

#define IN(tensor, w, i, j) GIVEN(tensor, (w)->top + (i), (w)->left + (j))
#define OUT(tensor, w, i, j) WANTED(tensor, (w)->top + (i), (w)->left + (j))

static DType type_at(const char *types, size_t index)
{
    int length;
    const char *word = word_at(types, index, &length);
    return word ? dtype_named(word, (size_t)length) : DT_NONE;
}

static double tolerance_of(DType type)
{
    return type == DT_F32 ? 1e-5 : type == DT_F16 ? 2e-3 : 0;
}

#define INTEGERS "s8 u8 s16 u16 s32 u32 s64 u64"
#define NUMBERS INTEGERS " f16 bf16 f32"

/* In a call D, A and B are the regions, and in a formula their elements. */
#define FORMULAS(X)                                                          \
    X(add, "add(D, A, B)", NUMBERS, 0, a + b)                                \
    X(sub, "sub(D, A, B)", "s8 s16 s32 s64 f16 bf16 f32", -6, a - b)         \
    X(sub_from, "sub(D, 9, A)", "u8 f32", 0, 9 - a)                          \
    X(mul, "mul(D, A, B)", "s16 u32 s64 f16 bf16 f32", 0, a *b)              \
    X(mul_in_place, "mul(D, D, 3 + zero)", "s32 f16", 0, d * 3)              \
    X(div, "div(D, A, B)", "f16 f32", 1, a / b)                              \
    X(div_whole, "div(D, A, 2)", "s16 s32 s64", -6, trunc(a / 2))            \
    X(max, "max(D, A, B)", "s8 s64 bf16 f32", -6, fmax(a, b))                \
    X(min, "min(D, A, 2)", "s16 f16", -6, fmin(a, 2))                        \
    X(and, "and(D, A, B)", INTEGERS, 0, (int)a &(int)b)                      \
    X(or, "or(D, A, 8)", "u8 s32", 0, (int)a | 8)                            \
    X(xor, "xor(D, A, B)", "s16 u64", 0, (int)a ^ (int)b)                    \
    X(shl, "shl(D, A, B)", "s16 u32 s64", 0, (int)a << (int)b)               \
    X(shr, "shr(D, A, 1)", "s8 s32", -6, floor(a / 2))                       \
    X(exp, "exp(D, A)", "f16 f32", -6, exp(a))                               \
    X(ln, "ln(D, A)", "f16 f32", 1, log(a))                                  \
    X(abs, "abs(D, A)", "s8 s32 f16", -6, fabs(a))                           \
    X(neg, "neg(D, A)", "s16 bf16 f32", -6, -a)                              \
    X(not, "not(D, A)", "s8 s32", -6, ~(int)a)                               \
    X(relu, "relu(D, A)", "s16 s32 f16", -6, fmax(a, 0))                     \
    X(sqrt, "sqrt(D, A)", "f16 f32", 0, sqrt(a))                             \
    X(rsqrt, "rsqrt(D, A)", "f16 f32", 1, 1 / sqrt(a))                       \
    X(reciprocal, "reciprocal(D, A)", "f16 f32", 1, 1 / a)                   \
    X(sigmoid, "sigmoid(D, A)", "f16 f32", -6, 1 / (1 + exp(-a)))            \
    X(silu, "silu(D, A)", "f32", -6, a / (1 + exp(-a)))                      \
    X(round, "round(D, A)", "f16 f32", -5.5, rint(a))                        \
    X(floor, "cast(D, A, \"floor\")", "bf16 f32", -5.5, floor(a))            \
    X(leaky_relu, "leaky_relu(D, A, 0.5)", "f16 f32", -6, a < 0 ? a / 2 : a) \
    X(axpy, "axpy(D, A, 3.0)", "f16 f32", -6, 3 * a + d)                     \
    X(mul_add_dst, "mul_add_dst(D, A, B)", "s32 f16", -6, a *b + d)          \
    X(clamp, "clamp(D, A, -2, 3)", "s16 f32", -6, fmin(fmax(a, -2), 3))      \
    X(clamp_above, "clamp(D, A, high=3)", "f16", -6, fmin(a, 3))             \
    X(fill, "fill(D, 5)", NUMBERS " e4m3", 0, 5)                             \
    X(copy, "copy(D, A)", "u8 f16 s32 s64 e5m2", 0, a)

#define AS_FUNCTION(name, call, types, low, formula)      \
    static double name##_of(double d, double a, double b) \
    {                                                     \
        (void)d, (void)a, (void)b;                        \
        return formula;                                   \
    }
FORMULAS(AS_FUNCTION)

#define AS_ROW(name, call, types, low, formula) {call, types, low, name##_of},
static const struct {
    const char *call, *types;
    double low;
    double (*formula)(double d, double a, double b);
} formulas[] = {FORMULAS(AS_ROW)};

static const char *with_regions(const char *call, const Window *w)
{
    Text text = {.pool = pool};
    for (; *call; call++)
        if (strchr("DAB", *call))
            text_puts(&text, part(*call == 'D' ? "d" : *call == 'A' ? "a" : "b", w));
        else
            text_append(&text, call, 1);
    return text.at;
}

static Sample *buffer(TileTest *test, const char *name, DType type, const Window *w)
{
    return tiles_tensor(test, name, type, HEIGHT, w->pitch);
}

TEST(elementwise)
{
    DType type;
    for (size_t t = 0; (type = type_at(formulas[_i].types, t)); t++) {
        for (const Window *w = windows; w < windows + COUNT_OF(windows); w++) {
            TileTest test = ON_950;
            Sample *d = buffer(&test, "d", type, w);
            Sample *a = tiles_random(buffer(&test, "a", type, w), formulas[_i].low, 6, 1);
            Sample *b = tiles_random(buffer(&test, "b", type, w), formulas[_i].low, 6, 1);
            d->tolerance = tolerance_of(type);
            EACH(i, w->rows)
            EACH(j, w->columns)
            OUT(d, w, i, j) = formulas[_i].formula(IN(d, w, i, j), IN(a, w, i, j), IN(b, w, i, j));
            tiles_run_in_ub(&test, "%s", with_regions(formulas[_i].call, w));
        }
    }
}

TEST(extents_of_one_are_repeated)
{
    TileTest test = ON_950;
    Sample *d = tiles_tensor(&test, "d", DT_F32, 6, 80),
           *e = tiles_tensor(&test, "e", DT_F32, 6, 80);
    Sample *column = tiles_tensor(&test, "column", DT_F32, 6, 1),
           *row = tiles_tensor(&test, "row", DT_F32, 1, 80);
    Sample *cube = tiles_tensor(&test, "cube", DT_F32, 24, 80);
    EACH(i, 24)
    EACH(j, 80)
    {
        WANTED(d, i % 6, j) = GIVEN(column, i % 6, 0) - GIVEN(row, 0, j);
        WANTED(cube, i, j) = GIVEN(e, i / 4, j);
    }
    tiles_run_in_ub(&test, "sub(d, column, row)\n"
                           "buffer c3: UB f32[6, 4, 80] at=&cube[0, 0]\n"
                           "buffer e3: UB f32[6, 1, 80] at=&e[0, 0]\n"
                           "broadcast(c3, e3)");
}

TEST(two_negative_extents_are_nothing_too)
{
    TileTest test = ON_950;
    tiles_tensor(&test, "d", DT_F32, 16, 32);
    tiles_run_in_ub(&test, "buffer v: UB f32[4, 4, 32] at=&d[0, 0]\n"
                           "fill(v[0 +: zero - 1, 0 +: zero - 2, 0 +: 8], 99)");
}

static double converted(double value, DType to, Rounding rounding)
{
    return number_to_double(to, number_from_double(to, value, rounding));
}

/* Every pair of types. The values are out of range for the narrow integers. */
TEST(casts)
{
    static const char *const types = NUMBERS " e4m3 e5m2";
    DType from = type_at(types, (size_t)_i), to;
    for (size_t t = 0; (to = type_at(types, t)); t++) {
        const Window *w = &windows[1 + (t + (size_t)_i) % 2];
        bool saturates = dtype_is_float(from) || dtypes[from].class == dtypes[to].class;
        TileTest test = ON_950;
        Sample *d = buffer(&test, "d", to, w), *a = buffer(&test, "a", from, w);
        bool is_wide = saturates && dtypes[to].class != CLASS_UNSIGNED;
        tiles_random(a, is_wide ? -200 : 0, saturates ? 300 : 120, 0.25);
        Rounding rounding = dtype_is_float(to) ? ROUND_RINT : (Rounding)(ROUND_RINT + t % 5);
        EACH(i, w->rows)
        EACH(j, w->columns)
        OUT(d, w, i, j) = converted(IN(a, w, i, j), to, rounding);
        int length;
        const char *mode = word_at(ROUNDING_WORDS, rounding, &length);
        tiles_run_in_ub(&test, "cast(%s, %s, \"%.*s\")", part("d", w), part("a", w), length,
                        to == from ? "none" : mode);
    }
}

TEST(casts_of_four_bits_and_without_saturation)
{
    TileTest test = ON_950;
    Sample *half = tiles_tensor(&test, "half", DT_F16, 2, 192),
           *nibbles = tiles_tensor(&test, "nibbles", DT_S4, 2, 192);
    Sample *tiny = tiles_tensor(&test, "tiny", DT_E2M1, 2, 192),
           *brain = tiles_tensor(&test, "brain", DT_BF16, 2, 192);
    Sample *wide = tiles_random(tiles_tensor(&test, "wide", DT_S32, 2, 192), -99999, 99999, 1);
    Sample *narrow = tiles_tensor(&test, "narrow", DT_S16, 2, 192);
    EACH(i, 2 * (size_t)192)
    {
        nibbles->wanted[i] = half->given[i];
        brain->wanted[i] = tiny->given[i];
        narrow->wanted[i] = (int16_t)(int32_t)wide->given[i];
    }
    tiles_run_in_ub(&test,
                    "cast(nibbles, half)\ncast(brain, tiny)\ncast(narrow, wide, saturate=0)");
}

TEST(quantisation)
{
    TileTest test = ON_950;
    Sample *x = tiles_random(tiles_tensor(&test, "x", DT_F32, 8, 96), -90, 90, 0.25);
    Sample *scale = tiles_tensor(&test, "scale", DT_F32, 8, 1),
           *offset = tiles_tensor(&test, "offset", DT_F32, 8, 1);
    Sample *s = tiles_tensor(&test, "s", DT_S8, 8, 96), *u = tiles_tensor(&test, "u", DT_U8, 8, 96);
    Sample *back = tiles_tensor(&test, "back", DT_F32, 8, 96);
    EACH(i, 8)
    EACH(j, 96)
    {
        double product = GIVEN(x, i, j) * scale->given[i];
        WANTED(s, i, j) = fmin(fmax(rint(product), -128), 127);
        WANTED(u, i, j) = fmin(fmax(rint(product + offset->given[i]), 0), 255);
        WANTED(back, i, j) = (WANTED(s, i, j) - offset->given[i]) * scale->given[i];
    }
    tiles_run_in_ub(
        &test,
        "quantize(s, x, scale)\nquantize(u, x, scale, offset)\ndequantize(back, s, scale, offset)");
}

TEST(counting)
{
    DType type;
    for (size_t t = 0; (type = type_at("s16 u32 s64 f16 f32", t)); t++) {
        const Window *w = &windows[t % 4];
        TileTest test = ON_950;
        Sample *d = buffer(&test, "d", type, w);
        EACH(i, w->rows)
        EACH(j, w->columns)
        OUT(d, w, i, j) = 7 + 2 * (double)(i * w->columns + j);
        tiles_run_in_ub(&test, "iota(%s, 7, 2)", part("d", w));
    }
}

TEST(parts_and_padding)
{
    TileTest test = ON_950;
    Sample *a = tiles_tensor(&test, "a", DT_F32, 6, 160),
           *b = tiles_tensor(&test, "b", DT_F32, 6, 160);
    Sample *sum = tiles_tensor(&test, "sum", DT_F32, 6, 160),
           *top = tiles_tensor(&test, "top", DT_F32, 6, 160);
    Sample *padded = tiles_tensor(&test, "padded", DT_F32, 8, 200);
    EACH(i, 8)
    EACH(j, 200)
    {
        bool inside = i < 4 && j < 70;
        WANTED(padded, i, j) = inside ? GIVEN(a, i, j) : -9;
        if (i >= 6 || j >= 160)
            continue;
        WANTED(sum, i, j) = GIVEN(a, i, j) + (inside ? GIVEN(b, i, j) : 0);
        WANTED(top, i, j) = fmax(GIVEN(b, i, j), inside ? GIVEN(a, i, j) : -INFINITY);
        WANTED(b, i, j) = inside ? GIVEN(b, i, j) : 0;
    }
    tiles_run_in_ub(&test, "part_add(sum, a, b[0 +: 4 + zero, 0 +: 70 + zero])\n"
                           "part_max(top, a[0 +: 4, 0 +: 70], b)\n"
                           "fill_pad(padded, a[0 +: 4 + zero, 0 +: 70], -9)\n"
                           "fill_pad(b, b[0 +: 4, 0 +: 70 + zero], 0)");
}

static bool related(size_t relation, double a, double b)
{
    return (bool[]){a == b, a != b, (a < b), a <= b, (a > b), a >= b}[relation];
}

TEST(compare_and_select)
{
    static const char *const relations[] = {"eq", "ne", "lt", "le", "gt", "ge"};
    DType type = type_at(NUMBERS, (size_t)_i);
    for (const Window *w = windows; w < windows + COUNT_OF(windows); w++) {
        size_t relation = (size_t)(_i + (w - windows)) % COUNT_OF(relations),
               bytes = ceil_div(w->columns, 8);
        TileTest test = ON_950;
        Sample *d = buffer(&test, "d", type, w), *a = buffer(&test, "a", type, w),
               *b = buffer(&test, "b", type, w);
        Sample *mask = tiles_tensor(&test, "mask", DT_U8, HEIGHT, 37);
        EACH(i, w->rows)
        EACH(j, w->columns)
        {
            bool is_set = related(relation, IN(a, w, i, j), IN(b, w, i, j));
            WANTED(mask, i, j / 8) = (j % 8 ? WANTED(mask, i, j / 8) : 0) + (is_set << j % 8);
            OUT(d, w, i, j) = is_set ? IN(a, w, i, j) : 9;
        }
        const char *bits = format(pool, "mask[0 +: %zu, 0 +: %zu]", w->rows, bytes);
        tiles_run_in_ub(&test, "compare(%s, %s, %s, \"%s\")\nselect(%s, %s, %s, 9)", bits,
                        part("a", w), part("b", w), relations[relation], part("d", w), bits,
                        part("a", w));
    }
}

TEST(positions_are_found)
{
    TileTest test = ON_950;
    Sample *x = tiles_tensor(&test, "x", DT_U16, 3, 160),
           *limits = tiles_random(tiles_tensor(&test, "limits", DT_U16, 1, 16), 1, 5, 1);
    Sample *places = tiles_tensor(&test, "places", DT_U32, 3, 160),
           *sizes = tiles_tensor(&test, "sizes", DT_U32, 1, 8);
    EACH(i, 3)
    {
        size_t count = 0;
        EACH(j, 150)
        if (GIVEN(x, i, j) > limits->given[i])
            WANTED(places, i, count++) = (double)(10 + i * 150 + j);
        sizes->wanted[i] = 4 * (double)count;
    }
    tiles_run_in_ub(&test, "find(places, sizes, x[0 +: 3, 0 +: 150], limits, \"gt\", 10)");
}

static const char *const reductions[] = {"sum", "max", "min", "argmax", "argmin"};

static double reduced(size_t kind, const double *values, size_t count, size_t stride)
{
    size_t best = 0;
    double sum = 0;
    EACH(i, count)
    {
        sum += values[i * stride];
        if (kind % 2 ? values[i * stride] > values[best * stride]
                     : values[i * stride] < values[best * stride])
            best = i;
    }
    return kind == 0 ? sum : kind < 3 ? values[best * stride] : (double)best;
}

TEST(reducing)
{
    size_t kind = (size_t)_i / 2, axis = (size_t)_i % 2;
    const char *types = kind == 0  ? "s16 s32 u64 f16 f32"
                        : kind < 3 ? NUMBERS
                                   : "s8 u16 s32 f16 bf16 f32";
    DType type;
    for (size_t t = 0; (type = type_at(types, t)); t++) {
        for (const Window *w = windows; w < windows + COUNT_OF(windows); w++) {
            TileTest test = ON_950;
            Sample *a = buffer(&test, "a", type, w),
                   *d = buffer(&test, "d", kind < 3 ? type : DT_S32, w);
            if (kind > 0)
                tiles_random(a, -100, 100, 1);
            Window result = *w;
            *(axis ? &result.columns : &result.rows) = 1;
            result.unknown = "";
            EACH(i, axis ? w->rows : w->columns)
            OUT(d, w, axis ? i : 0, axis ? 0 : i) =
                axis ? reduced(kind, &IN(a, w, i, 0), w->columns, 1)
                     : reduced(kind, &IN(a, w, 0, i), w->rows, w->pitch);
            tiles_run_in_ub(&test, "reduce_%s(%s, %s, %zu)", reductions[kind], part("d", &result),
                            part("a", w), axis);
        }
    }
}

TEST(columns_that_adjoin_are_reduced_as_they_lie)
{
    TileTest test = ON_950;
    Sample *x = tiles_tensor(&test, "x", DT_F32, 70, 80),
           *y = tiles_tensor(&test, "y", DT_F32, 70, 80);
    Sample *sums = tiles_tensor(&test, "sums", DT_F32, 1, 80),
           *tops = tiles_tensor(&test, "tops", DT_F32, 1, 70);
    EACH(i, 70)
    EACH(j, 80)
    {
        sums->wanted[j] = reduced(0, &GIVEN(x, 0, j), 70, 80);
        tops->wanted[i] = reduced(1, &GIVEN(x, i, 0), 80, 1);
        WANTED(y, i, j) = GIVEN(x, i, j) - tops->wanted[i];
    }
    tiles_run_in_ub(&test, "buffer xt: UB f32[80, 70] layout=\"dn\" at=&x[0, 0]\n"
                           "buffer yt: UB f32[80, 70] layout=\"dn\" at=&y[0, 0]\n"
                           "reduce_sum(sums, xt, 1)\nreduce_max(tops, xt, 0)\nsub(yt, xt, tops)");
}

TEST(histograms)
{
    TileTest test = ON_950;
    Sample *x = tiles_random(tiles_tensor(&test, "x", DT_U16, 2, 320), 0, 2000, 1);
    Sample *prefix = tiles_tensor(&test, "prefix", DT_U8, 2, 1);
    Sample *high = tiles_random(tiles_tensor(&test, "high", DT_U32, 2, 256), 0, 0, 1);
    Sample *low = tiles_random(tiles_tensor(&test, "low", DT_U32, 2, 256), 0, 0, 1);
    EACH(i, 2)
    EACH(j, 300)
    EACH(bin, 256)
    {
        size_t value = (size_t)GIVEN(x, i, j);
        WANTED(high, i, bin) += value / 256 <= bin;
        WANTED(low, i, bin) += value / 256 == (size_t)prefix->given[i] && value % 256 <= bin;
    }
    tiles_run_in_ub(
        &test, "histogram(high, x[0 +: 2, 0 +: 300])\nhistogram(low, x[0 +: 2, 0 +: 300], prefix)");
}

TEST(rearranging)
{
    DType type = type_at("u8 f16 s32 s64", (size_t)_i);
    size_t per_block = 32 / dtype_size(type);
    TileTest test = ON_950;
    Sample *a = tiles_random(tiles_tensor(&test, "a", type, 32, 160), 0, 250, 1);
    Sample *turned = tiles_tensor(&test, "turned", type, 160, 32),
           *third = tiles_tensor(&test, "third", type, 32, 64);
    Sample *indices =
        tiles_random(tiles_tensor(&test, "indices", _i < 2 ? DT_U16 : DT_S32, 2, 160), 0, 5119, 1);
    Sample *taken = tiles_tensor(&test, "taken", type, 2, 160),
           *put = tiles_tensor(&test, "put", type, 2, 160);
    Sample *order = tiles_tensor(&test, "order", indices->type, 2, 160);
    Sample *offsets =
        tiles_random(tiles_tensor(&test, "offsets", DT_U32, 2, 160 / per_block), 0, 4096, 32);
    Sample *blocks = tiles_tensor(&test, "blocks", type, 2, 160);
    EACH(i, 31)
    EACH(j, 157)
    {
        WANTED(turned, j, i) = GIVEN(a, i, j + 3);
        if (j % 4 == 2)
            WANTED(third, i, j / 4) = GIVEN(a, i, j);
    }
    EACH(i, 320)
    {
        taken->wanted[i] = a->given[(size_t)indices->given[i]];
        order->given[i] = order->wanted[i] = (double)(i * 7 % 320);
        put->wanted[i * 7 % 320] = a->given[i];
        blocks->wanted[i] =
            a->given[(size_t)offsets->given[i / per_block] / dtype_size(type) + i % per_block];
    }
    tiles_run_in_ub(&test, "transpose(turned[0 +: 157, 0 +: 31], a[0 +: 31, 3 +: 157])\n"
                           "gather_every(third, a[0 +: 31, 0 +: 157 + zero], 4, 2)\n"
                           "gather_elements(taken, a, indices)\n"
                           "scatter_elements(put, a[0 +: 2, 0 +: 160], order)\n"
                           "gather_by_block(blocks, a, offsets)");
}

static int by_falling_score(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x < y) - (x > y);
}

/* Records of a score and an index, whose bits are here those of a float. */
static void want_sorted(Sample *records, size_t first, const double *scores, size_t count)
{
    double *at = &records->wanted[2 * first];
    EACH(i, count)
    {
        at[2 * i] = scores[i];
        at[2 * i + 1] = scores[i] + 0.5;
    }
    qsort(at, count, 2 * sizeof *at, by_falling_score);
}

TEST(sorting)
{
    TileTest test = ON_950;
    Sample *x = tiles_tensor(&test, "x", DT_F32, 2, 128),
           *tags = tiles_tensor(&test, "tags", DT_F32, 2, 128);
    Sample *groups = tiles_tensor(&test, "groups", DT_F32, 2, 256),
           *rows = tiles_tensor(&test, "rows", DT_F32, 2, 256);
    Sample *all = tiles_tensor(&test, "all", DT_F32, 1, 512),
           *tail = tiles_tensor(&test, "tail", DT_F32, 1, 96);
    EACH(i, 256)
    {
        x->given[i] = x->wanted[i] = (double)(i * 37 % 256);
        tags->given[i] = tags->wanted[i] = x->given[i] + 0.5;
    }
    for (size_t i = 0; i < 256; i += 32)
        want_sorted(groups, i, x->given + i, 32);
    EACH(i, 2)
    want_sorted(rows, 128 * i, x->given + 128 * i, 128);
    want_sorted(all, 0, x->given, 256);
    want_sorted(tail, 0, x->given, 32);
    want_sorted(tail, 32, x->given + 32, 16);
    tiles_run_in_ub(&test, "sort_groups(groups, x, tags)\nmerge_groups(rows, groups, 64)\n"
                           "merge_lists(all, rows[0 +: 1, 0 +: 256], rows[1 +: 1, 0 +: 256])\n"
                           "buffer room: UB f32[1, 128]\n"
                           "sort_groups(room, x[0 +: 1, 0 +: 48], tags)\n"
                           "copy(tail, room[0 +: 1, 0 +: 96])");
}

TEST(operations_of_a2_serve_too)
{
    TileTest test = ON_950;
    Sample *x = tiles_random(tiles_tensor(&test, "x", DT_F32, 2, 96), 1, 4, 0.5);
    Sample *sine = tiles_tensor(&test, "sine", DT_F32, 2, 96),
           *power = tiles_tensor(&test, "power", DT_F32, 2, 96);
    sine->tolerance = power->tolerance = 1e-5;
    EACH(i, 192)
    {
        sine->wanted[i] = sin(x->given[i]);
        power->wanted[i] = pow(x->given[i], x->given[i]);
    }
    tiles_run_in_ub(&test, "sin(sine, x)\npow(power, x, x)");
}

static const struct {
    const char *call, *message;
} mistakes[] = {
    {"exp(i, i)", "exp cannot work on s32"},
    {"add(f, f, i)", "must have one type, not f32 and s32"},
    {"add(f, f, f[0 +: 2, 0 +: 64])", "the extents [2, 64] of f do not fit the [4, 64] of f"},
    {"reduce_sum(f, f, 2)", "must be 0 or 1"},
    {"gather_elements(f, f, f)", "by indices of f32"},
    {"sort_groups(i, i, i)", "takes f16 or f32"},
    {"copy(f, f, relu=1)", "from UB to UB on the 950 cannot take relu"},
    {"buffer z: UB f16[4, 64] layout=\"nz\"\ncopy(z, f)", "from f32 to f16 within UB is not"},
    {"buffer z: UB f16[4, 64] layout=\"nz\"\ncopy(f, z)", "from f16 to f32 within UB is not"},
    {"buffer z: UB f16[16, 64] layout=\"nz\"\nbuffer w: UB f32[16, 64] layout=\"nz\"\ncopy(z, w)",
     "cannot turn the layout of w into that of z"},
};

TEST(mistakes_are_refused)
{
    const char *body =
        format(pool, "buffer f: UB f32[4, 64]\nbuffer i: UB s32[4, 64]\n%s", mistakes[_i].call);
    assert_contains(tiles_refusal("950", "aiv", body), mistakes[_i].message);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, elementwise, 0, COUNT_OF(formulas));
    tcase_add_test(cases, extents_of_one_are_repeated);
    tcase_add_test(cases, two_negative_extents_are_nothing_too);
    tcase_add_loop_test(cases, casts, 0, 13);
    tcase_add_test(cases, casts_of_four_bits_and_without_saturation);
    tcase_add_test(cases, quantisation);
    tcase_add_test(cases, counting);
    tcase_add_test(cases, parts_and_padding);
    tcase_add_loop_test(cases, compare_and_select, 0, 11);
    tcase_add_test(cases, positions_are_found);
    tcase_add_loop_test(cases, reducing, 0, 2 * COUNT_OF(reductions));
    tcase_add_test(cases, columns_that_adjoin_are_reduced_as_they_lie);
    tcase_add_test(cases, histograms);
    tcase_add_loop_test(cases, rearranging, 0, 4);
    tcase_add_test(cases, sorting);
    tcase_add_test(cases, operations_of_a2_serve_too);
    tcase_add_loop_test(cases, mistakes_are_refused, 0, COUNT_OF(mistakes));
}

/* isa/number.c against the definitions of the formats and the host's own IEEE 754 conversions. */
#include "isa/number.h"
#include "tests/support/rig.h"

#include <fenv.h>
#include <math.h>

static const struct {
    DType type;
    int fraction, bias;
    uint64_t infinity;
} formats[] = {{DT_F16, 10, 15, 0x7c00}, {DT_BF16, 7, 127, 0x7f80}};

/* Of positive bits; infinity reads as the power of two that would come next. */
static double defined_value(int which, uint64_t bits)
{
    int fraction = formats[which].fraction, exponent = (int)(bits >> fraction);
    double digits =
        (double)(bit_field(bits, 0, fraction) + ((uint64_t)(exponent != 0) << fraction));
    return ldexp(digits, MAX(exponent, 1) - formats[which].bias - fraction);
}

/* For a magnitude `quarters` quarters of the way from `below` to the next number. */
static bool rounds_up(Rounding rounding, uint64_t below, int quarters, bool negative)
{
    switch (rounding) {
    case ROUND_FLOOR:
        return quarters > 0 && negative;
    case ROUND_CEIL:
        return quarters > 0 && !negative;
    case ROUND_AWAY:
        return quarters >= 2;
    case ROUND_TRUNC:
        return false;
    case ROUND_ODD:
        return quarters > 0 && below % 2 == 0;
    default:
        return quarters > 2 || (quarters == 2 && below % 2 == 1);
    }
}

static void check_between(int which, uint64_t below, bool negative)
{
    DType type = formats[which].type;
    double low = defined_value(which, below), step = defined_value(which, below + 1) - low;
    uint64_t bits = below | (uint64_t)negative << 15;
    if (number_to_double(type, bits) != (negative ? -low : low))
        ck_abort_msg("%s %x is not %a", dtypes[type].name, (unsigned)bits, low);
    for (int quarters = 0; quarters < 4; quarters++)
        for (Rounding rounding = ROUND_NONE; rounding <= ROUND_ODD; rounding++) {
            double value = copysign(low + quarters * step / 4, negative ? -1 : 1);
            if (number_from_double(type, value, rounding) !=
                bits + rounds_up(rounding, below, quarters, negative))
                ck_abort_msg("%a rounds wrongly to %s in mode %d", value, dtypes[type].name,
                             rounding);
        }
}

TEST(every_sixteen_bit_float_and_what_lies_between)
{
    DType type = formats[_i].type;
    uint64_t infinity = formats[_i].infinity;
    for (uint64_t below = 0; below < infinity; below++) {
        check_between(_i, below, false);
        check_between(_i, below, true);
    }
    ck_assert(number_to_double(type, infinity | 0x8000) == -INFINITY);
    ck_assert(isnan(number_to_double(type, infinity + 1)));
    ck_assert_uint_eq(number_from_double(type, INFINITY, ROUND_TRUNC), infinity);
    ck_assert_uint_eq(number_from_double(type, 1e300, ROUND_RINT), infinity);
    ck_assert_uint_eq(number_from_double(type, 1e300, ROUND_FLOOR), infinity - 1);
    ck_assert_uint_eq(number_from_double(type, 1e-320, ROUND_CEIL), 1);
    ck_assert_uint_eq(number_from_double(type, -NAN, ROUND_RINT),
                      infinity | 1 << (formats[_i].fraction - 1));
}

static const struct {
    Rounding ours;
    int host;
} host_modes[] = {{ROUND_RINT, FE_TONEAREST},
                  {ROUND_FLOOR, FE_DOWNWARD},
                  {ROUND_CEIL, FE_UPWARD},
                  {ROUND_TRUNC, FE_TOWARDZERO}};

TEST(conversions_to_f32_match_the_host)
{
    Rounding rounding = host_modes[_i].ours;
    for (int i = 0; i < 100000; i++) {
        /* Volatile keeps the conversions between the two changes of mode. */
        volatile int64_t whole = sign_extend(random_bits(), 1 + random_below(64));
        volatile double real = ldexp((double)whole, (int)random_below(360) - 220);
        fesetround(host_modes[_i].host);
        volatile float from_whole = (float)whole, from_real = (float)real;
        fesetround(FE_TONEAREST);
        if (number_to_double(DT_F32, number_convert(DT_F32, DT_S64, whole, rounding)) !=
                from_whole ||
            number_to_double(DT_F32, number_from_double(DT_F32, real, rounding)) != from_real)
            ck_abort_msg("%lld or %a rounds wrongly", (long long)whole, real);
    }
}

static const struct {
    DType type;
    Rounding rounding;
    double value;
    uint64_t bits;
} wholes[] = {
    {DT_S32, ROUND_RINT, 2.5, 2},
    {DT_S32, ROUND_RINT, 3.5, 4},
    {DT_S32, ROUND_AWAY, -2.5, 0xfffffffd},
    {DT_S16, ROUND_FLOOR, -0.25, 0xffff},
    {DT_S16, ROUND_CEIL, -0.25, 0},
    {DT_S8, ROUND_TRUNC, -1.75, 0xff},
    {DT_S8, ROUND_RINT, 127.5, 0x7f},
    {DT_S8, ROUND_RINT, -1000, 0x80},
    {DT_U8, ROUND_RINT, -3, 0},
    {DT_U8, ROUND_RINT, INFINITY, 0xff},
    {DT_S4, ROUND_RINT, -9, 8},
    {DT_S32, ROUND_RINT, NAN, 0},
    {DT_S64, ROUND_RINT, 0x1p63, INT64_MAX},
    {DT_U64, ROUND_RINT, 0x1p64, UINT64_MAX},
};

TEST(integers_round_and_saturate)
{
    ck_assert_uint_eq(number_from_double(wholes[_i].type, wholes[_i].value, wholes[_i].rounding),
                      wholes[_i].bits);
}

TEST(integers_convert_exactly)
{
    ck_assert_uint_eq(number_convert(DT_S64, DT_U64, INT64_MAX - 1, ROUND_NONE), INT64_MAX - 1);
    ck_assert_uint_eq(number_convert(DT_S64, DT_S4, 0xf, ROUND_NONE), UINT64_MAX);
    ck_assert_uint_eq(number_convert(DT_S32, DT_S64, INT64_MIN, ROUND_NONE), 0x80000000);
    ck_assert_uint_eq(number_convert(DT_S16, DT_U32, 40000, ROUND_NONE), 0x7fff);
    ck_assert(number_to_double(DT_U8, 0x1ff) == 255);
    ck_assert(number_to_double(DT_F64, number_from_double(DT_F64, 0x1p-1074, ROUND_RINT)) ==
              0x1p-1074);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, every_sixteen_bit_float_and_what_lies_between, 0, COUNT_OF(formats));
    tcase_add_loop_test(cases, conversions_to_f32_match_the_host, 0, COUNT_OF(host_modes));
    tcase_add_loop_test(cases, integers_round_and_saturate, 0, COUNT_OF(wholes));
    tcase_add_test(cases, integers_convert_exactly);
}

/* The tile IR itself: its text, its verifier, and the lowering of scalars and control flow. */
#include "frontends/tile/array.h"
#include "frontends/tile/text.h"
#include "sim/ascsim.h"
#include "tests/support/test.h"

#define HEAD "kernel \"k\" (out, n) kind=\"aiv\"\nparam out: GM s64[8]\nparam n: s64\n"

static Bytes bytes_of(const char *text)
{
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

static TileKernel *parsed(const char *text)
{
    Text *remarks = pool_copy(pool, &(Text){.pool = pool}, sizeof(Text));
    return tile_parse(pool, bytes_of(text), "k.tile", NEW(pool, TileOptions), remarks);
}

static const char *printed(const char *text)
{
    Text out = {.pool = pool};
    tile_print(&out, parsed(text));
    return out.at;
}

static Kernel *compiled(const char *body)
{
    return tile_compile(pool, bytes_of(format(pool, HEAD "%s", body)), "k.tile", &(TileOptions){0},
                        &(Text){.pool = pool});
}

/* What the body leaves in out[0], with n = 7. */
static int64_t result_of(const char *body)
{
    int64_t out[8] = {0}, n = 7;
    uint64_t address;
    AscDevice *device;
    AscResult *result;
    AscError error;
    ck_assert_int_eq(asc_device_new(NULL, &device, &error), ASC_OK);
    ck_assert_int_eq(asc_attach(device, out, sizeof out, &address, &error), ASC_OK);
    ck_assert_int_eq(asc_launch(device, compiled(body), 1, (const void *[]){&address, &n},
                                &(AscOptions){0}, &result, &error),
                     ASC_OK);
    ck_assert_msg(result->finding_count == 0, "%s", result->findings->message);
    asc_result_free(result);
    asc_device_free(device);
    return out[0];
}

static const struct {
    const char *text;
    int64_t value;
} values[] = {
    {"1 + n * 3 - 2", 1 + 7 * 3 - 2},
    {"-n / 2", -7 / 2},
    {"-n % 4", -7 % 4},
    {"1 << n | 3 & n", 1 << 7 | (3 & 7)},
    {"(n > 6) + (n >= 8) + (n < 7) + (n != 0)", 2},
    {"s32(n) * 1000000000", (int32_t)7000000000U},
    {"s32(n) * 5000000000", 35000000000},
    {"u8(n) - 8", 255},
    {"s8(n * 32)", -32},
    {"s64(f32(n) * -0.5)", -3},
    {"s64(f16(2049) + 0.0)", 2048},
    {"bits_s32(f32(n))", 0x40e00000},
    {"min(n, 3) + max(n, 3) + abs(-n)", 17},
    {"sel(n - 7, 1 / (n - 7), 5)", 5},
    {"n == 7 || out[100000] == 1", 1},
    {"n != 7 && out[100000] == 1", 0},
    {"!n", 0},
    {"&out[n] - &out[2]", 5 * sizeof(int64_t)},
};

TEST(values_mean_what_they_do_in_c)
{
    ck_assert_int_eq(result_of(format(pool, "set out[0] = %s\n", values[_i].text)),
                     values[_i].value);
    const char *folded = format(pool, "let n = 7\nset out[0] = %s\n", values[_i].text);
    ck_assert_int_eq(result_of(folded), values[_i].value);
}

static const struct {
    const char *body;
    int64_t sum;
} flows[] = {
    {"for i in 0, n {\nset s = s + i\n}", 21},
    {"for i in n, 0, -2 {\nset s = s + i\n}", 7 + 5 + 3 + 1},
    {"for i in n, 0, 5 - n {\nset s = s + i\n}", 7 + 5 + 3 + 1},
    {"for i in n, n {\nset s = 99\n}", 0},
    {"for i in 3, 4 {\nif n > 0 {\nbreak\n}\nset s = 99\n}", 0},
    {"for i in 0, n {\nif i == 2 {\ncontinue\n}\nif i == 5 {\nbreak\n}\nset s = s + i\n}", 8},
    {"for i in 0, 3 {\nfor j in 0, i {\nset s = s + (n * 10 + i) * j\n}\n}", 72},
    {"for i in 0, n {\nlet last = i\n}\nset s = last", 6},
    {"while s < n * n {\nset s = s + 10\n}", 50},
    {"set s = 2\nfor i in 0, s {\nset s = s + 1\n}", 4},
    {"set s = 2\nlet old = s\nlet twice = s * 2\nset s = 100\nset s = old + twice + s * 2", 206},
    {"if n > 9 {\nset s = n * 2\n} else {\nset s = n * 2 + 1\n}", 15},
    {"for i in 0, 2 {\nif n > 7 {\nset s = 1 / (n - 7)\n}\n}", 0},
    {"buffer p: private s16[2, 3]\nset p[1, 2] = -n\nbuffer q: private s16[6] at=&p[0, 0]\nset s = "
     "q[5]",
     -7},
    {"buffer p: private s8[20]\nset p[6] = 9\nset s = 3\nbuffer q: private s8[4, s] at=&p[0]\nset "
     "s = 1\nset s = q[2, 0]",
     9},
    {"set out[0] = 5\nif n {\nreturn\n}", 5},
};

TEST(control_flow_runs_as_written)
{
    ck_assert_int_eq(result_of(format(pool, "var s = 0\n%s\nset out[0] = s\n", flows[_i].body)),
                     flows[_i].sum);
}

TEST(what_a_loop_does_not_change_is_computed_once)
{
    const Kernel *kernel = compiled("for i in 0, n {\nset out[i] = (n * 3 + 1) + (n * 3 + 1)\n}\n");
    const Code *code = &kernel->code[CORE_AIV];
    const Insn *back = vec_last(&code->insns) - 1;
    ck_assert_int_eq(back->op, OP_blt);
    /* In the loop: the address in two steps, the store, the count and the branch. */
    ck_assert_int_eq(back + 1 - (code->insns.at + back->args[2].value), 5);
    ck_assert_uint_eq(code->insns.len, 3 + 2 + 5 + 1);
}

/* Where element (17, 18) of a 32 x 48 matrix of f16 lies. */
TEST(layouts_place_elements_as_the_hardware_does)
{
    static const struct {
        const char *layout;
        int64_t offset;
    } layouts[] = {{"nd", 17 * 48 + 18},
                   {"dn", 18 * 32 + 17},
                   {"nz", (1 * 2 + 1) * 256 + 1 * 16 + 2},
                   {"zz", (1 * 3 + 1) * 256 + 1 * 16 + 2},
                   {"zn", (1 * 3 + 1) * 256 + 2 * 16 + 1},
                   {"nn", (1 * 2 + 1) * 256 + 2 * 16 + 1}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const char *body = format(
            pool, "buffer t: UB f16[32, 48] layout=\"%s\"\nset out[0] = &t[17, 18] - &t[0, 0]\n",
            layouts[i].layout);
        ck_assert_int_eq(result_of(body), layouts[i].offset * 2);
    }
}

TEST(printed_text_reads_back_the_same)
{
    const char *text = "kernel \"a \\\"b\\\"\" (x, n) family=\"950\" language=\"pypto\" "
                       "kind=\"mix_1_2\" k=[1, \"w\"]\n"
                       "param n: s32\n"
                       "param x: GM f16[n, 64] strides=[128, 1] @1\n"
                       "buffer t: UB f16[2, 64] at=256 mutex=[0, 1] @1\n"
                       "var v: b32\n"
                       "for i: s32 in 0, n, 2 stages=2 @2 {\n"
                       "  let a: s32 = (i + 1) * (n - (i - 1)) @2\n"
                       "  let b: f16 = f16(a) * 1.5 - bits_f16(0x7c00)\n"
                       "  buffer 行: UB f16[64] at=&t[i % 2, 0]\n"
                       "  if a < 3 {\n"
                       "    copy(行, x[i +: 1, 0 +: 64], pad=-0.25)\n"
                       "  } else {\n"
                       "    scope aiv {\n"
                       "      set t[0, a] = min(b, f16(2.0))\n"
                       "    }\n"
                       "    break\n"
                       "  }\n"
                       "  isa.set_flag(\"MTE2\", \"V\", id=u8(a) << 1)\n"
                       "}\n"
                       "@1 \"a.py\" 3 5 \"main\" \"\\x09x = 1\"\n"
                       "@2 \"\" 0 0 \"inside it\" \"\" library @1\n";
    ck_assert_str_eq(printed(text), text);
}

static const struct {
    const char *body, *message;
} mistakes[] = {
    {"set out[0] = m", "k.tile:4: m is not declared"},
    {"set out[0, 1] = 1", "k.tile:4: out has 1 dimension, not 2"},
    {"set out[1.5] = 1", "an index must be a whole number"},
    {"set n = 1", "n cannot be assigned to"},
    {"set out[0] = out + 1", "a region cannot be computed with"},
    {"set out[0] = 99999999999999999999", "more than 64 bits"},
    {"set out[0] = -9223372036854775809", "more than 64 bits"},
    {"buffer t: UB f32[8] layout=1", "k.tile:4: layout must be a string"},
    {"buffer t: UB f32[8]\nbuffer t: UB f16[8]", "k.tile:5: t is declared again, in another way"},
    {"buffer t: UB f32[8]\nfill(t, 1, value=2)", "k.tile:5: value of fill is given twice"},
    {"set out[0] = vexp(f32(n))", "the scalar unit has no vexp of f32"},
    {"for i in 0, 4, 0 {\n}", "a step that is not zero"},
    {"if n {", "a } is missing"},
    {"}", "this } closes nothing"},
    {"break", "no loop to leave"},
    {"isa.set_flag(\"V\")", "lacks its operand to"},
    {"isa.pipe_barrier(\"W\")", "must be one of: S V M"},
    {"isa.print(\"a", "a string does not end"},
    {"isa.get_ctrl(n)", "must be a mutable variable"},
    {"frobnicate(out)", "the operation frobnicate on the a2 is not supported"},
    {"set out[0] = 1 @3", "there is no location @3"},
    {"buffer t: UB f32[n]", "the shape of t must be known when compiling"},
    {"buffer t: UB f32[40000]\nbuffer u: UB f32[40000]", "k.tile:5: UB is exceeded"},
    {"buffer t: UB f32[4000000000, 4000000000]", "far too large"},
    {"buffer t: MXA e8m0[32]", "cannot lie in MXA on the a2"},
    {"buffer t: L1 f16[16]\nset out[0] = t[0]", "cannot reach single elements"},
    {"buffer t: L1 f16[256]\nisa.create_cbuf_matrix(t, 0, length=1, type=\"f16\")",
     "work for a cube core"},
};

static void compile_body(void *body)
{
    compiled(body);
}

static const char *refusal(const char *body)
{
    AscError *error = NEW(pool, AscError);
    ck_assert_int_ne(guard(error, compile_body, (void *)body), ASC_OK);
    return error->message;
}

TEST(a_mistake_is_named_with_its_line)
{
    const char *message = refusal(mistakes[_i].body);
    assert_contains(message, mistakes[_i].message);
}

TEST(depth_is_limited)
{
    Text brackets = {.pool = pool}, sum = {.pool = pool}, blocks = {.pool = pool};
    for (int i = 0; i < 100000; i++) {
        text_puts(&brackets, "(");
        text_puts(&sum, "n + ");
        text_puts(&blocks, "if n {\n");
    }
    assert_contains(refusal(format(pool, "let a = %sn", brackets.at)), "nested more than");
    assert_contains(refusal(format(pool, "let a = %sn", sum.at)), "levels deep");
    assert_contains(refusal(blocks.at), "nested more than");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, values_mean_what_they_do_in_c, 0, COUNT_OF(values));
    tcase_add_loop_test(cases, control_flow_runs_as_written, 0, COUNT_OF(flows));
    tcase_add_test(cases, what_a_loop_does_not_change_is_computed_once);
    tcase_add_test(cases, layouts_place_elements_as_the_hardware_does);
    tcase_add_test(cases, printed_text_reads_back_the_same);
    tcase_add_loop_test(cases, a_mistake_is_named_with_its_line, 0, COUNT_OF(mistakes));
    tcase_add_test(cases, depth_is_limited);
}

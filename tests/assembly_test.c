/* The assembly language, and the way back to it from kernel.bin. */
#include "base/file.h"
#include "isa/assembly.h"
#include "isa/container.h"
#include "tests/support/user.h"

#include <glob.h>

static Kernel *assembled(const char *source)
{
    return assemble(pool, (Bytes){(const uint8_t *)source, strlen(source)}, "k.s", NULL);
}

/* Each leaves its result in %r. The parameter %n is 7, so that what uses it is not folded. */
static const struct {
    const char *code;
    int64_t result;
} programs[] = {
    {"%r = 1 + 2 * 3 - -4", 11},
    {"%r = (1 + %n) * 3 % 5", 4},
    {"%r = -7 / 2 * 10 + -7 % 2", -31},
    {"%r = -%n / 2 * 10 + -%n % 2", -31},
    {"%r = 1 << 4 | 0x0F & ~5 ^ 1", 27},
    {"%r = (-64 >> 3) + (-%n >> 1)", -12},
    {"%r = %n & 3 == 3", 1},
    {"%r = (%n > 6) + (%n >= 8) * 2 + (%n < 8) * 4 + (%n <= 6) * 8 + !%n * 16 + (%n != 0) * 32",
     37},
    {"%r = 010", 10},
    {"\u3000%r\u00a0=\t 4", 4},
    {".set A, 5\n.set B, A * A\n%r = B ; c\n# c\n%r = %r + 1 // c", 26},
    {".for %i, 1, %n, 2\n%r = %r * 10 + %i\n.end", 135},
    {"%r = 9\n.for %i, %n, %n\n%r = 0\n.end", 9},
    {"%i = %n\n.while %i > 4\n%r = %r + %i\n%i = %i - 1\n.end", 18},
    {".do\n%r = %r + 3\n.until %r > %n", 9},
    {".if %n == 6\n%r = 1\n.else\n.if %n == 7\n%r = 2\n.end\n.end", 2},
    {".if 0\nnot even assembly\n.if 1\n.for\n.end\n.else\n.end\n.else\n%r = 3\n.end", 3},
    {"again: add %r, %r, 5\nblt %r, 12, again", 15},
    {"jmp start\ntwice: %r = %r * 2\nret\nstart: %r = %n\ncall twice\ncall twice", 28},
    {"sub %r, b=1, a=%n", 6},
    {"mov.f32 %r, 1", 0x3f800000},
    {"mov.f16 %r, -2.5e0", 0xc100},
    {"mov.f32 %r, 0x1", 1},
    {"mov.f32 %r, -inf", 0xff800000},
    {"cvt.s32.f32 %r, 2.5, round=ceil", 3},
    {".private table, 8\n.data table, \"a;\\x01\"\nld.u32 %r, table", 0x013b61},
};

TEST(programs_compute_what_they_say)
{
    scratch_file("k.s", format(pool,
                               ".param out, s64[1]\n.param n, s64\n.arg n, 7\n.code aiv\n%s\n"
                               "st_dev %%r, %%out\n",
                               programs[_i].code));
    must(0, "ascsim run k.s --out out=out.raw");
    int64_t result;
    memcpy(&result, scratch_text("out.raw"), sizeof result);
    ck_assert_int_eq(result, programs[_i].result);
}

TEST(declarations_reach_the_kernel)
{
    const Kernel *k = assembled(".kernel \"a b\"\n.auto_sync on\n.blocks 3\n.chip \"910B4\"\n"
                                ".param t, struct[2]\n.param p, float16[2, 3]\n.param q, s8*\n"
                                ".arg t, x\"01ff\"\n.arg q, s8[2], [-128, 127]\n"
                                ".buffer u, UB, 33\n.buffer v, UB, 1\n.buffer w, UB, 1, 4096\n"
                                ".buffer c, L0C, 4\n.buffer d, L0C, 4\n.code aic\n.code aiv\n");
    ck_assert_str_eq(k->name, "a b");
    ck_assert(k->kind == KERNEL_MIX_1_2 && k->auto_sync && k->preset.blocks == 3);
    ck_assert(k->params.at[1].type == DT_F16 && k->params.at[1].shape.dims[1] == 3);
    ck_assert_mem_eq(k->preset.args[0].at, "\x01\xff", 2);
    ck_assert_mem_eq(k->preset.tensors.at[0].bytes.at, "\x80\x7f", 2);
    static const uint32_t offsets[] = {0, 64, 4096, 0, 1024};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        ck_assert_uint_eq(k->buffers.at[i].offset, offsets[i]);
}

TEST(defines_override_and_a_misspelt_one_is_refused)
{
    scratch_file("k.s", ".set COUNT, 1\n.blocks COUNT + EXTRA\n.code aiv\n");
    assert_contains(must(0, "ascsim dis k.s -D COUNT=2 -DCOUNT=2*8 -D EXTRA").out, ".blocks 17\n");
    assert_contains(must(2, "ascsim dis k.s -D EXTRA -D COUN=2").err,
                    "-D COUN=2: k.s has no such name");
    assert_contains(must(2, "ascsim dis k.s -D COUNT=two").err, "-D COUNT=two: unknown name two");
}

#define CODE ".code aiv\n"

static const struct {
    const char *source, *message;
} mistakes[] = {
    {"", "k.s: there is no .code"},
    {"ret", "k.s:1:4: this comes after .code"},
    {CODE "  vad.f32 0, 0, 0", "k.s:2:3: unknown instruction vad"},
    {CODE ".fro %i", "k.s:2:2: unknown directive .fro"},
    {CODE "vadd.f31 0, 0, 0", "k.s:2:9: unknown type f31"},
    {CODE "\nvadd 0, 0, 0", "k.s:3: vadd needs one of the type suffixes"},
    {CODE "vadd.f32 0, 0", "k.s:2:14: vadd needs its operand src1"},
    {CODE "vabs.f32 0, 0, repeats=2", "k.s:2:16: vabs has no operand repeats; it has: dst"},
    {CODE "vabs.f32 0, 0, dst=0", "operand dst is given twice"},
    {CODE "pipe_barrier V, V", "pipe_barrier takes 1 operand"},
    {CODE "pipe_barrier VEC", "k.s:2:14: expected one of: S V M"},
    {CODE "mad.f32.f16 0, 0, 0, m=1, k=1, n=1", "k.s:2: mad does not exist on a vector core"},
    {CODE "%a = 1\n%a = %b", "k.s:3: register %b is never written"},
    {CODE "jmp out", "k.s:2: label out is never defined"},
    {CODE "a:\na:", "k.s:3:1: label a is already defined"},
    {CODE "%a = SIZE", "k.s:2:6: unknown name SIZE"},
    {CODE "%a = 1 / 0", "division by zero"},
    {CODE "%a = 1.5", "expected an integer"},
    {CODE "%a = 12kb", "k.s:2:6: this is not a number"},
    {CODE "%a = 18446744073709551616", "does not fit in 64 bits"},
    {CODE "mov.f64 %a, 1e999", "does not fit in 64 bits"},
    {CODE "mov.f16 %a, 70000", "does not fit in f16"},
    {CODE "set_flag V，M", "k.s:2:11: expected ','; the character here is not ASCII"},
    {CODE "%a = (1", "expected ')'"},
    {CODE ".for %i, 0, 4\nret", "k.s:2: this block is never closed"},
    {CODE ".for %i, 4, 0, -1\n.end", "the step must be positive"},
    {CODE ".do\n.end", "k.s:3:5: .end does not match the open block"},
    {CODE ".if 0\n.else if 0\n.end", "k.s:3:7: expected the end of the line"},
    {CODE ".loc 1, \"a\", 1, 1, \"\", \"\", 0 library", "k.s:2:30: expected the end of the line"},
    {CODE ".if 1\n.else\n.else\n.end", "already has an .else"},
    {CODE "trap assertion, \"open", "the string does not end"},
    {CODE "trap assertion, \"a\\x00b\"", "cannot hold a zero byte"},
    {CODE ".param x, f32", "k.s:2:7: parameters come before .code"},
    {CODE ".private p, 2\n.data p, \"abc\"", "does not lie in memory reserved"},
    {".set A, 1\n.set A, 2", "k.s:2:10: A is already defined"},
    {".chip a3", "k.s:1:7: expected a string in double quotes"},
    {".param x, u8\n.param x, u8", "there is already a parameter x"},
    {".param x, struct[0]", "k.s:1:20: a parameter takes at least one byte"},
    {".param x, s4\n" CODE, "the scalar x must be one number of whole bytes"},
    {".param x, f32[1 << 20, 1 << 20]", "the shape is too large"},
    {".param x, u8\n.arg x, 256", "k.s:2:12: the number does not fit in u8"},
    {".param x, u8\n.arg y, 1", "there is no such parameter"},
    {".param x, struct[4]\n.arg x, x\"00\"", "k.s:2:14: x takes 4 bytes, not 1"},
    {".param x, u8*\n.arg x, u8[3], [1, 2]", "does not fill the tensor"},
    {".param x, u8*\n" CODE ".arg x, u8[1], [%x]", "expected a constant"},
    {".tensor 17 << 40, u8[1]\n.tensor 16 << 40, u8[1]", "k.s:2:17: tensors have rising addresses"},
    {".buffer b, GM, 32", "a buffer lies in UB"},
    {".kind aic\n" CODE "ret", "starts no aiv core"},
};

static void assemble_only(void *source)
{
    assembled(source);
}

TEST(errors_name_the_file_the_line_and_the_cause)
{
    AscError error;
    guard(&error, assemble_only, (void *)mistakes[_i].source);
    assert_contains(error.message, mistakes[_i].message);
    ck_assert_int_eq(error.status, ASC_BAD_INPUT);
}

TEST(nesting_is_bounded)
{
    Text source = {.pool = pool};
    text_puts(&source, ".set A, ");
    for (int i = 0; i < 100000; i++)
        text_puts(&source, "(-");
    AscError error;
    guard(&error, assemble_only, source.at);
    assert_contains(error.message, "nested too deeply");
}

static void assert_builds_back(const Kernel *kernel, const char *name)
{
    Bytes built = kernel_encode(pool, kernel);
    Text text = {.pool = pool};
    disassemble(&text, kernel_decode(pool, built, name));
    Bytes again = kernel_encode(pool, assemble(pool, text_bytes(&text), name, NULL));
    ck_assert_msg(again.len == built.len && memcmp(again.at, built.at, built.len) == 0,
                  "%s builds back to other bytes", name);
}

static Strings matching(const char *pattern)
{
    glob_t found;
    ck_assert_msg(glob(pattern, GLOB_BRACE, NULL, &found) == 0, "nothing matches %s", pattern);
    Strings paths = {0};
    for (size_t i = 0; i < found.gl_pathc; i++)
        vec_push(pool, &paths, pool_string(pool, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

TEST(every_assembly_kernel_builds_back)
{
    Strings paths = matching("{examples,tests/litmus,tests/field,tests/rules}/*.s");
    vec_each (path, &paths)
        assert_builds_back(assemble(pool, file_read(pool, *path), *path, NULL), *path);
}

TEST(awkward_names_and_numbers_build_back)
{
    assert_builds_back(
        assembled(".kernel \"k<1>\\n\\xff\"\n.param \"\", ptr\n.param \"a b\", ptr[4]\n"
                  ".param x, f16\n.param \"x\", s8\n.param f32, struct[1]\n"
                  ".param big, ptr, 1 << 20\n.field a, u8, 0\n"
                  ".tensor 16 << 40, f32[]\n.tensor 17 << 40, u8[0, 1 << 50]\n"
                  ".arg 2, nan\n.arg 3, -1\n.arg f32, x\"00\"\n"
                  ".buffer V, UB, 32\n.buffer \"V\", UB, 32\n.buffer inf, UB, 32\n" CODE
                  ".private p, 40\n.data p + 33, \"\\\"\"\n.api raw\n"
                  "vector_dup.f32 V - 32, -0.0\nvector_dup.f32 inf, 1e-45\n"
                  "mov.f64 %a, 0.1\nmov.f32 %a, 0x7fc00001\nmov %a, 1 << 63\n"
                  "pipe_barrier 99\nset_flag V, %a\ntrap assertion, \"; @1 \\\\ 缓冲\"\nend:\n"),
        "awkward");
}

TEST(the_size_of_what_a_pointer_points_to_is_kept)
{
    Bytes file = kernel_encode(pool, assembled(".param p, ptr, 12\n" CODE));
    ck_assert_uint_eq(kernel_decode(pool, file, "k.bin")->params.at[0].size, 12);
}

/* With and without a host program, so both what is built and what is saved. */
static const char *const makers[] = {
    "ascsim build examples/add_no_queue.asc --blocks 8 --arg x=f16[16384]:iota -o made/k.bin",
    "ascsim build examples/matmul_double_buffer.asc --chip a3 -o made/k.bin",
    "ascsim build examples/cube_to_vector.asc --auto-sync off -o made/k.bin",
    "ascsim run examples/add_queue.asc --save made",
    "ascsim run tests/lowering/memory.asc --save made",
    "ascsim run tests/lowering/control.asc --save made",
    "ascsim run tests/field/b20_atomic_mode_leaks.asc -D GOOD --save made",
};

TEST(ascend_c_kernels_and_saved_launches_build_back)
{
    must(0, "mkdir made && %s", makers[_i]);
    Strings paths = matching(scratch_path("made/*.bin"));
    vec_each (path, &paths)
        must(0, "ascsim dis '%s' >k.s && ascsim build k.s -o k.bin && cmp k.bin '%s'", *path,
             *path);
}

TEST(the_generated_pages_are_current)
{
    static const char *const pages[][2] = {{"docs/instructions.md", "isa"},
                                           {"docs/rules.md", "explain all"}};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        const char *path = pages[i][0], *printed = must(0, "ascsim %s", pages[i][1]).out;
        ck_assert_msg(file_exists(path) && strcmp((char *)file_read(pool, path).at, printed) == 0,
                      "%s is out of date: run `make docs`", path);
    }
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, programs_compute_what_they_say, 0, COUNT_OF(programs));
    tcase_add_test(cases, declarations_reach_the_kernel);
    tcase_add_test(cases, defines_override_and_a_misspelt_one_is_refused);
    tcase_add_loop_test(cases, errors_name_the_file_the_line_and_the_cause, 0, COUNT_OF(mistakes));
    tcase_add_test(cases, nesting_is_bounded);
    tcase_add_test(cases, every_assembly_kernel_builds_back);
    tcase_add_test(cases, the_size_of_what_a_pointer_points_to_is_kept);
    tcase_add_test(cases, awkward_names_and_numbers_build_back);
    tcase_add_loop_test(cases, ascend_c_kernels_and_saved_launches_build_back, 0, COUNT_OF(makers));
    tcase_add_test(cases, the_generated_pages_are_current);
}

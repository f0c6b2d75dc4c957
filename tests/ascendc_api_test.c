/* The Ascend C API, through the kernels in tests/ascendc/ and examples/. */
#include "base/file.h"
#include "tests/support/test.h"

#define KERNELS "tests/ascendc/"

/* Programs that check their own values */

static const char *const programs[] = {"vector",     "copies",   "cube",     "queues",
                                       "cross_core", "builtins", "rearrange"};

/* With automatic sync off, a call's steps are ordered by its own flags and barriers alone. */
TEST(calls_compute_the_right_values_with_no_finding)
{
    Run run = ASCSIM("run", format(pool, KERNELS "%s.asc", programs[_i]), "--auto-sync", "off",
                     "--werror");
    assert_checks_pass(run);
}

static const char *const programs_950[] = {"vector",    "copies",   "queues",    "cross_core",
                                           "registers", "cube_950", "rearrange", "vector_950"};

TEST(so_they_do_on_the_950)
{
    Run run = ASCSIM("run", format(pool, KERNELS "%s.asc", programs_950[_i]), "--chip", "950",
                     "--auto-sync", "off", "--werror");
    assert_checks_pass(run);
}

TEST(cores_race_unless_they_meet)
{
    Run run = ASCSIM("run", (KERNELS "cross_core.asc"), "-D", "NO_SYNC");
    assert_status(run, 1);
    assert_contains(run.err, "[race-cross-core]");
}

/* Mistakes */

/* "NAME:LINE:" for the line of a source that `mark` is on. */
static const char *place_of(const char *name, const char *source, const char *mark)
{
    return format(pool, "%s:%d:", name, line_at(source, mark));
}

static const char *text_of(const char *path)
{
    return (const char *)file_read(pool, path).at;
}

static const struct {
    const char *name, *rule, *text;
} mistakes[] = {
#define MISTAKE(name, rule, text) {#name, rule, text},
#include "tests/ascendc/mistakes.def"
};

static Run run_mistake(const char *kernel, size_t number, bool wrong)
{
    return ASCSIM("run", kernel, "--werror", "--blocks", "1", "--arg", "data=f32[128]", "--arg",
                  format(pool, "mistake=%zu", number), "--arg", wrong ? "wrong=1" : "wrong=0");
}

TEST(each_mistake_is_found_on_its_line_and_its_twin_is_clean)
{
    const char *source = text_of(KERNELS "mistakes.asc"), *kernel = scratch_path("mistakes.bin");
    Run build = ASCSIM("build", (KERNELS "mistakes.asc"), "-o", kernel);
    assert_status(build, 0);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const char *mark = strstr(source, format(pool, "// %s\n", mistakes[i].name));
        Run wrong = run_mistake(kernel, i, true), mended = run_mistake(kernel, i, false);
        assert_contains(wrong.err,
                        format(pool, "%s error", place_of("mistakes.asc", source, mark)));
        assert_contains(wrong.err, format(pool, "[%s]", mistakes[i].rule));
        assert_contains(wrong.err, mistakes[i].text);
        assert_status(wrong, 1);
        assert_status(mended, 0);
    }
}

TEST(what_the_vendor_rejects_does_not_compile)
{
    const char *source = text_of(KERNELS "rejected.asc");
    Run run = ASCSIM("run", (KERNELS "rejected.asc"), "--blocks", "1");
    assert_status(run, 2);
    for (const char *mark = source; (mark = strstr(mark + 1, "// error"));)
        assert_contains(run.err, place_of("rejected.asc", source, mark));
}

/* In the order of the kernel's cases. */
static const char *const mistakes_950[][2] = {
    {"other_mutex", "race"},
    {"nested_lock", "mutex-misuse"},
    {"stored_from_vecin", "race"},
    {"freed_early", "race"},
    {"store_then_load", "race-in-pipe"},
    {"wrong_barrier", "race-in-pipe"},
    {"sum_then_store", "race"},
    {"function_then_store", "race"},
};

TEST(each_mistake_on_the_950_is_found_and_its_twin_is_clean)
{
    const char *path = KERNELS "mistakes_950.asc", *kernel = scratch_path("mistakes.bin");
    const char *source = text_of(path);
    Run build = ASCSIM("build", path, "--chip", "950", "-o", kernel);
    assert_status(build, 0);
    for (size_t i = 0; i < COUNT_OF(mistakes_950); i++) {
        const char *mark = strstr(source, format(pool, "// %s\n", mistakes_950[i][0]));
        Run wrong = run_mistake(kernel, i, true), mended = run_mistake(kernel, i, false);
        assert_contains(wrong.err,
                        format(pool, "%s error", place_of("mistakes_950.asc", source, mark)));
        assert_contains(wrong.err, format(pool, "[%s]", mistakes_950[i][1]));
        assert_status(mended, 0);
    }
}

static const struct {
    const char *chip, *before, *body;
    int status;
    const char *text;
} refusals[] = {
    {"950", "", "DataCopy(gm, LocalTensor<half>(TPosition::A1, 0, 256), 256);", 2,
     "copy_cbuf_to_gm, which the 950 does not have"},
    {"950", "", "vabs((__ubuf__ half *)0, (__ubuf__ half *)0, 1, 1, 1, 8, 8);", 2,
     "the 950 lacks it"},
    {"950", "", "__VEC_SCOPE__ { pipe_barrier(PIPE_ALL); }", 2, "a vector function cannot hold"},
    {"950", "constexpr FixpipeConfig to_ub = {CO2Layout::NZ, true};",
     "Fixpipe<float, float, to_ub>(LocalTensor<float>(TPosition::A1, 0, 256), "
     "LocalTensor<float>(TPosition::CO1, 0, 256), {16, 16, 16, 256});",
     1, "a FixpipeConfig without isToUB"},
    {"950", "",
     "Fixpipe(LocalTensor<float>(TPosition::VECIN, 0, 256), "
     "LocalTensor<float>(TPosition::CO1, 0, 256), {16, 16, 16, 16});",
     1, "a FixpipeConfig with isToUB"},
    {"950", "__simt_vf__ inline void f() {}", "", 3, "__simt_vf__"},
    {"a2", "", "HSetFlag<HardEvent::M_FIX, 0, false>(0);", 3, "HSetFlag"},
    {"a2", "", "WholeReduceSumImpl(0);", 3, "WholeReduceSumImpl"},
    {"a2", "", "WholeReduceSunImpl(0);", 2, "WholeReduceSunImpl"},
    {"a2", "", "Reg::RegTensor<half> r;", 2, "Reg"},
};

TEST(what_a_chip_lacks_is_refused)
{
    const char *path = scratch_file(
        "k.asc", format(pool,
                        "#include \"kernel_operator.h\"\nusing namespace AscendC;\n%s\n"
                        "__global__ __mix__(1, 2) void k() { GlobalTensor<half> gm; %s }\n",
                        refusals[_i].before, refusals[_i].body));
    Run run = ASCSIM("run", path, "--chip", refusals[_i].chip, "--blocks", "1");
    assert_status(run, refusals[_i].status);
    assert_contains(run.err, refusals[_i].text);
}

/* Printing */

TEST(a_kernel_prints_values_tensors_and_failed_assertions)
{
    Run run = ASCSIM("run", (KERNELS "printing.asc"), "--chip", _i ? "950" : "a2", "--blocks", "1",
                     "--arg", "x=f32[8]:iota", "--arg", "n=-7");
    assert_status(run, 1);
    assert_contains(run.out, "-7 ff 1.50 0.25 text 100%\n1 2 3 4 5 6 7 8 9 10 end\n");
    assert_contains(run.out, "data_type=float32, position=GM, dump_size=3\n0 1 2\n");
    assert_contains(run.out, "desc=2, addr=40, data_type=float32, position=UB, dump_size=8\n"
                             "0 1 2 3\n4 5 6 7\n");
    assert_contains(run.out, "Assertion `n > 0' failed. n is -7\n");
}

/* Polling */

static const char *const polls[] = {
#define POLL(name) #name,
#include "tests/ascendc/polls.def"
};

TEST(each_way_to_write_a_poll_orders_what_precedes_the_signal)
{
    static const char *const verdicts[] = {"ascsim: clean", "[race-cross-core]", "[deadlock]"};
    const char *kernel = scratch_path("polls.bin");
    Run build = ASCSIM("build", (KERNELS "polls.asc"), "-o", kernel);
    assert_status(build, 0);
    for (size_t poll = 0; poll < COUNT_OF(polls); poll++) {
        for (size_t signal = 0; signal < COUNT_OF(verdicts); signal++) {
            for (int writer = 0; writer < 2; writer++) {
                Run run = ASCSIM("run", kernel, "--werror", "--max-instructions", "1000000",
                                 "--blocks", "2", "--arg", "data=s32[1024]:undef", "--arg",
                                 "flags=s32[64]:zeros", "--arg", format(pool, "poll=%zu", poll),
                                 "--arg", format(pool, "signal=%zu", signal), "--arg",
                                 format(pool, "writer=%d", writer));
                ck_assert_msg(strstr(run.err, verdicts[signal]), "%s: no %s in %.1500s",
                              polls[poll], verdicts[signal], run.err);
            }
        }
    }
}

/* Examples */

TEST(the_add_with_no_queue_races_twice)
{
    Run run = ASCSIM("run", "examples/add_no_queue.asc", "--blocks", "8", "--arg", "x=f16[16384]",
                     "--arg", "y=f16[16384]", "--arg", "z=f16[16384]:zeros");
    assert_status(run, 1);
    assert_contains(run.err, "V reads xLocal while MTE2");
    assert_contains(run.err, "MTE3 reads zLocal while V");
}

TEST(the_add_with_queues_is_clean_and_right)
{
    Run run = ASCSIM("run", "examples/add_queue.asc", "--werror");
    assert_status(run, 0);
    assert_contains(run.out, "16384 of 16384 sums are right");
}

TEST(the_softmax_in_registers_is_clean_and_right)
{
    Run run = ASCSIM("run", "examples/softmax_950.asc", "--chip", "950", "--werror", "--blocks",
                     "2", "--arg", "x=f32[16,200]:3", "--arg", "y=f32[16,200]:undef", "--expect",
                     "y=f32[16,200]:0.005");
    assert_status(run, 0);
}

static const struct {
    const char *path;
    size_t m, k, n;
    bool relu;
} products[] = {
    {"examples/matmul_double_buffer.asc", 256, 512, 128, false},
    {"examples/cube_to_vector.asc", 256, 64, 64, true},
};

/* Element i of an input matrix: -1, 0, 1 or 2. */
static int element(size_t i)
{
    return (int)(i * 2654435761U >> 13 & 3) - 1;
}

static const char *input_matrix(const char *name, size_t rows, size_t columns)
{
    static const uint16_t as_half[] = {0xbc00, 0, 0x3c00, 0x4000};
    uint16_t *values = NEW_ARRAY(pool, uint16_t, rows *columns);
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = as_half[element(i) + 1];
    file_write(scratch_path(name), (Bytes){(uint8_t *)values, rows * columns * sizeof *values});
    return format(pool, "%s=f16[%zu,%zu]:%s", name, rows, columns, scratch_path(name));
}

TEST(the_matrix_products_are_clean_and_right)
{
    size_t m = products[_i].m, k = products[_i].k, n = products[_i].n;
    float *c = NEW_ARRAY(pool, float, m *n);
    for (size_t i = 0; i < m * n; i++) {
        int sum = 0;
        for (size_t j = 0; j < k; j++)
            sum += element(i / n * k + j) * element(j * n + i % n);
        c[i] = (float)(products[_i].relu ? MAX(sum, 0) : sum);
    }
    file_write(scratch_path("c"), (Bytes){(uint8_t *)c, m * n * sizeof *c});
    Run run = ASCSIM("run", products[_i].path, "--werror", "--blocks", "4", "--arg",
                     input_matrix("a", m, k), "--arg", input_matrix("b", k, n), "--arg",
                     format(pool, "c=f32[%zu,%zu]:zeros", m, n), "--expect",
                     format(pool, "c=%s", scratch_path("c")));
    assert_status(run, 0);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, calls_compute_the_right_values_with_no_finding, 0,
                        COUNT_OF(programs));
    tcase_add_loop_test(cases, so_they_do_on_the_950, 0, COUNT_OF(programs_950));
    tcase_add_test(cases, each_mistake_on_the_950_is_found_and_its_twin_is_clean);
    tcase_add_loop_test(cases, what_a_chip_lacks_is_refused, 0, COUNT_OF(refusals));
    tcase_add_loop_test(cases, a_kernel_prints_values_tensors_and_failed_assertions, 0, 2);
    tcase_add_test(cases, the_softmax_in_registers_is_clean_and_right);
    tcase_add_test(cases, cores_race_unless_they_meet);
    tcase_add_test(cases, each_mistake_is_found_on_its_line_and_its_twin_is_clean);
    tcase_add_test(cases, what_the_vendor_rejects_does_not_compile);
    tcase_add_test(cases, each_way_to_write_a_poll_orders_what_precedes_the_signal);
    tcase_add_test(cases, the_add_with_no_queue_races_twice);
    tcase_add_test(cases, the_add_with_queues_is_clean_and_right);
    tcase_add_loop_test(cases, the_matrix_products_are_clean_and_right, 0, COUNT_OF(products));
}

/* The Ascend C API, through the kernels in tests/ascendc/ and examples/. */
#include "base/file.h"
#include "tests/support/test.h"

#define KERNELS "tests/ascendc/"

/* Programs that check their own values */

static const char *const programs[] = {"vector", "copies",     "cube",
                                       "queues", "cross_core", "builtins"};

/* With automatic sync off, a call's steps are ordered by its own flags and barriers alone. */
TEST(calls_compute_the_right_values_with_no_finding)
{
    Run run = ASCSIM("run", format(pool, KERNELS "%s.asc", programs[_i]), "--auto-sync", "off",
                     "--werror");
    assert_status(run, 0);
    assert_contains(run.out, " checks, 0 failed");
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
    ck_assert_ptr_nonnull(mark);
    int line = 1;
    for (const char *c = source; c < mark; c++)
        line += *c == '\n';
    return format(pool, "%s:%d:", name, line);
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
    tcase_add_test(cases, cores_race_unless_they_meet);
    tcase_add_test(cases, each_mistake_is_found_on_its_line_and_its_twin_is_clean);
    tcase_add_test(cases, what_the_vendor_rejects_does_not_compile);
    tcase_add_test(cases, each_way_to_write_a_poll_orders_what_precedes_the_signal);
    tcase_add_test(cases, the_add_with_no_queue_races_twice);
    tcase_add_test(cases, the_add_with_queues_is_clean_and_right);
    tcase_add_loop_test(cases, the_matrix_products_are_clean_and_right, 0, COUNT_OF(products));
}

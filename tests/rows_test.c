/* The row-wise half of Ascend C's high-level API, through the kernels in tests/rows/. */
#include "base/file.h"
#include "tests/support/test.h"

#define KERNELS "tests/rows/"

static const char *const chips[] = {"a2", "950"};

/* With automatic sync off, a call's steps are ordered by its own barriers alone. */
TEST(calls_compute_the_right_values_with_no_finding)
{
    Run run = ASCSIM("run", (KERNELS "calls.asc"), "--chip", chips[_i], "--auto-sync", "off",
                     "--werror", "--no-timing");
    assert_status(run, 0);
    assert_contains(run.out, " checks, 0 failed");
}

/* In the order of the kernel's cases. */
static const struct {
    const char *mark, *text;
} mistakes[] = {
    {"early source", "[race]"},
    {"small scratch", "needs a temporary buffer of at least 96 bytes, and has 64"},
    {"a row too many", "[out-of-bounds]"},
    {"no barrier after", "[race-in-pipe]"},
    {"no broadcast", "an axis of 2 cannot be broadcast to 128"},
    {"no wait inside", "[race]"},
    {"past the plan", "[race]"},
    {"ragged row", "TopK cannot take 8 of 63"},
};

static Run run_mistake(int number, bool wrong)
{
    return ASCSIM("run", (KERNELS "mistakes.asc"), "--auto-sync", "off", "--werror", "--blocks",
                  "1", "--arg", "data=f32[512]", "--arg", format(pool, "mistake=%d", number),
                  "--arg", wrong ? "wrong=1" : "wrong=0");
}

static int line_of(const char *mark)
{
    const char *source = (const char *)file_read(pool, KERNELS "mistakes.asc").at;
    const char *end = strstr(source, format(pool, "/* %s */", mark));
    int line = 1;
    for (; source < end; source++)
        line += *source == '\n';
    return line;
}

TEST(each_mistake_is_found_at_its_line_and_its_twin_is_clean)
{
    Run wrong = run_mistake(_i, true), right = run_mistake(_i, false);
    assert_status(wrong, 1);
    assert_contains(wrong.err, mistakes[_i].text);
    assert_contains(wrong.err, format(pool, "mistakes.asc:%d: error", line_of(mistakes[_i].mark)));
    assert_status(right, 0);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, calls_compute_the_right_values_with_no_finding, 0, COUNT_OF(chips));
    tcase_add_loop_test(cases, each_mistake_is_found_at_its_line_and_its_twin_is_clean, 0,
                        COUNT_OF(mistakes));
}

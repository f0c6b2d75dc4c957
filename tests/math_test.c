/* The element-wise half of Ascend C's high-level API, through the kernels in tests/math/. */
#include "base/file.h"
#include "tests/support/test.h"

#define KERNELS "tests/math/"
#define MISTAKES KERNELS "mistakes.asc"

static const char *const programs[] = {KERNELS "functions.asc", KERNELS "others.asc"};
static const char *const chips[] = {"a2", "950"};

/* With automatic sync off, a call's steps are ordered by its own barriers alone. */
TEST(calls_compute_the_right_values_with_no_finding)
{
    Run run = ASCSIM("run", programs[_i % 2], "--chip", chips[_i / 2], "--auto-sync", "off",
                     "--werror", "--no-timing");
    assert_status(run, 0);
    assert_contains(run.out, " checks, 0 failed");
}

static const struct {
    const char *mark, *text;
} mistakes[] = {
    {"early source", "[race]"},
    {"small scratch", "needs a temporary buffer of at least"},
    {"overlap", "works in its destination"},
    {"long count", "[out-of-bounds]"},
    {"no barrier", "[race-in-pipe]"},
    {"ragged", "256 elements are not whole rows of 96"},
};

static Run run_mistake(int number, bool wrong)
{
    return ASCSIM("run", (MISTAKES), "--auto-sync", "off", "--werror", "--blocks", "1", "--arg",
                  "data=f32[256]", "--arg", format(pool, "mistake=%d", number), "--arg",
                  wrong ? "wrong=1" : "wrong=0");
}

static int line_of(const char *mark)
{
    const char *source = (const char *)file_read(pool, MISTAKES).at;
    const char *end = strstr(source, format(pool, "/* %s */", mark));
    int line = 1;
    for (; source < end; source++)
        line += *source == '\n';
    return line;
}

TEST(each_mistake_is_found_at_the_call_and_its_twin_is_clean)
{
    Run wrong = run_mistake(_i, true), right = run_mistake(_i, false);
    assert_status(wrong, 1);
    assert_contains(wrong.err, mistakes[_i].text);
    assert_contains(wrong.err, format(pool, "mistakes.asc:%d: error", line_of(mistakes[_i].mark)));
    assert_status(right, 0);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, calls_compute_the_right_values_with_no_finding, 0,
                        COUNT_OF(programs) * COUNT_OF(chips));
    tcase_add_loop_test(cases, each_mistake_is_found_at_the_call_and_its_twin_is_clean, 0,
                        COUNT_OF(mistakes));
}

/* Ascend C's high-level API: element-wise through tests/math/, row-wise through tests/rows/. */
#include "base/file.h"
#include "tests/support/test.h"

static const char *const programs[] = {"tests/math/functions.asc", "tests/math/others.asc",
                                       "tests/rows/calls.asc"};
static const char *const chips[] = {"a2", "950"};

/* With automatic sync off, a call's steps are ordered by its own barriers alone. */
TEST(calls_compute_the_right_values_with_no_finding)
{
    Run run = ASCSIM("run", programs[_i / 2], "--chip", chips[_i % 2], "--auto-sync", "off",
                     "--werror", "--no-timing");
    assert_checks_pass(run);
}

#define MATH "tests/math/mistakes.asc", "data=f32[256]"
#define ROWS "tests/rows/mistakes.asc", "data=f32[512]"

typedef struct {
    const char *path, *data;
    int number;       /* of the kernel's case */
    const char *mark; /* the comment on the line at fault */
    const char *text;
} Mistake;

static const Mistake mistakes[] = {
    {MATH, 0, "early source", "[race]"},
    {MATH, 1, "small scratch", "needs a temporary buffer of at least"},
    {MATH, 2, "overlap", "works in its destination"},
    {MATH, 3, "long count", "[out-of-bounds]"},
    {MATH, 4, "no barrier", "[race-in-pipe]"},
    {MATH, 5, "ragged", "256 elements are not whole rows of 96"},
    {ROWS, 0, "early source", "[race]"},
    {ROWS, 1, "small scratch", "needs a temporary buffer of at least 96 bytes, and has 64"},
    {ROWS, 2, "a row too many", "[out-of-bounds]"},
    {ROWS, 3, "no barrier after", "[race-in-pipe]"},
    {ROWS, 4, "no broadcast", "an axis of 2 cannot be broadcast to 128"},
    {ROWS, 5, "no wait inside", "[race]"},
    {ROWS, 6, "past the plan", "[race]"},
    {ROWS, 7, "ragged row", "TopK cannot take 8 of 63"},
};

static Run run_mistake(const Mistake *m, bool wrong)
{
    return ASCSIM("run", m->path, "--auto-sync", "off", "--werror", "--blocks", "1", "--arg",
                  m->data, "--arg", format(pool, "mistake=%d", m->number), "--arg",
                  wrong ? "wrong=1" : "wrong=0");
}

static int line_of(const Mistake *m)
{
    const char *source = (const char *)file_read(pool, m->path).at;
    return line_at(source, strstr(source, format(pool, "/* %s */", m->mark)));
}

TEST(each_mistake_is_found_at_the_call_and_its_twin_is_clean)
{
    const Mistake *m = &mistakes[_i];
    Run wrong = run_mistake(m, true), right = run_mistake(m, false);
    assert_status(wrong, 1);
    assert_contains(wrong.err, m->text);
    assert_contains(wrong.err, format(pool, "mistakes.asc:%d: error", line_of(m)));
    assert_status(right, 0);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, calls_compute_the_right_values_with_no_finding, 0,
                        COUNT_OF(programs) * COUNT_OF(chips));
    tcase_add_loop_test(cases, each_mistake_is_found_at_the_call_and_its_twin_is_clean, 0,
                        COUNT_OF(mistakes));
}

/* Matmul and its tiling, through the kernels in tests/matmul/. */
#include "tests/support/test.h"

#define KERNELS "tests/matmul/"

static const char *const chips[] = {"a2", "950"};
static const char *const programs[] = {"cube_only", "mixed"};

/* With automatic sync off, the library is ordered by its own flags alone. */
TEST(products_are_right_and_draw_no_finding)
{
    Run run = ASCSIM("run", format(pool, KERNELS "%s.asc", programs[_i % 2]), "--chip",
                     chips[_i / 2], "--auto-sync", "off", "--werror");
    assert_checks_pass(run);
}

TEST(tilings_keep_the_documented_constraints)
{
    Run run = ASCSIM("run", (KERNELS "tilings.asc"));
    assert_checks_pass(run);
    assert_contains(run.err, "GetTiling: no tile within the given limits fits");
}

/* In the order of the source's enumeration. A race names the line that has this mark. */
static const struct {
    const char *kernel, *mark, *rule;
} mistakes[] = {
    {"mixed", "/* the first product", "[race-cross-core]"},
    {"mixed", "/* early_chain", "[race]"},
    {"mixed", "/* early_start", "[race-cross-core]"},
    {"cube", "/* no_end, early_load", "[race]"},
    {"cube", "/* no_end, early_load", "[race-in-pipe]"},
    {"pair", "/* first_tells", "[race-cross-core]"},
    {"pair", "/* first_tells", "[race-cross-core]"},
};

static Run run_mistake(const char *chip, size_t number, bool wrong)
{
    return ASCSIM("run", (KERNELS "mistakes.asc"), "--chip", chip, "--werror", "--kernel",
                  mistakes[number].kernel, "--blocks", "1", "--arg", "data=f16[4096]", "--arg",
                  "1=u8[16777216]:undef", "--arg", format(pool, "mistake=%zu", number), "--arg",
                  wrong ? "wrong=1" : "wrong=0");
}

TEST(each_race_is_found_at_the_users_call_and_its_twin_is_clean)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        Run right = run_mistake(chips[_i], i, false), wrong = run_mistake(chips[_i], i, true);
        assert_status(right, 0);
        assert_status(wrong, 1);
        assert_contains(wrong.err, mistakes[i].rule);
        assert_contains(wrong.err, mistakes[i].mark);
    }
}

TEST(what_cannot_be_done_is_named)
{
    Run lacking = ASCSIM("run", (KERNELS "mistakes.asc"), "--kernel", "unsupported");
    assert_status(lacking, 3);
    assert_contains(lacking.err, "intraBlockPartSum");
    Run large = ASCSIM("run", (KERNELS "mistakes.asc"), "--kernel", "too_large");
    assert_status(large, 1);
    assert_contains(large.err, "[out-of-bounds]");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, products_are_right_and_draw_no_finding, 0,
                        COUNT_OF(chips) * COUNT_OF(programs));
    tcase_add_test(cases, tilings_keep_the_documented_constraints);
    tcase_add_loop_test(cases, each_race_is_found_at_the_users_call_and_its_twin_is_clean, 0,
                        COUNT_OF(chips));
    tcase_add_test(cases, what_cannot_be_done_is_named);
}

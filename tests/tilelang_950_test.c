/* Upstream TileLang's dialect for the 950, through the scripts in tests/tilelang_950/. */
#include "tests/support/user.h"

#define SCRIPTS "tests/tilelang_950/"

static const char *const clean[] = {"cube", "vector", "hazards"};

TEST(sound_kernels_are_clean_and_match_numpy)
{
    ck_assert_str_eq(must_run_python(0, SCRIPTS "%s.py --werror --quiet", clean[_i]).out, "done\n");
}

static const struct {
    const char *name, *versions;
} examples[] = {{"matmul", "a_l1 2, b_l1 2"}, {"attention", "scores 2"}};

TEST(the_examples_match_numpy_and_are_pipelined)
{
    Run run = must_run_python(0, "examples/tilelang950_%s.py --werror", examples[_i].name);
    assert_contains(run.out, "matches NumPy");
    assert_contains(run.err, examples[_i].versions);
}

static const struct {
    const char *kernel;
    int status;
    const char *text;
} hazards[] =
    {
        {"wrong_hint", 1, "MTE2 reads x while MTE3"},
        {"missing_flag", 1, "MTE3 reads t while V"},
        {"missing_signal", 1, "[deadlock]"},
        {"false_assumption", 1, "what T.assume says is false"},
},
  refusals[] = {
      {"argument", 2, "x must be float32 of the shape [64], not float32 of the shape [32]"},
      {"shapes", 2, "cannot multiply 32 x 16 by 32 x 16 into 32 x 32"},
      {"halves", 2, "T.dual_copy needs a to be half of x"},
      {"outside", 3, "T.Parallel outside T.SimtVF"},
      {"break", 3, "break in a loop that is unrolled explicitly"},
      {"global", 3, "it reaches x, which is not in UB"},
      {"gather", 3, "the places in b are not evenly spaced"},
      {"collision", 3, "several iterations store to one element of a"},
      {"threads", 3, "get_thread_binding"},
};

TEST(a_hazard_is_found)
{
    Run run = must_run_python(hazards[_i].status, SCRIPTS "hazards.py -- %s", hazards[_i].kernel);
    assert_contains(run.err, hazards[_i].text);
}

TEST(what_is_wrong_or_not_simulated_is_refused_by_name)
{
    Run run = must_run_python(refusals[_i].status, SCRIPTS "refused.py -- %s", refusals[_i].kernel);
    assert_contains(run.err, refusals[_i].text);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, sound_kernels_are_clean_and_match_numpy, 0, COUNT_OF(clean));
    tcase_add_loop_test(cases, the_examples_match_numpy_and_are_pipelined, 0, COUNT_OF(examples));
    tcase_add_loop_test(cases, a_hazard_is_found, 0, COUNT_OF(hazards));
    tcase_add_loop_test(cases, what_is_wrong_or_not_simulated_is_refused_by_name, 0,
                        COUNT_OF(refusals));
}

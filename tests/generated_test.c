/* Ascend C in the shape that the TileLang compiler generates. */
#include "tests/support/user.h"

#define LAUNCH                                                                                   \
    "ascsim run tests/generated/matmul_exp.cpp --blocks 3 --arg 0=a.npy --arg 1=b.npy --json - " \
    "--arg 2=f32[192,48]:undef --arg m=192 --arg fftsAddr=0"

static void make_data(void)
{
    numpy("r = np.random.default_rng(2)\n"
          "a, b = (r.uniform(-.5, .5, s).astype(np.float16) for s in ((192, 128), (128, 48)))\n"
          "np.save('a', a); np.save('b', b)\n"
          "np.save('c', np.exp(a.astype(float) @ b.astype(float)).astype(np.float32))");
}

TEST(a_mixed_kernel_matches_numpy)
{
    make_data();
    assert_json(json_of(must(0, LAUNCH " --expect 3=c.npy").out), "findings.#", "0");
}

TEST(a_missing_barrier_is_found_at_the_generated_lines)
{
    make_data();
    const json_t *report = json_of(must(1, LAUNCH " --arg 3=f32[192,48] -D RACY").out);
    assert_json(report, "findings.0.rule", "race");
    assert_json(report, "findings.0.buffer", "c_ub");
    assert_json(report, "findings.0.sites.0.line", "52");
    assert_json(report, "findings.0.sites.1.line", "56");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, a_mixed_kernel_matches_numpy);
    tcase_add_test(cases, a_missing_barrier_is_found_at_the_generated_lines);
}

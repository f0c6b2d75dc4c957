/* The stand-in for TBE, through the scripts in tests/tbe/ and examples/. */
#include "tests/support/user.h"

static const char *const self_checking[] = {"dsl", "tik"};

TEST(a_script_that_checks_itself_is_clean)
{
    Run run = must_run_python(0, "tests/tbe/%s.py --werror", self_checking[_i]);
    assert_contains(run.out, "done\n");
}

TEST(what_the_real_package_refuses_is_refused_at_its_line)
{
    ck_assert_str_eq(must_run_python(2, "tests/tbe/refused.py").out, "done\n");
}

#define RANDOM(name, shape, type)                                                  \
    name " = np.random.default_rng(1).normal(size=" shape ").astype('" type "')\n" \
         "np.save('" name ".npy', " name ")\n"

static const struct {
    const char *data, *options;
    int axis;
} softmaxes[] = {
    {RANDOM("x", "(37, 1003)", "f2"), "", -1},
    {RANDOM("x", "(3, 70001)", "f4"), "", -1},
    {RANDOM("x", "(5, 131, 67)", "f4"), "-D axis=1", 1},
};

TEST(the_softmax_example_matches_numpy)
{
    numpy(softmaxes[_i].data);
    must_run_python(0, "examples/tbe_softmax.py --werror --arg x=x.npy --out y=y.npy %s",
                    softmaxes[_i].options);
    numpy(format(pool,
                 "x = np.load('x.npy'); e = np.exp(x.astype(float))\n"
                 "np.testing.assert_allclose(np.load('y.npy'), e / e.sum(%d, keepdims=True),\n"
                 "                           *((2e-3, 1e-7) if x.itemsize == 2 else (1e-5, 0)))",
                 softmaxes[_i].axis));
}

TEST(the_layer_norm_example_matches_numpy)
{
    numpy(RANDOM("x", "(7, 53, 771)", "f4") RANDOM("g", "771", "f4") "np.save('b.npy', g[::-1])");
    must_run_python(0, "examples/tbe_layer_norm.py --werror --arg x=x.npy --arg gamma=g.npy "
                       "--arg beta=b.npy -D epsilon=0.5 --out y=y.npy --out variance=v.npy");
    numpy("x, g = np.load('x.npy').astype(float), np.load('g.npy')\n"
          "v = x.var(-1, keepdims=True)\n"
          "y = (x - x.mean(-1, keepdims=True)) / np.sqrt(v + 0.5) * g + g[::-1]\n"
          "np.testing.assert_allclose(np.load('y.npy'), y, 1e-5, 1e-5)\n"
          "np.testing.assert_allclose(np.load('v.npy'), v, 1e-5)");
}

TEST(disable_sync_makes_the_tik_example_race)
{
    assert_contains(must_run_python(0, "examples/tbe_tik_add.py --werror").out, "matches NumPy's");
    const json_t *report =
        json_of(must_run_python(1, "examples/tbe_tik_add.py --json - -- --racy").out);
    assert_json(report, "findings.0.rule", "race");
    assert_json(report, "findings.0.buffer", "b");
    assert_json(report, "findings.0.sites.0.line", "22");
    assert_json(report, "findings.0.sites.1.line", "23");
}

TEST(the_tutorials_spelling_runs)
{
    numpy(RANDOM("x", "(9, 33)",
                 "f4") "np.save('v.npy', x[0]); np.save('r.npy', x[::-1])\n"
                       "np.save('difference.npy', x - x[::-1]); np.save('scaled.npy', x * x[0])");
    must_run_python(0, "tests/tbe/tutorial.py --kernel difference --arg left=x.npy "
                       "--arg right=r.npy --expect out=difference.npy");
    must_run_python(0, "tests/tbe/tutorial.py --kernel scaled --arg 0=x.npy --arg 1=v.npy "
                       "--expect out=scaled.npy");
    assert_contains(
        must_run_python(
            2, "tests/tbe/tutorial.py --kernel difference --arg left=x.npy --arg right=v.npy")
            .err,
        "tutorial.py:9: error: sub needs equal shapes, but has left (float32[9, 33]) and right "
        "(float32[33])");
    assert_contains(
        must_run_python(2, "tests/tbe/tutorial.py --kernel difference --arg left=f16[4]").err,
        "is registered for");
}

TEST(an_atomic_output_starts_at_zero)
{
    scratch_file("twice.py", "from tbe import tik\n"
                             "k = tik.Tik()\n"
                             "x = k.Tensor('int32', (8,), tik.scope_gm, 'x')\n"
                             "y = k.Tensor('int32', (8,), tik.scope_gm, 'y', is_atomic_add=True)\n"
                             "t = k.Tensor('int32', (8,), tik.scope_ubuf, 't')\n"
                             "with k.for_range(0, 2, block_num=2):\n"
                             "    k.data_move(t, x, 0, 1, 1, 0, 0)\n"
                             "    k.set_atomic_add(4)\n"
                             "    k.data_move(y, t, 0, 1, 1, 0, 0)\n"
                             "    k.set_atomic_add(0)\n"
                             "k.BuildCCE('twice', [x], [y])\n");
    must_run_python(0, "twice.py --werror --arg x=s32[8]:iota --out y=y.npy");
    numpy("assert np.load('y.npy').tolist() == list(range(0, 16, 2))");
}

TEST(constants_of_one_name_keep_their_own_values)
{
    scratch_file("two.py",
                 "from tbe import tik\n"
                 "k = tik.Tik()\n"
                 "y = k.Tensor('int32', (2,), tik.scope_gm, 'y')\n"
                 "for i in range(2):\n"
                 "    c = k.Tensor('int32', (1,), tik.scope_gm, 'c-0', init_value=5 + i)\n"
                 "    y[i] = k.Scalar('int32', init_value=c[0])\n"
                 "k.BuildCCE('two', [], [y])\n");
    must_run_python(0, "two.py --expect y=s32[2]:5,6");
}

TEST(an_operator_can_be_built)
{
    must(0, "ascsim build examples/tbe_softmax.py --arg x=f16[9,33] -o softmax.bin");
    assert_contains(must(0, "ascsim run softmax.bin").err, "clean");
}

TEST(what_is_missing_is_named)
{
    assert_contains(must_run_python(2, "examples/tbe_softmax.py").err,
                    "x needs a shape and a type");
    assert_contains(must_run_python(2, "examples/tbe_softmax.py --arg x=s8[4]").err, "x is int8");
    assert_contains(must_run_python(2, "examples/tbe_softmax.py --arg x=f16[4] -D x.shape=4").err,
                    "-D x.shape takes a list");
    scratch_file("lacking.py", "from tbe import tik\ntik.Tik().vrpsort16\n");
    assert_contains(must_run_python(3, "lacking.py").err, "tik.Tik.vrpsort16 is not supported");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, a_script_that_checks_itself_is_clean, 0, COUNT_OF(self_checking));
    tcase_add_test(cases, what_the_real_package_refuses_is_refused_at_its_line);
    tcase_add_loop_test(cases, the_softmax_example_matches_numpy, 0, COUNT_OF(softmaxes));
    tcase_add_test(cases, the_layer_norm_example_matches_numpy);
    tcase_add_test(cases, disable_sync_makes_the_tik_example_race);
    tcase_add_test(cases, the_tutorials_spelling_runs);
    tcase_add_test(cases, an_atomic_output_starts_at_zero);
    tcase_add_test(cases, constants_of_one_name_keep_their_own_values);
    tcase_add_test(cases, an_operator_can_be_built);
    tcase_add_test(cases, what_is_missing_is_named);
}

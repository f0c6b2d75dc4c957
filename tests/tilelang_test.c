/* The stand-in for TileLang-Ascend, through the scripts in tests/tilelang/ and examples/. */
#include "tests/support/user.h"

static const char *const self_checking[] = {"reading", "host", "operations"};

TEST(a_script_that_checks_itself_is_clean)
{
    Run run = must_run_python(0, "tests/tilelang/%s.py --werror", self_checking[_i]);
    assert_contains(run.out, "done\n");
}

TEST(what_the_real_package_refuses_is_refused_at_its_line)
{
    ck_assert_str_eq(must_run_python(3, "tests/tilelang/refused.py").out, "done\n");
}

static const char *const examples[] = {"add", "matmul", "softmax", "attention"};

TEST(an_example_is_clean_and_matches_numpy)
{
    Run run = must_run_python(0, "examples/tilelang_%s.py --werror", examples[_i]);
    assert_contains(run.out, "matches NumPy's");
}

TEST(the_racy_example_races)
{
    Run run = must_run_python(1, "examples/tilelang_add.py --json - -- --racy");
    assert_json(json_of(run.out), "findings.0.rule", "race");
    assert_json(json_of(run.out), "findings.0.buffer", "x_ub");
}

TEST(a_kernel_that_fills_ub_is_clean_with_its_barriers)
{
    Run run = must_run_python(0, "tests/tilelang/barriers.py --werror -- 32 load store");
    ck_assert_str_eq(run.out, "npu True\n");
}

static const struct {
    const char *kept, *first_pipe, *first_line, *second_pipe, *second_line;
} races[] = {{"store", "MTE2", "23", "V", "27"}, {"load", "V", "27", "MTE3", "30"}};

TEST(a_missing_barrier_is_a_race_between_the_scripts_own_lines)
{
    Run run = must_run_python(1, "tests/tilelang/barriers.py --json - -- 32 %s", races[_i].kept);
    const json_t *report = json_of(run.out);
    assert_json(report, "findings.0.rule", "race");
    assert_json(report, "findings.0.sites.0.file", "tests/tilelang/barriers.py");
    assert_json(report, "findings.0.sites.0.pipe", races[_i].first_pipe);
    assert_json(report, "findings.0.sites.0.line", races[_i].first_line);
    assert_json(report, "findings.0.sites.1.pipe", races[_i].second_pipe);
    assert_json(report, "findings.0.sites.1.line", races[_i].second_line);
}

TEST(tiles_that_exceed_ub_are_reported)
{
    Run run = must_run_python(1, "tests/tilelang/barriers.py -- 64 load store");
    assert_contains(run.err, "barriers.py:24: error: MTE2 writes 65536 bytes past the end of UB");
}

TEST(a_kernel_that_nothing_launches_runs_from_the_options)
{
    const char *scale = "tests/tilelang/defined.py --kernel scale -D width=64 --arg factor=3";
    numpy("x = np.arange(384, dtype='f4').reshape(6, 64); np.save('x', x); np.save('y', 3 * x)");
    must_run_python(0, "%s --arg x=x.npy --expect y=y.npy", scale);
    must(0, "ascsim build %s --arg x=x.npy -o k.bin && ascsim run k.bin --expect y=y.npy", scale);
    assert_contains(must_run_python(0, "%s --arg rows=8", scale).err, "4 blocks");
    assert_contains(must_run_python(2, "%s", scale).err, "the value of rows");
    assert_contains(must_run_python(2, "tests/tilelang/defined.py --kernel scale").err, "-D width");
    must_run_python(1, "tests/tilelang/defined.py --kernel unordered");
}

TEST(a_factory_takes_a_list_from_the_options)
{
    scratch_file("k.py", "import tilelang, tilelang.language as T\n"
                         "@tilelang.jit\ndef make(shape):\n"
                         "    @T.prim_func\n    def main(x: T.Tensor(shape, 'float')):\n"
                         "        with T.Kernel(shape[1], is_npu=True):\n            pass\n"
                         "    return main\n");
    assert_contains(must_run_python(0, "k.py -D shape=[4,3]").err, "3 blocks");
}

static const struct {
    const char *statement, *options;
    int status;
    const char *err;
} endings[] = {
    {"T.shmem_put_nbi(x, x, 8, 1)", "", 3, "k.py:8: error: tilelang.language.shmem_put_nbi is not"},
    {"T.alloc_ub((8,), 'int4')", "", 3, "k.py:8: error: the type int4 is not supported"},
    {"T.tile.tanh(x, x)", "", 3, "ascsim: k.py:8: tilelang.language.tile.tanh is not supported"},
    {"T.alloc_ub((8,), 'int4')", "", 3, "ascsim: k.py:8: the type int4 is not supported"},
    {"T.reinterpretcast(x, x, 'half')", "", 3, "T.reinterpretcast to half of x, which is float32"},
    {"tilelang.carver", "", 3, "tilelang.carver is not supported"},
    {"__import__('shmem')", "", 3, "k.py:8: error: shmem, which joins several devices, is not"},
    {"pass", ", platform='A5'", 3, "the A5 platform"},
    {"T.alloc_local((8,), 'float')", "", 2, "k.py:8: error: TileLang-Ascend has no T.alloc_local"},
    {"assert vid == 0, 'one core'", "", 1, "k.py:8: error: one core"},
    {"T.barrier_all()", ", target='pto'", 0, "note: target=\"pto\""},
    {"two()", "", 0, "k.py:3: warning: this operation is left out"},
};

TEST(a_kernel_ends_with_the_status_of_the_contract)
{
    char text[512];
    snprintf(text, sizeof text,
             "import tilelang, tilelang.language as T\n"
             "def two():\n    T.barrier_all()\n    return T.barrier_all()\n"
             "@T.prim_func\ndef main(x: T.Tensor((8,), 'float')):\n"
             "    with T.Kernel(1, is_npu=True) as (cid, vid), T.Scope('V'):\n        %s\n"
             "tilelang.compile(main, [0]%s)()\n",
             endings[_i].statement, endings[_i].options);
    scratch_file("k.py", text);
    assert_contains(must_run_python(endings[_i].status, "k.py").err, endings[_i].err);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, a_script_that_checks_itself_is_clean, 0, COUNT_OF(self_checking));
    tcase_add_test(cases, what_the_real_package_refuses_is_refused_at_its_line);
    tcase_add_loop_test(cases, an_example_is_clean_and_matches_numpy, 0, COUNT_OF(examples));
    tcase_add_test(cases, the_racy_example_races);
    tcase_add_test(cases, a_kernel_that_fills_ub_is_clean_with_its_barriers);
    tcase_add_loop_test(cases, a_missing_barrier_is_a_race_between_the_scripts_own_lines, 0,
                        COUNT_OF(races));
    tcase_add_test(cases, tiles_that_exceed_ub_are_reported);
    tcase_add_test(cases, a_kernel_that_nothing_launches_runs_from_the_options);
    tcase_add_test(cases, a_factory_takes_a_list_from_the_options);
    tcase_add_loop_test(cases, a_kernel_ends_with_the_status_of_the_contract, 0, COUNT_OF(endings));
}

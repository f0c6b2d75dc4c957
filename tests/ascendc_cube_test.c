/* The cube's part of the Ascend C API and the 950's movers, through the programs in tests/cube/. */
#include "tests/support/test.h"

static const char *const programs[][2] = {
    {"images", "a2"}, {"images", "950"}, {"integers", "a2"}, {"movers_950", "950"}};

TEST(calls_compute_the_right_values_with_no_finding)
{
    Run run = ASCSIM("run", format(pool, "tests/cube/%s.asc", programs[_i][0]), "--chip",
                     programs[_i][1], "--auto-sync", "off", "--werror");
    assert_checks_pass(run);
}

TEST(a_load_of_another_chip_is_an_error_where_it_runs)
{
    const char *path = scratch_file(
        "k.asc", "#include \"kernel_operator.h\"\nusing namespace AscendC;\n"
                 "__global__ __cube__ void k() {\n"
                 "    LocalTensor<half> a(TPosition::A2, 0, 256), b(TPosition::A1, 0, 256);\n"
                 "    LoadData(a, b, LoadData2DParamsV2());\n}\n");
    Run run = ASCSIM("run", path, "--blocks", "1");
    assert_status(run, 1);
    assert_contains(run.err, "k.asc:5: error: this chip has no LoadData with LoadData2DParamsV2");
}

TEST(a_branch_on_what_an_atomic_found_gets_a_note)
{
    const char *path = scratch_file(
        "k.s", ".family 950\n.param n, s32[1]\n.arg n, s32[1], zeros\n.blocks 2\n.code aiv\n"
               "atom_add.s32 %old, %n, 1\n.if %old == 1\nprint \"second\"\n.end\n");
    Run run = ASCSIM("run", path);
    assert_status(run, 0);
    ck_assert_str_eq(run.out, "second");
    assert_contains(run.err, "the result of an atomic decides a branch");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, calls_compute_the_right_values_with_no_finding, 0,
                        COUNT_OF(programs));
    tcase_add_test(cases, a_load_of_another_chip_is_an_error_where_it_runs);
    tcase_add_test(cases, a_branch_on_what_an_atomic_found_gets_a_note);
}

/* The CCE intrinsics, the C API and tile libraries, through the kernels in tests/intrinsics/. */
#include "tests/support/test.h"

#include <string.h>

#define KERNELS "tests/intrinsics/"

/* The next line of assembly that is an instruction, without its location; or NULL. */
static const char *next_instruction(char **rest)
{
    for (char *line; (line = strsep(rest, "\n"));)
        if (starts_with(line, "    ") && !strchr(";.", line[4]) && !starts_with(line, "    ret"))
            return strsep(&line, "@");
    return NULL;
}

TEST(each_packed_form_issues_what_its_plain_twin_does)
{
    const char *kernel = scratch_path("packed.bin");
    Run build = ASCSIM("build", (KERNELS "packed.asc"), "-o", kernel);
    assert_status(build, 0);
    char *rest = pool_string(pool, ASCSIM("dis", kernel).out);
    unsigned pairs = 0;
    for (const char *plain; (plain = next_instruction(&rest)); pairs++)
        ck_assert_pstr_eq(next_instruction(&rest), plain);
    ck_assert_uint_eq(pairs, 43);
}

static const struct {
    const char *file, *chip;
} programs[] = {{"vector", "a2"}, {"arrays", "a2"}, {"arrays", "950"}, {"registers", "950"}};

TEST(the_c_api_computes_the_right_values_with_no_finding)
{
    Run run = ASCSIM("run", format(pool, KERNELS "%s.asc", programs[_i].file), "--chip",
                     programs[_i].chip, "--werror");
    assert_checks_pass(run);
}

TEST(overlap_within_a_repeat_is_a_warning_and_has_the_values_of_hardware)
{
    Run run = ASCSIM("run", (KERNELS "in_place.asc"));
    assert_status(run, 0);
    assert_contains(run.out, "4 checks, 0 failed");
    assert_contains(run.err, "warning: dst overlaps src in repeat 0");
}

/* By the value of `wrong`. */
static const struct {
    int status;
    const char *text;
} outcomes[] = {
    {0, "clean"},
    {1, "mistakes.asc:15: error: V reads y while an earlier V instruction may still be writing it"},
    {1, "mistakes.asc:16: error: V writes 4 bytes past the end of x, which has 256 bytes"},
    {3, "get_overflow_status"},
};

TEST(the_c_api_gets_no_automatic_sync_and_its_arrays_have_bounds)
{
    Run run = ASCSIM("run", (KERNELS "mistakes.asc"), "--blocks", "1", "--auto-sync", "on", "--arg",
                     "data=f32[64]", "--arg", format(pool, "wrong=%d", _i));
    assert_status(run, outcomes[_i].status);
    assert_contains(run.err, outcomes[_i].text);
}

TEST(an_array_that_does_not_fit_is_refused)
{
    Run run = ASCSIM("build", (KERNELS "mistakes.asc"), "-D", "TOO_LARGE", "-o", scratch_path("k"));
    assert_status(run, 2);
    assert_contains(run.err, "huge does not fit in UB");
}

TEST(a_tile_library_runs)
{
    Run run = ASCSIM("run", (KERNELS "tiles.asc"), "-I", (KERNELS "include"), "--werror");
    assert_status(run, 0);
    assert_contains(run.out, "1 checks, 0 failed");
}

TEST(a_race_inside_a_tile_library_is_reported_at_the_call)
{
    Run run = ASCSIM("run", (KERNELS "tiles.asc"), "-I", (KERNELS "include"), "-D", "NO_SYNC");
    assert_status(run, 1);
    assert_contains(run.err, "tiles.asc:19: error: MTE3 reads UB while V may still be writing it");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, each_packed_form_issues_what_its_plain_twin_does);
    tcase_add_loop_test(cases, the_c_api_computes_the_right_values_with_no_finding, 0,
                        COUNT_OF(programs));
    tcase_add_test(cases, overlap_within_a_repeat_is_a_warning_and_has_the_values_of_hardware);
    tcase_add_loop_test(cases, the_c_api_gets_no_automatic_sync_and_its_arrays_have_bounds, 0,
                        COUNT_OF(outcomes));
    tcase_add_test(cases, an_array_that_does_not_fit_is_refused);
    tcase_add_test(cases, a_tile_library_runs);
    tcase_add_test(cases, a_race_inside_a_tile_library_is_reported_at_the_call);
}

/* --witness and --shuffle: what a race does to the values. The expected numbers follow from the
 * inputs: x is 0, 1, 2, ..., and memory that nothing has written yet holds zeros. */
#include "tests/support/user.h"

#include <stdlib.h>

#define HEAD                                                                                \
    ".param x, f32[64]\n.param y, f32[64]\n.arg x, f32[64], iota\n.arg y, f32[64], zeros\n" \
    ".buffer a, UB, 256\n"
#define LOAD "copy_gm_to_ubuf a, %x, len_burst=8\n"
#define STORE "copy_ubuf_to_gm %y, a, len_burst=8\n"

static const struct {
    const char *source, *rule, *changed, *text;
} races[] = {
    {HEAD ".code aiv\n" LOAD STORE, "race", "63",
     "63 of the 64 elements of y change, from [1] to [63], by up to 63: y[63] is 0, not 63"},
    {HEAD ".code aiv\n" LOAD "flag_pair MTE2, MTE3\n" STORE
          "flag_pair MTE2, V\nvector_dup.f32 a, 100.0\n",
     "race", "64", "64 of the 64 elements of y change by up to 100: y[0] is 100, not 0"},
    /* The first of two instructions of one pipe finishes last. */
    {HEAD ".code aiv\nvector_dup.f32 a, 1.0\nvector_dup.f32 a, 3.0\nflag_pair V, MTE3\n" STORE,
     "race-in-pipe", "64", "by up to 2: y[0] is 1, not 3"},
    /* The same, when another pipe has already waited for the first. */
    {HEAD ".buffer b, UB, 256\n.code aiv\n" LOAD
          "set_flag MTE2, V\ncopy_gm_to_ubuf b, %x, len_burst=8\n"
          "wait_flag MTE2, V\nvabs.f32 a, a\ncopy_gm_to_ubuf b, %y, len_burst=8\npipe_barrier ALL\n"
          "copy_ubuf_to_gm %y, b, len_burst=8\n",
     "race-in-pipe", "63", "y[63] is 63, not 0"},
    /* A scalar store lands after the copy that was to take it. */
    {HEAD ".code aiv\n" LOAD "flag_pair MTE2, S\nst_ub.f32 7.5, a + 8\n" STORE, "race", "1",
     "1 of the 64 elements of y changes by 5.5: y[2] is 2, not 7.5"},
    {HEAD ".code aiv\n" LOAD "ld_ub.f32 %v, a + 20\nst_dev.f32 %v, %y\n", "race", "1",
     "y[0] is 0, not 5"},
    {HEAD ".blocks 2\n.code aiv\nget_block_idx %b\nst_dev.u32 %b * 0x40000000, %y\n",
     "race-cross-core", "1", "y[0] is 0, not 2"},
    {HEAD
     ".family 950\n.code aiv\n" LOAD "flag_pair MTE2, V\n.vf\nvf_pset.b32 %all\nvf_vlds.b32 %v, a\n"
     "vf_vadds.f32 %v, %v, 4.0, %all\nvf_vsts.b32 %v, a, %all\n.end\nflag_pair MTE2, MTE3\n" STORE,
     "race", "64", "by up to 4: y[0] is 0, not 4"},
    /* Both cores store the same bytes. */
    {HEAD ".blocks 2\n.code aiv\n" LOAD "flag_pair MTE2, MTE3\n" STORE, "race-cross-core", "0",
     "no output changes"},
    /* The scalar unit cannot dispatch the copy before its own load. */
    {HEAD ".code aiv\n" LOAD "flag_pair MTE2, S\nld_ub.f32 %v, a\n" LOAD "st_dev.f32 %v, %y\n",
     "race", "0", "found no timing"},
};

TEST(a_witness_says_what_changes)
{
    scratch_file("k.s", races[_i].source);
    Run run = must(1, "ascsim run k.s --werror --witness --json -");
    const json_t *report = json_of(run.out);
    assert_json(report, "findings.#", "1");
    assert_json(report, "findings.0.rule", races[_i].rule);
    assert_json(report, "findings.0.witness.changed", races[_i].changed);
    assert_contains(json_at(report, "findings.0.witness.text"), races[_i].text);
    assert_contains(run.err, races[_i].text);
}

TEST(the_outputs_are_those_of_the_ordinary_run)
{
    scratch_file("k.s", races[0].source);
    const json_t *report =
        json_of(must(1, "ascsim run k.s --witness --expect y=f32[64]:iota --json -").out);
    assert_json(report, "findings.#", "1");
    assert_json(json_of(must(1, "ascsim run k.s --json -").out), "findings.0.witness", "(absent)");
}

static double slice_time(const json_t *trace, const char *name, bool end)
{
    const json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (strcmp(json_at(event, "name"), name) == 0 && strcmp(json_at(event, "ph"), "X") == 0)
            return strtod(json_at(event, "ts"), NULL) +
                   (end ? strtod(json_at(event, "dur"), NULL) : 0);
    }
    ck_abort_msg("there is no slice %s", name);
}

TEST(the_trace_shows_the_timing_of_the_witness)
{
    scratch_file("k.s", races[0].source);
    const json_t *usual = json_of(must(1, "ascsim run k.s --trace -").out);
    const json_t *witness = json_of(must(1, "ascsim run k.s --witness --trace -").out);
    ck_assert_double_lt(slice_time(usual, "copy_gm_to_ubuf", false),
                        slice_time(usual, "copy_ubuf_to_gm", true));
    ck_assert_double_ge(slice_time(witness, "copy_gm_to_ubuf", false) + 1e-3,
                        slice_time(witness, "copy_ubuf_to_gm", true));
    ck_assert_double_gt(slice_time(witness, "held back", true), 0);
}

TEST(the_add_with_no_queue_gets_wrong_outputs)
{
    const json_t *report =
        json_of(must(1, "ascsim run examples/add_no_queue.asc --blocks 8 --witness --json - "
                        "--arg x=f16[16384]:1 --arg y=f16[16384]:2 --arg z=f16[16384]:zeros")
                    .out);
    assert_contains(json_at(report, "findings.1.witness.text"), "z[0] is 1, not 3");
    assert_contains(json_at(report, "findings.2.witness.text"), "z[0] is 0, not 3");
    assert_json(report, "findings.2.witness.changed", "16384");
}

TEST(a_host_program_gets_witnesses_and_fails_its_own_check_when_shuffled)
{
    must(0, "sed '/zQueue.EnQue/d; /zQueue.DeQue/d' examples/add_queue.asc > racy.asc");
    Run run = must(1, "ascsim run racy.asc --witness");
    assert_contains(run.out, "16384 of 16384 sums are right");
    assert_contains(run.err, "elements of z change");
    run = must(1, "ascsim run racy.asc --shuffle 1");
    assert_contains(run.out, " of 16384 sums are right");
    assert_lacks(run.out, "16384 of 16384");
}

TEST(so_does_a_script)
{
    Run run = must_run_python(1, "examples/tilelang_add.py --witness -- --racy");
    assert_contains(run.out, "The sum matches");
    assert_contains(run.err, "elements of z change");
    assert_lacks(run.err, "found no timing");
    assert_contains(must_run_python(1, "examples/tilelang_add.py --shuffle 1 -- --racy").err,
                    "Mismatched elements");
}

TEST(options_that_leave_nothing_to_compare_are_refused)
{
    assert_contains(must(2, "ascsim run examples/add.s --witness --no-values").err,
                    "--witness needs");
    assert_contains(must(2, "ascsim run examples/add.s --witness --shuffle 1").err,
                    "cannot go with");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, a_witness_says_what_changes, 0, COUNT_OF(races));
    tcase_add_test(cases, the_outputs_are_those_of_the_ordinary_run);
    tcase_add_test(cases, the_trace_shows_the_timing_of_the_witness);
    tcase_add_test(cases, the_add_with_no_queue_gets_wrong_outputs);
    tcase_add_test(cases, a_host_program_gets_witnesses_and_fails_its_own_check_when_shuffled);
    tcase_add_test(cases, so_does_a_script);
    tcase_add_test(cases, options_that_leave_nothing_to_compare_are_refused);
}

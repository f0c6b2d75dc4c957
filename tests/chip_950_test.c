/* The 950 as a chip to choose, and what its findings say. Its verdicts are in the kept suites. */
#include "base/file.h"
#include "tests/support/user.h"

#define EMPTY_950 ".family 950\n.code aiv\n"

TEST(a_kernel_for_the_950_selects_it)
{
    scratch_file("k.s", EMPTY_950);
    must(0, "ascsim build k.s -o k.bin");
    assert_json(json_of(must(0, "ascsim run k.bin --json -").out), "launches.0.chip", "950PR_9589");
    assert_json(json_of(must(0, "ascsim run k.s --chip ascend950pr_957B --json -").out),
                "launches.0.chip", "950PR_957b");
}

TEST(a_kernel_does_not_run_on_the_other_family)
{
    scratch_file("new.s", EMPTY_950);
    scratch_file("old.s", ".code aiv\n");
    scratch_file("mutex.s", ".code aiv\nget_buf V, 0\nrls_buf V, 0\n");
    assert_contains(must(2, "ascsim run new.s --chip a3").err, "950");
    assert_contains(must(2, "ascsim run old.s --chip 950").err, "a2");
    assert_contains(must(2, "ascsim run mutex.s").err, "get_buf does not exist on the a2");
}

static const struct {
    const char *kernel, *language, *words;
} reports[] = {
    {"litmus/30_mutex_hands_over", "assembly", "mutex 1, which MTE2 has not released since"},
    {"litmus/30_mutex_hands_over", "assembly", "mutex 0, which V does not wait for"},
    {"litmus/30_mutex_hands_over", "ascendc", "; or Mutex::Lock and Unlock of one id"},
    {"litmus/30_mutex_hands_over", "pypto", "sync_dst from pl.PipeType.MTE2 to V"},
    {"litmus/30_mutex_hands_over", "pypto", "mutex_ids"},
    {"litmus/31_mutex_on_one_pipe", "pypto", "a mutex does not order a pipe against itself"},
    {"litmus/31_mutex_on_one_pipe", "pypto", "pl.system.bar_mte2()"},
    {"litmus/32_nested_mutex", "assembly", "is locked again before it is released"},
    {"litmus/32_nested_mutex", "assembly", "ascsim: 1 error"},
    {"litmus/35_wait_holds_the_pipe_it_names", "assembly", "holds back V, not MTE2"},
    {"litmus/35_wait_holds_the_pipe_it_names", "ascendc", "CrossCoreWaitFlag<2, PIPE_MTE2>"},
    {"litmus/35_wait_holds_the_pipe_it_names", "pypto", "wait_cross_core on pl.PipeType.MTE2"},
    {"litmus/35_wait_holds_the_pipe_it_names", "tilelang950", "wait_flag(2, \"PIPE_MTE2\", id)"},
    {"litmus/37_second_vector_cores_ids", "assembly",
     "arrives as intra-block flag 16, which nobody"},
    {"rules/passing_lock_does_not_wait", "assembly", "in the mode that does not wait"},
    {"rules/deadlock_through_a_mutex", "assembly", "V waits for mutex 5, which MTE2 has first"},
    {"rules/dual_fixpipe_signals_both", "assembly", "aiv1 reads x while aic0 may still be writing"},
    {"rules/vector_cores_share_l1", "assembly", "give each core its own part of the buffer"},
    {"rules/message_in_the_ssbuffer", "assembly", "flag_pair S, MTE3 and then"},
};

TEST(a_report_says_why_the_sync_fails_in_the_kernels_language)
{
    Bytes kernel = file_read(pool, format(pool, "tests/%s.s", reports[_i].kernel));
    scratch_file("k.s", format(pool, ".language %s %s", reports[_i].language, kernel.at));
    assert_contains(must(1, "ascsim run k.s").err, reports[_i].words);
}

/* Each waits for the other, and the cube core's set is stuck behind a mutex. */
TEST(a_deadlock_is_followed_through_mutexes_and_cores)
{
    scratch_file("k.s", ".family 950\n.code aic\n"
                        "get_buf MTE1, 2\nwait_intra_block MTE1, 16\nrls_buf MTE1, 2\n"
                        "get_buf FIX, 2\nrls_buf FIX, 2\nset_intra_block FIX, 17\n"
                        ".code aiv\nget_subblockid %s\n"
                        ".if %s\nwait_intra_block V, 1\nset_intra_block V, 0\n.end\n");
    const json_t *report = json_of(must(1, "ascsim run k.s --json -").out);
    assert_json(report, "findings.#", "1");
    assert_json(report, "findings.0.message", "aic0 waits for ever for intra-block flag 16");
    assert_json(report, "findings.0.sites.1.core", "aiv1");
    assert_json(report, "findings.0.sites.2.line", "6");
}

/* V has yet to hear from the cube core when the scalar unit comes to the count. */
TEST(the_packing_count_is_awaited_with_no_flag)
{
    scratch_file("k.s", ".family 950\n.kind mix_1_1\n"
                        ".code aic\nwait_flag_dev 0\nffts_cross_core_sync M, 2, 1\n"
                        ".code aiv\nffts_cross_core_sync MTE3, 2, 0\nwait_flag_dev 1, V\n"
                        "vector_dup.s32 0, 1\n.vf\nvf_sprclr\nvf_pset.b32 %m, vl3\n"
                        "vf_vlds.b32 %a, 0\nvf_vsqz.b32 %b, %a, %m, store\n"
                        "vf_vstur %b, %u, 256, update\nvf_vstar %u, 256\n.end\n"
                        "get_rsvd_cnt %n\nprint \"%d\", %n\n");
    ck_assert_str_eq(must(0, "ascsim run k.s").out, "12");
}

TEST(a_vector_function_prints_its_scalars)
{
    scratch_file("k.s", ".family 950\n.code aiv\nvector_dup.s32 0, 7\n.vf\nld_ub.s32 %x, 8\n"
                        "print \"%d %d\", %x, 5\n.end\n");
    ck_assert_str_eq(must(0, "ascsim run k.s").out, "7 5");
}

TEST(the_timeline_shows_mutexes_and_intra_block_flags)
{
    must(0, "ascsim run tests/litmus/30_mutex_hands_over.s -D GOOD=1 --trace a.json");
    must(0, "ascsim run tests/litmus/37_second_vector_cores_ids.s -D GOOD=1 --trace b.json");
    assert_contains(scratch_text("a.json"), "get_buf");
    assert_contains(scratch_text("a.json"), "mutex 0");
    assert_contains(scratch_text("b.json"), "wait_intra_block");
    assert_contains(scratch_text("b.json"), "id 16");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, a_kernel_for_the_950_selects_it);
    tcase_add_test(cases, a_kernel_does_not_run_on_the_other_family);
    tcase_add_loop_test(cases, a_report_says_why_the_sync_fails_in_the_kernels_language, 0,
                        COUNT_OF(reports));
    tcase_add_test(cases, a_deadlock_is_followed_through_mutexes_and_cores);
    tcase_add_test(cases, the_packing_count_is_awaited_with_no_flag);
    tcase_add_test(cases, a_vector_function_prints_its_scalars);
    tcase_add_test(cases, the_timeline_shows_mutexes_and_intra_block_flags);
}

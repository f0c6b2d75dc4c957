/* `ascsim fix`, as a user meets it: its diffs are applied with patch, and the result is run. */
#include "tests/support/user.h"

#include <stdlib.h>

#define PYTHON " --python /usr/bin/python3"

/* Repairs a copy of the file, by way of the diff, which it returns. */
static const char *mend(const char *file, const char *options)
{
    const char *diff = must(0, "ascsim fix %s %s", file, options).out;
    scratch_file("repair.diff", diff);
    must(0, "patch --binary -p1 -i repair.diff");
    must(0, "ascsim run %s %s", file, options);
    return diff;
}

static size_t count_lines(const char *diff, char mark)
{
    size_t count = 0;
    for (const char *at = strstr(diff, "\n@@"); at && (at = strchr(at + 1, '\n'));)
        count += at[1] == mark && at[2] != mark;
    return count;
}

static double cycles_of(const char *words)
{
    return strtod(
        json_at(json_of(must(0, "ascsim run --json - %s", words).out), "launches.0.cycles"), NULL);
}

TEST(the_add_with_no_queue_gets_two_flags)
{
    must(0, "cp examples/add_no_queue.asc add.asc");
    const char *diff = mend("add.asc", "--blocks 8");
    assert_contains(diff, "+    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);\n"
                          "+    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);\n     Add(");
    assert_contains(diff, "+    WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);\n     DataCopy(zGm");
    ck_assert_uint_eq(count_lines(diff, '+'), 4);
    must(0, "ascsim run add.asc --blocks 8 --shuffle 1 --arg x=f16[16384]:1 --arg y=f16[16384]:2 "
            "--expect z=f16[16384]:3");
}

TEST(carried_flags_in_a_header_hold_for_every_trip_count)
{
    must(0, "cp tests/fix/stages.asc tests/fix/stages.h .");
    assert_contains(must(2, "ascsim fix stages.asc --arg tiles=8 -o out.asc").err,
                    "changes stages.h");
    const char *diff = mend("stages.asc", "--arg tiles=8");
    assert_contains(diff, "--- a/stages.h\n");
    assert_contains(diff, "(EVENT_ID0);\n         for (");
    assert_lacks(diff, "PIPE_ALL");
    for (int tiles = 0; tiles <= 5; tiles++)
        must(0, "ascsim run stages.asc --arg tiles=%d --shuffle 2", tiles);
    must(0, "ascsim run stages.asc --arg tiles=3 --shuffle 2 --arg x=f32[12288]:3 --expect "
            "y=f32[12288]:12");
}

static const struct {
    const char *kernel, *added;
    size_t lines;
} mistakes[] = {
    {"lost_wait", "+        WaitFlag<HardEvent::MTE3_MTE2>(slot);\n         DataCopy(slots[", 1},
    {"no_braces", "+    {\n", 5},
    {"skips_trips", "             continue;\n+        SetFlag<HardEvent::MTE2_MTE3>", 5},
    {"cached_store", "     }\n+    DataCacheCleanAndInvalid<", 1},
};

TEST(each_mistake_gets_its_own_repair)
{
    must(0, "cp tests/fix/mistakes.asc k.asc");
    const char *diff = mend("k.asc", format(pool, "--kernel %s", mistakes[_i].kernel));
    assert_contains(diff, mistakes[_i].added);
    ck_assert_uint_eq(count_lines(diff, '+'), mistakes[_i].lines);
    ck_assert_uint_eq(count_lines(diff, '-'), 0);
}

TEST(assembly_with_no_sync_becomes_as_fast_as_by_hand)
{
    const char *example = _i ? "examples/matmul.s" : "examples/buffering.s";
    must(0, "grep -v '_flag\\|flag_pair\\|barrier' %s > k.s", example);
    mend("k.s", "");
    ck_assert_double_le(cycles_of("k.s"), 1.05 * cycles_of(example));
}

TEST(line_endings_tabs_and_odd_names_survive)
{
    must(0, "sed 's/^    /\\t/; s/$/\\r/' examples/add.s | head -c -2 > '加 法.s'");
    const char *diff = mend("'加 法.s'", "-D RACY");
    assert_contains(diff, "+\tset_flag V, MTE3, 0\r\n+\twait_flag V, MTE3, 0\r\n");
    ck_assert_uint_eq(count_lines(diff, '-'), 0);
}

TEST(tilelang_is_repaired_in_its_own_words)
{
    must(0, "sed 's/^RACY = .*/RACY = True/; s/ as T$/ as tl/; s/\\bT\\./tl./g' "
            "examples/tilelang_add.py > k.py");
    assert_contains(mend("k.py", PYTHON),
                    "+                    tl.wait_flag(\"mte3\", \"mte2\", 0)\n");
    assert_contains(must(0, "ascsim run k.py --shuffle 1" PYTHON).out, "The sum matches");
}

TEST(so_is_pypto)
{
    must(0, "sed 's/@pl.jit/@pl.jit(auto_mutex=False)/' examples/pypto_add.py > k.py");
    assert_contains(
        mend("k.py", PYTHON),
        "pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.V, event_id=0)");
    assert_contains(must(0, "ascsim run k.py --shuffle 1" PYTHON).out, "z matches");
}

TEST(a_vector_function_gets_its_memory_barrier)
{
    must(0, "grep -v LocalMemBar examples/softmax_950.asc > k.asc");
    assert_contains(mend("k.asc", "--chip 950"),
                    "LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();");
}

TEST(a_host_program_is_run_for_the_proof)
{
    must(0, "sed '/zQueue.EnQue/d; /zQueue.DeQue/d' examples/add_queue.asc > k.asc");
    assert_contains(mend("k.asc", ""), "WaitFlag<HardEvent::V_MTE3>");
    assert_contains(must(0, "ascsim run k.asc --shuffle 1").out, "16384 of 16384");
}

TEST(a_kernel_bin_is_repaired_or_shown_as_assembly)
{
    must(0, "ascsim build examples/add.s -D RACY -o k.bin && ascsim dis k.bin -o k.s");
    const char *diff = must(0, "ascsim fix k.bin").out;
    ck_assert_uint_eq(count_lines(diff, '-'), 0);
    scratch_file("repair.diff", diff);
    must(0, "patch k.s repair.diff && ascsim build k.s -o patched.bin");
    ck_assert_str_eq(must(0, "ascsim fix k.bin -o fixed.bin").out, "");
    must(0, "cmp patched.bin fixed.bin && ascsim run fixed.bin");
    must(1, "ascsim run k.bin");
}

TEST(files_change_only_when_that_is_asked_for)
{
    must(0, "cp examples/add.s k.s && chmod 750 k.s && ascsim fix k.s -D RACY -o out.s && ascsim "
            "fix k.s -D RACY");
    assert_contains(must(2, "ascsim fix k.s -D RACY -o ./k.s").err, "--in-place");
    must(0, "cmp k.s examples/add.s && ascsim fix k.s -D RACY --in-place && cmp k.s out.s && test "
            "-x k.s");
    Run run = must(0, "ascsim fix k.s -D RACY");
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, "nothing to repair");
}

/* Two buffers need less order than one, so a repair for two does not do for one. */
TEST(a_repair_is_proved_over_a_suite)
{
    must(0, "mkdir ci && grep -v '_flag' examples/buffering.s > k.s && ascsim fix k.s -o two.s");
    must(1, "ascsim run two.s -D BUFFERS=1");
    scratch_file(
        "ci/suite.json",
        "[{\"file\": \"../k.s\", \"defines\": {\"BUFFERS\": \"${b}\", \"TILES\": \"${t}\"},"
        " \"sweep\": {\"b\": [2, 1], \"t\": [0, 1, 5]}}]");
    assert_contains(must(0, "ascsim fix k.s --werror --suite ci/suite.json --in-place").err,
                    "6 cases");
    must(0, "ascsim test ci/suite.json");
    assert_contains(must(2, "ascsim fix two.s --suite ci/suite.json").err, "has no case of two.s");
}

TEST(what_sync_cannot_mend_is_explained_and_left_alone)
{
    Run run = must(1, "ascsim fix tests/fix/mistakes.asc --kernel too_long -o out.asc");
    assert_contains(run.err, "mistakes.asc:66: error: MTE2 writes 8192 bytes past the end");
    assert_contains(run.err, "cannot repair out-of-bounds: sync cannot mend that");
    must(1, "test -e out.asc");
    scratch_file("k.s",
                 RACY_KERNEL "    flag_pair V, MTE3\n    copy_ubuf_to_gm %x, a, len_burst=8\n");
    run = must(1, "ascsim fix k.s --blocks 2");
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, "the protocol between cores has to change");
}

TEST(a_suppressed_race_is_not_repaired)
{
    scratch_file("k.s", RACY_KERNEL);
    assert_contains(must(0, "ascsim fix k.s --severity race=warning").err, "nothing to repair");
}

TEST(bad_input_keeps_its_status_and_its_message)
{
    scratch_file("k.s", ".code aiv\n    vnothing\n");
    assert_contains(must(2, "ascsim fix k.s").err, "k.s:2");
    assert_contains(must(2, "ascsim fix missing.asc").err, "missing.asc");
    scratch_file("k.s", ".code aiv\n    unsupported \"this\"\n");
    must(3, "ascsim fix k.s");
    must(2, "ascsim fix");
    must(2, "ascsim fix examples/add.s -o k.bin");
    must(2, "ascsim fix examples/add.s --json -");
}

TEST(pruning_makes_a_kernel_of_barriers_faster)
{
    must(0, "cp tests/fix/barriers.asc k.asc");
    double before = cycles_of("k.asc --arg tiles=8");
    Run run = must(0, "ascsim fix --prune k.asc --arg tiles=8 --in-place --json -");
    assert_json(json_of(run.out), "findings.2.rule", "redundant-sync");
    assert_lacks(scratch_text("k.asc"), "PIPE_ALL");
    ck_assert_double_lt(cycles_of("k.asc --arg tiles=8"), 0.8 * before);
    must(0,
         "ascsim run k.asc --arg tiles=3 --shuffle 1 --arg x=f32[12288]:0 --expect y=f32[12288]:1");
}

TEST(nothing_goes_from_a_kernel_that_needs_all_its_sync)
{
    static const char *const kernels[] = {"examples/add.s", "examples/buffering.s",
                                          "examples/add_queue.asc"};
    Run run = must(0, "ascsim fix --prune %s", kernels[_i]);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, "nothing to repair or remove");
}

#define LOADED                                                                                  \
    ".param x, f32[64]\n.buffer a, UB, 256\n.buffer b, UB, 256\n.code aiv\ncopy_gm_to_ubuf a, " \
    "%x, len_burst=8\n"

TEST(of_two_that_imply_each_other_one_stays)
{
    scratch_file("k.s", LOADED "flag_pair MTE2, V, 0\nflag_pair MTE2, V, 1\nvabs.f32 a, a\n");
    const json_t *report = json_of(must(0, "ascsim run k.s --redundant-sync --json -").out);
    assert_json(report, "findings.#", "1");
    assert_contains(json_at(report, "findings.0.detail"), "the launch of k on 1 block of a 910B1");
    must(1, "ascsim run k.s --redundant-sync --severity redundant-sync=error");
    ck_assert_uint_eq(count_lines(must(0, "ascsim fix k.s --prune").out, '-'), 1);
}

TEST(the_cycles_that_are_promised_are_saved)
{
    scratch_file("k.s", LOADED "flag_pair MTE2, S\ncopy_gm_to_ubuf b, %x, len_burst=8\n");
    const char *promise = strstr(must(0, "ascsim run k.s --redundant-sync").err, "saving ");
    ck_assert_ptr_nonnull(promise);
    double saved = strtod(promise + strlen("saving "), NULL), before = cycles_of("k.s");
    must(0, "ascsim fix k.s --prune --in-place");
    ck_assert_double_eq(cycles_of("k.s"), before - saved);
    ck_assert_double_gt(saved, 100);
}

/* With one tile, the flags that are carried round the loop order nothing. */
TEST(a_suite_keeps_sync_that_another_shape_needs)
{
    must(0, "cp examples/add.s k.s");
    ck_assert_uint_eq(count_lines(must(0, "ascsim fix k.s --prune -D TILES=1").out, '-'), 8);
    scratch_file(
        "suite.json",
        "[{\"file\": \"k.s\", \"defines\": {\"TILES\": \"${t}\"}, \"sweep\": {\"t\": [1, 3]}}]");
    ck_assert_str_eq(must(0, "ascsim fix k.s --prune --suite suite.json").out, "");
}

TEST(a_barrier_that_the_compiler_would_put_back_stays)
{
    scratch_file("k.s", ".auto_sync on\n.buffer a, UB, 256\n.code aiv\nvector_dup.f32 a, 1.0\n"
                        "pipe_barrier V\nvabs.f32 a, a\npipe_barrier ALL\n");
    ck_assert_str_eq(must(0, "ascsim fix k.s --prune").out, "");
}

TEST(a_python_block_is_never_left_empty)
{
    must(0, "sed 's/^\\( *\\)\\(T.copy(y\\[.*\\)/\\1\\2\\n\\1if i > 0:\\n\\1    "
            "T.pipe_barrier(\"mte3\")/' examples/tilelang_add.py > k.py");
    must(1, "cmp k.py examples/tilelang_add.py");
    must(0, "ascsim fix k.py --prune --in-place" PYTHON " && cmp k.py examples/tilelang_add.py");
}

TEST(a_repair_keeps_clear_of_queues_and_of_a_namespace_that_is_out_of_sight)
{
    must(0, "cp tests/fix/members.asc k.asc");
    assert_contains(mend("k.asc", "--kernel racy"),
                    " AscendC::WaitFlag<AscendC::HardEvent::V_MTE3>(EVENT_ID5);");
}

TEST(pruning_takes_macros_but_no_call_that_could_do_more)
{
    const char *diff = must(0, "ascsim fix --prune tests/fix/members.asc --kernel wasteful").out;
    assert_contains(diff, "-        DRAIN();\n");
    assert_contains(diff, "-        ORDER(V_MTE2);\n");
    assert_contains(diff, "-        AscendC::PipeBarrier<PIPE_MTE3>();\n");
    ck_assert_uint_eq(count_lines(diff, '-'), 3);
}

#define STAGE_WITH(sync)                                                     \
    "#include \"c_api/asc_simd.h\"\n"                                        \
    "__aicore__ inline void stage(__gm__ float *x, __gm__ float *y)\n{\n"    \
    "    __ubuf__ float tile[64];\n    asc_copy_gm2ub(tile, x, 256);\n" sync \
    "    asc_copy_ub2gm(y, tile, 256);\n}\n"
#define CALLS_STAGE \
    "__global__ __vector__ void k(__gm__ float *x, __gm__ float *y) { stage(x, y); }\n"

TEST(the_c_api_is_repaired_in_a_header_that_is_reached_by_way_of_another_directory)
{
    must(0, "mkdir detail");
    scratch_file("stage.h", STAGE_WITH(""));
    scratch_file("detail/all.h", "#include \"../stage.h\"\n");
    scratch_file("k.asc", "#include \"detail/all.h\"\n" CALLS_STAGE);
    assert_contains(mend("k.asc", ""), "+    asc_sync_wait(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);\n");
}

TEST(an_edit_that_no_trial_compiles_is_not_offered)
{
    scratch_file("stage.h", STAGE_WITH("    asc_sync();\n    asc_sync();\n"));
    scratch_file("body.h", CALLS_STAGE);
    must(0, "printf '#include \"%%s/stage.h\"\\n' \"$PWD\" | cat - body.h > k.asc");
    Run run = must(0, "ascsim fix --prune k.asc");
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, "could not be proved");
}

/* A flag's line is deleted: the first or the last that has these words. */
static const struct {
    const char *example, *words, *which;
} halves[] = {
    {"add.s", "wait_flag V, MTE2", "head"},       {"add.s", "wait_flag V, MTE2", "tail"},
    {"add.s", "set_flag MTE3, V", "head"},        {"add.s", "set_flag MTE3, V", "tail"},
    {"buffering.s", "set_flag V, MTE2", "head"},  {"buffering.s", "set_flag V, MTE2", "tail"},
    {"buffering.s", "wait_flag MTE3, V", "tail"},
};

TEST(a_half_that_is_put_back_with_one_trip_holds_for_others)
{
    const char *path = format(pool, "examples/%s", halves[_i].example);
    must(0, "sed \"$(grep -n '%s' %s | %s -1 | cut -d: -f1)d\" %s > k.s", halves[_i].words, path,
         halves[_i].which, path);
    const char *diff = mend("k.s", "-D TILES=1");
    ck_assert_uint_eq(count_lines(diff, '+'), 1);
    ck_assert_uint_eq(count_lines(diff, '-'), 0);
    must(0, "ascsim run k.s -D TILES=5 --werror");
}

TEST(the_removal_of_flags_that_do_not_pair_up_comes_with_a_warning)
{
    must(0, "sed 's/^.for .*/&\\n    set_flag V, S, 2/' examples/add.s > k.s");
    Run run = must(0, "ascsim fix k.s");
    assert_contains(run.out, "-    set_flag V, S, 2\n");
    assert_contains(run.err, "other shapes may need sync that was removed");
}

TEST(a_pipelined_loop_is_sent_to_the_automatic_sync)
{
    assert_contains(must(1, "ascsim fix tests/fix/pipelined.py" PYTHON).err,
                    "turn on TL_ASCEND_AUTO_SYNC");
}

TEST(what_is_saved_during_a_repair_is_not_overwritten)
{
    scratch_file("editor.py", "print('# saved', file=open('k.py', 'a'))\n");
    must(0, "cat examples/tilelang_add.py editor.py > k.py");
    assert_contains(must(2, "ascsim fix k.py --in-place" PYTHON " -- --racy").err,
                    "k.py changed while");
    assert_lacks(scratch_text("k.py"), "\"mte2\", 0)");
}

TEST(a_new_flag_keeps_clear_of_one_in_a_branch_that_is_not_compiled)
{
    scratch_file("k.s", ".set MORE, 0\n" LOADED ".if MORE\nset_flag MTE2, V, 0\n.end\n"
                        "vabs.f32 a, a\n.if MORE\nwait_flag MTE2, V, 0\n.end\n");
    assert_contains(mend("k.s", ""), "+wait_flag MTE2, V, 1\n");
    must(0, "ascsim run k.s -D MORE=1");
}

TEST(a_flag_for_a_vector_function_stands_outside_it)
{
    must(0, "cp tests/fix/simt.py k.py");
    assert_contains(mend("k.py", PYTHON),
                    "+        T.ascend_wait_flag(\"MTE2_V\", 0)\n         with T.SimtVF");
}

TEST(a_refusal_names_what_is_in_the_way)
{
    must(0, "grep -v CrossCoreSet examples/cube_to_vector.asc > k.asc");
    assert_contains(must(1, "ascsim fix k.asc").err, "deadlock: the protocol between cores");
    assert_contains(must(2, "ascsim fix examples/operator -o k.cpp").err, "is a directory");
}

TEST(a_case_that_expects_an_error_is_no_part_of_the_proof)
{
    scratch_file("k.s", ".set BAD, 0\n.set WARN, 0\n" RACY_KERNEL
                        ".if BAD\nvabs.f32 a, a, repeat=2\n.end\n"
                        ".if WARN\nset_atomic.f32\n.end\n");
    scratch_file("suite.json",
                 "[{\"file\": \"k.s\"},"
                 " {\"file\": \"k.s\", \"defines\": {\"BAD\": 1}, \"expect\": [\"out-of-bounds\"]},"
                 " {\"file\": \"k.s\", \"defines\": {\"WARN\": 1}, \"expect\": [\"mode-leak\"]}]");
    assert_contains(must(0, "ascsim fix k.s --suite suite.json").err, "of 2 cases");
}

TEST(the_cases_of_a_suite_get_the_directories_to_search)
{
    must(0, "mkdir ci headers && echo 'enum { ONE = 1 };' > headers/one.h");
    scratch_file("k.asc",
                 "#include \"one.h\"\n__global__ __vector__ void k(int *x) { *x = ONE; }\n");
    scratch_file("ci/suite.json", "[{\"file\": \"../k.asc\", \"args\": {\"x\": \"s32[1]\"}}]");
    assert_contains(must(0, "ascsim fix k.asc --suite ci/suite.json -I headers").err,
                    "nothing to repair");
}

TEST(a_run_with_no_verdict_still_has_its_report)
{
    scratch_file("k.s", ".code aiv\nunsupported \"Frobnicate\"\n");
    must(3, "ascsim fix k.s --json r.json");
    assert_json(json_of(scratch_text("r.json")), "verdict", "incomplete");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, the_add_with_no_queue_gets_two_flags);
    tcase_add_test(cases, carried_flags_in_a_header_hold_for_every_trip_count);
    tcase_add_loop_test(cases, each_mistake_gets_its_own_repair, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(cases, assembly_with_no_sync_becomes_as_fast_as_by_hand, 0, 2);
    tcase_add_test(cases, line_endings_tabs_and_odd_names_survive);
    tcase_add_test(cases, tilelang_is_repaired_in_its_own_words);
    tcase_add_test(cases, so_is_pypto);
    tcase_add_test(cases, a_vector_function_gets_its_memory_barrier);
    tcase_add_test(cases, a_host_program_is_run_for_the_proof);
    tcase_add_test(cases, a_kernel_bin_is_repaired_or_shown_as_assembly);
    tcase_add_test(cases, files_change_only_when_that_is_asked_for);
    tcase_add_test(cases, a_repair_is_proved_over_a_suite);
    tcase_add_test(cases, what_sync_cannot_mend_is_explained_and_left_alone);
    tcase_add_test(cases, a_suppressed_race_is_not_repaired);
    tcase_add_test(cases, bad_input_keeps_its_status_and_its_message);
    tcase_add_test(cases, pruning_makes_a_kernel_of_barriers_faster);
    tcase_add_loop_test(cases, nothing_goes_from_a_kernel_that_needs_all_its_sync, 0, 3);
    tcase_add_test(cases, of_two_that_imply_each_other_one_stays);
    tcase_add_test(cases, the_cycles_that_are_promised_are_saved);
    tcase_add_test(cases, a_suite_keeps_sync_that_another_shape_needs);
    tcase_add_test(cases, a_barrier_that_the_compiler_would_put_back_stays);
    tcase_add_test(cases, a_python_block_is_never_left_empty);
    tcase_add_test(cases, a_repair_keeps_clear_of_queues_and_of_a_namespace_that_is_out_of_sight);
    tcase_add_test(cases, pruning_takes_macros_but_no_call_that_could_do_more);
    tcase_add_test(cases,
                   the_c_api_is_repaired_in_a_header_that_is_reached_by_way_of_another_directory);
    tcase_add_test(cases, an_edit_that_no_trial_compiles_is_not_offered);
    tcase_add_loop_test(cases, a_half_that_is_put_back_with_one_trip_holds_for_others, 0,
                        COUNT_OF(halves));
    tcase_add_test(cases, the_removal_of_flags_that_do_not_pair_up_comes_with_a_warning);
    tcase_add_test(cases, a_pipelined_loop_is_sent_to_the_automatic_sync);
    tcase_add_test(cases, what_is_saved_during_a_repair_is_not_overwritten);
    tcase_add_test(cases, a_new_flag_keeps_clear_of_one_in_a_branch_that_is_not_compiled);
    tcase_add_test(cases, a_flag_for_a_vector_function_stands_outside_it);
    tcase_add_test(cases, a_refusal_names_what_is_in_the_way);
    tcase_add_test(cases, a_case_that_expects_an_error_is_no_part_of_the_proof);
    tcase_add_test(cases, the_cases_of_a_suite_get_the_directories_to_search);
    tcase_add_test(cases, a_run_with_no_verdict_still_has_its_report);
}

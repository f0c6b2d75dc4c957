/* Severities and suppressions. */
#include "tests/support/user.h"

static const json_t *report_of(int status, const char *arguments)
{
    scratch_file("racy.s", RACY_KERNEL);
    scratch_file("warning.s", WARNING_KERNEL);
    return json_of(must(status, "ascsim run %s --json -", arguments).out);
}

static const struct {
    const char *arguments;
    int status;
    const char *severity;
} levels[] = {
    {"warning.s", 0, "warning"},
    {"warning.s --werror", 1, "error"},
    {"warning.s --severity mode-leak=error", 1, "error"},
    {"warning.s --severity mode-leak=note --werror", 0, "note"},
    {"racy.s --severity race=warning", 0, "warning"},
    {"racy.s --severity race=warning --werror", 1, "error"},
    {"racy.s --severity race-in-pipe=off", 1, "error"},
    {"racy.s --severity race=off --severity race=note", 0, "note"},
};

TEST(severity_decides_the_status)
{
    assert_json(report_of(levels[_i].status, levels[_i].arguments), "findings.0.severity",
                levels[_i].severity);
}

TEST(a_rule_that_is_off_is_still_counted)
{
    const json_t *report = report_of(0, "racy.s --severity race=off");
    assert_json(report, "findings", "[]");
    assert_json(report, "suppressed.0.rule", "race");
    ck_assert_str_eq(must(0, "ascsim run racy.s --severity race=off --quiet").err,
                     "ascsim: clean, 1 suppressed\n");
    assert_contains(must(2, "ascsim run racy.s --severity races=off").err, "no such rule");
    assert_contains(must(2, "ascsim run racy.s --severity race").err, "note warning error off");
}

/* A NULL reason means that the race must still be reported. */
static void assert_suppressed(const char *arguments, const char *reason, bool in_source)
{
    const json_t *report = report_of(reason == NULL, arguments);
    assert_json(report, "findings.#", reason ? "0" : "1");
    assert_json(report, "suppressed.#", reason ? "1" : "0");
    if (reason) {
        assert_json(report, "suppressed.0.reason", reason);
        assert_json(report, "suppressed.0.in_source", in_source ? "true" : "false");
    }
}

static const struct {
    const char *comment, *reason;
} comments[] = {
    {"; ascsim-ignore(race): ordered by the caller ", "ordered by the caller"},
    {"// ascsim-ignore( deadlock , race ) 已知问题", "已知问题"},
    {"; /* ascsim-ignore(race): why */ more", "why"},
    {"; ascsim-ignore(misaligned): one; ascsim-ignore(race): two", "two"},
    {"; ascsim-ignore(race-in-pipe): another rule", NULL},
    {"; ascsim-ignore(race):", NULL},
    {"; ascsim-ignore(race", NULL},
    {"; ascsim-ignore(): everything", NULL},
};

TEST(a_comment_on_either_line_suppresses_with_a_reason)
{
    const char *kernel = ".param x, f32[64]\n.buffer a, UB, 256\n.code aiv\n"
                         "copy_gm_to_ubuf a, %%x, len_burst=8 %s\nvabs.f32 a, a %s\n";
    scratch_file("first.s", format(pool, kernel, comments[_i].comment, ""));
    scratch_file("second.s", format(pool, kernel, "", comments[_i].comment));
    assert_suppressed("first.s", comments[_i].reason, true);
    must(0, "ascsim build second.s && rm second.s");
    assert_suppressed("kernel.bin", comments[_i].reason, true);
}

TEST(a_comment_with_no_reason_is_pointed_out)
{
    scratch_file("k.s", ".code aiv\npipe_barrier FIX ; ascsim-ignore(illegal-sync)\n");
    assert_contains(must(1, "ascsim run k.s").err, "gives no reason");
}

static const struct {
    const char *file, *reason;
} files[] = {
    {"# known\n\n  race\tk.s  two  words \n", "two  words"},
    {"race k.s:4 why", "why"},
    {"race k.s:5: why", "why"},
    {"\u3000race\u00a0k.s\u00a0why", "why"},
    {"race k.s:3 why", NULL},
    {"race *.s why", "why"},
    {"race ./k.s why", "why"},
    {"race .s why", NULL},
    {"race \"my dir/k.s\" why", "why"},
    {"race \"my dir/k.s:5\" why", "why"},
    {"race \"my dir/k.s\":5 why", "why"},
    {"race \"my dir/k.s\":3 why", NULL},
    {"race other/k.s why", NULL},
    {"deadlock k.s why", NULL},
    {"\xef\xbb\xbf"
     "deadlock * no\r\nrace * why\r\n",
     "why"},
};

TEST(a_file_suppresses_by_place_wherever_ascsim_runs)
{
    must(0, "mkdir 'my dir'");
    scratch_file("my dir/k.s", RACY_KERNEL);
    scratch_file("known", files[_i].file);
    assert_suppressed("'my dir/k.s' --suppress known", files[_i].reason, false);
    must(files[_i].reason == NULL, "cd 'my dir' && ascsim run k.s --suppress ../known");
}

static const char *const bad_files[][2] = {
    {"\nraces k.s why", "known:2: there is no rule 'races'"},
    {"race k.s", "known:1: a suppression is a rule, a FILE or FILE:LINE, and a reason"},
    {"race \"k.s why", "known:1: a suppression is"},
    {"race k.s:0 why", "known:1: 0 is not a line number"},
    {"race k.s:4-5 why", "known:1: 4-5 is not a line number"},
};

TEST(a_bad_suppression_is_named)
{
    scratch_file("known", bad_files[_i][0]);
    assert_contains(must(2, "ascsim run examples/add.s --suppress known").err, bad_files[_i][1]);
}

TEST(a_finding_with_no_place_is_named_by_a_star)
{
    scratch_file("known", "output-mismatch * no reference yet\n");
    assert_json(report_of(0, "examples/add.s --expect z=f32[32768]:zeros --suppress known"),
                "suppressed.0.rule", "output-mismatch");
}

static const char *const silencers[] = {
    "k.s --severity deadlock=off",
    "k.s --severity deadlock=warning",
    "k.s --suppress known",
    "commented.s",
    "trap.s --severity assertion=off",
};

TEST(a_launch_that_does_not_finish_is_never_clean)
{
    scratch_file("k.s", ".code aiv\nwait_flag MTE2, V\n");
    scratch_file("commented.s", ".code aiv\nwait_flag MTE2, V ; ascsim-ignore(deadlock): why\n");
    scratch_file("trap.s", ".code aiv\ntrap assertion, \"no\"\n");
    scratch_file("known", "deadlock * why\n");
    assert_json(report_of(3, silencers[_i]), "verdict", "incomplete");
}

TEST(the_policy_holds_for_a_host_program_and_for_its_callers_lines)
{
    scratch_file("host.asc", "#include \"kernel_operator.h\"\n#include \"acl/acl.h\"\n"
                             "__aicore__ inline void put(__gm__ int *x) { *x = 1; }\n"
                             "__global__ __vector__ void k(__gm__ int *x) {\n"
                             "  put(x); // ascsim-ignore(race-cross-core): all write the same\n"
                             "}\n"
                             "int main() {\n"
                             "  int *x;\n"
                             "  aclrtSetDevice(0);\n"
                             "  aclrtMalloc((void **)&x, 64, ACL_MEM_MALLOC_HUGE_FIRST);\n"
                             "  for (int i = 0; i < 2; i++) k<<<2, 0, nullptr>>>(x);\n"
                             "  return aclrtSynchronizeDevice();\n"
                             "}\n");
    scratch_file("known list", "false-sharing host.asc:3 all write the same\n");
    Run run = must(0, "ascsim run host.asc --suppress 'known list' --json -");
    assert_lacks(run.err, "error");
    assert_json(json_of(run.out), "suppressed.0.reason", "all write the same");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, severity_decides_the_status, 0, COUNT_OF(levels));
    tcase_add_test(cases, a_rule_that_is_off_is_still_counted);
    tcase_add_loop_test(cases, a_comment_on_either_line_suppresses_with_a_reason, 0,
                        COUNT_OF(comments));
    tcase_add_test(cases, a_comment_with_no_reason_is_pointed_out);
    tcase_add_loop_test(cases, a_file_suppresses_by_place_wherever_ascsim_runs, 0, COUNT_OF(files));
    tcase_add_loop_test(cases, a_bad_suppression_is_named, 0, COUNT_OF(bad_files));
    tcase_add_test(cases, a_finding_with_no_place_is_named_by_a_star);
    tcase_add_loop_test(cases, a_launch_that_does_not_finish_is_never_clean, 0,
                        COUNT_OF(silencers));
    tcase_add_test(cases, the_policy_holds_for_a_host_program_and_for_its_callers_lines);
}

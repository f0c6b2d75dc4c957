/* Builds that were written for the vendor's compiler and its CMake packages. */
#include "tests/support/user.h"

#include "base/file.h"

#define RIGHT "4096 of 4096 products are right"

static const char *home(void)
{
    return path_resolved(pool, BUILD_DIR);
}

/* Runs a line in a shell that has sourced our set_env.sh. */
static Run with_toolkit(int status, const char *line)
{
    scratch_file("line.sh", line);
    return must(status, "env -u MAKEFLAGS bash -c '. \"$0\" && . ./line.sh' '%s/cann/set_env.sh'",
                home());
}

TEST(a_cmake_project_builds_unchanged_and_checks_its_launches)
{
    must(0, "unset MAKEFLAGS; cmake -S examples/cmake -B b '-DCMAKE_PREFIX_PATH=%s' && make -C b",
         home());
    Run run = must(0, "b/scale");
    ck_assert_str_eq(run.out, RIGHT " on Ascend910B1\n");
    assert_contains(run.err, "ascsim: clean\n");

    must(0, "unset MAKEFLAGS; cmake b -DRACY=ON && make -C b");
    run = must(1, "ASCSIM_OPTIONS='--chip 910B4 --json r.json --trace t.json' b/scale");
    assert_contains(run.out, "on Ascend910B4");
    assert_contains(run.err, "scale.asc:20: error: MTE3 reads tile");
    assert_contains(run.err, "ascsim: 2 errors\n");
    assert_json(json_of(scratch_text("r.json")), "findings.0.rule", "race");
    assert_contains(scratch_text("t.json"), "vmuls");

    must(0, "ASCSIM_OPTIONS='--severity race=warning' b/scale");
    assert_contains(must(2, "ASCSIM_OPTIONS='--blocks 2' b/scale").err, "its own launches");
    assert_contains(must(2, "ASCSIM_OPTIONS='--seed 2' b/scale").err, "its own launches");
    assert_contains(must(2, "ASCSIM_OPTIONS=--redundant-sync b/scale").err, "needs `ascsim run`");
    assert_contains(must(2, "ASCSIM_OPTIONS=--compare b/scale").err, "for --device npu");
}

TEST(an_older_project_gets_launch_functions_and_its_workspace)
{
    with_toolkit(0, "cmake -S tests/compiler/older -B b && make -C b");
    ck_assert_str_eq(must(0, "b/older").out, "0 121 16777216 Ascend910B4\n");
}

TEST(a_macro_for_the_preprocessor_reaches_device_code)
{
    scratch_file("k.asc", "__global__ __vector__ void k(__gm__ int *x) { *x = ONE + TWO; }\n");
    with_toolkit(0, "bisheng --npu-arch=dav-2201 -Wp,-DONE=1 -Wp,-UX,-DTWO=2 -c k.asc");
}

TEST(objects_archives_and_rules_for_make)
{
    must(0, "cp -R examples/cmake/ 'a b'");
    scratch_file("options", "--npu-arch=dav-3510 -mllvm -cce-aicore-addr-transform -O2 -Werror");
    Run run = with_toolkit(0, "bisheng @options -c 'a b/scale.asc' -MD -MP &&"
                              "ccec @options -lib -o libscale.a scale.o &&"
                              "bisheng 'a b/main.cpp' -L. -lscale -lruntime -o app");
    ck_assert_str_eq(run.err, "");
    assert_contains(must(0, "./app").out, RIGHT " on Ascend950");
    const char *rule = scratch_text("scale.d");
    ck_assert(starts_with(rule, "scale.o: \\\n"));
    assert_contains(rule, "\na\\ b/scale.h:\n");
    assert_contains(rule, "/kernel_operator.h");
}

TEST(device_functions_are_linked_across_sources)
{
    scratch_file("twice.asc", "__aicore__ int twice(int x) { return 2 * x; }\n");
    scratch_file("main.asc",
                 "#include \"acl/acl.h\"\n"
                 "__aicore__ int twice(int x);\n"
                 "__global__ __vector__ void put(int *x, int n) { *x = twice(n); }\n"
                 "int main() {\n"
                 "    int *x, y = 0; aclrtSetDevice(0);\n"
                 "    aclrtMalloc((void **)&x, 4, ACL_MEM_MALLOC_HUGE_FIRST);\n"
                 "    put<<<1, 0, nullptr>>>(x, 21);\n"
                 "    aclrtMemcpy(&y, 4, x, 4, ACL_MEMCPY_DEVICE_TO_HOST); return y; }\n");
    with_toolkit(0, "bisheng --npu-arch=dav-2201 -dc main.asc twice.asc && ar rc twice.a twice.o &&"
                    "bisheng main.o twice.a -o linked && bisheng main.o -o alone");
    must(42, "./linked");
    assert_contains(must(3, "./alone").err, "twice");
    assert_contains(must(4, "ascsim run main.asc twice.asc").err, "failed with status 42");
}

static const struct {
    const char *options, *listed;
} settings[] = {
    {"--npu-arch=dav-2201", ".kind aiv\n.auto_sync on\n.dcache_flush on"},
    {"--cce-aicore-arch=dav-c220-cube --cce-auto-sync=off", ".kind aic\n.auto_sync off"},
    {"--cce-aicore-arch=dav-c220 --cce-no-dcache-flush",
     ".kind mix_1_2\n.auto_sync on\n.dcache_flush off"},
};

TEST(options_settle_a_kernels_kind_and_sync)
{
    scratch_file("k.cpp", "__global__ __aicore__ void k() {}\n");
    with_toolkit(0, format(pool, "ccec -xcce %s --cce-aicore-only -c k.cpp", settings[_i].options));
    assert_contains(must(0, "ascsim dis k.o").out, settings[_i].listed);
}

static const struct {
    const char *words;
    int status;
    const char *message;
} refusals[] = {
    {"--npu-arch=dav-2002 k.asc", 3, "ascsim has dav-2201"},
    {"--npu-arch=2201 k.asc", 2, "ascsim has dav-2201"},
    {"--npu-soc=Ascend310P1 k.asc", 3, "Atlas A2"},
    {"--enable-simt k.asc", 3, "does not support --enable-simt"},
    {"--cce-auto-sync=maybe k.asc", 2, "on or off"},
    {"-E k.asc", 3, "not supported for Ascend C"},
    {"-c k.asc -o k.asc", 2, "would be overwritten"},
    {"-c k.asc k.asc -o k.o", 2, "several"},
    {"-c absent.asc", 2, "absent.asc: cannot read"},
    {"k.asc -o", 2, "-o needs a value"},
    {"@loop", 2, "nested too deeply"},
    {"-c k.asc --cce-new-idea", 2, "--cce-new-idea is not known"},
    {"-c k.asc", 2, "k.asc:1:9: error"},
};

TEST(bad_requests_are_refused)
{
    scratch_file("k.asc", "int x = y;\n");
    scratch_file("loop", "@loop");
    Run run = with_toolkit(refusals[_i].status, format(pool, "bisheng %s", refusals[_i].words));
    assert_contains(run.err, refusals[_i].message);
}

TEST(host_headers_and_libraries_serve_another_compiler)
{
    Run run = with_toolkit(0, "g++ tests/compiler/host_headers.cpp -I$ASCEND_HOME_PATH/include "
                              "-L$ASCEND_HOME_PATH/lib64 -lascendcl -lc_sec && ./a.out");
    ck_assert_str_eq(run.out, "done\n");
}

TEST(the_vendors_include_paths_give_way_to_the_users)
{
    must(0, "mkdir own && echo 'constexpr int OWN = 1;' >own/kernel_utils.h");
    scratch_file("k.cpp", "#include \"lib/math/sin.h\"\n#include \"kernel_utils.h\"\n"
                          "__global__ __vector__ void k() { AscendC::GetBlockIdx() + OWN; }\n");
    must(0, "ascsim run k.cpp -I own");
}

TEST(kernels_are_compiled_at_run_time_and_captured_in_graphs)
{
    Run run = must(1, "ascsim run tests/compiler/run_time.cpp");
    ck_assert_msg(starts_with(run.out, "0 0\n3 0\n11 2\n[ASSERT]"), "%s", run.out);
    assert_contains(run.err, "sums:7: error: assertion failed");
    assert_contains(run.err, "7 |   __global__ __vector__ void fails()");
    assert_json(json_of(scratch_text("graph.json")), "#", "3");
}

#define LIBRARIES "ascsim run tests/compiler/libraries.asc -I tests/compiler/include --kernel "

TEST(a_finding_in_a_template_library_leads_with_the_users_line)
{
    Run run = must(1, LIBRARIES "tiles");
    assert_contains(run.err, "libraries.asc:7: error: MTE3 reads");
    assert_contains(run.err, "line 6 does that at tests/compiler/include/pto/tiles.h:4: copy_gm");
    run = must(1, LIBRARIES "block");
    assert_contains(run.err, "libraries.asc:12: error: MTE3 reads");
    assert_contains(run.err, "catlass/block.h\n    4 |   copy_gm_to_ubuf(");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, a_cmake_project_builds_unchanged_and_checks_its_launches);
    tcase_add_test(cases, an_older_project_gets_launch_functions_and_its_workspace);
    tcase_add_test(cases, a_macro_for_the_preprocessor_reaches_device_code);
    tcase_add_test(cases, objects_archives_and_rules_for_make);
    tcase_add_test(cases, device_functions_are_linked_across_sources);
    tcase_add_loop_test(cases, options_settle_a_kernels_kind_and_sync, 0, COUNT_OF(settings));
    tcase_add_loop_test(cases, bad_requests_are_refused, 0, COUNT_OF(refusals));
    tcase_add_test(cases, host_headers_and_libraries_serve_another_compiler);
    tcase_add_test(cases, the_vendors_include_paths_give_way_to_the_users);
    tcase_add_test(cases, kernels_are_compiled_at_run_time_and_captured_in_graphs);
    tcase_add_test(cases, a_finding_in_a_template_library_leads_with_the_users_line);
}

/* Ascend C programs with a host main, run as a user runs them. */
#include "tests/support/test.h"

/* Each program compares its kernels with the same functions compiled for the host. */
static const struct {
    const char *path, *verdict;
} oracles[] = {
    {"tests/lowering/arithmetic.asc", "17 cases, 0 wrong\n"},
    {"tests/lowering/control.asc", "9 cases, 0 wrong\n"},
};

TEST(scalar_code_agrees_with_the_host)
{
    Run run = ASCSIM("run", oracles[_i].path);
    assert_status(run, 0);
    ck_assert_str_eq(run.out, oracles[_i].verdict);
}

TEST(arguments_variables_and_memories_are_reached)
{
    Run run = ASCSIM("run", "tests/lowering/memory.asc");
    assert_status(run, 0);
    ck_assert_str_eq(run.out, "41 205 10 20 200 77 205 300\n"
                              "41 205 10 21 200 77 205 300\n");
}

TEST(whatever_follows_a_body_in_a_macro_keeps_its_own)
{
    const char *source = scratch_file(
        "k.asc", "#include <cstdio>\n#define BODY { return 0; }\n"
                 "struct K {\n__aicore__ int f() BODY\n~K() { printf(\"end\"); }\n};\n"
                 "__aicore__ inline int g() BODY\n[[nodiscard]] int two() { return 2; }\n"
                 "__global__ __vector__ void k() {}\n"
                 "#include <acl/acl.h>\nint main() { aclInit(nullptr); aclrtSetDevice(0);\n"
                 "K a; k<<<1, nullptr, nullptr>>>(); printf(\"%d \", two()); }\n");
    Run run = ASCSIM("run", source);
    assert_status(run, 0);
    ck_assert_str_eq(run.out, "2 end");
}

TEST(the_host_ignores_the_bodies_of_device_functions)
{
    Run run = ASCSIM("run", "tests/lowering/bodies.asc");
    assert_status(run, 0);
    ck_assert_str_eq(run.out, "16 8 4321");
    assert_lacks(run.err, "warning");
}

TEST(the_runtime_answers_as_documented)
{
    const char *path = "tests/lowering/runtime.asc";
    Run run =
        ASCSIM("run", path, "--chip", "910B4", "-l", "ascendcl", "-l", "m", "--", "an argument");
    ck_assert_str_eq(run.out, "Ascend910B4 20 40 196608\nan argument\n");
    assert_status(run, 0);
    assert_contains(run.err, "aclrtMemcpy returns 107000: 8 bytes do not fit in 4");
}

TEST(a_launch_that_does_not_finish_fails_the_next_synchronisation)
{
    Run run = ASCSIM("run", "tests/lowering/endings.asc");
    assert_status(run, 1);
    ck_assert_str_eq(run.out, "0 507034 507014 507048 507035\n");
    assert_contains(run.err, "endings.asc:8");
}

TEST(a_division_by_zero_counts_only_if_its_result_is_used)
{
    const char *path = scratch_file(
        "rest.asc", "__global__ __vector__ void k(int *x, int n, int at, int divisor) {\n"
                    "    int rest = n % divisor;\n"
                    "    for (int i = 0; i < n; i++)\n"
                    "        if (i == at) x[i] = rest + (x[0] ? rest : 1);\n"
                    "}\n");
    const char *x = "x=s32[8]", *zero = "divisor=0";
    assert_status(ASCSIM("run", path, "--arg", x, "--arg=n=8", "--arg=at=9", "--arg", zero), 0);
    Run run = ASCSIM("run", path, "--arg", x, "--arg=n=8", "--arg=at=7", "--arg", zero);
    assert_contains(run.err, "rest.asc:2: error: integer division by zero");
}

#define HOST_PARTS "#include \"acl/acl.h\"\n#include <stdio.h>\n"

/* The host file is plain C++, so it may have a `half` of its own. */
TEST(sources_link_and_static_kernels_stay_apart)
{
    const char *kernel = "static __global__ __vector__ void put(int *x) { x[%d] = %d; }\n"
                         "void launch%d(int *x) { put<<<1, 0, nullptr>>>(x); }\n";
    const char *first = scratch_file("first.asc", format(pool, kernel, 0, 11, 0));
    const char *second = scratch_file("第二 个.cpp", format(pool, kernel, 1, 22, 1));
    const char *host =
        scratch_file("main.cpp", HOST_PARTS
                     "struct half {};\n"
                     "void launch0(int *), launch1(int *);\n"
                     "int main() {\n"
                     "  int *x, got[2];\n"
                     "  aclrtSetDevice(0);\n"
                     "  aclrtMalloc((void **)&x, sizeof got, ACL_MEM_MALLOC_HUGE_FIRST);\n"
                     "  launch0(x), launch1(x), aclrtSynchronizeDevice();\n"
                     "  aclrtMemcpy(got, sizeof got, x, sizeof got, ACL_MEMCPY_DEVICE_TO_HOST);\n"
                     "  printf(\"%d %d\", got[0], got[1]);\n"
                     "}\n");
    Run run = ASCSIM("run", host, first, second);
    assert_status(run, 0);
    ck_assert_str_eq(run.out, "11 22");
}

TEST(a_launch_that_cannot_run_leaves_no_verdict)
{
    const char *path =
        scratch_file("refused.asc", HOST_PARTS "__global__ __vector__ void k() {}\n"
                                               "#ifndef __NPU_ARCH__\n"
                                               "__global__ __vector__ void hidden() {}\n"
                                               "int main() {\n"
                                               "  aclrtSetDevice(0);\n"
                                               "  k<<<1, 0, nullptr>>>();\n"
                                               "  k<<<0, 0, nullptr>>>();\n"
                                               "  printf(\"%d \", aclrtSynchronizeDevice());\n"
                                               "  hidden<<<1, 0, nullptr>>>();\n"
                                               "  printf(\"%d\", aclrtSynchronizeDevice());\n"
                                               "  k<<<1, 0, (void *)8>>>();\n"
                                               "}\n"
                                               "#endif\n");
    Run run = ASCSIM("run", path);
    assert_status(run, 3);
    ck_assert_str_eq(run.out, "107000 507027");
    assert_contains(run.err, "its stream was never created");
}

TEST(a_link_error_names_the_symbol)
{
    Run run =
        ASCSIM("run", scratch_file("lacking.cpp", "void absent();\nint main() { absent(); }\n"));
    assert_status(run, 2);
    assert_contains(run.err, "absent()");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, scalar_code_agrees_with_the_host, 0, COUNT_OF(oracles));
    tcase_add_test(cases, arguments_variables_and_memories_are_reached);
    tcase_add_test(cases, whatever_follows_a_body_in_a_macro_keeps_its_own);
    tcase_add_test(cases, the_host_ignores_the_bodies_of_device_functions);
    tcase_add_test(cases, the_runtime_answers_as_documented);
    tcase_add_test(cases, a_launch_that_does_not_finish_fails_the_next_synchronisation);
    tcase_add_test(cases, a_division_by_zero_counts_only_if_its_result_is_used);
    tcase_add_test(cases, sources_link_and_static_kernels_stay_apart);
    tcase_add_test(cases, a_launch_that_cannot_run_leaves_no_verdict);
    tcase_add_test(cases, a_link_error_names_the_symbol);
}

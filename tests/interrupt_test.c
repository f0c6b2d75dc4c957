/* A long launch shows its progress, and Ctrl-C gives an account of it. */
#include "tests/support/user.h"

/* A job in the background ignores it, and so would ascsim. */
#define HEED_SIGINT "signal.signal(signal.SIGINT, signal.SIG_DFL)\n"

#define ENDLESS RACY_KERNEL "    wait_flag MTE3, V\nagain:\n    jmp again\n"

/* The saved launch shows that compiling is over. */
static Run interrupt(int status, const char *words)
{
    scratch_file("interrupt.py", "import glob, signal, subprocess, sys, time\n" HEED_SIGINT
                                 "run = subprocess.Popen(sys.argv[1:])\n"
                                 "while not glob.glob('saved/*.bin') and run.poll() is None:\n"
                                 "    time.sleep(0.05)\n"
                                 "time.sleep(0.5)\n"
                                 "run.send_signal(signal.SIGINT)\n"
                                 "sys.exit(run.wait())\n");
    return must(status,
                "/usr/bin/python3 interrupt.py ascsim run %s --save saved --json - "
                "--max-instructions 1000000000000",
                words);
}

TEST(an_interrupt_shows_each_pipe_and_the_findings_so_far)
{
    scratch_file("k.s", ENDLESS);
    Run run = interrupt(1, "k.s");
    assert_contains(run.err, "k.s:5: error: V reads a");
    assert_contains(run.err, "k was interrupted with 0 of its 1 blocks done\n  aiv0:\n"
                             "    S    is at jmp, k.s:8\n    V    waits at wait_flag, k.s:6\n"
                             "    MTE2 has done copy_gm_to_ubuf, k.s:4\n");
    assert_json(json_of(run.out), "launches.0.ending", "incomplete");
}

TEST(it_ends_a_host_program_too_and_is_never_clean)
{
    scratch_file("k.asc", "#include \"acl/acl.h\"\n#include <cstdio>\n"
                          "__global__ __vector__ void spin() { for (;;) pipe_barrier(PIPE_ALL); }\n"
                          "int main() { aclInit(nullptr); aclrtSetDevice(0); spin<<<1, nullptr, "
                          "nullptr>>>(); puts(\"went on\"); }\n");
    Run run = interrupt(3, "k.asc");
    assert_contains(run.err, "spin was interrupted");
    assert_contains(run.err, "k.asc:3");
    assert_lacks(run.err, "went on\n");
}

TEST(progress_goes_to_a_terminal_only)
{
    scratch_file("k.s", ".code aiv\nagain:\n    jmp again\n");
    scratch_file("terminal.py", "import os, pty, signal, subprocess, sys\n"
                                "ours, theirs = pty.openpty()\n" HEED_SIGINT
                                "run = subprocess.Popen(sys.argv[1:], stderr=theirs)\n"
                                "print(os.read(ours, 200).decode())\n"
                                "run.send_signal(signal.SIGINT)\n"
                                "sys.exit(run.wait())\n");
    assert_contains(
        must(3, "/usr/bin/python3 terminal.py ascsim run k.s --max-instructions 1000000000000").out,
        "k: 0 of 1 blocks");
    assert_lacks(must(3, "ascsim run k.s --max-instructions 100000").err, "\r");
}

TEST(it_ends_the_cases_of_an_operator_too)
{
    must(0, "cp -r examples/operator/. op && "
            "sed -i 's/GET_TILING_DATA(/for (;;) pipe_barrier(PIPE_ALL); &/' "
            "op/op_kernel/scaled_add.cpp");
    assert_json(json_of(interrupt(3, "op op/cases.json").out), "launches.#", "1");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, an_interrupt_shows_each_pipe_and_the_findings_so_far);
    tcase_add_test(cases, it_ends_a_host_program_too_and_is_never_clean);
    tcase_add_test(cases, progress_goes_to_a_terminal_only);
    tcase_add_test(cases, it_ends_the_cases_of_an_operator_too);
}

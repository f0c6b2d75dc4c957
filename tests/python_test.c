/* What the Python languages share: running a script, its tensors, its errors and its reports. The
 * scripts in tests/python/ write their tile IR by hand. */
#include "tests/support/user.h"

/* The scripts assert for themselves, and have wrong launches among their cases. */
static void assert_done(Run run)
{
    const char *traceback = strstr(run.err, "Traceback");
    ck_assert_msg(strcmp(run.out, "done\n") == 0, "%.3000s", traceback ? traceback : run.err);
}

TEST(arrays_reach_a_kernel_with_their_bounds_aliases_and_history)
{
    Run run = must_run_python(1, "tests/python/memory.py --quiet");
    assert_done(run);
}

TEST(pytorch_has_an_npu_device)
{
    Run run = must_run_python(1, "tests/python/device.py --quiet");
    assert_done(run);
    assert_contains(run.err, "ascsim: 1 error");
}

static const struct {
    const char *words;
    int status;
    const char *out, *err;
} endings[] = {
    {"-- a2 try-reject", 0, "n is 7\ncaught\n", "ascsim: clean"},
    {"-- a2 950 family", 0, "n is 7\nn is 7\n950\n", "put on 950PR_"},
    {"-- race", 1, "", "racy.tile:5: error: MTE3 reads u"},
    {"-- reject", 2, "",
     "tests/python/steps.py:25: error: no good\n   25 |   raise errors.CompileError"},
    {"--chip a3 -- family", 2, "", "steps.py:29: error: this language needs a chip of the 950"},
    {"--chip 950 -- a2", 2, "", "put needs a chip of the a2 family"},
    {"-- no_such_module", 2, "", "/usr/bin/python3 has no module named no_such_module"},
    {"--python no-such-python", 2, "", "cannot find the Python interpreter no-such-python"},
    {"--its-own-flag", 2, "", "has no option --its-own-flag"},
    {"-D N=1", 2, "", "-D N=1: no kernel"},
    {"-- a2 lack", 3, "n is 7\n", "steps.py:27: error: T.magic is not supported\n   27 |"},
    {"-- try-lack a2", 3, "caught\nn is 7\n", "steps.py:27: T.magic is not supported"},
    {"-- ascsim.magic", 3, "", "the module ascsim.magic is not supported"},
    {"", 3, "", "nothing was launched"},
    {"-- a2 crash", 4, "n is 7\n", "ended by signal"},
};

TEST(a_script_ends_with_the_status_of_the_contract)
{
    Run run = must_run_python(endings[_i].status, "tests/python/steps.py %s", endings[_i].words);
    ck_assert_str_eq(run.out, endings[_i].out);
    assert_contains(run.err, endings[_i].err);
    assert_lacks(run.err, "Traceback");
}

TEST(a_script_that_fails_shows_its_own_traceback)
{
    scratch_file("fails.py", "def f():\n    assert 1 == 2\nf()\n");
    const char *err = must_run_python(4, "fails.py").err;
    assert_contains(err, "Traceback (most recent call last):\n  File \"fails.py\", line 3");
    scratch_file("typo.py", "x = 1\ndef f(:\n");
    assert_contains(must_run_python(2, "typo.py").err, "typo.py:2: error: ");
    scratch_file("gbk.py", "x = 1\n\n# \xba\xcd\n");
    assert_contains(must_run_python(2, "gbk.py").err, "gbk.py:3: error: this is not utf-8; save");
    must_run_python(2, "absent.py");
    must(0, "cp tests/python/steps.py . && ! /usr/bin/python3 steps.py a2");
}

static const struct {
    const char *script;
    int status;
    const char *err;
} slips[] = {
    {"from tilelang.autotuner import AutoTuner", 3,
     "slip.py:1: error: tilelang.autotuner.AutoTuner is not supported"},
    {"from tilelang import carver", 3, "slip.py:1: error: tilelang.carver is not supported"},
    {"import pypto_pro.language as pl\npl.pipeline.magic", 3, "pipeline.magic is not supported"},
    {"from tilelang import ascend\nfrom tilelang.ascend import layout", 3, "nothing was launched"},
    {"import tilelang\ntilelang.jit(outidx=1)(lambda: 0)", 2,
     "slip.py:2: error: TypeError: got an unexpected keyword argument 'outidx'"},
    {"from tbe import tik\ntik.Tik().scalar_abs(1, 2)", 2, "slip.py:2: error: AttributeError"},
};

TEST(a_slip_in_calling_a_language_has_a_line_and_no_traceback)
{
    scratch_file("slip.py", slips[_i].script);
    const char *err = must_run_python(slips[_i].status, "slip.py").err;
    assert_contains(err, slips[_i].err);
    assert_lacks(err, "Traceback");
}

TEST(a_module_is_run_once)
{
    scratch_file("once.py", "print('ran')\n");
    ck_assert_str_eq(must_run_python(3, "-m once").out, "ran\n");
    assert_contains(must_run_python(2, "-m json.absent").err, "has no module named json.absent");
}

TEST(a_script_has_the_reports_of_a_host_program)
{
    Run run =
        must_run_python(1, "tests/python/steps.py --json - --sarif s --junit j --trace t.json "
                           "--save kept --dump-passes passes -- a2 race");
    assert_json(json_of(run.out), "launches.#", "2");
    assert_json(json_of(run.out), "findings.0.launch", "1");
    assert_contains(run.err, "n is 7");
    assert_json(json_of(scratch_text("s")), "runs.0.results.0.ruleId", "race");
    assert_contains(scratch_text("j"), "<failure");
    assert_contains(scratch_text("t.json"), "copy_ubuf_to_gm");
    assert_contains(must(0, "grep -rh '^kernel' passes").out, "racy");
    ck_assert_str_eq(must(0, "ascsim run kept/000-put.bin").out, "n is 7\n");
    assert_contains(must(1, "ascsim run kept/001-racy.bin").err, "[race]");
}

TEST(kernels_of_one_name_are_dumped_apart)
{
    must_run_python(0, "tests/python/steps.py --dump-passes ir -- a2 950");
    must(0, "grep -rq 'family=.a2' ir --include='put.*'");
    must(0, "grep -rq 'family=.950' ir --include='put-2.*'");
}

#define STEPS "import os, sys, time\nsys.path.append('tests/python')\nfrom steps import *\n"

TEST(the_launches_of_every_process_count_and_are_saved)
{
    scratch_file("forks.py", STEPS "step('a2')\n"
                                   "if os.fork() == 0:\n"
                                   "    time.sleep(0.3)\n"
                                   "    step('race')\n"
                                   "    os._exit(0)\n"
                                   "step('950')\n");
    assert_contains(must_run_python(1, "forks.py --save kept").err, "(3 launches)");
    ck_assert_str_eq(must(0, "ls kept | cut -c-3").out, "000\n001\n002\n");
}

TEST(a_process_that_is_left_running_leaves_no_verdict)
{
    scratch_file("stays.py", STEPS "step('a2')\n"
                                   "command = os.getppid()\n"
                                   "if os.fork() == 0:\n"
                                   "    while os.path.exists(f'/proc/{command}'):\n"
                                   "        time.sleep(0.05)\n");
    assert_contains(must_run_python(3, "stays.py").err, "left a process running");
}

TEST(a_kernel_that_is_never_launched_is_named)
{
    scratch_file("idle.py", STEPS "runtime.Kernel(RACY)\nruntime.Kernel(PUT % 'a2')\nstep('a2')\n");
    const char *err = must_run_python(0, "idle.py").err;
    assert_contains(err, "idle.py:4: note: racy was compiled");
    assert_lacks(err, "put was compiled");
}

TEST(the_advice_to_use_a_barrier_mends_the_kernel)
{
    const char *advice = "T.sync_all() in both T.Scope(\"C\") and T.Scope(\"V\")";
    assert_contains(must_run_python(1, "tests/python/barriers.py").err, advice);
    const char *halfway = must_run_python(1, "tests/python/barriers.py -- V").err;
    assert_contains(halfway, "[deadlock]");
    assert_contains(halfway, advice);
    must_run_python(0, "tests/python/barriers.py -- C V");
}

TEST(values_that_one_launch_skipped_cannot_decide_the_next)
{
    const char *words = "tests/python/skipped.py";
    ck_assert_str_eq(must_run_python(0, "%s", words).out, "one");
    assert_contains(must_run_python(3, "%s --no-values", words).err, "--no-values");
}

TEST(an_operator_that_torch_npu_lacks_gives_no_verdict)
{
    scratch_file("lacks.py", "import torch_npu\ntorch_npu.npu_magic()\n");
    assert_contains(must_run_python(3, "lacks.py").err,
                    "lacks.py:2: error: torch_npu.npu_magic is not supported");
    scratch_file("sink.py", "import torch, torch_npu\nx = torch.ones(1, 1, 2, 2)\n"
                            "torch_npu.npu_fusion_attention(x, x, x, 1, 'BNSD', sink=x)\n");
    assert_contains(must_run_python(3, "sink.py").err, "with this sink is not supported");
}

TEST(pytest_fails_each_test_that_has_an_error)
{
    Run run = must(1, "mkdir s ascsim && touch ascsim/__init__.py && cp tests/python/steps.py "
                      "tests/python/suite.py s && ascsim run -m pytest --json r.json -- "
                      "-q --strict-markers s/suite.py");
    assert_contains(run.out, "2 failed, 2 passed");
    assert_contains(run.out, "racy.tile:5: error: MTE3 reads u");
    assert_contains(run.err, "racy.tile:5: error: MTE3 reads u");
    assert_json(json_of(scratch_text("r.json")), "launches.#", "3");
}

#define DEFINED "tests/python/defined.py "
#define COPY DEFINED "--kernel copy --arg 'x=f32[16]:iota' "
#define LAST_EIGHT " --expect 'y=f32[8]:8,9,10,11,12,13,14,15'"

TEST(a_file_that_launches_nothing_runs_from_the_options)
{
    must_run_python(0, COPY "--arg skip=8" LAST_EIGHT " -- ignored");
    must_run_python(1, COPY "-D skip=8 --arg at=0" LAST_EIGHT);
    assert_contains(must_run_python(2, COPY "--arg skp=8").err, "has no parameter skp");
    assert_contains(must_run_python(2, DEFINED).err, "choose one kernel with --kernel: idle copy");
    assert_contains(must_run_python(2, DEFINED "--kernel x").err, "there is no kernel x");
    assert_contains(must_run_python(0, DEFINED "--kernel idle").err, ": 3 blocks");
    must(0, "ascsim build " COPY "-D skip=8 && ascsim run kernel.bin" LAST_EIGHT);
}

TEST(building_a_script_that_launches_keeps_one_launch)
{
    Run run = must(0, "ascsim build " DEFINED "-- first other && "
                      "ascsim run kernel.bin --expect 'y=f32[8]:5'");
    assert_lacks(run.err, "finished");
    must(0, "ascsim build " DEFINED "--kernel second -- first second && "
            "ascsim run kernel.bin --expect 'y=f32[8]:6'");
    assert_contains(must(2, "ascsim build " DEFINED "--kernel third -- first").err,
                    "does not launch third");
    scratch_file("eager.py", "import sys\nsys.path.append('tests/python')\nimport steps\n"
                             "steps.step('a2')\n");
    assert_contains(must(2, "ascsim run eager.py --blocks 2").err, "makes its own launches");
}

TEST(tile_ir_and_scripts_are_inputs_like_any_other)
{
    scratch_file("k.tile", "kernel \"k\"(x, n)\nparam x: GM s32[1]\nparam n: s32\nset x[0] = n\n");
    must(0, "ascsim build k.tile --arg n=5 && ascsim run kernel.bin --expect 'x=s32[1]:5'");
    assert_contains(must(0, "ascsim dis k.tile").out, ".param n");
    assert_contains(must(2, "ascsim run examples/add.s --auto-schedule").err, "Python languages");
    scratch_file(
        "suite.json",
        "[{\"file\": \"k.tile\", \"args\": {\"n\": 3}, \"outputs\": {\"x\": \"s32[1]:3\"}},"
        " {\"file\": \"tests/python/steps.py\", \"options\": \"-- race\","
        " \"expect\": [\"race\"]}]");
    assert_contains(
        must(0, "ASCSIM_PYTHON=none ascsim test suite.json --python /usr/bin/python3").err,
        "2 passed");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, arrays_reach_a_kernel_with_their_bounds_aliases_and_history);
    tcase_add_test(cases, pytorch_has_an_npu_device);
    tcase_add_loop_test(cases, a_script_ends_with_the_status_of_the_contract, 0, COUNT_OF(endings));
    tcase_add_test(cases, a_script_that_fails_shows_its_own_traceback);
    tcase_add_loop_test(cases, a_slip_in_calling_a_language_has_a_line_and_no_traceback, 0,
                        COUNT_OF(slips));
    tcase_add_test(cases, a_module_is_run_once);
    tcase_add_test(cases, kernels_of_one_name_are_dumped_apart);
    tcase_add_test(cases, a_script_has_the_reports_of_a_host_program);
    tcase_add_test(cases, the_launches_of_every_process_count_and_are_saved);
    tcase_add_test(cases, a_process_that_is_left_running_leaves_no_verdict);
    tcase_add_test(cases, a_kernel_that_is_never_launched_is_named);
    tcase_add_test(cases, the_advice_to_use_a_barrier_mends_the_kernel);
    tcase_add_test(cases, values_that_one_launch_skipped_cannot_decide_the_next);
    tcase_add_test(cases, an_operator_that_torch_npu_lacks_gives_no_verdict);
    tcase_add_test(cases, pytest_fails_each_test_that_has_an_error);
    tcase_add_test(cases, a_file_that_launches_nothing_runs_from_the_options);
    tcase_add_test(cases, building_a_script_that_launches_keeps_one_launch);
    tcase_add_test(cases, tile_ir_and_scripts_are_inputs_like_any_other);
}

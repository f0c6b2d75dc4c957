/* The command line of ascsim run and ascsim build: the contract that scripts are written against.
 */
#include "base/file.h"
#include "tests/support/user.h"

#include <stdlib.h>

/* A host program that prints, launches unless IDLE, and returns its argument. */
static const char host_program[] =
    "#include \"acl/acl.h\"\n#include <stdio.h>\n#include <stdlib.h>\n"
    "__global__ __vector__ void put(__gm__ int *x) { *x = 7; }\n"
    "int main(int argc, char **argv) {\n"
    "  int *x;\n"
    "  puts(\"hello\");\n"
    "  aclrtSetDevice(0);\n"
    "  aclrtMalloc((void **)&x, 64, ACL_MEM_MALLOC_HUGE_FIRST);\n"
    "  if (argc > 1) put<<<1, 0, nullptr>>>(x);\n"
    "  aclrtSynchronizeDevice();\n"
    "  return argc > 1 ? atoi(argv[1]) : 0;\n"
    "}\n";

/* keep.s changes nothing, so --out shows what --arg gave. scalars.s stores its arguments. */
static void write_kernels(void)
{
    scratch_file("keep.s", ".param x, ptr\n.code aiv\n");
    scratch_file("scalars.s", ".param out, u64[4]\n.param i, s8\n.param u, u64\n.param h, f16\n"
                              ".param t, struct[8]\n.code aiv\nld %w, %t\nst %i, %out\n"
                              "st %u, %out, 8\nst %h, %out, 16\nst %w, %out, 24\n");
    scratch_file("racy.s", RACY_KERNEL);
    scratch_file("warning.s", WARNING_KERNEL);
    scratch_file("lacking.s", ".code aiv\nunsupported \"Frobnicate\"\n");
    scratch_file("endless.s", ".code aiv\n.while 1\n%i = %i + 1\n.end\n");
    scratch_file("broken.asc", "int broken(;\n");
    scratch_file("host.asc", host_program);
}

static const struct {
    const char *line;
    int status;
    const char *verdict, *message;
} endings[] = {
    {"examples/add.s", 0, "clean", "ascsim: clean"},
    {"warning.s", 0, "clean", "clean, 1 warning"},
    {"racy.s", 1, "errors", "racy.s:5: error: "},
    {"keep.s --arg x=u8[2]:1 --expect x=u8[2]:2", 1, "errors", "[output-mismatch]"},
    {"absent.s", 2, NULL, "absent.s: cannot read: No such file"},
    {"broken.asc", 2, NULL, "broken.asc:1:"},
    {"lacking.s", 3, "incomplete", "Frobnicate"},
    {"endless.s --max-instructions 1000", 3, "incomplete", "no verdict"},
    {"host.asc", 3, "incomplete", "nothing was launched"},
    {"host.asc -- 0", 0, "clean", "hello"},
    {"host.asc -- 9", 4, "clean", "failed with status 9"},
};

TEST(the_status_and_the_verdict_agree_and_json_is_alone_on_standard_output)
{
    write_kernels();
    Run run = must(endings[_i].status, "ascsim run --json - %s", endings[_i].line);
    assert_contains(run.err, endings[_i].message);
    if (endings[_i].verdict)
        assert_json(json_of(run.out), "verdict", endings[_i].verdict);
    else
        ck_assert_str_eq(run.out, "");
}

#define SCALARS "run scalars.s --arg i=1 --arg u=1 --arg h=1 --arg t=u8[8]"

static const struct {
    const char *line, *message;
} misuses[] = {
    {"", "no command"},
    {"walk", "there is no command 'walk'"},
    {"run", "no file"},
    {"run keep.s racy.s", "only a C++ program can be several files"},
    {"run keep.s --block 2", "has no option --block"},
    {"run keep.s --blocks", "needs a value"},
    {"run keep.s --blocks 0", "from 1 to 65535"},
    {"run keep.s --chip 910C9", "unknown chip"},
    {"run keep.s --kernel other", "there is no kernel other; it has keep"},
    {"run keep.s -- 1", "has no main"},
    {"run keep.s --json - --sarif -", "only one report"},
    {"run keep.s --json - --csv -", "only one report"},
    {"run keep.s --json /dev/full", "/dev/full: cannot write: No space"},
    {"run keep.s --json - >/dev/full", "cannot write to standard output"},
    {"run --json keep.s ./keep.s", "would be overwritten"},
    {"build keep.s -o keep.s", "would be overwritten"},
    {"run keep.s --arg x=u8[1] --out x=keep.s", "would be overwritten"},
    {"build keep.s && ascsim dis kernel.bin -o kernel.bin", "would be overwritten"},
    {"build keep.s && ascsim emit kernel.bin -o kernel.bin", "would be overwritten"},
    {"run examples/tilelang_add.py --case small", "--case is for an operator project"},
    {"run keep.s --compare", "are for --device npu"},
    {"isa vadd", "takes no argument"},
    {"build keep.s && ascsim run kernel.bin -D N=1", "already built"},
    {"run examples/suite.json", "unknown kind of file"},
    {"run keep.s --arg x", "expected NAME=VALUE"},
    {"run keep.s --arg y=u8[1]", "has no parameter y; it has x"},
    {"run keep.s --arg 1=u8[1]", "has no parameter 1"},
    {"run keep.s --arg x=5", "expected FILE.npy, or a type and a shape"},
    {"run keep.s --arg x=i32[4]", "cannot be of type i32; give f16"},
    {"run keep.s --expect x=fp16[4]:1", "cannot be of type fp16"},
    {"run keep.s --arg x=f32[]", "a shape is 1 to 8 sizes"},
    {"run keep.s --arg x=f32[4x4]", "a shape ends in ]"},
    {"run keep.s --arg x=f32[4294967296,4294967296]", "at most 256 GiB"},
    {"run keep.s --arg x=f32[4]:zero", "may also be followed by zeros"},
    {"run keep.s --arg x=f32[4]:1,2", "2 values for 4 elements"},
    {"run keep.s --arg x=u8[2]:1,256", "fits in u8"},
    {"run keep.s --arg x=u8[1]:keep.s", "the shape needs 1"},
    {"run racy.s --arg x=f16[128]", "that is f16, and x points to f32"},
    {"run keep.s --expect x=f32[4]", "give the expected values"},
    {"run keep.s --out x=-", "give a file"},
    {"run keep.s --arg x=0 --out x=x.raw", "points to no tensor"},
    {"run scalars.s", "needs a value for i"},
    {SCALARS " --out i=i.npy", "not a pointer"},
    {SCALARS " --arg i=128", "fits in s8"},
    {SCALARS " --arg i=1.5", "not a whole number"},
    {SCALARS " --arg u=-1", "fits in u64"},
    {SCALARS " --arg h=1e5", "fits in f16"},
    {SCALARS " --arg t=u8[4]", "the struct has 8"},
    {SCALARS " --arg t=1,2", "as in u32[2]:1,2"},
};

TEST(bad_usage_is_status_2_and_names_the_cause)
{
    write_kernels();
    assert_contains(must(2, "ascsim %s", misuses[_i].line).err, misuses[_i].message);
}

TEST(help_and_version_go_to_standard_output)
{
    assert_contains(must(0, "ascsim --help").out, "--expect NAME=FILE");
    assert_contains(must(0, "ascsim test --help").out, "--shard I/N");
    ck_assert(starts_with(must(0, "ascsim --version").out, "ascsim "));
}

static const struct {
    const char *arg, *value;
} tensors[] = {
    {"x=f16[2,3]:zeros", "np.zeros((2, 3), 'f2')"},
    {"0=float32[2, 2]:iota", "np.arange(4, dtype='f4').reshape(2, 2)"},
    {"x=s8[3]:-128 , 0X7f, +1", "np.array([-128, 127, 1], 'i1')"},
    {"x=uint64[1]:18446744073709551615", "np.array([2**64 - 1], 'u8')"},
    {"x=f16[3]:0.1", "np.full(3, 0.1, 'f2')"},
    {"x=f32[2]:-inf,1e-3", "np.array([-np.inf, 1e-3], 'f4')"},
    {"x=s32[0]", "np.zeros(0, 'i4')"},
    {"x=s16[4,6]:cube.raw", "cube.reshape(4, 6)"},
    {"x=s16[24]:plain.npy", "cube.ravel()"},
    {"x=plain.npy", "cube"},
    {"x=copy[1].npy", "cube"},
    {"x=fortran.npy", "cube"},
    {"x=big.npy", "cube"},
    {"x=big_fortran.npy", "cube.astype('f8')"},
    {"x=version2.npy", "cube"},
    {"x=version3.npy", "cube"},
    {"x=bool.npy", "(cube > 0).astype('u1')"},
    {"x=single.npy", "np.array([2.5], 'f4')"},
};

#define CUBE "cube = (np.arange(24, dtype='i2') * 300 - 900).reshape(2, 3, 4)\n"

TEST(every_form_of_tensor_arrives_as_numpy_has_it)
{
    write_kernels();
    numpy(CUBE "cube.tofile('cube.raw')\n"
               "np.save('plain', cube)\n"
               "np.save('copy[1]', cube)\n"
               "np.save('fortran', np.asfortranarray(cube))\n"
               "np.save('big', cube.astype('>i2'))\n"
               "np.save('big_fortran', np.asfortranarray(cube.astype('>f8')))\n"
               "np.save('bool', cube > 0)\n"
               "np.save('single', np.float32(2.5))\n"
               "for v in 2, 3:\n"
               "    with open(f'version{v}.npy', 'wb') as f:\n"
               "        np.lib.format.write_array(f, cube, (v, 0))");
    Text checks = {.pool = pool};
    text_puts(&checks,
              CUBE "def check(name, want):\n"
                   "    got = np.load(name + '.npy')\n"
                   "    assert got.dtype == want.dtype and np.array_equal(got, want), name\n"
                   "    assert open(name + '.raw', 'rb').read() == want.tobytes(), name\n");
    for (size_t i = 0; i < COUNT_OF(tensors); i++) {
        must(0, "ascsim run keep.s --arg '%s' --out x=%zu.npy --out 0=%zu.raw", tensors[i].arg, i,
             i);
        text_printf(&checks, "check('%zu', %s)\n", i, tensors[i].value);
    }
    numpy(checks.at);
}

TEST(a_npy_file_that_does_not_fit_is_refused)
{
    write_kernels();
    numpy("np.save('ints', np.arange(4, dtype='i4'))\n"
          "np.save('complex', np.zeros(4, 'c8'))\n"
          "np.save('records', np.zeros(4, 'i4,f4'))");
    assert_contains(must(2, "ascsim run keep.s --arg x=f32[4]:ints.npy").err, "holds s32, not f32");
    assert_contains(must(2, "ascsim run keep.s --arg x=complex.npy").err, "dtype '<c8'");
    assert_contains(must(2, "ascsim run keep.s --arg x=records.npy").err, "not a plain integer");
    Bytes whole = file_read(pool, scratch_path("ints.npy"));
    for (size_t size = 0; size < whole.len; size += 11) {
        file_write(scratch_path("cut.npy"), (Bytes){whole.at, size});
        assert_contains(must(2, "ascsim run keep.s --arg x=cut.npy").err, "cut.npy: ");
    }
}

TEST(scalars_and_structs_arrive)
{
    write_kernels();
    scratch_file("t.raw", "12345678");
    must(
        0,
        "ascsim run scalars.s --arg i=-2 --arg 2=0xffffffffffffffff --arg h=1.5 --arg t=u32[2]:1,2 "
        "--expect out=u64[4]:0xfe,0xffffffffffffffff,0x3e00,0x200000001");
    must(0, "ascsim run scalars.s --arg i=true --arg u=010 --arg h=-1 --arg t=t.raw "
            "--expect out=u64[4]:1,10,0xbc00,0x3837363534333231");
}

TEST(random_tensors_follow_the_seed_and_nothing_else)
{
    must(0, "ascsim run examples/add.s --out x=a.raw --out y=y.raw && "
            "ascsim run examples/add.s --arg y=f32[32768]:1 --arg x=f32[32768] --out x=b.raw && "
            "ascsim run examples/add.s --seed 1 --out x=c.raw");
    must(0, "cmp a.raw b.raw && ! cmp a.raw c.raw && ! cmp a.raw y.raw");
}

TEST(memory_may_be_undefined_or_of_no_size)
{
    assert_contains(must(1, "ascsim run examples/add.s --arg x=f32[32768]:undef").err,
                    "[uninitialized-read]");
    assert_contains(must(1, "ascsim run examples/add.s --arg x=f32[32767]").err, "[out-of-bounds]");
    scratch_file("far.s", ".param x, ptr\n.code aiv\nld %v, %x, 100000000\n");
    assert_contains(must(0, "ascsim run far.s").err, "[bounds-unchecked]");
}

static const struct {
    const char *actual, *expected, *message; /* no message if they match */
} comparisons[] = {
    {"f32[2]:1,100", "f32[2]:1.000015,100.0009", NULL},
    {"f32[2]:1,100", "f32[2]:1,100.002", "1 of the 2 elements of x differ"},
    {"f16[1]:1", "f16[1]:1.001", NULL},
    {"f16[1]:1", "f16[1]:1.001 --rtol 0 --atol 0", "x[0] is 1, not 1.00097656"},
    {"f32[1]:100", "f32[1]:110 --rtol 0.1", NULL},
    {"f32[1]:110", "f32[1]:99 --rtol 0.1", "is 110, not 99"},
    {"s32[1]:5", "s32[1]:7 --atol 2", NULL},
    {"f32[3]:nan,inf,0", "f32[3]:nan,inf,-0", NULL},
    {"f32[1]:nan", "f32[1]:1 --atol 1e30", "is nan, not 1"},
    {"f32[1]:1", "f32[1]:inf --rtol 1", "is 1, not inf"},
    {"f16[2]:0.1,3", "f64[2]:0.1,3", NULL},
    {"s16[2,3]:iota", "s16[6]:0,1,2,3,4,-5", "x[1,2] is 5, not -5"},
    {"s64[1]:9007199254740993", "u64[1]:9007199254740992", "is 9007199254740993, not"},
    {"bf16[1]:1", "u16[1]:0x3f80", NULL},
    {"u8[2]:0,0x3c", "f16[1]:1", NULL},
    {"f16[1]:1", "u8[2]:0,0x3c", NULL},
    {"f32[2]:0", "f32[3]:zeros", "x has 2 elements of f32, and 3 were expected"},
    {"u16[2]:0x6261", "abab.raw", NULL},
    {"u16[2]:0x6161", "abab.raw", "2 of the 2 elements"},
};

TEST(expect_compares_within_the_tolerances)
{
    write_kernels();
    scratch_file("abab.raw", "abab");
    const char *message = comparisons[_i].message;
    Run run = must(message != NULL, "ascsim run keep.s --arg x=%s --expect x=%s",
                   comparisons[_i].actual, comparisons[_i].expected);
    assert_contains(run.err, message ? message : "clean");
}

TEST(the_assembly_examples_agree_with_numpy)
{
    numpy("r = np.random.default_rng(1)\n"
          "x, y = r.standard_normal((2, 32768), 'f4')\n"
          "a, b = r.standard_normal((256, 256)).astype('f2'), r.standard_normal((256, "
          "512)).astype('f2')\n"
          "for name, value in dict(x=x, y=y, z=x + y, a=a, b=b, c=a.astype('f8') @ b).items():\n"
          "    np.save(name, value)");
    must(
        0,
        "ascsim run examples/add.s --arg x=x.npy --arg y=y.npy --expect z=z.npy --rtol 0 --atol 0");
    must(1, "ascsim run examples/add.s --arg x=x.npy --arg y=x.npy --expect z=z.npy");
    must(0, "ascsim run examples/matmul.s --arg a=a.npy --arg b=b.npy --expect c=c.npy --out "
            "c=got.npy");
    numpy("got = np.load('got.npy')\n"
          "assert got.shape == (256, 512) and np.allclose(got, np.load('c.npy'), 1e-3, 1e-3)");
}

TEST(json_has_the_fields_of_the_contract)
{
    write_kernels();
    ck_assert_str_eq(must(1, "ascsim run racy.s --blocks 3 --json r.json").out, "");
    const json_t *report = json_of(scratch_text("r.json"));
    static const char *const fields[][2] = {
        {"schema", "1"},
        {"launches.#", "1"},
        {"launches.0.kernel", "racy"},
        {"launches.0.chip", "910B1"},
        {"launches.0.blocks", "3"},
        {"launches.0.instructions", "9"},
        {"launches.0.busy_us.aic", "{}"},
        {"findings.#", "1"},
        {"findings.0.rule", "race"},
        {"findings.0.severity", "error"},
        {"findings.0.count", "3"},
        {"findings.0.launch", "0"},
        {"findings.0.hazard", "RAW"},
        {"findings.0.memory", "UB"},
        {"findings.0.buffer", "a"},
        {"findings.0.sites.0.file", "racy.s"},
        {"findings.0.sites.0.line", "4"},
        {"findings.0.sites.0.core", "aiv0"},
        {"findings.0.sites.0.pipe", "MTE2"},
        {"findings.0.sites.0.access", "write"},
        {"findings.0.sites.1.line", "5"},
        {"findings.0.sites.1.pipe", "V"},
        {"findings.0.sites.1.access", "read"},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        assert_json(report, fields[i][0], fields[i][1]);
    static const char *const positive[] = {"cycles", "time_us", "busy_us.aiv.V",
                                           "busy_us.aiv.MTE2"};
    for (size_t i = 0; i < COUNT_OF(positive); i++)
        ck_assert(strtod(json_at(report, format(pool, "launches.0.%s", positive[i])), NULL) > 0);
    assert_contains(json_at(report, "findings.0.message"), "V reads a");
    assert_contains(json_at(report, "findings.0.advice"), "MTE2, V");
}

TEST(a_report_to_dev_stdout_adds_to_a_log)
{
    must(0, "echo before >log && ascsim run examples/add.s --json /dev/stdout >>log");
    ck_assert(starts_with(scratch_text("log"), "before\n{"));
}

TEST(build_stores_the_launch_and_options_override_it)
{
    must(0, "ascsim build examples/add.s --blocks 2 --chip 910B3 --arg x=f32[32768]:1 "
            "--arg y=f32[32768]:2 -o k.bin");
    const json_t *report = json_of(must(0, "ascsim run k.bin --json -").out);
    assert_json(report, "launches.0.blocks", "2");
    assert_json(report, "launches.0.chip", "910B3");
    must(0, "ascsim build k.bin --blocks 8 -o k.bin && ascsim run k.bin --expect z=f32[32768]:3");
    must(0, "ascsim run k.bin --arg y=f32[32768]:4 --expect z=f32[32768]:5");
}

TEST(a_saved_launch_replays_with_no_compiler)
{
    ck_assert_str_eq(
        must(0, "ascsim run examples/add_queue.asc --chip a3 --save a/b --json r.json").out,
        "16384 of 16384 sums are right\n");
    Run replay =
        must(0, "env PATH= \"$(command -v ascsim)\" run a/b/000-add.bin --out z=z.npy --json -");
    assert_json(json_of(replay.out), "launches",
                json_at(json_of(scratch_text("r.json")), "launches"));
    numpy("i = np.arange(16384)\nassert np.array_equal(np.load('z.npy'), i % 1000 + i % 37)");
}

TEST(a_saved_launch_keeps_its_findings_and_its_made_up_memory)
{
    scratch_file("k.s", ".param x, ptr\n.param y, u64[1]\n.param u, u64*\n.code aiv\n"
                        "ld %v, %x, 800\nst %v, %y\nld %v, %u\n.if %v\ndsb\n.end\n");
    Run first = must(1, "ascsim run k.s --seed 3 --arg u=u64[1]:undef --save . --out y=a.raw");
    assert_contains(first.err, "[uninitialized-read]");
    ck_assert_str_eq(must(1, "ascsim run 000-k.bin --out y=b.raw").err, first.err);
    must(0, "cmp a.raw b.raw");
}

TEST(shuffling_changes_the_values_of_a_racy_kernel_only)
{
    must(0, "ascsim run examples/add.s --out z=z.npy");
    unsigned changed = 0;
    for (int seed = 0; seed < 4; seed++) {
        must(0, "ascsim run examples/add.s --shuffle %d --expect z=z.npy --rtol 0 --atol 0", seed);
        Run racy = must(1, "ascsim run examples/add.s -D RACY --shuffle %d --expect z=z.npy", seed);
        changed += strstr(racy.err, "[output-mismatch]") != NULL;
    }
    ck_assert_uint_gt(changed, 0);
}

static const char *const chips[][2] = {
    {"a2", "910B1"},    {"A2", "910B1"},          {"Ascend910B4", "910B4"},
    {"910b3", "910B3"}, {"ASCENDa3", "910_9391"}, {"ascend910_9382", "910_9382"},
};

TEST(a_kernel_selects_its_family_unless_the_chip_is_given)
{
    scratch_file("950.s", ".family 950\n.code aiv\n    pipe_barrier ALL\n");
    assert_contains(must(0, "ascsim run 950.s").err, " on 950PR_");
    assert_contains(must(2, "ascsim run 950.s --chip a3").err, "needs a chip of the 950 family");
    must(2, "ascsim build 950.s --chip a2 -o k.bin");
    must(2, "ascsim run examples/add.s --chip 950");
}

TEST(a_chip_may_be_spelt_in_any_way)
{
    Run run = must(0, "ascsim run examples/add.s --chip=%s --json -", chips[_i][0]);
    assert_json(json_of(run.out), "launches.0.chip", chips[_i][1]);
}

TEST(auto_sync_is_off_for_assembly_and_on_for_ascend_c)
{
    scratch_file("k.s", ".buffer a, UB, 256\n.code aiv\nvector_dup.f32 a, 1\nvabs.f32 a, a\n");
    assert_contains(must(1, "ascsim run k.s").err, "[race-in-pipe]");
    must(0, "ascsim run k.s --auto-sync on");
    scratch_file("k.asc", "#include \"kernel_operator.h\"\nusing namespace AscendC;\n"
                          "__global__ __vector__ void k() {\n"
                          "  LocalMemAllocator<Hardware::UB> ub;\n"
                          "  LocalTensor<float> a = ub.Alloc<float>(64);\n"
                          "  Duplicate(a, 1.0f, 64);\n  Abs(a, a, 64);\n}\n");
    must(0, "ascsim build k.asc && ascsim run kernel.bin");
    assert_contains(must(1, "ascsim run kernel.bin --auto-sync off").err, "[race-in-pipe]");
}

TEST(there_is_colour_only_on_a_terminal)
{
    write_kernels();
    scratch_file("terminal.py", "import pty\npty.spawn(['ascsim', 'run', 'racy.s'])\n");
    const char *line = "/usr/bin/python3 terminal.py </dev/null";
    assert_lacks(must(1, "TERM=xterm ascsim run racy.s").err, "\033");
    assert_contains(must(0, "NO_COLOR= TERM=xterm %s", line).out, "\033[1;31merror");
    assert_contains(must(0, "NO_COLOR=1 TERM=xterm %s", line).out, "racy.s:5: error");
    assert_contains(must(0, "NO_COLOR= TERM=dumb %s", line).out, "racy.s:5: error");
}

/* 0x3f80 is 1, and 0x4000 is 2. */
TEST(integers_that_hold_bf16_are_compared_as_bf16)
{
    scratch_file("k.s", ".param z, bf16[2]\n.code aiv\n");
    must(0, "ascsim run k.s --arg z=u16[2]:0x3f80,0x4000 --expect z=f32[2]:1,2");
    must(0, "ascsim run k.s --arg z=u16[2]:0x3f80 --expect z=u16[2]:0x3f81");
    assert_contains(
        must(1, "ascsim run k.s --arg z=u16[2]:0x3f80 --expect z=u16[2]:0x4000 --rtol 0.01").err,
        "z[0] is 1, not 2");
}

TEST(a_binary_takes_another_launch_in_place)
{
    write_kernels();
    must(0, "ascsim build keep.s -o k.bin && ascsim build k.bin --arg x=u8[2]:7 -o k.bin");
    must(0, "ascsim run k.bin --expect x=u8[2]:7");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases,
                        the_status_and_the_verdict_agree_and_json_is_alone_on_standard_output, 0,
                        COUNT_OF(endings));
    tcase_add_loop_test(cases, bad_usage_is_status_2_and_names_the_cause, 0, COUNT_OF(misuses));
    tcase_add_test(cases, help_and_version_go_to_standard_output);
    tcase_add_test(cases, every_form_of_tensor_arrives_as_numpy_has_it);
    tcase_add_test(cases, a_npy_file_that_does_not_fit_is_refused);
    tcase_add_test(cases, scalars_and_structs_arrive);
    tcase_add_test(cases, random_tensors_follow_the_seed_and_nothing_else);
    tcase_add_test(cases, memory_may_be_undefined_or_of_no_size);
    tcase_add_loop_test(cases, expect_compares_within_the_tolerances, 0, COUNT_OF(comparisons));
    tcase_add_test(cases, the_assembly_examples_agree_with_numpy);
    tcase_add_test(cases, json_has_the_fields_of_the_contract);
    tcase_add_test(cases, a_report_to_dev_stdout_adds_to_a_log);
    tcase_add_test(cases, build_stores_the_launch_and_options_override_it);
    tcase_add_test(cases, a_saved_launch_replays_with_no_compiler);
    tcase_add_test(cases, a_saved_launch_keeps_its_findings_and_its_made_up_memory);
    tcase_add_test(cases, shuffling_changes_the_values_of_a_racy_kernel_only);
    tcase_add_test(cases, a_kernel_selects_its_family_unless_the_chip_is_given);
    tcase_add_loop_test(cases, a_chip_may_be_spelt_in_any_way, 0, COUNT_OF(chips));
    tcase_add_test(cases, auto_sync_is_off_for_assembly_and_on_for_ascend_c);
    tcase_add_test(cases, there_is_colour_only_on_a_terminal);
    tcase_add_test(cases, integers_that_hold_bf16_are_compared_as_bf16);
    tcase_add_test(cases, a_binary_takes_another_launch_in_place);
}

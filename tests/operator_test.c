/* Operator projects, their case files, and structs given by field. */
#include "tests/support/user.h"

#define EXAMPLE "examples/operator"
#define ECHO "tests/operator/library/math/echo"
#define SUMS "tests/operator/project --kernel sums"
#define SUMS_CALL SUMS " --arg x[0]=s32[1,2]:1,2 --arg x[1]=s32[3]:3,4,5 --arg total=s32[1]:1000"

typedef struct {
    const char *words, *message;
} Refusal;

static void assert_refusals(const char *start, const Refusal *refusals, size_t count)
{
    for (const Refusal *r = refusals; r < refusals + count; r++)
        assert_contains(must(2, "ascsim run %s %s", start, r->words).err, r->message);
}

TEST(the_example_matches_numpy)
{
    numpy("x, y = np.random.default_rng(1).uniform(-4, 4, (2, 1000, 777)).astype(np.float32)\n"
          "np.save('x', x); np.save('y', y); np.save('z', x / 2 + y)");
    Run run = must(0, "ascsim run " EXAMPLE " --arg x=x.npy --arg y=y.npy --arg alpha=0.5 "
                      "--expect z=z.npy --out z=got.npy --save saved --chip 910B4 --json -");
    assert_contains(run.err, "ScaledAdd: z is f32[1000,777], tiling key 2, 40 blocks");
    assert_json(json_of(run.out), "launches.0.kernel", "scaled_add");
    assert_json(json_of(run.out), "findings.#", "0");
    numpy("assert np.load('got.npy').shape == (1000, 777)");
    must(0, "ascsim run saved/000-scaled_add.bin --expect z=z.npy");
    must(0, "ascsim build " EXAMPLE " --arg x=x.npy --arg y=y.npy --arg alpha=0.5 -o add.bin");
    must(0, "ascsim run add.bin --expect z=z.npy");
    must(1, "ascsim run add.bin --expect z=z.npy --arg tiling.alpha=2");
}

TEST(the_tensors_sizes_are_the_bounds)
{
    Run run = must(1, "ascsim run " EXAMPLE " --arg x=f32[1000] --arg y=f32[1000] "
                      "--arg z=f32[992] --json -");
    assert_json(json_of(run.out), "findings.0.rule", "out-of-bounds");
    assert_json(json_of(run.out), "findings.0.buffer", "z");
    assert_json(json_of(run.out), "findings.0.sites.0.file", EXAMPLE "/op_kernel/scaled_add.cpp");
    assert_lacks(run.out, "ascsim-operator");
}

TEST(a_case_file_gives_a_launch_for_each_case_and_type)
{
    Run run = must(0, "ascsim run " EXAMPLE " " EXAMPLE "/cases.json --json -");
    assert_json(json_of(run.out), "launches.#", "3");
    must(0, "ascsim run " EXAMPLE " " EXAMPLE "/cases.json --case no_y --expect z=f32[3]:3,6,9");
    must(0, "ascsim run " EXAMPLE " " EXAMPLE "/cases.json --case no_y --arg alpha=2 "
            "--expect z=f32[3]:2,4,6");
    must(0, "ascsim run " EXAMPLE " " EXAMPLE "/cases.json --case ragged/1 --out x=x.npy "
            "--out y=y.npy --out z=z.npy");
    numpy("x, y, z = (np.load(n + '.npy') for n in 'xyz')\n"
          "assert x.dtype == np.float16 and 3.9 < x.max() <= 4 and -4 <= x.min() < -3.9\n"
          "assert (x != y).any() and (z == x * np.float16(0.5) + y).all()");
    must(0, "sed 's/\\[1, 2, 3]/\"iota\"/' " EXAMPLE "/cases.json > iota.json");
    must(0, "ascsim run " EXAMPLE " iota.json --case no_y --expect z=f32[3]:0,3,6");
}

TEST(bad_case_files_are_refused)
{
#define CASE(text) "[{\"op\": \"ScaledAdd\", " text "}]"
#define INPUT(text) CASE("\"input_desc\": [{\"name\": \"x\", " text "}]")
    static const Refusal files[] = {
        {"[", "bad.json"},
        {"{}", "expected a list of cases"},
        {"[7]", "case 1 has no \"op\""},
        {"[{\"op\": \"Mul\"}]", "no operator Mul; it has ScaledAdd"},
        {CASE("\"input_desc\": [{\"name\": \"w\"}]"), "no such input w"},
        {CASE("\"attr\": [{\"name\": \"beta\"}]"), "no attribute beta"},
        {CASE("\"attr\": [{\"name\": \"alpha\", \"value\": \"big\"}]"), "alpha is of type float"},
        {INPUT("\"shape\": [4]"), "input_desc[0]: there is no \"type\""},
        {INPUT("\"type\": \"real\""), "unknown type real"},
        {INPUT("\"type\": \"float\", \"shape\": [-1]"), "needs a typical_shape"},
        {INPUT("\"type\": \"float\", \"shape\": [4611686018427387904, 4]"), "a shape is a list"},
        {INPUT("\"type\": \"float\", \"shape\": [4], \"value\": [1, 2]"), "2 values for 4"},
        {INPUT("\"type\": \"float\", \"shape\": [4], \"value_range\": [[2, 1]]"), "LEAST"},
        {INPUT("\"type\": \"float\", \"shape\": [4], \"format\": \"NCHW\""), "does not take these"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        scratch_file("bad.json", files[i].words);
        assert_contains(must(2, "ascsim run " EXAMPLE " bad.json").err, files[i].message);
    }
}

TEST(bad_arguments_are_refused)
{
    static const Refusal refusals[] = {
        {"", "ScaledAdd needs x"},
        {"--arg x=0", "ScaledAdd needs x"},
        {"--arg x=f32[8] --arg y=f16[8]", "it takes\n  x=f16 y=f16 z=f16\n  x=f32 y=f32 z=f32"},
        {"--arg x=f32[8] --arg y=f32[9]", "the tiling function of ScaledAdd refuses"},
        {"--arg w=1", "no input, output or attribute w; it has x y z alpha"},
        {"--arg x[1]=f32[8]", "x is not a list"},
        {"--arg x.colour=red", "may be followed by"},
        {"--arg x.format=round", "no such type or format"},
        {"--arg x=f32[8] --arg x.type=int32", "more than one type"},
        {"--arg x=f32[8] --arg alpha=[1]", "alpha is of type float"},
        {"--kernel Mul", "no operator Mul"},
        {"examples/add.s", "only a case file"},
        {"--case ragged", "--case needs a case file"},
        {EXAMPLE "/cases.json --case other", "it has ragged/1 ragged/2 no_y"},
        {EXAMPLE "/cases.json --out z=z.npy", "has 3 cases, and --out needs one"},
    };
    assert_refusals(EXAMPLE, refusals, COUNT_OF(refusals));
}

/* The words of y are listed in echo_tiling.cpp and echo.cpp; the last keeps its InitValue. */
TEST(an_operator_of_a_library_sees_what_it_is_given)
{
    Run run = must(
        0, "ascsim run " ECHO " --arg x=f16[3,10] --arg lengths=s64[2]:16,77 --arg depth=20 "
           "--arg bias=f32[5] --arg scale=2.25 --arg flip=true --arg layout=TND --arg axes=6,7,-8 "
           "--arg pairs=[[],[9,10,11]] --chip 910B4 --json - --expect "
           "y=s64[16]:20,40,196352,3010,1,5,77,225,68,-8,11,14,201,102,71,-1");
    assert_json(json_of(run.out), "launches.0.cores.aic", "1");
    assert_json(json_of(run.out), "launches.0.cores.aiv", "0");
#define DEFAULTS ECHO " --arg lengths=s64[2]:15,77 --arg depth=3"
    must(0, "ascsim run " DEFAULTS " --arg x=u8[3,10] --arg x.type=int4 --expect "
            "y=s64[15]:24,48,196352,3020,0,2,77,50,72,5,3,21,30,2902,70");
    must(0, "ascsim run " DEFAULTS " --arg x=s8[2,1,16,32] --expect "
            "y=s64[15]:24,48,196352,16064,0,2,77,50,72,5,3,70,30,229,70");
    must(0, "ascsim run " DEFAULTS " --arg x=u16[3,10] --expect "
            "y=s64[15]:24,48,196352,3010,0,2,77,50,72,5,3,14,30,2702,70");
    assert_contains(must(0, "ascsim dis " DEFAULTS " --arg x=s8[2,1,16,32]").out, ".auto_sync off");

    static const Refusal refusals[] = {
        {"", "needs its attribute depth"},
        {"--arg depth=-5", "echo_tiling.cpp:22: depth is -5"},
        {"--arg depth=5", "cannot hold DEPTH = 5"},
        {"--arg depth=20",
         "no ASCENDC_TPL_ARGS_SEL has the tiling's arguments:  T=int8_t DEPTH=20"},
    };
    assert_refusals(ECHO " --arg x=s8[2,1,16,32] --arg lengths=s64[2]:15", refusals,
                    COUNT_OF(refusals));
}

TEST(lists_nested_tilings_and_the_workspace)
{
    must(0, "ascsim run " SUMS_CALL " --expect y[0]=s32[2]:2,4 --expect y[1]=s32[3]:6,8,10 "
            "--expect total=s32[1]:1432");
    Run run =
        must(0, "ascsim run " SUMS_CALL " --arg mode=short --expect total=s32[1]:1005 --json -");
    assert_json(json_of(run.out), "launches.0.cores.aiv", "0");
    run = must(1, "ascsim run " SUMS_CALL " --arg mode=cramped --json -");
    assert_json(json_of(run.out), "findings.0.rule", "out-of-bounds");
    assert_json(json_of(run.out), "findings.0.buffer", "workspace");
    assert_contains(must(1, "ascsim run " SUMS_CALL " --arg mode=unsized --werror").err,
                    "[uninitialized-read]");

    static const Refusal refusals[] = {
        {"--arg mode=crash", "the host code of Sums crashed when asked to tile"},
        {"--arg mode=exit", "exited with status 7"},
        {"--arg mode=idle", "asks for 0 blocks"},
        {"--arg mode=unknown", "chose key 30, and the kernel has a TILING_KEY_IS only for 20 10"},
        {"--arg x[3]=s32[1]", "in order"},
    };
    assert_refusals(SUMS_CALL, refusals, COUNT_OF(refusals));
}

TEST(bad_projects_are_refused)
{
    must(0, "mkdir empty bare && cp -r " EXAMPLE "/op_host bare");
    static const Refusal refusals[] = {
        {"empty", "no source in it has OP_ADD"},
        {"bare --arg x=f32[8]", "ScaledAdd has no kernel"},
        {"tests/operator/project", "choose one operator with --kernel: Broken Sums"},
        {"tests/operator/project --kernel Broken", "'missing.h' file not found"},
    };
    assert_refusals("", refusals, COUNT_OF(refusals));
}

TEST(structs_are_given_by_field)
{
    static const char *const kernels[] = {"by_value", "by_pointer", "by_macro"};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        must(0,
             "ascsim build tests/operator/fields.asc --kernel %s --arg tiling.first=200 -o k.bin "
             "-D ORIG_DTYPE_X=DT_FLOAT16",
             kernels[i]);
        must(0, "ascsim dis k.bin -o k.s && ascsim build k.s -o again.bin && cmp k.bin again.bin");
        must(0, "ascsim run k.bin --arg tiling.totalLength=8192 --arg tiling.steps[1].length=-3 "
                "--arg tiling.steps[1].scale=0.5 --arg tiling.sizes=4,5 --arg tiling.sizes[0]=6 "
                "--arg 1.mode=1 --arg tiling.last.scale=2.5 "
                "--expect out=f32[9]:200,8192,-3,0.5,6,5,0,1,2.5");
    }
    static const Refusal refusals[] = {
        {"--arg tiling.NOT_A_FIELD=1", "it has first totalLength steps[0].length"},
        {"--arg tiling.sizes[3]=1", "no field sizes[3]"},
        {"--arg tiling.sizes=1,2,3,4", "4 values, and there is room for 3"},
        {"--arg tiling.first=256", "fits in u8"},
        {"--arg out.first=1", "out is no struct"},
    };
    assert_refusals("k.bin", refusals, COUNT_OF(refusals));
    scratch_file("outside.s", ".param t, struct[8]\n.field n, u32, 4, 2\n.code aiv\n");
    assert_contains(must(2, "ascsim run outside.s").err, "field n does not lie in t");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, the_example_matches_numpy);
    tcase_add_test(cases, the_tensors_sizes_are_the_bounds);
    tcase_add_test(cases, a_case_file_gives_a_launch_for_each_case_and_type);
    tcase_add_test(cases, bad_case_files_are_refused);
    tcase_add_test(cases, bad_arguments_are_refused);
    tcase_add_test(cases, an_operator_of_a_library_sees_what_it_is_given);
    tcase_add_test(cases, lists_nested_tilings_and_the_workspace);
    tcase_add_test(cases, bad_projects_are_refused);
    tcase_add_test(cases, structs_are_given_by_field);
}

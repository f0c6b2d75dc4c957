/* The exported timelines, read back by parsers that are not ours. */
#include "base/file.h"
#include "tests/support/synthetic.h"
#include "traces/chart.h"
#include "traces/csv.h"
#include "traces/sink.h"

#include <stdlib.h>

/* AWKWARD_TEXT as it must arrive: only the control character and the bad byte are replaced. */
#define AWKWARD_READ "a<b && \"c\\\" ]]> \xef\xbf\xbd[31m \xef\xbf\xbd \xc3\xa9"

static const char *output_of(Run run)
{
    assert_status(run, 0);
    return run.out;
}

static const char *read_back(const char *path)
{
    return output_of(RUN("python3", "-X", "utf8", "tests/timeline/read.py", path));
}

static const char *read_in_devtools(const char *path)
{
    return output_of(RUN("node", "tests/timeline/devtools.mjs", path));
}

static double number_after(const char *text, const char *label)
{
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

/* From slices made by hand. At 1,800 MHz, cycle 410 is 228 ns and cycle 700 is 389 ns. */

TEST(a_trace_has_every_slice_with_its_source)
{
    const char *read = read_back(trace_file(_i ? "t.json.gz" : "t.json", small_timeline(0, 0)));
    assert_contains(read, "aiv0 V: 1\n  vadd 228 389 kind=work launch=0 block=0 id=4 cause=3 "
                          "start=410 cycles=290 detail=repeat=8 code=dir/kernel.s:20 "
                          "source=vadd z, x, y finding=race\n");
    assert_contains(read, "aiv0 V sync: 1\n  wait_flag 0 228 kind=wait");
    assert_contains(read, "aiv1 MTE2: 1\n");
    assert_contains(read, "aiv1 MTE2 (2): 1\n");
    assert_contains(read, "aiv0 findings: 1\n  race 228 389");
    assert_contains(read, "source=" AWKWARD_READ " finding=race");
    assert_contains(read, "7 slices, 1 arrows");
    assert_contains(read, "finding race " AWKWARD_READ " 4 5\n");
}

TEST(no_slices_partly_overlap_however_crowded)
{
    const char *read = read_back(trace_file("t.json", random_timeline(20000, 1)));
    assert_contains(read, "\n20000 slices");
    assert_contains(read, "aiv0 V (32): ");
}

TEST(the_check_notices_a_partial_overlap)
{
    const char *text = (const char *)file_read(pool, trace_file("t.json", small_timeline(0, 0))).at;
    for (char *lane; (lane = strstr(text, "2001101"));)
        lane[6] = '0';
    Run run = RUN("python3", "tests/timeline/read.py", scratch_file("one_lane.json", text));
    assert_contains(run.err, "a partial overlap at 56 ns");
}

TEST(an_excerpt_keeps_some_cores_or_some_time)
{
    const char *read = read_back(trace_file("cores.json", small_timeline("aic,aiv1-3", NULL)));
    assert_contains(read, "2 slices, 0 arrows");
    assert_lacks(read, "aiv0");

    read = read_back(trace_file("time.json", small_timeline(NULL, "0.25us:0.3us")));
    assert_contains(read, "1 slices, 0 arrows");
    assert_contains(read, "vadd 250 300 kind=work launch=0 block=0 id=4 cause=3 start=410");
}

static const char *svg_file(const Timeline *timeline)
{
    Text svg = {.pool = pool};
    print_svg(&svg, timeline);
    return scratch_file("t.svg", text_string(&svg));
}

TEST(a_picture_has_bars_to_scale_and_findings)
{
    const char *read = read_back(svg_file(small_timeline(NULL, NULL)));
    assert_contains(read, "text synthetic on 910B3: 1,000 cycles at 1800 MHz\n");
    assert_contains(read, "rect bar 580.0 290.0\ntitle vadd, 290 cycles kernel.s:20\n");
    assert_contains(read, "rect mark 770.0 400.0\n");
    assert_contains(read, "text 1  error [race]: " AWKWARD_READ "\n");
}

TEST(a_picture_stays_small)
{
    const char *path = svg_file(random_timeline(300000, 48));
    assert_contains(read_back(path), "44 more cores not drawn");
    ck_assert_uint_lt(file_read(pool, path).len, KIB(600));
}

TEST(a_range_far_beyond_the_run_is_empty)
{
    const char *path = svg_file(small_timeline(NULL, "99999999999999999999:"));
    assert_contains(read_back(path), "the range asked for lies beyond");
}

TEST(the_terminal_gets_a_line_for_each_pipe)
{
    Text plain = {.pool = pool}, coloured = plain;
    print_timeline(&plain, small_timeline("aiv", NULL), (Terminal){.width = 69});
    assert_contains(plain.at,
                    "  aiv0  MTE2 ####################                                40%\n"
                    "        V    ....................!##############                 29%\n"
                    "        MTE3                               !###################  40%\n"
                    "  aiv1  MTE2 #################=                                  35%\n");
    assert_lacks(plain.at, "\033");
    print_timeline(&coloured, small_timeline(NULL, NULL), (Terminal){69, true, true});
    assert_contains(coloured.at, "\033[0;34m▇");
    assert_contains(coloured.at, "1 more core not drawn");
}

TEST(the_csv_has_the_profilers_columns)
{
    const AscCoreTime cores[] = {
        {CORE_AIC, 0, 2000, {[PIPE_M] = 1500, [PIPE_FIX] = 100}},
        {CORE_AIV, 0, 0, {0}},
        {CORE_AIV, 1, 1000, {[PIPE_V] = 250}},
    };
    Report *report = report_new(pool, NULL);
    report_add_launch(report, &(AscResult){.kernel = "=1," AWKWARD_TEXT,
                                           .cores = {1, 2},
                                           .mhz = 2000,
                                           .core_times = cores,
                                           .core_time_count = COUNT_OF(cores)});
    Text csv = {.pool = pool};
    print_csv(&csv, report);
    const char *read = read_back(scratch_file("t.csv", csv.at));
    assert_contains(read, "block_id=0 sub_block_id=cube0 aic_time(us)=1.000000 "
                          "aic_total_cycles=2000 aic_cube_time(us)=0.750000 aic_cube_ratio=0.75");
    assert_contains(read, "aic_fixpipe_ratio=0.050000 aiv_time(us)=NA ");
    assert_contains(read, "block_id=0 sub_block_id=vector1 aic_time(us)=NA ");
    assert_contains(read, "aiv_vec_time(us)=0.125000 aiv_vec_ratio=0.250000 ");
    assert_contains(read, "kernel='=1," AWKWARD_READ " \n");
}

TEST(an_unfinished_file_never_appears)
{
    const char *path = scratch_file("t.json", "old");
    Pool *scope = pool_new(pool);
    sink_write(sink_open(scope, path), (Bytes){pool_alloc(pool, 1, MIB(1)), MIB(1)});
    pool_free(scope);
    ck_assert_str_eq((const char *)file_read(pool, path).at, "old");
    assert_lacks(output_of(RUN("ls", scratch_path("."))), ".part");
}

/* From the command */

static const char *const bad_usage[][5] = {
    {"--trace-cores aiv3-1: expected", "--timeline", "--trace-cores", "aiv3-1"},
    {"--trace-cores aiv0,: expected", "--timeline", "--trace-cores", "aiv0,"},
    {"--trace-cores 3: expected", "--timeline", "--trace-cores", "3"},
    {"--trace-time 9:5: expected", "--timeline", "--trace-time", "9:5"},
    {"--trace-time 5: expected", "--timeline", "--trace-time", "5"},
    {"--trace-time needs --trace or --timeline", "--trace-time", "1:5"},
    {"--timeline needs the cycles", "--timeline", "--no-timing"},
    {"--max-cycles needs the cycles", "--max-cycles=5", "--no-timing"},
    {"--out needs the values", "--out=z=z.npy", "--no-values"},
    {"only one report", "--trace=-", "--csv=-"},
    {"no/such/t.json: cannot write", "--trace=no/such/t.json"},
    {"/dev/full: cannot write: No space", "--trace=/dev/full"},
};

TEST(bad_usage_is_named)
{
    const char *const *words = bad_usage[_i];
    Run run = ASCSIM("run", "examples/add.s", words[1], words[2], words[3]);
    assert_status(run, 2);
    assert_contains(run.err, words[0]);
}

/* add.s has 8 blocks, each with 4 tiles of 4 waits, and 2 waits at its end. */
TEST(every_wait_of_a_run_has_its_arrow)
{
    Run run = ASCSIM("run", "examples/add.s", "--trace", "-", "--timeline");
    const char *read = read_back(scratch_file("t.json", output_of(run)));
    assert_contains(read, " 144 arrows\n144 flag waits\n");
    assert_contains(read, "code=examples/add.s:");
    assert_contains(read, "source=vadd.f32 zLocal, xLocal, yLocal");
    assert_contains(run.err, "  aiv0  S ");
    assert_lacks(run.err, "\033");
}

TEST(devtools_reads_a_run)
{
    const char *path = scratch_path("t.json.gz");
    assert_status(ASCSIM("run", "examples/add.s", "--trace", path), 0);
    const char *read = read_in_devtools(path);
    assert_contains(read, "device launches: add\n");
    assert_contains(read, "aiv7 V: vadd vadd vadd vadd\n");
    assert_contains(read, "arrow: set_flag to wait_flag\n");
}

TEST(a_program_that_crashes_leaves_a_whole_trace)
{
    Run run = ASCSIM("run", "tests/timeline/launches.asc", "--trace", "-", "--", "crash");
    assert_status(run, 1);
    assert_contains(run.err, "the program's own output");
    const char *read = read_back(scratch_file("t.json", run.out));
    assert_contains(read, "device launches: 2\n  careful 0 ");
    ck_assert(number_after(read, "\n  careful 0 ") == number_after(read, "\n  hasty "));
    assert_contains(read, "launch=1");
    assert_contains(read, "source=DataCopy(tile, source, 256); finding=race");
    assert_contains(read, "source=DataCopy(target, tile, 256); finding=race");
}

TEST(a_program_gets_a_csv_and_a_limit_on_cycles)
{
    Run run = ASCSIM("run", "tests/timeline/launches.asc", "--csv=-", "--max-cycles=10", "--json",
                     scratch_path("r.json"));
    assert_status(run, 1);
    assert_contains(run.err, "[too-slow]");
    assert_contains((const char *)file_read(pool, scratch_path("r.json")).at, "\"too-slow\"");
    const char *read = read_back(scratch_file("t.csv", run.out));
    ck_assert_double_gt(number_after(read, "aiv_mte2_ratio="), 0);
    assert_contains(read, "launch=1 kernel=hasty");
}

TEST(a_kernel_gets_a_limit_on_cycles)
{
    assert_status(ASCSIM("run", "examples/add.s", "--max-cycles=1000000"), 0);
    assert_status(ASCSIM("run", "examples/add.s", "--max-cycles=10"), 1);
}

static const char *const examples[] = {"examples/matmul.s", "examples/cube_to_vector.asc",
                                       "tests/litmus/25_wait_before_set.s"};

TEST(other_kernels_give_sound_traces)
{
    const char *path = scratch_path("t.json");
    ck_assert_int_le(ASCSIM("run", examples[_i], "--trace", path).status, 1);
    assert_contains(read_back(path), "device launches: ");
}

TEST(double_buffering_is_faster)
{
    double cycles[2];
    for (int i = 0; i < 2; i++) {
        const char *path = scratch_path("t.json");
        assert_status(ASCSIM("run", "examples/buffering.s", i ? "-DBUFFERS=2" : "-DBUFFERS=1",
                             "--trace", path),
                      0);
        cycles[i] = number_after(read_back(path), "blocks=1 cycles=");
    }
    ck_assert_double_lt(cycles[1], 0.8 * cycles[0]);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, a_trace_has_every_slice_with_its_source, 0, 2);
    tcase_add_test(cases, no_slices_partly_overlap_however_crowded);
    tcase_add_test(cases, the_check_notices_a_partial_overlap);
    tcase_add_test(cases, an_excerpt_keeps_some_cores_or_some_time);
    tcase_add_test(cases, a_picture_has_bars_to_scale_and_findings);
    tcase_add_test(cases, a_picture_stays_small);
    tcase_add_test(cases, a_range_far_beyond_the_run_is_empty);
    tcase_add_test(cases, the_terminal_gets_a_line_for_each_pipe);
    tcase_add_test(cases, the_csv_has_the_profilers_columns);
    tcase_add_test(cases, an_unfinished_file_never_appears);
    tcase_add_loop_test(cases, bad_usage_is_named, 0, COUNT_OF(bad_usage));
    tcase_add_test(cases, every_wait_of_a_run_has_its_arrow);
    tcase_add_test(cases, devtools_reads_a_run);
    tcase_add_test(cases, a_program_that_crashes_leaves_a_whole_trace);
    tcase_add_test(cases, a_program_gets_a_csv_and_a_limit_on_cycles);
    tcase_add_test(cases, a_kernel_gets_a_limit_on_cycles);
    tcase_add_loop_test(cases, other_kernels_give_sound_traces, 0, COUNT_OF(examples));
    tcase_add_test(cases, double_buffering_is_faster);
}

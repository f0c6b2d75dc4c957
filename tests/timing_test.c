/* The timing model: each mechanism against a figure worked out by hand from docs/timing.md, or as
 * an inequality between two kernels. */
#include "base/map.h"
#include "isa/types.h"
#include "sim/ascsim.h"
#include "tests/support/user.h"
#include "traces/json.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

#define GM_BYTES MIB(64)

/* Instructions and dispatches around the one under test, a cycle each. */
#define assert_cycles(cycles, expected) ck_assert_double_eq_tol((double)(cycles), expected, 12)
#define assert_near(value, expected) ck_assert_double_eq_tol((double)(value) / (expected), 1, 0.05)

#define AIV ".code aiv\n"
#define AIC ".code aic\n"
#define OWN_MIB "get_block_idx %b\n%g = %g + (%b << 20)\n"
#define ADD "vadds.f32 0x10000, 0, 1.0, repeat=100\n"
#define LOAD "copy_gm_to_ubuf 0, %g, len_burst=63 * 16\n" /* 256 cycles of requests if it hits */

typedef struct {
    const char *chip;
    uint32_t blocks; /* 0 for one */
    AscOptions options;
    uint64_t first_word; /* of GM afterwards */
} Setup;

static void free_result(void *result)
{
    asc_result_free(result);
}

/* The code starts on line 2 of k.s, and %g points at zeros. */
static const AscResult *launch(Setup *setup, const char *code)
{
    AscError error = {0};
    AscDevice *device;
    AscKernel *kernel;
    AscResult *result;
    uint64_t address;
    const char *source = format(pool, ".param g, u64*\n%s", code);
    if (asc_device_new(setup->chip, &device, &error) ||
        asc_malloc(device, GM_BYTES, &address, &error) ||
        !asc_map_write(device, address, GM_BYTES) ||
        asc_kernel_parse(source, strlen(source), "k.s", &kernel, &error) ||
        asc_launch(device, kernel, MAX(1, setup->blocks), (const void *[]){&address},
                   &setup->options, &result, &error))
        ck_abort_msg("%s", error.message);
    memcpy(&setup->first_word, asc_map_read(device, address, 8), 8);
    asc_kernel_free(kernel);
    asc_device_free(device);
    pool_defer(pool, free_result, result);
    return result;
}

static double cycles_on(const char *chip, uint32_t blocks, const char *code)
{
    const AscResult *result = launch(&(Setup){.chip = chip, .blocks = blocks}, code);
    ck_assert_msg(result->ending == ASC_FINISHED, "%s",
                  result->finding_count ? result->findings->message : result->reason);
    return (double)result->cycles;
}

static double cycles(const char *code)
{
    return cycles_on(NULL, 1, code);
}

static const struct {
    const char *code;
    double cycles;
} by_hand[] = {
    /* A start overlaps the instruction before, unless a barrier or a new mask is in between. */
    {AIV ADD ADD, 22 + 200},
    {AIV ADD "pipe_barrier V\n" ADD, 2 * 122},
    {AIV ADD "set_vector_mask 0, -1\n" ADD, 2 * 122},
    {".auto_sync on\n" AIV ADD "vadds.f32 0, 0x10000, 1.0, repeat=100\n", 2 * 122},
    /* Pipes overlap, unless a flag joins them. */
    {AIV ADD "copy_ubuf_to_gm %g, 0x8000, len_burst=512\n", 145 + 256},
    {AIV ADD "flag_pair V, MTE3\ncopy_ubuf_to_gm %g, 0x10000, len_burst=512\n", 122 + 145 + 256},
    /* The scalar unit: two instructions a trip, and one that reads UB. */
    {AIV ".for %i, 0, 1000\n.end\n", 2000},
    {AIV ".for %i, 0, 1000\nld_ub.u32 %a, 0\n.end\n", 1000 * (3 + 8)},
    {AIV "ld.u32 %a, %g\nld.u32 %a, %g, 4\nld.u32 %a, %g, 64\n", 2 * 200},
    /* With 32 adds queued behind the first, the 40th is dispatched when the 8th starts. */
    {AIV ".for %i, 0, 40\n" ADD ".end\n.for %i, 0, 5000\n.end\n", 7 * 100 + 10000},
    /* Banks: sources in one group, a block stride of 16, and a write that meets the next read. */
    {AIV "vadd.f32 0x20000, 0, 0x4100, repeat=64\n", 22 + 64},
    {AIV "vadd.f32 0x20000, 0, 0x4000, repeat=64\n", 22 + 128},
    {AIV "vabs.f32 0x20000, 0, repeat=64, src_blk=16, src_rep=1\n", 22 + 8 * 64},
    {AIV "vabs.f32 0x4100, 0, repeat=64\n", 22 + 1.77 * 64},
    /* The cube: f32 has half the terms in a fractal, and takes two passes. */
    {AIC "mad.f32.f16 0, 0, 0, m=64, k=64, n=64, init=1\n", 21 + 64},
    {AIC "mad.s32.s8 0, 0, 0, m=64, k=64, n=64, init=1\n", 21 + 32},
    {AIC "mad.f32.f32 0, 0, 0, m=64, k=64, n=64, init=1\n", 21 + 256},
    /* A round between cores ends with its last set. */
    {AIC "wait_flag_dev 0\n" AIV "get_subblockid %s\n.if %s\n" ADD
         ".end\nffts_cross_core_sync V, 2, 0\n",
     122 + 200},
};

TEST(cycles_are_as_worked_out_by_hand)
{
    assert_cycles(cycles(by_hand[_i].code), by_hand[_i].cycles);
}

#define SECTION(pipe, work) "get_buf " pipe ", 3\n" work "rls_buf " pipe ", 3\n"
#define STORE "copy_ubuf_to_gm %g, 0x10000, len_burst=77 * 16\n" /* 512 cycles of requests */

static const struct {
    const char *code;
    double cycles;
} by_hand_on_950[] = {
    /* Two sources and a destination need two cycles of UB wherever they lie; strides need more. */
    {AIV ADD "set_vector_mask 0, -1\n" ADD, 35 + 200},
    {AIV "vadd.f32 0x20000, 0, 0x4100, repeat=64\n", 35 + 128},
    {AIV "vadd.f32 0x20000, 0, 0x4000, repeat=64\n", 35 + 128},
    {AIV "vabs.f32 0x20000, 0, repeat=64, src_blk=8, src_rep=1\n", 35 + 5 * 64},
    {AIV "vabs.f32 0x20000, 0, repeat=64, src_blk=16, src_rep=1\n", 35 + 8 * 64},
    {AIC "mad.f32.f32 0, 0, 0, m=64, k=64, n=64, init=1\n", 25 + 1024},
    /* Two loops around 8 bursts of 512 bytes: 77 bytes a cycle, whatever the strides. */
    {AIV
     "set_loop_size_ubtoout 3 | 5 << 21\nset_loop1_stride_ubtoout 1 << 14\n"
     "set_loop2_stride_ubtoout 1 << 17\n"
     "copy_ubuf_to_gm_align_v2 %g, 0, n_burst=8, len_burst=512, dst_stride=1024, src_stride=512\n",
     265 + 3 * 5 * 8 * 512 / 77.0},
    /* A mutex joins two pipes as a flag does, unless the lock is passing. */
    {AIV SECTION("V", ADD) SECTION("MTE3", STORE), 135 + 265 + 512},
    {AIV SECTION("V", ADD) "get_buf MTE3, 3, 1\n" STORE "rls_buf MTE3, 3, 1\n", 265 + 512},
    {AIV SECTION("V", ADD) SECTION("V", ADD), 35 + 200},
    /* A wait for another core holds its own pipe, and no other. */
    {AIC "set_intra_block M, 0\n" AIV "get_subblockid %s\n.if !%s\nwait_intra_block V, 0\n" ADD
         ".end\n",
     200 + 135},
    {AIC "ffts_cross_core_sync M, 2, 0\n" AIV "wait_flag_dev 0, MTE3\n" ADD, 200},
    /* The queue behind it fills, and then the scalar unit waits too. */
    {AIC "ffts_cross_core_sync M, 2, 0\n" AIV "wait_flag_dev 0, V\n.for %i, 0, 40\n" ADD
         ".end\n.for %i, 0, 5000\n.end\n",
     200 + 7 * 100 + 10000},
};

TEST(cycles_on_the_950_are_as_worked_out_by_hand)
{
    assert_cycles(cycles_on("950", 1, format(pool, ".family 950\n%s", by_hand_on_950[_i].code)),
                  by_hand_on_950[_i].cycles);
}

/* 64 cores read 64 MiB once. The configurations give the two models a ddr_rate of 31 and 61. */
TEST(a_950_with_faster_memory_loads_faster)
{
    const char *code = ".family 950\n" AIV OWN_MIB ".for %at, 0, 1 << 20, 1 << 16\n"
                       "copy_gm_to_ubuf 0, %g + %at, len_burst=2048\n.end\n";
    assert_near(cycles_on("950PR_9589", 64, code), MIB(64) / (32 * 30.9));
    ck_assert_double_lt(cycles_on("950DT_9585", 64, code), 0.7 * MIB(64) / (32 * 30.9));
}

/* Each core sets the flag for the other only after more work than a queue holds. */
TEST(a_queue_that_only_the_scalar_unit_can_empty_is_taken_to_be_deeper)
{
    double all = cycles_on(
        "950", 1,
        ".family 950\n" AIC "wait_flag_dev 0, M\nffts_cross_core_sync M, 2, 1\n" AIV
        "wait_flag_dev 1, V\n.for %i, 0, 100\n" ADD ".end\nffts_cross_core_sync MTE3, 2, 0\n");
    assert_near(all, 3 * 100 + 2 * 200 + 100 * 100);
}

TEST(a_load_is_quicker_the_second_time_unless_it_goes_past_l2)
{
    double cold = cycles(AIV LOAD);
    assert_cycles(cold, 193 + 150 + 63 * 512 / 46.0);
    assert_cycles(cycles(AIV LOAD "pipe_barrier ALL\n" LOAD) - cold, 193 + 256);
    assert_near(cycles(AIV "%g = %g + (4 << 60)\n" LOAD "pipe_barrier ALL\n" LOAD), 2 * cold);
}

static const char *passes(int mib, int count)
{
    return format(pool,
                  AIV
                  "get_block_idx %%b\n.for %%p, 0, %d\n.for %%at, %%b << 16, %d << 20, 48 << 16\n"
                  "copy_gm_to_ubuf 0, %%g + %%at, len_burst=2048\n.end\n.end\n",
                  count, mib);
}

TEST(cores_share_gm_and_l2_which_holds_only_so_much)
{
    double gm = MIB(48) / (24 * 33.6), l2 = MIB(48) / (24 * 135.0);
    assert_near(cycles_on(NULL, 48, passes(48, 1)), gm);
    assert_near(cycles_on(NULL, 48, passes(48, 3)), gm + 2 * l2);
    assert_near(cycles_on("{\"base\": \"a2\", \"l2_mib\": 32}", 48, passes(48, 3)), 3 * gm);
}

TEST(dirty_lines_cost_bandwidth_when_they_leave_l2)
{
    const char *code = AIV OWN_MIB
        ".for %at, 0, 1 << 20, 1 << 16\ncopy_ubuf_to_gm %g + %at, 0, len_burst=2048\n.end\n";
    assert_near(cycles_on(NULL, 48, code), MIB(1) / 64.0);
    assert_near(cycles_on("{\"base\": \"a2\", \"l2_mib\": 8}", 48, code),
                MIB(40) * 1.6 / (24 * 33.6));
}

static const AscResult *rows(int bytes, int offset)
{
    return launch(
        &(Setup){0},
        format(pool,
               AIV "copy_gm_to_ubuf_align.b8 0, %%g + %d, n_burst=%d, len_burst=%d, src_gap=%d\n",
               offset, 65536 / bytes, bytes, 1024 - bytes));
}

TEST(short_and_misaligned_bursts_cost_more)
{
    const AscResult *aligned = rows(512, 0), *misaligned = rows(512, 2);
    ck_assert_uint_gt(rows(128, 0)->cycles, 3 * aligned->cycles);
    ck_assert_uint_eq(aligned->performance.misaligned_copies.count, 0);
    ck_assert_uint_eq(misaligned->performance.misaligned_copies.at->frame.line, 3);
    assert_near(misaligned->performance.misaligned_copies.at->cycles, 65536 / 46.0);
    assert_near(misaligned->cycles - aligned->cycles, 65536 / 46.0);
}

TEST(cores_that_read_the_same_lines_in_step_hold_each_other_up)
{
    const char *code =
        AIV "get_block_idx %%b\n%%g = %%g + (4 << 60)\n.for %%i, 0, 48\n"
            "copy_gm_to_ubuf 0, %%g + ((%%i + %d * %%b) %% 48 << 13), len_burst=256\n.end\n";
    ck_assert_double_gt(cycles_on(NULL, 48, format(pool, code, 0)),
                        1.2 * cycles_on(NULL, 48, format(pool, code, 1)));
}

TEST(unit_flags_let_a_fixpipe_follow_its_mad_block_by_block)
{
    const char *code =
        AIC "mad.f32.f16 0, 0, 0, m=128, k=128, n=128, init=1, unit_flag=%d\n%s"
            "copy_matrix_cc_to_cbuf.f16.f32 0, 0, m=128, n=128, dst_stride=128, src_stride=128, "
            "quant=f322f16, unit_flag=%d\n";
    assert_cycles(cycles(format(pool, code, 0, "flag_pair M, FIX\n", 0)), 21 + 512 + 76 + 256);
    assert_cycles(cycles(format(pool, code, 3, "", 3)), 21 + 512 + 76);
}

TEST(mte1_is_slower_while_mte2_fills_l1)
{
    const char *code = AIC "copy_gm_to_cbuf 0, %g, len_burst=32\nflag_pair MTE2, MTE1\n"
                           "copy_gm_to_cbuf 0x20000, %g, len_burst=8192\n"
                           "load_cbuf_to_cb.b16 0, 0, repeat=128\n";
    assert_cycles(launch(&(Setup){0}, code)->core_times->busy[PIPE_MTE1], 2 + 1.33 * 512);
}

TEST(a_wait_far_ahead_of_its_set_does_not_wedge_the_queue)
{
    assert_cycles(cycles(AIV "wait_flag MTE2, V\n.for %i, 0, 100\n" ADD ".end\nset_flag MTE2, V\n"),
                  3 * 100 + 22 + 100 * 100);
}

TEST(a_poll_ends_after_the_write_that_it_sees)
{
    double polled =
        cycles_on(NULL, 2,
                  AIV "get_block_idx %b\n.if %b\n.for %i, 0, 100\n" ADD ".end\npipe_barrier ALL\n"
                      "st_dev.u64 1, %g\n.else\n.do\nld_dev.u64 %v, %g\n.until %v\n"
                      ".for %i, 0, 100\n" ADD ".end\n.end\n");
    assert_near(polled, 2 * 100 * 100);
}

TEST(a_later_block_starts_on_the_first_free_core)
{
    const char *code = AIV "get_block_idx %b\n.for %i, 0, 10 + (%b == 0) * 90\n" ADD ".end\n";
    assert_cycles(cycles_on(NULL, 48 + 47, code), 22 + 100 * 100 + 5);
    assert_near(cycles_on(NULL, 48 * 20 - 9, code), 20 * 1022);
}

TEST(the_launch_adds_its_overhead_to_the_cycles)
{
    const AscResult *result = launch(&(Setup){.chip = "910B4", .blocks = 8}, AIV ADD);
    ck_assert_double_eq_tol(result->time_us, (double)result->cycles / 1500 + 1.7 + 8 * 0.05, 1e-9);
}

TEST(jitter_changes_the_cycles_and_repeats_with_its_seed)
{
    const char *code = AIV LOAD "flag_pair MTE2, V\n" ADD;
    uint64_t first = launch(&(Setup){.options.jitter_seed = 1}, code)->cycles;
    ck_assert_uint_eq(first, launch(&(Setup){.options.jitter_seed = 1}, code)->cycles);
    ck_assert_uint_ne(first, launch(&(Setup){.options.jitter_seed = 2}, code)->cycles);
}

TEST(a_hung_launch_is_timed_as_far_as_it_got)
{
    const AscResult *result = launch(&(Setup){.chip = NULL}, AIC "wait_flag_dev 0\n" AIV ADD);
    ck_assert_int_eq(result->ending, ASC_HUNG);
    assert_cycles(result->cycles, 122);
}

TEST(the_system_counter_times_a_loop_with_the_other_cores_in_the_way)
{
    Setup setup = {.blocks = 48};
    launch(&setup,
           AIV OWN_MIB "pipe_barrier ALL\nget_sys_cnt %start\n.for %at, 0, 1 << 20, 1 << 16\n"
                       "copy_gm_to_ubuf 0, %g + %at, len_burst=2048\n.end\npipe_barrier ALL\n"
                       "get_sys_cnt %end\nst_dev.u64 %end - %start, %g\n");
    assert_near(setup.first_word, MIB(48) / (24 * 33.6) * 50 / 1850);
}

/* A load, an add and a store in turn, for long enough that the path is folded many times. */
#define CHAIN(trips)                                                  \
    AIV ".for %i, 0, " #trips "\n" LOAD "flag_pair MTE2, V\n"         \
        "vadd.f32 0x10000, 0, 0x4000, repeat=60\nflag_pair V, MTE3\n" \
        "copy_ubuf_to_gm %g + 65536, 0x10000, len_burst=16\nflag_pair MTE3, MTE2\n.end\n"

static void assert_cost(const AscCost *cost, uint32_t line, const char *name, double expected)
{
    ck_assert_uint_eq(cost->frame.line, line);
    ck_assert_str_eq(cost->name, name);
    assert_near(cost->cycles, expected);
}

TEST(the_explanation_names_lines_with_their_cycles_and_survives_json)
{
    const AscResult *result = launch(&(Setup){.options.no_values = true}, CHAIN(10000));
    Text json = {.pool = pool};
    json_print(&json, result_to_json(pool, result), false);
    AscResult copy = result_from_json(pool, json_of(json.at));
    const AscPerformance *p = _i ? &copy.performance : &result->performance;
    ck_assert(p->core_kind == CORE_AIV && p->pipe == PIPE_MTE2);
    assert_cost(&p->critical_path.at[0], 4, "copy_gm_to_ubuf", 10000 * (193 + 256));
    assert_cost(&p->critical_path.at[1], 8, "copy_ubuf_to_gm", 10000 * (145 + 8));
    assert_cost(&p->critical_path.at[2], 6, "vadd", 10000 * (22 + 120));
    assert_cost(p->waits.at, 9, "wait_flag", 10000 * (142 + 153));
    assert_cost(p->bank_conflicts.at, 6, "vadd", 10000 * 60);
    assert_near(p->bounds[ASC_BOUND_VECTOR], 10000 * 60 / 48.0);
    assert_near(p->bounds[ASC_BOUND_L2], 10000 * 64 * 512 / (24 * 135.0));
    assert_near(copy.core_times->busy[PIPE_V], 10000 * 142);
    assert_near(copy.core_times->total, (double)result->cycles);
    double sum = 0;
    for (size_t i = 0; i < p->critical_path.count; i++)
        sum += p->critical_path.at[i].cycles;
    ck_assert_double_eq_tol(sum, (double)result->cycles, 1.5);
}

typedef struct {
    Vec(AscSlice) slices;
    Map numbers;
} Watcher;

static void watch(void *context, const AscSlice *slice)
{
    Watcher *w = context;
    uint64_t *number = map_slot(&w->numbers, &slice->id, sizeof slice->id);
    if (*number || !slice->id || slice->end < slice->start)
        ck_abort_msg("slice %zu is unsound", w->slices.len);
    vec_push(pool, &w->slices, *slice);
    *number = w->slices.len;
    vec_last(&w->slices)->operands = pool_string(pool, slice->operands);
    if (slice->cause && !map_find(&w->numbers, &slice->cause, sizeof slice->cause))
        ck_abort_msg("slice %zu comes before its cause", w->slices.len);
}

TEST(causes_lead_back_along_the_critical_path)
{
    Watcher w = {.numbers.pool = pool};
    launch(&(Setup){.options = {.observer = watch, .observer_context = &w}}, CHAIN(2000));
    size_t work = 0;
    const AscSlice *slice = vec_last(&w.slices), *first_work = slice;
    for (; slice->cause;
         slice = &w.slices.at[*map_find(&w.numbers, &slice->cause, sizeof slice->cause) - 1]) {
        work += slice->kind == ASC_SLICE_WORK;
        first_work = slice->kind == ASC_SLICE_WORK ? slice : first_work;
    }
    ck_assert_uint_eq(work, 3 * (size_t)2000);
    ck_assert_double_eq(slice->start, 0);
    ck_assert_str_eq(first_work->operands, "dst=UB 0x0000 (32256 B), src=g+0x0000 (32256 B)");
}

/* The blocks take turns by instructions but differ in speed, so they drift apart without end. */
TEST(ten_times_the_instructions_take_no_more_memory)
{
    const char *code =
        AIV "get_block_idx %%b\n.for %%i, 0, %d\nvector_dup.f32 0, 1.0, repeat=1 + %%b * 99\n"
            "flag_pair V, MTE2\n.end\n";
    struct rusage before, after;
    Setup setup = {.blocks = 2, .options.no_values = true};
    launch(&setup, format(pool, code, 300000));
    getrusage(RUSAGE_SELF, &before);
    assert_near(launch(&setup, format(pool, code, 3000000))->cycles, 3000000 * 100.0);
    getrusage(RUSAGE_SELF, &after);
#ifndef __SANITIZE_ADDRESS__ /* which keeps freed memory */
    ck_assert_int_lt(after.ru_maxrss - before.ru_maxrss, 8192);
#endif
}

TEST(a_chip_file_changes_the_cycles_and_travels_in_a_built_kernel)
{
    scratch_file("slow.json", "{\"base\": \"910B4\", \"name\": \"slow\", \"mhz\": 1000, \"rates\": "
                              "{\"vector_start\": 1022}}");
    scratch_file("k.s", AIV ADD);
    must(0, "ascsim build k.s --chip slow.json -o k.bin && rm slow.json");
    const json_t *report = json_of(must(0, "ascsim run k.bin --json -").out);
    assert_json(report, "launches.0.chip", "slow");
    assert_json(report, "launches.0.mhz", "1000");
    assert_cycles(strtod(json_at(report, "launches.0.cycles"), NULL), 1022 + 100);
}

TEST(a_kernel_cannot_name_a_chip_file)
{
    scratch_file("c.json", "{\"base\": \"910B4\"}");
    scratch_file("k.s", AIV ".chip \"c.json\"\n" ADD);
    assert_contains(must(2, "ascsim run k.s").err, "cannot name a chip file");
}

static const char *const bad_chips[][2] = {
    {"{\"base\": \"a2\", \"mzh\": 1}", "c.json: unknown key 'mzh'"},
    {"{\"base\": \"a2\", \"rates\": {\"gm\": 1}}", "c.json: unknown rate 'gm'"},
    {"{\"base\": \"a2\", \"rates\": {\"gm_rate\": 0}}", "gm_rate must be a number from 0.01"},
    {"{\"base\": \"a2\", \"rates\": {\"vector_sort\": 0}}", "must be a number from 0.01"},
    {"{\"base\": \"a2\", \"rates\": {\"vector_gather\": 0}}", "must be a number from 0.01"},
    {"{\"base\": \"a2\", \"rates\": {\"mad_gap\": \"1\"}}", "mad_gap must be a number"},
    {"{\"base\": \"a2\", \"rates\": {\"queue_depth\": 65}}", "whole number from 1 to 64"},
    {"{\"base\": \"a2\", \"rates\": 1}", "rates must be an object"},
    {"{\"base\": \"a2\", \"cube_cores\": 0}", "cube_cores must be a whole number"},
    {"{\"base\": \"a2\", \"name\": \"a b\"}", "name must be"},
    {"{\"base\": \"c.json\"}", "c.json: unknown chip 'c.json'"},
    {"[]", "needs the chip that it starts from"},
    {"{", "c.json:1:1: not valid JSON"},
};

TEST(a_bad_chip_file_is_refused)
{
    scratch_file("c.json", bad_chips[_i][0]);
    const char *message = must(2, "ascsim run examples/add.s --chip c.json").err;
    assert_contains(message, bad_chips[_i][1]);
}

TEST(the_summary_explains_and_max_cycles_fails_a_slow_launch)
{
    scratch_file("k.s", AIV "vadd.f32 0x20000, 0, 0x4000, repeat=200\n"); /* 22 + 2 * 200 cycles */
    const char *summary = must(0, "ascsim run k.s --max-cycles 430").err;
    assert_contains(summary, "bottleneck: aiv V, busy 100%");
    assert_contains(summary, "critical path: k.s:2 vadd 100%");
    assert_contains(summary, "bank conflicts: k.s:2 vadd 47%");
    assert_contains(summary, "nearest bound: vector arithmetic, 1.0%");
    const json_t *report = json_of(must(1, "ascsim run k.s --max-cycles 420 --json -").out);
    assert_json(report, "findings.0.rule", "too-slow");
    assert_json(report, "findings.0.sites.0.line", "2");
}

TEST(the_cache_hint_of_ascend_c_reaches_the_model)
{
    scratch_file("k.asc", "#include \"kernel_operator.h\"\nusing namespace AscendC;\n"
                          "__global__ __vector__ void k(__gm__ float *x) {\n"
                          "  GlobalTensor<float> g; g.SetGlobalBuffer(x, 8192);\n"
                          "  g.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);\n"
                          "  LocalTensor<float> a(TPosition::VECIN, 0, 4096);\n"
                          "  DataCopy(a, g[4096], 4096); PipeBarrier<PIPE_ALL>();\n"
                          "  DataCopy(a, g[4096], 4096); g.SetValue(0, g.GetValue(1));\n}\n");
    const json_t *report = json_of(must(0, "ascsim run k.asc --json -").out);
    assert_near(strtod(json_at(report, "launches.0.core_times.0.busy.MTE2"), NULL),
                2 * (193 + 150 + 16384 / 46.0));
}

/* The loads of the copy rows take too long for a test; make calibrate has them. */
TEST(the_calibration_meets_its_targets)
{
    static const char *const rows[] = {"add", "mmb", "gelu"};
    Run run = RUN((BUILD_DIR "/calibrate"), "tools/calibrate", rows[_i]);
    ck_assert_msg(run.status == 0, "%s%s", run.out, run.err);
    assert_contains(run.out, "| Task Duration |");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, cycles_are_as_worked_out_by_hand, 0, COUNT_OF(by_hand));
    tcase_add_loop_test(cases, cycles_on_the_950_are_as_worked_out_by_hand, 0,
                        COUNT_OF(by_hand_on_950));
    tcase_add_test(cases, a_950_with_faster_memory_loads_faster);
    tcase_add_test(cases, a_queue_that_only_the_scalar_unit_can_empty_is_taken_to_be_deeper);
    tcase_add_loop_test(cases, the_explanation_names_lines_with_their_cycles_and_survives_json, 0,
                        2);
    tcase_add_loop_test(cases, a_bad_chip_file_is_refused, 0, COUNT_OF(bad_chips));
    tcase_add_loop_test(cases, the_calibration_meets_its_targets, 0, 3);
    tcase_add_test(cases, a_load_is_quicker_the_second_time_unless_it_goes_past_l2);
    tcase_add_test(cases, cores_share_gm_and_l2_which_holds_only_so_much);
    tcase_add_test(cases, dirty_lines_cost_bandwidth_when_they_leave_l2);
    tcase_add_test(cases, short_and_misaligned_bursts_cost_more);
    tcase_add_test(cases, cores_that_read_the_same_lines_in_step_hold_each_other_up);
    tcase_add_test(cases, unit_flags_let_a_fixpipe_follow_its_mad_block_by_block);
    tcase_add_test(cases, mte1_is_slower_while_mte2_fills_l1);
    tcase_add_test(cases, a_wait_far_ahead_of_its_set_does_not_wedge_the_queue);
    tcase_add_test(cases, a_poll_ends_after_the_write_that_it_sees);
    tcase_add_test(cases, a_later_block_starts_on_the_first_free_core);
    tcase_add_test(cases, the_launch_adds_its_overhead_to_the_cycles);
    tcase_add_test(cases, jitter_changes_the_cycles_and_repeats_with_its_seed);
    tcase_add_test(cases, a_hung_launch_is_timed_as_far_as_it_got);
    tcase_add_test(cases, the_system_counter_times_a_loop_with_the_other_cores_in_the_way);
    tcase_add_test(cases, causes_lead_back_along_the_critical_path);
    tcase_add_test(cases, ten_times_the_instructions_take_no_more_memory);
    tcase_add_test(cases, a_chip_file_changes_the_cycles_and_travels_in_a_built_kernel);
    tcase_add_test(cases, a_kernel_cannot_name_a_chip_file);
    tcase_add_test(cases, the_summary_explains_and_max_cycles_fails_a_slow_launch);
    tcase_add_test(cases, the_cache_hint_of_ascend_c_reaches_the_model);
}

/* The scheduler: its solvers, its passes, and what it does when ids, memory or Z3 run out. */
#include "frontends/tile/schedule/problem.h"
#include "tests/support/user.h"

#include <stdlib.h>

/* 32 KiB from GM to L1 and on to L0A, at the costs that upstream TileLang gives them. One buffer
 * makes them take turns, and with two the first is the bottleneck. */
TEST(z3_finds_the_interval_that_the_versions_allow)
{
    static const struct {
        int most;
        int64_t room, interval;
    } cases[] = {{1, KIB(512), 518 + 133}, {2, KIB(512), 328}, {2, KIB(31), 518 + 133}};
    Problem p = {pool, .is_loop = true, .stages = 1, .room[MEM_L1] = cases[_i].room};
    vec_push(pool, &p.jobs, (Job){518, 328, 1 << PIPE_MTE2, FREE_STAGE});
    vec_push(pool, &p.jobs, (Job){133, 131, 1 << PIPE_MTE1, FREE_STAGE});
    vec_push(pool, &p.edges, (Edge){0, 1, 518, .buffer = NO_BUFFER});
    vec_push(pool, &p.edges, (Edge){1, 0, 133, .buffer = 0});
    vec_push(pool, &p.buffers, (Demand){MEM_L1, KIB(32), 1, cases[_i].most});
    Plan plan = {.interval = IMPOSSIBLE};
    ck_assert_int_eq(solve_by_z3(&p, &plan), SOLVED);
    ck_assert_int_eq(plan.interval, cases[_i].interval);
    ck_assert_int_eq(plan.versions[0], cases[_i].interval == 328 ? 2 : 1);
    ck_assert_int_eq(solve_by_heuristic(&p).interval, cases[_i].interval);
}

static long number_after(const char *text, const char *words)
{
    assert_contains(text, words);
    return strtol(strstr(text, words) + strlen(words), NULL, 10);
}

TEST(z3_beats_the_heuristic_and_its_absence_is_said)
{
    const char *run = "ascsim run tests/schedule/round_trips.tile --auto-schedule";
    Run solved = must(0, "%s", run), guessed = must(0, "ASCSIM_Z3= %s", run);
    assert_lacks(solved.err, "heuristic");
    assert_contains(guessed.err, "chosen by the heuristic");
    ck_assert_int_lt(number_after(solved.err, "iteration every "),
                     number_after(guessed.err, "iteration every "));
    ck_assert_int_lt(number_after(solved.err, "(with errors), "),
                     number_after(guessed.err, "(with errors), "));
    ck_assert_str_eq(must(0, "%s", run).err, solved.err);
}

TEST(quiet_leaves_out_the_notes)
{
    const char *run = "ascsim run tests/schedule/round_trips.tile --auto-schedule";
    assert_contains(must(0, "%s", run).err, "iteration every");
    assert_lacks(must(0, "%s --quiet", run).err, "iteration every");
}

TEST(every_pass_changes_the_ir)
{
    static const char *const passes[] = {"Input",
                                         "DiscardSync",
                                         "NormalizeControlFlowForSchedule",
                                         "NormalizeConflictHints",
                                         "MaterializeScheduleUnits",
                                         "AnnotateMultiBufferEligible",
                                         "EstimateLatency",
                                         "AutoSchedule",
                                         "AssignCore",
                                         "PrepareMultiBuffer",
                                         "ResolveCore",
                                         "InsertSync",
                                         "MaterializeMultiBuffer",
                                         "LowerScheduledTIR",
                                         "RestoreWhileLoops"};
    must(0, "ascsim run tests/schedule/everything.tile --auto-schedule --dump-passes ir --out "
            "y=y.npy --out x=x.npy");
    numpy("assert (np.load('y.npy') == np.load('x.npy') * 2).all()");
    const char *before = "";
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        const char *after = scratch_text(format(pool, "ir/everything.%02zu.%s.tile", i, passes[i]));
        ck_assert_msg(strcmp(before, after) != 0, "%s changes nothing", passes[i]);
        before = after;
    }
    assert_contains(before, "while 1");
    must(0, "ascsim run ir/everything.14.RestoreWhileLoops.tile --expect y=y.npy");
}

#define HEAD(family, kind)                                                                \
    "kernel \"k\" (x, y) family=\"" family "\" kind=\"" kind "\" schedule=1 versions=2\n" \
    "param x: GM f32[32, 64]\nparam y: GM f32[32, 64]\n"

/* Runs the text, and leaves its tensors for NumPy. */
static Run run_tiles(int status, const char *text)
{
    scratch_file("k.tile", text);
    return must(status, "ascsim run k.tile --arg x=f32[32,64]:iota --out y=y.npy --dump-passes ir");
}

#define IOTA "x = np.arange(2048, dtype='f').reshape(32, 64); y = np.load('y.npy'); "

TEST(a_limit_on_memory_changes_no_schedule)
{
    const char *build = "ascsim build tests/schedule/everything.tile --auto-schedule";
    must(0, "%s -o a.bin && %s -o b.bin --max-memory 64M && cmp a.bin b.bin", build, build);
}

/* Each row of y comes from the one before it, by way of GM. */
TEST(a_wrong_promise_is_a_race)
{
    const char *text =
        HEAD("a2", "aiv") "buffer t: UB f32[64]\ncopy(t, x[0, 0 +: 64])\ncopy(y[0, 0 +: 64], t)\n"
                          "for i in 1, 32 {\n%s\nbuffer u: UB f32[64]\ncopy(u, y[i - 1, 0 +: "
                          "64])\nadd(u, u, 64.0)\ncopy(y[i, 0 +: 64], u)\n}\n";
    run_tiles(0, format(pool, text, ""));
    numpy(IOTA "assert (y == x).all()");
    Run run = run_tiles(1, format(pool, text, "assume_no_conflict(y, cross=1)"));
    assert_contains(run.err, "MTE2 reads y while MTE3 may still be writing it [race]");
}

TEST(no_sync_is_placed_where_it_is_switched_off)
{
    const char *text =
        HEAD("a2", "aiv") "buffer t: UB f32[32, 64]\nscope %s {\ncopy(t, x)\ncopy(y, t)\n}\n";
    run_tiles(0, format(pool, text, "plain"));
    assert_contains(run_tiles(1, format(pool, text, "unsynced")).err, "[race]");
}

TEST(only_a2_gets_barriers_between_vector_operations)
{
#define CHAIN "buffer t: UB f32[32, 64]\ncopy(t, x)\nadd(t, t, 1.0)\nmul(t, t, 2.0)\ncopy(y, t)\n"
    run_tiles(0, HEAD("a2", "aiv") CHAIN);
    assert_contains(scratch_text("ir/k.11.InsertSync.tile"), "isa.pipe_barrier(\"V\")");
    run_tiles(0, HEAD("950", "aiv") CHAIN);
    assert_lacks(scratch_text("ir/k.11.InsertSync.tile"), "pipe_barrier");
    numpy(IOTA "assert (y == (x + 1) * 2).all()");
}

TEST(a_task_keeps_its_own_barriers)
{
    const char *text = HEAD("a2", "aiv") "buffer t: UB f32[4, 64]\ncopy(t, x[0 +: 4, 0 +: 64])\n"
                                         "scope task {\nadd(t, t, 1.0)\n%s\nmul(t, t, 2.0)\n}\n"
                                         "copy(y[0 +: 4, 0 +: 64], t)\n";
    assert_contains(run_tiles(1, format(pool, text, "")).err, "[race-in-pipe]");
    assert_lacks(run_tiles(0, format(pool, text, "isa.pipe_barrier(\"V\")")).err, "race");
    numpy(IOTA "assert (y[:4] == (x[:4] + 1) * 2).all()");
}

/* Sixteen streams want far more than eight ids between MTE2 and MTE3. */
TEST(flags_that_get_no_id_still_order)
{
    Text text = {.pool = pool};
    text_puts(&text, HEAD("a2", "aiv") "for i in 0, 2 {\n");
    for (int n = 0; n < 16; n++)
        text_printf(&text,
                    "buffer t%d: UB f32[64] versions=2\ncopy(t%d, x[i * 16 + %d, 0 +: 64])\n"
                    "copy(y[i * 16 + %d, 0 +: 64], t%d)\n",
                    n, n, n, n, n);
    text_puts(&text, "}\n");
    run_tiles(0, text.at);
    assert_contains(scratch_text("ir/k.11.InsertSync.tile"), "id=7");
    numpy(IOTA "assert (y == x).all()");
}

TEST(buffers_share_memory_only_when_they_must)
{
    const char *text =
        HEAD("a2", "aiv") "buffer a: UB f32[500, 64]\nbuffer b: UB f32[500, 64]\n"
                          "copy(a[0 +: 16, 0 +: 64], x[0 +: 16, 0 +: 64])\n%s\n"
                          "copy(b[0 +: 16, 0 +: 64], x[16 +: 16, 0 +: 64])\n%s\ncopy(y[16 +: 16, 0 "
                          "+: 64], b[0 +: 16, 0 +: 64])\n";
    const char *store = "copy(y[0 +: 16, 0 +: 64], a[0 +: 16, 0 +: 64])";
    run_tiles(0, format(pool, text, store, ""));
    numpy(IOTA "assert (y == x).all()");
    assert_contains(run_tiles(2, format(pool, text, "", store)).err, "UB is exceeded");
}

/* Half of the tile is loaded and all of it stored, so an iteration needs what the last one left. */
TEST(a_buffer_that_is_partly_written_keeps_one_version)
{
    Run run = run_tiles(0, HEAD("a2", "aiv") "buffer t: UB f32[2, 64]\nfor i in 0, 17 {\n"
                                             "copy(t[i % 2, 0 +: 64], x[i, 0 +: 64])\nif i > 0 "
                                             "{\ncopy(y[2 * i - 2 +: 2, 0 +: 64], t)\n}\n}\n");
    assert_contains(run.err, "one version of each buffer");
    numpy(IOTA "assert all((y[2 * i - 2 + i % 2] == x[i]).all() and "
               "(y[2 * i - 1 - i % 2] == x[i - 1]).all() for i in range(1, 17))");
}

TEST(the_user_may_fix_stages)
{
    const char *text =
        HEAD("950", "aiv") "for i in 31, -1, -1 enable_offset=%d {\nbuffer t: UB f32[64]\n"
                           "let row = 31 - i\ncopy(t, x[row, 0 +: 64])\nscope stage stage=%d "
                           "{\ncopy(y[row, 0 +: 64], t)\n}\n}\n";
    run_tiles(0, format(pool, text, 1, 1));
    numpy(IOTA "assert (y == x).all()");
    assert_contains(scratch_text("ir/k.07.AutoSchedule.tile"), "stage=1");
    assert_contains(run_tiles(2, format(pool, text, 0, 1)).err,
                    "needs a counted loop with enable_offset");
    assert_contains(run_tiles(2, format(pool, text, 1, 3)).err, "these stages cannot be kept");
}

/* The first scalar has no versions, and the second would be that of an iteration that never is. */
TEST(a_scalar_does_not_leave_its_stage)
{
    const char *text =
        HEAD("a2", "aiv") "for i in 0, 8 enable_offset=1 {\nbuffer t: UB f32[64]\nlet row = %s\n"
                          "copy(t, x[i, 0 +: 64])\nscope stage stage=1 {\ncopy(y[row, 0 +: 64], "
                          "t)\n}\n}\n%s\n";
    assert_contains(run_tiles(2, format(pool, text, "s64(x[0, i])", "")).err,
                    "these stages cannot be kept");
    assert_contains(run_tiles(2, format(pool, text, "i + 1", "set y[row, 0] = 1.0")).err,
                    "not used after it");
}

TEST(slots_that_the_user_rotates_are_waited_for_only_when_they_come_round)
{
    Run run = must(0, "ascsim run tests/schedule/values/rotated_slots.tile --auto-schedule");
    assert_contains(run.err, "10 |   MTE2 copy; waits for MTE3 of line 12, 2 turns ago");
}

/* Each core has a loop of its own, and only the flags say that the two take turns. In the second
 * form the cube core works between its signals to the two vector cores, which no one order shows.
 */
TEST(two_cores_become_one_program_if_their_flags_allow)
{
    const char *text = HEAD(
        "950",
        "mix_1_2") "buffer a1: L1 f32[16, 16] layout=\"nz\"\nbuffer a: L0A f32[16, 16] "
                   "layout=\"nz\"\n"
                   "buffer b: L0B f32[16, 16] layout=\"zn\"\nbuffer c: L0C f32[16, 16] "
                   "layout=\"nz\"\n"
                   "buffer t: UB f32[16, 16]\nscope aic {\nfor i in 0, 4 {\n"
                   "copy(a1, x[0 +: 16, 16 * i +: 16])\ncopy(a, a1)\ncopy(b, a1)\nmma(c, a, b, 1)\n"
                   "copy(t, c, subblock=0)\n%s\n%s\nisa.set_intra_block(\"FIX\", 16)\n"
                   "isa.wait_intra_block(\"FIX\", 1)\nisa.wait_intra_block(\"FIX\", 17)\n}\n}\n"
                   "scope aiv {\nfor j in 0, 4 {\nisa.wait_intra_block(\"MTE3\", 0)\n"
                   "copy(y[16 * get_subblockid() +: 16, 16 * j +: 16], "
                   "t)\nisa.set_intra_block(\"MTE3\", 1)\n}\n}\n";
    const char *steps[] = {"copy(t, c, subblock=1)", "isa.set_intra_block(\"FIX\", 0)"};
    scratch_file("k.tile", format(pool, text, steps[_i], steps[!_i]));
    Run run = must(0, "ascsim run k.tile --auto-schedule --arg x=f32[32,64]:iota --out y=y.npy");
    numpy(IOTA "assert np.allclose(y, [*np.hstack([m @ m for m in np.hsplit(x[:16], 4)])] * 2)");
    ck_assert_int_eq(strstr(run.err, "are kept") != NULL, _i);
}

/* The vector cores are written first, and wait for a cube core that is written after them. */
TEST(flags_that_program_order_does_not_imply_are_kept)
{
    const char *cube = "scope aic {\nbuffer c: L1 f32[32, 64]\ncopy(c, x)\ncopy(y, "
                       "c)\nisa.ffts_cross_core_sync(\"MTE3\", 2, 3)\n}\n";
    const char *vector =
        "scope aiv {\nlet first = get_subblockid() * 16\nisa.wait_flag_dev(3)\nbuffer t: UB "
        "f32[16, 64]\n"
        "copy(t, y[first +: 16, 0 +: 64])\nadd(t, t, t)\ncopy(y[first +: 16, 0 +: 64], t)\n}\n";
    for (int in_order = 0; in_order < 2; in_order++) {
        Run run = run_tiles(0, format(pool, HEAD("a2", "mix_1_2") "%s%s", in_order ? cube : vector,
                                      in_order ? vector : cube));
        numpy(IOTA "assert (y == x * 2).all()");
        ck_assert_int_eq(strstr(run.err, "are kept") == NULL, in_order);
    }
}

/* Nothing holds the cube core back here, and a counter holds only 15. */
TEST(a_core_that_only_signals_is_kept_from_running_away)
{
    run_tiles(0,
              HEAD("a2", "mix_1_1") "buffer c: L1 f32[64]\nbuffer t: UB f32[64]\nfor i in 0, 32 {\n"
                                    "copy(c, x[i, 0 +: 64])\ncopy(y[i, 0 +: 64], c)\ncopy(t, y[i, "
                                    "0 +: 64])\ncopy(x[i, 0 +: 64], t)\n}\n");
    numpy(IOTA "assert (y == x).all()");
}

TEST(a_value_that_only_a_vector_core_has_cannot_steer_the_cube_core)
{
    Run run = run_tiles(
        2,
        format(
            pool,
            HEAD("a2",
                 "mix_1_1") "buffer c: L1 f32[64]\nbuffer t: UB f32[64]\ncopy(t, x[0, 0 +: 64])\n"
                            "%s row = s64(t[1])\ncopy(c, x[row, 0 +: 64])\n",
            _i ? "var" : "let"));
    assert_contains(run.err, _i ? "k.tile:7: value is needed on a cube core"
                                : "k.tile:7: row is needed on a cube core");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, z3_finds_the_interval_that_the_versions_allow, 0, 3);
    tcase_add_test(cases, z3_beats_the_heuristic_and_its_absence_is_said);
    tcase_add_test(cases, quiet_leaves_out_the_notes);
    tcase_add_test(cases, every_pass_changes_the_ir);
    tcase_add_test(cases, a_limit_on_memory_changes_no_schedule);
    tcase_add_test(cases, a_wrong_promise_is_a_race);
    tcase_add_test(cases, no_sync_is_placed_where_it_is_switched_off);
    tcase_add_test(cases, only_a2_gets_barriers_between_vector_operations);
    tcase_add_test(cases, a_task_keeps_its_own_barriers);
    tcase_add_test(cases, flags_that_get_no_id_still_order);
    tcase_add_test(cases, buffers_share_memory_only_when_they_must);
    tcase_add_test(cases, a_buffer_that_is_partly_written_keeps_one_version);
    tcase_add_test(cases, the_user_may_fix_stages);
    tcase_add_test(cases, a_scalar_does_not_leave_its_stage);
    tcase_add_test(cases, flags_that_program_order_does_not_imply_are_kept);
    tcase_add_test(cases, a_core_that_only_signals_is_kept_from_running_away);
    tcase_add_loop_test(cases, a_value_that_only_a_vector_core_has_cannot_steer_the_cube_core, 0,
                        2);
    tcase_add_test(cases, slots_that_the_user_rotates_are_waited_for_only_when_they_come_round);
    tcase_add_loop_test(cases, two_cores_become_one_program_if_their_flags_allow, 0, 2);
}

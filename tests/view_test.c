/* The viewer: its state under input, its screenshots, and its window under real X events.
 * The trace is small_timeline(), drawn in tests/support/synthetic.h. */
#include "base/file.h"
#include "tests/support/synthetic.h"
#include "tools/view/input.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* At this size a cycle is a pixel. Each Y is the middle of a row. */
#define SIZE "1204x600"
enum { WIDTH = 1204, HEIGHT = 600, X0 = LABELS_WIDTH };
enum { Y_AIV0 = 96, Y_MTE2 = 126, Y_V = 162, Y_MTE3 = 198, Y_AIV1_MTE2 = 258 };

static const char *small_trace(void)
{
    return trace_file("small.json.gz", small_timeline(NULL, NULL));
}

static View *view_of(const char *path)
{
    View *view = view_new(pool, WIDTH, HEIGHT);
    view_add(view, trace_load(pool, path, &(Excerpt){0}, 0));
    return view;
}

static void press(View *view, const char *key)
{
    ck_assert(input_key(view, key));
}

static uint64_t selected(const View *view)
{
    return view->selected.slice ? view->selected.slice->id : 0;
}

static uint64_t click(View *view, int x, int y)
{
    input_button(view, true, x, y);
    input_button(view, false, x, y);
    return selected(view);
}

static void assert_range(const View *view, double from, double to)
{
    ck_assert_double_eq_tol(view->from, from, 1e-6);
    ck_assert_double_eq_tol(view->to, to, 1e-6);
}

TEST(a_click_selects_what_is_under_it)
{
    View *view = view_of(small_trace());
    ck_assert_uint_eq(click(view, X0 + 200, Y_MTE2), 1);
    ck_assert_uint_eq(click(view, X0 + 400, Y_MTE2 + 13), 2);
    ck_assert_uint_eq(click(view, X0 + 200, Y_V), 3);
    ck_assert_uint_eq(click(view, X0 + 900, Y_V), 0);
    ck_assert_uint_eq(click(view, X0 + 320, Y_AIV1_MTE2), 7);
    press(view, "[");
    press(view, "[");
    ck_assert_uint_eq(selected(view), 6);

    ck_assert_uint_eq(click(view, X0 + 500, Y_V), 4);
    ck_assert_str_eq(trace_text(view->selected.sheet->trace, view->selected.slice->source),
                     "vadd z, x, y");
    press(view, "b"); /* through the wait and its set */
    ck_assert_uint_eq(selected(view), 1);
}

TEST(zooming_keeps_the_time_under_the_mouse)
{
    View *view = view_of(small_trace());
    input_move(view, X0 + 800, Y_V);
    input_wheel(view, 0, 2, false);
    assert_range(view, 400, 900);
    input_wheel(view, 0, 100, false);
    ck_assert_double_eq_tol(view_time(view, X0 + 800), 800, 1e-6);
    input_wheel(view, 0, -100, false);
    assert_range(view, 0, 1000);
}

TEST(dragging_pans_and_selects_nothing)
{
    View *view = view_of(small_trace());
    press(view, "+");
    input_button(view, true, X0 + 500, Y_V);
    input_move(view, X0 + 400, Y_V);
    assert_range(view, 300, 800);
    input_move(view, X0 - 2000, Y_V);
    input_button(view, false, X0 + 400, Y_V);
    assert_range(view, 500, 1000);
    ck_assert_uint_eq(selected(view), 0);
}

TEST(a_finding_unfolds_both_its_sides)
{
    View *view = view_of(small_trace());
    size_t unfolded = view->rows.len;
    press(view, "f");
    ck_assert_uint_eq(view->rows.len, unfolded - 4);
    press(view, "n");
    ck_assert_uint_eq(view->rows.len, unfolded - 1);
    const Finding *finding = view->findings.at[view->finding - 1].finding;
    ck_assert(finding->sides.at[0].slice->id == 4 && finding->sides.at[1].slice->id == 5);
    ck_assert(view->from <= 410 && view->to >= 1000);
}

TEST(the_critical_path_follows_the_causes)
{
    const Trace *trace = view_of(small_trace())->sheets.at[0]->trace;
    vec_each (slice, &trace->slices)
        ck_assert(slice->critical == (slice->id <= 5));
}

TEST(any_input_keeps_the_view_within_its_trace)
{
    static const char *const keys[] = {"w", "s", "a", "d", "Up", "Down", "PageDown", "0",
                                       "z", "]", "[", "b", "n",  "c",    "Escape",   "f"};
    View *view = view_of(trace_file("random.json", random_timeline(20000, 12)));
    for (uint64_t i = 0; i < 5000; i++) {
        uint64_t bits = mix64(i);
        int x = (int)bit_field(bits, 8, 11) - 200, y = (int)bit_field(bits, 20, 10) - 200;
        press(view, keys[bits % COUNT_OF(keys)]);
        input_move(view, x, y);
        input_button(view, bits >> 32 & 1, x, y);
        input_wheel(view, 0, (double)bit_field(bits, 40, 3) - 4, bits >> 33 & 1);
        ck_assert(view->first <= view->from && view->from < view->to &&
                  view->to <= view->last + 1e-6 && view->scroll >= 0);
    }
}

TEST(a_reformatted_trace_still_loads)
{
    const char *path = scratch_path("sorted.json");
    assert_status(RUN("python3", "-X", "utf8", "-m", "json.tool", "--sort-keys",
                      trace_file("t.json", small_timeline(NULL, NULL)), path),
                  0);
    View *view = view_of(path);
    ck_assert_uint_eq(click(view, X0 + 800, Y_MTE3), 5);
    assert_contains(trace_text(view->selected.sheet->trace, view->selected.slice->source),
                    "\"c\\\" ]]> \xef\xbf\xbd[31m \xef\xbf\xbd \xc3\xa9");
}

/* The program */

#define OVERVIEW "\"ascsim\":{\"format\":1,\"mhz\":1800,\"from\":0,\"to\":9}"

static const char *const bad_files[][2] = {
    {"", "bad.json:1: not a trace that ascsim can read: expected the JSON object"},
    {"<svg/>", "expected the JSON object"},
    {"{\"traceEvents\":[\n{\"name\":\"a", "bad.json:2: not a trace that ascsim can read: it ends"},
    {"{\"traceEvents\":[{\"tid\":\"MTE2\",\"args\":{}}]}", "ascsim did not write this trace"},
    {"{\"ascsim\":{\"format\":2}}", "has format 2, and this ascsim reads format 1"},
    {"{\"ascsim\":{\"format\":1}}", "\"mhz\" is missing"},
    {"{" OVERVIEW "}", "the trace has no slices"},
    {"{" OVERVIEW "} x", "there is more after the end"},
    {"{\"traceEvents\":[{\"tid\":5,\"args\":{\"kind\":\"work\"}}]}", "tid names no pipe"},
    {"{\"traceEvents\":[{\"tid\":2000000,\"args\":{\"kind\":\"set\"}}]," OVERVIEW "}",
     "launch 0, which the trace does not list"},
    {"\x1f\x8b\x08\x01garbage that is no deflate stream", "the gzip data is damaged"},
};

TEST(a_bad_file_gets_a_clear_error)
{
    const char *png = scratch_path("s.png");
    Run run = ASCSIM("view", scratch_file("bad.json", bad_files[_i][0]), "--screenshot", png);
    assert_status(run, 2);
    assert_contains(run.err, bad_files[_i][1]);
    ck_assert(!file_exists(png));
}

static void forget_the_display(void)
{
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
}

static const char *colour_at(const char *keys, int x, int y)
{
    const char *png = scratch_path("s.png");
    assert_status(
        ASCSIM("view", small_trace(), "--screenshot", png, "--size", SIZE, "--keys", keys), 0);
    Run run = RUN("python3", "tests/timeline/read.py", png, format(pool, "%d,%d", x, y));
    assert_status(run, 0);
    return run.out;
}

TEST(a_screenshot_needs_no_display)
{
    forget_the_display();
    const char *blue = format(pool, SIZE " %06x\n", track_styles[pipe_rank(PIPE_MTE2)].colour);
    ck_assert_str_eq(colour_at("", X0 + 250, Y_MTE2), blue);
    ck_assert_str_eq(colour_at("", X0 + 450, Y_MTE2), SIZE " ffffff\n");
    ck_assert_str_eq(colour_at("", X0 + 250, Y_AIV1_MTE2), blue);
    ck_assert_str_eq(colour_at("c", X0 + 250, Y_MTE2), blue);
    ck_assert_str_ne(colour_at("c", X0 + 250, Y_AIV1_MTE2), blue);
    ck_assert_str_ne(colour_at("?", X0 + 50, Y_MTE2), blue);
}

TEST(a_missing_viewer_names_its_packages)
{
    const char *alone = scratch_path("ascsim");
    assert_status(RUN("cp", BUILD_DIR "/ascsim", alone), 0);
    Run run = RUN(alone, "view", "t.json");
    assert_status(run, 2);
    assert_contains(run.err, "libsdl2-ttf-dev");
}

/* The window. Its title says what is in sight, which is how the test sees what an event did. */

enum { PATIENCE = 400, PAUSE_US = 50000 };

static void end_process(void *pid)
{
    if (*(pid_t *)pid && kill(*(pid_t *)pid, SIGTERM) == 0)
        process_wait(*(pid_t *)pid);
}

static pid_t *start(const char *stdout_path, const char *const *argv)
{
    Command command = {.stdout_path = stdout_path};
    strings_extend(pool, &command.argv, argv);
    pid_t *pid = NEW(pool, pid_t);
    pool_defer(pool, end_process, pid);
    *pid = process_start(pool, &command);
    return pid;
}

/* Xvfb picks a free display, and prints its number when it is ready. */
static void start_display(void)
{
    const char *path = scratch_file("display", ""), *number = "";
    start(path, (const char *const[]){"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                                      "-screen", "0", (SIZE "x24"), NULL});
    for (int i = 0; i < PATIENCE && !strchr(number, '\n'); i++, usleep(PAUSE_US))
        number = (const char *)file_read(pool, path).at;
    ck_assert_msg(strchr(number, '\n'), "Xvfb did not start");
    forget_the_display();
    setenv("DISPLAY", format(pool, ":%ld", strtol(number, NULL, 10)), 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* Xlib keeps its locale data */
}

static void await_title(const char *part)
{
    const char *title = "";
    for (int i = 0; i < PATIENCE && !strstr(title, part); i++, usleep(PAUSE_US))
        title = RUN("xdotool", "search", "--onlyvisible", "--name", "ascsim$", "getwindowname").out;
    assert_contains(title, part);
}

#define XDOTOOL(...) ck_assert_int_eq(RUN("xdotool", __VA_ARGS__).status, 0)

static void point_at(int x, int y)
{
    XDOTOOL("mousemove", format(pool, "%d", x), format(pool, "%d", y));
}

static void type(const char *key, const char *title)
{
    XDOTOOL("key", key);
    await_title(title);
}

TEST(the_window_follows_real_input)
{
    start_display();
    pid_t *viewer = start(NULL, (const char *const[]){(BUILD_DIR "/ascsim"), "view", small_trace(),
                                                      "--size", SIZE, NULL});
    await_title("small.json.gz | cycles 0 to 1000 | ascsim");
    XDOTOOL("search", "--name", "ascsim$", "windowfocus", "--sync");
    point_at(X0 + 500, Y_V);
    XDOTOOL("click", "1");
    await_title("| vadd on aiv0 |");
    type("b", "| load on aiv0 |");
    type("Escape", "1000 | ascsim");

    point_at(X0 + 800, Y_V);
    XDOTOOL("click", "--repeat", "2", "4");
    await_title("cycles 400 to 900");
    XDOTOOL("mousedown", "1", "mousemove_relative", "200", "0", "mouseup", "1");
    await_title("cycles 300 to 800 | ascsim");
    type("Home", "cycles 0 to 1000");
    type("plus", "cycles 250 to 750");
    type("plus", "cycles 375 to 625");
    type("Right", "cycles 406 to 656");
    type("0", "cycles 0 to 1000");

    point_at(40, Y_AIV0); /* folding aiv0 lifts aiv1's pipe by 104 pixels */
    XDOTOOL("click", "1");
    point_at(X0 + 100, Y_AIV1_MTE2 - 104);
    XDOTOOL("click", "1");
    await_title("| load on aiv1 |");
    type("n", "| finding 1 of 1 |");
    type("c", "| critical path |");
    type("question", "| help |");

    XDOTOOL("key", "q");
    Outcome outcome = process_wait(*viewer);
    *viewer = 0;
    ck_assert(outcome.status == 0 && outcome.signal == 0);
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, a_click_selects_what_is_under_it);
    tcase_add_test(cases, zooming_keeps_the_time_under_the_mouse);
    tcase_add_test(cases, dragging_pans_and_selects_nothing);
    tcase_add_test(cases, a_finding_unfolds_both_its_sides);
    tcase_add_test(cases, the_critical_path_follows_the_causes);
    tcase_add_test(cases, any_input_keeps_the_view_within_its_trace);
    tcase_add_test(cases, a_reformatted_trace_still_loads);
    tcase_add_loop_test(cases, a_bad_file_gets_a_clear_error, 0, COUNT_OF(bad_files));
    tcase_add_test(cases, a_screenshot_needs_no_display);
    tcase_add_test(cases, a_missing_viewer_names_its_packages);
    tcase_add_test(cases, the_window_follows_real_input);
}

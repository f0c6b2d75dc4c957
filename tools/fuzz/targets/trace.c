/* trace.c - a trace, plain or gzipped: loaded, and looked at with every key of the viewer. */
#include "tools/fuzz/fuzz.h"
#include "tools/view/input.h"

static void press_every_key(Pool *pool, View *view)
{
    for (const Binding *binding = bindings; binding->keys; binding++) {
        if (binding->act)
            binding->act(view, binding->amount);
        view_caption(pool, view);
    }
}

static void click(View *view, int x, int y)
{
    input_move(view, x, y);
    input_button(view, true, x, y);
    input_button(view, false, x, y);
}

void fuzz(Pool *pool, Bytes input)
{
    const Trace *trace = trace_load(pool, sandbox_real_file(input), &(Excerpt){0}, 0);
    expect_no_failure();
    View *view = view_new(pool, LEAST_WIDTH, LEAST_HEIGHT);
    view_add(view, trace);
    press_every_key(pool, view);
    if (trace->slices.len > 0)
        view_select(view, (Pick){view->sheets.at[0], vec_last(&trace->slices)});
    press_every_key(pool, view);
    for (int y = RULER_HEIGHT; y < LEAST_HEIGHT; y += RULER_HEIGHT)
        click(view, LEAST_WIDTH / 2, y);
}

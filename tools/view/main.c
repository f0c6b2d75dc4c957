/* main.c - ascsim-view, which `ascsim view` becomes. It is a program of its own so that no other
 * command loads SDL. */
#include "base/util.h"
#include "tools/options.h"
#include "tools/terminal.h"
#include "tools/view/draw.h"
#include "tools/view/input.h"
#include "tools/view/window.h"
#include "traces/sink.h"

#include <stdlib.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 760, GREATEST_SIDE = 8192 };

static View *view_of_size(Pool *pool, const char *size)
{
    if (!size)
        return view_new(pool, DEFAULT_WIDTH, DEFAULT_HEIGHT);
    char *end;
    long width = strtol(size, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < LEAST_WIDTH || height < LEAST_HEIGHT || MAX(width, height) > GREATEST_SIDE)
        fail(ASC_BAD_INPUT, "--size %s: expected WIDTHxHEIGHT, from %dx%d to %dx%d", size,
             LEAST_WIDTH, LEAST_HEIGHT, GREATEST_SIDE, GREATEST_SIDE);
    return view_new(pool, (int)width, (int)height);
}

static View *open_view(Pool *pool, const Options *o)
{
    if (o->files.len == 0)
        fail(ASC_BAD_INPUT, "no trace was given; `ascsim run FILE --trace trace.json` writes one");
    Excerpt excerpt = excerpt_parse(pool, o->trace_cores, o->trace_time);
    View *view = view_of_size(pool, o->size);
    double mhz = 0;
    vec_each (path, &o->files) {
        const Trace *trace = trace_load(pool, *path, &excerpt, mhz);
        if (trace->slices.len == 0)
            fail(ASC_BAD_INPUT, "%s: the trace has no slices%s", *path,
                 o->trace_cores ? " on those cores" : "");
        view_add(view, trace);
        mhz = view->sheets.at[0]->trace->mhz;
    }
    double from = moment_cycles(excerpt.from, mhz), to = moment_cycles(excerpt.to, mhz);
    if (from >= view->last || to <= view->first)
        fail(ASC_BAD_INPUT, "--trace-time %s: the trace has only cycles %.0f to %.0f",
             o->trace_time, view->first, view->last);
    view_set_range(view, MAX(from, view->first), MIN(to, view->last));
    Strings keys = words_split(pool, o->keys ? o->keys : "");
    vec_each (key, &keys)
        if (!input_key(view, *key))
            fail(ASC_BAD_INPUT, "--keys: the viewer has no key '%s'; --keys '?' shows them", *key);
    return view;
}

typedef struct {
    Pool *pool;
    int argc;
    char **argv;
} Invocation;

static void invoke(void *context)
{
    Invocation *in = context;
    Pool *pool = in->pool = pool_new(NULL);
    Strings words = {0};
    for (int i = 1; i < in->argc; i++)
        vec_push(pool, &words, in->argv[i]);
    const Options *options = options_parse(pool, &words, FOR_VIEW, "ascsim view");
    View *view = open_view(pool, options);
    Canvas *canvas = canvas_new(pool);
    if (!options->screenshot) {
        window_run(pool, view, canvas);
        return;
    }
    draw_view(canvas, view);
    Sink *sink = sink_open(pool, options->screenshot);
    sink_write(sink, canvas_png(pool, canvas));
    sink_finish(sink);
}

int main(int argc, char **argv)
{
    Invocation in = {.argc = argc, .argv = argv};
    AscError error;
    AscStatus status = guard(&error, invoke, &in);
    pool_free(in.pool);
    return status == ASC_OK ? STATUS_CLEAN : (int)say_failure("ascsim", &error);
}

/* draw.c - what surrounds the rows: the ruler, the panel, the status line and the help. */
#include "tools/view/draw.h"

#include "base/file.h"
#include "base/util.h"
#include "tools/view/input.h"

#include <math.h>
#include <string.h>

enum { MARGIN = 16, LINE = 21, TICK_SPACING = 110 };

static const Ink plain = {FONT_PLAIN, BLACK}, muted = {FONT_PLAIN, MUTED},
                 bold = {FONT_BOLD, BLACK}, small = {FONT_SMALL, MUTED}, code = {FONT_CODE, BLACK};

const char *cycles_text(const Frame *f, const Trace *trace, double length)
{
    double cycles = length / trace->scale;
    return cycles < 100 ? format(f->pool, "%.3g", cycles) : with_commas(f->pool, cycles);
}

void draw_side_badge(const Frame *f, int x, int y, size_t side)
{
    const char letter[] = {(char)('A' + side % 26), '\0'};
    canvas_fill(f->canvas, (Box){x, y - 9, 18, 18}, ALARM);
    canvas_text(f->canvas, (Ink){FONT_BOLD, PAPER},
                x + 9 - canvas_measure(f->canvas, FONT_BOLD, letter) / 2, y, x + 18, letter);
}

static void draw_ruler(const Frame *f)
{
    const View *v = f->view;
    Canvas *c = f->canvas;
    const Trace *first = v->sheets.at[0]->trace;
    bool one_clock = true;
    vec_each (sheet, &v->sheets)
        one_clock &= (*sheet)->trace->mhz == first->mhz;
    canvas_fill(c, (Box){0, 0, LABELS_WIDTH, v->height}, SHADE);
    canvas_fill(c, (Box){0, 0, v->width, RULER_HEIGHT}, SHADE);
    canvas_text(c, plain, 14, 13, LABELS_WIDTH,
                one_clock ? "cycles" : format(f->pool, "cycles at %g MHz", first->mhz));
    canvas_text(c, small, 14, 29, LABELS_WIDTH, "microseconds");
    double step = axis_step((v->to - v->from) * TICK_SPACING / view_plot_width(v));
    int decimals = (int)MAX(1 - floor(log10(step / first->mhz)), 0);
    for (int64_t i = (int64_t)ceil(v->from / step); i * step < v->to; i++) {
        int x = (int)view_x(v, i * step);
        const char *label = with_commas(f->pool, i * step);
        canvas_fill(c, (Box){x, RULER_HEIGHT, 1, v->height}, BAND);
        canvas_fill(c, (Box){x, 6, 1, RULER_HEIGHT - 6}, WAITING);
        if (x + 8 + canvas_measure(c, FONT_PLAIN, label) > v->width)
            break;
        canvas_text(c, plain, x + 5, 13, v->width, label);
        canvas_text(c, small, x + 5, 29, v->width,
                    format(f->pool, "%.*f", decimals, i * step / first->mhz));
    }
    double scale = view_plot_width(v) / (v->last - v->first);
    if (v->to - v->from < v->last - v->first) /* where the part in sight lies in the whole */
        canvas_fill(c,
                    (Box){LABELS_WIDTH + (int)((v->from - v->first) * scale), 0,
                          MAX((int)((v->to - v->from) * scale), 4), 3},
                    MUTED);
    canvas_fill(c, (Box){0, RULER_HEIGHT - 1, v->width, 1}, RULE);
}

/* The panel */

/* Where the next words go. */
typedef struct {
    const Frame *frame;
    int left, right, x, y;
} Cursor;

static Cursor column(const Frame *f, int index, int count, int line)
{
    int width = (f->view->width - MARGIN) / count, left = MARGIN + index * width;
    return (Cursor){f, left, left + width - MARGIN, left,
                    view_rows_bottom(f->view) + 20 + line * LINE};
}

static void put(Cursor *at, Ink ink, const char *text)
{
    if (*text)
        at->x = canvas_text(at->frame->canvas, ink, at->x, at->y, at->right, text) + 10;
}

static void new_line(Cursor *at)
{
    at->x = at->left;
    at->y += LINE;
}

/* Breaks at spaces. What the last line cannot hold is cut short. */
static void put_paragraph(Cursor *at, Ink ink, const char *text, int lines)
{
    Canvas *c = at->frame->canvas;
    for (; lines > 1; lines--) {
        size_t fitting = 0;
        for (size_t end = 0; text[end]; fitting = end) {
            end += 1 + strcspn(text + end + 1, " ");
            if (at->x + canvas_measure(c, ink.font, pool_copy(at->frame->pool, text, end)) >
                at->right)
                break;
        }
        put(at, ink, pool_copy(at->frame->pool, text, fitting));
        new_line(at);
        text += fitting + (text[fitting] == ' ');
    }
    put(at, ink, text);
    new_line(at);
}

static void put_source(Cursor *at, const char *place, const char *source)
{
    put(at, muted, path_basename(place));
    new_line(at);
    if (*source) {
        canvas_fill(at->frame->canvas, (Box){at->left, at->y - 10, at->right - at->left, 22}, BAND);
        at->x += 6;
        put(at, code, source);
    }
    new_line(at);
}

static const char *slice_place(const Frame *f, const Trace *t, const Slice *s)
{
    return format(f->pool, "%s %s, block %u", t->core_by_number[s->core]->name,
                  pipe_name(track_styles[s->rank].pipe), s->block);
}

static const char *slice_time(const Frame *f, const Trace *t, const Slice *s)
{
    const char *start = with_commas(f->pool, s->start / t->scale);
    if (s->kind == ASC_SLICE_SET)
        return format(f->pool, "at cycle %s", start);
    return format(f->pool, "%s%s cycles from cycle %s", slice_is_busy(s->kind) ? "" : "waits ",
                  cycles_text(f, t, s->end - s->start), start);
}

static void put_slice(Cursor *at, const Trace *t, const Slice *s)
{
    put(at, bold, trace_text(t, s->name));
    put(at, muted, slice_place(at->frame, t, s));
    new_line(at);
    put(at, plain, slice_time(at->frame, t, s));
    put(at, muted, s->critical ? "on the critical path" : "");
    new_line(at);
    put_source(at, trace_text(t, s->code), trace_text(t, s->source));
    put_paragraph(at, (Ink){FONT_SMALL, MUTED}, trace_text(t, s->detail), 2);
}

static void draw_selection(const Frame *f)
{
    const Trace *t = f->view->selected.sheet->trace;
    const Slice *s = f->view->selected.slice, *awaited = trace_awaited(t, s);
    Cursor left = column(f, 0, 2, 0), right = column(f, 1, 2, 0);
    put(&left, bold, "Selected");
    new_line(&left);
    put_slice(&left, t, s);
    if (!awaited) {
        put(&right, muted,
            s->cause ? "What it waited for is not in this trace." : "It waited for nothing.");
        return;
    }
    put(&right, (Ink){FONT_BOLD, AWAITED}, "Waited for");
    const Slice *link = trace_cause(t, s);
    if (link != awaited)
        put(&right, muted,
            format(f->pool, "through %s at %s", trace_text(t, link->name),
                   path_basename(trace_text(t, link->code))));
    new_line(&right);
    put_slice(&right, t, awaited);
}

static void draw_finding(const Frame *f)
{
    const View *v = f->view;
    const Finding *finding = v->findings.at[v->finding - 1].finding;
    Cursor at = column(f, 0, 1, 0);
    put(&at, (Ink){FONT_BOLD, ALARM},
        format(f->pool, "%zu/%zu  %s [%s]", v->finding, v->findings.len, finding->severity,
               finding->rule));
    put(&at, bold, finding->message);
    new_line(&at);
    put(&at, muted, *finding->advice ? "fix:" : "");
    put_paragraph(&at, plain, finding->advice, 2);
    int count = (int)MIN(finding->sides.len, 3);
    for (int i = 0; i < count; i++) {
        const Side *side = &finding->sides.at[i];
        at = column(f, i, MAX(count, 2), 3);
        at.y += 4;
        draw_side_badge(f, at.x, at.y, (size_t)i);
        at.x += 26;
        put(&at, bold, starts_with(side->remark, side->core) ? "" : side->core);
        put(&at, plain, *side->remark ? side->remark : side->pipe);
        put(&at, muted, side->slice ? "" : "(not on the timeline)");
        new_line(&at);
        put_source(&at, side->code, side->source);
    }
}

/* How much of the run each pipe spends on the path. */
static void put_path_shares(Cursor *at, const Trace *t)
{
    put(at, bold, t->name);
    for (unsigned rank = 0; rank < PIPE_COUNT; rank++) {
        double total = 0;
        vec_each (core, &t->cores)
            total += strip_cover(&(*core)->tracks[rank].critical, t->from, t->to);
        if (total <= 0)
            continue;
        at->x += 10;
        put(at, (Ink){FONT_BOLD, track_styles[rank].colour}, pipe_name(track_styles[rank].pipe));
        put(at, plain,
            format(at->frame->pool, "%s cycles (%.0f%%)", cycles_text(at->frame, t, total),
                   100 * total / (t->to - t->from)));
    }
    new_line(at);
}

static void draw_path_summary(const Frame *f)
{
    Cursor at = column(f, 0, 1, 0);
    put(&at, bold, "Critical path");
    put(&at, muted, "The chain of instructions, each held up by the one before, that ends last.");
    new_line(&at);
    at.y += LINE / 2;
    for (size_t i = 0; i < MIN(f->view->sheets.len, 5); i++)
        put_path_shares(&at, f->view->sheets.at[i]->trace);
}

static void draw_panel(const Frame *f)
{
    const View *v = f->view;
    canvas_fill(f->canvas, (Box){0, view_rows_bottom(v), v->width, PANEL_HEIGHT}, PAPER);
    canvas_fill(f->canvas, (Box){0, view_rows_bottom(v), v->width, 2}, RULE);
    if (v->selected.slice)
        draw_selection(f);
    else if (v->finding)
        draw_finding(f);
    else
        draw_path_summary(f);
}

/* The status line and the help */

static void put_legend(Cursor *at)
{
    Canvas *c = at->frame->canvas;
    for (unsigned i = 0; i < 3; i++) {
        static const Pipe samples[] = {PIPE_MTE2, PIPE_V, PIPE_MTE3};
        canvas_fill(c, (Box){at->x + 8 * (int)i, at->y - 6, 8, 12},
                    track_styles[pipe_rank(samples[i])].colour);
    }
    at->x += 30;
    put(at, muted, "working  ");
    canvas_fill(c, (Box){at->x, at->y - 2, 24, 4}, WAITING);
    at->x += 30;
    put(at, muted, "waiting  ");
    put(at, muted, "↓ a flag ends a wait");
}

static void draw_status(const Frame *f)
{
    const View *v = f->view;
    Canvas *c = f->canvas;
    int top = v->height - STATUS_HEIGHT, y = top + STATUS_HEIGHT / 2;
    canvas_fill(c, (Box){0, top, v->width, STATUS_HEIGHT}, SHADE);
    canvas_fill(c, (Box){0, top, v->width, 1}, RULE);
    const char *help = "?  help";
    int right = v->width - MARGIN - canvas_measure(c, FONT_PLAIN, help);
    canvas_text(c, muted, right, y, v->width, help);
    if (v->findings.len) {
        const char *count =
            format(f->pool, "n  %zu finding%s", v->findings.len, plural(v->findings.len));
        right -= canvas_measure(c, FONT_BOLD, count) + 24;
        bool grave = false;
        vec_each (listed, &v->findings)
            grave |= strcmp(listed->finding->severity, "note") != 0;
        canvas_text(c, (Ink){FONT_BOLD, grave ? ALARM : MUTED}, right, y, v->width, count);
    }
    Cursor at = {f, MARGIN, right - MARGIN, MARGIN, y};
    const Slice *s = v->hovered.slice;
    if (!s) {
        put_legend(&at);
        return;
    }
    const Trace *t = v->hovered.sheet->trace;
    put(&at, bold, trace_text(t, s->name));
    put(&at, plain, slice_time(f, t, s));
    put(&at, muted, path_basename(trace_text(t, s->code)));
    put(&at, code, trace_text(t, s->source));
}

static void draw_help(const Frame *f)
{
    enum { WIDTH = 620, KEYS_WIDTH = 88, HEADING = 56 };
    const View *v = f->view;
    int count = 0;
    while (bindings[count].keys)
        count++;
    int lines = (count + 1) / 2, height = HEADING + lines * LINE + MARGIN;
    Box box = {(v->width - WIDTH) / 2, (v->height - height) / 2, WIDTH, height};
    canvas_fill(f->canvas, (Box){0, 0, v->width, v->height}, faded(BLACK, 0.45));
    canvas_fill(f->canvas, box, PAPER);
    canvas_text(f->canvas, (Ink){FONT_TITLE, BLACK}, box.x + 20, box.y + 28, box.x + WIDTH,
                "Mouse and keys");
    for (int i = 0; i < count; i++) {
        int x = box.x + 20 + i / lines * (WIDTH / 2), y = box.y + HEADING + 6 + i % lines * LINE;
        canvas_text(f->canvas, bold, x, y, x + KEYS_WIDTH, bindings[i].keys);
        canvas_text(f->canvas, plain, x + KEYS_WIDTH, y, x + WIDTH / 2 - 10, bindings[i].help);
    }
}

void draw_view(Canvas *canvas, const View *view)
{
    Frame f = {pool_new(canvas->pool), canvas, view};
    canvas_resize(canvas, view->width, view->height);
    canvas_fill(canvas, canvas->clip, PAPER);
    draw_ruler(&f);
    draw_rows(&f);
    if (view_has_panel(view))
        draw_panel(&f);
    draw_status(&f);
    if (view->help)
        draw_help(&f);
    pool_free(f.pool);
}

#include "tools/view/input.h"

#include "base/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DRAG_THRESHOLD = 4, SCROLL_STEP = 64 };

static void zoom_about(View *v, double time, double factor)
{
    double length = v->to - v->from, share = (time - v->from) / length;
    view_set_range(v, time - share * length / factor, time + (1 - share) * length / factor);
    length = v->to - v->from; /* which may have met a limit */
    view_set_range(v, time - share * length, time + (1 - share) * length);
}

static void pan_by(View *v, double cycles)
{
    view_set_range(v, v->from + cycles, v->to + cycles);
}

static void zoom(View *v, int doublings)
{
    const Slice *s = v->selected.slice;
    double time = s ? (s->start + s->end) / 2 : -1;
    zoom_about(v, time >= v->from && time <= v->to ? time : (v->from + v->to) / 2, exp2(doublings));
}

static void pan(View *v, int eighths)
{
    pan_by(v, (v->to - v->from) * eighths / 8);
}

static void page(View *v, int pages)
{
    view_scroll(v, pages * (view_rows_bottom(v) - RULER_HEIGHT));
}

static void zoom_to_selection(View *v, int margin)
{
    const Slice *s = v->selected.slice;
    if (!s)
        return;
    double length = MAX(s->end - s->start, 10);
    view_set_range(v, s->start - margin * length, s->end + margin * length);
}

/* Scalar slices are passed over: they are slivers, and seldom what one is after. */
static Pick first_in_sight(const View *v)
{
    vec_each (row, &v->rows) {
        if (row->kind != ROW_PIPE || row->rank == pipe_rank(PIPE_S) ||
            view_row_y(v, row) < RULER_HEIGHT)
            continue;
        const Strip *work = &row->core->tracks[row->rank].work;
        size_t at = strip_seek(work, v->from);
        if (at < work->len && work->at[at].from <= v->to)
            return (Pick){row->sheet, work->at[at].slice};
    }
    return (Pick){0};
}

static void select_neighbour(View *v, int step)
{
    Pick pick = v->selected;
    if (!pick.slice) {
        view_select(v, first_in_sight(v));
        return;
    }
    const Strip *strip = trace_strip(pick.sheet->trace, pick.slice);
    size_t at = strip_seek(strip, pick.slice->end);
    while (strip->at[at].slice != pick.slice)
        at++;
    if (at + step < strip->len)
        view_select(v, (Pick){pick.sheet, strip->at[at + step].slice});
}

static void step_finding(View *v, int step)
{
    size_t count = v->findings.len;
    if (count > 0)
        view_show_finding(v, step > 0 ? v->finding % count + 1
                                      : (v->finding > 1 ? v->finding - 1 : count));
}

static void select_awaited(View *v)
{
    Pick pick = v->selected;
    if (pick.slice && (pick.slice = trace_awaited(pick.sheet->trace, pick.slice)))
        view_select(v, pick);
}

static void dismiss(View *v)
{
    if (v->help)
        v->help = false;
    else if (v->selected.slice || v->finding)
        view_select(v, (Pick){0});
    else
        view_show_critical_path(v, false);
}

enum { FIT, BACK, FOLD, CRITICAL_PATH, HELP, DISMISS, QUIT };

static void command(View *v, int which)
{
    switch (which) {
    case FIT:
        view_set_range(v, v->first, v->last);
        break;
    case BACK:
        select_awaited(v);
        break;
    case FOLD:
        view_fold_all(v);
        break;
    case CRITICAL_PATH:
        view_show_critical_path(v, !v->critical_path);
        break;
    case HELP:
        v->help = !v->help;
        break;
    case DISMISS:
        dismiss(v);
        break;
    case QUIT:
        v->quit = true;
        break;
    }
}

const Binding bindings[] = {
    {"Wheel", "zoom; over the names, scroll", NULL, 0},
    {"Drag", "pan and scroll", NULL, 0},
    {"Click", "select a slice, or fold a core", NULL, 0},
    {"w + =", "zoom in", zoom, 1},
    {"s -", "zoom out", zoom, -1},
    {"a Left", "pan to earlier", pan, -1},
    {"d Right", "pan to later", pan, 1},
    {"Up", "scroll up", view_scroll, -SCROLL_STEP},
    {"Down", "scroll down", view_scroll, SCROLL_STEP},
    {"PageUp", "a page up", page, -1},
    {"PageDown", "a page down", page, 1},
    {"0 Home", "show all the time", command, FIT},
    {"z", "zoom to the selection", zoom_to_selection, 2},
    {"]", "select the next slice", select_neighbour, 1},
    {"[", "select the one before", select_neighbour, -1},
    {"b", "select what it waited for", command, BACK},
    {"n", "next finding", step_finding, 1},
    {"p", "previous finding", step_finding, -1},
    {"c", "critical path", command, CRITICAL_PATH},
    {"f", "fold or unfold all cores", command, FOLD},
    {"? h F1", "this help", command, HELP},
    {"Escape", "close, or deselect", command, DISMISS},
    {"q", "quit", command, QUIT},
    {0},
};

bool input_key(View *v, const char *name)
{
    for (const Binding *b = bindings; b->keys; b++) {
        if (b->act && word_index(b->keys, name, strlen(name)) >= 0) {
            v->hovered = (Pick){0};
            b->act(v, b->amount);
            return true;
        }
    }
    return false;
}

void input_move(View *v, int x, int y)
{
    int strayed = abs(x - v->mouse.down_x) + abs(y - v->mouse.down_y);
    if (v->mouse.down && !v->mouse.dragging && strayed >= DRAG_THRESHOLD) {
        v->mouse.dragging = true;
        v->mouse.x = v->mouse.down_x;
        v->mouse.y = v->mouse.down_y;
    }
    if (v->mouse.dragging) {
        if (v->mouse.down_x >= LABELS_WIDTH)
            pan_by(v, view_time(v, v->mouse.x) - view_time(v, x));
        view_scroll(v, v->mouse.y - y);
    }
    v->mouse.x = x;
    v->mouse.y = y;
    v->hovered = v->mouse.dragging ? (Pick){0} : view_pick(v, x, y);
}

static void click(View *v, int x, int y)
{
    const Row *row = view_row_at(v, y);
    if (v->help)
        v->help = false;
    else if (row && row->kind == ROW_CORE)
        view_fold(v, row->sheet, row->core, !row->sheet->folded[row->core->number]);
    else if (y < view_rows_bottom(v))
        view_select(v, view_pick(v, x, y));
}

void input_button(View *v, bool down, int x, int y)
{
    if (!down && v->mouse.down && !v->mouse.dragging)
        click(v, x, y);
    v->mouse.down = down;
    v->mouse.dragging = false;
    v->mouse.down_x = x;
    v->mouse.down_y = y;
}

void input_wheel(View *v, double right, double up, bool shifted)
{
    pan_by(v, (v->to - v->from) * right / 16);
    if (shifted || v->mouse.x < LABELS_WIDTH)
        view_scroll(v, (int)(-up * SCROLL_STEP));
    else
        zoom_about(v, view_time(v, v->mouse.x), exp2(up / 2));
    v->hovered = view_pick(v, v->mouse.x, v->mouse.y);
}

/* draw_rows.c - the traces, cores and pipes, and what is highlighted on them. */
#include "base/util.h"
#include "tools/view/draw.h"

#include <math.h>

enum {
    INSET = 7, /* of a bar within its row */
    WAIT_HEIGHT = 4,
    NARROWEST_BAR = 3,
    NARROWEST_LABEL = 30,
    NARROWEST_ARROWED = 24,
    SET_SPACING = 12,
    MOST_LINKS = 600,
    OFF_SCREEN = 20,
};

/* How a strip is drawn. */
typedef struct {
    int y, height;
    Colour colour;
    const Trace *names; /* NULL for no labels */
} Band;

static int pixel_at(const View *v, double time)
{
    double x = view_x(v, time);
    return (int)floor(MIN(MAX(x, LABELS_WIDTH - OFF_SCREEN), v->width + OFF_SCREEN));
}

static void draw_bar(const Frame *f, const Span *span, int left, int right, Band band)
{
    canvas_fill(f->canvas, (Box){left, band.y, right - left - 1, band.height}, band.colour);
    left = MAX(left, LABELS_WIDTH);
    if (band.names && right - left >= NARROWEST_LABEL)
        canvas_text(f->canvas, (Ink){FONT_SMALL, PAPER}, left + 4, band.y + band.height / 2,
                    right - 3, trace_text(band.names, span->slice->name));
}

/* A column with many slices in it is the darker, the more of its time they take. What lies before
 * `drawn` is part of a bar. */
static void draw_column(const Frame *f, const Strip *strip, int x, double drawn, Band band)
{
    double from = view_time(f->view, x), to = view_time(f->view, x + 1);
    double share = strip_cover(strip, MAX(from, drawn), to) / (to - from);
    if (share > 1e-6)
        canvas_fill(f->canvas, (Box){x, band.y, 1, band.height},
                    faded(band.colour & PAPER,
                          (0.2 + 0.8 * MIN(share, 1)) * (1 - (band.colour >> 24) / 255.0)));
}

static void draw_strip(const Frame *f, const Strip *strip, Band band)
{
    const View *v = f->view;
    double drawn = 0;
    for (int x = LABELS_WIDTH, end = x + view_plot_width(v); x < end;) {
        size_t at = strip_seek(strip, view_time(v, x + 1));
        const Span *span = at < strip->len ? &strip->at[at] : NULL;
        int left = span ? pixel_at(v, span->from) : end, right = span ? pixel_at(v, span->to) : end;
        if (left <= x && right - left >= NARROWEST_BAR && right > x) {
            draw_bar(f, span, left, right, band);
            drawn = span->to;
            x = right;
        } else {
            draw_column(f, strip, x, drawn, band);
            x = MAX(x + 1, left);
        }
    }
}

static Point anchor(const View *v, Pick pick, double time)
{
    const Row *row = view_row_of(v, pick);
    return (Point){floor(view_x(v, time)) + 0.5, view_row_y(v, row) + row->height / 2.0};
}

/* A set is a dot below the bars. They are left out where they would only form a smear. */
static void draw_sets(const Frame *f, const Strip *sets, int y)
{
    const View *v = f->view;
    size_t first = strip_seek(sets, v->from), last = strip_seek(sets, v->to);
    if (last - first > (size_t)view_plot_width(v) / SET_SPACING)
        return;
    for (size_t i = first; i < last; i++)
        canvas_fill(f->canvas, (Box){pixel_at(v, sets->at[i].from) - 1, y, 3, 3}, MUTED);
}

/* An arrow from its set to the end of each wait that is long enough to matter at this zoom. */
static void draw_wait_arrows(const Frame *f, const Row *row)
{
    const View *v = f->view;
    const Strip *waits = &row->core->tracks[row->rank].waits;
    for (int x = 0; x < view_plot_width(v); x += NARROWEST_ARROWED) {
        double time = view_time(v, LABELS_WIDTH + x);
        double next = view_time(v, LABELS_WIDTH + x + NARROWEST_ARROWED);
        size_t at = strip_seek(waits, time);
        const Span *wait = at < waits->len ? &waits->at[at] : NULL;
        if (!wait || wait->to >= next || wait->to - wait->from < next - time)
            continue;
        const Slice *set = trace_cause(row->sheet->trace, wait->slice);
        if (!set || set->kind != ASC_SLICE_SET)
            continue;
        Point from = anchor(v, (Pick){row->sheet, set}, set->end);
        Point to = anchor(v, (Pick){row->sheet, wait->slice}, wait->to);
        double clearance = copysign(row->height / 2.0 - INSET, to.y - from.y);
        canvas_arrow(f->canvas, (Point){from.x, from.y + clearance},
                     (Point){to.x, to.y - clearance}, 1, faded(BLACK, 0.55));
    }
}

static void draw_pipe(const Frame *f, const Row *row, int y)
{
    const Track *track = &row->core->tracks[row->rank];
    Colour colour = track_styles[row->rank].colour;
    Band bars = {y + INSET, row->height - 2 * INSET, colour, row->sheet->trace};
    draw_strip(f, &track->waits,
               (Band){y + (row->height - WAIT_HEIGHT) / 2, WAIT_HEIGHT, WAITING, NULL});
    if (f->view->critical_path) {
        draw_strip(f, &track->work, (Band){bars.y, bars.height, faded(colour, 0.22), NULL});
        draw_strip(f, &track->critical, bars);
    } else {
        draw_strip(f, &track->work, bars);
    }
    draw_sets(f, &track->sets, bars.y + bars.height + 1);
}

/* A folded core keeps a thin stripe for each pipe. */
static void draw_stripes(const Frame *f, const Row *row, int y)
{
    int count = 0;
    for (unsigned rank = 0; rank < PIPE_COUNT; rank++)
        count += track_is_used(&row->core->tracks[rank]);
    int height = (row->height - 6) / MAX(count, 1);
    y += 3;
    for (unsigned rank = 0; rank < PIPE_COUNT; rank++) {
        const Track *track = &row->core->tracks[rank];
        if (!track_is_used(track))
            continue;
        Colour colour = track_styles[rank].colour;
        bool critical = f->view->critical_path;
        draw_strip(f, &track->work,
                   (Band){y, height - 1, faded(colour, critical ? 0.22 : 1), NULL});
        if (critical)
            draw_strip(f, &track->critical, (Band){y, height - 1, colour, NULL});
        y += height;
    }
}

/* Each launch is a bar as long as it takes, which makes traces easy to compare. */
static void draw_launches(const Frame *f, const Row *row, int y)
{
    const Trace *t = row->sheet->trace;
    int drawn = INT32_MIN;
    vec_each (launch, &t->launches) {
        int left = pixel_at(f->view, launch->start), right = pixel_at(f->view, launch->end);
        if (right <= drawn)
            continue;
        drawn = right;
        canvas_fill(f->canvas, (Box){left, y + 10, MAX(right - left - 1, 1), 26}, BLACK);
        left = MAX(left, LABELS_WIDTH);
        if (right - left < NARROWEST_LABEL)
            continue;
        double length = launch->end - launch->start;
        int x = canvas_text(f->canvas, (Ink){FONT_BOLD, PAPER}, left + 8, y + 23, right - 6,
                            format(f->pool, "%s cycles", cycles_text(f, t, length)));
        canvas_text(f->canvas, (Ink){FONT_PLAIN, WAITING}, x + 14, y + 23, right - 6,
                    format(f->pool, "%s on %s, %.2f µs without the launch overhead", launch->kernel,
                           launch->chip, length / t->scale / t->mhz));
    }
}

static void draw_pipe_label(const Frame *f, const Row *row, int middle)
{
    const View *v = f->view;
    const Trace *t = row->sheet->trace;
    const TrackStyle *style = &track_styles[row->rank];
    Canvas *c = f->canvas;
    canvas_fill(c, (Box){16, middle - 8, 4, 16}, style->colour);
    canvas_text(c, (Ink){FONT_BOLD, BLACK}, 28, middle, 76, pipe_name(style->pipe));
    canvas_text(c, (Ink){FONT_PLAIN, MUTED}, 76, middle, 144, style->role);
    double from = MAX(v->from, t->from), to = MIN(v->to, t->to);
    if (from >= to)
        return;
    const char *busy =
        format(f->pool, "%.0f%%",
               100 * strip_cover(&row->core->tracks[row->rank].work, from, to) / (to - from));
    canvas_text(c, (Ink){FONT_PLAIN, BLACK}, LABELS_WIDTH - 8 - canvas_measure(c, FONT_PLAIN, busy),
                middle, LABELS_WIDTH, busy);
}

static void draw_label(const Frame *f, const Row *row, int y)
{
    int middle = y + row->height / 2, right = LABELS_WIDTH - 8;
    if (row->kind == ROW_TRACE) {
        canvas_text(f->canvas, (Ink){FONT_TITLE, BLACK}, 14, middle + 1, right,
                    row->sheet->trace->name);
    } else if (row->kind == ROW_CORE) {
        bool folded = row->sheet->folded[row->core->number];
        canvas_text(f->canvas, (Ink){FONT_PLAIN, MUTED}, 14, middle, right, folded ? "▸" : "▾");
        canvas_text(f->canvas, (Ink){FONT_BOLD, MUTED}, 28, middle, right, row->core->name);
        if (!folded)
            canvas_text(f->canvas, (Ink){FONT_SMALL, MUTED}, right - 26, middle, LABELS_WIDTH,
                        "busy");
    } else {
        draw_pipe_label(f, row, middle);
    }
}

static void draw_content(const Frame *f, const Row *row, int y)
{
    if (row->kind == ROW_TRACE)
        draw_launches(f, row, y);
    else if (row->kind == ROW_PIPE)
        draw_pipe(f, row, y);
    else if (row->sheet->folded[row->core->number])
        draw_stripes(f, row, y);
}

static void draw_arrows(const Frame *f, const Row *row, int y)
{
    (void)y;
    if (row->kind == ROW_PIPE && !f->view->critical_path)
        draw_wait_arrows(f, row);
}

static void draw_ground(const Frame *f, const Row *row, int y)
{
    Box whole = {0, y, f->view->width, row->height};
    if (row->kind == ROW_TRACE)
        canvas_fill(f->canvas, whole, BAND);
    if (row->kind != ROW_PIPE)
        canvas_fill(f->canvas, (Box){0, y, whole.width, 1}, RULE);
}

static void each_row_in_sight(const Frame *f, void (*draw)(const Frame *, const Row *, int y))
{
    vec_each (row, &f->view->rows) {
        int y = view_row_y(f->view, row);
        if (y + row->height > RULER_HEIGHT && y < view_rows_bottom(f->view))
            draw(f, row, y);
    }
}

/* The outline has the slice's true extent, part of which the slice before it may hide. */
static Box draw_outline(const Frame *f, Pick pick, int thickness, Colour colour)
{
    const Row *row = view_row_of(f->view, pick);
    int left = pixel_at(f->view, pick.slice->start), right = pixel_at(f->view, pick.slice->end);
    Box box = {left - thickness, view_row_y(f->view, row) + INSET - thickness,
               MAX(right - left - 1, 1) + 2 * thickness, row->height - 2 * (INSET - thickness)};
    canvas_outline(f->canvas, box, thickness, colour);
    return box;
}

static void draw_link(const Frame *f, Sheet *sheet, const Slice *from, const Slice *to,
                      Colour colour)
{
    double arrival = slice_is_busy(to->kind) ? to->start : to->end;
    canvas_arrow(f->canvas, anchor(f->view, (Pick){sheet, from}, MIN(from->end, arrival)),
                 anchor(f->view, (Pick){sheet, to}, arrival), 1.6, colour);
}

static size_t path_seek(const Trace *t, double time)
{
    size_t low = 0, high = t->path_slices.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (t->path_slices.at[middle]->start < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Joins the path where it passes from one pipe to another. */
static void draw_path_links(const Frame *f, Sheet *sheet)
{
    const Trace *t = sheet->trace;
    size_t first = path_seek(t, f->view->from), last = path_seek(t, f->view->to);
    if (last - first > MOST_LINKS)
        return;
    for (size_t i = MAX(first, 1); i <= last && i < t->path_slices.len; i++) {
        const Slice *from = t->path_slices.at[i - 1], *to = t->path_slices.at[i];
        if (from->launch == to->launch &&
            view_row_of(f->view, (Pick){sheet, from}) != view_row_of(f->view, (Pick){sheet, to}))
            draw_link(f, sheet, from, to, BLACK);
    }
}

static void draw_finding(const Frame *f, Listed listed, bool on_show)
{
    vec_each (side, &listed.finding->sides) {
        if (!side->slice)
            continue;
        Box box = draw_outline(f, (Pick){listed.sheet, side->slice}, on_show ? 3 : 2, ALARM);
        if (on_show)
            draw_side_badge(f, MAX(box.x - 18, LABELS_WIDTH), box.y + box.height / 2,
                            (size_t)(side - listed.finding->sides.at));
    }
}

static void draw_highlights(const Frame *f)
{
    const View *v = f->view;
    if (v->critical_path)
        vec_each (sheet, &v->sheets)
            draw_path_links(f, *sheet);
    if (v->finding)
        draw_finding(f, v->findings.at[v->finding - 1], true);
    else
        vec_each (listed, &v->findings)
            draw_finding(f, *listed, false);
    if (v->hovered.slice)
        draw_outline(f, v->hovered, 1, BLACK);
    if (!v->selected.slice)
        return;
    Sheet *sheet = v->selected.sheet;
    const Slice *awaited = trace_awaited(sheet->trace, v->selected.slice);
    if (awaited) {
        draw_outline(f, (Pick){sheet, awaited}, 2, AWAITED);
        draw_link(f, sheet, awaited, v->selected.slice, AWAITED);
    }
    draw_outline(f, v->selected, 2, BLACK);
}

static void draw_scroll_bar(const Frame *f, Box rows)
{
    double share = (double)rows.height / view_rows_height(f->view);
    if (share < 1)
        canvas_fill(f->canvas,
                    (Box){rows.width - 10, rows.y + (int)(f->view->scroll * share), 5,
                          MAX((int)(rows.height * share), 8)},
                    WAITING);
}

void draw_rows(const Frame *f)
{
    const View *v = f->view;
    Box rows = {0, RULER_HEIGHT, v->width, view_rows_bottom(v) - RULER_HEIGHT};
    canvas_clip(f->canvas, rows);
    each_row_in_sight(f, draw_ground);
    each_row_in_sight(f, draw_label);
    draw_scroll_bar(f, rows);
    canvas_clip(f->canvas, (Box){LABELS_WIDTH, rows.y, view_plot_width(v), rows.height});
    each_row_in_sight(f, draw_content);
    each_row_in_sight(f, draw_arrows);
    draw_highlights(f);
    canvas_clip(f->canvas, (Box){0, 0, v->width, v->height});
}

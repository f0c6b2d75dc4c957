#include "tools/view/view.h"

#include "base/file.h"
#include "base/util.h"

#include <math.h>

enum { TRACE_HEIGHT = 44, CORE_HEIGHT = 24, FOLDED_HEIGHT = 28, PIPE_HEIGHT = 36, REACH = 3 };

#define SHORTEST_RANGE 8.0

bool view_has_panel(const View *v)
{
    return v->selected.slice || v->finding || v->critical_path;
}

int view_rows_bottom(const View *v)
{
    return v->height - STATUS_HEIGHT - (view_has_panel(v) ? PANEL_HEIGHT : 0);
}

int view_rows_height(const View *v)
{
    return v->rows.len ? vec_last(&v->rows)->top + vec_last(&v->rows)->height : 0;
}

int view_plot_width(const View *v)
{
    return v->width - LABELS_WIDTH - RIGHT_MARGIN;
}

int view_row_y(const View *v, const Row *row)
{
    return RULER_HEIGHT + row->top - v->scroll;
}

double view_x(const View *v, double time)
{
    return LABELS_WIDTH + (time - v->from) / (v->to - v->from) * view_plot_width(v);
}

double view_time(const View *v, double x)
{
    return v->from + (x - LABELS_WIDTH) / view_plot_width(v) * (v->to - v->from);
}

const Row *view_row_of(const View *v, Pick pick)
{
    const Row *row = &v->rows.at[pick.sheet->core_row[pick.slice->core]];
    if (!pick.sheet->folded[pick.slice->core])
        while ((++row)->rank != pick.slice->rank)
            continue;
    return row;
}

const Row *view_row_at(const View *v, int y)
{
    if (y < RULER_HEIGHT || y >= view_rows_bottom(v))
        return NULL;
    vec_each (row, &v->rows)
        if (y < view_row_y(v, row) + row->height)
            return row;
    return NULL;
}

/* The span nearest to a time, if it is within reach. */
static const Slice *strip_pick(const Strip *strip, double time, double reach)
{
    size_t next = strip_seek(strip, time);
    double ahead = next < strip->len ? strip->at[next].from - time : INFINITY,
           behind = next > 0 ? time - strip->at[next - 1].to : INFINITY;
    return MIN(ahead, behind) > reach ? NULL : strip->at[next - (behind < ahead)].slice;
}

Pick view_pick(const View *v, int x, int y)
{
    const Row *row = view_row_at(v, y);
    if (!row || row->kind != ROW_PIPE || x < LABELS_WIDTH)
        return (Pick){0};
    const Track *track = &row->core->tracks[row->rank];
    double time = view_time(v, x + 0.5), reach = view_time(v, x + 0.5 + REACH) - time;
    bool at_foot = y >= view_row_y(v, row) + row->height * 3 / 4; /* where sets are drawn */
    const Slice *slice = at_foot ? strip_pick(&track->sets, time, reach) : NULL;
    slice = slice ? slice : strip_pick(&track->work, time, reach);
    return (Pick){row->sheet, slice ? slice : strip_pick(&track->waits, time, reach)};
}

static void add_row(View *v, Row row)
{
    row.top = view_rows_height(v);
    vec_push(v->pool, &v->rows, row);
}

static void lay_out_core(View *v, Sheet *sheet, const Core *core)
{
    bool folded = sheet->folded[core->number];
    sheet->core_row[core->number] = v->rows.len;
    add_row(v, (Row){ROW_CORE, sheet, core, 0, 0, folded ? FOLDED_HEIGHT : CORE_HEIGHT});
    for (unsigned rank = 0; rank < PIPE_COUNT && !folded; rank++)
        if (track_is_used(&core->tracks[rank]))
            add_row(v, (Row){ROW_PIPE, sheet, core, rank, 0, PIPE_HEIGHT});
}

static void lay_out(View *v)
{
    v->rows.len = 0;
    vec_each (sheet, &v->sheets) {
        add_row(v, (Row){.kind = ROW_TRACE, .sheet = *sheet, .height = TRACE_HEIGHT});
        vec_each (core, &(*sheet)->trace->cores)
            lay_out_core(v, *sheet, *core);
    }
    view_scroll(v, 0);
}

View *view_new(Pool *pool, int width, int height)
{
    View *v = NEW(pool, View);
    *v = (View){.pool = pool, .first = INFINITY};
    view_resize(v, width, height);
    return v;
}

/* Most cores do the same, so of many, only the first of each kind starts unfolded. */
static void fold_the_rest(Sheet *sheet)
{
    const Trace *t = sheet->trace;
    for (size_t i = 1; i < t->cores.len && t->cores.len > 3; i++) {
        unsigned number = t->cores.at[i]->number;
        sheet->folded[number] =
            core_number_kind(number) == core_number_kind(t->cores.at[i - 1]->number);
    }
}

void view_add(View *v, const Trace *trace)
{
    Sheet *sheet = NEW(v->pool, Sheet);
    sheet->trace = trace;
    vec_push(v->pool, &v->sheets, sheet);
    vec_each (finding, &trace->findings)
        vec_push(v->pool, &v->findings, (Listed){sheet, finding});
    fold_the_rest(sheet);
    v->first = MIN(v->first, trace->from);
    v->last = MAX(MAX(v->last, trace->to), v->first + SHORTEST_RANGE);
    view_set_range(v, v->first, v->last);
    lay_out(v);
}

void view_resize(View *v, int width, int height)
{
    v->width = MAX(width, LEAST_WIDTH);
    v->height = MAX(height, LEAST_HEIGHT);
    view_scroll(v, 0);
}

void view_set_range(View *v, double from, double to)
{
    double length = MIN(MAX(to - from, SHORTEST_RANGE), v->last - v->first);
    from += (to - from - length) / 2;
    v->from = MAX(MIN(from, v->last - length), v->first);
    v->to = v->from + length;
}

void view_scroll(View *v, int pixels)
{
    int hidden = view_rows_height(v) - (view_rows_bottom(v) - RULER_HEIGHT);
    v->scroll = MAX(MIN(v->scroll + pixels, hidden), 0);
}

void view_fold(View *v, Sheet *sheet, const Core *core, bool folded)
{
    sheet->folded[core->number] = folded;
    lay_out(v);
}

void view_fold_all(View *v)
{
    bool any_unfolded = false;
    vec_each (row, &v->rows)
        any_unfolded |= row->kind == ROW_PIPE;
    vec_each (row, &v->rows)
        if (row->kind == ROW_CORE)
            row->sheet->folded[row->core->number] = any_unfolded;
    lay_out(v);
}

static void reveal_row(View *v, Pick pick)
{
    view_fold(v, pick.sheet, pick.sheet->trace->core_by_number[pick.slice->core], false);
    const Row *row = view_row_of(v, pick);
    const Row *core = &v->rows.at[pick.sheet->core_row[pick.slice->core]];
    if (view_row_y(v, row) < RULER_HEIGHT)
        view_scroll(v, view_row_y(v, core) - RULER_HEIGHT);
    view_scroll(v, MAX(view_row_y(v, row) + row->height - view_rows_bottom(v), 0));
}

void view_select(View *v, Pick pick)
{
    v->selected = pick;
    v->finding = 0;
    view_scroll(v, 0);
    if (!pick.slice)
        return;
    reveal_row(v, pick);
    double middle = (pick.slice->start + pick.slice->end) / 2, half = (v->to - v->from) / 2;
    if (pick.slice->end < v->from || pick.slice->start > v->to)
        view_set_range(v, middle - half, middle + half);
}

void view_show_finding(View *v, size_t number)
{
    v->selected = (Pick){0};
    v->finding = number;
    Listed listed = v->findings.at[number - 1];
    double from = INFINITY, to = 0;
    vec_each (side, &listed.finding->sides) {
        if (side->slice) {
            reveal_row(v, (Pick){listed.sheet, side->slice});
            from = MIN(from, side->slice->start);
            to = MAX(to, side->slice->end);
        }
    }
    double margin = MAX(to - from, 50);
    if (from <= to)
        view_set_range(v, from - margin, to + margin);
}

void view_show_critical_path(View *v, bool shown)
{
    v->critical_path = shown;
    view_scroll(v, 0);
    for (size_t i = v->sheets.len; shown && i-- > 0;) {
        const Trace *t = v->sheets.at[i]->trace;
        if (t->path_slices.len)
            reveal_row(v, (Pick){v->sheets.at[i], *vec_last(&t->path_slices)});
    }
}

const char *view_caption(Pool *pool, const View *v)
{
    Text text = {.pool = pool}, clean = text;
    vec_each (sheet, &v->sheets)
        text_printf(&text, "%s%s", text.len ? ", " : "", path_basename((*sheet)->trace->path));
    text_printf(&text, " | cycles %.0f to %.0f", v->from, v->to);
    const Slice *s = v->selected.slice;
    if (s)
        text_printf(&text, " | %s on %s", trace_text(v->selected.sheet->trace, s->name),
                    core_number_name(pool, s->core));
    if (v->finding)
        text_printf(&text, " | finding %zu of %zu", v->finding, v->findings.len);
    text_printf(&text, "%s%s | ascsim", v->critical_path ? " | critical path" : "",
                v->help ? " | help" : "");
    text_put_clean(&clean, text_string(&text));
    return text_string(&clean);
}

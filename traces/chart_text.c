/* chart_text.c - a chart in the terminal: a line for each pipe and a character for each column. */
#include "base/util.h"
#include "traces/chart.h"

#include <math.h>
#include <string.h>

enum { LABEL_WIDTH = 13, TOTAL_WIDTH = 6, LEVELS = 8, TICK_SPACING = 14 };

typedef struct {
    const char *levels[LEVELS], *wait;
} Glyphs;

static const Glyphs ascii = {{"-", "-", "=", "=", "=", "#", "#", "#"}, "."};
static const Glyphs blocks = {{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "▇"}, "·"};

typedef struct {
    Text *out;
    const Chart *chart;
    const Glyphs *glyphs;
    bool colour;
    unsigned style; /* the terminal's, at present */
} Pen;

enum { PLAIN = 0, FAINT = 2, FOREGROUND = 30, RED = 91 };

static void put(Pen *pen, unsigned style, const char *text)
{
    if (pen->colour && style != pen->style)
        text_printf(pen->out, "\033[0;%um", style);
    pen->style = style;
    text_puts(pen->out, text);
}

static bool is_marked(const Chart *chart, const ChartRow *row, size_t column)
{
    vec_each (mark, &row->marks)
        if (MIN((size_t)mark->left, chart->columns - 1) == column)
            return true;
    return false;
}

static void put_row(Pen *pen, const char *core, const TrackStyle *style, const ChartRow *row)
{
    const Chart *chart = pen->chart;
    text_printf(pen->out, "  %-6s%-5s", core, pipe_name(style->pipe));
    for (size_t i = 0; i < chart->columns; i++) {
        float work = row->work.cover[i];
        if (is_marked(chart, row, i))
            put(pen, RED, "!");
        else if (work > 0)
            put(pen, FOREGROUND + style->terminal,
                pen->glyphs->levels[MIN((int)(work * LEVELS), LEVELS - 1)]);
        else
            put(pen, FAINT, row->waits.cover[i] > 0 ? pen->glyphs->wait : " ");
    }
    put(pen, PLAIN, format(chart->pool, "%4.0f%%\n", 100 * row->work.total / chart->columns));
}

static void put_axis(Pen *pen)
{
    const Chart *chart = pen->chart;
    const Timeline *t = chart->timeline;
    Text line = {.pool = chart->pool};
    double step = axis_step((t->to - t->from) * TICK_SPACING / chart->columns);
    for (int64_t i = (int64_t)ceil(t->from / step); i * step < t->to; i++) {
        size_t column = (size_t)chart_column(chart, i * step);
        const char *label = with_commas(chart->pool, i * step);
        if (column >= line.len && column + strlen(label) < chart->columns)
            text_printf(&line, "%*s|%s", (int)(column - line.len), "", label);
    }
    text_printf(pen->out, "%-*s%-*s busy\n", LABEL_WIDTH, "  cycle", (int)chart->columns,
                text_string(&line));
}

static void put_legend(Pen *pen)
{
    const Chart *chart = pen->chart;
    const Glyphs *g = pen->glyphs;
    text_printf(pen->out, "  %s busy  %s partly busy  %s waiting%s\n", g->levels[LEVELS - 1],
                g->levels[2], g->wait, chart->timeline->findings.len ? "  ! finding" : "");
    if (chart->cores_left_out)
        text_printf(pen->out, "  %zu more core%s not drawn; choose with --trace-cores\n",
                    chart->cores_left_out, plural(chart->cores_left_out));
}

void print_timeline(Text *out, const Timeline *timeline, Terminal terminal)
{
    size_t width = MIN(MAX(terminal.width, 50), 400);
    const Chart *chart = chart_new(timeline, width - LABEL_WIDTH - TOTAL_WIDTH, 1);
    Pen pen = {out, chart, terminal.unicode ? &blocks : &ascii, terminal.colour, PLAIN};
    text_printf(out, "timeline: %s\n", chart_title(chart));
    if (chart->cores.len == 0) {
        text_puts(out, "  there is nothing to draw\n");
    } else {
        put_axis(&pen);
        vec_each (core, &chart->cores) {
            const char *name = core_number_name(chart->pool, (*core)->number);
            for (unsigned rank = 0; rank < PIPE_COUNT; rank++) {
                if ((*core)->rows[rank].work.cover) {
                    put_row(&pen, name, &track_styles[rank], &(*core)->rows[rank]);
                    name = "";
                }
            }
        }
        put_legend(&pen);
    }
    pool_free(chart->pool);
}

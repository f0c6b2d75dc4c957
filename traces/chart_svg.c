/* chart_svg.c - a chart as SVG, a pixel for each column. A wide slice is a bar with a name and a
 * tooltip. Between the bars, the height of the colour is the share of the time that was busy. */
#include "base/util.h"
#include "traces/chart.h"
#include "traces/xml.h"

#include <math.h>
#include <string.h>

enum {
    COLUMNS = 1000,
    LEFT = 170,
    WIDTH = LEFT + COLUMNS + 60,
    TOP = 72,
    ROW = 22,
    BAR = 18,
    WAIT = 4,
    CORE_GAP = 12,
    LINE = 18,
    LETTER = 6, /* about as wide as one of a bar's label */
};

#define WAIT_COLOUR 0xc3cad4

static void put_text(Text *out, const char *class, double x, int y, const char *text)
{
    text_printf(out, "<text class=\"%s\" x=\"%.0f\" y=\"%d\">", class, x, y);
    xml_put(out, text);
    text_puts(out, "</text>\n");
}

static void put_bar(Text *out, const Bar *bar, const char *class, int y, int height)
{
    text_printf(out, "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"><title>",
                class, LEFT + bar->left, y, MAX(bar->right - bar->left, 2), height);
    xml_put(out, bar->name);
    text_printf(out, ", %.0f cycles ", bar->cycles);
    xml_put(out, bar->place);
    text_puts(out, "</title></rect>\n");
}

/* One outline for the whole layer, which steps only where the height changes. */
static void put_cover(Text *out, const Layer *layer, int bottom, int height)
{
    text_printf(out, "<path d=\"M%d %d", LEFT, bottom);
    for (int i = 0, before = 0; i <= COLUMNS; i++) {
        int here = i < COLUMNS ? MIN((int)ceilf(layer->cover[i] * height), height) : 0;
        if (here != before)
            text_printf(out, "H%dV%d", LEFT + i, bottom - here);
        before = here;
    }
    text_puts(out, "z\"/>\n");
}

static void put_layer(Text *out, const Layer *layer, uint32_t colour, int y, int height)
{
    text_printf(out, "<g fill=\"#%06x\">", colour);
    put_cover(out, layer, y + height, height);
    vec_each (bar, &layer->bars)
        put_bar(out, bar, "bar", y, height);
    text_puts(out, "</g>\n");
}

static void put_row(Text *out, const TrackStyle *style, const ChartRow *row, int y)
{
    put_text(out, "pipe", 64, y + 13, pipe_name(style->pipe));
    put_text(out, "note", 106, y + 13, style->role);
    put_layer(out, &row->waits, WAIT_COLOUR, y + (BAR - WAIT) / 2, WAIT);
    put_layer(out, &row->work, style->colour, y, BAR);
    vec_each (bar, &row->work.bars)
        if (bar->right - bar->left >= (double)(strlen(bar->name) + 1) * LETTER + 4)
            put_text(out, "label", LEFT + bar->left + 4, y + 13, bar->name);
    put_text(out, "total", WIDTH - 14, y + 13,
             format(out->pool, "%.0f%%", 100 * row->work.total / COLUMNS));
}

static void put_marks(Text *out, const ChartRow *row, int y)
{
    vec_each (mark, &row->marks) {
        put_bar(out, mark, "mark", y - 1, BAR + 2);
        text_printf(out, "<circle fill=\"#d92d20\" cx=\"%.0f\" cy=\"%d\" r=\"7\"/>",
                    LEFT + mark->left, y);
        put_text(out, "badge", LEFT + mark->left, y + 4, format(out->pool, "%zu", mark->finding));
    }
}

/* These return the y below what they drew. */
static int put_cores(Text *out, const Chart *chart, int y)
{
    vec_each (core, &chart->cores) {
        text_printf(out, "<path class=\"grid\" d=\"M14 %dH%d\"/>\n", y - CORE_GAP / 2 - 2,
                    WIDTH - 14);
        put_text(out, "core", 14, y + 13, core_number_name(out->pool, (*core)->number));
        for (unsigned rank = 0; rank < PIPE_COUNT; rank++) {
            const ChartRow *row = &(*core)->rows[rank];
            if (row->work.cover) {
                put_row(out, &track_styles[rank], row, y);
                put_marks(out, row, y);
                y += ROW;
            }
        }
        y += CORE_GAP;
    }
    return y;
}

static int put_notes(Text *out, const Chart *chart, int y)
{
    const Timeline *t = chart->timeline;
    put_text(out, "note", 14, y += LINE / 2,
             chart->cores.len ? "Colour: a pipe at work. Thin grey: a pipe that waits."
                              : "There is nothing to draw.");
    if (chart->cores_left_out)
        put_text(out, "note", 14, y += LINE,
                 format(out->pool, "%zu more core%s not drawn; choose with --trace-cores.",
                        chart->cores_left_out, plural(chart->cores_left_out)));
    for (size_t i = 0; i < MIN(t->findings.len, CHART_FINDINGS); i++) {
        const AscFinding *f = &t->findings.at[i]->finding;
        put_text(out, "finding", 14, y += LINE,
                 format(out->pool, "%zu  %s [%s]: %.160s", i + 1, severity_name(f->severity),
                        f->rule, f->message));
    }
    if (t->findings.len > CHART_FINDINGS)
        put_text(out, "finding", 14, y += LINE,
                 format(out->pool, "and %zu more", t->findings.len - CHART_FINDINGS));
    return y + LINE;
}

static void put_axis(Text *out, const Chart *chart, int bottom)
{
    const Timeline *t = chart->timeline;
    double step = axis_step((t->to - t->from) / 10);
    put_text(out, "note", 14, TOP - 16, "cycle");
    put_text(out, "total", WIDTH - 14, TOP - 16, "busy");
    for (int64_t i = (int64_t)ceil(t->from / step); i * step < t->to; i++) {
        double x = LEFT + chart_column(chart, i * step);
        text_printf(out, "<path class=\"grid\" d=\"M%.0f %dV%d\"/>", x, TOP - 12, bottom);
        put_text(out, "tick", x, TOP - 16, with_commas(out->pool, i * step));
    }
    double last = 0;
    vec_each (launch, &t->launches) {
        double x = chart_column(chart, launch->start);
        if (x >= last + NARROWEST_BAR && x < COLUMNS) {
            text_printf(out, "<path class=\"launch\" d=\"M%.0f %dV%d\"/>\n", LEFT + x, TOP - 12,
                        bottom);
            last = x;
        }
    }
}

static const char style_sheet[] =
    "<style>\n"
    "text{font:11px sans-serif;fill:#5b6675}.title{font-size:16px}\n"
    ".title,.core,.pipe{fill:#1b2430;font-weight:bold}.total{text-anchor:end}\n"
    ".tick,.badge{text-anchor:middle}.label,.badge{fill:#fff;font-size:10px;pointer-events:none}\n"
    ".finding{fill:#b42318}.bar{stroke:#fff;stroke-width:.6}.grid{stroke:#e3e7ed}\n"
    ".launch{stroke:#5b6675;stroke-dasharray:3 3}.mark{fill:none;stroke:#d92d20;stroke-width:2}\n"
    "</style>\n";

void print_svg(Text *out, const Timeline *timeline)
{
    const Chart *chart = chart_new(timeline, COLUMNS, 4);
    Text back = {.pool = chart->pool}, front = back;
    int bottom = put_cores(&front, chart, TOP), height = put_notes(&front, chart, bottom);
    put_text(&back, "title", 14, 26, chart_title(chart));
    put_axis(&back, chart, bottom - CORE_GAP);
    text_printf(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                "viewBox=\"0 0 %d %d\">\n%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                "%s%s</svg>\n",
                WIDTH, height, WIDTH, height, style_sheet, text_string(&back), text_string(&front));
    pool_free(chart->pool);
}

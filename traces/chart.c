#include "traces/chart.h"

#include "base/file.h"
#include "base/util.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NAMED_OF_A_KIND = 12, MOST_MARKS_OF_A_ROW = 32 };

typedef struct {
    Chart *chart;
    ChartCore *cores[END_OF_CORES];
} Survey;

double chart_column(const Chart *chart, double cycles)
{
    const Timeline *t = chart->timeline;
    double share = t->to > t->from ? (cycles - t->from) / (t->to - t->from) : 0;
    return MIN(MAX(share, 0), 1) * (double)chart->columns;
}

static Bar bar_of(const Chart *chart, const PlacedSlice *p, double left, double right)
{
    const AscSlice *s = &p->slice;
    const char *place = s->frame ? format(chart->pool, "%.40s:%" PRIu32,
                                          path_basename(s->frame->file), s->frame->line)
                                 : "";
    return (Bar){left,  right,     s->end - s->start, format(chart->pool, "%.40s", s->name),
                 place, p->finding};
}

static void add_to_layer(const Chart *chart, Layer *layer, const PlacedSlice *p)
{
    double left = MAX(chart_column(chart, p->slice.start), layer->reached),
           right = chart_column(chart, p->slice.end);
    if (right <= left)
        return;
    layer->reached = right;
    layer->total += right - left;
    for (size_t i = (size_t)left; (double)i < right; i++)
        layer->cover[i] += (float)(MIN(right, (double)i + 1) - MAX(left, (double)i));
    if (right - left >= NARROWEST_BAR)
        vec_push(chart->pool, &layer->bars, bar_of(chart, p, left, right));
}

static void add_slice(void *context, const PlacedSlice *p)
{
    Survey *survey = context;
    const Chart *chart = survey->chart;
    if (!survey->cores[p->core])
        survey->cores[p->core] = NEW(chart->pool, ChartCore);
    ChartCore *core = survey->cores[p->core];
    core->number = p->core;
    ChartRow *row = &core->rows[pipe_rank(p->slice.pipe)];
    if (!row->work.cover) {
        row->work.cover = NEW_ARRAY(chart->pool, float, chart->columns);
        row->waits.cover = NEW_ARRAY(chart->pool, float, chart->columns);
    }
    if (p->slice.kind != ASC_SLICE_SET)
        add_to_layer(chart, slice_is_busy(p->slice.kind) ? &row->work : &row->waits, p);
    if (p->finding && p->finding <= CHART_FINDINGS && row->marks.len < MOST_MARKS_OF_A_ROW) {
        core->marked = true;
        vec_push(chart->pool, &row->marks,
                 bar_of(chart, p, chart_column(chart, p->slice.start),
                        chart_column(chart, p->slice.end)));
    }
}

static void choose_cores(Chart *chart, ChartCore *const *of_a_kind, size_t most)
{
    size_t marked = 0;
    for (unsigned i = 0; i < CORES_OF_A_KIND; i++)
        marked += of_a_kind[i] && of_a_kind[i]->marked;
    size_t room[] = {most - MIN(marked, most), MAX(most, 2)}; /* a finding has two sides */
    for (unsigned i = 0; i < CORES_OF_A_KIND; i++) {
        const ChartCore *core = of_a_kind[i];
        if (core && room[core->marked] > 0) {
            room[core->marked]--;
            vec_push(chart->pool, &chart->cores, core);
        } else if (core) {
            chart->cores_left_out++;
        }
    }
}

Chart *chart_new(const Timeline *timeline, size_t columns, size_t of_a_kind)
{
    Pool *pool = pool_new(timeline->pool);
    Survey *survey = NEW(pool, Survey);
    Chart *chart = survey->chart = NEW(pool, Chart);
    *chart = (Chart){.pool = pool, .timeline = timeline, .columns = columns};
    timeline_play(timeline, add_slice, survey);
    for (unsigned kind = 0; kind < CORE_KINDS; kind++)
        choose_cores(chart, &survey->cores[core_number(kind, 0)],
                     timeline->excerpt->cores.len ? MOST_NAMED_OF_A_KIND : of_a_kind);
    return chart;
}

const char *chart_title(const Chart *chart)
{
    const Timeline *t = chart->timeline;
    if (t->launches.len == 0)
        return "nothing was launched";
    Text title = {.pool = chart->pool};
    const AscResult *first = t->launches.at[0].result;
    text_put_clean(&title, t->launches.len > 1
                               ? format(chart->pool, "%zu launches", t->launches.len)
                               : format(chart->pool, "%.60s", first->kernel));
    text_put_clean(&title, format(chart->pool, " on %.30s: ", first->chip));
    double end = vec_last(&t->launches)->end;
    if (t->from > end)
        text_puts(&title, "the range asked for lies beyond the ");
    else if (t->from > 0 || t->to < end)
        text_printf(&title, "%s to %s of ", with_commas(chart->pool, t->from),
                    with_commas(chart->pool, t->to));
    text_printf(&title, "%s cycles at %g MHz", with_commas(chart->pool, end), t->mhz);
    return text_string(&title);
}

/* chart.h - a timeline boiled down to a fixed number of columns, and drawn as SVG or as text.
 * However long the run, a chart's size is bounded. */
#ifndef ASCSIM_TRACES_CHART_H
#define ASCSIM_TRACES_CHART_H

#include "traces/timeline.h"

/* Wide enough to draw by itself, or part of a finding. */
typedef struct {
    double left, right; /* in columns */
    double cycles;
    const char *name, *place;
    size_t finding;
} Bar;

/* Where slices overlap, the time counts once, and for the earlier slice. */
typedef struct {
    float *cover; /* the share of each column that the slices take */
    double total, reached;
    Vec(Bar) bars;
} Layer;

typedef struct {
    Layer work, waits; /* `cover` is NULL for a pipe that did nothing */
    Vec(Bar) marks;
} ChartRow;

typedef struct {
    unsigned number;
    bool marked;
    ChartRow rows[PIPE_COUNT]; /* by rank */
} ChartCore;

typedef struct {
    Pool *pool;
    const Timeline *timeline;
    size_t columns;
    Vec(const ChartCore *) cores; /* those to draw */
    size_t cores_left_out;
} Chart;

enum { CHART_FINDINGS = 9, NARROWEST_BAR = 4 };

/* Unless the excerpt names cores, picks `of_a_kind` of each kind, preferring any with findings. */
Chart *chart_new(const Timeline *timeline, size_t columns, size_t of_a_kind);

/* Where a time falls, in columns. */
double chart_column(const Chart *chart, double cycles);

/* What ran, and for how long. */
const char *chart_title(const Chart *chart);

void print_svg(Text *out, const Timeline *timeline);

typedef struct {
    size_t width;
    bool colour, unicode;
} Terminal;

void print_timeline(Text *out, const Timeline *timeline, Terminal terminal);

#endif

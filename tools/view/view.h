/* view.h - what the viewer shows, and how input changes that. Nothing here draws or knows SDL. */
#ifndef ASCSIM_TOOLS_VIEW_VIEW_H
#define ASCSIM_TOOLS_VIEW_VIEW_H

#include "tools/view/trace.h"

/* The window from the top: ruler, rows, a panel when there is something to tell, status line. */
enum {
    RULER_HEIGHT = 40,
    PANEL_HEIGHT = 168,
    STATUS_HEIGHT = 28,
    LABELS_WIDTH = 188,
    RIGHT_MARGIN = 16,
    LEAST_WIDTH = 640,
    LEAST_HEIGHT = 360,
};

/* A trace, and what the user has done to it. */
typedef struct {
    const Trace *trace;
    bool folded[END_OF_CORES];
    size_t core_row[END_OF_CORES];
} Sheet;

typedef enum { ROW_TRACE, ROW_CORE, ROW_PIPE } RowKind;

typedef struct {
    RowKind kind;
    Sheet *sheet;
    const Core *core;
    unsigned rank;
    int top, height; /* the top counts from that of the first row */
} Row;

typedef struct {
    Sheet *sheet;
    const Slice *slice; /* NULL for none */
} Pick;

typedef struct {
    Sheet *sheet;
    const Finding *finding;
} Listed;

typedef struct {
    Pool *pool;
    Vec(Sheet *) sheets;
    Vec(Listed) findings;
    Vec(Row) rows;
    int width, height, scroll;
    double first, last; /* of all the traces */
    double from, to;    /* in sight */
    Pick selected, hovered;
    size_t finding; /* the one on show, counting from 1; or 0 */
    bool critical_path, help, quit;
    struct {
        int x, y;
        bool down, dragging;
        int down_x, down_y;
    } mouse;
} View;

View *view_new(Pool *pool, int width, int height);

/* Puts a trace below the others, and brings all into sight. */
void view_add(View *view, const Trace *trace);

/* Changes. Each keeps the view within its traces. */
void view_resize(View *view, int width, int height);
void view_set_range(View *view, double from, double to);
void view_scroll(View *view, int pixels);
void view_fold(View *view, Sheet *sheet, const Core *core, bool folded);
void view_fold_all(View *view); /* or unfolds them, if all are folded */
void view_select(View *view, Pick pick);
void view_show_finding(View *view, size_t number);
void view_show_critical_path(View *view, bool shown);

/* Geometry, in the window's pixels. */
bool view_has_panel(const View *view);
int view_rows_bottom(const View *view);
int view_rows_height(const View *view);
int view_plot_width(const View *view);
int view_row_y(const View *view, const Row *row);
double view_x(const View *view, double time);
double view_time(const View *view, double x);
const Row *view_row_of(const View *view, Pick pick); /* its core's, if that is folded */
const Row *view_row_at(const View *view, int y);     /* or NULL */
Pick view_pick(const View *view, int x, int y);

/* The traces, the range in sight and what is chosen: the window's title. */
const char *view_caption(Pool *pool, const View *view);

#endif

/* draw.h - a view as pixels. The cost of a frame depends on the size of the window, and only by a
 * logarithm on the number of slices. */
#ifndef ASCSIM_TOOLS_VIEW_DRAW_H
#define ASCSIM_TOOLS_VIEW_DRAW_H

#include "tools/view/canvas.h"
#include "tools/view/view.h"

/* Gives the canvas the view's size. */
void draw_view(Canvas *canvas, const View *view);

/* The rest is shared by the parts of the drawing. */

typedef struct {
    Pool *pool; /* lasts for the frame */
    Canvas *canvas;
    const View *view;
} Frame;

enum {
    PAPER = 0xffffff,
    SHADE = 0xf5f7fa,
    BAND = 0xe9edf3,
    RULE = 0xdbe1e9,
    WAITING = 0xbcc5d1,
    MUTED = 0x667285,
    BLACK = 0x18212e,
    ALARM = 0xd92d20,
    AWAITED = 0xc21e9c,
};

void draw_rows(const Frame *frame);

/* A side of a finding is known by a letter, on the timeline and in the panel. */
void draw_side_badge(const Frame *frame, int x, int y, size_t side);

/* A length on the axis in a trace's own cycles. */
const char *cycles_text(const Frame *frame, const Trace *trace, double length);

#endif

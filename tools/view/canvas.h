/* canvas.h - a picture in memory, with rectangles, lines and text. The window and a screenshot show
 * the same pixels, and drawing them needs no display. */
#ifndef ASCSIM_TOOLS_VIEW_CANVAS_H
#define ASCSIM_TOOLS_VIEW_CANVAS_H

#include "base/text.h"

/* 0xTTRRGGBB, where TT is how transparent it is, so that a plain 0xRRGGBB is opaque. */
typedef uint32_t Colour;

static inline Colour faded(Colour colour, double opacity)
{
    return colour | (uint32_t)(255.5 - 255 * opacity) << 24;
}

typedef struct {
    int x, y, width, height;
} Box;

typedef struct {
    double x, y;
} Point;

typedef enum { FONT_SMALL, FONT_PLAIN, FONT_BOLD, FONT_TITLE, FONT_CODE, FONT_COUNT } Font;

typedef struct {
    Font font;
    Colour colour;
} Ink;

typedef struct {
    Pool *pool;
    uint32_t *pixels; /* 0x00RRGGBB, row after row */
    int width, height;
    Box clip;
    struct Fonts *fonts;
} Canvas;

Canvas *canvas_new(Pool *pool); /* fails if it finds no font */
void canvas_resize(Canvas *canvas, int width, int height);
void canvas_clip(Canvas *canvas, Box box);

void canvas_fill(Canvas *canvas, Box box, Colour colour);
void canvas_outline(Canvas *canvas, Box box, int thickness, Colour colour);
void canvas_arrow(Canvas *canvas, Point from, Point to, double thickness, Colour colour);

/* One line of text, centred on `y`, and cut short with an ellipsis if it would pass `right`.
 * Returns the x at which it ends. */
int canvas_text(Canvas *canvas, Ink ink, int x, int y, int right, const char *text);
int canvas_measure(Canvas *canvas, Font font, const char *text);

Bytes canvas_png(Pool *pool, const Canvas *canvas);

#endif

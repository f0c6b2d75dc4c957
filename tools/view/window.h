/* window.h - a view in an SDL window. */
#ifndef ASCSIM_TOOLS_VIEW_WINDOW_H
#define ASCSIM_TOOLS_VIEW_WINDOW_H

#include "tools/view/canvas.h"
#include "tools/view/view.h"

/* Returns when the user quits. Fails if there is no display. */
void window_run(Pool *pool, View *view, Canvas *canvas);

#endif

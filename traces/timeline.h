/* timeline.h - the launches of a run, one after the other on one time axis.
 * Chrome traces, SVG pictures and the drawing in the terminal are printers over it. */
#ifndef ASCSIM_TRACES_TIMELINE_H
#define ASCSIM_TRACES_TIMELINE_H

#include "traces/report.h"
#include "traces/tracks.h"

typedef struct {
    const AscResult *result;
    const char *recording;
    double start, end;
} TimelineLaunch;

/* Times are cycles from the start of the first launch. */
typedef struct {
    Pool *pool;
    const Excerpt *excerpt;
    double mhz, from, to; /* the excerpt, cut to the length of the run */
    Vec(TimelineLaunch) launches;
    Vec(const Entry *) findings; /* all that are not suppressed */
    Map marks;
} Timeline;

/* `recordings` has a path for each launch of the report. */
Timeline *timeline_new(Pool *pool, const Report *report, const Strings *recordings,
                       const Excerpt *excerpt);

typedef struct {
    AscSlice slice;
    size_t launch;
    unsigned core;  /* its number */
    size_t finding; /* the gravest that it has a part in, counting from 1; or 0 */
} PlacedSlice;

/* Visits, in the order in which they were observed, the slices that touch the excerpt. */
void timeline_play(const Timeline *timeline, void (*visit)(void *context, const PlacedSlice *),
                   void *context);

#endif

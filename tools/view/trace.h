/* trace.h - an exported trace in memory, arranged so that what a pixel shows is found by bisection.
 *
 * Times are cycles. Traces of different clocks share one axis: all are scaled to the first's. */
#ifndef ASCSIM_TOOLS_VIEW_TRACE_H
#define ASCSIM_TOOLS_VIEW_TRACE_H

#include "traces/tracks.h"

typedef struct {
    double start, end;
    uint64_t id, cause;
    uint32_t name, detail, code, source; /* for trace_text() */
    uint32_t launch, block;
    uint16_t core; /* its number */
    uint8_t rank, kind;
    bool critical;
} Slice;

/* Where a slice is drawn: from its start, or from where the one before it ends. */
typedef struct {
    double from, to;
    double before; /* the length of all earlier spans */
    const Slice *slice;
} Span;

/* Disjoint spans in the order of time. */
typedef Vec(Span) Strip;

typedef struct {
    Strip work, waits, sets, critical;
} Track;

typedef struct {
    unsigned number;
    const char *name;
    Track tracks[PIPE_COUNT]; /* by rank */
} Core;

typedef struct {
    const char *core, *pipe, *remark, *code, *source;
    const Slice *slice; /* NULL if it is not in the trace */
} Side;

typedef struct {
    const char *rule, *severity, *message, *advice;
    Vec(Side) sides;
} Finding;

typedef struct {
    const char *kernel, *chip;
    double start, end;
} Launch;

typedef struct {
    Pool *pool;
    const char *path, *name; /* the name has no directory and no .json or .gz */
    double mhz, scale;       /* the axis has `scale` cycles for each of the trace's own */
    double from, to;
    Text texts;
    Vec(Slice) slices;
    Vec(Launch) launches;
    Vec(Finding) findings;
    Vec(Core *) cores;
    Core *core_by_number[END_OF_CORES];
    Vec(const Slice *) path_slices; /* the work on each launch's critical path, in order */
    Vec(uint32_t) index;            /* a hash table of positions in `slices`, plus one */
} Trace;

/* Keeps the excerpt's cores. `axis_mhz` is 0 for the trace's own clock. */
Trace *trace_load(Pool *pool, const char *path, const Excerpt *excerpt, double axis_mhz);

/* For the loader: makes the cores, the index and the critical path from the slices. */
void trace_arrange(Trace *trace);

static inline const char *trace_text(const Trace *trace, uint32_t text)
{
    return trace->texts.at + text;
}

static inline bool track_is_used(const Track *track)
{
    return track->work.len || track->waits.len || track->sets.len;
}

/* Each gives NULL if the trace has no such slice. */
const Slice *trace_find(const Trace *trace, uint64_t launch, uint64_t id);
const Slice *trace_cause(const Trace *trace, const Slice *slice);
const Slice *trace_awaited(const Trace *trace,
                           const Slice *slice); /* the nearest cause that is work */

const Strip *trace_strip(const Trace *trace, const Slice *slice);

/* The position of the first span that ends at or after a time; the strip's length if none does. */
size_t strip_seek(const Strip *strip, double time);

/* How much of a stretch of time the spans take. */
double strip_cover(const Strip *strip, double from, double to);

#endif

#include "tools/view/trace.h"

#include "base/util.h"

#include <stdlib.h>

/* The entry of the index that holds the slice, or the free one where it belongs. */
static uint32_t *probe(const Trace *t, uint64_t launch, uint64_t id)
{
    for (size_t i = mix64(mix64(launch) ^ id) % t->index.len;; i = (i + 1) % t->index.len) {
        const Slice *s = t->index.at[i] ? &t->slices.at[t->index.at[i] - 1] : NULL;
        if (!s || (s->id == id && s->launch == launch))
            return &t->index.at[i];
    }
}

const Slice *trace_find(const Trace *t, uint64_t launch, uint64_t id)
{
    uint32_t number = id ? *probe(t, launch, id) : 0;
    return number ? &t->slices.at[number - 1] : NULL;
}

/* A cause comes earlier in the file, which also keeps a damaged one from forming a loop. */
const Slice *trace_cause(const Trace *t, const Slice *slice)
{
    const Slice *cause = trace_find(t, slice->launch, slice->cause);
    return cause && cause < slice ? cause : NULL;
}

const Slice *trace_awaited(const Trace *t, const Slice *slice)
{
    do
        slice = trace_cause(t, slice);
    while (slice && !slice_is_busy(slice->kind));
    return slice;
}

static Track *track_of(const Trace *t, const Slice *slice)
{
    return &t->core_by_number[slice->core]->tracks[slice->rank];
}

static Strip *strip_of(const Trace *t, const Slice *slice)
{
    Track *track = track_of(t, slice);
    return slice_is_busy(slice->kind)     ? &track->work
           : slice->kind == ASC_SLICE_SET ? &track->sets
                                          : &track->waits;
}

const Strip *trace_strip(const Trace *t, const Slice *slice)
{
    return strip_of(t, slice);
}

size_t strip_seek(const Strip *strip, double time)
{
    size_t low = 0, high = strip->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strip->at[middle].to < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double cover_until(const Strip *strip, double time)
{
    if (strip->len == 0)
        return 0;
    size_t next = strip_seek(strip, time);
    const Span *span = &strip->at[MIN(next, strip->len - 1)];
    return span->before + MAX(MIN(time, span->to) - span->from, 0);
}

double strip_cover(const Strip *strip, double from, double to)
{
    return cover_until(strip, to) - cover_until(strip, from);
}

static void strip_add(Pool *pool, Strip *strip, const Slice *slice)
{
    vec_push(pool, strip, (Span){slice->start, slice->end, 0, slice});
}

static int by_start(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->slice > b->slice) - (a->slice < b->slice);
}

static void strip_finish(Strip *strip)
{
    size_t sorted = 1;
    while (sorted < strip->len && strip->at[sorted - 1].from <= strip->at[sorted].from)
        sorted++;
    if (sorted < strip->len)
        qsort(strip->at, strip->len, sizeof *strip->at, by_start);
    for (size_t i = 1; i < strip->len; i++) {
        Span *span = &strip->at[i], *last = span - 1;
        span->from = MAX(span->from, last->to);
        span->to = MAX(span->to, span->from);
        span->before = last->before + last->to - last->from;
    }
}

/* Follows the causes back from the slice of each launch that ends last; of equals, from that on
 * the first core. */
static void mark_critical_paths(Trace *t)
{
    const Slice **last = NEW_ARRAY(t->pool, const Slice *, t->launches.len);
    vec_each (s, &t->slices) {
        const Slice *best = last[s->launch];
        if (!best || s->end > best->end || (s->end == best->end && s->core <= best->core))
            last[s->launch] = s;
    }
    for (size_t i = 0; i < t->launches.len; i++)
        for (const Slice *s = last[i]; s; s = trace_cause(t, s))
            t->slices.at[s - t->slices.at].critical = true;
    pool_release(last);
}

static void add_slice(Trace *t, const Slice *s)
{
    if (!t->core_by_number[s->core])
        t->core_by_number[s->core] = NEW(t->pool, Core);
    strip_add(t->pool, strip_of(t, s), s);
    if (s->critical && slice_is_busy(s->kind)) {
        strip_add(t->pool, &track_of(t, s)->critical, s);
        vec_push(t->pool, &t->path_slices, s);
    }
}

static void finish_core(Trace *t, Core *core, unsigned number)
{
    core->number = number;
    core->name = core_number_name(t->pool, number);
    for (Track *track = core->tracks; track < core->tracks + PIPE_COUNT; track++) {
        strip_finish(&track->work);
        strip_finish(&track->waits);
        strip_finish(&track->sets);
        strip_finish(&track->critical);
    }
    vec_push(t->pool, &t->cores, core);
}

void trace_arrange(Trace *t)
{
    t->index.len = 2 * t->slices.len + 1;
    t->index.at = NEW_ARRAY(t->pool, uint32_t, t->index.len);
    for (size_t i = 0; i < t->slices.len; i++)
        *probe(t, t->slices.at[i].launch, t->slices.at[i].id) = (uint32_t)i + 1;
    mark_critical_paths(t);
    vec_each (s, &t->slices)
        add_slice(t, s);
    for (unsigned number = FIRST_CORE; number < END_OF_CORES; number++)
        if (t->core_by_number[number])
            finish_core(t, t->core_by_number[number], number);
}

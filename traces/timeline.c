#include "traces/timeline.h"

#include "base/util.h"
#include "traces/recording.h"

/* Far beyond any run, yet a whole number that the writers can count from. */
#define LATEST_CYCLE 1e15

static void add_finding(Timeline *t, const Entry *entry)
{
    vec_push(t->pool, &t->findings, entry);
    for (size_t i = 0; i < entry->finding.site_count; i++) {
        uint64_t key[] = {entry->launch, entry->finding.sites[i].slice};
        uint64_t *mark = map_slot(&t->marks, key, sizeof key);
        if (!*mark || t->findings.at[*mark - 1]->finding.severity < entry->finding.severity)
            *mark = t->findings.len;
    }
}

Timeline *timeline_new(Pool *pool, const Report *report, const Strings *recordings,
                       const Excerpt *excerpt)
{
    Timeline *t = NEW(pool, Timeline);
    *t = (Timeline){.pool = pool, .excerpt = excerpt, .mhz = 1, .marks.pool = pool};
    double now = 0;
    for (size_t i = 0; i < MIN(report->launches.len, recordings->len); i++) {
        const AscResult *result = &report->launches.at[i];
        RecordingHeader header = recording_header(pool, recordings->at[i]);
        double end = now + MAX((double)result->cycles, header.end);
        vec_push(pool, &t->launches, (TimelineLaunch){result, recordings->at[i], now, end});
        t->mhz = header.mhz;
        now = end;
    }
    t->from = MIN(moment_cycles(excerpt->from, t->mhz), LATEST_CYCLE);
    t->to = MAX(t->from, MIN(moment_cycles(excerpt->to, t->mhz), now));
    vec_each (entry, &report->entries)
        if (!entry->suppressed)
            add_finding(t, entry);
    return t;
}

typedef struct {
    const Timeline *timeline;
    size_t launch;
    void (*visit)(void *, const PlacedSlice *);
    void *context;
} Playback;

static void place(void *context, const AscSlice *slice)
{
    const Playback *p = context;
    const Timeline *t = p->timeline;
    PlacedSlice placed = {*slice, p->launch, core_number(slice->core_kind, slice->core), 0};
    placed.slice.start += t->launches.at[p->launch].start;
    placed.slice.end += t->launches.at[p->launch].start;
    if (placed.slice.end < t->from || placed.slice.start > t->to)
        return;
    uint64_t key[] = {p->launch, slice->id};
    const uint64_t *mark = map_find(&t->marks, key, sizeof key);
    placed.finding = mark ? *mark : 0;
    p->visit(p->context, &placed);
}

void timeline_play(const Timeline *t, void (*visit)(void *, const PlacedSlice *), void *context)
{
    for (size_t i = 0; i < t->launches.len; i++) {
        const TimelineLaunch *launch = &t->launches.at[i];
        if (launch->end >= t->from && launch->start <= t->to)
            recording_play(t->pool, launch->recording, place, &(Playback){t, i, visit, context});
    }
}

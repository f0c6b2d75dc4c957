/* The viewers keep time in whole nanoseconds, and want the slices of a track to nest or be
 * disjoint. So both ends of a slice are rounded first, and then it goes to the first lane of its
 * pipe that is free. Sets and waits have lanes of their own, so that none is mistaken for work. */
#include "traces/chrome.h"

#include "base/util.h"
#include "traces/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    LANES = 32,
    SYNC_LANES_AT = 50,
    FINDINGS_RANK = 9,
    LAUNCHES_PID = 1,
    SETS_OF_A_GENERATION = 1 << 16,
    FLUSH_SIZE = 1 << 16,
};

typedef struct {
    unsigned count;
    int64_t free_at[LANES];
} Lanes;

typedef struct {
    Lanes work[PIPE_COUNT], sync[PIPE_COUNT], findings;
} CoreLanes;

/* Where a slice is drawn, in nanoseconds. */
typedef struct {
    unsigned pid, tid;
    int64_t start, end;
} Spot;

/* The sets that an arrow may yet start from. Two generations bound the memory that they take. */
typedef struct {
    Pool *pool;
    Map numbers;
    Vec(Spot) spots;
} Sets;

typedef struct {
    Pool *pool;
    const Timeline *timeline;
    Sink *sink;
    Text out, clean;
    CoreLanes *cores[END_OF_CORES];
    Sets young, old;
    uint64_t arrows;
} Writer;

/* JSON. Events are written by hand, as there may be millions. */

static void put_escaped(Writer *w, const char *text)
{
    w->clean.len = 0;
    const char *rest = text;
    while (*rest >= ' ' && *rest <= '~')
        rest++;
    if (*rest) {
        text_put_clean(&w->clean, text);
        text = text_string(&w->clean);
    }
    for (size_t plain; text[plain = strcspn(text, "\"\\")]; text += plain + 1) {
        text_append(&w->out, text, plain);
        text_append(&w->out, (char[]){'\\', text[plain]}, 2);
    }
    text_puts(&w->out, text);
}

/* In these, `before` is the JSON up to the value. */
static void put_string(Writer *w, const char *before, const char *text)
{
    text_puts(&w->out, before);
    text_puts(&w->out, "\"");
    put_escaped(w, text);
    text_puts(&w->out, "\"");
}

static void put_count(Writer *w, const char *before, uint64_t count)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + count % 10);
    while (count /= 10);
    text_puts(&w->out, before);
    text_append(&w->out, first, (size_t)(digits + sizeof digits - first));
}

static void put_thousandths(Writer *w, const char *before, int64_t count)
{
    put_count(w, before, (uint64_t)count / 1000);
    char fraction[] = {'.', '0' + count / 100 % 10, '0' + count / 10 % 10, '0' + count % 10};
    text_append(&w->out, fraction, count % 1000 ? sizeof fraction : 0);
}

/* Events */

static void put_label(Writer *w, const char *what, unsigned pid, unsigned tid, const char *name)
{
    text_printf(&w->out,
                ",\n{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%u,\"tid\":%u,\"ts\":0,"
                "\"args\":{\"name\":\"%s\"}}"
                ",\n{\"ph\":\"M\",\"name\":\"%s_sort_index\",\"pid\":%u,\"tid\":%u,\"ts\":0,"
                "\"args\":{\"sort_index\":%u}}",
                what, pid, tid, name, what, pid, tid, tid ? tid : pid);
}

/* Leaves the event open. */
static void put_event(Writer *w, const char *phase, const char *category, const char *name,
                      Spot spot)
{
    put_string(w, ",\n{\"ph\":", phase);
    put_string(w, ",\"cat\":", category);
    put_string(w, ",\"name\":", name);
    put_count(w, ",\"pid\":", spot.pid);
    put_count(w, ",\"tid\":", spot.tid);
    put_thousandths(w, ",\"ts\":", spot.start);
    if (*phase == 'X')
        put_thousandths(w, ",\"dur\":", spot.end - spot.start);
}

static Spot spot_at(const Writer *w, unsigned pid, unsigned tid, double start, double end)
{
    const Timeline *t = w->timeline;
    double ns = 1000 / t->mhz;
    return (Spot){pid, pid * TIDS_OF_A_CORE + tid, llround(MAX(start, t->from) * ns),
                  llround(MAX(MIN(end, t->to), MAX(start, t->from)) * ns)};
}

static void open_lane(Writer *w, Lanes *lanes, Spot first, const char *name, const char *suffix)
{
    unsigned lane = lanes->count++;
    char *label = lane ? format(w->pool, "%s%s (%u)", name, suffix, lane + 1)
                       : format(w->pool, "%s%s", name, suffix);
    put_label(w, "thread", first.pid, first.tid + lane, label);
    pool_release(label);
}

/* Moves a spot from the first lane to a free one. If there are too many lanes to add another, the
 * slice is drawn from when one falls free. A mere moment cannot partly overlap anything. */
static Spot take_lane(Writer *w, Lanes *lanes, Spot spot, const char *name, const char *suffix)
{
    unsigned lane = 0, soonest = 0;
    for (; spot.start < spot.end && lane < LANES && lanes->free_at[lane] > spot.start; lane++)
        soonest = lanes->free_at[lane] < lanes->free_at[soonest] ? lane : soonest;
    if (lane == LANES) {
        lane = soonest;
        spot.start = MIN(lanes->free_at[lane], spot.end);
    } else if (lane == lanes->count) {
        open_lane(w, lanes, spot, name, suffix);
    }
    if (spot.start < spot.end)
        lanes->free_at[lane] = spot.end;
    spot.tid += lane;
    return spot;
}

static CoreLanes *lanes_of(Writer *w, unsigned core)
{
    if (!w->cores[core]) {
        w->cores[core] = NEW(w->pool, CoreLanes);
        put_label(w, "process", core, 0, core_number_name(w->pool, core));
    }
    return w->cores[core];
}

static Spot place_slice(Writer *w, const PlacedSlice *p)
{
    const AscSlice *s = &p->slice;
    CoreLanes *core = lanes_of(w, p->core);
    bool busy = slice_is_busy(s->kind);
    unsigned tid = pipe_rank(s->pipe) * TIDS_OF_A_PIPE + (busy ? 0 : SYNC_LANES_AT);
    return take_lane(w, busy ? &core->work[s->pipe] : &core->sync[s->pipe],
                     spot_at(w, p->core, tid, s->start, s->end), pipe_name((Pipe)s->pipe),
                     busy ? "" : " sync");
}

static void put_args(Writer *w, const PlacedSlice *p)
{
    const AscSlice *s = &p->slice;
    put_string(w, ",\"args\":{\"kind\":", slice_kind_name(s->kind));
    put_count(w, ",\"launch\":", p->launch);
    put_count(w, ",\"block\":", s->block);
    put_count(w, ",\"id\":", s->id);
    if (s->cause)
        put_count(w, ",\"cause\":", s->cause);
    put_thousandths(w, ",\"start\":", llround(s->start * 1000));
    put_thousandths(w, ",\"cycles\":", MAX(llround(s->end * 1000) - llround(s->start * 1000), 0));
    if (*s->operands)
        put_string(w, ",\"detail\":", s->operands);
    if (s->frame) {
        text_puts(&w->out, ",\"code\":\"");
        put_escaped(w, s->frame->file);
        put_count(w, ":", s->frame->line);
        put_string(w, "\",\"source\":", s->frame->text + strspn(s->frame->text, " \t"));
    }
    if (p->finding)
        put_string(w, ",\"finding\":", w->timeline->findings.at[p->finding - 1]->finding.rule);
    text_puts(&w->out, "}}");
}

static void put_mark(Writer *w, const PlacedSlice *p)
{
    const AscFinding *finding = &w->timeline->findings.at[p->finding - 1]->finding;
    Spot spot = spot_at(w, p->core, FINDINGS_RANK * TIDS_OF_A_PIPE, p->slice.start, p->slice.end);
    spot = take_lane(w, &lanes_of(w, p->core)->findings, spot, "findings", "");
    put_event(w, "X", "finding", finding->rule, spot);
    put_string(w, ",\"cname\":\"terrible\",\"args\":{\"message\":", finding->message);
    put_string(w, ",\"severity\":", severity_name(finding->severity));
    put_string(w, ",\"pipe\":", pipe_name((Pipe)p->slice.pipe));
    put_string(w, ",\"instruction\":", p->slice.name);
    text_puts(&w->out, "}}");
}

static void remember_set(Writer *w, const PlacedSlice *p, Spot spot)
{
    if (!w->young.pool || w->young.spots.len == SETS_OF_A_GENERATION) {
        pool_free(w->old.pool);
        w->old = w->young;
        Pool *pool = pool_new(w->pool);
        w->young = (Sets){.pool = pool, .numbers.pool = pool};
    }
    uint64_t key[] = {p->launch, p->slice.id};
    *map_slot(&w->young.numbers, key, sizeof key) = w->young.spots.len;
    vec_push(w->young.pool, &w->young.spots, spot);
}

static const Spot *find_set(const Sets *sets, const PlacedSlice *wait)
{
    uint64_t key[] = {wait->launch, wait->slice.cause};
    const uint64_t *number = map_find(&sets->numbers, key, sizeof key);
    return number ? &sets->spots.at[*number] : NULL;
}

/* An arrow ends in a step, because Insight drops a flow's end. It must not go back in time. */
static void put_arrow(Writer *w, const PlacedSlice *wait, Spot to)
{
    const Spot *from = find_set(&w->young, wait);
    if (!from && !(from = find_set(&w->old, wait)))
        return;
    to.start = MIN(MAX(to.start, from->start), to.end);
    put_event(w, "s", "sync", "flag", *from);
    put_count(w, ",\"id\":", ++w->arrows);
    text_puts(&w->out, "}");
    put_event(w, "t", "sync", "flag", to);
    put_count(w, ",\"id\":", w->arrows);
    text_puts(&w->out, "}");
}

static void flush(Writer *w)
{
    sink_write(w->sink, text_bytes(&w->out));
    w->out.len = 0;
}

static void put_slice(void *context, const PlacedSlice *p)
{
    Writer *w = context;
    AscSliceKind kind = p->slice.kind;
    Spot spot = place_slice(w, p);
    put_event(w, "X", slice_is_busy(kind) ? "work" : "sync", p->slice.name, spot);
    if (p->finding || !slice_is_busy(kind))
        put_string(w, ",\"cname\":", p->finding ? "terrible" : "grey");
    put_args(w, p);
    if (p->finding)
        put_mark(w, p);
    if (kind == ASC_SLICE_SET)
        remember_set(w, p, spot);
    else if (kind == ASC_SLICE_WAIT)
        put_arrow(w, p, spot);
    if (w->out.len >= FLUSH_SIZE)
        flush(w);
}

static void put_launches(Writer *w)
{
    text_printf(&w->out,
                "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"tid\":0,\"ts\":0,"
                "\"args\":{\"name\":\"device\"}}",
                LAUNCHES_PID);
    put_label(w, "thread", LAUNCHES_PID, LAUNCHES_PID * TIDS_OF_A_CORE, "launches");
    vec_each (launch, &w->timeline->launches) {
        if (launch->end <= w->timeline->from || launch->start >= w->timeline->to)
            continue;
        put_event(w, "X", "launch", launch->result->kernel,
                  spot_at(w, LAUNCHES_PID, 0, launch->start, launch->end));
        put_count(w, ",\"args\":{\"blocks\":", launch->result->blocks);
        put_count(w, ",\"cycles\":", launch->result->cycles);
        text_puts(&w->out, "}}");
    }
}

/* The member "ascsim" */

static json_t *site_to_json(Pool *pool, const AscSite *site)
{
    const AscFrame *frame = site_frame(site);
    return json_pack(
        "{sI so so so so so}", "id", (json_int_t)site->slice, "core", json_text(pool, site->core),
        "pipe", json_text(pool, site->pipe), "remark", json_text(pool, site->remark), "code",
        json_text(pool, frame ? format(pool, "%s:%" PRIu32, frame->file, frame->line) : ""),
        "source", json_text(pool, frame ? frame->text + strspn(frame->text, " \t") : ""));
}

static json_t *entry_to_json(Pool *pool, const Entry *entry)
{
    const AscFinding *f = &entry->finding;
    json_t *sites = json_array();
    for (size_t i = 0; i < f->site_count; i++)
        json_array_append_new(sites, site_to_json(pool, &f->sites[i]));
    return json_pack("{ss ss so so sI so}", "rule", f->rule, "severity", severity_name(f->severity),
                     "message", json_text(pool, f->message), "advice", json_text(pool, f->advice),
                     "launch", (json_int_t)entry->launch, "sites", sites);
}

static json_t *json_cycles(double cycles)
{
    return json_integer(llround(cycles));
}

static json_t *overview_to_json(Pool *pool, const Timeline *t)
{
    json_t *launches = json_array(), *findings = json_array();
    vec_each (l, &t->launches)
        json_array_append_new(
            launches,
            json_pack("{so so sI so so}", "kernel", json_text(pool, l->result->kernel), "chip",
                      json_text(pool, l->result->chip), "blocks", (json_int_t)l->result->blocks,
                      "start", json_cycles(l->start), "end", json_cycles(l->end)));
    vec_each (entry, &t->findings)
        json_array_append_new(findings, entry_to_json(pool, *entry));
    return json_pack("{si sf so so so so}", "format", TRACE_FORMAT, "mhz", t->mhz, "from",
                     json_cycles(t->from), "to", json_cycles(t->to), "launches", launches,
                     "findings", findings);
}

void chrome_write(const Timeline *timeline, Sink *sink)
{
    Pool *pool = pool_new(timeline->pool);
    Writer *w = NEW(pool, Writer);
    w->pool = w->out.pool = w->clean.pool = pool;
    w->timeline = timeline;
    w->sink = sink;
    /* Insight looks for profilingType ahead of the first bracket. */
    text_puts(&w->out, "{\"profilingType\":\"op\",\"displayTimeUnit\":\"ns\",\"schemaVersion\":1,\n"
                       "\"traceEvents\":[\n");
    put_launches(w);
    timeline_play(timeline, put_slice, w);
    text_puts(&w->out, "\n],\n\"ascsim\":");
    json_print(&w->out, overview_to_json(pool, timeline), false);
    text_puts(&w->out, "}\n");
    flush(w);
    pool_free(pool);
}

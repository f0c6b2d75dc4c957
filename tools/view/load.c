/* load.c - reads what traces/chrome.c wrote. The events are scanned; only the small member "ascsim"
 * becomes a tree. */
#include "base/file.h"
#include "base/util.h"
#include "tools/view/scanner.h"
#include "tools/view/trace.h"
#include "traces/chrome.h"
#include "traces/json.h"

#include <string.h>

#define LATEST_CYCLE 1e15

typedef struct {
    Trace *trace;
    const Excerpt *excerpt;
    Scanner *scanner;
    Map texts;
    Text overview;
} Loader;

static uint32_t store_text(Loader *l, const char *text)
{
    Text *texts = &l->trace->texts;
    size_t at = texts->len;
    if (at > UINT32_MAX)
        fail(ASC_LIMIT, "%s: the viewer holds at most 4 GiB of text", l->trace->path);
    text_append(texts, text, strlen(text) + 1);
    return (uint32_t)at;
}

static uint32_t read_shared_text(Loader *l)
{
    const char *text = scan_string(l->scanner);
    uint64_t *at = map_slot(&l->texts, text, strlen(text));
    if (!*at)
        *at = store_text(l, text);
    return (uint32_t)*at;
}

static bool is(const char *name, const char *wanted)
{
    return name[0] == wanted[0] && strcmp(name, wanted) == 0;
}

static uint8_t read_kind(Loader *l)
{
    const char *word = scan_string(l->scanner);
    int kind = word_index(SLICE_KIND_WORDS, word, strlen(word));
    return kind < 0 ? UINT8_MAX : (uint8_t)kind;
}

/* `end` gets the length. Events that are not slices have no kind. */
static void read_args(Loader *l, Slice *slice)
{
    Scanner *s = l->scanner;
    bool first = true;
    for (const char *name; (name = scan_member(s, &first));) {
        if (is(name, "kind"))
            slice->kind = read_kind(l);
        else if (is(name, "launch"))
            slice->launch = (uint32_t)scan_count(s);
        else if (is(name, "block"))
            slice->block = (uint32_t)scan_count(s);
        else if (is(name, "id"))
            slice->id = scan_count(s);
        else if (is(name, "cause"))
            slice->cause = scan_count(s);
        else if (is(name, "start"))
            slice->start = scan_number(s);
        else if (is(name, "cycles"))
            slice->end = scan_number(s);
        else if (is(name, "detail"))
            slice->detail = store_text(l, scan_string(s));
        else if (is(name, "code"))
            slice->code = read_shared_text(l);
        else if (is(name, "source"))
            slice->source = read_shared_text(l);
        else
            scan_skip(s, NULL);
    }
}

static void add_slice(Loader *l, Slice slice, uint64_t tid)
{
    uint64_t core = tid / TIDS_OF_A_CORE, rank = tid % TIDS_OF_A_CORE / TIDS_OF_A_PIPE;
    if (core < FIRST_CORE || core >= END_OF_CORES || rank >= PIPE_COUNT)
        scanner_fail(l->scanner, "a slice's tid names no pipe");
    if (slice.start < 0 || slice.end < 0 || (slice.end += slice.start) > LATEST_CYCLE)
        scanner_fail(l->scanner, "a slice's time is out of range");
    if (l->trace->slices.len == INT32_MAX)
        fail(ASC_LIMIT, "%s: the viewer holds at most %d slices", l->trace->path, INT32_MAX);
    slice.core = (uint16_t)core;
    slice.rank = (uint8_t)rank;
    if (excerpt_has_core(l->excerpt, slice.core))
        vec_push(l->trace->pool, &l->trace->slices, slice);
}

/* The vendor's traces name their tracks with strings. Those get the message about "ascsim". */
static void read_event(Loader *l)
{
    Scanner *s = l->scanner;
    Slice slice = {.kind = UINT8_MAX};
    uint64_t tid = 0;
    bool first = true;
    for (const char *name; (name = scan_member(s, &first));) {
        if (is(name, "name") && scan_peek(s) == '"')
            slice.name = read_shared_text(l);
        else if (is(name, "tid") && scan_peek(s) != '"')
            tid = scan_count(s);
        else if (is(name, "args") && scan_peek(s) == '{')
            read_args(l, &slice);
        else
            scan_skip(s, NULL);
    }
    if (slice.kind != UINT8_MAX)
        add_slice(l, slice, tid);
}

static void read_document(Loader *l)
{
    Scanner *s = l->scanner;
    if (scan_peek(s) != '{')
        scanner_fail(s, "expected the JSON object that `ascsim run --trace FILE.json` writes");
    bool first = true;
    for (const char *name; (name = scan_member(s, &first));) {
        if (is(name, "traceEvents"))
            for (bool first_event = true; scan_element(s, &first_event);)
                read_event(l);
        else
            scan_skip(s, is(name, "ascsim") ? &l->overview : NULL);
    }
    if (scan_peek(s) >= 0)
        scanner_fail(s, "there is more after the end of the JSON");
    if (l->overview.len == 0)
        fail(ASC_BAD_INPUT, "%s: ascsim did not write this trace: it has no member \"ascsim\"",
             l->trace->path);
}

static double member_number(const Trace *t, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > LATEST_CYCLE)
        fail(ASC_BAD_INPUT, "%s: in the member \"ascsim\", \"%s\" is missing or out of range",
             t->path, key);
    return number;
}

static void read_clock(Trace *t, const json_t *overview, double axis_mhz)
{
    double version = member_number(t, overview, "format");
    if (version != TRACE_FORMAT)
        fail(ASC_BAD_INPUT, "%s: the trace has format %g, and this ascsim reads format %d", t->path,
             version, TRACE_FORMAT);
    t->mhz = member_number(t, overview, "mhz");
    if (t->mhz < 1 || t->mhz > 1e6)
        fail(ASC_BAD_INPUT, "%s: a clock of %g MHz is out of range", t->path, t->mhz);
    t->scale = axis_mhz > 0 ? axis_mhz / t->mhz : 1;
    t->from = member_number(t, overview, "from") * t->scale;
    t->to = member_number(t, overview, "to") * t->scale;
}

static void read_launches(Trace *t, const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *object = json_array_get(array, i);
        vec_push(t->pool, &t->launches,
                 (Launch){json_member_text(t->pool, object, "kernel"),
                          json_member_text(t->pool, object, "chip"),
                          member_number(t, object, "start") * t->scale,
                          member_number(t, object, "end") * t->scale});
    }
    vec_each (slice, &t->slices) {
        if (slice->launch >= t->launches.len)
            fail(ASC_BAD_INPUT, "%s: a slice belongs to launch %u, which the trace does not list",
                 t->path, slice->launch);
        slice->start *= t->scale;
        slice->end *= t->scale;
    }
}

static Finding read_finding(Trace *t, const json_t *object)
{
    Pool *pool = t->pool;
    Finding finding = {.rule = json_member_text(pool, object, "rule"),
                       .severity = json_member_text(pool, object, "severity"),
                       .message = json_member_text(pool, object, "message"),
                       .advice = json_member_text(pool, object, "advice")};
    const json_t *sites = json_object_get(object, "sites");
    for (size_t i = 0; i < json_array_size(sites); i++) {
        const json_t *site = json_array_get(sites, i);
        const Slice *slice = trace_find(t, (uint64_t)member_number(t, object, "launch"),
                                        (uint64_t)json_integer_value(json_object_get(site, "id")));
        vec_push(pool, &finding.sides,
                 (Side){json_member_text(pool, site, "core"), json_member_text(pool, site, "pipe"),
                        json_member_text(pool, site, "remark"),
                        json_member_text(pool, site, "code"),
                        json_member_text(pool, site, "source"), slice});
    }
    return finding;
}

static const char *short_name(Pool *pool, const char *path)
{
    const char *name = path_basename(path), *extension = strstr(name, ".json");
    return extension && extension > name ? pool_copy(pool, name, (size_t)(extension - name)) : name;
}

Trace *trace_load(Pool *pool, const char *path, const Excerpt *excerpt, double axis_mhz)
{
    Trace *t = NEW(pool, Trace);
    t->pool = t->texts.pool = pool;
    t->path = path;
    t->name = short_name(pool, path);
    Pool *scope = pool_new(pool);
    Loader l = {t, excerpt, scanner_open(scope, path), {.pool = scope}, {.pool = scope}};
    store_text(&l, "");
    read_document(&l);

    const json_t *overview = json_parse(scope, text_bytes(&l.overview), path),
                 *findings = json_object_get(overview, "findings");
    read_clock(t, overview, axis_mhz);
    read_launches(t, json_object_get(overview, "launches"));
    trace_arrange(t);
    for (size_t i = 0; i < json_array_size(findings); i++)
        vec_push(pool, &t->findings, read_finding(t, json_array_get(findings, i)));
    pool_free(scope);
    return t;
}

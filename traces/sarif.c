#include "traces/sarif.h"

#include "base/file.h"
#include "base/util.h"
#include "traces/explain.h"
#include "traces/json.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

enum { MAX_RESULTS = 25000 };

typedef struct {
    Pool *pool;
    const char *root; /* with no slash at the end */
    AscFrame fallback;
    Map fingerprints;
} Sarif;

static const char *repository_root(Pool *pool)
{
    const char *start = path_resolved(pool, ".");
    for (const char *at = start; at[0] == '/' && at[1]; at = path_dirname(pool, at))
        if (file_exists(path_join(pool, at, ".git")))
            return at;
    return strcmp(start, "/") == 0 ? "" : start;
}

static const char *uri_of(const Sarif *s, const char *file)
{
    const char *path = path_resolved(s->pool, file);
    if (starts_with(path, s->root) && path[strlen(s->root)] == '/')
        path += strlen(s->root) + 1;
    Text uri = {.pool = s->pool};
    text_puts(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        bool plain = (*c >= '0' && *c <= '9') || ((*c | 0x20) >= 'a' && (*c | 0x20) <= 'z') ||
                     strchr("/-._~", *c);
        text_printf(&uri, plain ? "%c" : "%%%02X", *c);
    }
    return text_string(&uri);
}

/* Brackets would be read as a link, and braces as a placeholder. */
static const char *escaped(Pool *pool, const char *text)
{
    Text out = {.pool = pool};
    for (; *text; text++) {
        if (strchr("[]\\{}", *text))
            text_append(&out, strchr("{}", *text) ? text : "\\", 1);
        text_append(&out, text, 1);
    }
    return text_string(&out);
}

static json_t *message(const Sarif *s, const char *text)
{
    return json_pack("{so}", "text", json_text(s->pool, text));
}

static json_t *location(const Sarif *s, const AscFrame *frame)
{
    json_int_t start = (json_int_t)strspn(frame->text, " \t") + 1, end = 1;
    for (const unsigned char *c = (const unsigned char *)frame->text; *c; c++)
        end += (*c < 0x80 || *c >= 0xc0) + (*c >= 0xf0); /* SARIF counts UTF-16 units */
    return json_pack("{s{s{ss} s{sI sI sI sI}}}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(s, frame->file), "region", "startLine", (json_int_t)frame->line,
                     "startColumn", start, "endLine", (json_int_t)frame->line, "endColumn",
                     MAX(end, start + 1));
}

static json_t *rule_of(const Sarif *s, Rule rule)
{
    const Explanation *e = explanation_of(rule);
    Text help = {.pool = s->pool};
    print_explanation(&help, rule);
    return json_pack("{ss so so so s{ss}}", "id", rule_name(rule), "shortDescription",
                     message(s, e->title), "fullDescription", message(s, e->meaning), "help",
                     message(s, help.at), "defaultConfiguration", "level",
                     severity_name(e->severity));
}

/* From the line's text and not its number, so that an alert survives edits above it. */
static const char *fingerprint(Sarif *s, const AscFinding *f, const AscFrame *frame)
{
    const char *key = format(s->pool, "%s %s %s", f->rule, path_basename(frame->file),
                             frame->text + strspn(frame->text, " \t"));
    uint64_t occurrence = ++*map_slot(&s->fingerprints, key, strlen(key));
    return format(s->pool, "%016" PRIx64 ":%" PRIu64,
                  mix64(crc32_z(0, (const uint8_t *)key, strlen(key))), occurrence);
}

static void add_related(const Sarif *s, json_t *related, Text *text, const AscSite *site)
{
    const AscFrame *frame = site_frame(site);
    if (!frame || !*site->remark)
        return;
    json_t *place = location(s, frame);
    size_t id = json_array_size(related) + 1;
    json_object_set_new(place, "id", json_integer((json_int_t)id));
    json_object_set_new(place, "message", message(s, escaped(s->pool, site->remark)));
    json_array_append_new(related, place);
    text_printf(text, "\n[%s:%" PRIu32 "](%zu): %s.", escaped(s->pool, path_basename(frame->file)),
                frame->line, id, escaped(s->pool, site->remark));
}

static json_t *result_of(Sarif *s, const AscFinding *f)
{
    const AscFrame *frame = finding_frame(f) ? finding_frame(f) : &s->fallback;
    json_t *related = json_array();
    Text text = {.pool = s->pool};
    text_printf(&text, "%s.", escaped(s->pool, f->message));
    for (size_t i = 0; i < f->site_count + f->between_count; i++)
        add_related(s, related, &text,
                    i < f->site_count ? &f->sites[i] : &f->between[i - f->site_count]);
    if (*f->advice)
        text_printf(&text, "\nFix: %s.", escaped(s->pool, f->advice));
    return json_pack("{ss si ss so s[o] so s{ss} sI}", "ruleId", f->rule, "ruleIndex",
                     (int)rule_named(f->rule, strlen(f->rule)), "level", severity_name(f->severity),
                     "message", message(s, text.at), "locations", location(s, frame),
                     "relatedLocations", related, "partialFingerprints", "primaryLocationLineHash",
                     fingerprint(s, f, frame), "occurrenceCount",
                     (json_int_t)MIN(MAX(f->count, 1), INT32_MAX));
}

void print_sarif(Text *out, const Report *report, const char *input)
{
    Pool *pool = report->pool;
    Sarif s = {pool, repository_root(pool), {input, "", "", 1, 1}, {.pool = pool}};
    json_t *rules = json_array(), *results = json_array(), *notifications = json_array();
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        json_array_append_new(rules, rule_of(&s, rule));
    vec_each (entry, &report->entries)
        if (!entry->suppressed && json_array_size(results) < MAX_RESULTS)
            json_array_append_new(results, result_of(&s, &entry->finding));
    vec_each (reason, &report->reasons)
        json_array_append_new(notifications, json_pack("{ss so}", "level", "error", "message",
                                                       message(&s, escaped(pool, *reason))));

    json_t *driver = json_pack("{ss ss ss so}", "name", "ascsim", "version", ASC_VERSION,
                               "semanticVersion", ASC_VERSION, "rules", rules);
    json_t *invocation = json_pack("{sb so}", "executionSuccessful",
                                   report->reasons.len == 0 && report->launches.len > 0,
                                   "toolExecutionNotifications", notifications);
    json_t *run = json_pack("{s{so} s[o] ss so s{ss sI}}", "tool", "driver", driver, "invocations",
                            invocation, "columnKind", "utf16CodeUnits", "results", results,
                            "properties", "verdict", report_verdict(report), "suppressed",
                            (json_int_t)report_tally(report).suppressed);
    json_print(out,
               json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                         "version", "2.1.0", "runs", run),
               true);
}

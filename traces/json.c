#include "traces/json.h"

#include "base/util.h"
#include "isa/types.h"
#include "traces/performance.h"

#include <string.h>

enum { SCHEMA = 1 };

#define ENDING_WORDS "finished hung faulted incomplete"

static void put_text(Pool *pool, json_t *object, const char *key, const char *text)
{
    if (*text)
        json_object_set_new(object, key, json_text(pool, text));
}

static int member_word(const json_t *object, const char *key, const char *words, int otherwise)
{
    const char *word = json_string_value(json_object_get(object, key));
    int index = word ? word_index(words, word, strlen(word)) : -1;
    return index < 0 ? otherwise : index;
}

json_t *frame_to_json(Pool *pool, const AscFrame *frame)
{
    json_t *object = json_pack("{so sI sI}", "file", json_text(pool, frame->file), "line",
                               (json_int_t)frame->line, "column", (json_int_t)frame->column);
    put_text(pool, object, "function", frame->function);
    put_text(pool, object, "source", frame->text);
    return object;
}

AscFrame frame_from_json(Pool *pool, const json_t *object)
{
    return (AscFrame){
        json_member_text(pool, object, "file"), json_member_text(pool, object, "function"),
        json_member_text(pool, object, "source"), (uint32_t)json_member_number(object, "line"),
        (uint32_t)json_member_number(object, "column")};
}

static json_t *sites_to_json(Pool *pool, const AscSite *sites, size_t count)
{
    json_t *array = json_array();
    for (const AscSite *site = sites; count > 0; site++, count--) {
        json_t *object =
            frame_to_json(pool, site->frame_count ? site->frames : &(AscFrame){"", "", "", 0, 0});
        put_text(pool, object, "core", site->core);
        put_text(pool, object, "pipe", site->pipe);
        put_text(pool, object, "access", site->access);
        put_text(pool, object, "remark", site->remark);
        if (site->slice)
            json_object_set_new(object, "slice", json_integer((json_int_t)site->slice));
        if (site->frame_count > 1)
            json_object_set_new(object, "callers", json_array());
        for (size_t i = 1; i < site->frame_count; i++)
            json_array_append_new(json_object_get(object, "callers"),
                                  frame_to_json(pool, &site->frames[i]));
        json_array_append_new(array, object);
    }
    return array;
}

static const AscSite *sites_from_json(Pool *pool, const json_t *array, size_t *count)
{
    AscSite *sites = NEW_ARRAY(pool, AscSite, *count = json_array_size(array));
    for (size_t i = 0; i < *count; i++) {
        const json_t *object = json_array_get(array, i),
                     *callers = json_object_get(object, "callers");
        size_t depth = 1 + json_array_size(callers);
        AscFrame *frames = NEW_ARRAY(pool, AscFrame, depth);
        for (size_t j = 0; j < depth; j++)
            frames[j] = frame_from_json(pool, j ? json_array_get(callers, j - 1) : object);
        sites[i] = (AscSite){frames,
                             depth,
                             json_member_text(pool, object, "core"),
                             json_member_text(pool, object, "pipe"),
                             json_member_text(pool, object, "access"),
                             json_member_text(pool, object, "remark"),
                             json_member_number(object, "slice")};
    }
    return sites;
}

static json_t *finding_to_json(Pool *pool, const AscFinding *f)
{
    json_t *object = json_pack("{ss ss so sI sI}", "rule", f->rule, "severity",
                               severity_name(f->severity), "message", json_text(pool, f->message),
                               "count", (json_int_t)f->count, "cores", (json_int_t)f->cores);
    put_text(pool, object, "hazard", f->hazard);
    put_text(pool, object, "memory", f->memory);
    put_text(pool, object, "buffer", f->buffer);
    json_object_set_new(object, "advice", json_text(pool, f->advice));
    put_text(pool, object, "detail", f->detail);
    if (f->witness)
        json_object_set_new(object, "witness",
                            json_pack("{so sI}", "text", json_text(pool, f->witness), "changed",
                                      (json_int_t)f->witness_changes));
    json_object_set_new(object, "sites", sites_to_json(pool, f->sites, f->site_count));
    json_object_set_new(object, "primary", json_integer((json_int_t)f->primary));
    if (f->between_count > 0)
        json_object_set_new(object, "between", sites_to_json(pool, f->between, f->between_count));
    return object;
}

static AscFinding finding_from_json(Pool *pool, const json_t *object)
{
    AscFinding f = {
        .rule = json_member_text(pool, object, "rule"),
        .severity = (AscSeverity)member_word(object, "severity", "note warning", ASC_ERROR),
        .message = json_member_text(pool, object, "message"),
        .advice = json_member_text(pool, object, "advice"),
        .hazard = json_member_text(pool, object, "hazard"),
        .memory = json_member_text(pool, object, "memory"),
        .buffer = json_member_text(pool, object, "buffer"),
        .detail = json_member_text(pool, object, "detail"),
        .count = json_member_number(object, "count"),
        .cores = (uint32_t)json_member_number(object, "cores"),
    };
    const json_t *witness = json_object_get(object, "witness");
    f.witness = witness ? json_member_text(pool, witness, "text") : NULL;
    f.witness_changes = json_member_number(witness, "changed");
    f.sites = sites_from_json(pool, json_object_get(object, "sites"), &f.site_count);
    f.between = sites_from_json(pool, json_object_get(object, "between"), &f.between_count);
    f.primary = json_member_number(object, "primary") < f.site_count
                    ? json_member_number(object, "primary")
                    : 0;
    return f;
}

static json_t *launch_to_json(Pool *pool, const AscResult *r)
{
    json_t *busy = json_object(), *cores = json_object();
    for (CoreKind kind = CORE_KINDS; kind-- > 0;) {
        json_t *pipes = json_object();
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            if (r->busy_us[kind][pipe] > 0)
                json_object_set_new(pipes, pipe_name(pipe), json_real(r->busy_us[kind][pipe]));
        json_object_set_new(busy, core_kind_name(kind), pipes);
        json_object_set_new(cores, core_kind_name(kind), json_integer(r->cores[kind]));
    }
    int length;
    const char *ending = word_at(ENDING_WORDS, r->ending, &length);
    json_t *object = json_pack(
        "{so ss sI sI sI sf so so ss# so}", "kernel", json_text(pool, r->kernel), "chip", r->chip,
        "blocks", (json_int_t)r->blocks, "instructions", (json_int_t)r->instructions, "cycles",
        (json_int_t)r->cycles, "time_us", r->time_us, "busy_us", busy, "cores", cores, "ending",
        ending, length, "unexecuted_sync", sites_to_json(pool, r->unexecuted, r->unexecuted_count));
    put_text(pool, object, "reason", r->reason);
    performance_to_json(pool, r, object);
    return object;
}

json_t *result_to_json(Pool *pool, const AscResult *result)
{
    json_t *object = launch_to_json(pool, result), *findings = json_array();
    for (size_t i = 0; i < result->finding_count; i++)
        json_array_append_new(findings, finding_to_json(pool, &result->findings[i]));
    json_object_set_new(object, "findings", findings);
    return object;
}

AscResult result_from_json(Pool *pool, const json_t *object)
{
    const json_t *array = json_object_get(object, "findings");
    AscFinding *findings = NEW_ARRAY(pool, AscFinding, json_array_size(array));
    AscResult r = {
        .kernel = json_member_text(pool, object, "kernel"),
        .chip = json_member_text(pool, object, "chip"),
        .blocks = (uint32_t)json_member_number(object, "blocks"),
        .ending = (AscEnding)member_word(object, "ending", ENDING_WORDS, ASC_INCOMPLETE),
        .reason = json_member_text(pool, object, "reason"),
        .instructions = json_member_number(object, "instructions"),
        .cycles = json_member_number(object, "cycles"),
        .time_us = json_number_value(json_object_get(object, "time_us")),
        .findings = findings,
        .finding_count = json_array_size(array),
    };
    for (size_t i = 0; i < r.finding_count; i++)
        findings[i] = finding_from_json(pool, json_array_get(array, i));
    for (CoreKind kind = 0; kind < CORE_KINDS; kind++) {
        const json_t *pipes =
            json_object_get(json_object_get(object, "busy_us"), core_kind_name(kind));
        r.cores[kind] =
            (uint32_t)json_member_number(json_object_get(object, "cores"), core_kind_name(kind));
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            r.busy_us[kind][pipe] = json_number_value(json_object_get(pipes, pipe_name(pipe)));
    }
    r.unexecuted =
        sites_from_json(pool, json_object_get(object, "unexecuted_sync"), &r.unexecuted_count);
    performance_from_json(pool, object, &r);
    return r;
}

json_t *report_to_json(const Report *report)
{
    Pool *pool = report->pool;
    json_t *launches = json_array(), *findings = json_array(), *suppressed = json_array(),
           *reasons = json_array();
    vec_each (launch, &report->launches)
        json_array_append_new(launches, launch_to_json(pool, launch));
    vec_each (entry, &report->entries) {
        json_t *object = finding_to_json(pool, &entry->finding);
        json_object_set_new(object, "launch", json_integer((json_int_t)entry->launch));
        if (entry->suppressed) {
            put_text(pool, object, "reason", entry->suppressed);
            json_object_set_new(object, "in_source", json_boolean(entry->in_source));
        }
        json_array_append_new(entry->suppressed ? suppressed : findings, object);
    }
    vec_each (reason, &report->reasons)
        json_array_append_new(reasons, json_text(pool, *reason));
    return json_pack("{si ss si so so so so}", "schema", SCHEMA, "verdict", report_verdict(report),
                     "status", report_status(report), "reasons", reasons, "launches", launches,
                     "findings", findings, "suppressed", suppressed);
}

static void add_entries(Report *report, const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *object = json_array_get(array, i);
        const char *reason = json_member_text(report->pool, object, "reason");
        vec_push(report->pool, &report->entries,
                 (Entry){finding_from_json(report->pool, object),
                         json_member_number(object, "launch"),
                         *reason ? reason : NULL,
                         json_is_true(json_object_get(object, "in_source")),
                         {0}});
    }
}

Report *report_from_json(Pool *pool, const json_t *document)
{
    Report *report = report_new(pool, NULL);
    const json_t *launches = json_object_get(document, "launches"),
                 *reasons = json_object_get(document, "reasons");
    for (size_t i = 0; i < json_array_size(launches); i++)
        vec_push(pool, &report->launches, result_from_json(pool, json_array_get(launches, i)));
    for (size_t i = 0; i < json_array_size(reasons); i++)
        if (json_is_string(json_array_get(reasons, i)))
            report_add_reason(report, json_string_value(json_array_get(reasons, i)));
    add_entries(report, json_object_get(document, "findings"));
    add_entries(report, json_object_get(document, "suppressed"));
    return report;
}

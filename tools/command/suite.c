#include "tools/command/suite.h"

#include "base/file.h"
#include "base/util.h"
#include "tools/options.h"
#include "traces/json.h"

#include <inttypes.h>
#include <string.h>

enum { SCHEMA = 1, MAX_CASES = 100000 };

#define CASE_KEYS \
    "name file kernel chip blocks defines args outputs options sweep expect timeout comment"
#define STATUS_WORDS "clean errors bad-input incomplete program-failed"

/* One value of a swept name. A sweep over objects sets several names together. */
typedef struct {
    const char *name, *value;
    bool used; /* by the case being made */
} Variable;

typedef struct {
    Pool *pool;
    const char *where; /* for messages */
    const json_t *spec;
    Vec(Variable) variables;
    Vec(const json_t *) axes; /* the lists of the sweep */
    Strings axis_names;
    Cases cases;
} Expander;

static _Noreturn void bad(const Expander *e, const char *key, const char *wanted)
{
    fail(ASC_BAD_INPUT, "%s: \"%s\" must be %s", e->where, key, wanted);
}

static void check_keys(const Expander *e, const json_t *object, const char *known)
{
    const char *key;
    json_t *value;
    if (!json_is_object(object))
        fail(ASC_BAD_INPUT, "%s: expected an object with some of the keys: %s", e->where, known);
    json_object_foreach ((json_t *)object, key, value)
        if (word_index(known, key, strlen(key)) < 0)
            fail(ASC_BAD_INPUT, "%s: unknown key \"%s\"; there are: %s", e->where, key, known);
}

static const char *scalar_text(const Expander *e, const char *key, const json_t *value)
{
    if (json_is_integer(value))
        return format(e->pool, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return format(e->pool, "%.15g", json_real_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "1" : "0";
    if (!json_is_string(value))
        bad(e, key,
            json_is_array(value) ? "one value; lists of values go in \"sweep\""
                                 : "a string or a number");
    return json_string_value(value);
}

static const char *variable(const Expander *e, const char *name, size_t length)
{
    vec_each (v, &e->variables) {
        if (strlen(v->name) == length && memcmp(v->name, name, length) == 0) {
            v->used = true;
            return v->value;
        }
    }
    return NULL;
}

/* The value as text, with each ${NAME} replaced. */
static const char *expanded(const Expander *e, const char *key, const json_t *value)
{
    Text out = {.pool = e->pool};
    const char *text = scalar_text(e, key, value);
    for (const char *open; (open = strstr(text, "${"));) {
        size_t length = strcspn(open + 2, "}");
        const char *found = open[2 + length] ? variable(e, open + 2, length) : NULL;
        if (!found)
            fail(ASC_BAD_INPUT, "%s: \"%s\" uses ${%.*s}, which is not in \"sweep\"", e->where, key,
                 (int)length, open + 2);
        text_printf(&out, "%.*s%s", (int)(open - text), text, found);
        text = open + 3 + length;
    }
    text_puts(&out, text);
    return out.at;
}

static void add_list(const Expander *e, Case *c, const char *key)
{
    const json_t *value = json_object_get(e->spec, key);
    if (value && !json_is_array(value))
        strings_add(e->pool, &c->words, expanded(e, key, value));
    for (size_t i = 0; i < json_array_size(value); i++)
        strings_add(e->pool, &c->words, expanded(e, key, json_array_get(value, i)));
}

/* One string is split as a shell would. */
static void add_options(const Expander *e, Case *c)
{
    const json_t *value = json_object_get(e->spec, "options");
    if (json_is_string(value)) {
        Strings words = words_split(e->pool, expanded(e, "options", value));
        strings_append(e->pool, &c->words, &words);
    } else {
        add_list(e, c, "options");
    }
}

static void add_option(const Expander *e, Case *c, const char *key, const char *option)
{
    const json_t *value = json_object_get(e->spec, key);
    const char *text = value ? expanded(e, key, value) : variable(e, key, strlen(key));
    if (text)
        strings_add(e->pool, &c->words, option, text);
}

static void add_pairs(const Expander *e, Case *c, const char *key, const char *option)
{
    json_t *object = json_object_get(e->spec, key), *value;
    const char *name;
    if (object && !json_is_object(object))
        bad(e, key, "an object of names and values");
    json_object_foreach (object, name, value)
        strings_add(e->pool, &c->words, option,
                    format(e->pool, "%s=%s", name, expanded(e, name, value)));
}

static const char *member(const Expander *e, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return value ? expanded(e, key, value) : "";
}

static Wanted parse_wanted(const Expander *e, const json_t *value)
{
    if (!json_is_string(value))
        check_keys(e, value, "rule severity hazard memory buffer line");
    const json_t *line = json_object_get(value, "line");
    if (line && (json_number_value(line) < 1 || json_number_value(line) > UINT32_MAX))
        bad(e, "line", "a line number");
    Wanted w = {json_is_string(value) ? expanded(e, "expect", value) : member(e, value, "rule"),
                member(e, value, "severity"),
                member(e, value, "hazard"),
                member(e, value, "memory"),
                member(e, value, "buffer"),
                (uint32_t)json_number_value(line)};
    if (rule_named(w.rule, strlen(w.rule)) == RULE_COUNT)
        fail(ASC_BAD_INPUT, "%s: there is no rule \"%s\"; `ascsim explain` lists them", e->where,
             w.rule);
    if (*w.severity && word_index("note warning error", w.severity, strlen(w.severity)) < 0)
        bad(e, "severity", "error, warning or note");
    return w;
}

static void parse_expectation(const Expander *e, Case *c)
{
    const json_t *expect = json_object_get(e->spec, "expect");
    c->lists_findings = json_is_array(expect);
    for (size_t i = 0; i < json_array_size(expect); i++)
        vec_push(e->pool, &c->findings, parse_wanted(e, json_array_get(expect, i)));
    const char *word = !expect || c->lists_findings ? "clean"
                       : json_is_string(expect)     ? expanded(e, "expect", expect)
                                                    : "";
    int status = word_index(STATUS_WORDS, word, strlen(word));
    if (status < 0)
        bad(e, "expect", "a list of findings, or one of: " STATUS_WORDS);
    c->status = (ExitStatus)status;
}

static const char *title(const Expander *e, const char *name)
{
    Text text = {.pool = e->pool};
    text_puts(&text, name);
    vec_each (v, &e->variables)
        text_printf(&text, "%s%s=%s%s", v == e->variables.at ? " [" : " ", v->name, v->value,
                    v == vec_last(&e->variables) ? "]" : "");
    return text.at;
}

/* Otherwise the sweep would run one launch many times, and pass for many. */
static void check_all_used(const Expander *e)
{
    vec_each (v, &e->variables) {
        if (!v->used)
            fail(ASC_BAD_INPUT, "%s: \"%s\" is swept, but nothing uses ${%s}", e->where, v->name,
                 v->name);
        v->used = false;
    }
}

static void add_case(Expander *e)
{
    const json_t *name = json_object_get(e->spec, "name"),
                 *timeout = json_object_get(e->spec, "timeout");
    if (e->cases.len == MAX_CASES)
        fail(ASC_BAD_INPUT, "%s: a suite may have at most %d cases", e->where, MAX_CASES);
    if (timeout && json_number_value(timeout) <= 0)
        bad(e, "timeout", "a positive number of seconds");
    Case c = {.timeout = timeout ? json_number_value(timeout) : -1};
    add_list(e, &c, "file");
    if (c.words.len == 0)
        bad(e, "file", "given");
    c.group = c.words.at[0];
    add_option(e, &c, "kernel", "--kernel");
    add_option(e, &c, "chip", "--chip");
    add_option(e, &c, "blocks", "--blocks");
    add_pairs(e, &c, "defines", "-D");
    add_pairs(e, &c, "args", "--arg");
    add_pairs(e, &c, "outputs", "--expect");
    add_options(e, &c);
    parse_expectation(e, &c);

    c.name = title(e, name ? expanded(e, "name", name) : c.group);
    check_all_used(e);
    vec_push(e->pool, &e->cases, c);
}

static void sweep_from(Expander *e, size_t axis)
{
    if (axis == e->axes.len) {
        add_case(e);
        return;
    }
    size_t outer = e->variables.len;
    for (size_t i = 0; i < json_array_size(e->axes.at[axis]); i++) {
        json_t *choice = json_array_get(e->axes.at[axis], i), *value;
        const char *name = e->axis_names.at[axis];
        if (!json_is_object(choice))
            vec_push(e->pool, &e->variables, (Variable){name, scalar_text(e, name, choice), false});
        json_object_foreach (choice, name, value)
            vec_push(e->pool, &e->variables, (Variable){name, scalar_text(e, name, value), false});
        sweep_from(e, axis + 1);
        e->variables.len = outer;
    }
}

static void expand(Expander *e)
{
    enum { MAX_AXES = 32 };
    check_keys(e, e->spec, CASE_KEYS);
    json_t *sweep = json_object_get(e->spec, "sweep"), *values;
    const char *name;
    if (sweep && (!json_is_object(sweep) || json_object_size(sweep) > MAX_AXES))
        bad(e, "sweep", "an object of at most 32 names, each with a list of values");
    e->axes.len = e->axis_names.len = 0;
    json_object_foreach (sweep, name, values) {
        if (json_array_size(values) == 0)
            bad(e, name, "a list of at least one value");
        vec_push(e->pool, &e->axes, values);
        vec_push(e->pool, &e->axis_names, name);
    }
    sweep_from(e, 0);
}

Cases suite_read(Pool *pool, const char *path)
{
    const json_t *list = json_parse(pool, as_utf8(pool, file_read(pool, path)), path);
    Expander e = {.pool = pool, .where = path};
    if (json_is_object(list)) {
        check_keys(&e, list, "schema cases comment");
        const json_t *schema = json_object_get(list, "schema");
        if (schema && json_number_value(schema) != SCHEMA)
            bad(&e, "schema",
                json_is_number(schema) ? "1; a newer ascsim may read this suite" : "a number");
        list = json_object_get(list, "cases");
    }
    if (!json_is_array(list))
        fail(ASC_BAD_INPUT, "%s: a suite is a list of cases, or an object with one under \"cases\"",
             path);
    for (size_t i = 0; i < json_array_size(list); i++) {
        e.spec = json_array_get(list, i);
        e.where = format(pool, "%s: case %zu", path, i + 1);
        expand(&e);
    }
    return e.cases;
}

static bool field_matches(const char *wanted, const char *actual)
{
    return !*wanted || strcmp(wanted, actual) == 0;
}

static bool matches(const Wanted *w, const AscFinding *f)
{
    bool on_line = w->line == 0;
    for (size_t i = 0; i < f->site_count; i++)
        on_line |= site_frame(&f->sites[i]) && f->sites[i].frames->line == w->line;
    return on_line && field_matches(w->rule, f->rule) &&
           field_matches(w->severity, severity_name(f->severity)) &&
           field_matches(w->hazard, f->hazard) && field_matches(w->memory, f->memory) &&
           field_matches(w->buffer, f->buffer);
}

static const char *findings_mismatch(const Case *c, const Report *report)
{
    vec_each (w, &c->findings) {
        bool found = false;
        vec_each (entry, &report->entries)
            found |= !entry->suppressed && matches(w, &entry->finding);
        if (!found)
            return format(report->pool, "expected finding %td, %s, is missing",
                          w - c->findings.at + 1, w->rule);
    }
    vec_each (entry, &report->entries) {
        bool wanted = entry->suppressed || entry->finding.severity == ASC_NOTE;
        vec_each (w, &c->findings)
            wanted |= matches(w, &entry->finding);
        if (!wanted)
            return format(report->pool, "unexpected %s: %s [%s]",
                          severity_name(entry->finding.severity), entry->finding.message,
                          entry->finding.rule);
    }
    return NULL;
}

bool case_expects_error(const Case *c, const Report *report)
{
    vec_each (entry, &report->entries)
        vec_each (w, &c->findings)
            if (!entry->suppressed && entry->finding.severity == ASC_ERROR &&
                matches(w, &entry->finding))
                return true;
    return false;
}

const char *case_mismatch(const Case *c, ExitStatus status, const Report *report)
{
    if (c->lists_findings && (status == STATUS_CLEAN || status == STATUS_ERRORS))
        return findings_mismatch(c, report);
    if (!c->lists_findings && status == c->status)
        return NULL;
    int wanted_length, got_length;
    const char *wanted = word_at(STATUS_WORDS, c->status, &wanted_length),
               *got = word_at(STATUS_WORDS, status, &got_length);
    if (c->lists_findings)
        return format(report->pool, "expected a verdict, got %.*s", got_length, got);
    return format(report->pool, "expected %.*s, got %.*s", wanted_length, wanted, got_length, got);
}

/* A case runs in the suite's directory. */
static const char *anchored(Pool *pool, const char *path)
{
    return path_join(pool, path_resolved(pool, "."), path);
}

void add_case_options(Pool *pool, Strings *words, const Options *options)
{
    const char *python = options->python;
    if (python)
        strings_add(pool, words, "--python", strchr(python, '/') ? anchored(pool, python) : python);
    if (options->has_seed)
        strings_add(pool, words, "--seed", format(pool, "%" PRIu64, options->seed));
    vec_each (directory, &options->include_dirs)
        strings_add(pool, words, "-I", anchored(pool, *directory));
    vec_each (library, &options->libraries)
        strings_add(pool, words, "-l", *library);
    strings_append(pool, words, &options->forwarded);
}

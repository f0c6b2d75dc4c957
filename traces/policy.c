#include "traces/policy.h"

#include "base/file.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { SEVERITY_OFF = ASC_ERROR + 1 };

#define BLANKS " \t"
#define MARKER "ascsim-ignore("

const char *severity_name(AscSeverity severity)
{
    return (const char *[]){"note", "warning", "error"}[severity];
}

void policy_set_severity(Policy *policy, const char *setting)
{
    size_t length = strcspn(setting, "=");
    const char *level = setting + length + (setting[length] == '=');
    Rule rule = rule_named(setting, length);
    int index = word_index(SEVERITY_WORDS, level, strlen(level));
    if (rule == RULE_COUNT)
        fail(ASC_BAD_INPUT, "--severity %s: there is no such rule; `ascsim explain` lists them",
             setting);
    if (index < 0)
        fail(ASC_BAD_INPUT, "--severity %s: after the = comes one of: " SEVERITY_WORDS, setting);
    policy->severity[rule] = (uint8_t)(index + 1);
}

/* Takes a :LINE off the end, also as a finding prints it, with a colon after. Returns 0 if none. */
static uint32_t cut_line_number(char *place, const char *where)
{
    if (ends_with(place, ":"))
        place[strlen(place) - 1] = '\0';
    char *colon = strrchr(place, ':'), *end;
    if (!colon || colon[1] < '0' || colon[1] > '9')
        return 0;
    unsigned long long number = strtoull(colon + 1, &end, 10);
    if (*end || number == 0 || number > UINT32_MAX)
        fail(ASC_BAD_INPUT, "%s: %s is not a line number", where, colon + 1);
    *colon = '\0';
    return (uint32_t)number;
}

/* A word, of which any part may be in double quotes. Returns what follows it and its blanks. */
static const char *read_word(Text *word, const char *line)
{
    for (bool quoted = false; *line && (quoted || !blanks_length(line)); line++) {
        if (*line == '"')
            quoted = !quoted;
        else
            text_append(word, line, 1);
    }
    return line + blanks_length(line);
}

/* RULE FILE[:LINE] REASON */
static Suppression parse_suppression(Pool *pool, const char *line, const char *where)
{
    Text name = {.pool = pool}, place = {.pool = pool};
    line = read_word(&place, read_word(&name, line));
    Rule rule = rule_named(text_string(&name), name.len);
    if (rule == RULE_COUNT)
        fail(ASC_BAD_INPUT, "%s: there is no rule '%s'; `ascsim explain` lists them", where,
             text_string(&name));
    const char *reason = trimmed(pool, line, strlen(line));
    if (!place.len || !*reason)
        fail(ASC_BAD_INPUT, "%s: a suppression is a rule, a FILE or FILE:LINE, and a reason",
             where);
    uint32_t number = cut_line_number(place.at, where);
    return (Suppression){rule, place.at + (starts_with(place.at, "./") ? 2 : 0), number, reason};
}

void policy_read_suppressions(Policy *policy, Pool *pool, const char *path)
{
    Strings lines = split_lines(pool, file_read(pool, path), path);
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = lines.at[i] + blanks_length(lines.at[i]);
        if (*line && *line != '#')
            vec_push(pool, &policy->suppressions,
                     parse_suppression(pool, line, format(pool, "%s:%zu", path, i + 1)));
    }
}

/* A pattern may leave out leading directories. */
static bool file_matches(const char *pattern, const char *file)
{
    for (const char *tail = file; tail; tail = (tail = strchr(tail, '/')) ? tail + 1 : NULL)
        if (fnmatch(pattern, tail, 0) == 0)
            return true;
    return false;
}

/* The full path is tried too, since how a file was named depends on where ascsim ran. */
static const char *reason_in_file(const Policy *policy, Pool *pool, Rule rule,
                                  const AscFrame *frame)
{
    vec_each (s, &policy->suppressions)
        if (s->rule == rule && (!s->line || s->line == frame->line) &&
            (file_matches(s->file, frame->file) ||
             file_matches(s->file, path_resolved(pool, frame->file))))
            return s->reason;
    return NULL;
}

static bool names_rule(const char *list, const char *end, Rule rule)
{
    for (size_t length; (list += strspn(list, BLANKS ",")) < end; list += length)
        if (rule_named(list, length = strcspn(list, BLANKS ",)")) == rule)
            return true;
    return false;
}

/* ascsim-ignore(RULE, RULE): REASON. Returns "" if it names the rule but gives no reason. */
static const char *reason_in_comment(Pool *pool, Rule rule, const char *text)
{
    for (const char *close; (text = strstr(text, MARKER)) && (close = strchr(text, ')'));
         text = close) {
        if (!names_rule(text + strlen(MARKER), close, rule))
            continue;
        const char *reason = close + 1 + strspn(close + 1, BLANKS ":"), *end = strstr(reason, "*/");
        return trimmed(pool, reason, end ? (size_t)(end - reason) : strlen(reason));
    }
    return NULL;
}

const char *policy_apply(const Policy *policy, Pool *pool, AscFinding *finding, bool *in_source)
{
    Rule rule = rule_named(finding->rule, strlen(finding->rule));
    int level = rule < RULE_COUNT ? policy->severity[rule] - 1 : -1;
    if (level == SEVERITY_OFF)
        return "switched off with --severity";
    if (level >= 0)
        finding->severity = (AscSeverity)level;
    if (policy->werror && finding->severity == ASC_WARNING)
        finding->severity = ASC_ERROR;

    bool lacks_reason = false;
    for (size_t i = 0; i < finding->site_count; i++) {
        for (size_t j = 0; j < finding->sites[i].frame_count; j++) {
            const AscFrame *frame = &finding->sites[i].frames[j];
            const char *comment = reason_in_comment(pool, rule, frame->text);
            const char *reason =
                comment && *comment ? comment : reason_in_file(policy, pool, rule, frame);
            if (reason) {
                *in_source = reason == comment;
                return reason;
            }
            lacks_reason |= comment != NULL;
        }
    }
    if (lacks_reason)
        finding->detail =
            format(pool, "the ascsim-ignore comment gives no reason, so it does not count\n%s",
                   finding->detail);
    /* A finding may have no place, and then only the pattern * can name it. */
    return reason_in_file(policy, pool, rule, &(AscFrame){"", "", "", 0, 0});
}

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

static char *trimmed(Pool *pool, const char *text, size_t length)
{
    for (; length > 0 && strchr(BLANKS, *text); length--)
        text++;
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    return pool_copy(pool, text, length);
}

/* RULE FILE[:LINE] REASON, with the place in quotes if it holds a space. */
static Suppression parse_suppression(Pool *pool, const char *line, const char *where)
{
    size_t length = strcspn(line, BLANKS);
    Suppression suppression = {.rule = rule_named(line, length)};
    if (suppression.rule == RULE_COUNT)
        fail(ASC_BAD_INPUT, "%s: there is no rule '%.*s'; `ascsim explain` lists them", where,
             (int)length, line);
    line += length + strspn(line + length, BLANKS);
    bool quoted = *line == '"';
    length = strcspn(line += quoted, quoted ? "\"" : BLANKS);
    char *file = pool_copy(pool, line, length), *colon = strrchr(file, ':');
    if (colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")]) {
        unsigned long long number = strtoull(colon + 1, NULL, 10);
        if (number == 0 || number > UINT32_MAX)
            fail(ASC_BAD_INPUT, "%s: %s is not a line number", where, colon + 1);
        suppression.line = (uint32_t)number;
        *colon = '\0';
    }
    line += length + (line[length] != '\0');
    suppression.file = file;
    suppression.reason = trimmed(pool, line, strlen(line));
    if (!*file || !*suppression.reason)
        fail(ASC_BAD_INPUT, "%s: a suppression is a rule, a FILE or FILE:LINE, and a reason",
             where);
    return suppression;
}

void policy_read_suppressions(Policy *policy, Pool *pool, const char *path)
{
    Strings lines = split_lines(pool, file_read(pool, path), path);
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = lines.at[i] + strspn(lines.at[i], BLANKS);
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

static const char *reason_in_file(const Policy *policy, Rule rule, const AscFrame *frame)
{
    vec_each (s, &policy->suppressions)
        if (s->rule == rule && (!s->line || s->line == frame->line) &&
            file_matches(s->file, frame->file))
            return s->reason;
    return NULL;
}

/* ascsim-ignore(RULE, RULE): REASON. Returns "" if it names the rule but gives no reason. */
static const char *reason_in_comment(Pool *pool, Rule rule, const char *text)
{
    const char *at = strstr(text, MARKER), *close = at ? strchr(at, ')') : NULL;
    bool named = false;
    for (at = close ? at + strlen(MARKER) : NULL; at && at < close; at += strspn(at, BLANKS ",")) {
        size_t length = strcspn(at, BLANKS ",)");
        named |= rule_named(at, length) == rule;
        at += length;
    }
    if (!named)
        return NULL;
    const char *reason = close + 1 + strspn(close + 1, BLANKS ":"), *end = strstr(reason, "*/");
    return trimmed(pool, reason, end ? (size_t)(end - reason) : strlen(reason));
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
                comment && *comment ? comment : reason_in_file(policy, rule, frame);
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
    return NULL;
}

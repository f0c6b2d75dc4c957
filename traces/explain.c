#include "traces/explain.h"

#include "base/util.h"
#include "traces/policy.h"

#include <string.h>

enum { WIDTH = 100 };

#define EXPLAIN(rule, severity, ...) [RULE_##rule] = {ASC_##severity, __VA_ARGS__},
static const Explanation explanations[RULE_COUNT] = {
#include "traces/explanations.def"
};

const Explanation *explanation_of(Rule rule)
{
    return &explanations[rule];
}

static void print_paragraph(Text *out, const char *lead, const char *text)
{
    size_t column = strlen(lead);
    text_printf(out, "\n%s", lead);
    while (*text) {
        size_t length = strcspn(text, " ");
        if (column > 0)
            text_puts(out, column + 1 + length > WIDTH ? "\n" : " ");
        column = column == 0 || column + 1 + length > WIDTH ? length : column + 1 + length;
        text_append(out, text, length);
        text += length + (text[length] == ' ');
    }
    text_puts(out, "\n");
}

void print_example(Text *out, Rule rule, bool good, const char *indent)
{
    for (const char *line = explanations[rule].example; *line; line = strchr(line, '\n') + 1)
        if (*line != (good ? '-' : '+'))
            text_printf(out, "%s%.*s\n", indent, (int)strcspn(line + 1, "\n"), line + 1);
}

void print_explanation(Text *out, Rule rule)
{
    const Explanation *e = &explanations[rule];
    text_printf(out, "%s (%s): %s\n", rule_name(rule), severity_name(e->severity), e->title);
    print_paragraph(out, "", e->meaning);
    print_paragraph(out, "Basis:", e->basis);
    text_puts(out, "\nBad:\n");
    print_example(out, rule, false, "    ");
    text_puts(out, "\nGood:\n");
    print_example(out, rule, true, "    ");
}

void print_rule_list(Text *out)
{
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        text_printf(out, "%-19s %s\n", rule_name(rule), explanations[rule].title);
}

void print_rules_page(Text *out)
{
    text_puts(out, "# Rules\n\n"
                   "`ascsim explain RULE` prints each of these, and `make docs` writes this page "
                   "from the same text.\n"
                   "The examples are [assembly](assembly.md): `-` marks a line of the bad kernel "
                   "only, `+` one of the good.\n"
                   "[checking.md](checking.md) gives the model of order behind them.\n\n"
                   "| Rule | Usually | |\n|---|---|---|\n");
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        text_printf(out, "| [`%s`](#%s) | %s | %s |\n", rule_name(rule), rule_name(rule),
                    severity_name(explanations[rule].severity), explanations[rule].title);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        text_printf(out, "\n## %s\n", rule_name(rule));
        print_paragraph(out, "", explanations[rule].meaning);
        print_paragraph(out, "**Basis:**", explanations[rule].basis);
        text_printf(out, "\n```diff\n%s```\n", explanations[rule].example);
    }
}

/* explain.h - what each rule means, what it rests on, and the smallest kernel that breaks it. */
#ifndef ASCSIM_TRACES_EXPLAIN_H
#define ASCSIM_TRACES_EXPLAIN_H

#include "base/text.h"
#include "sim/ascsim.h"
#include "sim/rules.h"

typedef struct {
    AscSeverity severity; /* of the example */
    const char *title, *meaning, *basis;
    /* Assembly. A line that starts with - is in the bad kernel only, one with + in the good. */
    const char *example;
} Explanation;

const Explanation *explanation_of(Rule rule);

void print_example(Text *out, Rule rule, bool good, const char *indent);
void print_explanation(Text *out, Rule rule);
void print_rule_list(Text *out);

/* Every rule, as a page of the manual. */
void print_rules_page(Text *out);

#endif

#include "sim/rules.h"

#include <string.h>

#define AS_NAME(id, name) name,
static const char *const names[] = {RULES(AS_NAME)};

const char *rule_name(Rule rule)
{
    return names[rule];
}

Rule rule_named(const char *name, size_t length)
{
    Rule rule = 0;
    while (rule < RULE_COUNT &&
           (strlen(names[rule]) != length || memcmp(names[rule], name, length) != 0))
        rule++;
    return rule;
}

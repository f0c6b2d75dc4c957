/* The examples that `ascsim explain` prints do what it says. */
#include "tests/support/user.h"
#include "traces/explain.h"
#include "traces/policy.h"

#define LEAD "Run the example with "

/* The options that the rule's own text asks for. */
static const char *options_for(Rule rule)
{
    const char *options = strstr(explanation_of(rule)->meaning, LEAD);
    if (!options)
        return "";
    options += strlen(LEAD);
    return pool_copy(pool, options, (size_t)(strrchr(options, '.') - options));
}

static const json_t *run_example(Rule rule, bool good, int status)
{
    Text source = {.pool = pool};
    print_example(&source, rule, good, "");
    scratch_file("example.s", text_string(&source));
    return json_of(
        must(status, "ascsim run example.s --json - %s # %s", options_for(rule), rule_name(rule))
            .out);
}

TEST(the_bad_example_breaks_its_rule_and_no_other)
{
    AscSeverity severity = explanation_of(_i)->severity;
    const json_t *report = run_example(_i, false, severity == ASC_ERROR);
    size_t count = json_array_size(json_object_get(report, "findings"));
    ck_assert_msg(count > 0, "the example of %s has no finding", rule_name(_i));
    for (size_t i = 0; i < count; i++) {
        assert_json(report, format(pool, "findings.%zu.rule", i), rule_name(_i));
        assert_json(report, format(pool, "findings.%zu.severity", i), severity_name(severity));
    }
}

TEST(the_good_example_has_no_finding)
{
    assert_json(run_example(_i, true, 0), "findings", "[]");
}

TEST(each_rule_is_listed_and_explained)
{
    assert_contains(must(0, "ascsim explain").out, format(pool, "%s ", rule_name(_i)));
    const char *text = must(0, "ascsim explain %s", rule_name(_i)).out;
    assert_contains(text, explanation_of(_i)->title);
    assert_contains(text, "\nBasis: ");
    ck_assert_uint_le(strlen(explanation_of(_i)->meaning), 1024); /* GitHub's limit in SARIF */
}

TEST(an_unknown_rule_is_bad_usage)
{
    assert_contains(must(2, "ascsim explain races").err, "there is no rule 'races'");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, the_bad_example_breaks_its_rule_and_no_other, 0, RULE_COUNT);
    tcase_add_loop_test(cases, the_good_example_has_no_finding, 0, RULE_COUNT);
    tcase_add_loop_test(cases, each_rule_is_listed_and_explained, 0, RULE_COUNT);
    tcase_add_test(cases, an_unknown_rule_is_bad_usage);
}

#include "traces/junit.h"

#include "traces/print.h"
#include "traces/xml.h"

static void print_attribute(Text *out, const char *name, const char *value)
{
    text_printf(out, " %s=\"", name);
    xml_put_lines(out, value);
    text_puts(out, "\"");
}

static void print_case(Text *out, const TestCase *c)
{
    const char *element = (const char *[]){"system-out", "failure", "error"}[c->outcome];
    text_puts(out, "    <testcase");
    print_attribute(out, "classname", c->group);
    print_attribute(out, "name", c->name);
    text_printf(out, " time=\"%.3f\">\n", c->seconds);
    if (c->outcome != CASE_PASSED || *c->output) {
        text_printf(out, "      <%s", element);
        if (c->outcome != CASE_PASSED) {
            print_attribute(out, "type", c->type);
            print_attribute(out, "message", c->message);
        }
        text_puts(out, ">");
        xml_put_lines(out, c->output);
        text_printf(out, "</%s>\n", element);
    }
    text_puts(out, "    </testcase>\n");
}

void print_junit(Text *out, const char *suite, const TestCases *cases, size_t suppressed)
{
    size_t counts[CASE_NO_VERDICT + 1] = {0};
    double seconds = 0;
    vec_each (c, cases) {
        counts[c->outcome]++;
        seconds += c->seconds;
    }
    const char *totals = format(out->pool, "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                                cases->len, counts[CASE_FAILED], counts[CASE_NO_VERDICT]);
    text_printf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s time=\"%.3f\">\n  <testsuite",
        totals, seconds);
    print_attribute(out, "name", suite);
    text_printf(out, " %s skipped=\"0\" time=\"%.3f\">\n", totals, seconds);
    text_printf(out, "    <properties><property name=\"suppressed\" value=\"%zu\"/></properties>\n",
                suppressed);
    vec_each (c, cases)
        print_case(out, c);
    text_puts(out, "  </testsuite>\n</testsuites>\n");
}

static TestCase launch_case(const Report *report, size_t launch, const char *input)
{
    const AscResult *result = &report->launches.at[launch];
    TestCase c = {.group = input,
                  .name = format(report->pool, "%s (launch %zu)", result->kernel, launch)};
    Text output = {.pool = report->pool};
    vec_each (entry, &report->entries) {
        if (entry->suppressed || !entry_seen_in(entry, launch))
            continue;
        print_finding(&output, &entry->finding, false);
        if (entry->finding.severity == ASC_ERROR && c.outcome == CASE_PASSED) {
            c.outcome = CASE_FAILED;
            c.type = entry->finding.rule;
            c.message = entry->finding.message;
        }
    }
    if (c.outcome == CASE_PASSED && result->ending != ASC_FINISHED) {
        c.outcome = CASE_NO_VERDICT;
        c.type = "incomplete";
        c.message = *result->reason ? result->reason : "the launch did not finish";
    }
    c.output = text_string(&output);
    return c;
}

TestCases report_test_cases(const Report *report, const char *input)
{
    TestCases cases = {0};
    bool all_passed = true;
    for (size_t launch = 0; launch < report->launches.len; launch++) {
        vec_push(report->pool, &cases, launch_case(report, launch, input));
        all_passed &= vec_last(&cases)->outcome == CASE_PASSED;
    }
    ExitStatus status = report_status(report);
    if (all_passed && status != STATUS_CLEAN) {
        Text verdict = {.pool = report->pool};
        print_verdict(&verdict, report, false);
        bool failed = status == STATUS_PROGRAM_FAILED;
        vec_push(report->pool, &cases,
                 (TestCase){input, "run", 0, failed ? CASE_FAILED : CASE_NO_VERDICT,
                            failed ? "program" : "incomplete",
                            failed ? "the program failed" : "there is no verdict", verdict.at});
    }
    return cases;
}

#include "tools/reports.h"

#include "base/file.h"
#include "tools/terminal.h"
#include "tools/timelines.h"
#include "traces/print.h"
#include "traces/sarif.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void write_output(const char *path, Bytes content)
{
    if (strcmp(path, "-") != 0)
        file_write(path, content);
    else if (fwrite(content.at, 1, content.len, stdout) != content.len || fflush(stdout) != 0)
        fail(ASC_BAD_INPUT, "cannot write to standard output: %s", strerror(errno));
}

void write_reports(const Options *options, const Report *report, json_t *document,
                   const TestCases *cases)
{
    const char *input = input_name(options);
    Text json = {.pool = report->pool}, sarif = json, junit = json;
    if (options->json) {
        json_print(&json, document, true);
        write_output(options->json, text_bytes(&json));
    }
    if (options->sarif) {
        print_sarif(&sarif, report, input);
        write_output(options->sarif, text_bytes(&sarif));
    }
    if (options->junit) {
        print_junit(&junit, input, cases, report_tally(report).suppressed);
        write_output(options->junit, text_bytes(&junit));
    }
}

void conclude_run(const Options *options, const Report *report, const Strings *recordings)
{
    timelines_write(options, report, recordings);
    Text verdict = {.pool = report->pool};
    print_verdict(&verdict, report, use_colour());
    say(&verdict);
    TestCases cases =
        options->junit ? report_test_cases(report, input_name(options)) : (TestCases){0};
    write_reports(options, report, options->json ? report_to_json(report) : NULL, &cases);
}

/* suite.c - the files that describe tests: a suite, suppressions, and an operator's ST cases. */
#include "tools/command/suite.h"
#include "base/file.h"
#include "base/json.h"
#include "tools/command/cases.h"
#include "tools/fuzz/fuzz.h"

#include <string.h>

enum { MOST_CASES = 8 };

static const char operator_definition[] =
    "{\"inputs\": [{\"name\": \"x\"}, {\"name\": \"y\", \"option\": 1},"
    "              {\"name\": \"list\", \"option\": 3}],"
    " \"outputs\": [{\"name\": \"z\"}],"
    " \"attributes\": [{\"name\": \"alpha\", \"type\": \"float\"},"
    "                  {\"name\": \"n\", \"type\": \"int\"}, {\"name\": \"b\", \"type\": \"bool\"},"
    "                  {\"name\": \"s\", \"type\": \"string\"},"
    "                  {\"name\": \"l\", \"type\": \"list_int\"},"
    "                  {\"name\": \"ll\", \"type\": \"list_list_int\"}]}";

static void read_suite(Pool *pool, Bytes input)
{
    (void)input;
    Cases cases = suite_read(pool, "input");
    for (size_t i = 0; i < MIN(cases.len, MOST_CASES); i++) {
        case_mismatch(&cases.at[i], STATUS_ERRORS, report_new(pool, NULL));
        options_parse(pool, &cases.at[i].words, FOR_RUN, "ascsim run");
    }
}

/* The input is also the line that a finding is on, which may hold an ascsim-ignore comment. */
static void apply_policy(Pool *pool, const Policy *policy, Bytes line)
{
    AscFrame frame = {"kernels/add.asc", "Add", (const char *)line.at, 12, 1};
    AscSite site = {.frames = &frame, .frame_count = 1};
    AscFinding finding = {"race", ASC_ERROR, .detail = "", .sites = &site, .site_count = 1};
    policy_apply(policy, pool, &finding, &(bool){false});
}

static void read_suppressions(Pool *pool, Bytes input)
{
    Policy policy = {0};
    apply_policy(pool, &policy, input);
    policy_read_suppressions(&policy, pool, "input");
    apply_policy(pool, &policy, input);
}

static void read_st_cases(Pool *pool, Bytes input)
{
    (void)input;
    StCases cases = cases_read(pool, "input", NULL);
    Bytes text = {(const uint8_t *)operator_definition, strlen(operator_definition)};
    const json_t *definition = json_parse(pool, text, "definition");
    for (size_t i = 0; i < MIN(cases.len, MOST_CASES); i++)
        case_apply(&cases.at[i], call_new(pool, cases.at[i].type, definition), 0);
}

void fuzz(Pool *pool, Bytes input)
{
    sandbox_limit_memory(MIB(4)); /* sweeps and tensors are as large as the user says */
    file_write("input", input);
    attempt(read_suite, pool, input);
    attempt(read_suppressions, pool, input);
    attempt(read_st_cases, pool, input);
}

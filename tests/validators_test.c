/* SARIF and JUnit, as programs other than ours read them. */
#include "base/file.h"
#include "tests/support/user.h"

#define MULTITOOL "build/validators/node_modules/@microsoft/sarif-multitool-linux"
#define AWKWARD "a b&<\"é>#%[1]{0}"

/* This rule would fetch every address in the file. */
static const char offline[] =
    "<Properties><Properties Key=\"SARIF2006.UrisShouldBeReachable.Options\">"
    "<Property Key=\"RuleEnabled\" Value=\"Disabled\" Type=\"Driver.RuleEnabledState\"/>"
    "</Properties></Properties>";

static const struct {
    const char *name, *command;
    int status;
    const char *counts; /* of JUnit's tests, failures and errors */
} runs[] = {
    {"clean", "run examples/add.s", 0, "1 0 0"},
    {"warning", "run warning.s", 0, "1 0 0"},
    {"race", "run 'k/" AWKWARD ".s'", 1, "1 1 0"},
    {"deadlock", "run hang.s", 1, "1 1 0"},
    {"silenced", "run hang.s --severity deadlock=off", 3, "1 0 1"},
    {"mismatch", "run k/fine.s --expect x=u8[1]:255", 1, "1 1 0"},
    {"lacking", "run k/lacking.s", 3, "1 0 1"},
    {"suite", "test k/suite.json", 1, "6 2 2"},
    {"empty", "test k/suite.json --shard 9/9", 3, "0 0 0"},
};

/* Leaves NAME.sarif and NAME.xml for each of the runs. */
static void write_reports(void)
{
    must(0, "mkdir .git k");
    scratch_file("warning.s", WARNING_KERNEL);
    scratch_file("hang.s", ".code aiv\nwait_flag MTE2, V\n");
    scratch_file("k/fine.s", ".param x, u8[1]\n.code aiv\n");
    scratch_file("k/lacking.s", ".code aiv\nunsupported \"<a>]]>{0}\\x1b\\xff\\n[b](1)\"\n");
    scratch_file("k/" AWKWARD ".s", RACY_KERNEL
                 "\treport assertion, \"[x](9) {0} \\\\ &lt;\\x01\\xef\\xbf\\xbf\" ; 😀\033[0m\n");
    scratch_file(
        "k/suite.json",
        "[{\"file\": \"a b&<\\\"é>#%[1]{0}.s\", \"sweep\": {\"blocks\": [1, 2]}},"
        " {\"file\": \"fine.s\", \"name\": \"<&'\\\"\\u0001\\n\"}, {\"file\": \"lacking.s\"},"
        " {\"file\": \"absent.s\"}, {\"file\": \"../hang.s\", \"expect\": [\"deadlock\"]}]");
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        must(runs[i].status, "ascsim %s --sarif %s.sarif --junit - >%s.xml", runs[i].command,
             runs[i].name, runs[i].name);
}

/* Writes broken.sarif, with a change to the first result of race.sarif. */
static void break_sarif(const char *change)
{
    scratch_file("break.py", format(pool,
                                    "import json\nlog = json.load(open('race.sarif', 'rb'))\n"
                                    "result = log['runs'][0]['results'][0]\n%s\n"
                                    "json.dump(log, open('broken.sarif', 'w'))\n",
                                    change));
    must(0, "/usr/bin/python3 break.py");
}

static const char *each_sarif(const char *before)
{
    Text words = {.pool = pool};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        text_printf(&words, " %s%s.sarif", before, runs[i].name);
    return words.at;
}

TEST(sarif_meets_the_schema)
{
    write_reports();
    const char *schema = path_resolved(pool, MULTITOOL "/sarif-2.1.0.json");
    must(0, "/usr/bin/python3 -m jsonschema %s '%s'", each_sarif("-i "), schema);
    break_sarif("result['level'] = 'fatal'");
    assert_contains(must(1, "/usr/bin/python3 -m jsonschema -i broken.sarif '%s'", schema).err,
                    "'fatal' is not one of");
}

/* It exits with 0 whatever it finds. */
static const char *multitool(const char *files)
{
    scratch_file("offline.xml", offline);
    const char *said = must(0,
                            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 '%s' validate %s --rule-kind "
                            "'Sarif;Gh' -c offline.xml",
                            path_resolved(pool, MULTITOOL "/Sarif.Multitool"), files)
                           .out;
    assert_contains(said, "Analysis completed successfully");
    return said;
}

TEST(sarif_meets_the_rules_of_github)
{
    write_reports();
    const char *said = multitool(each_sarif(""));
    assert_contains(said, format(pool, "%zu files scanned", COUNT_OF(runs)));
    Strings lines = split_lines(pool, (Bytes){(const uint8_t *)said, strlen(said)}, "");
    vec_each (line, &lines) /* ascsim has no home page to give as informationUri */
        ck_assert_msg(!strstr(*line, ".sarif(") || strstr(*line, "warning SARIF2005"), "%.900s",
                      *line);
    break_sarif("del result['locations']");
    assert_contains(multitool("broken.sarif"), "error GH");
}

#define RESULT "runs.0.results.0."
#define PLACE "locations.0.physicalLocation."
#define AWKWARD_URI "k/a%20b%26%3C%22%C3%A9%3E%23%25%5B1%5D%7B0%7D.s"

TEST(sarif_places_a_finding_from_the_root_of_the_repository)
{
    write_reports();
    const json_t *log = json_of(must(1, "cd k && ascsim run '%s.s' --sarif -", AWKWARD).out);
    assert_json(log, RESULT "ruleId", "race");
    assert_json(log, RESULT PLACE "artifactLocation.uri", AWKWARD_URI);
    assert_json(log, RESULT PLACE "region",
                "{\"startLine\":5,\"startColumn\":5,\"endLine\":5,\"endColumn\":18}");
    assert_json(log, RESULT "relatedLocations.0.physicalLocation.region.startLine", "4");
    assert_contains(json_at(log, "runs.0.results.1.message.text"), "\\[x\\](9) {{0}}");

    /* Two cases have the same two findings, and the deadlock was expected. */
    log = json_of(scratch_text("suite.sarif"));
    assert_json(log, "runs.0.results.#", "2");
    assert_json(log, RESULT PLACE "artifactLocation.uri", AWKWARD_URI);
    assert_json(log, "runs.0.invocations.0.executionSuccessful", "false");
    assert_json(json_of(scratch_text("mismatch.sarif")), RESULT PLACE "artifactLocation.uri",
                "k/fine.s");
}

TEST(an_alert_keeps_its_fingerprint_when_its_line_moves)
{
    scratch_file("k.s", RACY_KERNEL);
    const json_t *before = json_of(must(1, "ascsim run k.s --sarif -").out);
    scratch_file("k.s", "; a new line\n" RACY_KERNEL);
    const json_t *after = json_of(must(1, "ascsim run k.s --sarif -").out);
    assert_json(after, RESULT PLACE "region.startLine", "6");
    assert_contains(json_at(before, RESULT "partialFingerprints"), "primaryLocationLineHash");
    assert_json(after, RESULT "partialFingerprints", json_at(before, RESULT "partialFingerprints"));
}

/* Prints the counts, having checked the stated ones against the cases. */
static const char junit_reader[] =
    "import sys\nfrom junitparser import Error, Failure, JUnitXml\n"
    "suite, = JUnitXml.fromfile(sys.argv[1])\n"
    "results = [type(result) for case in suite for result in case.result]\n"
    "counts = len(list(suite)), results.count(Failure), results.count(Error)\n"
    "assert counts == (suite.tests, suite.failures, suite.errors)\n"
    "print(*counts, ascii(suite.name))\n";

TEST(junit_is_read_by_junitparser)
{
    write_reports();
    scratch_file("read.py", junit_reader);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const char *read = must(0, "/usr/bin/python3 read.py %s.xml", runs[i].name).out;
        ck_assert_msg(starts_with(read, runs[i].counts), "%s: %s", runs[i].name, read);
    }
    assert_contains(must(0, "/usr/bin/python3 read.py race.xml").out,
                    "'k/a b&<\"\\xe9>#%[1]{0}.s'");
    must(0, "/usr/bin/python3 -m junitparser verify warning.xml");
    ck_assert_str_eq(must(1, "/usr/bin/python3 -m junitparser verify suite.xml").err, "");
    assert_contains(
        must(1, "sed 's/&amp;/\\&/' race.xml >broken.xml; /usr/bin/python3 read.py broken.xml").err,
        "Error");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, sarif_meets_the_schema);
    tcase_add_test(cases, sarif_meets_the_rules_of_github);
    tcase_add_test(cases, sarif_places_a_finding_from_the_root_of_the_repository);
    tcase_add_test(cases, an_alert_keeps_its_fingerprint_when_its_line_moves);
    tcase_add_test(cases, junit_is_read_by_junitparser);
}

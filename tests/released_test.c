/* Files that users may have stored, in each released format. They are never rewritten. */
#include "base/file.h"
#include "tests/support/user.h"
#include "tools/view/trace.h"

static const char *const formats[] = {"tests/released/1"};

TEST(its_suite_runs_its_kernels_with_its_suppressions)
{
    Run run = must(0, "ascsim test %s/suite.json", formats[_i]);
    assert_contains(run.err, "1 finding suppressed");
    assert_contains(run.err, "7 passed");
}

TEST(its_trace_opens_whole)
{
    const char *path = path_join(pool, formats[_i], "trace.json");
    const json_t *events =
        json_object_get(json_of((const char *)file_read(pool, path).at), "traceEvents");
    size_t slices = 0;
    for (size_t i = 0; i < json_array_size(events); i++)
        slices +=
            json_object_get(json_object_get(json_array_get(events, i), "args"), "kind") != NULL;
    Excerpt all = excerpt_parse(pool, NULL, NULL);
    const Trace *trace = trace_load(pool, path, &all, 0);
    ck_assert_uint_gt(slices, 0);
    ck_assert_uint_eq(trace->slices.len, slices);
    ck_assert_uint_eq(trace->cores.len, 2);
    ck_assert_uint_eq(trace->findings.len, 1);
    ck_assert_str_eq(trace_text(trace, trace->findings.at->sides.at[1].slice->name),
                     "copy_ubuf_to_gm");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, its_suite_runs_its_kernels_with_its_suppressions, 0,
                        COUNT_OF(formats));
    tcase_add_loop_test(cases, its_trace_opens_whole, 0, COUNT_OF(formats));
}

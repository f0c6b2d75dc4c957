/* The commands that the READMEs show do what they say. Those of make are .ci/run's to run. */
#include "base/file.h"
#include "tests/support/user.h"

static const char *const readmes[] = {"README.md", "README.zh.md"};

static Strings fenced_lines(const char *path, const char *fence)
{
    Strings all = split_lines(pool, file_read(pool, path), path), fenced = {0};
    bool is_inside = false;
    vec_each (line, &all) {
        if (starts_with(*line, "```"))
            is_inside = strcmp(*line, fence) == 0;
        else if (is_inside)
            vec_push(pool, &fenced, *line);
    }
    return fenced;
}

static void link_build_directory(void)
{
    must(0, "ln -s '%s' build", path_resolved(pool, BUILD_DIR));
}

TEST(the_first_commands_succeed)
{
    link_build_directory();
    Strings lines = fenced_lines(readmes[_i], "```sh");
    size_t count = 0;
    vec_each (line, &lines) {
        if (starts_with(*line, "make"))
            continue;
        must(0, "%s", *line);
        count++;
    }
    ck_assert_uint_ge(count, 3);
}

/* Each line that is shown comes next, unless dots stand for what lies between. */
TEST(the_transcript_is_true)
{
    link_build_directory();
    Strings lines = fenced_lines(readmes[_i], "```console");
    ck_assert_uint_gt(lines.len, 0);
    const char *rest = "";
    bool may_skip = false;
    vec_each (line, &lines) {
        if (starts_with(*line, "$ ")) {
            ck_assert_msg(may_skip || !*rest, "%s leaves out: %.500s", readmes[_i], rest);
            rest = must(0, "(%s) 2>&1; true", *line + 2).out;
        } else if (strcmp(*line, "...") != 0) {
            const char *found = strstr(rest, format(pool, "%s\n", *line));
            ck_assert_msg(found && (may_skip || found == rest), "\"%s\" is not next in:\n%.2000s",
                          *line, rest);
            rest = found + strlen(*line) + 1;
        }
        may_skip = strcmp(*line, "...") == 0;
    }
}

TEST(every_link_leads_to_a_file)
{
    const char *text = (const char *)file_read(pool, readmes[_i]).at;
    for (const char *at = text; (at = strstr(at, "](")); at++) {
        const char *path = pool_copy(pool, at + 2, strcspn(at + 2, "#)"));
        ck_assert_msg(file_exists(path), "%s links to %s", readmes[_i], path);
    }
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, the_first_commands_succeed, 0, COUNT_OF(readmes));
    tcase_add_loop_test(cases, the_transcript_is_true, 0, COUNT_OF(readmes));
    tcase_add_loop_test(cases, every_link_leads_to_a_file, 0, COUNT_OF(readmes));
}

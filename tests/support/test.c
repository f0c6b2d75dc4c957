#include "tests/support/test.h"

#include "base/file.h"

#include <stdlib.h>

Pool *pool;
static const char *scratch;

typedef struct {
    void (*body)(int);
    int index;
} Call;

static void call_in_pool(void *context)
{
    const Call *call = context;
    pool = pool_new(NULL);
    scratch = NULL;
    call->body(call->index);
    pool_free(pool);
}

void run_guarded(void (*body)(int), int index)
{
    AscError error;
    if (guard(&error, call_in_pool, &(Call){body, index}) != ASC_OK)
        ck_abort_msg("%s", error.message);
}

const char *scratch_path(const char *name)
{
    if (!scratch)
        scratch = directory_temporary(pool);
    return path_join(pool, scratch, name);
}

const char *scratch_file(const char *name, const char *content)
{
    const char *path = scratch_path(name);
    file_write(path, (Bytes){(const uint8_t *)content, strlen(content)});
    return path;
}

Run run_program(const char *const *argv)
{
    Command command = {.stdout_path = scratch_path(".out"), .stderr_path = scratch_path(".err")};
    strings_extend(pool, &command.argv, argv);
    Outcome outcome = process_wait(process_start(pool, &command));
    return (Run){outcome.signal ? 128 + outcome.signal : outcome.status,
                 (const char *)file_read(pool, command.stdout_path).at,
                 (const char *)file_read(pool, command.stderr_path).at};
}

static void keep_cache_in_build_directory(void)
{
    Pool *scope = pool_new(NULL);
    setenv("ASCSIM_CACHE", path_join(scope, path_resolved(scope, BUILD_DIR), "cache"), true);
    pool_free(scope);
}

uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

int line_at(const char *text, const char *mark)
{
    ck_assert_ptr_nonnull(mark);
    int line = 1;
    for (; text < mark; text++)
        line += *text == '\n';
    return line;
}

int main(int argc, char **argv)
{
    (void)argc;
    keep_cache_in_build_directory();
    Suite *suite = suite_create(path_basename(argv[0]));
    TCase *cases = tcase_create("all");
    tcase_set_timeout(cases, 600); /* only to end a hang */
    test_cases(cases);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

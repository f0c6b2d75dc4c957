/* test.h - what every test program shares. Each tests/NAME_test.c is a program of its own, run from
 * the root of the source tree, and defines test_cases(). */
#ifndef ASCSIM_TESTS_TEST_H
#define ASCSIM_TESTS_TEST_H

#include "base/process.h"
#include "base/text.h"
#include "base/util.h"

#include <check.h>
#include <string.h>

void test_cases(TCase *cases);

/* Made before each test and freed after it. */
extern Pool *pool;

/* Like START_TEST, but a fail() in the library fails the test with its message. */
#define TEST(name)                    \
    static void name##_body(int _i);  \
    START_TEST(name)                  \
    {                                 \
        run_guarded(name##_body, _i); \
    }                                 \
    END_TEST                          \
    static void name##_body(int _i __attribute__((unused)))
void run_guarded(void (*body)(int), int index);

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "\"%s\" is not in:\n%.3000s", part, text)
#define assert_lacks(text, part) \
    ck_assert_msg(!strstr(text, part), "\"%s\" is in:\n%.3000s", part, text)

/* A path in a directory that is removed after the test; and a file written there. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *content);

typedef struct {
    int status; /* 128 + the signal, if one ended it */
    const char *out, *err;
} Run;

/* Runs a program, or the ascsim that was built along with the test. */
#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})
#define ASCSIM(...) RUN((BUILD_DIR "/ascsim"), __VA_ARGS__)
Run run_program(const char *const *argv);

#define assert_status(run, expected)                                                       \
    ck_assert_msg((run).status == (expected), "status %d, not %d:\n%.3000s", (run).status, \
                  expected, (run).err)

/* For the Ascend C programs that check their own values, and end by printing a count. */
#define assert_checks_pass(run)                          \
    do {                                                 \
        assert_status(run, 0);                           \
        assert_contains((run).out, " checks, 0 failed"); \
    } while (0)

/* A number from the environment, for a longer run than the usual. */
uint64_t setting(const char *name, uint64_t otherwise);

/* The number of the line that `mark` points into. */
int line_at(const char *text, const char *mark);

#endif

/* Pools, containers, text and files. */
#include "base/fifo.h"
#include "base/file.h"
#include "base/map.h"
#include "tests/support/user.h"

#include <signal.h>
#include <stdalign.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTES(literal) ((Bytes){(const uint8_t *)(literal), sizeof(literal) - 1})
#define REPLACED "\xef\xbf\xbd"

static const char *failure(AscStatus status, void (*body)(void *), const void *context)
{
    AscError error;
    ck_assert_int_eq(guard(&error, body, (void *)context), status);
    return pool_string(pool, error.message);
}

static char cleaned[8];

static void note_cleanup(void *letter)
{
    cleaned[strlen(cleaned)] = *(char *)letter;
}

TEST(a_pool_frees_newest_first_and_takes_its_children)
{
    Pool *outer = pool_new(NULL);
    pool_defer(outer, note_cleanup, "a");
    Pool *child = pool_new(outer), *early = pool_new(outer);
    pool_defer(outer, note_cleanup, "b");
    pool_defer(child, note_cleanup, "c");
    pool_defer(early, note_cleanup, "d");
    pool_free(early);
    ck_assert_str_eq(cleaned, "d");
    pool_free(outer);
    ck_assert_str_eq(cleaned, "dbca");
}

TEST(blocks_are_zeroed_and_aligned_and_survive_a_move)
{
    for (size_t size = 1; size < MIB(8); size *= 7) {
        uint8_t *block = pool_alloc(pool, size, 1), *sparse = pool_sparse(pool, size);
        ck_assert_uint_eq((uintptr_t)block % alignof(max_align_t), 0);
        ck_assert_int_eq(block[size - 1] | sparse[size - 1], 0);
        block[size - 1] = 42;
        block = pool_resize(pool, block, size, 3);
        ck_assert_int_eq(block[size - 1], 42);
    }
}

static void allocate_too_much(void *unused)
{
    (void)unused;
    pool_alloc(pool, SIZE_MAX / 8 + 2, 8);
}

static void pass_on(void *reached)
{
    AscError inner;
    guard(&inner, allocate_too_much, NULL);
    *(bool *)reached = true;
    fail_with(&inner);
}

TEST(a_size_that_overflows_fails_to_the_innermost_guard)
{
    bool reached = false;
    assert_contains(failure(ASC_LIMIT, pass_on, &reached), "out of memory");
    ck_assert(reached);
}

TEST(a_map_keeps_every_key_as_it_grows)
{
    enum { KEYS = 5000 };
    static const char zeros[20];
    Map map = {.pool = pool};
    ck_assert_ptr_null(map_find(&map, "", 0));
    for (uint32_t key = 1; key <= KEYS; key++)
        *map_slot(&map, &key, sizeof key) = 3 * key;
    for (size_t length = 0; length < sizeof zeros; length++) /* these differ only in length */
        ck_assert_uint_eq((*map_slot(&map, zeros, length))++, 0);
    ck_assert_uint_eq(map.len, KEYS + sizeof zeros);
    for (uint32_t key = 1; key <= 2 * KEYS; key++) {
        const uint64_t *value = map_find(&map, &key, sizeof key);
        ck_assert_uint_eq(value ? *value : 0, key <= KEYS ? 3 * key : 0);
    }
}

TEST(a_fifo_keeps_order_in_bounded_space)
{
    Fifo(unsigned) queue = {0};
    unsigned pushed = 0, popped = 0;
    for (uint64_t step = 0; step < 5000; step++) {
        if (pushed == popped || (pushed - popped < 20 && mix64(step) % 2)) {
            fifo_push(pool, &queue, pushed++);
        } else {
            ck_assert_uint_eq(*fifo_front(&queue), popped++);
            fifo_pop(&queue);
        }
        ck_assert_uint_eq(fifo_count(&queue), pushed - popped);
    }
    fifo_each (item, &queue)
        ck_assert_uint_eq(*item, popped++);
    ck_assert_uint_eq(popped, pushed);
    ck_assert_uint_lt(queue.cap, 100);
}

static const struct {
    const char *raw, *clean;
} cleanings[] = {
    {"plain 缓冲 é 😀", "plain 缓冲 é 😀"},
    {"a\tb\033[0m\x7f", "a b" REPLACED "[0m" REPLACED},
    {"\xc2\x9b", REPLACED REPLACED},                           /* a C1 control */
    {"\xc0\xaf", REPLACED REPLACED},                           /* overlong */
    {"\xed\xa0\x80", REPLACED REPLACED REPLACED},              /* a surrogate */
    {"\xef\xbf\xbf", REPLACED REPLACED REPLACED},              /* forbidden in XML */
    {"\xf4\x90\x80\x80", REPLACED REPLACED REPLACED REPLACED}, /* past U+10FFFF */
    {"cut \xe7\xbc", "cut " REPLACED REPLACED},
    {"\xff\xfeis no UTF-16", REPLACED REPLACED "is no UTF-16"},
    {"a\r\nb\rc\n\nd\n", "a\nb\nc\n\nd"},
};

TEST(text_is_cleaned_for_any_output)
{
    Text text = {.pool = pool};
    text_put_clean_lines(&text, cleanings[_i].raw);
    ck_assert_str_eq(text_string(&text), cleanings[_i].clean);
}

TEST(lines_read_the_same_however_they_were_saved)
{
    const Bytes files[] = {
        BYTES("é缓\n\n😀"),
        BYTES("é缓\r\r😀\r"),
        BYTES("\xef\xbb\xbfé缓\r\n\r\n😀\r\n"),
        BYTES("\xff\xfe\xe9\0\x13\x7f\n\0\n\0\x3d\xd8\0\xde"),
        BYTES("\xfe\xff\0\xe9\x7f\x13\0\n\0\n\xd8\x3d\xde\0"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Strings lines = split_lines(pool, files[i], "file");
        ck_assert_uint_eq(lines.len, 3);
        ck_assert_str_eq(lines.at[0], "é缓");
        ck_assert_str_eq(lines.at[1], "");
        ck_assert_str_eq(lines.at[2], "😀");
    }
}

TEST(words_and_paths_are_taken_apart)
{
    int length;
    ck_assert_int_eq(word_index("lt le eq", "le!", 2), 1);
    ck_assert_int_eq(word_index("lt le eq", "l", 1), -1);
    ck_assert_str_eq(word_at("lt le eq", 2, &length), "eq");
    ck_assert_ptr_null(word_at("lt le eq", 3, &length));
    ck_assert_str_eq(trimmed(pool, " \ta b  c", 7), "a b");
    ck_assert_str_eq(path_basename("a/b.s"), "b.s");
    ck_assert_str_eq(path_dirname(pool, "b.s"), ".");
    ck_assert_str_eq(path_dirname(pool, "/b.s"), "/");
    ck_assert_str_eq(path_join(pool, "/", "b.s"), "/b.s");
    ck_assert_str_eq(path_join(pool, "a", "/b.s"), "/b.s");
}

static void write_a_page(void *path)
{
    static const uint8_t page[4096];
    file_write(path, (Bytes){page, sizeof page});
}

static void read_whole(void *path)
{
    file_read(pool, path);
}

static void make_directory(void *path)
{
    directory_make(path);
}

TEST(a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else)
{
    directory_make(scratch_path("d"));
    const char *path = scratch_file("d/report", "old");
    struct rlimit usual;
    AscError error;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    guard(&error, write_a_page, (void *)path);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_contains(error.message, "d/report: cannot write: File too large");
    ck_assert_str_eq(scratch_text("d/report"), "old");
    ck_assert_str_eq(must(0, "ls -A d").out, "report\n");
}

TEST(failures_name_the_file_and_the_cause)
{
    scratch_file("file", "");
    assert_contains(failure(ASC_BAD_INPUT, write_a_page, "/dev/full"),
                    "/dev/full: cannot write: No space left on device");
    assert_contains(failure(ASC_BAD_INPUT, write_a_page, scratch_path("no/file")),
                    "no/file: cannot write: No such file");
    assert_contains(failure(ASC_BAD_INPUT, read_whole, scratch_path(".")), "Is a directory");
    assert_contains(failure(ASC_BAD_INPUT, make_directory, scratch_path("file")),
                    "Not a directory");
}

TEST(a_file_keeps_its_link_and_its_permissions)
{
    const char *path = scratch_file("secret", "old");
    must(0, "chmod 600 secret && ln -s secret link");
    scratch_file("link", "new");
    struct stat info;
    ck_assert_int_eq(stat(path, &info), 0);
    ck_assert_uint_eq(info.st_mode & 0777, 0600);
    ck_assert_str_eq(scratch_text("secret"), "new");
    ck_assert(file_is_same(path, scratch_path("link")));
}

/* In a container, every run has the same process id. */
TEST(neither_a_stale_draft_nor_a_long_name_stops_a_write)
{
    scratch_file(format(pool, ".ascsim-%ld-0", (long)getpid()), "stale");
    const char *name = format(pool, "%0255d", 1);
    scratch_file(name, "new");
    ck_assert_str_eq(scratch_text(name), "new");
}

TEST(a_temporary_directory_goes_with_its_pool)
{
    Pool *scope = pool_new(pool);
    const char *path = pool_string(pool, directory_temporary(scope));
    directory_make(path_join(pool, path, "a/b"));
    ck_assert_int_eq(symlink(scratch_file("outside", ""), path_join(pool, path, "a/link")), 0);
    pool_free(scope);
    ck_assert(!file_exists(path));
    ck_assert(file_exists(scratch_path("outside")));
}

TEST(a_process_gets_its_directory_and_environment)
{
    Command command = {.stdout_path = scratch_path("out"), .directory = "/"};
    strings_add(pool, &command.argv, "sh", "-c", "echo $PWD $HOME; exit 7");
    strings_add(pool, &command.environment, "HOME=elsewhere");
    ck_assert_int_eq(process_wait(process_start(pool, &command)).status, 7);
    ck_assert_str_eq(scratch_text("out"), "/ elsewhere\n");
    ck_assert_ptr_null(process_find(pool, "no-such-program"));
    ck_assert_ptr_null(process_find(pool, "/usr"));
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, a_pool_frees_newest_first_and_takes_its_children);
    tcase_add_test(cases, blocks_are_zeroed_and_aligned_and_survive_a_move);
    tcase_add_test(cases, a_size_that_overflows_fails_to_the_innermost_guard);
    tcase_add_test(cases, a_map_keeps_every_key_as_it_grows);
    tcase_add_test(cases, a_fifo_keeps_order_in_bounded_space);
    tcase_add_loop_test(cases, text_is_cleaned_for_any_output, 0, COUNT_OF(cleanings));
    tcase_add_test(cases, lines_read_the_same_however_they_were_saved);
    tcase_add_test(cases, words_and_paths_are_taken_apart);
    tcase_add_test(cases, a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else);
    tcase_add_test(cases, failures_name_the_file_and_the_cause);
    tcase_add_test(cases, a_file_keeps_its_link_and_its_permissions);
    tcase_add_test(cases, neither_a_stale_draft_nor_a_long_name_stops_a_write);
    tcase_add_test(cases, a_temporary_directory_goes_with_its_pool);
    tcase_add_test(cases, a_process_gets_its_directory_and_environment);
}

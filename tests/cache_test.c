/* The cache must spare clang when nothing has changed, and never when something has. */
#include "tests/support/user.h"

#include "base/file.h"
#include "frontends/ascendc/bundle.h"
#include "frontends/ascendc/toolchain.h"

#include <stdlib.h>

/* Clang is called through a script that keeps count. */
static void prepare(void)
{
    const char *script = "#!/bin/sh\necho >>calls\nexec '%s' \"$@\"\n";
    setenv("ASCSIM_CLANG", scratch_file("clang", format(pool, script, toolchain_clang(pool))), 1);
    setenv("ASCSIM_CACHE", scratch_path("cache"), 1);
    must(0, "chmod +x clang && mkdir first second");
    scratch_file("second/n.h", "#define N 1\n");
    scratch_file("k.asc", "#include \"n.h\"\n#warning mind\n"
                          "__global__ __vector__ void k(int *x) { *x = N + M; } // here\n");
}

/* Returns whether clang was called. */
static bool stores(int number, const char *options)
{
    scratch_file("calls", "");
    file_write(scratch_path("expected"), (Bytes){(const uint8_t *)&number, sizeof number});
    Run run = must(0, "ascsim run k.asc -I first -I second --arg x=s32[1] --expect x=expected %s",
                   options);
    assert_contains(run.err, "k.asc:2:2: warning: mind");
    return *scratch_text("calls");
}

TEST(whatever_changes_the_kernel_is_noticed)
{
    prepare();
    ck_assert(stores(1, "-D M=0"));
    ck_assert(!stores(1, "-D M=0"));
    must(0, "touch k.asc second/n.h");
    ck_assert(!stores(1, "-D M=0"));
    ck_assert(stores(3, "-D M=2"));
    ck_assert(stores(3, "-D M=2 --chip 950"));
    ck_assert(!stores(1, "-D M=0"));

    must(0, "cp -p second/n.h old && sed -i s/1/5/ second/n.h && touch -r old second/n.h");
    ck_assert(stores(5, "-D M=0"));
    scratch_file("first/n.h", "#define N 7\n");
    ck_assert(stores(7, "-D M=0"));
    must(0, "echo >>clang");
    ck_assert(stores(7, "-D M=0"));

    must(0, "sed -i s/here/gone/ k.asc");
    assert_contains(must(0, "ascsim dis k.asc -I first -D M=0").out, "// gone");
}

/* The survey does not look there, so only clang's own list has the file. */
TEST(a_header_found_through_the_environment_is_watched)
{
    prepare();
    must(0, "mv second elsewhere");
    setenv("CPATH", "elsewhere", 1);
    ck_assert(stores(1, "-D M=0"));
    ck_assert(!stores(1, "-D M=0"));
    scratch_file("elsewhere/n.h", "#define N 2\n");
    ck_assert(stores(2, "-D M=0"));
}

TEST(a_whole_program_needs_no_clang_the_second_time)
{
    prepare();
    must(0, "for i in 1 2; do ascsim run examples/add_queue.asc >out$i & done; wait; rm calls");
    assert_contains(scratch_text("out1"), "16384 of 16384");
    assert_contains(scratch_text("out2"), "16384 of 16384");
    assert_contains(must(0, "ascsim run examples/add_queue.asc").out, "16384 of 16384");
    ck_assert(!file_exists(scratch_path("calls")));
}

TEST(a_macro_that_our_headers_test_is_seen_by_them)
{
    const char *kernel = "#include \"kernel_operator.h\"\n"
                         "__global__ __vector__ void k() { ascendc_assert(false); }\n";
    scratch_file("on.asc", kernel);
    scratch_file("off.asc", format(pool, "#define NDEBUG\n%s", kernel));
    must(1, "ascsim run on.asc");
    must(0, "ascsim run on.asc -D NDEBUG");
    must(0, "ascsim run off.asc");
}

TEST(trouble_with_the_directory_is_only_a_miss)
{
    prepare();
    ck_assert(stores(1, "-D M=0"));
    must(0, "for entry in $(ls cache); do printf x | dd of=cache/$entry bs=1 seek=99 conv=notrunc;"
            "done");
    ck_assert(stores(1, "-D M=0"));
    ck_assert(!stores(1, "-D M=0"));
    setenv("ASCSIM_CACHE", scratch_path("k.asc/below a file"), 1);
    ck_assert(stores(1, "-D M=0"));
    setenv("ASCSIM_CACHE", "off", 1);
    ck_assert(stores(1, "-D M=0"));
    ck_assert(!file_exists(scratch_path("off")));
}

TEST(the_oldest_entries_make_room_and_other_files_stay)
{
    prepare();
    unsetenv("ASCSIM_CACHE");
    setenv("XDG_CACHE_HOME", scratch_path("xdg"), 1);
    setenv("ASCSIM_CACHE_MIB", "1", 1);
    must(0, "mkdir -p xdg/ascsim && cd xdg/ascsim && truncate -s 600K old.ascsim newer.ascsim mine"
            "&& touch -d 2001-01-01 old.ascsim mine && touch -d 2002-01-01 newer.ascsim");
    ck_assert(stores(1, "-D M=0"));
    must(0, "cd xdg/ascsim && test ! -e old.ascsim -a -e newer.ascsim -a -e mine");
    ck_assert(!stores(1, "-D M=0"));
    assert_contains(must(2, "ASCSIM_CACHE_MIB=1G ascsim run k.asc").err, "not a number");
}

TEST(a_bundle_that_is_cut_or_changed_is_no_bundle)
{
    Bundle bundle = {0};
    vec_push(pool, &bundle, (Member){"word", {(const uint8_t *)"text", 4}});
    vec_push(pool, &bundle, (Member){.name = "empty"});
    Bytes file = bundle_encode(pool, &bundle);
    bundle = bundle_decode(pool, file);
    ck_assert_mem_eq(bundle_member(&bundle, "word").at, "text", 4);
    ck_assert(bundle_member(&bundle, "empty").at && !bundle_member(&bundle, "other").at);
    for (size_t i = 0; i < file.len; i++) {
        uint8_t *copy = pool_copy(pool, file.at, file.len);
        ck_assert_uint_eq(bundle_decode(pool, (Bytes){copy, i}).len, 0);
        copy[i] ^= 0x40;
        ck_assert_uint_eq(bundle_decode(pool, (Bytes){copy, file.len}).len, 0);
    }
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, whatever_changes_the_kernel_is_noticed);
    tcase_add_test(cases, a_header_found_through_the_environment_is_watched);
    tcase_add_test(cases, a_whole_program_needs_no_clang_the_second_time);
    tcase_add_test(cases, a_macro_that_our_headers_test_is_seen_by_them);
    tcase_add_test(cases, trouble_with_the_directory_is_only_a_miss);
    tcase_add_test(cases, the_oldest_entries_make_room_and_other_files_stay);
    tcase_add_test(cases, a_bundle_that_is_cut_or_changed_is_no_bundle);
}

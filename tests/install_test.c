/* What `make install` and the Debian package put down must work by itself, wherever it is moved. */
#include "base/file.h"
#include "tests/support/user.h"

#include <stdlib.h>

#define MOVED "'a place/local'"

static void make(const char *target)
{
    unsetenv("MAKEFLAGS");
    Run run = RUN("make", target, ("BUILD=" BUILD_DIR),
                  format(pool, "DESTDIR=%s", scratch_path("stage")), "PREFIX=/usr/local");
    assert_status(run, 0);
}

static void install_and_move(void)
{
    make("install");
    must(0, "mv stage/usr 'a place'");
}

static void assert_examples_run(const char *prefix)
{
    must(0, "cp -R %s/share/doc/ascsim/examples copies", prefix);
    must(0, "%s/bin/ascsim build copies/add.s -o add.bin && %s/bin/ascsim run add.bin", prefix,
         prefix);
    must(0, "%s/bin/ascsim run copies/add_queue.asc", prefix);
    assert_contains(must(0, "%s/bin/ascsim run copies/tilelang_add.py", prefix).out, "matches");
}

TEST(an_installation_can_be_moved_and_names_no_file_outside_itself)
{
    install_and_move();
    assert_examples_run(MOVED);
    must(0, "cmake -S copies/cmake -B b \"-DCMAKE_PREFIX_PATH=$PWD/\"" MOVED " && make -C b");
    assert_contains(must(0, "b/scale").err, "ascsim: clean");
    must(0, MOVED "/bin/ascsim-cc --version && test ! -e " MOVED "/bin/bisheng");
    ck_assert_str_eq(must(0, "find " MOVED " -type l -lname '/*'").out, "");
    const char *report = must(0, MOVED "/bin/ascsim doctor").out;
    assert_contains(report, "a place/local/lib/ascsim/libexec/ascsim-view");
    assert_contains(report, "Ascend C               usable");
}

TEST(the_doctor_says_what_to_install)
{
    install_and_move();
    must(0, "rm -r " MOVED "/lib/ascsim/libexec");
    const char *report = must(0, "ASCSIM_Z3= " MOVED "/bin/ascsim doctor --python absent").out;
    const char *advice[] = {"install clang-19 and llvm-19-dev", "interpreter absent",
                            "install libz3-4", "install libsdl2-dev", "make NPU=1"};
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        assert_contains(report, advice[i]);
}

TEST(a_compiler_author_builds_and_checks_a_kernel_through_either_library)
{
    make("install");
    setenv("PKG_CONFIG_PATH", scratch_path("stage/usr/local/lib/pkgconfig"), 1);
    const char *compile =
        "cc -std=c11 -Wall -Wextra -Werror examples/c_api/negate.c $(pkg-config --cflags ascsim)";
    Run shared =
        must(0, "%s $(pkg-config --libs ascsim) && LD_LIBRARY_PATH=stage/usr/local/lib ./a.out",
             compile);
    assert_contains(shared.out,
                    "model.lang:3: MTE3 reads tile while V may still be writing it [race]");
    assert_contains(shared.out, "clean, with y[255] = -255");
    must(0, "rm stage/usr/local/lib/libascsim.so");
    ck_assert_str_eq(must(0, "%s $(pkg-config --static --libs ascsim) && ./a.out", compile).out,
                     shared.out);
    must(0, "ascsim run negate.bin");
}

TEST(the_libraries_export_the_api_and_nothing_else)
{
    const char *public = path_resolved(pool, BUILD_DIR "/public");
    const char *declared =
        must(0,
             "grep -v 'static inline' %s/ascsim.h | grep -o 'asc_[a-z_]*(' | tr -d '(' | sort -u",
             public)
            .out;
    const char *names = "awk 'NF == 3 { print $3 }' | sort";
    ck_assert_str_eq(must(0, "nm -D --defined-only %s/libascsim.so.0 | %s", public, names).out,
                     declared);
    ck_assert_str_eq(must(0, "nm -g --defined-only %s/libascsim.a | %s", public, names).out,
                     declared);
}

TEST(uninstalling_leaves_no_file)
{
    make("install");
    must(0, "stage/usr/local/bin/ascsim run examples/tilelang_add.py");
    make("uninstall");
    ck_assert_str_eq(must(0, "find stage ! -type d").out, "");
}

TEST(the_shell_completes_and_the_manual_page_has_every_option)
{
    const char *complete = "ascsim manual bash >c && bash -c '. ./c; COMP_WORDS=(%s); "
                           "COMP_CWORD=%d; _ascsim; echo \"${COMPREPLY[*]}\"'";
    ck_assert_str_eq(must(0, complete, "ascsim d", 1).out, "dis doctor\n");
    ck_assert_str_eq(must(0, complete, "ascsim run --auto-s", 2).out,
                     "--auto-sync --auto-schedule\n");
    ck_assert_str_eq(must(0, complete, "ascsim run --device n", 3).out, "npu\n");
    must(0, "ascsim manual man | tr -d '\\\\' >page && for o in $(ascsim --help | grep -o '^  "
            "-[-a-zA-Z]*'); do grep -q -e \"fB${o}fR\" page || exit 1; done");
}

TEST(the_debian_package_holds_a_working_installation)
{
    make("deb");
    must(0, "set +f; dpkg-deb -x %s/ascsim_*.deb root", path_resolved(pool, BUILD_DIR));
    assert_examples_run("root/usr");
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, an_installation_can_be_moved_and_names_no_file_outside_itself);
    tcase_add_test(cases, the_doctor_says_what_to_install);
    tcase_add_test(cases, a_compiler_author_builds_and_checks_a_kernel_through_either_library);
    tcase_add_test(cases, the_libraries_export_the_api_and_nothing_else);
    tcase_add_test(cases, uninstalling_leaves_no_file);
    tcase_add_test(cases, the_shell_completes_and_the_manual_page_has_every_option);
    if (file_exists("/usr/bin/dpkg-deb"))
        tcase_add_test(cases, the_debian_package_holds_a_working_installation);
}

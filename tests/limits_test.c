/* Each limit refuses what is past it by name, and its option lets the same input through. */
#include "tests/support/user.h"

static const struct {
    const char *prepare, *command, *option, *too_low, *enough, *message;
} limits[] = {
    {"cp examples/add.s k.s", "run k.s", "--max-file-size", "1K", "4K",
     "k.s is larger than the limit of 1 KiB"},
    {"head -c 131072 /dev/zero > x.raw && ascsim build examples/add.s --arg x=f32[32768]:x.raw -o "
     "k.bin",
     "run k.bin", "--max-unpacked", "100000", "128K",
     "k.bin unpacks to more than the limit of 97.66 KiB"},
    {"true", "run examples/add.s -D TILES=1024", "--max-memory", "64M", "1G",
     "needs more memory than the limit of 64 MiB"},
    {"printf '.code aiv\\n.private big, 20 << 20\\nst.u8 1, big\\n' > k.s", "run k.s",
     "--max-stack", NULL, "32M", "k has more stack and constants than the limit of 16 MiB"},
    {"printf '.code aiv\\n.for %%i, 0, 99999\\n%%x = %%i\\n.end\\n' > k.s", "run k.s",
     "--max-instructions", "1000", "999999", "k.s:2: aiv0 is still running"},
    {"ascsim run examples/add.s --trace t.json.gz", "view t.json.gz --screenshot t.png",
     "--max-unpacked", "10K", "10M", "t.json.gz unpacks to more"},
};

TEST(a_limit_can_be_raised)
{
    must(0, "%s", limits[_i].prepare);
    const char *low =
        limits[_i].too_low ? format(pool, "%s %s", limits[_i].option, limits[_i].too_low) : "";
    Run run = must(3, "ascsim %s %s", limits[_i].command, low);
    assert_contains(run.err, limits[_i].message);
    assert_contains(run.err, format(pool, "raise %s", limits[_i].option));
    must(0, "ascsim %s %s %s", limits[_i].command, limits[_i].option, limits[_i].enough);
}

TEST(absurd_sizes_are_refused_before_any_work)
{
    assert_contains(must(3, "truncate -s 5G k.s && ascsim run k.s").err,
                    "larger than the limit of 4 GiB");
    assert_contains(must(3, "ascsim run /dev/zero --max-file-size 1M").err, "/dev/zero is larger");
    assert_contains(
        must(3, "ascsim run examples/add.s --max-memory 1G --arg x=f32[8000000000]").err,
        "--max-memory");
}

/* A pass dispatches two instructions, but writes 255 runs of 256 bytes with gaps between them. */
TEST(large_instructions_count_by_their_size)
{
    scratch_file("k.s", ".buffer a, UB, 131072\n.code aiv\n.for %i, 0, 100\n"
                        "vector_dup.f32 a, 0, repeat=255, dst_rep=16\npipe_barrier V\n.end\n");
    must(0, "ascsim run k.s --max-instructions 40000");
    assert_contains(must(3, "ascsim run k.s --max-instructions 20000").err, "is still running");
}

TEST(pointers_with_no_size_share_the_limit_on_memory)
{
    scratch_file("k.s", ".param x, f32*\n.param y, f32*\n.buffer a, UB, 64\n.code aiv\n"
                        "copy_gm_to_ubuf a, %x + 40 * 1024 * 1024, len_burst=1\n"
                        "copy_gm_to_ubuf a + 32, %y + FAR * 1024 * 1024, len_burst=1\n");
    must(0, "ascsim run k.s -D FAR=1 --max-memory 80M");
    assert_contains(must(3, "ascsim run k.s -D FAR=40 --max-memory 80M").err, "--max-memory");
}

/* Without values, a random tensor is only made up if something needs it. */
TEST(a_random_tensor_is_the_same_when_it_is_made_up_late)
{
    scratch_file("k.s",
                 ".param x, u32[1024]\n.param y, u32[1024]\n.buffer a, UB, 256\n.code aiv\n"
                 "st_dev.u32 200, %y\ncopy_gm_to_ubuf a, %x + 512, len_burst=8\npipe_barrier ALL\n"
                 "ld_ub.u32 %u, a + 4\nld_dev.u32 %v, %y\nld_dev.u32 %w, %y + 4000\n"
                 "print \"%d %d %d\", %u, %v, %w\n");
    const char *printed = must(0, "ascsim run k.s --no-values").out;
    must(0, "ascsim run k.s --out x=x.npy --out y=y.npy");
    numpy(format(pool,
                 "x, y = np.load('x.npy'), np.load('y.npy')\n"
                 "assert x[129] and y[1000] and '%s' == f'{x[129]} 200 {y[1000]}'",
                 printed));
}

TEST(a_size_must_be_one)
{
    static const char *const sizes[] = {"0", "-1", "1.5G", "8GB", "G", "99999999999T"};
    assert_contains(must(2, "ascsim run examples/add.s --max-memory %s", sizes[_i]).err,
                    "such as 512M or 8G");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, a_limit_can_be_raised, 0, COUNT_OF(limits));
    tcase_add_test(cases, pointers_with_no_size_share_the_limit_on_memory);
    tcase_add_test(cases, large_instructions_count_by_their_size);
    tcase_add_test(cases, absurd_sizes_are_refused_before_any_work);
    tcase_add_test(cases, a_random_tensor_is_the_same_when_it_is_made_up_late);
    tcase_add_loop_test(cases, a_size_must_be_one, 0, 6);
}

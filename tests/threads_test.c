/* Host threads change nothing but the time. The launches are large
 * enough for threads to start. `make test-threads` runs these under ThreadSanitizer. */
#include "tests/support/user.h"

static const struct {
    int status;
    const char *words, *output;
} launches[] = {
    {0, "examples/matmul.s -D M=1024 -D K=256 -D N=1024 --blocks 24", "c"},
    {0, "examples/add.s -D TILE=8192 -D TILES=40", "z"},
    {1, "tests/threads/shared.s -D WAY=0", "each"},
    {0, "tests/threads/shared.s -D WAY=1", "sum"},
    {1, "tests/threads/shared.s -D WAY=2", "each"},
    {1, "tests/threads/shared.s -D WAY=3", "each"},
    {0,
     "examples/cube_to_vector.asc --blocks 150 --arg a=f16[9600,64] --arg b=f16[64,64] --arg "
     "c=f32[9600,64]:undef",
     "c"},
    {0,
     "examples/softmax_950.asc --chip 950 --blocks 800 --arg x=f32[6400,200] --arg "
     "y=f32[6400,200]:undef",
     "y"},
};

TEST(any_number_of_threads_gives_the_same_values_and_report)
{
    for (int threads = 1; threads <= 5; threads += threads == 2 ? 3 : 1) {
        must(launches[_i].status, "ascsim run %s --threads %d --out %s=%d.raw --json %d.json",
             launches[_i].words, threads, launches[_i].output, threads, threads);
        must(0, "cmp 1.raw %d.raw && cmp 1.json %d.json", threads, threads);
    }
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, any_number_of_threads_gives_the_same_values_and_report, 0,
                        COUNT_OF(launches));
}

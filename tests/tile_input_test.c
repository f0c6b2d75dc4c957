/* Tile IR that no front end writes, and that the passes must refuse all the same. */
#include "tests/support/user.h"

#define KERNEL(attributes) "kernel \"k\" (x) " attributes "\nparam x: GM f32[64]\n"

static const struct {
    const char *text, *message;
} oddities[] = {
    {KERNEL("language=\"tilelang950\"") "buffer t: UB f32[64]\ntl950.copy(t, x)\n",
     "k.tile:1: this language needs family=\"950\""},
    {KERNEL("language=\"pypto\" family=\"a2\""), "needs family=\"950\""},
    {KERNEL("language=\"tilelang\" family=\"950\""), "needs family=\"a2\""},
    {KERNEL("language=\"tbe\" family=\"950\""), "needs family=\"a2\""},
};

TEST(an_oddity_is_refused)
{
    scratch_file("k.tile", oddities[_i].text);
    assert_contains(must(2, "ascsim build k.tile").err, oddities[_i].message);
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, an_oddity_is_refused, 0, COUNT_OF(oddities));
}

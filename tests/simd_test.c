/* That every SIMD path gives the bits of the portable one.
 *
 * So that a host without AVX-512 still runs the kernels at that width, they are compiled once more
 * here with 16 lanes and no special instructions. */
#pragma GCC diagnostic ignored "-Wpsabi" /* no such vector leaves this file */
#define LANES 16
#define TARGET
#ifndef __clang__ /* GCC takes very long to specialise vectors that the target lacks */
#define INLINE static __attribute__((noipa))
#endif
#include "pipes/kernels/portable.h"

#include "pipes/job.h"
#include "pipes/kernels/kernels.h"
#include "tests/support/rig.h"

#include <stdlib.h>

static const Simd simd_wide = KERNELS("portable, 16 lanes");

typedef struct {
    Workspace *workspace;
    Rig before, expected, actual;
} Bench;

static Bench bench_new(void)
{
    return (Bench){workspace_new(pool), rig_new(RIG_SIZE), rig_new(RIG_SIZE), rig_new(RIG_SIZE)};
}

static void run_on(Bench *bench, const Simd *simd, const Task *task, Rig *rig)
{
    bench->workspace->simd = simd;
    rig_copy(rig, &bench->before);
    effect_apply(bench->workspace, task, &rig->memories);
}

static void compare_paths(Bench *bench, const Task *task)
{
    run_on(bench, &simd_portable, task, &bench->expected);
    const Simd *simd = &simd_wide;
    for (unsigned i = 0; simd != &simd_portable; simd = simd_available(i++)) {
        run_on(bench, simd, task, &bench->actual);
        assert_rigs_equal(&bench->actual, &bench->expected, task);
    }
}

/* Half the trials have arbitrary bits, which are rich in NaN payloads, extremes and subnormals. */
TEST(random_tasks_agree)
{
    Bench bench = bench_new();
    size_t trials = 100 + 8 * strlen(ops[_i].types); /* more for more types */
    for (size_t i = 0; i < trials; i++) {
        Task task = random_runnable_task((Opcode)_i, &bench.before);
        if (i % 2 && !footprint_depends_on_data(&task))
            rig_scramble(&bench.before, DT_B8);
        compare_paths(&bench, &task);
    }
}

static const char *const exhausted[] = {
    "vexp.f16",
    "vln.f16",
    "vsqrt.f16",
    "vrsqrt.f16",
    "vrec.f16 saturate=1",
    "vabs.f16",
    "vrelu.f16",
    "vmuls.f16 scalar=0x1234",
    "vadds.f16 scalar=0x7bff",
    "vmaxs.f16 scalar=0x8000",
    "vexp.f32",
    "vln.f32",
    "vsqrt.f32",
    "vrec.f32",
    "vconv.f16.f32 dst_rep=4",
    "vconv.f16.f32 dst_rep=4 round=away",
    "vconv.bf16.f32 dst_rep=4 round=rint",
    "vconv.s32.f32 round=ceil",
    "vconv.f32.f16 src_rep=4",
    "vconv.s8.f16 dst_rep=4 round=away",
};

/* Every f16; and every upper half of an f32, above a lower half that is often on a tie. */
TEST(all_sixteen_bit_patterns_agree)
{
    enum { COUNT = 2048 };
    Task task = task_of(format(pool, "%s dst=%d count=%d", exhausted[_i], 4 * COUNT, COUNT));
    Bench bench = bench_new();
    size_t size = dtype_size(task.from);
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
        uint64_t lower = random_below(16) << 12 | random_below(2);
        rig_put(&bench.before, MEM_UB, bits % COUNT * size, size,
                size == 2 ? bits : bits << 16 | lower);
        if (bits % COUNT == COUNT - 1)
            compare_paths(&bench, &task);
    }
}

static void make_workspace(void *context)
{
    (void)context;
    workspace_new(pool);
}

TEST(the_environment_chooses_the_path)
{
    unsetenv("ASCSIM_SIMD");
    ck_assert_str_eq(workspace_simd(workspace_new(pool)), simd_available(0)->name);
    setenv("ASCSIM_SIMD", "portable", 1);
    ck_assert_str_eq(workspace_simd(workspace_new(pool)), "portable");

    AscError error;
    setenv("ASCSIM_SIMD", "mmx", 1);
    ck_assert_int_eq(guard(&error, make_workspace, NULL), ASC_BAD_INPUT);
    assert_contains(error.message, "portable, avx2, avx512 or neon");
    unsetenv("ASCSIM_SIMD");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, random_tasks_agree, first_pipe_op(), PIPE_OPS_END);
    tcase_add_loop_test(cases, all_sixteen_bit_patterns_agree, 0, COUNT_OF(exhausted));
    tcase_add_test(cases, the_environment_chooses_the_path);
}

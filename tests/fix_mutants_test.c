/* `ascsim fix` is given each racy mutant of the sync within a core of an example. It has to give
 * back a clean kernel with the original's values, in about the original's time. Only a sample is
 * tried, unless ASCSIM_ALL_MUTANTS is set. */
#include "base/file.h"
#include "isa/container.h"
#include "tests/model/checker.h"
#include "tests/model/launches.h"
#include "tests/model/mutate.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEP_BUDGET = 4000, MOST_FOR_A_KERNEL = 16 };

typedef struct {
    unsigned kernels, mutants;
    Vec(double) slowdowns; /* of each that was repaired */
} Tally;

static bool races_in_core(const AscResult *result)
{
    for (const AscFinding *f = result->findings; f < result->findings + result->finding_count; f++)
        if (f->severity == ASC_ERROR &&
            word_index("race race-in-pipe", f->rule, strlen(f->rule)) >= 0)
            return true;
    return false;
}

static bool is_between_cores(const Kernel *kernel, const Mutation *mutation)
{
    FormId form = ops[kernel->code[mutation->core].insns.at[mutation->insn].op].form->id;
    return form == FORM_ID_CrossSet || form == FORM_ID_CrossWait || form == FORM_ID_IntraSet ||
           form == FORM_ID_IntraBlock;
}

static void try_repair(const char *name, const Kernel *mutant, const Checked *original,
                       Tally *tally)
{
    const char *damaged = scratch_path("mutant.bin"), *repaired = scratch_path("repaired.bin");
    Pool *scope = pool_new(pool);
    file_write(damaged, kernel_encode(scope, mutant));
    Run run = ASCSIM("fix", damaged, "-o", repaired);
    ck_assert_msg(run.status <= 1, "%s: status %d:\n%.2000s", name, run.status, run.err);
    tally->mutants++;
    if (run.status == 0) {
        const Kernel *kernel = kernel_decode(scope, file_read(scope, repaired), repaired);
        Checked plain = check_kernel(scope, kernel, (AscOptions){0});
        Checked shuffled =
            check_kernel(scope, kernel, (AscOptions){.shuffle = true, .no_timing = true});
        ck_assert_msg(!reports(plain.result, "", ASC_ERROR), "%s: the repair has errors", name);
        ck_assert_msg(same_gm(&plain, original) && same_gm(&shuffled, original),
                      "%s: the repair has other values", name);
        vec_push(pool, &tally->slowdowns,
                 (double)plain.result->cycles / (double)original->result->cycles);
    } else {
        printf("not repaired: %s\n", name);
    }
    pool_free(scope);
}

static void mutate_launch(const char *name, const char *path, Tally *tally)
{
    const Kernel *kernel = kernel_decode(pool, file_read(pool, path), path);
    const Trace *trace = trace_of(pool, kernel);
    Checked original = check_kernel(pool, kernel, (AscOptions){0});
    Mutations mutations = mutations_of(pool, trace);
    uint64_t one_in = getenv("ASCSIM_ALL_MUTANTS")
                          ? 1
                          : 1 + MAX(mutations.len / MOST_FOR_A_KERNEL,
                                    mutations.len * trace->steps.len / STEP_BUDGET);
    for (size_t i = 0; i < mutations.len; i++) {
        if (mix64(i) % one_in != 0 || is_between_cores(kernel, &mutations.at[i]))
            continue;
        Pool *scope = pool_new(pool);
        const Kernel *mutant = mutate(scope, kernel, &mutations.at[i]);
        if (races_in_core(check_kernel(scope, mutant, (AscOptions){.no_timing = true}).result))
            try_repair(
                format(scope, "%s: %s", name, mutation_describe(scope, kernel, &mutations.at[i])),
                mutant, &original, tally);
        pool_free(scope);
    }
    tally->kernels++;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(racy_mutants_of_the_examples_are_repaired)
{
    Tally tally = {0};
    Strings paths = paths_matching("examples/*.{s,asc,cpp,cce,py}");
    vec_each (path, &paths) {
        Strings options = quoted_options(*path),
                launches = clean_launches(pool, *path, *path, &options);
        vec_each (launch, &launches)
            mutate_launch(*path, *launch, &tally);
    }
    size_t repaired = tally.slowdowns.len;
    ck_assert_uint_ge(repaired, 20);
    const double *slowdowns = tally.slowdowns.at;
    qsort(tally.slowdowns.at, repaired, sizeof *slowdowns, by_value);
    printf("%zu of %u racy mutants of %u kernels are repaired; cycles against the original: median "
           "%.3f, 90th percentile %.3f, worst %.3f\n",
           repaired, tally.mutants, tally.kernels, slowdowns[repaired / 2],
           slowdowns[repaired * 9 / 10], slowdowns[repaired - 1]);
    fflush(stdout);
    ck_assert_uint_ge(100 * repaired, 95 * (size_t)tally.mutants);
    ck_assert_double_le(slowdowns[repaired / 2], 1.05);
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, racy_mutants_of_the_examples_are_repaired);
}

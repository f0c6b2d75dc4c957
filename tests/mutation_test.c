/* mutation_test.c - every sync instruction of every correct kernel in the tree is damaged in turn.
 * The checker must report each mutant, unless a second model and shuffled runs find it harmless.
 * A long kernel has only a sample of its mutants tried, unless ASCSIM_ALL_MUTANTS is set. */
#include "base/file.h"
#include "isa/container.h"
#include "tests/model/checker.h"
#include "tests/model/graph.h"
#include "tests/model/launches.h"
#include "tests/model/mutate.h"
#include "tests/support/test.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHUFFLES = 3, STEP_BUDGET = 200000 /* for all the mutants of one kernel */ };

typedef enum {
    REPORTED, /* as an error */
    WARNED,   /* and the model agrees that a warning or a note is all that is due */
    HARMLESS,
    SURVIVED,
    FATES
} Fate;

typedef struct {
    unsigned kernels, beyond_model, mutants, fates[FATES], kinds[MUTATION_KINDS];
    unsigned disagreements, untried;
} Tally;

typedef struct {
    const char *name;
    const Kernel *kernel;
    const Trace *trace;
    Checked plain;
} Subject;

static const AscOptions untimed = {.no_timing = true};

static bool keeps_values(Pool *scope, const Subject *subject, const Kernel *mutant)
{
    for (uint64_t seed = 0; seed < SHUFFLES; seed++) {
        AscOptions options = {.shuffle = true, .shuffle_seed = seed, .no_timing = true};
        Checked run = check_kernel(scope, mutant, options);
        if (!same_gm(&run, &subject->plain))
            return false;
    }
    return true;
}

static Fate fate_of_unreported(const Trace *trace, const Verdict *verdict, const AscResult *result)
{
    if (trace->faults || only_protocol_is_judged(verdict) || verdict->stolen || verdict->deadlock ||
        verdict->set_twice || verdict->left_set || verdict->overflow || verdict->overtaken)
        return SURVIVED;
    vec_each (race, &verdict->races)
        if (!reports(result, "race", race->severity))
            return SURVIVED;
    if (verdict->counter_left && !reports(result, "flag-left-set", ASC_WARNING))
        return SURVIVED;
    return verdict->races.len > 0 || verdict->counter_left ? WARNED : HARMLESS;
}

/* The model also judges the mutants that are reported, so a false alarm fails the test too. */
static void try_mutation(const Subject *subject, const Mutation *mutation, Tally *tally)
{
    Pool *scope = pool_new(pool);
    const Kernel *mutant = mutate(scope, subject->kernel, mutation);
    const AscResult *result = check_kernel(scope, mutant, untimed).result;
    const Trace *trace = trace_of(scope, mutant);
    Verdict verdict = graph_judge(scope, trace);
    const char *problem = disagreement(scope, trace, &verdict, result);

    Fate fate =
        reports(result, "", ASC_ERROR) ? REPORTED : fate_of_unreported(trace, &verdict, result);
    if (fate == HARMLESS && !keeps_values(scope, subject, mutant))
        fate = SURVIVED;
    if (problem || fate == SURVIVED)
        fprintf(stderr, "%s: %s: %s\n%s", subject->name,
                mutation_describe(scope, subject->kernel, mutation),
                problem ? problem : "the mutant survives", findings_text(scope, result));
    tally->mutants++;
    tally->fates[fate]++;
    tally->kinds[mutation->kind]++;
    tally->disagreements += problem != NULL;
    pool_free(scope);
}

static void trace_subject(void *context)
{
    Subject *subject = context;
    subject->trace = trace_of(pool, subject->kernel);
}

static void mutate_launch(const char *name, const char *path, Tally *tally)
{
    Subject subject = {.name = name, .kernel = kernel_decode(pool, file_read(pool, path), path)};
    for (size_t i = 0; i < subject.kernel->params.len; i++)
        ck_assert_msg(subject.kernel->preset.args[i].len > 0, "%s: give each tensor a size", name);
    AscError error;
    if (guard(&error, trace_subject, &subject) != ASC_OK) {
        printf("left out: %s: %s\n", name, error.message);
        tally->beyond_model++;
        return;
    }
    subject.plain = check_kernel(pool, subject.kernel, untimed);
    Verdict verdict = graph_judge(pool, subject.trace);
    ck_assert_msg(fate_of_unreported(subject.trace, &verdict, subject.plain.result) != SURVIVED,
                  "the model rejects %s itself", name);
    Mutations mutations = mutations_of(pool, subject.trace);
    uint64_t one_in = getenv("ASCSIM_ALL_MUTANTS")
                          ? 1
                          : 1 + mutations.len * subject.trace->steps.len / STEP_BUDGET;
    for (size_t i = 0; i < mutations.len; i++) {
        if (mix64(i) % one_in == 0)
            try_mutation(&subject, &mutations.at[i], tally);
        else
            tally->untried++;
    }
    tally->kernels++;
}

/* Returns false if the original has errors. */
static bool mutate_run(const char *name, const char *file, const Strings *options, Tally *tally)
{
    Pool *scope = pool_new(pool);
    Strings launches = clean_launches(scope, name, file, options);
    vec_each (launch, &launches)
        mutate_launch(name, *launch, tally);
    pool_free(scope);
    return launches.len > 0;
}

static void conclude(const char *what, const Tally *tally)
{
    printf("%s: %u kernels, %u mutants: %u reported, %u warned of, %u harmless, %u survivors; %u "
           "more not tried\n",
           what, tally->kernels, tally->mutants, tally->fates[REPORTED], tally->fates[WARNED],
           tally->fates[HARMLESS], tally->fates[SURVIVED], tally->untried);
    fflush(stdout);
    ck_assert_uint_eq(tally->fates[SURVIVED], 0);
    ck_assert_uint_eq(tally->disagreements, 0);
    ck_assert_uint_gt(tally->fates[REPORTED], tally->mutants / 2);
    ck_assert_uint_gt(tally->fates[HARMLESS], 0);
    for (MutationKind kind = 0; kind < MUTATION_KINDS; kind++)
        ck_assert_uint_gt(tally->kinds[kind], 0);
}

TEST(no_harmful_mutant_of_an_example_survives)
{
    Tally tally = {0};
    Strings paths = paths_matching("{examples/*.{s,asc,cpp,cce,py},tests/vf/*.s}");
    vec_each (path, &paths) {
        Strings options = quoted_options(*path);
        if (!mutate_run(*path, *path, &options, &tally))
            printf("left out: %s: it shows a mistake\n", *path);
    }
    conclude("examples", &tally);
    ck_assert_uint_eq(tally.beyond_model, 0);
    ck_assert_uint_gt(tally.kernels, paths.len / 2);
}

static const char *spelling(const json_t *value)
{
    return json_is_string(value) ? pool_string(pool, json_string_value(value))
                                 : format(pool, "%lld", (long long)json_integer_value(value));
}

static void add_bindings(Strings *options, const char *option, json_t *bindings)
{
    const char *name;
    json_t *value;
    json_object_foreach (bindings, name, value)
        strings_add(pool, options, option, format(pool, "%s=%s", name, spelling(value)));
}

static Strings case_options(const json_t *entry)
{
    Strings options = {0};
    const json_t *words = json_object_get(entry, "options"),
                 *blocks = json_object_get(entry, "blocks");
    for (size_t i = 0; i < json_array_size(words); i++)
        vec_push(pool, &options, spelling(json_array_get(words, i)));
    if (json_object_get(entry, "chip"))
        strings_add(pool, &options, "--chip", spelling(json_object_get(entry, "chip")));
    if (blocks)
        strings_add(pool, &options, "--blocks", spelling(blocks));
    add_bindings(&options, "-D", json_object_get(entry, "defines"));
    add_bindings(&options, "--arg", json_object_get(entry, "args"));
    return options;
}

static const char *const suites[] = {"tests/litmus", "tests/field"};

/* Takes the cases that are a single launch and expect no finding. */
TEST(no_harmful_mutant_of_a_good_case_survives)
{
    Tally tally = {0};
    json_t *suite = json_load_file(path_join(pool, suites[_i], "suite.json"), 0, NULL);
    ck_assert_ptr_nonnull(suite);
    for (size_t i = 0; i < json_array_size(suite); i++) {
        const json_t *entry = json_array_get(suite, i);
        if (json_array_size(json_object_get(entry, "expect")) > 0 ||
            json_object_get(entry, "sweep"))
            continue;
        const char *name = spelling(json_object_get(entry, "name"));
        const char *file = path_join(pool, suites[_i], spelling(json_object_get(entry, "file")));
        Strings options = case_options(entry);
        ck_assert_msg(mutate_run(name, file, &options, &tally), "%s is not clean", name);
    }
    json_decref(suite);
    conclude(suites[_i], &tally);
    ck_assert_uint_lt(5 * tally.beyond_model, tally.kernels); /* those that poll */
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, no_harmful_mutant_of_an_example_survives);
    tcase_add_loop_test(cases, no_harmful_mutant_of_a_good_case_survives, 0, COUNT_OF(suites));
}

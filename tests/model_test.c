/* model_test.c - the checker against a machine that tries every interleaving, on random programs.
 *
 * ASCSIM_MODEL_PROGRAMS sets how many programs are compared for each family, and ASCSIM_MODEL_SEED
 * the first. */
#include "isa/assembly.h"
#include "tests/model/checker.h"
#include "tests/model/generate.h"
#include "tests/model/graph.h"
#include "tests/model/machine.h"
#include "tests/model/mutate.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <stdio.h>

enum { QUICK_RUN = 2000, MAX_WORK = 18, MAX_STATES = 1 << 14, JITTERS = 2, SHUFFLES = 3 };

typedef struct {
    Pool *pool;
    uint64_t seed;
    bool damaged;
    const char *source;
    Text damage; /* done to the kernel after assembly */
    const Kernel *kernel;
    const Trace *trace;
    Verdict verdict;
    size_t states;
} Program;

static const Kernel *assemble_text(Pool *owner, const char *source)
{
    return assemble(owner, (Bytes){(const uint8_t *)source, strlen(source)}, "random.s", NULL);
}

static void apply(Program *p, const Mutation *mutation)
{
    text_printf(&p->damage, "; then %s\n", mutation_describe(p->pool, p->kernel, mutation));
    p->kernel = mutate(p->pool, p->kernel, mutation);
    p->trace = trace_of(p->pool, p->kernel);
}

/* Most mutations deadlock, so moves, which mostly do not, are preferred. */
static void damage(Program *p, Random *random)
{
    Mutations all = mutations_of(p->pool, p->trace);
    if (all.len == 0)
        return;
    const Mutation *pick = &all.at[random_below(random, all.len)];
    for (int tries = 0; tries < 2 && pick->kind != MUTATE_MOVE; tries++)
        pick = &all.at[random_below(random, all.len)];
    apply(p, pick);
}

static size_t count_work(const Trace *trace)
{
    size_t count = 0;
    vec_each (step, &trace->steps)
        count += step->kind == STEP_WORK;
    return count;
}

/* Draws again while the program is too large to explore, or the hardware does not define it. */
static Program random_program(const Family *family, uint64_t seed)
{
    Random random = {mix64(seed)};
    unsigned style = random_below(&random, 10);
    Recipe recipe = {family, .several_cores = seed % 2, .careless = style >= 6};
    for (;;) {
        Program p = {pool_new(pool), seed, .damaged = style > 0};
        p.damage.pool = p.pool;
        p.source = generate_program(p.pool, &random, recipe);
        p.kernel = assemble_text(p.pool, p.source);
        p.trace = trace_of(p.pool, p.kernel);
        for (unsigned i = 0; i < (style == 5 ? 2 : style > 0 && style <= 6); i++)
            damage(&p, &random);
        if (count_work(p.trace) <= MAX_WORK)
            p.states = machine_explore(p.pool, p.trace, BRANCH_ON_WORK, MAX_STATES, &p.verdict);
        if (p.states > 0 && !p.verdict.undefined)
            return p;
        pool_free(p.pool);
    }
}

/* Check cuts long messages, so the program goes to standard error. */
static void require(const Program *p, bool holds, const char *problem, const AscResult *result)
{
    if (holds)
        return;
    fprintf(stderr, "; ASCSIM_MODEL_SEED=%" PRIu64 ": %s\n", p->seed, problem);
    Strings lines =
        split_lines(p->pool, (Bytes){(const uint8_t *)p->source, strlen(p->source)}, "random.s");
    for (size_t i = 0; i < lines.len; i++)
        fprintf(stderr, "%-100s ; %zu\n", lines.at[i], i + 1);
    fprintf(stderr, "%s%s", text_string(&p->damage), result ? findings_text(p->pool, result) : "");
    ck_abort_msg("seed %" PRIu64 ": %s", p->seed, problem);
}

static bool same_verdict(const Verdict *a, const Verdict *b)
{
    if (a->deadlock != b->deadlock || a->overtaken != b->overtaken || a->stolen != b->stolen ||
        a->races.len != b->races.len)
        return false;
    for (size_t i = 0; i < a->races.len; i++) {
        const Race *x = &a->races.at[i], *y = &b->races.at[i];
        if (x->first != y->first || x->second != y->second || x->severity != y->severity)
            return false;
    }
    return true;
}

typedef enum {
    CLEAN,
    RACY,
    WARNED,
    DEADLOCKED,
    FLAG_MISUSED,
    MUTEX_MISUSED,
    ILLEGAL,
    CLASSES
} Class;

static const char *const class_names[CLASSES] = {
    "clean", "racy", "warning only", "deadlock", "flag misuse", "mutex misuse", "illegal sync"};

static Class class_of(const Verdict *verdict)
{
    if (verdict->misused)
        return MUTEX_MISUSED;
    if (verdict->illegal || verdict->deadlock)
        return verdict->illegal ? ILLEGAL : DEADLOCKED;
    vec_each (race, &verdict->races)
        if (race->severity == ASC_ERROR)
            return RACY;
    if (verdict->set_twice || verdict->left_set || verdict->overtaken || verdict->stolen)
        return FLAG_MISUSED;
    return verdict->races.len > 0 || verdict->counter_left ? WARNED : CLEAN;
}

typedef struct {
    uint64_t programs[2], classes[2][CLASSES]; /* with one core, and with several */
    uint64_t states, set_twice, left_set, stolen, racy_and_changed;
} Tally;

/* Whatever else the checker reports would be a fault of the generator, or a false alarm. */
static bool has_stray_finding(const AscResult *result)
{
    static const char *const expected =
        "race race-in-pipe race-cross-core deadlock flag-set-twice flag-left-set illegal-sync "
        "mutex-misuse uninitialized-read one-outcome";
    for (size_t i = 0; i < result->finding_count; i++)
        if (word_index(expected, result->findings[i].rule, strlen(result->findings[i].rule)) < 0)
            return true;
    return false;
}

static void check_jitter(const Program *p, const Checked *plain)
{
    const char *findings = findings_text(p->pool, plain->result);
    for (uint64_t i = 1; i <= JITTERS; i++) {
        Checked run =
            check_kernel(p->pool, p->kernel, (AscOptions){.jitter_seed = p->seed * JITTERS + i});
        require(p,
                strcmp(findings_text(p->pool, run.result), findings) == 0 && same_gm(&run, plain),
                "the findings or values depend on latencies", run.result);
    }
}

static bool shuffle_changes_gm(const Program *p, const Checked *plain)
{
    for (uint64_t i = 0; i < SHUFFLES; i++) {
        AscOptions options = {.shuffle = true, .shuffle_seed = p->seed * SHUFFLES + i};
        Checked run = check_kernel(p->pool, p->kernel, options);
        if (!same_gm(&run, plain))
            return true;
    }
    return false;
}

static void compare(const Program *p, Tally *tally)
{
    Class class = class_of(&p->verdict);
    require(p, p->damaged || class == CLEAN, "the model rejects a correct program", NULL);
    Verdict by_graph = graph_judge(p->pool, p->trace);
    require(p, same_verdict(&p->verdict, &by_graph), "the machine and the graph disagree", NULL);

    Checked plain = check_kernel(p->pool, p->kernel, (AscOptions){0});
    const char *problem = disagreement(p->pool, p->trace, &p->verdict, plain.result);
    require(p, !problem, problem, plain.result);
    require(p, !has_stray_finding(plain.result), "an unexpected rule is reported", plain.result);
    check_jitter(p, &plain);
    if (class == CLEAN)
        require(p, !shuffle_changes_gm(p, &plain), "a shuffle changes its values", plain.result);
    if (class == RACY)
        tally->racy_and_changed += shuffle_changes_gm(p, &plain);

    bool several = p->trace->cores.len > 1;
    tally->programs[several]++;
    tally->classes[several][class]++;
    tally->states += p->states;
    tally->set_twice += !p->verdict.deadlock && p->verdict.set_twice;
    tally->left_set += !p->verdict.deadlock && p->verdict.left_set;
    tally->stolen += p->verdict.stolen;
}

static void print_tally(const Family *family, const Tally *tally)
{
    for (int several = 0; several < 2; several++) {
        printf("%s: %" PRIu64 " programs on %s", family->name, tally->programs[several],
               several ? "several cores" : "one core");
        for (Class class = 0; class < CLASSES; class ++)
            printf("%c %" PRIu64 " %s", class ? ',' : ':', tally->classes[several][class],
                   class_names[class]);
        printf("\n");
    }
    printf("%" PRIu64 " states; %" PRIu64 " programs set a flag twice and %" PRIu64
           " leave one set; shuffles changed the values of %" PRIu64 " racy programs\n",
           tally->states, tally->set_twice, tally->left_set, tally->racy_and_changed);
    fflush(stdout);
}

static void assert_mix(const Family *family, const Tally *tally)
{
    for (int several = 0; several < 2; several++) {
        const uint64_t *classes = tally->classes[several];
        ck_assert_uint_ge(3 * tally->programs[several], tally->programs[!several]);
        ck_assert_uint_ge(5 * classes[CLEAN], tally->programs[several]);
        ck_assert_uint_ge(5 * classes[RACY], tally->programs[several]);
        ck_assert_uint_ge(20 * classes[DEADLOCKED], tally->programs[several]);
    }
    ck_assert_uint_gt(tally->set_twice, 0);
    ck_assert_uint_gt(tally->left_set, 0);
    if (family == &family_950) {
        ck_assert_uint_gt(tally->stolen, 0);
        ck_assert_uint_gt(tally->classes[0][MUTEX_MISUSED], 0);
    }
    /* Were shuffles idle, that they leave clean programs alone would prove nothing. */
    ck_assert_uint_ge(5 * tally->racy_and_changed,
                      tally->classes[0][RACY] + tally->classes[1][RACY]);
}

static const Family *const families[] = {&family_a2, &family_950};

TEST(the_checker_agrees_with_every_interleaving)
{
    uint64_t first = setting("ASCSIM_MODEL_SEED", 0);
    uint64_t count = setting("ASCSIM_MODEL_PROGRAMS", QUICK_RUN);
    Tally tally = {0};
    for (uint64_t seed = first; seed < first + count; seed++) {
        Program p = random_program(families[_i], seed);
        compare(&p, &tally);
        pool_free(p.pool);
    }
    print_tally(families[_i], &tally);
    if (count >= QUICK_RUN)
        assert_mix(families[_i], &tally);
}

TEST(branching_on_work_alone_loses_nothing)
{
    unsigned compared[2] = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        Program p = random_program(families[_i], seed);
        Verdict full;
        if (machine_explore(p.pool, p.trace, BRANCH_ON_ALL, MAX_STATES, &full)) {
            require(&p, same_verdict(&p.verdict, &full), "the two searches disagree", NULL);
            compared[seed % 2]++;
        }
        pool_free(p.pool);
    }
    ck_assert_uint_ge(compared[0], 100);
    ck_assert_uint_ge(compared[1], 50);
}

void test_cases(TCase *cases)
{
    /* The usual limit is for a hang, and a long run is none. */
    if (setting("ASCSIM_MODEL_PROGRAMS", QUICK_RUN) > QUICK_RUN)
        tcase_set_timeout(cases, 0);
    tcase_add_loop_test(cases, the_checker_agrees_with_every_interleaving, 0, COUNT_OF(families));
    tcase_add_loop_test(cases, branching_on_work_alone_loses_nothing, 0, COUNT_OF(families));
}

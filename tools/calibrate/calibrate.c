/* calibrate.c - make calibrate: prints predicted against measured for the A2 and A3 rows of
 * measured.csv, as Markdown. Exits with 1 if the model misses a target. */
#include "base/file.h"
#include "isa/assembly.h"
#include "sim/device.h"
#include "tools/calibrate/rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ID, CHIP, LEVEL, WHAT, PARAMETERS, VALUE, UNIT, KIND, SOURCE, FIELDS };
enum { PROBE_REPEATS = 20 };

typedef enum { DURATION, COMPUTE, TRANSFER, BANKS, SWEEP, FIGURES } Figure;

static const struct {
    const char *name;
    double median, worst; /* the targets; 0 for none */
} figures[FIGURES] = {
    [DURATION] = {"Task Duration", 0.10, 0.30},
    [COMPUTE] = {"Vector and cube busy time", 0.10, 0.10},
    [TRANSFER] = {"Busy time of the other pipes", 0, 0},
    [BANKS] = {"Bank conflict loops", 0, 0},
    [SWEEP] = {"Single instructions", 0, 0},
};

typedef struct {
    Figure figure;
    double measured, predicted;
    const char *unit;
    const Experiment *experiment; /* or NULL */
} Point;

typedef struct {
    Pool *pool;
    const char *directory, *prefix;
    const Experiment *last; /* its result serves the rows that follow too */
    const AscResult *result;
    Vec(Point) points;
    bool missed;
} Calibration;

/* Findings are ignored: the measured kernels overwrite data that nobody reads. */
static const AscResult *simulate(Pool *pool, const Kernel *kernel, const char *chip,
                                 unsigned blocks)
{
    Pool *scope = pool_new(pool);
    AscDevice *device = device_new(scope, chip_named(chip));
    uint64_t *addresses = NEW_ARRAY(scope, uint64_t, kernel->params.len);
    const void **args = NEW_ARRAY(scope, const void *, kernel->params.len);
    for (size_t i = 0; i < kernel->params.len; i++) {
        const Param *param = &kernel->params.at[i];
        uint64_t size = shape_bytes(&param->shape, param->type);
        AscError error;
        if (asc_malloc(device, size, &addresses[i], &error) != ASC_OK)
            fail_with(&error);
        asc_map_write(device, addresses[i], size);
        args[i] = &addresses[i];
    }
    const AscResult *result =
        device_launch(pool, device, kernel, blocks, args, &(AscOptions){.no_values = true});
    if (result->ending != ASC_FINISHED)
        fail(ASC_BAD_INPUT, "%s did not finish: %s", kernel->name,
             result->finding_count ? result->findings->message : result->reason);
    pool_free(scope);
    return result;
}

static const AscResult *run_experiment(Calibration *c, const Experiment *e)
{
    if (c->last == e)
        return c->result;
    Strings defines = {0};
    char *rest = pool_string(c->pool, e->defines);
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        vec_push(c->pool, &defines, word);
    const char *path = path_join(c->pool, c->directory, e->file);
    const Kernel *kernel = assemble(c->pool, file_read(c->pool, path), path, &defines);
    c->last = e;
    return c->result = simulate(c->pool, kernel, e->chip, e->blocks);
}

static Point experiment_point(Calibration *c, const Experiment *e, const char *const *row)
{
    static const struct {
        const char *suffix;
        Pipe pipe;
    } busy[] = {{"vec_time", PIPE_V},     {"mac_time", PIPE_M},     {"mte1_time", PIPE_MTE1},
                {"mte2_time", PIPE_MTE2}, {"mte3_time", PIPE_MTE3}, {"fixpipe_time", PIPE_FIX}};
    const AscResult *r = run_experiment(c, e);
    double core_us = (double)r->cycles / r->mhz;
    Point point = {DURATION, strtod(row[VALUE], NULL), r->time_us + core_us * (e->scale - 1), "us",
                   e};
    for (size_t i = 0; i < COUNT_OF(busy); i++) {
        if (ends_with(row[WHAT], busy[i].suffix)) {
            point.figure = busy[i].pipe <= PIPE_M ? COMPUTE : TRANSFER;
            point.predicted = r->busy_us[r->cores[CORE_AIV] > 0][busy[i].pipe] * e->scale;
        }
    }
    if (starts_with(row[UNIT], "tick"))
        return (Point){BANKS, point.measured, core_us * family_a2.counter_mhz, "ticks", e};
    return point;
}

static double probe_cycles(Pool *pool, const Probe *probe, int repeats)
{
    Text source = {.pool = pool};
    text_printf(&source, ".param g, u8[262144]\n.code %s\n", core_kind_name(probe->core));
    for (int i = 0; i <= repeats; i++)
        text_printf(&source, "%s\n%s", probe->instruction,
                    probe->alone ? "pipe_barrier ALL\n" : "");
    return (double)simulate(pool, assemble(pool, text_bytes(&source), probe->id, NULL), NULL, 1)
        ->cycles;
}

/* The first of the instructions warms L2, and does not count. */
static Point probe_point(Pool *pool, const Probe *probe, const char *const *row)
{
    const char *implied = strstr(row[PARAMETERS], "implied_cycles");
    if (!implied || !strchr(implied, '='))
        fail(ASC_BAD_INPUT, "row %s gives no cycles", row[ID]);
    double cycles = probe_cycles(pool, probe, PROBE_REPEATS) - probe_cycles(pool, probe, 0);
    return (Point){SWEEP, strtod(strchr(implied, '=') + 1, NULL), cycles / PROBE_REPEATS, "cycles",
                   NULL};
}

static void compare(Calibration *c, const char *const *row)
{
    const Experiment *e = experiments;
    const Probe *probe = probes;
    while (e->id && !starts_with(row[ID], e->id))
        e++;
    while (probe->id && strcmp(row[ID], probe->id) != 0)
        probe++;
    if (!e->id && !probe->id) {
        printf("| %s | | not simulated | |\n", row[ID]);
        return;
    }
    Point point = e->id ? experiment_point(c, e, row) : probe_point(c->pool, probe, row);
    vec_push(c->pool, &c->points, point);
    printf("| %s | %.1f %s | %.1f | %+.1f%% |\n", row[ID], point.measured, point.unit,
           point.predicted, 100 * (point.predicted / point.measured - 1));
    fflush(stdout);
}

static void split_row(char *line, const char **fields)
{
    for (int i = 0; i < FIELDS; i++) {
        bool quoted = *line == '"';
        fields[i] = line += quoted;
        line += strcspn(line, quoted ? "\"" : ",");
        for (int ends = 1 + quoted; ends > 0 && *line; ends--)
            *line++ = '\0';
    }
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void summarise(Calibration *c, Figure figure)
{
    Vec(double) errors = {0};
    vec_each (point, &c->points)
        if (point->figure == figure)
            vec_push(c->pool, &errors, fabs(point->predicted / point->measured - 1));
    if (errors.len == 0)
        return;
    qsort(errors.at, errors.len, sizeof(double), by_size);
    double median = (errors.at[(errors.len - 1) / 2] + errors.at[errors.len / 2]) / 2;
    double worst = *vec_last(&errors);
    bool missed = figures[figure].worst > 0 &&
                  (median > figures[figure].median || worst > figures[figure].worst);
    printf("| %s | %zu | %.1f%% | %.1f%%%s |\n", figures[figure].name, errors.len, 100 * median,
           100 * worst, missed ? " MISSED" : "");
    c->missed |= missed;
}

static void check_order(Calibration *c)
{
    size_t pairs = 0, right = 0;
    vec_each (slow, &c->points) {
        vec_each (fast, &c->points) {
            if (slow->figure != fast->figure ||
                (slow->figure != DURATION && slow->figure != BANKS) ||
                strcmp(slow->experiment->series, fast->experiment->series) != 0 ||
                slow->measured <= 1.1 * fast->measured)
                continue;
            pairs++;
            right += slow->predicted > fast->predicted;
        }
    }
    printf(
        "\nOf %zu pairs of variants that differ by more than 10%% on hardware, %zu come out in the "
        "same order.\n",
        pairs, right);
    c->missed |= right < pairs;
}

static void calibrate(void *context)
{
    Calibration *c = context;
    Pool *pool = c->pool = pool_new(NULL);
    const char *path = path_join(pool, c->directory, "measured.csv");
    Strings lines = split_lines(pool, file_read(pool, path), path);
    puts("| Row | Measured | Predicted | Error |\n|---|--:|--:|--:|");
    vec_each (line, &lines) {
        const char *row[FIELDS];
        split_row(pool_string(pool, *line), row);
        if ((starts_with(row[CHIP], "A2") || starts_with(row[CHIP], "910")) &&
            starts_with(row[ID], c->prefix))
            compare(c, row);
    }
    if (c->points.len == 0)
        fail(ASC_BAD_INPUT, "%s has no A2 or A3 row that starts with '%s'", path, c->prefix);
    puts("\n| Figure | Rows | Median error | Worst error |\n|---|--:|--:|--:|");
    for (Figure figure = 0; figure < FIGURES; figure++)
        summarise(c, figure);
    check_order(c);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("usage: calibrate tools/calibrate [START-OF-ROW-ID]\n", stderr);
        return 2;
    }
    Calibration c = {.directory = argv[1], .prefix = argc == 3 ? argv[2] : ""};
    AscError error;
    if (guard(&error, calibrate, &c) != ASC_OK)
        fprintf(stderr, "calibrate: %s\n", error.message);
    pool_free(c.pool);
    return error.status != ASC_OK ? 2 : c.missed;
}

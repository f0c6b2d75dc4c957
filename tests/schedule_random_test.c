/* Random programs with no sync must, once scheduled, be clean and give the values of serial
 * execution. SCHEDULE_PROGRAMS and SCHEDULE_SEED choose more of them, or others. */
#include "frontends/tile/tile.h"
#include "isa/number.h"
#include "sim/ascsim.h"
#include "tests/schedule/program.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <stdlib.h>

enum { QUICK_PROGRAMS = 20, ELEMENTS = BLOCKS * SLOTS * SIDE * SIDE };

static uint64_t attach(AscDevice *device, void *bytes, size_t size)
{
    uint64_t address;
    AscError error;
    ck_assert_int_eq(asc_attach(device, bytes, size, &address, &error), ASC_OK);
    return address;
}

/* Effects are shuffled, so that the values too rest on the sync alone. */
static AscResult *launch(const Kernel *kernel, Data *data, uint64_t seed)
{
    uint16_t *halves = NEW_ARRAY(pool, uint16_t, ELEMENTS);
    float *h = (float *)data->h;
    for (size_t i = 0; i < ELEMENTS; i++)
        halves[i] = (uint16_t)number_from_double(DT_F16, h[i], ROUND_RINT);
    AscDevice *device;
    AscResult *result;
    AscError error;
    ck_assert_int_eq(asc_device_new(kernel->family->name, &device, &error), ASC_OK);
    uint64_t args[] = {attach(device, data->x, sizeof data->x), 0, 0, 0};
    args[1] = attach(device, halves, ELEMENTS * sizeof *halves);
    args[2] = attach(device, data->knobs, sizeof data->knobs);
    AscOptions options = {.shuffle = true, .shuffle_seed = seed};
    if (asc_launch(device, kernel, BLOCKS, (const void *[]){args, args + 1, args + 2, args + 3},
                   &options, &result, &error))
        fail_with(&error);
    asc_device_free(device);
    for (size_t i = 0; i < ELEMENTS; i++)
        h[i] = (float)number_to_double(DT_F16, halves[i]);
    return result;
}

static bool same_values(const float *a, const float *b)
{
    for (size_t i = 0; i < ELEMENTS; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

typedef struct {
    Program *program;
    const char *name;
    Kernel *kernel;
} Compiling;

static void compile(void *context)
{
    Compiling *c = context;
    const char *text = program_text(pool, c->program);
    TileOptions options = {.auto_schedule = true, .dump_passes = getenv("SCHEDULE_KEEP")};
    c->kernel = tile_compile(pool, (Bytes){(const uint8_t *)text, strlen(text)}, c->name, &options,
                             &(Text){.pool = pool});
}

/* A program that does not fit in the room that was drawn for it gets more. */
static Kernel *scheduled(Program *program, const char *name)
{
    enum { AMPLE = 64 };
    Compiling c = {program, name, NULL};
    AscError error;
    for (; guard(&error, compile, &c) != ASC_OK; program->room += program->room / 2)
        if (program->room == 0 || program->room > AMPLE || !strstr(error.message, "UB is exceeded"))
            fail_with(&error);
    return c.kernel;
}

TEST(a_scheduled_program_is_clean_and_gives_serial_values)
{
    FamilyId family = (FamilyId)(_i % FAMILY_COUNT);
    uint64_t seed = setting("SCHEDULE_SEED", 1) + (uint64_t)_i / FAMILY_COUNT;
    Data *data = NEW(pool, Data);
    Program program = program_random(pool, family, seed, data);
    Data *wanted = pool_copy(pool, data, sizeof *data);
    program_run(&program, wanted);

    const char *name =
        format(pool, "seed%" PRIu64 "-%s.tile", seed, family == FAMILY_A2 ? "a2" : "950");
    AscResult *result = launch(scheduled(&program, name), data, seed);
    for (size_t i = 0; i < result->finding_count; i++) {
        const AscFinding *f = &result->findings[i];
        ck_assert_msg(f->severity == ASC_NOTE, "%s:%u: %s [%s]", name,
                      f->site_count && f->sites[f->primary].frame_count
                          ? f->sites[f->primary].frames->line
                          : 0,
                      f->message, f->rule);
    }
    ck_assert_msg(result->ending == ASC_FINISHED, "%s does not finish", name);
    asc_result_free(result);
    ck_assert_msg(same_values((float *)data->x, (float *)wanted->x) &&
                      same_values((float *)data->h, (float *)wanted->h),
                  "%s gives other values", name);
}

void test_cases(TCase *cases)
{
    int count = (int)setting("SCHEDULE_PROGRAMS", QUICK_PROGRAMS) * FAMILY_COUNT;
    tcase_add_loop_test(cases, a_scheduled_program_is_clean_and_gives_serial_values, 0, count);
}

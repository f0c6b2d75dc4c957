/* The simulator through its public interface: scalar results, launches, limits and what findings
 * say. */
#include "sim/ascsim.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <math.h>

enum { WORDS = 4096 };

/* A device with one tensor of zeros, which each kernel here takes as its only parameter. */
typedef struct {
    AscDevice *device;
    uint64_t address;
    uint64_t words[WORDS];
} Rig;

static void free_device(void *device)
{
    asc_device_free(device);
}

static void free_result(void *result)
{
    asc_result_free(result);
}

static Rig *rig_new(void)
{
    AscError error;
    Rig *rig = NEW(pool, Rig);
    ck_assert_int_eq(asc_device_new(NULL, &rig->device, &error), ASC_OK);
    pool_defer(pool, free_device, rig->device);
    ck_assert_int_eq(asc_attach(rig->device, rig->words, sizeof rig->words, &rig->address, &error),
                     ASC_OK);
    return rig;
}

/* The code starts on line 2 of k.s. */
static const AscResult *launch(Rig *rig, uint32_t blocks, AscOptions options, const char *code)
{
    AscError error;
    AscKernel *kernel;
    AscResult *result;
    const char *source = format(pool, ".param g, u64*\n%s", code);
    ck_assert_msg(asc_kernel_parse(source, strlen(source), "k.s", &kernel, &error) == ASC_OK, "%s",
                  error.message);
    ck_assert_int_eq(asc_launch(rig->device, kernel, blocks, (const void *[]){&rig->address},
                                &options, &result, &error),
                     ASC_OK);
    asc_kernel_free(kernel);
    pool_defer(pool, free_result, result);
    return result;
}

static void assert_clean(const AscResult *result)
{
    ck_assert_msg(result->finding_count == 0, "%s",
                  result->finding_count ? result->findings->message : "");
    ck_assert_msg(result->ending == ASC_FINISHED, "%s", result->reason);
}

static uint64_t f32_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

TEST(scalar_instructions_compute_as_c_does)
{
    const struct {
        const char *instruction;
        uint64_t expected;
    } cases[] = {
        {"add.u8 %r, 200, 100", (uint8_t)(200 + 100)},
        {"sub.s32 %r, 1, 2", UINT32_MAX},
        {"mul.s16 %r, -3, 5", (uint16_t)-15},
        {"mulhi.u64 %r, -1, 16", 15},
        {"mulhi.s32 %r, -2, 0x40000000", UINT32_MAX},
        {"div.s32 %r, -7, 2", (uint32_t)(-7 / 2)},
        {"div.u32 %r, -7, 2", (uint32_t)-7 / 2},
        {"div %r, 1 << 63, -1", (uint64_t)1 << 63},
        {"rem.s8 %r, -7, 4", (uint8_t)(-7 % 4)},
        {"min.s16 %r, 0xffff, 1", 0xffff},
        {"min.u16 %r, 0xffff, 1", 1},
        {"shl.u16 %r, 0x8001, 1", 2},
        {"shr.s16 %r, 0x8000, 3", 0xf000},
        {"shr.u16 %r, -1, 12", 0xf},
        {"slt.s8 %r, 0x80, 1", 1},
        {"slt.u8 %r, 0x80, 1", 0},
        {"sle %r, -1, -1", 1},
        {"seq.u8 %r, 0x100, 0", 1},
        {"sel %r, 2, 10, 20", 10},
        {"abs.s32 %r, -5", 5},
        {"clz.u16 %r, 1", 15},
        {"ctz.u32 %r, 0", 32},
        {"popcnt.u8 %r, -1", 8},
        {"cvt.s64.s8 %r, 0x80", (uint64_t)-128},
        {"cvt.u64.u8 %r, 0x180", 0x80},
        {"cvt.u8.s32 %r, 0x1234", 0x34},
        {"cvt.s32.f32 %r, -2.5, trunc", (uint32_t)-2},
        {"cvt.s8.f32 %r, 1000.0", 127},
        {"cvt.f32.s32 %r, 16777217", f32_bits((float)16777217)},
        {"add.f16 %r, 2048, 1", 0x6800}, /* a tie goes to the even */
        {"div.f32 %r, 1, 3", f32_bits(1.0F / 3.0F)},
        {"sqrt.f32 %r, 2", f32_bits(sqrtf(2))},
        {"fma.f32 %r, 0.1, 10, -1", f32_bits(fmaf(0.1F, 10, -1))},
        /* The product, 1 + 2^-3 + 2^-8, is a tie that any term decides. */
        {"fma.bf16 %r, 1.0625, 1.0625, 0", 0x3f90},
        {"fma.bf16 %r, 1.0625, 1.0625, 1e-30", 0x3f91},
        {"fma.bf16 %r, -1.0625, 1.0625, 1e-30", 0xbf90},
        {"max.f32 %r, nan, 1", f32_bits(1)},
        {"sne.f32 %r, nan, nan", 1},
        {"round.f32 %r, -1.5, floor", f32_bits(-2)},
    };
    /* Reading the system counter takes the core off the interpreter's fast path. */
    Text code = {.pool = pool};
    text_puts(&code, _i ? ".code aiv\nget_sys_cnt %t\n" : ".code aiv\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        text_printf(&code, "%s\nst %%r, %%g, %zu\n", cases[i].instruction, 8 * i);
    Rig *rig = rig_new();
    assert_clean(launch(rig, 1, (AscOptions){0}, code.at));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(rig->words[i] == cases[i].expected, "%s gave 0x%" PRIx64,
                      cases[i].instruction, rig->words[i]);
}

TEST(calls_can_recurse_on_a_stack)
{
    Rig *rig = rig_new();
    const AscResult *result = launch(
        rig, 1, (AscOptions){0},
        ".code aiv\n.private stack, 256\n%sp = stack\n%n = 10\ncall factorial\nst %r, %g\nret\n"
        "factorial:\n%r = 1\n.if %n > 1\nst %n, %sp\n%sp = %sp + 8\n%n = %n - 1\ncall factorial\n"
        "%sp = %sp - 8\nld %n, %sp\n%r = %r * %n\n.end\n");
    assert_clean(result);
    ck_assert_uint_eq(rig->words[0], 3628800);
}

TEST(each_kind_of_kernel_starts_its_cores)
{
    static const struct {
        const char *kind;
        unsigned cubes, vectors;
    } kinds[] = {{"aiv", 0, 1},     {"aic", 1, 0},     {"mix_0_1", 0, 1},
                 {"mix_1_0", 1, 0}, {"mix_1_1", 1, 1}, {"mix_1_2", 1, 2}};
    enum { BLOCKS = 60 };
    const char *body = "get_block_idx %b\nget_subblockid %s\nget_subblockdim %d\nget_block_num %n\n"
                       "st_dev %n * 10 + %d, %g + (%b * 3 + %s + %first) * 8\n";
    unsigned cubes = kinds[_i].cubes, vectors = kinds[_i].vectors;
    Rig *rig = rig_new();
    const AscResult *result = launch(rig, BLOCKS, (AscOptions){0},
                                     format(pool,
                                            ".kind %s\n.if %u\n.code aic\n%%first = 0\n%s.end\n.if "
                                            "%u\n.code aiv\n%%first = 1\n%s.end\n",
                                            kinds[_i].kind, cubes, body, vectors, body));
    assert_clean(result);
    for (unsigned b = 0; b < BLOCKS; b++)
        for (unsigned i = 0; i < 3; i++)
            ck_assert_uint_eq(rig->words[3 * b + i],
                              (i ? vectors >= i : cubes) ? BLOCKS * 10 + (i ? vectors : 1) : 0);
    ck_assert_uint_eq(result->cores[0], 24 * cubes);
    ck_assert_uint_eq(result->cores[1], cubes ? 24 * vectors : 48);
}

TEST(a_mistake_on_every_block_is_one_finding)
{
    const AscResult *result =
        launch(rig_new(), 65535, (AscOptions){0},
               ".code aiv\ncopy_gm_to_ubuf 0, %g, len_burst=8\nvabs.f32 256, 0\n");
    ck_assert_uint_eq(result->finding_count, 1);
    ck_assert_uint_eq(result->findings->count, 65535);
    ck_assert_uint_eq(result->findings->cores, 65535);
}

TEST(the_last_of_many_readers_still_races)
{
    const AscResult *result = launch(rig_new(), 500, (AscOptions){0},
                                     ".code aiv\nget_block_idx %b\n.if %b < 499\ncopy_gm_to_ubuf "
                                     "0, %g, len_burst=8\n.else\nst_dev 1, %g, 64\n.end\n");
    ck_assert_uint_eq(result->finding_count, 1);
    ck_assert_str_eq(result->findings->rule, "race-cross-core");
}

TEST(a_race_names_both_sides_and_the_sync_between)
{
    const AscResult *result = launch(
        rig_new(), 2, (AscOptions){0},
        ".buffer x, UB, 256\n.code aiv\nset_flag MTE2, V, 0\ncopy_gm_to_ubuf x, %g, len_burst=8\n"
        "wait_flag MTE2, V, 0\npipe_barrier V\nflag_pair MTE2, MTE3\nvabs.f32 x, x\n");
    ck_assert_uint_eq(result->finding_count, 1); /* though it both reads and writes x */
    const AscFinding *f = result->findings;
    ck_assert_str_eq(f->message, "V reads x while MTE2 may still be writing it");
    ck_assert_str_eq(f->advice, "before line 9, flag_pair MTE2, V (id 1 is free)");
    ck_assert(f->site_count == 2 && f->sites[0].frames->line == 5 &&
              f->sites[1].frames->line == 9 && f->primary == 1);
    ck_assert_str_eq(f->sites[0].remark, "MTE2 writes UB 0x0000..0x00ff");
    ck_assert_uint_eq(f->between_count, 3);
    ck_assert_str_eq(f->between[0].remark, "its set comes before the first access");
    ck_assert_str_eq(f->between[1].remark, "orders V against V only");
    ck_assert_str_eq(f->between[2].remark, "holds back MTE3, not V");
}

TEST(a_deadlock_shows_its_cycle_and_its_counts)
{
    const AscResult *result =
        launch(rig_new(), 1, (AscOptions){0},
               ".code aiv\nwait_flag V, MTE2\nflag_pair MTE2, V\nset_flag V, MTE2\n");
    const AscFinding *f = result->findings;
    ck_assert(result->ending == ASC_HUNG && result->finding_count == 1 && f->site_count == 2);
    ck_assert_str_eq(f->message, "MTE2 waits for ever for flag V_MTE2 id 0");
    ck_assert_str_eq(f->sites[1].pipe, "V");
    assert_contains(f->detail, "V_MTE2 id 0: 1 set, 1 wait");
}

TEST(a_barrier_lists_the_cores_that_never_came)
{
    const AscResult *result = launch(rig_new(), 4, (AscOptions){0},
                                     ".kind mix_0_1\n.code aiv\nget_block_idx %b\n.if %b != "
                                     "2\nffts_cross_core_sync MTE3, 0, 1\nwait_flag_dev 1\n.end\n");
    ck_assert_uint_eq(result->finding_count, 1);
    assert_contains(result->findings->detail, "aiv2 has not signalled and has finished");
    assert_lacks(result->findings->detail, "aiv3 has not");
}

TEST(a_long_queue_behind_a_wait_is_a_deadlock_and_no_hang)
{
    const AscResult *result =
        launch(rig_new(), 1, (AscOptions){0},
               ".code aiv\nwait_flag MTE2, V\n.for %i, 0, 100000\npipe_barrier V\n.end\n");
    ck_assert(result->ending == ASC_HUNG && result->finding_count == 1);
}

TEST(sync_that_never_ran_is_listed)
{
    const AscResult *result = launch(rig_new(), 2, (AscOptions){0},
                                     ".code aiv\nget_block_idx %b\n.if %b == 1\npipe_barrier "
                                     "V\n.end\n.if %b == 2\npipe_barrier ALL\n.end\n");
    ck_assert_uint_eq(result->unexecuted_count, 1);
    ck_assert_uint_eq(result->unexecuted->frames->line, 8);
}

TEST(a_limit_gives_no_verdict_and_keeps_the_findings)
{
    const AscResult *result = launch(rig_new(), 1, (AscOptions){.max_instructions = 1000},
                                     ".code aiv\npipe_barrier FIX\nspin: jmp spin\n");
    ck_assert(result->ending == ASC_INCOMPLETE && result->finding_count == 1);
    assert_contains(result->reason, "k.s:4: aiv0 is still running");
}

TEST(what_is_unsupported_is_named)
{
    const AscResult *result =
        launch(rig_new(), 1, (AscOptions){0}, ".code aiv\nunsupported \"Sort32\"\n");
    ck_assert(result->ending == ASC_INCOMPLETE);
    ck_assert_str_eq(result->reason, "k.s:3: Sort32 is not supported");
}

TEST(wild_addresses_are_findings)
{
    static const char *const accesses[] = {
        "ld %v, 0",
        "st 1, %g - 8",
        "st 1, %g + (1 << 41)",
        "ld_ub %v, -8",
        "ld_ub %v, %g",
        "st 1, (1 << 40) + 4096",
        "copy_gm_to_ubuf 0, 0, len_burst=1",
        "copy_gm_to_ubuf %g, %g, len_burst=1",
        "vector_dup.f32 -256, 0",
    };
    const AscResult *result =
        launch(rig_new(), 1, (AscOptions){0}, format(pool, ".code aiv\n%s\n", accesses[_i]));
    ck_assert_uint_eq(result->finding_count, 1);
    ck_assert_str_eq(result->findings->rule, "out-of-bounds");
}

/* Doubles a count on the vector pipe, passes it through GM, and loops that often. */
#define COUNT_THROUGH_GM                                                                \
    ".auto_sync on\n.code aiv\nld_dev %old, %g, 512\nst_dev %old + 1, %g, 512\n"        \
    "vector_dup.s32 0, 3\nvadd.s32 0, 0, 0\nflag_pair V, MTE3\ncopy_ubuf_to_gm %g, 0, " \
    "len_burst=1\n"                                                                     \
    "ld_dev.s32 %trips, %g\n.for %i, 0, %trips\npipe_barrier ALL\n.end\n"               \
    "vector_dup.s32 256, 9\nflag_pair V, MTE3\ncopy_ubuf_to_gm %g + 64, 256, len_burst=1\n"

TEST(without_values_control_flow_is_still_right)
{
    Rig *full = rig_new(), *lean = rig_new();
    const AscResult *with = launch(full, 1, (AscOptions){0}, COUNT_THROUGH_GM);
    const AscResult *without = launch(lean, 1, (AscOptions){.no_values = true}, COUNT_THROUGH_GM);
    assert_clean(without);
    ck_assert(without->instructions == with->instructions && without->cycles == with->cycles);
    ck_assert_uint_eq((uint32_t)lean->words[0], 6);
    ck_assert_uint_eq(lean->words[64], 1); /* abandoned attempts leave no trace */
    ck_assert_uint_eq((uint32_t)full->words[8], 9);
    ck_assert_uint_eq(lean->words[8], 0);

    const AscResult *next =
        launch(lean, 1, (AscOptions){.no_values = true}, ".code aiv\nld %v, %g, 64\n");
    ck_assert(next->ending == ASC_INCOMPLETE);
    assert_contains(next->reason, "run without --no-values");
}

TEST(memory_is_mapped_only_within_an_allocation)
{
    Rig *rig = rig_new();
    AscError error;
    uint64_t address;
    ck_assert_int_eq(asc_malloc(rig->device, 100, &address, &error), ASC_OK);
    ck_assert_ptr_nonnull(asc_map_write(rig->device, address + 90, 10));
    ck_assert_ptr_null(asc_map_read(rig->device, address + 90, 11));
    ck_assert_ptr_null(asc_map_read(rig->device, address - 1, 1));
    ck_assert(!asc_free(rig->device, address + 1) && asc_free(rig->device, address) &&
              !asc_free(rig->device, address));
    ck_assert_int_eq(asc_malloc(rig->device, UINT64_MAX, &address, &error), ASC_LIMIT);
    assert_contains(error.message, "64 GiB");
}

void test_cases(TCase *cases)
{
    tcase_add_loop_test(cases, scalar_instructions_compute_as_c_does, 0, 2);
    tcase_add_test(cases, calls_can_recurse_on_a_stack);
    tcase_add_loop_test(cases, each_kind_of_kernel_starts_its_cores, 0, 6);
    tcase_add_test(cases, a_mistake_on_every_block_is_one_finding);
    tcase_add_test(cases, the_last_of_many_readers_still_races);
    tcase_add_test(cases, a_race_names_both_sides_and_the_sync_between);
    tcase_add_test(cases, a_deadlock_shows_its_cycle_and_its_counts);
    tcase_add_test(cases, a_barrier_lists_the_cores_that_never_came);
    tcase_add_test(cases, a_long_queue_behind_a_wait_is_a_deadlock_and_no_hang);
    tcase_add_test(cases, sync_that_never_ran_is_listed);
    tcase_add_test(cases, a_limit_gives_no_verdict_and_keeps_the_findings);
    tcase_add_test(cases, what_is_unsupported_is_named);
    tcase_add_loop_test(cases, wild_addresses_are_findings, 0, 9);
    tcase_add_test(cases, without_values_control_flow_is_still_right);
    tcase_add_test(cases, memory_is_mapped_only_within_an_allocation);
}

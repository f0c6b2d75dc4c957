/* The public builder refuses what is wrong by name, and keeps the first failure. */
#include "sim/ascsim.h"
#include "tests/support/test.h"

static const char *failure_of(AscBuilder *builder)
{
    AscKernel *kernel;
    AscError *error = NEW(pool, AscError);
    ck_assert_int_eq(asc_builder_finish(builder, &kernel, error), ASC_BAD_INPUT);
    ck_assert_ptr_null(kernel);
    return error->message;
}

static AscBuilder *started(void)
{
    AscBuilder *builder = asc_builder_new("k", "a2", "mix_1_2");
    asc_builder_core(builder, "aiv");
    return builder;
}

TEST(a_wrong_instruction_is_named)
{
    const struct {
        const char *mnemonic;
        AscOperand operands[2];
        size_t count;
        const char *message;
    } cases[] = {
        {"vfrob", {{0}}, 0, "there is no instruction vfrob"},
        {"vabs.f33", {{0}}, 2, "there is no type f33"},
        {"vabs.s8", {{0}}, 2, "needs one of the type suffixes"},
        {"vabs.f32", {{0}}, 1, "lacks its operand src"},
        {"ret", {{0}}, 2, "takes 0 operands, not 2"},
        {"pipe_barrier", {asc_word("W")}, 1, "pipe is 'W', and must be one of"},
        {"mov", {{1, 99, NULL}, {0}}, 2, "operand result of mov is not valid"},
        {"jmp", {{2, 0, NULL}}, 1, "operand target of jmp is not valid"},
        {"get_buf", {asc_word("V"), {0}}, 2, "does not exist on the a2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AscBuilder *builder = started();
        asc_builder_emit(builder, cases[i].mnemonic, cases[i].operands, cases[i].count);
        asc_builder_emit(builder, "ret", NULL, 0);
        const char *message = failure_of(builder);
        assert_contains(message, cases[i].message);
    }
}

TEST(calls_out_of_order_are_refused)
{
    AscBuilder *early = asc_builder_new("k", "a2", "aiv"), *late = started(), *astray = started(),
               *loose = started();
    asc_builder_register(early);
    asc_builder_param(late, "x", "f32*");
    AscOperand label = asc_builder_label(astray), unplaced = asc_builder_label(loose);
    asc_builder_core(astray, "aic");
    asc_builder_place(astray, label);
    asc_builder_emit(loose, "jmp", &unplaced, 1);
    const char *messages[] = {failure_of(early), failure_of(late), failure_of(astray),
                              failure_of(loose), failure_of(asc_builder_new("k", "310", "aiv"))};
    assert_contains(messages[0], "call asc_builder_core");
    assert_contains(messages[1], "parameter x comes after code");
    assert_contains(messages[2], "only a label of this core's code");
    assert_contains(messages[3], "operand target of jmp is not valid");
    assert_contains(messages[4], "unknown chip family 310");
}

TEST(a_launch_with_no_arguments_is_refused)
{
    AscBuilder *builder = asc_builder_new("k", "a2", "aiv");
    asc_builder_param(builder, "x", "f32*");
    asc_builder_core(builder, "aiv");
    AscKernel *kernel;
    AscDevice *device;
    AscResult *result;
    AscError error;
    ck_assert_int_eq(asc_builder_finish(builder, &kernel, &error), ASC_OK);
    ck_assert_int_eq(asc_device_new(NULL, &device, &error), ASC_OK);
    ck_assert_int_eq(asc_launch(device, kernel, 1, NULL, NULL, &result, &error), ASC_BAD_INPUT);
    assert_contains(error.message, "k is launched with no value for x");
    asc_device_free(device);
    asc_kernel_free(kernel);
}

void test_cases(TCase *cases)
{
    tcase_add_test(cases, a_launch_with_no_arguments_is_refused);
    tcase_add_test(cases, a_wrong_instruction_is_named);
    tcase_add_test(cases, calls_out_of_order_are_refused);
}
